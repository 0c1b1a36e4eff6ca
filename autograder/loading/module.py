"""One pass down a file, which records what each statement may bind, change and call."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from .effects import MUTATORS, Callables, Effects, Write
from .facts import ANY, NONE, Facts, Function, Import, Link
from .parsing import Block
from .scopes import analyse
from .sharing import Sharing, last_name

_DATA = (ast.BinOp, ast.Constant, ast.Dict, ast.DictComp, ast.List, ast.ListComp, ast.UnaryOp)
_DATA_MAKERS = {"arange", "array", "astype", "geomspace", "linspace", "list", "logspace", "range"}


@dataclass(eq=False)
class Step:
    """A top-level statement. `needs` adds to its reads those of the functions that it may run."""

    index: int
    block: Block
    facts: Facts
    needs: set[str] = field(default_factory=set)
    called: set[Function] = field(default_factory=set)
    writes: dict[str, list[Write]] = field(default_factory=dict)


class Module:
    """A file's steps. `find` gives the student's own module that an import names, if any."""

    def __init__(self, name: str, find: Callable[["Module", Import], "Module | None"]) -> None:
        self.name, self.find = name, find
        self.steps: list[Step] = []
        self.binders: dict[str, list[Step]] = defaultdict(list)
        self.writers: dict[str, list[Step]] = defaultdict(list)
        self.known = Callables()
        # Objects are bits: those that a name may be, and those that it may contain.
        self._is: dict[str, int] = defaultdict(int)
        self._has: dict[str, int] = defaultdict(int)
        self._objects = 0
        self._later: dict[str, set[str]] = defaultdict(set)

    def load(self, blocks: list[Block], answers: list[str]) -> None:
        sharing, answered = Sharing(), set[str]()
        for block in blocks:
            if block.node is None:
                facts = Facts(binds=set(block.meant), sure=set(block.meant))
            else:
                facts = analyse(block.node, sharing)
            sharing.functions.update(f for f in facts.functions if f[0] not in answers)
            if not (facts.binds & answered and _is_data(block, facts)):
                answered |= facts.binds.intersection(answers)
                self.steps.append(Step(len(self.steps), block, facts))
        unguarded = {n for s in self.steps if not s.block.guarded for n in s.facts.binds}
        for step in self.steps:
            self._advance(step, unguarded if step.block.guarded else set())
            self.known.variables -= answered

    def public_names(self) -> list[str]:
        return [name for name, steps in self.binders.items() if steps and name[0] not in "<*"]

    def _advance(self, step: Step, shielded: set[str]) -> None:
        facts = step.facts
        self._expand_stars(facts)
        bound = facts.binds - shielded
        carried = facts.later.union(*(self._later[name] for name in facts.reads))
        self._bind(step, bound)
        step.needs = set(facts.reads)
        if any(call.name != "__init_subclass__" for call in facts.calls) or not facts.functions:
            runs_own = not isinstance(step.block.node, ast.FunctionDef | ast.ClassDef)
            step.needs |= self._reached(carried if runs_own else carried - facts.later)
        effects = Effects(self.known)
        try:
            writes = list(effects.of(facts))
        except RecursionError:
            writes = [Write(name, deep=True) for name in step.needs]
        step.called = set(effects.called)
        for write in writes:
            near = self._affected(replace(write, deep=False))
            for name in self._affected(write) - shielded:
                step.writes.setdefault(name, []).append(replace(write, remote=name not in near))
            if write.path:
                # The function may have stored one of its arguments there.
                for name in NONE.union(*(call.bare for call in facts.calls)):
                    self._has[write.name] |= self._is[name]
        for name in bound:
            self.binders[name].append(step)
        for name in bound | step.writes.keys():
            self.writers[name].append(step)
            replaced = name in facts.sure
            self._later[name] = carried if replaced else carried | self._later[name]

    def _reached(self, names: set[str]) -> set[str]:
        found, queue = set(names), list(names)
        while queue:
            new = self._later[queue.pop()] - found
            found |= new
            queue += new
        return found

    def _expand_stars(self, facts: Facts) -> None:
        """The names of a star import from the student's own module are known."""
        for entry in [entry for entry in facts.imports if entry.member == ANY]:
            if helper := self.find(self, entry):
                names = [name for name in helper.public_names() if not name.startswith("_")]
                facts.imports += [replace(entry, member=name, name=name) for name in names]
                facts.binds.update(names)
                facts.sure.update(names if ANY in facts.sure else ())

    def _bind(self, step: Step, bound: set[str]) -> None:
        facts, known = step.facts, self.known
        links = facts.links + [
            Link(name, NONE, NONE.union(*call.arguments[-1:]))
            for call in facts.calls
            if call.name in MUTATORS
            for name in (call.receiver or NONE) - known.imported
        ]
        before = {
            name: (self._is[name], self._has[name], known.functions.get(name, []))
            for link in links
            for name in (link.views | link.holds) & facts.reads
        }
        constant = isinstance(getattr(step.block.node, "value", None), ast.Constant)
        for name in bound:
            if name in facts.sure:
                self._is[name] = self._has[name] = 0
                known.functions[name] = []
            if not constant:
                self._is[name] |= 1 << self._objects
                self._objects += 1
            known.imported.discard(name)
            known.defined.discard(name)
        for name, function in facts.functions:
            if name in bound:
                known.functions[name] = [*known.functions.get(name, []), function]
                known.defined.add(name)
        for name, function in facts.methods:
            known.methods.setdefault(name, []).append(function)
        for link in links:
            for other in (link.views | link.holds) - known.imported:
                now = self._is[other], self._has[other], known.functions.get(other, [])
                objects, contents, functions = before.get(other, now)
                self._has[link.name] |= objects | contents
                if other in link.views:
                    self._is[link.name] |= objects | contents
                merged = [*known.functions.get(link.name, []), *functions]
                known.functions[link.name] = list(dict.fromkeys(merged))
        for entry in facts.imports:
            if entry.name in bound:
                known.imported.add(entry.name)
                known.functions.update(self._imported_functions(entry))
        known.variables -= bound
        known.variables |= {n for n in bound - known.imported if not known.functions.get(n)}

    def _imported_functions(self, entry: Import) -> Iterator[tuple[str, list[Function]]]:
        """Stand-ins for a helper module's functions: its globals are one object, named after it."""
        helper = self.find(self, entry)
        if helper is None:
            return
        state = f"<{helper.name}>"
        if not self._is[state]:
            self._is[state], self._objects = 1 << self._objects, self._objects + 1
        self._has[entry.name] |= self._is[state]
        effects = Effects(helper.known)
        for name, functions in list(helper.known.functions.items()):
            if entry.member in (None, name):
                stand_ins = [_stand_in(f, effects.inside(f), state) for f in functions]
                yield entry.name if entry.member else f"{entry.name}.{name}", stand_ins

    def _affected(self, write: Write) -> set[str]:
        hit = self._is[write.name] | (self._has[write.name] if write.deep else 0)
        if write.rebinds or not hit:
            return {write.name}
        return {write.name} | {n for n in list(self._is) if (self._is[n] | self._has[n]) & hit}


def _stand_in(function: Function, writes: list[Write], state: str) -> Function:
    body = Facts(returns=function.body.returns)
    for write in writes:
        name = write.name if write.name in function.parameters else state
        body.changes[name] = write.deep
        body.tested.update([name] if write.memo else [])
    return Function(function.parameters, frozenset(function.parameters), body)


def _is_data(block: Block, facts: Facts) -> bool:
    """As in `risk = risk(3)` or `sizes = [10, 100]`, which would leave no function to grade."""
    if not isinstance(block.node, ast.Assign | ast.AnnAssign) or facts.later:
        return False
    value = block.node.value
    if any(call.receiver is None and call.name in facts.binds for call in facts.calls):
        return True
    if isinstance(value, ast.Call):
        return last_name(value.func) in _DATA_MAKERS
    return isinstance(value, _DATA) or (isinstance(value, ast.Tuple) and len(facts.binds) == 1)
