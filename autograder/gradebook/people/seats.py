"""Teams that students or staff have formed, as against those that a download shows.

Such a team keeps its identity, and so its draft, attempts and marks, while members come and go.
Its members are those whose last `Seat` names it.
"""

import secrets
import sqlite3
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from ..store.database import Book, insert, single
from .directory import Directory
from .identity import TEAM, Identity, add_identity
from .names import id_and_name
from .teams import put_team

# No two of these look alike.
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
_CODE_LENGTH = 8
_TEAMS = """SELECT team, name, code, EXISTS (SELECT 1 FROM team_members WHERE team = f.team)
    FROM formed_teams f"""
_SEATS = """FROM seats s CROSS JOIN standing_changes c ON c.id = s.change
    CROSS JOIN identities i ON i.id = s.identity"""


@dataclass(frozen=True)
class FormedTeam:
    identity: int
    name: str
    code: str  # lets a student join, and is "" for a team that staff made
    has_members: bool


def add_team(book: Book, assignment: int, name: str = "", with_code: bool = False) -> int:
    """Store a team with no members, and return its identity. With no `name`, it gets a number."""
    team = add_identity(book, Identity(ids=((TEAM, secrets.token_hex(8)),), assignment=assignment))
    put_team(book, assignment, team, ())
    taken = {each.name.casefold() for each in formed_teams(book, assignment).values()}
    numbered = (f"Team {number}" for number in range(1, len(taken) + 2))
    name = name or next(each for each in numbered if each.casefold() not in taken)
    insert(book, "formed_teams", team=team, name=name, code=_new_code() if with_code else "")
    return team


def _new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))


def renew_code(book: Book, team: int) -> None:
    update = "UPDATE formed_teams SET code = ? WHERE team = ? AND code != ''"
    book.execute(update, (_new_code(), team))


def formed_teams(book: Book, assignment: int) -> dict[int, FormedTeam]:
    """List an assignment's teams by identity, oldest first, also those that have emptied."""
    rows = book.execute(
        f"{_TEAMS} CROSS JOIN teams ON identity = team WHERE assignment = ? ORDER BY team",
        (assignment,),
    )
    return {row["team"]: _team(row) for row in rows}


def _team(row: sqlite3.Row) -> FormedTeam:
    return FormedTeam(identity=row[0], name=row[1], code=row[2], has_members=bool(row[3]))


def formed_team(book: Book, team: int | None) -> FormedTeam | None:
    row = book.execute(f"{_TEAMS} WHERE team = ?", (team,)).fetchone()
    return _team(row) if row else None


def has_teams(book: Book, assignment: int) -> bool:
    """Tell whether anybody is in a team, of whichever kind."""
    query = "SELECT 1 FROM students WHERE assignment = ? AND team IS NOT NULL"
    return bool(single(book, query, assignment))


def seat_members(book: Book, directory: Directory, people: dict[int, int]) -> None:
    """Give each formed team its members, in the directory and in the gradebook."""
    last = {}
    for assignment, identity, team in book.execute(
        f"SELECT assignment, s.identity, team {_SEATS} ORDER BY s.id"
    ):
        if identity in people:
            last[assignment, people[identity]] = (identity, team)
    members = defaultdict(list)
    for identity, team in last.values():
        members[team].append(identity)
    stored = defaultdict(set)
    for team, identity in book.execute("SELECT team, identity FROM team_members"):
        stored[team].add(identity)
    for assignment, known in directory.classes.items():
        known.formed = list(formed_teams(book, assignment))
        for team in known.formed:
            directory.teams[team] = members[team]
            if stored[team] != set(members[team]):
                put_team(book, assignment, team, members[team])


@dataclass(frozen=True)
class FormerMember:
    """Somebody who was in a team, and so could read its draft."""

    person: int
    id: str
    name: str
    time: datetime  # of their leaving

    def __str__(self) -> str:
        return id_and_name(self.id, self.name)


def former_members(book: Book, assignment: int, team: int) -> list[FormerMember]:
    """List those who have left a team, by whatever means, with the time at which they did."""
    rows = book.execute(
        """SELECT st.person, label, st.name, coalesce(
                (SELECT at FROM changes WHERE undoes = max_change),
                (SELECT min(c.at) FROM identities own CROSS JOIN seats s ON s.identity = own.id
                    CROSS JOIN changes c ON c.id = s.change
                    WHERE own.person = st.person AND c.assignment = ?1 AND c.id > max_change),
                (SELECT at FROM changes WHERE id = max_change))
        FROM (SELECT person, max(change) AS max_change FROM seats
            CROSS JOIN identities i ON i.id = identity WHERE team = ?2 GROUP BY person) sat
        CROSS JOIN students st ON (st.assignment, st.person) = (?1, sat.person)
        WHERE st.team IS NOT ?2 ORDER BY max_change""",
        (assignment, team),
    )
    return [
        FormerMember(person=person, id=label, name=name, time=datetime.fromisoformat(time))
        for person, label, name, time in rows
    ]
