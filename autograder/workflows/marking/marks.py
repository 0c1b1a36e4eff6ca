"""Checking what staff enter by hand, and recording it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.attempt_times import in_order
from ...gradebook.grades.late_policy import YEARS, is_duration
from ...gradebook.grades.policy_file import END_OF_DAY
from ...gradebook.grades.scoring import ScoredAttempt, counted, is_the_students, latest
from ...gradebook.people.identity import belongs_to
from ...gradebook.people.persons import refresh_people
from ...gradebook.people.students import Student
from ...gradebook.store import rubrics
from ...gradebook.store.assignments import FINAL
from ...gradebook.store.database import transaction
from ...gradebook.store.entries import DROP, EXCUSED, EXTENSION, MARK, TIME, Entry, record
from ...intake.cell_values import parse_number, parse_time
from ...result import Status
from ...spec import Question
from ...text import count, points, printable, suggest

_EXCUSALS = ("ex", "excused")


@dataclass(frozen=True)
class CheckedEntry:
    """A value that is checked and ready to record, with any `warning` for whoever enters it."""

    student: Student
    entry: Entry
    warning: str = ""


def mark(
    grades: AssignmentGrades,
    who: str,
    item: str,
    given: str,
    comment: str,
    *,
    bonus: bool = False,
    attempt: int | None = None,
) -> CheckedEntry:
    """Make an entry of points, rubric items or an excusal, a comment or both.

    What is left blank stays as it was. `attempt` numbers the work that it is for.
    """
    student = grades.find(who)
    worth = {n: each.points for n, each in grades.setup.items.items()}
    worth[FINAL] = grades.max_final
    name = item if item in worth else next((key for key in worth if _same(key, item)), None)
    if name is None and not given and item.casefold() in _EXCUSALS:
        name = FINAL
        given = item
    if name is None and not given and re.fullmatch(r"[\d.,]+", item):
        raise UserError(
            f"Say what the points are for, as in `{who} {FINAL} {item}`. "
            f"The items are: {', '.join(worth)}."
        )
    if name is None:
        raise UserError(f"{grades.setup.name} has no item {item!r}. {suggest(item, worth)}")
    if not given and not comment:
        raise UserError("Give the points, a comment, or both.")
    everything = grades.scored(student)
    if attempt is None:
        scored = _default_attempt(grades, everything)
    else:
        scored = _numbered(student, everything, attempt)
    entry = Entry(identity=student.identity, kind=MARK, item=name, value="", attempt=scored.id)
    old = scored.marks.get(name, entry)
    if given:
        with_bonus = worth[name] + grades.max_final if bonus else 0
        ticks = _ticks(grades.setup.question(name), given)
        value = ticks or _points(given, name, worth[name], with_bonus)
        entry = replace(entry, value=value, out_of=worth[name])
    elif old.value:  # A comment alone does not vouch for the points on newer work.
        entry = old
    entry = replace(entry, comment=printable(comment) or old.comment)
    if is_the_students(entry) and given:
        entry = replace(entry, attempt=latest(everything).id)
    elif given and scored.attempt:
        entry = replace(entry, identity=marked_identity(grades, student, scored.attempt.sender))
    after = grades.scored(replace(student, entries=(*student.entries, entry)))
    chosen = counted(grades.policy, after)
    if chosen.marks.get(name) is entry:
        return CheckedEntry(student, entry)
    place = after.index(chosen) + 1
    return CheckedEntry(
        student,
        entry,
        f"Another attempt of {student.id}'s counts. To mark that one, add --attempt {place}.",
    )


def _default_attempt(grades: AssignmentGrades, attempts: list[ScoredAttempt]) -> ScoredAttempt:
    """Choose the attempt that counts; but a mark that may be for later work takes its penalty."""
    best = counted(grades.policy, attempts)
    last = latest(attempts)
    return best if best.lateness.percent == last.lateness.percent else last


def marked_identity(grades: AssignmentGrades, student: Student, sender: int) -> int:
    """Return the identity under which to enter a mark for the work of `sender`.

    That is the sender, so that the mark stays with the work if they turn out to be somebody else.
    For a group's work it is the student, so that the others do not get the mark.
    """
    return sender if belongs_to(grades.book, sender, student.person) else student.identity


def _numbered(student: Student, attempts: list[ScoredAttempt], number: int) -> ScoredAttempt:
    if not 1 <= number <= len(student.attempts):
        raise UserError(
            f"{student.id} has {count(len(student.attempts), 'attempt')}, and no number {number}. "
            "`ltgrade history` with the student's id lists them."
        )
    return attempts[number - 1]


def _same(name: str, written: str) -> bool:
    return name.casefold() == written.strip().casefold()


def _ticks(question: Question | None, text: str) -> str:
    """Return the value of a mark that is given as items of the rubric, and "" for any other."""
    words = text.strip().casefold()
    if question and question.rubric and words[:1].isalpha() and words not in _EXCUSALS:
        return rubrics.read_ticks(question, words)
    return ""


def _points(text: str, item: str, most: float, with_bonus: float) -> str:
    if text.strip().casefold() in _EXCUSALS:
        return EXCUSED
    value = parse_number(text)
    limit = max(most, with_bonus)
    if not 0 <= value <= limit:
        whole = "the final grade" if item == FINAL else item
        advice = " For more, add --bonus." if value > most and not with_bonus else ""
        raise UserError(
            f"{text} is out of range: {whole} takes 0 to {points(limit)} points.{advice}"
        )
    return points(value)


def extension(
    grades: AssignmentGrades, who: str, until: str, comment: str, day_first: bool | None = None
) -> CheckedEntry:
    student = grades.find(who)
    until = until.strip()
    if not is_duration(until):
        ending = f" {END_OF_DAY}"
        try:
            until = _time(until + (ending if _is_date(until) else ""), day_first).isoformat(" ")
        except UserError as error:
            problem = str(error).replace(ending, "", 1)
            raise UserError(f"{problem} Or give a length, such as 2d or 36h.") from None
    return CheckedEntry(
        student,
        Entry(
            identity=student.identity,
            kind=EXTENSION,
            item="",
            value=until,
            comment=printable(comment),
        ),
    )


def _is_date(text: str) -> bool:
    timed = re.search(r":|\d ?[ap]\.?m", text.lower()) or len(re.findall(r"\d+", text)) > 3
    return not timed


def received(
    grades: AssignmentGrades,
    who: str,
    time: str,
    comment: str,
    day_first: bool | None = None,
    attempt: int | None = None,
) -> CheckedEntry:
    """Make an entry of a time for the latest attempt, unless `attempt` numbers another."""
    student = grades.find(who)
    if not student.attempts:
        raise UserError(f"{student.id} has no submission to give a time to. Grade it first.")
    # Entered times play no part here, so that a second command corrects the first.
    scored = grades.scored(student)
    ours = {each.id for each in scored if each.result.status is not Status.WRONG_ASSIGNMENT}
    ordered = [each.attempt for each in in_order(student, grades.policy.zone, entered=False)]
    work = ([each for each in ordered if each.id in ours] or ordered)[-1]
    if attempt is not None:
        work = _numbered(student, scored, attempt).attempt or work
    when = _time(time, day_first).isoformat(" ")
    identity = marked_identity(grades, student, work.sender)
    return CheckedEntry(
        student,
        Entry(
            identity=identity,
            kind=TIME,
            item="",
            value=when,
            comment=printable(comment),
            attempt=work.id,
        ),
    )


def _time(text: str, day_first: bool | None) -> datetime:
    time = parse_time(text, day_first)
    if time.year not in YEARS:
        raise UserError(f"{text!r} has an unlikely year. Write it like 2026-03-01 15:30.")
    return time


def drop(grades: AssignmentGrades, who: str, comment: str) -> CheckedEntry:
    student = grades.find(who)
    return CheckedEntry(
        student,
        Entry(
            identity=student.identity,
            kind=DROP,
            item="",
            value="",
            comment=printable(comment),
            attempt=student.newest,
        ),
    )


def enter(
    grades: AssignmentGrades, entries: Sequence[CheckedEntry], origin: str, author: str = ""
) -> tuple[int, int]:
    """Record the entries that change something. Return how many, and the number of the change."""
    new = [e for e in entries if e.student.entry(e.entry.kind, e.entry.item) != e.entry]
    if not new:
        return 0, 0
    with transaction(grades.book):
        change = record(grades.book, grades.number, (e.entry for e in new), origin, author)
        if not all(entry.student.page for entry in new):  # Somebody has their first row here.
            refresh_people(grades.book)
    return len(new), change
