"""Write the made-up class's files, as its students would hand them in."""

import ast
import json
import random
from collections.abc import Sequence
from pathlib import Path
from textwrap import indent

from ..course import Assignment
from ..course.handout.contents import cells, notebook
from ..course.handout.generated import make_zip
from ..course.scripts.solution_markers import strip_markers, strip_solutions
from ..course.staff_answers import ALTERNATIVES
from ..files import Files
from ..handed_in.written import PROMPT
from .students import MadeUpStudent

_QUESTION_CELL = "# %% [markdown] question="


def write_class(assignment: Assignment, people: Sequence[MadeUpStudent], folder: Path) -> None:
    """Fill `folder` with `submissions/` and `roster.csv`."""
    (folder / "submissions").mkdir(parents=True, exist_ok=True)
    for person in people:
        for name, content in files_of(assignment, person).items():
            (folder / "submissions" / name).write_bytes(content)
    roster = "".join(f"{person.id},{person.name}\n" for person in people)
    (folder / "roster.csv").write_text(f"id,name\n{roster}", encoding="utf-8")


def files_of(assignment: Assignment, person: MadeUpStudent) -> Files:
    bodies = _right_bodies(assignment, person.copies or person.name) | person.bodies
    script = assignment.scripts[0]
    unwritten = strip_solutions(script.source, (each for each in script.regions if each.written))
    source = _fill(strip_markers(unwritten), bodies)
    source = _disguised(source, set(script.exercises)) if person.copies else source
    source = source.replace(PROMPT, person.proof.replace("\n", "\n# ") or PROMPT, 1)
    own = f"# %% [markdown]\n# ## {person.name}'s experiments\n\n# %%\n{person.after}\n\n"
    last = source.rindex(_QUESTION_CELL)  # What stood below that would be read as its answer.
    source = source[:last] + own + source[last:]
    if person.form in ("ipynb", "corrupt"):
        text = json.dumps(notebook(cells(assignment, assignment.scripts[0], source)), indent=1)
        return {f"{person.id}.ipynb": text[: 200 if person.form == "corrupt" else None].encode()}
    if person.form == "zip":
        return {f"{person.id}.zip": make_zip({"homework 1/final (2).py": source.encode()})}
    if person.form == "windows":
        return {f"{person.id}.py": source.replace("\n", "\r\n").encode("utf-8-sig")}
    return {f"{person.id}.py": source.encode()} if person.form == "py" else {}


def _right_bodies(assignment: Assignment, seed: str) -> dict[str, str]:
    """Choose at random, for each exercise, the model answer or the body of an alternative."""
    tree = ast.parse(assignment.alternatives[0].work.files[ALTERNATIVES])
    choices: dict[str, list[str]] = {}
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            body = "\n".join(map(ast.unparse, node.body))
            choices.setdefault(node.name.partition("__")[0], []).append(body)
    # The script imports math and numpy; whatever else the alternatives need comes along.
    imports = "".join(f"{ast.unparse(n)}\n" for n in tree.body if isinstance(n, ast.ImportFrom))
    chosen = map(random.Random(seed).choice, (["", *each] for each in choices.values()))
    return {name: imports + body for name, body in zip(choices, chosen, strict=True) if body}


def _disguised(source: str, exercises: set[str]) -> str:
    """Rename the answers' variables, change their comments, and put them in the opposite order."""
    lines = source.split("\n")
    answers = [n for n in ast.parse(source).body if getattr(n, "name", "") in exercises]
    for place, answer in zip(reversed(answers), answers, strict=True):
        names = [node for node in ast.walk(answer) if isinstance(node, ast.Name)]
        parameters = {node.arg for node in ast.walk(answer) if isinstance(node, ast.arg)}
        own = {node.id for node in names if isinstance(node.ctx, ast.Store)} - parameters
        for node in names:
            node.id = f"my_{node.id}" if node.id in own else node.id
        lines[place.lineno - 1 : place.end_lineno] = ["# My own way.", ast.unparse(answer)]
    return "\n".join(lines)


def _fill(source: str, bodies: dict[str, str]) -> str:
    """Replace what follows the docstring of each named function."""
    lines = source.split("\n")
    for node in reversed(ast.parse(source).body):
        if isinstance(node, ast.FunctionDef) and node.name in bodies:
            lines[node.body[0].end_lineno : node.end_lineno] = [indent(bodies[node.name], "    ")]
    return "\n".join(lines)
