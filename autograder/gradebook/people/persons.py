"""Matching new identities once, and keeping the rows of `people` in step with the joins."""

from collections import defaultdict
from collections.abc import Collection

from ..store.database import Book, insert, transaction
from .directory import BY_STAFF, Directory, Question, read_directory
from .identity import TEAM
from .matching import Matching, match
from .rows import store_rows
from .teams import put_team

STUDENT = "student"


def update_people(book: Book, again: Collection[int] = (), decision: int | None = None) -> None:
    """Match the identities that are nobody's yet, and those that are to be matched `again`.

    Call it whenever a roster, a download, a decision or an assignment begins or ceases to count.
    What it joins or parts for a `decision` is undone with that.
    """
    with transaction(book):
        directory = read_directory(book)
        placed = _people_by_identity(book)
        new = directory.identities.keys() - placed.keys() - directory.teams.keys()
        new |= {*again, *_drop_stale_joins(book, directory)}
        store_matching(book, directory, match(directory, new), decision)


def store_matching(
    book: Book, directory: Directory, matching: Matching, decision: int | None = None
) -> None:
    for join in matching.joins:
        insert(book, "joins", first=join.first, second=join.second, how=join.how, made_by=decision)
    for join in matching.overruled:
        end_join(book, join.id, decision)
    _store_questions(book, matching.questions)
    for team, members in directory.teams.items():
        if directory.identities[team].system != TEAM:
            put_team(book, directory.identities[team].assignment, team, members)
    people = _store_people(book, directory, matching)
    store_rows(book, directory, people, matching.questions)


def end_join(book: Book, join: int, decision: int | None) -> None:
    book.execute("UPDATE joins SET ended = 1, ended_by = ? WHERE id = ?", (decision, join))


def _drop_stale_joins(book: Book, directory: Directory) -> set[int]:
    """End the joins that rest on an identity which no longer counts. Return those who are left."""
    counts = directory.identities.keys() - directory.teams.keys()
    stale = [j for j in directory.joins if j.how != BY_STAFF and not {j.first, j.second} <= counts]
    for join in stale:
        end_join(book, join.id, None)
    return {number for join in stale for number in (join.first, join.second)} & counts


def _store_questions(book: Book, questions: list[Question]) -> None:
    book.execute("UPDATE questions SET open = 0")
    book.executemany(
        "INSERT INTO questions (kind, first, second) VALUES (?, ?, ?) "
        "ON CONFLICT DO UPDATE SET open = 1",
        questions,
    )


def _people_by_identity(book: Book) -> dict[int, int]:
    query = "SELECT i.id, person FROM identities i JOIN people p ON p.id = person WHERE role = ?"
    return dict(map(tuple, book.execute(query, (STUDENT,))))


def _store_people(book: Book, directory: Directory, matching: Matching) -> dict[int, int]:
    """Give each set of joined identities its row, and return the person of each identity.

    A row stays with its first identity. Of two people who become one, the enrolled one's is kept,
    and the other's is theirs again if they are parted.
    """
    before = _people_by_identity(book)
    rows = book.execute("SELECT * FROM people WHERE role = ?", (STUDENT,)).fetchall()
    joined: dict[int, list[int]] = defaultdict(list)
    for identity, lowest in matching.person.items():
        joined[lowest].append(identity)
    in_use = set(before.values())
    numbers: dict[int, int] = {}
    for row in sorted(rows, key=lambda r: (r["id"] not in in_use, not r["enrolled"], r["id"])):
        if row["first_identity"] in matching.person:
            numbers.setdefault(matching.person[row["first_identity"]], row["id"])
    taken = set(numbers.values())
    roster = directory.course_roster
    people: dict[int, int] = {}
    for lowest, own in joined.items():
        if lowest not in numbers:
            free = min({before[n] for n in own if n in before} - taken, default=None)
            new = {"role": STUDENT, "first_identity": lowest, "identity": lowest}
            numbers[lowest] = free or insert(book, "people", **new)
            taken.add(numbers[lowest])
            update = "UPDATE people SET first_identity = ? WHERE id = ?"
            book.execute(update, (lowest, numbers[lowest]))
        people |= dict.fromkeys(own, numbers[lowest])
        name = _naming_identity(directory, own)
        enrolled = None if roster is None else name in roster
        book.execute(
            "UPDATE people SET identity = ?, enrolled = ?, section = coalesce(?, section) "
            "WHERE id = ?",
            (name, enrolled, (roster or {}).get(name), numbers[lowest]),
        )
    moved = ((people.get(n), n) for n in before | people if before.get(n) != people.get(n))
    book.executemany("UPDATE identities SET person = ? WHERE id = ?", moved)
    return people


def _naming_identity(directory: Directory, own: list[int]) -> int:
    """Choose that on the course's roster, else on the newest of any, else the first sender's."""

    def rank(number: int) -> tuple[bool, int, int]:
        rosters = directory.lists[number] if directory.identities[number].listed else ()
        return number in (directory.course_roster or ()), max(rosters, default=0), -number

    return max(own, key=rank)
