"""Releasing an assignment on the site, opening it to students, and closing it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from pathlib import Path

from ...course import Course
from ...course.gate.cache import cache_folder
from ...course.gate.options import GateOptions
from ...course.gate.verify import refuse_defects
from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.people.rosters import adopt_roster
from ...gradebook.store.assignments import get_setup, numbers_by_name
from ...gradebook.store.changes import record
from ...gradebook.store.database import Book, transaction
from ...gradebook.store.states import (
    CLOSED,
    OPEN,
    READY,
    last_change,
    last_publication,
    set_state,
    state_of,
)
from ...text import count
from ..grading import wording
from ..grading.continuity import refuse_another_secret, refuse_renamed_folder
from ..grading.due_drafts import with_only_a_draft
from ..grading.grade import Options, Summary, grade_class
from ..grading.opened import opened_on_site, refuse_outside
from ..grading.pending import Progress
from ..grading.release import ReleaseRequest, release_to_class
from .handouts import release_root
from .state_wording import what_comes_next, what_students_can_do, who_can_hand_in


class OpensAgain(UserError):
    """Students have seen results of the hidden tests, and staff have not said that they know."""


def last_state_change(book: Book, name: str) -> int:
    number = numbers_by_name(book).get(name)
    return last_change(book, number) if number else 0


def would_open_again(book: Book, out: Path, course: Course, name: str) -> bool:
    """Tell whether opening lets students hand in who have been shown hidden results."""
    number = numbers_by_name(book).get(name)
    if not (number and last_publication(book, number)):
        return False
    return opened_on_site(book, out, name, course).state != OPEN


def refuse_unless_meant(book: Book, out: Path, course: Course, name: str, again: bool) -> None:
    if would_open_again(book, out, course, name) and not again:
        raise OpensAgain(
            f"The grades of {name} have been published, so students know how they did on its "
            "hidden tests. New code would meet other random inputs, but the same tests. "
            "Confirm that you want to open it again."
        )


def as_last_graded(book: Book, name: str, options: Options) -> Options:
    """Keep what the last `grade` was told of the pages."""
    if name not in numbers_by_name(book):
        return options
    setup = get_setup(book, name)
    return replace(options, pages=setup.pages, show_hidden=setup.show_hidden)


@dataclass(frozen=True)
class Releasing:
    """Putting an assignment on the site: its handout, and the tests that go with it."""

    book: Book
    out: Path
    course: Course
    name: str
    options: Options
    origin: str
    progress: Progress
    redraw: bool = False

    def open(self, after_change: int) -> Iterator[str]:
        """Release it, and let students hand in now.

        It does not open if its state has changed since `last_state_change` was `after_change`.
        """
        notices, summary = self._release()
        with transaction(self.book):
            grades = self._grades()
            if last_change(self.book, grades.number) == after_change and grades.state != OPEN:
                opened = grades.schedule.opening(datetime.now(timezone.utc))
                record(self.book, grades.number, [opened], self.origin)
        grades = self._grades()
        yield "The handout has passed the release gate."
        if grades.state == OPEN:
            yield "Students can download it and hand in."
            yield from filter(None, [what_comes_next(grades.schedule, OPEN)])
        else:
            yield "The assignment was closed or published meanwhile, and stays so."
        yield from notices
        yield from _outcome(summary)

    def release(self) -> Iterator[str]:
        """Release it, so that it opens by the clock."""
        notices, summary = self._release()
        yield "The handout has passed the release gate."
        yield self._make_ready()
        yield from notices
        yield from _outcome(summary)

    def take_released(self) -> Iterator[str]:
        """Do the rest of `release` for a handout that has just been written."""
        summary = self._take_tests()
        yield self._make_ready()
        yield from _outcome(summary)

    def _release(self) -> tuple[tuple[str, ...], Summary]:
        refuse_outside(self.out, self.name)
        assignment = self.course.assignment(self.name)
        refuse_renamed_folder(self.book, self.course, assignment)
        refuse_another_secret(self.book, self.out, self.course, assignment)
        request = ReleaseRequest(
            assignment=assignment,
            secret=self.course.secret(self.out),
            root=release_root(self.course, self.out),
            out=self.out,
            redraw=self.redraw,
            takes_tests=True,
            options=GateOptions(cache=cache_folder(self.course, self.out), jobs=self.options.jobs),
        )
        released = release_to_class(request)
        refuse_defects(self.name, released.verification.defects)
        return released.notices, self._take_tests()

    def _take_tests(self) -> Summary:
        options = as_last_graded(self.book, self.name, self.options)
        summary = grade_class(self.course, self.name, None, self.out, options, self.progress)
        with transaction(self.book):
            adopt_roster(self.book)
        return summary

    def _make_ready(self) -> str:
        with transaction(self.book):
            number = numbers_by_name(self.book)[self.name]
            if not state_of(self.book, number):
                set_state(self.book, number, READY, self.origin)
        grades = self._grades()
        said = (
            say(grades.schedule, grades.state) for say in (what_students_can_do, what_comes_next)
        )
        return " ".join(filter(None, said))

    def _grades(self) -> AssignmentGrades:
        return opened_on_site(self.book, self.out, self.name, self.course)


def _outcome(summary: Summary) -> Iterator[str]:
    yield from summary.notices
    yield from wording.moved(summary.reports)
    wording.refuse_faults(summary.reports)


def close(grades: AssignmentGrades, origin: str) -> str:
    """Let students hand in only under an extension. Any grades that they see stay."""
    grades.setup.refuse_outside("has nothing to close")
    with transaction(grades.book):
        grades = replace(grades)  # It forgets the state that it had read.
        if not grades.state:
            raise UserError(f"{grades.setup.name} was never opened, so there is nothing to close.")
        if grades.schedule.open_until or grades.schedule.takes_slip_days:
            set_state(grades.book, grades.number, CLOSED, origin)
    grades = replace(grades)
    return " ".join([who_can_hand_in(grades.schedule), *_drafts_left(grades)])


def _drafts_left(grades: AssignmentGrades) -> Iterator[str]:
    if grades.quiz:
        return
    if left := [each for each in with_only_a_draft(grades) if not each.attempts]:
        said = f"{count(len(left), 'student')} began a draft, and handed nothing in."
        if grades.policy.deadline:
            yield f"{said} A draft is handed in at its student's deadline, as it stood then."
        else:
            yield f"{said} If you set a deadline, drafts are handed in as they stood then."
