"""A student's own standing in the term, from the grades that were published to them."""

from dataclasses import dataclass, replace
from pathlib import Path

from ...course import Course
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.feedback import Feedback
from ...gradebook.grades.late_policy import Term
from ...gradebook.grades.scoring import UNKNOWN
from ...gradebook.grades.term import AssignmentShare, TermGrade, term_grade
from ...gradebook.people.class_list import has_left
from ...gradebook.store.assignments import numbers_by_name
from ...gradebook.store.database import Book
from ...gradebook.store.published import last_published, published_feedback
from ..grading.opened import opened_on_site
from ..grading.term import in_order_of_deadline


@dataclass(frozen=True)
class OwnItem:
    """One assignment, or one item of outside scores, as its student may see it."""

    title: str
    share: AssignmentShare  # it is `pending` until they have a published grade
    has_feedback: bool
    comment: str = ""  # on an outside score, which has no page of feedback


@dataclass(frozen=True)
class OwnTerm:
    """The items that a student can see, in order of deadline, and what they add up to."""

    items: list[OwnItem]
    rules: Term
    grade: TermGrade


def own_term(book: Book, out: Path, course: Course, person: int) -> OwnTerm:
    everything = [opened_on_site(book, out, name, course) for name in numbers_by_name(book)]
    rules = everything[-1].policy.term if everything else Term()
    shown = (grades for grades in in_order_of_deadline(everything) if grades.state)
    items = [_item(grades, person) for grades in shown]
    if has_left(book, person):  # Nothing more is to come for them.
        items = [item for item in items if not item.share.pending]
    return OwnTerm(items, rules, term_grade([item.share for item in items], rules))


def _item(grades: AssignmentGrades, person: int) -> OwnItem:
    setup = grades.setup
    share = AssignmentShare(
        name=setup.name, policy=grades.policy, most=grades.max_final, pending=True
    )
    published = last_published(grades.book, grades.number, person).get(person)
    if published is None:
        return OwnItem(setup.spec.title, share, has_feedback=False)
    seen = Feedback.read(published_feedback(grades.book, published), "", "").grade
    is_missing_work = not setup.is_outside and seen.result.status not in UNKNOWN
    return OwnItem(
        title=setup.spec.title,
        share=replace(
            share,
            most=seen.max_final,
            final=seen.final,
            excused=seen.excused,
            pending=seen.final is None and not (seen.excused or is_missing_work),
            slip_days=seen.slip_days,
        ),
        has_feedback=not setup.is_outside,
        comment=" ".join(mark.comment for mark in seen.marks) if setup.is_outside else "",
    )
