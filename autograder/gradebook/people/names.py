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


def are_forms_of_one(first: str, second: str) -> bool:
    """Tell whether each word of one name begins a word of the other, as Ben begins Benjamin."""
    shorter, longer = sorted((_words(first), _words(second)), key=len)
    return within(first, second) or all(
        any(word.startswith(other) or other.startswith(word) for other in longer)
        for word in shorter
    )


def may_be_spelt(name: str, in_a_file: str) -> bool:
    """Tell whether a file's name may be a person's. An LMS may drop the letters outside ASCII."""
    spellings = (name, name.encode("ascii", errors="ignore").decode())
    return any(
        name_keys(each) & name_keys(in_a_file) or share_a_word(each, in_a_file)
        for each in spellings
    )


def is_like_a_groups(name: str) -> bool:
    return bool(re.search(r"\d|^team|group", name.casefold()))


def within(first: str, second: str) -> bool:
    """Tell whether two names are the same, or differ only in that one has a further word."""
    shorter, longer = sorted((_words(first), _words(second)), key=len)
    return bool(name_keys(first) & name_keys(second)) or set(shorter) <= set(longer)


def id_and_name(student: str, name: str) -> str:
    """Write somebody for staff, who type the id: "ada (Ada Quill)"."""
    return student if name in ("", student) else f"{student} ({name})"
