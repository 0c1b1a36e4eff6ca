"""Each student of an assignment with all that is stored of them, and finding one by any id."""

import json
from dataclasses import dataclass
from difflib import get_close_matches

from ...errors import UserError
from ..store.attempts import Attempt, ListedTime, people_between, read_attempts, read_listed_times
from ..store.database import Book
from ..store.entries import DROP, Entry, in_force
from .identity import OF_ONE_ASSIGNMENT, get_identity, loose


@dataclass(frozen=True, slots=True)
class Student:
    """A person as one assignment knows them."""

    person: int
    id: str
    identity: int  # the one that gives them their id here
    name: str = ""
    enrolled: bool | None = None  # None if there is no roster
    page: str = ""  # names their feedback page
    aliases: tuple[str, ...] = ()  # their other ids
    questions: tuple[str, ...] = ()  # any doubts about who they are
    attempts: tuple[Attempt, ...] = ()  # in order of arrival
    entries: tuple[Entry, ...] = ()  # those in force
    listed_times: tuple[ListedTime, ...] = ()

    def entry(self, kind: str, item: str = "") -> Entry | None:
        """Return the last entry of a kind."""
        return next((e for e in reversed(self.entries) if (e.kind, e.item) == (kind, item)), None)

    @property
    def newest(self) -> int | None:
        """Return the attempt that was stored last."""
        return max((attempt.id for attempt in self.attempts), default=None)

    @property
    def has_row(self) -> bool:
        """Tell whether they are in the grades. A dropped student is, once new work arrives."""
        if drop := self.entry(DROP):
            return (self.newest or 0) > (drop.attempt or 0)
        return bool(self.attempts or self.enrolled or self.entries)


def read_students(book: Book, assignment: int, person: int | None = None) -> list[Student]:
    """Read everyone whom the assignment knows of, in order of id, or just one person."""
    attempts = read_attempts(book, assignment, person)
    entries = in_force(book, assignment, person)
    times = read_listed_times(book, assignment, person)
    rows = book.execute(
        "SELECT person, id, identity, name, enrolled, page, aliases, questions FROM students "
        "WHERE assignment = ? AND person BETWEEN ? AND ?",
        (assignment, *people_between(person)),
    )
    students = [
        Student(
            person=number,
            id=text,
            identity=identity,
            name=name,
            enrolled=None if enrolled is None else bool(enrolled),
            page=page,
            aliases=tuple(json.loads(aliases)),
            questions=tuple(json.loads(questions)),
            attempts=tuple(attempts.get(number, ())),
            entries=tuple(entries.get(number, ())),
            listed_times=tuple(times.get(number, ())),
        )
        for number, text, identity, name, enrolled, page, aliases, questions in rows
    ]
    return sorted(students, key=lambda student: student.id)


def people_of(book: Book, assignment: int) -> list[int]:
    """List everyone whom the assignment knows of, without reading their work."""
    rows = book.execute("SELECT person FROM students WHERE assignment = ?", (assignment,))
    return [person for (person,) in rows]


def owners_by_identity(book: Book, assignment: int) -> dict[int, list[str]]:
    """Give the ids of the students behind each identity. A group's has several."""
    query = """SELECT o.identity, id FROM owners o JOIN students USING (assignment, person)
        WHERE assignment = ? ORDER BY id"""
    owners: dict[int, list[str]] = {}
    for identity, student in book.execute(query, (assignment,)):
        owners.setdefault(identity, []).append(student)
    return owners


_BY_ID = "SELECT person FROM students WHERE assignment = ? AND id = ?"
# A group's number names its members only if it is nobody's own.
_BY_ALIAS = """SELECT DISTINCT o.person FROM aliases CROSS JOIN owners o USING (identity)
    CROSS JOIN identities i ON i.id = o.identity
    WHERE assignment = ?1 AND alias = ?2 AND (i.person = o.person OR NOT ?3)"""
_ELSEWHERE = """SELECT person, id FROM aliases a CROSS JOIN identities i ON i.id = a.identity
    WHERE alias = ? AND person IS NOT NULL ORDER BY id DESC"""


def find_student(book: Book, assignment: int, text: str) -> Student:
    """Find a student by their id here, else by any id or address of theirs that fits them alone.

    One whom only other assignments know of has no `page`, and gets a row with their first entry.
    """
    text = text.encode(errors="replace").decode()
    # grades.csv puts an apostrophe before an id that looks like a formula.
    for key in dict.fromkeys((text, text.strip(), text.strip().removeprefix("'"))):
        people = dict.fromkeys(
            book.execute(_BY_ID, (assignment, key)).fetchall()
            or book.execute(_BY_ALIAS, (assignment, loose(key), True)).fetchall()
            or book.execute(_BY_ALIAS, (assignment, loose(key), False)).fetchall()
        )
        found = [s for (person,) in people for s in read_students(book, assignment, person)]
        found = found or _known_elsewhere(book, assignment, key)
        if len(found) == 1:
            return found[0]
        if found:
            choices = " or ".join(sorted(student.id for student in found))
            raise UserError(f"{text!r} could be {choices}. Use one of those ids.")
    ids = book.execute("SELECT id FROM students WHERE assignment = ?", (assignment,))
    near = get_close_matches(text, [each for (each,) in ids], n=1)
    advice = f"Did you mean {near[0]!r}?" if near else "Use an id from grades.csv."
    raise UserError(f"There is no student {text!r}. {advice}")


def _known_elsewhere(book: Book, assignment: int, text: str) -> list[Student]:
    """Find those to whom other assignments give an id, unless it holds in one assignment alone."""
    found = {}
    for person, number in book.execute(_ELSEWHERE, (loose(text),)).fetchall():
        identity = get_identity(book, number)
        ids = [value for system, value in identity.ids if system not in OF_ONE_ASSIGNMENT]
        if loose(text) in map(loose, ids if identity.system in OF_ONE_ASSIGNMENT else [text]):
            stranger = Student(person=person, id=identity.id, identity=number, name=identity.name)
            found[person] = next(iter(read_students(book, assignment, person)), stranger)
    return list(found.values())
