"""Entering a sheet of outside scores: who would get what, and making that so."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ...course import Course
from ...errors import TwoWayError, UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades, open_grades
from ...gradebook.grades.sheet_students import SheetStudents, whole_class
from ...gradebook.people.students import Student
from ...gradebook.store.assignments import POINTS, numbers_by_name
from ...gradebook.store.changes import SHEET, changes_from_sheets
from ...gradebook.store.database import Book, rehearsal, transaction
from ...gradebook.store.entries import EXCUSED, GivenMark
from ...intake.cell_values import parse_number
from ...intake.score_sheet import ScoreRow, ScoreSheet, read_scores
from ...text import count, points, printable
from ..grading import wording
from ..grading.history import value_of
from ..grading.outside_items import (
    add_item,
    describe_item,
    part_in_the_term,
    read_maximum,
    require_outside,
)
from ..grading.standings import short_digest
from .marks import EXCUSALS, CheckedEntry, enter

_MOST_PROBLEMS = 20


class BadColumn(UserError):
    """A column's scores are refused. Another of the sheet's `choices` may be the right one."""

    def __init__(self, problem: str, choices: list[str]) -> None:
        super().__init__(problem)
        self.choices = choices


@dataclass(frozen=True)
class ScoresRequest:
    """What staff give. The last three may be blank, but a new item needs `out_of`."""

    name: str
    sheet: Path
    out_of: str = ""
    title: str = ""
    column: str = ""


@dataclass(frozen=True)
class Score:
    """What one student has, and would have. Each value is points, EX, or "" for no score."""

    student: Student
    old: str
    new: str
    line: int = 0  # of the sheet, if they are in it
    remark: str = ""
    entry: GivenMark | None = None  # what is to be recorded, if anything


@dataclass(frozen=True)
class Plan:
    """What a sheet does."""

    grades: AssignmentGrades  # not to be read from after a preview, which leaves no item behind
    sheet: ScoreSheet
    scores: list[Score]  # those in the sheet, in its order, and then the rest of the class
    part: str  # says how the item counts in the term

    @property
    def changing(self) -> list[Score]:
        return [each for each in self.scores if each.entry and each.line]

    @property
    def without_score(self) -> list[Score]:
        return [each for each in self.scores if not (each.new or each.student.has_left)]

    @property
    def other_maximum(self) -> str:
        """Say so, if the sheet states other full marks than the item has."""
        stated = self.sheet.maximum
        most = self.grades.max_final
        if stated is None or stated == most:
            return ""
        return f"The sheet says that it is out of {points(stated)}, not {points(most)}."

    @property
    def notices(self) -> list[str]:
        return [*self.sheet.notices, *filter(None, [self.other_maximum])]

    @property
    def digest(self) -> str:
        changes = [(each.student.person, each.old, each.entry) for each in self.changing]
        return short_digest((self.grades.max_final, changes))


def preview(book: Book, out: Path, course: Course, asked: ScoresRequest) -> Plan:
    """Tell who would get what, and change nothing."""
    with rehearsal(book):
        return _plan(book, out, course, asked)


def enter_scores(
    book: Book, out: Path, course: Course, asked: ScoresRequest, seen: str = ""
) -> tuple[Plan, int]:
    """Enter all of a sheet or nothing. Return what it did, and the number of any change.

    `seen` is the digest of the preview that staff have read, if they have.
    """
    with transaction(book):
        plan = _plan(book, out, course, asked)
        if seen and plan.changing and seen != plan.digest:
            raise UserError(
                "Some scores have changed since you loaded this page, so nothing was entered. "
                "Read it again, and confirm."
            )
        if plan.other_maximum and not (seen or asked.out_of):
            most = points(plan.grades.max_final)
            raise UserError(
                f"{plan.other_maximum} Nothing was entered. If its scores are out of {most} all "
                f"the same, add --out-of {most}."
            )
        entries = [CheckedEntry(each.student, each.entry) for each in plan.scores if each.entry]
        _, change = enter(plan.grades, entries, f"{SHEET}{asked.sheet.name}")
    return plan, change


def _plan(book: Book, out: Path, course: Course, asked: ScoresRequest) -> Plan:
    grades = _item(book, out, course, asked)
    sheet = read_scores(asked.sheet, asked.column, [asked.name, grades.setup.spec.title])
    found = _read_rows(grades, sheet)
    if not any(each.mark.has_value for each in found.values()):
        problem = f"{sheet.path} has no score under {sheet.column!r}. Nothing was entered."
        raise BadColumn(problem, sheet.choices)
    from_sheets = changes_from_sheets(book, grades.number)
    scores = [_score(grades, each, from_sheets) for each in found.values()]
    for student in whole_class(grades):
        if student.person not in found:
            old = value_of(_mark_now(grades, student))
            scores.append(Score(student=student, old=old, new=old, remark="not in the sheet"))
    return Plan(
        grades=grades,
        sheet=sheet,
        scores=[_with_a_row(each) for each in scores],
        part=part_in_the_term(grades),
    )


def _item(book: Book, out: Path, course: Course, asked: ScoresRequest) -> AssignmentGrades:
    name = asked.name
    if name not in numbers_by_name(book):
        if not asked.out_of:
            raise TwoWayError(
                f"{name} is new, so say what it is out of", "with --out-of N.", "in the form."
            )
        add_item(book, out, course, name, asked.title, read_maximum(asked.out_of))
    grades = open_grades(book, out, name, course)
    require_outside(grades.setup)
    is_other = asked.out_of and read_maximum(asked.out_of) != grades.max_final
    if is_other and any(row.final is not None for row in grades.rows()):
        raise TwoWayError(
            f"{name} has scores out of {points(grades.max_final)}, so this sheet cannot be out of "
            f"{asked.out_of}. If the full marks were wrong, change them first",
            by_command=f"with `ltgrade scores {name} --out-of {asked.out_of}`.",
            on_site="on its page.",
        )
    describe_item(grades, asked.title, asked.out_of, f"{SHEET}{asked.sheet.name}")
    return open_grades(book, out, name, course)


@dataclass(frozen=True)
class _Found:
    """A row of the sheet, with its student and the mark that it holds."""

    line: int
    student: Student
    mark: GivenMark
    by_name: bool


def _read_rows(grades: AssignmentGrades, sheet: ScoreSheet) -> dict[int, _Found]:
    """Check every row, and give each person's. One bad row refuses the whole sheet."""
    students = SheetStudents(grades)
    rows = defaultdict[int, list[_Found]](list)
    problems: list[str] = []
    for row in sheet.rows:
        if len(problems) > _MOST_PROBLEMS:
            break
        try:
            if found := _read_row(grades, students, row):
                _refuse_second_value(found, rows[found.student.person])
                rows[found.student.person].append(found)
        except UserError as error:
            problems.append(f"{sheet.path}, line {row.line}: {error}")
    if problems:
        more = ["There are more."] if problems[_MOST_PROBLEMS:] else []
        lines = [*problems[:_MOST_PROBLEMS], *more, "Nothing was entered."]
        raise BadColumn("\n".join(lines), sheet.choices)
    return {person: max(own, key=lambda x: x.mark.has_value) for person, own in rows.items()}


def _read_row(grades: AssignmentGrades, students: SheetStudents, row: ScoreRow) -> _Found | None:
    if row.who is None:
        if row.cell:
            raise UserError(f"{row.cell!r} is nobody's. Add the student's id, or remove the row.")
        return None
    student, by_name = students.find(row.who)
    mark = GivenMark(identity=student.identity, item=POINTS, comment=printable(row.comment))
    if row.cell.casefold() in EXCUSALS:
        mark = replace(mark, excused=True, out_of=grades.max_final)
    elif row.cell:
        mark = replace(mark, points=_points(row.cell, grades.max_final), out_of=grades.max_final)
    return _Found(line=row.line, student=student, mark=mark, by_name=by_name)


def _points(cell: str, most: float) -> float:
    try:
        value = round(parse_number(cell), 4) + 0.0
    except UserError as error:
        raise UserError(f"{error} {EXCUSED} excuses, and an empty cell gives no score.") from None
    if not 0 <= value <= most:
        raise UserError(f"{cell} is out of range: a score is from 0 to {points(most)}.")
    return value


def _refuse_second_value(found: _Found, earlier: list[_Found]) -> None:
    for other in earlier:
        values = {value_of(other.mark), value_of(found.mark)}
        if len(values - {""}) > 1:
            raise UserError(f"line {other.line} says otherwise for {found.student}. Keep one.")


def _mark_now(grades: AssignmentGrades, student: Student) -> GivenMark:
    blank = GivenMark(identity=student.identity, item=POINTS)
    return grades.counted(student).marks.get(POINTS, blank)


def _score(grades: AssignmentGrades, found: _Found, from_sheets: set[int]) -> Score:
    """A correction by hand stands while the sheet goes on saying what it said before that."""
    student = found.student
    now = _mark_now(grades, student)
    given = [each for each in student.all_of(GivenMark) if each.change in from_sheets]
    old = value_of(now)
    cell = value_of(found.mark)
    remarks = ["found by name alone"] if found.by_name else []
    new = found.mark
    if not cell:
        remarks.append("the cell is empty")
        new = now
    elif cell == old:
        new = now
    elif given and now.change not in from_sheets and cell == value_of(given[-1]):
        remarks.append(f"the sheet still says {cell}, and the correction stands")
        new = now
    elif old and now.change not in from_sheets:
        remarks.append("in place of a score that was set by hand")
    if student.has_left:
        remarks.append("not on the roster")
    new = replace(new, comment=found.mark.comment or now.comment)
    if new.comment != now.comment:
        remarks.append("with a comment that they will read")
    return Score(
        student=student,
        old=old,
        new=value_of(new),
        line=found.line,
        remark="; ".join(remarks),
        entry=None if new == now else new,
    )


def _with_a_row(score: Score) -> Score:
    """With no roster, only an entry gives a student the row that shows their score as missing."""
    if score.entry or score.student.has_row or score.student.has_left:
        return score
    return replace(score, entry=GivenMark(identity=score.student.identity, item=POINTS))


def describe(plan: Plan) -> Iterator[str]:
    """Yield who gets what, and who has no score, as lines to read."""
    yield from plan.notices
    yield f"The scores under {plan.sheet.column!r}, out of {points(plan.grades.max_final)}:"
    for score in plan.scores:
        if score.line:
            before = f"{score.old} -> " if score.old not in ("", score.new) else ""
            remark = f" ({score.remark})" if score.remark else ""
            yield f"  {score.student}: {before}{score.new or 'no score'}{remark}"
    absent = [each for each in plan.scores if not each.line and not each.student.has_left]
    yield from wording.names("Not in the sheet", [each.student.id for each in absent])
    if missing := len(plan.without_score):
        yield f"No score for {count(missing, 'student')}. That is not a 0 until you say so."
    yield plan.part
