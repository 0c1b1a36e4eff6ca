"""What staff see of the connection, and of each grade's way to the LMS."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from ....gradebook.grades.assignment_grades import AssignmentGrades
from ....gradebook.grades.sheet_students import whole_class
from ....gradebook.lti import cells, courses, platforms, users
from ....gradebook.lti.cells import REFUSED, Cell
from ....gradebook.lti.courses import Column, LmsCourse
from ....gradebook.lti.platforms import NamedHost
from ....gradebook.people.class_list import has_left
from ....gradebook.people.students import Student
from ....gradebook.store.assignments import numbers_by_name
from ....gradebook.store.database import Book, now
from ....gradebook.store.published import PublishedGrade, last_published
from ....gradebook.store.settings import site_address
from ....hosts import origin_of
from ....lti.columns import Score
from ....lti.platform import Platform
from ....text import count, points
from ..background import next_try
from .published_scores import points_of
from .roster import Following, following

_TRIES_BEFORE_TELLING = 4
_PAUSED = "No grade is sent to the LMS, since this course was restored from a backup."
_NO_ACCOUNT = "They are not known in the LMS yet. See whether a question on them waits."


class State(Enum):
    """How far one grade has come. Those that most need staff come first."""

    REFUSED = "Refused"
    NOT_SENT = "Not sent"
    WAITING = "Waiting"
    ACCEPTED = "Accepted"
    NOTHING = "Nothing to send"

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True)
class Line:
    """One student's grade in one column."""

    student: Student
    state: State
    published: str
    in_the_lms: str  # what it last accepted
    why: str


@dataclass(frozen=True)
class Delivery:
    """How far an assignment's grades have come."""

    is_sent: bool
    is_asked_for: bool  # whether any missing column is to be made
    is_paused: bool
    lacking: list[LmsCourse]  # those with no column for it
    warnings: list[str]
    lines: list[Line]

    @property
    def summary(self) -> str:
        counts = Counter(line.state for line in self.lines)
        return ", ".join(f"{counts[each]:,} {each.value.lower()}" for each in State if counts[each])


@dataclass(frozen=True)
class Connection:
    """The registered LMSs and their linked courses, as the settings show them."""

    platforms: list[Platform]
    courses: list[LmsCourse]
    hosts: list[NamedHost]
    roster: Following
    is_paused: bool
    warnings: list[str]


def connection(book: Book) -> Connection:
    address = site_address(book)
    warnings = list(_troubles(book, courses.linked_courses(book)))
    if not address.startswith("https:"):
        warnings.append(
            f"An LMS on another machine needs an https:// address for this site, which is now at "
            f"{address}. Have it started behind a proxy, with its public address as --url."
        )
    return Connection(
        platforms=platforms.platforms(book),
        courses=courses.linked_courses(book),
        hosts=platforms.named_hosts(book),
        roster=following(book),
        is_paused=cells.is_paused(book),
        warnings=warnings,
    )


def _troubles(book: Book, linked: list[LmsCourse]) -> Iterator[str]:
    if linked and cells.is_paused(book):
        yield _PAUSED
    for course in (each for each in linked if each.problem and _has_waiting(book, each)):
        yield f"{course} takes no grade for now. {course.problem} {_next_try(course.not_before)}"


def _has_waiting(book: Book, course: LmsCourse) -> bool:
    own = courses.sent_columns(book, course.id)
    return any(not cell.is_up_to_date for column in own for cell in cells.cells_of(book, column))


def _next_try(time: str) -> str:
    return next_try(time) or "It will be tried again."


def delivery(grades: AssignmentGrades) -> Delivery:
    book = grades.book
    linked = {course.id: course for course in courses.linked_courses(book)}
    columns = [each for each in courses.live_columns(book) if each.name == grades.setup.name]
    is_sent = courses.choices(book).get(grades.setup.name, True)
    lacking = [c for c in linked.values() if all(column.course != c.id for column in columns)]
    published = last_published(book, grades.number)
    own = defaultdict(list)
    for column in columns:
        obstacle = _obstacle(book, linked[column.course], column, is_sent)
        for cell in cells.cells_with(book, column, published):
            own[cell.person].append((cell, obstacle))
    known = users.people_in_courses(book)
    lines = []
    for student in whole_class(grades):
        grade = published.get(student.person)
        final = points_of(grades, grade)
        written = "" if final is None else points(final)
        for cell, obstacle in own[student.person]:
            place = f"In {linked[cell.column.course]}. " if len(linked) > 1 else ""
            state, why = _state(cell, final, obstacle)
            line = Line(
                student=student,
                state=state,
                published=written,
                in_the_lms=_written(cell.last.accepted),
                why=f"{place}{why}".strip(),
            )
            lines.append(line)
        if not own[student.person]:
            why = "The LMS has no column for it." if student.person in known else _NO_ACCOUNT
            state, why = (State.NOT_SENT, why) if written else (State.NOTHING, _why_nothing(grade))
            line = Line(student=student, state=state, published=written, in_the_lms="", why=why)
            lines.append(line)
    failed = (course for course in lacking if course.columns_problem)
    problems = (f"The columns of {each} cannot be had. {each.columns_problem}" for each in failed)
    return Delivery(
        is_sent=is_sent,
        is_asked_for=courses.choices(book).get(grades.setup.name, False),
        is_paused=cells.is_paused(book),
        lacking=lacking,
        warnings=[*_troubles(book, list(linked.values())), *problems] if is_sent else [],
        lines=sorted(lines, key=lambda line: list(State).index(line.state)),
    )


def _obstacle(book: Book, course: LmsCourse, column: Column, is_sent: bool) -> str:
    platform = platforms.get_platform(book, course.platform)
    if not is_sent:
        return "Staff keep this assignment's grades out of the LMS."
    if not (platform and platform.owns(column.url)):
        return f"Its column is on {origin_of(column.url)}, which staff have not allowed."
    return _PAUSED if cells.is_paused(book) else ""


def _state(cell: Cell, final: float | None, obstacle: str) -> tuple[State, str]:
    accepted = cell.last.accepted
    if final is None and cell.last.has_left(Score()):
        return State.NOTHING, _why_nothing(cell.grade)
    if cell.is_up_to_date:
        is_above = (accepted.points or 0) > (accepted.out_of or 0)
        cap = " The LMS may cap it at the column's maximum." if is_above else ""
        return State.ACCEPTED, f"At {cell.last.accepted_at[:16]} UTC.{cap}"
    if obstacle:
        return State.NOT_SENT, obstacle
    doubt = "The cell is to be emptied. " if final is None else ""
    if not (cell.failure and cell.failure.problem):
        return State.WAITING, doubt
    left = "" if cell.is_listed else " The LMS's roster no longer has them."
    why = f"{doubt}{cell.failure.problem}{left} {_next_try(cell.failure.not_before)}"
    return State.REFUSED if cell.failure.state == REFUSED else State.WAITING, why


def _why_nothing(grade: PublishedGrade | None) -> str:
    if grade is None:
        return "No grade of theirs is published."
    return "Their grade has no points. If they are excused, excuse them in the LMS too."


def _written(score: Score) -> str:
    return "" if score.points is None else f"{points(score.points)} of {points(score.out_of or 0)}"


def course_problem(book: Book) -> str:
    """Say what about the connection needs the instructor, or return ""."""
    linked = courses.linked_courses(book)
    if hosts := [each.origin for each in platforms.named_hosts(book) if not each.is_refused]:
        return f"The LMS names {hosts[0]} as its own. Nothing goes there until you allow it."
    lasting = [c for c in linked if c.tries >= _TRIES_BEFORE_TELLING or cells.is_paused(book)]
    if trouble := next(_troubles(book, lasting), ""):
        return trouble
    roster = following(book)
    if linked and roster.problem and "" < roster.read_at < now(later_by=-24 * 3600):
        return f"The LMS's roster has not been read for a day. {roster.problem}"
    return ""


def assignment_problem(book: Book, name: str) -> str:
    """Say which of an assignment's published grades will not reach the LMS without staff."""
    number = numbers_by_name(book).get(name)
    if not (number and courses.linked_courses(book) and courses.choices(book).get(name, True)):
        return ""
    published = last_published(book, number)
    graded = {person for person, grade in published.items() if grade.final is not None}
    columns = [each for each in courses.live_columns(book) if each.name == name]
    own = [cell for column in columns for cell in cells.cells_with(book, column, published)]
    if graded and not columns:
        return "Its grades have no column in the LMS."
    if refused := sum(bool(c.is_listed and c.failure and _is_stuck(c.failure)) for c in own):
        return f"The LMS has not accepted {count(refused, 'grade')}."
    unplaced = graded - {cell.person for cell in own}
    if absent := sum(not has_left(book, person) for person in unplaced):
        return f"There is no place in the LMS for {count(absent, 'grade')}."
    return ""


def _is_stuck(failure: cells.Try) -> bool:
    return failure.state == REFUSED or failure.tries >= _TRIES_BEFORE_TELLING
