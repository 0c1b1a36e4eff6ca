"""Finding a course, its assignments and its secret."""

import math
import os
import secrets
import tempfile
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from ..engine.confinement.isolation import PLAIN, Isolation
from ..errors import TwoWayError, UserError
from ..files import PACKAGE
from ..text import suggest
from .assignment import Assignment, make_assignment
from .config import BUILT_IN, COURSE_MANIFEST, MANIFEST, read_course_manifest, read_manifest
from .raw_assignment import RawAssignment, read_raw
from .toml_file import key_fault

if TYPE_CHECKING:
    from .composing.bank import Bank

SECRET = ".ltgrade-secret"
CACHE = ".ltgrade_cache"
SOLUTIONS = "solutions"
ASSIGNMENTS = "assignments"
SET_ASIDE = "_removed"
"""The folder, in solutions/, of removed assignments' folders and their tables of the policy."""

_INSTALLED = PACKAGE / "builtin"
_PUBLIC_SECRET = b"the built-in course, with nowhere to keep a secret"


@dataclass(frozen=True)
class Course:
    """A folder that holds solutions/. `packages` are the extra imports that it allows."""

    root: Path
    title: str
    builtin: bool = False
    packages: tuple[str, ...] = ()
    anonymous_marking: bool = False

    @property
    def installed(self) -> bool:
        """Tell whether this is the copy inside the installed package, which is never written to."""
        return self.root == _INSTALLED

    def as_now(self) -> "Course":
        """Read its settings again. While they have a fault, these hold."""
        try:
            return find_course(self.root)
        except (UserError, OSError):
            return self

    def names(self) -> list[str]:
        """List the assignments in order. A broken one comes last, and does not hide the others."""

        def order(folder: Path) -> tuple[float, str]:
            try:
                return read_manifest(folder / MANIFEST).order, folder.name
            except UserError:
                return math.inf, folder.name

        return [folder.name for folder in sorted(self._folders(), key=order)]

    def source_names(self) -> list[str]:
        """List in order the assignments that take nothing from another."""
        return [n for n in self.names() if not read_manifest(self.folder(n) / MANIFEST).sources]

    def folder_names(self) -> list[str]:
        """List the assignments in no order, which is quicker."""
        return [folder.name for folder in self._folders()]

    def assignment(self, name: str) -> Assignment:
        """Read an assignment as it is now, with all that it takes from others."""
        return Shelf().assignment(self, name)

    def folder(self, name: str) -> Path:
        """Return an assignment's folder, or refuse a name that has none."""
        for folder in self._folders():
            if folder.name == name:
                return folder
        course = "The built-in course" if self.builtin else f"The course in {self.root}"
        names = self.names()
        otherwise = "Name one of those." if names else "Start one with `ltgrade new NAME`."
        advice = suggest(Path(name).stem.lower(), names, otherwise)
        raise TwoWayError(
            f"{course} has no assignment {name!r}. It has: {', '.join(names) or 'none'}.",
            by_command=f"{advice} For another course, go to its folder or give --course.",
            on_site="If its folder was renamed or given up, use “Rename or remove it” on its page.",
        )

    def secret(self, fallback_dir: Path | None = None) -> bytes:
        """Return what seeds the hidden tests. It is made on first use."""
        folder = fallback_dir if self.installed else self.root
        if folder is None:
            return _PUBLIC_SECRET
        path = folder / SECRET
        if not path.exists():
            _make_secret(path)
        if secret := path.read_bytes().strip():
            return secret
        raise UserError(f"{path} is empty. Restore it, or delete it to get new hidden seeds.")

    def has_secret(self, fallback_dir: Path) -> bool:
        return ((fallback_dir if self.installed else self.root) / SECRET).exists()

    def private_paths(self) -> tuple[str, ...]:
        """Return what student code must not be able to read."""
        paths = [self.root / SOLUTIONS, self.root / SECRET, builtin_root() / SOLUTIONS]
        paths.append(self.root / CACHE)
        if reference := find_spec("lt_reference"):
            paths += map(Path, reference.submodule_search_locations or ())
        return tuple(dict.fromkeys(str(path.resolve()) for path in paths if path.exists()))

    def isolation(self, level: str | None, *private: Path, allow_plain: bool = False) -> Isolation:
        """Make a sandbox at `level` that hides this course's answers, and the paths `private`."""
        hidden = (*self.private_paths(), *(str(path.resolve()) for path in private))
        return Isolation(level, hidden, allow_plain or level == PLAIN)

    def _folders(self) -> list[Path]:
        return [
            folder
            for folder in (self.root / SOLUTIONS).glob("[!._]*")
            if (folder / MANIFEST).exists() or (folder / f"{folder.name}.py").exists()
        ]


class Shelf:
    """Reads each assignment once, however many take from it. It sees no later edit."""

    def __init__(self) -> None:
        self._assignments: dict[Path, Assignment] = {}
        self._banks: dict[tuple[Path, str], Bank] = {}

    def assignment(self, course: Course, name: str, takers: tuple[Path, ...] = ()) -> Assignment:
        """Read an assignment. `takers` are the folders that are being composed from it."""
        folder = course.folder(name)
        if folder not in self._assignments:
            raw = read_raw(folder)
            if sources := raw.manifest.sources:
                from .composing.compose import compose  # Most commands never need all of that.

                takers = (*takers, folder)
                banks = {label: self._bank(course, label, raw, takers) for label in sources}
                raw = compose(raw, banks)
            self._assignments[folder] = make_assignment(raw, course.packages)
        return self._assignments[folder]

    def _bank(
        self, own: Course, label: str, raw: RawAssignment, takers: tuple[Path, ...]
    ) -> "Bank":
        from .composing.bank import Bank

        course = find_course(builtin_root()) if label.startswith(BUILT_IN) else own
        name = label.removeprefix(BUILT_IN)
        if name not in course.folder_names():
            labels = [*own.names(), *(BUILT_IN + n for n in find_course(builtin_root()).names())]
            near = BUILT_IN + name if BUILT_IN + name in labels else label
            advice = suggest(near, labels, "`ltgrade catalogue` lists what can be taken.")
            problem = f"there is no assignment {label}. {advice}"
        elif course.folder(name) in takers:
            circle = " takes from ".join([*(each.name for each in takers), name])
            problem = f"{circle}. Take from the assignment in which each item is written."
        elif (source := self.assignment(course, name, takers)).is_imported:
            problem = f"{label} was imported, and its tests need all of its notebook. Set it whole."
        else:
            if (source.folder, label) not in self._banks:
                self._banks[source.folder, label] = Bank(source, label)
            return self._banks[source.folder, label]
        key = next(key for key, table in raw.manifest.items.items() if table.source == label)
        raise key_fault(raw.folder / MANIFEST, (*key, "from"), problem)


def builtin_root() -> Path:
    return _INSTALLED if _INSTALLED.is_dir() else PACKAGE.parent


def enclosing_course() -> Path | None:
    """Return the folder of the course that the current folder is in."""
    here = Path.cwd()
    above = (folder for folder in here.parents if (folder / COURSE_MANIFEST).is_file())
    return here if _is_course(here) else next(above, None)


def find_course(path: Path | None) -> Course:
    """Find the course at `path`, else the one around the current folder, else the built-in one."""
    if path is None:
        path = enclosing_course() or builtin_root()
    elif not _is_course(path):
        raise UserError(
            f"{path} is not a course: it has no {SOLUTIONS}/ folder. "
            "Name the folder that has, or make one with `ltgrade init`."
        )
    root = path.resolve()
    builtin = root == builtin_root()
    if not (root / COURSE_MANIFEST).exists():
        return Course(root, root.name, builtin)
    manifest = read_course_manifest(root / COURSE_MANIFEST)
    return Course(
        root=root,
        title=manifest.title,
        builtin=builtin,
        packages=tuple(manifest.packages),
        anonymous_marking=manifest.anonymous_marking,
    )


def local_private_paths() -> tuple[str, ...]:
    """Return what student code must not read on this machine, when it grades for another."""
    return find_course(None).private_paths()


def _is_course(folder: Path) -> bool:
    return (folder / SOLUTIONS).is_dir() or (folder / COURSE_MANIFEST).is_file()


def _make_secret(path: Path) -> None:
    """Link a finished file into place, so that two first uses at once agree on one secret."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(prefix=SECRET, dir=path.parent)  # mode 600
    try:
        with os.fdopen(handle, "w") as file:
            file.write(secrets.token_hex(32) + "\n")
        try:
            os.link(draft, path)
        except OSError:  # the other one was first, or this file system has no links
            if not path.exists():
                Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
