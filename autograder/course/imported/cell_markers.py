"""The markers in a cell of an imported notebook, and the versions of the cell that they give."""

import re
from dataclasses import dataclass
from itertools import groupby

from ..scripts.solution_markers import BEGIN, END

BEGIN_HIDDEN = "### BEGIN HIDDEN TESTS"
END_HIDDEN = "### END HIDDEN TESTS"
PROMPT_MARKER = "### PROMPT"
SHARED = "shared"
ANSWER = "answer"
STUB = "prompt"
HIDDEN = "hidden"
"""A line is for everyone, of the model answer, what students get for that, or of a hidden test."""

_OPENS = {BEGIN: ANSWER, BEGIN_HIDDEN: HIDDEN}
_CLOSES = {END: ANSWER, END_HIDDEN: HIDDEN}
_LOOSE = re.compile(r"\W*(BEGIN|END)[\W_]*(?:(SOLUTION)|HIDDEN(?:[\W_]*TEST)?)S?\W*", re.IGNORECASE)


class MarkerError(Exception):
    """The markers of a cell do not pair up. The message says what to do."""


@dataclass(frozen=True)
class Line:
    """A line of a cell, and who gets it."""

    text: str
    role: str = SHARED


def loose_marker(line: str) -> str:
    """The marker that a line is meant to be, however it is spelt; else nothing."""
    found = _LOOSE.fullmatch(line)
    if not (found and (line.isupper() or line.lstrip().startswith("#"))):
        return ""
    opens = found[1].upper() == "BEGIN"
    if found[2]:
        return BEGIN if opens else END
    return BEGIN_HIDDEN if opens else END_HIDDEN


def read_lines(source: str, placeholder: str) -> list[Line]:
    """Give each line its role. An answer with no prompt of its own gets the `placeholder`."""
    lines: list[Line] = []
    role = SHARED
    has_prompt = False
    for text in source.split("\n"):
        marker = text.strip()
        if marker in _OPENS and role == SHARED:
            role = _OPENS[marker]
            has_prompt = False
        elif marker in _CLOSES and role == _CLOSES[marker]:
            if role == ANSWER and not has_prompt:
                lines.append(Line(text[: text.index("#")] + placeholder, STUB))
            role = SHARED
        elif meant := loose_marker(text):
            problem = "it does not pair up" if meant == marker else f"write it as {meant}"
            raise MarkerError(f"there is a line {marker!r}, and {problem}. Markers cannot nest.")
        elif role == ANSWER and f"{marker} ".startswith(f"{PROMPT_MARKER} "):
            has_prompt = True
            lines.append(Line(text.lstrip().removeprefix(PROMPT_MARKER)[1:], STUB))
        else:
            lines.append(Line(text, role))
    if role != SHARED:
        raise MarkerError(f"a region is never closed. Add {END if role == ANSWER else END_HIDDEN}.")
    return lines


def write_lines(lines: list[Line]) -> str:
    """The source that `read_lines` reads. An empty prompt leaves nothing in the answer's place."""
    written: list[str] = []
    for role, run in groupby(lines, lambda line: ANSWER if line.role == STUB else line.role):
        own = list(run)
        texts = [line.text for line in own if line.role != STUB]
        if role == ANSWER:
            prompts = [f"{PROMPT_MARKER} {line.text}" for line in own if line.role == STUB]
            texts = [BEGIN, *texts, *(prompts or [PROMPT_MARKER]), END]
        written += [BEGIN_HIDDEN, *texts, END_HIDDEN] if role == HIDDEN else texts
    return "\n".join(written)


def version(lines: list[Line], *roles: str) -> str:
    """The text of the lines that have one of these roles."""
    kept = (line for line in lines if line.role in roles)
    return "\n".join(line.text for line in kept if line.text or line.role != STUB)
