"""Commands for the life of a course's data: backups, erasing a person, and the next term."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import UserError
from ..text import count, say
from .common import GRADES, NO_COURSE, CourseOption, OutOption, has_a_course, say_lines

if TYPE_CHECKING:
    from ..course import Course

app = typer.Typer()

NewFolder = Annotated[Path, typer.Argument(metavar="DIR", help="A new or an empty folder.")]


def _course_and_gradebook(context: typer.Context) -> tuple["Course", Path]:
    """Find each from the other. A scheduled command names one, and runs in any folder."""
    from ..course.course import SOLUTIONS, enclosing_course, find_course
    from ..gradebook.store.database import FILE_NAME

    course, out = context.params["course"], Path(context.params["out"])
    source = context.get_parameter_source("out")
    if course and source and source.name == "DEFAULT":
        own = Path(course) / GRADES
        out = own if (own / FILE_NAME).exists() or enclosing_course() else out
    elif not course and (out.resolve().parent / SOLUTIONS).is_dir():
        course = out.resolve().parent
    if not has_a_course(course, out):
        raise UserError(NO_COURSE)
    return find_course(Path(course) if course else None), out


@app.command()
def backup(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The backup to write: a zip.")],
    out: OutOption = GRADES,
    course: CourseOption = None,
) -> None:
    """Write the whole course into one private file, also while the site runs."""
    from ..workflows.site.life.archive import megabytes
    from ..workflows.site.life.backup import back_up

    written = back_up(*_course_and_gradebook(context), file)
    say(
        f"Wrote {written.path} ({megabytes(written.size)}). It holds everybody's work and the "
        "hidden tests, so keep it private."
    )
    say_lines(written.notices)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A backup.")], folder: NewFolder
) -> None:
    """Make a course from its backup, in a new folder. Every sign-in link ends."""
    from ..workflows.site.life import restore as restoring

    done = restoring.restore(file, folder)
    if not done.has_gradebook:
        say(f"{done.record.title} is in {folder}, with no students. Run `ltgrade serve` there.")
        return
    say(f"Restored {done.record.title} into {folder}, as it was at {done.record.made_at[:16]} UTC.")
    say("Work and marks that came later are not in it, and anybody erased since is in it again.")
    if done.ended_links:
        say(
            f"Ended {count(done.ended_links, 'sign-in link')}, since the backup cannot know which "
            "were revoked later. To let the class in again:"
        )
        say(f"  1. Run `ltgrade serve` in {folder}. It prints your own link.")
        say("  2. Give the roster again, if anybody has joined or left since.")
        say("  3. Send the students new links, with `ltgrade invite`.")
    if done.staff:
        say(f"  4. Invite again those who are still on the staff: {', '.join(done.staff)}.")
    say_lines(done.notices)


@app.command()
def erase(
    context: typer.Context,
    student: Annotated[str, typer.Argument(metavar="STUDENT", help="An id or an email address.")],
    yes: Annotated[
        bool, typer.Option("--yes", help="Do it. Without this, only say what would go.")
    ] = False,
    out: OutOption = GRADES,
    course: CourseOption = None,
) -> None:
    """Delete one student's name, work and grades for good, and list what still holds any."""
    from ..gradebook.opening import open_book
    from ..workflows.site.life import erase as erasing

    found, out = _course_and_gradebook(context)
    with open_book(out) as book:
        if yes and erasing.finish_erasure(book, found, out):
            say("Finished an erasure that had been cut short.")
        survey = (erasing.erase if yes else erasing.survey)(book, found, out, student)
    say(f"Erased {survey.whom}:" if yes else f"Erasing {survey.whom} would delete:")
    say_lines(f"  {line}" for line in survey.what_goes())
    if survey.remains:
        say(f"These {'still' if yes else 'would still'} hold something of theirs.")
    for kind in survey.remains:
        say_lines([f"  {kind.heading}:", *(f"    {item}" for item in kind.items)])
    say(survey.UNSEEN)
    if not yes:
        say("Nothing has changed. To erase them, which cannot be undone, add --yes.")
        raise typer.Exit(1)


@app.command("next-term")
def next_term(
    context: typer.Context,
    folder: NewFolder,
    first_day: Annotated[
        str | None,
        typer.Option(
            metavar="DATE",
            help="As 2027-09-06. The policy's first date moves to its weekday on or after this.",
        ),
    ] = None,
    weeks: Annotated[
        int | None, typer.Option(metavar="N", help="Or move every date by so many weeks.")
    ] = None,
    out: OutOption = GRADES,
    course: CourseOption = None,
) -> None:
    """Start the next term from this one, with its dates moved and none of its students."""
    from ..gradebook.opening import open_book
    from ..gradebook.store.database import FILE_NAME
    from ..workflows.site.life.next_term import plan_next_term, read_day, start_next_term

    found, out = _course_and_gradebook(context)
    day = read_day(first_day or "")
    with open_book(out) if (out / FILE_NAME).exists() else nullcontext() as book:
        planned = plan_next_term(book, found, out, day, weeks)
    start_next_term(planned, found, folder)
    say(f"The next term is in {folder}, with a new secret and no students.")
    say_lines(planned.said)
    say("Run `ltgrade serve` there, give the roster, and release each assignment.")
