"""The commands that enter marks, rubrics, extensions, times and drops by hand."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ..errors import UserError
from ..text import say
from ..workflows.grading.opened import opened
from .common import (
    GRADES,
    AloneOption,
    CourseOption,
    Name,
    OutOption,
    PolicyOption,
    StudentArgument,
    say_lines,
)
from .entering import enter_and_tell, enter_sheet, tell_moves

app = typer.Typer()


Comment = Annotated[str, typer.Option(metavar="TEXT", help="Why; for the audit trail.")]
AttemptOption = Annotated[
    int | None,
    typer.Option(
        metavar="N", help="The attempt, by its number in the history; else the one that counts."
    ),
]
SheetOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Many students at once, as CSV or a workbook.")
]


@app.command()
def mark(
    name: Name,
    student: StudentArgument = "",
    item: Annotated[
        str, typer.Argument(metavar="[ITEM]", help="A written question, an exercise, or final.")
    ] = "final",
    points: Annotated[
        str, typer.Argument(metavar="[POINTS]", help="A score, rubric items such as a,b, or EX.")
    ] = "",
    comment: Annotated[str, typer.Option(metavar="TEXT", help="For the student to read.")] = "",
    bonus: Annotated[bool, typer.Option("--bonus", help="Allow more than the maximum.")] = False,
    attempt: AttemptOption = None,
    alone: AloneOption = False,
    author: Annotated[
        str, typer.Option(metavar="NAME", help="Who marked; else your login name.")
    ] = "",
    sheet: SheetOption = None,
    out: OutOption = GRADES,
    policy: PolicyOption = None,
    course: CourseOption = None,
) -> None:
    """Override a score, mark a written question, excuse a student, or add a comment.

    A sheet has the columns student, item, points or rubric, and comment; or student and a column
    for each written question.
    """
    from ..workflows.marking import mark_sheets, marks

    _one_way(sheet, comment or attempt, student, usage="STUDENT ITEM POINTS")
    with opened(name, out, course, policy) as grades:
        if sheet:
            enter_sheet(grades, mark_sheets.read_marks(grades, sheet, bonus, alone), sheet, author)
        else:
            entry = marks.mark(
                grades, student, item, points, comment, bonus=bonus, attempt=attempt, alone=alone
            )
            enter_and_tell(grades, [entry], author=author)


@app.command()
def rubric(
    name: Name,
    question: Annotated[str, typer.Argument(metavar="[QUESTION]", help="A written question.")] = "",
    item: Annotated[str, typer.Argument(metavar="[ITEM]", help="The item's id.")] = "",
    points: Annotated[str, typer.Option(metavar="N", help="What the item is worth.")] = "",
    text: Annotated[str, typer.Option("--text", metavar="TEXT", help="For students to read.")] = "",
    remove: Annotated[
        bool, typer.Option("--remove", help="Take the item out, and out of every mark.")
    ] = False,
    out: OutOption = GRADES,
    policy: PolicyOption = None,
    course: CourseOption = None,
) -> None:
    """Show the rubrics, or add, change or remove an item for everyone who has it."""
    from ..workflows.marking import rubric as rubrics

    if remove and (points or text):
        raise UserError("--remove goes without --points and --text.")
    if (points or text or remove) and not item:
        raise UserError(
            "Name the question and the item to change, as in `proof convex --points 1`."
        )
    with opened(name, out, course, policy) as grades:
        if item:
            edit = rubrics.ItemEdit(id=item, worth=points, text=text, remove=remove)
            change = rubrics.change(grades, question, [edit])
            say(f"Entered as change {change}." if change else "Nothing new to enter.")
            if remove:
                say(rubrics.after_removal(grades, question))
            tell_moves(grades)
        else:
            say_lines(rubrics.show(grades, question))


@app.command()
def extend(
    name: Name,
    student: StudentArgument = "",
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[UNTIL]", help="A date, a date and time, or 2d or 36h."),
    ] = None,
    alone: AloneOption = False,
    comment: Comment = "",
    sheet: SheetOption = None,
    out: OutOption = GRADES,
    policy: PolicyOption = None,
    course: CourseOption = None,
) -> None:
    """Give a student a later deadline.

    A sheet has the columns student and until.
    """
    from ..workflows.marking import mark_sheets, marks

    until = " ".join(words or ())
    _one_way(sheet, comment, student, until, usage="STUDENT UNTIL")
    with opened(name, out, course, policy) as grades:
        if sheet:
            enter_sheet(grades, mark_sheets.read_extensions(grades, sheet, alone), sheet)
        else:
            enter_and_tell(grades, [marks.extension(grades, student, until, comment, alone=alone)])


@app.command()
def received(
    name: Name,
    student: StudentArgument = "",
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TIME]", help="In the policy's zone, or with an offset."),
    ] = None,
    attempt: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="The attempt, by its number in the history; else the latest."
        ),
    ] = None,
    comment: Comment = "",
    sheet: SheetOption = None,
    out: OutOption = GRADES,
    policy: PolicyOption = None,
    course: CourseOption = None,
) -> None:
    """Enter when a student's latest work was submitted.

    A sheet has the columns student and submitted_at.
    """
    from ..workflows.marking import mark_sheets, marks

    time = " ".join(words or ())
    _one_way(sheet, comment or attempt, student, time, usage="STUDENT TIME")
    with opened(name, out, course, policy) as grades:
        if sheet:
            enter_sheet(grades, mark_sheets.read_times(grades, sheet), sheet)
        else:
            enter_and_tell(
                grades, [marks.received(grades, student, time, comment, attempt=attempt)]
            )


@app.command()
def drop(
    name: Name,
    student: Annotated[str, typer.Argument(metavar="STUDENT", help="An id from grades.csv.")],
    comment: Comment = "",
    out: OutOption = GRADES,
    policy: PolicyOption = None,
    course: CourseOption = None,
) -> None:
    """Leave a row out of the grades, until new work arrives for it."""
    from ..workflows.marking import marks

    with opened(name, out, course, policy) as grades:
        enter_and_tell(grades, [marks.drop(grades, student, comment)])


def _one_way(sheet: Path | None, options: object, *arguments: str, usage: str) -> None:
    """Refuse a command unless it has either all of its arguments, or a sheet and nothing else."""
    is_clear = not (any(arguments) or options) if sheet else all(arguments)
    if not is_clear:
        raise UserError(f"Give either {usage}, or --sheet FILE with any comments in a column.")
