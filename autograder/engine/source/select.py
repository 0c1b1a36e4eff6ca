"""Find the statements that an answer names. Nothing here follows what code does."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cached_property

from .names import CALL, STAR
from .statements import Statement

_RUNS_CODE = (ast.Call, ast.comprehension, ast.NamedExpr)


class Selector:
    """One file's statements, with an index of which ones bind each name."""

    def __init__(self, statements: list[Statement]) -> None:
        self.statements = statements
        self.binders: dict[str, list[Statement]] = defaultdict(list)
        for statement in statements:
            names = statement.names
            # `import a.b as c` and `from a import b` also give `a` its `b`.
            paths = names.imports if isinstance(statement.node, ast.Import | ast.ImportFrom) else []
            for name in names.binds.union(path.partition(".")[0] for path in paths):
                self.binders[name].append(statement)

    @cached_property
    def plain(self) -> set[Statement]:
        """The imports, definitions and constants."""
        return {statement for statement in self.statements if _is_plain(statement.node)}

    def reach(
        self, names: Iterable[str], guarded: bool = False, but: Container[Statement] = ()
    ) -> set[Statement]:
        """The statements that bind `names`, those that bind what these read, and so on."""
        seen = set(names)
        found = set[Statement]()
        queue = list(seen)
        for name in queue:
            for statement in self.binders.get(name, ()):
                if (
                    statement not in found
                    and statement not in but
                    and (guarded or not statement.guarded)
                ):
                    found.add(statement)
                    queue += statement.names.reads - seen
                    seen |= statement.names.reads
        return found

    def quick_pass(self, name: str, kept: Container[str]) -> set[Statement]:
        """Return the statements that the answer `name` reaches, or none unless all are plain."""
        reached = self.reach([name, STAR], but=self._rebindings(kept))
        is_plain = reached <= self.plain and not any(each.imports_helper for each in reached)
        return reached if is_plain else set()

    def _rebindings(self, kept: Container[str]) -> set[Statement]:
        """The statements that take the name of a function or a built-in for what a call gives."""
        return {
            statement
            for name, binders in self.binders.items()
            if name in kept and (hasattr(builtins, name) or binders[0].is_definition)
            for statement in binders
            if not (statement in self.plain or binders[0].is_stub)
        }

    def names_to_keep(
        self, answers: list[str], variables: set[str], helper: bool
    ) -> dict[str, list[str]]:
        """The names that the answers only call or look into, with the attributes that they use.

        A later value with none of those, as after `f = f(3)` or `sum = 0`, is an accident.
        """
        used: dict[str, set[str]] = defaultdict(set)
        statements = self.statements if helper else self.reach(answers, guarded=True)
        for statement in (s for s in statements if s in self.plain):
            for name, *rest in statement.names.uses:
                if name in statement.names.deferred and name in self.binders:
                    used[name].add(rest[0] if rest else "")
        only_code = {name: sorted(each) for name, each in used.items() if "" not in each}
        return only_code | {name: [CALL] for name in answers if name not in variables}

    def at_risk(self, kept: dict[str, list[str]], answers: Container[str]) -> dict[str, list[str]]:
        """Return the `kept` names less those that no statement could take for something else.

        Otherwise each edit of how one answer uses `np` would change the load of every other.
        """
        assigned = {name for statement in self.statements for name in statement.names.assigns}

        def has_one_meaning(name: str) -> bool:
            meanings = {s.names.aliases.get(name) or s for s in self.binders.get(name, ())}
            return len(meanings) <= 1 and name not in assigned and not hasattr(builtins, name)

        if STAR in self.binders:
            return kept
        return {name: kept[name] for name in kept if name in answers or not has_one_meaning(name)}

    def is_imported(self, name: str) -> bool:
        return any(name in each.names.aliases for each in self.binders.get(name, ()))


def _contains(node: ast.AST | None, kinds: tuple[type, ...]) -> bool:
    return node is not None and any(isinstance(part, kinds) for part in ast.walk(node))


def _is_plain(node: ast.AST | None) -> bool:
    """Whether it is an import, a definition or a constant. A syntax error runs nothing either."""
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return isinstance(node.value, ast.Lambda) or not _contains(node, _RUNS_CODE)
    if isinstance(node, ast.Try):
        handled = (part for handler in node.handlers for part in handler.body)
        return all(map(_is_plain, (*node.body, *handled, *node.orelse, *node.finalbody)))
    simple = ast.Import | ast.ImportFrom | ast.ClassDef | ast.Pass | None
    return isinstance(node, simple | ast.FunctionDef | ast.AsyncFunctionDef)
