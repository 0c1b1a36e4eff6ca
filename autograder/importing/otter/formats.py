"""Read the cells of a master notebook, in any of otter's formats, as those of its present one.

That marks blocks with raw cells. Editors without raw cells use fenced text, and up to otter 3 a
question had its settings in its text, with the cells after it as its answer and tests.
"""

import re
from collections.abc import Iterator

from nbformat import NotebookNode, v4

WRITTEN_SOLUTION = re.compile(r"(?im)^ *(?:\*\*|<strong>) *(solution) *[:*<]")
IGNORED = re.compile(r"(##\s*ignore\s*##|#\s*ignore)", re.IGNORECASE)
_BOUNDARY = re.compile(
    r"#\s+(?:assignment\s+(config)|(begin|end)\s+(question|prompt|solution|tests))", re.IGNORECASE
)
_FENCE = re.compile(r"^ *```otter *\n(.*?)^ *``` *$", re.DOTALL | re.MULTILINE)
_OLD_SETTINGS = re.compile(
    r"^ *``` *\n *BEGIN (QUESTION|ASSIGNMENT) *\n(.*?)^ *``` *$", re.DOTALL | re.MULTILINE
)
_OLD_TEST = re.compile(r'#+\s*(hidden\s*)?test|"""\s*#\s*BEGIN\s*TEST\s*CONFIG', re.IGNORECASE)
_MANUAL = re.compile(r"^manual: *(true|yes)", re.IGNORECASE | re.MULTILINE)

Numbered = tuple[int, NotebookNode]


def boundary(cell: NotebookNode) -> str:
    """What a cell marks: "config", or the begin or end of a block, as in "end tests"."""
    found = _BOUNDARY.match(cell.source) if cell.cell_type == "raw" else None
    return " ".join(filter(None, found.groups())).lower() if found else ""


def cells_of(notebook: NotebookNode) -> list[Numbered]:
    """List the cells in the present format, each with the number of the one that it comes from."""
    cells = list(_unfenced(notebook))
    is_old = any(_old_settings(c) for _, c in cells) and not any(boundary(c) for _, c in cells)
    return list(_from_old_format(cells)) if is_old else cells


def _unfenced(notebook: NotebookNode) -> Iterator[Numbered]:
    for number, cell in enumerate(notebook.cells, 1):
        parts = _FENCE.split(cell.source) if cell.cell_type == "markdown" else []
        if len(parts) < 2:
            yield number, cell
            continue
        for index, part in enumerate(parts):
            if part.strip():
                kind = "raw" if index % 2 else "markdown"
                yield number, NotebookNode(cell, cell_type=kind, source=part.strip("\n"))


def _from_old_format(cells: list[Numbered]) -> Iterator[Numbered]:
    yield from (each for each in cells if IGNORED.match(each[1].source))
    left = [each for each in cells if not IGNORED.match(each[1].source)]
    while left:
        number, cell = left.pop(0)
        if not (settings := _old_settings(cell)):
            # A stray test is refused as out of place, since students would get it.
            yield number, v4.new_raw_cell("# BEGIN TESTS") if _is_old_test(cell) else cell
        elif settings[1] == "ASSIGNMENT":
            yield number, v4.new_raw_cell(f"# ASSIGNMENT CONFIG\n{settings[2]}")
        else:
            yield number, v4.new_raw_cell(f"# BEGIN QUESTION\n{settings[2]}")
            yield number, NotebookNode(cell, source=cell.source.replace(settings[0], "").strip())
            yield from _old_question(number, left, bool(_MANUAL.search(settings[2])))
            yield number, v4.new_raw_cell("# END QUESTION")


def _old_question(number: int, left: list[Numbered], is_manual: bool) -> Iterator[Numbered]:
    """Take a question's cells off the front of those that are `left`."""
    blocks: dict[str, list[Numbered]] = {"PROMPT": [], "SOLUTION": [], "TESTS": []}
    while left and not _old_settings(cell := left[0][1]):
        is_prompt = cell.cell_type == "markdown" and not WRITTEN_SOLUTION.search(cell.source)
        if _is_old_test(cell):
            blocks["TESTS"].append(left.pop(0))
        elif blocks["SOLUTION"] or blocks["TESTS"]:
            break
        else:
            blocks["PROMPT" if is_manual and is_prompt else "SOLUTION"].append(left.pop(0))
    for name, own in blocks.items():
        if own:
            yield number, v4.new_raw_cell(f"# BEGIN {name}")
            yield from own
            yield number, v4.new_raw_cell(f"# END {name}")


def _old_settings(cell: NotebookNode) -> re.Match[str] | None:
    return _OLD_SETTINGS.search(cell.source) if cell.cell_type == "markdown" else None


def _is_old_test(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(_OLD_TEST.match(cell.source))
