"""The main job: a download goes in; grades and pages come out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ...course import Course
from ...course.course import ASSIGNMENTS
from ...course.handout.held_ids import require_same_ids
from ...engine.confinement.isolation import LEVELS, PLAIN, UID
from ...errors import UserError
from ...gradebook.grades.assignment_grades import (
    AssignmentGrades,
    find_policy,
    seen_from,
)
from ...gradebook.opening import open_book
from ...gradebook.people.students import Student
from ...gradebook.site.runs import slow_works
from ...gradebook.store.assignments import keep_policy
from ...gradebook.store.attempts import has_work
from ...gradebook.store.database import transaction
from ...gradebook.store.states import end_shown_round
from ...gradebook.store.variants import put_values
from ...intake import Download, open_download
from ...intake.roster import read_roster
from ...text import printable
from .continuity import refuse_another_secret, refuse_renamed_folder
from .downloads import made_at, read_download, store_download
from .explain import explain
from .lock import grading_lock
from .notices import library_notices, rubric_notices, secret_notices
from .opened import refuse_outside
from .pending import Progress, grade_pending, run_tasks, tasks_to_grade
from .stored_variants import as_given_out
from .versions import gate_changed_tests, set_up, store_tests
from .write_reports import Reports, write_reports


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
    new_secret: bool = False  # whether graded work may meet the inputs of another secret
    leaves_slow: bool = False  # whether a running site's slow lane grades the uploads that need it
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
    refuse_outside(out, name)
    assignment = course.assignment(name)
    require_same_ids(assignment, course.root / ASSIGNMENTS / name)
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
        assignment = as_given_out(book, assignment)
        refuse_renamed_folder(book, course, assignment)
        if not options.new_secret:
            refuse_another_secret(book, out, course, assignment)
        notices = list(secret_notices(course, out))
        bundle = assignment.bundle(course.secret(out))
        setup = set_up(book, course, assignment, bundle, download)
        setup = replace(setup, pages=options.pages, show_hidden=options.show_hidden)
        found = find_policy(book, out, course, setup, options.policy)
        setup = replace(setup, policy=found.place)
        gate_changed_tests(book, assignment, bundle)
        notices += rubric_notices(assignment, setup)
        notices += roster.notices if roster else ()
        notices += download.notices
        received = read_download(book, setup, bundle, download)
        with transaction(book):  # The gradebook gets all of the download or none of it.
            grades = AssignmentGrades(
                book=book,
                out=out,
                course=course,
                number=store_tests(book, setup, bundle),
                setup=setup,
                policy=found.policy,
            )
            keep_policy(book, name, found.place, found.text)
            if given := submissions or options.roster:
                place = printable(options.place or seen_from(out, given))
                store_download(grades, place, made_at(given), received, roster)
            if bundle.variants and has_work(book, grades.number):  # So they were given out.
                put_values(book, name, bundle.variants)
        private = filter(None, [submissions, out])
        isolation = course.isolation(options.isolation, *private, allow_plain=options.allow_plain)
        run = partial(run_tasks, bundle, isolation, options.jobs, options.scheduler)
        # A result from a weaker sandbox than the one asked for is not reused.
        weakest = isolation.level or (PLAIN if isolation.allow_plain else UID)
        left = slow_works(book) if options.leaves_slow else set()
        graded = grade_pending(grades, LEVELS[: LEVELS.index(weakest) + 1], run, progress, left)
        notices += library_notices(book, setup)
        if setup.show_hidden and setup.pages and not grades.state:  # On the site, publishing does.
            end_shown_round(book, grades.number)
        summary = _summarise(grades, download, graded, notices, write_reports(grades))
        tell(summary)
        if not options.explain:
            return summary
        try:
            return replace(
                summary, explained=explain(grades, tasks_to_grade(grades), run, progress)
            )
        finally:
            write_reports(grades, check_all=False)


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


def _sources(student: Student) -> set[str]:
    """List the ids that downloads gave a student. A team's work has those of all its members."""
    return {each for a in student.attempts for each in (a.source, *a.source.split(", "))}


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
        if here and student.attempts and here.isdisjoint(_sources(student))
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
