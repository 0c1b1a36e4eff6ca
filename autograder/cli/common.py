"""Options and printing that the commands share."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..text import printable

Name = Annotated[str, typer.Argument(metavar="NAME", help="The assignment.")]
CourseOption = Annotated[
    Path | None,
    typer.Option(
        "--course", metavar="DIR", help="The course; else this folder's, else the built-in one."
    ),
]
JobsOption = Annotated[
    int | None, typer.Option("--jobs", min=1, help="Workers; by default, one for each core.")
]


def say(text: str = "") -> None:
    print(printable(text, sys.stdout.encoding), flush=True)


def warn(text: str) -> None:
    print(printable(text, sys.stderr.encoding), file=sys.stderr, flush=True)
