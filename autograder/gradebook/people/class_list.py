"""Who is in the course now, whatever the assignment."""

from dataclasses import dataclass

from ...errors import UserError
from ...intake.roster import Roster
from ...intake.submission import EMAIL
from ...text import suggest
from ..store.database import Book, transaction
from ..store.downloads import add_download
from .identity import LMS_SYSTEMS, from_json, of_roster, put_identity
from .persons import COURSE, refresh_people

_NEWEST = "SELECT max(download) FROM standing_listings WHERE assignment"
_ROSTER = f"""SELECT identity FROM listings
    WHERE download = coalesce(({_NEWEST} = {COURSE}), ({_NEWEST} != {COURSE}))"""
_WITH_ROWS = "SELECT min(identity) FROM students GROUP BY person"


@dataclass(frozen=True)
class Member:
    """A student of the course. `logins` are the ids by which a sign-on service may know them."""

    identity: int
    person: int
    id: str
    name: str
    email: str
    logins: frozenset[str]


def members(book: Book) -> list[Member]:
    """List those on the course's roster, else on the newest of any assignment, else with a row."""
    return _members(book, _ROSTER) or _members(book, _WITH_ROWS)


def _members(book: Book, numbers: str) -> list[Member]:
    found = []
    query = f"SELECT id, person, identity FROM identities WHERE person AND id IN ({numbers})"
    for number, person, text in book.execute(query):
        identity = from_json(text)
        email = dict(identity.ids).get(EMAIL, "")
        logins = (value.casefold() for system, value in identity.ids if system not in LMS_SYSTEMS)
        found.append(
            Member(
                identity=number,
                person=person,
                id=identity.id,
                name=identity.name,
                email=email,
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
        raise UserError(f"{text!r} fits several students. Use an email address.")
    if not found:
        advice = suggest(text, (member.id for member in everyone), "Use an id from the roster.")
        raise UserError(f"There is no student {text!r}. {advice}")
    return found[0]


def put_course_roster(book: Book, roster: Roster, place: str) -> None:
    with transaction(book):
        numbers = [put_identity(book, identity) for identity in of_roster(roster, COURSE)]
        add_download(book, COURSE, place, {}, dict.fromkeys(numbers, ""))
        refresh_people(book)


def enrol(book: Book, assignment: int) -> None:
    """Make the course's roster, if there is one, that of an assignment."""
    with transaction(book):
        numbers = {number for (number,) in book.execute(_ROSTER)}
        query = f"SELECT identity FROM listings WHERE download = ({_NEWEST} = ?)"
        if numbers and numbers != {number for (number,) in book.execute(query, (assignment,))}:
            add_download(book, assignment, "the course's roster", {}, dict.fromkeys(numbers, ""))
            refresh_people(book)
