"""What staff decide of who is who: linking two people, separating them, and undoing either."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ...errors import TwoWayError, UserError
from ..store.assignments import numbers_by_name
from ..store.changes import of_kind, undo
from ..store.database import Book, author_name, insert, now, signature, transaction
from ..store.entries import Drop
from .directory import BY_ID, BY_STAFF, LINK, IdentityQuestion, Join, read_directory
from .identity import Identity, first_of_account, get_identity, loose, person_with, read_identities
from .persons import STUDENT, end_join, update_people
from .rows import word_question


@dataclass(frozen=True)
class Pair:
    """Two identities, and what there is to say of them."""

    first: int
    second: int
    text: str
    decision: int = 0  # its number, where staff have decided and can undo that
    is_guess: bool = False  # whether they are joined with no id to confirm it


# A roster that waits for its answers has rows that are nobody's yet.
_KNOWN = f"""SELECT i.id FROM identities i LEFT JOIN people p ON p.id = i.person
    WHERE (role = '{STUDENT}' OR i.id IN
        (SELECT identity FROM listings JOIN rosters r ON r.id = roster WHERE state = 'proposed'))
    AND i.id IN"""


def decide(book: Book, kind: str, first: str, second: str) -> tuple[Identity, Identity]:
    """Link or separate the people with two ids, and return the identities that those name."""
    with transaction(book):
        ours = _identities_called(book, first)
        theirs = _identities_called(book, second)
        ours, theirs = _either_side(book, ours, theirs), _either_side(book, theirs, ours)
        if shared := set(ours) & set(theirs):
            source = "roster" if get_identity(book, min(shared)).listed else "download"
            advice = "There is nothing to link." if kind == LINK else f"Correct the {source}."
            raise UserError(f"A {source} gives {first} and {second} to one person. {advice}")
        ends = {"first": ours[0], "second": theirs[0]}
        last = book.execute("SELECT * FROM decisions ORDER BY id DESC LIMIT 1").fetchone()
        if not last or (last["kind"], *last[2:4], last["undone"]) != (kind, *ends.values(), ""):
            _apply(book, kind, ends)
    return get_identity(book, ours[0]), get_identity(book, theirs[0])


def _either_side(book: Book, numbers: list[int], others: list[int]) -> list[int]:
    """Choose the identities that stand for one side of a decision.

    An LMS's account is joined by its first identity, and has its roster row's id as well.
    """
    firsts = [first_of_account(book, number) for number in numbers]
    theirs = {first_of_account(book, n) for n in others if get_identity(book, n).account}
    return [number for number in firsts if number not in theirs] or firsts


def link_all(book: Book, pairs: Sequence[Pair]) -> None:
    """Answer several questions on an LMS's accounts alike. Each answer can be undone by itself."""
    with transaction(book):
        for pair in pairs:
            ends = {"first": first_of_account(book, pair.first), "second": pair.second}
            _join(book, ends, _record(book, LINK, ends))
        update_people(book)


def _record(book: Book, kind: str, ends: dict[str, int]) -> int:
    return insert(book, "decisions", kind=kind, **ends, at=now(), author=author_name())


def _join(book: Book, ends: dict[str, int], decision: int) -> None:
    _undo_drops(book, *ends.values())
    insert(book, "joins", **ends, how=BY_STAFF, made_by=decision)


def _apply(book: Book, kind: str, ends: dict[str, int]) -> None:
    decision = _record(book, kind, ends)
    joins = read_directory(book).joins
    while path := _path(joins, *ends.values()):
        weakest = min(path, key=lambda join: (not join.is_guess, join.how == BY_ID, -join.id))
        if kind == LINK and not weakest.is_guess:
            break
        end_join(book, weakest.id, decision)  # A link takes the place of a guess.
        joins.remove(weakest)
    if kind == LINK:
        _join(book, ends, decision)
    update_people(book, list(ends.values()), decision)


def _path(joins: list[Join], start: int, end: int) -> list[Join]:
    """Find a chain of joins from one identity to another. It is empty if they are two people."""
    touching = defaultdict(list)
    for join in joins:
        touching[join.first].append((join.second, join))
        touching[join.second].append((join.first, join))
    paths: dict[int, list[Join]] = {start: []}
    queue = [start]
    for number in queue:
        for other, join in touching[number]:
            if other not in paths:
                paths[other] = [*paths[number], join]
                queue.append(other)
    return paths.get(end, [])


def undo_decision(book: Book, number: int) -> None:
    """Put back the joins, and any question, as they were before a decision."""
    with transaction(book):
        row = book.execute("SELECT * FROM decisions WHERE id = ?", (number,)).fetchone()
        if row is None:
            raise TwoWayError(
                f"There is no decision {number}.", by_command="`ltgrade people` lists them."
            )
        if row["undone"]:
            raise UserError(f"Decision {number} is undone already.")
        book.execute("UPDATE decisions SET undone = ? WHERE id = ?", (signature(), number))
        # A question that a roster raised before it was applied was never stored.
        update_people(book, [row["first"], row["second"]])


def _undo_drops(book: Book, *identities: int) -> None:
    """Undo the drops of people who are being linked, so that a stray row takes no student away."""
    people = {person_with(book, number) for number in identities}
    for name, assignment in numbers_by_name(book).items() if len(people) > 1 else ():
        drops = of_kind(book, assignment, Drop)
        for change in {each.change for each in drops if person_with(book, each.identity) in people}:
            undo(book, assignment, name, change)


def _identities_called(book: Book, text: str) -> list[int]:
    """Find the identities that `text` names: an id, a row's id in grades.csv, or an @number."""
    text = text.encode(errors="replace").decode()
    found = (
        read_identities(
            book, f"{_KNOWN} (SELECT identity FROM aliases WHERE alias = ?)", loose(text)
        )
        or read_identities(book, f"{_KNOWN} (SELECT identity FROM students WHERE label = ?)", text)
        or read_identities(book, f"{_KNOWN} (SELECT id FROM identities WHERE '@' || id = ?)", text)
    )
    if not found:
        raise TwoWayError(
            f"Nobody in the gradebook has the id {text!r}.",
            by_command="Use one from grades.csv.",
            on_site="Use one from an assignment's list of the class.",
        )
    found = {number: each for number, each in found.items() if each.id == text} or found
    people = {person_with(book, n) or -n: f"@{n} for {each}" for n, each in found.items()}
    if len(people) > 1:
        raise UserError(f"{text!r} fits several people. Use {' or '.join(people.values())}.")
    return list(found)


def open_questions(book: Book) -> list[Pair]:
    rows = book.execute("SELECT kind, first, second FROM questions WHERE open ORDER BY id")
    return [as_pair(book, IdentityQuestion(*row)) for row in rows.fetchall()]


def as_pair(book: Book, question: IdentityQuestion) -> Pair:
    who = {number: get_identity(book, number) for number in (question.first, question.second)}
    return Pair(question.first, question.second, word_question(question, who))


def guesses(book: Book, how: str) -> list[Pair]:
    """List the joins that rest on a name, or on a likely id."""
    rows = book.execute("SELECT first, second FROM standing_joins WHERE how = ?", (how,))
    return [
        Pair(
            first=a,
            second=b,
            text=f"{get_identity(book, a)} = {get_identity(book, b)}",
            is_guess=True,
        )
        for a, b in rows.fetchall()
    ]


def decisions(book: Book) -> list[Pair]:
    found = []
    for row in book.execute("SELECT * FROM decisions ORDER BY id").fetchall():
        first, second = (get_identity(book, row[end]) for end in ("first", "second"))
        undone = f" (undone {row['undone']})" if row["undone"] else ""
        text = f"{row['id']}. {row['at']}, {row['author']}: {row['kind']} {first} and {second}"
        standing = 0 if undone else row["id"]
        found.append(Pair(row["first"], row["second"], text + undone, standing))
    return found
