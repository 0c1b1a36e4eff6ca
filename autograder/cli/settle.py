"""The command that lists the unsettled grades, and settles them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import UserError
from ..text import say
from ..workflows.grading import wording
from ..workflows.grading.opened import opened
from .common import (
    GRADES,
    CourseOption,
    Name,
    OutOption,
    PolicyOption,
    say_lines,
)
from .entering import enter_and_tell

if TYPE_CHECKING:
    from ..gradebook.grades.assignment_grades import AssignmentGrades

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
    from ..workflows.marking import marks
    from ..workflows.marking.settle import settling, variant_choice

    students = students or []
    if attempt is not None and (accept or len(students) != 1):
        raise UserError("--attempt goes with one student, and without --accept.")
    if variant is not None and (accept or attempt is not None or len(students) != 1):
        raise UserError("--variant goes with one student, and without --accept or --attempt.")
    with opened(name, out, course, policy) as grades:
        if attempt is not None:
            enter_and_tell(grades, [marks.choice(grades, students[0], attempt)])
        elif variant is not None:
            enter_and_tell(grades, [variant_choice(grades, grades.find(students[0]), str(variant))])
            say(
                "The site grades their work on that variant by itself. With no site, run "
                f"`ltgrade grade` again. `ltgrade release {name}` writes their new handout."
            )
        elif accept:
            chosen = list(map(grades.find, students)) or grades.students()
            enter_and_tell(grades, settling(grades, accept, chosen))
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
