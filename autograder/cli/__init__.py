"""The `ltgrade` command: parsing and printing only."""

import gc
import sys

import typer

from .. import __version__
from ..errors import UserError
from ..text import warn
from . import (
    author,
    catalogue,
    comments,
    export,
    grade,
    history,
    life,
    lms,
    mail,
    mark,
    more_time,
    people,
    regrades,
    scores,
    settle,
    similar,
    site,
    student,
    teams,
    term,
    verify,
)
from .help import GroupedByUser

app = typer.Typer(
    help="Write, release and grade programming assignments.",
    cls=GroupedByUser,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _commands in (
    grade,
    site,
    mail,
    lms,
    export,
    mark,
    settle,
    history,
    comments,
    more_time,
    regrades,
    similar,
    people,
    scores,
    teams,
    term,
    life,
    author,
    catalogue,
    verify,
    student,
):
    app.add_typer(_commands.app)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"ltgrade {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, is_eager=True, help="Print the version."
    ),
) -> None:
    pass


def main() -> None:
    """Run a command. Bad input and a failing disk end in a message and exit status 1."""
    # Reading a class makes many small objects and no garbage, so collect less often.
    gc.set_threshold(100_000)
    try:
        app()
    except UserError as error:
        warn(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        warn(f"Error: {place}{error.strerror or error}. Put that right and run the command again.")
        sys.exit(1)
