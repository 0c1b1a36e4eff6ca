"""The copy of each picture that pages show, which the reader made once."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...reading.records import Previewed
from ...reading.spool import Content
from .database import Book, transaction
from .stored_files import put_blob


@dataclass(frozen=True)
class Preview:
    blob: str
    kind: str  # its media type


def put_preview(book: Book, original: str, content: Content, kind: str) -> None:
    """Keep the preview of a stored picture, unless it has one."""
    if preview_of(book, original):
        return
    blob = put_blob(book, content)
    with transaction(book, durable=False):
        book.execute(
            "INSERT OR IGNORE INTO previews (original, preview, kind) VALUES (?, ?, ?)",
            (original, blob, kind),
        )


def preview_of(book: Book, original: str) -> Preview | None:
    query = "SELECT preview, kind FROM previews WHERE original = ?"
    row = book.execute(query, (original,)).fetchone()
    return Preview(*row) if row else None


def previewed(book: Book, blobs: Iterable[str]) -> Previewed:
    """Tell the reader which of some stored files it need not decode again."""
    return {blob: found.kind for blob in blobs if (found := preview_of(book, blob))}
