"""Settling grades by taking them as they stand, and excusing a student who joined late."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timezone

from ...errors import UserError
from ...gradebook.grades import unsettled
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.late_policy import due
from ...gradebook.grades.own_time import started_at
from ...gradebook.grades.scoring import ScoredAttempt, counted
from ...gradebook.grades.to_mark import to_read
from ...gradebook.people.class_list import Member
from ...gradebook.people.students import Student
from ...gradebook.people.teams import people_behind
from ...gradebook.store.entries import (
    EXCUSED,
    FINAL,
    Extension,
    GivenMark,
    ReceivedTime,
    VariantChoice,
)
from ...gradebook.store.states import OPEN
from ...text import shorten
from .marks import CheckedEntry, choice, mark

TESTS = "tests"
"""Settles what POINTS does, the other way."""
EXCUSE = "excuse"
"""Settles what NO_SCORE does, the other way."""

WAYS = {
    unsettled.OPEN: "End the extension now",
    unsettled.VARIANT: "Keep the variant that it has for now",
    unsettled.NO_ANSWER: "Give 0 for the missing answer",
    unsettled.LATE: "Count it as on time",
    unsettled.ORDER: "Keep the attempt that counts now",
    unsettled.POINTS: "Keep the points that were set by hand",
    TESTS: "Take the tests' score",
    unsettled.NO_SCORE: "Give 0",
    EXCUSE: "Excuse",
}
"""Each way of settling a grade that needs no further value."""


def settling(grades: AssignmentGrades, way: str, students: Sequence[Student]) -> list[CheckedEntry]:
    """Make the entries that settle one doubt, for those of `students` who have it."""
    if way not in WAYS:
        raise UserError(
            f"There is no way {way!r} to settle a grade. Use one of: {', '.join(WAYS)}."
        )
    if way == unsettled.OPEN:
        return _endings(grades, students)
    if way in (unsettled.NO_SCORE, EXCUSE):
        return list(_in_place_of_scores(grades, students, EXCUSED if way == EXCUSE else "0"))
    return [entry for student in students for entry in _entries(grades, way, student)]


def _in_place_of_scores(
    grades: AssignmentGrades, students: Sequence[Student], given: str
) -> Iterator[CheckedEntry]:
    for student in students:
        if unsettled.NO_SCORE in unsettled.doubts(grades, student, grades.scored(student)):
            yield mark(grades, student.id, FINAL, given, "")


def _endings(grades: AssignmentGrades, students: Sequence[Student]) -> list[CheckedEntry]:
    """End extensions. An accommodation, or a quiz that has been started, is never cut short."""
    now = datetime.now(timezone.utc).replace(microsecond=0)
    free = [each for each in students if not (grades.quiz and started_at(each))]
    entries = [entry for student in free for entry in _ending(grades, student, now)]
    kept = {each.id: until for each in students if (until := _kept_until(grades, each, now))}
    if not kept:
        return entries
    said = (
        f"{shorten(', '.join(kept), 100)} can still hand in, until "
        f"{grades.policy.show(max(kept.values()))} at the latest. "
        "An accommodation, more minutes or a running quiz is not cut short."
    )
    if not entries:
        raise UserError(f"Nothing was ended. {said}")
    return [replace(each, remark=f"{each.remark} {said}".strip()) for each in entries]


def _kept_until(grades: AssignmentGrades, student: Student, now: datetime) -> datetime | None:
    """Tell how long a student could hand in with no extension, if longer than the class can."""
    if grades.quiz and started_at(student):
        until = grades.open_until(student)
    else:
        bare = replace(
            student,
            entries=tuple(each for each in student.entries if not isinstance(each, Extension)),
            mates=tuple(replace(mate, extension="") for mate in student.mates),
        )
        until = grades.open_until(bare, once_closed=not grades.quiz)
        if grades.quiz and grades.quiz.limit_of(bare) == grades.quiz.limit:
            return None
    return until if until and until > now else None


def _ending(grades: AssignmentGrades, student: Student, now: datetime) -> Iterator[CheckedEntry]:
    """Cut short each extension that lets a student hand in. What they have sent stays on time."""
    policy = grades.policy_to_extend
    mates = (
        each for mate in student.mates if mate.extension for each in grades.students(mate.person)
    )
    for member in (student, *mates):
        own = member.last(Extension)
        if own and (end := due(policy, own.until)) and end > now:
            ended = Extension(identity=member.identity, until=now.isoformat(" "), alone=own.alone)
            yield CheckedEntry(member, ended, remark=_still_open(grades, now))


def _still_open(grades: AssignmentGrades, now: datetime) -> str:
    if grades.quiz:  # It has no grace, and once it is closed its deadline lets nobody start.
        return ""
    until = max(now, due(grades.policy, "") or now) + grades.policy.grace
    if until == now:
        return ""
    return f"The deadline and its grace still let them hand in until {grades.policy.show(until)}."


def _entries(grades: AssignmentGrades, way: str, student: Student) -> Iterator[CheckedEntry]:
    scored = grades.scored(student)
    chosen = counted(grades.policy, scored)
    doubt = unsettled.POINTS if way == TESTS else way
    if chosen.attempt is None or doubt not in unsettled.doubts(grades, student, scored):
        return
    if way == unsettled.NO_ANSWER:
        for question, kind in unsettled.unmarked(grades, student, scored).items():
            if kind == way:
                number = to_read(grades, student, scored, question)[0].place + 1
                yield mark(grades, student.id, question, "0", "", attempt=number)
    elif way == unsettled.VARIANT:
        yield _choice_for(grades, student, chosen, chosen.variant.number)
    elif way == unsettled.LATE:
        sent = chosen.attempt
        yield CheckedEntry(student, ReceivedTime(identity=sent.sender, attempt=sent.id, time=""))
    elif way == unsettled.ORDER:
        yield choice(grades, student.id, chosen.place + 1)
    else:
        for given in chosen.marks.values():
            if (score := chosen.tests_now_give(given)) is not None:
                kept = replace(given, attempt=chosen.id, tests_gave=score)
                dropped = replace(kept, points=None, tests_gave=None, before_regrade=None)
                yield CheckedEntry(student, dropped if way == TESTS else kept)


def variant_choice(grades: AssignmentGrades, student: Student, typed: str) -> CheckedEntry:
    """Make an entry that gives a student, or their team, a variant."""
    name = grades.setup.name
    if not (most := len(grades.setup.variants)):
        raise UserError(f"{name} had no variants when it was last graded, so none can be chosen.")
    if typed.strip() not in map(str, range(1, most + 1)):
        raise UserError(f"{name} has no variant {typed!r}. Give a number from 1 to {most}.")
    return _choice_for(grades, student, grades.counted(student), int(typed))


def _choice_for(
    grades: AssignmentGrades, student: Student, scored: ScoredAttempt, number: int
) -> CheckedEntry:
    """The choice stays with whoever sent the work, if that turns out to be somebody else."""
    team = student.team if student.is_seated else None
    identity = scored.attempt.sender if scored.attempt else team or student.identity
    is_the_teams = len(people_behind(grades.book, identity)) > 1
    remark = f"That is for the whole team of {student}." if is_the_teams else ""
    return CheckedEntry(student, VariantChoice(identity=identity, variant=number), remark=remark)


def missed_before_joining(
    grades: AssignmentGrades, member: Member, joined: str | None
) -> CheckedEntry | None:
    """Make the excusal of a student who has no work, if the assignment was over when they came."""
    if grades.setup.is_outside:  # It has no date, and staff are asked about each missing score.
        return None
    deadline = due(grades.policy, "")
    when = datetime.fromisoformat(joined) if joined else datetime.now(timezone.utc)
    if (deadline >= when) if deadline else (grades.state == OPEN):
        return None
    stranger = Student(person=member.person, id=member.id, identity=member.identity)
    student = next(iter(grades.students(member.person)), stranger)
    if student.attempts or student.entries:
        return None
    excusal = GivenMark(
        identity=student.identity,
        item=FINAL,
        excused=True,
        out_of=grades.max_final,
    )
    return CheckedEntry(student, excusal)
