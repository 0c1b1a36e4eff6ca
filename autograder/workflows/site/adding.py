"""Adding an assignment that is composed of exercises and questions from the catalogue."""

import re
import shutil
import unicodedata
from collections.abc import Sequence

import tomlkit

from ...course import Course
from ...course.catalogue import WRITTEN, Entry
from ...course.config import MANIFEST, VERSION, assignment_problem
from ...course.course import SOLUTIONS
from ...errors import UserError
from ...files import write_file
from ...gradebook.store.assignments import all_former_names, numbers_by_name
from ...gradebook.store.database import Book


def name_for(title: str) -> str:
    """Make a name such as `week_1` of a title such as "Week 1: Bayes predictors"."""
    letters = unicodedata.normalize("NFKD", title.partition(":")[0]).encode("ascii", "ignore")
    return "_".join(re.findall("[a-z0-9]+", letters.decode().lower()))


def with_needs(chosen: Sequence[Entry], catalogue: Sequence[Entry]) -> list[Entry]:
    """Add what the chosen items need, and put them all in the catalogue's order."""
    wanted = {(each.source, each.name) for each in chosen}
    while True:
        taken = [each for each in catalogue if (each.source, each.name) in wanted]
        needed = {(each.source, name) for each in taken for name in each.needs}
        if needed <= wanted:
            return taken
        wanted |= needed


def add_assignment(
    book: Book, course: Course, name: str, title: str, items: Sequence[Entry]
) -> None:
    """Write solutions/<name>/assignment.toml, unless the items cannot stand together."""
    if course.builtin:
        raise UserError("This is the built-in course, to which nothing can be added.")
    if not (title and items):
        raise UserError("Give the assignment a title, and tick at least one exercise or question.")
    if problem := assignment_problem(name):
        raise UserError(f"{problem} Type another under “Short name”.")
    folder = course.root / SOLUTIONS / name
    if folder.exists() or name in (*numbers_by_name(book), *all_former_names(book)):
        raise UserError(f"The course has or had an assignment {name}. Choose another short name.")
    manifest = _manifest(title, len(course.names()) + 1, items)
    folder.mkdir(parents=True)
    try:
        write_file(folder / MANIFEST, manifest.encode())
        course.assignment(name)
    except BaseException as error:
        shutil.rmtree(folder)
        if isinstance(error, UserError):
            said = re.sub(rf"{re.escape(str(folder / MANIFEST))}, line \d+: ", "", str(error))
            raise UserError(f"Nothing was added: {said}") from None
        raise


def _manifest(title: str, order: int, items: Sequence[Entry]) -> str:
    tables: dict[str, list[dict[str, str]]] = {}
    for each in sorted(items, key=lambda each: each.kind == WRITTEN):
        kind = "questions" if each.kind == WRITTEN else "exercises"
        tables.setdefault(kind, []).append({"name": each.name, "from": each.source})
    return tomlkit.dumps({"version": VERSION, "title": title, "order": order, **tables})
