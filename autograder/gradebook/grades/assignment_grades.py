"""One assignment's class, under the policy as it stands now."""

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from ...course import Course
from ...course.config import POLICY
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
from ..store.changes import of_kind
from ..store.database import Book, transaction
from ..store.entries import StateChange
from ..store.published import last_published
from .final_grade import FinalGrade, final_grade
from .late_policy import Policy, days_after, due, most_slip_days
from .own_time import QuizClock, extension_of, quiz_clock
from .policy_file import read_policy
from .schedule import Schedule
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
        return max_final(self.setup.items.values(), self.policy)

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
        """Return a student's own deadline, if an extension or an accommodation moves it."""
        extension = extension_of(self.policy, student)
        return due(self.policy, extension) if extension else None

    def deadline_of(self, student: Student) -> datetime | None:
        """Return a student's own deadline. In a quiz that they have started, that is its end."""
        if self.quiz:
            return self.quiz.end_of(student) or self.quiz.limit_of(student)
        return self.extended_until(student) or due(self.policy, "")

    @cached_property
    def quiz(self) -> QuizClock | None:
        return quiz_clock(self.book, self.schedule) if self.policy.minutes else None

    @property
    def policy_to_extend(self) -> Policy:
        """Return the policy whose deadline an extension moves. A quiz's is its latest end."""
        return self.quiz.ending if self.quiz else self.policy

    @cached_property
    def schedule(self) -> Schedule:
        return Schedule(self.policy, of_kind(self.book, self.number, StateChange))

    @cached_property
    def state(self) -> str:
        """Return the state as of now. It is "" while students cannot see the assignment at all."""
        return self.schedule.state(datetime.now(timezone.utc))

    def open_until(self, student: Student, once_closed: bool = False) -> datetime | None:
        """Tell how long a student can hand in on the site, from when it opens.

        With `once_closed`, tell how long they could if staff closed it.
        """
        if student.has_left or not self.schedule.given:
            return None
        if self.quiz:
            return self.quiz.open_until(student, once_closed)
        own = [self.extended_until(student), None if once_closed else self._slips_until(student)]
        ends = [each + self.policy.grace for each in own if each]
        if not once_closed and self.schedule.open_until:
            ends.append(self.schedule.open_until)
        return max(ends, default=None)

    def may_slip(self, student: Student, time: datetime) -> bool:
        """Tell, without counting them, whether slip days could let a student hand in at `time`."""
        deadline = self.deadline_of(student)
        most = most_slip_days(self.policy, self.policy.term.slip_days)
        if not (most and deadline and self.schedule.closes):
            return False
        last = days_after(self.policy, deadline, most) + self.policy.grace
        return time.replace(microsecond=0) <= last

    def _slips_until(self, student: Student) -> datetime | None:
        """Slip days reach past a closing by the clock, until the student has seen their grade."""
        deadline = self.deadline_of(student)
        closes = self.schedule.closes
        if not (deadline and closes and self.may_slip(student, closes)):
            return None
        if last_published(self.book, self.number, student.person):
            return None
        days = most_slip_days(self.policy, self.slip_days_left(student.person))
        return days_after(self.policy, deadline, days) if days else None

    def may_hand_in(self, student: Student, time: datetime) -> bool:
        until = self.open_until(student) if self.schedule.state(time) else None
        if until and self.quiz:
            until = self.quiz.end_of(student)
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
        policy = _policy_in(text or None, path, setup, None, ())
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
        return FoundPolicy("", "", _policy_in(None, path, setup, None, ()))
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
    policy = _policy_in(text, path, setup, known, graded)
    return FoundPolicy(seen_from(out, path), text, policy)


def _policy_in(
    text: str | None,
    path: Path,
    setup: Setup,
    known: Collection[str] | None,
    graded: Collection[str],
) -> Policy:
    """Read an assignment's rules. With no `text`, the course has no policy."""
    if text is None:
        return Policy(droppable=not setup.is_outside)
    items = list(setup.items)
    return read_policy(path, _names(setup), known, items, graded, text, setup.is_outside)


def _names(setup: Setup) -> list[str]:
    """The rules of a renamed assignment hold until its table is renamed too."""
    return [setup.name, *reversed(setup.former_names)]


def policy_path(out: Path, course: Course, setup: Setup) -> Path:
    """Return where an assignment's policy is, or would be looked for."""
    if setup.policy:
        return Path(os.path.normpath(out.resolve() / setup.policy))
    return course_policy_path(course)


def course_policy_path(course: Course) -> Path:
    return (Path.cwd() if course.installed else course.root) / POLICY


def seen_from(out: Path, path: Path) -> str:
    """Return a relative path to store, which stays true when the course folder is moved."""
    try:
        return os.path.relpath(path.resolve(), out.resolve())
    except ValueError:  # On Windows, there is no relative path to another drive.
        return str(path.resolve())
