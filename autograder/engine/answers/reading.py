"""Have a submission parsed by the sandbox's reader, so that no file can stall the grader."""

import json
from typing import cast

from ...files import Files
from ..edits.appraisal import Appraisal
from ..edits.listing import Edit
from ..imported.arrange import Arranged
from ..imported.outline import Notebook
from ..sandbox.sandbox import Sandbox
from ..source.one_cell import CellPlan
from ..source.plan import Plan, Wanted


def plan(
    sandbox: Sandbox, files: Files, assignment: str, names: dict[str, Wanted], main: str | None
) -> Plan:
    """Choose the file to grade, and plan how each answer is loaded."""
    return cast(Plan, json.loads(sandbox.ask_reader("plan", files, assignment, names, main)))


def plan_cell(sandbox: Sandbox, files: Files, main: str | None, number: int) -> CellPlan:
    """Plan the run of one cell of a notebook."""
    return cast(CellPlan, json.loads(sandbox.ask_reader("plan_cell", files, main, number)))


def edits(
    sandbox: Sandbox, sources: dict[int, str], known: list[str], model: list[str]
) -> list[Edit]:
    """List small changes to some steps of a plan."""
    reply = sandbox.ask_reader("edits", sources, known, model)
    return [Edit(*each) for each in json.loads(reply)]


def appraisal(sandbox: Sandbox, source: str, edit: Edit, model: list[str]) -> Appraisal:
    """Read what an edit of a step tells of where the slip is."""
    reply = sandbox.ask_reader("appraise", source, edit.apply(source), edit.line, model)
    return Appraisal(*json.loads(reply))


def arrange(
    sandbox: Sandbox, files: Files, notebooks: list[Notebook], main: str | None
) -> list[Arranged]:
    """Put the staff's cells into a student's notebooks, for an imported assignment."""
    reply = sandbox.ask_reader("arrange", files, json.dumps([notebooks, main]))
    return cast(list[Arranged], json.loads(reply))
