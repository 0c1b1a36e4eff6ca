"""Telling one email address from any other text."""

import re

from ...errors import UserError
from ...text import shorten

_ATOM = r"[\w!#$%&'*+/=?^`{|}~-]+"
_ADDRESS = re.compile(rf"({_ATOM}(?:\.{_ATOM})*)@([\w-]+(?:\.[\w-]+)*)")
_LONGEST_ADDRESS = 254


def plain_address(text: str) -> str:
    """Return one address as a server takes it, or "" if `text` is anything else."""
    found = _ADDRESS.fullmatch(text) if len(text) <= _LONGEST_ADDRESS else None
    if found is None or "=?" in text:
        return ""
    try:
        return f"{found[1]}@{found[2].encode('idna').decode()}"
    except UnicodeError:
        return ""


def require_address(text: str) -> str:
    if not plain_address(text := text.strip()):
        raise UserError(
            f"{shorten(text, 80)!r} is not one email address. Write it like tam@example.edu."
        )
    return text
