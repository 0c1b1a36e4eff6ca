"""The reader's process: it loads the parsers once, and forks a confined child for each request.

A request is a line with the path of a folder, and the answer is an empty line once the child has
ended. The folder has the message and its spool, and the child fills in the reply and its spool.
"""

import contextlib
import encodings
import gc
import importlib
import json
import os
import pkgutil
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..engine.confinement import allowlist
from ..files import Files
from ..intake import archives
from ..intake.limits import MB
from ..saved_text import read_saved
from ..spec import Question
from ..typesetting.markdown import markdown
from . import spool
from .answers import read_answers
from .code_blocks import blocks
from .draft_cells import draft_cells
from .draft_pages import read_page
from .inspection import inspect
from .pictures import load_decoders
from .reader import FILES, NICENESS
from .records import Handout, Previewed
from .uploads import read_upload

_MEMORY = 2500 * MB
# What the parsers would import on first use, when a child can no longer open a file.
_LATE_IMPORTS = (
    *("bz2", "gzip", "lzma", "unicodedata", "pypdf.filters", "PIL.ImageCms"),
    *(f"encodings.{module.name}" for module in pkgutil.iter_modules(encodings.__path__)),
)


def _answers(questions: list[Any], code: Files, others: Files, previewed: Previewed) -> Any:
    return read_answers(list(map(Question.from_dict, questions)), code, others, previewed)


def _upload(
    uploaded: list[tuple[str, bytes]], answering: list[str], handout: Any, previewed: Previewed
) -> Any:
    return read_upload(uploaded, answering, Handout.from_dict(handout), previewed)


def _inspections(works: list[tuple[Files, str | None]], handout: Any) -> Any:
    described = Handout.from_dict(handout)
    return [vars(inspect(code, main, described)) for code, main in works]


def _listing(code: Files) -> Any:
    return [[block.file, block.cell, block.line, block.text] for block in blocks(code)]


_ACTIONS: dict[str, Any] = {
    "answers": _answers,
    "upload": _upload,
    "inspections": _inspections,
    "listing": _listing,
    "cells": draft_cells,
    "page": read_page,
}


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the caller to handle.
    seccomp = _prepare()
    gc.freeze()  # The collector would otherwise touch, and so copy, every page in every child.
    reader = os.getpid()
    for line in sys.stdin:
        folder = Path(json.loads(line))
        if sys.platform != "linux":
            _serve(folder, lambda: None)
        elif child := os.fork():
            os.waitpid(child, 0)
        else:
            try:
                _serve(folder, lambda: _confine(reader, seccomp))
            finally:
                os._exit(0)
        print(flush=True)


def _prepare() -> bytes:
    """Load all that a child needs, and return its filter of system calls where there is one."""
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    for name in _LATE_IMPORTS:
        with contextlib.suppress(ImportError, LookupError):  # Some codecs are Windows's alone.
            importlib.import_module(name)
    markdown("[a](http://\u00e9) $a$")
    read_saved("d\u00e9j\u00e0 vu".encode("cp1252"))
    load_decoders()
    archives.keep_in_memory()
    if sys.platform != "linux":
        return b""
    importlib.import_module("..engine.confinement.guards", __package__)
    try:
        return allowlist.seccomp_program(with_files=False)
    except (ImportError, OSError, RuntimeError):
        return b""


def _confine(reader: int, seccomp: bytes) -> None:
    from ..engine.confinement import guards

    os.closerange(0, 2)  # These are the pipes to the caller.
    guards.limit_child(reader, guards.address_space() + _MEMORY, largest_file=_MEMORY)
    if seccomp:
        guards.filter_calls(seccomp)


def _serve(folder: Path, confine: Callable[[], None]) -> None:
    with contextlib.ExitStack() as stack:
        request, given, reply, found = (
            stack.enter_context((folder / name).open("r+b")) for name in FILES
        )
        confine()
        try:
            action, arguments = spool.load(request.read().decode(), given)
            text = spool.dump({"found": _ACTIONS[action](**arguments)}, found)
        except (MemoryError, RecursionError):
            return
        except OSError as error:
            text = json.dumps({"errno": error.errno})
        except Exception as error:
            text = json.dumps({"bug": f"{type(error).__name__}: {error}"})
        reply.write(text.encode())
