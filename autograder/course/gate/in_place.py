"""What a statement may change in place, judged by its look. It errs towards finding a change."""

import ast
from collections.abc import Iterator

_METHODS = """append appendleft extend insert pop popleft popitem remove clear sort reverse update
    setdefault add discard fill resize put partition send __next__ __setitem__ __setattr__"""
_FUNCTIONS = """next shuffle setattr delattr copyto fill_diagonal put putmask place at
    put_along_axis heappush heappop heapify insort"""
_MAKERS = """array zeros ones empty full eye identity arange linspace zeros_like ones_like
    empty_like full_like copy deepcopy astype set iter cycle count"""
_NEW_VALUES = (
    *(ast.Constant, ast.BinOp, ast.UnaryOp, ast.Compare, ast.JoinedStr),
    *(ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp, ast.GeneratorExp),
)


def changed_names(statement: ast.stmt, modules: set[str]) -> tuple[set[str], bool]:
    """Find the global names whose values may change, and tell if others may, under another name.

    `modules` are the names that were imported: `np.append(a, b)` changes no `np`.
    """
    nodes = list(ast.walk(statement))
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    changed = [target for node in nodes for target in _targets(node, modules)]
    roots = {name for target in changed for name in _roots(target)}
    if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return roots | declared, False
    local = {node.arg for node in nodes if isinstance(node, ast.arg)}
    local |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    new = _only_new(nodes)
    # A list that is new may still hold values that are not.
    aliased = {
        name
        for target in changed
        for name in _roots(target)
        if not (name in new and isinstance(target, ast.Name))
    }
    return (roots - local) | declared, bool(aliased & local)


def held_names(statement: ast.stmt) -> set[str]:
    """Find the names whose values it may get hold of. `**a` and `for x in a` only look inside."""
    opened: set[ast.AST] = set()
    for node in ast.walk(statement):
        match node:
            case ast.keyword(arg=None, value=inner) | ast.Starred(value=inner):
                opened.add(inner)
            case ast.For(iter=inner) | ast.comprehension(iter=inner):
                opened.add(inner)
    nodes = (node for node in ast.walk(statement) if node not in opened)
    names = (n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Load))
    return {getattr(node, "id", getattr(node, "attr", "")) for node in names}


def _targets(node: ast.AST, modules: set[str]) -> Iterator[ast.expr]:
    match node:
        case (
            ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del())
        ):
            yield node.value
        case ast.AugAssign(target=ast.Name() as target):
            yield target
        case ast.Call(func=function, args=arguments, keywords=keywords):
            name = getattr(function, "attr", getattr(function, "id", ""))
            yield from arguments[:1] if name in _FUNCTIONS.split() else ()
            yield from (each.value for each in keywords if each.arg == "out")
            if isinstance(function, ast.Attribute):
                owner = function.value
                is_module = isinstance(owner, ast.Name) and owner.id in modules
                is_setting = name.startswith(("seterr", "set_", "seed", "rc", "use"))
                is_in_place = any(each.arg == "inplace" for each in keywords)
                if is_setting or is_in_place or (name in _METHODS.split() and not is_module):
                    yield owner


def _roots(node: ast.expr) -> set[str]:
    """The names through which a value may have been reached."""
    if isinstance(node, ast.Subscript | ast.Attribute):
        return _roots(node.value)
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _only_new(nodes: list[ast.AST]) -> set[str]:
    """The local names that are only ever given values which nothing else can hold yet."""
    new: set[ast.AST] = {node.target for node in nodes if isinstance(node, ast.AugAssign)}
    for node in nodes:
        match node:
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)):
                new.update(t for t, value in zip(targets, values, strict=False) if _is_new(value))
            case ast.Assign(targets=targets, value=value) if _is_new(value):
                new.update(targets)
    stores = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    others = {node.id for node in stores if node not in new}
    others |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return {node.id for node in stores} - others


def _is_new(value: ast.expr) -> bool:
    if isinstance(value, ast.Call):
        path = ast.unparse(value.func).split(".")
        return path[0] == "rng" or path[-1] in _MAKERS.split()
    return isinstance(value, _NEW_VALUES)
