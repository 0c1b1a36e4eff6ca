"""The exercises and questions that a manifest can take."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from ..errors import UserError
from .assignment import Assignment
from .composing.bank import Bank
from .config import BUILT_IN
from .course import SOLUTIONS, Course, Shelf, builtin_root, find_course

WRITTEN = "written"


@dataclass(frozen=True)
class Entry:
    """One exercise or question."""

    name: str
    source: str  # what `from` must say
    topic: str
    title: str
    kind: str
    points: float
    needs: tuple[str, ...]
    has_variants: bool


def entries(bank: Bank) -> Iterator[Entry]:
    for name, item in (bank.exercises | bank.questions).items():
        yield Entry(
            name=name,
            source=bank.label,
            topic=bank.assignment.spec.title,
            title=item.title,
            kind=bank.exercises[name].manifest_kind if name in bank.exercises else WRITTEN,
            points=item.points,
            needs=tuple(bank.needs(name)),
            has_variants=bool(bank.wants(*bank.homes[name]).parameters),
        )


def catalogue_of(course: Course, warn: Callable[[str], None]) -> Iterator[Entry]:
    """List the course's own, and those of the built-in assignments of which it has no copy."""
    own = [] if course.builtin else course.names()
    shelf = Shelf()
    for name in own:
        try:
            yield from _written_in(shelf.assignment(course, name), name)
        except UserError as error:
            warn(f"{name} is left out. {error}")
    for name in find_course(builtin_root()).source_names():
        if name not in own or not _is_a_copy(course, name):
            yield from _built_in(name)


def _is_a_copy(course: Course, name: str) -> bool:
    """Tell whether the course has its own script of this name, and does not only take items."""
    return (course.root / SOLUTIONS / name / f"{name}.py").exists()


@cache
def _built_in(name: str) -> list[Entry]:
    return _written_in(find_course(builtin_root()).assignment(name), BUILT_IN + name)


def _written_in(assignment: Assignment, label: str) -> list[Entry]:
    if assignment.is_imported:
        return []
    listed = entries(Bank(assignment, label))
    return [each for each in listed if each.name not in assignment.taken.manifests]
