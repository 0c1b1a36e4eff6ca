"""Commands for instructors: what is entered by hand, and its audit trail."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import UserError
from ..text import count, say, warn
from ..workflows.grading import wording
from ..workflows.grading.opened import opened
from .common import (
    GRADES,
    AloneOption,
    CourseOption,
    Name,
    OutOption,
    PolicyOption,
    say_lines,
)

if TYPE_CHECKING:
    from ..gradebook.grades.assignment_grades import AssignmentGrades
    from ..workflows.marking.mark_sheets import Sheet
    from ..workflows.marking.marks import CheckedEntry

app = typer.Typer()

_CURES = {
    "open": "Run `ltgrade close {name}` if it is open. Wait for any extension to end, or end it "
    "now with `--accept open`. An accommodation or a running quiz has to run out.",
    "draft": "Wait for the deadline, or make it earlier in the policy.",
    "pending": "Run `ltgrade grade` again, unless the site is running, which grades it by itself.",
    "fault": "Put the fault right, and grade again.",
    "who": "`ltgrade people` has the questions to answer.",
    "variant": "Choose with `ltgrade settle {name} STUDENT --variant N`, or keep the one that each "
    "has for now with `--accept variant`.",
    "unmarked": "Run `ltgrade mark {name} STUDENT QUESTION POINTS`.",
    "no-answer": "Mark it, or give 0 with `ltgrade settle {name} --accept no-answer`.",
    "late": "Enter the time with `ltgrade received`, or take it as on time with `ltgrade settle "
    "{name} --accept late`.",
    "order": "Grade any newer download, choose with `ltgrade settle {name} STUDENT --attempt N`, "
    "or keep the attempt that counts now with `--accept order`.",
    "points": "Keep your points with `ltgrade settle {name} --accept points`, or take the tests' "
    "with `--accept tests`.",
    "no-score": "Run `ltgrade mark {name} STUDENT points N`, give 0 with `ltgrade settle {name} "
    "--accept no-score`, or excuse with `--accept excuse`.",
}

StudentArgument = Annotated[
    str, typer.Argument(metavar="[STUDENT]", help="An id or an email address.")
]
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
    from ..workflows.marking import mark_sheets
    from ..workflows.marking import marks as changes

    _one_way(sheet, comment or attempt, student, usage="STUDENT ITEM POINTS")
    with opened(name, out, course, policy) as grades:
        if sheet:
            _enter_sheet(grades, mark_sheets.read_marks(grades, sheet, bonus, alone), sheet, author)
        else:
            entry = changes.mark(
                grades, student, item, points, comment, bonus=bonus, attempt=attempt, alone=alone
            )
            _enter(grades, [entry], author=author)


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
            _refresh(grades)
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
    from ..workflows.marking import mark_sheets
    from ..workflows.marking import marks as changes

    until = " ".join(words or ())
    _one_way(sheet, comment, student, until, usage="STUDENT UNTIL")
    with opened(name, out, course, policy) as grades:
        if sheet:
            _enter_sheet(grades, mark_sheets.read_extensions(grades, sheet, alone), sheet)
        else:
            _enter(grades, [changes.extension(grades, student, until, comment, alone=alone)])


@app.command()
def received(
    name: Name,
    student: StudentArgument = "",
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TIME]", help="In the policy's zone, or with an offset."),
    ] = None,
    attempt: AttemptOption = None,
    comment: Comment = "",
    sheet: SheetOption = None,
    out: OutOption = GRADES,
    policy: PolicyOption = None,
    course: CourseOption = None,
) -> None:
    """Enter when a student's latest work was submitted.

    A sheet has the columns student and submitted_at.
    """
    from ..workflows.marking import mark_sheets
    from ..workflows.marking import marks as changes

    time = " ".join(words or ())
    _one_way(sheet, comment or attempt, student, time, usage="STUDENT TIME")
    with opened(name, out, course, policy) as grades:
        if sheet:
            _enter_sheet(grades, mark_sheets.read_times(grades, sheet), sheet)
        else:
            _enter(grades, [changes.received(grades, student, time, comment, attempt=attempt)])


@app.command()
def settle(
    name: Name,
    students: Annotated[
        list[str] | None, typer.Argument(metavar="[STUDENT]", help="By default, everyone.")
    ] = None,
    accept: Annotated[
        str,
        typer.Option(
            metavar="WAY",
            help="One of: open, variant, no-answer, late, order, points, tests, no-score, excuse.",
        ),
    ] = "",
    attempt: Annotated[
        int | None, typer.Option(metavar="N", help="Let this attempt of the student's count.")
    ] = None,
    variant: Annotated[
        int | None, typer.Option(metavar="N", help="Give the student, or their team, this variant.")
    ] = None,
    out: OutOption = GRADES,
    policy: PolicyOption = None,
    course: CourseOption = None,
) -> None:
    """List the unsettled grades, or settle some."""
    from ..workflows.marking import marks as changes
    from ..workflows.marking.settle import settling, variant_choice

    students = students or []
    if attempt is not None and (accept or len(students) != 1):
        raise UserError("--attempt goes with one student, and without --accept.")
    if variant is not None and (accept or attempt is not None or len(students) != 1):
        raise UserError("--variant goes with one student, and without --accept or --attempt.")
    with opened(name, out, course, policy) as grades:
        if attempt is not None:
            _enter(grades, [changes.choice(grades, students[0], attempt)])
        elif variant is not None:
            _enter(grades, [variant_choice(grades, grades.find(students[0]), str(variant))])
            say(
                "The site grades their work on that variant by itself. With no site, run "
                f"`ltgrade grade` again. `ltgrade release {name}` writes their new handout."
            )
        elif accept:
            chosen = list(map(grades.find, students)) or grades.students()
            _enter(grades, settling(grades, accept, chosen))
        else:
            say_lines(_unsettled(grades, {grades.find(each).person for each in students}))


def _unsettled(grades: AssignmentGrades, people: set[int]) -> Iterator[str]:
    from ..workflows.grading.standings import lines_of, unsettled_lines

    lines = [line for line in lines_of(grades) if not people or line.person in people]
    found = unsettled_lines(grades, lines)
    settled = "Nothing is unsettled for them." if people else "Every grade is settled."
    yield "Unsettled:" if found else settled
    for kind, own in found.items():
        yield from wording.unsettled({kind: own})
        for line in own if kind in ("variant", "order", "points") else ():
            yield f"    {line.student}: {' '.join(line.flags)}"
        yield f"    {_CURES[kind].format(name=grades.setup.name)}"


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
    from ..workflows.marking import marks as changes

    with opened(name, out, course, policy) as grades:
        _enter(grades, [changes.drop(grades, student, comment)])


@app.command()
def undo(
    name: Name,
    change: Annotated[
        str,
        typer.Argument(
            metavar="CHANGE", help="Its number in the history: 3, or d3 for a download."
        ),
    ],
    out: OutOption = GRADES,
    policy: PolicyOption = None,
    course: CourseOption = None,
) -> None:
    """Take back a mark, an extension, a time, a drop, a sheet, a download or a publication."""

    from ..workflows.grading.history import undo_change, undo_download

    if not re.fullmatch(r"[dD]?[0-9]{1,12}", change):
        raise typer.BadParameter("CHANGE is a number such as 3, or d3 for a download.")
    with opened(name, out, course, policy) as grades:
        if change.isdigit():
            say(undo_change(grades, int(change)))
        else:
            download = undo_download(grades, int(change[1:]))
            say(f"Download d{download.id}, {download.place}, is taken back.")
        _refresh(grades)


@app.command()
def history(
    name: Name,
    student: Annotated[
        str | None, typer.Argument(metavar="[STUDENT]", help="Adds their attempts and results.")
    ] = None,
    out: OutOption = GRADES,
    policy: PolicyOption = None,
    course: CourseOption = None,
) -> None:
    """Show the downloads, and who entered what and when."""
    from ..workflows.grading.history import history as lines

    with opened(name, out, course, policy) as grades:
        say_lines(lines(grades, student))


def _one_way(sheet: Path | None, options: object, *arguments: str, usage: str) -> None:
    """Refuse a command unless it has either all of its arguments, or a sheet and nothing else."""
    is_clear = not (any(arguments) or options) if sheet else all(arguments)
    if not is_clear:
        raise UserError(f"Give either {usage}, or --sheet FILE with any comments in a column.")


def _enter_sheet(grades: AssignmentGrades, sheet: Sheet, path: Path, author: str = "") -> None:
    say_lines(sheet.notices)
    say_lines(wording.names("Columns not read", sheet.unread))
    _enter(grades, sheet.entries, f"sheet {path.name}", author)


def _enter(
    grades: AssignmentGrades, entries: list[CheckedEntry], origin: str = "command", author: str = ""
) -> None:
    from ..workflows.marking.marks import enter

    new, change = enter(grades, entries, origin, author)
    say(f"Entered {count(new, 'value')} as change {change}." if new else "Nothing new to enter.")
    say_lines(dict.fromkeys(entry.remark for entry in entries if entry.remark))
    for warning in dict.fromkeys(f"{e.warning} {e.advice}" for e in entries if e.warning):
        warn(f"Warning: {warning.rstrip()}")
    _refresh(grades)


def _refresh(grades: AssignmentGrades) -> None:
    from ..workflows.grading.write_reports import write_reports

    reports = write_reports(grades, check_all=False)
    say_lines(wording.moved(reports))
    if not grades.state:  # A site grades them by itself.
        pending = reports.students(lambda line: line.status == "pending")
        say_lines(wording.names("Not graded yet; if no grading is running, grade again", pending))
    if reports.faults:
        warn(f"Warning: {wording.fault_error(reports)}")
