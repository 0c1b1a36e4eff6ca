"""The surroundings of an expression: its text, its parent and the variables that it may use."""

import ast
from collections.abc import Iterator

from .variables import Variables, read_in, variable_of

ATOMS = ast.Name | ast.Call | ast.Attribute | ast.Subscript | ast.List | ast.ListComp
_LOOSE = ast.Assign | ast.AugAssign | ast.Return | ast.keyword | ast.If | ast.While | ast.For


class Context:
    """A function or a statement, in a source whose lines begin at `starts`.

    `variables` are those of the whole source, so a method knows what the others set on `self`.
    """

    def __init__(
        self, scope: ast.stmt, source: bytes, starts: list[int], variables: Variables
    ) -> None:
        self.variables = variables
        self.attributes = [name for name in variables.definitions if name.startswith("self.")]
        self.scope = scope
        self.source = source
        self.starts = starts
        nodes = list(ast.walk(scope))
        self.parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
        self.parameters = [node.arg for node in nodes if isinstance(node, ast.arg)]
        self._bound = dict.fromkeys(self.parameters, 0)
        for node in nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self._bound[node.id] = min(node.lineno, self._bound.get(node.id, node.lineno))
        self.texts = {
            n.value
            for n in self.expressions()
            if isinstance(n, ast.Constant) and isinstance(n.value, str)
        }
        read = read_in(scope)
        self.unread = [
            name for name in self._bound if name not in read and name not in ("_", "self")
        ]

    def names(self, node: ast.expr) -> list[str]:
        """The variables that may have a value at `node`, but for generators."""
        last = node.end_lineno or node.lineno
        own = [name for name, line in self._bound.items() if line <= last]
        return [name for name in own + self.attributes if name not in ("_", "self", "rng")]

    def set_before(self, node: ast.expr) -> list[str]:
        """The variables that an earlier line has set, and the attributes of `self`."""
        return [name for name, line in self._bound.items() if line < node.lineno] + self.attributes

    def read_beside(self, node: ast.expr) -> set[str]:
        """The variables that the rest of an expression's statement reads."""
        names: set[str] = set()
        inner: ast.AST = node
        while not isinstance(inner, ast.stmt):
            outer = self.parents[inner]
            others = (each for each in ast.iter_child_nodes(outer) if each is not inner)
            names |= read_in(*(each for each in others if not isinstance(each, ast.stmt)))
            inner = outer
        return names

    def parts(self, node: ast.AST) -> Iterator[ast.expr]:
        """The largest expressions within one, as `expressions` has them."""
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr) and self._is_used(child):
                yield child
            elif not (variable_of(child) or isinstance(child, ast.JoinedStr)):
                yield from self.parts(child)

    def _is_used(self, node: ast.expr) -> bool:
        parent = self.parents.get(node)
        is_callee = isinstance(parent, ast.Call) and parent.func is node
        is_owner = isinstance(parent, ast.Attribute) and not self.is_value(node)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        is_self = isinstance(node, ast.Name) and node.id == "self"
        return is_read and not (is_callee or is_owner or is_self)

    def expressions(self, node: ast.AST | None = None) -> Iterator[ast.expr]:
        """Those whose values the code uses: no callees, hints, docstrings or messages."""
        node = node or self.scope
        match node:
            case (
                ast.Expr(ast.Constant() | ast.Call(ast.Name("print")))
                | ast.Raise()
                | ast.Assert()
                | ast.JoinedStr()
                | ast.arg()
            ):
                return
        if isinstance(node, ast.expr) and self._is_used(node):
            yield node
        for child in ast.iter_child_nodes(node):
            if child is not getattr(node, "returns", None):
                yield from self.expressions(child)

    def is_value(self, node: ast.AST) -> bool:
        """Whether what stands before a dot is more than a module."""
        while isinstance(node, ast.Attribute):
            node = node.value
        return not isinstance(node, ast.Name) or (node.id in self._bound and node.id != "rng")

    def span(self, node: ast.expr | ast.stmt | ast.keyword) -> tuple[int, int]:
        end = self.starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)
        return self.starts[node.lineno - 1] + node.col_offset, end

    def text(self, node: ast.expr | ast.stmt | ast.keyword) -> str:
        return self.source[slice(*self.span(node))].decode()

    def operand(self, node: ast.expr) -> str:
        """Its text, in brackets unless any operator may stand beside it."""
        is_number = isinstance(node, ast.Constant) and not isinstance(node.value, str)
        return self.text(node) if is_number or isinstance(node, ATOMS) else f"({self.text(node)})"

    def fitted(self, node: ast.expr, text: str) -> str:
        """New text for `node`, in brackets where its place needs them."""
        parent = self.parents[node]
        is_argument = isinstance(parent, ast.Call) and not isinstance(node, ast.GeneratorExp)
        is_index = isinstance(node, ast.Slice) or (
            isinstance(parent, ast.Subscript) and parent.slice is node
        )
        free = (
            is_argument or isinstance(parent, _LOOSE | ast.Slice | ast.Tuple) or text.isidentifier()
        )
        return text if is_index or (free and "\n" not in text) else f"({text})"
