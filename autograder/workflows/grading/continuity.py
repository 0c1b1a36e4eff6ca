"""Refusing to grade from a course that has parted from its gradebook."""

from pathlib import Path

from ...course import Assignment, Course
from ...course.course import SECRET
from ...errors import TwoWayError
from ...gradebook.store.assignments import get_setup, numbers_by_name
from ...gradebook.store.attempts import has_work
from ...gradebook.store.database import Book
from ...gradebook.store.stored_files import get_bundle


def refuse_another_secret(book: Book, out: Path, course: Course, assignment: Assignment) -> None:
    """Stop before work that has been graded meets other hidden inputs."""
    name = assignment.spec.name
    number = numbers_by_name(book).get(name)
    if not (number and has_work(book, number)):
        return
    earlier = get_bundle(book, get_setup(book, name).bundle)
    if not course.has_secret(out):
        problem = f"{SECRET} is missing"
    # A key follows from the name too, so that of a former name shows nothing.
    elif earlier.spec.name == name and earlier.key != assignment.bundle(course.secret(out)).key:
        problem = f"{SECRET} is not the one that {name} was graded with"
    else:
        return
    raise TwoWayError(
        f"{problem}, so everyone would be graded on new hidden inputs, and grades could move. "
        "Put the file back from a backup, or from the machine that graded before.",
        by_command=f"Or accept new inputs with `ltgrade grade {name} --new-secret`.",
        on_site="If it is lost, whoever runs the site can grade once with a new secret.",
    )


def refuse_renamed_folder(book: Book, course: Course, assignment: Assignment) -> None:
    """Stop before an assignment with work starts afresh under a new name, and so counts twice."""
    new = assignment.spec.name
    known = numbers_by_name(book)
    if new in known:
        return
    items = {each.name for each in assignment.spec.exercises}
    items |= {each.name for each in assignment.questions}
    for old in sorted(known.keys() - set(course.folder_names())):
        setup = get_setup(book, old)
        is_in_its_place = new not in setup.course_names and setup.items.keys() == items
        if is_in_its_place and not setup.is_outside and has_work(book, known[old]):
            raise TwoWayError(
                f"{new} looks like {old} under a new name: it has the same exercises and "
                f"questions, and the folder of {old} is gone.",
                by_command=f"To keep its work and marks, run `ltgrade rename {old} {new}`. "
                f"If {new} is to start afresh in its place, run `ltgrade remove {old}`.",
                on_site=f"First use “Rename or remove it” on the page of {old}.",
            )
