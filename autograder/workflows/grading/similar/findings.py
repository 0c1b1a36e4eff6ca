"""What a comparison found, as it is stored for the site and for a spreadsheet.

The site's copy holds the text of both sides, so a page reads no earlier gradebook and no model.
"""

import json
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ....files import replacing
from ....reading.code_blocks import Block
from ....reports.tables import write_csv
from ....text import name_and_id

COPIES = "copies.csv"
HEADER = ("finding", "kind", "source", "student", "name", "items", "shared", "like")

CODE = "code"
WRITTEN = "written"
FILE = "file"

MODEL = "model"
EARLIER = "earlier"
CLASS = "class"

_STORED = ".copies.zip"
_SUMMARY = "summary"


@dataclass(frozen=True)
class Person:
    id: str
    name: str

    def __str__(self) -> str:
        return name_and_id(self.name, self.id)


@dataclass(frozen=True)
class Member:
    """One work of this class in a finding."""

    people: tuple[Person, ...]  # several, if it is a team's
    items: tuple[str, ...]  # the exercises or questions that are alike
    shared: int  # how many tokens, words or files
    like: str  # whom or what it was compared with
    key: str  # names its Comparison

    @property
    def label(self) -> str:
        return ", ".join(map(str, self.people))


@dataclass(frozen=True)
class Finding:
    """The works that have one solution, or that are like the model answers."""

    kind: str  # CODE, WRITTEN or FILE
    source: str  # MODEL, EARLIER or CLASS
    members: tuple[Member, ...]
    earlier: tuple[str, ...] = ()  # those of earlier terms who have it, each with their term

    @property
    def students(self) -> int:
        return sum(len(member.people) for member in self.members)

    @property
    def unit(self) -> str:
        return {CODE: "token", WRITTEN: "word", FILE: "file"}[self.kind]

    @property
    def title(self) -> str:
        if self.source == MODEL:
            return f"{'Code' if self.kind == CODE else 'Written answers'} like the model answers"
        what = {CODE: "Shared code", WRITTEN: "Shared wording", FILE: "The same file"}[self.kind]
        return f"{what}, also in an earlier term" if self.source == EARLIER else what


@dataclass(frozen=True)
class Excerpt:
    """A piece of code or prose, with the stretches of it that the other side has too."""

    block: Block
    spans: tuple[tuple[int, int], ...]

    @property
    def marked_lines(self) -> set[int]:
        """Number the lines, from 0, on which anything is shared."""
        ends = ([self.block.text.count("\n", 0, end) for end in span] for span in self.spans)
        return {line for first, last in ends for line in range(first, last + 1)}

    def pieces(self) -> Iterator[tuple[str, bool]]:
        """Yield all of the text, a piece at a time, and whether each is shared."""
        done = 0
        for start, end in self.spans:
            yield self.block.text[done:start], False
            yield self.block.text[start:end], True
            done = end
        yield self.block.text[done:], False


@dataclass(frozen=True)
class StoredFile:
    """Where this gradebook has a file that is part of an answer."""

    key: str  # the student's
    attempt: int
    question: str
    position: int
    is_picture: bool
    is_pasted: bool


@dataclass(frozen=True)
class Side:
    label: str
    excerpts: tuple[Excerpt, ...] = ()
    file: str = ""  # describes an identical file
    stored: StoredFile | None = None


@dataclass(frozen=True)
class Row:
    """Two answers to one item, side by side."""

    item: str
    sides: tuple[Side, Side]
    shared: int = 0
    size: int = 0  # that of the first side's answer
    others: int = 0  # how many other works of this class are like the same model answer


@dataclass(frozen=True)
class Comparison:
    kind: str
    label: str
    like: str
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Summary:
    at: str
    findings: tuple[Finding, ...]
    notices: tuple[str, ...]  # what was compared, and what could not be


_SUMMARIES = TypeAdapter(Summary)
_COMPARISONS = TypeAdapter(Comparison)


def store(folder: Path, summary: Summary, comparisons: Iterable[tuple[str, Comparison]]) -> None:
    with (
        replacing(folder / _STORED) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        # Python's own JSON, since a student's text may hold half of a surrogate pair.
        archive.writestr(_SUMMARY, json.dumps(summary, default=vars))
        for key, comparison in comparisons:
            archive.writestr(key, json.dumps(comparison, default=vars))
    rows = (
        (
            *(str(number), finding.kind, finding.source, person.id, person.name),
            *(" ".join(member.items), str(member.shared), member.like),
        )
        for number, finding in enumerate(summary.findings, 1)
        for member in finding.members
        for person in member.people
    )
    write_csv(folder / COPIES, [HEADER, *rows])


def read_summary(folder: Path) -> Summary | None:
    try:
        return _SUMMARIES.validate_python(_read(folder, _SUMMARY))
    except ValidationError:
        return None


def read_comparison(folder: Path, key: str) -> Comparison | None:
    try:
        return _COMPARISONS.validate_python(_read(folder, key))
    except ValidationError:
        return None


def _read(folder: Path, name: str) -> object:
    """Comparing again mends a file that is missing or damaged, so that is no error."""
    try:
        with zipfile.ZipFile(folder / _STORED) as archive:
            return json.loads(archive.read(name))
    except (FileNotFoundError, KeyError, zipfile.BadZipFile):
        return None
