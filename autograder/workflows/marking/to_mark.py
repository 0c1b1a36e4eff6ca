"""Which answers still need a marker, and which of a student's attempts the marker should read."""

from collections.abc import Collection
from dataclasses import replace

from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.attempt_times import in_order
from ...gradebook.grades.late_policy import BEST
from ...gradebook.grades.scoring import ScoredAttempt, counted
from ...gradebook.people.students import Student
from ...gradebook.store.assignments import FINAL
from ...gradebook.store.attempts import attachments
from ...gradebook.store.entries import EXCUSED, MARK, Entry
from ...gradebook.store.results import last_result
from ...gradebook.store.stored_files import get_work
from ...handed_in.written import find_answers
from ...spec import Question

MARKED = "marked"
UNMARKED = "unmarked"
OUTDATED = "outdated"
"""The mark was given for earlier work. It still counts, but the answer needs another look."""

# A page asks about the whole class, and a student's results are slow to read.
_known: dict[object, str] = {}
_MOST_KNOWN = 20_000


def progress(grades: AssignmentGrades, student: Student, question: str) -> str:
    """Tell how far a student's answer is marked. One who is excused needs no mark."""
    marks = {e.item: e for e in student.entries if e.kind == MARK}
    if FINAL in marks and marks[FINAL].value == EXCUSED:
        return MARKED
    if question not in marks:
        return UNMARKED
    last = in_order(student, grades.policy.zone)[-1].attempt
    counts = len(student.attempts) == 1 or (grades.policy.attempt != BEST and not last.status)
    if counts and _is_for(marks[question], last.id):
        return MARKED
    setup = grades.setup
    rules = (grades.out, setup.bundle, setup.questions, setup.edits, grades.policy)
    key = (*rules, student, question, last_result(grades.book))
    if (state := _known.get(key)) is None:
        if len(_known) > _MOST_KNOWN:
            _known.clear()
        scored = attempt_to_read(grades, student, question)
        found = scored.marks.get(question)
        if _is_for(found, scored.id):
            state = MARKED
        else:
            state = OUTDATED if found and found.value else UNMARKED
        _known[key] = state
    return state


def count_marked(grades: AssignmentGrades, students: Collection[Student]) -> dict[Question, int]:
    """Count, for each question, the students whose answer needs no marker any more."""
    return {
        question: sum(progress(grades, each, question.name) == MARKED for each in students)
        for question in grades.setup.questions
    }


def attempt_to_read(grades: AssignmentGrades, student: Student, question: str) -> ScoredAttempt:
    """Choose the attempt that counts or, once that is marked, another that might then be best."""
    everything = grades.scored(student)
    chosen = counted(grades.policy, everything)
    if grades.policy.attempt != BEST or not _is_for(chosen.marks.get(question), chosen.id):
        return chosen
    for rival in reversed(everything):
        has_own = _is_for(rival.marks.get(question), rival.id)
        if not has_own and _could_win(grades, student, everything, rival):
            return rival
    return chosen


def _is_for(mark: Entry | None, attempt: int | None) -> bool:
    return bool(mark and mark.value and (mark.value == EXCUSED or mark.attempt == attempt))


def _could_win(
    grades: AssignmentGrades,
    student: Student,
    everything: list[ScoredAttempt],
    rival: ScoredAttempt,
) -> bool:
    """Give the rival's unmarked answers all that they could get, and see whether it is then best.

    An answer that is word for word a marked one could get that mark, and a missing one nothing.
    """
    answers = {each.id: _answers(grades, each) for each in everything}
    hopes = []
    for asked in grades.setup.questions:
        name = asked.name
        own = answers[rival.id][asked.name]
        marked = (each for each in everything if _is_for(each.marks.get(name), each.id))
        same = (each.marks[name].value for each in marked if answers[each.id][name] == own)
        if not _is_for(rival.marks.get(name), rival.id):
            value = next(same, str(asked.points if own else 0))
            hopes.append(
                Entry(
                    identity=student.identity, kind=MARK, item=name, value=value, attempt=rival.id
                )
            )
    hoped = grades.scored(replace(student, entries=(*student.entries, *hopes)))
    best = next(each.final for each in hoped if each.id == rival.id)
    return (best or 0) > (counted(grades.policy, everything).final or 0)


def _answers(grades: AssignmentGrades, scored: ScoredAttempt) -> dict[str, list[str]]:
    """Return each question's texts and the digests of its files."""
    assert scored.attempt
    others = attachments(grades.book, scored.attempt)
    code = get_work(grades.book, scored.attempt.work).files
    return {
        name: [
            *(ascii(replace(t, file="")) for t in found.texts),
            *map(others.__getitem__, found.documents),
        ]
        for name, found in find_answers(grades.setup.questions, code, list(others)).items()
    }


def outdated_points(grades: AssignmentGrades, student: Student) -> list[str]:
    """Name the exercises whose points were set by hand, for earlier code than now counts."""
    exercises = [exercise.name for exercise in grades.setup.spec.exercises]
    has_any = any(entry.kind == MARK and entry.item in exercises for entry in student.entries)
    if not (has_any and student.attempts[1:]):
        return []
    chosen = counted(grades.policy, grades.scored(student))
    marks = (chosen.marks[name] for name in exercises if name in chosen.marks)
    return [mark.item for mark in marks if mark.value and not _is_for(mark, chosen.id)]
