"""Cut text that does not compile into top-level blocks, with its magics taken out."""

import re
from collections.abc import Iterator

_TOKEN = re.compile(
    r"""\#.*|\"\"\"|'''|"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*'|\\\n|[][(){}\n]"""
)
_CLOSER = {quote: re.compile(r"\\[\s\S]|" + quote) for quote in ('"""', "'''")}
_DEFINITION = re.compile(r"^(?:(?:async +)?def|class|import) +\w|^from +\S+ +import\b", re.M)
_DOCSTRING_PLACE = re.compile(r":[ \t]*\n\s*[rR]?\Z")
_CONTINUES = re.compile(r"[\s#)\]}]|(?:else|elif|except|finally|return)\b|$")
_TIMED = re.compile(r"([ \t]*(?:[\w, ]+= *)?)%time +(?=\S)")
_RUN = re.compile(r"""%run +(?:-i +)?["']?(?:[\w.]+/)*(\w+)(?:\.py)?["']?[ \t]*(?:#.*)?$""", re.M)
_MAGIC = re.compile(
    r"([ \t]*)(?:[%!?]|[\w, ]+= *[%!]|[\w.]+\?\??[ \t]*$|(?:pip3?|conda) +install\b).*(?:\n|\Z)",
    re.M,
)
_MAX_DEPTH = 200


def blocks(text: str) -> Iterator[tuple[int, str]]:
    """Each block that starts in column 0, with the number of its first line."""
    start = 1
    lines = list[str]()
    decorated = False
    for line in _logical_lines(text):
        if not _CONTINUES.match(line):
            if lines and not decorated:
                block = "".join(lines)
                yield start, block
                start = start + block.count("\n")
                lines = []
            decorated = line.startswith("@")
        lines.append(line)
    yield start, "".join(lines)


def _logical_lines(text: str) -> Iterator[str]:
    """Yield each logical line, with any magic turned into code or into blank lines.

    No statement can start as a magic does, so one that is found here is never valid code.
    """
    at = 0
    while at < len(text):
        if timed := _TIMED.match(text, at):
            end = _line_end(text, timed.end())
            yield timed[1] + text[timed.end() : end]
        elif run := _RUN.match(text, at):
            end = _next_line(text, at)
            yield f"from {run[1]} import *\n"
        elif magic := _MAGIC.match(text, at):
            end = magic.end()
            while text.endswith("\\\n", at, end) and end < len(text):
                end = _next_line(text, end)
            yield (magic[1] and magic[1] + "pass") + "\n" * text.count("\n", at, end)
        else:
            end = _line_end(text, at)
            yield text[at:end]
        at = end


def _next_line(text: str, at: int) -> int:
    return text.find("\n", at) + 1 or len(text)


def _line_end(text: str, start: int) -> int:
    """Where a logical line ends. One that leaves a bracket or string open ends with its line."""
    at = start
    depth = 0
    while token := _TOKEN.search(text, at):
        at = token.end()
        if token[0] in _CLOSER:
            at = _string_end(text, at, token[0])
            if not at:
                break
        elif token[0] in "([{":
            depth += 1
        elif token[0] in ")]}":
            depth -= 1
        elif token[0] == "\n":
            if depth <= 0:
                return at
            if depth > _MAX_DEPTH or _DEFINITION.match(text, at):
                break
    else:
        if depth <= 0:
            return len(text)
    return _next_line(text, start)


def _string_end(text: str, start: int, quote: str) -> int:
    """Past the closing quotes; 0 if there are none, or if they open a later function's string."""
    closer = next((m for m in _CLOSER[quote].finditer(text, start) if m[0] == quote), None)
    if closer is None:
        return 0
    inside = text[start : closer.start()]
    if _DEFINITION.search(inside) and (
        _DOCSTRING_PLACE.search(inside) or text.count(quote, closer.end()) % 2
    ):
        return 0
    return closer.end()
