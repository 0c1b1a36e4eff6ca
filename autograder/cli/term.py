"""Commands about the whole course: who is who, and its list of assignments."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..text import say
from ..workflows.grading import wording
from .common import GRADES, CourseOption, Name, OutOption, say_lines

if TYPE_CHECKING:
    from ..gradebook.store.database import Book

app = typer.Typer()

_ID = "An id, an email address, or an @number from `ltgrade people`."
First = Annotated[str, typer.Argument(metavar="ID", help=_ID)]
Second = Annotated[str, typer.Argument(metavar="OTHER", help="Another.")]


@app.command()
def people(out: OutOption = GRADES) -> None:
    """List who was joined by name alone, and who may be one person."""
    from ..gradebook.opening import open_book
    from ..workflows.grading.people import doubts

    with open_book(out) as book:
        sections = doubts(book)
    for heading, lines in sections:
        say("\n  ".join([f"{heading} ({len(lines)}):", *lines]))
    if not sections:
        say("Everyone was joined by an id, and there is nothing to ask.")


@app.command()
def link(
    first: First, second: Second, out: OutOption = GRADES, course: CourseOption = None
) -> None:
    """Say that two ids are one person, in every assignment."""
    from ..workflows.grading.people import link as decide

    with _changing(out, course) as book:
        say(decide(book, first, second))


@app.command()
def separate(
    first: First, second: Second, out: OutOption = GRADES, course: CourseOption = None
) -> None:
    """Say that two ids are two people. Work, and the marks for it, stay with its sender."""
    from ..workflows.grading.people import separate as decide

    with _changing(out, course) as book:
        say(decide(book, first, second))


@contextmanager
def _changing(out: Path, course: Path | None) -> Iterator[Book]:
    """Open the gradebook for a change that may move grades in any assignment, and list those."""
    from ..course import find_course
    from ..gradebook.opening import open_book
    from ..workflows.grading.term import write_all_reports

    found = find_course(course)
    with open_book(out) as book:
        yield book
        for _, reports in write_all_reports(book, out, found):
            say_lines(wording.moved(reports, named=True))


@app.command()
def rename(
    old: Annotated[str, typer.Argument(metavar="OLD", help="Its name in the gradebook.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Its name in the course now.")],
    out: OutOption = GRADES,
    course: CourseOption = None,
) -> None:
    """Rename an assignment in the gradebook, with all of its work and marks."""
    from ..workflows.grading.rename import rename_assignment

    with _changing(out, course) as book:
        rename_assignment(book, out, old, new)
        say(f"{old} is now {new} in the gradebook.")


@app.command()
def remove(name: Name, out: OutOption = GRADES, course: CourseOption = None) -> None:
    """Take an assignment out of the totals. Nothing is deleted."""
    from ..workflows.grading.rename import remove_assignment

    with _changing(out, course) as book:
        kept = remove_assignment(book, out, name)
        say(f"{name} no longer counts. To have it back: ltgrade rename {kept} {name}")
