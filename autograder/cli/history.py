"""The commands that show the audit trail, and take a part of it back."""

from __future__ import annotations

import re
from typing import Annotated

import typer

from ..text import say
from ..workflows.grading.opened import opened
from .common import (
    GRADES,
    CourseOption,
    Name,
    OutOption,
    PolicyOption,
    say_lines,
)
from .entering import tell_moves

app = typer.Typer()


@app.command()
def undo(
    name: Name,
    change: Annotated[
        str,
        typer.Argument(
            metavar="CHANGE", help="Its number in the history: 3, or d3 for a download."
        ),
    ],
    out: OutOption = GRADES,
    policy: PolicyOption = None,
    course: CourseOption = None,
) -> None:
    """Take back a mark, an extension, a time, a drop, a sheet, a download or a publication."""

    from ..workflows.grading.undo import undo_change, undo_download

    if not re.fullmatch(r"[dD]?[0-9]{1,12}", change):
        raise typer.BadParameter("CHANGE is a number such as 3, or d3 for a download.")
    with opened(name, out, course, policy) as grades:
        if change.isdigit():
            say(undo_change(grades, int(change)))
        else:
            download = undo_download(grades, int(change[1:]))
            say(f"Download d{download.id}, {download.place}, is taken back.")
        tell_moves(grades)


@app.command()
def history(
    name: Name,
    student: Annotated[
        str | None, typer.Argument(metavar="[STUDENT]", help="Adds their attempts and results.")
    ] = None,
    out: OutOption = GRADES,
    policy: PolicyOption = None,
    course: CourseOption = None,
) -> None:
    """Show the downloads, and who entered what and when."""
    from ..workflows.grading.history import history as lines

    with opened(name, out, course, policy) as grades:
        say_lines(lines(grades, student))
