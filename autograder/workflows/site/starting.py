"""What changes in the gradebook each time that the site starts."""

from dataclasses import dataclass

from ...gradebook.site import jobs, links
from ...gradebook.site.links import OWNER, User
from ...gradebook.site.settings import put_site_address, site_key
from ...gradebook.store.database import Book, author_name, transaction
from .invite import new_link


@dataclass(frozen=True)
class Started:
    """What a site needs from the gradebook before its first request."""

    key: str  # signs its cookies and forms
    link: str  # signs in whoever started it


def start_site(book: Book, address: str) -> Started:
    """Take up failed updates again, and replace the owner's link, which a log may have kept."""
    with transaction(book):
        put_site_address(book, address)
        for job in jobs.failed_updates(book):
            jobs.put_back(book, job)
        for user in links.holders(book):
            if user.role == OWNER:
                links.revoke(book, user)
        return Started(key=site_key(book), link=new_link(book, User(OWNER, author_name())))
