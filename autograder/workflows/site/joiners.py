"""Excusing a student who joined late from all the work that was due before they came."""

from collections.abc import Sequence

from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.people.class_list import Member, members
from ...gradebook.people.rosters import joined_at
from ...gradebook.store.database import Book, single, transaction
from ..grading.term import counts
from ..marking.marks import CheckedEntry, enter
from ..marking.settle import missed_before_joining

_FIRST_OVER = """SELECT min(at) FROM (
    SELECT at FROM downloads WHERE assignment = ?1 AND taken_back = ''
    UNION ALL SELECT at FROM standing_changes c JOIN states ON change = c.id
    WHERE assignment = ?1 AND state NOT IN ('ready', 'open'))"""


def _excusal(grades: AssignmentGrades, member: Member, joined: str | None) -> CheckedEntry | None:
    """With no deadline, an assignment was over once it was closed or had a download."""
    if joined and grades.policy.deadline is None:
        closes = grades.schedule.closes
        times = (single(grades.book, _FIRST_OVER, grades.number), closes and closes.isoformat(" "))
        over = min(filter(None, times), default=None)
        if over and over > joined:
            return None
    return missed_before_joining(grades, member, joined)


def to_excuse(book: Book, everything: Sequence[AssignmentGrades]) -> dict[Member, list[str]]:
    """Name the earlier assignments for which each student who joined late has no work."""
    joined = joined_at(book)
    counting = list(filter(counts, everything)) if joined else []
    missed = {
        member: [g.setup.name for g in counting if _excusal(g, member, joined[member.person])]
        for member in members(book)
        if member.person in joined
    }
    return {member: names for member, names in missed.items() if names}


def excuse(book: Book, everything: Sequence[AssignmentGrades], member: Member, origin: str) -> str:
    """Enter the excusals, and return a sentence that names their assignments."""
    names = []
    with transaction(book):
        joined = joined_at(book).get(member.person)
        for grades in filter(counts, everything):
            if entry := _excusal(grades, member, joined):
                enter(grades, [entry], origin)
                names.append(grades.setup.name)
    if not names:
        return f"{member} has missed no earlier assignment, so nothing has changed."
    return f"{member} is excused from {', '.join(names)}."
