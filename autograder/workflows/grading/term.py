"""The course as a whole: its totals and its term page."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from pathlib import Path

from ...course import Course
from ...errors import TwoWayError
from ...files import write_file
from ...gradebook.grades.assignment_grades import AssignmentGrades, open_grades
from ...gradebook.grades.late_policy import Term, due
from ...gradebook.grades.scoring import UNKNOWN
from ...gradebook.grades.term import AssignmentShare, lacking_a_weight, term_grade
from ...gradebook.people.class_list import has_left
from ...gradebook.people.decisions import guesses, open_questions
from ...gradebook.people.directory import BY_LIKELY_ID, BY_NAME
from ...gradebook.store.assignments import numbers_by_name
from ...gradebook.store.attempts import has_work
from ...gradebook.store.changes import has_marks
from ...gradebook.store.database import Book
from ...gradebook.store.published import last_published
from ...gradebook.store.states import OPEN, is_published
from ...reports.student_line import StudentLine
from ...reports.tables import write_csv
from ...reports.term_page import TermLine, term_page, total_lines
from ...text import count
from .standings import lines_of
from .write_reports import Reports, write_own_reports

TERM_PAGE = "term.html"
ReportedAssignments = list[tuple[AssignmentGrades, Reports]]


@dataclass(frozen=True)
class Totals:
    """The assignments in the totals, each student's line, and what staff should know."""

    assignments: ReportedAssignments
    parts: list[AssignmentShare]
    term: Term
    lines: list[TermLine]
    notices: list[str]


def write_all_reports(
    book: Book, out: Path, course: Course, policy: Path | None = None
) -> ReportedAssignments:
    """Bring every assignment's files up to date."""
    everything = [open_grades(book, out, name, course, policy) for name in numbers_by_name(book)]
    return [(grades, write_own_reports(grades, check_all=False)) for grades in everything]


def write_totals(book: Book, out: Path, course: Course, policy: Path | None, path: Path) -> Totals:
    """Write the totals to `path`, and the term page into the gradebook's folder."""
    totals = _add_up(book, course, write_all_reports(book, out, course, policy), on_site=False)
    write_csv(path, total_lines([part.name for part in totals.parts], totals.lines))
    page = term_page(course.title, totals.parts, totals.term, totals.lines, totals.notices)
    write_file(out / TERM_PAGE, page.encode(errors="backslashreplace"))
    return totals


def totals_on_site(book: Book, out: Path, course: Course) -> Totals:
    """Read the totals. A look leaves the moved grades for the job that moves them to list."""
    everything = []
    for name in numbers_by_name(book):
        grades = open_grades(book, out, name, course, forgiving=True)
        reports = Reports(
            folder=grades.folder,
            pages=True,
            published=is_published(book, grades.number),
            lines=lines_of(grades),
            moved=[],
        )
        everything.append((grades, reports))
    return _add_up(book, course, everything, on_site=True)


def _add_up(book: Book, course: Course, everything: ReportedAssignments, on_site: bool) -> Totals:
    if not everything:
        raise TwoWayError(
            "The gradebook has no assignment.",
            by_command="Run `ltgrade grade` first.",
            on_site="Release one or grade one first.",
        )
    term = everything[-1][0].policy.term
    everything = [(grades, reports) for grades, reports in everything if counts(grades)]
    now = datetime.now(timezone.utc)
    blanks = [
        AssignmentShare(
            name=g.setup.name,
            policy=g.policy,
            most=g.max_final,
            pending=_is_to_come(g, now),
            is_outside=g.setup.is_outside,
        )
        for g, _ in everything
    ]
    lines = _term_lines(everything, blanks, term, now)
    return Totals(
        assignments=everything,
        parts=blanks,
        term=term,
        lines=lines,
        notices=[
            *_missing_weights(blanks),
            *_notices(book, course, everything, on_site),
            *_missing_scores(lines),
        ],
    )


def counts(grades: AssignmentGrades) -> bool:
    """An assignment counts for the term once it has work or a mark, or the site has shown it."""
    return bool(grades.state) or any(
        has(grades.book, grades.number) for has in (has_work, has_marks)
    )


def _is_to_come(grades: AssignmentGrades, now: datetime) -> bool:
    """Tell whether work is not due yet. With no deadline, that holds while the site takes it."""
    deadline = due(grades.policy, "")
    return deadline > now if deadline else grades.state == OPEN


def _term_lines(
    everything: ReportedAssignments, blanks: list[AssignmentShare], term: Term, now: datetime
) -> list[TermLine]:
    """Give each person one line across the assignments, in the order of their ids."""
    order = [grades.setup.name for grades in in_order_of_deadline(g for g, _ in everything)]
    with_pages = {grades.setup.name for grades, reports in everything if reports.pages}
    over = {grades.setup.name: _whose_is_over(grades, r.lines, now) for grades, r in everything}
    people: dict[int, dict[str, StudentLine]] = defaultdict(dict)
    for grades, reports in everything:
        for line in reports.lines:
            people[line.person][grades.setup.name] = line
    lines: dict[str, TermLine] = {}
    for person, own in people.items():
        left = has_left(everything[0][0].book, person)
        parts = [
            _part(blank, own.get(blank.name), now, is_over=person in over[blank.name])
            for blank in blanks
        ]
        parts = [_awaiting_a_score(part, left) for part in parts]
        ordered = sorted(parts, key=lambda part: order.index(part.name))
        result = replace(term_grade(ordered, term), parts=parts)
        where, first = next(iter(own.items()))
        student = f"{first.student} ({where})" if first.student in lines else first.student
        name = next((line.name for line in own.values() if line.name), "")
        pages = {each: line.page for each, line in own.items() if each in with_pages}
        lines[student] = TermLine(
            student=student, name=name, term_grade=result, pages=pages, left=left, person=person
        )
    return [lines[student] for student in sorted(lines)]


def in_order_of_deadline(everything: Iterable[AssignmentGrades]) -> list[AssignmentGrades]:
    """Recent work is what was due last, whatever was graded last."""
    now = datetime.now(timezone.utc)
    return sorted(everything, key=lambda grades: (due(grades.policy, "") or now, grades.number))


def _whose_is_over(grades: AssignmentGrades, lines: list[StudentLine], now: datetime) -> set[int]:
    """List those who have a published grade and cannot hand in, whatever their deadline."""
    if grades.state == OPEN:
        return set()
    extended = (x for x in lines if x.open_until and datetime.fromisoformat(x.open_until) >= now)
    return last_published(grades.book, grades.number).keys() - {line.person for line in extended}


def _awaiting_a_score(part: AssignmentShare, left: bool) -> AssignmentShare:
    """No outside score is a 0 until staff say so. Meanwhile a total that needs it is unknown."""
    if not part.is_outside or part.final is not None or part.excused:
        return part
    is_needed = part.required and bool(part.weight) and not left
    return replace(part, unknown=is_needed, pending=not is_needed)


def _part(
    blank: AssignmentShare, line: StudentLine | None, now: datetime, is_over: bool
) -> AssignmentShare:
    if line is None:
        return blank
    is_to_come = datetime.fromisoformat(line.due) > now if line.due else blank.pending
    return replace(
        blank,
        final=line.final,
        excused=line.status == "excused",
        pending=line.final is None and is_to_come and not is_over,
        unknown=line.final is None and line.status in UNKNOWN,
        slip_days=line.slip_days,
    )


def _notices(
    book: Book, course: Course, everything: ReportedAssignments, on_site: bool
) -> Iterator[str]:
    names = set(course.folder_names())
    graded = [grades.setup.name for grades, _ in everything]
    for grades, reports in everything:
        if grades.setup.is_outside:
            continue
        name = grades.setup.name
        is_its_course = not names.isdisjoint([*grades.setup.course_names, *graded])
        if is_its_course and name not in names:
            notice = f"{name} counts in the totals, but the course no longer has it."
            cure = f"`ltgrade rename` or `ltgrade remove {name}`"
            cure = "“Rename or remove it” on its page" if on_site else cure
            yield f"{notice} If it was renamed or given up, use {cure}."
        if waiting := reports.students(lambda line: line.waiting):
            students = count(len(waiting), "student")
            yield f"Written questions not marked in {name} count as 0, for {students}."
    yield from (question.text for question in open_questions(book))
    if guessed := len(guesses(book, BY_NAME) + guesses(book, BY_LIKELY_ID)):
        yield f"No id confirms {count(guessed, 'join')} of two rows. See the course's people."


def _missing_weights(parts: list[AssignmentShare]) -> Iterator[str]:
    if names := lacking_a_weight(parts):
        yield (
            f"The policy gives a weight to some assignments but none to {', '.join(names)}. "
            "There is no percentage for the term until all have one, or none has."
        )


def _missing_scores(lines: list[TermLine]) -> Iterator[str]:
    parts = (part for line in lines for part in line.term_grade.parts)
    for name, missing in Counter(p.name for p in parts if p.is_outside and p.unknown).items():
        yield (
            f"{name} has no score for {count(missing, 'student')}, whose total is unknown until "
            "you give a score, give 0 or excuse them."
        )
