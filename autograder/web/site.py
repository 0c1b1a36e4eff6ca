"""What one running site holds, and what the request in hand can reach of it."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timezone
from pathlib import Path

from flask import abort, current_app, g, request
from limits import parse_many
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from ..course import Assignment, Course
from ..engine.confinement.isolation import Isolation
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.site.links import User
from ..gradebook.store.assignments import numbers_by_name
from ..gradebook.store.database import Book
from ..workflows.grading.opened import opened_on_site
from ..workflows.site.workspace.places import Trial, prepare_trial
from .claims import Claims
from .kept import Kept

_MOST_AT_ONCE = 2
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
    scheduler: str | None
    scratch: Path  # a private folder, for as long as it runs
    user_header: str | None = None  # if set, a proxy in front says in it who is signed on
    claims: Claims = field(default_factory=Claims)
    kept: Kept = field(default_factory=Kept)
    _limiter: MovingWindowRateLimiter = field(
        default_factory=lambda: MovingWindowRateLimiter(MemoryStorage())
    )
    _assignments: dict[str, tuple[object, Assignment]] = field(default_factory=dict)
    _trials: dict[str, Trial] = field(default_factory=dict)
    _reading: Counter[tuple[str, int]] = field(default_factory=Counter)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def read_settings(self) -> None:
        if (course := self.course.as_now()) != self.course:
            self.course = course
            self._assignments = {}  # They hold the course's packages.

    def turn_to_upload(self, person: int) -> AbstractContextManager[None]:
        refusal = "That was not taken: your other uploads are still being read. Wait for those."
        return self._turn(("upload", person), refusal)

    def turn_to_preview(self, person: int) -> AbstractContextManager[None]:
        return self._turn(("preview", person), "Your other previews are still being made.")

    @contextmanager
    def _turn(self, whose: tuple[str, int], refusal: str) -> Iterator[None]:
        """Keep one student from holding many of the server's threads while their work is read."""
        with self._lock:
            if self._reading[whose] >= _MOST_AT_ONCE:
                abort(429, refusal)
            self._reading[whose] += 1
        try:
            yield
        finally:
            with self._lock:
                self._reading[whose] -= 1

    def assignment(self, name: str) -> Assignment:
        """Read an assignment from the course, again only if one of its files has changed."""
        stamp, found = self._assignments.get(name, (None, None))
        if found is None or stamp != _stamp(found):
            found = self.course.assignment(name)
            self._assignments[name] = _stamp(found), found
        return found

    def trial(self, book: Book, name: str) -> Trial:
        """Prepare an assignment for staff to try, again only if it has changed."""
        assignment = self.assignment(name)
        if name not in self._trials or self._trials[name].assignment is not assignment:
            self._trials[name] = prepare_trial(book, self.out, self.course, assignment)
        return self._trials[name]

    def allows(self, rates: str, *who: object) -> bool:
        """Count one more event for somebody, unless that passes a rate such as `6/minute`."""
        return all(self._limiter.hit(rate, *map(str, who)) for rate in parse_many(rates))


def _stamp(assignment: Assignment) -> object:
    paths = (path for folder in assignment.folders for path in folder.glob("*.*"))
    return sorted((path, path.stat().st_mtime_ns) for path in paths)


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
    return opened_on_site(book(), site().out, name, site().course)
