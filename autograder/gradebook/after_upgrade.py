"""Working out what follows from an upgraded gradebook's rows, before anything else changes them."""

from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path

from ..course import Course
from ..errors import UserError
from ..result import Status
from .grades.assignment_grades import AssignmentGrades, open_grades
from .grades.publishing import current_feedback, give
from .migrations.version_4 import UNFINISHED
from .people.directory import read_directory
from .people.matching import match
from .people.persons import store_matching
from .store.assignments import numbers_by_name
from .store.database import Book, transaction
from .store.published import last_published
from .store.settings import get_setting, put_setting
from .store.states import PUBLISHED, last_change, state_of

_PUBLICATIONS = "publications"


def finish_upgrade(book: Book, out: Path) -> None:
    """A fault in the policy puts the second half off, as it hid the grades from students before."""
    if not get_setting(book, UNFINISHED):
        return
    with transaction(book):
        if get_setting(book, UNFINISHED) not in ("", _PUBLICATIONS):
            directory = read_directory(book)
            matching = match(directory, directory.identities, may_join=False)
            store_matching(book, directory, matching)
            put_setting(book, UNFINISHED, _PUBLICATIONS)
    course = Course(out.resolve().parent, title="")
    with suppress(UserError), transaction(book):
        if get_setting(book, UNFINISHED):
            for name, number in numbers_by_name(book).items():
                if state_of(book, number):
                    _publish_what_was_seen(open_grades(book, out, name, course))
            put_setting(book, UNFINISHED, "")


def _publish_what_was_seen(grades: AssignmentGrades) -> None:
    """Students saw their grade as it stood, settled or not, unless they could still hand in."""
    if grades.state != PUBLISHED or last_published(grades.book, grades.number):
        return
    change = last_change(grades.book, grades.number)
    now = datetime.now(timezone.utc)
    for student in grades.students():
        feedback = current_feedback(grades, student)
        is_known = feedback.grade.result.status is not Status.PENDING
        if is_known and not grades.may_hand_in(student, now):
            give(grades, change, student, feedback)
