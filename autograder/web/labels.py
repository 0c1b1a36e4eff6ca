"""What markers see of whose work they have: the student's name, or in its place only a key."""

import hmac
import posixpath
from typing import Any

from flask import abort

from ..bundle import Work
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.people.students import Student, people_of
from ..result import Result
from .pages import file_names
from .site import site


def key_of(grades: AssignmentGrades, person: int) -> str:
    """Return what stands for a student in an address. It differs from assignment to assignment."""
    return hmac.digest(site().key.encode(), b"%d %d" % (grades.number, person), "sha256").hex()[:10]


def student_with(grades: AssignmentGrades, key: str) -> Student:
    """Find the student whom a key stands for, if they have handed something in."""
    people = people_of(grades.book, grades.number)
    found = (person for person in people if key_of(grades, person) == key)
    students = (each for person in found for each in grades.students(person) if each.attempts)
    return next(students, None) or abort(404)


def label_of(grades: AssignmentGrades, student: Student) -> str:
    if site().course.anonymous_marking:
        return f"Student {key_of(grades, student.person)[:6]}"
    return student.name or student.id


def file_labels(work: Work) -> dict[str, str]:
    """Return what to call each file, in order. Students often put their own name in one."""
    if not site().course.anonymous_marking:
        return {path: path for path in file_names(work)}
    numbered = enumerate(file_names(work), 1)
    return {path: f"file-{n}{posixpath.splitext(path)[1][:6]}" for n, path in numbered}


def with_labels(result: Result, work: Work) -> Result:
    """Put the labels of the code files wherever a result's text names them."""
    labels = file_labels(work)

    def relabel(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: relabel(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return list(map(relabel, value))
        if type(value) is str:  # An outcome or a status is a subclass, and names no file.
            for path in sorted(work.files, key=len, reverse=True):
                value = value.replace(path, labels[path])
        return value

    return Result.from_dict(relabel(result.to_dict()))
