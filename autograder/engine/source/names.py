"""The global names that one statement binds and reads, by Python's own rules of scope."""

import ast
import symtable
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

CALL = "__call__"
STAR = "*"
_MOST_KNOWN = 2000
_LONGEST_KNOWN = 4000


@dataclass
class Names:
    """What a statement mentions, inside its functions as well. Nothing here says what it does."""

    binds: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    deferred: set[str] = field(default_factory=set)  # the reads inside functions
    # The names in `global x`, `x.a = 1` and `x[0] = 1`.
    assigns: set[str] = field(default_factory=set)
    # Each read spelt out, as ("np", "sum", CALL).
    uses: set[tuple[str, ...]] = field(default_factory=set)
    imports: list[str] = field(default_factory=list)  # the dotted path of all that it imports
    # The path that each imported name stands for.
    aliases: dict[str, str] = field(default_factory=dict)
    # The packages that a function imports, outside a `try`, and does nothing with.
    unused: set[str] = field(default_factory=set)


_known: dict[tuple[str, type], Names] = {}


def names_of(source: str, node: ast.stmt) -> Names:
    """Find the names of a statement. The caller may change `binds`, and nothing else.

    Much of every submission is the handout's own code, so short statements are remembered.
    """
    key = source, type(node)
    names = _known.get(key) or _find_names(source, node)
    if len(_known) >= _MOST_KNOWN:
        _known.clear()
    if len(source) <= _LONGEST_KNOWN:
        _known[key] = names
    return replace(names, binds=set(names.binds))


def _find_names(source: str, node: ast.stmt) -> Names:
    names = Names()
    nodes = list(ast.walk(node))
    # To the symbol table, `x += 1` only assigns.
    updates = (part.target for part in nodes if isinstance(part, ast.AugAssign))
    updated = {target.id for target in updates if isinstance(target, ast.Name)}
    top = symtable.symtable(source, "<student>", "exec")
    for symbol in top.get_symbols():
        if symbol.is_assigned() or symbol.is_imported():
            names.binds.add(symbol.get_name())
        if symbol.is_referenced() or symbol.get_name() in updated:
            names.reads.add(symbol.get_name())
    scopes = top.get_children()
    for scope in scopes:
        scopes += scope.get_children()
        for symbol in scope.get_symbols():
            # `K = K + 1` in the body of a class reads the global.
            if symbol.is_global() or (scope.get_type() == "class" and symbol.is_referenced()):
                names.deferred.add(symbol.get_name())
            if symbol.is_declared_global():
                names.assigns.add(symbol.get_name())
    names.reads |= names.deferred
    _add_uses(names, nodes)
    if isinstance(node, ast.AnnAssign) and not node.value:
        names.binds.clear()
    if names.imports and isinstance(node, ast.FunctionDef | ast.ClassDef):
        names.unused = _unused_packages(nodes, names.aliases)
    return names


def _add_uses(names: Names, nodes: list[ast.AST]) -> None:
    suffixes: dict[ast.AST, tuple[str, ...]] = {}
    targets: set[ast.AST] = set()
    for node in nodes:  # A node comes before its parts.
        if isinstance(node, ast.Name):
            if node.id in names.reads:
                names.uses.add((node.id, *suffixes.get(node, ())))
                if node in targets:
                    names.assigns.add(node.id)
        elif isinstance(node, ast.Call):
            suffixes[node.func] = (CALL,)
        elif isinstance(node, ast.Attribute | ast.Subscript):
            if isinstance(node, ast.Attribute):
                suffixes[node.value] = (node.attr, *suffixes.get(node, ()))
            if node in targets or not isinstance(node.ctx, ast.Load):
                targets.add(node.value)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            _add_import(names, node)


def _add_import(names: Names, node: ast.Import | ast.ImportFrom) -> None:
    for name, imported, meaning in imported_paths(node):
        names.aliases[name] = meaning
        names.imports.append(imported)
        if name == STAR:
            names.binds.add(STAR)


def imported_paths(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str, str]]:
    """Yield each name that an import binds, the path that it imports, and the one it stands for."""
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            path = "." * node.level + ".".join(filter(None, (node.module, alias.name)))
            yield alias.asname or alias.name, path, path
        else:
            top = alias.name.partition(".")[0]
            yield alias.asname or top, alias.name, alias.name if alias.asname else top


def _unused_packages(nodes: list[ast.AST], aliases: dict[str, str]) -> set[str]:
    tried = (part for node in nodes if isinstance(node, ast.Try) for part in ast.walk(node))
    used = {aliases.get(node.id, "") for node in nodes if isinstance(node, ast.Name)}
    used.update(
        getattr(p, "module", None) or p.names[0].name
        for p in tried
        if isinstance(p, ast.Import | ast.ImportFrom)
    )
    return {path.partition(".")[0] for path in aliases.values()} - {
        path.partition(".")[0] for path in used
    }
