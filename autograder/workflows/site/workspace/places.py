"""Setting up a desk: a student's from the released handout, and a trial's from the course."""

import json
import zipfile
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from ....course import Assignment, Course
from ....course.handout.contents import handout_files
from ....course.handout.sheet import Sheet, sheet_of
from ....engine.fingerprint import bundle_digest
from ....gradebook.grades.assignment_grades import AssignmentGrades
from ....gradebook.people.students import Student
from ....gradebook.site.links import User
from ....gradebook.store.assignments import Setup
from ....gradebook.store.database import Book, transaction
from ....gradebook.store.stored_files import put_bundle
from ....spec import Exercise, Question
from ....student.handout import DESCRIPTION
from ...grading.stored_variants import as_given_out
from ..handouts import any_handout, own_handout
from .desk import Desk, Enrolment


def student_desk(
    grades: AssignmentGrades, student: Student, identity: int, time: datetime
) -> Desk | None:
    """Return a student's desk, unless there is no handout for them."""
    if not (path := own_handout(grades, student)):
        return None
    setup = grades.setup
    if (sheet := _sheet_in(path, setup)) is None:
        return None
    return Desk(
        book=grades.book,
        setup=setup,
        sheet=sheet,
        variant=int(path.stem) if setup.variants else 0,
        feedback=grades.policy.feedback,
        person=student.person,
        identity=identity,
        time=time,
        enrolment=Enrolment(grades, student),
    )


def has_a_draft(grades: AssignmentGrades) -> bool:
    """Tell whether students write on the page, and not in a notebook that they upload."""
    if not (path := any_handout(grades)):
        return True
    sheet = _sheet_in(path, grades.setup)
    return sheet is None or sheet.is_editable


def _sheet_in(path: Path, setup: Setup) -> Sheet | None:
    return _released(path, path.stat().st_mtime_ns, setup.spec.exercises, setup.questions)


@lru_cache(maxsize=200)
def _released(
    path: Path, stamp: int, exercises: tuple[Exercise, ...], questions: tuple[Question, ...]
) -> Sheet | None:
    """Read a handout's zip, which is the staff's own file, once for each `stamp`."""
    try:
        with zipfile.ZipFile(path) as archive:
            inside = {name.partition("/")[2]: name for name in archive.namelist()}
            files = {p: archive.read(name) for p, name in inside.items() if p[:4] != "_lt/"}
        return sheet_of(files, json.loads(files[DESCRIPTION])["name"], exercises, questions)
    except (zipfile.BadZipFile, KeyError):  # Somebody has put another file in its place.
        return None


@dataclass(frozen=True)
class Trial:
    """An assignment as the course has it now, with its tests stored."""

    assignment: Assignment
    setup: Setup
    sheet: Sheet


def prepare_trial(book: Book, out: Path, course: Course, assignment: Assignment) -> Trial:
    given = as_given_out(book, assignment) if assignment.variants else assignment
    bundle = given.bundle(course.secret(out))
    setup = Setup(
        spec=given.spec,
        questions=given.questions,
        bundle=bundle_digest(bundle),
        variants=given.variants,
    )
    with transaction(book):
        put_bundle(book, setup.bundle, bundle)
    files = handout_files(given.for_variant(1))
    sheet = sheet_of(files, setup.name, setup.spec.exercises, setup.questions)
    return Trial(assignment, setup, sheet)


def trial_desk(book: Book, trial: Trial, user: User, feedback: str, time: datetime) -> Desk:
    return Desk(
        book=book,
        setup=trial.setup,
        sheet=trial.sheet,
        variant=1 if trial.setup.variants else 0,
        feedback=feedback,
        person=user.person,
        identity=user.identity,
        time=time,
    )
