"""What the readers of nbgrader's and otter's sources share: the draft that each of them fills."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from nbformat import NotebookNode

from ..course.config import item_problem
from ..course.imported.cell_markers import (
    ANSWER,
    BEGIN_HIDDEN,
    END_HIDDEN,
    HIDDEN,
    SHARED,
    STUB,
    Line,
    loose_marker,
)
from ..course.imported.notebooks import Role, StaffCell
from ..course.raw_assignment import is_litter, read_files
from ..course.scripts.solution_markers import BEGIN, END
from ..errors import UserError

_MOST_FILES = 5000
_HEADING = re.compile(r"^ {0,3}#{1,6} +(\S.*)", re.MULTILINE)


@dataclass
class Item:
    """An exercise or a written question of the assignment that is being imported."""

    name: str
    title: str
    points: float
    where: str  # its cell in the old notebook
    by_hand: bool = False  # true for a written question
    all_or_nothing: bool = False


@dataclass
class Draft:
    """An assignment on its way in. A cell's number is the one that it had in its old notebook."""

    tool: str
    title: str
    cpu_seconds: float
    notebooks: dict[str, list[StaffCell]] = field(default_factory=dict)
    items: list[Item] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)  # those that students get
    hidden_files: dict[str, bytes] = field(default_factory=dict)  # those that they never get
    student_files: list[str] = field(default_factory=list)
    before_each_cell: str = ""
    remarks: list[str] = field(default_factory=list)  # tell what did not come over

    def add_cell(
        self, notebook: str, number: int, cell: NotebookNode, lines: list[Line], role: Role
    ) -> None:
        pasted = cell.get("attachments", {})
        cells = self.notebooks.setdefault(notebook, [])
        cells.append(
            StaffCell(number=number, kind=cell.cell_type, lines=lines, role=role, pasted=pasted)
        )

    def add_item(self, notebook: str, number: int, old: str, points: float, **more: bool) -> Item:
        """Add an item, under its `old` name if a column can have that, and the last heading."""
        taken = {item.name for item in self.items}
        wishes = [
            f"q{old}" if old[:1].isdigit() else old,
            f"{Path(notebook).stem} {old}",
            f"q {old}",
        ]
        name = usable_name(wishes, lambda name: name in taken or item_problem(name))
        heading = "".join(headings(self.notebooks.get(notebook, []))[-1:])
        title = f"{heading} ({old})" if heading else old
        self.items.append(
            Item(name=name, title=title, points=points, where=f"{notebook}, cell {number}", **more)
        )
        return self.items[-1]

    def remark(self, notebook: str, number: int, text: str) -> None:
        self.remarks.append(f"{notebook}, cell {number}: {text}")


def headings(cells: list[StaffCell]) -> list[str]:
    texts = (cell.stub for cell in cells if cell.kind == "markdown")
    found = (re.sub(r"<.*?>|\*\*", "", each) for text in texts for each in _HEADING.findall(text))
    return [title[:80] for each in found if (title := each.strip("#*_: \t"))]


def usable_name(wishes: list[str], is_unusable: Callable[[str], object]) -> str:
    """The first of the wishes that can be a name, with underscores for its other characters."""
    names = ["_".join(re.findall("[A-Za-z0-9]+", wish)) for wish in wishes]
    numbered = (f"{names[-1]}_{number}" for number in count(2))
    return next(name for each in (names, numbered) for name in each if not is_unusable(name))


def require_python(path: Path, notebook: NotebookNode) -> None:
    language = str(notebook.metadata.get("kernelspec", {}).get("language") or "python")
    if not language.lower().startswith("python"):
        raise UserError(
            f"{path} is a notebook in {language}, and ltgrade runs only Python. If it is Python "
            "after all, choose a Python kernel for it in Jupyter, and save it."
        )


def marked_lines(
    texts: Iterable[str],
    marker_in: Callable[[str], str],
    prompt: str,
    remark: Callable[[str], None],
) -> list[Line]:
    """Give each line its role. `marker_in` translates the old tool's markers to ours.

    A marker that is misspelt or has no partner errs towards keeping the lines from students.
    """
    lines: list[Line] = []
    role = SHARED
    closed = 0
    for text in texts:
        marker = marker_in(text) or loose_marker(text)
        if marker and not marker_in(text):
            remark(f"{text.strip()!r} was taken for a marker, though the original tool ignored it.")
        own = HIDDEN if marker in (BEGIN_HIDDEN, END_HIDDEN) else ANSWER
        indent = text[: len(text) - len(text.lstrip())]
        prompts = [Line(indent + each, STUB) for each in prompt.split("\n") if own == ANSWER]
        # The original tools run a marker's line, so code before its comment is kept.
        code = text.partition("#")[0].rstrip() if marker and "#" in text else ""
        kept = [Line(code, own)] if code else []
        if not marker:
            lines.append(Line(text, role))
        elif marker in (BEGIN, BEGIN_HIDDEN):
            if role == SHARED:
                lines += prompts
                role = own
            lines += kept
        elif role == SHARED:
            remark(f"{marker} has no beginning, so students get nothing that stands above it.")
            lines[closed:] = [*prompts, *(Line(each.text, own) for each in lines[closed:])]
        elif role == own:
            lines += kept
            role = SHARED
        closed = len(lines) if marker in (END, END_HIDDEN) else closed
    if role != SHARED:
        remark("a marker is never closed, so students get nothing that stands below it.")
    return lines


def whole_answer(source: str, prompt: str) -> list[Line]:
    answer = [Line(text, ANSWER) for text in source.split("\n") if not loose_marker(text)]
    return [*answer, *(Line(text, STUB) for text in prompt.split("\n"))]


def files_below(folder: Path) -> dict[str, Path]:
    """The files of a folder that are nobody's litter, by their paths in it."""
    found: dict[str, Path] = {}
    for root, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if not is_litter(f"{name}/"))
        paths = (Path(root, name) for name in sorted(names) if not is_litter(name))
        found |= {path.relative_to(folder).as_posix(): path for path in paths if path.is_file()}
        if len(found) > _MOST_FILES:
            raise UserError(
                f"{folder} holds more than {_MOST_FILES:,} files. Move the assignment to a folder "
                "of its own."
            )
    return found


def take_files(draft: Draft, folder: Path, given: dict[str, Path], hidden: dict[str, Path]) -> None:
    contents = read_files(folder, given | hidden)
    draft.files = {path: contents[path] for path in given if path not in hidden}
    draft.hidden_files = {path: contents[path] for path in hidden}
