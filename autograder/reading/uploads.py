"""Unpacking an upload, and naming its documents after the questions that they answer."""

import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from ..bundle import Work
from ..engine.source.read import Unreadable, read
from ..files import Files
from ..handed_in.packing import checksum
from ..handed_in.written import is_document, page_order
from ..intake import unpack
from ..intake.listing import ListedFile, plain_name
from ..result import Status
from .answers import read_answers
from .documents import suffix_of
from .inspection import inspect
from .records import Handout, Inspection, Previewed


def read_upload(
    uploaded: Sequence[tuple[str, bytes]],
    answering: Sequence[str],
    handout: Handout,
    previewed: Previewed,
) -> dict[str, Any]:
    """Give the fields of a FoundUpload."""
    files = named(uploaded, answering)
    work = _unpacked(files, handout)
    is_archive_of_pages = work.status is Status.EMPTY and work.attachments and not work.loose
    if answering and is_archive_of_pages:
        pages = sorted(work.attachments.items(), key=lambda page: page_order(page[0]))
        work = _unpacked(named(pages, answering), handout)
    given = {data: plain_name(name) for name, data in uploaded if is_document(name)}
    if work.files:
        code = inspect(work.files, work.main, handout)
    else:
        code = Inspection(str(work.status or ""), work.reason)
    return {
        "files": work.files,
        "attachments": work.attachments,
        "data": list(work.data),
        "main": work.main,
        "checksum": work.checksum or checksum(files),
        "notes": work.notes,
        "flags": work.flags,
        "code": vars(code),
        "loose": work.loose,
        "chosen_as": {path: given[data] for path, data in files.items() if data in given},
        "answers": read_answers(handout.questions, work.files, work.attachments, previewed),
    }


def _unpacked(files: Files, handout: Handout) -> Work:
    entries = [ListedFile(name, len(data), partial(bytes, data)) for name, data in files.items()]
    return unpack.load(
        entries, handout.spec.name, former_names=handout.former_names, questions=handout.questions
    )


def named(uploaded: Sequence[tuple[str, bytes]], answering: Sequence[str]) -> Files:
    """Give each file a plain name of its own, and each document those of the questions it answers.

    A picture or a text that the code or its Markdown names keeps its name.
    """
    files: Files = {}
    for given, data in uploaded:
        files[_free(plain_name(given), files)] = data  # A phone calls every photograph image.jpg.
    text = _text_of(files) if answering else ""
    documents = [name for name in files if is_document(name)] if answering else []
    pages = [(name, files.pop(name)) for name in documents if not _is_used(name, text)]
    for number, (name, data) in enumerate(pages, 1):
        # The number comes first, where it cannot be read as the end of a question's name.
        start = f"{number:0{max(2, len(str(len(pages))))}} " if len(pages) > 1 else ""
        for question in answering:
            files[_free(f"{start}{question}{posixpath.splitext(name)[1]}", files)] = data
    return files


def _free(name: str, files: Files) -> str:
    number = 1
    free = name
    while free in files:
        number += 1
        free = f"{number} {name}"
    return free


def _text_of(files: Files) -> str:
    texts = []
    for name in (name for name in files if ListedFile(name).is_code):
        with suppress(Unreadable):
            document = read(name, files[name])
            texts += [cell.text for cell in (*document.cells, *document.prose)]
    return "\n".join(texts).replace("%20", " ")


def _is_used(name: str, text: str) -> bool:
    """Tell whether a file is linked to or opened. "See scan.jpg" only points at a page."""
    quoted = rf"""["'(/<]{re.escape(name)}(["'>)]| ["'])"""
    return suffix_of(name) != ".pdf" and bool(re.search(quoted, text))
