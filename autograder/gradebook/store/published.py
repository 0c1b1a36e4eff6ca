"""The grades that students were given. A publication adds a row for each that has changed."""

import zlib
from dataclasses import dataclass, fields

from .database import Book, insert, people_between, single
from .states import WITHDRAWN, last_change
from .touches import touch


@dataclass(frozen=True)
class PublishedGrade:
    """One student's row of a publication."""

    person: int
    identity: int  # the one that their row had
    attempt: int | None
    final: float | None
    slip_days: int
    digest: str  # of the feedback, and "" if the grade was taken away
    id: int = 0


_FIELDS = [each.name for each in fields(PublishedGrade)]
# A row follows its identity when people are separated, and nobody sees another's work in it.
_LAST = """SELECT p.id, i.person, p.identity, p.attempt, final, slip_days, digest,
        p.change, p.person = i.person AS is_own
    FROM identities i CROSS JOIN published_grades p ON p.identity = i.id
    CROSS JOIN standing_changes c ON c.id = p.change
    LEFT JOIN attempts a ON a.id = p.attempt LEFT JOIN identities s ON s.id = a.sender
    WHERE c.assignment = ? AND c.id > ? AND i.person BETWEEN ? AND ?
    AND (coalesce(s.person, i.person) = i.person
    AND (NOT EXISTS (SELECT 1 FROM ids WHERE identity = s.id AND system = 'team') OR EXISTS (
        SELECT 1 FROM team_members t CROSS JOIN identities m ON m.id = t.identity
        WHERE t.team = s.id AND coalesce(m.person, i.person) = i.person))
    OR EXISTS (SELECT 1 FROM students own CROSS JOIN formed_teams USING (team)
        CROSS JOIN students mate USING (team)
        CROSS JOIN owners o ON (o.assignment, o.person) = (mate.assignment, mate.person)
        WHERE (own.assignment, own.person, o.identity) = (c.assignment, i.person, s.id)))
    ORDER BY p.person = i.person, p.id"""


def last_published(
    book: Book, assignment: int, person: int | None = None
) -> dict[int, PublishedGrade]:
    """Return the grade that everyone sees, or one person, by person."""
    since = last_change(book, assignment, WITHDRAWN)
    rows = book.execute(_LAST, (assignment, since, *people_between(person)))
    last = {(row["person"], row["is_own"]): row for row in rows}
    found = {}
    for (owner, is_own), row in last.items():
        # Of two people who have become one, the work stands, and not the lack of it.
        other = last.get((owner, False))
        has_work = other and other["attempt"] and other["change"] >= row["change"]
        if not (is_own and has_work and row["attempt"] is None and row["final"] is None):
            found[owner] = PublishedGrade(**{name: row[name] for name in _FIELDS})
    return {owner: grade for owner, grade in found.items() if grade.digest}


def put_published(
    book: Book, assignment: int, change: int, grade: PublishedGrade, feedback: str | None
) -> None:
    insert(
        book,
        "published_grades",
        change=change,
        person=grade.person,
        identity=grade.identity,
        attempt=grade.attempt,
        final=grade.final,
        slip_days=grade.slip_days,
        digest=grade.digest,
        feedback=feedback and zlib.compress(feedback.encode()),
    )
    touch(book, assignment, [grade.identity])  # The slip days that they have left may differ.


def rewrite_published(book: Book, number: int, digest: str, feedback: str) -> None:
    """Change the words of a published grade. Only an erasure may."""
    update = "UPDATE published_grades SET digest = ?, feedback = ? WHERE id = ?"
    book.execute(update, (digest, zlib.compress(feedback.encode()), number))


def published_by_change(book: Book, assignment: int) -> dict[int, list[PublishedGrade]]:
    """List the grades that each change gave, whether or not it has been undone."""
    rows = book.execute(
        "SELECT change, person, identity, attempt, final, slip_days, digest "
        "FROM published_grades JOIN changes c ON c.id = change WHERE assignment = ?",
        (assignment,),
    )
    found: dict[int, list[PublishedGrade]] = {}
    for row in rows:
        columns = dict(row)
        found.setdefault(columns.pop("change"), []).append(PublishedGrade(**columns))
    return found


def published_feedback(book: Book, grade: PublishedGrade) -> str:
    packed = single(book, "SELECT feedback FROM published_grades WHERE id = ?", grade.id)
    return zlib.decompress(packed).decode()
