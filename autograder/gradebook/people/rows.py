"""Each assignment's rows: who has one, under which id, and which identities are theirs."""

import hmac
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...intake.submission import EMAIL
from ..store.database import Book
from ..store.settings import site_key
from ..store.touches import touch_everyone, touch_people
from .directory import NAMESAKE, SAME_ID, Class, Directory, IdentityQuestion
from .filenames import page_names
from .identity import DOWNLOAD, FILE, LMS_SYSTEMS, Identity
from .names import name_keys


class _Row(NamedTuple):
    """A row of the table `students`. `Student` explains the fields."""

    person: int
    identity: int
    label: str  # their id in this assignment
    name: str
    enrolled: bool | None
    has_left: bool
    page: str
    key: str
    team: int | None
    questions: str  # one on each line


_COLUMNS = ", ".join(_Row._fields)


def store_rows(
    book: Book, directory: Directory, people: dict[int, int], questions: list[IdentityQuestion]
) -> None:
    """Store the rows that have changed. `people` has the person of each identity."""
    key = site_key(book).encode()
    for assignment, known in directory.classes.items():
        owned = _owned(directory, known, people)
        rows = set(_rows(directory, assignment, owned, people, questions, key))
        owners = {(person, number) for person, numbers in owned.items() for number in numbers}
        changed = _replace(book, "students", _COLUMNS, assignment, rows)
        changed |= _replace(book, "owners", "person, identity", assignment, owners)
        touch_people(book, assignment, changed)
        # A team has its members' extensions, so one who comes or goes moves the others.
        if changed and any(number in directory.teams for _, number in owners):
            touch_everyone(book, assignment)


def _replace(book: Book, table: str, columns: str, assignment: int, rows: set[Any]) -> set[int]:
    """Make `rows` an assignment's, and return the people for whom that changed anything."""
    select = f"SELECT {columns} FROM {table} WHERE assignment = ?"
    old = set(map(tuple, book.execute(select, (assignment,))))
    changed = {row[0] for row in old ^ rows}
    delete = f"DELETE FROM {table} WHERE assignment = ? AND person = ?"
    book.executemany(delete, ((assignment, person) for person in changed))
    add = f"INSERT INTO {table} (assignment, {columns}) VALUES (?, ?{', ?' * columns.count(',')})"
    book.executemany(add, ((assignment, *row) for row in rows if row[0] in changed))
    return changed


def _owned(directory: Directory, known: Class, people: dict[int, int]) -> dict[int, list[int]]:
    """List each person's identities and their teams', with the one that gives their id first.

    Those on the roster come first, so that an id which has changed hands is its new holder's.
    """
    who = directory.identities
    roster = known.roster or ()
    owned: dict[int, dict[int, None]] = {people[number]: {} for number in roster}
    holders = {who[number].label: people[number] for number in roster}
    kept = (n for n in known.listed if holders.get(who[n].label, people[n]) == people[n])
    for number in (*kept, *roster, *known.listed, *known.senders, *known.entered, *known.formed):
        for member in directory.teams.get(number, [number]):
            owned.setdefault(people[member], {}).update({member: None, number: None})
    return {person: list(numbers) for person, numbers in owned.items()}


def _rows(
    directory: Directory,
    assignment: int,
    owned: dict[int, list[int]],
    people: dict[int, int],
    questions: list[IdentityQuestion],
    key: bytes,
) -> Iterator[_Row]:
    who = directory.identities
    roster = directory.classes[assignment].roster
    enrolled = {people[number] for number in roster or ()}
    in_course = directory.course_roster and {people[number] for number in directory.course_roster}
    labels = _labels({person: numbers[0] for person, numbers in owned.items()}, who)
    pages = page_names(list(labels.values()))
    asked = defaultdict(list)
    for question in questions:
        pair = (people[question.first], people[question.second])
        if question.kind == NAMESAKE or all(person in owned for person in pair):
            for person in pair:
                asked[person].append(word_question(question, who))
    teams = _teams(directory, directory.classes[assignment], people)
    files_last = sorted(roster or (), key=lambda number: not who[number].account)
    in_force = {people[number]: who[number].name for number in files_last}
    elsewhere = {people[n]: each.name for n, each in who.items() if each.listed and each.name}
    for person, numbers in owned.items():
        own = [who[number] for number in numbers if number not in directory.teams]
        named = [each for each in own if each.listed] + [e for e in reversed(own) if not e.listed]
        names = [in_force.get(person), *(each.name for each in named), elsewhere.get(person)]
        yield _Row(
            person=person,
            identity=numbers[0],
            label=labels[person],
            name=next(filter(None, names), ""),
            enrolled=None if roster is None else person in enrolled,
            has_left=in_course is not None and person not in in_course and person not in enrolled,
            page=pages[labels[person]],
            key=hmac.digest(key, b"%d %d" % (assignment, person), "sha256").hex()[:10],
            team=teams.get(person),
            questions="\n".join(asked[person]),
        )


def _teams(directory: Directory, known: Class, people: dict[int, int]) -> dict[int, int]:
    """Find the team that each person was seated in, or else last handed in with.

    One who has since handed in alone to Gradescope has left it. A mailed file shows no such thing.
    """
    teams: dict[int, int] = {}
    for number in known.senders:
        if number in directory.teams:
            teams |= {people[member]: number for member in directory.teams[number]}
            continue
        sender = directory.identities[number]
        if sender.system in (DOWNLOAD, EMAIL) and not sender.listed:
            teams.pop(people[number], None)
    return teams | {people[member]: n for n in known.formed for member in directory.teams[n]}


def _labels(firsts: dict[int, int], who: dict[int, Identity]) -> dict[int, str]:
    """Give each person the id of their first identity. A later one with that id gets another."""
    labels: dict[str, int] = {}
    for person, number in firsts.items():
        identity = who[number]
        choices = [identity.id, f"{identity.id}~{number}"]
        if identity.system in LMS_SYSTEMS:
            choices.insert(1, f"{identity.system}-{identity.id}")
        labels[next(choice for choice in choices if choice not in labels)] = person
    return {person: text for text, person in labels.items()}


def _difference(first: Identity, second: Identity) -> str:
    if first.name and second.name and name_keys(first.name).isdisjoint(name_keys(second.name)):
        return "different names"
    if first.email and second.email and first.email.casefold() != second.email.casefold():
        return "different addresses"
    return "something else tells them apart"


def word_question(question: IdentityQuestion, who: dict[int, Identity]) -> str:
    pair = (who[question.first], who[question.second])
    a, b = (f"{e}, {e.contact}," if e.contact not in ("", e.id) else e for e in pair)
    if pair[0].account and question.kind == SAME_ID:
        return f"In the LMS, {a} has an id of {b} but that alone does not show who they are."
    if pair[0].account:
        return (
            f"In the LMS, {a} may be {b} but they share only a name, an address or the like, "
            "which users can change themselves."
        )
    if question.kind == SAME_ID and pair[0].system == FILE and pair[1].system != FILE:
        return f"The work that is named {a} may be that of {b} or somebody else's."
    if question.kind == SAME_ID:
        return f"{a} and {b} have an id in common, but {_difference(*pair)}."
    if question.kind == NAMESAKE:
        return f"{pair[0]} may be {pair[1]}, who was joined to a namesake by the name alone."
    return f"{a} and {b} have the same name, and no id shows whether they are one person."
