"""Storing a roster. One for the whole course is proposed first, to see what it would change."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...errors import TwoWayError, UserError
from ...intake.roster import Roster
from ...intake.submission import MOODLE
from ..store.attempts import stored_time
from ..store.database import Book, author_name, insert, now, single, transaction
from .accounts import undisputed
from .class_list import Member, members, members_ever
from .decisions import Pair, as_pair
from .directory import Directory, Matching, read_directory
from .identity import ACCOUNT, Identity, of_roster, person_with, put_identity, read_identities
from .matching import match
from .persons import update_people
from .sections import moves_by_person, section_in_force

PROPOSED = "proposed"
APPLIED = "applied"

FROM_THE_LMS = "from the LMS"
FROM_LAUNCHES = "of those who have come from the LMS"
"""These stand in the place of a file's name."""

_COUNT_ACCOUNTS = f"""UPDATE lms_accounts SET counts = 1, latest = l.identity
    FROM listings l CROSS JOIN ids own ON (own.identity, own.system) = (l.identity, '{ACCOUNT}')
    CROSS JOIN aliases a ON a.alias = own.value
    WHERE l.roster = ? AND a.identity = lms_accounts.identity"""


class Listing(NamedTuple):
    """What a roster says of somebody, beside who they are."""

    section: str
    time: str


class StoredRoster(NamedTuple):
    id: int
    place: str
    at: str


@dataclass(frozen=True)
class Proposal:
    """A roster of the course that is not applied yet, and what would change."""

    id: int
    place: str
    size: int
    joiners: list[str]
    leavers: list[str]
    changes: list[str]
    questions: list[Pair]
    likely: list[Pair] = field(default_factory=list)  # those of them that one press can answer
    recognised: list[int] = field(default_factory=list)  # an LMS's rows of present students
    nameless: int = 0  # how many of an LMS's users it has with no name
    listings: dict[int, Listing] = field(default_factory=dict)  # as they would be applied

    @property
    def changes_nothing(self) -> bool:
        return not (self.joiners or self.leavers or self.changes or self.questions)


def listings_of(book: Book, roster: Roster, assignment: int = 0) -> dict[int, Listing]:
    """Store the identities of a roster's rows, and return its listings by those."""
    return {
        put_identity(book, identity): Listing(row.section, stored_time(row.submitted_at))
        for row, identity in zip(roster.people, of_roster(roster, assignment), strict=True)
    }


def add_roster(
    book: Book, place: str, listings: dict[int, Listing], state: str, download: int | None = None
) -> int:
    how = {"place": place, "at": now(), "author": author_name(), "state": state}
    roster = insert(book, "rosters", download=download, **how)
    book.executemany(
        "INSERT INTO listings (roster, identity, section, time) VALUES (?, ?, ?, ?)",
        ((roster, identity, *listing) for identity, listing in listings.items()),
    )
    return roster


def stored_listings(book: Book, roster: int | None) -> dict[int, Listing]:
    rows = book.execute("SELECT identity, section, time FROM listings WHERE roster = ?", (roster,))
    return {identity: Listing(section, time) for identity, section, time in rows}


def propose(book: Book, roster: Roster, place: str) -> Proposal:
    """Put a roster forward, in place of any that was. Nobody is affected by that."""
    if roster.lms == MOODLE:  # Its own numbers hold in one assignment alone.
        roster = _without_participants(roster)
    with transaction(book):
        return propose_listings(book, listings_of(book, roster), place)


def propose_listings(book: Book, listings: dict[int, Listing], place: str) -> Proposal:
    with transaction(book):
        discard_proposal(book)
        add_roster(book, place, listings, PROPOSED)
        found = proposal(book)
    assert found
    return found


def _without_participants(roster: Roster) -> Roster:
    rows = [replace(row, ids=row.ids[1:] or row.ids, group="") for row in roster.people]
    return replace(roster, people=rows, lms="")


def discard_proposal(book: Book) -> None:
    with transaction(book):
        book.execute("UPDATE rosters SET state = 'discarded' WHERE state = ?", (PROPOSED,))


def waiting_place(book: Book) -> str:
    """Say where the proposed roster is from, if there is one."""
    return str(single(book, "SELECT place FROM rosters WHERE state = ?", PROPOSED) or "")


def proposal(book: Book) -> Proposal | None:
    """Match the proposed roster, if there is one, and store nothing."""
    row = book.execute("SELECT id, place FROM rosters WHERE state = ?", (PROPOSED,)).fetchone()
    if row is None:
        return None
    listings = stored_listings(book, row["id"])
    rows = read_identities(book, "SELECT identity FROM listings WHERE roster = ?", row["id"])
    directory = read_directory(book)
    in_force = directory.course_roster or {}
    asked_before = match(directory, ()).questions
    directory.add_roster(rows, directory.classes)
    directory.rostered.clear()
    directory.rostered.update({number: set(directory.classes) for number in rows})
    matching = match(directory, [number for number in rows if person_with(book, number) is None])
    accounts = [number for number in rows if rows[number].account]
    of_accounts = {matching.person[number] for number in accounts}
    if of_accounts:
        listings = _as_files_have_them(book, listings, directory, matching, in_force)
        rows = {number: directory.identities[number] for number in listings}
    questions = [
        q
        for q in matching.questions
        if q not in asked_before
        or (directory.identities[q.first].account and matching.person[q.first] in of_accounts)
    ]
    present = {matching.person[member.identity]: member for member in members(book)}
    coming = {matching.person[number]: number for number in rows}
    moves = moves_by_person(book, matching.person)
    sections = {p: section_in_force(listings[n].section, moves.get(p)) for p, n in coming.items()}
    changes = [
        f"{present[person]}: {text}"
        for person, number in coming.items()
        if person in present
        and (text := _differences(present[person], rows[number], sections[person]))
    ]
    who = directory.identities
    changes += [f"{who[j.first]} is not {who[j.second]} after all" for j in matching.overruled]
    return Proposal(
        id=row["id"],
        place=row["place"],
        size=len(rows),
        joiners=[str(rows[number]) for person, number in coming.items() if person not in present],
        leavers=[str(member) for person, member in present.items() if person not in coming],
        changes=changes,
        questions=[as_pair(book, q) for q in questions],
        likely=[as_pair(book, q) for q in undisputed(directory, matching) if q in questions],
        recognised=[number for number in accounts if matching.person[number] in present],
        nameless=sum(bool(each.account and not each.name) for each in rows.values()),
        listings=listings,
    )


def _as_files_have_them(
    book: Book,
    accounts: Collection[int],
    directory: Directory,
    matching: Matching,
    sections: dict[int, str],
) -> dict[int, Listing]:
    """An LMS says who is in the course. Whoever a file has listed keeps that row and section."""
    known = {matching.person[member.identity]: member for member in members_ever(book)}
    listings = {}
    for person, number in {matching.person[n]: n for n in accounts}.items():
        member = known.get(person)
        row = directory.identities[member.identity] if member else None
        if member and row and row.listed and not row.account:
            listings[member.identity] = Listing(sections.get(member.identity, member.section), "")
        else:
            listings[number] = Listing("", "")
    return listings


def _differences(member: Member, then: Identity | Member, section: str) -> str:
    facts = (
        ("id", member.id, then.id),
        ("name", member.name, then.name),
        ("address", member.email, then.contact if isinstance(then, Identity) else then.email),
        ("section", member.section, section),
    )
    return ", ".join(
        f"{what} {old or 'none'} -> {new or 'none'}" for what, old, new in facts if old != new
    )


def apply_proposal(book: Book, number: int) -> Proposal:
    """Make the proposed roster that of the course and of all its assignments."""
    with transaction(book):
        found = proposal(book)
        if found is None or found.id != number:
            raise UserError("That roster has been applied or replaced meanwhile. Look again.")
        if found.questions:
            raise UserError("The roster has a question, so nothing has changed. Answer it first.")
        listings = found.listings
        book.execute(_COUNT_ACCOUNTS, (number,))
        newest = single(book, "SELECT max(id) FROM standing_rosters")
        current = course_roster(book)
        if not (current and current.id == newest and stored_listings(book, newest) == listings):
            # It takes the next number, since the newest roster is the one in force.
            add_roster(book, found.place, listings, APPLIED)
        discard_proposal(book)
        update_people(book)
    return found


def course_roster(book: Book) -> StoredRoster | None:
    """Return the last roster that was applied to the whole course."""
    row = book.execute(
        "SELECT id, place, at FROM standing_rosters WHERE download IS NULL ORDER BY id DESC"
    ).fetchone()
    return StoredRoster(*row) if row else None


def take_back_roster(book: Book, number: int | None = None) -> Proposal:
    """Let the course's roster count no longer, as if it had never been given. Say what changed."""
    with transaction(book):
        if (current := course_roster(book)) is None:
            raise TwoWayError(
                "The course has no roster of its own to take back.",
                by_command="One that came with a download goes with it, by `ltgrade undo`.",
            )
        if number not in (None, current.id):
            raise UserError("That roster has been taken back or replaced meanwhile. Look again.")
        before = {member.person: member for member in members(book)}
        book.execute("UPDATE rosters SET state = 'discarded' WHERE id = ?", (current.id,))
        update_people(book)
        _keep_those_who_launched(book, current.id)
        after = {member.person: member for member in members(book)}
    return Proposal(
        id=current.id,
        place=current.place,
        size=len(after),
        joiners=[str(member) for person, member in after.items() if person not in before],
        leavers=[str(member) for person, member in before.items() if person not in after],
        changes=[
            f"{before[person]}: {text}"
            for person, member in after.items()
            if person in before and (text := _differences(before[person], member, member.section))
        ],
        questions=[],
    )


def _keep_those_who_launched(book: Book, taken_back: int) -> None:
    """Keep on the roster those who joined it from the LMS, when the one before comes back.

    They were added to a roster by their own launches, and not by whoever gave it.
    """
    add = """INSERT OR IGNORE INTO listings (roster, identity, section, time, added)
        SELECT ?, l.identity, '', '', added FROM listings l
        JOIN identities i ON i.id = l.identity JOIN people p ON p.id = i.person
        WHERE roster = ? AND added != '' AND NOT enrolled"""
    if (current := course_roster(book)) and book.execute(add, (current.id, taken_back)).rowcount:
        update_people(book)


def adopt_roster(book: Book) -> None:
    """Give a course with no roster of its own the newest of any assignment, if there is one."""
    with transaction(book):
        newest = "SELECT * FROM standing_rosters ORDER BY download IS NULL DESC, id DESC"
        row = book.execute(newest).fetchone()
        if row and row["download"]:
            listings = stored_listings(book, row["id"])
            untimed = {number: each._replace(time="") for number, each in listings.items()}
            add_roster(book, row["place"], untimed, APPLIED)
            update_people(book)


def joined_at(book: Book) -> dict[int, str]:
    """Tell when each student was first on a roster, for those who were not on the first one.

    A roster that lists none of today's students was another class's, and is passed over.
    """
    rows = book.execute(
        "SELECT person, min(r.id), at, added FROM standing_rosters r "
        "JOIN listings l ON roster = r.id JOIN identities i ON i.id = l.identity "
        "JOIN people p ON p.id = person WHERE enrolled AND place != ? GROUP BY person",
        (FROM_LAUNCHES,),
    ).fetchall()
    first = min((roster for _, roster, _, _ in rows), default=None)
    return {person: added or at for person, roster, at, added in rows if added or roster != first}
