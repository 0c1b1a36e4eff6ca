"""The files that somebody has chosen in a form."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import request
from werkzeug.datastructures import FileStorage

from ..errors import UserError, site_wording
from ..intake.listing import plain_name
from ..reading.spool import PIECE_BYTES, Outgoing
from .site import site


def _chosen(name: str) -> list[FileStorage]:
    return [file for file in request.files.getlist(name) if file.filename]


def chosen_contents(name: str) -> list[tuple[str, Outgoing]]:
    """Give the files of a form's field as the reader takes them, a piece at a time."""
    return [
        (file.filename or "", iter(partial(file.stream.read, PIECE_BYTES), b""))
        for file in _chosen(name)
    ]


def save_upload(name: str, folder: Path) -> Path | None:
    """Save the file of a form's field into `folder`, under a safe form of its own name."""
    for file in _chosen(name):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.save(path := folder / plain_name(file.filename or ""))
        return path
    return None


@contextmanager
def chosen_file(name: str, if_none: str) -> Iterator[Path]:
    """Yield the file of a form's field, which is then deleted. A refusal names it as it came."""
    with TemporaryDirectory(dir=site().scratch) as folder:
        if not (path := save_upload(name, Path(folder))):
            raise UserError(if_none)
        try:
            yield path
        except UserError as error:
            raise UserError(without_folder(site_wording(error), path.parent)) from None


def without_folder(text: str, folder: Path) -> str:
    """Name the files of a folder of the server's as their sender knows them."""
    return text.replace(f"{folder}{os.sep}", "")
