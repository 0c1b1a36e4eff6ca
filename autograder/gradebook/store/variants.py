"""The variants that were given out: their values, and who has which."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...variants import Values
from .database import Book, author_name, insert, now, signature, single


@dataclass(frozen=True)
class Draw:
    """One drawing of an assignment's variants. The gradebook may not have that assignment yet."""

    id: int
    offered: int  # whoever joins gets one of this many, the first ones
    for_all: bool  # whether one handout, of the first variant, has gone to everybody
    is_given_out: bool  # whether any student was given a variant of their own


def draw_of(book: Book, name: str) -> Draw | None:
    row = book.execute(
        "SELECT id, offered, for_all, EXISTS (SELECT 1 FROM variant_holders WHERE draw = draws.id) "
        "FROM draws WHERE name = ? AND discarded = ''",
        (name,),
    ).fetchone()
    return row and Draw(id=row[0], offered=row[1], for_all=bool(row[2]), is_given_out=bool(row[3]))


def stored_values(book: Book, name: str) -> tuple[Values, ...]:
    rows = book.execute(
        "SELECT parameters FROM draws JOIN variants ON draw = id "
        "WHERE name = ? AND discarded = '' ORDER BY number",
        (name,),
    )
    return tuple(json.loads(parameters) for (parameters,) in rows)


def put_values(book: Book, name: str, variants: Sequence[Values]) -> int:
    """Add the variants and the parameters that are new, and change none. Return the draw."""
    found = draw_of(book, name)
    draw = found.id if found else insert(book, "draws", name=name, at=now(), author=author_name())
    stored = dict(enumerate(stored_values(book, name), 1))
    for number, values in enumerate(variants, 1):
        book.execute(
            "INSERT INTO variants (draw, number, parameters) VALUES (?1, ?2, ?3) "
            "ON CONFLICT DO UPDATE SET parameters = ?3",
            (draw, number, json.dumps(values | stored.get(number, {}))),
        )
    return draw


def discard_draw(book: Book, name: str) -> None:
    update = "UPDATE draws SET discarded = ? WHERE name = ? AND discarded = ''"
    book.execute(update, (signature(), name))


def rename_draw(book: Book, old: str, new: str) -> None:
    book.execute("UPDATE draws SET name = ? WHERE name = ?", (new, old))


def put_offered(book: Book, draw: int, count: int) -> None:
    book.execute("UPDATE draws SET offered = ? WHERE id = ?", (count, draw))


def put_for_all(book: Book, draw: int) -> None:
    book.execute("UPDATE draws SET for_all = 1 WHERE id = ?", (draw,))


def put_holders(book: Book, draw: int, given: Mapping[int, int]) -> None:
    """Store the variant that each identity is given."""
    book.executemany(
        "INSERT INTO variant_holders (draw, identity, number, at) VALUES (?, ?, ?, ?)",
        ((draw, identity, number, now()) for identity, number in given.items()),
    )


_CHOICES = """variant_choices v CROSS JOIN standing_changes c ON c.id = v.change
    CROSS JOIN assignments a ON a.id = c.assignment"""
_GIVEN = """SELECT DISTINCT number FROM identities i CROSS JOIN variant_holders h
    ON h.identity = i.id WHERE draw = ? AND person = ? ORDER BY number"""


def chosen_for_person(book: Book, name: str, person: int) -> int:
    """Return the variant that staff last chose for somebody, or 0."""
    query = f"SELECT variant FROM identities i CROSS JOIN {_CHOICES}"
    condition = "WHERE v.identity = i.id AND a.name = ? AND person = ? ORDER BY v.id DESC"
    return int(single(book, f"{query} {condition}", name, person) or 0)


def chosen_for_team(book: Book, name: str, team: int) -> int:
    query = f"SELECT variant FROM {_CHOICES} WHERE a.name = ? AND identity = ? ORDER BY v.id DESC"
    return int(single(book, query, name, team) or 0)


def held_by(book: Book, name: str, person: int) -> list[int]:
    """List somebody's variants. They have several if two ids that were given one are theirs."""
    if chosen := chosen_for_person(book, name, person):
        return [chosen]
    draw = draw_of(book, name)
    return [number for (number,) in book.execute(_GIVEN, (draw.id, person))] if draw else []


def held_by_team(book: Book, name: str, team: int) -> int:
    """Return a formed team's variant, or 0. It is that of its first member who had one."""
    if chosen := chosen_for_team(book, name, team):
        return chosen
    draw = draw_of(book, name)
    query = "SELECT number FROM variant_holders WHERE identity = ? AND draw = ?"
    if kept := draw and single(book, query, team, draw.id):
        return int(kept)
    seated = book.execute(
        "SELECT person FROM seats s CROSS JOIN identities i ON i.id = s.identity "
        "WHERE team = ? ORDER BY s.id",
        (team,),
    ).fetchall()
    return next((number for (person,) in seated for number in held_by(book, name, person)), 0)


def keep_team_variant(book: Book, name: str, team: int) -> None:
    """Store a formed team's variant, so that nothing which befalls its first member moves it."""
    draw = draw_of(book, name)
    if not (draw and draw.is_given_out) or chosen_for_team(book, name, team):
        return
    query = "SELECT 1 FROM variant_holders WHERE identity = ? AND draw = ?"
    number = held_by_team(book, name, team)
    if 0 < number <= len(stored_values(book, name)) and not single(book, query, team, draw.id):
        put_holders(book, draw.id, {team: number})


def holders_of(book: Book, name: str, number: int) -> list[int]:
    """List the people who have a variant."""
    rows = book.execute(
        "SELECT person FROM draws d CROSS JOIN variant_holders h ON h.draw = d.id "
        "CROSS JOIN identities i ON i.id = h.identity "
        "WHERE d.name = ?1 AND discarded = '' AND number = ?2 "
        f"UNION SELECT person FROM {_CHOICES} CROSS JOIN identities i ON i.id = v.identity "
        "WHERE a.name = ?1 AND variant = ?2",
        (name, number),
    ).fetchall()
    return [person for (person,) in rows if person and number in held_by(book, name, person)]


def count_holders(book: Book, draw: int) -> Counter[int]:
    """Count those who were given each variant, less any who have left the course."""
    rows = book.execute(
        "SELECT number, count(*) FROM variant_holders h CROSS JOIN identities i "
        "ON i.id = h.identity CROSS JOIN people p ON p.id = person "
        "WHERE draw = ? AND enrolled IS NOT 0 GROUP BY number",
        (draw,),
    )
    return Counter(dict(map(tuple, rows)))


def held_under_lost_id(book: Book, draw: int, identity: int) -> int:
    """Return the variant that somebody of this id had on a roster which was taken back, or 0."""
    query = """SELECT number FROM variant_holders h CROSS JOIN identities i ON i.id = h.identity
        CROSS JOIN ids old ON old.identity = i.id
        CROSS JOIN ids new ON (new.system, new.value) = (old.system, old.value)
        WHERE draw = ? AND person IS NULL AND new.identity = ? ORDER BY h.rowid DESC"""
    return int(single(book, query, draw, identity) or 0)


def touch_assignments_with_variants(book: Book) -> None:
    """Have every grade worked out again in each assignment that has variants.

    A team's variant and a flag that names a variant's holders depend on other people's rows.
    """
    book.execute("UPDATE assignments SET revision = revision + 1 WHERE variants != '[]'")
