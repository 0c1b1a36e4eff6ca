"""Making a course again from its backup, in a new folder."""

import posixpath
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from ....course import find_course
from ....course.course import SOLUTIONS
from ....course.scaffold import write_git_ignore
from ....errors import UserError
from ....gradebook.lti import cells
from ....gradebook.migrations import SCHEMA_VERSION
from ....gradebook.opening import open_book
from ....gradebook.site import jobs, links, mail
from ....gradebook.store.assignments import good_policy, numbers_by_name
from ....gradebook.store.database import FILE_NAME, Book, connect, single, transaction
from . import archive
from .archive import GRADES, Record
from .backup import remember_place
from .new_folder import new_course_folder
from .reports import write_all_reports


@dataclass(frozen=True)
class Restored:
    """A course that has been made from a backup."""

    record: Record
    has_gradebook: bool  # False for the start of a new term
    ended_links: int
    staff: list[str]  # the names of those who had a link
    notices: list[str]


def restore(path: Path, folder: Path) -> Restored:
    """Unpack a backup, and end every sign-in link in it.

    Any of them may have been revoked since, and the backup cannot know which.
    """
    ended = 0
    names: list[str] = []
    notices: list[str] = []
    with archive.open_archive(path) as (packed, record), new_course_folder(folder) as draft:
        archive.unpack(path, packed, record, draft)
        (draft / SOLUTIONS).mkdir(exist_ok=True)
        write_git_ignore(draft)
        if has_gradebook := (draft / GRADES / FILE_NAME).is_file():
            _check_gradebook(path, draft / GRADES / FILE_NAME)
            remember_place(draft / GRADES, path)
            with open_book(draft / GRADES) as book, transaction(book):
                _check_paths(path, book)
                names = [user.name for user in links.staff(book)]
                ended = links.revoke_all(book)
                notices += filter(None, [mail.after_restore(book), cells.after_restore(book)])
    return Restored(
        record=record,
        has_gradebook=has_gradebook,
        ended_links=ended,
        staff=names,
        notices=notices + _write_reports(folder) if has_gradebook else [],
    )


def _check_gradebook(path: Path, file: Path) -> None:
    try:
        with closing(connect(file)) as book:
            version = single(book, "PRAGMA user_version")
            if version > SCHEMA_VERSION:
                raise archive.newer(path)
            is_sound = version and single(book, "PRAGMA quick_check") == "ok"
    except sqlite3.OperationalError as error:
        raise UserError(f"{path} cannot be restored: {error}. Check the disk's room.") from error
    except sqlite3.DatabaseError:
        is_sound = False
    if not is_sound:
        raise archive.damaged(path, "its gradebook cannot be read")


def _check_paths(path: Path, book: Book) -> None:
    """The site writes an assignment's reports and its policy, and deletes a job's folder."""
    names = list(numbers_by_name(book, removed=True))
    places = [good_policy(book, name)[0] for name in names]
    paths = [posixpath.normpath(posixpath.join(GRADES, place)) for place in places if place]
    for each in (*names, *paths, *(job.folder for job in jobs.unfinished(book) if job.folder)):
        if not archive.stays_inside(each):
            raise archive.leaves_the_folder(path, each)


def _write_reports(folder: Path) -> list[str]:
    """The course is whole without its reports, so a fault in one of its files undoes nothing."""
    out = folder / GRADES
    try:
        course = find_course(folder)
        with open_book(out) as book:
            write_all_reports(book, out, course)
    except (UserError, OSError) as error:
        return [f"The reports are not written yet: {error}"]
    return []
