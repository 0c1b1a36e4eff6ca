"""The command that runs the release gate, and prints what it found."""

from typing import TYPE_CHECKING, Annotated

import typer

from ..text import count, points, say, shorten
from .batches import AnyName, for_assignments, relative
from .common import CourseOption, JobsOption

if TYPE_CHECKING:
    from ..course import Assignment
    from ..course.gate.mutation import Mutation
    from ..course.gate.seeds import Reliability
    from ..course.gate.verify import Verification

app = typer.Typer()


@app.command()
def verify(
    name: AnyName = None,
    course: CourseOption = None,
    seeds: Annotated[
        int, typer.Option(min=0, metavar="N", help="Repeat with N more seeds; print the rates.")
    ] = 0,
    mutate: Annotated[
        bool, typer.Option("--mutate", help="List changes to the model answer that no test sees.")
    ] = False,
    jobs: JobsOption = None,
) -> None:
    """Check that right answers pass and wrong ones fail."""
    from ..course import find_course

    found = find_course(course)

    def run(assignment: "Assignment") -> bool:
        from ..course.gate import mutation
        from ..course.gate import verify as gate
        from ..course.gate.seeds import try_seeds

        secret = found.secret()
        verification = gate.verify(assignment, secret)
        print_verification(assignment, verification)
        if verification.defects:
            return False
        reliability = try_seeds(assignment, secret, seeds, jobs=jobs) if seeds else None
        if reliability:
            _print_reliability(reliability)
        if mutate:
            _print_mutation(mutation.mutate(assignment, secret, verification, jobs=jobs))
        return not (reliability and reliability.false_failures)

    for_assignments(found, name, run)


def print_verification(assignment: "Assignment", verification: "Verification") -> None:
    from ..engine.checks import Budget

    spec = assignment.spec
    if verification.defects:
        say(f"{spec.name}: refused, with {len(verification.defects)} defect(s)")
    else:
        say(
            f"{spec.name}: ok. {len(spec.exercises)} exercises, {points(spec.points)} points, "
            f"{len(verification.tests)} tests, {len(assignment.mistakes)} mistakes caught, "
            f"{len(assignment.alternatives)} alternatives pass"
        )
        if questions := assignment.questions:
            worth = points(sum(question.points for question in questions))
            say(f"  by hand: {count(len(questions), 'written question')}, for {worth} more points")
    if verification.usage:
        say(
            f"  model answer: {verification.cpu_seconds:.2f} CPU seconds; "
            f"{verification.statistical_checks} statistical check(s) spend "
            f"{verification.alpha:.2g} of the budget of {Budget.limit:g}"
        )
    for kind, messages in (("defect", verification.defects), ("warning", verification.warnings)):
        for message in messages:
            say(f"  {kind}: {relative(message)}")


def _print_reliability(found: "Reliability") -> None:
    say(
        f"  {found.seeds} seeds: {len(found.false_failures)} false failures of right answers "
        f"in {found.check_runs} statistical check runs"
    )
    for failure in found.false_failures[:10]:
        say(f"    {failure}")
    for each in found.detections:
        only = " (by statistics alone)" if each.statistical else ""
        say(f"    caught {each.caught}/{found.seeds}: {each.exercise}__{each.name}{only}")


def _print_mutation(found: "Mutation") -> None:
    slow = f" ({found.timed_out} by the time limit)" if found.timed_out else ""
    say(f"  mutants: {found.killed}/{found.total} killed{slow}")
    for mutant in found.survivors:
        path = relative(mutant.script.path)
        lines = mutant.script.source.split("\n")
        change = f"{shorten(mutant.before, 80)} -> {shorten(mutant.after, 80)}"
        say(f"    survived: {path}, line {mutant.line}: {change}")
        say(f"      in: {lines[mutant.line - 1].strip()}")
