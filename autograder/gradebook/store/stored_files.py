"""Submitted files and the tests that graded them, compressed and stored once by hash."""

import hashlib
import json
import zlib
from collections.abc import Iterator
from functools import partial

from ...bundle import Bundle, Work
from ...files import Files, digests
from .database import Book


def put_work(book: Book, work: Work) -> str:
    """Keep `work` and return its digest, which covers the files and the choice among them."""
    text = json.dumps(work.to_dict(partial(put_files, book)), sort_keys=True)
    digest = hashlib.sha256(text.encode()).hexdigest()
    book.execute("INSERT OR IGNORE INTO works VALUES (?, ?)", (digest, text))
    return digest


def get_work(book: Book, digest: str) -> Work:
    (text,) = book.execute("SELECT work FROM works WHERE digest = ?", (digest,)).fetchone()
    return Work.from_dict(json.loads(text), partial(get_files, book))


def put_bundle(book: Book, digest: str, bundle: Bundle) -> None:
    if book.execute("SELECT 1 FROM bundles WHERE digest = ?", (digest,)).fetchone():
        return
    data = bundle.to_dict(partial(put_files, book), partial(put_work, book))
    book.execute("INSERT INTO bundles VALUES (?, ?)", (digest, json.dumps(data)))


def get_bundle(book: Book, digest: str) -> Bundle:
    (text,) = book.execute("SELECT bundle FROM bundles WHERE digest = ?", (digest,)).fetchone()
    return Bundle.from_dict(json.loads(text), partial(get_files, book), partial(get_work, book))


def stored_bundles(book: Book, assignment: str) -> Iterator[tuple[str, Bundle]]:
    """Yield each version of an assignment's tests with its digest, the newest first."""
    rows = book.execute(
        "SELECT digest FROM bundles WHERE json_extract(bundle, '$.spec.name') = ? "
        "ORDER BY rowid DESC",
        (assignment,),
    )
    for (digest,) in rows.fetchall():
        yield digest, get_bundle(book, digest)


def put_files(book: Book, files: Files) -> dict[str, str]:
    hashes = digests(files)
    for path, digest in hashes.items():
        if not book.execute("SELECT 1 FROM blobs WHERE digest = ?", (digest,)).fetchone():
            book.execute(
                "INSERT OR IGNORE INTO blobs VALUES (?, ?)", (digest, zlib.compress(files[path], 1))
            )
    return hashes


def get_files(book: Book, hashes: dict[str, str]) -> Files:
    query = "SELECT content FROM blobs WHERE digest = ?"
    return {
        path: zlib.decompress(book.execute(query, (digest,)).fetchone()[0])
        for path, digest in hashes.items()
    }
