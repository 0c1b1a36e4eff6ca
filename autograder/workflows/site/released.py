"""Bringing to the site what `ltgrade release` has written, so that it opens by the clock."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path

from ...course import Course
from ...course.own_handouts import variants_folder
from ...course.release import DIST, stale_files
from ...errors import UserError
from ...gradebook.grades.assignment_grades import course_policy_path
from ...gradebook.grades.late_policy import Policy
from ...gradebook.grades.policy_file import read_policy
from ...gradebook.opening import open_book
from ...gradebook.site import jobs
from ...gradebook.store.assignments import all_former_names, numbers_by_name
from ...gradebook.store.changes import COMMAND
from ...gradebook.store.database import FILE_NAME, Book
from ...gradebook.store.states import READY
from ..grading.grade import Options
from ..grading.opened import opened_on_site
from ..grading.term import counts
from .handouts import release_root
from .opening import Releasing
from .queueing import queue_release


def planned_policy(course: Course, name: str) -> Policy:
    """Read the rules of an assignment that the gradebook does not have, as far as they can be."""
    path = course_policy_path(course)
    with suppress(UserError):
        return read_policy(path, [name], None, items=None) if path.exists() else Policy()
    return Policy()


def waits_to_open(out: Path, course: Course, name: str) -> bool:
    """Tell whether a release should give the site the tests too, as it does until it opens."""
    if not (out / FILE_NAME).exists():
        return bool(planned_policy(course, name).opens)
    with open_book(out) as book:
        return _is_ready_and_hidden(book, out, course, name) or _is_planned(book, out, course, name)


def take_released(out: Path, course: Course, name: str) -> Iterator[str]:
    with open_book(out, create=True) as book:
        releasing = Releasing(
            book=book,
            out=out,
            course=course,
            name=name,
            options=Options(),
            origin=COMMAND,
            progress=lambda done, total: None,
        )
        yield from releasing.take_released()


def queue_those_released(book: Book, out: Path, course: Course) -> None:
    """Take up, once, each assignment that was released before it had an opening time."""
    root = release_root(course, out)
    given_up = all_former_names(book) - numbers_by_name(book).keys()  # Removed, or renamed.
    for name in sorted(set(course.folder_names()) - given_up):
        written = (root / DIST / f"{name}.zip", variants_folder(root / DIST, name))
        stamp = max((path.stat().st_mtime for path in written if path.exists()), default=None)
        if stamp is None or not _is_planned(book, out, course, name):
            continue
        since = datetime.fromtimestamp(int(stamp), timezone.utc)
        tried = (job for job in jobs.recent(book, name) if job.kind in (jobs.RELEASE, jobs.OPEN))
        if any(not job.finished or datetime.fromisoformat(job.at) >= since for job in tried):
            continue
        with suppress(UserError):  # What has been edited since is for staff to release.
            if not stale_files(course, root, name):
                queue_release(book, name)


def _is_ready_and_hidden(book: Book, out: Path, course: Course, name: str) -> bool:
    if name not in numbers_by_name(book):
        return False
    grades = opened_on_site(book, out, name, course)
    return grades.schedule.given == READY and not grades.state


def _is_planned(book: Book, out: Path, course: Course, name: str) -> bool:
    """Tell whether it has an opening time, and neither the site nor a grading has begun with it."""
    if name not in numbers_by_name(book):
        return bool(planned_policy(course, name).opens)
    grades = opened_on_site(book, out, name, course)
    return bool(grades.policy.opens) and not (grades.schedule.given or counts(grades))
