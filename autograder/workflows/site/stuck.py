"""Where a class is stuck now, by the last check of each student on each exercise."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache

from ...bundle import ANSWERED
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.site.checks import Finding, recent_findings
from ...gradebook.store.database import now
from ...reports.student_line import StudentLine
from ...result import ExerciseResult, Outcome
from ...spec import Exercise
from ...text import shorten
from ..grading.standings import refresh

RECENT_HOURS = 24
MISTAKE = "mistake"


@dataclass(frozen=True)
class Trouble:
    """One way of failing an exercise."""

    kind: str  # MISTAKE, or an Outcome
    sentence: str
    students: int


@dataclass(frozen=True)
class ExerciseProgress:
    """How the recent checks of one exercise went."""

    exercise: Exercise
    passing: int
    troubles: list[Trouble]  # the most common first

    @property
    def failing(self) -> int:
        return sum(trouble.students for trouble in self.troubles)


def finding_of(result: ExerciseResult) -> Finding:
    """Say what a verdict counts as. A stub is no failure, and a value that is only set no pass."""
    outcome = result.outcome
    if outcome in (Outcome.NOT_ATTEMPTED, Outcome.GRADER_FAULT):
        return Finding("")
    if outcome is Outcome.PASSED:
        return Finding("" if all(test.id.endswith(ANSWERED) for test in result.tests) else outcome)
    if result.mistake:  # Its sentence may have a variant's values in it.
        return Finding(MISTAKE, result.mistake, result.diagnosis)
    first = next(test for test in result.tests if test.outcome is outcome)
    if outcome is Outcome.FAILED:
        return Finding(outcome, first.id, first.label)
    reason = shorten(first.reason, 200)
    return Finding(outcome, reason, reason)


def recent_progress(
    grades: AssignmentGrades, people: set[int] | None = None
) -> list[ExerciseProgress]:
    """List the exercises that students have checked lately, from the one that most are failing.

    A failure no longer counts once the student has handed in, and has the exercise's full marks.
    """
    refresh(grades)
    setup = grades.setup
    exercises = setup.spec.exercises
    places = {exercise.name: place for place, exercise in enumerate(exercises)}
    counts: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    sentences = {}

    @cache
    def solved(line: str) -> set[int]:
        answers = StudentLine(*json.loads(line)).answers if line else []
        return {place for place, answer in enumerate(answers) if answer[1] == "full"}

    since = now(later_by=-3600 * RECENT_HOURS)
    for each in recent_findings(
        grades.book, setup.name, grades.number, setup.bundle, since, people
    ):
        if places.get(each.exercise) not in solved(each.later_line):
            kind, cause, sentence = each.finding
            counts[each.exercise][kind, cause] += each.students
            sentences[each.exercise, kind, cause] = sentence
    found = []
    for exercise in exercises:
        if counted := counts.get(exercise.name):
            passing = counted.pop((Outcome.PASSED.value, ""), 0)
            troubles = [
                Trouble(kind, sentences[exercise.name, kind, cause], students)
                for (kind, cause), students in sorted(counted.items(), key=lambda c: (-c[1], c[0]))
            ]
            found.append(ExerciseProgress(exercise, passing, troubles))
    return sorted(found, key=lambda progress: -progress.failing)
