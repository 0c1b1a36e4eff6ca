"""Decoding students' code, keeping other people's text harmless and short, and wording numbers."""

import codecs
import contextlib
import json
import re
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import decode_source

# Terminal controls other than newline and tab, bidirectional overrides, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def decode_code(data: bytes) -> str:
    """Read a script or a notebook as Python would.

    Python refuses what PowerShell and older editors save. Such work is read as UTF-16 or as
    Windows-1252, since a handout can carry no library that tells more.
    """
    encoding = json.detect_encoding(data)
    errors = "strict" if encoding.endswith(("le", "be")) else "replace"  # Those have no BOM.
    try:
        return decode_source(data) if "utf-8" in encoding else data.decode(encoding, errors)
    except (SyntaxError, ValueError, LookupError):
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")


def printable(text: str, encoding: str | None = None) -> str:
    """Spell out, as escapes, whatever a terminal would obey or `encoding` cannot hold."""
    text = _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
    return text.encode(encoding, "backslashreplace").decode(encoding) if encoding else text


def shorten(text: str, limit: int = 300) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def points(value: float) -> str:
    """Write a score without trailing zeros or an exponent: 7, 7.5, 0.3333."""
    return f"{round(value, 4) + 0.0:.4f}".rstrip("0").rstrip(".")


def count(number: int, noun: str) -> str:
    """Write a number with its noun: 1 test, 1,200 tests."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def name_and_id(name: str, student: str) -> str:
    """Write a student so that two of one name can be told apart."""
    return student if name in ("", student) else f"{name} ({student})"


def suggest(wrong: str, choices: Iterable[str], otherwise: str = "") -> str:
    """Offer the nearest choice. If none is near, say `otherwise`, or list them all."""
    choices = list(choices)
    if near := get_close_matches(wrong, choices, n=1):
        return f"Did you mean {near[0]}?"
    return otherwise or f"Use one of: {', '.join(choices)}."


def say(text: str = "") -> None:
    """Print a line that is safe for any terminal."""
    print(printable(text, sys.stdout.encoding), flush=True)


def warn(text: str) -> None:
    """Print a safe line to standard error. A log on a full disk stops nothing."""
    with contextlib.suppress(OSError):
        print(printable(text, sys.stderr.encoding), file=sys.stderr, flush=True)
