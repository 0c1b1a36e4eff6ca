"""What staff see of the queue of mail."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from ....gradebook.people.identity import get_identity
from ....gradebook.people.persons import STUDENT
from ....gradebook.site import mail, mail_server
from ....gradebook.site.addresses import recipient
from ....gradebook.site.mail import Mail
from ....gradebook.site.mail_server import Server, Trouble
from ....gradebook.store.database import Book, single
from ....gradebook.store.settings import site_address
from ....hosts import is_loopback
from ....text import count
from ..background import next_try

_MOST_LISTED = 50
_TRIES_BEFORE_TELLING = 3
_TRIES_OF_ONE_MESSAGE = 7  # Half an hour's worth, which outlasts greylisting.
_KINDS = {
    mail.LINK: "A sign-in link",
    mail.ASKED_LINK: "A sign-in link that was asked for",
    mail.RECEIPT: "A receipt",
    mail.GRADE: "A published grade",
    mail.CHANGED_GRADE: "A changed grade",
    mail.REGRADE: "An answered regrade",
}
_ASSIGNMENT = """SELECT name FROM assignments WHERE id IN (
    SELECT assignment FROM attempts WHERE id = ?
    UNION SELECT assignment FROM changes WHERE id = ?)"""


@dataclass(frozen=True)
class Line:
    """A message that has not been sent."""

    who: str
    what: str
    why: str  # how it has fared, if it has been tried


@dataclass(frozen=True)
class Listing:
    total: int
    lines: list[Line]  # the first few


@dataclass(frozen=True)
class Status:
    server: Server | None  # also while mail is off
    is_on: bool
    warnings: list[str]
    sent: int
    waiting: Listing
    failed: Listing


def status(book: Book) -> Status:
    trouble = mail_server.trouble(book)
    warnings = [_restored(book), _held_up(trouble) if trouble else "", unreachable_site(book)]
    return Status(
        server=mail_server.stored_server(book),
        is_on=mail_server.is_on(book),
        warnings=list(filter(None, warnings)),
        sent=mail.count_in(book, mail.SENT),
        waiting=_listing(book, mail.WAITING),
        failed=_listing(book, mail.FAILED),
    )


def needs_attention(book: Book) -> str:
    """Say what about mail needs the instructor, or return ""."""
    trouble = mail_server.trouble(book)
    waiting = mail.count_in(book, mail.WAITING)
    if waiting and trouble and (trouble.is_lasting or trouble.tries >= _TRIES_BEFORE_TELLING):
        return f"{count(waiting, 'message')} cannot be mailed. {trouble.problem}"
    if failed := mail.count_in(book, mail.FAILED):
        return f"{count(failed, 'message')} could not be mailed."
    if stuck := mail.count_stuck(book, _TRIES_OF_ONE_MESSAGE):
        return f"The mail server keeps putting off {count(stuck, 'message')}."
    return _restored(book)


def unreachable_site(book: Book) -> str:
    """Say so if mail leaves this machine with links that work only on it."""
    server = mail_server.server_in_use(book)
    address = site_address(book)
    if server and not is_loopback(server.host) and is_loopback(urlsplit(address).hostname or ""):
        return (
            f"Links in mail begin with {address}, which works only on the site's own machine. "
            "Have the site started with its public address as --url."
        )
    return ""


def _restored(book: Book) -> str:
    is_restored = mail_server.why_off(book) == mail_server.BY_RESTORE
    return "Mail is off, since this course was restored from a backup." if is_restored else ""


def _held_up(trouble: Trouble) -> str:
    return f"No mail can be sent for now. {trouble.problem} {next_try(trouble.not_before)}".strip()


def _listing(book: Book, state: str) -> Listing:
    lines = [_line(book, each) for each in mail.in_state(book, state, _MOST_LISTED)]
    return Listing(mail.count_in(book, state), lines)


def _line(book: Book, item: Mail) -> Line:
    to = recipient(book, item.identity)
    who = to.name if to and to.role != STUDENT else str(get_identity(book, item.identity))
    name = single(book, _ASSIGNMENT, item.attempt, item.change)
    again = next_try(item.not_before) if item.state == mail.WAITING and item.problem else ""
    return Line(
        who=f"{who}, {to.address}" if to and to.address not in who else who,
        what=f"{_KINDS[item.kind]}, for {name}" if name else _KINDS[item.kind],
        why=f"{item.problem} {again}".strip(),
    )
