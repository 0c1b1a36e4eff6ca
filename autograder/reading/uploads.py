"""Unpacking an upload, and telling without running it whether it is work for this assignment."""

import posixpath
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ..bundle import Work
from ..engine.imported.arrange import arrange
from ..engine.imported.outline import Notebook
from ..engine.source import make_plan
from ..engine.source.plan import wanted
from ..engine.source.read import Unreadable, read
from ..files import Files
from ..handed_in.packing import checksum
from ..handed_in.written import is_document
from ..intake import unpack
from ..intake.listing import ListedFile, plain_name
from ..result import Status
from ..spec import Question, Spec
from .answers import read_answers


def read_upload(
    uploaded: Sequence[tuple[str, bytes]],
    answering: Sequence[str],
    spec: Spec,
    questions: Sequence[Question],
    former_names: Sequence[str],
    notebooks: list[Notebook],
) -> dict[str, Any]:
    """Give the fields of a FoundUpload. `notebooks` are those of an imported assignment."""
    files = named(uploaded, answering)
    entries = [ListedFile(name, len(data), partial(bytes, data)) for name, data in files.items()]
    work = unpack.load(entries, spec.name, former_names=former_names, questions=questions)
    attempted = False
    if work.files:
        work, attempted = _inspected(work, spec, notebooks)
    return {
        "files": work.files,
        "attachments": work.attachments,
        "data": list(work.data),
        "main": work.main,
        "checksum": work.checksum or checksum(files),
        "status": str(work.status or ""),
        "reason": work.reason,
        "notes": work.notes,
        "flags": work.flags,
        "attempted": attempted,
        "loose": [path for path, data in work.attachments.items() if files.get(path) == data],
        "answers": read_answers(questions, work.files, work.attachments),
    }


def named(uploaded: Sequence[tuple[str, bytes]], answering: Sequence[str]) -> Files:
    """Give each file a plain name of its own, and each document those of the questions it answers.

    A picture or a text that the code or its Markdown names keeps its name.
    """
    files: Files = {}
    for number, (given, data) in enumerate(uploaded, 1):
        name = plain_name(given)  # A phone calls every photograph image.jpg.
        files[f"{number} {name}" if name in files else name] = data
    code = [data for name, data in files.items() if ListedFile(name).is_code]
    documents = filter(is_document, files)
    pages = [name for name in documents if not any(name.encode() in each for each in code)]
    for number, name in enumerate(pages if answering else (), 1):
        # The number comes first, where it cannot be read as the end of a question's name.
        start = f"{number:02} " if len(pages) > 1 else ""
        data = files.pop(name)
        files |= {f"{start}{each}{posixpath.splitext(name)[1]}": data for each in answering}
    return files


def _inspected(work: Work, spec: Spec, notebooks: list[Notebook]) -> tuple[Work, bool]:
    """Give the work any status that the grader would, and tell whether it attempts an exercise."""
    problems = []
    attempted = False
    is_ours = False
    for name, part in spec.parts.items():
        plan = make_plan(work.files, name, wanted(part), work.main)
        problems.append((plan["status"], plan["reason"]))
        is_ours |= bool(plan["file"])
        attempted |= any(answer["attempted"] for answer in plan["answers"].values())
    for found in arrange(work.files, notebooks, work.main) if notebooks else ():
        if not found["file"]:
            problems.append((found["status"], found["reason"]))
        elif found["alike"]:
            is_ours = attempted = True
        else:
            problems.append((Status.WRONG_ASSIGNMENT, found["flags"][0]))
    if not problems and not is_ours:  # There are only written questions.
        problems = [(Status.CORRUPT, why) for why in _damaged(work.files)]
    if is_ours or not problems:
        return work, attempted
    status, reason = min(problems, key=lambda problem: problem[0] != Status.CORRUPT)
    return replace(work, status=Status(status), reason=reason), False


def _damaged(files: Files) -> list[str]:
    found = []
    for path, content in files.items():
        try:
            read(path, content)
        except Unreadable as error:
            found.append(f"{path} {error}. Save it again and submit the new copy.")
    return found
