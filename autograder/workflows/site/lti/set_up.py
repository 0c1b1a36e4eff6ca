"""Registering an LMS, linking its courses to this one, and undoing either."""

from dataclasses import replace
from pathlib import Path

from ....errors import TwoWayError, UserError
from ....gradebook.lti import cells, courses, platforms
from ....gradebook.lti.courses import LmsCourse
from ....gradebook.people import rosters
from ....gradebook.site import links
from ....gradebook.store.database import Book, lock, transaction
from ....hosts import host_of, is_loopback, origin_of
from ....lti import registration
from ....lti.messages import Launch
from ....lti.platform import Platform, checked_id, checked_url
from ....lti.registration import Applicant
from ....lti.tool import Tool
from ....text import count
from .entering import learn_from, new_hosts
from .roster import read_soon

INVITATION_DAYS = 14


def add_platform(book: Book, platform: Platform, deployment: str, context: str = "") -> str:
    """Register an LMS by hand, or give one that is registered new addresses or a deployment."""
    deployment = checked_id(deployment, "The deployment id")
    with transaction(book):
        old = platforms.find_platform(book, platform.issuer, platform.client_id)
        linked = (each for each in courses.linked_courses(book) if old and each.platform == old.id)
        known = [*(old.deployments if old else ()), *(each.deployment for each in linked)]
        deployments = tuple(dict.fromkeys([*known, deployment]))
        number = platforms.put_platform(book, replace(platform, deployments=deployments))
        cells.end_waits(book)
        said = f"{platform} is {'brought up to date' if old else 'registered'}."
        if context.strip():
            course = _link(book, number, deployment, checked_id(context, "The course's id"))
            return f"{said} Its course {course} is linked to this one."
    if any(course.platform == number for course in courses.linked_courses(book)):
        return said
    return f"{said} To link a course of it, sign in to the site, and then open the tool from there."


def require_platform(book: Book, number: int) -> Platform:
    if found := platforms.get_platform(book, number):
        return found
    raise TwoWayError(
        "That LMS is not registered.",
        by_command="`ltgrade lms` lists those that are, with their numbers.",
        on_site="It may have been removed meanwhile.",
    )


def remove_platform(book: Book, number: int) -> str:
    with transaction(book):
        platform = require_platform(book, number)
        own = [course for course in courses.linked_courses(book) if course.platform == number]
        for course in own:
            unlink_course(book, course.id)
        platforms.put_removed(book, number)
    unlinked = f" That has unlinked {count(len(own), 'course')}." if own else ""
    return f"{platform} is no longer registered.{unlinked}"


def link_course(book: Book, number: int, launch: Launch) -> str:
    """Link the course of a launch, and allow the hosts that it names. Staff have seen both."""
    with transaction(book):
        for origin in new_hosts(require_platform(book, number), launch):
            platforms.put_host(book, number, origin, is_allowed=True)
        course = _link(book, number, launch.deployment, launch.context)
        learn_from(book, require_platform(book, number), course, launch)
    return f"{launch.title or course} is linked. Go back to the LMS, and open the tool again."


def _link(book: Book, platform: int, deployment: str, context: str) -> LmsCourse:
    read_soon(book)
    return courses.put_linked(book, platform, deployment, context)


def unlink_course(book: Book, number: int) -> str:
    with transaction(book):
        if (course := courses.get_course(book, number)) is None:
            raise TwoWayError(
                "That course is not linked.",
                by_command="`ltgrade lms` lists those that are, with their numbers.",
                on_site="It may have been unlinked meanwhile.",
            )
        courses.update_course(book, number, linked="")
        links.end_launches(book, number)
        if rosters.waiting_place(book) == rosters.FROM_THE_LMS:
            rosters.discard_proposal(book)
        read_soon(book)
    return (
        f"{course} is no longer linked, and whoever came from it is signed out. "
        "Their work stays here, and the grades that were sent stay there."
    )


def decide_on_host(book: Book, number: int, url: str, is_allowed: bool) -> str:
    origin = origin_of(checked_url(url, "The host"))
    with transaction(book):
        platform = require_platform(book, number)
        if not is_allowed and replace(platform, more_hosts=()).owns(origin):
            raise UserError(f"{origin} is in the registration itself. Remove that LMS instead.")
        platforms.put_host(book, number, origin, is_allowed)
        cells.end_waits(book)
        read_soon(book)
    return f"{origin} now counts as part of the LMS." if is_allowed else f"{origin} gets nothing."


def invite_platform(book: Book, tool: Tool) -> str:
    """Return the address with which one LMS can register itself. Any earlier one ends."""
    with transaction(book):
        return tool.invitation_url(platforms.put_invitation(book, INVITATION_DAYS * 24 * 3600))


def read_applicant(book: Book, tool: Tool, invitation: str, url: str, token: str) -> Applicant:
    """Ask an invited LMS about itself. With no invitation, no request is made."""
    if not platforms.is_invited(book, invitation):
        raise UserError(
            "This address has been used, has expired, or was cut short. "
            "Ask the course's instructor for a new one."
        )
    if not url:
        raise UserError(
            "This address is not for opening in a browser. An administrator of the LMS pastes "
            "it where the LMS asks for a tool's Dynamic Registration URL."
        )
    _refuse_this_machine(tool, url)
    applicant = registration.read_applicant(url, token)
    for origin in applicant.platform.hosts:
        _refuse_this_machine(tool, origin)
    return applicant


def _refuse_this_machine(tool: Tool, url: str) -> None:
    if is_loopback(host_of(url)) and not is_loopback(host_of(tool.address)):
        raise UserError("An LMS on the site's own machine has to be registered by hand.")


def register_applicant(
    book: Book, out: Path, tool: Tool, invitation: str, applicant: Applicant
) -> Platform:
    with lock(out, "lti-register", "The LMS is being registered already. Wait a moment.", 0):
        if not platforms.is_invited(book, invitation):
            raise UserError("This address has just been used, so there is nothing more to do.")
        platform = registration.register(applicant, tool)
        with transaction(book):
            if platforms.find_platform(book, platform.issuer, platform.client_id):
                raise UserError(f"{platform} is registered already, and was left as it is.")
            platforms.put_platform(book, platform)
            platforms.end_invitations(book)
    return platform
