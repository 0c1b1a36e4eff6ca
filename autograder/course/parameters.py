"""An assignment's variants: drawing their values, and putting those into its script."""

import ast
import hashlib
import json
import traceback
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..errors import UserError
from ..text import shorten
from ..variants import Values, fill, parameter_lines
from .lines import Line, Lines, joined
from .scripts.cells import Cell, cells_of
from .source import fault, parse, read_text

VARIANTS = "variants.py"
TAG = "parameters"
CELL_HEAD = f'# %% tags=["{TAG}"]'
# A draw that repeats an earlier variant is made again, up to this often.
_REDRAWS = 50
_PLAIN = "numbers, texts, True, False, None, and lists or dicts of those"


def parameter_cells(lines: Lines, tree: ast.Module) -> dict[Cell, dict[str, ast.stmt]]:
    """Find the parameters cells of a script, each with the statement that sets each name."""
    found: dict[Cell, dict[str, ast.stmt]] = {}
    for cell in (each for each in cells_of(lines, tree) if each.has_tag(TAG)):
        found[cell] = {}
        for node in (each for each in tree.body if each.lineno in cell.numbers):
            match node:
                case ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)):
                    found[cell][name] = node
                case _:
                    raise UserError(
                        f"{lines[node.lineno - 1].place}: the parameters cell may hold only lines "
                        "such as `p = 0.25`. Move this statement to the next cell."
                    )
    return found


def draw_variants(path: Path, count: int, names: set[str]) -> tuple[Values, ...]:
    """Call `parameters` in the file at `path`, for the `names` that the script's cell sets.

    No secret plays a part, so every machine that has the folder draws the same values.
    """
    if not path.exists():
        raise UserError(
            f"{path} is missing. Write `def parameters(rng):` there, which returns a dict of "
            "values, or remove `variants` from assignment.toml."
        )
    variants = tuple(map(json.loads, _drawn(path, read_text(path), count)))
    for values in variants:
        if unknown := sorted(values.keys() - names):
            raise UserError(
                f"{path}: parameters() gives {unknown[0]}, which the script does not set in its "
                f"cell `{CELL_HEAD}`. Add a line `{unknown[0]} = ...` with any value to that cell."
            )
        if lacking := sorted(names - values.keys()):
            raise UserError(
                f"{path}: parameters() gives no {lacking[0]}, which the script's parameters cell "
                "sets. Return it, or move it to another cell."
            )
    return variants


@lru_cache(maxsize=64)
def _drawn(path: Path, source: str, count: int) -> tuple[str, ...]:
    import numpy as np

    namespace: dict[str, Any] = {"__name__": path.stem, "__file__": str(path)}
    code = compile(parse(source, path), str(path), "exec")
    _guarded(path, lambda: exec(code, namespace))
    if not callable(parameters := namespace.get("parameters")):
        raise UserError(f"{path} has no function `parameters(rng)`. Add one that returns a dict.")
    seed = int.from_bytes(hashlib.sha256(path.parent.name.encode()).digest(), "big")

    def draw(number: int, attempt: int) -> str:
        rng = np.random.default_rng([seed, number, attempt])
        return _as_json(path, _guarded(path, lambda: parameters(rng)))

    drawn: list[str] = []
    for number in range(count):
        if draw(number, 0) != draw(number, 0):
            raise UserError(
                f"{path}: parameters() gives other values each time. Draw all of them from `rng`."
            )
        tries = (draw(number, attempt) for attempt in range(_REDRAWS))
        drawn.append(next((each for each in tries if each not in drawn), draw(number, 0)))
    return tuple(drawn)


def _guarded(path: Path, call: Callable[[], Any]) -> Any:
    try:
        return call()
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = next((f.lineno for f in reversed(frames) if f.filename == str(path)), None)
        message = f"{type(error).__name__}: {shorten(str(error))}. Correct `parameters(rng)`."
        raise fault(path, line or 1, message) from None


def _as_json(path: Path, values: object) -> str:
    """numpy's numbers and arrays become Python's numbers and lists, and a tuple a list."""
    if not isinstance(values, dict) or not values:
        given = shorten(repr(values), 60)
        raise UserError(f'{path}: parameters() returned {given}. Return a dict, as in {{"p": p}}.')
    for name, value in values.items():
        try:
            plain = json.loads(json.dumps(value, default=lambda v: v.tolist(), allow_nan=False))
        except (AttributeError, TypeError, ValueError):
            given = shorten(repr(value), 60)
            raise UserError(f"{path}: {name} is {given}. Use only finite {_PLAIN}.") from None
        if _keys(plain) != _keys(value):
            raise UserError(f"{path}: {name} has a key that is no text. Use a list of pairs.")
    return json.dumps(values, default=lambda value: value.tolist())


def _keys(value: object) -> list[object]:
    if isinstance(value, dict):
        return [*value, *_keys(list(value.values()))]
    return [k for each in value for k in _keys(each)] if isinstance(value, list | tuple) else []


def with_variant(lines: Lines, number: int, values: Values) -> Lines:
    """Put a variant's values into a script's parameters cells, comments and docstrings."""
    tree = parse(joined(lines), lines[0].path)
    prose = _prose(lines, tree)
    new = {n: _filled(line, values, n in prose) for n, line in enumerate(lines, 1)}
    for cell, statements in parameter_cells(lines, tree).items():
        heading, *settings = parameter_lines(number, {name: values[name] for name in statements})
        new[cell.numbers[0]] = cell.lines[0].beside(cell.head, heading)
        for node in statements.values():
            new |= dict.fromkeys(range(node.lineno, (node.end_lineno or 0) + 1), ())
        for node, setting in zip(statements.values(), settings, strict=True):
            last = lines[(node.end_lineno or 0) - 1]
            rest = last.text.encode()[node.end_col_offset :].decode()
            comment = rest if rest.lstrip().startswith("#") else ""
            new[node.lineno] += last.beside(setting + comment)
    return tuple(line for own in new.values() for line in own)


def _prose(lines: Lines, tree: ast.Module) -> set[int]:
    """Number the lines that are for people. In code, an f-string may double its braces."""
    numbers = {n for n, line in enumerate(lines, 1) if line.text.lstrip().startswith("#")}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            numbers.update(range(node.body[0].lineno, (node.body[0].end_lineno or 0) + 1))
    return numbers


def _filled(line: Line, values: Values, is_prose: bool) -> Lines:
    if not is_prose:
        return (line,)
    if line.text.lstrip().startswith("#"):
        return line.beside(*fill(line.text, values).replace("\n", "\n# ").split("\n"))
    escaped = {n: str(v).replace("\\", "\\\\").replace('"', '\\"') for n, v in values.items()}
    return line.beside(*fill(line.text, escaped).split("\n"))
