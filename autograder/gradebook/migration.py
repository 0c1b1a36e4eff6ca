"""Bring a gradebook of version 1 up to date, in one transaction and after a backup.

Version 1 decided who is who for each assignment alone. Its rosters and senders become evidence for
the whole course, and its joins by name are kept where nothing contradicts them.
"""

import json
import re
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path
from typing import Any

from ..files import replacing
from ..intake import Submission
from ..intake.roster import Roster, RosterRow
from ..intake.submission import CANVAS, CANVAS_ANONYMOUS, EMAIL, MOODLE
from ..text import warn
from .people.filenames import page_names
from .people.identity import FILE, Identity, of_roster, of_sender, put_identity
from .people.matching import BY_NAME
from .people.names import name_keys
from .people.persons import put_join, refresh_people
from .store import schema
from .store.assignments import FINAL, get_setup
from .store.database import Book, transaction
from .store.downloads import add_download
from .store.entries import EXTENSION

BACKUP = "gradebook-version-1.sqlite"
_OLD = ("assignments", "attempts", "sightings", "people", "entries", "published")
_DETAILS = ("origin", "checksum", "reason", "notes", "flags")


def migrate(book: Book, path: Path) -> None:
    backup = path.with_name(BACKUP)
    with transaction(book):
        if book.execute("PRAGMA user_version").fetchone()[0] != 1:
            return  # Another command was first.
        _back_up(path, backup)
        book.execute("DROP INDEX attempts_by_source")
        for table in _OLD:
            book.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
        for sql in schema.statements(schema.FACTS, schema.DERIVED, schema.SITE):
            book.execute(sql)
        for name, setup in book.execute("SELECT * FROM old_assignments ORDER BY rowid").fetchall():
            insert = "INSERT INTO assignments (name, setup) VALUES (?, ?)"
            _Assignment(book, name, book.execute(insert, (name, setup)).lastrowid or 0).move()
        for table in _OLD:
            book.execute(f"DROP TABLE old_{table}")
        refresh_people(book)
    warn(
        f"Upgraded {path} to version {schema.SCHEMA_VERSION}. The old one is kept as "
        f"{backup.name}. `ltgrade export --to totals` lists any grade that this corrects."
    )


def _back_up(path: Path, backup: Path) -> None:
    """Copy through a second connection, while the first keeps other writers out."""
    with replacing(backup) as draft:
        draft.unlink(missing_ok=True)
        draft.touch(0o600)
        with closing(sqlite3.connect(path)) as old, closing(sqlite3.connect(draft)) as copy:
            old.backup(copy)


class _Assignment:
    """Moves one assignment's records. `_rows` has an identity for each of its old rows' ids."""

    def __init__(self, book: Book, name: str, number: int) -> None:
        self._book = book
        self._name = name
        self._number = number
        self._rows: dict[str, int] = {}
        self._names: dict[str, str] = {}
        self._senders: dict[int, int] = {}
        self._owners: dict[int, str] = {}

    def _old(self, columns: str, table: str, order: str = "rowid") -> list[Any]:
        query = f"SELECT {columns} FROM old_{table} WHERE assignment = ? ORDER BY {order}"
        return self._book.execute(query, (self._name,)).fetchall()

    def move(self) -> None:
        self._move_rosters()
        self._move_attempts()
        self._move_entries()
        self._move_published()

    def _move_rosters(self) -> None:
        people = self._old("id, name, email, aliases, lms, enrolled, student", "people")
        rosters: dict[tuple[int, int, str], list[RosterRow]] = defaultdict(list)
        earlier_ids: Counter[str] = Counter()
        for key, name, email, aliases, lms, enrolled, student in people:
            others = [each for each in json.loads(aliases) if each not in (key, email)]
            # Version 1 kept no headings.
            ids = [] if key in (name, email) else [(lms or "id", key)]
            ids += [("id", each) for each in others if not (lms == MOODLE and each.endswith(key))]
            ids += [(EMAIL, email)] if email else []
            if not enrolled:  # Each earlier id of one student had its own roster.
                earlier_ids[student] += 1
            roster = (enrolled, 0 if enrolled else earlier_ids[student], lms)
            rosters[roster].append(RosterRow(key, name, ids=tuple(ids)))
        for (enrolled, _, lms), listed in sorted(rosters.items(), key=lambda each: each[0]):
            identities = of_roster(Roster(listed, lms), self._number)
            numbers = [put_identity(self._book, identity) for identity in identities]
            self._rows.update(zip((person.id for person in listed), numbers, strict=True))
            self._names.update({person.id: person.name for person in listed})
            place = "the roster" if enrolled else "an earlier roster"
            add_download(self._book, self._number, place, {}, dict.fromkeys(numbers, ""))

    def _move_attempts(self) -> None:
        columns = (
            "id, student, source, work, submitted_at, late, status, details, arrival, listed_at"
        )
        arrivals = {}
        joined = set()
        for row in self._old(columns, "attempts"):
            number, student, source, work, time, late, status, text, arrival, listed = row
            details = json.loads(text)
            anonymous = details["lms"] == CANVAS and re.match(r"(LATE_)?anon_", details["origin"])
            lms = CANVAS_ANONYMOUS if anonymous and not details["name"] else details["lms"]
            sent = Submission(student=source, name=details["name"], email=details["email"], lms=lms)
            sender = self._senders[number] = put_identity(self._book, of_sender(sent, self._number))
            kept = json.dumps({key: details[key] for key in _DETAILS})
            self._book.execute(
                "INSERT INTO attempts VALUES (?, ?, ?, ?, ?, '{}', ?, ?, ?, ?, '', ?)",
                (number, self._number, sender, source, work, time, late, status, kept, listed),
            )
            arrivals[number] = arrival
            by_name = name_keys(sent.name or source) & name_keys(self._names.get(student, ""))
            if by_name and (student, lms) not in joined:  # A second such sender is a namesake.
                put_join(self._book, (BY_NAME, self._rows[student], sender))
                joined.add((student, lms))
            self._rows.setdefault(student, sender)
            self._owners[number] = student
        places: dict[str, dict[int, int]] = defaultdict(dict)
        for place, attempt in self._old("place, attempt", "sightings"):
            places[place][attempt] = arrivals[attempt]
        replaced = {n: a for n, a in arrivals.items() if not any(n in p for p in places.values())}
        for place, held in {"files that have since been replaced": replaced, **places}.items():
            if held:
                add_download(self._book, self._number, place, held, {})

    def _move_entries(self) -> None:
        setup = get_setup(self._book, self._name)
        worth = {name: item.points for name, item in setup.items.items()}
        worth[FINAL] = round(sum(worth.values()), 6)
        columns = "id, change, at, origin, student, kind, item, value, comment, attempt, author"
        for number, change, at, origin, student, *entry, attempt, author in self._old(
            columns, "entries"
        ):
            unknown = Identity(((FILE, student),), assignment=self._number)
            identity = (
                self._senders.get(attempt)
                or self._rows.get(student)
                or put_identity(self._book, unknown)
            )
            kind, item, value, _ = entry
            if (kind == EXTENSION or item == FINAL) and self._owners.get(attempt) == student:
                identity = self._rows[student]  # These are the student's, and not the work's.
            # Version 1 took no mark above the maximum, so a higher one shows that it has changed.
            out_of = max(worth[item], float(value)) if item in worth and value else None
            head = (number, self._number, change, at, origin)
            self._book.execute(
                "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 1)",
                (*head, identity, *entry, attempt, out_of, author),
            )

    def _move_published(self) -> None:
        """Keep the grades as they were last written, so that any that now differs is listed."""
        for (state,) in self._old("state", "published"):
            grades = json.loads(state)["grades"]
            self._book.executemany(
                "INSERT INTO published VALUES (?, ?, ?, ?, ?, '', '', '', '')",
                (
                    (self._number, key, *grades[key], page)
                    for key, page in page_names(list(grades)).items()
                ),
            )
