"""Who is in the course now, whatever the assignment."""

from dataclasses import dataclass

from ...errors import UserError
from ...text import suggest
from ..store.accommodations import Accommodation, accommodations_by_person
from ..store.database import Book, single
from .identity import LMS_SYSTEMS, get_identity, read_identities
from .names import id_and_name
from .persons import STUDENT
from .students import Student, read_students


@dataclass(frozen=True)
class Member:
    """A student of the course. `logins` are the ids by which a sign-on service may know them."""

    identity: int
    person: int
    id: str
    name: str
    email: str
    section: str
    logins: frozenset[str]

    def __str__(self) -> str:
        return id_and_name(self.id, self.name)

    def is_called(self, text: str) -> bool:
        return text == self.id or text.casefold() in self.logins


# A row whose identities have all gone to others is nobody's for now.
_PEOPLE = f"""FROM people p WHERE role = '{STUDENT}'
    AND p.id = (SELECT person FROM identities WHERE id = p.identity)"""
_HAS_A_ROW = "p.id IN (SELECT person FROM students)"


def members(book: Book) -> list[Member]:
    """List those on the course's roster, else on the newest of any assignment, else with a row."""
    return _members(book, f"coalesce(enrolled, {_HAS_A_ROW})")


def enrolled_members(book: Book) -> list[Member]:
    """List those on the course's roster, else on the newest of any assignment."""
    return _members(book, "enrolled")


def leavers_with_links(book: Book) -> list[Member]:
    """List those who are not on the roster, and still have a link."""
    linked = "SELECT person FROM links JOIN identities i ON i.id = identity WHERE revoked = ''"
    return _members(book, f"NOT coalesce(enrolled, {_HAS_A_ROW}) AND p.id IN ({linked})")


def members_ever(book: Book) -> list[Member]:
    """List every student whom the gradebook knows, also those who have left."""
    return _members(book, "1")


def has_left(book: Book, person: int) -> bool:
    return bool(single(book, "SELECT enrolled = 0 FROM people WHERE id = ?", person))


def as_student(book: Book, assignment: int, person: int) -> Student | None:
    """Read a student, also one whom the assignment does not know of yet. Staff are None."""
    if known := read_students(book, assignment, person):
        return known[0]
    identity = single(book, f"SELECT identity {_PEOPLE} AND id = ?", person)
    if identity is None:
        return None
    label = get_identity(book, identity).id
    return Student(
        person=person,
        id=label,
        identity=identity,
        has_left=has_left(book, person),
        accommodation=accommodations_by_person(book).get(person, Accommodation()),
    )


def _members(book: Book, condition: str) -> list[Member]:
    chosen = f"{_PEOPLE} AND {condition}"
    identities = read_identities(book, f"SELECT identity {chosen}")
    found = []
    for person, number, section in book.execute(f"SELECT id, identity, section {chosen}"):
        identity = identities[number]
        logins = (value.casefold() for system, value in identity.ids if system not in LMS_SYSTEMS)
        found.append(
            Member(
                identity=number,
                person=person,
                id=identity.id,
                name=identity.name,
                email=identity.contact,
                section=section,
                logins=frozenset(logins),
            )
        )
    return sorted(found, key=lambda member: member.id)


def find_member(everyone: list[Member], text: str) -> Member:
    """Find the one student with this id or email address."""
    found = [member for member in everyone if member.id == text] or [
        member for member in everyone if text.casefold() in member.logins
    ]
    if len(found) > 1:
        choices = " and ".join(map(str, found))
        raise UserError(f"{text!r} fits several students: {choices}. Use an email address.")
    if not found:
        advice = suggest(text, (member.id for member in everyone), "Use an id from the roster.")
        raise UserError(f"There is no student {text!r}. {advice}")
    return found[0]
