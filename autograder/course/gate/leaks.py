"""The proof that a handout zip holds nothing that students must not see."""

import ast
import html
import io
import json
import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise
from pathlib import PurePosixPath

from ...bundle import DATA, HIDDEN_DATA, HIDDEN_TESTS, OUTLINE, PUBLIC_TESTS
from ...files import Files
from ...student.handout import runtime_files
from .. import Assignment
from ..config import MANIFEST
from ..course import SECRET
from ..handout.contents import handout_files, web_page
from ..handout.page import PAGE
from ..imported.cell_markers import ANSWER, HIDDEN
from ..imported.notebooks import StaffCell
from ..scripts.cells import CELL
from ..scripts.script import Script
from ..scripts.solution_markers import BEGIN, END
from ..source import imports
from ..staff_answers import ALTERNATIVES, MISTAKES

# Code shorter than this, spaces aside, turns up by chance: `return x`, `return 0.5`.
_TELLING = 16
# An imported course often gives a line of one answer in the text of the next question.
_LONG = 60
# In these, line numbers and the ends of pages come between the lines of a piece of code.
_PRINTED = (".pdf", ".html")
_SEARCHED_BYTES = 1 << 20  # of a data file
_SOLUTION_CELL = re.compile(r"""nbgrader.*solution["']?\s*[:=]\s*true""", re.IGNORECASE)


def _squash(text: str) -> str:
    return "".join(text.split())


@dataclass(frozen=True)
class _Private:
    """A text that students must not see, as lines without their spaces.

    A file that holds over half of it gives it away.
    """

    what: str
    lines: tuple[str, ...]

    def shows_in(self, text: str) -> bool:
        length = sum(map(len, self.lines))
        found = sum(len(line) for line in self.lines if line in text)
        return length >= _TELLING and 2 * found > length


_MARKER = _Private("a solution marker", (_squash(BEGIN),))


def handout_leaks(assignment: Assignment, secret: bytes) -> list[str]:
    """Describe all that is for staff only, in the handout of any variant."""
    first = assignment.for_variant(1)
    files = handout_files(first)
    page = {PAGE: web_page(first).encode()}
    leaks = _leaks(page | files | runtime_files(), first, secret)
    for number in range(2, len(assignment.variants) + 1):
        own = assignment.for_variant(number)
        changed = {path: file for path, file in handout_files(own).items() if file != files[path]}
        leaks += _leaks(changed, own, secret)
    return list(dict.fromkeys(leaks))


def find_leaks(archive: bytes, assignment: Assignment, secret: bytes) -> list[str]:
    """Open the zip as a student would, and describe all in it that is for staff only."""
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        files = {name.partition("/")[2] or name: opened.read(name) for name in opened.namelist()}
    return _leaks(files, assignment, secret)


def _leaks(files: Files, assignment: Assignment, secret: bytes) -> list[str]:
    private = [*_answers(assignment), *_hidden_tests(assignment), *_staff_answers(assignment)]
    private += [p for each in assignment.notebooks for p in _of_cells(each.cells, each.name, _LONG)]
    key = assignment.bundle(secret).key
    staff = {*assignment.tests, MISTAKES, ALTERNATIVES, MANIFEST, SECRET}
    hidden = {file: n for n, file in assignment.tests.items() if n.startswith(f"{HIDDEN_DATA}/")}
    engine = runtime_files()
    data = assignment.public.data
    leaks = []
    for path, content in sorted(files.items()):
        found = []
        if any(each in content for each in (secret, key, key.hex().encode())):
            found.append("the course's secret")
        if "lt_reference" in PurePosixPath(path).parts or _imports_reference(path, content):
            found.append("lt_reference")
        if len(content) >= _TELLING and content in hidden:
            found.append(hidden[content])
        # The engine's own files know no assignment, and share its idioms only by chance.
        if content != engine.get(path):
            if path not in data and _is_staff_file(path, content, staff, assignment):
                found.append("a file for staff")
            text = _squash(_readable(path, content))
            found += [each.what for each in private if each.shows_in(text)]
        leaks += [
            f"The handout's {path} would give away {what}. Take it out of what students get."
            for what in dict.fromkeys(found)
        ]
    return leaks


def gives_away(path: str, content: bytes, cells: Sequence[StaffCell], strict: bool) -> bool:
    """Tell whether a file holds an answer or hidden test of `cells`. With `strict`, any does."""
    text = _squash(_readable(path, content))
    private = [_MARKER, *_of_cells(cells, "", _TELLING if strict else _LONG)]
    if path.lower().endswith(_PRINTED):
        private += _line_by_line(cells)
    return any(each.shows_in(text) for each in private)


def _line_by_line(cells: Sequence[StaffCell]) -> Iterator[_Private]:
    """Yield the code of each answer and hidden test, as the lines that students do not get."""
    visible = _squash("".join(cell.stub for cell in cells))
    for cell in cells:
        for role, run in groupby(cell.lines, lambda line: line.role):
            if role in (ANSWER, HIDDEN):
                code = (_squash(line.text.partition("#")[0]) for line in run)
                own = tuple(line for line in code if line not in visible)
                yield _Private(f"the code in cell {cell.number}", own)


def _of_cells(cells: Sequence[StaffCell], notebook: str, least: int) -> Iterator[_Private]:
    """Yield each whole answer, and each hidden test that no visible one repeats."""
    visible = _squash("".join(cell.stub for cell in cells if cell.role.exercise))
    for cell in cells:
        for role, run in groupby(cell.lines, lambda line: line.role):
            text = _squash("".join(line.text for line in run))
            if len(text) >= least and (role == ANSWER or (role == HIDDEN and text not in visible)):
                what = "answer" if role == ANSWER else "hidden test"
                yield _Private(f"the {what} in {notebook}, cell {cell.number}", (text,))


def unmarked_answers(assignment: Assignment) -> Iterator[str]:
    """Describe each cell that nbgrader's metadata calls a solution, and that students would get."""
    for script in assignment.scripts:
        yield from _unmarked_cells(assignment, script)


def _unmarked_cells(assignment: Assignment, script: Script) -> Iterator[str]:
    lines = script.source.split("\n")
    starts = [number for number, line in enumerate(lines, 1) if CELL.match(line)]
    for start, end in pairwise([*starts, len(lines) + 1]):
        marked = any(start < region.begin < end for region in script.regions)
        if _SOLUTION_CELL.search(lines[start - 1]) and not marked:
            yield (
                f"{assignment.place(script.name, start)}: nbgrader takes this whole "
                f"cell for an answer, but students would get it. Put {BEGIN} and {END} around the "
                "code that is the answer, or remove the cell's nbgrader metadata."
            )


def _is_staff_file(path: str, content: bytes, staff: set[str], assignment: Assignment) -> bool:
    if path in ("conftest.py", "lt.py"):  # the handout has its own
        return content == assignment.tests.get(path)
    return path not in (PUBLIC_TESTS, OUTLINE) and PurePosixPath(path).name in staff


def _imports_reference(path: str, content: bytes) -> bool:
    if not path.endswith(".py") or b"lt_reference" not in content:
        return False
    return any(module == "lt_reference" for _, module in imports(ast.parse(content)))


def _readable(path: str, content: bytes) -> str:
    """Return the text with JSON's escapes undone, and without HTML's markup."""
    if path.endswith((".ipynb", ".json")) and not path.startswith(f"{DATA}/"):
        with suppress(ValueError):
            return "".join(_strings(json.loads(content)))
    if path.endswith(".html"):
        return html.unescape(re.sub("<[^<>]*>", "", content.decode(errors="replace")))
    return content[:_SEARCHED_BYTES].decode(errors="replace")


def _strings(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for part in data.values() if isinstance(data, dict) else data:
            yield from _strings(part)


def _answers(assignment: Assignment) -> Iterator[_Private]:
    yield _MARKER
    for script in assignment.scripts:
        lines = script.source.split("\n")
        for region in script.regions:
            own = lines[region.begin : region.end - 1]
            texts = (line[1:] if region.written else line.partition("#")[0] for line in own)
            place = assignment.place(script.name, region.begin)
            place = place.removeprefix(f"{assignment.folder}{os.sep}")
            yield _Private(f"the answer at {place}", tuple(map(_squash, texts)))


@lru_cache(maxsize=64)
def _functions(content: bytes) -> dict[str, str]:
    """Return the source of each function and class, without its spaces."""
    lines = content.decode().split("\n")
    return {
        node.name: _squash("".join(lines[node.lineno - 1 : node.end_lineno]))
        for node in ast.walk(ast.parse(content))
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
    }


def _hidden_tests(assignment: Assignment) -> Iterator[_Private]:
    for name, code in _functions(assignment.tests.get(HIDDEN_TESTS, b"")).items():
        if name.startswith("test"):
            yield _Private(f"the hidden {name}", (code,))


def _staff_answers(assignment: Assignment) -> Iterator[_Private]:
    for answer in (*assignment.mistakes, *assignment.alternatives):
        file = str(answer.work.main)
        name = answer.work.entries[answer.exercise]
        code = _functions(answer.work.files[file])[name]
        yield _Private(f"the code of {name} in {file}", (code.partition(name)[2],))
    for mistake in assignment.mistakes:
        name = mistake.work.entries[mistake.exercise]
        yield _Private(f"the sentence of {name}", (_squash(mistake.sentence),))
