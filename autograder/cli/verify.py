"""The command that runs the release gate."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import UserError
from ..text import say
from .batches import AnyName, for_assignments
from .common import GRADES, CourseOption, JobsOption, OutOption
from .gate_output import print_mutation, print_reliability, print_unnamed, print_verification
from .progress import showing_progress

if TYPE_CHECKING:
    from ..course import Assignment

app = typer.Typer()


@app.command()
def verify(
    name: AnyName = None,
    course: CourseOption = None,
    exercises: Annotated[
        list[str] | None,
        typer.Option(
            "--exercise", metavar="EXERCISE", help="Check only this one. May be repeated."
        ),
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Run again even what has passed and not changed.")
    ] = False,
    seeds: Annotated[
        int, typer.Option(min=0, metavar="N", help="Repeat with N more seeds; print the rates.")
    ] = 0,
    mutate: Annotated[
        bool,
        typer.Option(
            "--mutate", help="List small changes that no test sees, or that no named mistake fits."
        ),
    ] = False,
    jobs: JobsOption = None,
    out: OutOption = GRADES,
) -> None:
    """Check that right answers pass and wrong ones fail."""
    from ..course import find_course

    found = find_course(course)
    only = exercises or []
    if only and not name:
        raise UserError(f"Name the assignment too: ltgrade verify NAME {_choosing(only)}")

    def run(assignment: "Assignment") -> bool:
        from ..course.gate import mutation
        from ..course.gate import verify as gate
        from ..course.gate.cache import cache_folder
        from ..course.gate.options import GateOptions
        from ..course.gate.seeds import try_seeds
        from ..course.gate.unnamed import find_unnamed

        secret = found.secret()
        assignment = _as_given_out(assignment, out)
        with showing_progress(assignment.spec.name) as progress:
            options = GateOptions(
                cache=cache_folder(found), fresh=fresh, jobs=jobs, progress=progress
            )
            verification = gate.verify(assignment, secret, options, only=only)
        print_verification(assignment, verification)
        if verification.defects:
            return False
        false_failures: tuple[str, ...] = ()
        if seeds:
            with showing_progress(assignment.spec.name) as progress:
                rates = try_seeds(
                    assignment, secret, seeds, jobs=jobs, only=only, progress=progress
                )
            print_reliability(rates)
            false_failures = rates.false_failures
        if mutate:
            with showing_progress(assignment.spec.name) as progress:
                done = mutation.mutate(
                    assignment, secret, verification, jobs=jobs, progress=progress
                )
            print_mutation(done)
            with showing_progress(assignment.spec.name) as progress:
                unnamed = find_unnamed(
                    assignment, secret, verification, jobs=jobs, progress=progress
                )
            print_unnamed(unnamed)
        elif not assignment.is_imported and any(not e.steps for e in assignment.spec.exercises):
            say("  to see the likely mistakes that have no name yet, add --mutate")
        return not false_failures

    for_assignments(found, name, run)


def _choosing(exercises: list[str]) -> str:
    return " ".join(f"--exercise {name}" for name in exercises)


def _as_given_out(drawn: "Assignment", out: Path) -> "Assignment":
    if not drawn.variants:
        return drawn
    from ..workflows.grading.stored_variants import as_given_out_in

    given = as_given_out_in(out, drawn)
    if given.variants != drawn.variants:
        say(f"{drawn.spec.name}: checking the variants that were given out, not those drawn now")
    return given
