"""The work of a formed team, which is all that it or any of its present members has handed in.

Each member gets the same attempts, as the team's, with the same marks. Nothing is moved in the
gradebook, so what a student handed in by themselves goes with them if they leave.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..store.attempts import Attempt, ListedTime
from ..store.changes import about_attempts
from ..store.database import Book
from ..store.entries import GivenMark, OwnEntry


@dataclass(frozen=True)
class Holdings:
    """What is stored of one person's work."""

    person: int
    attempts: Sequence[Attempt]
    listed_times: Sequence[ListedTime]


def pooled(team: int, person: int, members: Sequence[Holdings]) -> Holdings:
    """Give one member the attempts of all, in order of arrival."""
    attempts = {
        each.id: each
        if each.sender == team
        else replace(each, sender=team, sent_by=each.sender, holder=member.person)
        for member in sorted(members, key=lambda member: member.person)
        for each in member.attempts
    }
    return Holdings(
        person=person,
        attempts=sorted(attempts.values(), key=lambda each: each.arrival),
        listed_times=[
            replace(t, holder=each.person) for each in members for t in each.listed_times
        ],
    )


def with_shared_entries(
    book: Book, own: Sequence[OwnEntry], attempts: Sequence[Attempt]
) -> list[OwnEntry]:
    """Add what was entered for these attempts while they were a team's, or one member's."""
    by_id = {each.id: each for each in attempts}
    entered = about_attempts(book, by_id) if attempts else []
    query = "SELECT team FROM json_each(?) CROSS JOIN formed_teams ON team = value"
    identities = json.dumps([entry.identity for _, entry in entered])
    teams = {team for (team,) in book.execute(query, (identities,))}
    shared = [
        (by_id[attempt], entry)
        for attempt, entry in entered
        if not (isinstance(entry, GivenMark) and (entry.alone or entry.is_the_students))
        and entry.identity in (*teams, by_id[attempt].sent_by)
    ]
    replaced = {(entry.change, entry) for _, entry in shared}
    entries = [entry for entry in own if (entry.change, entry) not in replaced]
    entries += [replace(entry, identity=attempt.sender) for attempt, entry in shared]
    return sorted(entries, key=lambda entry: entry.change)
