"""What the steps share. It is as frozen as they are."""

import re
import sqlite3
import unicodedata

Book = sqlite3.Connection

LMS_SYSTEMS = ("Canvas", "Brightspace", "Moodle", "Canvas anonymous")


def run_script(book: Book, script: str) -> None:
    """Run SQL a statement at a time, since `executescript` would commit the transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            book.execute(statement)
            statement = ""


def add(book: Book, table: str, **columns: object) -> int:
    names = ", ".join(columns)
    statement = f"INSERT INTO {table} ({names}) VALUES (:{', :'.join(columns)})"
    return book.execute(statement, columns).lastrowid or 0


def set_aside(book: Book, tables: list[str]) -> None:
    """Rename each table to old_<name>, and drop the views and the indexes that are in the way."""
    others = "SELECT type, name, tbl_name FROM sqlite_master WHERE type != 'table' AND sql NOT NULL"
    for kind, name, table in book.execute(others).fetchall():
        if kind == "view" or table in tables:
            book.execute(f"DROP {kind} {name}")
    for table in tables:
        book.execute(f"ALTER TABLE {table} RENAME TO old_{table}")


def loosely(text: str) -> str:
    """Spell an id without its case, and a number without its leading zeros."""
    if number := re.fullmatch(r"0*(\d+)(\.0+)?", text):
        return number[1]
    return text.casefold().encode(errors="replace").decode()


def spellings(name: str) -> set[str]:
    """Run a name's words together, starting from each of them in turn."""
    plain = unicodedata.normalize("NFKD", name.casefold())
    words = ["".join(filter(str.isalnum, word)) for word in re.split(r"[\s,]+", plain)]
    return {"".join(words[turn:] + words[:turn]) for turn in range(len(words))} - {""}


class Groups:
    """Numbers that are joined into groups, each of which is known by its lowest."""

    def __init__(self) -> None:
        self._members: dict[int, set[int]] = {}

    def of(self, number: int) -> set[int]:
        return self._members.setdefault(number, {number})

    def join(self, first: int, second: int) -> bool:
        """Join two groups, and tell whether they were two."""
        if second in self.of(first):
            return False
        joined = self.of(first) | self.of(second)
        self._members.update(dict.fromkeys(joined, joined))
        return True
