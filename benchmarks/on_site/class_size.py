"""What a saved mark and an upload cost in CPU, in a large class and in a small one.

The two sites run side by side and take turns. Each figure is the median of its turns.
"""

import statistics
import time
from dataclasses import replace

from serving import wait_for

from autograder.gradebook.opening import open_book
from autograder.gradebook.site import uploads
from autograder.gradebook.store.answers import answers_of, put_answers
from autograder.gradebook.store.attempts import COUNTS, code_of
from autograder.gradebook.store.database import transaction
from autograder.gradebook.store.stored_files import get_code, get_files, put_code, put_files
from autograder.workflows.grading.opened import opened_on_site

from .classroom import MARKERS, NAME, PROOF, QUESTION, Classroom, against
from .processes import cpu_of, cpu_of_site

ATTEMPTS = 20
MOST_TURNS = 24
WARM_UPS = 2

_COPY_RESULT = """INSERT INTO results (work, bundle, round, graded_at, grader, isolation, libraries,
        status, score, max_score, explained, result)
    SELECT ?, bundle, round, graded_at, grader, isolation, libraries,
        status, score, max_score, explained, result
    FROM results WHERE work = ?"""
_COPY_PUBLIC_RESULT = """UPDATE uploads
    SET public_result = (SELECT public_result FROM uploads WHERE attempt = ?) WHERE attempt = ?"""


def fill(room, attempts):
    """Give everyone graded attempts, each with code of its own, after one real upload."""
    with room.serve():
        room.hand_in("s0", room.work_of("s0", form="py"))
        room.settle()
    office = room.office
    with open_book(office.out) as book, transaction(book):
        grades = opened_on_site(book, office.out, NAME, room.course)
        students = grades.students()
        (real,) = grades.find("s0").attempts
        stored = code_of(book, real)
        code = get_code(book, real.work)
        ((name, source),) = get_files(book, code.files).items()
        answers = answers_of(book, real.id, grades.setup.questions)
        for number in range(attempts):
            for student in students:
                if student.attempts and number == 0:
                    continue
                own = f"attempt = '{student.id} {number}'\n".encode() + source
                work = put_code(book, replace(code, files=put_files(book, {name: own})))
                attempt = uploads.put_upload(
                    book,
                    grades.number,
                    student.identity,
                    replace(stored, work=work),
                    COUNTS,
                    source=student.id,
                    origin=name,
                    late=None,
                    submitted_at=real.submitted_at,
                    downloaded_at=real.downloaded_at,
                )
                put_answers(book, attempt, grades.setup.questions, answers)
                book.execute(_COPY_RESULT, (work, real.work))
                book.execute(_COPY_PUBLIC_RESULT, (real.id, attempt))
    office.run("export", NAME, "--to", "csv", status=None)


def wait_for_grades(room, condition):
    """Wait until the rows of grades.csv meet a condition."""
    path = room.office.out / NAME / "grades.csv"
    while True:
        stamp = path.stat().st_mtime_ns
        if condition(room.office.rows(NAME)):
            return
        while path.stat().st_mtime_ns == stamp:
            time.sleep(0.005)


def marks(room):
    """Save mark after mark. Yield the server's CPU for the request and the next answer's page,
    and that of all the site's processes until grades.csv has the mark."""
    marker = room.visitor(MARKERS[0])
    marker.page("/mark/")
    page = marker.do(QUESTION, "next")
    for saved in range(1, len(room.students)):
        site_before = cpu_of_site(room.server)
        server_before = cpu_of(room.server.process.pid)
        page = marker.mark(page, "markov", "product")
        server = cpu_of(room.server.process.pid) - server_before
        assert page.status_code == 200 and marker.path_of(page) != QUESTION, page.text
        wait_for_grades(
            room, lambda rows, n=saved: sum(r[PROOF] == "2" for r in rows.values()) == n
        )
        room.settle()
        yield server, cpu_of_site(room.server) - site_before


def update(room, student):
    """Return the CPU of all the site's processes, from an upload until grades.csv has its score."""
    files = room.work_of(student)
    visitor = room.about_to_upload(student)
    old = room.office.rows(NAME)[student]["checksum"]
    before = cpu_of_site(room.server)
    room.upload(visitor, student, files)
    wait_for_grades(
        room, lambda rows: rows[student]["checksum"] != old and rows[student]["status"] == "graded"
    )
    room.settle()
    return cpu_of_site(room.server) - before


def class_page(room, student):
    """Return the site's CPU from the end of an update until report.html has been written again."""
    path = room.office.out / NAME / "report.html"
    update(room, student)
    stamp = path.stat().st_mtime_ns
    before = cpu_of_site(room.server)
    wait_for(lambda: path.stat().st_mtime_ns != stamp)
    return cpu_of_site(room.server) - before


def compared(pairs):
    """Compare the large class's median with the small one's."""
    return against(*map(statistics.median, zip(*pairs[WARM_UPS:], strict=True)))


def rows(plan):
    large = Classroom(plan.course, plan.folder / "large", 5 * plan.students)
    small = Classroom(plan.course, plan.folder / "small", max(plan.students // 2, WARM_UPS + 3))
    fill(large, ATTEMPTS)
    fill(small, 1)
    sizes = (
        f"{len(large.students):,} students of {ATTEMPTS} attempts "
        f"against {len(small.students)} of one"
    )
    *turns, last = small.students[1 : MOST_TURNS + WARM_UPS + 2]
    with large.serve(), small.serve():
        saved = [each[1:] for each in zip(turns, marks(large), marks(small), strict=False)]
        in_server = [(ours[0], theirs[0]) for ours, theirs in saved]
        in_all = [(ours[1], theirs[1]) for ours, theirs in saved]
        yield f"CPU of a saved mark and the next page: {sizes}", compared(in_server)
        yield "The same in all processes, until `grades.csv` has the mark", compared(in_all)
        updates = [(update(large, student), update(small, student)) for student in turns]
        yield "CPU from an upload until `grades.csv` has its score", compared(updates)
        found = against(class_page(large, last), class_page(small, last))
        yield "CPU until `report.html` follows, which it does once changes pause", found
