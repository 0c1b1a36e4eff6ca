"""Turn a draft into the files of an assignment's folder."""

import re
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import PurePosixPath

import tomlkit

from ..bundle import HIDDEN_FILES, OUTLINE, PUBLIC_TESTS, SOURCE
from ..course.config import MANIFEST, VERSION
from ..course.gate.files import is_local, links
from ..course.gate.leaks import gives_away
from ..course.imported.cell_markers import ANSWER, write_lines
from ..course.imported.notebooks import StaffCell, new_cell, notebook_text
from ..course.imported.outline import imported_by
from ..files import Files
from ..spec import BASE_PACKAGES, NOTEBOOK
from ..student.handout import DESCRIPTION
from ..text import decode_code
from .draft import Draft
from .pdf_text import pdf_text

REMARKS = "not_imported.md"
_HANDOUT_FILES = ("README.md", "lt.py", "conftest.py", DESCRIPTION, OUTLINE, PUBLIC_TESTS)
_NOT_PACKAGES = {*sys.stdlib_module_names, *BASE_PACKAGES, "mpl_toolkits", "pylab", "otter", "lt"}
_COMMAND = re.compile(r"^[ \t]*(?:\w[\w, ]*= *)?(![\w.]|%%(?:bash|sh|script|sx)\b).*", re.MULTILINE)
_NAMED_AS_ANSWER = re.compile(r"(?i)(?<![a-z])(solutions?|solved|sols?|answers?)(?![a-z])")
_MEMORY_MB = 4096


def settle_files(draft: Draft) -> None:
    """Hide the files that hold an answer, and rename those that a handout's would replace."""
    cells = [cell for each in draft.notebooks.values() for cell in each]
    for name, own in list(draft.notebooks.items()):
        if not any(cell.role.exercise or cell.role.question or cell.has(ANSWER) for cell in own):
            content = _notebook(own)
            if _NAMED_AS_ANSWER.search(name) or gives_away(name, content, cells, strict=True):
                del draft.notebooks[name]
                _hold_back(draft, name, content)
    visible = "\n".join(cell.stub for cell in cells if cell.kind == "code")
    stems = {PurePosixPath(name).stem for name in draft.notebooks}
    for name, content in list(draft.files.items()):
        path = PurePosixPath(name)
        is_pdf = path.suffix.lower() == ".pdf"
        text = pdf_text(content).encode() if is_pdf else content
        is_export = is_pdf and path.stem in stems  # whose long lines may be cut or broken
        is_unknown = is_pdf and not text and not any(path.name in cell.stub for cell in cells)
        is_used = bool(re.search(rf"\b{re.escape(path.stem)}\b", visible))
        by_name = is_export or (_NAMED_AS_ANSWER.search(name) and not is_used)
        if by_name or is_unknown or gives_away(name, text, cells, strict=not is_used):
            _hold_back(draft, name, draft.files.pop(name))
        elif name in _HANDOUT_FILES:
            draft.files[f"original_{name}"] = draft.files.pop(name)
            draft.remarks.append(f"{name}: a handout has its own, so this is now original_{name}.")


def _hold_back(draft: Draft, name: str, content: bytes) -> None:
    draft.hidden_files[name] = content
    draft.remarks.append(
        f"{name}: it may hold an answer or a hidden test, so students do not get it. If they "
        f"should, move it from {HIDDEN_FILES}/ to {SOURCE}/."
    )


def find_packages(draft: Draft) -> list[str]:
    """The installed packages that the code imports. A missing one gets a remark."""
    files = draft.files | draft.hidden_files
    own = {part for name in files for part in PurePosixPath(name.removesuffix(".py")).parts}
    texts = [(name, decode_code(file)) for name, file in files.items() if name.endswith(".py")]
    for where, cell in _numbered(draft):
        own.update(re.findall(r"%%(?:write)?file +(\w+)\.py", cell.solved))
        examples = re.findall(r"(?m)^(?:>>>|\.\.\.) (.*)", cell.with_hidden_tests)
        code = (
            (cell.solved, cell.with_hidden_tests) if cell.kind == "code" else ["\n".join(examples)]
        )
        texts += [(where, text) for text in code]
    users: dict[str, str] = {}
    for where, text in reversed(texts):
        users |= {module.partition(".")[0]: where for module in imported_by(text)}
    packages = ["IPython"]
    for name in sorted(users.keys() - _NOT_PACKAGES - own - {"IPython", "__main__"}):
        if name not in ("lt_reference", "autograder") and find_spec(name):
            packages.append(name)
        else:
            advice = "If points depend on it, install it and import again."
            draft.remarks.append(f"{users[name]}: it imports {name}, which is not here. {advice}")
    return packages


def remark_on_cells(draft: Draft) -> None:
    shipped = {*draft.files, *draft.notebooks}
    for where, cell in _numbered(draft):
        if cell.kind == "code" and (command := _COMMAND.search(cell.solved)):
            draft.remarks.append(f"{where}: the grader does not run `{command[0].strip()[:60]}`.")
        for link in links(cell.stub) if cell.kind == "markdown" else ():
            target = re.split("[#?]", link)[0].removeprefix("./").rstrip("/")
            if is_local(link) and not any(f"{p}/".startswith(f"{target}/") for p in shipped):
                draft.remarks.append(f"{where}: it links to {link}, which the handout lacks.")


def _numbered(draft: Draft) -> Iterator[tuple[str, StaffCell]]:
    for name, cells in draft.notebooks.items():
        for cell in cells:
            yield f"{name}, cell {cell.number}" if cell.number > 0 else f"{name}, its header", cell


def folder_files(draft: Draft, packages: list[str], order: int) -> Files:
    files = {f"{SOURCE}/{name}": content for name, content in draft.files.items()}
    files |= {f"{HIDDEN_FILES}/{name}": content for name, content in draft.hidden_files.items()}
    files |= {f"{SOURCE}/{name}": _notebook(cells) for name, cells in draft.notebooks.items()}
    if draft.remarks:
        remarks = "".join(f"- {remark}\n" for remark in draft.remarks)
        files[REMARKS] = f"# What did not come over from {draft.tool}\n\n{remarks}".encode()
    return files | {MANIFEST: _manifest(draft, packages, order).encode()}


def _notebook(cells: list[StaffCell]) -> bytes:
    nodes = [
        new_cell(c, write_lines(c.lines), c.role.model_dump(exclude_defaults=True)) for c in cells
    ]
    return notebook_text(nodes).encode()


def _manifest(draft: Draft, packages: list[str], order: int) -> str:
    imported = {
        "notebooks": list(draft.notebooks),
        "student_files": draft.student_files,
        "before_each_cell": draft.before_each_cell,
    }
    tables: dict[str, list[dict[str, object]]] = {"exercises": [], "questions": []}
    for item in draft.items:
        table: dict[str, object] = {"name": item.name, "title": item.title, "points": item.points}
        if not item.by_hand:
            table["kind"] = NOTEBOOK
            if item.all_or_nothing:
                table["all_or_nothing"] = True
        tables["questions" if item.by_hand else "exercises"].append(table)
    return tomlkit.dumps(
        {
            "version": VERSION,
            "title": draft.title,
            "order": order,
            "packages": packages,
            "cpu_seconds": draft.cpu_seconds,
            "memory_mb": _MEMORY_MB,
            "imported": {key: value for key, value in imported.items() if value},
            **{key: value for key, value in tables.items() if value},
        }
    )
