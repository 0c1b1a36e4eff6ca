"""Teams: the groups that Gradescope lists, and those that a Moodle worksheet shows."""

import html
from collections.abc import Iterable, Mapping

from ...intake.spreadsheets import squash
from ...intake.submission import MOODLE
from ..store.database import Book, single
from .identity import TEAM, Identity, get_identity, put_identity


def group_keys(group: str) -> set[str]:
    """Spell a worksheet's group as a download may, which escapes it and drops its punctuation."""
    return {squash(group), squash(html.escape(group, quote=False))}


def moodle_groups(
    identities: Mapping[int, Identity], lists: Mapping[int, set[int]]
) -> dict[int, list[int]]:
    """Find the senders that are groups, and their members by each participant's latest listing.

    A download names a group as it does a person, so only a worksheet can tell. Two groups whose
    names differ only in punctuation cannot be told apart in it, and get no members.
    """
    moodle = {n: each for n, each in identities.items() if each.system == MOODLE}
    listed = sorted((max(lists[n], default=0), n) for n in moodle if moodle[n].listed)
    latest = {(moodle[n].assignment, moodle[n].id): n for _, n in listed}
    members: dict[tuple[int, str], list[int]] = {}
    for _, number in listed:
        row = moodle[number]
        for key in group_keys(row.group) if row.group else ():
            group = members.setdefault((row.assignment, key), [])  # It may have emptied since.
            if latest[row.assignment, row.id] == number:
                group.append(number)
    groups = {}
    for number, sender in moodle.items():
        found = members.get((sender.assignment, squash(sender.name)))
        if found is not None and not sender.listed:
            groups[number] = found if len({moodle[n].group for n in found}) == 1 else []
    return groups


def team_of(book: Book, assignment: int, members: Iterable[int]) -> int:
    """Return the identity of the team that has just these members, and store it if it is new."""
    members = sorted(set(members))
    names = (get_identity(book, member) for member in members)
    identity = Identity(
        ids=((TEAM, "+".join(map(str, members))),),
        name=", ".join(each.name or each.id for each in names),
        assignment=assignment,
    )
    team = put_identity(book, identity)
    put_team(book, assignment, team, members)
    return team


def uploading_team(book: Book, assignment: int, person: int) -> int | None:
    """Return the team that a student's upload is for, less any who have left that team since."""
    rows = book.execute(
        "SELECT s.team, m.identity, mate.person, mate.team IS s.team FROM students s "
        "CROSS JOIN team_members m ON m.team = s.team CROSS JOIN identities i ON i.id = m.identity "
        "CROSS JOIN students mate ON (mate.assignment, mate.person) = (s.assignment, i.person) "
        "WHERE s.assignment = ? AND s.person = ?",
        (assignment, person),
    ).fetchall()
    staying = {mate: member for _, member, mate, stays in rows if stays}
    if rows and all(stays for *_, stays in rows):
        return int(rows[0]["team"])
    return team_of(book, assignment, staying.values()) if len(staying) > 1 else None


def has_uploaded(book: Book, assignment: int, person: int) -> bool:
    """Tell whether a student or their team has handed in on the site, even if it was taken back."""
    query = """SELECT 1 FROM owners o
        CROSS JOIN attempts a ON (a.assignment, a.sender) = (o.assignment, o.identity)
        CROSS JOIN uploads u ON u.attempt = a.id WHERE (o.assignment, o.person) = (?, ?)"""
    return bool(single(book, query, assignment, person))


def people_behind(book: Book, identity: int) -> list[int]:
    """List the members of a team, or the one person whose an identity is."""
    if person := single(book, "SELECT person FROM identities WHERE id = ?", identity):
        return [person]
    rows = book.execute(
        "SELECT DISTINCT person FROM team_members m CROSS JOIN identities i ON i.id = m.identity "
        "WHERE team = ? AND person IS NOT NULL",
        (identity,),
    )
    return [person for (person,) in rows]


def put_team(book: Book, assignment: int, team: int, members: Iterable[int]) -> None:
    add = "INSERT OR IGNORE INTO teams (identity, assignment) VALUES (?, ?)"
    book.execute(add, (team, assignment))
    book.execute("DELETE FROM team_members WHERE team = ?", (team,))
    add = "INSERT INTO team_members (team, identity) VALUES (?, ?)"
    book.executemany(add, ((team, member) for member in members))
