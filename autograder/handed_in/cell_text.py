"""What a cell of code is, by the look of its lines."""

import re

_BOUND = re.compile(r"^(?:(?:def|class|import|from) +(\w+)|(\w+) *(?::.*|,.*)?=(?!=))", re.M)
_FOR_JUPYTER = re.compile(
    r"(lt\.\w+\([^()]*\) *(#.*)?\s*)+"
    r"|try: import lt\b.*\nexcept ModuleNotFoundError: exec\(.*"
    r"|(# Run this cell first\.(?s:.*)\n *)?import lt\b.*"
)


def bound_names(code: str) -> list[str]:
    """List what the top level of some code seems to define, whether or not it compiles."""
    return [first or second for first, second in _BOUND.findall(code)]


def is_for_jupyter(code: str) -> bool:
    """Tell whether a cell is one that `release` adds to a notebook, to check and to submit."""
    return bool(_FOR_JUPYTER.fullmatch(code.strip()))
