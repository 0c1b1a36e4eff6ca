"""Read an nbgrader source folder, or one notebook of it, into a draft."""

import math
import re
from collections.abc import Callable
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from ..bridges.nbgrader.settings import Settings, read_settings
from ..course.imported.cell_markers import (
    ANSWER,
    BEGIN_HIDDEN,
    END_HIDDEN,
    HIDDEN,
    SHARED,
    STUB,
    Line,
    version,
)
from ..course.imported.notebooks import Role, load_notebook
from ..course.scripts.solution_markers import BEGIN, END
from ..errors import UserError
from .draft import (
    Draft,
    files_below,
    headings,
    marked_lines,
    require_python,
    take_files,
    whole_answer,
)
from .used_files import used_files

_NO_TIMEOUT = 600
_AUTOTEST = re.compile(r"^\s*#+ *(HASHED )?AUTOTEST\b", re.MULTILINE)


def is_source(notebook: NotebookNode) -> bool:
    return any(_flags(cell).get(key) for cell in notebook.cells for key in ("grade", "task"))


def read_source(source: Path) -> Draft:
    is_all = source.is_dir()
    folder = source if is_all else source.parent
    settings = read_settings(folder)
    timeout = settings["timeout"]
    seconds = min(timeout, 3600) if timeout and timeout > 0 else _NO_TIMEOUT
    title = source.name if is_all else source.stem
    draft = Draft(tool="nbgrader", title=title, cpu_seconds=seconds, remarks=list(settings.remarks))
    beside = {p: path for p, path in files_below(folder).items() if _is_released(p, settings)}
    paths = [path for p, path in beside.items() if path.suffix == ".ipynb" and "/" not in p]
    header, footer = (_header_or_footer(settings, key, draft) for key in ("header", "footer"))
    for path in paths if is_all else [source]:
        _read_notebook(path, header, footer, settings, draft)
    others = {p: path for p, path in beside.items() if path.suffix != ".ipynb"}
    inner = (p for p, path in beside.items() if p not in others and path not in paths)
    draft.remarks += [f"{p}: a notebook in a sub-folder was left behind." for p in inner if is_all]
    cells = [cell for each in draft.notebooks.values() for cell in each]
    used = used_files((text for cell in cells for text in (cell.stub, cell.solved)), others)
    tested = used_files((cell.with_hidden_tests for cell in cells if cell.has(HIDDEN)), others)
    hidden = {name: path for name, path in tested.items() if name not in used}
    draft.remarks += [
        f"{name}: only hidden tests use it, so students do not get it. nbgrader gave it to them."
        for name in hidden
    ]
    take_files(draft, folder, others if is_all else used, hidden)
    draft.student_files = list(settings["exclude_overwriting"].get(folder.name, []))
    return draft


def _flags(cell: NotebookNode) -> dict[str, Any]:
    flags = cell.get("metadata", {}).get("nbgrader")
    return flags if isinstance(flags, dict) else {}


def _is_released(path: str, settings: Settings) -> bool:
    parts = path.split("/")
    if any(fnmatch(part, pattern) for part in parts for pattern in settings["ignore"]):
        return False
    return any(fnmatch(parts[-1], pattern) for pattern in settings["include"])


def _header_or_footer(settings: Settings, key: str, draft: Draft) -> list[NotebookNode]:
    if not settings[key]:
        return []
    if (path := settings.root / settings[key]).is_file():
        return list(load_notebook(path).cells)
    draft.remarks.append(f"The course's {key}, {settings[key]}, was not found.")
    return []


def _read_notebook(
    path: Path,
    header: list[NotebookNode],
    footer: list[NotebookNode],
    settings: Settings,
    draft: Draft,
) -> None:
    notebook = load_notebook(path)
    require_python(path, notebook)
    answers = [cell for cell in notebook.cells if _flags(cell).get("solution")]
    stubs = (settings.code_stub.split("\n")[-1].strip(), settings["text_stub"])
    is_blank = ("checksum" in _flags(c) and any(s in c.source for s in stubs) for c in answers)
    if answers and all(is_blank) and not any(_marker(settings, c.source) for c in answers):
        raise UserError(f"{path} is the students' version. Import the one in the source folder.")
    draft.notebooks[path.name] = []
    task = ""
    ids = set()
    for number, cell in enumerate([*header, *notebook.cells, *footer], 1 - len(header)):
        flags = _flags(cell)
        is_special = any(flags.get(key) for key in ("grade", "solution", "locked", "task"))
        own_id = str(flags.get("grade_id") or f"cell-{number}") if is_special else ""
        if own_id in ids:
            raise UserError(
                f"{path}, cell {number}: an earlier cell has the id {own_id}. Change one."
            )
        if own_id:
            ids.add(own_id)
        lines = _lines(cell, settings, partial(draft.remark, path.name, number))
        role = Role(id=own_id, locked=bool(flags.get("locked") and not flags.get("solution")))
        if flags.get("grade") or flags.get("task"):
            role = _graded(cell, role, path, number, draft)
            task = role.question if flags.get("task") else ""
        elif task and cell.cell_type == "markdown" and cell.source.lstrip("-\n ").startswith("#"):
            task = ""
        elif task:  # It has no answer cell, so whoever marks it reads the rest of its section.
            role = role.model_copy(update={"question": task})
        draft.add_cell(path.name, number, cell, lines, role)
    if len(draft.notebooks) == 1 and path.stem == draft.title:
        draft.title = next(iter(headings(draft.notebooks[path.name][len(header) :])), draft.title)


def _graded(cell: NotebookNode, role: Role, path: Path, number: int, draft: Draft) -> Role:
    flags = _flags(cell)
    try:
        points = float(flags.get("points", 0))
    except (TypeError, ValueError):
        points = math.nan
    if not 0 <= points < math.inf:
        raise UserError(f"{path}, cell {number}: give it a number of points, 0 or more.")
    is_test = cell.cell_type == "code" and not (flags.get("solution") or flags.get("task"))
    is_generated = is_test and bool(_AUTOTEST.search(cell.source))
    item = draft.add_item(path.name, number, role.id, points, by_hand=is_generated or not is_test)
    if is_generated:
        advice = "`nbgrader generate_assignment --source_with_tests`, and import what that writes"
        reason = (
            f"{item.name} is marked by hand, as its tests are still AUTOTEST lines. Run {advice}."
        )
        draft.remark(path.name, number, reason)
    if is_test:
        return Role(id=role.id, exercise=item.name, points=points)
    return Role(id=role.id, locked=role.locked, question=item.name)


def _lines(cell: NotebookNode, settings: Settings, remark: Callable[[str], None]) -> list[Line]:
    stub = settings.code_stub if cell.cell_type == "code" else settings["text_stub"]
    is_scheme = settings["begin_mark_scheme_delimeter"] in cell.source
    texts = cell.source.replace("\r\n", "\n").split("\n")
    lines = marked_lines(texts, partial(_marker, settings), "" if is_scheme else stub, remark)
    if _flags(cell).get("solution") and not any(line.role in (ANSWER, STUB) for line in lines):
        answer = whole_answer(version(lines, SHARED), stub)
        return [*answer, *(line for line in lines if line.role == HIDDEN)]
    return lines


def _marker(settings: Settings, line: str) -> str:
    """Translate the marker in a line, if any. A mark scheme is the model answer of its task."""
    for kind, markers in (
        ("solution", (BEGIN, END)),
        ("test", (BEGIN_HIDDEN, END_HIDDEN)),
        ("mark_scheme", (BEGIN, END)),
    ):
        for side, marker in zip(("begin", "end"), markers, strict=True):
            if settings[f"{side}_{kind}_delimeter"] in line:
                return marker
    return ""
