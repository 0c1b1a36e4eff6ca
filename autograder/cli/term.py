"""Commands about the whole course: its list of assignments."""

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


@contextmanager
def changing(out: Path, course: Path | None, create: bool = False) -> Iterator[Book]:
    """Open the gradebook for a change that may move grades in any assignment, and list those."""
    from ..course import find_course
    from ..gradebook.opening import open_book
    from ..workflows.grading.term import write_all_reports

    found = find_course(course)
    with open_book(out, create=create) as book:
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
    from ..course import find_course
    from ..workflows.grading.rename import rename_assignment
    from ..workflows.site.removing import bring_back, set_aside

    found = find_course(course)
    with changing(out, course) as book:
        if old in set_aside(found):
            bring_back(book, out, found, old, new)
            return say(f"{new} is back, with its folder and its rules.")
        rename_assignment(book, out, found, old, new)
        say(f"{old} is now {new} in the gradebook.")


@app.command()
def remove(name: Name, out: OutOption = GRADES, course: CourseOption = None) -> None:
    """Take an assignment out of the totals. Nothing is deleted."""
    from ..course import find_course
    from ..workflows.grading.rename import remove_assignment
    from ..workflows.site.removing import set_aside

    with changing(out, course) as book:
        kept = remove_assignment(book, out, name, taken=set_aside(find_course(course)))
        say(f"{name} no longer counts. To have it back: ltgrade rename {kept} {name}")
