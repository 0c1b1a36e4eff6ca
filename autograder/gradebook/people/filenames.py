"""File names for feedback pages that are safe, and distinct, on every file system."""

import hashlib
import re
import unicodedata
from collections import Counter

_ORDINARY = re.compile(r"\w([\w .,@+'()\[\]-]*[\w)\]])?")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)
_MOST_BYTES = 120


def page_names(students: list[str]) -> dict[str, str]:
    """Name each student's page `<id>.html`.

    Where that is unsafe or clashes, the name is a safe stem, `~` and a hash of the id.
    """
    spellings = Counter(map(_folded, students))

    def name(student: str) -> str:
        raw = student.encode(errors="backslashreplace")
        safe = _ORDINARY.fullmatch(student) and not _DEVICE.fullmatch(student)
        distinct = spellings[_folded(student)] == 1 or student == _folded(student)
        if safe and distinct and len(raw) <= _MOST_BYTES:
            return f"{student}.html"
        stem = re.sub(r"[^A-Za-z0-9]+", "_", student).strip("_")[:40] or "student"
        return f"{stem}~{hashlib.sha256(raw).hexdigest()[:12]}.html"

    return {student: name(student) for student in students}


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())
