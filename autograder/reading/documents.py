"""Telling what kind of document a file is, and whether all of it is there."""

import io
import posixpath
import re
import struct
import zipfile

TYPED = "typed"
"""The kind of an answer that stands in a script or a notebook."""

DOUBT = "doubt"
"""The kind of a part that says why an answer's place is in doubt, and shows the whole notebook."""

# The other kinds are files.
TEXT = "text"
PDF = "application/pdf"
OTHER = "application/octet-stream"
PICTURES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
}

_TEXTS = (".md", ".txt", ".tex")
_ZIPPED = (".docx", ".odt")
# Viewers look this far into either end of a PDF, and do without the last line.
_PDF_MARGIN = 1024
_PDF_END = re.compile(rb"%%EOF|trailer\s*<<.*>>\s*\Z", re.DOTALL)


def suffix_of(path: str) -> str:
    return posixpath.splitext(path.lower())[1]


def is_pdf(content: bytes) -> bool:
    return content.startswith(b"%PDF-")


def kind_of(path: str, content: bytes) -> str:
    """Return TEXT, or the media type under which the file can be sent to a browser."""
    if is_pdf(content):
        return PDF
    return TEXT if suffix_of(path) in _TEXTS else PICTURES.get(suffix_of(path), OTHER)


def damage(path: str, content: bytes) -> str:
    """Say why a document cannot be read, if it cannot."""
    suffix = suffix_of(path)
    if not content.strip():
        return f"{path} is empty."
    if suffix == ".pdf" or is_pdf(content):
        end = content.rstrip(b"\0")[-_PDF_MARGIN:]
        is_whole = b"%PDF-" in content[:_PDF_MARGIN] and bool(_PDF_END.search(end))
    elif suffix in PICTURES:
        is_whole = _is_whole_picture(content)
    else:
        is_whole = suffix not in _ZIPPED or zipfile.is_zipfile(io.BytesIO(content))
    return "" if is_whole else f"{path} is damaged, cut short, or no {suffix[1:].upper()} file."


def _is_whole_picture(content: bytes) -> bool:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP")) as picture:
            picture.draft(None, (1, 1))  # A photograph is then decoded at an eighth of its size.
            picture.load()
    except Image.DecompressionBombError:  # It has too many pixels to be checked.
        return True
    except (OSError, ValueError, SyntaxError, EOFError, IndexError, struct.error):
        return False
    return True
