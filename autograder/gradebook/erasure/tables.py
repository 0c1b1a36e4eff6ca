"""The tables of the gradebook, by how an erasure reaches what each holds of a person."""

from collections import defaultdict
from typing import NamedTuple

from ..store.contents import table_names
from ..store.database import Book

PEOPLE = ("identities", "people")
"""Every table that refers to these, directly or not, loses the rows of whoever is erased."""

CONTENT = ("blobs", "chunks", "works", "results", "previews")
"""What is stored by its digest goes once nothing that stays has that digest."""

# The columns that may name somebody in a row which is not theirs.
WRITTEN_BY_LTGRADE = {
    "assignments": ("notices",),
    "changes": ("origin",),
    "downloads": ("place",),
    "rosters": ("place",),
    "jobs": ("said",),
    "runs": ("problem",),
    "notes": ("text",),
    "formed_teams": ("name",),
}
WRITTEN_BY_PEOPLE = {
    "marks": ("comment",),
    "line_comments": ("comment",),
    "extensions": ("comment",),
    "received_times": ("comment",),
    "drops": ("comment",),
    "regrade_messages": ("text",),
    "accommodations": ("reason",),
    "identities": ("moodle_group",),
}
OF_AN_ATTEMPT = ("source", "origin", "reason", "notes", "flags")

IMPERSONAL = (
    *("settings", "bundles", "draws", "variants", "rubric_edits", "states"),
    *("lms_platforms", "lms_hosts", "lms_invitations", "lms_nonces", "lms_courses"),
    *("lms_assignments", "lms_columns"),
)
"""These hold nothing of any student."""


class Reference(NamedTuple):
    """A declared foreign key."""

    table: str
    columns: tuple[str, ...]
    parent: str
    keys: tuple[str, ...]


def references(book: Book) -> list[Reference]:
    found = []
    for table in table_names(book):
        parts = defaultdict(list)
        for row in book.execute(f"PRAGMA foreign_key_list({table})"):
            parts[row["id"], row["table"]].append((row["from"], row["to"]))
        for (_, parent), pairs in parts.items():
            columns, keys = zip(*pairs, strict=True)
            keys = keys if all(keys) else _primary_key(book, parent)
            found.append(Reference(table=table, columns=columns, parent=parent, keys=keys))
    return found


def _primary_key(book: Book, table: str) -> tuple[str, ...]:
    query = "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk"
    return tuple(name for (name,) in book.execute(query, (table,)))


def text_columns(book: Book, table: str) -> list[str]:
    query = "SELECT name FROM pragma_table_info(?) WHERE type = 'TEXT'"
    return [name for (name,) in book.execute(query, (table,))]


def references_to_people(book: Book) -> list[Reference]:
    """List the foreign keys by which a row can belong to somebody."""
    everything = references(book)
    reached = set(PEOPLE)
    while more := {each.table for each in everything if each.parent in reached} - reached:
        reached |= more
    return [each for each in everything if each.parent in reached]
