"""A student's answers to the written questions, made ready to stand in a page."""

import base64
import hashlib
import posixpath
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any
from urllib.parse import unquote

from markupsafe import Markup

from ..files import Files
from ..handed_in.written import Text, find_answers
from ..saved_text import read_saved
from ..spec import Question
from .documents import OTHER, PICTURES, TEXT, TYPED, damage, kind_of, suffix_of
from .markup import markdown
from .records import FoundPart

_LARGEST_TEXT = 1_000_000
# The pictures that one text shows may take this much together.
_PICTURE_BYTES = 20_000_000


def read_answers(
    questions: Sequence[Question], code: Files, others: Files
) -> dict[str, list[dict[str, Any]]]:
    """Give the fields of each FoundPart, by question."""
    return {
        name: [
            *(asdict(_typed(text, TYPED, others)) for text in answer.texts),
            *(asdict(_document(path, others)) for path in answer.documents),
        ]
        for name, answer in find_answers(questions, code, list(others)).items()
    }


def _typed(text: Text, kind: str, files: Files) -> FoundPart:
    source = text.markdown[:_LARGEST_TEXT].encode(errors="replace")
    fingerprint = hashlib.sha256(text.markdown.encode(errors="replace"))
    room = _PICTURE_BYTES

    def picture(link: str) -> str:
        nonlocal room
        data = _picture(text, files, link) if room > 0 else ""
        fingerprint.update(data.encode(errors="replace"))
        room -= len(data)
        return data if room >= 0 else ""

    html = markdown(source.decode(errors="replace"), picture)
    if len(text.markdown) > _LARGEST_TEXT:
        html += Markup("<p>The rest is too long to show here. It is in the file.</p>")
    return FoundPart(
        file=text.file,
        kind=kind,
        content=source if kind == TYPED else files[text.file],
        html=html.encode(errors="replace"),
        fingerprint=fingerprint.hexdigest(),
        damage="",
    )


def _document(path: str, files: Files) -> FoundPart:
    content = files[path]
    kind = kind_of(path, content)
    problem = damage(path, content)
    if kind == TEXT and not problem and len(content) <= _LARGEST_TEXT:
        return _typed(Text(path, read_saved(content).text), TEXT, files)
    return FoundPart(
        file=path,
        kind=OTHER if kind == TEXT else kind,
        content=content,
        html=None,
        fingerprint=hashlib.sha256(content).hexdigest(),
        damage=problem,
    )


def _picture(text: Text, files: Files, link: str) -> str:
    """Return the data of a picture that was pasted into a cell, or handed in beside it."""
    if link.startswith("data:image/"):
        return link
    match text.pasted.get(unquote(link).removeprefix("attachment:")):
        case dict(versions):
            for kind in PICTURES.values():
                if isinstance(encoded := versions.get(kind), str | list):
                    return f"data:{kind};base64,{''.join(map(str, encoded))}"
    path = posixpath.normpath(posixpath.join(posixpath.dirname(text.file), unquote(link)))
    if path not in files or suffix_of(path) not in PICTURES:
        return ""
    return f"data:{PICTURES[suffix_of(path)]};base64,{base64.b64encode(files[path]).decode()}"
