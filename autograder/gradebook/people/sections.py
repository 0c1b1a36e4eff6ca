"""Sections: the roster gives each student's, staff may change one, and a marker may have some."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from ...errors import UserError
from ...text import printable, suggest
from ..store.database import Book, author_name, insert, now, single

NO_SECTION = ""
# A roster joins two rows by a comma, and Canvas writes "A and B" or "A, B, and C".
_BETWEEN = r"(?:, and |, | and |; )"
_PRESENT = """SELECT id, section FROM people p WHERE role = 'student'
    AND id = (SELECT person FROM identities WHERE id = p.identity)"""


def moves_by_person(book: Book, people: dict[int, int]) -> dict[int, tuple[str, str]]:
    """Give the section that staff last gave each person, and that which the roster gave then."""
    rows = book.execute("SELECT identity, section, listed FROM section_moves ORDER BY id")
    return {people[n]: (section, listed) for n, section, listed in rows if n in people}


def section_in_force(listed: str, move: tuple[str, str] | None) -> str:
    """What staff gave holds until a roster gives the student another section than before."""
    return move[0] if move and listed in ("", move[1]) else listed


def put_move(book: Book, person: int, section: str, listed: str) -> None:
    identity = single(book, "SELECT identity FROM people WHERE id = ?", person)
    how = {"at": now(), "author": author_name()}
    insert(book, "section_moves", identity=identity, section=section, listed=listed, **how)
    book.execute("UPDATE people SET section = ? WHERE id = ?", (section, person))


def people_by_section(book: Book) -> dict[str, set[int]]:
    """List each section's people, in order. Those who have none are under NO_SECTION, last."""
    by_text = defaultdict(set)
    for person, text in book.execute(_PRESENT):
        by_text[text].add(person)
    found: dict[str, set[int]] = defaultdict(set)
    for text, people in by_text.items():
        for section in _parts(text, by_text):
            found[section] |= people
    return {section: found[section] for section in sorted(found, key=_in_order)}


def _parts(text: str, known: Collection[str]) -> list[str]:
    """Split a text only at the sections of others, since a name may hold a comma or an "and"."""
    if re.search(_BETWEEN, text):
        for other in sorted(filter(None, set(known) - {text}), key=lambda each: (len(each), each)):
            if found := re.search(rf"(?:^|{_BETWEEN}){re.escape(other)}(?:{_BETWEEN}|$)", text):
                left, right = found.span()
                rest = filter(None, (text[:left], text[right:]))
                return [other, *(part for each in rest for part in _parts(each, known))]
    return [text]


def _in_order(section: str) -> tuple[bool, str]:
    padded = re.sub(r"\d+", lambda number: number[0].zfill(20), section.casefold())
    return section == NO_SECTION, padded


def as_known(book: Book, typed: str) -> str:
    """Spell a section as the course does, if it has that one."""
    name = " ".join(printable(typed).split())
    known = people_by_section(book)
    alike = (each for each in known if each.casefold().split() == name.casefold().split())
    return name if name in known else next(alike, name)


def known_sections(book: Book, typed: Iterable[str]) -> list[str]:
    """Read sections that staff name, and refuse one that nobody is in."""
    known = [each for each in people_by_section(book) if each != NO_SECTION]
    chosen = list(dict.fromkeys(as_known(book, each) for each in typed if each.strip()))
    for section in (each for each in chosen if each not in known):
        advice = suggest(section, known) if known else "First give a roster that has sections."
        raise UserError(f"No student is in the section {section!r}. {advice}")
    return chosen


def sections_of_markers(book: Book) -> dict[int, list[str]]:
    """List, by person, the sections of those markers who were given any."""
    found = defaultdict(list)
    for person, section in book.execute("SELECT person, section FROM marker_sections"):
        found[person].append(section)
    return {person: sorted(own, key=_in_order) for person, own in found.items()}


def put_marker_sections(book: Book, person: int, sections: Iterable[str]) -> None:
    book.execute("DELETE FROM marker_sections WHERE person = ?", (person,))
    add = "INSERT OR IGNORE INTO marker_sections (person, section) VALUES (?, ?)"
    book.executemany(add, ((person, section) for section in sections))


def marked_in(
    book: Book, assignment: int, sections: dict[str, set[int]], staffed: Collection[str]
) -> dict[str, set[int]]:
    """List whose work each section marks. All of a team's goes to one section of its members'.

    That is one which is `staffed` with a marker, if there is any. The members' keys choose among
    several, so that the choice says nothing of their names.
    """
    own = defaultdict(list)
    for section, people in sections.items():
        for person in people:
            own[person].append(section)
    teams = defaultdict(list)
    query = "SELECT team, person FROM students WHERE assignment = ? AND team NOT NULL ORDER BY key"
    for team, person in book.execute(query, (assignment,)):
        teams[team].append(person)
    seated = {person for members in teams.values() for person in members}
    found = {section: people - seated for section, people in sections.items()}
    for members in teams.values():
        if choices := [section for person in members for section in own[person]]:
            home = min(choices, key=lambda each: (each not in staffed, each == NO_SECTION))
            found[home].update(members)
    return found
