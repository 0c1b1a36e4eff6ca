"""The users of an LMS as people of this course, and enrolling one who has come from it."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from ...intake.submission import CANVAS
from ...lti.messages import LmsUser
from ...lti.platform import Platform
from ...text import shorten
from ..people import rosters
from ..people.class_list import members
from ..people.identity import ACCOUNT, Identity, add_identity, first_of_account, get_identity
from ..people.persons import update_people
from ..site import links
from ..store.database import Book, insert, now, single

_NUMBER = "student number"
_USERNAME = "username"
_PERSON = "SELECT p.* FROM identities i JOIN people p ON p.id = i.person WHERE i.id = ?"


class Account(NamedTuple):
    identity: int  # the first, by which it is known
    latest: int
    counts: bool


def _find(book: Book, platform: Platform, subject: str, is_staff: bool) -> Account | None:
    row = book.execute(
        "SELECT identity, latest, counts FROM lms_accounts "
        "WHERE (issuer, subject, is_staff) = (?, ?, ?)",
        (platform.issuer, subject, is_staff),
    ).fetchone()
    return Account(*row) if row else None


def _add(book: Book, platform: Platform, subject: str, identity: int, is_staff: bool) -> Account:
    whose = {"issuer": platform.issuer, "subject": subject, "is_staff": is_staff}
    insert(book, "lms_accounts", identity=identity, latest=identity, counts=False, **whose)
    return Account(identity=identity, latest=identity, counts=False)


def _identity_of(platform: Platform, user: LmsUser) -> Identity:
    """Moodle lets its users type their own ID number, unless an administrator has locked that."""
    digest = hashlib.sha256(json.dumps([platform.issuer, user.subject]).encode()).hexdigest()
    own_number = user.student_number if platform.is_moodle else ""
    ids = {
        _NUMBER: "" if own_number else user.student_number,
        _USERNAME: user.username,
        ACCOUNT: f"u{digest[:14]}",
        CANVAS: user.canvas_id if user.canvas_id.isdecimal() else "",
    }
    return Identity(
        ids=tuple((system, value) for system, value in ids.items() if value),
        name=user.name,
        listed=True,
        claims=tuple(filter(None, (user.email, own_number))),
    )


def _filled_in(chief: Identity, other: Identity) -> Identity:
    """A launch and a roster each tell some things that the other does not."""
    ids = dict(other.ids) | dict(chief.ids)
    return replace(
        chief,
        ids=tuple((s, ids[s]) for s in (_NUMBER, _USERNAME, ACCOUNT, CANVAS) if s in ids),
        name=chief.name or other.name,
        claims=chief.claims or other.claims,
    )


def _put_newest(book: Book, identity: Identity) -> int:
    """Of an account's identities the highest is the newest, also if a change is changed back."""
    newest = single(book, "SELECT max(identity) FROM aliases WHERE alias = ?", identity.account)
    is_the_same = newest and get_identity(book, newest) == identity
    return int(newest) if is_the_same else add_identity(book, identity)


def count_new_accounts(book: Book, identities: Collection[int]) -> None:
    """Let the accounts of some rows of a proposed roster count, as they would after a launch.

    One that counts already stays as it is, until staff have read the roster and applied it.
    """
    update = "UPDATE lms_accounts SET counts = 1, latest = ? WHERE identity = ? AND NOT counts"
    pairs = [(number, first_of_account(book, number)) for number in identities]
    if book.executemany(update, pairs).rowcount:
        update_people(book)


def listed_learner(book: Book, platform: Platform, user: LmsUser) -> tuple[int, int]:
    """Store a row of the LMS's roster. Return their account, and the identity that it lists."""
    identity = _identity_of(platform, user)
    if account := _find(book, platform, user.subject, is_staff=False):
        identity = _filled_in(identity, get_identity(book, account.latest))
    number = _put_newest(book, identity)
    account = account or _add(book, platform, user.subject, number, is_staff=False)
    return account.identity, number


def enrolled_learner(book: Book, platform: Platform, user: LmsUser) -> int:
    """Return the account of a learner who has launched, who is now on the course's roster.

    A launch only adds to what is known of them. A change comes with a roster, which staff read.
    """
    identity = _identity_of(platform, user)
    if account := _find(book, platform, user.subject, is_staff=False):
        identity = _filled_in(get_identity(book, account.latest), identity)
    is_unchanged = account and identity == get_identity(book, account.latest)
    latest = account.latest if account and is_unchanged else _put_newest(book, identity)
    account = account or _add(book, platform, user.subject, latest, is_staff=False)
    if not account.counts or account.latest != latest:
        update = "UPDATE lms_accounts SET counts = 1, latest = ? WHERE identity = ?"
        book.execute(update, (latest, account.identity))
        _list_as(book, account.latest, latest)
        update_people(book)
    _enrol(book, account.identity, latest)
    return account.identity


def _list_as(book: Book, old: int, new: int) -> None:
    if current := rosters.course_roster(book):
        update = "UPDATE OR IGNORE listings SET identity = ? WHERE (roster, identity) = (?, ?)"
        book.execute(update, (new, current.id, old))


def _enrol(book: Book, account: int, latest: int) -> None:
    if book.execute(_PERSON, (account,)).fetchone()["enrolled"]:
        return
    rosters.adopt_roster(book)
    if current := rosters.course_roster(book):
        roster = current.id
    elif members(book):
        return  # With no roster everybody may hand in, and a roster of one would drop the rest.
    else:
        roster = rosters.add_roster(book, rosters.FROM_LAUNCHES, {}, rosters.APPLIED)
    person = book.execute(_PERSON, (account,)).fetchone()
    row = get_identity(book, person["identity"])
    has_a_row = row.listed and not row.account
    add = """INSERT OR IGNORE INTO listings (roster, identity, section, time, added)
        VALUES (?, ?, ?, '', ?)"""
    listing = (person["identity"], person["section"]) if has_a_row else (latest, "")
    book.execute(add, (roster, *listing, now()))
    waiting = "SELECT id FROM rosters WHERE (state, place) = (?, ?)"
    if proposed := single(book, waiting, rosters.PROPOSED, rosters.FROM_THE_LMS):
        book.execute(add, (proposed, latest, "", ""))  # It was read before they came.
    update_people(book)


def staff_account(book: Book, platform: Platform, user: LmsUser, role: str) -> int:
    """Give a member of the LMS's staff their role here. No name makes them somebody else."""
    if account := _find(book, platform, user.subject, is_staff=True):
        return links.staff_member(book, get_identity(book, account.identity).name, role).identity
    called = shorten(user.name or user.username or role.capitalize(), 60)
    names = (f"{called} (LMS{f' {n}' if n > 1 else ''})" for n in count(1))
    name = next(each for each in names if not links.was_ever_staff(book, each))
    identity = links.staff_member(book, name, role).identity
    return _add(book, platform, user.subject, identity, is_staff=True).identity


def staff_accounts(book: Book, issuer: str) -> dict[str, tuple[int, str]]:
    """Give the identity and the role of each member of an LMS's staff, by their id there."""
    rows = book.execute(
        "SELECT subject, i.id, role FROM lms_accounts a JOIN identities i ON i.id = a.identity "
        "JOIN people p ON p.id = i.person WHERE is_staff AND issuer = ?",
        (issuer,),
    )
    return {subject: (identity, role) for subject, identity, role in rows}


def is_from_an_lms(book: Book, identity: int) -> bool:
    return bool(single(book, "SELECT 1 FROM lms_accounts WHERE identity = ?", identity))


def put_member(book: Book, course: int, account: int) -> None:
    book.execute(
        "INSERT INTO lms_members (course, account, is_listed) VALUES (?, ?, 1) "
        "ON CONFLICT DO UPDATE SET is_listed = 1 WHERE NOT is_listed",
        (course, account),
    )


def put_members(book: Book, course: int, accounts: Collection[int]) -> None:
    """Note who is on an LMS's roster. The others' grades are still sent, in case it is wrong."""
    book.execute("UPDATE lms_members SET is_listed = 0 WHERE course = ?", (course,))
    for account in accounts:
        put_member(book, course, account)


def enrolled_subjects(book: Book, course: int) -> set[str]:
    """Give the LMS's ids of the students here who are in one of its courses."""
    rows = book.execute(
        "SELECT subject FROM lms_members JOIN lms_accounts a ON a.identity = account "
        "JOIN identities i ON i.id = account JOIN people p ON p.id = i.person "
        "WHERE course = ? AND enrolled AND is_listed",
        (course,),
    )
    return {subject for (subject,) in rows}


def people_in_courses(book: Book) -> set[int]:
    rows = book.execute(
        "SELECT person FROM lms_members JOIN identities i ON i.id = account "
        "JOIN lms_courses c ON c.id = course WHERE linked != ''"
    )
    return {person for (person,) in rows} - {None}
