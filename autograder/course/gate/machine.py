"""What can decide one of the gate's runs, outside the assignment's own files."""

import ast
import os
import platform
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ...engine.fingerprint import code_digest
from ...files import Files, digest, source_files
from ..source import imports

_OURS = ("autograder", "lt_reference")
_RECORDS = (".dist-info", ".egg-info")
_SETTINGS = ("PYTHON", "OMP_", "MKL_", "OPENBLAS_", "NPY_", "MPL", "MATPLOTLIB", "LTGRADE", "TZ")


def surroundings(sources: Iterable[bytes]) -> list[object]:
    """Describe this machine, ltgrade, the libraries, and other modules that `sources` import."""
    sources = list(sources)
    modules = _loose_modules(sources)
    texts = [*sources, *modules.values()]
    reads_environment = any(re.search(rb"\b(environ|getenv)\b", text) for text in texts)
    settings = {k: v for k, v in os.environ.items() if reads_environment or k.startswith(_SETTINGS)}
    return [
        _own_digest(),
        [sys.version, sys.executable, platform.node(), platform.machine()],
        sorted(_distributions()),
        digest(modules),
        sorted(settings.items()),
    ]


@cache
def _own_digest() -> str:
    return code_digest() + digest(source_files("course", "student", "rendering", "handed_in"))


def _distributions() -> Iterator[str]:
    """The name of each one's record has its version, and is far quicker to get than to read it."""
    for folder in filter(None, sys.path):
        with suppress(OSError):
            yield from [each.name for each in Path(folder).iterdir() if each.suffix in _RECORDS]


def _loose_modules(sources: list[bytes]) -> Files:
    """Read the imported modules that can change while their version does not."""
    files: Files = {}
    seen = {*sys.stdlib_module_names, *_OURS, "."}
    queue = list(sources)
    for source in queue:
        for name in _imported(source) - seen:
            seen.add(name)
            for path in _files_of(name):
                with suppress(OSError):
                    files[str(path)] = path.read_bytes()
                    queue.append(files[str(path)])
    return files


def _imported(source: bytes) -> set[str]:
    try:
        return {name for _, name in imports(ast.parse(source))}
    except (SyntaxError, ValueError):
        return set()


def _files_of(module: str) -> Iterator[Path]:
    try:
        found = find_spec(module)
    except (ImportError, ValueError):
        return
    if not found:
        return
    places = found.submodule_search_locations or ([found.origin] if found.origin else [])
    for place in map(Path, places):
        if not {"site-packages", "dist-packages"} & set(place.parts):
            yield from sorted(place.rglob("*.py")) if place.is_dir() else [place]
