"""From a file's bytes to its cells of code, however it was saved."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from ...text import decode_code

_NOTEBOOK = re.compile(r'\s*\{\s*"(cells|metadata|nbformat\w*|worksheets)"\s*:')
_FOREIGN = re.compile(r"\s*(%PDF-|PK\x03\x04|\{\\rtf|<!doctype html|<html)", re.IGNORECASE)
_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\w+)(.*)\n?")
PYTHON_CELLS = {"time", "timeit", "capture", "prun"}
_COLAB_HEADER = "# Commented out IPython magic to ensure Python compatibility.\n"
_COLAB_MAGIC = re.compile(
    rf"^# %%(?:{'|'.join(PYTHON_CELLS)})\b.*\n(?P<cell>(?:#.*\n?)*)|^(?P<indent> *)# +(?=%time )",
    re.M,
)
_CELL_MARK = re.compile(r"^# ?(?:%%|In ?\[).*\n", re.M)
_SURROGATE = re.compile("[\ud800-\udfff]")


class Unreadable(Exception):
    """The file holds no code that can be read. The message completes "<file> ..."."""


@dataclass(frozen=True)
class Cell:
    """A notebook's cell, or a whole script."""

    file: str
    number: int | None  # counted among all cells; a script has none
    text: str
    label: str = ""  # the question that a text cell's metadata names
    pasted: dict[str, Any] = field(default_factory=dict, compare=False)  # a text cell's pictures


@dataclass(frozen=True)
class Document:
    """A script or a notebook, as it was read."""

    path: str
    notebook: bool
    cells: list[Cell] = field(default_factory=list)  # those of code
    prose: list[Cell] = field(default_factory=list)  # the other cells
    # The files that `%%writefile` would make.
    written: dict[str, list[Cell]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class SavedCell:
    """A cell as it was saved, magics and all. A script's has no number."""

    number: int | None
    text: str
    is_code: bool
    label: str = ""
    metadata: dict[str, Any] = field(default_factory=dict, compare=False)
    pasted: dict[str, Any] = field(default_factory=dict, compare=False)
    outputs: list[Any] = field(default_factory=list, compare=False)


def read_saved_cells(path: str, data: bytes) -> list[SavedCell]:
    """A notebook's cells, or the parts of a script between the marks that an export leaves."""
    text = decode_code(data)
    if _is_notebook(path, text):
        return _saved_cells(text)
    return [SavedCell(None, part, True) for part in _CELL_MARK.split(_script(text))]


def read(path: str, data: bytes) -> Document:
    text = decode_code(data)
    if _is_notebook(path, text):
        return _notebook(path, text)
    text = _script(text)
    code = _COLAB_MAGIC.sub(_uncomment, text) if _COLAB_HEADER in text else text
    note = f"Colab's export had commented out the timed code of {path}, and it was put back."
    return Document(
        path=path,
        notebook=False,
        cells=[Cell(path, None, code)],
        notes=(note,) if code != text else (),
    )


def _is_notebook(path: str, text: str) -> bool:
    is_json = path.lower().endswith(".ipynb") and text.lstrip()[:1] == "{"
    return is_json or bool(_NOTEBOOK.match(text))


def _script(text: str) -> str:
    if _FOREIGN.match(text) or text.strip("\0").count("\0") > 8 or set(text) == {"\0"}:
        raise Unreadable("is neither a Python script nor a notebook")
    return _tidy(text)


def _uncomment(magic: re.Match[str]) -> str:
    if magic["cell"] is None:
        return magic["indent"]
    return "\n" + re.sub(r"(?m)^# ?", "", magic["cell"])


def _tidy(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").lstrip("\ufeff")
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _notebook(path: str, text: str) -> Document:
    document = Document(path, True)
    for entry in _saved_cells(text):
        if entry.is_code:
            _add_cell(document, entry.number, entry.text)
        else:
            document.prose.append(
                Cell(
                    file=path,
                    number=entry.number,
                    text=entry.text,
                    label=entry.label,
                    pasted=entry.pasted,
                )
            )
    return document


def _saved_cells(text: str) -> list[SavedCell]:
    try:
        book = json.loads(text.rstrip("\0"), strict=False)
        if "cells" in book:
            entries = list(book["cells"])
        else:
            entries = [entry for sheet in book["worksheets"] for entry in sheet["cells"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Unreadable("is a damaged notebook, perhaps cut short or edited as text") from None
    return [_saved_cell(n, entry) for n, entry in enumerate(entries, 1) if isinstance(entry, dict)]


def _saved_cell(number: int, saved: dict[str, Any]) -> SavedCell:
    text = _tidy(_joined(saved.get("source", saved.get("input"))))
    metadata = saved["metadata"] if type(saved.get("metadata")) is dict else {}
    pasted = saved["attachments"] if type(saved.get("attachments")) is dict else {}
    return SavedCell(
        number=number,
        text=text,
        is_code=saved.get("cell_type") == "code",
        label=_label(metadata),
        metadata=metadata,
        pasted=pasted,
        outputs=saved["outputs"] if type(saved.get("outputs")) is list else [],
    )


def _label(metadata: dict[str, Any]) -> str:
    match metadata:
        case {"answer_to": str(label)} | {"nbgrader": {"grade_id": str(label)}}:
            return label
        case {"ltgrade": {"id": str(label)}}:
            return label
    return ""


def _joined(source: Any) -> str:
    parts = source if isinstance(source, list) else [source]
    return "".join(part for part in parts if isinstance(part, str))


def _add_cell(document: Document, number: int | None, text: str) -> None:
    magic = _CELL_MAGIC.match(text)
    if not magic:
        document.cells.append(Cell(document.path, number, text))
        return
    cell = Cell(document.path, number, "\n" * magic[0].count("\n") + text[magic.end() :])
    words = magic[2].split()
    if magic[1] in PYTHON_CELLS:
        document.cells.append(cell)
    elif magic[1] in ("writefile", "file") and words:
        name = words[-1].strip("'\"").removeprefix("./")
        earlier = document.written.get(name, []) if {"-a", "--append"} & set(words) else []
        document.written[name] = [*earlier, cell]
