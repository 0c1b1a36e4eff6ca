"""What an erasure leaves of a student, because it is not ltgrade's to change or to delete."""

import ast
import mmap
import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ....course import Course
from ....course.course import SET_ASIDE, SOLUTIONS
from ....course.source import read_text
from ....course.staff_answers import MISTAKES
from ....errors import UserError
from ....gradebook.erasure.rows import mates_of
from ....gradebook.erasure.whom import Whom, possible_doubles
from ....gradebook.store.assignments import numbers_by_name
from ....gradebook.store.changes import of_kind
from ....gradebook.store.database import FILE_NAME, Book
from ....gradebook.store.downloads import list_downloads
from ....gradebook.store.entries import Note
from ....gradebook.store.stored_files import get_listing
from ....reading.code_blocks import Block
from ..handouts import release_root
from .archive import is_backup, open_archive
from .backup import written_elsewhere
from .searching import Search

_NAMED = re.compile(r"named the mistake ((\w+?)__\w+)")
_NOT_THE_COURSES = (".git", "__pycache__", "node_modules", ".locks", ".earlier")


@dataclass(frozen=True)
class Remains:
    """Things of one kind that stay, and what staff can do about them."""

    heading: str
    items: list[str]


def find_remains(
    book: Book, course: Course, out: Path, whom: Whom, search: Search, going: Collection[Path]
) -> list[Remains]:
    """List what stays, given the files `going` that the erasure deletes or writes again."""
    root = release_root(course, out)
    paths = set(_files_in(out.resolve()))
    if not course.builtin:
        paths |= set(_files_in(root))
    paths |= {file for place in _downloads(book, out) for file in _files_in(place)}
    paths -= {path.resolve() for path in (*going, *out.glob(f"{FILE_NAME}*"))}
    backups = {path for path in (*paths, *written_elsewhere(out)) if is_backup(path)}
    copies = {path for path in paths if path.name.startswith("gradebook-version-")}
    own = sorted(paths - backups - copies)

    def shown(path: Path) -> str:
        return str(path.relative_to(root) if path.is_relative_to(root) else path)

    found = [
        Remains(
            "Backups, and any copy of them. After the erasure, make a new one and delete these",
            [shown(path) for path in sorted(backups) if _may_hold(path, whom)],
        ),
        Remains(
            "Copies of the gradebook from before an upgrade. Delete them once all is well",
            [shown(path) for path in sorted(copies) if _may_be_in(path, whom)],
        ),
        Remains(
            "Named mistakes that match an answer of theirs, less its comments. The gradebook keeps "
            "the tests that had them. Rewrite them if the code itself is telling",
            list(_named_mistakes(book, course, whom)),
        ),
        Remains(
            "Your own files, which may hold other students' data too. Edit or delete them, since "
            "giving such a roster or download again brings the student back",
            [shown(path) for path in own if search.finds(path, _naming_part(path, root))],
        ),
        Remains(
            "The work of their teams, which stays for the others, with any name that is written "
            "in it",
            [f"{name}, with {', '.join(ids)}" for name, ids in mates_of(book, whom).items()],
        ),
        Remains(
            "Others who may be the same person. If so, erase them too",
            list(map(str, possible_doubles(book, whom))),
        ),
    ]
    return [each for each in found if each.items]


def _files_in(place: Path) -> Iterator[Path]:
    if place.is_file():
        yield place
    for folder, inner, names in os.walk(place):
        is_python = "pyvenv.cfg" in names
        inner[:] = [name for name in inner if name not in _NOT_THE_COURSES and not is_python]
        yield from (path for name in names if (path := Path(folder, name)).is_file())


def _naming_part(path: Path, root: Path) -> str:
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else path.name


def _downloads(book: Book, out: Path) -> set[Path]:
    """List the places that were graded from, which may lie outside the course."""
    numbers = numbers_by_name(book, removed=True).values()
    places = {each.place for number in numbers for each in list_downloads(book, number)}
    return {(out.resolve() / place).resolve() for place in places if place}


def _may_hold(backup: Path, whom: Whom) -> bool:
    with suppress(UserError, OSError), open_archive(backup) as (_, record):
        own = {identity.fingerprint for identity in whom.own.values()}
        return not own.isdisjoint(record.people)
    return True


def _may_be_in(copy: Path, whom: Whom) -> bool:
    """SQLite stores the values of a row with nothing between them, so no word has a boundary."""
    spellings = [text for each in whom.own.values() for text in (each.name, each.id) if text]
    with (
        suppress(OSError, ValueError),
        copy.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content,
    ):
        return any(content.find(text.encode(errors="replace")) >= 0 for text in spellings)
    return False


def _named_mistakes(book: Book, course: Course, whom: Whom) -> Iterator[str]:
    """Nothing records whose answer a mistake was made from, so the code is compared."""
    for assignment, number in numbers_by_name(book, removed=True).items():
        notes = (_NAMED.fullmatch(note.text) for note in of_kind(book, number, Note))
        exercises = {match[1]: match[2] for match in notes if match}
        path = course.root / SOLUTIONS / SET_ASIDE / assignment / MISTAKES
        if not path.parent.exists():
            path = course.root / SOLUTIONS / assignment.partition("~")[0] / MISTAKES
        if not (exercises and path.is_file()):
            continue
        works = book.execute(
            "SELECT DISTINCT work FROM attempts WHERE assignment = ? AND sender IN "
            "(SELECT value FROM json_each(?2) UNION SELECT team FROM team_members "
            "WHERE identity IN (SELECT value FROM json_each(?2)))",
            (number, whom.numbers),
        )
        blocks = [block for (work,) in works.fetchall() for block in get_listing(book, work)]
        for node in _parsed(read_text(path, only_utf_8=False)):
            exercise = exercises.get(name := getattr(node, "name", ""))
            if any(_was_made_from(node, block) for block in blocks if block.name == exercise):
                yield f"{name} in {path.relative_to(course.root)}"


def _was_made_from(mistake: ast.stmt, block: Block) -> bool:
    own = [each for node in _parsed(block.text)[:1] for each in _statements(node)]
    return bool(own) and set(own) <= set(_statements(mistake))


def _statements(node: ast.stmt) -> list[str]:
    """List what a definition does, without its docstring and its hints."""
    for each in ast.walk(node):
        if isinstance(each, ast.arg):
            each.annotation = None
        elif isinstance(each, ast.FunctionDef):
            each.returns = None
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [ast.dump(node)]
    return [ast.dump(each) for each in node.body[ast.get_docstring(node) is not None :]]


def _parsed(text: str) -> list[ast.stmt]:
    with suppress(SyntaxError, ValueError, RecursionError):
        return ast.parse(text).body
    return []
