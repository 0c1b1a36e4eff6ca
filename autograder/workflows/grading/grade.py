"""The main job: a download goes in; grades and pages come out."""

import json
import platform
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from functools import partial
from pathlib import Path

from ...bundle import Bundle, Run, Work
from ...course import Assignment, Course
from ...course.course import SECRET, local_private_paths
from ...engine.confinement.isolation import LEVELS, PLAIN, UID, Isolation
from ...engine.fingerprint import bundle_digest
from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades, find_policy, seen_from
from ...gradebook.grades.late_policy import Policy
from ...gradebook.opening import open_book
from ...gradebook.people.taking_in import take_in
from ...gradebook.store import rubrics
from ...gradebook.store.assignments import Setup, get_setup, numbers_by_name, put_setup, touch
from ...gradebook.store.database import Book, lock, transaction
from ...gradebook.store.downloads import store_files
from ...gradebook.store.results import (
    libraries_used,
    put_result,
    works_never_graded,
    works_to_grade,
)
from ...gradebook.store.stored_files import get_bundle, get_work, put_bundle
from ...intake import Download, Submission, open_download
from ...intake.roster import read_roster
from ...result import Status
from ...spec import Question
from ...text import count, printable
from .explain import explain
from .write_reports import Reports, write_reports

Progress = Callable[[int, int], None]
"""Told how many pieces of work are graded, and how many there are to grade."""


@dataclass(frozen=True)
class Options:
    """The options of `grade`."""

    roster: Path | None = None
    policy: Path | None = None
    jobs: int | None = None
    scheduler: str | None = None
    isolation: str | None = None
    # For one's own code, which may run unconfined where nothing else works.
    allow_plain: bool = False
    pages: bool = True
    show_hidden: bool = False
    explain: bool = False
    place: str = ""  # what the history calls the download, if not its path


@dataclass(frozen=True)
class Summary:
    """What a run of `grade` found and did."""

    kind: str
    submissions: list[str]  # the id of each
    ignored: list[str]
    graded: int  # counts the distinct works that ran
    earlier: list[str]  # the students who are from other downloads
    policy: Path | None
    notices: list[str]
    reports: Reports
    # Counts the answers that were searched, and the lines that were found.
    explained: tuple[int, int] | None = None


def grade_class(
    course: Course,
    name: str,
    submissions: Path | None,
    out: Path,
    options: Options | None = None,
    progress: Progress = lambda done, total: None,
    tell: Callable[[Summary], None] = lambda summary: None,
) -> Summary:
    """Add any `submissions` to the gradebook in `out`, grade what is new, and write reports.

    `tell` gets the summary as soon as the grades are written, before any search for faulty lines.
    """
    options = options or Options()
    assignment = course.assignment(name)
    # The installed course may lie in a virtual environment there, which is skipped anyway.
    if submissions and not course.installed and submissions.resolve() in assignment.folder.parents:
        raise UserError(
            f"{submissions} holds the course's own solutions, which would be graded as a student. "
            "Put the submissions in a folder of their own, and give that."
        )
    roster = read_roster(options.roster) if options.roster else None
    with (
        _opened(submissions, name, out) as download,
        open_book(out, create=True) as book,
        grading_lock(out, name),
    ):
        had_secret = course.has_secret(out)
        bundle = assignment.bundle(course.secret(out))
        setup, policy = _set_up(book, out, course, assignment, bundle, download, options)
        notices = list(_secret_notices(book, setup, bundle, had_secret))
        notices += _rubric_notices(assignment, setup)
        notices += roster.notices if roster else ()
        stored = [store_files(book, each, read_work(each, setup)) for each in download.submissions]
        with transaction(book):  # The gradebook gets all of the download or none of it.
            number = _store_tests(book, setup, bundle)
            if submissions:
                place = printable(options.place or seen_from(out, submissions))
                take_in(book, number, place, _made_at(submissions), stored, roster)
        grades = AssignmentGrades(
            book=book, out=out, course=course, number=number, setup=setup, policy=policy
        )
        private = filter(None, [submissions, out])
        isolation = course.isolation(options.isolation, *private, allow_plain=options.allow_plain)
        # A result from a weaker sandbox than the one asked for is not reused.
        weakest = isolation.level or (PLAIN if isolation.allow_plain else UID)
        waiting = works_to_grade(book, number, setup.bundle, LEVELS[: LEVELS.index(weakest) + 1])
        _grade_works(grades, bundle, waiting, isolation, options, progress)
        notices += _library_notices(book, setup)
        summary = _summarise(grades, download, len(waiting), notices, write_reports(grades))
        tell(summary)
        if not options.explain:
            return summary
        try:
            run = partial(_runs, bundle, isolation=isolation, options=options)
            return replace(summary, explained=explain(grades, run, progress))
        finally:
            write_reports(grades, check_all=False)


def grade_new_work(grades: AssignmentGrades, options: Options, progress: Progress) -> None:
    """Grade what has no result yet, with the stored tests and whatever the course has now."""
    book = grades.book
    out = grades.out
    name = grades.setup.name
    if not works_never_graded(book, grades.number, grades.setup.bundle):
        return
    with grading_lock(out, name):
        stored = get_setup(book, name)
        bundle = get_bundle(book, stored.bundle)
        setup = replace(stored, bundle=bundle_digest(bundle))  # It differs after an upgrade.
        with transaction(book):
            put_bundle(book, setup.bundle, bundle)
        waiting = works_never_graded(book, grades.number, setup.bundle)
        isolation = grades.course.isolation(options.isolation, out)
        _grade_works(replace(grades, setup=setup), bundle, waiting, isolation, options, progress)


def grading_lock(out: Path, name: str) -> AbstractContextManager[None]:
    """Keep a second run off an assignment. Reading and marking go on meanwhile."""
    refusal = (
        f"Another ltgrade command is using {out} to grade {name}. "
        "Run this one again when that has finished."
    )
    return lock(out, f"grade-{name}", refusal)


def tests_changed(grades: AssignmentGrades) -> bool:
    """Tell whether the course's tests or points now differ from those that the grades came from."""
    try:
        assignment = grades.course.assignment(grades.setup.name)
    except UserError:  # Grades can be exported away from their course.
        return False
    stored = get_bundle(grades.book, grades.setup.bundle)
    before = (stored.tests, stored.spec, [(q.name, q.points) for q in grades.setup.questions])
    now = (assignment.tests, assignment.spec, [(q.name, q.points) for q in assignment.questions])
    return before != now


def read_work(submission: Submission, setup: Setup) -> Work:
    """Read a submission. Where all the questions are written ones, any file is work."""
    work = submission.load(former_names=setup.former_names, questions=setup.questions)
    if work.status is Status.EMPTY and work.attachments and not setup.spec.exercises:
        return replace(work, status=None, reason="")
    return work


@contextmanager
def _opened(path: Path | None, name: str, out: Path) -> Iterator[Download]:
    """Open a download without `out`, which may stand among the students' folders."""
    if path is None:
        yield Download("", [], [])
        return
    with open_download(path, name) as download:
        ours = out.resolve().name if out.resolve().parent == path.resolve() else None
        others = [each for each in download.submissions if each.student != ours]
        yield replace(download, submissions=others)


def _set_up(
    book: Book,
    out: Path,
    course: Course,
    assignment: Assignment,
    bundle: Bundle,
    download: Download,
    options: Options,
) -> tuple[Setup, Policy]:
    name = assignment.spec.name
    known = numbers_by_name(book)
    last = get_setup(book, name) if name in known else None
    ignored = tuple(f"Ignored: {line}" for line in download.ignored)
    setup = Setup(
        spec=assignment.spec,
        questions=_questions(book, assignment, last),
        bundle=bundle_digest(bundle),
        course_names=tuple(dict.fromkeys([*sorted(course.folder_names()), *known])),
        policy=last.policy if last else "",
        pages=options.pages,
        show_hidden=options.show_hidden,
        notices=last.notices if last and not download.kind else ignored,
        former_names=last.former_names if last else (),
        edits=last.edits if last else (),
    )
    place, policy = find_policy(book, out, course, setup, options.policy)
    return replace(setup, policy=place), policy


def _questions(book: Book, assignment: Assignment, last: Setup | None) -> tuple[Question, ...]:
    """Return the manifest's questions. A rubric that is in use stays as it was seeded."""
    used = rubrics.in_use(book, numbers_by_name(book)[last.name]) if last else set()
    kept = {q.name: q.rubric for q in (last.questions if last else ()) if q.name in used}
    return tuple(replace(q, rubric=kept.get(q.name, q.rubric)) for q in assignment.questions)


def _rubric_notices(assignment: Assignment, setup: Setup) -> Iterator[str]:
    for ours, seeded in zip(assignment.questions, setup.questions, strict=True):
        if ours not in (seeded, setup.question(ours.name)):
            yield (
                f"The rubric of {ours.name} is in use, so the change to it in assignment.toml has "
                f"no effect. Make it with `ltgrade rubric {setup.name}`."
            )


def _store_tests(book: Book, setup: Setup, bundle: Bundle) -> int:
    """Store the tests, and return the assignment's number.

    New tests take over only with their first result, so tests that cannot run cost nothing.
    """
    put_bundle(book, setup.bundle, bundle)
    number = numbers_by_name(book).get(setup.name)
    if number is None or get_setup(book, setup.name).bundle == setup.bundle:
        return put_setup(book, setup)
    return number


def _made_at(download: Path) -> datetime:
    """Return a time by which all the work in a download had been handed in."""
    now = datetime.now(timezone.utc)
    saved = datetime.fromtimestamp(download.stat().st_mtime, timezone.utc)
    # Some tools give every file a date in 1970 or 1980.
    return min(saved, now) if download.is_file() and saved.year > 2000 else now


def _secret_notices(book: Book, setup: Setup, bundle: Bundle, had_secret: bool) -> Iterator[str]:
    if not had_secret:
        yield (
            f"This course had no {SECRET}, so a new one now seeds the hidden tests. If it is a "
            "copy of a course that has one, copy that file here, so that both grade alike."
        )
    if setup.name in numbers_by_name(book):
        earlier = get_bundle(book, get_setup(book, setup.name).bundle)
        if earlier.key != bundle.key and earlier.spec.name == setup.name:
            yield (
                "The secret is not the one that this assignment was graded with, so everyone was "
                f"graded with new hidden inputs. Restore {SECRET} and grade again to go back."
            )


def _library_notices(book: Book, setup: Setup) -> Iterator[str]:
    ours = json.loads(_libraries())
    for text, number in libraries_used(book, setup.bundle).items():
        changed = [
            f"{n} {v} (now {ours.get(n)})" for n, v in json.loads(text).items() if ours.get(n) != v
        ]
        if changed:
            yield (
                f"{count(number, 'result')} came from {', '.join(changed)}, and will be kept. "
                "`ltgrade replay` shows whether a student's tests would end otherwise now."
            )


def _grade_works(
    grades: AssignmentGrades,
    bundle: Bundle,
    waiting: list[str],
    isolation: Isolation,
    options: Options,
    progress: Progress,
) -> None:
    """Grade from the stored files, so that students from earlier downloads get new tests too."""
    book = grades.book
    setup = grades.setup
    if not waiting:
        with transaction(book):
            put_setup(book, setup)
        return
    progress(0, len(waiting))
    libraries = _libraries()
    works = ((digest, get_work(book, digest)) for digest in waiting)
    with closing(_runs(bundle, works, isolation, options)) as runs:
        for done, (digest, run) in enumerate(runs, 1):
            with transaction(book):
                if done == 1:
                    put_setup(book, setup)
                put_result(book, digest, setup.bundle, run.result, libraries)
                touch(book, grades.number)
            progress(done, len(waiting))


def _runs(
    bundle: Bundle, works: Iterable[tuple[str, Work]], isolation: Isolation, options: Options
) -> Generator[tuple[str, Run], None, None]:
    if options.scheduler:
        from ...engine.workers import dask_pool

        yield from dask_pool.grade_all(
            bundle,
            works,
            isolation=isolation,
            scheduler=options.scheduler,
            private_paths=local_private_paths,
        )
    else:
        from ...engine.workers import pool

        yield from pool.grade_all(bundle, works, isolation=isolation, jobs=options.jobs)


def _libraries() -> str:
    from importlib.metadata import version

    versions = {name: version(name) for name in ("numpy", "scipy", "pytest")}
    return json.dumps({"python": platform.python_version(), **versions})


def _summarise(
    grades: AssignmentGrades,
    download: Download,
    graded: int,
    notices: list[str],
    reports: Reports,
) -> Summary:
    here = {submission.student for submission in download.submissions}
    earlier = [
        student.id
        for student in grades.students()
        if here and student.attempts and here.isdisjoint(a.source for a in student.attempts)
    ]
    place = grades.setup.policy
    policy = (grades.out.resolve() / place).resolve() if place else None
    ids = [submission.student for submission in download.submissions]
    return Summary(
        kind=download.kind,
        submissions=ids,
        ignored=download.ignored,
        graded=graded,
        earlier=earlier,
        policy=policy,
        notices=notices,
        reports=reports,
    )
