"""What a statement or a function does with names, and which objects an expression may share."""

import ast
from dataclasses import dataclass, field

ANY = "*"
"""Read: a name that is computed at run time. Bound: whatever a star import or `exec` brings."""
SETTINGS = "<settings>"
"""The interpreter's own state, which every answer depends on."""
SEED = "<seed>"
"""The seed of `random` and `np.random`."""

_VIEW_METHODS = {"get", "items", "ravel", "reshape", "setdefault", "transpose", "values", "view"}
_VIEW_FUNCTIONS = {"asarray", "enumerate", "getattr", "iter", "ravel", "reshape", "reversed", "zip"}


@dataclass(frozen=True)
class Call:
    """`name(...)`, or `receiver.name(...)`. An argument is the names whose objects it may be."""

    name: str
    receiver: frozenset[str] | None
    arguments: tuple[frozenset[str], ...]
    keywords: dict[str | None, frozenset[str]]
    discarded: bool = False
    decorates: bool = False
    deep: bool = False


@dataclass(frozen=True)
class Link:
    """`name` may now be (part of) an object of `views`, and may contain those of `holds`."""

    name: str
    views: frozenset[str]
    holds: frozenset[str]


@dataclass(frozen=True)
class Import:
    """`import module`, or `from module import member`, which binds `name`."""

    module: str
    member: str | None
    name: str
    level: int = 0


@dataclass(eq=False)
class Facts:
    """One scope: a top-level statement, or a function with all that is nested in it.

    `reads` are looked up as it runs, and `later` when a function that it makes is called.
    It may bind `binds`, and is certain to have bound `sure`. `changes` maps each name whose object
    it alters in place to whether the change is to something inside that object.
    """

    reads: set[str] = field(default_factory=set)
    later: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    sure: set[str] = field(default_factory=set)
    changes: dict[str, bool] = field(default_factory=dict)
    calls: list[Call] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    functions: list[tuple[str, "Function"]] = field(default_factory=list)
    methods: list[tuple[str, "Function"]] = field(default_factory=list)
    uses: set[tuple[str, str]] = field(default_factory=set)
    """(name, attribute) for each use of a name; the attribute is ANY for the name by itself."""
    strings: set[str] = field(default_factory=set)
    tested: set[str] = field(default_factory=set)
    declared_global: set[str] = field(default_factory=set)
    declared_nonlocal: set[str] = field(default_factory=set)
    returns: bool = False


@dataclass(frozen=True, eq=False)
class Function:
    """A function's own names, and what its body does."""

    parameters: tuple[str, ...]
    local: frozenset[str]
    body: Facts

    def outside(self, names: frozenset[str] | set[str]) -> set[str]:
        """The parameters and outer names whose objects `names` may stand for in the body."""
        found, queue = set(names), list(names)
        while queue:
            name = queue.pop()
            for link in self.body.links:
                if link.name == name:
                    queue += link.views - found
                    found |= link.views
        return {name for name in found if name in self.parameters or name not in self.local}


def views(node: ast.AST) -> frozenset[str]:
    """The names whose objects the value of `node` may be, or be a part of."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Starred | ast.NamedExpr):
        node = node.value
    if isinstance(node, ast.Name):
        return frozenset([node.id])
    parts: list[ast.expr] = []
    if isinstance(node, ast.IfExp):
        parts = [node.body, node.orelse]
    elif isinstance(node, ast.BoolOp):
        parts = node.values
    elif isinstance(node, ast.Call):
        if isinstance(node.func, ast.Attribute) and node.func.attr in _VIEW_METHODS:
            parts = [node.func.value]
        if last_name(node.func) in _VIEW_FUNCTIONS:
            parts = parts + node.args
    return frozenset().union(*map(views, parts))


def holds(node: ast.AST) -> frozenset[str]:
    """The names whose objects the value of `node` may keep a reference to."""
    if isinstance(node, ast.List | ast.Tuple | ast.Set):
        parts = node.elts
    elif isinstance(node, ast.Dict):
        parts = node.values
    elif isinstance(node, ast.Call):
        parts = [*node.args, *(keyword.value for keyword in node.keywords)]
    else:
        return views(node)
    return views(node).union(*map(holds, parts))


def last_name(node: ast.AST) -> str:
    """`c` of `a.b.c`; empty for what is neither a name nor an attribute."""
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")
