"""Writing every assignment's reports afresh, after an erasure or a restore."""

from pathlib import Path

from ....course import Course
from ....gradebook.store.assignments import numbers_by_name
from ....gradebook.store.database import Book
from ...grading.opened import opened_on_site
from ...grading.standings import refresh
from ...grading.write_reports import write_class_page, write_students_files


def write_all_reports(book: Book, out: Path, course: Course) -> None:
    for name in numbers_by_name(book):
        grades = refresh(opened_on_site(book, out, name, course))
        write_students_files(grades, check_all=True)
        write_class_page(grades)
