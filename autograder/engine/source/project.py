"""A file to grade, together with the student's own modules that it imports."""

import ast
import posixpath
from collections.abc import Callable
from dataclasses import dataclass, field

from ...spec import CLASS
from .names import STAR
from .plan import MAIN, Wanted
from .read import Cell, Document
from .select import Selector
from .statements import Statement, is_unfilled, parse

_MAX_IMPORT_DEPTH = 30


@dataclass
class Module:
    """One file's statements, the names that they bind, and those that are more than stubs."""

    statements: list[Statement] = field(default_factory=list)
    defined: set[str] = field(default_factory=set)
    attempted: set[str] = field(default_factory=set)


class Project:
    """The modules of one candidate file. `open_module` gives the file at a path, or None."""

    def __init__(
        self,
        document: Document,
        answers: dict[str, Wanted],
        open_module: Callable[[str], Document | None],
    ) -> None:
        self.document = document
        self._answers = answers
        self._open = open_module
        self.modules: dict[str, Module] = {}
        self.main = self._read(MAIN, document.cells, package="", depth=0)
        self.statements = [s for module in self.modules.values() for s in module.statements]

    def code_of(self, name: str) -> set[str]:
        """An answer's code, whatever its comments, layout and split into files."""
        reached = Selector(self.statements).reach([name], guarded=True)
        code = (s for s in reached if not isinstance(s.node, ast.Import | ast.ImportFrom))
        try:
            return {ast.dump(s.node) if s.node else s.source for s in code}
        except (RecursionError, ValueError):
            return {s.source for s in reached}

    def _read(self, name: str, cells: list[Cell], package: str, depth: int) -> Module:
        module = self.modules[name] = Module()
        statements = parse(cells)
        classes = {name for name, answer in self._answers.items() if answer["kind"] == CLASS}
        for statement in statements:
            statement.unfilled = is_unfilled(statement.node, self._answers)
            if isinstance(statement.node, ast.Assign):  # Model.fit = fit
                module.attempted |= statement.names.assigns & classes
            binds = statement.names.binds
            attempted = self._import(statement, package, depth)
            if statement.node is None and not statement.is_definition:
                binds -= module.defined  # A broken assignment leaves the earlier value.
            if statement.is_stub:
                if binds <= module.attempted and (statement.raises or binds <= {*self._answers}):
                    continue
            else:
                module.attempted |= binds if attempted is None else attempted
            module.defined |= binds
            module.statements.append(statement)
        # A stub must not stand in for a later definition that fails. A class may build on its stub.
        rewritten = {
            n for s in statements if s.is_definition and not s.is_stub for n in s.names.binds
        }
        rewritten &= self._answers.keys() - classes
        module.statements = [
            s for s in module.statements if not (s.is_stub and s.names.binds <= rewritten)
        ]
        return module

    def _import(self, statement: Statement, package: str, depth: int) -> set[str] | None:
        """Read the helpers that a statement imports, and return the attempted names that it binds.

        None stands for all that it binds.
        """
        attempted = None
        for path in statement.names.imports:
            level = len(path) - len(path.lstrip("."))
            start = package.split(".")[: 1 - level or None] if level and package else []
            parts = [*start, *path[level:].split(".")]
            chain = [self._helper(".".join(parts[:n]), depth) for n in range(1, len(parts) + 1)]
            statement.imports_helper |= chain[0] is not None
            if isinstance(statement.node, ast.ImportFrom) and chain[1:] and (owner := chain[-2]):
                if parts[-1] == STAR:
                    statement.names.binds |= {name for name in owner.defined if name[0] != "_"}
                    attempted = owner.attempted & statement.names.binds
                elif parts[-1] not in owner.attempted:
                    attempted = set()
        return attempted

    def _helper(self, name: str, depth: int) -> Module | None:
        if name in self.modules or depth > _MAX_IMPORT_DEPTH:
            return self.modules.get(name)
        stem = name.replace(".", "/")
        folder = posixpath.dirname(self.document.path)
        if written := self.document.written.get(f"{stem}.py"):
            return self._read(name, written, name.rpartition(".")[0], depth + 1)
        for path in (f"{stem}/__init__.py", f"{stem}.py", f"{stem}/"):
            found = self._open(posixpath.join(folder, path))
            if found and found.path != self.document.path:
                package = name.rpartition(".")[0] if path == f"{stem}.py" else name
                return self._read(name, found.cells, package, depth + 1)
        return None
