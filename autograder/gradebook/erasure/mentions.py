"""Taking an erased student's name out of the rows that stay. Others' work is never changed."""

import json
import zlib
from collections.abc import Callable, Collection
from typing import Any

from ..grades.feedback import Feedback
from ..store.contents import table_names
from ..store.database import Book
from ..store.published import rewrite_published
from .tables import OF_AN_ATTEMPT, WRITTEN_BY_LTGRADE, WRITTEN_BY_PEOPLE, text_columns
from .traces import ERASED
from .whom import Whom

_SIGNATURES = ("undone", "revoked", "discarded", "taken_back")
_LISTS = ("notices", "notes", "flags")  # These columns hold JSON.


def remove_mentions(book: Book, whom: Whom, teams: Collection[int], near: Collection[int]) -> None:
    """`teams` are those that they were in, and `near` the people who were in them too."""

    def unsigned(text: str) -> str:
        time, comma, author = text.partition(", ")
        return f"{time}{comma}{ERASED}" if author in whom.ids else text

    def without_sender(source: str) -> str:
        return ", ".join(ERASED if each in whom.ids else each for each in source.split(", "))

    for table in table_names(book):
        for column in text_columns(book, table):
            if column == "author":
                _rewrite(book, table, column, lambda name: ERASED if name in whom.ids else name)
            elif column in _SIGNATURES:
                _rewrite(book, table, column, unsigned)
    for traces, tables in ((whom.likely, WRITTEN_BY_LTGRADE), (whom.sure, WRITTEN_BY_PEOPLE)):
        for table, columns in tables.items():
            for column in columns:
                _rewrite(book, table, column, traces.removed)
    of_teams = f"IN ({', '.join(map(str, teams))})"
    _rewrite(book, "attempts", "source", without_sender, f"sender {of_teams}")
    for column in OF_AN_ATTEMPT:
        _rewrite(book, "attempts", column, whom.likely.removed, f"sender {of_teams}")
    _rewrite(book, "identities", "name", whom.sure.removed, f"id {of_teams}")
    _rewrite_feedback(book, whom, near)


def _rewrite(
    book: Book, table: str, column: str, change: Callable[[str], str], condition: str = "1"
) -> None:
    query = f"SELECT DISTINCT {column} FROM {table} WHERE {column} != '' AND {condition}"
    for (old,) in book.execute(query).fetchall():
        new = json.dumps(list(map(change, json.loads(old)))) if column in _LISTS else change(old)
        if new != old:
            update = f"UPDATE {table} SET {column} = ? WHERE {column} = ? AND {condition}"
            book.execute(update, (new, old))


def _rewrite_feedback(book: Book, whom: Whom, near: Collection[int]) -> None:
    """Change each publication just as its comments were, so that none becomes out of date."""
    changed = {}
    for number, person, packed in book.execute(
        "SELECT id, person, feedback FROM published_grades WHERE feedback IS NOT NULL"
    ):
        data = json.loads(zlib.decompress(packed))
        before = _words_in(data)
        for commented in (data, *data["marks"], *data["line_comments"]):
            commented["comment"] = whom.sure.removed(commented["comment"])
        if person in near:
            data["notes"] = list(map(whom.likely.removed, data["notes"]))
        if _words_in(data) != before:
            changed[number] = Feedback.read(json.dumps(data), "", "")
    for number, feedback in changed.items():
        rewrite_published(book, number, feedback.digest, feedback.text)


def _words_in(data: dict[str, Any]) -> list[str]:
    commented = (data, *data["marks"], *data["line_comments"])
    return [*data["notes"], *(each["comment"] for each in commented)]
