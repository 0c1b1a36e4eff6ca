"""Sending the queue of mail, beside the site."""

import hmac
import secrets
import time
import traceback
from dataclasses import dataclass, replace
from pathlib import Path

from ....course import Course
from ....errors import UserError, site_wording
from ....gradebook.opening import open_book
from ....gradebook.site import links, mail, mail_server
from ....gradebook.site.addresses import Recipient, recipient
from ....gradebook.site.mail import Mail
from ....gradebook.site.mail_server import Server, Trouble
from ....gradebook.store.database import Book, acting_as, now, transaction
from ....gradebook.store.settings import site_key
from ....text import warn
from ..background import delay_after
from ..invite import link_with
from ..mail_addresses import plain_address
from . import asking, letters
from .headers import new_message
from .letters import Letter
from .smtp import Connection, CutOff, NotSent, Refused, ServerTrouble, connected

_POLL_SECONDS = 0.5
_FIRST_DELAY = 30
_LONGEST_DELAY = 3600
_PATIENCE_DAYS = 3
_MOST_A_CONNECTION = 20


@dataclass(frozen=True)
class Mailer:
    """Empties the queue of mail. It holds no transaction while it waits for the server."""

    course: Course
    out: Path
    reply_seconds: float = 30  # how long the server may take over one reply

    def serve(self) -> None:
        with open_book(self.out) as book:
            while True:
                replace(self, course=self.course.as_now()).send_due(book)
                time.sleep(_POLL_SECONDS)

    def send_due(self, book: Book) -> None:
        """Send all whose turn has come, unless the server is in trouble."""
        while server := mail_server.server_in_use(book):
            trouble = mail_server.trouble(book)
            why = trouble.problem if trouble else f"It was not sent within {_PATIENCE_DAYS} days."
            mail.give_up(book, _PATIENCE_DAYS * 24 * 3600, why)
            if _next(book) is None or (trouble and trouble.not_before > now()):
                return
            try:
                self._send_some(book, server)
            except ServerTrouble as error:
                _put_off_everything(book, server, error)
            except CutOff:
                pass  # That message has been put off, and the others get a new connection.

    def _send_some(self, book: Book, server: Server) -> None:
        password = mail_server.password_for(self.out, server)
        with connected(server, password, self.reply_seconds) as connection:
            for _ in range(_MOST_A_CONNECTION):
                if mail_server.server_in_use(book) != server or not (item := _next(book)):
                    return
                self._try(book, server, connection, item)

    def _try(self, book: Book, server: Server, connection: Connection, item: Mail) -> None:
        token = ""
        delay = delay_after(item.tries + 1, _FIRST_DELAY, _LONGEST_DELAY)
        with transaction(book):  # So that a link is either revoked with the others, or not made.
            if not mail.begin_try(book, item, delay):
                return
            to = recipient(book, item.identity)
            if to is None or (item.kind == mail.ASKED_LINK and not asking.may_ask(book, to)):
                return mail.drop(book, item)
            if problem := _problem_with(to):
                return mail.put_problem(book, item, problem, is_lasting=True)
            if item.kind in (mail.LINK, mail.ASKED_LINK):
                with acting_as("mail"):
                    token = links.issue(book, to.identity, asked=item.kind == mail.ASKED_LINK)
        try:
            if (letter := self._letter(book, item, to, token)) is None:
                return mail.drop(book, item)
            address = plain_address(to.address)
            message = new_message(
                sender=server.sender,
                course=self.course.title,
                to=address,
                subject=letter.subject,
                body=letter.body(to),
                key=secrets.token_hex(12) if token else _lasting_key(book, item),
            )
            connection.send(message, address)
        except NotSent as error:
            _note_failure(book, item, token, error)
            if not isinstance(error, Refused):
                raise
        except (UserError, OSError) as error:
            _note_failure(book, item, token, Refused(site_wording(error), is_lasting=False))
        except Exception:  # One message's bug must not hold up the others.
            warn(traceback.format_exc())
            problem = "ltgrade failed on this message. The server's terminal has the whole error."
            _note_failure(book, item, token, Refused(problem, is_lasting=True))
        else:
            with transaction(book):
                mail.put_sent(book, item)
                mail_server.put_trouble(book, None)
                if item.kind == mail.ASKED_LINK:
                    links.forget_unopened(book, to.person)

    def _letter(self, book: Book, item: Mail, to: Recipient, token: str) -> Letter | None:
        if token:
            link = link_with(book, token)
            return letters.with_link(self.course, to, link, item.kind == mail.ASKED_LINK)
        return letters.about_work(book, self.out, self.course, item, to)


def _next(book: Book) -> Mail | None:
    asking.take_up_requests(book)
    return mail.next_due(book, mail.asked_links_sent(book, 60) < asking.MOST_A_MINUTE)


def _problem_with(to: Recipient) -> str:
    if not to.address:
        return "They have no address."
    if to.is_shared:
        return "Somebody else in the course has the same address."
    if not plain_address(to.address):
        return "What the roster gives for them is not one email address."
    return ""


def _lasting_key(book: Book, item: Mail) -> str:
    """Name a message alike at each try, so that a mailbox which gets it twice can tell."""
    digest = hmac.digest(site_key(book).encode(), f"{item.id} {item.at}".encode(), "sha256")
    return digest.hex()[:24]


def _note_failure(book: Book, item: Mail, token: str, error: NotSent) -> None:
    problem = str(error).replace(token, "...") if token else str(error)
    with transaction(book):
        mail.put_problem(book, item, problem, isinstance(error, Refused) and error.is_lasting)
        if token and not isinstance(error, CutOff):
            links.forget(book, token)
    error.args = (problem,)


def _put_off_everything(book: Book, server: Server, error: ServerTrouble) -> None:
    """Wait longest after a lasting refusal, since wrong passwords soon lock an account."""
    with transaction(book):
        if mail_server.server_in_use(book) != server:
            return
        before = mail_server.trouble(book)
        tries = before.tries + 1 if before else 1
        delay = _LONGEST_DELAY if error.is_lasting else delay_after(tries, _FIRST_DELAY, 600)
        trouble = Trouble(
            problem=str(error),
            tries=tries,
            not_before=now(later_by=delay),
            is_lasting=error.is_lasting,
        )
        mail_server.put_trouble(book, trouble)
