"""The named mistakes and the alternatives, which staff write beside the model answer."""

import ast
from collections.abc import Sequence
from pathlib import Path

from ..bundle import StaffAnswer, Work
from ..errors import UserError
from ..files import Files
from ..text import suggest
from .source import fault, parse, read_text

MISTAKES = "mistakes.py"
ALTERNATIVES = "alternatives.py"


def answer_key(answer: StaffAnswer) -> str:
    """Return what tells an answer from all the others of its assignment."""
    return f"{answer.work.main}::{answer.exercise}__{answer.name}"


def with_taken(
    path: Path, exercises: Sequence[str], model: Files, taken: Sequence[StaffAnswer]
) -> tuple[StaffAnswer, ...]:
    """Read the answers at `path`, and put them after those that came with taken exercises."""
    own = read_staff_answers(path, exercises, model)
    for answer in own:
        if answer_key(answer) in map(answer_key, taken):
            raise UserError(
                f"{path}: {answer.exercise} has come with one called {answer.name} already. "
                "Give yours another label."
            )
    return (*taken, *own)


def read_staff_answers(
    path: Path, exercises: Sequence[str], model: Files
) -> tuple[StaffAnswer, ...]:
    """Make a StaffAnswer for each function or class `<exercise>__<label>`, named by its label."""
    if not path.exists():
        return ()
    text = read_text(path)
    tree = parse(text, path)
    files = {path.name: text.encode(), **model}
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    answers: dict[str, StaffAnswer] = {}
    for node in tree.body:
        if isinstance(node, ast.Assign) and any(
            ast.unparse(node.targets[0]).startswith(f"{name}__") for name in exercises
        ):
            raise fault(path, node.lineno, "an assignment is never graded. Write this with `def`.")
        if not isinstance(node, ast.FunctionDef | ast.ClassDef) or node.name.startswith("_"):
            continue
        exercise, separator, label = node.name.partition("__")
        if not separator and (node.name in used or isinstance(node, ast.ClassDef)):
            continue
        sentence = " ".join((ast.get_docstring(node) or "").split())
        if not label:
            problem = f"{node.name} would never run. Name it <exercise>__<label>, or remove it."
        elif exercise not in exercises:
            problem = f"there is no exercise {exercise}. {suggest(exercise, exercises)}"
        elif node.name in answers:
            problem = f"{node.name} is defined twice. Give each its own label."
        elif path.name == MISTAKES and not sentence:
            problem = f"{node.name} has no docstring. Add the sentence that a student should read."
        else:
            work = Work(
                files=files, exercises=(exercise,), entries={exercise: node.name}, main=path.name
            )
            answers[node.name] = StaffAnswer(
                exercise=exercise, name=label, sentence=sentence, work=work
            )
            continue
        raise fault(path, node.lineno, problem)
    return tuple(answers.values())
