"""Finding who is to be erased, with every identity that was ever theirs."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from ...errors import UserError
from ...text import printable, suggest
from ..people.identity import OF_ONE_ASSIGNMENT, STAFF, TEAM, Identity, loose, read_identities
from ..people.names import name_keys, within
from ..store.database import Book, single
from .traces import Traces, all_traces, likely_traces, sure_traces

# Those that are somebody's, and not a team's.
_INDIVIDUALS = f"""SELECT id FROM identities WHERE id NOT IN (SELECT identity FROM teams)
    AND id NOT IN (SELECT identity FROM ids WHERE system = '{TEAM}')"""


class NoSuchStudent(UserError):
    """The gradebook has nobody of that id. They may have been erased."""


@dataclass(frozen=True)
class Whom:
    """One student, as the gradebook has ever known them."""

    person: int | None  # None if they were only in a roster or a download that no longer counts
    identity: int  # the one that names them
    own: dict[int, Identity]
    others: dict[int, Identity]  # everybody else's, the staff's too

    @property
    def named(self) -> Identity:
        return self.own[self.identity]

    @property
    def numbers(self) -> str:
        """Return their identities, for `json_each`."""
        return json.dumps(list(self.own))

    @cached_property
    def sure(self) -> Traces:
        return sure_traces(self.own.values(), self.others.values())

    @cached_property
    def likely(self) -> Traces:
        return likely_traces(self.own.values(), self.others.values())

    @cached_property
    def possible(self) -> Traces:
        return all_traces(self.own.values())

    @cached_property
    def ids(self) -> set[str]:
        """Return the ids that are nobody else's."""
        return _ids(self.own.values()) - _ids(self.others.values())

    def __str__(self) -> str:
        return str(self.named)


def _ids(identities: Collection[Identity]) -> set[str]:
    return {text for each in identities for text in (each.id, *(value for _, value in each.ids))}


def find_whom(book: Book, text: str) -> Whom:
    """Find the one student with an id or an address, on the roster or not."""
    text = printable(text).strip()
    everyone = read_identities(book, _INDIVIDUALS)
    students = {number: each for number, each in everyone.items() if each.system != STAFF}
    rows = book.execute("SELECT identity FROM aliases WHERE alias = ?", (loose(text),))
    called = [number for (number,) in rows if number in students]
    if not called:
        labelled = book.execute("SELECT identity FROM students WHERE label = ?", (text,))
        called = [number for (number,) in labelled if number in students]
    if text[:1] == "@" and text[1:].isdecimal() and int(text[1:]) in students:
        called = [int(text[1:])]
    people = _people(book)
    found: list[Whom] = []
    for number in sorted(called, key=lambda number: number not in people):
        if not any(number in each.own for each in found):
            found.append(_whom(book, number, everyone))
    if len(found) > 1:
        choices = "; ".join(f"@{each.identity} for {each}" for each in found)
        raise UserError(f"{text!r} fits several people. Give one of these in its place: {choices}.")
    if not found:
        known = {each.id for each in students.values()}
        advice = suggest(text, known, "Give an id or an address from the roster.")
        raise NoSuchStudent(f"The gradebook has no student {text!r}. {advice}")
    return found[0]


def whom_like(book: Book, whom: Whom) -> list[Whom]:
    """Find somebody in another term's gradebook."""
    everyone = read_identities(book, _INDIVIDUALS)
    found: list[Whom] = []
    for number, identity in everyone.items():
        is_new = identity.system != STAFF and not any(number in each.own for each in found)
        if is_new and any(_has_the_id_of(identity, own) for own in whom.own.values()):
            found.append(_whom(book, number, everyone))
    return found


def _people(book: Book) -> dict[int, int]:
    rows = book.execute("SELECT id, person FROM identities WHERE person IS NOT NULL")
    return dict(map(tuple, rows))


def _whom(book: Book, number: int, everyone: dict[int, Identity]) -> Whom:
    """Add to a person's identities each that no longer counts, and can be nobody else's."""
    people = _people(book)
    person = people.get(number)
    own = {n: e for n, e in everyone.items() if n == number or (person and people.get(n) == person)}
    students = {n: each for n, each in everyone.items() if each.system != STAFF}
    living = [each for n, each in students.items() if n in people and n not in own]
    loose_ones = {n: each for n, each in students.items() if n not in people and n not in own}
    for is_same in (_has_the_id_of, _has_the_name_of, _has_the_id_of):
        for n, identity in loose_ones.items():
            if any(is_same(identity, each) for each in own.values()) and not any(
                is_same(identity, each) or _has_the_id_of(identity, each) for each in living
            ):
                own[n] = identity
    return Whom(
        person=person,
        identity=single(book, "SELECT identity FROM people WHERE id = ?", person) or number,
        own=own,
        others={n: each for n, each in everyone.items() if n not in own},
    )


def _has_the_id_of(first: Identity, second: Identity) -> bool:
    """Another class may number its students as this one does, so the names must agree."""
    if first.email and first.email.casefold() == second.email.casefold():
        return True
    if _lasting_ids(first).isdisjoint(_lasting_ids(second)):
        return False
    return not (first.name and second.name) or within(first.name, second.name)


def _lasting_ids(identity: Identity) -> set[str]:
    return {loose(value) for system, value in identity.ids if system not in OF_ONE_ASSIGNMENT}


def _has_the_name_of(first: Identity, second: Identity) -> bool:
    have_addresses = first.email and second.email
    return not have_addresses and bool(name_keys(first.name) & name_keys(second.name))


def possible_doubles(book: Book, whom: Whom) -> list[Identity]:
    """List those of whom the gradebook is still asking whether they are this student."""
    rows = book.execute(
        "SELECT iif(first = value, second, first) FROM questions, json_each(?) "
        "WHERE open AND value IN (first, second)",
        (whom.numbers,),
    )
    return list(dict.fromkeys(whom.others[n] for (n,) in rows if n in whom.others))
