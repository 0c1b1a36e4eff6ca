"""A Python file's top-level statements: which ones others need, and giving a name another."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from ...engine.source.names import imported_paths, names_of
from ...errors import UserError
from ..lines import Lines, joined
from ..scripts.cells import CELL
from ..source import parse

_MUTATORS = ("append", "extend", "insert", "update", "add", "setdefault", "sort", "remove", "pop")

Edit = tuple[int, int, int, str]
"""A line's number, the first and the last byte of a part of it, and the text to put there."""


@dataclass(frozen=True, eq=False)
class Statement:
    """A top-level statement."""

    node: ast.stmt
    numbers: range  # of its lines, with its decorators and the comments just above it
    binds: frozenset[str]
    changes: frozenset[str]  # the names whose values it alters, as `cases.append(1)` does
    reads: frozenset[str]  # these include the fixtures that a test asks for
    aliases: dict[str, str]  # what each name that it imports stands for

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_fixture(self) -> bool:
        return _is_fixture(self.node)

    @property
    def is_test(self) -> bool:
        return getattr(self.node, "name", "").lower().startswith("test") and not self.is_fixture


class Module:
    """A file's lines, and its statements."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.tree = parse(joined(lines), lines[0].path) if lines else ast.Module([], [])
        self.fixtures = {getattr(node, "name", "") for node in self.tree.body if _is_fixture(node)}
        self.statements: list[Statement] = []
        for node in self.tree.body:
            self.statements.append(self._statement(node))

    def _statement(self, node: ast.stmt) -> Statement:
        start = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        above = self.statements[-1].numbers[-1] if self.statements else 0
        while start - 1 > above and _is_remark(self.lines[start - 2].text):
            start -= 1
        names = names_of(ast.unparse(node), node)
        changes = set(names.assigns) if not isinstance(node, ast.FunctionDef) else set()
        if isinstance(node, ast.Expr | ast.For | ast.While):
            changes |= {use[0] for use in names.uses if use[1:2] and use[1] in _MUTATORS}
        arguments = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
        return Statement(
            node=node,
            numbers=range(start, (node.end_lineno or 0) + 1),
            binds=frozenset(names.binds),
            changes=frozenset(changes),
            reads=frozenset(names.reads | (arguments & self.fixtures)),
            aliases=names.aliases,
        )

    @cached_property
    def binders(self) -> dict[str, list[Statement]]:
        """Give the statements that set or alter each name."""
        binders = defaultdict(list)
        for statement in self.statements:
            for name in statement.binds | statement.changes:
                binders[name].append(statement)
        return dict(binders)

    def reach(self, start: Iterable[Statement]) -> set[Statement]:
        """Return the statements, with those that set what they read, and so on."""
        found = list(dict.fromkeys(start))
        for statement in found:
            for name in sorted(statement.reads | {"*"}):
                found += [each for each in self.binders.get(name, ()) if each not in found]
        return set(found)


def _is_remark(text: str) -> bool:
    return text.startswith("#") and not (CELL.match(text) or text.startswith(("###", "# ###")))


def _is_fixture(node: ast.stmt) -> bool:
    return any("fixture" in ast.unparse(each) for each in getattr(node, "decorator_list", ()))


class Namespace:
    """The top-level names of a file that is being put together. The first to come keeps a name."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._meanings: dict[str, object] = {name: object() for name in reserved}
        self._imports: set[str] = set()

    def has(self, statement: Statement) -> bool:
        """Tell whether a statement is an import that would add nothing."""
        return ast.dump(statement.node) in self._imports

    def admit(
        self, statements: Iterable[Statement], suffix: str, own: Collection[str] = ()
    ) -> dict[str, str]:
        """Add the names of some statements, and return a new one for each that is in use.

        The names in `own` were reserved for them. One import is no clash with the same import.
        """
        meanings: dict[str, set[object]] = defaultdict(set)
        mentioned = set[str]()
        statements = list(statements)
        for statement in statements:
            mentioned |= statement.binds | statement.reads
            for name in statement.binds - {"*", *own}:
                meanings[name].add(statement.aliases.get(name) or object())
        renamed = {}
        for name, own_meanings in sorted(meanings.items()):
            new = name
            if name in self._meanings and self._meanings[name] != own_meanings:
                new = f"{name}_{suffix.upper() if name.isupper() else suffix}"
                while new in self._meanings or new in mentioned:
                    new += "_"
                renamed[name] = new
            self._meanings[new] = own_meanings
        unchanged = (s for s in statements if s.is_import and s.binds.isdisjoint(renamed))
        self._imports.update(ast.dump(each.node) for each in unchanged)
        return renamed


def renaming(
    module: Module, statements: Iterable[Statement], names: Mapping[str, str]
) -> Iterator[Edit]:
    """Yield the edits that give top-level names the new ones in `names`."""
    for statement in statements:
        for old in (statement.binds | statement.reads) & names.keys():
            for node in _mentions(statement.node, old, is_fixture=old in module.fixtures):
                yield _rename(module.lines, node, old, names[old])


def _mentions(node: ast.AST, name: str, is_fixture: bool) -> Iterator[ast.AST]:
    """Yield where a statement has a name. A parameter hides it, unless it names a fixture."""
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Name(found) | ast.ClassDef(found) | ast.FunctionDef(found) if found == name:
            yield node
        case ast.arg(found) if found == name and is_fixture:
            yield node
        case ast.Global(found) | ast.Nonlocal(found) if name in found:
            yield node
        case ast.Import() | ast.ImportFrom():
            bound = (each for each, _, _ in imported_paths(node))
            yield from (alias for alias, own in zip(node.names, bound, strict=True) if own == name)
    if isinstance(node, ast.FunctionDef | ast.Lambda) and not is_fixture:
        parameters = (each for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg))
        if any(each.arg == name for each in parameters):
            children = [node.args, *getattr(node, "decorator_list", ())]
    if isinstance(node, ast.ClassDef):  # A method of that name is another thing.
        methods = [c for c in node.body if isinstance(c, ast.FunctionDef) and c.name == name]
        for method in methods:
            yield from (m for m in _mentions(method, name, is_fixture) if m is not method)
        children = [child for child in children if child not in methods]
    for child in children:
        yield from _mentions(child, name, is_fixture)


def _rename(lines: Lines, node: ast.AST, old: str, new: str) -> Edit:
    number: int = getattr(node, "lineno")  # noqa: B009 (ast.AST declares none)
    start: int = getattr(node, "col_offset")  # noqa: B009
    line = lines[number - 1]
    if isinstance(node, ast.alias) and (node.asname or "." not in node.name):
        return number, start, node.end_col_offset or 0, f"{node.name} as {new}"
    found = re.compile(rb"\b%s\b" % re.escape(old.encode())).search(line.text.encode(), start)
    if isinstance(node, ast.alias) or not found:
        raise UserError(
            f"{line.place}: another of the assignments that you take from has a different {old}. "
            "Rename it in one of them."
        )
    return number, found.start(), found.end(), new


def edited(lines: Lines, edits: Iterable[Edit]) -> Lines:
    result = list(lines)
    for number, start, end, text in sorted(set(edits), reverse=True):
        old = result[number - 1].text.encode()
        new = (old[:start] + text.encode() + old[end:]).decode()
        result[number - 1] = result[number - 1]._replace(text=new)
    return tuple(result)


def lines_of(lines: Lines, statements: Iterable[Statement]) -> list[Lines]:
    """Return the lines of some statements, as one block for each run of them."""
    blocks: list[list[int]] = []
    previous = None
    for statement in sorted(statements, key=lambda each: each.numbers[0]):
        is_near = previous and statement.numbers[0] <= previous.numbers[-1] + 1
        if not (is_near or (previous and previous.is_import and statement.is_import)):
            blocks.append([])
        blocks[-1] += [number for number in statement.numbers if number not in blocks[-1]]
        previous = statement
    return [tuple(lines[number - 1] for number in block) for block in blocks]
