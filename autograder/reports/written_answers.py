"""A student's answer to a written question, ready to stand in a page."""

import base64
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from urllib.parse import unquote

from markupsafe import Markup

from ..bundle import Work
from ..files import Files
from ..gradebook.store.attempts import REPLACED
from ..handed_in.written import Text, find_answers
from ..saved_text import read_saved
from ..spec import Question
from .markup import markdown

_PICTURES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}
_LARGEST_FILE = 20_000_000


@dataclass(frozen=True)
class AnswerPart:
    """The part of a written answer that one file holds.

    A part with neither HTML nor a download is too large for a page.
    """

    file: str
    html: Markup | None = None
    source: str = ""  # the text that the HTML was made from
    download: str = ""
    is_pdf: bool = False


def answer_parts(questions: Sequence[Question], work: Work) -> dict[str, list[AnswerPart]]:
    files = {path: file for path, file in work.attachments.items() if not path.startswith(REPLACED)}
    return {
        name: [
            *(_typed(text, files) for text in answer.texts),
            *(_document(path, files) for path in answer.documents),
        ]
        for name, answer in find_answers(questions, work.files, list(files)).items()
    }


def is_pdf(content: bytes) -> bool:
    return content.startswith(b"%PDF-")


def _typed(text: Text, files: Files) -> AnswerPart:
    return AnswerPart(
        text.file, markdown(text.markdown, partial(_picture, text, files)), text.markdown
    )


def _document(path: str, files: Files) -> AnswerPart:
    suffix = posixpath.splitext(path.lower())[1]
    content = files[path]
    if len(content) > _LARGEST_FILE:
        return AnswerPart(path, is_pdf=is_pdf(content))
    if suffix in (".md", ".txt", ".tex"):
        return _typed(Text(path, read_saved(content).text), files)
    if suffix in _PICTURES:
        data = _data(f"image/{_PICTURES[suffix]}", content)
        return AnswerPart(path, Markup('<img alt="A picture of the answer" src="%s">') % data)
    return AnswerPart(
        path, download=_data("application/octet-stream", content), is_pdf=is_pdf(content)
    )


def _picture(text: Text, files: Files, link: str) -> str:
    """Return the data of a picture that was pasted into a cell, or handed in beside it."""
    if link.startswith("data:image/"):
        return link
    match text.pasted.get(unquote(link).removeprefix("attachment:")):
        case dict(versions):
            for kind in (f"image/{each}" for each in _PICTURES.values()):
                if isinstance(encoded := versions.get(kind), str | list):
                    return f"data:{kind};base64,{''.join(map(str, encoded))}"
    path = posixpath.normpath(posixpath.join(posixpath.dirname(text.file), unquote(link)))
    kind = _PICTURES.get(posixpath.splitext(path.lower())[1], "")
    shown = kind and path in files and len(files[path]) <= _LARGEST_FILE
    return _data(f"image/{kind}", files[path]) if shown else ""


def _data(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
