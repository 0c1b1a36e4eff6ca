"""Commands about how long students have: accommodations, and timed quizzes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import UserError
from ..text import say
from ..workflows.grading import wording
from ..workflows.grading.opened import opened, opened_on_site
from .common import (
    GRADES,
    CourseOption,
    Name,
    OutOption,
    StudentArgument,
    hand_in_due_drafts,
    say_lines,
)
from .term import changing

if TYPE_CHECKING:
    from ..gradebook.grades.assignment_grades import AssignmentGrades
    from ..gradebook.people.students import Student
    from ..workflows.site.accommodations import ListedAccommodation, ListedExtension

app = typer.Typer()


@app.command()
def accommodate(
    student: StudentArgument = "",
    days: Annotated[
        str, typer.Option(metavar="N", help="Move each deadline by this many days.")
    ] = "",
    factor: Annotated[
        str, typer.Option(metavar="X", help="Multiply the minutes of each quiz, as by 1.5.")
    ] = "",
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Only instructors see it.")] = "",
    remove: Annotated[bool, typer.Option("--remove", help="End their accommodation.")] = False,
    out: OutOption = GRADES,
    course: CourseOption = None,
) -> None:
    """Give a student more time for the whole term, or list who has more time.

    What you leave out stays as it was. With only STUDENT, it lists the changes to theirs.
    """
    from ..course import find_course
    from ..gradebook.opening import open_book
    from ..gradebook.store.assignments import numbers_by_name
    from ..workflows.site import accommodations

    is_setting = bool(days or factor or reason)
    if is_setting and remove:
        raise UserError("Give --remove by itself, with no --days, --factor or --reason.")
    if (is_setting or remove) and not student:
        raise UserError("Say whom it is for, as in `ltgrade accommodate ada --days 2`.")
    if is_setting or remove:
        with changing(out, course) as book:
            member = accommodations.find(book, student)
            if remove:
                say(accommodations.remove(book, member))
            else:
                say(accommodations.accommodate(book, member, days, factor, reason))
        return
    with open_book(out) as book:
        found = find_course(course)
        everything = (opened_on_site(book, out, name, found) for name in numbers_by_name(book))
        listed = accommodations.in_force(book)
        extensions = accommodations.extensions(everything)
        changes = []
        if student:
            person = accommodations.find(book, student).person
            listed = [each for each in listed if each.member.person == person]
            extensions = [each for each in extensions if each.student.person == person]
            changes = [e for e in accommodations.changes(book) if e.member.person == person]
        say("Accommodations:" if listed else "There is no accommodation.")
        say_lines(map(_accommodation, listed))
        say("Single extensions:" if extensions else "There is no single extension.")
        say_lines(map(_extension, extensions))
        if changes:
            say_lines(["Changes:", *map(_accommodation, changes)])


def _accommodation(listed: ListedAccommodation) -> str:
    reason = f" {listed.reason!r}" if listed.reason else ""
    return f"  {listed.member}: {listed.what}{reason} ({listed.at}, {listed.author})"


def _extension(listed: ListedExtension) -> str:
    until = listed.grades.policy.show(listed.until) if listed.until else listed.entry.until
    comment = f" {listed.entry.comment!r}" if listed.entry.comment else ""
    line = f"  {listed.grades.setup.name}, {listed.student}: until {until}{comment}."
    return f"{line} {listed.remark}".rstrip()


@app.command()
def quiz(
    name: Name,
    student: StudentArgument = "",
    minutes: Annotated[
        str, typer.Option(metavar="N", help="Give the student this many more minutes.")
    ] = "",
    undo_start: Annotated[
        bool, typer.Option("--undo-start", help="Let the student start again.")
    ] = False,
    out: OutOption = GRADES,
    course: CourseOption = None,
) -> None:
    """List who has started a timed quiz, give more minutes, or undo a start."""
    from ..gradebook.store.changes import COMMAND
    from ..workflows.grading.write_reports import write_reports
    from ..workflows.site import quizzes

    if minutes and undo_start:
        raise UserError("Give --minutes or --undo-start, one at a time.")
    if (minutes or undo_start) and not student:
        raise UserError(f"Say whom it is for, as in `ltgrade quiz {name} ada --minutes 10`.")
    hand_in_due_drafts(name, out, course)
    with opened(name, out, course) as grades:
        if minutes:
            say(quizzes.give_minutes(grades, student, minutes, COMMAND))
        elif undo_start:
            say(quizzes.undo_start(grades, student, COMMAND))
        else:
            say_lines(_sittings(grades, [grades.find(student)] if student else grades.students()))
            return
        say_lines(wording.moved(write_reports(grades, check_all=False)))


def _sittings(grades: AssignmentGrades, students: list[Student]) -> Iterator[str]:
    from ..workflows.site import quizzes

    show = grades.policy.show
    found = quizzes.sittings(grades, students)
    if not any(found.values()):
        yield "The quiz has no students yet."
    for stage, sittings in found.items():
        if sittings:
            yield f"{stage} ({len(sittings)}):"
        for each in sittings:
            facts = [f"{show(each.start)} to {show(each.end)}"] if each.start and each.end else []
            facts += [f"is given {each.time_given}"] if each.time_given else []
            facts += ["has handed in"] if each.student.attempts else []
            yield f"  {each.student}{': ' if facts else ''}{'; '.join(facts)}"
