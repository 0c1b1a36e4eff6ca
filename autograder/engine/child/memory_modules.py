"""Let a notebook import the modules beside it, which are files in memory."""

import io
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path

from .memory_files import files


def install() -> None:
    """Python's own loaders read a module's source through functions that go straight to disk."""
    read, open_code = SourceFileLoader.get_data, io.open_code

    def get_data(loader: SourceFileLoader, path: str) -> bytes:
        return Path(path).read_bytes() if files.holds(path) else read(loader, path)

    SourceFileLoader.get_data = get_data  # type: ignore[method-assign, assignment]
    io.open_code = lambda path: files.open(path, "rb") if files.holds(path) else open_code(path)
    sys.meta_path.insert(0, _Finder)


class _Finder:
    """As in Jupyter, the current folder comes after the standard library and before packages."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] in sys.stdlib_module_names:
            return None
        folders = path or ["", *sys.path]
        stems = [os.path.join(folder, name.rpartition(".")[2]) for folder in folders]  # noqa: PTH118
        for stem in stems:
            for file in filter(None, map(files.holds, (f"{stem}/__init__.py", f"{stem}.py"))):
                return spec_from_file_location(name, file)
        namespace = list(filter(None, map(files.holds, stems)))
        if not namespace or (path is None and PathFinder.find_spec(name)):
            return None
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = namespace
        return spec
