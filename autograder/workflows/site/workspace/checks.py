"""Asking for a check or a run in the workspace, and reading what came of it."""

import time
from dataclasses import dataclass, field

from ....course.handout.sheet import CODE, SheetCell
from ....errors import UserError
from ....gradebook.site import checks
from ....gradebook.site.checks import (
    DONE,
    REPLACED,
    SLOW,
    WAITING,
    Basis,
    Check,
    CheckedCode,
    Editor,
    Ending,
    Verdict,
)
from ....gradebook.site.drafts import Draft
from ....gradebook.store.database import Book, snapshot
from ....result import Status
from ....text import shorten
from ..warm_requests import expect_checks
from .desk import Desk

_LOOK_SECONDS = 0.004
_LONGEST_LABEL = 40


@dataclass(frozen=True)
class Progress:
    """How far a check is, and what it has given."""

    id: int
    state: str
    ending: Ending | None = None  # once it has run, or has been given up
    verdicts: list[Verdict] = field(default_factory=list)
    cell: str = ""  # the key of the cell that is run, if it is a run


def _basis(desk: Desk) -> Basis:
    return Basis(desk.bundle, desk.feedback == "full", desk.variant)


def ask_for_check(desk: Desk, draft: Draft, exercises: list[str]) -> int:
    """Queue a check of some of a draft's exercises, and return its number."""
    known = [each.name for each in desk.spec.exercises]
    if not exercises or not set(exercises) <= set(known):
        raise UserError("This assignment has no such exercise now. Load the page again.")
    cells = desk.cells(draft)
    texts = {name: cell.source for cell in cells for name in cell.exercises}
    sources = {name: texts.get(name, "") for name in known if name in exercises}
    checked = CheckedCode(desk.notebook(draft).decode(), list(map(_editor, cells)), sources)
    return checks.put_check(desk.book, desk.name, desk.person, _basis(desk), checked)


def ask_for_run(desk: Desk, draft: Draft, key: str) -> int:
    """Queue a run of one of a draft's cells, and return its number."""
    cells = desk.cells(draft)
    if not any(cell.key == key and cell.kind == CODE for cell in cells):
        raise UserError("Your draft has no such cell of code now. Load the page again.")
    checked = CheckedCode(desk.notebook(draft).decode(), list(map(_editor, cells)), sources={})
    return checks.put_check(desk.book, desk.name, desk.person, _basis(desk), checked, key)


def _editor(cell: SheetCell) -> Editor:
    if cell.kind != CODE:
        return Editor(cell.key, "the text", [])
    if cell.exercises:
        return Editor(cell.key, f"the cell of {cell.exercises[0]}", list(cell.exercises))
    # A label stands in sentences, where these two signs would begin some code or a formula.
    first = cell.source.strip().partition("\n")[0].replace("`", "").replace("$", "")
    whose = "your" if cell.is_own else "the"
    return Editor(cell.key, f"{whose} cell that begins “{shorten(first, _LONGEST_LABEL)}”", [])


def wait_a_moment(book: Book, number: int, seconds: float) -> None:
    """Return once a check has left the quick lane, or after `seconds`."""
    give_up = time.monotonic() + seconds
    while checks.state_of_check(book, number) == WAITING and time.monotonic() < give_up:
        time.sleep(_LOOK_SECONDS)


def is_own_check(book: Book, name: str, person: int, number: int) -> bool:
    """Tell whether a number may be asked about. One that is gone tells nothing of anybody."""
    if check := checks.get_check(book, number):
        return (check.person, check.name) == (person, name)
    return number < checks.newest_check(book, person)


def still_queued(book: Book, number: int) -> Progress | None:
    """Read a check if it has nothing to show yet, which needs no desk."""
    check = checks.get_check(book, number)
    is_queued = check and check.state in (WAITING, SLOW) and not check.is_overdue
    return Progress(number, check.state) if check and is_queued else None


def progress_of(desk: Desk, number: int) -> Progress:
    """Read one of the person's own checks."""
    basis = _basis(desk)
    with snapshot(desk.book):
        check = checks.get_check(desk.book, number)
        if check is None or check.state == REPLACED:
            return Progress(number, REPLACED)
        if check.basis != basis:
            return Progress(number, DONE)
        return _progress(desk.book, check)


def _progress(book: Book, check: Check) -> Progress:
    state = DONE if check.is_overdue else check.state
    if state in (WAITING, SLOW):
        return Progress(check.id, state)
    ending = checks.get_ending(book, check)
    verdicts = checks.verdicts_of(book, check)
    was_graded = ending.result and ending.result.status is Status.GRADED
    if was_graded and check.exercises and not verdicts:
        return Progress(check.id, REPLACED)
    return Progress(id=check.id, state=state, ending=ending, verdicts=verdicts, cell=check.cell)


def last_verdicts(desk: Desk) -> list[Verdict]:
    """List the person's last verdict on each exercise, under the tests that a check meets now."""
    return checks.last_verdicts(desk.book, desk.name, desk.person, _basis(desk))


def warm_up(desk: Desk) -> None:
    expect_checks(desk.book, desk.bundle, desk.feedback == "full")
