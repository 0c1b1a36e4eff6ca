"""Finding somebody's names, addresses and ids in text, however files and people spell them."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ..people.identity import Identity

ERASED = "[erased]"

_BETWEEN_WORDS = r"(?:[\W_]|&#39;|%20){0,3}"
_BEFORE = r"(?:(?<![^\W_])|(?<=\\[nt]))"
_AFTER = r"(?![^\W_])"
_NEVER = "(?!)"
_SHORTEST_TELLING = 5
_LAST_LATIN = "\u024f"


@dataclass(frozen=True)
class Traces:
    """Finds some spellings, but not where they are a part of another person's name or id."""

    pattern: re.Pattern[str]

    def are_in(self, text: str) -> bool:
        return any(match["own"] for match in self.pattern.finditer(text))

    def removed(self, text: str) -> str:
        return self.pattern.sub(lambda match: ERASED if match["own"] else match[0], text)


def sure_traces(own: Collection[Identity], others: Collection[Identity]) -> Traces:
    """Find what can only mean this person: a whole name, an address, or an id such as s1043392."""
    return _traces({text for text in _spellings(own) if _is_telling(text)}, others)


def likely_traces(own: Collection[Identity], others: Collection[Identity]) -> Traces:
    """Also find an id such as `max`, which in a sentence may be only a word."""
    spellings = _spellings(own)
    return _traces({text for text in spellings if _is_telling(text) or not text.isdigit()}, others)


def all_traces(own: Collection[Identity]) -> Traces:
    """Also find an id such as 17, and a name that somebody else has too."""
    return _traces(set(_spellings(own)), ())


def _spellings(identities: Collection[Identity]) -> Iterator[str]:
    for identity in identities:
        ids = (value for _, value in identity.ids)
        yield from filter(_words, (identity.name, *ids, *identity.claims))


def _is_telling(text: str) -> bool:
    has_digit = any(letter.isdigit() for letter in text)
    if "@" in text or (has_digit and len(text) >= _SHORTEST_TELLING):
        return True
    is_unspaced_name = len(text) > 1 and all(unicodedata.category(c) == "Lo" for c in text)
    return is_unspaced_name or (len(_words(text)) > 1 and not has_digit)


def _traces(spellings: set[str], others: Collection[Identity]) -> Traces:
    own = _any_of(spellings)
    found = re.compile(own, re.IGNORECASE)
    theirs = _any_of({text for text in _spellings(others) if found.search(text)})
    return Traces(re.compile(f"{theirs}|(?P<own>{own})", re.IGNORECASE))


def _any_of(spellings: set[str]) -> str:
    longest_first = sorted(spellings, key=lambda text: (-len(text), text))
    choices = "|".join(form for text in longest_first for form in _forms(text))
    return f"{_BEFORE}(?:{choices or _NEVER}){_AFTER}"


def _forms(text: str) -> Iterator[str]:
    """Yield patterns for "Ada Quill" that also fit "Quill, Ada", "ada_quill" and "quillada"."""
    if "@" in text or any(letter.isdigit() for letter in text):
        yield re.escape(text)
        return
    words = ["".join(map(_letter, word)) for word in _words(text)]
    for turn in range(len(words)):
        yield _BETWEEN_WORDS.join(words[turn:] + words[:turn])


def _words(text: str) -> list[str]:
    words: list[str] = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text))
    return words


def _letter(letter: str) -> str:
    """Allow for JSON's escape, a separate accent, no accent, and a file in an older encoding."""
    if letter.isascii():
        return letter
    apart = unicodedata.normalize("NFD", letter)
    forms = [letter, apart, json.dumps(letter)[1:-1]]
    if letter <= _LAST_LATIN:
        forms += [apart[0], "\ufffd"]
    return f"(?:{'|'.join(map(re.escape, dict.fromkeys(forms)))})"
