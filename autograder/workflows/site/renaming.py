"""Giving an assignment another title or short name, in the gradebook and in the course's files."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import tomlkit

from ...course import Course
from ...course.config import MANIFEST, assignment_problem, read_manifest
from ...course.course import SOLUTIONS
from ...course.release import DIST
from ...course.source import read_text
from ...errors import UserError
from ...files import write_file
from ...gradebook.site import jobs
from ...gradebook.store import assignments
from ...gradebook.store.assignments import all_former_names, get_setup, numbers_by_name, put_setup
from ...gradebook.store.changes import SITE, record
from ...gradebook.store.database import Book, lock, transaction
from ...gradebook.store.entries import Note
from ...gradebook.store.variants import draw_of
from ..grading.lock import grading_lock
from ..grading.rename import rename_assignment
from .course_settings import checked_title, refuse_built_in
from .handouts import release_root
from .set_policy import Policies, Table


def refuse_while_busy(book: Book, name: str) -> None:
    if any(job.name == name for job in jobs.unfinished(book)):
        raise UserError(
            f"{name} has a job under Activity, so nothing has changed. Wait for that to end."
        )


def takers_of(course: Course, name: str) -> list[str]:
    """List the assignments that take something from one. A broken one may, if it names it."""

    def takes(path: Path) -> bool:
        try:
            return name in read_manifest(path).sources
        except UserError:
            return path.is_file() and name.encode() in path.read_bytes()

    others = sorted(set(course.folder_names()) - {name})
    return [each for each in others if takes(course.root / SOLUTIONS / each / MANIFEST)]


def set_title(book: Book, out: Path, course: Course, name: str, typed: str) -> str:
    """Set the title in the assignment's folder, and that which the site's pages show."""
    refuse_built_in(course)
    title = checked_title(typed)
    path = course.root / SOLUTIONS / name / MANIFEST
    with lock(out, "course"), grading_lock(out, name), transaction(book):
        refuse_while_busy(book, name)
        number = numbers_by_name(book).get(name)
        if number and (setup := get_setup(book, name)).spec.title != title:
            put_setup(book, replace(setup, spec=replace(setup.spec, title=title)))
            record(book, number, [Note(text=f"Its title is {title}.")], SITE)
        if path.exists() and read_manifest(path).title != title:
            document = tomlkit.parse(read_text(path))
            document["title"] = title
            write_file(path, tomlkit.dumps(document).encode())
    handout = " The handout stays as it is until you release it again." if number else ""
    return f"The title is saved.{handout}"


def why_name_stays(book: Book, out: Path, course: Course, name: str) -> str:
    """Say why the short name cannot change, or return ""."""
    if name not in course.folder_names():
        return ""
    if course.builtin:
        return "The built-in course cannot be changed."
    is_written = (release_root(course, out) / DIST / f"{name}.zip").exists()
    if is_written or name in numbers_by_name(book) or draw_of(book, name):
        return "It has been released or graded, so students' files may bear its short name."
    if takers := takers_of(course, name):
        return f"Others take from it by its short name: {', '.join(takers)}."
    folder = course.root / SOLUTIONS / name
    if any(path.suffix in (".py", ".ipynb") for path in folder.rglob("*")):
        return "It has scripts of its own, which go by its short name."
    return ""


def set_name(book: Book, out: Path, course: Course, old: str, new: str) -> None:
    """Rename one that was never released, or let the gradebook follow a renamed folder."""
    with lock(out, "course"):
        refuse_while_busy(book, old)
        if reason := why_name_stays(book, out, course, old):
            raise UserError(f"{reason} Change its title instead.")
        if old in course.folder_names():
            _rename_folder(book, out, course, old, new)
        else:
            _follow_folder(book, out, course, old, new)


def _rename_folder(book: Book, out: Path, course: Course, old: str, new: str) -> None:
    if problem := assignment_problem(new):
        raise UserError(problem)
    folder = course.root / SOLUTIONS / old
    renamed = folder.with_name(new)
    if renamed.exists() or new in (*numbers_by_name(book, removed=True), *all_former_names(book)):
        raise UserError(f"The course has or had an assignment {new}. Choose another short name.")
    policies = Policies(book, out, course)
    table = policies.of(old)
    rules = table.read()
    # A table must never name an assignment that the course lacks, so it goes first and comes last.
    with ExitStack() as undoing:
        policies.change({}, dropped=[table])
        if rules:
            undoing.callback(policies.change, {table: rules})
        folder.rename(renamed)
        undoing.callback(renamed.rename, folder)
        if rules:
            policies.change({policies.of(new): rules})
        undoing.pop_all()
    with transaction(book):
        assignments.rename(book, old, new)  # Staff's trials of it, and jobs that failed.


def _follow_folder(book: Book, out: Path, course: Course, old: str, new: str) -> None:
    if new not in course.folder_names():
        raise UserError(f"The course has no folder {new!r}. Give the name that its folder has now.")
    refuse_while_busy(book, new)
    rename_assignment(book, out, course, old, new)
    policies = Policies(book, out, course)
    table = policies.of(new)
    if table.keys[-1] != new:
        policies.change({Table(table.path, ("assignments", new), new): table.read()}, [table])
