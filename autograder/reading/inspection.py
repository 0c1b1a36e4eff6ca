"""Telling, without running it, whether code is work for an assignment."""

import hashlib
import re
from pathlib import PurePosixPath

from ..bundle import Work
from ..engine.imported.arrange import Arranged, arrange
from ..engine.imported.outline import Notebook, fingerprint
from ..engine.source import make_plan
from ..engine.source.choose_file import is_ignored
from ..engine.source.plan import plan_part, wanted
from ..engine.source.read import Unreadable, read
from ..files import Files
from ..result import Status
from .records import Handout, Inspection
from .set_up_cells import set_up_cells

_CALL_OF_LT = re.compile(r"\s*lt\.\w+\([^()]*\)\s*")


def inspect(files: Files, main: str | None, handout: Handout) -> Inspection:
    """Find any status that the grader would give, and where exercises are attempted."""
    problems = []
    copies = {}
    attempted = []
    started = []
    for name, part in handout.spec.parts.items():
        plan = plan_part(make_plan, Work(files, main=main), handout.spec, part, wanted(part))
        if not plan["file"]:
            problems.append((plan["status"], plan["reason"]))
            continue
        copies[name] = plan["file"]
        if own := [name for name, answer in plan["answers"].items() if answer["attempted"]]:
            started += own
            attempted.append(plan["file"])
    arranged = arrange(files, handout.notebooks, main) if handout.notebooks else []
    for notebook, found in zip(handout.notebooks, arranged, strict=True):
        if not found["file"]:
            problems.append((found["status"], found["reason"]))
        elif not found["alike"]:
            problems.append((Status.WRONG_ASSIGNMENT, found["flags"][0]))
        else:
            copies[notebook["name"]] = found["file"]
            if _has_own_code(found, notebook, handout) or _has_own_module(files, handout):
                attempted.append(found["file"])
    if not (problems or copies):  # There are only written questions.
        problems = [(Status.CORRUPT, why) for why in _damaged(files)]
    if problems and not copies:
        status, reason = min(problems, key=lambda problem: problem[0] != Status.CORRUPT)
        return Inspection(Status(status).value, reason)
    return Inspection(
        copies=copies,
        attempted=attempted,
        started=started,
        damage=next((why for status, why in problems if status == Status.CORRUPT), ""),
    )


def _has_own_code(found: Arranged, notebook: Notebook, handout: Handout) -> bool:
    """The outline lacks the cells that `release` adds: the first, and those that call `lt`."""
    stem = PurePosixPath(notebook["name"]).stem
    names = (handout.spec.name, *handout.former_names)
    first = (cell for name in names for cell in set_up_cells(name, stem))
    given = {*map(fingerprint, ("", *first)), *(cell["fingerprint"] for cell in notebook["cells"])}
    own = (step["source"] for step in found["steps"] if step["number"] or not step["id"])
    return any(fingerprint(text) not in given and not _CALL_OF_LT.fullmatch(text) for text in own)


def _has_own_module(files: Files, handout: Handout) -> bool:
    modules = (path for path in files if path.endswith(".py") and not is_ignored(path))
    return any(hashlib.sha256(files[path]).hexdigest() not in handout.modules for path in modules)


def _damaged(files: Files) -> list[str]:
    found = []
    for path, content in files.items():
        try:
            read(path, content)
        except Unreadable as error:
            found.append(f"{path} {error}. Save it again and submit the new copy.")
    return found
