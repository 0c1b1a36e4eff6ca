"""Commands about the course's people: its roster, and who is who."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import UserError
from ..text import count, say
from .common import GRADES, CourseOption, OutOption, say_lines
from .term import changing

if TYPE_CHECKING:
    from ..gradebook.people.decisions import Pair
    from ..gradebook.people.rosters import Proposal
    from ..gradebook.store.database import Book

app = typer.Typer()

_ID = "An id, an email address, or an @number from `ltgrade people`."
First = Annotated[str, typer.Argument(metavar="ID", help=_ID)]
Second = Annotated[str, typer.Argument(metavar="OTHER", help="Another.")]


@app.command()
def roster(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="The class list, as CSV or a workbook.")
    ] = None,
    excuse: Annotated[
        list[str] | None,
        typer.Option(
            metavar="STUDENT", help="Excuse them from all that was due before they joined."
        ),
    ] = None,
    undo: Annotated[
        bool, typer.Option("--undo", help="Take back the last roster, as if never given.")
    ] = False,
    out: OutOption = GRADES,
    course: CourseOption = None,
) -> None:
    """Set the course's roster, and print who joins, leaves and changes."""
    from ..course import find_course
    from ..gradebook.store.assignments import numbers_by_name
    from ..gradebook.store.changes import COMMAND
    from ..workflows.grading import people as who
    from ..workflows.grading.opened import opened_on_site
    from ..workflows.site import invite, joiners

    if not (file or excuse or undo):
        raise UserError("Give the roster's file, as in `ltgrade roster class.csv`.")
    if undo and (file or excuse):
        raise UserError("Give --undo by itself, and then the right roster.")
    with changing(out, course, create=bool(file)) as book:
        if undo:
            undone, said = who.take_back_roster(book)
            say_lines([*changes_of(undone), said])
        if file:
            say_lines(set_roster(book, file, say))
        found = find_course(course)
        everything = [opened_on_site(book, out, name, found) for name in numbers_by_name(book)]
        for member in invite.chosen_members(book, excuse) if excuse else ():
            say(joiners.excuse(book, everything, member, COMMAND))
        for member, names in joiners.to_excuse(book, everything).items() if file else ():
            say(f"{member} joined after {', '.join(names)}. To excuse them: --excuse {member.id}")


def set_roster(book: Book, file: Path, tell: Callable[[str], None]) -> list[str]:
    """Apply a roster, unless it raises a question. Return the lines that say what has changed."""
    from ..workflows.grading import people as who

    proposal, notices = who.propose_roster(book, file)
    for notice in notices:
        tell(notice)
    return apply_or_ask(book, proposal)


def apply_or_ask(book: Book, proposal: Proposal) -> list[str]:
    from ..workflows.grading import people as who

    if proposal.questions:
        first = (
            f"The roster raises {count(len(proposal.questions), 'question')}, so nothing has "
            "changed. Answer, and then give it again."
        )
        lines = ["\n  ".join([first, *map(_asked, proposal.questions)])]
        if proposal.likely:
            lines.append(
                f"In {len(proposal.likely):,} of them a name and an address or a number agree, and "
                "fit nobody else. `ltgrade people --likely` links all of those."
            )
        elif current := who.current_roster(book):
            lines.append(
                f"If the earlier roster, {current.place}, was the wrong one, take it back "
                "instead, with `ltgrade roster --undo`."
            )
        raise UserError("\n".join(lines))
    said = who.apply_roster(book, proposal.id)
    return [*changes_of(proposal), said]


def changes_of(proposal: Proposal) -> list[str]:
    from ..workflows.grading.people import roster_changes

    changes = roster_changes(proposal)
    said = ["\n  ".join([f"{what} ({len(lines)}):", *lines]) for what, lines in changes]
    if proposal.nameless:
        said.append(f"The LMS gives no name for {count(proposal.nameless, 'student')}.")
    return said or ["Nobody joins, leaves or changes."]


def _asked(question: Pair) -> str:
    both = f"@{question.first} @{question.second}"
    return f"{question.text} Answer with `ltgrade link {both}`, or `ltgrade separate {both}`."


@app.command()
def people(
    undo: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=2**62, help="Undo this decision of staff's."),
    ] = None,
    likely: Annotated[
        bool,
        typer.Option(
            "--likely", help="For a roster that waits: link each LMS user who fits one student."
        ),
    ] = False,
    out: OutOption = GRADES,
    course: CourseOption = None,
) -> None:
    """List who may be one person, who was joined by name alone, and what staff have decided."""
    from ..gradebook.opening import open_book
    from ..workflows.grading import people as who

    if undo:
        with changing(out, course) as book:
            return say(who.undo_decision(book, undo))
    if likely:
        with changing(out, course) as book:
            if (waiting := who.proposed_roster(book)) is None:
                raise UserError("No roster waits. Read one with `ltgrade lms roster`.")
            return say(who.link_likely(book, waiting.id, len(waiting.likely)))
    with open_book(out) as book:
        sections = who.doubts(book)
        waiting = who.proposed_roster(book)
    lists = {
        heading: [_asked(each) if heading == who.QUESTIONS else each.text for each in pairs]
        for heading, pairs in sections.items()
    }
    if waiting and waiting.questions:
        heading = f"To answer before the roster {waiting.place} can be applied"
        lists = {heading: list(map(_asked, waiting.questions))} | lists
    for heading, lines in lists.items():
        say("\n  ".join([f"{heading} ({len(lines)}):", *lines]))
    if not lists:
        say("Everyone was joined by an id, and there is nothing to ask.")


@app.command()
def link(
    first: First, second: Second, out: OutOption = GRADES, course: CourseOption = None
) -> None:
    """Say that two ids are one person, in every assignment."""
    from ..workflows.grading import people as who

    with changing(out, course) as book:
        say(who.link(book, first, second))


@app.command()
def separate(
    first: First, second: Second, out: OutOption = GRADES, course: CourseOption = None
) -> None:
    """Say that two ids are two people. Work, and the marks for it, stay with its sender."""
    from ..workflows.grading import people as who

    with changing(out, course) as book:
        say(who.separate(book, first, second))
