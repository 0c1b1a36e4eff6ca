"""Which answers still need a marker, and which of a student's attempts the marker should read."""

from dataclasses import replace

from ..people.students import Student
from ..store.entries import FINAL, GivenMark
from .assignment_grades import AssignmentGrades
from .late_policy import BEST
from .scoring import UNKNOWN, ScoredAttempt, counted

MARKED = "marked"
UNMARKED = "unmarked"
OUTDATED = "outdated"
"""The mark was given for an earlier answer. It still counts, but this one needs a look."""


def to_read(
    grades: AssignmentGrades, student: Student, scored: list[ScoredAttempt], question: str
) -> tuple[ScoredAttempt, str]:
    """Choose the attempt that a marker should read, and tell how far its answer is marked.

    It is the one that counts or, once that is marked, another that might then be best.
    """
    chosen = counted(grades.policy, scored)
    if FINAL in chosen.marks and chosen.marks[FINAL].excused:
        return chosen, MARKED
    if not is_marked(chosen, question):
        return chosen, _state(chosen, question)
    if grades.policy.attempt != BEST or chosen.is_chosen or chosen.result.status in UNKNOWN:
        return chosen, MARKED
    for rival in reversed(scored):
        if not is_marked(rival, question) and _could_win(grades, student, scored, rival):
            return rival, _state(rival, question)
    return chosen, MARKED


def _state(scored: ScoredAttempt, question: str) -> str:
    return OUTDATED if question in scored.marks and scored.marks[question].has_value else UNMARKED


def is_marked(scored: ScoredAttempt, item: str) -> bool:
    mark = scored.marks.get(item)
    return bool(mark and mark.has_value and (mark.excused or scored.was_marked_by(mark)))


def _could_win(
    grades: AssignmentGrades, student: Student, scored: list[ScoredAttempt], rival: ScoredAttempt
) -> bool:
    """Give the rival's unmarked answers all that they could get, and see whether it is then best.

    An answer that is word for word a marked one could get that mark, and a missing one nothing.
    """
    assert rival.attempt
    hopes = []
    for question in grades.setup.questions:
        name = question.name
        if is_marked(rival, name):
            continue
        own = rival.attempt.answers.get(name)
        alike = (each for each in scored if each.attempt and each.attempt.answers.get(name) == own)
        same = (each.marks[name] for each in alike if own is not None and is_marked(each, name))
        most = GivenMark(identity=0, item=name, points=0.0 if own == "" else question.points)
        hopes.append(replace(next(same, most), identity=student.identity, attempt=rival.id))
    hoped = grades.scored(replace(student, entries=(*student.entries, *hopes)))
    return (hoped[rival.place].final or 0) > (counted(grades.policy, scored).final or 0)


def outdated_points(grades: AssignmentGrades, chosen: ScoredAttempt) -> list[str]:
    """Name the exercises whose points were set by hand, for earlier code than now counts."""
    names = (each.name for each in grades.setup.spec.exercises if each.name in chosen.marks)
    return [name for name in names if chosen.marks[name].has_value and not is_marked(chosen, name)]
