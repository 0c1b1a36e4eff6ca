"""The commands that grade: the demo, a class, and one student again."""

from __future__ import annotations

import shlex
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import UserError
from ..text import say, warn
from ..workflows.grading import wording
from ..workflows.grading.opened import opened
from .common import (
    GRADES,
    CourseOption,
    IsolationOption,
    JobsOption,
    Name,
    OutOption,
    PolicyOption,
    PortOption,
    SchedulerOption,
    hand_in_due_drafts,
    say_lines,
)

if TYPE_CHECKING:
    from ..course import Course
    from ..gradebook.store.database import Book
    from ..workflows.grading.grade import Options, Summary
    from ..workflows.grading.pending import Progress

app = typer.Typer()

_DEMO = "concentration"
_DEMO_NEXT = "week1"
_DEMO_POLICY = 'version = 1\n\n[defaults]\nfeedback = "full"\n'
_DEMO_MARK = ".ltgrade-demo"


@app.command()
def demo(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where to write.")] = Path("demo"),
    jobs: JobsOption = None,
    serve: Annotated[bool, typer.Option("--serve", help="Then run the course site.")] = False,
    port: PortOption = 8000,
) -> None:
    """Release an assignment, and grade a made-up class."""
    from ..course.config import POLICY
    from ..course.course import SOLUTIONS, find_course
    from ..course.gate.cache import cache_folder
    from ..course.gate.options import GateOptions
    from ..course.gate.verify import refuse_defects
    from ..course.release import release
    from ..course.scaffold import copy_built_in, init_course
    from ..demo.students import CLASS
    from ..demo.submissions import write_class
    from ..workflows.grading.grade import Options

    if folder.exists() and any(folder.iterdir()) and not (folder / _DEMO_MARK).exists():
        raise UserError(f"{folder} holds other files. Name a new folder: ltgrade demo DIR.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _DEMO_MARK).touch()
    if not (folder / SOLUTIONS).exists():
        init_course(folder, [_DEMO])
        (folder / POLICY).write_text(_DEMO_POLICY, encoding="utf-8")
    copy_built_in(folder, [_DEMO_NEXT])
    course = find_course(folder)
    out = folder / "grades"
    assignment = course.assignment(_DEMO)
    remembering = GateOptions(cache=cache_folder(course))
    released = release(assignment, course.secret(out), folder, options=remembering)
    refuse_defects(_DEMO, released.verification.defects)
    say(f"Released the handout: {released.written[-1]}")
    write_class(assignment, CLASS, folder)
    say(f"Wrote the work of a made-up class of {len(CLASS)}: {folder / 'submissions'}\n")
    options = Options(roster=folder / "roster.csv", jobs=jobs, allow_plain=True, explain=True)
    started = time.monotonic()
    summary = _grade(course, _DEMO, folder / "submissions", out, options)
    say(f"\nThat took {time.monotonic() - started:.1f} s.")
    wording.refuse_faults(summary.reports)
    if serve:
        _serve_demo(course, out, port, jobs)
        return
    say("Open the class page in a browser, or run `ltgrade demo --serve` for the course site.")
    say("Each student's page shows their proof. To mark one by its rubric:")
    marking = ["mark", _DEMO, "kai", "hoeffding_proof", "markov,product,lemma,optimise"]
    say(f"  ltgrade {shlex.join([*marking, '--out', str(out)])}")


def _serve_demo(course: Course, out: Path, port: int, jobs: int | None) -> None:
    from ..demo.scene import set_scene
    from ..web.listening import Hosting
    from ..web.server import serve
    from ..workflows.grading.grade import Options

    def greet(book: Book) -> None:
        say_lines(set_scene(book, out, course, _DEMO, _DEMO_NEXT))

    serve(course, out, Hosting(port=port), Options(jobs=jobs), greet=greet)


@app.command(context_settings={"allow_extra_args": True})
def grade(
    context: typer.Context,
    name: Name,
    submissions: Annotated[
        Path | None,
        typer.Argument(
            metavar="[SUBMISSIONS]",
            help="An LMS download, a folder or one file; else the work that the gradebook has.",
        ),
    ] = None,
    out: OutOption = GRADES,
    jobs: JobsOption = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The class list, as CSV or a workbook.")
    ] = None,
    scheduler: SchedulerOption = None,
    policy: PolicyOption = None,
    isolation: IsolationOption = None,
    no_pages: Annotated[bool, typer.Option("--no-pages", help="Write only grades.csv.")] = False,
    show_hidden: Annotated[
        bool, typer.Option("--show-hidden", help="Show students the inputs of hidden tests.")
    ] = False,
    new_secret: Annotated[
        bool, typer.Option("--new-secret", help="Grade though the course's secret has changed.")
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Then search for each wrong answer's faulty line.")
    ] = False,
    course: CourseOption = None,
) -> None:
    """Grade a class, or whatever has changed since the last run."""
    from ..course import find_course
    from ..workflows.grading.grade import Options

    if context.args:
        raise UserError(
            f"SUBMISSIONS is one path, and {context.args[0]} is a second. "
            "Give the folder that holds the files, in quotes if its name has a space."
        )
    found = find_course(course)
    if Path(name).exists() and str(submissions) in (names := found.names()) and name not in names:
        raise UserError(f"The assignment comes first: ltgrade grade {submissions} {name}")
    if submissions is None and not _is_in_gradebook(name, out):
        found.assignment(name)
        raise UserError(f"Say what to grade: ltgrade grade {name} SUBMISSIONS")
    options = Options(
        roster=roster,
        policy=policy,
        jobs=jobs,
        scheduler=scheduler,
        isolation=isolation,
        pages=not no_pages,
        show_hidden=show_hidden,
        new_secret=new_secret,
        explain=explain,
    )
    hand_in_due_drafts(name, out, course)
    wording.refuse_faults(_grade(found, name, submissions, out, options).reports)


def _is_in_gradebook(name: str, out: Path) -> bool:
    from ..gradebook.opening import open_book
    from ..gradebook.store.assignments import numbers_by_name
    from ..gradebook.store.database import FILE_NAME

    if not (out / FILE_NAME).exists():
        return False
    with open_book(out) as book:
        return name in numbers_by_name(book)


def _grade(
    course: Course, name: str, submissions: Path | None, out: Path, options: Options
) -> Summary:
    from ..workflows.grading.grade import grade_class

    def tell(summary: Summary) -> None:
        say_lines(wording.graded(summary))

    try:
        with progress_bar() as progress:
            summary = grade_class(course, name, submissions, out, options, progress, tell)
    except KeyboardInterrupt:
        warn("Stopped. Finished results are kept: run the same command again to go on.")
        raise typer.Exit(130) from None
    say_lines(wording.explained(summary))
    return summary


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show a bar on a terminal, from the moment that there is something to grade."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import progress
    from rich.console import Console

    columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, refresh_per_second=4
    ) as bar:
        task = bar.add_task("Grading", visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)


@app.command()
def replay(
    name: Name,
    student: Annotated[str, typer.Argument(metavar="STUDENT", help="An id from grades.csv.")],
    exercise: Annotated[
        str | None, typer.Argument(metavar="[EXERCISE]", help="By default, all of them.")
    ] = None,
    out: OutOption = GRADES,
    isolation: IsolationOption = None,
    course: CourseOption = None,
) -> None:
    """Run one student's work again with the same seeds, and show everything."""
    from ..workflows.grading.replay import describe
    from ..workflows.grading.replay import replay as run_again

    with opened(name, out, course) as grades:
        again = run_again(grades, student, exercise, grades.course.isolation(isolation, out))
    say_lines(describe(again))
    if again.run.result.score is None:
        raise UserError(f"a grader fault. {again.run.result.reason}")
