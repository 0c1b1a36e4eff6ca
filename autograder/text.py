"""Keep other people's text harmless and short."""

import re

# Terminal controls other than newline and tab, bidirectional overrides, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str, encoding: str | None = None) -> str:
    """Spell out, as escapes, whatever a terminal would obey or `encoding` cannot hold."""
    text = _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
    return text.encode(encoding, "backslashreplace").decode(encoding) if encoding else text


def shorten(text: str, limit: int = 300) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def points(value: float) -> str:
    """A score without trailing zeros or an exponent: 7, 7.5, 0.3333."""
    return f"{round(value, 4) + 0.0:.4f}".rstrip("0").rstrip(".")
