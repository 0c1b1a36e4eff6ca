"""Which drafts of a quiz hold edits that its end has yet to deal with."""

from ..store.database import Book, single
from .drafts import REFUSED, Drafts


def owners_with_new_edits(book: Book, assignment: int, name: str) -> list[int]:
    rows = book.execute(
        "SELECT owner FROM draft_edits e WHERE name = ? AND origin != ? GROUP BY owner "
        "HAVING max(id) > coalesce("
        "(SELECT last_edit FROM ended_drafts WHERE (assignment, owner) = (?, e.owner)), 0)",
        (name, REFUSED, assignment),
    )
    return [owner for (owner,) in rows]


def dealt_with(drafts: Drafts, assignment: int) -> int:
    """Return the last edit that was handed in, or that was found to need no handing in."""
    query = "SELECT last_edit FROM ended_drafts WHERE (assignment, owner) = (?, ?)"
    found = (single(drafts.book, query, assignment, owner) or 0 for owner in drafts.owners)
    return max(found, default=0)


def put_dealt_with(drafts: Drafts, assignment: int, revision: int) -> None:
    drafts.book.executemany(
        "INSERT INTO ended_drafts (assignment, owner, last_edit) VALUES (?, ?, ?) "
        "ON CONFLICT DO UPDATE SET last_edit = max(last_edit, excluded.last_edit)",
        ((assignment, owner, revision) for owner in drafts.owners),
    )
