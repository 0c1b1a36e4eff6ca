"""The text of a PDF, as it would have been typed."""

import io
import logging
import unicodedata

import pypdf

# Its warnings name no file, and the import says what it did with each.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)

_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d\u2212\u2217", "''\"\"-*")


def pdf_text(content: bytes) -> str:
    """Return the text of every page, or nothing if it is locked, damaged or only pictures."""
    try:
        text = "\n".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(content)).pages)
    except Exception:  # pypdf raises errors of every kind for a file that it cannot follow.
        return ""
    # Typesetting joins letters such as "fi", and curls quotation marks.
    return unicodedata.normalize("NFKC", text).translate(_STRAIGHT).strip()
