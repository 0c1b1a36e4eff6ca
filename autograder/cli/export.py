"""The `export` command, with the targets that hand an assignment to another grader."""

from __future__ import annotations

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import UserError
from ..text import count, points, say
from ..workflows.grading.export import GRADE_TARGETS, SHEET_TARGETS, ExportRequest, HeldBack
from .common import (
    GRADES,
    CourseOption,
    IsolationOption,
    JobsOption,
    OutOption,
    PolicyOption,
    hand_in_due_drafts,
    say_lines,
)

if TYPE_CHECKING:
    from ..course import Assignment, Course

app = typer.Typer()
_EXPOSED = (
    "{tool} runs these tests from the student's kernel, where student code can read the hidden "
    "tests, their seeds, the model answer and lt_reference, and can forge its score. "
    "For graded work, use {instead}."
)


def _source(request: ExportRequest) -> tuple[Course, Assignment, bytes, Path]:
    """Return the course, the assignment, the secret that `grade` would use, and dist/."""
    from ..course import find_course
    from ..course.release import DIST

    course = find_course(request.course)
    dist = (Path.cwd() if course.installed else course.root) / DIST
    assignment = _one_variant(request, course.assignment(request.name))
    return course, assignment, course.secret(request.out), dist


def _one_variant(request: ExportRequest, assignment: Assignment) -> Assignment:
    name = request.name
    if not assignment.variants:
        if request.variant is not None:
            raise UserError(f"{name} has no variants. Leave --variant out.")
        return assignment
    from ..workflows.grading.stored_variants import as_given_out_in

    assignment = as_given_out_in(request.out, assignment)
    most = len(assignment.variants)
    if request.variant is None:
        raise UserError(
            f"{name} has variants, and another grader cannot know which is whose: it runs the same "
            f"tests for everybody. Grade with `ltgrade grade`, or set the whole class one variant "
            f"with --variant N, from 1 to {most}."
        )
    if not 1 <= request.variant <= most:
        raise UserError(f"{name} has no variant {request.variant}. Give one from 1 to {most}.")
    return assignment.for_variant(request.variant)


def _kernel_source(request: ExportRequest) -> tuple[Course, Assignment, bytes, Path]:
    """Return `_source` for nbgrader or otter, whose notebooks need an assignment's scripts."""
    course, assignment, secret, dist = _source(request)
    if assignment.notebooks:
        raise UserError(
            f"{request.name} was imported, and cannot go back. Use its original there, or export "
            "it with `--to gradescope`."
        )
    return course, assignment, secret, dist


def _nbgrader(request: ExportRequest) -> None:
    from ..bridges.nbgrader import export

    _, assignment, secret, dist = _kernel_source(request)
    root = request.output or dist / "nbgrader"
    name = request.name
    changed = export.export(assignment, secret, root)
    say(f"Wrote {name} into the nbgrader course {root}.")
    say(f"Next, in that folder: nbgrader generate_assignment {name}")
    instead = f"`ltgrade export {name} --to nbgrader-gradebook` in place of `nbgrader autograde`"
    say(_EXPOSED.format(tool="nbgrader", instead=instead))
    say_lines(changed)


def _nbgrader_gradebook(request: ExportRequest) -> None:
    if not find_spec("nbgrader"):
        raise UserError("This needs nbgrader. Install ltgrade with its extra, ltgrade[nbgrader].")
    from ..bridges.nbgrader.gradebook import autograde
    from ..result import Status

    course, assignment, secret, dist = _kernel_source(request)
    root = request.output or dist / "nbgrader"
    graded = 0
    faults = []
    unread = []
    for student, result in autograde(
        course, assignment, secret, root, request.isolation, request.jobs, say
    ):
        for remark in filter(None, (result.reason, *result.flags)):
            say(f"{student}: {remark}")
        if result.score is None:
            faults.append(student)
        else:
            graded += 1
            if result.status is not Status.GRADED:
                unread.append(student)
    say(f"Wrote {count(graded, 'grade')} into the gradebook of {root}.")
    label = "Given 0 with no code run, and marked as needing a manual grade"
    request.tell_names(label, sorted(unread))
    request.tell_names("Left without a score, as needing a manual grade", sorted(faults))
    if faults:
        raise UserError(
            f"The grader failed on {count(len(faults), 'submission')}, which `nbgrader export` "
            "would count as 0. Put the fault right, and run this again."
        )


def _otter(request: ExportRequest) -> None:
    from ..bridges.otter import export

    _, assignment, secret, dist = _kernel_source(request)
    folder = request.output or dist / "otter" / request.name
    for each in export.export(assignment, secret, folder):
        say(f"Wrote {each / export.STUDENT}, for students.")
        say(f"Wrote {each / export.AUTOGRADER}, for staff only.")
    _tell_questions(request, assignment)
    say(_EXPOSED.format(tool="otter", instead="`ltgrade grade` on the students' zips"))


def _gradescope(request: ExportRequest) -> None:
    from ..bridges.gradescope import export

    _, assignment, secret, dist = _source(request)
    path = request.path(dist / "gradescope" / f"{request.name}.zip")
    export.export(assignment, secret, path)
    say(f"Wrote {path}, for staff only: it holds the hidden tests, their seeds and the answers.")
    if request.variant:
        handout = export.write_handout(assignment, path)
        say(f"Wrote {handout}, for students. No other handout has the values of these tests.")
    say(f"Upload it as the autograder of an assignment of {points(assignment.spec.points)} points.")
    if any(e.memory_mb > export.MEMORY_MB for e in assignment.spec.exercises):
        say(f"There an answer may use {export.MEMORY_MB} MB, less than the handout says.")
    _tell_questions(request, assignment)


def _tell_questions(request: ExportRequest, assignment: Assignment) -> None:
    names = [question.name for question in assignment.questions]
    request.tell_names("To mark by hand, on top of that score", names)


TARGETS: dict[str, Callable[[ExportRequest], None]] = {
    **GRADE_TARGETS,
    "nbgrader": _nbgrader,
    "nbgrader-gradebook": _nbgrader_gradebook,
    "otter": _otter,
    "gradescope": _gradescope,
}


@app.command()
def export(
    to: Annotated[str, typer.Option(metavar="TARGET", help=f"One of: {', '.join(TARGETS)}.")],
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="The assignment; with none, the whole term.")
    ] = "",
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The LMS's own sheet, to fill.")
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="HEADING",
            help="The column of that sheet to fill. For the whole term, NAME=HEADING, for each "
            "assignment whose column has another title.",
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Where to write, if not the usual place.")
    ] = None,
    partial: Annotated[
        bool, typer.Option("--partial", help="Send unsettled grades to the LMS as well.")
    ] = False,
    variant: Annotated[
        int | None, typer.Option(metavar="N", help="The one variant that another grader gets.")
    ] = None,
    out: OutOption = GRADES,
    policy: PolicyOption = None,
    jobs: JobsOption = None,
    isolation: IsolationOption = None,
    course: CourseOption = None,
) -> None:
    """Write the grades out under the current late policy, or the assignment for another tool."""
    if (to := to.lower()) not in TARGETS:
        raise UserError(f"There is no target {to!r}. Use one of: {', '.join(TARGETS)}.")
    if not name and to != "totals" and not (sheet and to in SHEET_TARGETS):
        term = "\nFor the whole term, give the LMS's export of its gradebook with --sheet."
        more = term if to in SHEET_TARGETS else ""
        raise UserError(f"Name the assignment: ltgrade export NAME --to {to}{more}")
    if name and column and column[1:]:
        raise UserError("One assignment fills one column. Give --column once.")
    if (sheet and to not in SHEET_TARGETS) or (column and not sheet):
        raise UserError(
            "--sheet goes with --to canvas, moodle or brightspace, and --column with --sheet."
        )
    if partial and to not in SHEET_TARGETS:
        raise UserError("--partial goes with --to canvas, moodle or brightspace.")
    if variant is not None and to in GRADE_TARGETS:
        raise UserError(
            "--variant goes with --to nbgrader, nbgrader-gradebook, otter or gradescope."
        )
    if (jobs or isolation) and to != "nbgrader-gradebook":
        raise UserError("--jobs and --isolation go with --to nbgrader-gradebook.")
    request = ExportRequest(
        name=name,
        out=out,
        course=course,
        tell=say,
        output=output,
        sheet=sheet,
        column=column[0] if column and name else None,
        policy=policy,
        jobs=jobs,
        isolation=isolation,
        partial=partial,
        variant=variant,
    )
    if to in GRADE_TARGETS:
        hand_in_due_drafts("" if to == "totals" else name, out, course)
    if sheet and not name:
        _export_term(request, to, sheet, column or [])
        return
    try:
        TARGETS[to](request)
    except HeldBack as error:
        advice = f"`ltgrade settle {name}` says how to settle each, or --partial sends them too."
        raise UserError(f"{error}\n{advice}") from None


def _export_term(request: ExportRequest, target: str, sheet: Path, columns: list[str]) -> None:
    from ..workflows.grading.term_export import export_term

    pairs = [each.partition("=") for each in columns]
    chosen = {name.strip(): heading.strip() for name, _, heading in pairs}
    if len(chosen) < len(pairs) or not all(chosen.values()):
        raise UserError(
            "For the whole term, give --column once for each assignment that needs it, as in "
            '--column "bayes=Homework 1".'
        )
    done = export_term(request, target, sheet, chosen)
    if done.unplaced:
        free = [each for each in done.headings if each not in done.filled.values()]
        say(f"The sheet's other assignments are: {'; '.join(free) or 'none'}.")
        say(f'To choose one, add --column "{done.unplaced[0]}=HEADING".')
    problems = [*done.problems, *([] if done.filled else ["No column was filled."])]
    if done.held:
        problems.append(
            "`ltgrade settle NAME` says how to settle each, or --partial sends them too."
        )
    if problems:
        raise UserError("\n".join(problems))
