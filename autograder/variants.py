"""A variant's values, and the text that they fill in."""

import re
from collections.abc import Iterable
from typing import Any

from .files import Files

Values = dict[str, Any]
"""The parameters of one variant by name, each as JSON could hold it."""

PLACEHOLDER = re.compile(r"\{\{[^\S\n]*([A-Za-z]\w*)[^\S\n]*\}\}")
_OWN_NUMBERS = "# Variant {}: these values are yours. The grader uses them, whatever stands here."
_NAMED = re.compile(rb"# Variant (\d{1,4}): these values are yours")


def fill(text: str, values: Values) -> str:
    """Put each value in place of its `{{ name }}`. Any other pair of braces stays."""
    return PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), text)


def assignments(values: Values) -> list[str]:
    """Return a line of Python that sets each value."""
    return [f"{name} = {value!r}" for name, value in values.items()]


def parameter_lines(number: int, values: Values) -> list[str]:
    """Return the lines of a handout's parameters cell."""
    return [_OWN_NUMBERS.format(number), *assignments(values)]


def named_variant(code: Files) -> int:
    """Tell which variant's handout some work says that it began as, or 0 if that is unclear.

    A student can change that line, so it never chooses a variant that they were not given.
    """
    return named_in_pieces([content] for content in code.values())


def named_in_pieces(code: Iterable[Iterable[bytes]]) -> int:
    """Do as `named_variant` does, for files that are each read a little at a time."""
    named: set[int] = set()
    for pieces in code:
        window = b""
        for piece in pieces:
            window = window[-len(_OWN_NUMBERS) :] + piece
            named.update(map(int, _NAMED.findall(window)))
    return named.pop() if len(named) == 1 else 0
