"""Deleting one student's rows, once all that others share with them has been made those others'."""

import json
from collections import defaultdict

from ..people.identity import TEAM, get_identity, loose
from ..store.assignments import numbers_by_name
from ..store.database import Book
from .tables import references, references_to_people
from .traces import ERASED
from .whom import Whom

_OWN = "(SELECT value FROM json_each(:own))"
_THEIR_ATTEMPTS = f"(SELECT id FROM attempts WHERE sender IN {_OWN})"
_THEIR_DECISIONS = f"SELECT id FROM decisions WHERE (first IN {_OWN} OR second IN {_OWN})"
_EVER_IN_TEAMS = """(SELECT team, identity FROM team_members
    UNION SELECT team, identity FROM seats WHERE team IS NOT NULL
    UNION SELECT owner, author FROM draft_edits WHERE owner != author)"""
_NEWEST_THAT_STAYS = f"(SELECT max(id) FROM attempts WHERE id < newest AND sender NOT IN {_OWN})"

# Each of these keeps a row of somebody else's from going with a row that it refers to.
_LETTING_GO = (
    f"UPDATE draft_edits SET author = owner WHERE author IN {_OWN} AND origin != 'refused'",
    """UPDATE runs SET person = mate.person FROM attempts a JOIN students mate ON team = sender
        WHERE a.id = attempt AND runs.person IS :person AND mate.person != runs.person""",
    f"UPDATE people SET first_identity = identity WHERE first_identity IN {_OWN}",
    f"""UPDATE published_grades SET person = i.person FROM identities i
        WHERE i.id = identity AND i.person IS NOT NULL AND published_grades.person IN
        (SELECT id FROM people WHERE id IS :person OR identity IN {_OWN})""",
    f"""UPDATE marks SET attempt = NULL
        WHERE attempt IN {_THEIR_ATTEMPTS} AND (item = 'final' OR excused)""",
    f"UPDATE drops SET newest = {_NEWEST_THAT_STAYS} WHERE newest IN {_THEIR_ATTEMPTS}",
    f"""UPDATE choices SET newest = coalesce({_NEWEST_THAT_STAYS}, attempt)
        WHERE newest IN {_THEIR_ATTEMPTS}""",
    f"""UPDATE joins SET ended = 0, ended_by = NULL
        WHERE ended_by IN ({_THEIR_DECISIONS} AND undone != '')""",
    f"UPDATE joins SET ended_by = NULL WHERE ended_by IN ({_THEIR_DECISIONS})",
    f"UPDATE joins SET made_by = NULL WHERE made_by IN ({_THEIR_DECISIONS} AND undone = '')",
    f"""UPDATE downloads SET place = '{ERASED}' WHERE id IN (SELECT download FROM sightings
        GROUP BY download HAVING min(attempt IN {_THEIR_ATTEMPTS}))""",
)
_COUNTED = {
    "attempt": "count(*) FROM attempts WHERE sender",
    "draft": "count(DISTINCT name) FROM draft_edits WHERE owner",
    "mark": "count(*) FROM marks WHERE identity",
    "published grade": "count(*) FROM published_grades WHERE identity",
    "sign-in link": "count(*) FROM links WHERE identity",
}
# What is entered under a member's identity for their attempt holds for all of a formed team.
_ABOUT_ATTEMPTS = {
    "marks": "NOT alone AND NOT excused AND item != 'final'",
    "received_times": "1",
    "choices": "1",
    "line_comments": "1",
}


def teams_of(book: Book, whom: Whom) -> dict[int, bool]:
    """Tell of each team that they were ever in whether anybody else was."""
    rows = book.execute(
        f"SELECT team, max(identity NOT IN {_OWN}) FROM {_EVER_IN_TEAMS} "
        f"GROUP BY team HAVING max(identity IN {_OWN})",
        {"own": whom.numbers},
    )
    return {team: bool(is_shared) for team, is_shared in rows}


def mates_of(book: Book, whom: Whom) -> dict[str, list[str]]:
    """Give the ids of all who were ever in a team with them, by the name of its assignment."""
    rows = book.execute(
        f"SELECT assignment, e.identity FROM {_EVER_IN_TEAMS} e JOIN teams t ON t.identity = team "
        "WHERE team IN (SELECT value FROM json_each(?)) ORDER BY 1",
        (json.dumps(list(teams_of(book, whom))),),
    )
    names = {number: name for name, number in numbers_by_name(book, removed=True).items()}
    found = defaultdict(set)
    for assignment, identity in rows:
        if identity in whom.others:
            found[names[assignment]].add(whom.others[identity].id)
    return {name: sorted(ids) for name, ids in found.items()}


def count_rows(book: Book, whom: Whom) -> dict[str, int]:
    """Count the chief things of theirs, by what staff call them."""
    own = {"own": whom.numbers}
    return {
        noun: book.execute(f"SELECT {rows} IN {_OWN}", own).fetchone()[0]
        for noun, rows in _COUNTED.items()
    }


def people_near(book: Book, whom: Whom) -> set[int]:
    """List the others whose grade or feedback could depend on this student's rows."""
    pairs = " UNION ".join(
        f"SELECT iif(first IN {_OWN}, second, first) FROM {table} "
        f"WHERE first IN {_OWN} OR second IN {_OWN}"
        for table in ("joins", "decisions", "questions")
    )
    rows = book.execute(
        f"SELECT person FROM identities WHERE id IN ({pairs} UNION SELECT identity "
        f"FROM {_EVER_IN_TEAMS} WHERE team IN (SELECT value FROM json_each(:teams)))",
        {"own": whom.numbers, "teams": json.dumps(list(teams_of(book, whom)))},
    )
    return {person for (person,) in rows} - {None, whom.person}


def delete_rows(book: Book, whom: Whom) -> None:
    """Delete all that refers to them. Foreign keys are off, and the caller checks those later."""
    teams = teams_of(book, whom)
    gone = [*whom.own, *(team for team, is_shared in teams.items() if not is_shared)]
    values = {"own": json.dumps(gone), "person": whom.person}
    had_entries = _changes_with_entries(book)
    _leave_work_to_teams(book, whom)
    for statement in _LETTING_GO:
        book.execute(statement, values)
    book.execute(f"DELETE FROM identities WHERE id IN {_OWN}", values)
    _delete_what_refers_to_nothing(book)
    emptied = json.dumps(list(had_entries - _changes_with_entries(book)))
    book.execute(f"DELETE FROM changes WHERE id IN {_OWN} OR undoes IN {_OWN}", {"own": emptied})
    for team in (team for team, is_shared in teams.items() if is_shared):
        _rename_team(book, team)


def _leave_work_to_teams(book: Book, whom: Whom) -> None:
    """A formed team's work includes what its members handed in before they were in it."""
    seats = book.execute(
        "SELECT assignment, team FROM students s JOIN formed_teams USING (team) WHERE person = ? "
        "AND EXISTS (SELECT 1 FROM students WHERE team = s.team AND person != s.person)",
        (whom.person,),
    )
    for assignment, team in seats.fetchall():
        values = {"own": whom.numbers, "assignment": assignment, "team": team}
        theirs = f"sender IN {_OWN} AND assignment = :assignment"
        for table, is_shared in _ABOUT_ATTEMPTS.items():
            book.execute(
                f"UPDATE {table} SET identity = :team WHERE {is_shared} "
                f"AND (attempt, identity) IN (SELECT id, sender FROM attempts WHERE {theirs})",
                values,
            )
        book.execute(f"UPDATE attempts SET sender = :team WHERE {theirs}", values)


def _delete_what_refers_to_nothing(book: Book) -> None:
    statements = []
    for each in references_to_people(book):
        is_set = " AND ".join(f"{column} IS NOT NULL" for column in each.columns)
        same = " AND ".join(
            f"parent.{key} = {each.table}.{column}"
            for column, key in zip(each.columns, each.keys, strict=True)
        )
        statements.append(
            f"DELETE FROM {each.table} WHERE {is_set} "
            f"AND NOT EXISTS (SELECT 1 FROM {each.parent} parent WHERE {same})"
        )
    while sum(book.execute(statement).rowcount for statement in statements):
        pass


def _changes_with_entries(book: Book) -> set[int]:
    return {
        change
        for each in references(book)
        if each.parent == "changes" != each.table
        for (change,) in book.execute(f"SELECT DISTINCT {each.columns[0]} FROM {each.table}")
    }


def _rename_team(book: Book, team: int) -> None:
    """A team that a download showed is named and found by its members."""
    identity = get_identity(book, team)
    if identity.system != TEAM or not identity.name:
        return
    query = "SELECT identity FROM team_members WHERE team = ? ORDER BY identity"
    members = {number: get_identity(book, number) for (number,) in book.execute(query, (team,))}
    name = ", ".join(each.name or each.id for each in members.values())
    key = "+".join(map(str, members))
    book.execute("UPDATE identities SET name = ? WHERE id = ?", (name, team))
    book.execute("UPDATE ids SET value = ? WHERE identity = ?", (key, team))
    book.execute("DELETE FROM aliases WHERE identity = ?", (team,))
    if len(members) > 1:  # A bare number would pass for a student's id.
        book.execute("INSERT INTO aliases (alias, identity) VALUES (?, ?)", (loose(key), team))
