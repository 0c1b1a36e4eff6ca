"""Matching new identities once, and keeping the rows of `people` in step with the joins."""

from collections import defaultdict
from collections.abc import Collection

from ..store.accommodations import accommodations_by_person, touch_in_every_assignment
from ..store.database import Book, insert, transaction
from ..store.variants import touch_assignments_with_variants
from .directory import BY_STAFF, Directory, IdentityQuestion, Matching, read_directory
from .identity import TEAM, get_identity
from .matching import match
from .rows import store_rows
from .seats import seat_members
from .sections import moves_by_person, section_in_force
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
        new |= {*again, *_drop_stale_joins(book, directory, placed)}
        _store_matching(book, directory, match(directory, new), decision)


def store_upgraded_people(book: Book) -> Directory:
    """Give an upgraded gradebook its people and their rows, and join nobody who was apart."""
    directory = read_directory(book)
    _store_matching(book, directory, match(directory, directory.identities, may_join=False))
    return directory


def _store_matching(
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
    accommodated = accommodations_by_person(book)
    people = _store_people(book, directory, matching)
    seat_members(book, directory, people)
    store_rows(book, directory, people, matching.questions)
    touch_assignments_with_variants(book)
    for person, _ in accommodated.items() ^ accommodations_by_person(book).items():
        touch_in_every_assignment(book, person)


def end_join(book: Book, join: int, decision: int | None) -> None:
    book.execute("UPDATE joins SET ended = 1, ended_by = ? WHERE id = ?", (decision, join))


def _drop_stale_joins(book: Book, directory: Directory, placed: Collection[int]) -> set[int]:
    """End the joins that rest on an identity which no longer counts. Return those who are left.

    Those of a removed assignment wait, so that its work is the same people's if it comes back.
    """
    counts = directory.identities.keys() - directory.teams.keys()
    left = set()
    for join in directory.joins:
        ends = {join.first, join.second}
        if join.how == BY_STAFF or not (gone := ends - counts):
            continue
        waits = gone <= directory.removed
        if not waits:
            end_join(book, join.id, None)
        if not waits or any(number in placed for number in gone):
            left |= ends - gone
    return left


def _store_questions(book: Book, questions: list[IdentityQuestion]) -> None:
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
    moves = moves_by_person(book, matching.person)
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
        listed = (roster or {}).get(name)
        section = None if listed is None else section_in_force(listed, moves.get(lowest))
        book.execute(
            "UPDATE people SET identity = ?, enrolled = ?, section = coalesce(?, section) "
            "WHERE id = ?",
            (name, enrolled, section, numbers[lowest]),
        )
    moved = ((people.get(n), n) for n in before | people if before.get(n) != people.get(n))
    book.executemany("UPDATE identities SET person = ? WHERE id = ?", moved)
    _hand_on(book, directory, before, people)
    return people


def _hand_on(
    book: Book, directory: Directory, before: dict[int, int], people: dict[int, int]
) -> None:
    """Keep the links, drafts, variants and published grades of those who have lost an identity.

    A link passes only to a roster's row with an id in common, which surely is the same person's.
    """
    staying = defaultdict(list)
    for number in before.keys() & people.keys():
        staying[before[number]].append(number)
    for number in before.keys() - people.keys() - directory.removed:
        ids = {value for _, value in get_identity(book, number).ids}
        heirs = sorted(staying[before[number]])
        sure = [
            n
            for n in heirs
            if directory.identities[n].listed
            and any(value in ids for _, value in directory.identities[n].ids)
        ]
        likely = sure or heirs
        passing = {
            ("links", "identity"): sure,
            ("mail", "identity"): sure,
            ("barred", "identity"): likely,
            ("published_grades", "identity"): likely,
            ("variant_holders", "identity"): likely,
            ("section_moves", "identity"): likely,
            ("accommodations", "identity"): likely,
            ("draft_edits", "owner"): likely,
            ("draft_edits", "author"): likely,
        }
        for (table, column), choices in passing.items():
            if choices:
                update = f"UPDATE {table} SET {column} = ? WHERE {column} = ?"
                book.execute(update, (choices[-1], number))


def _naming_identity(directory: Directory, own: list[int]) -> int:
    """Choose that on the course's roster, else on the newest of any, else the first sender's.

    A file's row goes before an LMS's account, whose holder can change its name.
    """

    def rank(number: int) -> tuple[bool, int, bool, int]:
        identity = directory.identities[number]
        newest = max(directory.lists[number] if identity.listed else (), default=0)
        return number in (directory.course_roster or ()), newest, not identity.account, -number

    return max(own, key=rank)
