"""Tell which of the files beside a notebook it uses."""

import json
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from ..course.imported.outline import imported_by
from ..engine.source.mentions import Mentions
from ..text import decode_code


def used_files(texts: Iterable[str], files: dict[str, Path]) -> dict[str, Path]:
    """Find the files that the texts mention or import, and those that such modules do in turn."""
    sources = list(texts)
    used = dict[str, Path]()
    while sources:
        cells = [{"cell_type": "raw", "source": source} for source in sources]
        mentioned = Mentions({"texts.ipynb": json.dumps({"cells": cells}).encode()}).among(files)
        modules = {name.partition(".")[0] for source in sources for name in imported_by(source)}
        imported = (p for p in files if p.endswith(".py") and _top_module(p) in modules)
        new = [path for path in (*mentioned, *imported) if path not in used]
        used |= {path: files[path] for path in new}
        sources = [decode_code(files[path].read_bytes()) for path in new if path.endswith(".py")]
    return used


def _top_module(path: str) -> str:
    return PurePosixPath(path).parts[0].removesuffix(".py")
