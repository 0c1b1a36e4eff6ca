"""Find where an answer uses what its exercise forbids, by reading the code that it reaches."""

import ast
import builtins
import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...result import Location
from .live_code import Dotted, Scope, alias_of, dotted, inner_scope, live_parts
from .names import STAR
from .plan import MAIN
from .project import Project
from .statements import Statement

# These reach a name without spelling it out.
_DYNAMIC = {"eval", "exec", "globals", "__import__", "importlib.import_module", "sys.modules"}
_LONGEST_NAME = 20


@dataclass(frozen=True)
class Use:
    """A line that uses something that its exercise forbids."""

    name: str  # the entry of `forbid`
    place: Location
    sure: bool  # false if the line only may use it


@dataclass(frozen=True)
class _Site:
    """The statement that the search has reached."""

    module: str
    statement: Statement
    position: float  # globals have the values that they had before the statement at this place
    sure: bool  # whether the answer certainly uses the statement
    line: int = 1

    @property
    def place(self) -> Location:
        return self.statement.place(self.statement.line + self.line - 1)


def find_use(
    project: Project, answer: str, forbidden: Sequence[str], unread: set[str]
) -> Use | None:
    """Return a sure use if there is one, and otherwise one that staff should look at.

    The search does not go into the globals `unread`.
    """
    uses = _Search(project, answer, forbidden, unread - {answer}).run() if forbidden else []
    return min(uses, key=lambda use: not use.sure, default=None)


def _attributes_defined(statement: Statement) -> Iterator[str]:
    for node in ast.walk(statement.node) if statement.node else ():
        if isinstance(node, ast.ClassDef):
            yield from (getattr(method, "name", "") for method in node.body)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield node.attr


class _Search:
    """A search from one answer, with a queue of code to read and one of globals to look up.

    A name is `passed_on` unless it is only given another name, which the search can follow.
    """

    def __init__(
        self, project: Project, answer: str, forbidden: Sequence[str], unread: set[str]
    ) -> None:
        self._unread = unread
        self._modules = project.modules
        self._answer = answer
        self._forbidden = forbidden
        self._binders: dict[tuple[str, str], list[tuple[int, Statement]]] = defaultdict(list)
        self._own_methods: set[str] = set()
        for module, content in project.modules.items():
            for position, statement in enumerate(content.statements):
                for name in statement.names.binds if statement.node else ():
                    self._binders[module, name].append((position, statement))
                self._own_methods.update(_attributes_defined(statement))
        self._code: deque[tuple[ast.AST, Scope, _Site]] = deque()
        self._names: deque[tuple[str, Dotted, _Site, bool]] = deque()
        self._seen: set[object] = set()
        # A method counts from the moment that some code names an attribute like it.
        self._attributes: set[str] = set()
        self._waiting: dict[str, list[tuple[ast.AST, Scope, _Site]]] = defaultdict(list)
        self._uses: list[Use] = []

    def run(self) -> list[Use]:
        for _, statement in self._binders[MAIN, self._answer][-1:]:
            site = _Site(module=MAIN, statement=statement, position=math.inf, sure=True)
            self._look_up(MAIN, (self._answer,), site, passed_on=False)
        while True:
            while self._code or self._names:
                if self._code:
                    self._read(*self._code.popleft())
                else:
                    self._look_up(*self._names.popleft())
            # A test may call a public method of an object that the answer returns.
            public = [name for name in self._waiting if not name.startswith("_")]
            if not public:
                return self._uses
            for node, scope, site in (each for n in public for each in self._waiting.pop(n)):
                self._code.append((node, scope, replace(site, sure=False)))

    def _read(self, node: ast.AST, scope: Scope, site: _Site) -> None:
        site = replace(site, line=getattr(node, "lineno", site.line))
        if isinstance(getattr(node, "ctx", None), ast.Store) and isinstance(node, ast.Name):
            return
        if name := alias_of(node) or dotted(node):
            self._mention(name, scope, site, passed_on=not isinstance(node, ast.Assign))
            return
        match node:
            case ast.Attribute(attr=attribute):
                self._methods_named([attribute], site)
            case ast.Call(func=ast.Name(id="getattr"), args=[_, which, *_]):
                ends = {entry.rpartition(".")[2] for entry in self._forbidden}
                if not isinstance(which, ast.Constant) or which.value in ends:
                    self._uses.append(Use(self._forbidden[0], site.place, False))
        inside = inner_scope(node, scope)
        for part in live_parts(node):
            each = part, scope if isinstance(part, ast.arguments) else inside, site
            if isinstance(node, ast.ClassDef) and self._must_wait(node, part):
                self._waiting[getattr(part, "name", "")].append(each)
            else:
                self._code.append(each)

    def _must_wait(self, owner: ast.ClassDef, part: ast.AST) -> bool:
        if not isinstance(part, ast.FunctionDef) or part.name in self._attributes:
            return False
        tested = owner.name == self._answer and not part.name.startswith("_")
        return not (tested or (part.name.startswith("__") and part.name.endswith("__")))

    def _mention(self, name: Dotted, scope: Scope, site: _Site, passed_on: bool) -> None:
        """Follow a dotted name through a function's own imports and plain assignments."""
        if "" in scope:
            site = replace(site, position=math.inf)
        pending = [(name, site)]
        followed = set()
        for (first, *rest), here in pending:
            if first not in scope:
                self._names.append((here.module, (first, *rest), here, passed_on))
            elif first not in followed:
                followed.add(first)
                bindings = dict.fromkeys(scope[first])
                each = replace(here, sure=here.sure and len(bindings) == 1)
                for imported, path in filter(None, bindings):
                    if imported:
                        self._imported((*path, *rest), each, passed_on)
                    else:
                        pending.append(((*path, *rest), each))
                if None in bindings:
                    self._methods_named(rest, here)

    def _look_up(self, module: str, name: Dotted, site: _Site, passed_on: bool) -> None:
        """Follow a global of `module` to the library that it stands for, or to more code."""
        key = module, name, site.position, site.sure, passed_on
        if key in self._seen or name[0] in self._unread or len(name) > _LONGEST_NAME:
            return
        self._seen.add(key)
        first, *rest = name
        binders = self._in_force(module, first, site.position)
        if not binders:
            self._unbound(module, name, site, passed_on)
        alone = sum(not statement.guarded for _, statement in binders) <= 1
        for position, statement in binders:
            sure = site.sure and alone and (not statement.guarded or len(binders) == 1)
            here = replace(site, sure=sure)
            aliases = statement.names.aliases
            if not statement.is_definition and (path := aliases.get(first) or aliases.get(STAR)):
                path = path.replace(STAR, first).lstrip(".")
                self._imported((*path.split("."), *rest), here, passed_on)
            elif alias := alias_of(statement.node):
                self._names.append(
                    (module, (*alias, *rest), replace(here, position=position), passed_on)
                )
            else:
                self._methods_named(rest, here)
                if (statement, sure) not in self._seen:
                    self._seen.add((statement, sure))
                    inside = _Site(module=module, statement=statement, position=position, sure=sure)
                    self._code.append((ast.parse(statement.source), {}, inside))

    def _in_force(self, module: str, name: str, position: float) -> list[tuple[int, Statement]]:
        """The statements that may have given a global its value. Earlier drafts are left out."""
        everywhere = self._binders.get((module, name), [])
        found = [each for each in everywhere if each[0] < position]
        if not (found or hasattr(builtins, name)):
            found = everywhere  # A cell may stand above the one that it needs.
        for kinds in (ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom, ast.Assign):
            last = [
                i for i, (_, s) in enumerate(found) if isinstance(s.node, kinds) and not s.guarded
            ]
            if last:
                return found[last[-1] :]
        return found

    def _unbound(self, module: str, name: Dotted, site: _Site, passed_on: bool) -> None:
        """A name that the student never binds is a built-in, or comes from `import *`."""
        stars = [s.names.aliases[STAR] for _, s in self._binders.get((module, STAR), ())]
        libraries = {path.removesuffix(".*") for path in stars} - self._modules.keys()
        built_in = hasattr(builtins, name[0])
        if built_in:
            self._library(name, replace(site, sure=site.sure and not libraries), passed_on)
            self._methods_named(name[1:], site)
        for library in libraries:
            path = (*library.split("."), *name)
            if not built_in or ".".join(path) in self._forbidden:
                self._library(path, replace(site, sure=site.sure and len(libraries) == 1), False)

    def _imported(self, path: Dotted, site: _Site, passed_on: bool) -> None:
        for length in range(len(path) - 1, 0, -1):
            if (helper := ".".join(path[:length])) in self._modules:
                here = replace(site, position=math.inf)
                self._names.append((helper, path[length:], here, passed_on))
                return
        self._library(path[1:] if path[0] == "builtins" else path, site, passed_on)

    def _library(self, path: Dotted, site: _Site, passed_on: bool) -> None:
        name = ".".join(path)
        for entry in self._forbidden:
            if f"{name}.".startswith(f"{entry}."):
                self._uses.append(Use(entry, site.place, site.sure))
            elif (passed_on and entry.startswith(f"{name}.")) or name in _DYNAMIC:
                self._uses.append(Use(entry, site.place, False))

    def _methods_named(self, attributes: Sequence[str], site: _Site) -> None:
        """Note attributes of a value that is no module."""
        for attribute in attributes:
            self._attributes.add(attribute)
            self._code += self._waiting.pop(attribute, ())
            if f".{attribute}" in self._forbidden:
                sure = site.sure and attribute not in self._own_methods
                self._uses.append(Use(f".{attribute}", site.place, sure))
