"""A class whose names and ids overlap, with its downloads and sheets as each LMS gives them."""

import csv
import io
from dataclasses import dataclass
from datetime import datetime

CANVAS, GRADESCOPE, MOODLE, TEAMS = ASSIGNMENTS = ("canvas", "gradescope", "moodle", "teams")
START = datetime(2026, 3, 1)
DEADLINE = datetime(2026, 3, 2)
VERSIONS = 4


@dataclass(frozen=True)
class Person:
    """One person's Canvas id is another's student id, and so on for Moodle and the groups."""

    index: int
    name: str

    @property
    def sid(self):
        return str(101 + self.index)

    @property
    def canvas(self):
        return str(101 + (self.index + 3) % 6)

    @property
    def email(self):
        return f"p{self.index}@example.edu"

    def participant(self, assignment):
        return str(101 + (self.index + ASSIGNMENTS.index(assignment) - 1) % 6)

    def owner(self, assignment):
        """Who hands in this person's work: they, or one of two groups."""
        return 6 + self.index % 2 if assignment == TEAMS else self.index


NAMES = ["Sam Lee", "Sam Lee", "Ada Quill", "Ben Quill", "Zoë Moss", "Ada Quill"]
PEOPLE = [Person(index, name) for index, name in enumerate(NAMES)]
GROUPS = {6: ("Team Lee", "101"), 7: ("Team B", "104")}


@dataclass(frozen=True)
class Upload:
    owner: int
    number: int
    time: datetime

    @property
    def score(self):
        return 1 + VERSIONS * self.owner + self.number


def answer(assignment, score):
    return f"def {assignment}_answer():\n    return {score}\n".encode()


def download_files(assignment, uploads, content):
    files = {}
    metadata = ""
    for upload in uploads:
        person = PEOPLE[upload.owner % 6]
        work = content(upload)
        if assignment == CANVAS:
            first, last = person.name.lower().split()
            files[f"{last}{first}_{person.canvas}_{9000 + upload.score}_hw.py"] = work
        elif assignment == GRADESCOPE:
            files[f"submission_{upload.score}/hw.py"] = work
            metadata += (
                f"submission_{upload.score}:\n  :submitters:\n  - :name: {person.name}\n"
                f"    :sid: '{person.sid}'\n    :email: {person.email}\n"
                f"  :created_at: {upload.time} Z\n"
            )
            files["submission_metadata.yml"] = metadata.encode()
        else:
            name, number = GROUPS.get(upload.owner) or (person.name, person.participant(assignment))
            files[f"{name}_{number}_assignsubmission_file/hw.py"] = work
    return files


def sheet(kind, assignment, people, uploads=()):
    """A plain roster, Canvas's export or Moodle's worksheet."""
    times = {upload.owner: f"{upload.time:%A, %d %B %Y, %I:%M %p}" for upload in uploads}
    if kind == "plain":
        rows = [["student", "name", "email"], *([p.sid, p.name, p.email] for p in people)]
    elif kind == "canvas":
        rows = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{assignment} (1)"]]
        rows += [["Points Possible", "", "", "", "", "64"]]
        rows += [[p.name, p.canvas, p.sid, "", "A", ""] for p in people]
    else:
        rows = [["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"]]
        rows[0] += ["Grade can be changed", "Last modified (submission)", "Feedback comments"]
        for p in people:
            rows.append([f"Participant {p.participant(assignment)}", p.name, p.email, "", "", "64"])
            rows[-1] += ["Yes", times.get(p.owner(assignment), "-"), ""]
        for row, p in zip(rows, [None, *people], strict=True) if assignment == TEAMS else ():
            row.insert(4, GROUPS[p.owner(TEAMS)][0] if p else "Group")
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
