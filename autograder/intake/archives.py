"""List a zip or tar archive. No path of an archive is ever written to disk."""

import io
import lzma
import re
import stat
import struct
import tarfile
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any, cast

from ..errors import UserError
from .limits import ARCHIVE_ENTRIES, FILE_BYTES, MB, UNPACKED_BYTES, Damaged, Refused
from .listing import ListedFile, decode_name

# What the standard library raises on bytes that are not the archive they claim to be.
BROKEN = (
    *(zipfile.BadZipFile, tarfile.TarError, lzma.LZMAError, zlib.error, struct.error),
    *(EOFError, OSError, ValueError, OverflowError, RuntimeError, IndexError),
)
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_UNICODE_PATH = 0x7075


_LONGEST_HEADER = MB


def list_archive(file: IO[bytes], name: str, *, limited: bool = False) -> list[ListedFile]:
    """List the archive's entries, readable while `file` is open. One student's is `limited`."""
    try:
        with suppress(_NotTar):
            return list(_tar(file, name, limited))
        # zipfile builds its whole index before it can be asked how long that is.
        file.seek(0)
        if limited and file.read().count(b"PK\x01\x02") > ARCHIVE_ENTRIES:
            raise Refused(f"{name} has more than {ARCHIVE_ENTRIES:,} entries.")
        return list(_zip(zipfile.ZipFile(file)))
    except BROKEN as error:
        raise Damaged(f"{name} is damaged, cut short, or not an archive.") from error


def keep_in_memory() -> None:
    """Put nothing aside on disk from now on, as a process that can open no file must."""
    _Aside.in_memory = 0


def _entry(name: str, is_folder: bool, is_file: bool, size: int, fetch: Any) -> ListedFile:
    name = name.replace("\\", "/")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if ".." in parts:
        return ListedFile("/".join(parts), danger="has a path that leads out of the archive")
    if parts and re.match("/|[A-Za-z]:/", name):
        return ListedFile("/" + name.lstrip("/"), danger="has an absolute path")
    if is_folder or name.endswith("/") or not parts:
        return ListedFile("".join(part + "/" for part in parts))
    if not is_file:
        return ListedFile("/".join(parts), danger="is a link or a device, not a file")
    return ListedFile("/".join(parts), size, fetch)


def _zip(archive: zipfile.ZipFile) -> Iterator[ListedFile]:
    def fetch(info: zipfile.ZipInfo, name: str) -> bytes:
        if info.flag_bits & _ENCRYPTED:
            raise Damaged(f"{name} is protected by a password.")
        # zipfile cannot bound what the other methods unpack.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Damaged(f"{name} is compressed by an unusual method. Use an ordinary zip.")
        try:
            with archive.open(info) as member:
                return member.read(info.file_size + 1)
        except BROKEN as error:
            raise Damaged(f"{name} is damaged inside its archive.") from error

    for info in archive.infolist():
        name = _zip_name(info)
        kind = stat.S_IFMT(info.external_attr >> 16)
        # `zip` marks what it read from a pipe as one.
        is_file = kind not in (stat.S_IFLNK, stat.S_IFBLK, stat.S_IFCHR)
        yield _entry(name, False, is_file, info.file_size, partial(fetch, info, name))


def _zip_name(info: zipfile.ZipInfo) -> str:
    """Return an entry's real name.

    Many tools write UTF-8 without saying so; others put the true name in an extra field.
    """
    raw = info.orig_filename.encode("utf-8" if info.flag_bits & _UTF8_NAME else "cp437")
    offset = 0
    while offset + 4 <= len(info.extra):
        tag, size = struct.unpack_from("<HH", info.extra, offset)
        field = info.extra[offset + 4 : offset + 4 + size]
        if tag == _UNICODE_PATH and field[1:5] == struct.pack("<I", zlib.crc32(raw)):
            return decode_name(field[5:])
        offset += 4 + size
    return decode_name(raw)


class _NotTar(Exception):
    """The file does not start as a tar archive does."""


class _Header(tarfile.TarInfo):
    """A tar header. tarfile would read a long name into memory, whatever size it claimed."""

    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        if self.size < 0 or (self.size > _LONGEST_HEADER and not self.isfile()):
            raise tarfile.ReadError("a header claims an impossible size")
        return super()._proc_member(archive)  # type: ignore[misc]


def _tar(file: IO[bytes], name: str, limited: bool) -> Iterator[ListedFile]:
    """Read a tar archive once, from start to end, and put its files' contents aside.

    Students are read in another order than they were packed, and each step back in a compressed
    archive would unpack it again from its start.
    """
    try:
        archive = tarfile.open(fileobj=file, tarinfo=_Header, encoding="utf-8")  # noqa: SIM115
    except tarfile.ReadError:
        raise _NotTar from None
    aside = _Aside()
    for count, info in enumerate(archive, 1):
        if limited and count > ARCHIVE_ENTRIES:
            raise Refused(f"{name} has more than {ARCHIVE_ENTRIES:,} entries.")
        if limited and info.offset_data + info.size > UNPACKED_BYTES:
            raise Refused(f"{name} unpacks to more than {UNPACKED_BYTES // MB:,} MB.")
        path = decode_name(info.name.encode("utf-8", "surrogateescape"))
        member = archive.extractfile(info) if info.isfile() and info.size <= FILE_BYTES else None
        fetch = aside.keep(member.read()) if member else bytes
        yield _entry(path, info.isdir(), info.isfile(), info.size, fetch)
    # tarfile takes a missing or broken header for the end, which is really a block of zeros.
    stream = cast(IO[bytes], archive.fileobj)
    stream.seek(archive.offset)
    # Reading on reaches the checksum of a compressed archive: nothing else guards the contents.
    if not stream.read(MB).startswith(bytes(tarfile.BLOCKSIZE)):
        raise tarfile.ReadError("no end-of-archive block")


class _Aside:
    """A temporary file without a name, which lasts as long as anything in it can be fetched."""

    in_memory = 16 * MB  # With 0, no file is ever made.

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(self.in_memory)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def keep(self, content: bytes) -> Callable[[], bytes]:
        start = self._file.seek(0, io.SEEK_END)
        try:
            self._file.write(content)
            self._file.flush()
        except OSError as error:  # This must not be taken for damage to a student's archive.
            raise UserError(
                f"An archive cannot be unpacked in {tempfile.gettempdir()}: {error.strerror}. "
                "Make room there, or name another folder in TMPDIR."
            ) from error
        return partial(self._fetch, start, len(content))

    def _fetch(self, start: int, size: int) -> bytes:
        self._file.seek(start)
        return self._file.read(size)
