"""The people of the course site: their personal sign-in links."""

from collections.abc import Iterator, Sequence

from ...errors import TwoWayError, UserError
from ...gradebook.lti import users
from ...gradebook.people.class_list import Member, find_member, leavers_with_links, members
from ...gradebook.people.persons import STUDENT
from ...gradebook.site import addresses, links
from ...gradebook.site.links import INSTRUCTOR, MARKER, User
from ...gradebook.store.database import Book, transaction
from ...gradebook.store.settings import site_address
from ...reports.tables import csv_line
from ...text import printable
from .mail_addresses import require_address

HEADER = ("student", "name", "email", "link")


def chosen_members(book: Book, ids: Sequence[str]) -> list[Member]:
    """Find the students with these ids or, with none, all of them."""
    if not (everyone := members(book)):
        raise TwoWayError(
            "The course has no students yet.",
            by_command="Give a roster with `ltgrade roster FILE`.",
            on_site="Upload the roster under People.",
        )
    for text in ids:
        if not any(each.is_called(text) for each in everyone):
            for left in (each for each in leavers_with_links(book) if each.is_called(text)):
                raise UserError(f"{left} is not on the roster. First give one that lists them.")
    return [find_member(everyone, text) for text in ids] or everyone


def new_link(book: Book, identity: int) -> str:
    return link_with(book, links.issue(book, identity))


def link_with(book: Book, token: str) -> str:
    return f"{site_address(book)}/enter/{token}"


def invite_students(book: Book, students: Sequence[Member]) -> list[list[str]]:
    """Give each a link in place of any that they had, as a row under HEADER."""
    with transaction(book):
        for student in students:
            links.revoke(book, student.person)
            addresses.lift_bar(book, student.person)
        return [_row(book, student) for student in dict.fromkeys(students)]


def invite_everyone(book: Book) -> tuple[list[list[str]], list[Member]]:
    """Give the class one more link each, but for those whose links staff have revoked.

    Return the rows under HEADER, and those who are left out.
    """
    with transaction(book):
        barred = addresses.barred_people(book)
        everyone = chosen_members(book, [])
        rows = [_row(book, student) for student in everyone if student.person not in barred]
    return rows, [student for student in everyone if student.person in barred]


def _row(book: Book, student: Member) -> list[str]:
    return [student.id, student.name, student.email, new_link(book, student.identity)]


def enrol_staff(book: Book, name: str, instructor: bool, address: str) -> User:
    """Give somebody their role, and any `address`. Call it inside a transaction."""
    if not (name := " ".join(printable(name).split())):
        raise UserError("Give the name under which this person's changes are to be recorded.")
    user = links.staff_member(book, name, INSTRUCTOR if instructor else MARKER)
    if address:
        address = require_address(address)
        if set(addresses.known_by(book, address)) - {user.identity}:
            raise UserError(
                f"Somebody else in the course has the address {address}, so nothing has changed. "
                "Give another, since a shared address gets nobody's mail."
            )
        addresses.put_staff_address(book, user.identity, address)
    return user


def invite_staff(book: Book, name: str, instructor: bool, address: str = "") -> list[list[str]]:
    """Give somebody a link in place of any that they had, as a row under HEADER."""
    with transaction(book):
        user = enrol_staff(book, name, instructor, address)
        links.revoke(book, user.person)
        address = addresses.staff_address(book, user.identity)
        return [["", user.name, address, new_link(book, user.identity)]]


def revoke_student(book: Book, member: Member) -> int:
    """End one student's links, and return how many that was. They cannot ask for another."""
    with transaction(book):
        addresses.bar(book, member.person)
        return links.revoke(book, member.person)


def revoke_students(book: Book, ids: Sequence[str]) -> int:
    """End the links of students, on the roster or not. Return how many links that was."""
    everyone = members(book) + leavers_with_links(book)
    with transaction(book):
        return sum(revoke_student(book, find_member(everyone, text)) for text in ids)


def revoke_staff(book: Book, name: str) -> int:
    with transaction(book):
        for user in (each for each in links.staff(book) if each.name == name):
            addresses.put_staff_address(book, user.identity, "")
            return links.revoke(book, user.person)
    raise UserError(f"No member of staff called {name!r} has a link. Check the spelling.")


def way_back(book: Book, name: str) -> str:
    """Say how a member of staff can return once their links are revoked, if they can."""
    named = (each for each in links.staff(book) if each.name == name)
    if any(users.is_from_an_lms(book, each.identity) for each in named):
        return "is signed out, but can come from the LMS again until their role there is taken away"
    return ""


def as_csv(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    return map(csv_line, [HEADER, *rows])


def _address_of(book: Book, user: User) -> bytes:
    """Return the address that a member of staff was invited with, or else under."""
    return (addresses.staff_address(book, user.identity) or user.name).encode().lower()


def signed_on(book: Book, login: str) -> User:
    """Find whom a sign-on proxy's user name stands for: one member of staff, or one student.

    Staff are known only by a whole address. A name such as Tam may be anybody's user name.
    """
    key = login.strip().casefold()
    address = login.strip().encode().lower()  # As bytes, no other letter passes for an ASCII one.
    staff = links.staff(book) if "@" in key else []
    found = [user for user in staff if _address_of(book, user) == address]
    found += [
        User(role=STUDENT, person=member.person, identity=member.identity, name=member.id)
        for member in members(book)
        if key in member.logins
    ]
    if len(found) != 1:
        problem = "fits several people in this course" if found else "is not in this course"
        raise UserError(f"The user name {login!r} {problem}. Ask the instructor for a link.")
    return found[0]
