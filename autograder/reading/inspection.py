"""Telling, without running it, whether code is work for an assignment."""

import hashlib

from ..engine.imported.arrange import Arranged, arrange
from ..engine.imported.outline import Notebook, fingerprint
from ..engine.source import make_plan
from ..engine.source.choose_file import is_ignored
from ..engine.source.plan import wanted
from ..engine.source.read import Unreadable, read
from ..files import Files
from ..result import Status
from .records import Handout, Inspection


def inspect(files: Files, main: str | None, handout: Handout) -> Inspection:
    """Find any status that the grader would give, and whether an exercise is attempted."""
    problems = []
    attempted = False
    is_ours = False
    for name, part in handout.spec.parts.items():
        plan = make_plan(files, name, wanted(part), main)
        problems.append((plan["status"], plan["reason"]))
        is_ours |= bool(plan["file"])
        attempted |= any(answer["attempted"] for answer in plan["answers"].values())
    arranged = arrange(files, handout.notebooks, main) if handout.notebooks else []
    for notebook, found in zip(handout.notebooks, arranged, strict=True):
        if not found["file"]:
            problems.append((found["status"], found["reason"]))
        elif found["alike"]:
            is_ours = True
            attempted |= _has_own_code(found, notebook) or _has_own_module(files, handout)
        else:
            problems.append((Status.WRONG_ASSIGNMENT, found["flags"][0]))
    if not problems and not is_ours:  # There are only written questions.
        problems = [(Status.CORRUPT, why) for why in _damaged(files)]
    if is_ours or not problems:
        return Inspection("", "", attempted)
    status, reason = min(problems, key=lambda problem: problem[0] != Status.CORRUPT)
    return Inspection(Status(status).value, reason, attempted=False)


def _has_own_code(found: Arranged, notebook: Notebook) -> bool:
    given = {fingerprint(""), *(cell["fingerprint"] for cell in notebook["cells"])}
    own = (step for step in found["steps"] if step["number"] or not step["id"])
    return any(fingerprint(step["source"]) not in given for step in own)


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
