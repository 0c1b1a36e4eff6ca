"""The people that version 3 had last worked out become rows, with the joins that explain them."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from ..common import LMS_SYSTEMS, Book, Groups, add, loosely, spellings


def add_identity(book: Book, ids: Any, name: str, **columns: Any) -> int:
    defaults = {"listed": False, "moodle_group": ""}
    number = add(book, "identities", name=name, **defaults | columns)
    for position, (system, value) in enumerate(ids):
        add(book, "ids", identity=number, position=position, system=system, value=value)
    aliases = {value for _, value in ids} or {name}
    if ids and ids[0][0] in LMS_SYSTEMS:
        aliases.add(f"{ids[0][0].split()[0]}:{ids[0][1]}")
    if ids and ids[0][0] == "Moodle" and columns.get("listed"):
        aliases.add(f"Participant {ids[0][1]}")
    for alias in set(map(loosely, aliases)):
        add(book, "aliases", alias=alias, identity=number)
    return number


def move_people(book: Book) -> None:
    people: dict[int, dict[int, Any]] = defaultdict(dict)
    for number, text, person in book.execute("SELECT id, identity, person FROM old_identities"):
        ids, name, listed, scope, group = json.loads(text)
        columns = {"listed": listed, "scope": scope or None, "moodle_group": group}
        add_identity(book, ids, name, id=number, person=person, **columns)
        if person:
            people[person][number] = (ids, name)
    for person in people:
        add(book, "people", id=person, role="student", first_identity=person, identity=person)
    groups = Groups()

    def join(first: int, second: int, how: str, made_by: int | None = None) -> None:
        if groups.join(first, second):
            add(book, "joins", first=first, second=second, how=how, made_by=made_by)

    person_of = {number: person for person, own in people.items() for number in own}
    by_name = []
    for row in book.execute("SELECT * FROM old_joins ORDER BY id").fetchall():
        ends = {"first": row["first"], "second": row["second"]}
        is_in_force = person_of.get(row["first"], 0) == person_of.get(row["second"])
        if row["kind"] != "name":
            made = add(
                book, "decisions", kind=row["kind"], **ends, at=row["at"], author=row["author"]
            )
            if row["kind"] == "link" and is_in_force:
                join(row["first"], row["second"], "staff", made)
        elif is_in_force:
            by_name.append((row["first"], row["second"]))
    for own in people.values():
        for first, second in _with_an_id_in_common(own):
            join(first, second, "id")
    for first, second in by_name:
        join(first, second, "name")
    for person, own in people.items():
        for number in own:
            join(person, number, "likely id")


def _with_an_id_in_common(own: dict[int, Any]) -> Iterator[tuple[int, int]]:
    """Yield pairs of one person's identities, with those first whose names agree."""

    def agree(pair: tuple[int, int]) -> bool:
        return bool(spellings(own[pair[0]][1]) & spellings(own[pair[1]][1]))

    for pair in sorted(combinations(own, 2), key=lambda pair: not agree(pair)):
        for system, value in own[pair[0]][0]:
            for other_system, other in own[pair[1]][0]:
                # An LMS's number is only likely to be the same as a plain one.
                kinds = {system in LMS_SYSTEMS, other_system in LMS_SYSTEMS}
                is_sure = len(kinds) == 1 or "file" in (system, other_system) or agree(pair)
                if loosely(value) == loosely(other) and is_sure:
                    yield pair


def move_links(book: Book) -> None:
    """A member of staff was only a name on a link. They become a person with a role."""
    staff: dict[str, int] = {}
    for row in book.execute("SELECT * FROM old_links ORDER BY id").fetchall():
        identity = row["identity"]
        if identity is None:
            key = f"{'owner' if row['role'] == 'owner' else 'staff'} {row['name']}"
            if key not in staff:
                staff[key] = number = add_identity(book, [("staff", key)], row["name"])
                person = add(
                    book, "people", role=row["role"], first_identity=number, identity=number
                )
                book.execute("UPDATE identities SET person = ? WHERE id = ?", (person, number))
            identity = staff[key]
            book.execute("UPDATE people SET role = ? WHERE identity = ?", (row["role"], identity))
        same = {key: row[key] for key in ("id", "digest", "at", "author", "revoked")}
        add(book, "links", **same, identity=identity)


def move_rosters(book: Book) -> None:
    """The course's rosters come first, so that each assignment keeps the class that it had."""
    rows = book.execute(
        "SELECT * FROM old_downloads WHERE id IN (SELECT download FROM old_listings) "
        "ORDER BY assignment != 0, id"
    )
    for row in rows.fetchall():
        same = {key: row[key] for key in ("place", "at", "author")}
        download = row["id"] if row["assignment"] else None
        book.execute(
            "INSERT INTO listings (roster, identity, section, time) "
            "SELECT ?, identity, '', time FROM old_listings WHERE download = ? ORDER BY rowid",
            (add(book, "rosters", **same, download=download, state="applied"), row["id"]),
        )
