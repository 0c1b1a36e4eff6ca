"""Changing a student's section, and giving a marker theirs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ...errors import UserError
from ...gradebook.people import sections
from ...gradebook.people.class_list import Member, members
from ...gradebook.people.directory import read_directory
from ...gradebook.people.sections import NO_SECTION
from ...gradebook.site import links
from ...gradebook.site.links import MARKER, User
from ...gradebook.store.database import Book, transaction
from ...text import printable

_LONGEST_NAME = 120


def move_student(book: Book, member: Member, typed: str) -> str:
    """Give a student another section, or with "" none."""
    with transaction(book):
        section = sections.as_known(book, typed)
        if len(section) > _LONGEST_NAME or not section.isprintable():
            raise UserError(f"A section's name is plain text, of up to {_LONGEST_NAME} characters.")
        is_new = section not in sections.people_by_section(book)
        listed = (read_directory(book).course_roster or {}).get(member.identity, NO_SECTION)
        sections.put_move(book, member.person, section, listed)
    if section == NO_SECTION:
        return f"{member} is now in no section."
    return f"{member} is now in the {'new ' if is_new else ''}section {section}."


def give_to_marker(book: Book, name: str, typed: Sequence[str]) -> str:
    """Let a marker's queue start limited to these sections. With none, it has everyone."""
    name = " ".join(printable(name).split())
    with transaction(book):
        marker = next((each for each in links.staff(book) if each.name == name), None)
        if marker is None:
            raise UserError(f"No member of staff called {name!r} has a link. Check the spelling.")
        chosen = sections.known_sections(book, typed)
        sections.put_marker_sections(book, marker.person, chosen)
    return f"{name}'s queue starts with {', '.join(chosen) or 'all sections'}."


@contextmanager
def inviting(book: Book, name: str, typed: Sequence[str]) -> Iterator[None]:
    """Give any sections to whoever is invited inside. A wrong one undoes the invitation."""
    with transaction(book):
        yield
        if typed:
            give_to_marker(book, name, typed)


def markers_by_section(book: Book) -> dict[str, list[User]]:
    """List the staff who have each section, and still have a link."""
    given = sections.sections_of_markers(book)
    found: dict[str, list[User]] = {}
    for marker in links.staff(book) if given else ():
        for section in given.get(marker.person, ()):
            found.setdefault(section, []).append(marker)
    return found


def unstaffed(book: Book) -> str:
    """Name the sections that are in nobody's queue at first, where markers have sections."""
    given = sections.sections_of_markers(book)
    if any(each.role == MARKER and each.person not in given for each in links.staff(book)):
        return ""
    staffed = markers_by_section(book)
    present = {member.person for member in members(book)}
    left = [
        section or "those with no section"
        for section, people in sections.people_by_section(book).items()
        if staffed and section not in staffed and people & present
    ]
    return f"These sections have no marker: {', '.join(left)}." if left else ""
