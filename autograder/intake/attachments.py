"""Keep the files of a submission that are not graded, as far as they fit."""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass

from ..files import Files
from .limits import ATTACHMENT_BYTES, Damaged
from .listing import ListedFile


@dataclass(frozen=True)
class Attachment:
    """A file to keep. If it is unreadable, the `archive` that holds it is kept in its place."""

    file: ListedFile
    archive: ListedFile | None = None


@dataclass(frozen=True)
class Kept:
    """The files that were kept, and the paths of those that were not."""

    files: Files
    too_large: list[str]
    unreadable: list[str]
    loose: list[str]  # those of the kept files that came in no archive


def keep(attachments: Iterable[Attachment], folder: str, code: Iterable[str]) -> Kept:
    """Read the attachments, smallest first, so that a large data set crowds out no report.

    `folder` is cut from the paths that start with it. No path is used twice, or is one of `code`.
    """
    queue = sorted(attachments, key=lambda each: (each.file.size, each.file.path))
    kept = Kept(files={}, too_large=[], unreadable=[], loose=[])
    room = ATTACHMENT_BYTES
    taken = {part for path in code for part in _with_folders(path)}
    archives: set[ListedFile] = set()
    for attachment in queue:
        file = attachment.file
        archive = attachment.archive
        path = file.path.removeprefix(folder)
        if file.size > room:
            kept.too_large.append(path)
            continue
        try:
            data = file.read()
        except Damaged:
            if archive is None:
                kept.unreadable.append(path)
            elif archive not in archives:
                archives.add(archive)
                queue.append(Attachment(archive))
            continue
        path = _free_path(path, taken)
        kept.files[path] = data
        if archive is None:
            kept.loose.append(path)
        taken.update(_with_folders(path))
        room -= len(data)
    return kept


def _with_folders(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]


def _free_path(path: str, taken: set[str]) -> str:
    base, suffix = posixpath.splitext(path)
    number = 1
    while path in taken:
        number += 1
        path = f"{base} ({number}){suffix}"
    return path
