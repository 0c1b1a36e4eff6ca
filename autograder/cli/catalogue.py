"""The command that lists what a homework can be composed from."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import UserError
from ..text import points, say, warn
from .common import CourseOption, say_lines

if TYPE_CHECKING:
    from ..course.catalogue import Entry

app = typer.Typer()


@app.command()
def catalogue(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WORD]", help="List only what has all of these words."),
    ] = None,
    course: CourseOption = None,
) -> None:
    """List the exercises and questions that `from` can take, and what each needs."""
    from ..course import find_course
    from ..course.catalogue import catalogue_of

    wanted = [word.casefold() for word in words or ()]
    listed = catalogue_of(find_course(course), lambda problem: warn(f"Warning: {problem}"))
    found = [each for each in listed if _has_words(each, wanted)]
    if not found:
        raise UserError(f"Nothing has the words {' '.join(wanted)}. Try fewer, or none.")
    for (source, topic), own in groupby(found, lambda each: (each.source, each.topic)):
        say(f'from = "{source}"  # {topic}')
        say_lines(_table(list(own)))
        say()


def _has_words(entry: "Entry", words: list[str]) -> bool:
    text = f"{entry.name} {entry.source} {entry.topic} {entry.title} {entry.kind}".casefold()
    return all(word in text for word in words)


def _table(entries: list["Entry"]) -> Iterator[str]:
    width = max(len(each.name) for each in entries)
    for each in entries:
        worth = f"{points(each.points):>3} point{'s' if each.points != 1 else ' '}"
        title = " ".join(each.title.split()) + " (has variants)" * each.has_variants
        yield f"  {each.name:<{width}}  {each.kind:<8} {worth}  {title}"
        if each.needs:
            yield f"  {'':<{width}}  needs {', '.join(each.needs)}"
