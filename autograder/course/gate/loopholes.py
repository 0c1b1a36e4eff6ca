"""Ways in which a wrong answer could pass, which show in the text of the tests or the manifest."""

import ast
from collections.abc import Iterable, Iterator

import numpy as np

from ...bundle import HIDDEN_TESTS, PUBLIC_TESTS
from ...spec import Exercise
from .. import Assignment
from ..source import parse


def unmeasured_samples(assignment: Assignment) -> Iterator[str]:
    """Yield a defect for each sample that goes from one call of an answer straight into a check."""
    for file in (PUBLIC_TESTS, HIDDEN_TESTS):
        tree = parse(assignment.tests.get(file, b"").decode(), assignment.folder / file)
        for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
            for sample in _unmeasured(function):
                yield (
                    f"{assignment.place(file, sample.lineno)}: nothing checks the length of this "
                    "sample, so a wrong answer could pass by returning only a few values. Pass "
                    "check.array(values, (count,)) in its place, with the count that you asked for."
                )


def _unmeasured(function: ast.FunctionDef) -> Iterator[ast.expr]:
    """Find those samples. One whose name is read anywhere else may be measured there."""
    nodes = list(ast.walk(function))
    samples = [sample for node in nodes if (sample := _sample_in(node))]
    reads = (node for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Load)
    read = {node.id for node in reads if node not in samples}
    unread = set(map(_named_result, nodes)) - read
    for sample in samples:
        if _calls_answer(sample) or (isinstance(sample, ast.Name) and sample.id in unread):
            yield sample


def _sample_in(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.Call(ast.Attribute(ast.Name("check"), "law" | "same_law" | "mean"), [sample, *_]):
            return sample
    return None


def _named_result(node: ast.AST) -> str:
    match node:
        case ast.Assign([ast.Name(name)], value) if _calls_answer(value):
            return name
    return ""


def _calls_answer(node: ast.expr) -> bool:
    match node:
        case ast.Call(ast.Attribute(ast.Name("student"))):
            return True
    return False


def other_spellings(assignment: Assignment, exercises: Iterable[Exercise]) -> Iterator[str]:
    """Yield a warning where only one of numpy's function and its arrays' method is forbidden."""
    for exercise in exercises:
        for entry in exercise.forbid:
            name = entry.rpartition(".")[2]
            pair = [f".{name}", f"numpy.{name}"]
            if entry not in pair or not (hasattr(np, name) and hasattr(np.ndarray, name)):
                continue
            pair.remove(entry)
            if {pair[0], pair[0].partition(".")[0]}.isdisjoint(exercise.forbid):
                yield (
                    f"{assignment.manifest_place(exercise.name)}: {exercise.name} forbids {entry}, "
                    f'but an answer may still use {pair[0]}. Add "{pair[0]}" to its `forbid`.'
                )
