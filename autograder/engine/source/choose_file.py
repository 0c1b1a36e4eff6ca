"""Choose which of a student's files to grade, or say why none can be."""

import re
import sys
from pathlib import PurePosixPath

from ...result import Status
from ...spec import BASE_PACKAGES
from . import remarks
from .copies import lost_names, say_unclear, say_used
from .plan import Plan, Wanted, blank_plan
from .plan_project import MAX_LISTED, plan_project
from .project import Project
from .read import Document, Unreadable, read

_TOOLS = {"lt.py", "conftest.py"}
_IGNORED_FOLDERS = {"_lt", "__MACOSX", "__pycache__", ".ipynb_checkpoints", ".git"}
_STAR = re.compile(r"import\s*\*")


def make_plan(
    files: dict[str, bytes], assignment: str, names: dict[str, Wanted], main: str | None = None
) -> Plan:
    """Find the answers called `names`. `main`, if it is among the files, is the one to grade."""
    folder = _Folder(files)
    tests = [path for path in folder.paths if PurePosixPath(path).match("test_*.py")]
    paths = [path for path in folder.paths if path not in tests]
    if main is not None and main in files:
        paths = [main]
        tests = []
    projects = folder.projects(paths, names)
    if not any(project.main.attempted.intersection(names) for project in projects):
        projects += folder.projects(tests, names)
    if not projects:
        return _nothing_to_grade(folder, paths, assignment, names)

    imported = {p: {s.cell.file for s in p.statements} - {p.document.path} for p in projects}
    helpers = set().union(*imported.values())

    def rank(project: Project) -> tuple[int, bool, bool, bool, str]:
        path = project.document.path
        misnamed = PurePosixPath(path).stem.lower() != assignment.lower()
        attempted = len(project.main.attempted.intersection(names))
        return -attempted, misnamed, path in helpers, not project.document.notebook, path

    chosen = min(projects, key=rank)
    path = chosen.document.path
    doubts = [
        f"{other.document.path} holds different answers from {path}, which was graded."
        for other in projects
        if other is not chosen and other.document.path not in imported[chosen]
        if any(other.code_of(n) != chosen.code_of(n) for n in names if n in other.main.attempted)
    ]
    doubts += [f"{other} {why}, so {path} was graded." for other, why in folder.damaged.items()]
    doubts += [say_unclear(copies, name) for name, copies in folder.unclear.items()]
    plan = plan_project(chosen, names, doubts[:MAX_LISTED], [p.document for p in projects])
    used = sorted(folder.renamed.keys() & imported[chosen])
    plan["notes"] += [say_used(copy, folder.renamed[copy]) for copy in used]
    return plan


class _Folder:
    """The submitted files, each read at most once and only when it is asked for."""

    def __init__(self, files: dict[str, bytes]) -> None:
        self.files = files
        self.paths = sorted(path for path in files if not is_ignored(path))
        self.damaged: dict[str, str] = {}
        self.renamed: dict[str, str] = {}  # each copy that was used, and the name that it had
        self.unclear: dict[str, list[str]] = {}  # each name that several copies could have had
        self._lost = lost_names(self.paths)
        self._read: dict[str, Document] = {}

    def open(self, path: str) -> Document | None:
        if path in self.files and path not in self._read and path not in self.damaged:
            try:
                self._read[path] = read(path, self.files[path])
            except Unreadable as error:
                self.damaged[path] = str(error)
        return self._read.get(path)

    def open_module(self, path: str) -> Document | None:
        """The module at `path`; one that ends in a slash is a package without `__init__.py`.

        A module may sit in a sub-folder that `sys.path` was given. Neither hides a library.
        """
        place = PurePosixPath(path)
        library = place.stem in {*sys.stdlib_module_names, *BASE_PACKAGES, "__init__"}
        if path.endswith("/"):
            exists = not library and any(other.startswith(path) for other in self.paths)
            return Document(path, False) if exists else None
        if path in self.paths:
            return self.open(path)
        alike = (other for other in self.paths if other.endswith(f"/{place.name}"))
        below = [other for other in alike if place.parent in PurePosixPath(other).parents]
        if library:
            return None
        return self.open(below[0]) if len(below) == 1 else self._open_copy(path)

    def _open_copy(self, path: str) -> Document | None:
        """Open what a browser has made of a module's name, as `tools (1).py`, if that is clear."""
        copies = self._lost.get(path, [])
        if len({self.files[copy] for copy in copies}) > 1:
            self.unclear[path] = copies
        elif copies:
            self.renamed[copies[0]] = path
            return self.open(copies[0])
        return None

    def projects(self, paths: list[str], names: dict[str, Wanted]) -> list[Project]:
        """The files that define an exercise. One that does not even mention any is not parsed."""
        found = []
        for document in filter(None, map(self.open, paths)):
            texts = [cell.text for cell in document.cells]
            if any(_STAR.search(text) or any(name in text for name in names) for text in texts):
                found.append(Project(document, names, self.open_module))
        return [project for project in found if project.main.defined.intersection(names)]


def is_ignored(path: str) -> bool:
    """Tell whether a file is one of the handout's tools, or was left by some program."""
    *folders, name = path.split("/")
    return name in _TOOLS or name.startswith("._") or not _IGNORED_FOLDERS.isdisjoint(folders)


def _nothing_to_grade(
    folder: _Folder, paths: list[str], assignment: str, names: dict[str, Wanted]
) -> Plan:
    documents = [document for path in paths if (document := folder.open(path))]
    flags = [found for d in documents for name in names if (found := remarks.misplaced(d, name))]
    with_code = [d.path for d in documents if any(cell.text.strip() for cell in d.cells)]
    if folder.damaged:
        path, why = next(iter(folder.damaged.items()))
        status = Status.CORRUPT
        reason = f"{path} {why}. Save it again and submit the new copy."
    elif with_code:
        status = Status.WRONG_ASSIGNMENT
        reason = (
            f"No exercise of {assignment} ({', '.join(names)}) is defined in "
            f"{', '.join(with_code[:MAX_LISTED])}. Check that this is the right file, and that "
            "the answers have the handout's names."
        )
    else:
        status = Status.EMPTY
        reason = f"There is no code to grade. Submit {assignment}.py or {assignment}.ipynb."
    plan = blank_plan(status, " ".join([reason, *flags[:1]]))
    plan["flags"] = flags[:MAX_LISTED]
    return plan
