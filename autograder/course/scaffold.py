"""A new course, and a new assignment that passes the gate as it is."""

import json
import os
import re
import shutil
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from ..errors import UserError
from ..text import suggest
from . import Course, find_course
from .config import COURSE_MANIFEST, MANIFEST, POLICY, VERSION, assignment_problem, read_manifest
from .course import SECRET, SOLUTIONS, builtin_root

_TEMPLATE = Path(__file__).parent / "template"
_KINDS = ("function", "class", "variable", "plot", "steps", "written")
_IGNORED = (
    f"{SECRET}*",
    "grades/",
    "submissions/",
    "submissions*.zip",
    "dist/",
    "backups/",
    "backup*.zip",
    "__pycache__/",
    ".pytest_cache/",
    ".ipynb_checkpoints/",
)


def init_course(folder: Path, names: Sequence[str] | None = None) -> Course:
    """Make a course with its own secret, and the built-in assignments `names`.

    With None it gets them all, and a policy for their term.
    """
    for taken in (folder / COURSE_MANIFEST, folder / SOLUTIONS):
        if taken.exists():
            raise UserError(f"{taken} already exists. Name a folder that holds no course yet.")
    # The answers will lie in it, and their copies in .git and dist/, so it is its owner's alone.
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_git_ignore(folder)
    (folder / SOLUTIONS).mkdir()
    builtin = find_course(builtin_root())
    if names is None:
        names = builtin.folder_names()
        if not (folder / POLICY).exists():
            shutil.copyfile(_TEMPLATE / f"{POLICY}.in", folder / POLICY)
    title, packages = (builtin.title, builtin.packages) if names else (folder.resolve().name, ())
    copy_built_in(folder, names)
    (folder / COURSE_MANIFEST).write_text(
        f"version = {VERSION}\ntitle = {json.dumps(title, ensure_ascii=False)}\n"
        "# What students may import besides numpy, scipy and matplotlib.\n"
        f"packages = {json.dumps(packages)}\n",
        encoding="utf-8",
    )
    course = find_course(folder)
    course.secret()
    return course


def copy_built_in(root: Path, names: Sequence[str]) -> None:
    """Give a course those of these built-in assignments that it lacks, and all they take from."""
    for name in names:
        source = builtin_root() / SOLUTIONS / name
        if not (root / SOLUTIONS / name).exists():
            shutil.copytree(
                source,
                root / SOLUTIONS / name,
                ignore=shutil.ignore_patterns("__pycache__", ".*"),
                copy_function=shutil.copyfile,
            )
        copy_built_in(root, read_manifest(source / MANIFEST).sources)


def new_assignment(course: Course, name: str, kinds: Sequence[str] = ("function",)) -> Path:
    """Write solutions/<name>/, with an example of each of the `kinds`."""
    if problem := assignment_problem(name):
        raise UserError(problem)
    for kind in kinds:
        if kind not in _KINDS:
            raise UserError(f"There is no kind {kind!r}. {suggest(kind, _KINDS)}")
    folder = course.root / SOLUTIONS / name
    if folder.exists():
        raise UserError(f"{folder} already exists. Choose another name.")
    title = name.replace("_", " ").capitalize()
    order = len(course.names()) + 1
    folder.mkdir(parents=True)
    for start in (_TEMPLATE / "start").glob("*.in"):
        parts = [start, *(_TEMPLATE / kind / start.name for kind in _KINDS if kind in kinds)]
        gap = "\n" if start.stem in (MANIFEST, "script.py") else "\n\n"
        text = gap.join(part.read_text(encoding="utf-8") for part in parts if part.exists())
        target = folder / (f"{name}.py" if start.stem == "script.py" else start.stem)
        text = text.replace("@TITLE@", title).replace("@ORDER@", str(order))
        target.write_text(text, encoding="utf-8")
    return folder


def write_git_ignore(root: Path) -> None:
    _ignore(root, _IGNORED)


def ignore_in_git(root: Path, path: Path) -> bool:
    """Have git leave out a file of the course. Tell whether that needed a new line."""
    name = path.relative_to(root).as_posix()
    if name.startswith("backups/"):
        return _ignore(root, ["backups/"])
    if fnmatchcase(path.name, "backup*.zip"):
        return _ignore(root, ["backup*.zip"])
    return _ignore(root, ["/" + re.sub(r"([\\*?\[ ])", r"\\\1", name)])


def _ignore(root: Path, patterns: Sequence[str]) -> bool:
    path = root / ".gitignore"
    present = path.read_bytes() if path.exists() else b""
    missing = [line for line in map(os.fsencode, patterns) if line not in present.splitlines()]
    if missing:
        separator = b"\n" if present and not present.endswith(b"\n") else b""
        path.write_bytes(present + separator + b"".join(line + b"\n" for line in missing))
    return bool(missing)
