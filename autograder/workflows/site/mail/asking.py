"""Links that people ask for on the signed-out page."""

from ....gradebook.people.persons import STUDENT
from ....gradebook.site import links, mail
from ....gradebook.site.addresses import Recipient, is_barred, known_by, recipient
from ....gradebook.store.database import Book, now, transaction
from ..mail_addresses import require_address

MOST_A_MINUTE = 60
"""For the whole course. The rest wait their turn, so a stranger cannot use anyone's up."""

_HOUR = 3600
_DAY = 24 * _HOUR
_MOST_AN_HOUR = 3
_MANY_A_DAY = 6


def ask_for_link(book: Book, address: str) -> None:
    """Take a request with one look-up and one write, whoever's the address is.

    All that depends on the person is left to `take_up_requests`, where nobody can time it.
    """
    found = known_by(book, require_address(address))
    mail.put_request(book, min(found, default=None))


def note_opened(book: Book, token: str) -> None:
    """Keep a link that its owner has opened from being pushed out by a stranger's requests."""
    links.note_opened(book, token)


def take_up_requests(book: Book) -> None:
    """Queue a link for each request that should have one."""
    if not mail.has_requests(book):
        return
    with transaction(book, durable=False):
        for identity in mail.take_requests(book):
            to = recipient(book, identity)
            if to and may_ask(book, to) and _is_within_limits(book, to.person):
                mail.queue(book, mail.ASKED_LINK, identity)


def may_ask(book: Book, to: Recipient) -> bool:
    """Tell whether somebody may ask for a link, as they may not once staff have revoked theirs."""
    if to.role == STUDENT:
        return not is_barred(book, to.person)
    return any(user.person == to.person for user in links.staff(book))


def _is_within_limits(book: Book, person: int) -> bool:
    """Tell whether to send another. If not, one is on its way or was tried within the hour."""
    mail.forget_asked_links(book, person, _DAY)
    earlier = mail.asked_links(book, person)
    hour_ago = now(later_by=-_HOUR)
    for each in earlier:
        if each.state == mail.WAITING or (each.state == mail.FAILED and each.at > hour_ago):
            return False
    lately = sum((each.sent_at or each.at) > hour_ago for each in earlier)
    return lately < (1 if len(earlier) >= _MANY_A_DAY else _MOST_AN_HOUR)
