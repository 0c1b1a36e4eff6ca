"""Submitted files and the tests that graded them, compressed and stored once by hash."""

import hashlib
import json
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from ...bundle import Bundle, Work
from ...files import Files
from ...reading import reader
from ...reading.code_blocks import Block
from ...reading.spool import PIECE_BYTES, Content, pieces
from ...variants import named_in_pieces
from .database import Book, single, transaction
from .results import Task

Digests = dict[str, str]
"""The digest of each file, by its path."""


@dataclass(frozen=True)
class Code:
    """A Work whose files are stored, and need not be read."""

    files: Digests = field(default_factory=dict)
    data: Digests = field(default_factory=dict)
    main: str | None = None


def put_blob(book: Book, content: Content) -> str:
    """Keep a file, and return its digest. It is safe once a later transaction is durable.

    Each chunk is compressed first and has a transaction of its own, so other writers hardly wait.
    """
    hashed = hashlib.sha256()
    for piece in pieces(content):
        hashed.update(piece)
    digest = hashed.hexdigest()
    if single(book, "SELECT whole FROM blobs WHERE digest = ?", digest):
        return digest
    for position, piece in enumerate(pieces(content)):
        packed = zlib.compress(piece, 1)
        with transaction(book, durable=False):
            book.execute("INSERT OR IGNORE INTO blobs (digest, whole) VALUES (?, 0)", (digest,))
            book.execute(
                "INSERT OR IGNORE INTO chunks (blob, position, content) VALUES (?, ?, ?)",
                (digest, position, packed),
            )
    with transaction(book, durable=False):
        book.execute(
            "INSERT INTO blobs (digest, whole) VALUES (?, 1) ON CONFLICT DO UPDATE SET whole = 1",
            (digest,),
        )
    return digest


def blob_pieces(book: Book, digest: str) -> Iterator[bytes]:
    """Yield a stored file a little at a time."""
    query = "SELECT content FROM chunks WHERE blob = ? ORDER BY position"
    for (packed,) in book.execute(query, (digest,)):
        stream = zlib.decompressobj()
        while not stream.eof:
            if not (piece := stream.decompress(packed, PIECE_BYTES)) and not stream.eof:
                raise zlib.error(f"the stored file {digest} is cut short")
            packed = stream.unconsumed_tail
            yield piece


def get_blob(book: Book, digest: str) -> bytes:
    return b"".join(blob_pieces(book, digest))


def put_files(book: Book, files: Mapping[str, Content]) -> Digests:
    return {path: put_blob(book, files[path]) for path in sorted(files)}


def get_files(book: Book, hashes: Digests) -> Files:
    return {path: get_blob(book, digest) for path, digest in hashes.items()}


def put_work(book: Book, work: Work) -> str:
    """Keep `work` and return its digest, which covers the files and the choice among them."""
    return _put_manifest(book, work.to_dict(partial(put_files, book)))


def put_code(book: Book, code: Code) -> str:
    """Do as `put_work` does, for files that are stored already."""
    data = {"data": code.data} if code.data else {}
    return _put_manifest(book, Work({}, main=code.main).to_dict(lambda _: code.files) | data)


def _put_manifest(book: Book, manifest: dict[str, Any]) -> str:
    text = json.dumps(manifest, sort_keys=True)
    digest = hashlib.sha256(text.encode()).hexdigest()
    if single(book, "SELECT 1 FROM works WHERE digest = ?", digest):
        return digest
    named = named_in_pieces(for_reader(book, manifest["files"]).values())
    with transaction(book, durable=False):
        book.execute(
            "INSERT OR IGNORE INTO works (digest, manifest, named_variant) VALUES (?, ?, ?)",
            (digest, text, named),
        )
    return digest


def variant_named_by(book: Book, work: str) -> int:
    return int(single(book, "SELECT named_variant FROM works WHERE digest = ?", work))


def get_code(book: Book, work: str) -> Code:
    manifest = json.loads(single(book, "SELECT manifest FROM works WHERE digest = ?", work))
    return Code(manifest["files"], manifest.get("data", {}), manifest["main"])


def get_work(book: Book, digest: str) -> Work:
    text = single(book, "SELECT manifest FROM works WHERE digest = ?", digest)
    return Work.from_dict(json.loads(text), partial(get_files, book))


def work_of(book: Book, task: Task) -> Work:
    """Return what a worker is given for a task."""
    return replace(get_work(book, task.work), variant=task.variant)


def get_listing(book: Book, work: str) -> list[Block]:
    """Return a work's code as people read it. The reader cuts it up the first time."""
    if stored := single(book, "SELECT listing FROM works WHERE digest = ?", work):
        return [Block(*fields) for fields in json.loads(get_blob(book, stored))]
    try:
        found = reader.found_listing(for_reader(book, get_code(book, work).files))
    except reader.Unread:
        found = []
    with transaction(book, durable=False):
        stored = put_blob(book, json.dumps(found).encode())
        book.execute("UPDATE works SET listing = ? WHERE digest = ?", (stored, work))
    return [Block(*fields) for fields in found]


def for_reader(book: Book, hashes: Digests) -> dict[str, Iterator[bytes]]:
    """Hand stored files to the reader, without having any of them in memory whole."""
    return {path: blob_pieces(book, digest) for path, digest in hashes.items()}


def put_bundle(book: Book, digest: str, bundle: Bundle) -> None:
    if not single(book, "SELECT 1 FROM bundles WHERE digest = ?", digest):
        manifest = json.dumps(bundle.to_dict(partial(put_files, book), partial(put_work, book)))
        book.execute("INSERT INTO bundles (digest, manifest) VALUES (?, ?)", (digest, manifest))


def get_bundle(book: Book, digest: str) -> Bundle:
    text = single(book, "SELECT manifest FROM bundles WHERE digest = ?", digest)
    return Bundle.from_dict(json.loads(text), partial(get_files, book), partial(get_work, book))
