"""The command that lists students' requests for a regrade, and answers one."""

from typing import Annotated

import typer

from ..errors import UserError
from ..text import say
from ..workflows.grading.opened import opened
from .common import GRADES, CourseOption, Name, OutOption, PolicyOption, StudentArgument, say_lines

app = typer.Typer()


@app.command()
def regrades(
    name: Name,
    student: StudentArgument = "",
    item: Annotated[str, typer.Argument(metavar="[ITEM]", help="What they asked about.")] = "",
    answer: Annotated[str, typer.Option(metavar="TEXT", help="For the student to read.")] = "",
    points: Annotated[str, typer.Option(metavar="N", help="The item's new points, if any.")] = "",
    out: OutOption = GRADES,
    policy: PolicyOption = None,
    course: CourseOption = None,
) -> None:
    """List the open requests for a regrade, or answer one."""
    from ..gradebook.store.changes import COMMAND
    from ..workflows.grading.write_reports import write_reports
    from ..workflows.marking import regrades as regrading

    if (item or answer or points) and not (item and answer):
        raise UserError("To answer a request, give STUDENT ITEM --answer TEXT.")
    with opened(name, out, course, policy) as grades:
        if not answer:
            students = [grades.find(student)] if student else grades.students()
            return say_lines(regrading.open_requests(students))
        say(regrading.answer(grades, grades.find(student), item, answer, points, origin=COMMAND))
        write_reports(grades, check_all=False)
