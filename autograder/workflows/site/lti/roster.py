"""Following the rosters of the linked courses. Staff read a change before it is applied."""

import json
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ....errors import UserError
from ....gradebook.lti import courses, platforms, users
from ....gradebook.lti.courses import LmsCourse
from ....gradebook.opening import open_book
from ....gradebook.people import rosters
from ....gradebook.people.class_list import members
from ....gradebook.people.rosters import FROM_LAUNCHES, FROM_THE_LMS, Listing, Proposal
from ....gradebook.site import links
from ....gradebook.store.database import Book, acting_as, lock, now, transaction
from ....gradebook.store.settings import get_setting, put_setting
from ....lti.messages import RosterMember
from ....lti.platform import Platform
from ....lti.roles import Role
from ....lti.transport import REPLY_SECONDS, LmsError
from ...grading.standings import short_digest
from .entering import AUTHOR, STAFF_ROLES
from .own_side import services_of

_SETTING = "lms roster"
_EVERY_SECONDS = 3600
_POLL_SECONDS = 2


@dataclass(frozen=True)
class Following:
    """How the LMS's roster was last read."""

    read_at: str = ""  # when it last came whole
    due: str = ""
    problem: str = ""
    seen: str = ""  # a digest of that roster and of ours, as staff were last shown them


@dataclass(frozen=True)
class _Fetched:
    platform: Platform
    course: LmsCourse
    people: list[RosterMember]

    @property
    def learners(self) -> list[RosterMember]:
        return [each for each in self.people if each.role is Role.LEARNER]


def following(book: Book) -> Following:
    return Following(**json.loads(get_setting(book, _SETTING) or "{}"))


def _note(book: Book, **changes: str) -> None:
    with transaction(book):
        put_setting(book, _SETTING, json.dumps(asdict(replace(following(book), **changes))))


def read_soon(book: Book) -> None:
    _note(book, due="")


def serve_roster(out: Path) -> None:
    with open_book(out) as book, acting_as(AUTHOR):
        while True:
            read_if_due(book, out)
            time.sleep(_POLL_SECONDS)


def read_if_due(book: Book, out: Path) -> None:
    """Read the roster once an hour.

    That never takes the place of a file that waits, or asks again what staff have discarded.
    """
    has_a_roster = any(course.roster_url for course in courses.linked_courses(book))
    if has_a_roster and following(book).due <= now():
        with suppress(LmsError):  # It has been noted.
            read_roster(book, out, is_asked_for=False)


def read_roster(
    book: Book, out: Path, is_asked_for: bool = True, reply_seconds: float = REPLY_SECONDS
) -> Proposal | None:
    """Propose the LMS's roster, and return that unless it needed nobody's word."""
    with lock(out, "lti-roster", "The LMS's roster is being read. Wait a moment.", 5):
        _note(book, due=now(later_by=_EVERY_SECONDS))
        try:
            fetched = _fetch_all(book, out, reply_seconds)
        except LmsError as error:
            _note(book, problem=str(error))
            raise LmsError(f"{error} The roster here has not changed.") from None
        with transaction(book):
            if [each.course.id for each in fetched] != [c.id for c in courses.linked_courses(book)]:
                raise LmsError("A course was linked or unlinked meanwhile. Read the roster again.")
            _note(book, read_at=now(), problem="")
            return _take_up(book, fetched, is_asked_for)


def _fetch_all(book: Book, out: Path, reply_seconds: float) -> list[_Fetched]:
    if not (linked := courses.linked_courses(book)):
        raise UserError("No course of an LMS is linked to this one, so there is no roster to read.")
    found = []
    for course in linked:
        platform = platforms.get_platform(book, course.platform)
        if not (platform and course.roster_url):
            raise LmsError(
                f"{course} has not said where its roster is. Open one of its links from the LMS, "
                "and check there that the tool may read names and roles."
            )
        people = services_of(out, platform, reply_seconds).members(
            course.roster_url, course.context
        )
        found.append(_Fetched(platform, course, [each for each in people if each.is_active]))
        _sign_out_former_staff(book, found[-1])
    listed = {user.subject for each in found for user in each.learners}
    for each in (each for each in found if not each.learners):
        if users.enrolled_subjects(book, each.course.id) - listed or not listed:
            raise LmsError(f"The LMS lists no student in {each.course}. If it is over, unlink it.")
    return found


def _take_up(book: Book, fetched: list[_Fetched], is_asked_for: bool) -> Proposal | None:
    rows: dict[int, int] = {}
    for each in fetched:
        own = dict(users.listed_learner(book, each.platform, user) for user in each.learners)
        users.put_members(book, each.course.id, own)
        rows |= own
    has_a_file = rosters.waiting_place(book) not in ("", FROM_THE_LMS)
    is_news = _digest(book, rows) != following(book).seen
    if not is_asked_for and (has_a_file or not is_news):
        return None
    listings = dict.fromkeys(rows.values(), Listing(section="", time=""))
    proposed = rosters.propose_listings(book, listings, FROM_THE_LMS)
    needs_staff = not (proposed.changes_nothing or _is_a_first_roster(book, proposed))
    if not needs_staff:
        rosters.apply_proposal(book, proposed.id)
    else:
        # Their grades need not wait for the rest.
        users.count_new_accounts(book, proposed.recognised)
    _note(book, seen=_digest(book, rows))
    return proposed if needs_staff else None


def _digest(book: Book, rows: dict[int, int]) -> str:
    return short_digest([sorted(rows.values()), sorted(each.person for each in members(book))])


def _is_a_first_roster(book: Book, proposed: Proposal) -> bool:
    """Tell whether the course has had no roster, and this one displaces nobody."""
    current = rosters.course_roster(book)
    has_had_one = current.place != FROM_LAUNCHES if current else bool(members(book))
    return not (has_had_one or following(book).seen or proposed.leavers or proposed.questions)


def _sign_out_former_staff(book: Book, fetched: _Fetched) -> None:
    """Whoever has lost their role, or has another, must come from the LMS again."""
    roles = {each.subject: each.role and STAFF_ROLES.get(each.role) for each in fetched.people}
    for subject, (identity, role) in users.staff_accounts(book, fetched.platform.issuer).items():
        if roles.get(subject) not in (role, links.INSTRUCTOR):
            links.end_launches(book, fetched.course.id, identity)
