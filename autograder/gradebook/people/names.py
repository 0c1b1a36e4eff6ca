"""Comparing people's names, as rosters and downloads spell them."""

import re
from functools import cache

from ...intake.spreadsheets import squash


@cache
def name_keys(name: str) -> frozenset[str]:
    """Spell a name so that "Ada Quill", "Quill, Ada" and Canvas's "quillada" have one in common."""
    words = _words(name)
    return frozenset("".join(words[turn:] + words[:turn]) for turn in range(len(words)))


@cache
def _words(name: str) -> list[str]:
    return [word for word in map(squash, re.split(r"[\s,]+", name)) if word]


def share_a_word(first: str, second: str) -> bool:
    """Tell whether two names may be one person's, as with a nickname or a new surname."""
    shorter, longer = sorted((_words(first), _words(second)), key=len)
    if len(shorter) == 1:  # Canvas runs a name together.
        return any(len(word) > 2 and word in shorter[0] for word in longer)
    return any(len(word) > 1 and word in longer for word in shorter)


def within(first: str, second: str) -> bool:
    """Tell whether two names are the same, or differ only in that one has a further word."""
    shorter, longer = sorted((_words(first), _words(second)), key=len)
    return bool(name_keys(first) & name_keys(second)) or set(shorter) <= set(longer)
