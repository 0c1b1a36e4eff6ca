"""Translate the comments with which an otter master notebook marks its solutions."""

import re
from collections.abc import Callable
from dataclasses import replace

from ...course.imported.cell_markers import ANSWER, SHARED, STUB, Line
from ...course.scripts.solution_markers import BEGIN, END
from ..draft import marked_lines

_BEGIN = re.compile(r"\s*# BEGIN SOLUTION")
_NO_PROMPT = "BEGIN SOLUTION NO PROMPT"
_SOLUTION = re.compile(r"# ?SOLUTION|(?<=\S) +(?i:# *solution *$)")
_TARGETS = re.compile(r"\s*(?:(?:[\w., ]|\[[^][]*\])+=(?!=))?")
_STAFF_ONLY = ("# SOLUTION NO PROMPT", "# SEED")
_PROMPT = re.compile(r"(.*)# (BEGIN|END) PROMPT\s*")
_SET_UP = re.compile(
    r"# Initialize Otter|[%!]pip install.*otter.*|import otter|grader *= *otter\.Notebook\(.*\)"
    r"|grader\.(export|check_all|to_pdf)\(.*\)"
)
_CHECK = re.compile(r"""grader\.check\( *["'](.+?)["'] *\);?""")


def without_ignored(source: str) -> list[str]:
    """The lines of a cell, less those that otter gives neither to students nor to its grader."""
    kept = []
    ignoring = False
    for line in source.splitlines():
        ignoring |= bool(re.match(r"\s*#\s*BEGIN\s*IGNORE", line, re.IGNORECASE))
        if not (ignoring or line.rstrip().endswith("# IGNORE")):
            kept.append(line)
        ignoring &= not line.rstrip().endswith("# END IGNORE")
    return kept


def code_lines(texts: list[str], remark: Callable[[str], None]) -> list[Line]:
    """Give each line its role. Calls of otter go, as the handout has ltgrade's in their place."""
    texts = [
        t for t in texts if not (_SET_UP.fullmatch(t.rstrip()) or _CHECK.fullmatch(t.rstrip()))
    ]
    silent = iter([_NO_PROMPT in text for text in texts if _marker(text) == BEGIN])
    lines = []
    in_prompt = False
    for line in marked_lines(texts, _marker, "...", remark):
        if line.role == STUB:
            lines.append(replace(line, text="") if next(silent, False) else line)
        elif line.role != SHARED:
            lines.append(line)
        elif edge := _PROMPT.fullmatch(line.text):
            # The prompt is a string in the master, so that only students run it.
            in_prompt = edge[2] == "BEGIN" and bool(edge[1].strip())
        elif line.text.rstrip().endswith(_STAFF_ONLY):
            lines.append(replace(line, role=ANSWER))
        elif _SOLUTION.search(line.text):
            start = _TARGETS.findall(line.text)[0]
            if not in_prompt:
                lines.append(Line(_SOLUTION.split(line.text)[0].rstrip(), ANSWER))
            lines.append(Line(f"{start} ..." if start.strip() else f"{start}...", STUB))
        else:
            lines.append(replace(line, role=STUB) if in_prompt else line)
    return lines


def with_student_seed(lines: list[Line], variable: str, value: object) -> list[Line]:
    """Give students the seed `value`, wherever the master sets its own."""
    changed = []
    for line in lines:
        found = re.match(rf"\s*{re.escape(variable)}\s*=(?!=)", line.text)
        if found and line.role == SHARED:
            changed.append(replace(line, role=ANSWER))
        is_given = line.role in (SHARED, STUB)
        changed.append(Line(f"{found[0]} {value}", STUB) if found and is_given else line)
    return changed


def _marker(line: str) -> str:
    if _BEGIN.match(line):
        return BEGIN
    return END if line.rstrip().endswith("# END SOLUTION") else ""
