"""The command that lists what a homework can be composed from."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import UserError
from ..text import points, say, warn
from .common import CourseOption, say_lines

if TYPE_CHECKING:
    from ..course import Course
    from ..course.composing.catalogue import Entry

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

    wanted = [word.casefold() for word in words or ()]
    found = [each for each in _entries(find_course(course)) if _has_words(each, wanted)]
    if not found:
        raise UserError(f"Nothing has the words {' '.join(wanted)}. Try fewer, or none.")
    for (source, topic), own in groupby(found, lambda each: (each.source, each.topic)):
        say(f'from = "{source}"  # {topic}')
        say_lines(_table(list(own)))
        say()


def _entries(course: "Course") -> Iterator["Entry"]:
    """List the course's own, and those of the built-in assignments of which it has no copy."""
    from ..course.composing.bank import Bank
    from ..course.composing.catalogue import entries
    from ..course.config import BUILT_IN
    from ..course.course import builtin_root, find_course

    builtin = find_course(builtin_root())
    own = [] if course.builtin else course.names()
    labels = {name: (course, name) for name in own}
    labels |= {BUILT_IN + name: (builtin, name) for name in builtin.names() if name not in own}
    for label, (home, name) in labels.items():
        try:
            assignment = home.assignment(name)
            if not assignment.is_imported:
                listed = entries(Bank(assignment, label))
                yield from [each for each in listed if each.name not in assignment.taken.manifests]
        except UserError as error:
            warn(f"Warning: {name} is left out. {error}")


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
