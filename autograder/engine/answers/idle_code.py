"""Find the code of a file that nothing mentions, so that a child need not load its libraries.

A child with SciPy or pyplot costs much more to start, and most files import them for one figure.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ..source.names import STAR
from ..source.plan import Step

_DEAR = {"scipy", "matplotlib", "mpl_toolkits"}
# With these, code can reach an import by a name that it never spells.
_LOOKUPS = {"globals", "locals", "vars", "eval", "exec", "getattr", "__dict__", "getmembers"}


@dataclass(frozen=True)
class IdleCode:
    """The steps whose names no other code mentions, even in a string, unless it is idle too.

    A function tells if it is called all the same. An import cannot, so in any doubt it stays.
    """

    functions: frozenset[int] = frozenset()
    imports: frozenset[int] = frozenset()  # of dear libraries alone

    @classmethod
    def of(cls, steps: dict[int, Step], answers: Iterable[str]) -> "IdleCode":
        functions = {index for index, step in steps.items() if _is_bare_function(step)}
        imports = {index for index, step in steps.items() if _is_dear_import(step)}
        idle = functions | imports
        binders = defaultdict(list)
        for index in idle:
            for name in steps[index]["binds"]:
                binders[name].append(index)
        texts = [*answers, *(step["source"] for i, step in steps.items() if i not in idle)]
        # A function's default values are worked out as soon as it is defined.
        texts += [steps[index]["head"] for index in functions]
        for text in texts:
            # Python reads each name in this form.
            words = set(re.findall(r"\w+", unicodedata.normalize("NFKC", text)))
            if words & _LOOKUPS:
                idle -= imports
            for word in words & binders.keys():
                woken = idle.intersection(binders.pop(word))
                idle -= woken
                texts += [steps[index]["source"] for index in woken & functions]
        # `import a.b` gives `b` to every name that `a` has.
        loaded = {name for i, step in steps.items() if i not in idle for name in _packages(step)}
        unloaded = (index for index in imports & idle if loaded.isdisjoint(_packages(steps[index])))
        return cls(frozenset(functions & idle), frozenset(unloaded))

    def without_their_imports(self, steps: dict[int, Step]) -> dict[int, Step]:
        """Return the steps with no import listed for an idle function, so none is preloaded."""
        return {i: {**s, "imports": []} if i in self.functions else s for i, s in steps.items()}


def _is_bare_function(step: Step) -> bool:
    """A decorator may keep a function, and call it by no name."""
    return bool(step["head"]) and step["source"].startswith("def ")


def _is_dear_import(step: Step) -> bool:
    is_import = step["source"].startswith(("import ", "from ")) and STAR not in step["binds"]
    packages = _packages(step)
    return is_import and bool(packages) and packages <= _DEAR


def _packages(step: Step) -> set[str]:
    return {name.partition(".")[0] for name in step["imports"]}
