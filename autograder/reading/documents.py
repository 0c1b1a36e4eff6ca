"""Telling what kind of document a file is, and whether all of it is there."""

import io
import posixpath
import re
import zipfile

TYPED = "typed"
"""The kind of an answer that stands in a script or a notebook."""

DOUBT = "doubt"
"""The kind of a part that says why an answer's place is in doubt, and shows the whole notebook."""

# The other kinds are files. That of a picture is the media type of its preview.
TEXT = "text"
PDF = "application/pdf"
OTHER = "application/octet-stream"
PNG = "image/png"
JPEG = "image/jpeg"
GIF = "image/gif"
SUFFIXES = {PDF: ".pdf", PNG: ".png", JPEG: ".jpg", GIF: ".gif"}

PLOT = "A plot that this code drew"
"""The words that stand for a saved plot in a typed answer's HTML."""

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
    """Return TEXT, PDF or OTHER."""
    if is_pdf(content):
        return PDF
    return TEXT if suffix_of(path) in _TEXTS else OTHER


def damage(path: str, content: bytes) -> str:
    """Say why a document cannot be read, if it cannot. A picture is checked by decoding it."""
    suffix = suffix_of(path)
    if not content.strip():
        return f"{path} is empty."
    if suffix == ".pdf" or is_pdf(content):
        end = content.rstrip(b"\0")[-_PDF_MARGIN:]
        is_whole = b"%PDF-" in content[:_PDF_MARGIN] and bool(_PDF_END.search(end))
    else:
        is_whole = suffix not in _ZIPPED or zipfile.is_zipfile(io.BytesIO(content))
    return "" if is_whole else damaged(path)


def damaged(path: str) -> str:
    return f"{path} is damaged, cut short, or no {suffix_of(path)[1:].upper() or 'PDF'} file."
