"""The options and messages that the commands share."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from ..engine.confinement.isolation import LEVELS
from ..errors import UserError
from ..text import count, say

Name = Annotated[str, typer.Argument(metavar="NAME", help="The assignment.")]
StudentArgument = Annotated[
    str, typer.Argument(metavar="[STUDENT]", help="An id or an email address.", show_default=False)
]
CourseOption = Annotated[
    Path | None,
    typer.Option(
        "--course", metavar="DIR", help="The course; else this folder's, else the built-in one."
    ),
]
JobsOption = Annotated[
    int | None, typer.Option("--jobs", min=1, help="Workers; by default, one for each core.")
]
SchedulerOption = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
]
PortOption = Annotated[
    int, typer.Option("--port", metavar="N", min=0, max=65535, help="The site's port; 0 for any.")
]


GRADES = Path("grades")
NO_COURSE = "There is no course here. Make one with `ltgrade init DIR`, and go there."


def _out(context: typer.Context, out: Path) -> Path:
    """Default to the grades/ at the top of the course.

    A course has one gradebook: a second one, in a subfolder, would lack its marks.
    """
    source = context.get_parameter_source("out")
    if source and source.name == "DEFAULT":
        from ..course.course import enclosing_course
        from ..gradebook.store.database import FILE_NAME

        if not (out / FILE_NAME).exists() and (root := enclosing_course()):
            out = Path(os.path.relpath(root / out))
    if out.is_file():
        raise UserError(f"{out} is a file. --out takes the folder of the gradebook.")
    return out


OutOption = Annotated[
    Path,
    typer.Option(
        "--out",
        metavar="DIR",
        callback=_out,
        show_default=False,
        help="The folder of the gradebook and the reports; else grades/ in the course that this "
        "folder is in, or here.",
    ),
]
PolicyOption = Annotated[
    Path | None,
    typer.Option(
        "--policy", metavar="FILE", help="The late policy; else the last used, else policy.toml."
    ),
]


def _level(level: str | None) -> str | None:
    if level not in (None, *LEVELS):
        raise typer.BadParameter(f"use one of: {', '.join(LEVELS)}.")
    return level


IsolationOption = Annotated[
    str | None,
    typer.Option(
        "--isolation",
        metavar="|".join(LEVELS),
        callback=_level,
        help="The sandbox; by default the strongest that works. plain confines nothing, and is "
        "for machines that have no other.",
    ),
]


AloneOption = Annotated[
    bool, typer.Option("--alone", help="For this student, and not for the rest of their team.")
]


def has_a_course(course: Path | None, out: Path) -> bool:
    """Tell whether a course was named or lies around this folder, or `out` has its gradebook."""
    from ..course.course import enclosing_course
    from ..gradebook.store.database import FILE_NAME

    return bool(course or enclosing_course() or (out / FILE_NAME).exists())


def say_lines(lines: Iterable[str]) -> None:
    for line in lines:
        say(line)


def hand_in_due_drafts(name: str, out: Path, course: Path | None) -> None:
    """Before any grade is given, hand in the drafts that fell due while the site was down."""
    from ..course import find_course
    from ..gradebook.opening import open_book
    from ..gradebook.site.drafts import has_drafts
    from ..gradebook.store.database import FILE_NAME

    if not (out / FILE_NAME).exists():
        return
    with open_book(out) as book:
        if not has_drafts(book):
            return
        from ..workflows.site.workspace.at_deadline import catch_up  # It is slow to import.

        handed_in = catch_up(book, out, find_course(course), name)
    if handed_in:
        say(
            f"Handed in {count(handed_in, 'draft')} whose deadline had passed. "
            "`ltgrade serve` or `ltgrade grade` grades such work."
        )
