"""Keeping each student's stored standing up to date, at the cost of what has changed."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from datetime import datetime, timezone
from functools import cache

from ... import __version__
from ...files import PACKAGE, digest, source_files
from ...gradebook.grades import to_mark, unsettled
from ...gradebook.grades.assignment_grades import AssignmentGrades, open_grades
from ...gradebook.grades.feedback import feedback_of
from ...gradebook.grades.final_grade import final_grade
from ...gradebook.grades.late_policy import BEST, due
from ...gradebook.grades.regrades import regrades
from ...gradebook.grades.scoring import ScoredAttempt, awaited, counted
from ...gradebook.people.students import Student
from ...gradebook.site.runs import queue_hidden
from ...gradebook.store import standings
from ...gradebook.store.answers import read_missing
from ...gradebook.store.assignments import get_setup
from ...gradebook.store.database import lock, snapshot, transaction
from ...gradebook.store.entries import GivenMark
from ...gradebook.store.marking import ToMark, put_marking
from ...gradebook.store.standings import Standing
from ...gradebook.store.states import OPEN
from ...gradebook.store.touches import last_touch, revision, touched_after
from ...reports.student_line import StudentLine, student_line
from ...reports.tables import csv_line, grade_cells
from ...result import Status
from .due_drafts import due_quiz_drafts, with_only_a_draft


@dataclass(frozen=True)
class _Worked:
    """All that is stored of one student, once their grade is worked out."""

    standing: Standing
    answers: list[ToMark]
    awaited: dict[int, int]  # the variant of each attempt that waits for the hidden tests


@cache
def design() -> str:
    """Return what changes with the code that works out and shows a grade."""
    files = source_files("gradebook/grades", "reports", root=PACKAGE)
    return short_digest((__version__, digest(files)))


def short_digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]


def refresh(grades: AssignmentGrades) -> AssignmentGrades:
    """Work out the standings that are out of date, outside any transaction.

    Return the grades as they were used, since another command may have graded meanwhile.
    """
    book = grades.book
    if _stale_people(grades) == set():
        return grades
    with lock(grades.out, f"standings-{grades.number}"):
        name = grades.setup.name
        if get_setup(book, name) != grades.setup:
            grades = open_grades(book, grades.out, name, grades.course, forgiving=grades.forgiving)
        seen = last_touch(book)
        basis = _basis(grades)
        grades = replace(grades)  # It forgets the state that it had read.
        people = _stale_people(grades)
        with snapshot(book):
            chosen: list[int | None] = [None] if people is None else list(people)
            students = [student for person in chosen for student in grades.students(person)]
            people = (
                standings.people_with_standings(book, grades.number) if people is None else people
            )
        worked = {student.person: _work_out(grades, student) for student in students}
        with transaction(book, durable=False):
            for person in people | worked.keys():
                _store(grades, person, worked.get(person))
            standings.put_progress(book, grades.number, basis=basis, touch_seen=seen)
    return grades


def _basis(grades: AssignmentGrades) -> str:
    sources = grades.sharing_slip_days
    facts = [(each.setup, each.policy, revision(grades.book, each.number)) for each in sources]
    return short_digest((design(), facts, grades.state, grades.course.anonymous_marking))


def _stale_people(grades: AssignmentGrades) -> set[int] | None:
    """List the people whose standing may be out of date. None stands for everyone."""
    progress = standings.get_progress(grades.book, grades.number)
    if progress.basis != _basis(grades):
        return None
    sources = {each.number for each in grades.sharing_slip_days}
    return touched_after(grades.book, sources, progress.touch_seen)


def _work_out(grades: AssignmentGrades, student: Student) -> _Worked:
    scored = grades.scored(student)
    if _read_answers(grades, student, scored):
        student = next(iter(grades.students(student.person)), student)
        scored = grades.scored(student)
    grade = final_grade(grades.setup, grades.policy, student, scored)
    deadline = grades.deadline_of(student)
    open_until = _open_once_closed(grades, student)
    line = replace(
        student_line(grade),
        person=student.person,
        enrolled=student.enrolled,
        due=deadline.isoformat() if deadline else "",
        handed_in=bool(student.attempts),
        open_until=open_until.isoformat() if open_until else "",
        has_left=student.has_left,
        doubts=unsettled.doubts(grades, student, scored),
        outdated=to_mark.outdated_points(grades, counted(grades.policy, scored)),
        requests=sum(not each.answer for each in regrades(student)),
    )
    standing = Standing(
        person=student.person,
        label=student.id,
        name=student.name,
        page=student.page,
        score=grade.result.score,
        final=grade.final,
        pending=grade.result.status is Status.PENDING,
        digest=feedback_of(grades.setup, grades.policy, grade).digest,
        csv=csv_line(grade_cells(grades.setup, grade)),
        line=json.dumps(astuple(line)),
    )
    answers = []
    for question in grades.setup.questions if student.attempts else ():
        shown, state = to_mark.to_read(grades, student, scored, question.name)
        answers.append(ToMark(question.name, student.key, student.person, shown.id or 0, state))
    return _Worked(standing, answers, awaited(grades.policy, scored))


def _open_once_closed(grades: AssignmentGrades, student: Student) -> datetime | None:
    """Counting slip days is slow, so that is done only while they can let the student in."""
    if grades.quiz:
        return grades.open_until(student, once_closed=True)
    may_slip = grades.state not in ("", OPEN) and grades.may_slip(
        student, datetime.now(timezone.utc)
    )
    return grades.open_until(student, once_closed=not may_slip)


def _read_answers(grades: AssignmentGrades, student: Student, scored: list[ScoredAttempt]) -> bool:
    """Read the answers that a grade depends on, if the work is older than their question."""
    if not (grades.setup.questions and student.attempts):
        return False
    needed = {counted(grades.policy, scored).id, *(m.attempt for m in student.all_of(GivenMark))}
    attempts = [a for a in student.attempts if a.id in needed or grades.policy.attempt == BEST]
    read = [read_missing(grades.book, each.id, grades.setup.questions) for each in attempts]
    return any(read)


def _store(grades: AssignmentGrades, person: int, worked: _Worked | None) -> None:
    book = grades.book
    if worked:
        standings.put_standing(book, grades.number, worked.standing)
    else:
        standings.clear_standing(book, grades.number, person)
    put_marking(book, grades.number, person, worked.answers if worked else ())
    queue_hidden(book, grades.number, person, worked.awaited if worked else {})


def lines_of(grades: AssignmentGrades) -> list[StudentLine]:
    """List everyone's standing as it is now, in order of id."""
    refresh(grades)
    lines = standings.stored_lines(grades.book, grades.number)
    return [StudentLine(*json.loads(line)) for line in lines]


def unsettled_lines(
    grades: AssignmentGrades, lines: Sequence[StudentLine], once_closed: bool = False
) -> dict[str, list[StudentLine]]:
    """Group the students whose grade is unsettled by each reason that they have."""
    now = datetime.now(timezone.utc).replace(microsecond=0)

    def can_hand_in(line: StudentLine) -> bool:
        if line.has_left or not grades.state:
            return False
        is_extended = line.open_until and now <= datetime.fromisoformat(line.open_until)
        if not grades.quiz:
            return bool(is_extended) or (grades.state == OPEN and not once_closed)
        is_stopped = grades.quiz.is_stopped or (once_closed and grades.quiz.takes_starts(now))
        has_time = not line.due or now < datetime.fromisoformat(line.due)
        return bool(is_extended) or (has_time and not is_stopped)

    found = {kind: [x for x in lines if kind in x.doubts] for kind in unsettled.REASONS}
    found[unsettled.OPEN] = list(filter(can_hand_in, lines))
    if grades.quiz:
        people = {each.student.person for each in due_quiz_drafts(grades, now)}
        found[unsettled.DRAFT] = [line for line in lines if line.person in people]
    elif (deadline := due(grades.policy, "")) and now <= deadline:
        found[unsettled.DRAFT] = _with_a_draft(grades, [x for x in lines if not can_hand_in(x)])
    return {kind: own for kind, own in found.items() if own}


def _with_a_draft(grades: AssignmentGrades, lines: list[StudentLine]) -> list[StudentLine]:
    """Choose those whose draft would be left out, as they have no work or only documents."""
    if not lines:
        return []
    waiting = {student.person: student for student in with_only_a_draft(grades)}

    def is_left_out(line: StudentLine) -> bool:
        if line.status == Status.MISSING:
            return line.final is None
        return any(each.only_documents for each in waiting[line.person].attempts)

    return [line for line in lines if line.person in waiting and is_left_out(line)]
