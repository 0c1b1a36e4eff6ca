"""What the pages about a whole class need of one student's grade.

A line is stored with the standings, so that one new mark need not read everyone's results again.
"""

from dataclasses import dataclass, field
from html import escape
from urllib.parse import quote

from ..gradebook.grades.final_grade import FinalGrade, Mark
from ..gradebook.people.names import id_and_name
from ..gradebook.store.entries import FINAL
from ..result import ExerciseResult, Outcome, Status
from ..text import name_and_id, points, printable

STATUSES = {
    "graded": "Graded",
    "empty": "No code found",
    "corrupt": "Unreadable file",
    "wrong_assignment": "Wrong assignment",
    "refused": "Refused",
    "missing": "No submission",
    "grader_fault": "Grader fault",
    "pending": "Pending",
    "excused": "Excused",
}
TONES = {"grader_fault": "bad", "missing": "idle", "pending": "idle", "excused": "idle"}

Answer = tuple[float, str, list[str], str, list[str]]
"""An exercise's score, how it went, the labels of its failed tests, and its named mistake.

Last, for a wrong answer with none, come its behaviour, a description, and any edit that mends it.
"""


@dataclass(slots=True)
class StudentLine:
    """One student's grade, as the class page and the totals need it."""

    student: str
    name: str
    status: str
    reason: str  # explains a status other than graded
    flags: list[str]
    score: float | None
    final: float | None
    percent: float | None  # leaves out the questions that wait for a mark
    penalty: float
    slip_days: int
    waiting: list[str]
    answers: list[Answer]
    page: str
    link: str  # HTML
    row: str  # HTML
    person: int = 0
    enrolled: bool | None = None
    due: str = ""  # the student's own deadline, if any
    handed_in: bool = False
    open_until: str = ""  # how long they can hand in on the site, once it is closed
    has_left: bool = False
    doubts: list[str] = field(default_factory=list)  # why the grade is unsettled, but for the clock
    outdated: list[str] = field(default_factory=list)  # exercises set by hand for earlier code
    requests: int = 0  # for a regrade, that wait for an answer

    def __str__(self) -> str:
        return id_and_name(self.student, self.name)


def student_line(grade: FinalGrade) -> StudentLine:
    result = grade.result
    graded = grade.status == Status.GRADED
    marks = {mark.item: mark for mark in grade.marks}
    settled = FINAL in marks or not graded
    waiting = [] if settled else [mark for mark in grade.marks if mark.waiting]
    so_far = grade.max_final - sum(mark.max_points for mark in waiting)
    cells = [_exercise_cell(e, marks.pop(e.name, None), graded) for e in result.exercises]
    cells += [_mark_cell(mark, mark in waiting) for mark in marks.values() if not mark.override]
    fault = result.status is Status.GRADER_FAULT
    row = (
        f'<th scope="row">{link(grade.page, grade.student)}</th>'
        f'<td class="name"><bdi>{_text(grade.name)}</bdi></td><td>{_status(grade, waiting)}</td>'
        f"{_cell(grade.final, 'by-hand' if FINAL in marks else '')}"
        f"{_cell(result.score if graded else None)}{_cell(grade.penalty, 'late')}{''.join(cells)}"
    )
    return StudentLine(
        student=grade.student,
        name=grade.name,
        status=grade.status,
        reason=(fault and " ".join(result.flags)) or result.reason,
        flags=list(grade.flags),
        score=result.score if graded else None,
        final=grade.final,
        percent=100 * grade.final / so_far if grade.final is not None and so_far > 0 else None,
        penalty=grade.penalty,
        slip_days=grade.slip_days,
        waiting=[mark.title for mark in waiting],
        answers=[_answer(exercise) for exercise in result.exercises if graded],
        page=grade.page,
        link=link(grade.page, name_and_id(grade.name, grade.student)),
        row=row,
    )


def link(page: str, text: str, folder: str = "") -> str:
    """Write `text` as a link to a feedback page, where there is one."""
    address = quote(f"{folder}feedback/{page}", errors="surrogateescape")
    words = f"<bdi>{_text(text)}</bdi>"
    return f'<a href="{address}">{words}</a>' if page else words


def _answer(result: ExerciseResult) -> Answer:
    if result.outcome is Outcome.NOT_ATTEMPTED:
        return result.score, "skipped", [], "", []
    full = result.outcome is Outcome.PASSED or 0 < result.points <= result.score
    failed = dict.fromkeys(t.label for t in result.tests if t.outcome is not Outcome.PASSED)
    kind = "full" if full else "part" if result.score else "none"
    named = result.mistake and (result.diagnosis or result.mistake)
    unnamed = []
    if result.behaviour and not named:
        edit = result.suspect.edit if result.suspect else ""
        unnamed = [result.behaviour, describe_failure(result), edit]
    return result.score, kind, list(failed), named, unnamed


def describe_failure(result: ExerciseResult) -> str:
    """Give the cause of a wrong answer or, if none is known, the first test's reason."""
    return result.diagnosis or next((test.reason for test in result.tests if test.reason), "")


def _status(grade: FinalGrade, waiting: list[Mark]) -> str:
    if grade.status != Status.GRADED:
        return _tag(TONES.get(grade.status, "warn"), STATUSES[grade.status])
    tags = [_tag("info", "Flagged")] if grade.flags else []
    if waiting:
        tags.append(_tag("warn", "To mark"))
    return " ".join(tags) or "Graded"


def _tag(tone: str, word: str) -> str:
    return f'<span class="tag {tone}">{word}</span>'


def _exercise_cell(result: ExerciseResult, mark: Mark | None, graded: bool) -> str:
    if mark and (mark.excused or mark.points is not None):
        tests = f"; the tests gave {points(result.score)}" if graded else ""
        return _cell(
            "EX" if mark.excused else mark.points, "by-hand", f"Set by {mark.author}{tests}"
        )
    if not graded:
        return _cell(None)
    return _cell(result.score, "lost" if result.score < result.points else "")


def _mark_cell(mark: Mark, waiting: bool) -> str:
    if mark.waiting:
        return _cell("to mark" if waiting else None, "soft")
    return _cell("EX" if mark.excused else mark.points, title=f"Marked by {mark.author}")


def _cell(value: float | str | None, classes: str = "", title: str = "") -> str:
    text = "\N{EN DASH}" if value is None else value if isinstance(value, str) else points(value)
    hint = f' title="{_text(title)}"' if title else ""
    return f'<td class="number {classes}"{hint}>{text}</td>'


def _text(text: str) -> str:
    return escape(printable(text))
