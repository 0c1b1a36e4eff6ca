"""The file of a backup: a zip of a course's folder, with a record that says what it holds."""

import json
import os
import shutil
import time
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import BinaryIO

from pydantic import BaseModel, ValidationError

from .... import __version__
from ....course.course import SECRET
from ....errors import UserError
from ....gradebook.store.database import now
from ....text import printable

VERSION = 1
GRADES = "grades"
"""The gradebook's folder in a backup, wherever it lay in the course that was backed up."""

Source = Path | bytes

_RECORD = "ltgrade-backup.json"
_LARGEST_RECORD = 100_000_000
_ZIP_HEADER = 30  # The name of a zip's first file stands after this many bytes.
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


class Record(BaseModel):
    """What a backup says of itself."""

    version: int  # of this format
    ltgrade: str  # the version that wrote it
    made_at: str
    title: str  # the course's
    files: list[str]
    people: list[str]  # the fingerprint of each identity, so `erase` need not unpack a gradebook


def write_archive(
    file: BinaryIO, title: str, sources: Mapping[str, Source], people: list[str]
) -> None:
    record = Record(
        version=VERSION,
        ltgrade=__version__,
        made_at=now(),
        title=title,
        files=sorted(sources),
        people=people,
    )
    with zipfile.ZipFile(file, "w") as archive:
        _add(archive, _RECORD, json.dumps(record.model_dump(), indent=1).encode())
        for name in record.files:
            _add(archive, name, sources[name])


def _add(archive: zipfile.ZipFile, name: str, source: Source) -> None:
    if printable(name, "utf-8") != name or not stays_inside(name):
        raise UserError(f"A backup cannot hold a file with the name {name!r}. Rename it.")
    entry = zipfile.ZipInfo(name, time.localtime()[:6])
    entry.create_system = 3  # Unix, on any machine
    entry.compress_type = zipfile.ZIP_DEFLATED
    entry.external_attr = (0o100700 if is_program(source) else 0o100600) << 16
    if isinstance(source, bytes):
        archive.writestr(entry, source)
        return
    entry.file_size = source.stat().st_size  # It decides whether the entry needs 64 bits.
    with source.open("rb") as content, archive.open(entry, "w") as packed:
        shutil.copyfileobj(content, packed)


def is_program(source: Source) -> bool:
    return isinstance(source, Path) and bool(source.stat().st_mode & 0o100)


def is_backup(path: Path) -> bool:
    """Tell whether a file began as a backup, though it may be damaged since."""
    with suppress(OSError), path.open("rb") as file:
        start = file.read(_ZIP_HEADER + len(_RECORD))
        return start[:2] == b"PK" and start[_ZIP_HEADER:] == _RECORD.encode()
    return False


@contextmanager
def open_archive(path: Path) -> Iterator[tuple[zipfile.ZipFile, Record]]:
    """Open a backup, unless it is foreign or newer. Damage that shows inside is refused too."""
    if not path.is_file():
        raise UserError(f"There is no file {path}. Name one that `ltgrade backup` wrote.")
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive, _read_record(path, archive)
    except (*_UNREADABLE, UnicodeDecodeError) as error:
        raise damaged(path, str(error)) if is_backup(path) else _foreign(path) from None


def _read_record(path: Path, archive: zipfile.ZipFile) -> Record:
    if _RECORD not in archive.namelist():
        raise damaged(path, "its record is missing") if is_backup(path) else _foreign(path)
    try:
        with archive.open(_RECORD) as file:
            data = json.loads(file.read(_LARGEST_RECORD))
        if data["version"] > VERSION:
            raise newer(path)
        return Record.model_validate(data)
    except (ValidationError, ValueError, LookupError, TypeError):
        raise damaged(path, "its record cannot be read") from None


def unpack(path: Path, archive: zipfile.ZipFile, record: Record, folder: Path) -> None:
    """Write all the files into the empty `folder`. Each is a plain file, and never a link."""
    entries = [entry for entry in archive.infolist() if entry.filename != _RECORD]
    for entry in entries:
        if not stays_inside(entry.filename):
            raise leaves_the_folder(path, entry.filename)
    if sorted(entry.filename for entry in entries) != sorted(set(record.files)):
        raise damaged(path, "it does not hold the files that it lists")
    if any(entry.header_offset < 0 for entry in entries):
        raise damaged(path, "a part of it is missing")
    needed = sum(entry.file_size for entry in entries)
    if needed > (free := shutil.disk_usage(folder).free):
        raise UserError(
            f"{path} holds {megabytes(needed)}, and that disk has {megabytes(free)} free. "
            "Make room, or restore it on another disk."
        )
    for entry in entries:
        can_run = bool(entry.external_attr >> 16 & 0o100)
        with archive.open(entry) as packed, new_file(folder, entry.filename, can_run) as file:
            shutil.copyfileobj(packed, file)


@contextmanager
def new_file(folder: Path, name: str, can_run: bool) -> Iterator[BinaryIO]:
    """Open a file of a new course. Only its owner can read the secret and the gradebook."""
    is_private = name == SECRET or name.startswith(f"{GRADES}/")
    if name.startswith(f"{GRADES}/"):
        (folder / GRADES).mkdir(mode=0o700, exist_ok=True)
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600 if is_private else 0o777 if can_run else 0o666, exist_ok=False)
    with path.open("wb") as file:
        yield file
        if is_private:
            file.flush()
            os.fsync(file.fileno())


def stays_inside(name: str) -> bool:
    """Tell whether a path names something below the folder that it is taken from."""
    readings = (PurePosixPath(name), PureWindowsPath(name))
    return all(each.parts and not each.anchor and ".." not in each.parts for each in readings)


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.{2 if size < 1e6 else 1 if size < 1e7 else 0}f} MB"


def damaged(path: Path, how: str) -> UserError:
    return UserError(f"{path} is damaged ({how}). Copy it again, or take another backup.")


def newer(path: Path) -> UserError:
    return UserError(f"{path} was written by a newer ltgrade. Upgrade ltgrade.")


def leaves_the_folder(path: Path, name: str) -> UserError:
    return UserError(
        f"{path} has the path {name!r}, which leads out of the course's folder. ltgrade writes no "
        "such path, so the file has been altered. Take another backup."
    )


def _foreign(path: Path) -> UserError:
    return UserError(
        f"{path} is not a backup of ltgrade's. Name a file that `ltgrade backup` wrote, or one "
        "from the site's Backups page."
    )
