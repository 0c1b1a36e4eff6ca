"""Drafts. Each edit of one cell is a row, so a draft can be read as it stood at any time."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from ..store.attempts import COUNTS, HAS_NO_CODE
from ..store.database import Book, insert, single
from ..store.stored_files import get_blob, put_blob

Draft = dict[str, str]
"""The text of each cell that differs from the handout, by its key."""

TYPED = "typed"
CUT = "cut"
"""An edit that took much away."""
REPLACED = "replaced"
"""One of the edits by which an upload or an earlier draft took the place of all."""
REFUSED = "refused"
"""Text that never was in the draft, since another tab or a team mate had changed its cell."""

_EVER = 2**62
_OWN = "name = ? AND owner IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Edit:
    """A row without its text."""

    id: int
    author: int
    at: str
    origin: str
    key: str


@dataclass(frozen=True)
class Drafts:
    """All the edits that some identities own in one assignment. Together they are one draft."""

    book: Book
    name: str
    owners: Sequence[int]

    @property
    def _own(self) -> tuple[str, str]:
        return self.name, json.dumps(self.owners)

    def revision(self, until: str = "9") -> int:
        """Number the last edit, or the last that was made by the time `until`."""
        query = f"SELECT max(id) FROM draft_edits WHERE {_OWN} AND origin != ? AND at <= ?"
        return int(single(self.book, query, *self._own, REFUSED, until) or 0)

    def read(self, revision: int = _EVER) -> Draft:
        rows = self.book.execute(
            "SELECT key, text FROM draft_edits WHERE text IS NOT NULL AND id IN (SELECT max(id) "
            f"FROM draft_edits WHERE {_OWN} AND origin != ? AND id <= ? GROUP BY key) ORDER BY key",
            (*self._own, REFUSED, revision),
        )
        return dict(rows.fetchall())

    def edits(self, last: int = -1) -> list[Edit]:
        """List all the edits in order, or only so many of the `last`."""
        rows = self.book.execute(
            f"SELECT id, author, at, origin, key FROM draft_edits WHERE {_OWN} "
            "ORDER BY id DESC LIMIT ?",
            (*self._own, last),
        )
        return [Edit(**row) for row in rows][::-1]

    def edit(self, number: int) -> Edit | None:
        query = f"SELECT id, author, at, origin, key FROM draft_edits WHERE {_OWN} AND id = ?"
        row = self.book.execute(query, (*self._own, number)).fetchone()
        return Edit(**row) if row else None

    def text_of(self, edit: Edit) -> str | None:
        text: str | None = single(self.book, "SELECT text FROM draft_edits WHERE id = ?", edit.id)
        return text

    def add(self, **columns: object) -> None:
        insert(self.book, "draft_edits", name=self.name, **columns)

    def forget(self, edit: Edit) -> None:
        """Remove an edit that the next one makes needless."""
        self.book.execute("DELETE FROM draft_edits WHERE id = ?", (edit.id,))


def identities_of(book: Book, person: int) -> list[int]:
    return [
        each for (each,) in book.execute("SELECT id FROM identities WHERE person = ?", (person,))
    ]


def last_in_teams(book: Book, name: str, person: int) -> dict[int, int]:
    """Give a person's last edit in the draft of each team that they have written in."""
    rows = book.execute(
        "SELECT owner, max(e.id) FROM draft_edits e CROSS JOIN identities i ON i.id = author "
        "WHERE e.name = ? AND owner != author AND origin != ? AND person = ? GROUP BY owner",
        (name, REFUSED, person),
    )
    return dict(rows.fetchall())


def has_drafts(book: Book) -> bool:
    return bool(single(book, "SELECT 1 FROM draft_edits"))


def owners_with_no_code_in(book: Book, assignment: int, name: str) -> list[int]:
    """List the identities that have a draft, and have handed in no code on the site."""
    rows = book.execute(
        "SELECT owner FROM (SELECT DISTINCT owner FROM draft_edits WHERE name = ?) "
        "WHERE NOT EXISTS (SELECT 1 FROM attempts a CROSS JOIN uploads u ON u.attempt = a.id "
        "WHERE (assignment, sender, state) = (?, owner, ?) "
        f"AND NOT automatic AND NOT {HAS_NO_CODE})",
        (name, assignment, COUNTS),
    )
    return [owner for (owner,) in rows]


@dataclass(frozen=True)
class AttemptDraft:
    """An attempt as the workspace would have it."""

    draft: Draft
    digest: str  # of its code and answers
    is_upload: bool  # False if it was handed in from the draft
    left_out: tuple[str, ...] = ()  # a sentence for each thing in it that a draft cannot hold


def put_attempt_draft(book: Book, attempt: int, found: AttemptDraft) -> None:
    stored = put_blob(book, json.dumps(found.draft).encode())
    book.execute(
        "INSERT OR IGNORE INTO attempt_drafts (attempt, draft, digest, is_upload, left_out) "
        "VALUES (?, ?, ?, ?, ?)",
        (attempt, stored, found.digest, found.is_upload, "\n".join(found.left_out)),
    )


def attempt_draft(book: Book, attempt: int) -> AttemptDraft | None:
    row = book.execute("SELECT * FROM attempt_drafts WHERE attempt = ?", (attempt,)).fetchone()
    if row is None:
        return None
    return AttemptDraft(
        draft=json.loads(get_blob(book, row["draft"])),
        digest=row["digest"],
        is_upload=bool(row["is_upload"]),
        left_out=tuple(row["left_out"].splitlines()),
    )
