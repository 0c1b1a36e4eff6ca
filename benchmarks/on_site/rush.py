"""Before a deadline: a class uploads within a minute, as two people mark."""

import contextlib
import statistics
import subprocess
import sys
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import requests

from .classroom import HOME, MARKERS, NAME, PROOF, QUESTION, Classroom, against, percentile_95

READING_SECONDS = 1
FIRST_MARK_SECONDS = 120


def mark(room, who, has_marked, finished):
    """Mark until the rush is `finished`, and return how many marks were said to be saved."""
    marker = room.visitor(who)
    page = None
    saved = 0
    while not finished.wait(READING_SECONDS):
        with contextlib.suppress(requests.RequestException):
            held = page
            page = None
            if held is None or marker.path_of(held) == QUESTION:
                marker.page("/mark/")
                page = marker.do(QUESTION, "next")
            else:
                page = marker.mark(held, "markov", "product", comment=who)
                assert page.status_code == 200, page.text
                saved += 1
                has_marked.set()
    return saved


def rush(room, works, seconds, kill=False):
    """Return each student's wait for the public results, and the number of saved marks."""
    has_marked = threading.Event()
    finished = threading.Event()
    with ThreadPoolExecutor(len(MARKERS) + 1) as threads:
        markers = [threads.submit(mark, room, who, has_marked, finished) for who in MARKERS]
        try:
            uploads = threads.submit(room.all_hand_in, works, seconds)
            middle = time.monotonic() + seconds / 2
            # On a busy machine, a short rush could end with no mark to lose.
            assert has_marked.wait(FIRST_MARK_SECONDS), "no mark was saved"
            if kill:
                time.sleep(max(0, middle - time.monotonic()))
                room.server.kill()
                room.server.start()
            waits = uploads.result()
        finally:
            finished.set()
        return waits, sum(each.result() for each in markers)


def browse(room):
    """Fetch the same kinds of page, in about the same mixture, with nothing else going on."""
    marker = room.visitor(MARKERS[0])
    for number, student in enumerate(room.students[:100]):
        visitor = room.visitor(student)
        for path in ("/work/", HOME, room.receipts[student], room.receipts[student]):
            visitor.page(path)
        if number % 3 == 0:
            marker.do(QUESTION, "next")


def audit(room, saved):
    marks = sum(row[PROOF] == "2" for row in room.office.rows(NAME).values())
    assert marks >= saved > 0, f"{marks} marks were kept, of {saved} that were saved"
    return f"{room.audit()}; {saved} marks kept"


def own_check(room, files):
    home = room.office.root / "home"
    zipfile.ZipFile(room.office.root / f"dist/{NAME}.zip").extractall(home)
    ((name, content),) = files.items()
    (home / NAME / name).write_bytes(content)
    started = time.monotonic()
    subprocess.run([sys.executable, "lt.py", "check", name], cwd=home / NAME, capture_output=True)
    return time.monotonic() - started


def timed_rows(plan):
    room = Classroom(plan.course, plan.folder, plan.students)
    works = {student: room.work_of(student) for student in room.students}
    with room.serve():
        started = time.monotonic()
        waits, saved = rush(room, works, plan.seconds)
        busy = percentile_95(room.pages)
        room.settle()
        finished = time.monotonic() - started
        yield "Receipts", audit(room, saved)
        room.pages.clear()
        browse(room)
        idle = percentile_95(room.pages)
        yield "Page time in the rush against idle, 95th percentile", against(busy, idle)
        found = f"median {statistics.median(waits):.1f} s, longest {max(waits):.1f} s"
        yield "Upload to public results, in the rush", found
        yield "First upload to last hidden result", f"{finished:.0f} s"
        changed = {each: room.work_of(each) for each in room.students[:5]}
        waits = []
        for student, files in changed.items():
            waits.append(room.hand_in(student, files))
            room.settle()
    ours = statistics.median(waits)
    theirs = statistics.median(own_check(room, files) for files in changed.values())
    yield "Upload to public results when quiet, against `lt.py check`", against(ours, theirs)


def killed_rows(plan):
    room = Classroom(plan.course, plan.folder, plan.students)
    works = {student: room.work_of(student) for student in room.students}
    with room.serve():
        _, saved = rush(room, works, plan.seconds, kill=True)
        room.settle()
        yield "Receipts, with `kill -9` in the middle", audit(room, saved)
