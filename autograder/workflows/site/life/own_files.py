"""The files that ltgrade itself wrote, and that hold something of one student's."""

from collections.abc import Iterator
from pathlib import Path

from ....course import Course
from ....course.handout.generated import is_our_zip
from ....course.release import DIST
from ....gradebook.erasure.whom import Whom
from ....gradebook.people.filenames import page_names
from ....gradebook.site import jobs
from ....gradebook.store.assignments import all_former_names, numbers_by_name
from ....gradebook.store.database import Book
from ...grading.write_reports import FEEDBACK, GRADES_CSV, REPORT
from ..handouts import release_root
from ..queueing import INCOMING
from ..scratch import SCRATCH
from .backup import BACKUPS, WORK, work_folder_in, written_elsewhere
from .course_files import walk
from .searching import Search

REWRITTEN = (GRADES_CSV, REPORT)
# Staff can have each of these written again, from the gradebook.
_EXPORTS = (
    *("grades.json", "canvas.csv", "brightspace.csv", "moodle.csv", "moodle-feedback.zip"),
    *("submissions.zip", "similar.csv", "copies.csv", ".copies.zip", "totals.csv", "term.html"),
)


def _report_folders(book: Book, out: Path) -> list[Path]:
    names = {*numbers_by_name(book, removed=True), *all_former_names(book)}
    return [out / name for name in sorted(names)]


def exports_with(book: Book, out: Path, whom: Whom) -> list[Path]:
    search = Search(whom.possible, whom.possible)
    folders = (out, *_report_folders(book, out))
    paths = (folder / name for folder in folders for name in _EXPORTS)
    return [path for path in paths if path.is_file() and search.finds(path, "")]


def reports_with(book: Book, out: Path, whom: Whom) -> Iterator[Path]:
    """Yield their feedback pages, and each report that is to be written again without them."""
    search = Search(whom.possible, whom.possible)
    pages = _pages(book, whom)
    for folder in _report_folders(book, out):
        yield from (p for n in REWRITTEN if (p := folder / n).is_file() and search.finds(p, ""))
        for page in (folder / FEEDBACK).glob("*.html"):
            if page.name in pages or whom.likely.are_in(page.read_text("utf-8", "replace")):
                yield page


def _pages(book: Book, whom: Whom) -> set[str]:
    rows = book.execute(
        "SELECT page FROM students WHERE person = ?1 "
        "UNION SELECT file FROM standings WHERE person = ?1",
        (whom.person,),
    )
    return {page for (page,) in rows} | {page_names([each])[each] for each in whom.ids}


def handouts_of(book: Book, course: Course, out: Path, whom: Whom) -> list[Path]:
    """List the copies of a variant's handout that bear their id."""
    stems = {page.removesuffix(".html") for page in _pages(book, whom)}
    zips = (release_root(course, out) / DIST).glob("[!.]*/*.zip")
    return sorted(path for path in zips if path.stem in stems and is_our_zip(path))


def leftovers_with(book: Book, out: Path, search: Search) -> Iterator[Path]:
    """Yield what the site keeps for a form's next page, and what a run that was killed has left."""
    yield from walk(out / SCRATCH)
    for place in (out / BACKUPS, *(path.parent for path in written_elsewhere(out))):
        yield from walk(work_folder_in(place, out))
    waiting = {job.folder for job in jobs.unfinished(book)}
    folders = [each for each in (out / INCOMING).glob("*") if each.name not in waiting]
    folders += out.glob(f"{WORK}*")
    paths = [path for folder in folders for path in walk(folder)]
    paths += [*out.glob(".*.part"), *out.glob("*/.*.part"), *out.glob(f"*/{FEEDBACK}/.*.part")]
    yield from (path for path in paths if search.finds(path, path.name))
