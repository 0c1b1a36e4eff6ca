"""The people of the course site: its roster, and their personal sign-in links."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ...errors import UserError
from ...gradebook.people.class_list import Member, enrol, find_member, members, put_course_roster
from ...gradebook.site import jobs, links
from ...gradebook.site.links import INSTRUCTOR, MARKER, STUDENT, User
from ...gradebook.site.settings import site_address
from ...gradebook.site.states import OPEN, state_of
from ...gradebook.store.assignments import numbers_by_name
from ...gradebook.store.database import Book, transaction
from ...intake.roster import Roster, read_roster
from ...reports.tables import csv_line
from ...text import printable

HEADER = ("student", "name", "email", "link")


def load_roster(book: Book, path: Path) -> Roster:
    """Make a file the roster of the course and of its open assignments."""
    roster = read_roster(path)
    with transaction(book):
        put_course_roster(book, roster, printable(path.name))
        for name, number in numbers_by_name(book).items():
            if state_of(book, number) == OPEN:
                enrol(book, number)
                jobs.add_job(book, name, jobs.UPDATE)
    return roster


def chosen_members(book: Book, ids: Sequence[str]) -> list[Member]:
    """Find the students with these ids or, with none, all of them."""
    if not (everyone := members(book)):
        raise UserError(
            "The course has no students yet. Give a roster on the site's People page, "
            "or with `ltgrade invite --roster FILE`."
        )
    return [find_member(everyone, text) for text in ids] or everyone


def as_user(member: Member) -> User:
    return User(role=STUDENT, name=member.id, identity=member.identity, person=member.person)


def new_link(book: Book, user: User) -> str:
    return f"{site_address(book)}/enter/{links.issue(book, user)}"


def invite_students(book: Book, students: Sequence[Member]) -> list[list[str]]:
    """Give each a new link, as a row under HEADER. Their earlier links go on working."""
    with transaction(book):
        return [[s.id, s.name, s.email, new_link(book, as_user(s))] for s in students]


def invite_staff(book: Book, name: str, instructor: bool) -> list[list[str]]:
    """Give somebody a link, as a row under HEADER. Any link in their other role ends."""
    if not (name := " ".join(printable(name).split())):
        raise UserError("Give the name under which this person's changes are to be recorded.")
    role, other = (INSTRUCTOR, MARKER) if instructor else (MARKER, INSTRUCTOR)
    with transaction(book):
        links.revoke(book, User(other, name))
        return [["", name, "", new_link(book, User(role, name))]]


def replace_link(book: Book, member: Member) -> list[str]:
    """End a student's links and give them a new one, as a row under HEADER."""
    with transaction(book):
        revoke_student(book, member)
        return invite_students(book, [member])[0]


def revoke_student(book: Book, member: Member) -> int:
    """End one student's links, and return how many that was."""
    return links.revoke(book, as_user(member))


def revoke_students(book: Book, ids: Sequence[str]) -> int:
    """End the links of students, on the roster or not. Return how many links that was."""
    everyone = members(book) + former_members(book)
    with transaction(book):
        return sum(revoke_student(book, find_member(everyone, text)) for text in ids)


def former_members(book: Book) -> list[Member]:
    """List those who have left the roster, and still have a link."""
    present = {member.person for member in members(book)}
    return [
        Member(
            identity=user.identity,
            person=user.person,
            id=user.name,
            name="",
            email="",
            logins=frozenset(),
        )
        for user in {user.person: user for user in links.holders(book)}.values()
        if user.identity and user.person and user.person not in present
    ]


def revoke_staff(book: Book, name: str) -> int:
    if ended := sum(links.revoke(book, User(role, name)) for role in (MARKER, INSTRUCTOR)):
        return ended
    raise UserError(f"No member of staff called {name!r} has a link. Check the spelling.")


def as_csv(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    return map(csv_line, [HEADER, *rows])


def signed_on(book: Book, login: str) -> User:
    """Find whom a sign-on proxy's user name stands for: one member of staff, or one student."""
    key = login.strip().casefold()
    staff = (user for user in links.holders(book) if user.role in (MARKER, INSTRUCTOR))
    found = [user for user in staff if user.name.casefold() == key]
    found += [as_user(member) for member in members(book) if key in member.logins]
    if len(found) != 1:
        problem = "fits several people in this course" if found else "is not in this course"
        raise UserError(f"The user name {login!r} {problem}. Ask the instructor for a link.")
    return found[0]
