"""Each student of an assignment with all that is stored of them, and finding one by any id."""

import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import TypeVar

from ...errors import TwoWayError, UserError
from ..store.accommodations import Accommodation, accommodations_by_person
from ..store.attempts import Attempt, ListedTime, read_attempts, read_listed_times
from ..store.changes import in_force
from ..store.database import Book, people_between, single
from ..store.entries import Drop, Extension, OwnEntry
from .identity import OF_ONE_ASSIGNMENT, STAFF, get_identity, loose
from .names import id_and_name
from .shared_work import Holdings, pooled, with_shared_entries

Kind = TypeVar("Kind", bound=OwnEntry)
_NONE = Accommodation()


@dataclass(frozen=True, slots=True)
class Mate:
    """Another member of a student's team."""

    person: int
    id: str
    name: str
    extension: str  # their own, where it reaches the team
    started: str = ""  # when they started, if the assignment is timed
    accommodation: Accommodation = _NONE

    def __str__(self) -> str:
        return id_and_name(self.id, self.name)


@dataclass(frozen=True, slots=True)
class Student:
    """A person as one assignment knows them."""

    person: int
    id: str
    identity: int  # the one that gives them their id here
    name: str = ""
    enrolled: bool | None = None  # None if there is no roster
    has_left: bool = False  # whether they are on neither that nor the course's
    page: str = ""  # names their feedback page
    key: str = ""  # stands for them in a marker's addresses
    team: int | None = None  # the team's identity
    is_seated: bool = False  # whether students or staff formed that team, and not a download
    mates: tuple[Mate, ...] = ()
    questions: tuple[str, ...] = ()  # any doubts about who they are
    attempts: tuple[Attempt, ...] = ()  # in order of arrival
    offered: Attempt | None = None  # a late upload that waits for their word
    entries: tuple[OwnEntry, ...] = ()  # those in force
    listed_times: tuple[ListedTime, ...] = ()
    accommodation: Accommodation = _NONE

    def __str__(self) -> str:
        return id_and_name(self.id, self.name)

    def all_of(self, kind: type[Kind]) -> list[Kind]:
        return [entry for entry in self.entries if isinstance(entry, kind)]

    def last(self, kind: type[Kind]) -> Kind | None:
        return next(reversed(self.all_of(kind)), None)

    @property
    def extensions(self) -> list[str]:
        """List their own extension and those of their team mates. The latest one counts."""
        own = self.last(Extension)
        shared = [mate.extension for mate in self.mates if mate.extension]
        return [own.until, *shared] if own else shared

    @property
    def newest(self) -> int | None:
        """Return the attempt that was stored last."""
        return max((attempt.id for attempt in self.attempts), default=None)

    @property
    def has_row(self) -> bool:
        """Tell whether they are in the grades. A dropped student is, once new work arrives."""
        if drop := self.last(Drop):
            return (self.newest or 0) > (drop.newest or 0)
        return bool(self.attempts or self.enrolled or self.entries)


_DOUBTS = "SELECT questions FROM students WHERE (assignment, person) = (?, ?)"
_SEATING = """EXISTS (SELECT 1 FROM formed_teams WHERE team = s.team) AS is_seated,
    EXISTS (SELECT 1 FROM owners o CROSS JOIN seats USING (identity)
        WHERE (o.assignment, o.person) = (s.assignment, s.person)) AS was_seated"""


def read_students(book: Book, assignment: int, person: int | None = None) -> list[Student]:
    """Read everyone whom the assignment knows of, in order of id, or just one person."""
    attempts = read_attempts(book, assignment, person)
    entries = in_force(book, assignment, person)
    times = read_listed_times(book, assignment, person)
    accommodations = accommodations_by_person(book)
    mates = _read_mates(book, assignment, person, accommodations)
    rows = book.execute(
        f"SELECT *, {_SEATING} FROM students s WHERE assignment = ? AND person BETWEEN ? AND ?",
        (assignment, *people_between(person)),
    )

    def holdings(owner: int) -> Holdings:
        if person in (None, owner):
            return Holdings(owner, attempts.get(owner, ()), times.get(owner, ()))
        sent = read_attempts(book, assignment, owner).get(owner, ())
        return Holdings(owner, sent, read_listed_times(book, assignment, owner).get(owner, ()))

    students = []
    for row in rows:
        number = row["person"]
        work = holdings(number)
        if row["is_seated"]:
            others = (holdings(mate.person) for mate in mates.get(number, ()))
            work = pooled(row["team"], number, [work, *others])
        own = work.attempts
        # A doubt about whose a member's work is holds back the grade of all who share it.
        holders = sorted({each.holder for each in own} - {0, number})
        doubts = [row["questions"], *(single(book, _DOUBTS, assignment, each) for each in holders)]
        if row["was_seated"]:
            entries[number] = with_shared_entries(book, entries.get(number, ()), own)
        students.append(
            Student(
                person=number,
                id=row["label"],
                identity=row["identity"],
                name=row["name"],
                enrolled=None if row["enrolled"] is None else bool(row["enrolled"]),
                has_left=bool(row["has_left"]),
                page=row["page"],
                key=row["key"],
                team=row["team"],
                is_seated=bool(row["is_seated"]),
                mates=tuple(mates.get(number, ())),
                questions=tuple(filter(None, dict.fromkeys("\n".join(doubts).split("\n")))),
                attempts=tuple(attempt for attempt in own if not attempt.offered),
                offered=next((attempt for attempt in own if attempt.offered), None),
                entries=tuple(entries.get(number, ())),
                listed_times=tuple(work.listed_times),
                accommodation=accommodations.get(number, _NONE),
            )
        )
    return sorted(students, key=lambda student: student.id)


_MATES = """SELECT s.person, m.person, m.label, m.name, coalesce((
        SELECT iif(alone, '', until) FROM owners o CROSS JOIN extensions e USING (identity)
        CROSS JOIN standing_changes c ON (c.id, c.assignment) = (e.change, o.assignment)
        WHERE (o.assignment, o.person) = (m.assignment, m.person) ORDER BY e.id DESC), ''),
    coalesce((
        SELECT min(time) FROM owners o CROSS JOIN quiz_starts q USING (identity)
        CROSS JOIN standing_changes c ON (c.id, c.assignment) = (q.change, o.assignment)
        WHERE (o.assignment, o.person) = (m.assignment, m.person)), '')
    FROM students s CROSS JOIN students m ON m.team = s.team AND m.person != s.person
    WHERE s.assignment = ? AND s.person BETWEEN ? AND ? ORDER BY m.label"""


def _read_mates(
    book: Book, assignment: int, person: int | None, accommodations: dict[int, Accommodation]
) -> dict[int, list[Mate]]:
    found = defaultdict(list)
    for owner, *fields in book.execute(_MATES, (assignment, *people_between(person))):
        mate = Mate(*fields)
        found[owner].append(replace(mate, accommodation=accommodations.get(mate.person, _NONE)))
    return dict(found)


def names_by_id(book: Book, assignment: int) -> dict[str, str]:
    query = "SELECT label, name FROM students WHERE assignment = ?"
    return dict(map(tuple, book.execute(query, (assignment,))))


def person_with_key(book: Book, assignment: int, key: str) -> int | None:
    query = "SELECT person FROM students WHERE assignment = ? AND key = ?"
    person: int | None = single(book, query, assignment, key)
    return person


def person_with_page(book: Book, assignment: int, page: str) -> int | None:
    query = "SELECT person FROM students WHERE assignment = ? AND page = ?"
    person: int | None = single(book, query, assignment, page)
    return person


def owners_of(book: Book, attempt: int) -> list[int]:
    """List the people whose an attempt is."""
    rows = book.execute(
        "SELECT person FROM attempts a CROSS JOIN owners o "
        "ON (o.identity, o.assignment) = (a.sender, a.assignment) WHERE a.id = ?",
        (attempt,),
    )
    return [person for (person,) in rows]


def rows_of(book: Book, name: str, people: Collection[int]) -> list[str]:
    """List the ids of those among `people` whom an assignment knows of, in order."""
    rows = book.execute(
        "SELECT label FROM assignments a CROSS JOIN json_each(?) CROSS JOIN students s "
        "ON (s.assignment, s.person) = (a.id, value) WHERE a.name = ? ORDER BY label",
        (json.dumps(list(people)), name),
    )
    return [label for (label,) in rows]


def owners_by_identity(book: Book, assignment: int) -> dict[int, list[str]]:
    """Give the ids of the students behind each identity. A team's has several."""
    query = """SELECT o.identity, label FROM owners o JOIN students USING (assignment, person)
        WHERE assignment = ? ORDER BY label"""
    owners: dict[int, list[str]] = {}
    for identity, student in book.execute(query, (assignment,)):
        owners.setdefault(identity, []).append(student)
    return owners


_BY_ID = "SELECT person FROM students WHERE assignment = ? AND label = ?"
# A group's number names its members only if it is nobody's own.
_BY_ALIAS = """SELECT DISTINCT o.person FROM aliases CROSS JOIN owners o USING (identity)
    CROSS JOIN identities i ON i.id = o.identity
    WHERE assignment = ?1 AND alias = ?2 AND (i.person IS o.person OR NOT ?3)"""
_ELSEWHERE = """SELECT person, id FROM aliases a CROSS JOIN identities i ON i.id = a.identity
    WHERE alias = ? AND person IS NOT NULL ORDER BY id DESC"""


def find_student(book: Book, assignment: int, text: str) -> Student:
    """Find a student by their id here, else by any id or address of theirs that fits them alone.

    One whom only other assignments know of has no `page`, and gets a row with their first entry.
    """
    text = text.encode(errors="replace").decode()
    found = students_called(book, assignment, text)
    if len(found) == 1:
        return found[0]
    if found:
        choices = " or ".join(sorted(student.id for student in found))
        raise UserError(f"{text!r} could be {choices}. Use one of those ids.")
    ids = book.execute("SELECT label FROM students WHERE assignment = ?", (assignment,))
    near = get_close_matches(text, [each for (each,) in ids], n=1)
    guess = f"Did you mean {near[0]!r}?" if near else ""
    raise TwoWayError(
        f"There is no student {text!r}.",
        by_command=guess or "Use an id from grades.csv.",
        on_site=guess or "Use an id that the Class page shows.",
    )


def students_called(book: Book, assignment: int, text: str) -> list[Student]:
    """List those whom an id or an address fits best."""
    # grades.csv puts an apostrophe before an id that looks like a formula.
    for key in dict.fromkeys((text, text.strip(), text.strip().removeprefix("'"))):
        people = dict.fromkeys(
            book.execute(_BY_ID, (assignment, key)).fetchall()
            or book.execute(_BY_ALIAS, (assignment, loose(key), True)).fetchall()
            or book.execute(_BY_ALIAS, (assignment, loose(key), False)).fetchall()
        )
        found = [s for (person,) in people for s in read_students(book, assignment, person)]
        if found := found or _known_elsewhere(book, assignment, key):
            return found
    return []


def _known_elsewhere(book: Book, assignment: int, text: str) -> list[Student]:
    """Find those to whom other assignments give an id, unless it holds in one assignment alone."""
    found = {}
    for person, number in book.execute(_ELSEWHERE, (loose(text),)).fetchall():
        identity = get_identity(book, number)
        ids = [value for system, value in identity.ids if system not in OF_ONE_ASSIGNMENT]
        if identity.system == STAFF:
            continue
        if loose(text) in map(loose, ids if identity.system in OF_ONE_ASSIGNMENT else [text]):
            stranger = Student(
                person=person,
                id=identity.id,
                identity=number,
                name=identity.name,
                accommodation=accommodations_by_person(book).get(person, _NONE),
            )
            found[person] = next(iter(read_students(book, assignment, person)), stranger)
    return list(found.values())
