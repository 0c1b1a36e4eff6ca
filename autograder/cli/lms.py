"""The commands that connect the site to an LMS by LTI, and show what has reached it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import UserError
from ..text import name_and_id, say
from .common import GRADES, NO_COURSE, CourseOption, Name, OutOption, has_a_course, say_lines
from .people import apply_or_ask, changes_of
from .term import changing

if TYPE_CHECKING:
    from contextlib import AbstractContextManager
    from pathlib import Path

    from ..gradebook.store.database import Book
    from ..workflows.site.lti.status import Connection

lms = typer.Typer(rich_markup_mode=None)
app = typer.Typer()
app.add_typer(lms, name="lms")

Number = Annotated[int, typer.Argument(metavar="N", help="Its number, as `ltgrade lms` gives it.")]

_WHILE_SERVING = "Grades are sent while `ltgrade serve` runs."


def _book(out: Path, course: Path | None) -> AbstractContextManager[Book]:
    from ..gradebook.opening import open_book

    if not has_a_course(course, out):
        raise UserError(NO_COURSE)
    return open_book(out, create=True)


@lms.callback(invoke_without_command=True)
def _show(context: typer.Context, out: OutOption = GRADES, course: CourseOption = None) -> None:
    """Connect the site to Canvas, Moodle, Brightspace or Blackboard, or show the connection."""
    if context.invoked_subcommand:
        sources = (context.get_parameter_source(name) for name in ("out", "course"))
        if any(source and source.name != "DEFAULT" for source in sources):
            raise UserError(f"Put --out and --course after `lms {context.invoked_subcommand}`.")
        return
    from ..course import find_course
    from ..workflows.site.lti.own_side import tool_of
    from ..workflows.site.lti.status import connection

    with _book(out, course) as book:
        say_lines(_describe(connection(book)))
        say("To register the site in an LMS by hand, give it these:")
        values = tool_of(book, find_course(course)).values
        say_lines(f"  {label}: {value}" for label, value in values.items())


def _describe(found: Connection) -> Iterator[str]:
    yield from found.warnings
    if not found.platforms:
        yield "No LMS is registered. `ltgrade lms invite` makes an address for its administrator."
    for platform in found.platforms:
        yield f"LMS {platform.id}: {platform}"
        yield f"  --auth-url {platform.auth_url} --token-url {platform.token_url}"
        yield f"  --keys-url {platform.keys_url} --audience {platform.audience}"
        yield from (f"  Also allowed: {origin}" for origin in platform.more_hosts)
        for host in (each for each in found.hosts if each.platform == platform.id):
            how = f"`ltgrade lms host {platform.id} {host.origin}` allows it"
            yield f"  It has named {host.origin}, which gets nothing; {how}."
        own = [course for course in found.courses if course.platform == platform.id]
        for course in own:
            where = f"context {course.context}, deployment {course.deployment}"
            yield f"  Course {course.id}: {course} ({where})"
        if not own:
            yield "  No course is linked. Sign in to the site, and open the tool from your course."
    if found.courses and found.roster.read_at:
        yield f"The roster last came at {found.roster.read_at[:16]} UTC."
    if found.courses and found.roster.problem:
        yield found.roster.problem


@lms.command()
def invite(out: OutOption = GRADES, course: CourseOption = None) -> None:
    """Print the address that an LMS's administrator pastes, for Dynamic Registration."""
    from ..course import find_course
    from ..gradebook.store.settings import get_setting
    from ..workflows.site.lti import set_up
    from ..workflows.site.lti.own_side import tool_of

    with _book(out, course) as book:
        if not get_setting(book, "address"):
            raise UserError("The site has no address yet. Start it with `ltgrade serve --url`.")
        say(set_up.invite_platform(book, tool_of(book, find_course(course))))


@lms.command()
def add(
    issuer: Annotated[str, typer.Option(metavar="URL", help="The LMS's issuer, or platform id.")],
    client_id: Annotated[str, typer.Option(metavar="ID", help="What it calls this site.")],
    deployment: Annotated[str, typer.Option(metavar="ID", help="The site's deployment in it.")],
    auth_url: Annotated[str, typer.Option(metavar="URL", help="Its address for signing in.")],
    token_url: Annotated[str, typer.Option(metavar="URL", help="Its address for tokens.")],
    keys_url: Annotated[str, typer.Option(metavar="URL", help="The address of its keys.")],
    context: Annotated[
        str, typer.Option(metavar="ID", help="Link the course that has this id in its launches.")
    ] = "",
    audience: Annotated[
        str, typer.Option(metavar="URL", help="The audience for tokens, if it gives one.")
    ] = "",
    out: OutOption = GRADES,
    course: CourseOption = None,
) -> None:
    """Register an LMS by hand, or change the addresses of one that is registered."""
    from ..lti.platform import checked_platform
    from ..workflows.site.lti import set_up

    platform = checked_platform(
        issuer=issuer,
        client_id=client_id,
        auth_url=auth_url,
        token_url=token_url,
        keys_url=keys_url,
        audience=audience,
    )
    with _book(out, course) as book:
        say(set_up.add_platform(book, platform, deployment, context))


@lms.command()
def remove(number: Number, out: OutOption = GRADES, course: CourseOption = None) -> None:
    """End an LMS's registration, and unlink its courses."""
    from ..workflows.site.lti import set_up

    with _book(out, course) as book:
        say(set_up.remove_platform(book, number))


@lms.command()
def unlink(number: Number, out: OutOption = GRADES, course: CourseOption = None) -> None:
    """Let nobody in from one of the LMS's courses, and send it nothing."""
    from ..workflows.site.lti import set_up

    with _book(out, course) as book:
        say(set_up.unlink_course(book, number))


@lms.command()
def host(
    number: Number,
    url: Annotated[str, typer.Argument(metavar="URL", help="Such as https://lms.example.edu.")],
    refuse: Annotated[bool, typer.Option("--refuse", help="Send it nothing instead.")] = False,
    out: OutOption = GRADES,
    course: CourseOption = None,
) -> None:
    """Allow one more host as part of an LMS."""
    from ..workflows.site.lti import set_up

    with _book(out, course) as book:
        say(set_up.decide_on_host(book, number, url, not refuse))


@lms.command()
def roster(
    apply: Annotated[bool, typer.Option("--apply", help="Make it the course's roster.")] = False,
    out: OutOption = GRADES,
    course: CourseOption = None,
) -> None:
    """Read the LMS's roster, and print who would join, leave and change."""
    from ..workflows.site.lti.roster import read_roster

    with changing(out, course) as book:
        proposed = read_roster(book, out)
        if proposed is None:
            say("The roster here is now as the LMS has it.")
        elif apply or proposed.questions:
            say_lines(apply_or_ask(book, proposed))
        else:
            say_lines([*changes_of(proposed), "Nothing has changed. Add --apply for that."])


@lms.command()
def grades(
    name: Name,
    send: Annotated[
        bool | None,
        typer.Option(
            "--send/--keep-out",
            help="Make any missing column, or send none of this assignment's grades.",
            show_default=False,
        ),
    ] = None,
    out: OutOption = GRADES,
    course: CourseOption = None,
) -> None:
    """Show for each student what the LMS has accepted, and why not."""
    from ..workflows.grading.opened import opened
    from ..workflows.site.lti import grade_controls, status

    with opened(name, out, course) as found:
        grade_controls.require_a_link(found.book)
        if send is not None:
            say(grade_controls.set_sending(found.book, name, send))
        delivery = status.delivery(found)
    say_lines(delivery.warnings)
    if delivery.is_sent and delivery.lacking and not delivery.is_asked_for:
        say(f"No column is known in {' or '.join(map(str, delivery.lacking))}; --send makes one.")
    say(f"{delivery.summary or 'There are no students'}. {_WHILE_SERVING}")
    for line in delivery.lines:
        student = name_and_id(line.student.name, line.student.id)
        held = f" The LMS took {line.in_the_lms}." if line.in_the_lms else ""
        say(
            f"  {student}: {line.published or 'no points'}. {line.state}.{held} {line.why}".rstrip()
        )


@lms.command()
def retry(out: OutOption = GRADES, course: CourseOption = None) -> None:
    """Try again at once whatever the LMS lacks, also in a copy that was restored."""
    from ..workflows.site.lti import grade_controls

    with _book(out, course) as book:
        say(f"{grade_controls.send_now(book)} {_WHILE_SERVING}")
