"""Taking an assignment out of the whole course, and bringing it back. Nothing is deleted."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import tomlkit
import tomllib

from ...course import Course
from ...course.course import SET_ASIDE, SOLUTIONS
from ...course.source import read_text
from ...errors import UserError
from ...files import write_file
from ...gradebook.store.assignments import REMOVED, get_setup, numbers_by_name
from ...gradebook.store.database import Book, lock
from ..grading.rename import move_records, name_to_keep_under
from .renaming import refuse_while_busy, takers_of
from .set_policy import Policies, Table


@dataclass(frozen=True)
class _Aside:
    """Where the files of one removed assignment are. Either may be missing."""

    folder: Path
    rules: Path


def _aside(course: Course, kept: str) -> _Aside:
    parent = course.root / SOLUTIONS / SET_ASIDE
    return _Aside(parent / kept, parent / f"{kept}.toml")


def set_aside(course: Course) -> set[str]:
    """List the names under which files are kept."""
    paths = (course.root / SOLUTIONS / SET_ASIDE).glob(f"[!.]*{REMOVED}*")
    return {path.name.removesuffix(".toml") for path in paths}


def removed(book: Book, course: Course) -> dict[str, str]:
    """Give the name that each removed assignment had, by that under which it is kept."""
    stored = (name for name in numbers_by_name(book, removed=True) if REMOVED in name)
    graded = {name for name in stored if not get_setup(book, name, removed=True).is_outside}
    return {kept: kept.partition(REMOVED)[0] for kept in sorted(graded | set_aside(course))}


def remove_from_course(book: Book, out: Path, course: Course, name: str) -> str:
    """Set aside an assignment's records, its table of the policy and its folder, or none."""
    with lock(out, "course"), ExitStack() as undoing:
        refuse_while_busy(book, name)
        stays = _why_folder_stays(course, name)
        has_folder = name in course.folder_names()
        if name not in numbers_by_name(book) and (stays or not has_folder):
            raise UserError(f"{name} was not removed. {stays or 'The course no longer has it.'}")
        kept = name_to_keep_under(book, name, taken=set_aside(course))
        aside = _aside(course, kept)
        policies = Policies(book, out, course)
        table = policies.of(name)
        if not course.builtin:
            if rules := table.read():
                write_file(aside.rules, tomlkit.dumps(rules).encode())
                undoing.callback(aside.rules.unlink)
            policies.change({}, dropped=[table])
            if rules:
                undoing.callback(policies.change, {table: rules})
        if has_folder and not stays:
            aside.folder.parent.mkdir(exist_ok=True)
            folder = course.root / SOLUTIONS / name
            folder.rename(aside.folder)
            undoing.callback(aside.folder.rename, folder)
        move_records(book, out, name, kept)
        undoing.pop_all()
    said = f"{name} is removed, and nothing of it is deleted."
    return f"{said} It is still listed, as one that was never released. {stays}" if stays else said


def _why_folder_stays(course: Course, name: str) -> str:
    if name not in course.folder_names():
        return ""
    if course.builtin:
        return "The built-in course cannot be changed."
    takers = takers_of(course, name)
    return f"Others take from it: {', '.join(takers)}." if takers else ""


def bring_back(book: Book, out: Path, course: Course, kept: str, name: str) -> None:
    """Undo a removal. `name` must be the one that it had."""
    with lock(out, "course"), ExitStack() as undoing:
        if (own := removed(book, course).get(kept)) != name:
            advice = f"Bring it back as {own}." if own else "It may be back already."
            raise UserError(f"{kept} is not a removed {name}. {advice}")
        refuse_while_busy(book, name)
        aside = _aside(course, kept)
        folder = course.root / SOLUTIONS / name
        if name in numbers_by_name(book) or (aside.folder.exists() and folder.exists()):
            raise UserError(f"The course has another {name} now. Remove that one first.")
        rules = _kept_rules(aside.rules)
        if aside.folder.exists():
            aside.folder.rename(folder)
            undoing.callback(folder.rename, aside.folder)
        # The rules come before the work, so that no grade is ever worked out without them.
        if rules:
            policies = Policies(book, out, course)
            table = Table(policies.of(kept).path, ("assignments", name), name)
            policies.change({table: rules}, dropped=[table])
            undoing.callback(policies.change, {}, dropped=[table])
        move_records(book, out, kept, name)
        undoing.pop_all()
        aside.rules.unlink(missing_ok=True)


def _kept_rules(path: Path) -> dict[str, object]:
    try:
        return tomllib.loads(read_text(path)) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} cannot be read: {error}. Put it right, or delete it.") from None
