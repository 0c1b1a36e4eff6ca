"""Talking to the SMTP server, and telling what kind of failure each of its refusals is."""

import base64
import re
import smtplib
import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email.message import EmailMessage

from ....errors import UserError
from ....gradebook.site.mail_server import Server
from ....hosts import is_loopback
from ....text import printable, shorten
from .headers import name_and_address

TLS_PORT = 465
"""On this port TLS comes first. On any other it is started by STARTTLS."""

_SIGN_IN_FIRST = 530
_CLOSING = 421


class NotSent(UserError):
    """The server has not taken a message. Trying again may help, unless that `is_lasting`."""

    def __init__(self, problem: str, *, is_lasting: bool) -> None:
        super().__init__(problem)
        self.is_lasting = is_lasting


class ServerTrouble(NotSent):
    """The server would take no other message either."""


class Refused(NotSent):
    """The server has refused this message or its address, and may take others."""


class CutOff(NotSent):
    """The connection ended in the middle of a message, which may have arrived."""


class _Plain(smtplib.SMTP):
    """A client that limits the time of a whole reply, which a server may send byte by byte."""

    def getreply(self) -> tuple[int, bytes]:
        is_late = threading.Event()
        watch = threading.Timer(self.timeout, self._hang_up, [is_late])
        watch.daemon = True
        watch.start()
        try:
            reply = super().getreply()
        finally:
            watch.cancel()
        if is_late.is_set():  # What came so far is only a part of the reply.
            raise smtplib.SMTPServerDisconnected
        return reply

    def _hang_up(self, is_late: threading.Event) -> None:
        is_late.set()
        if connection := self.sock:
            with suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RDWR)


class _Encrypted(_Plain, smtplib.SMTP_SSL):
    pass


class Connection:
    """A connection that is ready for messages."""

    def __init__(self, client: smtplib.SMTP, server: Server) -> None:
        self._client = client
        self._sender = name_and_address(server.sender)[1]

    def send(self, message: EmailMessage, to: str) -> None:
        try:
            self._client.send_message(message, self._sender, [to])
        except smtplib.SMTPSenderRefused as error:
            raise _trouble("The server refused the sender", error) from None
        except smtplib.SMTPRecipientsRefused as error:
            ((code, text),) = error.recipients.values()
            raise _refusal("The server refused the address", code, text) from None
        except smtplib.SMTPResponseException as error:
            what = "The server refused the message"
            raise _refusal(what, error.smtp_code, error.smtp_error) from None
        except smtplib.SMTPNotSupportedError:
            problem = "The server takes no address with letters outside ASCII before its @."
            raise Refused(problem, is_lasting=True) from None
        except OSError:
            problem = "The server stopped answering, so it is not known whether this arrived."
            raise CutOff(problem, is_lasting=False) from None


@contextmanager
def connected(server: Server, password: str, seconds: float) -> Iterator[Connection]:
    """Connect, encrypt and sign in. The server has `seconds` for each reply."""
    if server.user and not password:
        raise ServerTrouble(
            f"No password is stored for {server.user} at {server.host}. Give it again.",
            is_lasting=True,
        )
    with _explained(server):
        client = _open(server, seconds)
    with closing(client):
        with _explained(server):
            _encrypt(client, server)
            if server.user:
                _sign_in(client, server.user, password)
        yield Connection(client, server)
        with suppress(OSError):
            client.quit()


def _context(server: Server) -> ssl.SSLContext:
    if not is_loopback(server.host):
        return ssl.create_default_context()
    # A relay on this machine has a certificate of its own making, and nobody is in between.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


def _open(server: Server, seconds: float) -> smtplib.SMTP:
    own = socket.gethostname()  # smtplib would look it up, with no limit on the time.
    own = own if "." in own and own.isascii() else "[127.0.0.1]"
    if server.port == TLS_PORT:
        return _Encrypted(server.host, server.port, own, timeout=seconds, context=_context(server))
    return _Plain(server.host, server.port, own, timeout=seconds)


def _encrypt(client: smtplib.SMTP, server: Server) -> None:
    client.ehlo_or_helo_if_needed()
    if server.port == TLS_PORT:
        return
    if client.has_extn("starttls"):
        client.starttls(context=_context(server))
        client.ehlo_or_helo_if_needed()
    elif not is_loopback(server.host):
        raise ServerTrouble(
            f"{server.host} offers no TLS on port {server.port}, so nothing was sent to it. "
            f"Try port 587 or {TLS_PORT}.",
            is_lasting=True,
        )


def _sign_in(client: smtplib.SMTP, user: str, password: str) -> None:
    if not client.has_extn("auth"):
        problem = "The server offers no signing in. Leave the user out, or try another port."
        raise ServerTrouble(problem, is_lasting=True)
    try:
        if (user + password).isascii():
            client.login(user, password)
            return
        # smtplib takes only ASCII, while RFC 4616 has UTF-8.
        secret = base64.b64encode(f"\0{user}\0{password}".encode()).decode()
        code, text = client.docmd("AUTH", f"PLAIN {secret}")
        if code != 235:
            raise smtplib.SMTPAuthenticationError(code, text)
    except smtplib.SMTPAuthenticationError as error:
        error.smtp_error = _decoded(error.smtp_error).replace(password, "...")
        raise _trouble("The server did not accept the user and the password", error) from None
    except smtplib.SMTPException as error:
        if type(error) is not smtplib.SMTPException:
            raise
        problem = "The server takes no password. Ask its administrators for a relay that does."
        raise ServerTrouble(problem, is_lasting=True) from None


@contextmanager
def _explained(server: Server) -> Iterator[None]:
    place = f"{server.host} on port {server.port}"
    try:
        yield
    except ssl.SSLCertVerificationError as error:
        raise ServerTrouble(
            f"The certificate of {server.host} cannot be verified, so nothing was sent to it: "
            f"{error.verify_message.rstrip('.')}. Give the host's name as its certificate has it.",
            is_lasting=True,
        ) from None
    except ssl.SSLError as error:
        problem = f"TLS with {place} failed ({error.reason}). Check the port."
        raise ServerTrouble(problem, is_lasting=False) from None
    except smtplib.SMTPResponseException as error:
        raise _trouble(f"{place} refused the connection", error) from None
    except (smtplib.SMTPServerDisconnected, TimeoutError):
        problem = f"{place} hung up, or did not answer in time. Check the host and the port."
        raise ServerTrouble(problem, is_lasting=False) from None
    except OSError as error:
        problem = f"Cannot reach {place}: {error.strerror or error}. Check the host and the port."
        raise ServerTrouble(problem, is_lasting=False) from None


def _trouble(what: str, error: smtplib.SMTPResponseException) -> ServerTrouble:
    problem = _with_reply(what, error.smtp_code, error.smtp_error)
    return ServerTrouble(problem, is_lasting=error.smtp_code >= 500)


def _refusal(what: str, code: int, text: bytes | str) -> NotSent:
    kind = ServerTrouble if code in (_SIGN_IN_FIRST, _CLOSING) else Refused
    return kind(_with_reply(what, code, text), is_lasting=code >= 500)


def _with_reply(what: str, code: int, text: bytes | str) -> str:
    """Quote a reply. It is stored, so any address or sign-in link that it repeats is left out."""
    words = ("..." if re.search("@|/enter", w) else w for w in _decoded(text).split())
    reply = shorten(printable(" ".join([str(code), *words])), 200)
    advice = " It needs a user and a password." if code == _SIGN_IN_FIRST else ""
    return f"{what} ({reply}).{advice}"


def _decoded(text: bytes | str) -> str:
    return text.decode(errors="replace") if isinstance(text, bytes) else text
