"""The photographs and PDFs of a draft's written answers, as the draft lists them."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from ....gradebook.store.answers import Part
from .desk import PAGES

_KEY_LENGTH = 16


@dataclass(frozen=True)
class DraftPage:
    """One file of an answer. `blob` and `original` are digests of stored files."""

    key: str  # tells it from the others of its answer, however it is turned
    name: str  # the student's own, with the suffix that suits `blob`
    blob: str  # the file as it is to be handed in
    kind: str  # that of `blob`, as in a Part
    size: int  # that of `blob`
    original: str  # the file as it was added
    original_name: str
    turns: int = 0  # the quarter turns, clockwise, that make `blob` of the original

    @property
    def id(self) -> str:
        """Name it as it now lies, so that a turn which is asked for twice is made once."""
        return f"{self.key}-{self.turns}"

    @property
    def is_picture(self) -> bool:
        return self.kind.startswith("image/")


def pages_of(draft: Mapping[str, str | None], question: str) -> list[DraftPage]:
    """Return the files of a draft's answer to a question, in order."""
    return from_text(draft.get(f"{PAGES}:{question}"))


def listed(parts: Sequence[Part]) -> str | None:
    """Return the text that gives a draft the files among an answer's stored `parts`."""
    pages = []
    seen: Counter[str] = Counter()
    for part in (each for each in parts if not each.is_typed):
        # A file that the answer has twice stays so, or its mark would be outdated.
        copy = str(seen[part.content] or "")
        seen[part.content] += 1
        name = part.file.rpartition("/")[2]
        page = DraftPage(
            key=key_of(part.content) + copy,
            name=name,
            blob=part.content,
            kind=part.kind,
            size=part.size,
            original=part.content,
            original_name=name,
        )
        pages.append(page)
    return as_text(pages)


def key_of(original: str) -> str:
    return original[:_KEY_LENGTH]


def from_text(text: str | None) -> list[DraftPage]:
    return [DraftPage(**fields) for fields in json.loads(text or "[]")]


def as_text(pages: Sequence[DraftPage]) -> str | None:
    return json.dumps(list(map(asdict, pages))) if pages else None
