"""The course site before a deadline, on loopback: a class uploads within a minute as two mark.

    python benchmarks/course_site.py [--students 300] [--seconds 55]

The rush runs twice: once for its times, and once with `kill -9` in the middle.
"""

import argparse
import contextlib
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import requests

from autograder.course.scaffold import init_course
from autograder.demo.students import CLASS
from autograder.demo.submissions import files_of

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from office import Office
from serving import Server, links_in, wait_for

NAME = "concentration"
HOME = f"/work/{NAME}/"
QUESTION = f"/mark/{NAME}/questions/hoeffding_proof/"
PEOPLE = [p for p in CLASS if p.form in ("py", "ipynb") and p.name != "Tess Wren"]
READING_SECONDS = 1


class Rush:
    """One course and its site. `pages` has the seconds that each page took to arrive."""

    def __init__(self, folder, size):
        self.assignment = init_course(folder, [NAME]).assignment(NAME)
        self.office = Office(folder)
        self.students = [f"s{n}" for n in range(size)]
        self.office.write("roster.csv", "student\n" + "\n".join(self.students))
        self.links = links_in(self.office.run("invite", "--roster", "roster.csv"))
        for marker in ("Tam", "Uma"):
            self.links |= links_in(self.office.run("invite", "--staff", marker))
        self.files = {student: self.work_of(student) for student in self.students}
        self.pages = []
        self.waits = []
        self.receipts = {}
        self.saved = []
        self.server = Server(folder)
        self.server.visitor(self.server.link).do(f"/course/{NAME}/", "open")
        self.settle()

    def work_of(self, student):
        """Each has the mistakes of one of the demo's students, and right answers of their own."""
        person = PEOPLE[int(student[1:]) % len(PEOPLE)]
        return files_of(self.assignment, replace(person, name=student, copies=""))

    def settle(self):
        waiting = "SELECT 1 FROM jobs WHERE state IN ('waiting', 'running') "
        waiting += "UNION SELECT 1 FROM uploads WHERE turn IS NULL"
        wait_for(lambda: time.sleep(0.5) or not self.office.sql(waiting), 900)

    def visitor(self, who):
        visitor = until_answered(lambda: self.server.visitor(self.links[who]))
        visitor.session.hooks["response"].append(self._note)
        return visitor

    def _note(self, response, **_):
        if response.status_code == 200:
            self.pages.append(response.elapsed.total_seconds())

    def hand_in(self, student, delay=0.0):
        """Go through the pages as a student would, and ask for the results as the receipt does."""
        time.sleep(delay)
        visitor = self.visitor(student)
        until_answered(lambda: (visitor.page("/work/"), visitor.page(HOME)))
        started = time.monotonic()
        receipt = until_answered(lambda: visitor.upload(self.files[student], NAME))
        assert "Receipt for attempt" in receipt.text, receipt.text
        self.receipts[student] = visitor.path_of(receipt)
        pause = 0.1
        while "data-poll" in receipt.text or receipt.status_code == 204:
            time.sleep(pause)
            pause = min(1.3 * pause, 3)
            receipt = until_answered(lambda: visitor.get(f"{self.receipts[student]}?poll"))
        self.waits.append(time.monotonic() - started)

    def mark(self, who, finished):
        marker = self.visitor(who)
        page = None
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
                    self.saved.append(who)

    def run(self, seconds, kill=False):
        finished = threading.Event()
        gap = seconds / len(self.students)
        with ThreadPoolExecutor(len(self.students) + 2) as threads:
            markers = [threads.submit(self.mark, who, finished) for who in ("Tam", "Uma")]
            try:
                uploads = [
                    threads.submit(self.hand_in, s, n * gap) for n, s in enumerate(self.students)
                ]
                if kill:
                    time.sleep(seconds / 2)
                    self.server.kill()
                    self.server.start()
                for each in uploads:
                    each.result()
            finally:
                finished.set()
            for each in markers:
                each.result()

    def browse(self):
        """Fetch the same kinds of page, in about the same mixture, with nothing else going on."""
        marker = self.visitor("Tam")
        for number, student in enumerate(self.students[:100]):
            visitor = self.visitor(student)
            for path in ("/work/", HOME, self.receipts[student], self.receipts[student]):
                visitor.page(path)
            if number % 3 == 0:
                marker.do(QUESTION, "next")

    def audit(self):
        """Count the receipts that still open with results, and check that nothing ran twice."""
        pages = (self.visitor(s).page(path) for s, path in self.receipts.items())
        kept = sum("also counts hidden tests" in page for page in pages)
        runs = self.office.sql("SELECT count(*), count(DISTINCT work) FROM results")
        graded = list(self.office.rows(NAME).values())
        marks = sum(row["hoeffding_proof"] == "2" for row in graded)
        assert runs == [(len(self.students),) * 2], runs
        assert {row["status"] for row in graded} == {"graded"}
        assert marks >= len(self.saved) > 0
        return (
            f"{kept} of {len(self.students)} kept, each graded once; {len(self.saved)} marks kept"
        )


def until_answered(request):
    """Try again while the server is down, as a person would."""
    for _ in range(120):
        with contextlib.suppress(requests.RequestException):
            return request()
        time.sleep(0.5)
    raise SystemExit("The site never came back.")


def milliseconds(times):
    return 1000 * statistics.quantiles(times, n=20)[-1]


def own_check(rush, student):
    home = rush.office.root / "home"
    zipfile.ZipFile(rush.office.root / f"dist/{NAME}.zip").extractall(home)
    ((name, content),) = rush.files[student].items()
    (home / NAME / name).write_bytes(content)
    started = time.monotonic()
    subprocess.run([sys.executable, "lt.py", "check", name], cwd=home / NAME, capture_output=True)
    return time.monotonic() - started


def rows(root, size, seconds):
    rush = Rush(root / "timed", size)
    with rush.server:
        started = time.monotonic()
        rush.run(seconds)
        busy = list(rush.pages)
        waits = list(rush.waits)
        rush.settle()
        finished = time.monotonic() - started
        yield "Receipts", rush.audit()
        rush.pages.clear()
        rush.browse()
        busy = milliseconds(busy)
        idle = milliseconds(rush.pages)
        found = f"{busy / idle:.1f}x: {busy:.0f} ms against {idle:.0f} ms"
        yield "Page time in the rush against idle, 95th percentile", found
        found = f"median {statistics.median(waits):.1f} s, longest {max(waits):.1f} s"
        yield "Upload to public results, in the rush", found
        yield "First upload to last hidden result", f"{finished:.0f} s"
        rush.waits.clear()
        for student in rush.students[:5]:
            rush.hand_in(student)
            rush.settle()
        ours = statistics.median(rush.waits)
    theirs = statistics.median(own_check(rush, student) for student in rush.students[:5])
    found = f"{ours / theirs:.2f}x: {ours:.2f} s against {theirs:.2f} s"
    yield "Upload to public results when quiet, against `lt.py check`", found
    rush = Rush(root / "killed", size)
    with rush.server:
        rush.run(seconds, kill=True)
        rush.settle()
        yield "Receipts, with `kill -9` in the middle", rush.audit()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=55)
    options = parser.parse_args()
    print("| Measure | Measured |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for row in rows(Path(scratch), options.students, options.seconds):
            print(f"| {' | '.join(row)} |", flush=True)
