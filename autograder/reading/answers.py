"""A student's answers to the written questions, made ready to stand in a page."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

from markupsafe import Markup

from ..engine.source.read import SavedCell, read_saved_cells
from ..files import Files
from ..handed_in.written import Piece, Text, WrittenAnswer, find_answers, is_picture
from ..saved_text import read_saved
from ..spec import Question
from ..typesetting.markdown import markdown
from ..typesetting.typesetter import Typesetter
from .documents import DOUBT, OTHER, TEXT, TYPED, damage, damaged, is_pdf, kind_of
from .inline_pictures import InlinePictures
from .own_macros import macros_above
from .pictures import DamagedPicture, UnfitPicture, preview
from .plot_code import code_behind
from .records import FoundPart, Previewed
from .whole_notebook import whole_notebook

_LARGEST_TEXT = 1_000_000


def read_answers(
    questions: Sequence[Question], code: Files, others: Files, previewed: Previewed
) -> dict[str, list[dict[str, Any]]]:
    """Give the fields of each FoundPart, by question."""
    known = dict(previewed)
    macros = questions[0].macros if questions else ""  # They all have the handout's.

    @cache
    def cells_of(path: str) -> list[SavedCell]:
        return read_saved_cells(path, code[path])

    @cache
    def notebook(path: str) -> tuple[list[SavedCell], bytes]:
        cells = cells_of(path)
        return cells, whole_notebook(path, cells, others, macros).encode(errors="replace")

    def parts(answer: WrittenAnswer) -> Iterator[FoundPart]:
        for text in answer.texts:
            own = macros_above(text, cells_of(text.file))
            yield _typed(text, TYPED, code[text.file], others, f"{macros}\n{own}")
        for path, why in answer.doubts.items():
            yield _doubt(path, why, *notebook(path), has_text=bool(answer.texts))
        for path in answer.documents:
            content = others[path]
            if is_picture(path) and content.strip() and not is_pdf(content):
                yield _picture(path, content, known)
            else:
                yield _document(path, others, macros)

    found = find_answers(questions, code, list(others))
    return {name: list(map(asdict, parts(answer))) for name, answer in found.items()}


def _typed(text: Text, kind: str, file: bytes, beside: Files, macros: str) -> FoundPart:
    """A plot counts as changed when its code is, since running that again may move its points."""
    pictures = InlinePictures(text.file, text.pieces, beside)
    pictures.hashed.update(text.markdown.encode(errors="replace"))
    if drawing := [piece.cell for piece in text.pieces if piece.figures]:
        pictures.hashed.update(json.dumps(code_behind(text.file, file, drawing)).encode())
    linked = "\n\n".join(filter(None, map(pictures.with_links, text.pieces)))
    source = linked[:_LARGEST_TEXT].encode(errors="replace").decode()
    html = markdown(source, pictures.data, Typesetter(macros))
    if len(linked) > _LARGEST_TEXT:
        html += Markup("<p>The rest is too long to show here. It is in the file.</p>")
    return FoundPart(
        file=text.file,
        kind=kind,
        content=text.markdown[:_LARGEST_TEXT].encode(errors="replace") if kind == TYPED else file,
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


def _document(path: str, files: Files, macros: str) -> FoundPart:
    content = files[path]
    kind = kind_of(path, content)
    problem = damage(path, content)
    if kind == TEXT and not problem and len(content) <= _LARGEST_TEXT:
        text = re.sub(r"\r\n?", "\n", read_saved(content).text)
        return _typed(Text(path, [Piece(text)]), TEXT, content, files, macros)
    return FoundPart(
        file=path,
        kind=OTHER if kind == TEXT else kind,
        content=content,
        html=None,
        fingerprint=hashlib.sha256(content).hexdigest(),
        damage=problem,
    )


def _picture(path: str, content: bytes, known: Previewed) -> FoundPart:
    """One that cannot be shown is a file to download. One that can is added to the `known`."""
    digest = hashlib.sha256(content).hexdigest()
    shown = None
    problem = ""
    try:
        if digest not in known:
            shown = preview(content)
            known[digest] = shown.kind
    except DamagedPicture:
        problem = damaged(path)
    except UnfitPicture:
        pass
    return FoundPart(
        file=path,
        kind=known.get(digest, OTHER),
        content=content,
        html=None,
        fingerprint=digest,
        damage=problem,
        preview=shown.content if shown else None,
    )
