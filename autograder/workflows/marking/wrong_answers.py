"""The wrong answers that behave alike, so that a marker can deal with all of them at once."""

from dataclasses import dataclass, field

from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.final_grade import FinalGrade
from ...gradebook.people.students import Student
from ...gradebook.store.database import transaction
from ...gradebook.store.stored_files import get_listing
from ...reading.code_blocks import Block
from ...result import ExerciseResult
from .on_site import enter_on_site, entry_for, unchanged, version
from .to_read import graded_part


@dataclass(frozen=True)
class WrongAnswer:
    student: Student
    row: FinalGrade
    result: ExerciseResult


@dataclass(frozen=True)
class WrongGroup:
    """The answers to one exercise that are wrong in the same way."""

    exercise: str
    kind: str  # a named mistake, or else their behaviour
    answers: list[WrongAnswer] = field(default_factory=list)

    @property
    def result(self) -> ExerciseResult:
        return self.answers[0].result


def wrong_groups(grades: AssignmentGrades) -> list[WrongGroup]:
    """Group the wrong answers in the attempts that count, the largest group first."""
    groups: dict[tuple[str, str], WrongGroup] = {}
    students = grades.students()
    if grades.course.anonymous_marking:  # The order of their ids would tell who they are.
        students.sort(key=lambda student: student.key)
    for student in students:
        row = grades.row(student)
        for result in row.result.exercises:
            if (kind := result.mistake or result.behaviour) and result.score < result.points:
                group = groups.setdefault((result.name, kind), WrongGroup(result.name, kind))
                group.answers.append(WrongAnswer(student, row, result))
    return sorted(groups.values(), key=lambda group: -len(group.answers))


def graded_code(grades: AssignmentGrades, answer: WrongAnswer) -> list[Block]:
    assert answer.row.attempt
    return graded_part(get_listing(grades.book, answer.row.attempt.work), answer.row.result)


def mark_group(
    grades: AssignmentGrades, answers: list[WrongAnswer], given: str, comment: str
) -> None:
    """Give each answer the same points, comment or both, as one change."""
    with transaction(grades.book):
        entries = []
        for answer in answers:
            assert answer.row.attempt
            item = answer.result.name
            attempt = answer.row.attempt.id
            student = unchanged(grades, answer.student.person, item, version(answer.student, item))
            entries.append(entry_for(grades, student, attempt, item, given, comment))
        enter_on_site(grades, entries)
