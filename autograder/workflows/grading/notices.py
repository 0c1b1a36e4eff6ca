"""What `grade` tells staff of the rubrics, the secret and the libraries."""

import json
from collections.abc import Iterator
from pathlib import Path

from ...course import Assignment, Course
from ...course.course import SECRET
from ...gradebook.store.assignments import Setup
from ...gradebook.store.database import Book
from ...gradebook.store.results import libraries_now, libraries_used
from ...text import count


def rubric_notices(assignment: Assignment, setup: Setup) -> Iterator[str]:
    for ours, seeded in zip(assignment.questions, setup.questions, strict=True):
        if ours not in (seeded, setup.question(ours.name)):
            yield (
                f"The rubric of {ours.name} is in use, so the change to it in assignment.toml has "
                "no effect. Change the rubric that the markers use instead."
            )


def secret_notices(course: Course, out: Path) -> Iterator[str]:
    if not course.has_secret(out):
        yield (
            f"This course had no {SECRET}, so a new one now seeds the hidden tests. If it is a "
            "copy of a course that has one, copy that file here, so that both grade alike."
        )


def library_notices(book: Book, setup: Setup) -> Iterator[str]:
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
