"""Commands for TAs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import UserError
from ..text import count, points, say
from .batches import AnyName, for_assignments, relative, run_all
from .common import GRADES, NO_COURSE, CourseOption, Name, OutOption
from .gate_output import print_verification
from .progress import showing_progress

if TYPE_CHECKING:
    from ..course import Assignment, Course
    from ..importing.import_assignment import Imported

app = typer.Typer()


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
    if empty:
        say("Next, in that folder: ltgrade new NAME, ltgrade verify, ltgrade release.")
        return
    say("week1 to week9 are a term's homework. policy.toml has late penalties, but no dates yet.")
    say("Next, in that folder: adjust policy.toml, then ltgrade release week1 or ltgrade serve.")


@app.command()
def new(
    name: Name,
    kind: Annotated[
        list[str] | None,
        typer.Option(
            "--kind",
            metavar="KIND",
            help="function (the default), class, variable, plot, steps or written. Repeat it for "
            "several.",
        ),
    ] = None,
    course: CourseOption = None,
) -> None:
    """Start an assignment from a working example."""
    from ..course.scaffold import new_assignment

    folder = new_assignment(_own_course(course), name, kind or ["function"])
    say(f"Wrote {relative(folder)}. Edit it, then run: ltgrade verify {name}")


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

    run_all(sources, run)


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
    redraw: Annotated[
        bool,
        typer.Option("--redraw", help="Give up the variants that were given out, for new ones."),
    ] = False,
    out: OutOption = GRADES,
) -> None:
    """Verify, then write the handout and its zip."""
    from ..course import find_course
    from ..course import release as releasing
    from ..course.gate.cache import cache_folder
    from ..course.gate.options import GateOptions
    from ..workflows.grading.release import ReleaseRequest, release_to_class
    from ..workflows.site.released import take_released, waits_to_open

    if redraw and (check or not name):
        raise UserError("--redraw goes with one assignment's name, and without --check.")
    found = find_course(course)
    root = Path.cwd() if _is_stand_in(found, course) else found.root
    if check:
        if stale := releasing.stale_files(found, root, name):
            listing = "".join(f"\n  {relative(path)}" for path in stale)
            raise UserError(
                f"These are out of date:{listing}\n"
                "Run `ltgrade release`, and delete the folder of any assignment that is gone."
            )
        say("assignments/ is up to date.")
        return

    def run(assignment: "Assignment") -> bool:
        is_for_the_site = root == found.root and waits_to_open(out, found, assignment.spec.name)
        with showing_progress(assignment.spec.name) as progress:
            request = ReleaseRequest(
                assignment=assignment,
                secret=found.secret(),
                root=root,
                out=out,
                solutions=solutions,
                redraw=redraw,
                takes_tests=is_for_the_site,
                options=GateOptions(cache=cache_folder(found), progress=progress),
            )
            done = release_to_class(request)
        print_verification(assignment, done.verification)
        for path in done.written:
            say(f"  wrote {relative(path)}")
        for notice in done.notices:
            say(f"  {notice}")
        if done.written and is_for_the_site:
            for line in take_released(out, found, assignment.spec.name):
                say(f"  {line}")
        return bool(done.written)

    for_assignments(found, name, run)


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


def _print_imported(imported: "Imported") -> None:
    assignment = imported.assignment
    spec = assignment.spec
    by_hand = sum(question.points for question in assignment.questions)
    say(
        f"Wrote {relative(assignment.folder)}, from {imported.tool}: "
        f"{count(len(spec.exercises), 'exercise')} for {points(spec.points)} points, and "
        f"{count(len(assignment.questions), 'written question')} for {points(by_hand)}."
    )
    for remark in imported.remarks:
        say(f"  not carried over: {remark}")
    say(f"Next: ltgrade release {spec.name}, or ltgrade grade {spec.name} SUBMISSIONS")
