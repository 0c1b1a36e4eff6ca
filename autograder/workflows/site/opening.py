"""Opening an assignment to students, and closing it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ...course import Course
from ...course.gate.cache import cache_folder
from ...course.gate.options import GateOptions
from ...course.gate.verify import refuse_defects
from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.people.rosters import adopt_roster
from ...gradebook.store.assignments import get_setup, numbers_by_name
from ...gradebook.store.database import Book, transaction
from ...gradebook.store.states import CLOSED, OPEN, current_round, last_change, set_state, state_of
from ...text import count
from ..grading import wording
from ..grading.grade import Options, Progress, grade_class
from ..grading.release import ReleaseRequest, release_to_class
from .handouts import release_root
from .workspace.at_deadline import with_only_a_draft


class OpensAgain(UserError):
    """Students have seen results of the hidden tests, and staff have not said that they know."""


def last_state_change(book: Book, name: str) -> int:
    number = numbers_by_name(book).get(name)
    return last_change(book, number) if number else 0


def would_open_again(book: Book, name: str) -> bool:
    """Tell whether opening lets students hand in who have been shown hidden results."""
    number = numbers_by_name(book).get(name)
    return bool(number and current_round(book, number) and state_of(book, number) != OPEN)


def refuse_unless_meant(book: Book, name: str, again: bool) -> None:
    if would_open_again(book, name) and not again:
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


def open_assignment(
    book: Book,
    out: Path,
    course: Course,
    name: str,
    options: Options,
    after_change: int,
    origin: str,
    progress: Progress,
) -> Iterator[str]:
    """Release the handout, take the tests that go with it, and let students hand in.

    It does not open if its state has changed since `last_state_change` was `after_change`.
    """
    request = ReleaseRequest(
        assignment=course.assignment(name),
        secret=course.secret(out),
        root=release_root(course, out),
        out=out,
        takes_tests=True,
        options=GateOptions(cache=cache_folder(course, out), jobs=options.jobs),
    )
    released = release_to_class(request)
    refuse_defects(name, released.verification.defects)
    summary = grade_class(course, name, None, out, as_last_graded(book, name, options), progress)
    with transaction(book):
        number = numbers_by_name(book)[name]
        adopt_roster(book)
        if last_change(book, number) == after_change:
            set_state(book, number, OPEN, origin)
    yield "The handout has passed the release gate."
    if state_of(book, number) == OPEN:
        yield "Students can download it and hand in."
    else:
        yield "The assignment was closed or published meanwhile, and stays so."
    yield from released.notices
    yield from summary.notices
    yield from wording.moved(summary.reports)
    wording.refuse_faults(summary.reports)


def close(grades: AssignmentGrades, origin: str) -> str:
    """Let students hand in only under an extension. Any grades that they see stay."""
    with transaction(grades.book):
        state = state_of(grades.book, grades.number)
        if not state:
            raise UserError(f"{grades.setup.name} was never opened, so there is nothing to close.")
        if state == OPEN:
            set_state(grades.book, grades.number, CLOSED, origin)
    return " ".join([who_can_hand_in(grades), *_drafts_left(grades)])


def _drafts_left(grades: AssignmentGrades) -> Iterator[str]:
    if left := [each for each in with_only_a_draft(grades) if not each.attempts]:
        said = f"{count(len(left), 'student')} began a draft, and handed nothing in."
        if grades.policy.deadline:
            yield f"{said} A draft is handed in at its student's deadline, as it stood then."
        else:
            yield f"{said} If you set a deadline, drafts are handed in as they stood then."


def who_can_hand_in(grades: AssignmentGrades) -> str:
    """Say who can hand in while an assignment is not open."""
    if grades.policy.deadline is None:
        return "Students cannot hand in. An extension lets them only once there is a deadline."
    return "Students can hand in only under an extension."
