"""Erasing one student for good, from the gradebook and from every file that ltgrade wrote."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from ....course import Course
from ....errors import UserError
from ....files import replacing
from ....gradebook.erasure.content import files_of_theirs_alone
from ....gradebook.erasure.erase import clear_the_file, erase_from_a_copy, erase_rows, is_unfinished
from ....gradebook.erasure.rows import count_rows
from ....gradebook.erasure.whom import Whom, find_whom, whom_like
from ....gradebook.site import jobs
from ....gradebook.store.assignments import numbers_by_name
from ....gradebook.store.database import FILE_NAME, Book, Busy, lock
from ....gradebook.store.storing import nobody_storing
from ....text import count
from ...grading.lock import grading_lock
from ...grading.opened import opened_on_site
from ..handouts import release_root
from ..queueing import INCOMING
from . import own_files
from .archive import megabytes
from .backup import backup_lock
from .course_files import walk
from .remains import Remains, find_remains
from .reports import write_all_reports
from .searching import Search

_WAIT_SECONDS = 5
_BACKUP_SECONDS = 30
_MADE_BY = {"submissions.zip": jobs.PACK, ".copies.zip": jobs.SIMILAR}


@dataclass(frozen=True)
class Survey:
    """All that a course holds of one student."""

    UNSEEN: ClassVar[str] = (
        "Other students' work stays as it is, also where it names them. ltgrade cannot see into "
        "git's history, mail that was sent, your LMS, or copies that were downloaded or moved."
    )

    whom: Whom
    rows: list[str]  # how many of each kind
    files: list[str]  # the exports and handouts that are deleted
    terms: list[str]  # the earlier terms, kept for comparing, that have them too
    remains: list[Remains]

    def what_goes(self) -> Iterator[str]:
        yield "Their name, ids and address, from the gradebook and its reports."
        if self.rows:
            yield f"All that is stored for them, with {', '.join(self.rows)}."
        if self.files:
            yield f"These files, which can be made again without them: {', '.join(self.files)}."
        if self.terms:
            yield f"Their work in the terms that are kept for comparing: {', '.join(self.terms)}."


def survey(book: Book, course: Course, out: Path, student: str) -> Survey:
    """Find what erasing a student would delete, and what it would leave."""
    whom = find_whom(book, student)
    search = _search(book, whom)
    root = release_root(course, out)
    listed = own_files.exports_with(book, out, whom) + own_files.handouts_of(
        book, course, out, whom
    )
    going = _files_to_delete(book, course, out, whom)
    paths = [path.resolve() for path in listed]
    return Survey(
        whom=whom,
        rows=[count(number, noun) for noun, number in count_rows(book, whom).items() if number],
        files=[str(p.relative_to(root) if p.is_relative_to(root) else p) for p in paths],
        terms=_in_earlier_terms(out, whom, erases=False),
        remains=find_remains(book, course, out, whom, search, going),
    )


def erase(book: Book, course: Course, out: Path, student: str) -> Survey:
    """Erase a student, and return what there was. The site may run, and its forms then wait."""
    with backup_lock(out, _BACKUP_SECONDS):  # A backup that was made meanwhile would not be listed.
        found = survey(book, course, out, student)
        _require_room(out)
        _erase(book, course, out, found.whom)
        finish_erasure(book, course, out)
    return found


def _erase(book: Book, course: Course, out: Path, surveyed: Whom) -> None:
    with _all_else_waiting(book, course, out):
        whom = find_whom(book, f"@{surveyed.identity}")
        if whom.own != surveyed.own:
            raise UserError(f"Nothing was erased, as the ids of {whom} have changed. Look again.")
        _refuse_while_jobs_have_them(book, out, whom)
        going = _files_to_delete(book, course, out, whom)

        def delete_copies() -> None:
            """Once the rows are gone, nothing can tell which files were theirs."""
            _in_earlier_terms(out, whom, erases=True)
            _delete(book, going)

        everything = [opened_on_site(book, out, name, course) for name in numbers_by_name(book)]
        erase_rows(book, whom, everything, before_commit=delete_copies)


def finish_erasure(book: Book, course: Course, out: Path) -> bool:
    """Write the reports and the gradebook's file afresh, if an erasure has left that to do."""
    if not is_unfinished(book):
        return False
    write_all_reports(book, out, course)
    clear_the_file(book)
    return True


def erasure_problem(book: Book) -> str:
    if not is_unfinished(book):
        return ""
    return "An erasure is not finished, so the gradebook's file may still hold traces of a student."


def _search(book: Book, whom: Whom) -> Search:
    return Search(whom.sure, whom.likely, files_of_theirs_alone(book, whom))


def _files_to_delete(book: Book, course: Course, out: Path, whom: Whom) -> list[Path]:
    broad = Search(whom.possible, whom.possible, files_of_theirs_alone(book, whom))
    return [
        *own_files.exports_with(book, out, whom),
        *own_files.reports_with(book, out, whom),
        *own_files.handouts_of(book, course, out, whom),
        *own_files.leftovers_with(book, out, broad),
    ]


def _delete(book: Book, paths: list[Path]) -> None:
    for path in paths:
        path.unlink(missing_ok=True)
        if kind := _MADE_BY.get(path.name):
            jobs.forget_finished(book, path.parent.name, kind)


def _require_room(out: Path) -> None:
    needed = 2 * (out / FILE_NAME).stat().st_size
    if needed > (free := shutil.disk_usage(out).free):
        raise UserError(
            f"Nothing was erased. Writing the gradebook afresh needs {megabytes(needed)} free in "
            f"{out}, and there are {megabytes(free)}. Make room on that disk."
        )


@contextmanager
def _all_else_waiting(book: Book, course: Course, out: Path) -> Iterator[None]:
    """Take the locks in the order in which others nest them."""
    numbers = numbers_by_name(book)
    comparing = "Nothing was erased, as work is being compared. Try again when that has finished."
    with ExitStack() as held:
        for name in sorted({*numbers, *course.folder_names()}):
            held.enter_context(grading_lock(out, name, _WAIT_SECONDS))
            held.enter_context(lock(out, f"similar-{name}", comparing))
        held.enter_context(nobody_storing(out))
        for purpose in ("reports", "standings"):
            for number in numbers.values():
                held.enter_context(lock(out, f"{purpose}-{number}"))
        yield


def _refuse_while_jobs_have_them(book: Book, out: Path, whom: Whom) -> None:
    """Such a job would bring them back, and its files are other students' work too."""
    search = _search(book, whom)
    for job in jobs.unfinished(book):
        files = walk(out / INCOMING / job.folder) if job.folder else ()
        is_packing = (job.kind, job.state) == (jobs.PACK, jobs.RUNNING)
        if is_packing or any(search.finds(path, path.name) for path in files):
            raise Busy(
                f"Nothing was erased, as a job of the site's for {job.name} has files of theirs. "
                "Let the site finish it, and try again."
            )


def _in_earlier_terms(out: Path, whom: Whom, erases: bool) -> list[str]:
    """Name the gradebooks that the site keeps for comparing, and that have this student too."""
    from ...grading.similar.earlier import kept_terms, private_copy  # It is slow to import.

    names = []
    for term in kept_terms(out):
        with private_copy(term) as old:
            if whom_like(old, whom):
                names.append(term.name)
            if erases and term.name in names:
                with replacing(term.path) as draft:
                    draft.unlink(missing_ok=True)
                    draft.touch(0o600)
                    erase_from_a_copy(old, whom, draft)
    return names
