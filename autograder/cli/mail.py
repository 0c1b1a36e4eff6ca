"""The command that sets up the course's mail, and shows its queue."""

from __future__ import annotations

import getpass
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import UserError
from ..text import count, say
from .common import GRADES, NO_COURSE, CourseOption, OutOption, has_a_course, say_lines

if TYPE_CHECKING:
    from ..gradebook.site.mail_server import Server
    from ..workflows.site.mail.status import Status

app = typer.Typer()

_NO_SERVER = "No mail server is set. Set one with `ltgrade mail --host HOST --sender ADDRESS`."


@app.command()
def mail(
    host: Annotated[str | None, typer.Option(metavar="H", help="The SMTP server.")] = None,
    port: Annotated[
        int | None, typer.Option(metavar="N", help="Its port; at first, 587.", show_default=False)
    ] = None,
    sender: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Whom the mail comes from.")
    ] = None,
    user: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Sign in as this user, or with '' as nobody. The password is then asked for, "
            "or read from standard input.",
        ),
    ] = None,
    test: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Send a test message there, at once.")
    ] = None,
    retry: Annotated[
        bool, typer.Option("--retry", help="Try again all that waits or has failed.")
    ] = False,
    discard: Annotated[bool, typer.Option("--discard", help="Forget what has failed.")] = False,
    off: Annotated[
        bool, typer.Option("--off", help="Send no more mail, and drop what waits.")
    ] = False,
    on: Annotated[bool, typer.Option("--on", help="Use the stored server again.")] = False,
    out: OutOption = GRADES,
    course: CourseOption = None,
) -> None:
    """Set the server through which the site sends mail, or show what waits and what failed."""
    from ..course.course import find_course
    from ..gradebook.opening import open_book
    from ..gradebook.site.mail_server import stored_server
    from ..gradebook.store.database import FILE_NAME
    from ..workflows.site.mail import set_up
    from ..workflows.site.mail.status import status

    sets = on or any(each is not None for each in (host, port, sender, user))
    acts = sets or retry or discard or test is not None
    if (off and acts) or (retry and discard):
        raise UserError("Give --off by itself, and only one of --retry and --discard.")
    if not has_a_course(course, out):
        raise UserError(NO_COURSE)
    if not (sets or (out / FILE_NAME).exists()):
        if acts:
            raise UserError(_NO_SERVER)
        return say(_NO_SERVER)
    with open_book(out, create=True) as book:
        if sets:
            old = stored_server(book)
            stored = (old.host, old.port, old.sender, old.user) if old else ("",) * 4
            pairs = zip((host, port, sender, user), stored, strict=True)
            server = set_up.checked_server(*(str(b if a is None else a) for a, b in pairs))
            password = _password(server) if user and server.user else ""
            say(set_up.set_server(book, out, server, password))
        if test is not None:
            say(set_up.send_test(book, out, find_course(course).title, test))
        if retry:
            say(set_up.try_again(book))
        if discard:
            say(set_up.discard_failed(book))
        if off:
            say(set_up.turn_off(book, out))
        else:
            found = status(book)
            say_lines(found.warnings if acts else _describe(found))


def _password(server: Server) -> str:
    if sys.stdin.isatty():
        typed = getpass.getpass(f"The password of {server.user} at {server.host}: ")
    else:
        typed = sys.stdin.readline().rstrip("\r\n")
    if not typed:
        raise UserError(
            "No password was given, so nothing has changed. Type it, or pass it on standard input."
        )
    return typed


def _describe(found: Status) -> Iterator[str]:
    if found.server is None:
        yield _NO_SERVER
        return
    server = found.server
    account = f", as {server.user}" if server.user else ""
    way = f"from {server.sender} through {server.host}, port {server.port}{account}"
    yield from found.warnings
    if not found.is_on:
        yield f"`ltgrade mail --on` turns mail on again, {way}."
        return
    yield f"Mail goes {way}, while the site runs. It has sent {count(found.sent, 'message')}."
    for heading, listing in (("Failed", found.failed), ("Waiting", found.waiting)):
        if listing.total:
            yield f"{heading} ({listing.total:,}):"
        for line in listing.lines:
            yield f"  {line.what}, to {line.who}. {line.why}".rstrip()
        if more := listing.total - len(listing.lines):
            yield f"  And {more:,} more."
    if found.failed.total:
        yield "`ltgrade mail --retry` tries again, and --discard forgets what has failed."
