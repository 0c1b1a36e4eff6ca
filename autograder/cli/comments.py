"""The command that comments on a line of a student's code."""

from typing import Annotated

import typer

from ..text import say
from ..workflows.grading.opened import opened
from .common import GRADES, CourseOption, Name, OutOption

app = typer.Typer()


@app.command()
def comment(
    name: Name,
    student: Annotated[str, typer.Argument(metavar="STUDENT", help="An id or an email address.")],
    line: Annotated[int, typer.Argument(metavar="LINE", help="In a notebook, within its cell.")],
    text: Annotated[str, typer.Argument(metavar="TEXT", help='For the student; "" removes it.')],
    cell: Annotated[
        int | None, typer.Option(metavar="N", help="The notebook's cell, counting from 1.")
    ] = None,
    file: Annotated[
        str, typer.Option(metavar="PATH", help="Which of their files; else the one graded.")
    ] = "",
    out: OutOption = GRADES,
    course: CourseOption = None,
) -> None:
    """Comment on a line of the code that counts, in place of any earlier comment of yours there."""
    from ..workflows.grading.write_reports import write_reports
    from ..workflows.marking.line_comments import comment_on_line

    with opened(name, out, course) as grades:
        say(comment_on_line(grades, grades.find(student), file, cell, line, text))
        write_reports(grades, check_all=False)
