"""All that a student reads of their grade, in the form in which a publication keeps it."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from ...result import Location, Result
from ...spec import Question, Spec
from ..store.assignments import Setup
from ..store.entries import FINAL
from .final_grade import FinalGrade, Mark
from .late_policy import Policy
from .line_comments import LineComment
from .scoring import add_up, penalty_on

# The other fields of a grade are for staff, or say whose it is.
_PLAIN_FIELDS = (
    *("final", "max_final", "penalty", "lateness", "submitted_at", "checksum", "comment"),
    *("excused", "slip_days", "late_percent"),
)


@dataclass(frozen=True)
class Feedback:
    """A grade in the student's view, with the assignment as it then stood."""

    spec: Spec
    questions: tuple[Question, ...]  # with their rubrics
    bonus_items: tuple[str, ...]
    attempt: int | None
    grade: FinalGrade

    @cached_property
    def text(self) -> str:
        grade = self.grade
        return json.dumps(
            {
                "spec": self.spec.to_dict(),
                "questions": [question.to_dict() for question in self.questions],
                "bonus_items": self.bonus_items,
                "attempt": self.attempt,
                "result": grade.result.to_dict(),
                "marks": [asdict(mark) for mark in grade.marks],
                "line_comments": [asdict(comment) for comment in grade.line_comments],
                "notes": grade.notes,
                **{name: getattr(grade, name) for name in _PLAIN_FIELDS},
            }
        )

    @property
    def worth(self) -> dict[str, float]:
        """Return the points of each exercise and question."""
        exercises = {each.name: each.points for each in self.spec.exercises}
        return exercises | {each.name: each.points for each in self.questions}

    @property
    def digest(self) -> str:
        """Return a digest. The sentence on slip days has a part of its own; see `say_the_same`."""
        if not self.grade.slip_days:
            return _hashed(self.text)
        rest = replace(self, grade=replace(self.grade, lateness=""))
        return f"{_hashed(rest.text)} {_hashed(self.grade.lateness)}"

    @classmethod
    def read(cls, text: str, student: str, name: str) -> "Feedback":
        data = json.loads(text)
        comments = (
            LineComment(**each | {"location": Location(**each["location"])})
            for each in data["line_comments"]
        )
        grade = FinalGrade(
            student=student,
            name=name,
            result=Result.from_dict(data["result"]),
            marks=tuple(Mark(**mark) for mark in data["marks"]),
            line_comments=tuple(comments),
            notes=tuple(data["notes"]),
            **{field: data[field] for field in _PLAIN_FIELDS},
        )
        return cls(
            spec=Spec.from_dict(data["spec"]),
            questions=tuple(map(Question.from_dict, data["questions"])),
            bonus_items=tuple(data["bonus_items"]),
            attempt=data["attempt"],
            grade=grade,
        )


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def say_the_same(digest: str, other: str) -> bool:
    """Compare feedback without its balance of slip days, which later assignments go on changing."""
    return digest.split()[:1] == other.split()[:1]


def feedback_of(setup: Setup, policy: Policy, grade: FinalGrade) -> Feedback:
    """Leave out what is for staff, and hidden inputs unless the assignment shows them."""
    result = grade.result.for_student(setup.show_hidden)
    exercises = tuple(replace(each, behaviour="") for each in result.exercises)
    values = setup.values(grade.variant)
    questions = (question for question in map(setup.question, setup.items) if question)
    return Feedback(
        spec=replace(setup.spec.filled(values), name="", main_guard=(), macros=""),
        questions=tuple(replace(question.filled(values), macros="") for question in questions),
        bonus_items=policy.bonus_items,
        attempt=grade.attempt.id if grade.attempt else None,
        grade=replace(
            grade,
            result=replace(result, assignment="", exercises=exercises, isolation=""),
            marks=tuple(replace(mark, author="") for mark in grade.marks),
            line_comments=tuple(replace(each, author="") for each in grade.line_comments),
            flags=(),
        ),
    )


def with_item(old: Feedback, new: Feedback, item: str) -> Feedback:
    """Bring one item of a published grade up to date, and leave the rest and the penalty be."""
    order = [*old.worth, FINAL]
    marks = [mark for mark in old.grade.marks if mark.item != item]
    marks += [mark for mark in new.grade.marks if mark.item == item]
    result = old.grade.result
    if result.status is new.grade.result.status:
        fresh = {each.name: each for each in new.grade.result.exercises if each.name == item}
        result = replace(result, exercises=tuple(fresh.get(e.name, e) for e in result.exercises))
    asked = {question.name: question for question in new.questions if question.name == item}
    questions = tuple(asked.get(question.name, question) for question in old.questions)
    ordered = tuple(sorted(marks, key=lambda mark: order.index(mark.item)))
    grade = replace(old.grade, result=result, marks=ordered)
    earned = add_up(
        worth=old.worth,
        result=result,
        given={mark.item: mark.points for mark in marks if mark.points is not None},
        excused={mark.item for mark in marks if mark.excused},
        bonus=old.bonus_items,
    )
    is_by_hand = grade.excused or any(mark.item == FINAL for mark in marks)
    if earned is not None and not is_by_hand:
        penalty = penalty_on(earned, grade.late_percent)
        grade = replace(grade, penalty=penalty, final=round(earned - penalty, 4))
    return replace(old, questions=questions, grade=grade)
