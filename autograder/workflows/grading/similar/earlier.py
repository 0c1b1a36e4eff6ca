"""Earlier terms' gradebooks: those that the site keeps, and reading one without changing it."""

import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ....errors import UserError
from ....gradebook.migrations import SCHEMA_VERSION, migrating
from ....gradebook.people.persons import store_upgraded_people
from ....gradebook.store.database import FILE_NAME, Book, connect, single

KEPT = ".earlier"
"""The folder, in the gradebook's, of the earlier gradebooks that were uploaded on the site."""

_SUFFIX = ".sqlite"
_LONGEST_NAME = 60
_HEADER = b"SQLite format 3\0"
_VERSION = slice(60, 64)  # where SQLite's header has `user_version`


@dataclass(frozen=True)
class EarlierTerm:
    name: str
    path: Path  # its gradebook's file


def given_term(path: Path, out: Path) -> EarlierTerm:
    """Find the gradebook that a user means by its file, its folder or its course's folder."""
    places = (path, path / FILE_NAME, path / "grades" / FILE_NAME)
    if not (file := next((place for place in places if place.is_file()), None)):
        raise UserError(
            f"There is no gradebook at {path}. Give --earlier the {FILE_NAME} of an earlier term, "
            "or the folder that holds it."
        )
    if file.samefile(out / FILE_NAME):
        raise UserError(f"{path} is this term's own gradebook. Give --earlier another term's.")
    _check(file, str(file))
    return EarlierTerm(str(path), file)


def kept_terms(out: Path) -> list[EarlierTerm]:
    return [EarlierTerm(path.stem, path) for path in sorted((out / KEPT).glob(f"*{_SUFFIX}"))]


def keep_term(out: Path, name: str, upload: Path) -> None:
    """Move an uploaded gradebook among those with which every assignment is compared."""
    is_plain = all(letter.isalnum() or letter in " -_" for letter in name)
    if not (name and is_plain and len(name) <= _LONGEST_NAME):
        raise UserError(
            f"Name the term with up to {_LONGEST_NAME} letters, digits, spaces and hyphens, "
            "such as Autumn 2025."
        )
    if name.casefold() in (term.name.casefold() for term in kept_terms(out)):
        raise UserError(f"There is a term {name} already. Remove it, or choose another name.")
    _check(upload, upload.name)
    (out / KEPT).mkdir(mode=0o700, exist_ok=True)
    upload.chmod(0o600)
    upload.replace(out / KEPT / f"{name}{_SUFFIX}")


def forget_term(out: Path, name: str) -> None:
    for term in kept_terms(out):
        if term.name == name:
            term.path.unlink(missing_ok=True)


def _check(path: Path, name: str) -> None:
    with path.open("rb") as file:
        header = file.read(100)
    if not header.startswith(_HEADER):
        raise UserError(
            f"{name} is not a gradebook. Choose the file {FILE_NAME} in that term's folder grades."
        )
    _check_version(int.from_bytes(header[_VERSION], "big"), name)


def _check_version(version: int, name: str) -> None:
    if version == 0:
        raise UserError(f"{name} is a database, but no gradebook. Choose that term's {FILE_NAME}.")
    if version > SCHEMA_VERSION:
        raise UserError(f"{name} was written by a newer ltgrade. Upgrade ltgrade.")


@contextmanager
def private_copy(term: EarlierTerm) -> Iterator[Book]:
    """Open a copy of a term's gradebook, brought up to date. Its grades are not worked out.

    SQLite never opens the original, since even to read it, it would make files beside it.
    """
    with TemporaryDirectory(prefix="ltgrade-earlier-") as folder:
        path = Path(folder, "grades", FILE_NAME)
        path.parent.mkdir()
        original = term.path.resolve()
        for ending in ("", "-wal", "-journal"):
            if (part := original.with_name(original.name + ending)).exists():
                shutil.copyfile(part, f"{path}{ending}")
        try:
            with closing(connect(path)) as book:
                _check_version(single(book, "PRAGMA user_version"), term.name)
                with migrating(book, path) as backup:
                    if backup:
                        store_upgraded_people(book)
                yield book
        except (sqlite3.DatabaseError, zlib.error) as error:
            raise UserError(
                f"The gradebook of {term.name} cannot be read ({error}). "
                "Take another copy of it, or leave that term out."
            ) from error
