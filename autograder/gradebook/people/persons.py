"""Keep the stored people, and each assignment's rows, in step with the evidence."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...errors import UserError
from ..store.assignments import numbers_by_name, touch
from ..store.database import Book, author_name, now, transaction
from ..store.entries import DROP, trail, undo
from .filenames import page_names
from .identity import LMS_SYSTEMS, Evidence, Pair, from_json, get_identity, loose
from .matching import BY_LIKELY_ID, BY_NAME, LINK, NAMESAKE, SAME_ID, Matching, match

COURSE = 0
"""The assignment of a roster that is the whole course's."""

_LISTED = "SELECT assignment, download, identity FROM standing_listings ORDER BY download"
# An upload on the site is no list of people: its sender was known before it came.
_SENT = """SELECT DISTINCT s.assignment, iif(u.id, 0, s.download), sender FROM standing_sightings s
    JOIN attempts a ON a.id = s.attempt LEFT JOIN uploads u ON u.download = s.download
    ORDER BY s.download, a.id"""
_ENTERED = "SELECT DISTINCT assignment, 0, identity FROM entries WHERE identity ORDER BY id"


@dataclass
class _Known:
    """The identities that one assignment's rosters, downloads and entries hold, oldest first."""

    rosters: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    senders: dict[int, None] = field(default_factory=dict)
    entered: list[int] = field(default_factory=list)


def read_evidence(book: Book) -> Evidence:
    return _read(book)[0]


def _read(book: Book) -> tuple[Evidence, dict[int, _Known]]:
    """Read the evidence, and whom each assignment knows of.

    A download that was taken back, and an assignment that was removed, count for nothing.
    """
    evidence = Evidence()
    classes = {number: _Known() for number in numbers_by_name(book).values()}
    for query in (_LISTED, _SENT, _ENTERED):
        for assignment, download, identity in book.execute(query):
            if assignment not in classes and assignment != COURSE:
                continue
            evidence.assignments[identity].update({assignment} - {COURSE})
            evidence.lists[identity].update([download] if download else [])
            if assignment == COURSE:
                continue
            if query == _LISTED:
                classes[assignment].rosters[download].append(identity)
            elif query == _SENT:
                classes[assignment].senders[identity] = None
            else:
                classes[assignment].entered.append(identity)
    evidence.joins = book.execute("SELECT kind, first, second FROM joins ORDER BY id").fetchall()
    decided = {number for kind, *pair in evidence.joins if kind != BY_NAME for number in pair}
    for number, text in book.execute("SELECT id, identity FROM identities"):
        if number in evidence.assignments or number in decided:
            evidence.identities[number] = from_json(text)
    return evidence, classes


def refresh_people(book: Book) -> None:
    """Work out again who is who, and whose each row, attempt and entry is."""
    with transaction(book):
        evidence, classes = _read(book)
        matching = match(evidence)
        known = set(evidence.joins)
        for guess in matching.guesses:
            if guess[0] == BY_NAME and guess not in known:
                put_join(book, guess)
        stored = book.execute("SELECT id, person FROM identities").fetchall()
        moved = ((matching.person.get(n), n) for n, old in stored if matching.person.get(n) != old)
        book.executemany("UPDATE identities SET person = ? WHERE id = ?", moved)
        for assignment, known_there in classes.items():
            _store_rows(book, assignment, evidence, matching, known_there)


def put_join(book: Book, join: Pair) -> None:
    book.execute("INSERT INTO joins VALUES (NULL, ?, ?, ?, ?, ?)", (*join, now(), author_name()))


def _store_rows(
    book: Book, assignment: int, evidence: Evidence, matching: Matching, known: _Known
) -> None:
    # A row takes its id from the first identity: the newest roster's, else the oldest sender's.
    rosters = list(reversed(known.rosters.values()))
    owned: dict[int, dict[int, None]] = defaultdict(dict)
    for number in (*(n for roster in rosters for n in roster), *known.senders, *known.entered):
        for member in matching.groups.get(number) or [number]:
            owned[matching.person[member]][number] = None
    enrolled = {matching.person[number] for number in rosters[0]} if rosters else set()
    ids = _row_ids({person: next(iter(numbers)) for person, numbers in owned.items()}, evidence)
    pages = page_names(list(ids.values()))
    asked = defaultdict(list)
    for question in matching.questions:
        people = [matching.person[number] for number in question[1:]]
        is_urgent = question[0] == NAMESAKE or all(person in owned for person in people)
        if is_urgent:
            for person in people:
                asked[person].append(_word_question(question, evidence))
    students = []
    for person, numbers in owned.items():
        own = [evidence.identities[n] for n in numbers if matching.person[n] == person]
        listed = [each for each in own if each.listed]
        senders = [each for each in reversed(own) if not each.listed]
        name = next((each.name for each in listed + senders if each.name), "")
        aliases = sorted({each.id for each in own} - {ids[person]})
        is_enrolled = person in enrolled if rosters else None
        row = (person, ids[person], next(iter(numbers)), name, is_enrolled)
        students.append((*row, pages[ids[person]], json.dumps(aliases), json.dumps(asked[person])))
    owners = [(person, number) for person, numbers in owned.items() for number in numbers]
    digest = hashlib.sha256(ascii((students, owners)).encode()).hexdigest()
    update = "UPDATE assignments SET students = ?1 WHERE id = ?2 AND students != ?1"
    if book.execute(update, (digest, assignment)).rowcount:
        touch(book, assignment)
        for table, rows, width in (("students", students, 8), ("owners", owners, 2)):
            book.execute(f"DELETE FROM {table} WHERE assignment = ?", (assignment,))
            insert = f"INSERT INTO {table} VALUES (?{', ?' * width})"
            book.executemany(insert, ((assignment, *row) for row in rows))


def _row_ids(firsts: dict[int, int], evidence: Evidence) -> dict[int, str]:
    """Give each person the id of their first identity.

    A later one with the same id gets another.
    """
    ids: dict[str, int] = {}
    for person, number in firsts.items():
        identity = evidence.identities[number]
        choices = [identity.id, f"{identity.id}~{number}"]
        if identity.system in LMS_SYSTEMS:
            choices.insert(1, f"{identity.system}-{identity.id}")
        ids[next(choice for choice in choices if choice not in ids)] = person
    return {person: text for text, person in ids.items()}


def _word_question(question: Pair, evidence: Evidence) -> str:
    """Word a question for staff, with the commands that answer it."""
    kind, first, second = question
    a = evidence.identities[first]
    b = evidence.identities[second]
    if kind == SAME_ID:
        doubt = f"{a} and {b} have an id in common, but something else tells them apart"
    elif kind == NAMESAKE:
        doubt = f"{a} may be {b}, who was joined to a namesake by the name alone"
    else:
        doubt = f"{a} and {b} have the same name, and no id shows whether they are one person"
    return f"{doubt}. Answer with `ltgrade link @{first} @{second}`, or with `separate`."


def decide(book: Book, kind: str, first: str, second: str) -> tuple[str, str]:
    """Link or separate the people with two ids. Return how each is described."""
    with transaction(book):
        ours = _identities_called(book, first)
        theirs = _identities_called(book, second)
        if shared := set(ours) & set(theirs):
            source = "roster" if get_identity(book, min(shared)).listed else "download"
            advice = "There is nothing to link." if kind == LINK else f"Correct the {source}."
            raise UserError(f"A {source} gives {first} and {second} to one person. {advice}")
        if kind == LINK:
            _undo_drops(book, ours[0], theirs[0])
        put_join(book, (kind, ours[0], theirs[0]))
        refresh_people(book)
    return str(get_identity(book, ours[0])), str(get_identity(book, theirs[0]))


def _undo_drops(book: Book, *identities: int) -> None:
    """Undo the drops of people who are being linked, so that a stray row takes no student away."""
    query = "SELECT person FROM identities WHERE id = ?"
    people = {book.execute(query, (number,)).fetchone()[0] for number in identities}
    if len(people) == 1:
        return
    for name, assignment in numbers_by_name(book).items():
        for line in trail(book, assignment):
            is_drop = line.entry.kind == DROP and not line.undone
            if is_drop and book.execute(query, (line.entry.identity,)).fetchone()[0] in people:
                undo(book, assignment, name, line.change)


def _identities_called(book: Book, text: str) -> list[int]:
    """Find the identities that `text` names: an id, a row's id in grades.csv, or an @number."""
    text = text.encode(errors="replace").decode()
    alive = "SELECT id, person, identity FROM identities WHERE person IS NOT NULL AND id IN"
    found = (
        book.execute(
            f"{alive} (SELECT identity FROM aliases WHERE alias = ?)", (loose(text),)
        ).fetchall()
        or book.execute(f"{alive} (SELECT identity FROM students WHERE id = ?)", (text,)).fetchall()
        or book.execute(
            f"{alive} (SELECT id FROM identities WHERE '@' || id = ?)", (text,)
        ).fetchall()
    )
    if not found:
        raise UserError(f"Nobody in the gradebook has the id {text!r}. Use one from grades.csv.")
    found = [row for row in found if from_json(row[2]).id == text] or found
    people = {
        person: f"@{number} for {from_json(described)}" for number, person, described in found
    }
    if len(people) > 1:
        raise UserError(f"{text!r} fits several people. Use {' or '.join(people.values())}.")
    return [row[0] for row in found]


def describe_people(book: Book) -> Iterator[tuple[str, list[str]]]:
    """Yield each kind of thing that staff should know of who is who, with its lines."""
    evidence = read_evidence(book)
    matching = match(evidence)
    who = evidence.identities
    yield "Questions", [_word_question(question, evidence) for question in matching.questions]
    for kind, heading in ((BY_NAME, "Joined by name"), (BY_LIKELY_ID, "Joined by a likely id")):
        yield heading, [f"{who[a]} = {who[b]}" for k, a, b in matching.guesses if k == kind]
    decisions = book.execute(
        "SELECT kind, first, second, at, author FROM joins WHERE kind != ? ORDER BY id", (BY_NAME,)
    )
    yield (
        "Decided by staff",
        [f"{at}, {author}: {kind} {who[a]} and {who[b]}" for kind, a, b, at, author in decisions],
    )
