"""Commands for TAs."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from ..errors import UserError
from ..text import count, points, say, shorten, warn
from .common import NO_COURSE, CourseOption, JobsOption, Name

if TYPE_CHECKING:
    from ..course import Assignment, Course
    from ..course.gate.mutation import Mutation
    from ..course.gate.seeds import Reliability
    from ..course.gate.verify import Verification
    from ..importing.import_assignment import Imported

app = typer.Typer()

_Task = TypeVar("_Task")

AnyName = Annotated[
    str | None, typer.Argument(metavar="[NAME]", help="The assignment; by default, all of them.")
]


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to make the course.")],
    empty: Annotated[bool, typer.Option("--empty", help="Start with no assignments.")] = False,
) -> None:
    """Make your own course, as a copy of the built-in one."""
    from ..course.scaffold import init_course

    course = init_course(folder, [] if empty else None)
    held = count(len(course.names()), "assignment")
    say(f"Made a course in {folder}, with {held} and its own secret.")
    say("Next, in that folder: ltgrade new NAME, ltgrade verify, ltgrade release.")


@app.command()
def new(
    name: Name,
    kind: Annotated[
        list[str] | None,
        typer.Option(
            "--kind",
            metavar="KIND",
            help="function (the default), class, variable, plot or written. Repeat it for several.",
        ),
    ] = None,
    course: CourseOption = None,
) -> None:
    """Start an assignment from a working example."""
    from ..course.scaffold import new_assignment

    folder = new_assignment(_own_course(course), name, kind or ["function"])
    say(f"Wrote {_relative(folder)}. Edit it, then run: ltgrade verify {name}")


@app.command("import")
def import_(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="SOURCE",
            help="An nbgrader source folder or notebook, an otter master, or a course of either.",
        ),
    ],
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="Its name; by default, its old one."),
    ] = None,
    course: CourseOption = None,
) -> None:
    """Bring an assignment over from nbgrader or otter."""
    from ..importing.import_assignment import find_sources, import_assignment

    found = _own_course(course)
    sources = find_sources(source)
    if name is not None and sources[1:]:
        raise UserError(f"{source} holds {len(sources)} assignments. Name one, or drop --name.")

    def run(each: Path) -> bool:
        _print_imported(import_assignment(found, each, name))
        return True

    _each(sources, run)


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
        _print_verification(assignment, verification)
        if verification.defects:
            return False
        reliability = try_seeds(assignment, secret, seeds, jobs=jobs) if seeds else None
        if reliability:
            _print_reliability(reliability)
        if mutate:
            _print_mutation(mutation.mutate(assignment, secret, verification, jobs=jobs))
        return not (reliability and reliability.false_failures)

    _for_each(found, name, run)


@app.command()
def release(
    name: AnyName = None,
    course: CourseOption = None,
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Also write a solved copy, for after the deadline.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; fail if assignments/ is out of date.")
    ] = False,
) -> None:
    """Verify, then write the handout and its zip."""
    from ..course import find_course
    from ..course import release as releasing

    found = find_course(course)
    root = Path.cwd() if _is_stand_in(found, course) else found.root
    if check:
        if stale := releasing.stale_files(found, root, name):
            listing = "".join(f"\n  {_relative(path)}" for path in stale)
            raise UserError(
                f"These are out of date:{listing}\n"
                "Run `ltgrade release`, and delete the folder of any assignment that is gone."
            )
        say("assignments/ is up to date.")
        return

    def run(assignment: "Assignment") -> bool:
        done = releasing.release(assignment, found.secret(), root, solutions=solutions)
        _print_verification(assignment, done.verification)
        for path in done.written:
            say(f"  wrote {_relative(path)}")
        return bool(done.written)

    _for_each(found, name, run)


def _own_course(asked: Path | None) -> "Course":
    from ..course import find_course

    course = find_course(asked)
    if _is_stand_in(course, asked):
        raise UserError(NO_COURSE)
    return course


def _is_stand_in(course: "Course", asked: Path | None) -> bool:
    """Tell whether this is the built-in course standing in for one's own, and so read-only."""
    return course.installed or (
        course.builtin and asked is None and not Path.cwd().is_relative_to(course.root)
    )


def _for_each(course: "Course", name: str | None, run: Callable[["Assignment"], bool]) -> None:
    """Run a job on one assignment or on all."""
    names = [name] if name else course.names()
    if not names:
        raise UserError(f"{course.root} has no assignments. Start one with `ltgrade new NAME`.")
    _each(names, lambda each: run(course.assignment(each)))


def _each(tasks: Iterable[_Task], run: Callable[[_Task], bool]) -> None:
    """Run every task, though an earlier one fails. Any failure makes the exit status 1."""
    passed = True
    for each in tasks:
        try:
            passed &= run(each)
        except UserError as error:
            warn(f"Error: {_relative(error)}")
            passed = False
    if not passed:
        raise typer.Exit(1)


def _relative(text: object) -> str:
    """Make a text's paths relative to the current folder, and indent its later lines."""
    return f" {text}".replace("\n", "\n ").replace(f" {Path.cwd()}{os.sep}", " ")[1:]


def _print_imported(imported: "Imported") -> None:
    assignment = imported.assignment
    spec = assignment.spec
    by_hand = sum(question.points for question in assignment.questions)
    say(
        f"Wrote {_relative(assignment.folder)}, from {imported.tool}: "
        f"{count(len(spec.exercises), 'exercise')} for {points(spec.points)} points, and "
        f"{count(len(assignment.questions), 'written question')} for {points(by_hand)}."
    )
    for remark in imported.remarks:
        say(f"  not carried over: {remark}")
    say(f"Next: ltgrade release {spec.name}, or ltgrade grade {spec.name} SUBMISSIONS")


def _print_verification(assignment: "Assignment", verification: "Verification") -> None:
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
            say(f"  {kind}: {_relative(message)}")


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
        path = _relative(mutant.script.path)
        lines = mutant.script.source.split("\n")
        change = f"{shorten(mutant.before, 80)} -> {shorten(mutant.after, 80)}"
        say(f"    survived: {path}, line {mutant.line}: {change}")
        say(f"      in: {lines[mutant.line - 1].strip()}")
