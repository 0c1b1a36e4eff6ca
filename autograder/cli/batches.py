"""Running one of a TA's commands on several assignments, though some of them fail."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from ..errors import UserError
from ..text import warn

if TYPE_CHECKING:
    from ..course import Assignment, Course

_Task = TypeVar("_Task")

AnyName = Annotated[
    str | None, typer.Argument(metavar="[NAME]", help="The assignment; by default, all of them.")
]


def for_assignments(
    course: "Course", name: str | None, run: Callable[["Assignment"], bool]
) -> None:
    """Run a job on one assignment or on all."""
    names = [name] if name else course.names()
    if not names:
        raise UserError(f"{course.root} has no assignments. Start one with `ltgrade new NAME`.")
    run_all(names, lambda each: run(course.assignment(each)))


def run_all(tasks: Iterable[_Task], run: Callable[[_Task], bool]) -> None:
    """Run every task, though an earlier one fails. Any failure makes the exit status 1."""
    passed = True
    for each in tasks:
        try:
            passed &= run(each)
        except UserError as error:
            warn(f"Error: {relative(error)}")
            passed = False
    if not passed:
        raise typer.Exit(1)


def relative(text: object) -> str:
    """Make a text's paths relative to the current folder, and indent its later lines."""
    here = re.escape(f"{Path.cwd()}{os.sep}")
    return re.sub(rf"(?<![^\s(]){here}", "", str(text).replace("\n", "\n "))
