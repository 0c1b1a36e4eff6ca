"""Making a course in a new folder, whole or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ....course.config import COURSE_MANIFEST
from ....course.course import SOLUTIONS
from ....errors import UserError

_UNFINISHED = ".ltgrade-unfinished"


@contextmanager
def new_course_folder(folder: Path) -> Iterator[Path]:
    """Yield a folder to fill, whose contents then move into `folder`. That must be new or empty.

    `folder` itself is never replaced, since it may be the current one, or a disk of its own.
    """
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Name a new or an empty folder.")
    if folder.exists() and any(path.name != _UNFINISHED for path in folder.iterdir()):
        raise UserError(f"{folder} is not empty, and nothing in it is replaced. Name a new folder.")
    made = [each for each in (folder, *folder.parents) if not each.exists()]
    draft = folder / _UNFINISHED
    shutil.rmtree(draft, ignore_errors=True)  # A run that was killed may have left it.
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # It will hold the answers.
        draft.mkdir(mode=0o700)
        yield draft
        # Until the last two are there, no command takes the folder for a course.
        for path in sorted(draft.iterdir(), key=lambda p: p.name in (SOLUTIONS, COURSE_MANIFEST)):
            path.rename(folder / path.name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        with suppress(OSError):  # Once the course is there, its folder is not empty.
            for each in made:
                each.rmdir()
