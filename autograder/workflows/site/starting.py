"""What changes in the gradebook each time that the site starts."""

from dataclasses import dataclass

from ...gradebook.lti import cells
from ...gradebook.site import jobs, links, runs
from ...gradebook.site.links import OWNER
from ...gradebook.store.database import Book, author_name, transaction
from ...gradebook.store.journal import use_write_ahead_log
from ...gradebook.store.settings import put_setting, site_key
from .invite import new_link


@dataclass(frozen=True)
class Started:
    """What a site needs from the gradebook before its first request."""

    key: str  # signs its cookies and forms
    link: str  # signs in whoever started it


def start_site(book: Book, address: str) -> Started:
    """Try again all that was put off, and replace the owner's link, which a log may have kept."""
    use_write_ahead_log(book)  # A gradebook that comes from a network disk has none.
    with transaction(book):
        put_setting(book, "address", address)
        runs.try_all_now(book)
        jobs.try_all_now(book)
        cells.end_waits(book)
        for user in links.holders(book):
            if user.role == OWNER:
                links.revoke(book, user.person)
        owner = links.staff_member(book, author_name(), OWNER)
        return Started(key=site_key(book), link=new_link(book, owner.identity))
