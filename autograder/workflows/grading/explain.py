"""`grade --explain`: add the faulty line of each wrong answer to the stored results."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace

from ...bundle import Run, Work
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.store.results import Task, get_result, is_unexplained, put_explanation
from ...gradebook.store.stored_files import work_of
from ...result import Status

SECONDS = 10.0
"""The CPU time that the search may take for one answer."""

Runner = Callable[[list[Task], Callable[[Task], Work]], Generator[tuple[Task, Run], None, None]]


def explain(
    grades: AssignmentGrades, tasks: list[Task], run: Runner, progress: Callable[[int, int], None]
) -> tuple[int, int]:
    """Search the works that are new. Count the wrong answers, and the lines found."""
    book = grades.book
    bundle = grades.setup.bundle
    waiting = [task for task in tasks if is_unexplained(book, task, bundle)]
    searched = found = 0
    if not waiting:
        return searched, found

    def to_search(task: Task) -> Work:
        stored = get_result(book, task, bundle)
        wrong = tuple(e.name for e in (stored.exercises if stored else ()) if e.behaviour)
        return replace(work_of(book, task), exercises=wrong, explain=SECONDS)

    progress(0, len(waiting))
    with closing(run(waiting, to_search)) as runs:
        for done, (task, again) in enumerate(runs, 1):
            stored = get_result(book, task, bundle)
            if stored and again.result.status is Status.GRADED:  # A fault is tried again next time.
                suspects = {e.name: e.suspect for e in again.result.exercises}
                exercises = tuple(
                    replace(e, suspect=suspects.get(e.name)) if e.behaviour else e
                    for e in stored.exercises
                )
                put_explanation(book, task, bundle, replace(stored, exercises=exercises))
                searched += sum(bool(e.behaviour) for e in exercises)
                found += sum(bool(e.suspect) for e in exercises)
            progress(done, len(waiting))
    return searched, found
