"""Finding the work that has no result yet, and grading it."""

from collections import defaultdict
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from functools import partial

from ...bundle import Bundle, Run, Work
from ...course.course import local_private_paths
from ...engine.confinement.isolation import Isolation
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.late_policy import BEST
from ...gradebook.grades.scoring import ScoredAttempt
from ...gradebook.site.uploads import count_uploads
from ...gradebook.store.assignments import put_setup
from ...gradebook.store.database import Book, transaction
from ...gradebook.store.results import (
    Task,
    downloaded_tasks,
    is_graded,
    last_grading,
    libraries_now,
    put_result,
)
from ...gradebook.store.stored_files import work_of
from .explain import Runner

Progress = Callable[[int, int], None]
"""Told how many pieces of work are graded, and how many there are to grade."""


def tasks_to_grade(grades: AssignmentGrades) -> list[Task]:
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


def grade_pending(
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
        for task in tasks_to_grade(grades)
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


def run_tasks(
    bundle: Bundle,
    isolation: Isolation,
    jobs: int | None,
    scheduler: str | None,
    tasks: list[Task],
    load: Callable[[Task], Work],
) -> Generator[tuple[Task, Run], None, None]:
    """Grade tasks on this machine or on a cluster, each with the seeds of its round."""
    for number in dict.fromkeys(task.round for task in tasks):
        seeded = bundle.for_round(number)
        works = ((task, load(task)) for task in tasks if task.round == number)
        if scheduler:
            from ...engine.workers import dask_pool

            yield from dask_pool.grade_all(
                seeded,
                works,
                isolation=isolation,
                scheduler=scheduler,
                private_paths=local_private_paths,
            )
        else:
            from ...engine.workers import pool

            yield from pool.grade_all(seeded, works, isolation=isolation, jobs=jobs)
