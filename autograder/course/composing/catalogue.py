"""The exercises and questions that a manifest can take."""

from collections.abc import Iterator
from dataclasses import dataclass

from .bank import Bank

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
            kind=bank.exercises[name].kind if name in bank.exercises else WRITTEN,
            points=item.points,
            needs=tuple(bank.needs(name)),
            has_variants=bool(bank.wants(*bank.homes[name]).parameters),
        )
