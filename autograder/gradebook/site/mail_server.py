"""The SMTP server through which the site sends mail, and how it last fared."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from ...files import write_file
from ..store.database import Book
from ..store.settings import get_setting, put_setting

PASSWORD_FILE = ".mail-password"
"""It lies beside the gradebook, so that no copy of that holds somebody's university password."""

_SERVER = "mail server"
_OFF = "mail off"
_TROUBLE = "mail trouble"

BY_STAFF = "staff"
BY_RESTORE = "restore"
"""Why mail is off, though a server is stored."""


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    sender: str  # an address, with or without a name before it
    user: str  # "" if the server needs no signing in


@dataclass(frozen=True)
class Trouble:
    """Why the server takes no mail at all."""

    problem: str
    tries: int
    not_before: str
    is_lasting: bool  # whether only staff can end it, as with a wrong password


def stored_server(book: Book) -> Server | None:
    """Return the server that was last set, also while mail is off."""
    text = get_setting(book, _SERVER)
    return Server(**json.loads(text)) if text else None


def server_in_use(book: Book) -> Server | None:
    return None if why_off(book) else stored_server(book)


def is_on(book: Book) -> bool:
    return server_in_use(book) is not None


def why_off(book: Book) -> str:
    return get_setting(book, _OFF)


def put_server(book: Book, server: Server) -> None:
    put_setting(book, _SERVER, json.dumps(asdict(server)))
    put_setting(book, _OFF, "")
    put_trouble(book, None)


def put_off(book: Book, why: str) -> None:
    put_setting(book, _OFF, why)
    put_trouble(book, None)


def trouble(book: Book) -> Trouble | None:
    text = get_setting(book, _TROUBLE)
    return Trouble(**json.loads(text)) if text else None


def put_trouble(book: Book, new: Trouble | None) -> None:
    put_setting(book, _TROUBLE, json.dumps(asdict(new)) if new else "")


def password_for(out: Path, server: Server) -> str:
    """Return the password, but only for the very host, port and user that it was typed for."""
    try:
        *account, password = json.loads((out / PASSWORD_FILE).read_bytes())
    except (FileNotFoundError, ValueError):
        return ""
    return str(password) if account == [server.host, server.port, server.user] else ""


def put_password(out: Path, server: Server, password: str) -> None:
    text = json.dumps([server.host, server.port, server.user, password])
    write_file(out / PASSWORD_FILE, text.encode(), private=True)


def forget_password(out: Path) -> None:
    (out / PASSWORD_FILE).unlink(missing_ok=True)
