"""Scoring each of a student's attempts with its marks and its penalty, and which one counts."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from ...result import Result, Status
from ...spec import Exercise, Question
from ..people.students import Student
from ..store.assignments import Setup
from ..store.attempts import Attempt
from ..store.database import Book
from ..store.entries import Choice, GivenMark, ReceivedTime
from ..store.results import Task, get_result
from .attempt_times import TimedAttempt, in_order
from .late_policy import (
    BEST,
    Lateness,
    Policy,
    due,
    judge,
    readings,
    with_slip_days,
)
from .own_time import extension_of
from .own_variant import OwnVariant, fit_flags, variant_of

_PENDING = "It is waiting to be graded."
UNKNOWN = (Status.PENDING, Status.GRADER_FAULT)
"""The statuses of work whose score is not known."""


@dataclass(frozen=True)
class _Scoring:
    """What all of one student's attempts are scored with."""

    book: Book
    setup: Setup
    policy: Policy
    student: Student
    slip_days_left: Callable[[], int]
    ordered: list[TimedAttempt]
    is_anonymous: bool  # whether no flag may name another student


@dataclass(frozen=True, eq=False)
class ScoredAttempt:
    """One attempt, or the lack of any. Nothing is worked out until it is asked for."""

    timed: TimedAttempt | None
    place: int  # among the student's attempts, from 0
    scoring: _Scoring = field(repr=False)

    @property
    def attempt(self) -> Attempt | None:
        return self.timed.attempt if self.timed else None

    @property
    def id(self) -> int | None:
        return self.attempt.id if self.attempt else None

    @property
    def time(self) -> datetime | None:
        return self.timed.time if self.timed else None

    @cached_property
    def variant(self) -> OwnVariant:
        scoring = self.scoring
        return variant_of(scoring.book, scoring.setup, scoring.student, self.attempt)

    @property
    def variant_flags(self) -> list[str]:
        scoring = self.scoring
        with_names = not scoring.is_anonymous
        fits = fit_flags(scoring.book, scoring.setup, scoring.student, self.result, with_names)
        return list(filter(None, (self.variant.flag, *fits)))

    @property
    def task(self) -> Task:
        assert self.attempt
        return Task(self.attempt.work, self.attempt.round, self.variant.number)

    @cached_property
    def result(self) -> Result:
        setup = self.scoring.setup
        if setup.is_outside:
            if any(mark.has_value for mark in self.marks.values()):
                return Result(assignment=setup.name, status=Status.GRADED, exercises=())
            return Result.ungraded(setup.spec, Status.MISSING, "No score has been entered.")
        if self.attempt is None:
            return Result.ungraded(setup.spec, Status.MISSING, "Nothing was handed in.")
        if self.attempt.status:
            return Result.ungraded(setup.spec, Status(self.attempt.status), self.attempt.reason)
        found = get_result(self.scoring.book, self.task, setup.bundle)
        return found or Result.ungraded(setup.spec, Status.PENDING, _PENDING)

    @property
    def is_readable(self) -> bool:
        """Tell whether it may be work for this assignment. An upload may be so with no code."""
        if self.attempt and self.attempt.uploaded and self.attempt.status == Status.EMPTY:
            return True
        return self.result.status in (Status.GRADED, *UNKNOWN)

    @property
    def keeps_the_draft_out(self) -> bool:
        """Tell whether it is the student's own work, so that no draft is handed in for them.

        An empty or a wrong file in a download is not. Documents that were uploaded alone and in
        time go in with the draft.
        """
        if self.attempt is None or self.attempt.automatic:
            return False
        if self.attempt.only_documents:
            return _is_after_the_deadline(self)
        return self.is_readable or any(self.attempt.answers.values())

    @property
    def is_chosen(self) -> bool:
        student = self.scoring.student
        choice = student.last(Choice)
        return bool(choice and choice.attempt == self.id and choice.newest >= (student.newest or 0))

    @cached_property
    def marks(self) -> dict[str, GivenMark]:
        """Return the marks that hold for this attempt, by item.

        A mark carries forward to later work until that gets its own, and never goes back.
        """
        attempts = [each.attempt.id for each in self.scoring.ordered[: self.place + 1]]
        student = self.scoring.student
        senders: dict[int | None, int] = {each.id: each.sender for each in student.attempts}
        marks: dict[str, GivenMark] = {}
        for mark in student.all_of(GivenMark):
            old = marks.get(mark.item)
            if old and mark.identity == student.team and (old.alone or old.excused):
                continue
            # A mark for one member alone also stands once they have left that team.
            if old and old.alone and old.identity != mark.identity == senders.get(old.attempt):
                continue
            if mark.is_the_students:
                marks[mark.item] = mark
            elif mark.attempt in attempts:
                up_to_its_own = attempts[: attempts.index(mark.attempt) + 1]
                if old is None or old.is_the_students or old.attempt in up_to_its_own:
                    marks[mark.item] = mark
        return {item: self._without_lost_ticks(mark) for item, mark in marks.items()}

    def _without_lost_ticks(self, mark: GivenMark) -> GivenMark:
        """Ticks give nothing once their whole rubric is undone, so the answer waits for a mark."""
        question = self.scoring.setup.question(mark.item)
        is_lost = mark.ticks is not None and question and not question.rubric
        return replace(mark, ticks=None) if is_lost else mark

    def was_marked_by(self, mark: GivenMark) -> bool:
        """Tell whether a mark was given for just the answer, or the code, that this attempt has."""
        if mark.attempt == self.id:
            return True
        marked = next((a for a in self.scoring.student.attempts if a.id == mark.attempt), None)
        if marked is None or self.attempt is None:
            return False
        if mark.item in self.scoring.setup.items and not self.scoring.setup.question(mark.item):
            return marked.work == self.attempt.work
        if answer := marked.answers.get(mark.item):
            return answer == self.attempt.answers.get(mark.item)
        return (marked.work, marked.answers) == (self.attempt.work, self.attempt.answers)

    def score_of(self, item: str) -> float | None:
        """Return what the tests gave for an exercise, if they have run."""
        exercises = self.result.exercises if self.result.status is Status.GRADED else ()
        return next((exercise.score for exercise in exercises if exercise.name == item), None)

    def tests_now_give(self, mark: GivenMark) -> float | None:
        """Return an exercise's score if it has moved since its points were set by hand.

        Points that were set before any test had run are in doubt only if the tests give more.
        """
        score = self.score_of(mark.item)
        if mark.points is None or score is None:
            return None
        if mark.tests_gave is None:
            return score if score > mark.points else None
        return None if score in (mark.tests_gave, mark.points) else score

    @cached_property
    def earned(self) -> float | None:
        """Return the points before the penalty, or None with no grade to give."""
        setup = self.scoring.setup
        marks = {name: mark for name, mark in self.marks.items() if name in setup.items}
        given = {n: p for n, mark in marks.items() if (p := setup.points_of(mark)) is not None}
        return add_up(
            worth={name: item.points for name, item in setup.items.items()},
            result=self.result,
            given=given,
            excused={name for name, mark in marks.items() if mark.excused},
            bonus=self.scoring.policy.bonus_items,
        )

    @property
    def _may_earn(self) -> bool:
        """Tell whether it has points, or may get some once it is tested and marked."""
        answers = self.attempt.answers if self.attempt else {}
        marked = {name for name, mark in self.marks.items() if mark.has_value}
        is_unmarked = any(answer and name not in marked for name, answer in answers.items())
        return bool(self.earned) or self.result.status in UNKNOWN or is_unmarked

    @cached_property
    def lateness(self) -> Lateness:
        if self.timed is None:
            return Lateness()
        policy = self.scoring.policy
        until = extension_of(policy, self.scoring.student)
        facts = (policy, self.timed.time, self.timed.said_late, until)
        lateness = judge(*facts)
        if lateness.calls_for_slip_days and policy.term.slip_days and self._may_earn:
            return with_slip_days(*facts, self.scoring.slip_days_left())
        return lateness

    @property
    def penalty(self) -> float:
        return penalty_on(self.earned or 0, self.lateness.percent)

    @property
    def final(self) -> float | None:
        return None if self.earned is None else round(self.earned - self.penalty, 4)


def max_final(items: Iterable[Exercise | Question], policy: Policy) -> float:
    """Return what the assignment is out of. Bonus items count on top of that."""
    return round(sum(i.points for i in items if i.name not in policy.bonus_items), 6)


def penalty_on(earned: float, percent: float) -> float:
    return round(earned * percent / 100, 4)


def add_up(
    *,
    worth: Mapping[str, float],
    result: Result,
    given: Mapping[str, float],
    excused: Collection[str],
    bonus: Collection[str],
) -> float | None:
    """Add the points up. An excused item is left out, and the others make up its share."""
    if result.status in UNKNOWN or (result.status is not Status.GRADED and not given):
        return None
    scores = {exercise.name: exercise.score for exercise in result.exercises} | dict(given)
    counts = [name for name in worth if name not in excused]
    usual = [name for name in counts if name not in bonus]
    earned = sum(scores.get(name, 0) for name in usual)
    if possible := round(sum(worth[name] for name in usual), 6):
        earned *= round(sum(worth[name] for name in worth if name not in bonus), 6) / possible
    return earned + sum(scores.get(name, 0) for name in counts if name in bonus)


def score_attempts(
    book: Book,
    setup: Setup,
    policy: Policy,
    student: Student,
    slip_days_left: Callable[[], int],
    is_anonymous: bool = False,
) -> list[ScoredAttempt]:
    """List a student's attempts, the latest last, or a stand-in where there is none."""
    scoring = _Scoring(
        book=book,
        setup=setup,
        policy=policy,
        student=student,
        slip_days_left=slip_days_left,
        ordered=in_order(student, policy.zone),
        is_anonymous=is_anonymous,
    )
    attempts = [ScoredAttempt(each, place, scoring) for place, each in enumerate(scoring.ordered)]
    return attempts or [ScoredAttempt(None, 0, scoring)]


def less_joined_documents(scored: list[ScoredAttempt]) -> list[ScoredAttempt]:
    """Leave out each upload of documents alone that has since gone in with its student's draft."""
    joined_at = max(
        (e.attempt.arrival for e in scored if e.attempt and e.attempt.automatic), default=0
    )
    return [
        each
        for each in scored
        if not (each.attempt and each.attempt.only_documents and each.attempt.arrival < joined_at)
    ]


def _in_the_running(scored: list[ScoredAttempt]) -> list[ScoredAttempt]:
    """A draft that was handed in for a student gives way to any work that they handed in.

    If the deadline has since become earlier, it also gives way to the draft as it stood then.
    In a timed quiz it is an attempt like any other.
    """
    if scored[0].scoring.policy.minutes:
        return scored
    scored = less_joined_documents(scored)
    automatic = [each for each in scored if each.attempt and each.attempt.automatic]
    own = [each for each in scored if each not in automatic]
    if automatic and any(each.is_readable for each in own):
        return own
    overtaken = [each for each in automatic if _is_after_the_deadline(each)]
    return scored if overtaken == automatic else [e for e in scored if e not in overtaken]


def _is_after_the_deadline(scored: ScoredAttempt) -> bool:
    policy = scored.scoring.policy
    deadline = due(policy, extension_of(policy, scored.scoring.student))
    return bool(deadline and scored.time and readings(scored.time, policy.zone)[0] > deadline)


def latest(scored: list[ScoredAttempt]) -> ScoredAttempt:
    """Return the last attempt. What cannot be read never displaces what could."""
    if found := next((e for e in reversed(_in_the_running(scored)) if e.is_readable), None):
        return found

    def rank(each: ScoredAttempt) -> tuple[bool, bool]:
        has_answers = bool(each.attempt and any(each.attempt.answers.values()))
        return each.result.status is not Status.WRONG_ASSIGNMENT, has_answers

    return max(reversed(scored), key=rank)


def counted(policy: Policy, scored: list[ScoredAttempt]) -> ScoredAttempt:
    """Return the attempt that counts. The best is unknown while the score of any of them is."""
    if scored[0].scoring.student.last(Choice):
        for each in scored:
            if each.is_chosen:
                return each
    if policy.attempt != BEST:
        return latest(scored)
    return max(
        reversed(_in_the_running(scored)),
        key=lambda s: (s.result.status in UNKNOWN, s.final is not None, s.final or 0),
    )


def awaited(policy: Policy, scored: list[ScoredAttempt]) -> dict[int, int]:
    """Give the variant of each attempt whose result the grade waits for, the latest first."""
    chosen = counted(policy, scored)
    needed = reversed(scored) if policy.attempt == BEST and not chosen.is_chosen else [chosen]
    variants = {e.id: e.variant.number for e in needed if e.id and e.result.status in UNKNOWN}
    # A variant that is newer than the tests waits until staff have graded with it.
    most = len(scored[0].scoring.setup.variants)
    return {attempt: number for attempt, number in variants.items() if number <= most}


def order_in_doubt(student: Student, scored: list[ScoredAttempt], chosen: ScoredAttempt) -> str:
    """Say why other work than `chosen` may be the latest, if any may."""
    policy = chosen.scoring.policy
    ours = chosen.attempt
    if ours is None or chosen.is_chosen:
        return ""
    if (last := scored[-1].timed) and last.doubted:
        return (
            f"The worksheet has an upload of {policy.show(last.doubted)}, which is newer "
            "than this work and costs it nothing. Download the submissions again."
        )
    if policy.attempt == BEST:
        return ""
    if ours.uploaded:
        for other in (each for each in scored if each.time is None and each.attempt):
            if other.attempt and _may_be_newer(other.attempt, ours) and other.is_readable:
                return "Work with no time came after an upload on the site, which counts for now."
        return ""
    is_timed = ours.submitted_at or any(each.time for each in student.all_of(ReceivedTime))
    if not is_timed and any(a.id > ours.id and a.arrival < ours.arrival for a in student.attempts):
        return "Earlier work arrived again, and is now the latest attempt."
    return ""


def _may_be_newer(download: Attempt, upload: Attempt) -> bool:
    answers = {(name, digest) for name, digest in download.answers.items() if digest}
    is_a_copy = download.work == upload.work and answers <= upload.answers.items()
    return download.arrival > upload.arrival and not is_a_copy
