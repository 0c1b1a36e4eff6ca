"""A student's stored answers to the written questions, ready to stand in a page."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from ..gradebook.store.answers import Part, answers_of
from ..gradebook.store.database import Book
from ..gradebook.store.previews import preview_of
from ..gradebook.store.stored_files import get_blob
from ..reading.documents import OTHER, PDF
from ..spec import Question

_LARGEST_FILE = 20_000_000

Address = Callable[[str, int], str]
"""Gives the address of an answer's file on the site, from its question and its position."""


@dataclass(frozen=True)
class AnswerPart:
    """The part of a written answer that one file holds.

    A part with neither HTML nor an address is too large for a page.
    """

    file: str
    html: Markup | None = None
    source: str = ""  # the text that the HTML was made from
    address: str = ""  # on the site, or else the file itself as data
    original: str = ""  # on the site, the address of the file of which `address` is a preview
    is_picture: bool = False
    is_pdf: bool = False
    doubt: str = ""  # why the answer's place is in doubt, if the HTML is the whole notebook


def answer_parts(
    book: Book, attempt: int, questions: Sequence[Question], address: Address | None = None
) -> dict[str, list[AnswerPart]]:
    return {
        name: [
            _shown(book, part, address(name, position) if address else "")
            for position, part in enumerate(parts)
        ]
        for name, parts in answers_of(book, attempt, questions).items()
    }


def _shown(book: Book, part: Part, address: str) -> AnswerPart:
    if part.html:
        html = Markup(get_blob(book, part.html).decode())
        text = get_blob(book, part.content).decode() if part.is_typed else ""
        if part.is_doubt:
            return AnswerPart(part.file, html, doubt=text)
        return AnswerPart(part.file, html, source=text)
    is_picture = part.kind.startswith("image/")
    preview = preview_of(book, part.content)
    original = f"{address}?original" if address and preview else ""
    if not address and is_picture and preview:
        address = _as_address(get_blob(book, preview.blob), preview.kind)
    elif not address and part.size <= _LARGEST_FILE:
        address = _as_address(get_blob(book, part.content), part.kind if is_picture else OTHER)
    return AnswerPart(
        file=part.file,
        address=address,
        original=original,
        is_picture=is_picture,
        is_pdf=part.kind == PDF,
    )


def _as_address(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
