"""What a student's page of an assignment says of their time, of lateness and of their attempts."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache, partial

from ..gradebook.grades import late_terms
from ..gradebook.grades.attempt_times import TimedAttempt
from ..gradebook.grades.late_cost import lateness_at
from ..gradebook.grades.late_policy import BEST, readings, span
from ..gradebook.grades.own_time import exact_span
from ..gradebook.grades.schedule import FOREVER
from ..gradebook.grades.scoring import counted
from ..gradebook.store.published import last_published
from ..workflows.grading.due_drafts import due_quiz_drafts
from ..workflows.site.workspace.places import has_a_draft
from .own_assignment import StudentAssignment


@dataclass(frozen=True)
class QuizView:
    """A student's time in a quiz."""

    length: str
    limit: datetime | None  # when it ends at the latest
    if_started_now: str  # how long they would have, if that is less than `length`
    end: datetime | None  # once they have started
    has_draft: bool  # False if the work is done in a notebook, and uploaded
    is_draft_due: bool  # whether it has ended, and the draft is yet to be handed in


@dataclass(frozen=True)
class AttemptRow:
    timed: TimedAttempt
    counts: bool
    late: str  # what its lateness costs, if it is late


def quiz_view(own: StudentAssignment) -> QuizView | None:
    clock = own.grades.quiz
    if clock is None:
        return None
    now = own.time.replace(microsecond=0)
    length = clock.length_of(own.student) + clock.extra_of(own.student)
    real = clock.end_if_started(own.student, now) - now
    whole_minutes = real - timedelta(seconds=real.seconds % 60)
    is_over = bool(own.started and not own.may_upload)
    return QuizView(
        length=exact_span(length),
        limit=clock.limit_of(own.student),
        if_started_now=(span(whole_minutes) or "less than a minute") if real < length else "",
        end=clock.end_of(own.student),
        has_draft=has_a_draft(own.grades),
        is_draft_due=is_over and any(due_quiz_drafts(own.grades, now, own.student.person)),
    )


def late_rules(own: StudentAssignment) -> list[str]:
    """Say what late work costs and how long it is taken, while the student can hand in."""
    grades = own.grades
    if grades.quiz or not (own.deadline and own.may_upload):
        return []
    until = grades.open_until(own.student)
    assert until
    if until == FOREVER:
        closing = "You can hand in until staff close the assignment."
    else:
        closing = f"You can hand in until {grades.policy.when(until)}, and no later."
    slip_days = list(late_terms.slip_days(grades, own.student))
    has_late_time = until > (own.extended or own.deadline)
    penalties = list(late_terms.penalties(grades.policy)) or ["Late work loses no points."]
    return [*(penalties if has_late_time else ()), closing, *slip_days]


def attempt_rows(own: StudentAssignment) -> list[AttemptRow]:
    counting = _counting(own)
    left = cache(partial(own.grades.slip_days_left, own.student.person))
    policy = own.grades.policy
    deadline = own.extended or own.deadline
    rows = []
    for timed in own.attempts:
        late = ""
        if deadline and timed.time:
            time = readings(timed.time, policy.zone)[0].replace(microsecond=0)
            if time > deadline + policy.grace:
                late = lateness_at(own.grades, own.student, timed.time, left).sentence
        rows.append(AttemptRow(timed, timed.attempt.id == counting, late))
    return rows


def _counting(own: StudentAssignment) -> int | None:
    """Return the attempt that counts, unless naming it would give hidden results away."""
    grades = own.grades
    if grades.policy.attempt != BEST and not own.has_unseen_work:
        return counted(grades.policy, grades.scored(own.student)).id
    person = own.student.person
    if published := last_published(grades.book, grades.number, person).get(person):
        return published.attempt
    return None if own.has_unseen_work or own.attempts[1:] else own.student.newest
