"""One assignment's class, under the policy as it stands now."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from ...course import Course
from ...course.source import read_text
from ...errors import TwoWayError, UserError, site_wording
from ..people.students import Student, find_student, read_students
from ..store.assignments import (
    Setup,
    all_former_names,
    get_setup,
    good_policy,
    keep_policy,
    numbers_by_name,
)
from ..store.database import Book, transaction
from ..store.published import last_published
from ..store.states import OPEN, state_of
from .final_grade import FinalGrade, final_grade
from .late_policy import Policy, due, latest_extension
from .policy_file import FILE_NAME, read_policy
from .scoring import ScoredAttempt, counted, max_final, score_attempts


@dataclass(frozen=True)
class AssignmentGrades:
    """One assignment's grades. `number` is its key in the gradebook, which it reads when asked."""

    book: Book
    out: Path
    course: Course
    number: int
    setup: Setup
    policy: Policy
    # On the site, the last good policy serves while the file has a fault. This says which.
    policy_problem: str = ""
    forgiving: bool = False

    @property
    def folder(self) -> Path:
        return self.out / self.setup.name

    @property
    def max_final(self) -> float:
        return max_final(self.setup, self.policy)

    def students(self, person: int | None = None) -> list[Student]:
        """Read those who have a row, or just one person if they have."""
        return [each for each in read_students(self.book, self.number, person) if each.has_row]

    def find(self, text: str) -> Student:
        return find_student(self.book, self.number, text)

    def scored(self, student: Student) -> list[ScoredAttempt]:
        left = cache(partial(self.slip_days_left, student.person))
        is_anonymous = self.course.anonymous_marking
        return score_attempts(self.book, self.setup, self.policy, student, left, is_anonymous)

    def counted(self, student: Student) -> ScoredAttempt:
        return counted(self.policy, self.scored(student))

    def extended_until(self, student: Student) -> datetime | None:
        """Return a student's own deadline, if they have an extension and there is one to extend."""
        extension = latest_extension(self.policy, student.extensions)
        return due(self.policy, extension) if extension else None

    @cached_property
    def state(self) -> str:
        return state_of(self.book, self.number)

    def open_until(self, student: Student) -> datetime | None:
        """Tell how long a student can hand in on the site, if they ever could as things stand."""
        if student.has_left or not self.state:
            return None
        if self.state == OPEN:
            return datetime.max.replace(tzinfo=timezone.utc, microsecond=0)
        until = self.extended_until(student)
        return until and until + self.policy.grace

    def may_hand_in(self, student: Student, time: datetime) -> bool:
        until = self.open_until(student)
        return until is not None and time.replace(microsecond=0) <= until

    def row(self, student: Student) -> FinalGrade:
        return final_grade(self.setup, self.policy, student, self.scored(student))

    def rows(self) -> Iterator[FinalGrade]:
        """Yield the grades one at a time, so that the results are never all in memory."""
        return map(self.row, self.students())

    @cached_property
    def sharing_slip_days(self) -> list["AssignmentGrades"]:
        """List the assignments that share slip days, this one too, in order of deadline."""
        if not (self.policy.term.slip_days and self.policy.deadline):
            return [self]
        names = numbers_by_name(self.book).keys() - {self.setup.name}
        others = (
            _read_grades(self.book, self.out, name, self.course, None, self.forgiving)[0]
            for name in names
        )
        dated = [(when, g.number, g) for g in (self, *others) if (when := due(g.policy, ""))]
        return [grades for _, _, grades in sorted(dated)]

    def slip_days_left(self, person: int) -> int:
        """Count the days that a student has for this assignment.

        Those that a publication has spent stay spent. Earlier deadlines have the rest first.
        """
        spent = {
            grades.number: sum(
                each.slip_days for each in last_published(self.book, grades.number, person).values()
            )
            for grades in self.sharing_slip_days
        }
        for grades in self.sharing_slip_days:
            left = max(self.policy.term.slip_days - sum(spent.values()) + spent[grades.number], 0)
            if grades is self:
                break
            for student in grades.students(person) if left else ():
                rules = (grades.setup, grades.policy, student)
                scored = score_attempts(self.book, *rules, partial(int, left))
                wanted = final_grade(*rules, scored).slip_days
                spent[grades.number] = max(spent[grades.number], wanted)
        return left


def open_grades(
    book: Book,
    out: Path,
    name: str,
    course: Course,
    policy_file: Path | None = None,
    forgiving: bool = False,
) -> AssignmentGrades:
    """Open the grades of an assignment that has been graded. Its policy is remembered.

    If `forgiving`, the policy that was last read stands in for one that cannot be.
    """
    grades, text = _read_grades(book, out, name, course, policy_file, forgiving)
    if (grades.setup.policy, text) != good_policy(book, name):
        with transaction(book):
            keep_policy(book, name, grades.setup.policy, text)
    return grades


def _read_grades(
    book: Book, out: Path, name: str, course: Course, policy_file: Path | None, forgiving: bool
) -> tuple[AssignmentGrades, str]:
    setup = get_setup(book, name)
    problem = ""
    try:
        found = find_policy(book, out, course, setup, policy_file)
    except UserError as error:
        place, text = good_policy(book, name)
        if not forgiving or text is None:
            raise
        problem = site_wording(error)
        path = policy_path(out, course, setup)
        policy = read_policy(path, _names(setup), None, setup.items, (), text) if text else Policy()
        found = FoundPolicy(place, text, policy)
    grades = AssignmentGrades(
        book=book,
        out=out,
        course=course,
        number=numbers_by_name(book)[name],
        setup=replace(setup, policy=found.place),
        policy=found.policy,
        policy_problem=problem,
        forgiving=forgiving,
    )
    return grades, found.text


class FoundPolicy(NamedTuple):
    place: str  # its path from the gradebook's folder
    text: str
    policy: Policy


def find_policy(
    book: Book, out: Path, course: Course, setup: Setup, given: Path | None
) -> FoundPolicy:
    """Read the policy that is `given`, else the one used last, else the course's.

    Remembering it means that a command run from another folder cannot lose the penalties.
    """
    path = given or policy_path(out, course, setup)
    if not (given or setup.policy or path.exists()):
        return FoundPolicy("", "", Policy())
    if not path.is_file():
        empty = "A file that holds only `version = 1` sets no deadlines."
        raise TwoWayError(
            f"The policy {path} is missing.",
            by_command=f"Put it back, or name one with --policy. {empty}",
            on_site=f"Put it back. {empty}",
        )
    graded = numbers_by_name(book)
    known = {*setup.course_names, *course.folder_names(), *graded, *all_former_names(book)}
    text = read_text(path, only_utf_8=False)
    policy = read_policy(path, _names(setup), known, list(setup.items), graded, text)
    return FoundPolicy(seen_from(out, path), text, policy)


def _names(setup: Setup) -> list[str]:
    """The rules of a renamed assignment hold until its table is renamed too."""
    return [setup.name, *reversed(setup.former_names)]


def policy_path(out: Path, course: Course, setup: Setup) -> Path:
    """Return where an assignment's policy is, or would be looked for."""
    if setup.policy:
        return Path(os.path.normpath(out.resolve() / setup.policy))
    return (Path.cwd() if course.installed else course.root) / FILE_NAME


def seen_from(out: Path, path: Path) -> str:
    """Return a relative path to store, which stays true when the course folder is moved."""
    try:
        return os.path.relpath(path.resolve(), out.resolve())
    except ValueError:  # On Windows, there is no relative path to another drive.
        return str(path.resolve())
