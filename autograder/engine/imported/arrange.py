"""Choose the student's copy of each notebook, and put the staff's cells in their places in it.

This reads a student's files, so the grader runs it in the sandbox's reader.
"""

from pathlib import PurePosixPath
from typing import Any, TypedDict

from ...files import Files
from ...result import Status
from ...spec import Place
from ..source.choose_file import is_ignored
from ..source.read import SavedCell, Unreadable, read_saved_cells
from .outline import CELL, Given, Notebook, fingerprint
from .places import locate


class CellToRun(TypedDict):
    """A cell of the notebook that the grader runs."""

    source: str
    number: int | None  # its place in the student's file, unless the text is the staff's
    id: str  # the handout's for it
    checks: list[str]  # the otter questions that its metadata has tested here
    question: str  # the written one that it answers


class Arranged(TypedDict):
    """A student's notebook, with the staff's cells put in."""

    file: str  # blank if the student has none that fits
    steps: list[CellToRun]
    flags: list[str]
    alike: bool  # whether the file has the notebook's name or any of its cells
    status: str  # with the reason, says why there is no file
    reason: str


def arrange(files: Files, notebooks: list[Notebook], main: str | None) -> list[Arranged]:
    """Find each notebook's copy among the files. `main` comes before any other copy of its own."""
    read = {}
    damaged = {}
    for path in sorted(path for path in files if path == main or not is_ignored(path)):
        try:
            read[path] = read_saved_cells(path, files[path])
        except Unreadable as error:
            damaged[path] = f"{path} {error}. Save it again and submit the new copy."
    copies: dict[str, list[str]] = {notebook["name"]: [] for notebook in notebooks}
    likeness = {}
    for path, entries in read.items():
        keys = {key for entry in entries for key in (entry.label, fingerprint(entry.text)) if key}
        shared = {each["name"]: _shared_cells(each, keys, notebooks) for each in notebooks}
        name = next((n for n in copies if _is_named(path, n)), max(shared, key=shared.__getitem__))
        likeness[path] = shared[name]
        if _is_named(path, name) or shared[name] or len(notebooks) == 1:
            copies[name].append(path)

    def choose(notebook: Notebook) -> Arranged:
        name = notebook["name"]

        def rank(path: str) -> tuple[bool, bool, int, bool]:
            return path == main, _is_named(path, name), likeness[path], path.endswith(".ipynb")

        path = max(copies[name], key=rank, default="")
        broken = [why for other, why in damaged.items() if _is_named(other, name)]
        if not (path and any(rank(path)[:3])) and (why := broken or list(damaged.values())):
            return Arranged(
                file="", steps=[], flags=[], alike=False, status=Status.CORRUPT, reason=why[0]
            )
        if not path:
            reason = f"No copy of {name} was handed in."
            return Arranged(
                file="", steps=[], flags=[], alike=False, status=Status.EMPTY, reason=reason
            )
        steps, flags = _steps(notebook, path, read[path])
        flags += [
            f"{other} is another copy of {name}, and differs from {path}, which was graded."
            for other in copies[name]
            if likeness[other] and read[other] != read[path] and path != main
        ]
        if not (alike := bool(likeness[path] or _is_named(path, name))):
            flags = [f"{path} has none of the cells of {name}. Is it the right file?"]
        return Arranged(
            file=path, steps=steps, flags=flags + broken, alike=alike, status="", reason=""
        )

    return list(map(choose, notebooks))


def _is_named(path: str, name: str) -> bool:
    return PurePosixPath(path).name.casefold() == name.casefold()


def _shared_cells(notebook: Notebook, keys: set[str], notebooks: list[Notebook]) -> int:
    """Count the notebook's cells that a file has, but for a header that they all begin with."""
    others = (cell for each in notebooks if each is not notebook for cell in each["cells"])
    common = {fingerprint(""), *(cell["fingerprint"] for cell in others)}
    return sum(
        bool(keys & {cell["id"], cell["fingerprint"]})
        for cell in notebook["cells"]
        if cell["fingerprint"] not in common
    )


def _steps(
    notebook: Notebook, path: str, entries: list[SavedCell]
) -> tuple[list[CellToRun], list[str]]:
    """The cells to run, and a flag if some tests had to be put back."""
    given = notebook["cells"]
    found = _find(given, entries)
    original = {index: given[number] for number, index in found.items()}
    tested = {test["known_as"] for test in notebook["tests"] if test["format"] == CELL}
    put_back: dict[int, list[Given]] = {}
    for number, cell in enumerate(given):
        if cell["id"] in tested and number not in found:
            above = max((index for other, index in found.items() if other < number), default=-1)
            below = (index for other, index in found.items() if other > number and index > above)
            put_back.setdefault(min(below, default=len(entries)), []).append(cell)
    answers = {
        entry.number: question
        for question, fields in notebook["questions"].items()
        for entry in locate(Place.from_dict(fields), entries).cells
    }
    steps: list[CellToRun] = []
    for index, entry in enumerate(entries):
        steps += map(_staff_step, put_back.get(index, ()))
        own = original.get(index)
        if own and own["source"] is not None:
            steps.append(_staff_step(own))
        elif not _is_ignored(entry.metadata):
            step = CellToRun(source=entry.text, number=entry.number, id="", checks=[], question="")
            is_code = own["is_code"] if own and own["id"] else entry.is_code
            if is_code:
                steps.append({**step, "question": answers.get(entry.number, "")})
            if checks := _checks(entry.metadata):
                steps.append({**step, "source": "", "checks": checks})
    steps += map(_staff_step, put_back.get(len(entries), ()))
    lost = ", ".join(cell["id"] for cells in put_back.values() for cell in cells)
    flag = f"{path} lacks these test cells, which nbgrader would score 0. They were run: {lost}."
    return steps, [flag] if lost else []


def _find(given: list[Given], entries: list[SavedCell]) -> dict[int, int]:
    """Where each of the handout's cells is now: by its id, or else by its text.

    Of several cells with one id, nbgrader takes the last.
    """
    by_id = {entry.label: index for index, entry in enumerate(entries) if entry.label}
    ids = {cell["id"] for cell in given}
    by_text = dict[str, list[int]]()
    for index, entry in enumerate(entries):
        if entry.text.strip() and not (entry.label and entry.label in ids):
            by_text.setdefault(fingerprint(entry.text), []).append(index)
    found = {}
    for number, cell in enumerate(given):
        if cell["id"] in by_id:
            found[number] = by_id[cell["id"]]
        elif alike := by_text.get(cell["fingerprint"]):
            found[number] = alike.pop(0)
    return found


def _staff_step(cell: Given) -> CellToRun:
    return CellToRun(
        source=cell["source"] or "", number=None, id=cell["id"], checks=[], question=""
    )


def _is_ignored(metadata: dict[str, Any]) -> bool:
    match metadata:
        case {"otter": {"ignore": True}}:
            return True
        case {"tags": list(tags)}:
            return "otter_ignore" in tags or "skip-execution" in tags
    return False


def _checks(metadata: dict[str, Any]) -> list[str]:
    match metadata:
        case {"otter": {"tests": list(names)}}:
            return list(map(str, names))
    return []
