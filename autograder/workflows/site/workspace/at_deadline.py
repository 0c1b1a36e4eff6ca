"""Handing in the drafts of students whose deadline has passed, however long ago that was."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path

from ....course import Course
from ....errors import UserError
from ....gradebook.grades.assignment_grades import AssignmentGrades
from ....gradebook.grades.late_policy import due
from ....gradebook.grades.scoring import ScoredAttempt
from ....gradebook.people.class_list import as_student
from ....gradebook.people.students import Student
from ....gradebook.people.teams import people_behind
from ....gradebook.site import uploads
from ....gradebook.site.drafts import (
    Draft,
    Drafts,
    attempt_draft,
    identities_of,
    owners_with_no_upload,
)
from ....gradebook.store.assignments import numbers_by_name
from ....gradebook.store.database import Book, transaction
from ....gradebook.store.entries import Drop
from ...grading.opened import opened_on_site
from .handing_in import NoWork, hand_in_at_deadline
from .places import student_desk
from .saving import stored_time

# The last edit of each draft that turned out to hold no answer, so that it is not read again.
_empty: set[tuple[Path, str, int]] = set()


def catch_up(book: Book, out: Path, course: Course, name: str) -> int:
    """Do what a site that was not running has left undone, for all assignments with no `name`."""
    handed_in = 0
    for each, number in numbers_by_name(book).items():
        if name in ("", each) and owners_with_no_upload(book, number, each):
            handed_in += hand_in_due(opened_on_site(book, out, each, course))
    return handed_in


def catch_up_for(grades: AssignmentGrades, person: int) -> None:
    """Hand in a student's draft if it is due, so that late work of theirs cannot forestall that."""
    with suppress(UserError):  # Staff are told of it, and it must not stop the late work too.
        hand_in_due(grades, person)


def hand_in_due(grades: AssignmentGrades, person: int | None = None) -> int:
    """Hand in each draft that is due, as it stood at its deadline, and return how many."""
    now = datetime.now(timezone.utc).replace(microsecond=0)
    usual = due(grades.policy, "")
    if usual is None or now <= usual:
        return 0
    handed_in = 0
    problems = []
    for student in with_only_a_draft(grades, person):
        deadline = grades.extended_until(student) or usual
        revision = _drafts(grades, student).revision(until=stored_time(deadline))
        mark = (grades.out, grades.setup.bundle, revision)
        if now > deadline and revision and mark not in _empty:
            try:
                handed_in += _hand_in(grades, student, deadline, revision)
            except NoWork:
                _empty.add(mark)
            except UserError as error:  # One student's trouble holds up no other's draft.
                problems.append(f"The draft of {student} for {grades.setup.name} is due. {error}")
    if problems:
        raise UserError(problems[0])
    return handed_in


def with_only_a_draft(grades: AssignmentGrades, only: int | None = None) -> Iterator[Student]:
    """Yield the students who have changed their draft, and handed in no work of their own."""
    book = grades.book
    owners = owners_with_no_upload(book, grades.number, grades.setup.name)
    for person in dict.fromkeys(p for owner in owners for p in people_behind(book, owner)):
        if only in (None, person) and (student := as_student(book, grades.number, person)):
            has_own = any(map(_is_own_work, grades.scored(student)))
            is_out = student.has_left or student.last(Drop)
            if not (has_own or is_out) and _drafts(grades, student).revision():
                yield student


def _is_own_work(scored: ScoredAttempt) -> bool:
    """An empty or a wrong file in a download is no reason to leave a draft out."""
    if scored.attempt is None or scored.attempt.automatic:
        return False
    return scored.is_readable or any(scored.attempt.answers.values())


def _drafts(grades: AssignmentGrades, student: Student) -> Drafts:
    owners = [student.team] if student.team else identities_of(grades.book, student.person)
    return Drafts(grades.book, grades.setup.name, owners)


def _hand_in(grades: AssignmentGrades, student: Student, deadline: datetime, revision: int) -> bool:
    drafts = _drafts(grades, student)
    draft = drafts.read(revision)
    if not draft or _reuse_attempt(grades.book, student, deadline, draft):
        return False
    # Of ids that are linked, the attempt is the writer's, and so goes with them at `separate`.
    last = None if student.team else drafts.edit(revision)
    desk = student_desk(grades, student, last.author if last else student.identity, deadline)
    if desk is None:
        raise UserError(
            "It cannot be handed in, since the handout is missing from dist/. Put that back, "
            f"or write it again with `ltgrade release {grades.setup.name}`."
        )
    return bool(hand_in_at_deadline(desk, deadline, draft))


def _reuse_attempt(book: Book, student: Student, deadline: datetime, draft: Draft) -> bool:
    """Tell whether this draft was handed in at a deadline that the student had before.

    If that one was later, the attempt gets the time of this one. So it keeps its marks.
    """
    automatic = (each for each in student.attempts if each.automatic)
    timed = sorted((datetime.fromisoformat(each.submitted_at), each.id) for each in automatic)
    by_then = [attempt for time, attempt in timed if time <= deadline]
    for attempt in [*by_then[-1:], *(attempt for time, attempt in timed if time > deadline)]:
        if (stored := attempt_draft(book, attempt)) and stored.draft == draft:
            if attempt not in by_then:
                with transaction(book):
                    uploads.put_time(book, attempt, deadline.isoformat())
            return True
    return False
