"""Write an assignment into an nbgrader course folder."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

from nbformat import NotebookNode

from ...course import Assignment
from ...course.handout.contents import HandoutCell, cells, notebook, place_of_set_up
from ...course.scripts.script import Script
from ...course.scripts.solution_markers import BEGIN
from ...files import Files, write_file
from ...handed_in.written import PROMPT, uncommented
from ...spec import Question
from .. import export_common
from .runtime import STAFF_FOLDER
from .settings import CONFIG

_LT = '''\
"""The checks behind the notebook's test cells. There is nothing to edit here."""

import pathlib

from _lt.bridges.nbgrader.runtime import Cells

_cells = Cells({name!r}, pathlib.Path(__file__).resolve().parent)
check, use_hidden_tests = _cells.check, _cells.use_hidden_tests
'''

# Each test cell imports `lt` anew, in case the student has used that name for something else.
_TEST = """\
import lt
### BEGIN HIDDEN TESTS
lt.use_hidden_tests()
### END HIDDEN TESTS
lt.check("{name}")"""

Marked = tuple[HandoutCell, dict[str, object] | None]
"""A cell, and what is not the default in its nbgrader metadata."""


def export(assignment: Assignment, secret: bytes, root: Path) -> list[str]:
    """Write source/<name>/ and ltgrade/<name>.json. Return what else it changed."""
    name = assignment.spec.name
    bundle = export_common.standalone_bundle(assignment, secret)
    export_common.require_model_passes(bundle)
    files: Files = export_common.public_files(assignment) | {
        "lt.py": _LT.format(name=name).encode()
    }
    export_common.refuse_leaks(files | assignment.stub.files, assignment, secret)
    for script in assignment.scripts:
        node = source_notebook(assignment, script)
        files[f"{script.stem}.ipynb"] = export_common.notebook_bytes(node)
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    engine = export_common.engine_files(
        "bridges/kernel_common.py",
        "bridges/nbgrader/__init__.py",
        "bridges/nbgrader/runtime.py",
    )
    export_common.write_tree(root / "source" / name, files | engine)
    write_file(root / STAFF_FOLDER / f"{name}.json", bundle.to_json(), private=True)

    config = root / CONFIG
    settings = export_common.template(f"{CONFIG}.in")
    if not config.exists():
        config.write_bytes(settings)
    if b"ltgrade_timeout" in config.read_bytes():
        return []
    with config.open("ab") as file:
        file.write(b"\n\n" + settings)
    return [
        f"Added two settings at the end of {config}. Now ltgrade's test cells keep their own time "
        "limits and, unless you had turned that off, a deleted test cell is put back."
    ]


def answer_id(exercise: str) -> str:
    """Return the id of a solution cell, from the first exercise that it defines."""
    return f"answer-{exercise}"


def source_notebook(assignment: Assignment, script: Script) -> NotebookNode:
    marked = list(_marked_cells(assignment, script))
    node = notebook(cell for cell, _ in marked)
    for cell, (_, marks) in zip(node.cells, marked, strict=True):
        if marks:
            usual = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
            cell.metadata["nbgrader"] = usual | marks
    return node


def _marked_cells(assignment: Assignment, script: Script) -> Iterator[Marked]:
    worth = {exercise.name: exercise.points for exercise in assignment.spec.exercises}
    content = cells(assignment, script, _helpers_inside(script))
    for number, cell in enumerate(content):
        if number == place_of_set_up(content):
            yield HandoutCell("import lt"), {"grade_id": "set-up", "locked": True}
        if question := cell.question:
            yield HandoutCell(cell.source.replace(PROMPT, "").strip(), code=False), None
            marks = {"grade_id": question.name, "grade": True, "solution": True}
            yield (
                HandoutCell(_model_answer(script, question), code=False),
                {**marks, "points": question.points},
            )
            continue
        yield from ((rules, None) for rules in export_common.rule_cells(assignment, cell))
        label = answer_id(cell.exercises[0] if cell.exercises else str(number))
        yield cell, {"grade_id": label, "solution": True} if BEGIN in cell.source else None
        for name in cell.exercises:
            marks = {"grade_id": name, "grade": True, "locked": True, "points": worth[name]}
            yield HandoutCell(_TEST.format(name=name)), marks


def _model_answer(script: Script, question: Question) -> str:
    for region in script.regions:
        if region.written and region.written.question == question.name:
            lines = script.source.split("\n")[region.begin : region.end - 1]
            return "\n".join(map(uncommented, lines))
    return "Marked by hand."


def _helpers_inside(script: Script) -> str:
    """Return the source, with the model's own helpers moved into the regions of its answers.

    nbgrader would turn a region of their own into a `raise` that stops the student's cell. It also
    leaves nothing of a variable's region, so the name goes above that.
    """
    lines = script.source.split("\n")
    outside = [region for region in script.regions if not region.placeholder]
    helpers = [line for region in outside for line in lines[region.begin : region.end - 1]]
    for region in reversed(script.regions):
        if region.functions or region.variables:
            lines[region.begin : region.begin] = [indent(line, region.indent) for line in helpers]
            lines[region.begin - 1 : region.begin - 1] = [f"{n} = ..." for n in region.variables]
        else:
            lines[region.begin - 1 : region.end] = region.placeholder
    return "\n".join(lines) + script.ending
