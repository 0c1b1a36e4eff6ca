"""Translate the test cells of an otter master notebook, and work out their points."""

import ast
import math
import re
from dataclasses import dataclass
from typing import Any

import yaml
from nbformat import NotebookNode

_BEGIN_CONFIG = re.compile(r'(.\s*=\s*)?"{1,3}\s*#\s*BEGIN\s*TEST\s*CONFIG', re.IGNORECASE)
_END_CONFIG = re.compile(r'"{1,3};?\s*#\s*END\s*TEST\s*CONFIG', re.IGNORECASE)


@dataclass(frozen=True)
class Case:
    """A test cell. `config` has its points and messages, as far as it gives them."""

    number: int
    source: str
    hidden: bool
    config: dict[str, Any]


def read_config(lines: list[str]) -> dict[str, Any]:
    """Read a block of YAML. Raises ValueError if it is no table of settings."""
    try:
        config = yaml.safe_load("\n".join(lines)) or {}
    except yaml.YAMLError as error:
        raise ValueError(f"its YAML cannot be read ({' '.join(str(error).split())})") from None
    if not isinstance(config, dict):
        raise ValueError("its settings must each be a line `key: value`")
    return config


def read_case(number: int, cell: NotebookNode, as_doctest: bool) -> Case:
    """Read a test cell. As a doctest, it expects the output that is saved with it."""
    lines = cell.source.splitlines()
    config = dict[str, Any]()
    if _BEGIN_CONFIG.match(lines[0]):
        end = next((n for n, line in enumerate(lines) if _END_CONFIG.match(line)), len(lines))
        config = read_config(lines[1:end])
        lines = lines[end + 1 :]
    hidden = bool(re.match(r"\s*#.*\bhidden\b", "\n".join(lines), re.IGNORECASE))
    try:
        statements = ast.parse("\n".join(lines)).body
    except SyntaxError as error:
        raise ValueError(f"this test is not plain Python ({error.msg})") from None
    if as_doctest:
        source = "\n".join([*map(_example, statements), _saved_output(cell)]).rstrip("\n")
    elif statements and isinstance(statements[0], ast.FunctionDef):
        source = ast.unparse(statements[0])
    else:
        raise ValueError("with `ok_format: false`, a test must start with a function")
    return Case(
        number=number, source=source, hidden=bool(config.get("hidden", hidden)), config=config
    )


def _example(statement: ast.stmt) -> str:
    for node in ast.walk(statement):  # A hint may name what only the master has imported.
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    return ">>> " + "\n... ".join(filter(None, ast.unparse(statement).split("\n")))


def _saved_output(cell: NotebookNode) -> str:
    outputs = cell.get("outputs", [])
    return "".join(
        "".join(each.get("text", "")) + "".join(each.get("data", {}).get("text/plain", ""))
        for each in outputs
    )


def shadowed(cases: list[Case]) -> list[Case]:
    """List the cases that otter never runs, as a later function of the question has their name."""
    functions = [case for case in cases if case.source.startswith("def ")]
    last = {case.source.partition("(")[0]: case for case in functions}
    return [case for case in functions if case not in last.values()]


def _is_points(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < math.inf


def share_points(total: Any, cases: list[Case]) -> list[float]:
    """Give each case its points, or raise ValueError. Those with none share what is left."""
    own = [case.config.get("points") for case in cases]
    if isinstance(total, dict) and type(total.get("each", 1)) in (int, float):
        total = total.get("each", 1) * len(cases)
    elif isinstance(total, list):
        own = total
        total = None
    numbers = (each for each in (total, *own) if each is not None)
    if len(own) != len(cases) or not all(map(_is_points, numbers)):
        raise ValueError("points must be a number, 0 or more, or a list with one for each test")
    given = sum(filter(None, own))
    if total is None:
        total = given or 1
    if given > total + 1e-9:
        raise ValueError("its tests have more points than the question")
    share = max(total - given, 0) / max(own.count(None), 1)
    return [float(share if points is None else points) for points in own]
