"""One view of the files in a folder or an archive, without reading any of them yet."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ..text import printable
from .limits import FILE_BYTES, MB, Damaged, Refused

# Browsers and mail programs add .txt or .json to what they download.
_CODE = re.compile(r"(\.py|\.ipynb)(\.txt|\.json)?\Z", re.IGNORECASE)
_ARCHIVE = re.compile(r"\.(zip|tar|tar\.gz|tgz)\Z", re.IGNORECASE)
_LITTER = re.compile(
    r"\._.*|~\$.*|__MACOSX|\.DS_Store|Thumbs\.db|desktop\.ini|__pycache__|\.ipynb_checkpoints"
    r"|\.git(hub|ignore|attributes|keep)?|\.\w+_cache|\.hypothesis|\.idea|\.vscode"
    r"|\.?venv|site-packages|node_modules|_lt",
    re.DOTALL,
)
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}


@dataclass(frozen=True)
class ListedFile:
    """An entry of a folder or of an archive."""

    path: str  # ends in a slash for a folder
    size: int = 0
    fetch: Callable[[], bytes] = bytes
    link: str = ""  # the target of a link on disk
    danger: str = ""  # why an archive's entry is unsafe

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def top(self) -> str:
        return self.path.partition("/")[0]

    @property
    def label(self) -> str:
        """Return whose this is in a plain folder: `ada`, for `ada.py` and for `ada/hw.py`."""
        return self.top if "/" in self.path else stem(self.path)

    @property
    def is_code(self) -> bool:
        return bool(_CODE.search(self.path))

    @property
    def is_archive(self) -> bool:
        return bool(_ARCHIVE.search(self.path))

    def at(self, path: str) -> "ListedFile":
        return replace(self, path=path)

    def below(self) -> "ListedFile":
        """Return the same entry, seen from inside its top folder."""
        return self.at(self.path.partition("/")[2])

    def read(self) -> bytes:
        if self.size > FILE_BYTES:
            raise Refused(
                f"{self.path} takes {self.size // MB:,} MB; the limit is {FILE_BYTES // MB} MB."
            )
        try:
            return self.fetch()
        except OSError as error:
            raise Damaged(f"{self.path} cannot be read: {error.strerror}.") from error


def plain_name(given: str) -> str:
    """Return the last part of a path that a browser sent, as a short name that is safe on disk."""
    last = re.sub(r"\s", " ", printable(re.split(r"[/\\]", given)[-1])).replace("\\", "_")
    start, suffix = os.path.splitext(last)  # noqa: PTH122
    start = start.encode()[:200].decode(errors="ignore").strip(". ")
    return (start or "upload") + suffix[:12].rstrip(". ")


def stem(name: str) -> str:
    """Return a file's name without its type: `ada.quill.tar.gz` gives `ada.quill`."""
    suffix = _CODE.search(name) or _ARCHIVE.search(name)
    return (name[: suffix.start()] if suffix else name.rpartition(".")[0]) or name


def code_path(path: str) -> str:
    """Return the path under which code is graded: `hw.PY.txt` gives `hw.py`."""
    return _CODE.sub(lambda match: match[1].lower(), path)


def decode_name(raw: bytes) -> str:
    """Decode a file name as UTF-8 with macOS's accents recomposed, else in zip's code page."""
    try:
        return unicodedata.normalize("NFC", raw.decode())
    except UnicodeDecodeError:
        return raw.decode("cp437")


def without_litter(entries: Iterable[ListedFile]) -> list[ListedFile]:
    """Drop what tools leave behind. A folder that held only litter stays, empty."""
    entries = list(entries)
    environments = {
        "/".join(parts[:depth])
        for parts in (entry.path.split("/") for entry in entries)
        for depth, part in enumerate(parts[:20])
        if part in _ENVIRONMENT_MARKS and depth
    }
    kept = []
    emptied = set()
    for entry in entries:
        parts = entry.path.split("/")
        for depth, part in enumerate(parts if ".." not in parts else ()):
            if _LITTER.fullmatch(part) or (
                depth < 20 and environments and "/".join(parts[: depth + 1]) in environments
            ):
                emptied.add("/".join(parts[:depth]))
                break
        else:
            kept.append(entry)
    return kept + [ListedFile(folder + "/") for folder in sorted(emptied) if folder]


def list_folder(root: Path) -> Iterator[ListedFile]:
    """List everything under `root`. Links are not followed, and litter is not entered."""
    pending = [(root, "")]
    while pending:
        folder, prefix = pending.pop()
        try:
            with os.scandir(folder) as scan:
                children = list(scan)
        except OSError as error:
            if not prefix:
                raise
            yield ListedFile(
                prefix + "?", danger=f"is in a folder that is unreadable: {error.strerror}"
            )
            continue
        marks = _ENVIRONMENT_MARKS.intersection(child.name for child in children)
        if marks and prefix:
            yield ListedFile(prefix + marks.pop())
            continue
        for child in children:
            path = prefix + decode_name(os.fsencode(child.name))
            if child.is_symlink():
                yield ListedFile(path, link=str(Path(child).readlink()))
            elif child.is_dir():
                yield ListedFile(path + "/")
                if not _LITTER.fullmatch(child.name):
                    pending.append((Path(child), path + "/"))
            elif child.is_file():
                yield ListedFile(path, child.stat().st_size, Path(child).read_bytes)
            else:
                yield ListedFile(path, danger="is not an ordinary file")
