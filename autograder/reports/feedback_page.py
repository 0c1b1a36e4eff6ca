"""One student's feedback, as one self-contained page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.feedback import Feedback, feedback_of
from ..gradebook.grades.final_grade import FinalGrade, Mark
from ..gradebook.store.attempts import attachments
from ..gradebook.store.entries import FINAL
from ..result import Detail, ExerciseResult, Location, Outcome, Status, TestResult
from ..spec import Question, Spec
from ..variants import fill
from .templating import Render, render_file
from .written_answers import Address, AnswerPart, answer_parts


@dataclass(frozen=True)
class Section:
    """One exercise's part of the page."""

    result: ExerciseResult
    score: float | None  # None if it was not graded
    mark: Mark | None
    hints: tuple[str, ...]
    failures: list[list[TestResult]]  # grouped by their cause
    passed: list[TestResult]


def student_page(
    grades: AssignmentGrades,
    row: FinalGrade,
    render: Render = render_file,
    address: Address | None = None,
) -> str:
    """Render a student's page as their grade now stands."""
    return stored_page(grades, feedback_of(grades.setup, grades.policy, row), render, address)


def stored_page(
    grades: AssignmentGrades, feedback: Feedback, render: Render, address: Address | None
) -> str:
    """Render some feedback, with the written answers from the gradebook."""
    attempt = feedback.attempt if feedback.questions else None
    setup = grades.setup
    macros = fill(setup.spec.macros, setup.values(feedback.grade.variant))
    return feedback_page(
        replace(feedback.spec, macros=macros),
        feedback.grade,
        feedback.questions,
        answer_parts(grades.book, attempt, grades.setup.questions, address) if attempt else {},
        other_files=list(attachments(grades.book, attempt)) if attempt else [],
        show_hidden=True,  # Feedback holds no more than its student may see.
        render=render,
    )


def feedback_page(
    spec: Spec,
    row: FinalGrade,
    questions: Sequence[Question] = (),
    answers: Mapping[str, list[AnswerPart]] | None = None,
    *,
    other_files: Sequence[str] = (),
    show_hidden: bool = False,
    render: Render = render_file,
) -> str:
    """Render the student view of `row`: no staff flags, and hidden inputs only on request."""
    result = row.result.for_student(show_hidden)
    hints = {exercise.name: exercise.hints for exercise in spec.exercises}
    marks = {mark.item: mark for mark in row.marks}
    sections = [
        section_of(exercise, marks.pop(exercise.name, None), hints.get(exercise.name, ()))
        for exercise in result.exercises
    ]
    return render(
        "feedback.html",
        spec=spec,
        row=replace(row, result=result, flags=()),
        result=result,
        graded=result.status is Status.GRADED,
        sections=[section for section in sections if section.result.tests or section.mark],
        final_mark=marks.pop(FINAL, None),
        questions=list(marks.values()),
        rubrics={question.name: question.rubric for question in questions},
        answers=answers or {},
        other_files=other_files,
    )


def section_of(
    exercise: ExerciseResult, mark: Mark | None = None, hints: tuple[str, ...] = ()
) -> Section:
    causes: dict[tuple[Outcome, str, Location | None], list[TestResult]] = {}
    shown: set[Detail | None] = set()
    for test in exercise.tests:
        if test.outcome is not Outcome.PASSED:
            useless = test.detail in shown or test.outcome is Outcome.NOT_ATTEMPTED
            detail = None if useless else test.detail
            shown.add(detail)
            cause = (test.outcome, test.reason, test.location)
            causes.setdefault(cause, []).append(replace(test, detail=detail))
    ran = bool(exercise.tests) and exercise.outcome is not Outcome.GRADER_FAULT
    score = exercise.score if ran else None
    if mark and (mark.excused or mark.points is not None):
        score = mark.points
    return Section(
        result=exercise,
        score=score,
        mark=mark,
        hints=hints if ran and exercise.score < exercise.points else (),
        failures=list(causes.values()),
        passed=[test for test in exercise.tests if test.outcome is Outcome.PASSED],
    )
