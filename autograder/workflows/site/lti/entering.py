"""Letting in somebody who has launched from a linked course, and learning from their launch."""

from dataclasses import dataclass

from ....errors import UserError
from ....gradebook.lti import courses, platforms, users
from ....gradebook.lti.courses import LmsCourse
from ....gradebook.people.identity import person_with
from ....gradebook.site import links
from ....gradebook.site.links import INSTRUCTOR, MARKER
from ....gradebook.store.database import Book, acting_as, transaction
from ....hosts import is_private_way, origin_of
from ....lti.messages import Launch
from ....lti.platform import Platform
from ....lti.roles import Role
from .logins import Arrival

AUTHOR = "the LMS"
STAFF_ROLES = {Role.ASSISTANT: MARKER, Role.INSTRUCTOR: INSTRUCTOR}

NOT_LINKED = (
    "This course of the LMS is not linked to this site, so nobody can enter from it. Its "
    "instructor can link it: they sign in to this site, and then open the tool from the LMS."
)
_NO_ROLE = (
    "The LMS does not list you as a student, a teaching assistant or an instructor of this "
    "course. Ask its instructor to give you one of those roles there."
)
_TEST_STUDENT = (
    "The link works, but this is the LMS's test student, who gets no place on the roster and no "
    "grade. Leave the student view and open the link as yourself. You can then try the assignment "
    "as a student would."
)


@dataclass(frozen=True)
class Entrance:
    link: str  # the secret that the browser's session is to hold
    assignment: str  # "" if the LMS's link names none


def course_of(book: Book, arrival: Arrival) -> LmsCourse | None:
    launch = arrival.launch
    return courses.find_linked(book, arrival.platform.id, launch.deployment, launch.context)


def enter(book: Book, arrival: Arrival, link_in_use: str) -> Entrance:
    """Enrol whoever has come. A session of theirs goes on, so their other tabs keep working."""
    launch = arrival.launch
    if launch.role not in STAFF_ROLES:
        _sign_out_as_staff(book, arrival)
    with transaction(book), acting_as(AUTHOR):
        if (course := course_of(book, arrival)) is None:
            raise UserError(NOT_LINKED)
        if launch.role is Role.LEARNER:
            identity = users.enrolled_learner(book, arrival.platform, launch)
            users.put_member(book, course.id, identity)
        elif launch.role in STAFF_ROLES:
            identity = users.staff_account(book, arrival.platform, launch, STAFF_ROLES[launch.role])
        else:
            raise UserError(_TEST_STUDENT if launch.role else _NO_ROLE)
        learn_from(book, arrival.platform, course, launch)
        holder = links.holder(book, link_in_use)
        if not (holder and holder.person == person_with(book, identity)):
            link_in_use = links.issue_for_launch(book, identity, course.id)
        name = courses.assignment_of_link(book, course.id, launch.assignment, launch.column_url)
    return Entrance(link_in_use, name)


def _sign_out_as_staff(book: Book, arrival: Arrival) -> None:
    former = users.staff_accounts(book, arrival.platform.issuer).get(arrival.launch.subject)
    if former and (course := course_of(book, arrival)):
        with acting_as(AUTHOR):
            links.end_launches(book, course.id, former[0])


def new_hosts(platform: Platform, launch: Launch) -> list[str]:
    """List the hosts that a launch names, and that staff would have to allow."""
    urls = (url for url in launch.urls if is_private_way(url) and not platform.owns(url))
    return sorted(set(map(origin_of, urls)))


def learn_from(book: Book, platform: Platform, course: LmsCourse, launch: Launch) -> None:
    """Note where the course's roster and columns are. Nothing is sent to a host on its word."""
    platforms.note_hosts(book, platform.id, new_hosts(platform, launch))
    news = {"title": launch.title} if launch.title not in ("", course.title) else {}
    for name in ("roster_url", "columns_url"):
        old = getattr(course, name)
        new = getattr(launch, name)
        if new not in ("", old) and (platform.owns(new) or not platform.owns(old)):
            news[name] = new
    if news:
        courses.update_course(book, course.id, **news)
    # In some LMSs a student can choose the address of a launch, though not its parameters.
    is_instructor = launch.role is Role.INSTRUCTOR
    known_as = launch.assignment if is_instructor else launch.named_assignment
    if launch.column_url and known_as and not launch.is_choosing:
        courses.put_column(book, course.id, launch.column_url, known_as, may_move=True)
