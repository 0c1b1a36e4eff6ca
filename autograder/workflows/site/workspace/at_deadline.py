"""Handing in the drafts of students whose deadline has passed, however long ago that was."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path

from ....course import Course
from ....errors import TwoWayError, UserError
from ....gradebook.grades.assignment_grades import AssignmentGrades
from ....gradebook.grades.late_policy import due
from ....gradebook.people.students import Student
from ....gradebook.site import uploads
from ....gradebook.site.drafts import Draft, attempt_draft
from ....gradebook.site.ended_drafts import owners_with_new_edits
from ....gradebook.store.assignments import numbers_by_name
from ....gradebook.store.database import Book, in_utc, transaction
from ....gradebook.store.storing import storing
from ...grading.due_drafts import DueDraft, drafts_of, due_quiz_drafts, with_only_a_draft
from ...grading.opened import opened_on_site
from .at_the_end import hand_in_at_the_end
from .desk import Desk
from .handing_in import NoWork, hand_in_at_deadline
from .places import student_desk
from .uploaded_pages import last_documents, with_uploaded_pages

# The last edit of each draft that turned out to hold no answer, so that it is not read again.
_empty: set[tuple[Path, str, int]] = set()


def catch_up(book: Book, out: Path, course: Course, name: str) -> int:
    """Do what a site that was not running has left undone, for all assignments with no `name`."""
    handed_in = 0
    for each, number in numbers_by_name(book).items():
        if name in ("", each) and owners_with_new_edits(book, number, each):
            handed_in += hand_in_due(opened_on_site(book, out, each, course))
    return handed_in


def catch_up_for(grades: AssignmentGrades, person: int) -> None:
    """Hand in a student's draft if it is due, so that late work of theirs cannot forestall that."""
    with suppress(UserError):  # Staff are told of it, and it must not stop the late work too.
        hand_in_due(grades, person)


def hand_in_due(grades: AssignmentGrades, person: int | None = None) -> int:
    """Hand in each draft that is due, as it stood at its deadline, and return how many."""
    now = datetime.now(timezone.utc).replace(microsecond=0)
    handed_in = 0
    problems = []
    for each in (due_quiz_drafts if grades.quiz else _due_drafts)(grades, now, person):
        try:
            with storing(grades.out):
                handed_in += _hand_in(grades, each)
        except NoWork:
            _empty.add((grades.out, grades.setup.bundle, each.revision))
        except UserError as error:  # One student's trouble holds up no other's draft.
            problems.append(f"The draft of {each.student} for {grades.setup.name} is due. {error}")
    if problems:
        raise UserError(problems[0])
    return handed_in


def _due_drafts(grades: AssignmentGrades, now: datetime, only: int | None) -> Iterator[DueDraft]:
    usual = due(grades.policy, "")
    if usual is None or now <= usual:
        return
    for student in with_only_a_draft(grades, only):
        deadline = grades.deadline_of(student) or usual
        revision = drafts_of(grades, student).revision(until=in_utc(deadline))
        is_empty = (grades.out, grades.setup.bundle, revision) in _empty
        if now > deadline and revision and not is_empty:
            yield DueDraft(student, deadline, revision)


def _hand_in(grades: AssignmentGrades, each: DueDraft) -> bool:
    if grades.quiz:
        return hand_in_at_the_end(_desk(grades, each), each)
    draft = drafts_of(grades, each.student).read(each.revision)
    if draft and last_documents(each.student):
        draft = with_uploaded_pages(_desk(grades, each), draft)
    if not draft or _reuse_attempt(grades.book, each.student, each.deadline, draft):
        return False
    return bool(hand_in_at_deadline(_desk(grades, each), each.deadline, draft))


def _desk(grades: AssignmentGrades, each: DueDraft) -> Desk:
    student = each.student
    # Of ids that are linked, the attempt is the writer's, and so goes with them at `separate`.
    last = None if student.team else drafts_of(grades, student).edit(each.revision)
    desk = student_desk(grades, student, last.author if last else student.identity, each.deadline)
    if desk is None:
        name = grades.setup.name
        raise TwoWayError(
            "It cannot be handed in, since the handout is missing from dist/.",
            by_command=f"Put that back, or write it again with `ltgrade release {name}`.",
            on_site=f"Release {name} again.",
        )
    return desk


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
