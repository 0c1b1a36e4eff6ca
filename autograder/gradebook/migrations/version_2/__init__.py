"""From version 1 to 2. Version 1 decided who is who for each assignment alone.

Its rosters and senders become identities of the whole course. Its joins are kept, except where it
gave one row to two students with the same name or the same id.
"""

import json
import re
from collections import Counter, defaultdict
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from ..common import LMS_SYSTEMS, Book, add, loosely, run_script, set_aside
from .people import Identity, People

_OLD = ["assignments", "attempts", "sightings", "people", "entries", "published"]
_TABLES = """
CREATE TABLE assignments (id INTEGER PRIMARY KEY, name, setup);
CREATE TABLE identities (id INTEGER PRIMARY KEY, identity, person);
CREATE TABLE joins (id INTEGER PRIMARY KEY, kind, first, second, at, author);
CREATE TABLE downloads (
    id INTEGER PRIMARY KEY, assignment, place, at, author DEFAULT 'ltgrade', taken_back DEFAULT '');
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY, assignment, sender, source, work, attachments DEFAULT '{}',
    submitted_at, late, status, details, downloaded_at DEFAULT '', listed_in_version_1);
CREATE TABLE sightings (download, attempt, arrival);
CREATE TABLE listings (download, identity, time DEFAULT '');
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, assignment, change, at, origin, identity, kind, item, value, comment,
    attempt, out_of, author, from_version_1 DEFAULT 1);
CREATE TABLE students (assignment, person, id, identity);
CREATE TABLE owners (assignment, person, identity);
CREATE TABLE published (assignment, student, score, final, page DEFAULT '');
"""
_OF_ONE_ASSIGNMENT = ("Moodle", "Canvas anonymous", "file")


def upgrade(book: Book, folder: Path) -> None:
    set_aside(book, _OLD)
    run_script(book, _TABLES)
    people = People(book)
    rows = book.execute("SELECT name, setup FROM old_assignments ORDER BY rowid").fetchall()
    assignments = [_Assignment(book, people, name, setup) for name, setup in rows]
    people.join_all()
    for number in people.identities:
        book.execute(
            "UPDATE identities SET person = ? WHERE id = ?", (people.person(number), number)
        )
    for assignment in assignments:
        assignment.move_published()
    for table in _OLD:
        book.execute(f"DROP TABLE old_{table}")


class _Assignment:
    """Moves one assignment's records. `_rows` has an identity for each of its old rows' ids."""

    def __init__(self, book: Book, people: People, name: str, setup: str) -> None:
        self._book = book
        self._people = people
        self._name = name
        self._number = add(book, "assignments", name=name, setup=setup)
        self._rows: dict[str, int] = {}
        self._senders: dict[int, int] = {}
        self._owners: dict[int, str] = {}
        self._move_rosters()
        self._move_attempts()
        self._move_entries(json.loads(setup))

    def _old(self, table: str) -> list[Any]:
        query = f"SELECT * FROM old_{table} WHERE assignment = ? ORDER BY rowid"
        return self._book.execute(query, (self._name,)).fetchall()

    def _add_download(self, place: str) -> int:
        now = datetime.now(timezone.utc).isoformat(sep=" ", timespec="seconds")
        return add(self._book, "downloads", assignment=self._number, place=place, at=now)

    def _move_rosters(self) -> None:
        rosters = defaultdict(list)
        earlier_ids: Counter[str] = Counter()
        for row in self._old("people"):
            earlier_ids[row["student"]] += not row["enrolled"]  # Each had a roster of its own.
            turn = 0 if row["enrolled"] else earlier_ids[row["student"]]
            rosters[row["enrolled"], turn, row["lms"]].append(row)
        for (enrolled, _, _), rows in sorted(rosters.items(), key=lambda each: each[0]):
            download = self._add_download("the roster" if enrolled else "an earlier roster")
            for row in rows:
                number = self._rows[row["id"]] = self._people.put(self._listed(row), self._number)
                self._people.rosters[number].add(download)
                add(self._book, "listings", download=download, identity=number)
        for rows in rosters.values():
            moved = [row for row in rows if row["student"] != row["id"]]
            # A class that got new ids is one class. One student who did may be a namesake.
            for row in (each for each in moved if each["student"] in self._rows):
                pair = (self._rows[row["id"]], self._rows[row["student"]])
                ours, theirs = (self._people.identities[number].id_keys() for number in pair)
                if moved[1:] or ours & theirs:
                    self._people.were_one(*pair, by_id=bool(ours & theirs))

    def _listed(self, row: Any) -> Identity:
        """Version 1 kept no headings."""
        key = row["id"]
        is_moodle = row["lms"] == "Moodle"
        others = [each for each in json.loads(row["aliases"]) if each not in (key, row["email"])]
        ids = [] if key in (row["name"], row["email"]) else [(row["lms"] or "id", key)]
        ids += [("id", each) for each in others if not (is_moodle and each.endswith(key))]
        ids += [("email", row["email"])] if row["email"] else []
        scope = self._number if is_moodle else 0
        return Identity(ids=tuple(ids), name=row["name"], listed=True, scope=scope)

    def _sender(self, source: str, details: dict[str, Any]) -> Identity:
        name = details["name"]
        email = details["email"]
        system = details["lms"] or ("download" if name or email else "file")
        if system == "Canvas" and not name and re.match(r"(LATE_)?anon_", details["origin"]):
            system = "Canvas anonymous"
        ids = [] if system == "download" and source in (name, email) else [(system, source)]
        ids += [("email", email)] if email else []
        scope = self._number if system in _OF_ONE_ASSIGNMENT else 0
        return Identity(ids=tuple(ids), name=name, listed=False, scope=scope)

    def _move_attempts(self) -> None:
        listed = dict(self._rows)
        arrivals = {}
        for row in self._old("attempts"):
            details = json.loads(row["details"])
            identity = self._sender(row["source"], details)
            sender = self._senders[row["id"]] = self._people.put(identity, self._number)
            kept = {key: details[key] for key in ("origin", "checksum", "reason", "notes", "flags")}
            same = ("id", "source", "work", "submitted_at", "late", "status")
            add(
                self._book,
                "attempts",
                **{key: row[key] for key in same},
                assignment=self._number,
                sender=sender,
                details=json.dumps(kept),
                listed_in_version_1=row["listed_at"],
            )
            arrivals[row["id"]] = row["arrival"]
            self._owners[row["id"]] = row["student"]
            # A sender under a row's earlier id is that row's, whoever version 1 gave it to.
            is_number = identity.ids and identity.ids[0][0] in LMS_SYSTEMS
            own = None if is_number else listed.get(row["source"])
            target = own or self._rows.setdefault(row["student"], sender)
            values = {loosely(value) for _, value in self._people.identities[target].ids}
            by_id = any(loosely(value) in values for _, value in identity.ids)
            self._people.were_one(target, sender, by_id=by_id)
        places: dict[str, list[int]] = defaultdict(list)
        for row in self._old("sightings"):
            places[row["place"]].append(row["attempt"])
        replaced = sorted(arrivals.keys() - {n for held in places.values() for n in held})
        for place, held in {"files that have since been replaced": replaced, **places}.items():
            download = self._add_download(place) if held else 0
            for number in held:
                seen = {"attempt": number, "arrival": arrivals[number]}
                add(self._book, "sightings", download=download, **seen)

    def _move_entries(self, setup: dict[str, Any]) -> None:
        items = (*setup["spec"]["exercises"], *setup["questions"])
        worth = {item["name"]: item["points"] for item in items}
        worth["final"] = round(sum(worth.values()), 6)
        for row in self._old("entries"):
            student = row["student"]
            is_the_students = row["kind"] == "extension" or row["item"] == "final"
            if is_the_students and self._owners.get(row["attempt"]) == student:
                identity = self._rows.get(student) or self._senders[row["attempt"]]
            else:
                ids = (("file", student),)
                unknown = Identity(ids=ids, name="", listed=False, scope=self._number)
                known = self._senders.get(row["attempt"]) or self._rows.get(student)
                identity = known or self._people.put(unknown, self._number)
            # Version 1 took no mark above the maximum, so a higher one shows that it has changed.
            has_points = row["item"] in worth and row["value"]
            same = "id change at origin kind item value comment attempt author"
            add(
                self._book,
                "entries",
                **{key: row[key] for key in same.split()},
                assignment=self._number,
                identity=identity,
                out_of=max(worth[row["item"]], float(row["value"])) if has_points else None,
            )

    def move_published(self) -> None:
        """Keep the grades as they were last written, so that any that now differs is listed."""
        for row in self._old("published"):
            for student, (score, final) in json.loads(row["state"])["grades"].items():
                if student in self._rows:
                    person = self._people.person(self._rows[student])
                    key = {"assignment": self._number}
                    add(self._book, "students", **key, person=person, id=student)
                    add(self._book, "published", **key, student=student, score=score, final=final)
