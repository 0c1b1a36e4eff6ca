"""A course with a made-up class and a running site, which the class uses over HTTP."""

import contextlib
import shutil
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import requests
from office import Office
from own_code import made_distinct
from serving import Server, links_in, wait_until_settled

from autograder.course import find_course
from autograder.course.scaffold import init_course
from autograder.demo.students import CLASS
from autograder.demo.submissions import files_of

NAME = "concentration"
HOME = f"/work/{NAME}/"
PROOF = "hoeffding_proof"
QUESTION = f"/mark/{NAME}/questions/{PROOF}/"
MARKERS = ("Tam", "Uma")
PEOPLE = [p for p in CLASS if p.form in ("py", "ipynb") and p.name != "Tess Wren"]


@dataclass(frozen=True)
class Plan:
    """What a measure is given."""

    course: Path  # to copy: its assignment is open, and it has no students
    folder: Path  # the measure's own
    students: int
    seconds: float
    megabytes: int


def open_course(folder):
    init_course(folder, [NAME])
    Office(folder).run("open", NAME)
    return folder


class Classroom:
    """`pages` has the seconds that each page took to arrive, and `receipts` each one's address."""

    def __init__(self, course, folder, size):
        self.office = Office(shutil.copytree(course, folder))
        self.course = find_course(folder)
        self.assignment = self.course.assignment(NAME)
        self.students = [f"s{n}" for n in range(size)]
        self.office.write("roster.csv", "student\n" + "\n".join(self.students))
        self.links = links_in(self.office.run("invite", "--roster", "roster.csv"))
        for marker in MARKERS:
            self.links |= links_in(self.office.run("invite", "--staff", marker))
        self.pages = []
        self.receipts = {}

    def serve(self):
        self.server = Server(self.office.root)
        return self.server

    def work_of(self, student, **changes):
        """Each has the mistakes of one of the demo's students, and right answers of their own."""
        person = PEOPLE[int(student[1:]) % len(PEOPLE)]
        person = replace(person, name=student, copies="", **changes)
        return made_distinct(files_of(self.assignment, person))

    def settle(self):
        wait_until_settled(self.office, 900)

    def visitor(self, who):
        visitor = until_answered(lambda: self.server.visitor(self.links[who]))
        visitor.session.hooks["response"].append(self._note)
        return visitor

    def _note(self, response, **_):
        if response.status_code == 200:
            self.pages.append(response.elapsed.total_seconds())

    def about_to_upload(self, student):
        visitor = self.visitor(student)
        until_answered(lambda: (visitor.page("/work/"), visitor.page(HOME)))
        return visitor

    def upload(self, visitor, student, files):
        receipt = until_answered(lambda: visitor.upload(files, NAME))
        assert "Receipt for attempt" in receipt.text, receipt.text
        self.receipts[student] = visitor.path_of(receipt)
        return receipt

    def hand_in(self, student, files, delay=0.0):
        """Go through the pages as a student would, and return how long the public results took."""
        time.sleep(delay)
        visitor = self.about_to_upload(student)
        started = time.monotonic()
        receipt = self.upload(visitor, student, files)
        pause = 0.1  # The receipt's own script asks at these times.
        while "data-poll" in receipt.text or receipt.status_code == 204:
            time.sleep(pause)
            pause = min(1.3 * pause, 3)
            receipt = until_answered(lambda: visitor.get(f"{self.receipts[student]}?poll"))
        return time.monotonic() - started

    def all_hand_in(self, works, seconds):
        """Have students hand in at even intervals, and return each one's wait."""
        delays = [seconds * number / len(works) for number in range(len(works))]
        with ThreadPoolExecutor(len(works)) as threads:
            return list(threads.map(self.hand_in, works, works.values(), delays))

    def audit(self):
        """Count the receipts that still open with results, and check that nothing ran twice."""
        pages = (self.visitor(student).get(path).text for student, path in self.receipts.items())
        kept = sum("also counts hidden tests" in page for page in pages)
        runs = self.office.sql("SELECT count(*), count(DISTINCT work) FROM results")
        assert runs == [(len(self.receipts),) * 2], runs
        rows = self.office.rows(NAME)
        assert {rows[student]["status"] for student in self.receipts} == {"graded"}
        return f"{kept} of {len(self.receipts)} kept, each graded once"


def until_answered(request):
    """Try again while the server is down, as a person would."""
    for _ in range(120):
        with contextlib.suppress(requests.RequestException):
            return request()
        time.sleep(0.5)
    raise SystemExit("The site never came back.")


def percentile_95(times):
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def against(seconds, baseline):
    return f"{seconds / baseline:.2f}x: {1000 * seconds:,.0f} ms against {1000 * baseline:,.0f} ms"
