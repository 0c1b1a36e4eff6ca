"""The commands of the course site: serving it, inviting people, opening, closing and publishing."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import UserError
from ..text import count, say, warn
from ..workflows.grading.opened import opened, refuse_outside
from .common import (
    GRADES,
    NO_COURSE,
    CourseOption,
    IsolationOption,
    JobsOption,
    Name,
    OutOption,
    PortOption,
    SchedulerOption,
    hand_in_due_drafts,
    has_a_course,
    say_lines,
)
from .grade import progress_bar
from .people import set_roster

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str, typer.Option(metavar="H", help="The address to listen on.")] = "127.0.0.1",
    port: PortOption = 8000,
    socket: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Listen on this private socket, and on no port."),
    ] = None,
    url: Annotated[
        str | None,
        typer.Option("--url", metavar="URL", help="The site's address, if a proxy is in front."),
    ] = None,
    user_header: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Trust this header of a sign-on proxy for who is who."),
    ] = None,
    out: OutOption = GRADES,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    isolation: IsolationOption = None,
    course: CourseOption = None,
) -> None:
    """Run the course site, and print a link that signs you in.

    In an empty folder, it first makes a course with no assignments.
    """
    from ..course.course import find_course
    from ..course.scaffold import init_course
    from ..web import server
    from ..web.listening import Hosting
    from ..workflows.grading.grade import Options

    if not has_a_course(course, out):
        # An empty file may be this command's own log.
        if any(each.is_dir() or each.stat().st_size for each in Path.cwd().glob("[!.]*")):
            raise UserError(f"{NO_COURSE} Or run `ltgrade serve` in an empty folder.")
        init_course(Path.cwd(), [])
        say("This folder was empty, so it now holds a new course with no assignments.")
    options = Options(jobs=jobs, scheduler=scheduler, isolation=isolation)
    hosting = Hosting(host=host, port=port, socket=socket, url=url, user_header=user_header)
    server.serve(find_course(course), out, hosting, options)


@app.command()
def invite(
    students: Annotated[
        list[str] | None,
        typer.Argument(metavar="[STUDENT]", help="Ids or email addresses; by default, everyone."),
    ] = None,
    staff: Annotated[
        str | None, typer.Option(metavar="NAME", help="Invite a marker, in place of students.")
    ] = None,
    instructor: Annotated[
        bool, typer.Option("--instructor", help="With --staff: let them do all that you can.")
    ] = False,
    section: Annotated[
        list[str] | None,
        typer.Option(metavar="S", help="With --staff: a section that their queue starts with."),
    ] = None,
    revoke: Annotated[
        bool, typer.Option("--revoke", help="End these people's links, and print none.")
    ] = False,
    mail: Annotated[
        bool, typer.Option("--mail", help="Have the site mail the links, and print none.")
    ] = False,
    email: Annotated[
        str, typer.Option(metavar="ADDRESS", help="With --staff: where their mail goes.")
    ] = "",
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="First make this the course's roster.")
    ] = None,
    out: OutOption = GRADES,
) -> None:
    """Print personal sign-in links for the course site, as CSV.

    A link for somebody whom you name ends their earlier ones, unless it is mailed.
    """
    from ..gradebook.opening import open_book
    from ..workflows.site import invite as people
    from ..workflows.site.mail import sending_links
    from ..workflows.site.sections import inviting

    if (students and staff is not None) or (instructor and staff is None):
        raise UserError("Give either students, or --staff NAME with or without --instructor.")
    if (email and staff is None) or (revoke and (mail or email)):
        raise UserError("--email goes with --staff NAME, and --revoke goes with no mail.")
    if section and (staff is None or revoke):
        raise UserError("--section goes with --staff NAME, and not with --revoke.")
    if revoke and not (students or staff):
        raise UserError("Say whose links to revoke: a student's id, or --staff NAME.")
    with open_book(out, create=bool(roster or staff) and not revoke) as book:
        if roster:
            set_roster(book, roster, warn)  # Standard output is the CSV of links.
        if revoke:
            if staff:
                caveat = people.way_back(book, staff)
                ended = people.revoke_staff(book, staff)
                if caveat:
                    say(f"{staff} {caveat}.")
            else:
                ended = people.revoke_students(book, students or [])
            say(f"Revoked {count(ended, 'link')}.")
            return
        if mail:
            if staff is not None:
                with inviting(book, staff, section or ()):
                    said = sending_links.mail_staff(book, staff, instructor, email)
                say(said)
            elif students:
                say(sending_links.mail_students(book, people.chosen_members(book, students)))
            else:
                say(sending_links.mail_everyone(book))
            say("Mail is sent while `ltgrade serve` runs, and `ltgrade mail` shows what waits.")
            return
        if staff is not None:
            with inviting(book, staff, section or ()):
                rows = people.invite_staff(book, staff, instructor, email)
        elif students:
            rows = people.invite_students(book, people.chosen_members(book, students))
        else:
            rows, left_out = people.invite_everyone(book)
            for student in left_out:
                warn(f"{student} is left out, as you revoked their links. Name them to give one.")
    for line in people.as_csv(rows):
        say(line.removesuffix("\r\n"))


@app.command("open")
def open_(
    name: Name,
    again: Annotated[
        bool, typer.Option("--again", help="Open it though its grades have been published.")
    ] = False,
    out: OutOption = GRADES,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    isolation: IsolationOption = None,
    course: CourseOption = None,
) -> None:
    """Release an assignment, and let students hand it in on the site."""
    from ..course.course import find_course
    from ..gradebook.opening import open_book
    from ..gradebook.store.changes import COMMAND
    from ..workflows.grading.grade import Options
    from ..workflows.site import opening

    if not has_a_course(course, out):
        raise UserError(NO_COURSE)
    found = find_course(course)
    refuse_outside(out, name)
    found.assignment(name)  # A wrong name makes no gradebook.
    options = Options(jobs=jobs, scheduler=scheduler, isolation=isolation)
    with open_book(out, create=True) as book, progress_bar() as progress:
        try:
            opening.refuse_unless_meant(book, out, found, name, again)
        except opening.OpensAgain as error:
            raise UserError(f"{error} To do so, add --again.") from None
        releasing = opening.Releasing(
            book=book,
            out=out,
            course=found,
            name=name,
            options=options,
            origin=COMMAND,
            progress=progress,
        )
        say_lines(releasing.open(opening.last_state_change(book, name)))


@app.command()
def close(name: Name, out: OutOption = GRADES, course: CourseOption = None) -> None:
    """Let students hand in only under an extension."""
    from ..gradebook.store.changes import COMMAND
    from ..workflows.site import opening

    with opened(name, out, course) as grades:
        say(opening.close(grades, COMMAND))


@app.command()
def publish(
    name: Name,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the unpublished changes, and change nothing.")
    ] = False,
    withdraw: Annotated[
        bool, typer.Option("--withdraw", help="Hide the grades from students again.")
    ] = False,
    early: Annotated[
        bool, typer.Option("--early", help="Publish a quiz that some students can still sit.")
    ] = False,
    out: OutOption = GRADES,
    course: CourseOption = None,
) -> None:
    """Close an assignment, and show students their settled grades on the site."""
    from ..gradebook.store.changes import COMMAND
    from ..workflows.site import publish as publishing

    if dry_run and withdraw:
        raise UserError("Give either --dry-run or --withdraw.")
    if not withdraw:
        hand_in_due_drafts(name, out, course)
    with opened(name, out, course) as grades:
        if withdraw:
            say(publishing.withdraw(grades, COMMAND))
            return
        found = publishing.preview(grades)
        if dry_run:
            say_lines(publishing.describe(grades, found))
        else:
            say_lines(publishing.changes(grades, [each for each in found.ready if each.before]))
            outcome = publishing.publish(grades, COMMAND, early=early)
            found = outcome.found
            say_lines([*outcome.said, *publishing.held_back(found)])
    if found.held:
        say(f"`ltgrade settle {name}` says how to settle each.")
