"""Mailing people their sign-in links. That ends none of the links that they have."""

from collections.abc import Sequence

from ....errors import TwoWayError, UserError
from ....gradebook.people.class_list import Member
from ....gradebook.site import addresses, links, mail
from ....gradebook.site.addresses import Recipient, recipient
from ....gradebook.store.database import Book, transaction
from ....text import count
from ..invite import chosen_members, enrol_staff
from ..mail_addresses import plain_address
from .set_up import require_server
from .status import unreachable_site

_ENDS_NONE = "Earlier links go on working."
_MOST_NAMED = 3


def mail_everyone(book: Book) -> str:
    """Queue a link for each student who can have one, and say who cannot."""
    require_server(book)
    if problem := unreachable_site(book):
        raise UserError(f"Nothing was sent. {problem}")
    left_out: dict[str, list[str]] = {}
    queued = 0
    with transaction(book):
        for student in chosen_members(book, []):
            why = _why_not(recipient(book, student.identity))
            if not why and addresses.is_barred(book, student.person):
                why = "links revoked"
            if why:
                left_out.setdefault(why, []).append(student.id)
            else:
                mail.queue(book, mail.LINK, student.identity)
                queued += 1
    said = [f"Left out ({why}): {_some(ids)}." for why, ids in left_out.items()]
    if not queued:
        raise UserError(" ".join(["Nothing was sent.", *said]))
    return " ".join([f"Queued {count(queued, 'link')}.", _ENDS_NONE, *said])


def mail_students(book: Book, students: Sequence[Member]) -> str:
    """Queue a link for each of those whom staff have named, or for none of them."""
    require_server(book)
    students = list(dict.fromkeys(students))
    with transaction(book):
        for student in students:
            if why := _why_not(recipient(book, student.identity)):
                raise UserError(
                    f"{student} cannot be mailed ({why}), so nothing was sent. "
                    "Correct the roster, or give them a link yourself."
                )
            addresses.lift_bar(book, student.person)
            mail.queue(book, mail.LINK, student.identity)
    return f"Queued a link for {_some(list(map(str, students)))}. {_ENDS_NONE}"


def mail_staff(book: Book, name: str, instructor: bool, address: str) -> str:
    """Queue a link for a member of staff, who may be new. With no `address`, theirs stays.

    A new role or a new address ends their earlier links.
    """
    require_server(book)
    with transaction(book):
        before = {
            user.person: (user.role, addresses.staff_address(book, user.identity))
            for user in links.staff(book)
        }
        user = enrol_staff(book, name, instructor, address)
        if not (address := addresses.staff_address(book, user.identity)):
            raise TwoWayError(
                f"{user.name} has no address, so nothing has changed.",
                by_command="Give it with --email.",
                on_site="Give one, or make a link to pass on yourself.",
            )
        if why := _why_not(recipient(book, user.identity)):
            raise UserError(f"{user.name} cannot be mailed ({why}). Give them another address.")
        role, old_address = before.get(user.person, (user.role, ""))
        ends = role != user.role or old_address not in ("", address)
        if ends:
            links.revoke(book, user.person)
        mail.queue(book, mail.LINK, user.identity)
    said = f"Queued a link for {user.name}, {user.role}, at {address}."
    if user.person not in before:
        return said
    return f"{said} {'Their earlier links have ended.' if ends else _ENDS_NONE}"


def _why_not(to: Recipient | None) -> str:
    if to is None:
        return "on no roster"
    if not plain_address(to.address):
        return "no usable address of their own on the roster"
    return "a shared address" if to.is_shared else ""


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else ""
    return ", ".join(names[:_MOST_NAMED]) + more
