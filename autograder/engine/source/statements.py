"""From cells to top-level statements, each of which compiles alone or is marked as broken."""

import ast
import copy
import hashlib
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from textwrap import dedent

from ...result import Location
from ...spec import VARIABLE
from ...text import shorten
from .names import Names, names_of
from .plan import Wanted
from .read import PYTHON_CELLS, Cell
from .recovery import blocks

_DEFINES = re.compile(r"^\s?(?:async +)?(?:def|class)\s+(\w+)", re.M)
_ASSIGNS = re.compile(r"(\w+(?: *, *\w+)*) *(?::[^=\n]+)?=(?!=) *(\w*)")
_LEADING_INDENT = re.compile(r"(?:[ \t]*\n)*([ \t]+)[^\s#]")
_MAIN_TEST = {"__name__", "__main__"}


@dataclass(eq=False)
class Statement:
    """A piece of top-level source that compiles alone, or else one that has a syntax error."""

    cell: Cell
    line: int
    source: str
    node: ast.stmt | None  # None if it has an error
    names: Names
    guarded: bool = False  # whether it was lifted out of `if __name__ == "__main__":`
    error: tuple[int, str] | None = None  # the line and the text of its syntax error
    imports_helper: bool = False
    unfilled: bool = False  # whether it is a class or a variable as the handout has it

    def place(self, line: int | None = None) -> Location:
        line = line or self.line
        text = self.source.split("\n")[line - self.line].strip()
        return Location(file=self.cell.file, cell=self.cell.number, line=line, text=text)

    @property
    def is_definition(self) -> bool:
        if self.node is None:
            return bool(_DEFINES.search(self.source))
        return isinstance(self.node, ast.FunctionDef | ast.ClassDef)

    @property
    def head(self) -> str:
        """A function's decorators, parameters and docstring, as text that can be compared.

        They are all that matters of a function until it is entered. The text is blank for any other
        statement, and for a generator, whose body decides what a call returns.
        """
        if not isinstance(self.node, ast.FunctionDef) or self.guarded or "yield" in self.source:
            return ""
        bare = copy.copy(self.node)
        bare.name = ""  # The statement's `names` have it.
        bare.body = []
        # A docstring's words would count as mentions of other functions.
        told = hashlib.sha256(ascii(ast.get_docstring(self.node, clean=False)).encode())
        return f"{ast.dump(bare, annotate_fields=False)} {told.hexdigest()}"

    @property
    def raises(self) -> bool:
        """Whether it is a function that ends in `raise NotImplementedError` and never returns."""
        return "NotImplementedError" in self.source and _only_raises(self.node)

    @property
    def is_stub(self) -> bool:
        """Whether it is unfilled, raises NotImplementedError, or is a function with no code."""
        is_empty = isinstance(self.node, ast.FunctionDef) and all(map(_is_blank, self.node.body))
        return self.unfilled or self.raises or is_empty


def is_unfilled(node: ast.stmt | None, answers: dict[str, Wanted]) -> bool:
    """Whether it leaves a variable at `...`, or all that a student is to write of a class."""
    match node:
        case ast.ClassDef(name=name, body=body) if name in answers and answers[name]["methods"]:
            raising = {getattr(method, "name", "") for method in body if _only_raises(method)}
            return raising.issuperset(answers[name]["methods"])
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=value)):
            return value is ... and name in answers and answers[name]["kind"] == VARIABLE
    return False


def _only_raises(node: ast.stmt | None) -> bool:
    return (
        isinstance(node, ast.FunctionDef)
        and isinstance(node.body[-1], ast.Raise)
        and ast.unparse(node.body[-1]).startswith("raise NotImplementedError")
        and not any(isinstance(inner, ast.Return) for inner in ast.walk(node))
    )


def _is_blank(node: ast.stmt) -> bool:
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_text or isinstance(node, ast.Pass)


def parse(cells: list[Cell]) -> list[Statement]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return [statement for cell in cells for statement in _cell(cell)]


def guard_digests(script: str) -> list[str]:
    """Return the digest of each statement under a script's main guard, as `parse` cuts them."""
    tree = _tree(script)
    body = tree.body if isinstance(tree, ast.Module) else []
    guards = [node for node in body if isinstance(node, ast.If) and _is_main_test(node.test)]
    statements = _statements(Cell("", None, script), 1, script.split("\n"), guards, False)
    return [source_digest(each.source) for each in statements if each.guarded]


def source_digest(source: str) -> str:
    """Return a short hash of a statement, whatever an editor has done to the ends of its lines."""
    lines = filter(None, map(str.rstrip, source.split("\n")))
    return hashlib.sha256(ascii(list(lines)).encode()).hexdigest()[:12]


def _cell(cell: Cell) -> Iterator[Statement]:
    text = cell.text
    if cell.number and (indent := _LEADING_INDENT.match(text)):
        # Jupyter runs a cell that is indented as a whole.
        text = re.sub(f"(?m)^{indent[1]}", "", text)
    elif _LEADING_INDENT.match(text):
        text = dedent(text)
    whole = _tree(text)
    parts = [(1, text, whole)] if isinstance(whole, ast.Module) else _parts(text)
    for line, source, tree in parts:
        if isinstance(tree, ast.Module):
            yield from _statements(cell, line, source.split("\n"), tree.body, False)
        else:
            yield _broken(cell, line, source, tree)


def _parts(text: str) -> list[tuple[int, str, ast.Module | SyntaxError]]:
    parts: list[tuple[int, str, ast.Module | SyntaxError]] = []
    for line, source in blocks(text):
        tree = _tree(source)
        if isinstance(tree, SyntaxError) and (cut := (tree.lineno or 1) - 1):
            lines = source.split("\n")
            head = "\n".join(lines[:cut])
            tail = "\n".join(lines[cut:])
            if isinstance(above := _tree(head), ast.Module) and _is_complete(above, tail):
                parts.append((line, head, above))
                line = line + cut
                source = tail
                tree = SyntaxError(tree.msg)
        parts.append((line, source, tree))
    return parts


def _is_complete(above: ast.Module, stray: str) -> bool:
    """Whether a statement had ended before the `stray` lines, which then do not spoil it."""
    last = above.body[-1] if above.body else None
    if isinstance(last, ast.FunctionDef):
        indent = len(stray) - len(stray.lstrip(" \t"))
        tabbed = "\t" in stray[:indent]
        return (
            isinstance(end := last.body[-1], ast.Return) and indent < end.col_offset and not tabbed
        )
    return not hasattr(last, "body")


def _tree(source: str) -> ast.Module | SyntaxError:
    try:
        # Some errors, such as a `return` outside a function, only show when compiling.
        compile(source, "<student>", "exec", dont_inherit=True)
        return ast.parse(source)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError, OverflowError):
        return SyntaxError("this statement is too long or too deeply nested")


def _broken(cell: Cell, first: int, source: str, error: SyntaxError) -> Statement:
    lines = source.rstrip().split("\n")
    index = min(max(error.lineno or 1, 1), len(lines)) - 1
    message = re.sub(r"line (\d+)", lambda m: f"line {int(m[1]) + first - 1}", error.msg)
    meant = set()
    if defined := _DEFINES.search(source):
        meant = {defined[1]}
    elif assigned := _ASSIGNS.match(source):
        meant = set(re.findall(r"\w+", assigned[1])) - {assigned[2]}
    return Statement(
        cell=cell,
        line=first,
        source=source,
        node=None,
        names=Names(meant),
        error=(first + index, shorten(message).rstrip(".")),
    )


def _statements(
    cell: Cell, first: int, lines: list[str], body: Sequence[ast.stmt], guarded: bool
) -> Iterator[Statement]:
    for node in body:
        if isinstance(node, ast.If) and _is_main_test(node.test) and not node.orelse:
            yield from _statements(cell, first, lines, node.body, True)
            continue
        if isinstance(node, ast.Try):
            # A package that is missing only here must not cost the imports that follow it.
            imports = [part for part in node.body if isinstance(part, ast.Import | ast.ImportFrom)]
            yield from _statements(cell, first, lines, imports[1:], guarded)
        if code := _exported_magic(node):
            yield from _cell(replace(cell, text="\n" * (first + node.lineno - 2) + code))
            continue
        for part, line, source in _pieces(node, lines):
            yield Statement(
                cell=cell,
                line=first + line - 1,
                source=source,
                node=part,
                names=names_of(source, part),
                guarded=guarded,
            )


def _exported_magic(node: ast.stmt) -> str:
    """The code of a `%%time` cell or the like, which an export to a script puts in a string."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic" | "run_line_magic"), arguments)):
            match arguments:
                case [ast.Constant(magic), *_, ast.Constant(str(code))] if magic in PYTHON_CELLS:
                    return code
    return ""


def _is_main_test(test: ast.expr) -> bool:
    if not isinstance(test, ast.Compare) or not isinstance(test.ops[0], ast.Eq):
        return False
    sides = (test.left, *test.comparators)
    return {getattr(side, "id", getattr(side, "value", None)) for side in sides} == _MAIN_TEST


def _pieces(node: ast.stmt, lines: list[str]) -> Iterator[tuple[ast.stmt, int, str]]:
    """A statement's source. An import of several names is split, so that each stands alone."""
    if isinstance(node, ast.Import | ast.ImportFrom) and len(node.names) > 1:
        for alias in node.names:
            single = type(node)(**{**dict(ast.iter_fields(node)), "names": [alias]})
            yield single, node.lineno, ast.unparse(single)
        return
    start = node.lineno
    if decorators := getattr(node, "decorator_list", None):
        start = decorators[0].lineno
        while start > 1 and not lines[start - 1].lstrip().startswith("@"):
            start -= 1
    own = lines[start - 1 : node.end_lineno]
    # Columns count bytes of UTF-8.
    own[-1] = own[-1].encode()[: node.end_col_offset].decode()
    if not hasattr(node, "body") and not isinstance(node, ast.Match):
        own[0] = own[0].encode()[node.col_offset :].decode()
    elif node.col_offset:
        own = ["if True:", *own]
        start = start - 1
    yield node, start, "\n".join(own)
