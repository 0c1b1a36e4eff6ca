"""Choosing assignments from inside the LMS, which gives each a link and a column there."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from ....course import Course
from ....errors import UserError
from ....gradebook.grades.late_policy import Policy, due, instant
from ....gradebook.grades.scoring import max_final
from ....gradebook.lti import platforms
from ....gradebook.store.assignments import all_former_names, numbers_by_name, present_name
from ....gradebook.store.database import Book, transaction
from ....hosts import origin_of
from ....lti.columns import LINK_TYPE, Offer, chosen_links
from ....lti.roles import Role
from ...grading.opened import opened_on_site
from ..released import planned_policy
from .entering import NOT_LINKED, course_of, learn_from
from .logins import Arrival
from .own_side import keys_in, tool_of


class BadChoice(UserError):
    """The instructor may choose, but not those assignments."""


def offer_of(book: Book, out: Path, course: Course, name: str) -> Offer:
    if name in numbers_by_name(book):
        grades = opened_on_site(book, out, name, course)
        return _offer(name, grades.setup.spec.title, grades.max_final, grades.policy)
    assignment = course.assignment(name)
    policy = planned_policy(course, name)
    points = max_final([*assignment.spec.exercises, *assignment.questions], policy)
    return _offer(name, assignment.spec.title, points, policy)


def _offer(name: str, title: str, points: float, policy: Policy) -> Offer:
    opens = instant(policy, policy.opens)
    deadline = due(policy, "")
    return Offer(
        name=name,
        title=title,
        points=points,
        opens=opens and opens.astimezone(policy.zone),
        deadline=deadline and deadline.astimezone(policy.zone),
    )


def offers(book: Book, out: Path, course: Course) -> list[Offer]:
    """List the assignments, released or not, but for any that cannot be read."""
    known = numbers_by_name(book)
    given_up = all_former_names(book) - known.keys()
    found = []
    for name in dict.fromkeys([*course.names(), *known]):
        with suppress(UserError):
            found += [] if name in given_up else [offer_of(book, out, course, name)]
    return found


def begin_choosing(book: Book, arrival: Arrival) -> None:
    """Refuse a launch for choosing unless it is an instructor's, and its answer can go back."""
    launch = arrival.launch
    platform = platforms.get_platform(book, arrival.platform.id)
    if not (platform and (course := course_of(book, arrival))):
        raise UserError(NOT_LINKED)
    if not launch.is_choosing or launch.role is not Role.INSTRUCTOR:
        raise UserError("Only an instructor of this course can choose its assignments.")
    with transaction(book):
        learn_from(book, platform, course, launch)
    if LINK_TYPE not in launch.accepted_types or not launch.return_url:
        raise UserError("The LMS takes no link to a tool here. Add one as an assignment instead.")
    if not platform.owns(launch.return_url):
        raise UserError(
            f"The LMS wants the choice sent to {origin_of(launch.return_url)}, which is not known "
            "as one of its hosts. If it is one, allow it on the course's site, under Settings on "
            "the tab LMS, and try again."
        )


def choose(book: Book, out: Path, course: Course, arrival: Arrival, names: Collection[str]) -> str:
    """Return the signed answer that the browser takes to the LMS."""
    begin_choosing(book, arrival)
    chosen = [offer for offer in offers(book, out, course) if offer.name in names]
    if len(chosen) < len(set(names)):
        raise BadChoice("One of those has been renamed or removed meanwhile. Choose again.")
    if not chosen or (chosen[1:] and not arrival.launch.accepts_several):
        raise BadChoice("Choose one assignment.")
    if shared := [offer.name for offer in chosen if not present_name(book, offer.name)]:
        raise BadChoice(
            f"Another assignment was once called {shared[0]} too, so a link could mean either. "
            "Give this one a short name that none has had, and choose again."
        )
    launch_url = tool_of(book, course).launch_url
    return chosen_links(arrival.platform, arrival.launch, chosen, launch_url, keys_in(out))
