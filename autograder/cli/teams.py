"""Commands about teams and sections."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import UserError
from ..text import count, say
from .common import GRADES, CourseOption, Name, OutOption, hand_in_due_drafts, say_lines
from .term import changing

if TYPE_CHECKING:
    from ..gradebook.grades.assignment_grades import AssignmentGrades

app = typer.Typer()


@app.command()
def teams(
    name: Name,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A sheet with the columns student and team."),
    ] = None,
    like: Annotated[
        str | None,
        typer.Option("--from", metavar="OTHER", help="Take that assignment's teams."),
    ] = None,
    move: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="STUDENT TEAM", help="Put them into this team, which may be new."),
    ] = None,
    remove: Annotated[
        str | None, typer.Option(metavar="STUDENT", help="Take them out of their team.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print what would change, and change nothing.")
    ] = False,
    out: OutOption = GRADES,
    course: CourseOption = None,
) -> None:
    """List an assignment's teams, or change them."""
    from ..course import find_course
    from ..gradebook.store.changes import COMMAND
    from ..workflows.grading.opened import opened, opened_in
    from ..workflows.site.teams import by_staff, wishes

    given = sum(each is not None for each in (file, like, move, remove))
    if given > 1:
        raise UserError("Give only one of a sheet, --from, --move and --remove.")
    if not given:
        with opened(name, out, course) as grades:
            return say_lines(_listed(grades))
    hand_in_due_drafts(name, out, course)
    with changing(out, course) as book:
        grades = opened_in(book, out, name, find_course(course))
        if file:
            wished = wishes.from_sheet(grades, file)
        elif like is not None:
            wished = wishes.from_assignment(grades, opened_in(book, out, like, grades.course))
        else:
            wished = wishes.for_one(grades, *(move or (remove or "", "")))
        if dry_run:
            outcome = by_staff.preview(grades, wished)
        else:
            outcome = by_staff.apply(grades, wished, COMMAND)
        say_lines([*wished.notices, *outcome.moves, *outcome.effects])
        if outcome.moves and dry_run:
            say("Nothing has changed. Give the command again without --dry-run.")
        elif outcome.moves:
            say(f"{outcome.said} To take it back: ltgrade undo {name} {outcome.change}")
        else:
            say(outcome.said)


def _listed(grades: AssignmentGrades) -> Iterator[str]:
    from ..workflows.site.teams.listing import everyone, teams_of, without_team

    students = everyone(grades)
    found = teams_of(grades, students)
    for team in found:
        handed_in = f" ({count(team.attempts, 'attempt')})" if team.attempts else ""
        yield f"{team.name}{handed_in}: {', '.join(map(str, team.members))}"
        for each in team.former:
            yield f"  {each} was in it until {grades.policy.show(each.time)}."
    if not found:
        yield f"{grades.setup.name} has no teams."
    elif alone := without_team(students):
        yield f"In no team ({len(alone)}): {', '.join(map(str, alone))}"


@app.command()
def sections(
    student: Annotated[
        str | None, typer.Argument(metavar="[STUDENT]", help="An id or an email address.")
    ] = None,
    staff: Annotated[
        str | None, typer.Option(metavar="NAME", help="A marker, who keeps their link.")
    ] = None,
    section: Annotated[
        list[str] | None,
        typer.Option(
            metavar="S", help='Their new section, or "" for none. A marker may have several.'
        ),
    ] = None,
    out: OutOption = GRADES,
) -> None:
    """List the sections and their markers, or change somebody's."""
    from ..gradebook.opening import open_book
    from ..gradebook.people.sections import people_by_section
    from ..workflows.site import sections as changes
    from ..workflows.site.invite import chosen_members

    if (student is not None) + (staff is not None) != bool(section):
        raise UserError("Give --section S with either a student or --staff NAME, or give nothing.")
    with open_book(out) as book:
        if section and staff is not None:
            return say(changes.give_to_marker(book, staff, section))
        if section and student is not None:
            (member,) = chosen_members(book, [student])
            return say(changes.move_student(book, member, ", ".join(section)))
        everyone = chosen_members(book, [])
        markers = changes.markers_by_section(book)
        for name, people in people_by_section(book).items():
            if ids := [each.id for each in everyone if each.person in people]:
                names = ", ".join(each.name for each in markers.get(name, ()))
                marked = f", marked by {names}" if names else ""
                say(f"{name or 'No section'} ({len(ids)}){marked}: {', '.join(ids)}")
        say_lines(filter(None, [changes.unstaffed(book)]))
