"""Commands for checking and packing one piece of work."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..engine.confinement.isolation import Isolation
from ..errors import UserError
from ..files import Files
from ..text import say
from ..variants import named_variant
from .common import GRADES, CourseOption, IsolationOption

if TYPE_CHECKING:
    from ..bundle import Bundle
    from ..course import Assignment, Course

app = typer.Typer()

File = Annotated[
    Path | None,
    typer.Argument(metavar="[FILE]", help="A script or notebook; else the one with most answers."),
]


@app.command()
def check(
    file: File = None,
    hints: Annotated[bool, typer.Option("--hints", help="Show hints for what fails.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again at each save.")] = False,
    isolation: IsolationOption = None,
    course: CourseOption = None,
) -> None:
    """Run the public tests on one piece of work, as a student does."""
    from ..student import commands

    bundle = _public_tests(file, course)
    if not commands.check(bundle, Path.cwd(), file, hints, watch, Isolation(isolation)):
        raise typer.Exit(1)


@app.command()
def submit(
    file: File = None, isolation: IsolationOption = None, course: CourseOption = None
) -> None:
    """Check one piece of work and pack it for upload, as a student does."""
    from ..student import commands

    bundle = _public_tests(file, course)
    with commands.start_worker(bundle, Isolation(isolation)) as worker:
        commands.submit(worker, Path.cwd(), file)


def _public_tests(file: Path | None, course_folder: Path | None) -> "Bundle":
    """Find the tests of the work's handout, or else of the assignment that it answers most of."""
    from ..engine.source import make_plan, wanted
    from ..student.handout import DESCRIPTION, read_handout
    from ..student.work_files import gather

    here = Path.cwd()
    for folder in (file.parent if file else here, here):
        if course_folder is None and (folder / DESCRIPTION).exists():
            return read_handout(folder)

    from ..course.course import Shelf, find_course

    work = gather(here, file)
    course = find_course(course_folder)
    found = []
    faults = []
    shelf = Shelf()
    for name in course.names():
        try:
            assignment = shelf.assignment(course, name)
        except UserError as error:
            faults.append(error)
            continue
        plan = make_plan(work.files, name, wanted(assignment.spec), work.main)
        answers = sum(not answer["missing"] for answer in plan["answers"].values())
        if answers:
            is_named = Path(plan["file"]).stem == name
            is_original = not assignment.taken.folders
            found.append((answers, is_named, is_original, assignment, plan["file"]))
    if not found and faults:
        raise faults[0]
    if not found:
        raise UserError(
            f"{file or here} holds no exercise of any assignment ({', '.join(course.names())}). "
            "Name the file with the answers, or another course with --course."
        )
    *_, assignment, main = max(found, key=lambda entry: entry[:3])
    # The files beside it may be other students'.
    return _as_named(assignment, course, {main: work.files[main]}).public


def _as_named(assignment: "Assignment", course: "Course", code: Files) -> "Assignment":
    """Take the variant that the work names, with the values that the course gave out."""
    if not assignment.variants:
        return assignment
    from ..gradebook.store.database import FILE_NAME
    from ..workflows.grading.stored_variants import as_given_out_in

    has_own = (GRADES / FILE_NAME).exists()
    assignment = as_given_out_in(GRADES if has_own else course.root / GRADES, assignment)
    named = named_variant(code)
    if named > len(assignment.variants):
        raise UserError(
            f"The work names variant {named}, and {assignment.spec.name} has only "
            f"{len(assignment.variants)}. Check it in the folder of its own handout."
        )
    say(f"With the values of variant {named or '1, since the file names none'}.")
    return assignment.for_variant(named or 1)
