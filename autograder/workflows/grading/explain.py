"""`grade --explain`: add the faulty line of each wrong answer to the stored results."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from ...bundle import Run, Work
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.store.assignments import touch
from ...gradebook.store.database import transaction
from ...gradebook.store.results import get_result, put_explanation, works_to_explain
from ...gradebook.store.stored_files import get_work
from ...result import Status

SECONDS = 10.0
"""The CPU time that the search may take for one answer."""

Runner = Callable[[Iterable[tuple[str, Work]]], Generator[tuple[str, Run], None, None]]


def explain(
    grades: AssignmentGrades, run: Runner, progress: Callable[[int, int], None]
) -> tuple[int, int]:
    """Search the works that are new. Count the wrong answers, and the lines found."""
    book = grades.book
    bundle = grades.setup.bundle
    waiting = works_to_explain(book, grades.number, bundle)
    searched = found = 0
    if not waiting:
        return searched, found

    def works() -> Iterator[tuple[str, Work]]:
        for digest in waiting:
            stored = get_result(book, digest, bundle)
            wrong = tuple(e.name for e in (stored.exercises if stored else ()) if e.behaviour)
            yield digest, replace(get_work(book, digest), exercises=wrong, explain=SECONDS)

    progress(0, len(waiting))
    with closing(run(works())) as runs:
        for done, (digest, again) in enumerate(runs, 1):
            stored = get_result(book, digest, bundle)
            if stored and again.result.status is Status.GRADED:  # A fault is tried again next time.
                suspects = {e.name: e.suspect for e in again.result.exercises}
                exercises = tuple(
                    replace(e, suspect=suspects.get(e.name)) if e.behaviour else e
                    for e in stored.exercises
                )
                with transaction(book):
                    put_explanation(book, digest, bundle, replace(stored, exercises=exercises))
                    touch(book, grades.number)
                searched += sum(bool(e.behaviour) for e in exercises)
                found += sum(bool(e.suspect) for e in exercises)
            progress(done, len(waiting))
    return searched, found
