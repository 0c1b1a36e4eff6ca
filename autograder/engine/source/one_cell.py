"""Plan the run of one cell of a notebook, after the cells above it."""

import ast
import re
from typing import TypedDict

from ...result import Status
from .names import STAR
from .plan import MAIN, Plan, blank_plan
from .plan_project import as_step
from .project import Project
from .read import Cell, Unreadable, read
from .select import Selector
from .statements import Statement

_MAGIC = re.compile(r"^[ \t]*(?:%(?!%?time\b|matplotlib\b)%?|!)[a-z]", re.M)


class CellPlan(TypedDict):
    """A whole notebook's plan, with no answers. A step is `needed` if the cell may depend on it."""

    plan: Plan
    has_value: bool  # The cell ends in an expression, whose value is to be shown.


def plan_cell(files: dict[str, bytes], main: str | None, number: int) -> CellPlan:
    """Plan the cell of this `number` in the file `main`, or else in the first of the files."""
    path = main if main and main in files else min(files, default="")
    try:
        document = read(path, files.get(path, b""))
    except Unreadable as error:
        return CellPlan(plan=blank_plan(Status.CORRUPT, f"{path} {error}."), has_value=False)
    if not document.notebook or any(cell.number == number for cell in document.prose):
        reason = f"Cell {number} is not a code cell of a notebook, so it cannot be run."
        return CellPlan(plan=blank_plan(Status.EMPTY, reason), has_value=False)
    project = Project(document, {}, lambda path: None)
    own = [each for each in project.main.statements if each.cell.number == number]
    needed = _needed(Selector(project.main.statements), own)
    plan = blank_plan(Status.GRADED, "")
    plan["file"] = path
    for name, module in project.modules.items():
        selector = Selector(module.statements)
        plan["modules"][name] = {}
        plan["steps"] += [
            as_step(each, name, selector, each in needed or name != MAIN)
            for each in module.statements
        ]
    if any(cell.number == number and _has_magic(cell, own) for cell in document.cells):
        plan["notes"].append("Lines that start with % or ! are for Jupyter, and were left out.")
    return CellPlan(plan=plan, has_value=bool(own) and _is_shown(own[-1]))


def _needed(selector: Selector, own: list[Statement]) -> set[Statement]:
    """The statements that a cell names, and those that may change the data that these make."""
    reads = {name for each in own for name in each.names.reads}
    named = selector.reach([*reads, STAR], guarded=True)
    data = {
        name
        for each in named
        if not (each.is_definition or each.names.imports)
        for name in each.names.binds
    }
    return named | {each for each in selector.statements if each.names.reads & data}


def _has_magic(cell: Cell, own: list[Statement]) -> bool:
    """Whether a line looks like a magic, and is in no statement, as it would be in a string."""
    kept = sum(len(_MAGIC.findall(each.source)) for each in own)
    return len(_MAGIC.findall(cell.text)) > kept


def _is_shown(last: Statement) -> bool:
    """As in Jupyter, a semicolon hides the value of the last expression."""
    if last.guarded or not isinstance(last.node, ast.Expr):
        return False
    lines = last.source.split("\n")
    end = "".join(last.cell.text.split("\n")[last.line + len(lines) - 2 :][:1])
    return not re.search(re.escape(lines[-1].strip()) + r"\s*;\s*(#.*)?$", end)
