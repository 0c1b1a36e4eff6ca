"""Checking a photograph or a PDF that is added to a draft, and turning it."""

import io
import posixpath
from dataclasses import asdict
from typing import Any

import pypdf

from ..handed_in.written import is_picture
from .documents import JPEG, PDF, PNG, SUFFIXES, damage, damaged, is_pdf, suffix_of
from .pictures import DamagedPicture, UnfitPicture, preview, turned
from .records import FoundPage


def read_page(name: str, content: bytes, turns: int) -> dict[str, Any]:
    """Give the fields of a FoundPage, for a file that is turned by some quarters, clockwise."""
    try:
        if is_pdf(content):
            return asdict(_pdf(name, content, turns))
        return asdict(_picture(name, content, turns))
    except DamagedPicture:
        return asdict(FoundPage(name, refusal=_why_no_picture(name, content)))
    except UnfitPicture as error:
        return asdict(FoundPage(name, refusal=f"{name} {error}. Save it as a JPEG or a PDF."))


def _why_no_picture(name: str, content: bytes) -> str:
    if not content.strip():
        return f"{name} is empty. Save it again, and add the new copy."
    if is_picture(name) or suffix_of(name) == ".pdf":
        return f"{damaged(name)} Save it again, and add the new copy."
    return f"{name} is neither a photograph nor a PDF. Save it as a JPEG, a PNG or a PDF."


def _picture(name: str, content: bytes, turns: int) -> FoundPage:
    if turns:
        new = turned(content, turns)
        content = new.content
        name = _with_suffix(name, new.kind)
    shown = preview(content)
    if not is_picture(name):  # Some apps share a photograph under a name with no suffix.
        name += SUFFIXES[PNG if content.startswith(b"\x89PNG") else JPEG]
    return FoundPage(name=name, kind=shown.kind, content=content, preview=shown.content)


def _pdf(name: str, content: bytes, turns: int) -> FoundPage:
    if why := damage(name, content):
        return FoundPage(name, refusal=f"{why} Save it again, and add the new copy.")
    if _needs_password(content):
        return FoundPage(name, refusal=f"{name} needs a password. Save a copy that has none.")
    if turns:
        try:
            content = _turned_pdf(content, turns)
        except Exception:  # pypdf raises errors of every kind for a file that it cannot follow.
            advice = "Turn it in the program that made it, and add the new copy."
            return FoundPage(name, refusal=f"{name} cannot be turned here. {advice}")
    return FoundPage(name=_with_suffix(name, PDF), kind=PDF, content=content)


def _needs_password(content: bytes) -> bool:
    """Browsers show many a file that pypdf cannot follow, so such a one is not refused."""
    if b"/Encrypt" not in content:
        return False
    try:
        document = pypdf.PdfReader(io.BytesIO(content))
        return document.is_encrypted and not document.decrypt("")
    except Exception:
        return False


def _turned_pdf(content: bytes, turns: int) -> bytes:
    """Only each page's note of its rotation changes."""
    writer = pypdf.PdfWriter(clone_from=pypdf.PdfReader(io.BytesIO(content)))
    for page in writer.pages:
        page.rotate(90 * turns)
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()


def _with_suffix(name: str, kind: str) -> str:
    if suffix_of(name) == SUFFIXES[kind]:
        return name
    return (posixpath.splitext(name)[0] if is_picture(name) else name) + SUFFIXES[kind]
