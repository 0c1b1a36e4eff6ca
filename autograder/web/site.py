"""What one running site holds, and what the request in hand can reach of it."""

from dataclasses import dataclass, field
from datetime import datetime, timezone
from pathlib import Path

from flask import abort, current_app, g, request
from limits import parse_many
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from ..course import Assignment, Course
from ..engine.confinement.isolation import Isolation
from ..gradebook.grades.assignment_grades import AssignmentGrades, read_grades
from ..gradebook.site.links import User
from ..gradebook.store.assignments import numbers_by_name
from ..gradebook.store.database import Book
from ..workflows.site.checker import UploadChecker
from .claims import Claims

ARRIVED = "LTGRADE-ARRIVED"
"""The header in which the server stamps a request. A client's hyphens arrive as underscores."""


@dataclass
class Site:
    """What the requests of one running site share."""

    course: Course
    out: Path
    address: str  # the site as browsers see it
    hosts: list[str]  # the names that it answers to
    key: str
    isolation: Isolation
    checker: UploadChecker
    scratch: Path  # a private folder, for as long as it runs
    user_header: str | None = None  # if set, a proxy in front says in it who is signed on
    claims: Claims = field(default_factory=Claims)
    _limiter: MovingWindowRateLimiter = field(
        default_factory=lambda: MovingWindowRateLimiter(MemoryStorage())
    )
    _assignments: dict[str, tuple[object, Assignment]] = field(default_factory=dict)

    def assignment(self, name: str) -> Assignment:
        """Read an assignment from the course, again only if one of its files has changed."""
        stamp, found = self._assignments.get(name, (None, None))
        if found is None or stamp != _stamp(found):
            found = self.course.assignment(name)
            self._assignments[name] = _stamp(found), found
        return found

    def allows(self, rates: str, *who: object) -> bool:
        """Count one more event for somebody, unless that passes a rate such as `6/minute`."""
        return all(self._limiter.hit(rate, *map(str, who)) for rate in parse_many(rates))


def _stamp(assignment: Assignment) -> object:
    return sorted((path, path.stat().st_mtime_ns) for path in assignment.folder.glob("*.*"))


def site() -> Site:
    found: Site = current_app.extensions["site"]
    return found


def book() -> Book:
    found: Book = g.book
    return found


def user() -> User:
    found: User = g.user
    return found


def arrived() -> datetime:
    """Return when the last byte of the request came, however long it then waited for a thread."""
    stamp = request.environ.get(f"HTTP_{ARRIVED}")
    return datetime.fromisoformat(stamp) if stamp else datetime.now(timezone.utc)


def grades_of(name: str) -> AssignmentGrades:
    if name not in numbers_by_name(book()):
        abort(404)
    return read_grades(book(), site().out, name, site().course)
