"""Work out, from the staff's notebooks, what the grader and a student's check need of them."""

import ast
import json
import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict

from ...bundle import HIDDEN_OUTLINE, OUTLINE
from ...engine.imported.outline import ALL, CELL, Given, Notebook, Outline, Test, fingerprint
from ...files import Files
from ...spec import NOTEBOOK, Place, Question
from ...text import shorten
from ..config import Manifest
from .cell_markers import ANSWER, HIDDEN
from .notebooks import StaffCell, StaffNotebook

_NEIGHBOURS = 4
_MAGIC = re.compile(r"^([ \t]*)(?:\w[\w, ]*= *)?[%!].*", re.MULTILINE)


def outlines(
    manifest: Manifest,
    notebooks: Sequence[StaffNotebook],
    questions: Sequence[Question],
    packages: Container[str],
) -> Files:
    """Write the staff's outline, and the one for students, which has nothing hidden in it."""
    assert manifest.imported
    files = {}
    for name, hidden in ((OUTLINE, False), (HIDDEN_OUTLINE, True)):
        code = (cell for each in notebooks for cell in each.cells if cell.kind == "code")
        texts = [t for c in code for t in ((c.solved, c.with_hidden_tests) if hidden else [c.stub])]
        modules = {module for text in texts for module in imported_by(text)}
        outline = Outline(
            notebooks=[_notebook(each, manifest, questions, hidden) for each in notebooks],
            imports=sorted(each for each in modules if each.partition(".")[0] in packages),
            before_each_cell=manifest.imported.before_each_cell if hidden else "",
            student_files=manifest.imported.student_files,
        )
        files[name] = f"{json.dumps(outline, indent=1)}\n".encode()
    return files


def parse_cell(source: str) -> ast.Module:
    """A cell's Python without its magics. One with a syntax error has no statements."""
    for text in (source, _MAGIC.sub(r"\1pass", source)):
        with suppress(SyntaxError, ValueError):
            return ast.parse(text)
    return ast.Module([], [])


def imported_by(source: str) -> Iterator[str]:
    """The dotted name of each module, or of each thing that is imported from one."""
    for node in ast.walk(parse_cell(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield from (f"{node.module}.{alias.name}".removesuffix(".*") for alias in node.names)


def _notebook(
    notebook: StaffNotebook, manifest: Manifest, questions: Sequence[Question], hidden: bool
) -> Notebook:
    def given(cell: StaffCell) -> Given:
        is_locked = cell.kind == "code" and (cell.role.locked or cell.role.exercise)
        source = cell.with_hidden_tests if hidden and cell.has(HIDDEN) else cell.stub
        return Given(
            id=cell.role.id,
            fingerprint=fingerprint(cell.stub),
            is_code=cell.kind == "code",
            source=source if is_locked else None,
        )

    places = {q.name: q.place for q in questions if q.place and q.place.notebook == notebook.name}
    return Notebook(
        name=notebook.name,
        has_model=notebook.has_model,
        cells=[given(cell) for cell in notebook.cells if cell.is_handed_out],
        tests=list(_tests(notebook, manifest, hidden)),
        questions={name: asdict(place) for name, place in places.items() if hidden},
    )


def _tests(notebook: StaffNotebook, manifest: Manifest, hidden: bool) -> Iterator[Test]:
    for exercise in (each for each in manifest.exercises if each.kind == NOTEBOOK):
        cells = [cell for cell in notebook.cells if cell.role.exercise == exercise.name]
        tests = [_test(notebook, cell, place, hidden) for place, cell in enumerate(cells, 1)]
        yield from filter(None, tests)
        any_hidden = any(cell.has(HIDDEN) for cell in cells)
        if cells and exercise.all_or_nothing and (hidden or not any_hidden):
            yield Test(
                id=f"{notebook.name}::{exercise.name} (all)",
                exercise=exercise.name,
                label="Every test passes",
                points=exercise.points,
                hidden=any_hidden,
                format=ALL,
                source="",
                known_as="",
                cell=cells[0].number,
                advice="",
            )


def _test(notebook: StaffNotebook, cell: StaffCell, place: int, hidden: bool) -> Test | None:
    """The whole of a test cell or, for students, its visible part."""
    role = cell.role
    is_whole = hidden or not cell.has(HIDDEN)
    visible = parse_cell(cell.stub)
    is_constant = (isinstance(getattr(each, "value", None), ast.Constant) for each in visible.body)
    if not is_whole and (cell.is_case or all(is_constant)):
        return None
    is_hidden = is_whole and cell.has(HIDDEN)
    name = f"{role.id} {place}" if cell.is_case else role.id
    label = (ast.get_docstring(visible) or "").partition("\n")[0] if role.format == CELL else ""
    usual = f"Test {place}" if cell.is_case else f"The test cell {role.id}"
    return Test(
        id=f"{notebook.name}::{name}{' (hidden)' * is_hidden}",
        exercise=role.exercise,
        label=shorten(label, 200) or usual,
        points=role.points if is_whole else 0.0,
        hidden=is_hidden,
        format=role.format,
        source=cell.with_hidden_tests if is_whole else cell.stub,
        known_as=role.id,
        cell=cell.number,
        advice=role.advice,
    )


def answer_span(notebook: StaffNotebook, question: str) -> Sequence[StaffCell]:
    """The cells of a written answer. For a test that is marked by hand, those that it tested."""
    cells = notebook.cells
    own = [cell.number for cell in cells if cell.role.question == question]
    if not own and (tests := [cell.number for cell in cells if cell.role.exercise == question]):
        answers = [cell.number for cell in cells[: tests[0]] if cell.has(ANSWER)]
        start = max(
            (cell.number for cell in cells[: tests[0] - 1] if cell.role.exercise), default=0
        )
        own = [number for number in answers if number > start] or answers[-1:] or tests
    return cells[own[0] - 1 : own[-1]] if own else ()


def place_of(notebook: StaffNotebook, question: str) -> Place | None:
    if not (span := answer_span(notebook, question)):
        return None
    handout = [cell for cell in notebook.cells if cell.is_handed_out]
    texts = Counter(fingerprint(cell.stub) for cell in handout)
    given = {fingerprint(cell.stub) for cell in span if not cell.is_case}

    def keys(cells: list[StaffCell], unique: bool) -> tuple[str, ...]:
        found = (key for cell in cells for key in (cell.role.id, fingerprint(cell.stub)))
        telling = (k for k in found if k and k not in given and not (unique and texts[k] > 1))
        return tuple(telling)[:_NEIGHBOURS]

    return Place(
        notebook=notebook.name,
        cells=tuple(cell.role.id for cell in span if cell.role.id and not cell.is_case),
        above=keys(
            [cell for cell in reversed(handout) if cell.number < span[0].number], unique=True
        ),
        below=keys([cell for cell in handout if cell.number > span[-1].number], unique=False),
        given=tuple(sorted(given)),
    )
