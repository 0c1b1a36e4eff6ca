"""A student's answers to the written questions, made ready to stand in a page."""

import base64
import hashlib
import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cache, partial
from typing import Any
from urllib.parse import unquote

from markupsafe import Markup

from ..engine.source.read import SavedCell, read_saved_cells
from ..files import Files
from ..handed_in.written import Text, WrittenAnswer, find_answers
from ..saved_text import read_saved
from ..spec import Question
from .documents import DOUBT, OTHER, PICTURES, TEXT, TYPED, damage, kind_of, suffix_of
from .markup import markdown
from .records import FoundPart
from .whole_notebook import whole_notebook

_LARGEST_TEXT = 1_000_000
# The pictures that one text shows may take this much together.
_PICTURE_BYTES = 20_000_000


class _Pictures:
    """Gives the pictures that `file` links to while there is room, and keeps a digest of them."""

    def __init__(self, file: str, beside: Files) -> None:
        self._file = file
        self._beside = beside
        self._room = _PICTURE_BYTES
        self.hashed = hashlib.sha256()

    def data(self, holder: Text | SavedCell, link: str) -> str:
        data = self._find(holder.pasted, link) if self._room > 0 else ""
        self.hashed.update(data.encode(errors="replace"))
        self._room -= len(data)
        return data if self._room >= 0 else ""

    def _find(self, pasted: dict[str, Any], link: str) -> str:
        """Return the data of a picture that was pasted into a cell, or handed in beside it."""
        if link.startswith("data:image/"):
            return link
        match pasted.get(unquote(link).removeprefix("attachment:")):
            case dict(versions):
                for kind in PICTURES.values():
                    if isinstance(encoded := versions.get(kind), str | list):
                        return f"data:{kind};base64,{''.join(map(str, encoded))}"
        path = posixpath.normpath(posixpath.join(posixpath.dirname(self._file), unquote(link)))
        if path not in self._beside or suffix_of(path) not in PICTURES:
            return ""
        encoded = base64.b64encode(self._beside[path]).decode()
        return f"data:{PICTURES[suffix_of(path)]};base64,{encoded}"


def read_answers(
    questions: Sequence[Question], code: Files, others: Files
) -> dict[str, list[dict[str, Any]]]:
    """Give the fields of each FoundPart, by question."""

    @cache
    def notebook(path: str) -> tuple[list[SavedCell], bytes]:
        cells = read_saved_cells(path, code[path])
        return cells, whole_notebook(cells, _Pictures(path, others).data).encode(errors="replace")

    def parts(answer: WrittenAnswer) -> Iterator[FoundPart]:
        yield from (_typed(text, TYPED, others) for text in answer.texts)
        for path, why in answer.doubts.items():
            yield _doubt(path, why, *notebook(path), has_text=bool(answer.texts))
        yield from (_document(path, others) for path in answer.documents)

    found = find_answers(questions, code, list(others))
    return {name: list(map(asdict, parts(answer))) for name, answer in found.items()}


def _typed(text: Text, kind: str, files: Files) -> FoundPart:
    source = text.markdown[:_LARGEST_TEXT].encode(errors="replace")
    pictures = _Pictures(text.file, files)
    pictures.hashed.update(text.markdown.encode(errors="replace"))
    html = markdown(source.decode(errors="replace"), partial(pictures.data, text))
    if len(text.markdown) > _LARGEST_TEXT:
        html += Markup("<p>The rest is too long to show here. It is in the file.</p>")
    return FoundPart(
        file=text.file,
        kind=kind,
        content=source if kind == TYPED else files[text.file],
        html=html.encode(errors="replace"),
        fingerprint=pictures.hashed.hexdigest(),
        damage="",
    )


def _doubt(path: str, why: str, cells: list[SavedCell], html: bytes, has_text: bool) -> FoundPart:
    """A change to any text may be one to the answer. With nothing found, so may one to the code."""
    telling = [cell.text for cell in cells if not (cell.is_code and has_text)]
    return FoundPart(
        file=path,
        kind=DOUBT,
        content=why.encode(),
        html=html,
        fingerprint=hashlib.sha256(json.dumps(telling).encode()).hexdigest(),
        damage="",
    )


def _document(path: str, files: Files) -> FoundPart:
    content = files[path]
    kind = kind_of(path, content)
    problem = damage(path, content)
    if kind == TEXT and not problem and len(content) <= _LARGEST_TEXT:
        text = re.sub(r"\r\n?", "\n", read_saved(content).text)
        return _typed(Text(path, text), TEXT, files)
    return FoundPart(
        file=path,
        kind=OTHER if kind == TEXT else kind,
        content=content,
        html=None,
        fingerprint=hashlib.sha256(content).hexdigest(),
        damage=problem,
    )
