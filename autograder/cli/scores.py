"""The command for scores from outside, such as those of a paper exam."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import UserError
from ..text import count, say
from ..workflows.grading.opened import opened, opened_in
from .common import GRADES, CourseOption, OutOption, say_lines

app = typer.Typer()


@app.command()
def scores(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A short name, such as midterm.")],
    sheet: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="Students and their scores, as CSV or a workbook."),
    ] = None,
    out_of: Annotated[str, typer.Option(metavar="N", help="The full marks.")] = "",
    title: Annotated[
        str, typer.Option(metavar="TEXT", help="What students read; else its name.")
    ] = "",
    column: Annotated[
        str, typer.Option(metavar="HEADING", help="The column of scores, if that is not clear.")
    ] = "",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print who would get what, and change nothing.")
    ] = False,
    out: OutOption = GRADES,
    course: CourseOption = None,
) -> None:
    """Add scores from outside, such as a paper exam, to the term's totals.

    EX excuses a student, and an empty cell gives no score. With no FILE, change only the title or
    the full marks.
    """
    from ..course import find_course
    from ..gradebook.opening import open_book
    from ..workflows.grading.write_reports import write_reports
    from ..workflows.marking import outside_scores

    if sheet is None:
        if column or dry_run or not (title or out_of):
            raise UserError(f"Give the sheet, as in `ltgrade scores {name} FILE --out-of 50`.")
        _describe(name, title, out_of, out, course)
        return
    found = find_course(course)
    asked = outside_scores.ScoresRequest(
        name=name, sheet=sheet, out_of=out_of, title=title, column=column
    )
    with open_book(out) as book:
        if dry_run:
            say_lines(outside_scores.describe(outside_scores.preview(book, out, found, asked)))
            say("Nothing was entered.")
            return
        plan, change = outside_scores.enter_scores(book, out, found, asked)
        say_lines(outside_scores.describe(plan))
        if change:
            say(f"Entered {count(len(plan.changing), 'score')} as change {change}.")
            say(f"`ltgrade undo {name} {change}` takes that back.")
            say(f"On the site, students see them after `ltgrade publish {name}`.")
        else:
            say("Nothing new to enter.")
        if plan.without_score:
            say(f"`ltgrade settle {name}` says what to do for those with no score.")
        write_reports(opened_in(book, out, name, found), check_all=False)


def _describe(name: str, title: str, out_of: str, out: Path, course: Path | None) -> None:
    from ..gradebook.store.changes import COMMAND
    from ..workflows.grading.outside_items import describe_item
    from ..workflows.grading.write_reports import write_reports

    with opened(name, out, course) as grades:
        say(" ".join(describe_item(grades, title, out_of, COMMAND)) or "Nothing changed.")
        write_reports(grades, check_all=False)
