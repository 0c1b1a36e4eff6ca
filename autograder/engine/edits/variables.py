"""Where a function's or a class's variables come from, and how alike two expressions are."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

Traits = frozenset[tuple[str, int]]
"""An expression's operators, functions, numbers and parameters. Each repeat has its own number."""

# These change no value, and so say nothing of what an expression is for.
_CONVERSIONS = {"array", "asarray", "float", "list", "copy", "astype"}
_MOST_REPEATS = 3


class Definition(NamedTuple):
    """One place at which a variable gets a value, or is added to."""

    line: int
    value: ast.expr
    reads: set[str]  # the variables in the value
    way: str  # "=" if the variable is just that value; otherwise a word for how it follows from it
    item: int | None = None  # which item of the value it is, if that is unpacked


def variable_of(node: ast.AST) -> str:
    """The text of a name or of an attribute of `self`; empty for anything else."""
    match node:
        case ast.Name(name) if name != "self":
            return name
        case ast.Attribute(ast.Name("self"), name):
            return f"self.{name}"
    return ""


def read_in(*nodes: ast.AST) -> set[str]:
    """The variables that some code reads."""
    inner = (each for node in nodes for each in ast.walk(node))
    loads = (each for each in inner if isinstance(getattr(each, "ctx", None), ast.Load))
    return set(map(variable_of, loads)) - {""}


def is_length(node: ast.expr) -> bool:
    """Whether a value only measures an array."""
    match node:
        case ast.Call(ast.Name("len")) | ast.Attribute(attr="shape" | "size"):
            return True
        case ast.Subscript(ast.Attribute(attr="shape")):
            return True
    return False


def likeness(first: Traits, second: Traits) -> float:
    """The share of their traits that two expressions have in common, from 0 to 1."""
    return 2 * len(first & second) / (len(first) + len(second) or 1)


class Variables:
    """The variables of one top-level statement."""

    def __init__(self, tree: ast.AST) -> None:
        self.parameters = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        self.definitions: dict[str, list[Definition]] = defaultdict(list)
        for node in ast.walk(tree):
            for name, definition in _definitions(node):
                self.definitions[name].append(definition)
        # Those that count something, by which a sum is often to be divided.
        self.counts = {
            name
            for name, own in self.definitions.items()
            if any(is_length(each.value) and each.way == "=" for each in own)
        }
        self._tallies: dict[ast.AST | str, Counter[str]] = {}
        self._traits: dict[ast.AST | str, Traits] = {}

    def only_definition(self, name: str) -> Definition | None:
        """The assignment that gives a variable its one value, if there is such."""
        own = self.definitions.get(name, [])
        return own[0] if len(own) == 1 and own[0].way == "=" else None

    def behind(self, names: set[str], line: int) -> set[str]:
        """Some variables, with all that they are worked out from on other lines than `line`."""
        found = set(names)
        due = list(names)
        while due:
            for each in self.definitions.get(due.pop(), []):
                if each.line != line:
                    due += each.reads - found
                    found |= each.reads
        return found

    def traits(self, of: ast.AST | str) -> Traits:
        """The traits of an expression or a variable, and of all that it is worked out from."""
        if of not in self._traits:
            counts = self._tally(of).items()
            self._traits[of] = frozenset(
                (word, n) for word, times in counts for n in range(min(times, _MOST_REPEATS))
            )
        return self._traits[of]

    def _tally(self, of: ast.AST | str) -> Counter[str]:
        if of not in self._tallies:
            self._tallies[of] = Counter()  # A variable may be worked out from itself.
            self._tallies[of] = self._of_name(of) if isinstance(of, str) else self._of_node(of)
        return self._tallies[of]

    def _of_name(self, name: str) -> Counter[str]:
        if name in self.parameters or name not in self.definitions:
            return Counter([name])
        counts: Counter[str] = Counter()
        for each in self.definitions[name]:
            counts.update(self._tally(each.value))
            counts.update([each.way] if each.way != "=" else [])
            counts.update([f"item {each.item}"] if each.item is not None else [])
        return counts

    def _of_node(self, node: ast.AST) -> Counter[str]:
        if name := variable_of(node):
            return self._tally(name)
        counts = Counter(_words(node))
        for child in ast.iter_child_nodes(node):
            is_module = isinstance(child, ast.Name) and child.id in ("np", "math", "numpy")
            if not (is_module or (isinstance(child, ast.Name) and child.id in _CONVERSIONS)):
                counts.update(self._tally(child))
        return counts


def _words(node: ast.AST) -> list[str]:
    match node:
        case ast.Constant(int() | float() as value) if abs(value) < 1e15:
            return [f"{value:g}"]
        case ast.Constant(value):
            return [ascii(value)]
        case ast.Attribute(attr=name) | ast.keyword(arg=str(name)) if name not in _CONVERSIONS:
            return [name]
        case ast.operator() | ast.cmpop() | ast.unaryop() | ast.boolop() | ast.Subscript():
            return [type(node).__name__]
    return []


def _definitions(node: ast.AST) -> Iterator[tuple[str, Definition]]:
    match node:
        case ast.Assign(targets, value):
            for target in targets:
                yield from _bound(target, value, "=")
        case ast.AugAssign(target, op, value):
            yield from _bound(target, value, type(op).__name__)
        case ast.For(target, value) | ast.comprehension(target, value):
            yield from _bound(target, value, "each")
        case ast.Call(ast.Attribute(target, "append" | "extend"), [value]):
            yield from _bound(target, value, "entry")


def _bound(target: ast.expr, value: ast.expr, way: str) -> Iterator[tuple[str, Definition]]:
    match target, value:
        case ast.Tuple(names), ast.Tuple(values) if len(names) == len(values) and way == "=":
            for name, own in zip(names, values, strict=True):
                yield from _bound(name, own, way)
        case ast.Tuple(names), _:
            for item, name in enumerate(names):
                for variable, definition in _bound(name, value, way):
                    yield variable, definition._replace(item=item)
        case ast.Subscript(whole), _:
            yield from _bound(whole, value, "entry")
        case _ if variable := variable_of(target):
            yield (
                variable,
                Definition(line=target.lineno, value=value, reads=read_in(value), way=way),
            )
