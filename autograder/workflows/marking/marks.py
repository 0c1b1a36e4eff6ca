"""Checking what staff enter by hand, and recording it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timezone

from ...errors import TwoWayError, UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.attempt_times import in_order
from ...gradebook.grades.late_policy import YEARS, due, is_duration, to_the_end_of_the_day
from ...gradebook.grades.own_time import idle_extension, started_at
from ...gradebook.grades.policy_file import END_OF_DAY
from ...gradebook.grades.scoring import ScoredAttempt, counted, latest
from ...gradebook.people.persons import update_people
from ...gradebook.people.students import Student
from ...gradebook.store import rubrics
from ...gradebook.store.changes import record
from ...gradebook.store.database import transaction
from ...gradebook.store.entries import (
    FINAL,
    Choice,
    Drop,
    Extension,
    GivenMark,
    OwnEntry,
    ReceivedTime,
)
from ...gradebook.store.states import OPEN, is_published
from ...intake.cell_values import parse_number, parse_time
from ...result import Status
from ...text import count, points, printable, suggest

EXCUSALS = ("ex", "excused")


@dataclass(frozen=True)
class CheckedEntry:
    """A value that is checked and ready to record, with what its author should know."""

    student: Student
    entry: OwnEntry
    warning: str = ""
    remark: str = ""  # says whom else it reaches
    advice: str = ""  # follows the warning, where a command shows it


def mark(
    grades: AssignmentGrades,
    who: str,
    item: str,
    given: str,
    comment: str,
    *,
    bonus: bool = False,
    attempt: int | None = None,
    alone: bool = False,
) -> CheckedEntry:
    """Make an entry of points, rubric items or an excusal, a comment or both.

    What is left blank stays as it was. `attempt` numbers the work that it is for. A mark for
    a team's work is the whole team's, unless it is for this student `alone`.
    """
    student = grades.find(who)
    worth = {n: each.points for n, each in grades.setup.items.items()}
    worth[FINAL] = grades.max_final
    name = item if item in worth else next((key for key in worth if _same(key, item)), None)
    if name is None and not given and item.casefold() in EXCUSALS:
        name = FINAL
        given = item
    if name is None and not given and re.fullmatch(r"[\d.,]+", item):
        raise UserError(
            f"Say what the points are for, as in `{who} {FINAL} {item}`. "
            f"The items are: {', '.join(worth)}."
        )
    if name is None:
        raise UserError(f"{grades.setup.name} has no item {item!r}. {suggest(item, worth)}")
    if name == FINAL:
        name = grades.setup.whole_item
    if not given and not comment:
        raise UserError("Give the points, a comment, or both.")
    everything = grades.scored(student)
    if attempt is None:
        scored = _default_attempt(grades, everything)
    else:
        scored = _numbered(student, everything, attempt)
    entry = GivenMark(identity=student.identity, item=name, attempt=scored.id)
    old = scored.marks.get(name, entry)
    if given:
        entry = _with_value(grades, entry, given, worth[name], bonus)
        if entry.points is not None:
            entry = replace(entry, tests_gave=scored.score_of(name))
    elif old.has_value:  # A comment alone does not vouch for the points on newer work.
        entry = old
    entry = replace(entry, comment=printable(comment) or old.comment)
    if entry.is_the_students and given:
        entry = replace(entry, attempt=latest(everything).id)
    elif old.alone or (alone and student.mates):
        entry = replace(entry, identity=student.identity, alone=True)
    elif scored.attempt and name != FINAL and (given or not old.has_value):
        # So the mark stays with the work, if its sender turns out to be somebody else.
        entry = replace(entry, identity=scored.attempt.sender)
    if old.excused and given and student.mates:  # The excusal was this student's alone.
        entry = replace(entry, identity=student.identity)

    after = grades.scored(replace(student, entries=(*student.entries, entry)))
    chosen = counted(grades.policy, after)
    warning = ""
    advice = ""
    if chosen.marks.get(name) is not entry:
        warning = f"Another attempt of {student} counts."
        advice = f"To mark that one, add --attempt {chosen.place + 1}."
    return CheckedEntry(
        student=student,
        entry=entry,
        warning=warning,
        advice=advice,
        remark=_reach_of_mark(grades, student, entry),
    )


def _reach_of_mark(grades: AssignmentGrades, student: Student, entry: GivenMark) -> str:
    """Say whom a mark reaches. A team's leaves out a member who has one of their own."""
    if entry.identity != student.team:
        return _reach(student, is_the_teams=False)
    kept = [
        str(mate)
        for each in student.mates
        for mate in grades.students(each.person)
        if (own := grades.counted(mate).marks.get(entry.item)) and (own.alone or own.excused)
    ]
    if kept:
        others = ", ".join(kept)
        return f"That is for the team of {student}, but a mark of their own stands for {others}."
    return _reach(student, is_the_teams=True)


def _with_value(
    grades: AssignmentGrades, entry: GivenMark, given: str, most: float, bonus: bool
) -> GivenMark:
    entry = replace(entry, out_of=most)
    words = given.strip().casefold()
    if words in EXCUSALS:
        return replace(entry, excused=True)
    if (question := grades.setup.question(entry.item)) and question.rubric and words[:1].isalpha():
        return replace(entry, ticks=rubrics.read_ticks(question, words))
    value = parse_number(given)
    limit = most + grades.max_final if bonus else most
    if not 0 <= value <= limit:
        whole = "the final grade" if entry.item == FINAL else entry.item
        problem = f"{given} is out of range: {whole} takes 0 to {points(limit)} points."
        if bonus or value < 0:
            raise UserError(problem)
        raise TwoWayError(
            problem,
            by_command="For more, add --bonus.",
            on_site="An instructor can allow more than the maximum, on the student's page.",
        )
    return replace(entry, points=round(value, 4) + 0.0)


def _reach(student: Student, is_the_teams: bool) -> str:
    if not student.mates:
        return ""
    mates = ", ".join(map(str, student.mates))
    if is_the_teams:
        return f"That is for the whole team of {student}, so for {mates} too."
    return f"That is for {student} alone, and not for the rest of the team: {mates}."


def _default_attempt(grades: AssignmentGrades, attempts: list[ScoredAttempt]) -> ScoredAttempt:
    """Choose the attempt that counts; but a mark that may be for later work takes its penalty."""
    best = counted(grades.policy, attempts)
    last = latest(attempts)
    return best if best.lateness.percent == last.lateness.percent else last


def _numbered(student: Student, attempts: list[ScoredAttempt], number: int) -> ScoredAttempt:
    if not 1 <= number <= len(student.attempts):
        raise TwoWayError(
            f"{student.id} has {count(len(student.attempts), 'attempt')}, and no number {number}.",
            by_command="`ltgrade history` with the student's id lists them.",
            on_site="Load the page again.",
        )
    return attempts[number - 1]


def _same(name: str, written: str) -> bool:
    return name.casefold() == written.strip().casefold()


def extension(
    grades: AssignmentGrades,
    who: str,
    until: str,
    comment: str,
    day_first: bool | None = None,
    alone: bool = False,
) -> CheckedEntry:
    grades.setup.refuse_outside("has no deadline to extend")
    student = grades.find(who)
    until = until.strip()
    if not is_duration(until):
        ending = f" {END_OF_DAY}"
        typed = until + (ending if _is_date(until) else "")
        try:
            until = to_the_end_of_the_day(_time(typed, day_first), typed).isoformat(" ")
        except UserError as error:
            problem = str(error).replace(ending, "", 1)
            raise UserError(f"{problem} Or give a length, such as 2d or 36h.") from None
    policy = grades.policy_to_extend
    if (deadline := due(policy, "")) and due(policy, until) == deadline:
        problem = "adds nothing to" if is_duration(until) else "is not after"
        raise UserError(
            f"{until} {problem} the deadline, {grades.policy.show(deadline)}. Give a later time. "
            "To end an extension, undo its change."
        )
    entry = Extension(
        identity=student.identity, until=until, comment=printable(comment), alone=alone
    )
    return CheckedEntry(
        student=student,
        entry=entry,
        warning=_extension_warning(grades, student, until),
        remark=_reach(student, is_the_teams=not alone),
    )


def _extension_warning(grades: AssignmentGrades, student: Student, until: str) -> str:
    if (end := due(grades.policy_to_extend, until)) is None:
        name = grades.setup.name
        return f"The policy sets no deadline for {name}, so extensions have no effect yet."
    if idle := idle_extension(grades.policy, student, until):
        return idle
    if grades.quiz and started_at(student):
        return (
            f"{student.id} has started the quiz, and an extension does not add to its minutes. "
            "For that, give them more minutes, or undo their start."
        )
    if not grades.state:
        return ""
    if student.has_left:
        return f"{student} is not on the roster, and so cannot hand in on the site."
    if grades.state != OPEN and end + grades.policy.grace < datetime.now(timezone.utc):
        return f"It ended on {grades.policy.show(end)}, so it lets nobody hand in now."
    if is_published(grades.book, grades.number):
        return "The grades are published, so new code will meet other hidden inputs."
    return ""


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
    grades.setup.refuse_outside("has no work to give a time to")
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
    entry = ReceivedTime(
        identity=work.sender, attempt=work.id, time=when, comment=printable(comment)
    )
    return CheckedEntry(student, entry, remark=_reach(student, work.sender == student.team))


def choice(grades: AssignmentGrades, who: str, number: int) -> CheckedEntry:
    """Make an entry that lets one attempt count, until the student hands in again."""
    student = grades.find(who)
    attempt = _numbered(student, grades.scored(student), number).attempt
    assert attempt and student.newest
    entry = Choice(identity=attempt.sender, attempt=attempt.id, newest=student.newest)
    return CheckedEntry(student, entry, remark=_reach(student, attempt.sender == student.team))


def _time(text: str, day_first: bool | None) -> datetime:
    time = parse_time(text, day_first)
    if time.year not in YEARS:
        raise UserError(f"{text!r} has an unlikely year. Write it like 2026-03-01 15:30.")
    return time


def drop(grades: AssignmentGrades, who: str, comment: str) -> CheckedEntry:
    grades.setup.refuse_outside("has a row for every student. Excuse this one instead")
    student = grades.find(who)
    entry = Drop(identity=student.identity, newest=student.newest, comment=printable(comment))
    return CheckedEntry(student, entry)


def enter(
    grades: AssignmentGrades, entries: Sequence[CheckedEntry], origin: str, author: str = ""
) -> tuple[int, int]:
    """Record the entries that change something. Return how many, and the number of the change."""
    new = list(dict.fromkeys(each.entry for each in entries if _is_new(each)))
    if not new:
        return 0, 0
    with transaction(grades.book):
        change = record(grades.book, grades.number, new, origin, author)
        if not all(entry.student.page for entry in entries):  # Somebody has their first row here.
            update_people(grades.book)
    return len(new), change


def _is_new(checked: CheckedEntry) -> bool:
    entry = checked.entry
    alike = (
        each for each in checked.student.all_of(type(entry)) if item_of(each) == item_of(entry)
    )
    return [entry] != list(alike)[-1:]


def item_of(entry: OwnEntry) -> str:
    return getattr(entry, "item", "")
