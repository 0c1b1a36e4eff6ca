"""The main job: a download goes in; grades and pages come out."""

import json
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ...bundle import Bundle, Run, Work
from ...course import Assignment, Course
from ...course.course import SECRET, local_private_paths
from ...engine.confinement.isolation import LEVELS, PLAIN, UID, Isolation
from ...engine.fingerprint import bundle_digest
from ...errors import UserError
from ...gradebook.grades.assignment_grades import (
    AssignmentGrades,
    FoundPolicy,
    find_policy,
    seen_from,
)
from ...gradebook.grades.late_policy import BEST
from ...gradebook.grades.scoring import ScoredAttempt
from ...gradebook.opening import open_book
from ...gradebook.people.persons import update_people
from ...gradebook.people.students import Student
from ...gradebook.site.runs import slow_works
from ...gradebook.site.uploads import count_uploads
from ...gradebook.store import rubrics
from ...gradebook.store.assignments import Setup, get_setup, keep_policy, numbers_by_name, put_setup
from ...gradebook.store.attempts import has_work
from ...gradebook.store.database import Book, Busy, lock, transaction
from ...gradebook.store.results import (
    Task,
    downloaded_tasks,
    is_graded,
    last_grading,
    libraries_now,
    libraries_used,
    put_result,
)
from ...gradebook.store.states import state_of
from ...gradebook.store.stored_files import get_bundle, put_bundle, work_of
from ...gradebook.store.variants import put_values
from ...intake import Download, open_download
from ...intake.roster import read_roster
from ...spec import Question
from ...text import count, printable
from .downloads import made_at, read_download, store_download
from .explain import Runner, explain
from .opened import refuse_outside
from .stored_variants import as_given_out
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
        had_secret = course.has_secret(out)
        bundle = assignment.bundle(course.secret(out))
        setup, found = _set_up(book, out, course, assignment, bundle, download, options)
        _gate_changed_tests(book, assignment, bundle)
        notices = list(_secret_notices(book, setup, bundle, had_secret))
        notices += _rubric_notices(assignment, setup)
        notices += roster.notices if roster else ()
        notices += download.notices
        received = read_download(book, setup, bundle, download)
        with transaction(book):  # The gradebook gets all of the download or none of it.
            grades = AssignmentGrades(
                book=book,
                out=out,
                course=course,
                number=_store_tests(book, setup, bundle),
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
        run = partial(_runs, bundle, isolation, options)
        # A result from a weaker sandbox than the one asked for is not reused.
        weakest = isolation.level or (PLAIN if isolation.allow_plain else UID)
        left = slow_works(book) if options.leaves_slow else set()
        graded = _grade_all(grades, LEVELS[: LEVELS.index(weakest) + 1], run, progress, left)
        notices += _library_notices(book, setup)
        summary = _summarise(grades, download, graded, notices, write_reports(grades))
        tell(summary)
        if not options.explain:
            return summary
        try:
            return replace(summary, explained=explain(grades, _tasks(grades), run, progress))
        finally:
            write_reports(grades, check_all=False)


def grading_lock(out: Path, name: str, seconds: float = 1) -> AbstractContextManager[None]:
    """Keep a second run off an assignment. Reading and marking go on meanwhile."""
    refusal = (
        f"Another ltgrade command is using {out} to grade {name}. Try again when that has finished."
    )
    return lock(out, f"grade-{name}", refusal, seconds)


def is_being_graded(out: Path, name: str) -> bool:
    try:
        with grading_lock(out, name, seconds=0):
            return False
    except Busy:
        return True


def grader_changed(grades: AssignmentGrades) -> bool:
    """Tell whether ltgrade itself has changed since staff last had the class graded."""
    if grades.setup.is_outside:
        return False
    return bundle_digest(get_bundle(grades.book, grades.setup.bundle)) != grades.setup.bundle


def tests_changed(grades: AssignmentGrades) -> bool:
    """Tell whether the course's tests or points now differ from those that the grades came from."""
    if grades.setup.is_outside:
        return False
    try:
        assignment = grades.course.assignment(grades.setup.name)
    except UserError:  # Grades can be exported away from their course.
        return False
    stored = get_bundle(grades.book, grades.setup.bundle)
    before = (stored.tests, stored.spec, [(q.name, q.points) for q in grades.setup.questions])
    spec = replace(assignment.spec, title=stored.spec.title)  # A title decides no grade.
    now = (assignment.tests, spec, [(q.name, q.points) for q in assignment.questions])
    return before != now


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
) -> tuple[Setup, FoundPolicy]:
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
        variants=bundle.variants,
    )
    found = find_policy(book, out, course, setup, options.policy)
    return replace(setup, policy=found.place), found


def _gate_changed_tests(book: Book, assignment: Assignment, bundle: Bundle) -> None:
    """Refuse tests that the model answer fails, before they take over an assignment of the site."""
    name = assignment.spec.name
    if not ((number := numbers_by_name(book).get(name)) and state_of(book, number)):
        return
    stored = get_bundle(book, get_setup(book, name).bundle)
    if _deciding(stored) != _deciding(bundle):
        from ...course.gate.verify import model_defects, refuse_defects

        refuse_defects(name, model_defects(assignment, bundle))


def _deciding(bundle: Bundle) -> object:
    model = bundle.model and bundle.model.files
    return bundle.spec, bundle.tests, bundle.key, model, bundle.variants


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
                "no effect. Change the rubric that the markers use instead."
            )


def _store_tests(book: Book, setup: Setup, bundle: Bundle) -> int:
    """Store the tests, and return the assignment's number.

    New tests take over only with their first result, so tests that cannot run cost nothing.
    """
    put_bundle(book, setup.bundle, bundle)
    number = numbers_by_name(book).get(setup.name)
    if number is None:
        number = put_setup(book, setup)
        update_people(book)  # The course's roster is this assignment's too.
    elif get_setup(book, setup.name).bundle == setup.bundle:
        put_setup(book, setup)
    return number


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
    ours = json.loads(libraries_now())
    for text, number in libraries_used(book, setup.bundle).items():
        changed = [
            f"{n} {v} (now {ours.get(n)})" for n, v in json.loads(text).items() if ours.get(n) != v
        ]
        if changed:
            yield (
                f"{count(number, 'result')} came from {', '.join(changed)}, and will be kept. "
                "A replay of a student's tests shows whether they would end otherwise now."
            )


def _tasks(grades: AssignmentGrades) -> list[Task]:
    """List the work of the downloads, and those uploads on the site that a grade depends on."""
    attempts: list[ScoredAttempt] = []
    for student in grades.students() if count_uploads(grades.book, grades.number) else ():
        if grades.policy.attempt == BEST:
            attempts += reversed(grades.scored(student))
        elif any(each.uploaded for each in student.attempts):
            attempts.append(grades.counted(student))
    uploads = (each.task for each in attempts if each.attempt and not each.attempt.status)
    return list(dict.fromkeys([*uploads, *_downloaded(grades)]))


def _downloaded(grades: AssignmentGrades) -> list[Task]:
    """One work is as many tasks as its senders have variants."""
    tasks = downloaded_tasks(grades.book, grades.number)
    if not grades.setup.variants:
        return tasks
    variants = defaultdict(set)
    for student in grades.students():
        for each in grades.scored(student):
            if each.attempt and not each.attempt.uploaded:
                variants[each.task._replace(variant=0)].add(each.variant.number)
    return [task._replace(variant=number) for task in tasks for number in sorted(variants[task])]


def _grade_all(
    grades: AssignmentGrades,
    levels: tuple[str, ...],
    run: Runner,
    progress: Progress,
    left: set[str],
) -> int:
    """Grade from the stored files, so that students from earlier downloads get new tests too.

    An upload that turns out to be unreadable makes an earlier one count, so this goes round again.
    The works that are `left` stay pending.
    """
    book = grades.book
    setup = grades.setup
    done: set[Task] = set()
    while waiting := [
        task
        for task in _tasks(grades)
        if task not in done
        and task.work not in left
        and not is_graded(book, task, setup.bundle, levels)
    ]:
        total = len(done) + len(waiting)
        progress(len(done), total)
        libraries = libraries_now()
        with closing(run(waiting, partial(_to_grade, book, setup.bundle))) as runs:
            for task, finished in runs:
                with transaction(book):
                    if not done:
                        put_setup(book, setup)
                    put_result(book, task, setup.bundle, finished, libraries)
                done.add(task)
                progress(len(done), total)
    if not done:
        with transaction(book):
            put_setup(book, setup)
    return len(done)


def _to_grade(book: Book, bundle: str, task: Task) -> Work:
    return replace(work_of(book, task), draws=True, earlier=last_grading(book, task, bundle))


def _runs(
    bundle: Bundle,
    isolation: Isolation,
    options: Options,
    tasks: list[Task],
    load: Callable[[Task], Work],
) -> Generator[tuple[Task, Run], None, None]:
    for number in dict.fromkeys(task.round for task in tasks):
        seeded = bundle.for_round(number)
        works = ((task, load(task)) for task in tasks if task.round == number)
        if options.scheduler:
            from ...engine.workers import dask_pool

            yield from dask_pool.grade_all(
                seeded,
                works,
                isolation=isolation,
                scheduler=options.scheduler,
                private_paths=local_private_paths,
            )
        else:
            from ...engine.workers import pool

            yield from pool.grade_all(seeded, works, isolation=isolation, jobs=options.jobs)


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
