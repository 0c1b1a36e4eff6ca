"""Giving a student more time for the whole term, and listing who has more time."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.late_policy import due
from ...gradebook.grades.own_time import idle_extension
from ...gradebook.people.class_list import Member, find_member, members, members_ever
from ...gradebook.people.students import Student, read_students
from ...gradebook.store import accommodations as stored
from ...gradebook.store.accommodations import Accommodation, AccommodationChange, most_of
from ...gradebook.store.changes import of_kind
from ...gradebook.store.database import Book, transaction
from ...gradebook.store.entries import Extension
from ...text import count, points, printable

_MOST_DAYS = 100
_LARGEST_FACTOR = 10
_LONGEST_REASON = 500


@dataclass(frozen=True)
class ListedAccommodation:
    """An accommodation that somebody has or had, and who gave it."""

    member: Member
    given: Accommodation
    reason: str
    at: str
    author: str

    @property
    def what(self) -> str:
        return in_words(self.given)


@dataclass(frozen=True)
class ListedExtension:
    """One student's extension in one assignment."""

    grades: AssignmentGrades
    student: Student
    entry: Extension

    @property
    def until(self) -> datetime | None:
        """Return when it ends, if the assignment has a time that it can move."""
        policy = self.grades.policy
        return due(self.grades.quiz.ending if self.grades.quiz else policy, self.entry.until)

    @property
    def remark(self) -> str:
        """Say why it has no effect, if it has none."""
        if self.until is None:
            return "It has no effect, since there is no deadline."
        return idle_extension(self.grades.policy, self.student, self.entry.until)


def in_words(given: Accommodation) -> str:
    days = f"{count(given.days, 'more day')} for each deadline" if given.days else ""
    factor = f"{points(given.factor)} times the time in a quiz" if given.factor > 1 else ""
    return ", and ".join(filter(None, (days, factor))) or "no accommodation"


def accommodate(book: Book, member: Member, days: str, factor: str, reason: str) -> str:
    """Set a student's accommodation, and say so. What is left blank stays as it was."""
    if len(reason) > _LONGEST_REASON:
        raise UserError(f"The reason is longer than {_LONGEST_REASON} characters. Shorten it.")
    with transaction(book):
        rows = _rows_of(book, member)
        old = most_of(each.given for each in rows)
        new = Accommodation(
            days=_days(days) if days.strip() else old.days,
            factor=_factor(factor) if factor.strip() else old.factor,
        )
        if not (new or (old and (days.strip() or factor.strip()))):
            raise UserError("That gives no more time. Give a number of days, a factor, or both.")
        reason = printable(reason.strip()) or _reason(rows)
        if (new, reason) == (old, _reason(rows)):
            return f"Nothing changed. {member} has {in_words(new)}."
        # Each id that has one keeps it, should they turn out to be two people.
        for identity in [each.identity for each in rows] or [member.identity]:
            stored.put_accommodation(book, identity, new, reason if new else "")
    return f"{member} now has {in_words(new)}. That holds for the whole term, also its past."


def remove(book: Book, member: Member) -> str:
    with transaction(book):
        rows = _rows_of(book, member)
        if not rows:
            raise UserError(f"{member} has no accommodation, so nothing changed.")
        for row in rows:
            stored.put_accommodation(book, row.identity, Accommodation(), "")
    return (
        f"{member} has no accommodation now. That holds for the whole term, "
        "so work that needed it is late."
    )


def _rows_of(book: Book, member: Member) -> list[AccommodationChange]:
    return [each for each in stored.changes_in_force(book) if each.person == member.person]


def _reason(rows: list[AccommodationChange]) -> str:
    return "; ".join(dict.fromkeys(each.reason for each in rows if each.reason))


def _days(typed: str) -> int:
    match = re.fullmatch(r"([0-9]{1,3}) ?(d|days?)?", typed.strip(), re.IGNORECASE)
    if not match or int(match[1]) > _MOST_DAYS:
        raise UserError(f"{typed!r} is not a whole number of days from 0 to {_MOST_DAYS}.")
    return int(match[1])


def _factor(typed: str) -> float:
    match = re.fullmatch(r"([0-9]{1,2}(?:[.,][0-9]{1,4})?) ?[x\u00d7]?", typed.strip().lower())
    factor = float(match[1].replace(",", ".")) if match else 0
    if not 1 <= factor <= _LARGEST_FACTOR:
        raise UserError(
            f"{typed!r} is not a factor from 1 to {_LARGEST_FACTOR}. "
            "For half as much time again, give 1.5."
        )
    return factor


def find(book: Book, text: str) -> Member:
    """Find a student of the course, or failing that one who has left it."""
    present = members(book)
    text = text.strip()
    is_present = any(each.is_called(text) for each in present)
    return find_member(present if is_present else members_ever(book), text)


def in_force(book: Book) -> list[ListedAccommodation]:
    """List who has an accommodation, in order of id."""
    rows = stored.changes_in_force(book)
    found = []
    for member in members_ever(book) if rows else ():
        if own := [each for each in rows if each.person == member.person]:
            listed = ListedAccommodation(
                member=member,
                given=most_of(each.given for each in own),
                reason=_reason(own),
                at=own[-1].at,
                author=own[-1].author,
            )
            found.append(listed)
    return found


def changes(book: Book) -> list[ListedAccommodation]:
    """List every change to an accommodation, oldest first."""
    rows = stored.all_changes(book)
    by_person = {each.person: each for each in members_ever(book)} if rows else {}
    found = (
        ListedAccommodation(
            member=by_person[row.person],
            given=row.given,
            reason=row.reason,
            at=row.at,
            author=row.author,
        )
        for row in rows
        if row.person in by_person
    )
    return [each for each, _ in groupby(found)]  # One change has a row for each linked id.


def extensions(everything: Iterable[AssignmentGrades]) -> list[ListedExtension]:
    """List the single extensions that stand, by assignment and then by id."""
    found = []
    for grades in everything:
        if of_kind(grades.book, grades.number, Extension):
            for student in read_students(grades.book, grades.number):
                if entry := student.last(Extension):
                    found.append(ListedExtension(grades, student, entry))
    return found
