"""Collect the Facts of a statement, by Python's own rules of scope."""

import ast
import re
from collections.abc import Iterable
from typing import Any

from .facts import ANY, SEED, SETTINGS, Call, Facts, Function, Import, Link, holds, last_name, views

_SETTERS = {"setrecursionlimit", "set_int_max_str_digits", "setcontext"}
_NAMESPACES = {"globals", "locals", "vars"}
_NONE: frozenset[str] = frozenset()
_Definition = ast.FunctionDef | ast.AsyncFunctionDef


def analyse(node: ast.stmt, annotations: bool) -> Facts:
    """`annotations` says whether they are evaluated."""
    scope = _Scope(annotations)
    try:
        scope.visit(node)
    except RecursionError:
        # Too deep to follow, so assume that it reads every name in it.
        names = [n for n in ast.walk(node) if isinstance(n, ast.Name)]
        scope.facts.reads |= {n.id for n in names}
        scope.facts.later |= {n.id for n in names}
        scope.facts.binds |= {n.id for n in names if isinstance(n.ctx, ast.Store)}
        if isinstance(node, _Definition | ast.ClassDef):
            scope.bind(node.name)
    return scope.facts


def _is_namespace(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and not node.args and last_name(node.func) in _NAMESPACES


class _Scope:
    """Visits in the order of execution, so that a name bound first does not count as read."""

    def __init__(self, annotations: bool, in_function: bool = False) -> None:
        self.facts, self.annotations, self.in_function = Facts(), annotations, in_function

    def visit(self, node: Any) -> None:
        if handler := _HANDLERS.get(type(node)):
            handler(self, node)
        elif isinstance(node, list):
            for item in node:
                self.visit(item)
        elif isinstance(node, ast.AST):
            for name in node._fields:
                self.visit(getattr(node, name, None))

    def read(self, name: str, attribute: str = ANY) -> None:
        self.facts.uses.add((name, attribute))
        if name not in self.facts.sure:
            self.facts.reads.add(name)

    def bind(self, name: str) -> None:
        self.facts.binds.add(name)
        self.facts.sure.add(name)

    def change(self, node: ast.expr) -> None:
        for name in views(node):
            self.facts.changes[name] = self.facts.changes.get(name) or type(node) is not ast.Name
        if _is_namespace(node):
            self.facts.binds.add(ANY)
        elif isinstance(node, ast.Call) and last_name(node.func) == "getcontext":
            self.facts.changes[SETTINGS] = False

    def assign(self, target: ast.expr, viewed: frozenset[str], held: frozenset[str]) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            for element in target.elts:
                self.assign(element, viewed | held, _NONE)
            return
        self.visit(target)
        if not isinstance(target, ast.Name):
            viewed, held = _NONE, viewed | held
        if viewed or held:
            self.facts.links += [Link(name, viewed, held) for name in views(target)]

    def branches(self, *branches: Iterable[Any]) -> None:
        before, after = self.facts.sure, []
        for branch in branches:
            self.facts.sure = set(before)
            self.visit(list(branch))
            after.append(self.facts.sure)
        self.facts.sure = set.intersection(*after)

    def absorb(self, inner: Facts, local: frozenset[str], runs: bool) -> None:
        """Take over what a nested scope does to the names that are not its own."""
        facts = self.facts
        facts.imports += inner.imports
        facts.strings |= inner.strings
        facts.uses |= inner.uses
        facts.declared_global |= inner.declared_global
        if not runs:
            return
        facts.calls += inner.calls
        facts.tested |= inner.tested - local
        facts.binds |= inner.binds - local - inner.declared_nonlocal
        outer = Function((), local, inner).outside
        for name, deep in inner.changes.items():
            facts.changes.update(dict.fromkeys(outer({name}), deep or name in local))
        facts.links += [link for link in inner.links if link.views]

    def on_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Store):
            self.bind(node.id)
        else:
            self.read(node.id)

    def on_Constant(self, node: ast.Constant) -> None:
        if isinstance(node.value, str):
            self.facts.strings.add(node.value)

    def on_Attribute(self, node: ast.Attribute) -> None:
        if isinstance(node.value, ast.Name):
            self.read(node.value.id, node.attr)
        else:
            self.visit(node.value)
        if last_name(node.value) == "random":
            self.read(SEED)
        if not isinstance(node.ctx, ast.Load):
            self.change(node.value)

    def on_Subscript(self, node: ast.Subscript) -> None:
        if _is_namespace(node.value) and isinstance(node.slice, ast.Constant):
            (self.read if isinstance(node.ctx, ast.Load) else self.bind)(str(node.slice.value))
            return
        self.visit([node.value, node.slice])
        if not isinstance(node.ctx, ast.Load):
            self.change(node.value)

    def on_Expr(self, node: ast.Expr) -> None:
        if isinstance(node.value, ast.Call):
            self.on_Call(node.value, discarded=True)
        elif not isinstance(node.value, ast.Constant):
            self.visit(node.value)

    def on_Call(self, node: ast.Call, discarded: bool = False, decorates: bool = False) -> None:
        self.visit([node.func, node.args, node.keywords])
        func, name = node.func, last_name(node.func)
        owner = func.value if isinstance(func, ast.Attribute) else None
        if owner is None and name in ("eval", "exec") and node.args:
            code = getattr(node.args[0], "value", None)
            for word in re.findall(r"\w+", code) if isinstance(code, str) else [ANY]:
                self.read(word)
        if owner is None and _is_namespace(node):
            self.read(ANY)
        if name == "exec" or (owner and name == "update" and _is_namespace(owner)):
            self.facts.binds.add(ANY)
        if name in _SETTERS:
            self.facts.changes[SETTINGS] = False
        if owner and name == "seed" and last_name(owner) == "random" and not self.in_function:
            self.bind(SEED)
        if not name:
            # Such as `TABLE["key"](...)`: any function that the container holds.
            self.facts.calls += [Call(root, None, (), {}) for root in views(func)]
            return
        keywords = {keyword.arg: views(keyword.value) for keyword in node.keywords}
        receiver, deep = owner and views(owner), not isinstance(owner, ast.Name)
        arguments = tuple(map(views, node.args))
        call = Call(name, receiver, arguments, keywords, discarded, decorates, deep)
        self.facts.calls.append(call)

    def on_Assign(self, node: ast.Assign) -> None:
        if isinstance(node.value, ast.Lambda):
            self.on_Lambda(node.value, last_name(node.targets[0]))
        else:
            self.visit(node.value)
        for target in node.targets:
            self.assign(target, views(node.value), holds(node.value))

    def on_AnnAssign(self, node: ast.AnnAssign) -> None:
        if self.annotations and not self.in_function:
            self.visit(node.annotation)
        if node.value:
            self.on_Assign(ast.Assign([node.target], node.value))

    def on_AugAssign(self, node: ast.AugAssign) -> None:
        self.visit(node.value)
        if isinstance(node.target, ast.Name):
            self.read(node.target.id)
            self.facts.binds.add(node.target.id)
        else:
            self.visit(node.target)
        self.change(node.target)

    def on_NamedExpr(self, node: ast.NamedExpr) -> None:
        self.visit(node.value)
        self.facts.binds.add(node.target.id)
        self.facts.links.append(Link(node.target.id, views(node.value), holds(node.value)))

    def on_Return(self, node: ast.Return) -> None:
        self.facts.returns |= node.value is not None
        self.visit(node.value)

    def on_Global(self, node: ast.Global) -> None:
        self.facts.declared_global.update(node.names)

    def on_Nonlocal(self, node: ast.Nonlocal) -> None:
        self.facts.declared_nonlocal.update(node.names)

    def on_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            self.facts.imports.append(Import(alias.name, None, name))
            # `import a.b` adds to what an earlier `import a.c` brought.
            (self.facts.binds.add if "." in alias.name and not alias.asname else self.bind)(name)

    def on_ImportFrom(self, node: ast.ImportFrom) -> None:
        for alias in node.names:
            name = alias.asname or alias.name
            self.facts.imports.append(Import(node.module or "", alias.name, name, node.level))
            self.bind(name)
        if node.module == "__future__":
            self.facts.changes[SETTINGS] = False

    def on_If(self, node: ast.If | ast.While) -> None:
        self.visit(node.test)
        self.facts.tested |= {n.id for n in ast.walk(node.test) if isinstance(n, ast.Name)}
        self.branches(node.body, node.orelse)

    def on_For(self, node: ast.For) -> None:
        self.visit(node.iter)
        before = set(self.facts.sure)
        self.assign(node.target, _items(node.iter), _NONE)
        self.visit(node.body)
        self.facts.sure = before
        self.branches(node.orelse, [])

    def on_Try(self, node: ast.Try) -> None:
        self.branches(node.body + node.orelse, *([handler] for handler in node.handlers))
        self.visit(node.finalbody)

    def on_Match(self, node: ast.Match) -> None:
        self.visit(node.subject)
        self.branches([], *([case] for case in node.cases))

    def on_ExceptHandler(self, node: ast.AST) -> None:
        """Also the patterns of `match`, which likewise hold a name as a plain string."""
        if name := getattr(node, "name", None) or getattr(node, "rest", None):
            self.facts.sure.add(name)
            if self.in_function or not isinstance(node, ast.ExceptHandler):
                self.facts.binds.add(name)
        self.visit(list(ast.iter_child_nodes(node)))

    def on_ListComp(self, node: Any) -> None:
        self.visit(node.generators[0].iter)
        inner = _Scope(self.annotations, self.in_function)
        for index, loop in enumerate(node.generators):
            inner.visit(loop.iter if index else None)
            inner.assign(loop.target, _items(loop.iter), _NONE)
            inner.visit(loop.ifs)
        local = frozenset(inner.facts.sure)
        inner.visit([node.key, node.value] if isinstance(node, ast.DictComp) else node.elt)
        self.facts.reads |= inner.facts.reads - self.facts.sure
        self.facts.later |= inner.facts.later - local
        self.absorb(inner.facts, local, runs=True)

    def on_Lambda(self, node: ast.Lambda, name: str = "") -> None:
        self.function(name, node.args, [ast.Return(node.body)])

    def on_FunctionDef(self, node: _Definition) -> None:
        self.decorate(node.decorator_list)
        if self.annotations:
            self.visit([node.returns, [a.annotation for a in _parameters(node.args)]])
        self.function(node.name, node.args, node.body)
        self.bind(node.name)

    def function(self, name: str, arguments: ast.arguments, body: list[ast.stmt]) -> None:
        defaults = [d for d in (*arguments.defaults, *arguments.kw_defaults) if d]
        self.visit(defaults)
        inner = _Scope(self.annotations, in_function=True)
        inner.visit(body)
        facts, parameters = inner.facts, tuple(a.arg for a in _parameters(arguments))
        shared = facts.declared_global | facts.declared_nonlocal | {ANY}
        local = frozenset(parameters) | (facts.binds - shared)
        self.facts.later |= (facts.reads | facts.later) - local
        self.absorb(facts, local, runs=self.in_function or not name)
        if name:
            self.facts.functions.append((name, Function(parameters, local, facts)))
            self.facts.links += [Link(name, _NONE, holds(default)) for default in defaults]

    def on_ClassDef(self, node: ast.ClassDef) -> None:
        self.decorate(node.decorator_list)
        self.visit([node.bases, node.keywords])
        inner = _Scope(self.annotations)
        inner.visit(node.body)
        facts = inner.facts
        self.facts.reads |= facts.reads - self.facts.sure
        self.facts.later |= facts.later
        self.absorb(facts, frozenset(facts.binds), runs=True)
        self.facts.methods += facts.functions + facts.methods
        self.facts.functions += [(node.name, f) for n, f in facts.functions if n in _CONSTRUCTORS]
        parents = _NONE.union(*map(views, node.bases))
        self.facts.links.append(Link(node.name, _NONE, parents | facts.reads))
        if parents:
            self.facts.calls.append(Call("__init_subclass__", parents, (), {}, decorates=True))
        self.decorate([keyword.value for keyword in node.keywords])
        self.bind(node.name)

    def decorate(self, decorators: list[ast.expr]) -> None:
        for node in decorators:
            call = node if isinstance(node, ast.Call) else ast.Call(node, [], [])
            self.on_Call(call, discarded=True, decorates=True)

    on_While, on_AsyncFor, on_TryStar, on_AsyncFunctionDef = on_If, on_For, on_Try, on_FunctionDef
    on_SetComp = on_DictComp = on_GeneratorExp = on_ListComp
    on_MatchAs = on_MatchStar = on_MatchMapping = on_ExceptHandler


_CONSTRUCTORS = {"__init__", "__new__", "__post_init__"}
_HANDLERS = {
    getattr(ast, name[3:], None): handler
    for name, handler in vars(_Scope).items()
    if name.startswith("on_")
}


def _items(iterable: ast.expr) -> frozenset[str]:
    return holds(iterable) if isinstance(iterable, ast.List | ast.Tuple) else views(iterable)


def _parameters(arguments: ast.arguments) -> list[ast.arg]:
    every = [*arguments.posonlyargs, *arguments.args, arguments.vararg, *arguments.kwonlyargs]
    return [argument for argument in (*every, arguments.kwarg) if argument]
