"""Solution markers: finding them, refusing doubtful ones, and cutting the answers out."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

from ...engine.source.names import names_of
from ...spec import CLASS, FUNCTION, PLOT, VARIABLE, Question
from ..source import fault, parse
from .answer_cells import AnswerCell, answer_cell, in_text_cell
from .cells import CELL

BEGIN = "### BEGIN SOLUTION"
END = "### END SOLUTION"
PLACEHOLDER = "raise NotImplementedError  # Replace this line with your answer."
BLANK = "...  # Replace the dots with your answer."
_HEADS = {FUNCTION: "def %s(...)", PLOT: "def %s(...)", CLASS: "class %s", VARIABLE: "%s = ..."}


@dataclass(frozen=True)
class Region:
    """The part of a script between a pair of solution markers.

    One that is in no function, assigns no exercise and is not written holds helpers of the model
    answer, and leaves no trace in the stub.
    """

    begin: int  # the line of the first marker, counted from 1
    end: int
    indent: str
    functions: tuple[str, ...]  # leads to the function or method around it, as ("Model", "fit")
    variables: tuple[str, ...]  # the exercises that it assigns, if it is in no function
    written: AnswerCell | None = None  # whether it holds the model answer to a question

    def __contains__(self, line: int) -> bool:
        return self.begin < line < self.end

    @property
    def placeholder(self) -> list[str]:
        """The lines that students get in its place."""
        if self.written:
            return self.written.placeholder
        if self.functions:
            return [self.indent + PLACEHOLDER]
        return [f"{name} = {BLANK}" for name in self.variables]


def find_regions(
    source: str, path: Path, kinds: Mapping[str, str], questions: Sequence[Question] = ()
) -> tuple[Region, ...]:
    """Find every region, provided that each exercise has one and that the stub is valid Python.

    `kinds` gives the kind of each exercise.
    """
    lines = source.split("\n")
    pairs = list(_pairs(lines, path))
    tree = parse(source, path)
    regions = tuple(
        Region(
            begin=begin,
            end=end,
            indent="",
            functions=(),
            variables=(),
            written=answer_cell(lines, begin, end, questions, path),
        )
        if in_text_cell(lines, begin, end)
        else _region(begin, end, tree, lines, path, kinds)
        for begin, end in pairs
    )
    for name, kind in kinds.items():
        found = [node for node in tree.body if defines(node, name, kind)]
        if not found:
            message = f"the exercise {name} is missing. Add a top-level `{_HEADS[kind] % name}`."
            raise fault(path, source.rstrip().count("\n") + 1, message)
        if kind == VARIABLE:
            _check_variable(name, found, regions, path)
        elif len(found) > 1:
            raise fault(path, found[1].lineno, f"{name} is defined twice. Keep one definition.")
        elif not any(region.functions[:1] == (name,) for region in regions):
            body = "a method's body" if kind == CLASS else "its body"
            message = f"{name} has no solution markers. Put {BEGIN} and {END} around {body}."
            raise fault(path, found[0].lineno, message)
    if not _is_python(strip_solutions(source, regions)):
        stubs = (strip_solutions(source, regions[: index + 1]) for index in range(len(regions)))
        first = next(index for index, stub in enumerate(stubs) if not _is_python(stub))
        message = "the file is not valid Python without this region. Mark whole statements."
        raise fault(path, regions[first].begin, message)
    return regions


def _is_python(source: str) -> bool:
    try:
        ast.parse(source)
    except SyntaxError:
        return False
    return True


def strip_solutions(source: str, regions: Iterable[Region]) -> str:
    """Return the student's version."""
    lines = source.split("\n")
    for region in reversed(list(regions)):
        lines[region.begin - 1 : region.end] = region.placeholder
    return "\n".join(lines)


def strip_markers(source: str) -> str:
    """Return the solved version, as students see it after the deadline."""
    return "\n".join(line for line in source.split("\n") if _marker(line) not in (BEGIN, END))


def defined_in(source: str, path: Path, kinds: Mapping[str, str]) -> set[str]:
    """Those of the exercises that a script defines."""
    body = parse(source, path).body
    return {name for name in kinds if any(defines(node, name, kinds[name]) for node in body)}


def _marker(line: str) -> str:
    """The line as a marker would read. In a text cell, one may have another `#` before it."""
    return line.strip().removeprefix("# ") if line.startswith("# #") else line.strip()


def _pairs(lines: list[str], path: Path) -> Iterator[tuple[int, int]]:
    opened = None
    for number, line in enumerate(lines, 1):
        if _marker(line) == BEGIN:
            if opened:
                message = f"markers cannot nest. Close the region of line {opened} with {END}."
                raise fault(path, number, message)
            opened = number
        elif _marker(line) == END:
            if not opened:
                raise fault(path, number, f"this closes nothing. Add {BEGIN} above, or delete it.")
            yield opened, number
            opened = None
        elif _resembles_marker(line):
            message = f"misspelt marker. Write exactly {BEGIN} or {END}, alone on its line."
            raise fault(path, number, message)
        elif opened and CELL.match(line):
            break
    if opened:
        raise fault(path, opened, f"this region is never closed. Add {END} in the same cell.")


def _resembles_marker(line: str) -> bool:
    """Tell whether a line may be a misspelt marker.

    Err towards refusing: a marker that went unnoticed would publish the answer.
    """
    if "#" not in line:
        return False
    comment = line.partition("#")[2]
    if re.search(
        r"(BEGIN|END)[\W_]*(SOLUTION|HIDDEN)|^[#\s]*(BEGIN|END|SOLUTION)( [A-Z]+)?\s*$", comment
    ):
        return True
    words = re.findall("[A-Z]+", comment.upper())
    if len(words) > 3:
        return False
    spellings = [
        spelling
        for verb in ("BEGIN", "START", "END", "ENDOF", "STOP")
        for spelling in (f"{verb}SOLUTION", f"SOLUTION{verb}")
    ]
    # Prose such as "the solution" is close too, so lower case must be closer.
    cutoff = 0.75 if comment.isupper() else 0.9
    return bool(get_close_matches("".join(words), spellings, cutoff=cutoff))


def _region(
    begin: int, end: int, tree: ast.Module, lines: list[str], path: Path, kinds: Mapping[str, str]
) -> Region:
    near = [node for node in tree.body if node.lineno < end and begin < (node.end_lineno or 0)]
    statements = [node for top in near for node in ast.walk(top) if isinstance(node, ast.stmt)]
    inside = [node for node in statements if begin < node.lineno < end]
    if not inside:
        message = (
            "this region holds no statement. Put the answer in it; a written one goes in a "
            "`# %% [markdown]` cell, with `# ` before each line."
        )
        raise fault(path, begin, message)
    first = min(inside, key=lambda node: (node.lineno, node.col_offset))
    if any((n.end_lineno or 0) > end or n.col_offset < first.col_offset for n in inside):
        message = "this region cuts across blocks. Put both markers in one block of one function."
        raise fault(path, begin, message)
    # ast.walk comes to a statement before those inside it.
    around = [node for node in statements if node.lineno < begin < (node.end_lineno or 0)]
    scopes = list(takewhile(lambda node: isinstance(node, ast.ClassDef), around))
    functions: tuple[str, ...] = ()
    if around[len(scopes) :] and isinstance(function := around[len(scopes)], ast.FunctionDef):
        functions = (*(getattr(scope, "name", "") for scope in scopes), function.name)
    elif scopes and kinds.get(getattr(scopes[0], "name", "")) == CLASS:
        message = "put these markers inside a method. To hide a helper, mark it outside the class."
        raise fault(path, begin, message)
    own = [node for node in tree.body if begin < node.lineno < end]
    variables = (name for name, kind in kinds.items() if kind == VARIABLE)
    assigned = tuple(name for name in variables if any(defines(n, name, VARIABLE) for n in own))
    line = lines[first.lineno - 1]
    return Region(
        begin=begin,
        end=end,
        indent=line[: len(line) - len(line.lstrip())],
        functions=functions,
        variables=assigned,
    )


def defines(node: ast.stmt, name: str, kind: str) -> bool:
    """Tell whether a top-level statement defines the exercise `name`, which is of this kind."""
    if kind == VARIABLE:
        return name in _bound_by(node)
    if kind == CLASS:
        return isinstance(node, ast.ClassDef) and node.name == name
    return isinstance(node, ast.FunctionDef) and node.name == name


@lru_cache(maxsize=1024)
def _bound_by(node: ast.stmt) -> set[str]:
    return names_of(ast.unparse(node), node).binds


def _check_variable(
    name: str, assignments: list[ast.stmt], regions: tuple[Region, ...], path: Path
) -> None:
    """Refuse a statement that sets the variable outside its region, and may give it away."""
    own = next((region for region in regions if name in region.variables), ())
    for node in assignments:
        if node.lineno not in own:
            message = (
                f"put each statement that assigns {name} between one pair of {BEGIN} and {END}, "
                "with no indentation."
            )
            raise fault(path, node.lineno, message)
