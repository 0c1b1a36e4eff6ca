"""Where the site listens, and the address under which browsers know it."""

import ipaddress
import re
import socket
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from ..errors import UserError
from ..hosts import USUAL_PORTS
from ..text import warn

_ADDRESS = re.compile(r"(?i:https?)://([\w.-]+|\[[0-9a-fA-F:.]+\])(:\d+)?(/[A-Za-z0-9_.~-]+)*")


@dataclass(frozen=True)
class Hosting:
    """How the site is reached. A set-up that is unsafe or cannot work is refused."""

    host: str = "127.0.0.1"
    port: int = 0
    socket: Path | None = None  # a Unix socket, in place of the host and port
    url: str | None = None  # the site as browsers see it, if a proxy is in front
    user_header: str | None = None  # in which that proxy says who is signed on

    def __post_init__(self) -> None:
        if self.url is not None:
            _as_browsers_write(self.url)
        if self.user_header is not None:
            _check_header(self.user_header)
            if not self.socket:
                raise UserError(
                    "With --user-header, whoever reaches the port can claim any name, as any "
                    "account on this machine can. Add --socket /run/ltgrade/site.sock, and "
                    "point the proxy at that. docs/hosting.md has its settings."
                )
        if self.socket and not self.url:
            raise UserError("With --socket, give the address that browsers use as --url.")


def _check_header(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9_-]+", name):
        raise UserError(f"{name!r} is not the name of a header. Write it like Remote-User.")
    if "_" in name:
        raise UserError(
            f"A header with an underscore is dropped, so {name} would never arrive. Have the "
            f"proxy set {name.replace('_', '-').title()}, and give that as --user-header."
        )


@contextmanager
def listening(hosting: Hosting) -> Iterator[socket.socket]:
    """Open the port or the socket, and leave no socket's file behind."""
    listener = _at_path(hosting.socket) if hosting.socket else _at_port(hosting.host, hosting.port)
    try:
        with listener:
            yield listener
    finally:
        if hosting.socket:
            hosting.socket.unlink(missing_ok=True)


def _at_port(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise UserError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Give another --port or --host."
        ) from None


def _at_path(path: Path) -> socket.socket:
    if sys.platform == "win32":
        raise UserError("Windows has no such sockets. Use --port, and personal links.")
    try:
        _require_private(path.absolute().parent)
        _remove_leftover(path)
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(str(path))
            path.chmod(0o666)  # Its folder decides who reaches it.
            listener.listen()
            return listener.dup()
    except OSError as error:
        raise UserError(
            f"Cannot listen on {path}: {error.strerror or error}. Give another --socket."
        ) from None


def _require_private(folder: Path) -> None:
    """Refuse a folder in which others than the proxy could reach a socket, or put their own."""
    from os import getegid, geteuid  # Windows has neither.

    if not folder.exists():
        problem = "does not exist"
    elif (found := folder.stat()).st_uid != geteuid():
        problem = "belongs to another user"
    elif found.st_mode & (stat.S_IXOTH | stat.S_IWOTH | stat.S_IWGRP):
        problem = "is open to other users"
    elif found.st_mode & stat.S_IXGRP and found.st_gid == getegid():
        problem = "is open to your own group, which students may be in"
    else:
        return
    raise UserError(
        f"The socket needs a folder of its own that only you and the proxy can enter, and {folder} "
        f"{problem}. Make one with `sudo install -d -m 750 -o $USER -g www-data /run/ltgrade`, "
        "where www-data is the proxy's group."
    )


def _remove_leftover(path: Path) -> None:
    """Remove the socket of a site that was killed. Anything else stays, and is then refused."""
    if path.is_socket():
        with socket.socket(socket.AF_UNIX) as probe, suppress(BlockingIOError):
            probe.setblocking(False)
            try:
                probe.connect(str(path))
            except ConnectionRefusedError:
                path.unlink()


def browsers_address(hosting: Hosting, listener: socket.socket) -> str:
    """Work out the site's address as browsers see it, and warn if others can listen in."""
    url = hosting.url or ""
    is_local = True
    if not hosting.socket:
        bound, port, *_ = listener.getsockname()
        reach = ipaddress.ip_address(bound)
        is_local = reach.is_loopback
        name = f"[{hosting.host}]" if ":" in hosting.host else hosting.host
        url = url or f"http://{socket.gethostname() if reach.is_unspecified else name}:{port}"
    address = _as_browsers_write(url)
    if address.startswith("http:") and not is_local:
        warn("Warning: without HTTPS, others on the network can read the links and the grades.")
    return address


def _as_browsers_write(url: str) -> str:
    """Give an address in the one form in which requests name it. A path keeps its capitals."""
    refusal = UserError(f"{url!r} is not an address. Write it like https://learning.example.edu.")
    if not _ADDRESS.fullmatch(url.rstrip("/")):
        raise refusal
    try:
        parts = urlsplit(url.rstrip("/"))
        name = parts.hostname or ""
        name = f"[{ipaddress.ip_address(name)}]" if ":" in name else name.encode("idna").decode()
        port = "" if parts.port in (None, USUAL_PORTS[parts.scheme]) else f":{parts.port}"
    except ValueError:
        raise refusal from None
    return f"{parts.scheme}://{name}{port}{parts.path}"
