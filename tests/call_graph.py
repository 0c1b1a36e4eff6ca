"""Which of the package's definitions can lead to which, as its syntax trees show."""

import ast
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import autograder

PACKAGE = Path(autograder.__file__).parent


@dataclass(frozen=True)
class Definition:
    """A function, a method, a constant, or a class without its methods."""

    is_function: bool
    paths: frozenset[str]  # the dotted names in it, such as `marks.drop`
    attributes: frozenset[str]  # every word after a dot, whatever stands before it
    calls: frozenset[str]  # the dotted names that it calls, with "?" for any other expression
    texts: tuple[str, ...]  # its strings, but for docstrings


@dataclass(frozen=True)
class Module:
    definitions: dict[str, Definition]
    imports: dict[str, str]


def sources(*packages):
    """Read the modules of some packages, by names such as `web.people`."""
    paths = (path for package in packages for path in (PACKAGE / package).rglob("*.py"))
    return {
        ".".join(path.relative_to(PACKAGE).with_suffix("").parts): path.read_text(encoding="utf-8")
        for path in paths
    }


def _dotted(node):
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else "?"


def _define(nodes, is_function, imports):
    """Annotations are left out, since naming a type does nothing. Imports go into `imports`."""
    paths, attributes, calls, texts = set(), set(), set(), []
    while nodes:
        node = nodes.pop()
        if isinstance(node, ast.Name):
            paths.add(node.id)
        elif isinstance(node, ast.Constant):
            texts += [node.value] if isinstance(node.value, str) else []
        elif isinstance(node, ast.ImportFrom):
            imports.append(node)
        elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            if isinstance(node, ast.Attribute):
                paths.add(_dotted(node))
                attributes.add(node.attr)
            elif isinstance(node, ast.Call):
                calls.add(_dotted(node.func))
            for field, value in ast.iter_fields(node):
                if field not in ("annotation", "returns", "ctx"):
                    children = value if isinstance(value, list) else [value]
                    nodes += [each for each in children if isinstance(each, ast.AST)]
    return Definition(
        is_function=is_function,
        paths=frozenset(paths),
        attributes=frozenset(attributes),
        calls=frozenset(calls),
        texts=tuple(texts),
    )


@cache
def _read(name, source):
    definitions, imports = {}, []
    for node in ast.parse(source).body:
        if isinstance(node, ast.ClassDef):
            methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
            rest = [each for each in node.body if each not in methods]
            definitions[node.name] = _define([*node.bases, *rest], False, imports)
            for method in methods:
                definitions[f"{node.name}.{method.name}"] = _define([method], True, imports)
        elif isinstance(node, ast.FunctionDef):
            definitions[node.name] = _define([node], True, imports)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            definitions[_dotted(target)] = _define([node.value], False, imports)
        else:
            _define([node], False, imports)
    imported = {
        alias.asname or alias.name: ".".join(
            filter(None, [*name.split(".")[: -node.level], node.module, alias.name])
        )
        for node in imports
        for alias in node.names
        if node.level
    }
    return Module(definitions, imported)


class CallGraph:
    """A definition leads to whatever it names, since a function may be passed and called later."""

    def __init__(self, sources):
        self.modules = {
            name.removesuffix(".__init__"): _read(name, source) for name, source in sources.items()
        }
        self.homes = {
            f"{name}.{own}": name
            for name, module in self.modules.items()
            for own in module.definitions
        }
        self.definitions = {
            full: self.modules[home].definitions[full[len(home) + 1 :]]
            for full, home in self.homes.items()
        }

    def resolve(self, home, path):
        """Return the definition that a dotted name stands for in a module, if it is one."""
        first, dot, rest = path.partition(".")
        if first in self.modules[home].definitions:
            return f"{home}.{first}"
        if first not in self.modules[home].imports:
            return None
        parts = f"{self.modules[home].imports[first]}{dot}{rest}".split(".")
        for end in range(len(parts), 0, -1):
            if (module := ".".join(parts[:end])) in self.modules:
                return self.resolve(module, ".".join(parts[end:]))
        return None

    @cached_property
    def _methods(self):
        """Give each class's methods, by their own names."""
        found = defaultdict(dict)
        for full in self.definitions:
            owner, _, name = full.rpartition(".")
            if owner != self.homes[full]:
                found[owner][name] = full
        return dict(found)

    @cached_property
    def edges(self):
        return {full: self._named_by(full) for full in self.definitions}

    @cached_property
    def _classes_at_hand(self):
        return {
            home: {self.resolve(home, name) for name in (*module.imports, *module.definitions)}
            & self._methods.keys()
            for home, module in self.modules.items()
        }

    def _named_by(self, full):
        """A method is taken to be called where its name follows a dot, and its class is at hand."""
        home = self.homes[full]
        definition = self.definitions[full]
        named = {self.resolve(home, path) for path in definition.paths} - {None}
        for owner in self._classes_at_hand[home] | (named & self._methods.keys()):
            for name, method in self._methods[owner].items():
                if name in definition.attributes or (name.startswith("__") and owner in named):
                    named.add(method)
        return named

    def within(self, *prefixes):
        """List the definitions in some packages or modules."""
        starts = tuple(f"{prefix}." for prefix in prefixes)
        return {full for full in self.definitions if f"{full}.".startswith(starts)}

    def reached_from(self, starts, avoiding=()):
        return _closure(starts, self.edges, set(avoiding))

    def leading_to(self, ends, avoiding=()):
        backwards = defaultdict(set)
        for full, named in self.edges.items():
            for each in named:
                backwards[each].add(full)
        return _closure(ends, backwards, set(avoiding))


def _closure(starts, edges, avoiding):
    found = set(starts) - avoiding
    waiting = list(found)
    while waiting:
        new = edges[waiting.pop()] - found - avoiding
        found |= new
        waiting += new
    return found
