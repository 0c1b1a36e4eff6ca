"""The checks that people ask for while they work, and the last verdict on each exercise.

No grade follows from these. So old ones are deleted, and no write here waits for the disk.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...result import ExerciseResult, Result, Status
from ..people.persons import STUDENT
from ..store.database import Book, insert, now, single, transaction
from ..store.results import packed, unpacked

WAITING = "waiting"
SLOW = "slow"
EXPLAINING = "explaining"
DONE = "done"
REPLACED = "replaced"

# After this many seconds in a state, nobody is waiting for a check any more, and it ends.
_LIFETIMES = {WAITING: 300, SLOW: 600, EXPLAINING: 30}
# One that has begun gets longer than its code may run for.
_RUNNING_SECONDS = 180
# A page may still be asking for a person's earlier checks, so a few that have ended are kept.
_KEPT = 3
_UNFINISHED = f"state IN ('{WAITING}', '{SLOW}', '{EXPLAINING}')"
_COLUMNS = "id, name, person, bundle, is_full, variant, exercises, cell, state, suspect, until"


class Basis(NamedTuple):
    """The tests that a check meets. A verdict on another basis is no longer shown."""

    bundle: str
    is_full: bool  # whether the hidden tests run too, on practice inputs
    variant: int


class Editor(NamedTuple):
    """One cell of the notebook that was checked, as the page knows it."""

    key: str
    label: str  # names it in a sentence
    exercises: list[str]  # those that it defines


@dataclass(frozen=True)
class CheckedCode:
    """The code that a check is of."""

    notebook: str
    editors: list[Editor]  # in the order of its cells
    sources: dict[str, str]  # the text of the cell of each exercise to check


@dataclass(frozen=True)
class Check:
    """A check of some exercises, or a run of one cell."""

    id: int
    name: str  # the assignment's
    person: int
    basis: Basis
    exercises: tuple[str, ...]
    cell: str  # the key of the cell to run, if this is a run
    state: str
    suspect: bool  # whether its person's last check overran the short limit
    is_overdue: bool


@dataclass(frozen=True)
class Ending:
    """What a check has to say, besides its verdicts."""

    result: Result | None  # without its exercises; None if no test ran
    editors: list[Editor]
    problem: str  # what kept the site from running it, in words for staff


@dataclass(frozen=True)
class Verdict:
    """What the last check made of one exercise."""

    result: ExerciseResult
    source: str  # the text of its cell
    editors: list[Editor]


class Finding(NamedTuple):
    """A verdict as the class page counts it. With an empty `kind`, it is not counted."""

    kind: str  # "passed", "mistake", or the outcome of the first test that failed
    cause: str = ""  # verdicts with the same kind and cause are counted together
    sentence: str = ""


def put_check(
    book: Book, name: str, person: int, basis: Basis, draft: CheckedCode, cell: str = ""
) -> int:
    """Queue a check of the draft's `sources`, or a run of its `cell`, and return its number.

    It takes the place of the person's earlier ones, but for any that will end in a moment.
    """
    code = zlib.compress(json.dumps([draft.notebook, draft.sources]).encode(), 1)
    with transaction(book, durable=False):
        book.execute(
            f"UPDATE checks SET state = iif(state = '{EXPLAINING}', '{DONE}', '{REPLACED}'), "
            f"code = NULL WHERE person = ? AND {_UNFINISHED} AND (state = '{SLOW}' OR NOT started)",
            (person,),
        )
        book.execute(
            f"DELETE FROM checks WHERE id IN (SELECT id FROM checks WHERE person = ? "
            f"AND NOT {_UNFINISHED} ORDER BY id DESC LIMIT -1 OFFSET {_KEPT})",
            (person,),
        )
        return insert(
            book,
            "checks",
            name=name,
            person=person,
            **basis._asdict(),
            exercises=json.dumps(list(draft.sources)),
            cell=cell,
            state=WAITING,
            suspect=single(book, "SELECT max(suspect) FROM checks WHERE person = ?", person) or 0,
            until=now(later_by=_LIFETIMES[WAITING]),
            editors=json.dumps(draft.editors),
            code=code,
        )


def _check(row: sqlite3.Row) -> Check:
    return Check(
        id=row["id"],
        name=row["name"],
        person=row["person"],
        basis=Basis(row["bundle"], bool(row["is_full"]), row["variant"]),
        exercises=tuple(json.loads(row["exercises"])),
        cell=row["cell"],
        state=row["state"],
        suspect=bool(row["suspect"]),
        is_overdue=row["state"] in _LIFETIMES and row["until"] < now(),
    )


def _editors(stored: str) -> list[Editor]:
    return [Editor(*each) for each in json.loads(stored)]


def get_check(book: Book, number: int) -> Check | None:
    row = book.execute(f"SELECT {_COLUMNS} FROM checks WHERE id = ?", (number,)).fetchone()
    return _check(row) if row else None


def state_of_check(book: Book, number: int) -> str:
    return str(single(book, "SELECT state FROM checks WHERE id = ?", number) or "")


def newest_check(book: Book, person: int) -> int:
    return int(single(book, "SELECT max(id) FROM checks WHERE person = ?", person) or 0)


def unfinished_checks(book: Book) -> list[Check]:
    """List the checks that wait or are running, the oldest first."""
    rows = book.execute(f"SELECT {_COLUMNS} FROM checks WHERE {_UNFINISHED}")
    return sorted(map(_check, rows), key=lambda check: check.id)


def claim_check(book: Book, check: Check) -> CheckedCode | None:
    """Note that a check has begun and return its code, unless it has left its state meanwhile."""
    with transaction(book, durable=False):
        update = "UPDATE checks SET started = 1, until = ? WHERE (id, state) = (?, ?)"
        until = now(later_by=_RUNNING_SECONDS)
        if not book.execute(update, (until, check.id, check.state)).rowcount:
            return None
        row = book.execute("SELECT code, editors FROM checks WHERE id = ?", (check.id,)).fetchone()
    notebook, sources = json.loads(zlib.decompress(row["code"]))
    return CheckedCode(notebook, _editors(row["editors"]), sources)


def move_check(book: Book, check: Check, state: str, problem: str = "") -> bool:
    """Put a check into another state. Tell whether it was still in its own.

    One that has been overtaken by its person's next check waits for nothing more.
    """
    with transaction(book, durable=False):
        if newest_check(book, check.person) != check.id:
            state = {SLOW: REPLACED, EXPLAINING: DONE}.get(state, state)
        moved = book.execute(
            "UPDATE checks SET state = ?, problem = ?, started = 0, until = ?, "
            "code = iif(?, code, NULL) WHERE (id, state) = (?, ?)",
            (
                state,
                problem,
                now(later_by=_LIFETIMES.get(state, 0)),
                state in _LIFETIMES,
                check.id,
                check.state,
            ),
        )
        return bool(moved.rowcount)


def put_suspicion(book: Book, person: int, overran: bool) -> None:
    update = "UPDATE checks SET suspect = ?1 WHERE person = ?2 AND suspect != ?1"
    book.execute(update, (overran, person))


def put_ending(book: Book, check: Check, result: Result) -> None:
    rest = packed(replace(result, exercises=()))
    book.execute("UPDATE checks SET result = ? WHERE id = ?", (rest, check.id))


def get_ending(book: Book, check: Check) -> Ending:
    query = "SELECT result, editors, problem FROM checks WHERE id = ?"
    result, editors, problem = book.execute(query, (check.id,)).fetchone() or (None, "[]", "")
    return Ending(result and unpacked(result), _editors(editors), problem)


def put_verdict(
    book: Book, check: Check, result: ExerciseResult, source: str, finding: Finding
) -> None:
    book.execute(
        "INSERT OR REPLACE INTO verdicts (name, person, exercise, from_check, bundle, is_full, "
        "variant, at, editors, source, result, kind, cause, sentence) "
        "SELECT name, person, ?, id, bundle, is_full, variant, ?, editors, ?, ?, ?, ?, ? "
        "FROM checks WHERE id = ?",
        (result.name, now(), json.dumps(source), _packed_alone(result), *finding, check.id),
    )


def amend_verdict(book: Book, check: Check, result: ExerciseResult) -> None:
    """Change a verdict of this check's, unless a later check has given another."""
    book.execute(
        "UPDATE verdicts SET result = ? WHERE (person, exercise, from_check) = (?, ?, ?)",
        (_packed_alone(result), check.person, result.name, check.id),
    )


def _packed_alone(result: ExerciseResult) -> bytes:
    return packed(Result(assignment="", status=Status.GRADED, exercises=(result,)))


def _verdicts(book: Book, condition: str, *values: object) -> list[Verdict]:
    rows = book.execute(f"SELECT result, source, editors FROM verdicts WHERE {condition}", values)
    return [
        Verdict(unpacked(result).exercises[0], json.loads(source), _editors(editors))
        for result, source, editors in rows
    ]


def verdicts_of(book: Book, check: Check) -> list[Verdict]:
    """List a check's verdicts, but for those that a later one has replaced."""
    return _verdicts(book, "(person, from_check) = (?, ?)", check.person, check.id)


def last_verdicts(book: Book, name: str, person: int, basis: Basis) -> list[Verdict]:
    condition = "(person, name, bundle, is_full, variant) = (?, ?, ?, ?, ?)"
    return _verdicts(book, condition, person, name, *basis)


class RecentFinding(NamedTuple):
    """The last verdict of some students on one exercise."""

    exercise: str
    finding: Finding
    students: int
    later_line: str  # their stored standing, if they failed and have handed in since


def recent_findings(
    book: Book, name: str, assignment: int, bundle: str, since: str, people: set[int] | None = None
) -> Iterator[RecentFinding]:
    """Yield what the checks of the course's present students have found, under these tests."""
    rows = book.execute(
        f"""WITH last_attempts AS MATERIALIZED (
            SELECT person, max(datetime(submitted_at)) AS at FROM attempts a
            CROSS JOIN owners o ON (o.identity, o.assignment) = (a.sender, a.assignment)
            WHERE a.assignment = ?1 GROUP BY person
        ), counted AS (
            SELECT exercise, kind, cause, min(sentence) AS sentence, count(*) AS students,
                iif(kind != 'passed' AND l.at >= datetime(v.at), v.person, NULL) AS handed_in
            FROM verdicts v CROSS JOIN people p ON p.id = v.person
            LEFT JOIN last_attempts l ON l.person = v.person
            WHERE (name, bundle) = (?2, ?3) AND v.at >= ?4 AND kind != ''
            AND role = '{STUDENT}' AND enrolled IS NOT 0
            AND (?5 IS NULL OR v.person IN (SELECT value FROM json_each(?5)))
            GROUP BY exercise, kind, cause, handed_in
        )
        SELECT exercise, kind, cause, sentence, students, coalesce(line, '') FROM counted
        LEFT JOIN standings s ON (s.assignment, s.person) = (?1, handed_in)""",
        (assignment, name, bundle, since, None if people is None else json.dumps(list(people))),
    )
    for exercise, kind, cause, sentence, students, line in rows:
        finding = Finding(kind, cause, sentence)
        yield RecentFinding(exercise=exercise, finding=finding, students=students, later_line=line)
