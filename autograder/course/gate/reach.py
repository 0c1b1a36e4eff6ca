"""The statements of some Python files that a test or an answer can reach.

All the files count as one namespace, and a global name that a statement mentions leads to each
statement that binds it. So this may find too much, which only costs a run.
"""

import ast
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from ...engine.source.names import names_of
from ...engine.source.read import Unreadable, read
from ...files import Files, digest
from .in_place import changed_names, held_names

_ANYTHING = "globals"
# With these, code can reach what it does not name.
_DYNAMIC = """globals locals vars eval exec __import__ import_module modules module __globals__
    __subclasses__ _getframe getfixturevalue inspect exit quit SystemExit"""
# pytest calls these of its own accord.
_HOOK = re.compile(r"pytest|setup|teardown|setUp|tearDown|__\w+__$")
_HARMLESS_CALL = re.compile(
    r"(pytest|np|numpy|math|itertools|functools|dataclasses)\.(?!.*(random|set|load))[\w.]+"
    r"|range|zip|list|tuple|dict|set|len|float|int|dataclass|cache|lru_cache|partial"
    r"|property|staticmethod|classmethod"
)
_IMPORTS = (ast.Import, ast.ImportFrom)


@dataclass(frozen=True, eq=False)
class _Statement:
    """A top-level statement."""

    digest: str  # blind to comments and to its place in the file
    binds: set[str]
    mentions: set[str]
    acts: bool  # whether it may do more than bind its names, when its file is loaded
    holds_state: bool  # whether what it binds can be changed in place
    is_flat: bool  # whether that is a list or a dict, of which no item can be
    holds: set[str]  # the names whose values it may hold, and so hand to other code
    changes: set[str]  # the global names whose values it may change
    changes_others: bool  # whether it may change a value that it is given


class Code:
    """Python files, as statements that lead to each other."""

    def __init__(self, files: Files) -> None:
        self._files = files
        own = frozenset(path.removesuffix(".py") for path in files)
        self._statements = [s for path in sorted(files) for s in _read(path, files[path], own)]
        self._acting = [each for each in self._statements if each.acts]
        self._binders: dict[str, list[_Statement]] = defaultdict(list)
        for statement in self._statements:
            for name in statement.binds:
                self._binders[name].append(statement)

    def digest(self, names: Iterable[str] | None = None) -> str:
        """Hash all that can run when the files are loaded and `names` are used; or else all."""
        reached = self._reach([_ANYTHING] if names is None else names, self._acting)
        if any("inspect" in each.mentions for each in reached):
            return digest(self._files)
        return _hash(" ".join(each.digest for each in self._statements if each in reached))

    def mentions(self, names: Iterable[str]) -> set[str]:
        """Find the words that the values of `names` may depend on."""
        names = list(names)
        reached = self._reach(names)
        while True:
            state = _state(reached)
            more = [s for s in self._acting if s not in reached and self._may_change(s, state)]
            if not more:
                return {word for each in reached for word in each.mentions | each.binds}
            reached = self._reach(names, [*reached, *more])

    def mentions_on_loading(self) -> set[str]:
        """Find the words that the files may use when they are run as scripts."""
        running = [each for each in self._statements if each.acts or each.holds_state]
        return {word for each in self._reach([], running) for word in each.mentions}

    def changes(self, names: Iterable[str]) -> set[str]:
        """Find the global names whose values may be changed by using `names`."""
        reached = self._reach(names)
        changed = {name for each in reached for name in each.changes}
        if not any(each.changes_others for each in reached):
            return changed
        held = {name for each in reached for name in each.holds}
        return changed | _state(each for each in reached if each.binds & held or not each.is_flat)

    def _may_change(self, statement: _Statement, state: set[str]) -> bool:
        """Tell whether a statement may change some `state`, or a setting of a library."""
        reached = self._reach([], [statement])
        changed = {name for each in reached for name in each.changes}
        is_setting = not changed.isdisjoint(self._modules())
        return is_setting or any(each.mentions & state for each in reached)

    def _modules(self) -> set[str]:
        return {name for each in self._acting if not each.holds_state for name in each.binds}

    def _reach(self, names: Iterable[str], start: Iterable[_Statement] = ()) -> set[_Statement]:
        reached = set(start)
        words = {*names, *(word for each in reached for word in each.mentions)}
        queue = list(words)
        for word in queue:
            for statement in self._binders.get(word, ()):
                reached.add(statement)
                queue += statement.mentions - words
                words |= statement.mentions
        return reached if words.isdisjoint(_DYNAMIC.split()) else set(self._statements)


def _state(statements: Iterable[_Statement]) -> set[str]:
    return {name for each in statements if each.holds_state for name in each.binds}


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


@lru_cache(maxsize=256)
def _read(path: str, content: bytes, own: frozenset[str]) -> tuple[_Statement, ...]:
    """Read a file, which may import the modules `own` beside it."""
    try:
        return tuple(_statements(path, ast.parse(read(path, content).cells[0].text), own))
    except (Unreadable, SyntaxError, ValueError):
        return tuple(_statements(path, ast.parse(f"exec({content!r})"), own))


def _statements(path: str, tree: ast.Module, own: frozenset[str]) -> Iterator[_Statement]:
    aliases = [node for node in ast.walk(tree) if isinstance(node, ast.alias)]
    modules = {name for node in aliases for name in _binds(node)}
    ours = {name for node in aliases if node.name in own for name in _binds(node)}
    has_fixtures = "pytest" in modules or path.startswith(("test_", "conftest"))
    for node in tree.body:
        if _is_prose(node):
            continue
        changes, changes_others = changed_names(node, modules)
        is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)
        yield _Statement(
            digest=_hash(f"{path} {ast.dump(node)}"),
            binds=_binds(node),
            mentions={*_mentions(node, ours), *(_fixtures(node) if has_fixtures else ())},
            acts=_acts(node) or bool(changes and not is_definition and not _is_guard(node)),
            holds_state=_holds_state(node),
            is_flat=_is_flat(node),
            holds=held_names(node),
            changes=set() if isinstance(node, ast.AugAssign) else changes,
            changes_others=changes_others,
        )


def _is_prose(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_guard(node: ast.stmt) -> bool:
    """Whether it is the handout's closing `if`, which runs for an answer that names its values."""
    return (
        isinstance(node, ast.If)
        and not node.orelse
        and ast.unparse(node.test) == "__name__ == '__main__'"
    )


def _binds(statement: ast.AST) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        declared = (node for node in ast.walk(statement) if isinstance(node, ast.Global))
        return {statement.name, *(name for node in declared for name in node.names)}
    if isinstance(statement, ast.Name):
        return set() if isinstance(statement.ctx, ast.Load) else {statement.id}
    if isinstance(statement, ast.alias):
        return {statement.asname or statement.name.partition(".")[0]}
    if isinstance(statement, ast.comprehension):
        return set()
    return {name for part in ast.iter_child_nodes(statement) for name in _binds(part)}


def _mentions(statement: ast.stmt, ours: set[str]) -> Iterator[str]:
    """Yield the global names that it reads, in its own file or in one of the modules `ours`."""
    yield from names_of(ast.unparse(statement), statement).reads
    nodes = list(ast.walk(statement))
    owners = {node.value: node.attr for node in nodes if isinstance(node, ast.Attribute)}
    yield from set(owners.values()).intersection(_DYNAMIC.split())
    for node in nodes:
        if isinstance(node, ast.Name) and node.id in ours:
            attribute = owners.get(node, "__dict__")
            yield _ANYTHING if attribute.startswith("__") else attribute
        elif isinstance(node, ast.alias):
            yield node.name


def _fixtures(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        match node:
            case ast.arg(arg=word) | ast.Constant(value=str(word)) if word.isidentifier():
                yield word


def _acts(node: ast.stmt) -> bool:
    if _is_guard(node) or _is_prose(node) or isinstance(node, ast.Pass):
        return False
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return _calls([node]) or any(map(_HOOK.match, _binds(node)))
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        return True
    decorators = [ast.Call(getattr(each, "func", each), [], []) for each in node.decorator_list]
    settings = (k.arg for each in node.decorator_list for k in getattr(each, "keywords", ()))
    if _calls([*decorators, *node.decorator_list]) or {"autouse", "name"} & set(settings):
        return True
    if isinstance(node, ast.FunctionDef):
        return _calls([node.args]) or bool(_HOOK.match(node.name))
    methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
    heads = [part for each in methods for part in (each.args, *each.decorator_list)]
    others = [each for each in node.body if each not in methods]
    return bool(node.keywords) or _calls([*node.bases, *heads]) or any(map(_acts, others))


def _calls(nodes: Iterable[ast.AST]) -> bool:
    """Tell whether evaluating these may call anything that leaves a trace."""
    for node in nodes:
        if isinstance(node, ast.Call) and not _HARMLESS_CALL.fullmatch(ast.unparse(node.func)):
            return True
        if _calls(ast.iter_child_nodes(node)):
            return True
    return False


def _holds_state(node: ast.stmt) -> bool:
    match node:
        case ast.Assign(value=value) | ast.AnnAssign(value=value):
            return not _is_constant(value)
        case ast.FunctionDef(args=arguments):
            return not all(map(_is_constant, [*arguments.defaults, *arguments.kw_defaults]))
        case ast.ClassDef(body=body):
            return any(map(_holds_state, body))
    return not (isinstance(node, (*_IMPORTS, ast.Pass)) or _is_prose(node))


def _is_flat(node: ast.stmt) -> bool:
    match node:
        case ast.Assign(value=ast.List(elts=items) | ast.Dict(values=items)):
            return all(map(_is_constant, items))
    return False


def _is_constant(node: ast.expr | None) -> bool:
    kinds = ast.Constant | ast.Tuple | ast.UnaryOp | ast.BinOp
    parts = (part for part in (ast.walk(node) if node else ()) if isinstance(part, ast.expr))
    return all(isinstance(part, kinds) for part in parts)
