"""Each attempt's answer to each written question, as it was read once."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby

from ...reading import reader
from ...reading.documents import DOUBT, TYPED
from ...reading.records import FoundAnswers, FoundPart
from ...reading.spool import size_of
from ...spec import Question
from .attempts import attachments, touch_attempt
from .database import Book, insert, single, transaction
from .previews import previewed, put_preview
from .stored_files import Digests, for_reader, get_code, put_blob


@dataclass(frozen=True)
class Part:
    """A FoundPart whose `content` and `html` are stored, and so are digests."""

    file: str
    kind: str
    content: str
    size: int
    html: str | None
    fingerprint: str

    @property
    def is_typed(self) -> bool:
        """Tell whether it comes from a script or a notebook, and is no file of its own."""
        return self.kind in (TYPED, DOUBT)

    @property
    def is_doubt(self) -> bool:
        return self.kind == DOUBT


Answers = dict[str, list[Part]]
"""The parts of each answer, by the question's name."""


_PARTS = "SELECT question, file, kind, content, size, html, fingerprint FROM answer_parts"


def store_parts(book: Book, found: FoundAnswers) -> Answers:
    return {name: [_stored(book, part) for part in parts] for name, parts in found.items()}


def _stored(book: Book, part: FoundPart) -> Part:
    content = put_blob(book, part.content)
    if part.preview:
        put_preview(book, content, part.preview, part.kind)
    return Part(
        file=part.file,
        kind=part.kind,
        content=content,
        size=size_of(part.content),
        html=None if part.html is None else put_blob(book, part.html),
        fingerprint=part.fingerprint,
    )


def find_answers(
    book: Book, questions: Sequence[Question], work: str, others: Digests
) -> tuple[Answers, dict[str, str]]:
    """Have the reader go through stored files. Also say why each damaged document is, by path."""
    if not questions:
        return {}, {}
    code = for_reader(book, get_code(book, work).files)
    known = previewed(book, others.values())
    try:
        with reader.found_answers(questions, code, for_reader(book, others), known) as found:
            parts = (part for each in found.values() for part in each)
            return store_parts(book, found), {p.file: p.damage for p in parts if p.damage}
    except reader.Unread as error:
        return {question.name: [] for question in questions}, {"": str(error)}


def put_answers(book: Book, attempt: int, questions: Iterable[Question], answers: Answers) -> None:
    for question in questions:
        parts = answers[question.name]
        key = {"attempt": attempt, "question": question.name}
        for table in ("answer_parts", "answers"):
            book.execute(
                f"DELETE FROM {table} WHERE (attempt, question) = (:attempt, :question)", key
            )
        insert(book, "answers", **key, sought=_sought(question), digest=digest_of(parts))
        for position, part in enumerate(parts):
            insert(book, "answer_parts", **key, position=position, **asdict(part))
    touch_attempt(book, attempt)


def forget_answers(book: Book, attempt: int) -> None:
    """Have an attempt's answers read afresh."""
    for table in ("answer_parts", "answers"):
        book.execute(f"DELETE FROM {table} WHERE attempt = ?", (attempt,))


def digest_of(parts: list[Part]) -> str:
    together = " ".join(part.fingerprint for part in parts)
    return together and hashlib.sha256(together.encode()).hexdigest()[:32]


def answers_of(book: Book, attempt: int, questions: Sequence[Question]) -> Answers:
    """Return an attempt's answers, and first read any that it has not been searched for."""
    read_missing(book, attempt, questions)
    query = f"{_PARTS} WHERE attempt = ? ORDER BY question, position"
    rows = groupby(book.execute(query, (attempt,)), lambda row: row["question"])
    found = {name: [Part(*row[1:]) for row in own] for name, own in rows}
    return {question.name: found.get(question.name, []) for question in questions}


def stored_part(book: Book, attempt: int, question: str, position: int) -> Part | None:
    query = f"{_PARTS} WHERE (attempt, question, position) = (?, ?, ?)"
    row = book.execute(query, (attempt, question, position)).fetchone()
    return Part(*row[1:]) if row else None


def read_missing(book: Book, attempt: int, questions: Sequence[Question]) -> bool:
    """Look for the answers to questions that are new, or that have moved. Tell whether any were.

    An answer that was found stays as it is.
    """
    if not _missing(book, attempt, questions):
        return False
    work = single(book, "SELECT work FROM attempts WHERE id = ?", attempt)
    found, _ = find_answers(book, questions, work, attachments(book, attempt))
    with transaction(book, durable=False):
        put_answers(book, attempt, _missing(book, attempt, questions), found)
    return True


def _missing(book: Book, attempt: int, questions: Sequence[Question]) -> list[Question]:
    query = "SELECT question, sought, digest FROM answers WHERE attempt = ?"
    rows = book.execute(query, (attempt,)).fetchall()
    found = {row["question"] for row in rows if row["digest"]}
    searched = {(row["question"], row["sought"]) for row in rows}
    return [q for q in questions if q.name not in found and (q.name, _sought(q)) not in searched]


def documents_ever(book: Book, attempts: Iterable[int]) -> set[tuple[str, str]]:
    """Return the question and the digest of each document that any of `attempts` had."""
    query = "SELECT question, content FROM answer_parts WHERE attempt = ? AND kind NOT IN (?, ?)"
    rows = (row for attempt in attempts for row in book.execute(query, (attempt, TYPED, DOUBT)))
    return {(question, content) for question, content in rows}


def _sought(question: Question) -> str:
    where = ascii((question.title, question.ends_at, question.place))
    return hashlib.sha256(where.encode()).hexdigest()[:16]
