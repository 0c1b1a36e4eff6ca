"""The site's scripts, style sheets and fonts: ours beside the templates, and those from a build."""

import gzip
import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ..errors import UserError

_PACKAGE = Path(__file__).parents[1]
BUILT = _PACKAGE / "built"
_FOLDERS = (_PACKAGE / "web/templates", _PACKAGE / "reports/templates", BUILT)
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".woff2": "font/woff2"}


@dataclass(frozen=True)
class Asset:
    """A file that the site gives to anybody."""

    media_type: str
    content: bytes
    compressed: bytes | None  # With gzip. A font is compressed already, and has None.
    version: str  # A digest of the content.


def require_built() -> None:
    """Refuse to go on if the browser's code was never bundled, as in a bare checkout."""
    if not (BUILT / "workspace.js").is_file():
        raise UserError(
            f"The site's scripts are not built: {BUILT} has no workspace.js. In a clone of "
            "ltgrade, run `make browser` or `pip install --editable .`. Otherwise, install "
            "ltgrade again."
        )


def find_asset(name: str) -> Asset | None:
    """Look `name` up in a listing, so that no request can spell a path of its own."""
    try:
        path = _listing(tuple(folder.stat().st_mtime_ns for folder in _present()))[name]
        return _read(path, path.stat().st_mtime_ns)
    except (KeyError, FileNotFoundError):
        return None


def _present() -> list[Path]:
    return [folder for folder in _FOLDERS if folder.is_dir()]


# These two are cached by the times of change, so that a new build shows without a restart.
@lru_cache(maxsize=1)
def _listing(changed: tuple[int, ...]) -> dict[str, Path]:
    return {
        path.relative_to(folder).as_posix(): path
        for folder in _present()
        for path in folder.rglob("*")
        if path.suffix in _MEDIA_TYPES
    }


@lru_cache(maxsize=128)
def _read(path: Path, changed: int) -> Asset:
    content = path.read_bytes()
    return Asset(
        media_type=_MEDIA_TYPES[path.suffix],
        content=content,
        compressed=None if path.suffix == ".woff2" else gzip.compress(content, mtime=0),
        version=hashlib.sha256(content).hexdigest()[:16],
    )
