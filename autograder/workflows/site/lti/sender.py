"""Bringing the LMS's gradebook up to date with what is published, one request at a time."""

import time
import traceback
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, timezone
from http import HTTPStatus
from pathlib import Path

from ....course import Course
from ....errors import UserError, site_wording
from ....gradebook.lti import cells, courses, platforms
from ....gradebook.lti.cells import ACCEPTED, REFUSED, UNANSWERED, Cell
from ....gradebook.lti.courses import LmsCourse
from ....gradebook.opening import open_book
from ....gradebook.store.assignments import numbers_by_name
from ....gradebook.store.database import Book, now, single, snapshot, transaction
from ....gradebook.store.states import is_published
from ....lti.columns import Score
from ....lti.services import ColumnGone, Services
from ....lti.transport import REPLY_SECONDS, LmsError, NoAnswer, NotDelivered, Refused
from ....text import warn
from ...grading.opened import opened_on_site
from ..background import delay_after
from .choosing import offer_of
from .own_side import services_of
from .published_scores import score_of

_POLL_SECONDS = 2
# Every cell is read this often, and at once after a change such as a publication.
_ROUND_SECONDS = 10
_FIRST_DELAY = 5
_LONGEST_PAUSE = 600
_LONGEST_DELAY = 3600
_COLUMNS_SECONDS = 120


@dataclass
class Sender:
    """Sends each grade that the LMS lacks. It holds no transaction while it waits for the LMS."""

    course: Course
    out: Path
    reply_seconds: float = REPLY_SECONDS
    _services: dict[int, Services] = field(default_factory=dict)

    def serve(self) -> None:
        with open_book(self.out) as book:
            while True:
                seen = _newest_change(book)
                self.course = self.course.as_now()
                self.send_due(book)
                for _ in range(_ROUND_SECONDS // _POLL_SECONDS):
                    time.sleep(_POLL_SECONDS)
                    if _newest_change(book) != seen:
                        break

    def send_due(self, book: Book) -> None:
        """Send all whose turn has come, in the order in which it was published."""
        for course in courses.linked_courses(book):
            if self._way_to(book, course.id) is None:
                continue
            self._find_columns(book, course)
            for cell in _due(book, course):
                if (services := self._way_to(book, course.id)) is None:
                    break
                self._send(book, services, cell)

    def _way_to(self, book: Book, number: int) -> Services | None:
        """Return the way to a course, if it can be sent anything just now."""
        course = courses.get_course(book, number)
        platform = course and platforms.get_platform(book, course.platform)
        if not (course and platform) or course.not_before > now() or cells.is_paused(book):
            return None
        known = self._services.get(platform.id)
        if known is None or known.platform != platform:
            self._services[platform.id] = services_of(self.out, platform, self.reply_seconds)
        return self._services[platform.id]

    def _find_columns(self, book: Book, course: LmsCourse) -> None:
        """Look for the columns that no launch has shown, and make any that staff have asked for."""
        if not course.columns_url or course.columns_due > now():
            return
        if not (_lacking(book, course) and (services := self._way_to(book, course.id))):
            return
        courses.update_course(book, course.id, columns_due=now(later_by=_COLUMNS_SECONDS))
        try:
            for item in services.our_columns(course.columns_url):
                courses.put_column(book, course.id, item.url, item.assignment, may_move=False)
            for name in filter(courses.choices(book).get, _lacking(book, course)):
                offer = offer_of(book, self.out, self.course, name)
                url = services.make_column(course.columns_url, offer)
                courses.put_made_column(book, course.id, url, name)
        except UserError as error:
            courses.update_course(book, course.id, columns_problem=site_wording(error))
        else:
            courses.update_course(book, course.id, columns_problem="")

    def _send(self, book: Book, services: Services, listed: Cell) -> None:
        """Read the cell afresh, since it may have been withdrawn while others were sent."""
        if listed.column not in _columns_in_use(book, listed.column.course):
            return
        if listed.column.name not in numbers_by_name(book):
            return
        grades = opened_on_site(book, self.out, listed.column.name, self.course)
        with snapshot(book):
            cell = cells.afresh(book, listed)
            if cell is None or not _is_due(cell):
                return
            score = score_of(grades, cell.grade)
        if cell.last.has_left(score):  # Only its feedback has changed.
            return _put_accepted(book, cell, score, cell.last.stamp, cell.last.accepted_at)
        stamp = _next_stamp(cell)
        tries = cell.failure.tries + 1 if cell.failure else 1
        begun = replace(
            cell.last,
            published=cell.wanted,
            state=UNANSWERED,
            stamp=stamp.isoformat(),
            is_in_doubt=True,
            tries=tries,
            not_before=now(later_by=delay_after(tries, _FIRST_DELAY, _LONGEST_PAUSE)),
        )
        with transaction(book):
            cells.put_try(book, cell, begun)
        try:
            _post(services, cell, score, stamp)
        except LmsError as error:
            _put_failure(book, cell, begun, error)
        except Exception:  # One grade's bug must not hold up the others.
            warn(traceback.format_exc())
            problem = "ltgrade failed on this grade. The server's terminal has the whole error."
            cells.put_try(book, cell, replace(begun, problem=problem))
        else:
            _put_accepted(book, cell, score, begun.stamp, now())
            courses.update_course(book, cell.column.course, tries=0, problem="")


def _newest_change(book: Book) -> int:
    return int(single(book, "SELECT max(id) FROM changes") or 0)


def _columns_in_use(book: Book, course: int) -> list[courses.Column]:
    """A column on a host that staff have not allowed waits, and holds up no other."""
    linked = courses.get_course(book, course)
    platform = linked and platforms.get_platform(book, linked.platform)
    columns = courses.sent_columns(book, course)
    return [column for column in columns if platform and platform.owns(column.url)]


def _lacking(book: Book, course: LmsCourse) -> list[str]:
    """Name the assignments that have published grades, and no column in a course."""
    have = {column.name for column in courses.live_columns(book) if column.course == course.id}
    choices = courses.choices(book)
    return [
        name
        for name, number in numbers_by_name(book).items()
        if name not in have and choices.get(name, True) and is_published(book, number)
    ]


def _is_due(cell: Cell) -> bool:
    return not cell.is_up_to_date and not (cell.failure and cell.failure.not_before > now())


def _due(book: Book, course: LmsCourse) -> list[Cell]:
    """One on which the LMS has failed goes behind the others, in case it is the cause."""
    columns = _columns_in_use(book, course.id)
    due = (cell for column in columns for cell in cells.cells_of(book, column) if _is_due(cell))
    return sorted(due, key=lambda cell: (cell.failure.tries if cell.failure else 0, cell.wanted))


def _next_stamp(cell: Cell) -> datetime:
    """An LMS ignores a score that is not later than its last, and Moodle counts whole seconds.

    So a request that was given up, and arrives after all, cannot undo a later one.
    """
    stamp = datetime.now(timezone.utc)
    if not cell.last.stamp:
        return stamp
    last = datetime.fromisoformat(cell.last.stamp)
    return max(stamp, last.replace(microsecond=0) + timedelta(seconds=1))


def _post(services: Services, cell: Cell, score: Score, stamp: datetime) -> None:
    is_new_work = score.handed_in not in ("", cell.last.accepted.handed_in)
    try:
        services.send_score(cell.column.url, score.message(cell.subject, stamp, is_new_work))
    except Refused as error:
        if not (is_new_work and error.status == HTTPStatus.UNPROCESSABLE_ENTITY):
            raise
        # Canvas may allow them no further attempt, and still takes the grade.
        services.send_score(cell.column.url, score.message(cell.subject, stamp, False))


def _put_accepted(book: Book, cell: Cell, score: Score, stamp: str, at: str) -> None:
    done = cells.Try(
        published=cell.wanted, state=ACCEPTED, stamp=stamp, accepted=score, accepted_at=at
    )
    with transaction(book, durable=False):
        cells.put_try(book, cell, done)


def _put_failure(book: Book, cell: Cell, begun: cells.Try, error: LmsError) -> None:
    with transaction(book, durable=False):
        if isinstance(error, NoAnswer):
            cells.put_try(book, cell, replace(begun, problem=str(error)))
            _pause(book, cell.column.course, error, 0)
        elif isinstance(error, Refused):
            refused = replace(
                begun,
                state=REFUSED,
                is_in_doubt=cell.last.is_in_doubt,
                not_before=now(later_by=delay_after(begun.tries, 30, _LONGEST_DELAY)),
                problem=str(error),
            )
            cells.put_try(book, cell, refused)
            courses.update_course(book, cell.column.course, tries=0, problem="")
        else:
            cells.put_try(book, cell, cell.last)  # It was no fault of this grade's.
            if isinstance(error, ColumnGone):
                courses.put_gone(book, cell.column)
            elif isinstance(error, NotDelivered):
                _pause(book, cell.column.course, error, error.wait_seconds)


def _pause(book: Book, number: int, error: LmsError, asked_seconds: int) -> None:
    if course := courses.get_course(book, number):
        tries = course.tries + 1
        delay = delay_after(tries, _FIRST_DELAY, _LONGEST_PAUSE)
        not_before = now(later_by=max(delay, min(asked_seconds + 1, _LONGEST_DELAY)))
        courses.update_course(book, number, tries=tries, not_before=not_before, problem=str(error))
