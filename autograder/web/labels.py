"""What markers see of whose work they have: the student's name, or in its place only a key."""

import posixpath
from collections.abc import Iterable
from typing import Any

from flask import abort

from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.people.students import Student, person_with_key
from ..result import Result
from .site import site


def student_with(grades: AssignmentGrades, key: str) -> Student:
    """Find the student whom a key stands for, if they have handed something in."""
    person = person_with_key(grades.book, grades.number, key) or abort(404)
    return next((each for each in grades.students(person) if each.attempts), None) or abort(404)


def label_of(student: Student) -> str:
    if site().course.anonymous_marking:
        return f"{'Team of student' if student.mates else 'Student'} {student.key[:6]}"
    mates = ", ".join(mate.name or mate.id for mate in student.mates)
    return (student.name or student.id) + (f", with {mates}" if mates else "")


def file_labels(paths: Iterable[str]) -> dict[str, str]:
    """Return what to call each file, in order. Students often put their own name in one."""
    if not site().course.anonymous_marking:
        return {path: path for path in paths}
    return {path: f"file-{n}{posixpath.splitext(path)[1][:6]}" for n, path in enumerate(paths, 1)}


def with_labels(result: Result, labels: dict[str, str]) -> Result:
    """Put the labels of some files wherever a result's text names them."""

    def relabel(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: relabel(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return list(map(relabel, value))
        if type(value) is str:  # An outcome or a status is a subclass, and names no file.
            for path in sorted(labels, key=len, reverse=True):
                value = value.replace(path, labels[path])
        return value

    return Result.from_dict(relabel(result.to_dict()))
