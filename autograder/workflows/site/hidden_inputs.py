"""Choosing whether students' feedback has the inputs of the hidden tests."""

from dataclasses import replace

from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.store.assignments import get_setup, put_setup
from ...gradebook.store.changes import SITE, record
from ...gradebook.store.database import transaction
from ...gradebook.store.entries import Note
from ...gradebook.store.touches import touch_everyone
from ..grading.lock import grading_lock
from .renaming import refuse_while_busy


def show_hidden_inputs(grades: AssignmentGrades, shown: bool) -> None:
    """Students see the difference once the grades are next published."""
    book = grades.book
    name = grades.setup.name
    with grading_lock(grades.out, name), transaction(book):
        refuse_while_busy(book, name)
        setup = get_setup(book, name)
        if setup.show_hidden != shown:
            put_setup(book, replace(setup, show_hidden=shown))
            note = f"feedback {'shows' if shown else 'withholds'} the hidden tests' inputs"
            record(book, grades.number, [Note(text=note)], SITE)
            touch_everyone(book, grades.number)
