"""The folder in which a running site keeps a form's files. It lies where `erase` can find it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SCRATCH = ".scratch"


@contextmanager
def scratch_folder(out: Path) -> Iterator[Path]:
    """Yield the folder, emptied of anything that a site which was killed has left."""
    folder = out.resolve() / SCRATCH
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
