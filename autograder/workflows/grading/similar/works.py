"""Reading what a class handed in from its gradebook, ready to be compared."""

import base64
import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ....gradebook.people.students import Student
from ....gradebook.store.answers import Part, answers_of
from ....gradebook.store.attempts import Attempt
from ....gradebook.store.database import Book
from ....gradebook.store.previews import preview_of
from ....gradebook.store.stored_files import get_blob, get_listing
from ....reading.code_blocks import Block
from ....reading.documents import PLOT, TEXT, TYPED
from ....spec import Question
from ....text import decode_code
from .handout import Handout
from .passages import Passages

# Like code draws like plots, so only the pictures that were pasted or linked to are compared.
_PASTED = re.compile(
    rb'<img (?![^>]*?alt="' + PLOT.encode() + rb'")[^>]*?src="data:image/[^;"]*;base64,([^"]*)"'
)
# A file that is shorter holds no answer: it is empty, or was cut short.
_SMALLEST_FILE = 64


@dataclass(frozen=True)
class Document:
    """A file or a pasted picture that is part of a written answer."""

    question: str
    position: int  # that of its part in the answer
    file: str
    kind: str  # that of its part


@dataclass(frozen=True, eq=False)
class HandedIn:
    """One attempt, with the students for whom it counts."""

    students: tuple[Student, ...]
    attempt: int
    term: str  # names the earlier term and its assignment, and is "" for this class
    code: Passages
    prose: Passages
    documents: dict[str, Document]  # by SHA-256

    def is_team_of(self, other: "HandedIn") -> bool:
        """Tell whether two attempts are by team mates, who may each have handed one in."""
        mates = {mate.person for student in self.students for mate in student.mates}
        return self.term == other.term and any(each.person in mates for each in other.students)


def by_attempt(
    students: Sequence[Student], chosen: Callable[[Student], Attempt | None]
) -> list[tuple[Attempt, list[Student]]]:
    """List each chosen attempt once, with all whose it is."""
    found: dict[int, tuple[Attempt, list[Student]]] = {}
    for student in students:
        if student.attempts and (attempt := chosen(student)):
            found.setdefault(attempt.id, (attempt, []))[1].append(student)
    return list(found.values())


def read_work(
    book: Book,
    attempt: Attempt,
    students: Sequence[Student],
    handout: Handout,
    questions: Sequence[Question],
    term: str = "",
) -> tuple[HandedIn, list[Block]]:
    """Cut an attempt into passages. Return all of its code too."""
    code = get_listing(book, attempt.work)
    answers = answers_of(book, attempt.id, questions) if questions else {}
    texts = {name: list(_texts(book, parts)) for name, parts in answers.items()}
    work = HandedIn(
        students=tuple(students),
        attempt=attempt.id,
        term=term,
        code={item: own for item, own in handout.code(code).items() if own.runs},
        prose={name: own for name in texts if (own := handout.prose(texts[name])).runs},
        documents={
            digest: Document(question=name, position=position, file=part.file, kind=part.kind)
            for name, parts in answers.items()
            for position, part in enumerate(parts)
            for digest in _digests(book, part)
        },
    )
    return work, code


def _texts(book: Book, parts: list[Part]) -> Iterator[tuple[str, str]]:
    for part in parts:
        if part.kind in (TYPED, TEXT):
            yield part.file, decode_code(get_blob(book, part.content))


def _digests(book: Book, part: Part) -> Iterator[str]:
    """Text is compared by its words, so two files that say "I do not know" are no finding."""
    if part.html is None:
        if part.size >= _SMALLEST_FILE:
            shown = preview_of(book, part.content)  # A pasted copy is stored as its preview.
            yield shown.blob if shown else part.content
    elif not part.is_doubt:
        for encoded in _PASTED.findall(get_blob(book, part.html)):
            with suppress(ValueError):
                if len(picture := base64.b64decode(encoded)) >= _SMALLEST_FILE:
                    yield hashlib.sha256(picture).hexdigest()
