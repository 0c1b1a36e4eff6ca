"""Setting the mail server, trying it, and turning mail off."""

import ipaddress
import re
import secrets
from contextlib import suppress
from pathlib import Path

from ....errors import TwoWayError, UserError
from ....gradebook.site import mail, mail_server
from ....gradebook.site.mail_server import Server
from ....gradebook.store.database import Book, lock, transaction
from ....gradebook.store.settings import site_address
from ....text import count, printable, shorten
from ..mail_addresses import plain_address, require_address
from .headers import name_and_address, new_message
from .smtp import connected

USUAL_PORT = 587
TEST_SECONDS = 10.0


def checked_server(host: str, port: str, sender: str, user: str) -> Server:
    """Read a server's settings as they were typed."""
    host = _checked_host(host)
    port = port.strip() or str(USUAL_PORT)
    if not (re.fullmatch("[0-9]{1,5}", port) and 0 < int(port) < 2**16):
        raise UserError(f"{shorten(port, 20)!r} is not a port. It is usually 587, 465 or 25.")
    if not (sender := " ".join(sender.split())):
        raise TwoWayError(
            "Mail needs a sender.",
            by_command="Give the address that it comes from with --sender.",
            on_site="Give the address that it comes from.",
        )
    if not name_and_address(sender)[1].isascii():
        raise UserError("Give a sender's address that has only ASCII letters before its @.")
    user = user.strip()
    if not user.isprintable():
        raise UserError("The user's name has a character that cannot be printed. Type it again.")
    return Server(host=host, port=int(port), sender=printable(sender), user=user)


def _checked_host(text: str) -> str:
    host = text.strip().lower().rstrip(".")
    if not host:
        raise TwoWayError(
            "No mail server is named.",
            by_command="Give it with --host, like smtp.example.edu.",
            on_site="Give its host, like smtp.example.edu.",
        )
    with suppress(ValueError):
        return str(ipaddress.ip_address(host.strip("[]")))
    with suppress(UnicodeError):
        if re.fullmatch(r"[\w-]+(\.[\w-]+)*", host):
            return host.encode("idna").decode()
    raise UserError(
        f"{shorten(text, 80)!r} is not a host's name. Write it like smtp.example.edu, "
        "and give the port by itself."
    )


def set_server(book: Book, out: Path, server: Server, password: str) -> str:
    """Turn mail on. With no `password`, the stored one stays if it is for the same account."""
    if password and not server.user:
        raise UserError("A password needs a user. Give both, or neither.")
    if not password.isprintable():
        raise UserError("The password has a character that cannot be printed. Type it again.")
    if server.user and not (password or mail_server.password_for(out, server)):
        raise TwoWayError(
            f"No password is stored for {server.user} at {server.host}, port {server.port}, "
            "so nothing has changed.",
            by_command="Add --user NAME, which asks for it, or --user '' to do without.",
            on_site="Type the password, or leave the user blank to do without.",
        )
    with transaction(book):
        if password:
            mail_server.put_password(out, server, password)
        elif not server.user:
            mail_server.forget_password(out)
        mail_server.put_server(book, server)
    return f"Mail is on, through {server.host}."


def send_test(book: Book, out: Path, course_title: str, address: str) -> str:
    """Send a message at once, past the queue, so that any refusal can be shown."""
    server = require_server(book)
    to = plain_address(require_address(address))
    message = new_message(
        sender=server.sender,
        course=course_title,
        to=to,
        subject="A test message",
        body=f"The course's mail works. Its links will begin with:\n{site_address(book)}\n",
        key=secrets.token_hex(12),
    )
    with (
        lock(out, "mail-test", "Another test message is being sent. Wait for that one.", 0),
        connected(server, mail_server.password_for(out, server), TEST_SECONDS) as connection,
    ):
        connection.send(message, to)
    mail_server.put_trouble(book, None)
    return f"The server has taken a test message for {to}. See that it arrives, and not as spam."


def require_server(book: Book) -> Server:
    if server := mail_server.server_in_use(book):
        return server
    is_stored = mail_server.stored_server(book) is not None
    raise TwoWayError(
        "Mail is off, so nothing was sent.",
        by_command="Turn it on with `ltgrade mail --on`."
        if is_stored
        else "Set a server with `ltgrade mail --host HOST --sender ADDRESS`.",
        on_site="Turn it on under Settings, on the tab Mail.",
    )


def turn_off(book: Book, out: Path) -> str:
    dropped = mail.turn_off(book, mail_server.BY_STAFF)
    mail_server.forget_password(out)
    return "Mail is off." + f" {count(dropped, 'message')} will not be sent." * bool(dropped)


def try_again(book: Book) -> str:
    require_server(book)
    if number := mail.try_all_now(book):
        return f"{count(number, 'message')} will be tried again."
    return "No mail waits, and none has failed."


def discard_failed(book: Book) -> str:
    return f"Discarded {count(mail.drop_failed(book), 'message')} that had failed."
