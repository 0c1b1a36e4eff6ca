"""What markers see of whose work they have: the student's name, or in its place only a key."""

import hmac
import posixpath
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from flask import abort

from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.people.students import Student, person_with_key
from ..gradebook.store.attempts import Attempt, all_files
from ..handed_in.written import is_document
from ..result import Result, Status
from ..text import name_and_id
from .site import book, site

# Any other ending may be a part of a name, as in `Dot.Hazel`.
_ENDINGS = (".py", ".ipynb", ".zip", ".csv", ".json", ".html", ".npy", ".npz")
_REASONS = {
    Status.EMPTY: "None of the files holds code that can be graded.",
    Status.CORRUPT: "What was handed in is damaged, or cannot be read.",
    Status.WRONG_ASSIGNMENT: "This is work for another assignment.",
}
_OTHER_REASON = "The tests did not run. An instructor can read why, on the student's page."


def student_with(grades: AssignmentGrades, key: str) -> Student:
    """Find the student whom a key stands for, if they have handed something in."""
    person = person_with_key(grades.book, grades.number, key) or abort(404)
    return next((each for each in grades.students(person) if each.attempts), None) or abort(404)


def label_of(student: Student) -> str:
    if site().course.anonymous_marking:
        return f"{'Team of student' if student.mates else 'Student'} {student.key[:6]}"
    mates = ", ".join(name_and_id(mate.name, mate.id) for mate in student.mates)
    return name_and_id(student.name, student.id) + (f", with {mates}" if mates else "")


def shown_attempt(key: str, attempt: int) -> int:
    """Return the number that stands for an attempt in a marker's addresses and forms."""
    return attempt + _offset(key)


def real_attempt(key: str, shown: int) -> int:
    return shown - _offset(key)


def _offset(key: str) -> int:
    """Return what is added to an attempt's number, since a download's follow the students' ids."""
    if not site().course.anonymous_marking:
        return 0
    return int.from_bytes(hmac.digest(site().key.encode(), key.encode(), "sha256")[:4], "big")


def file_labels(paths: Iterable[str]) -> dict[str, str]:
    """Return what to call each file, in order. Students often put their own name in one."""
    if not site().course.anonymous_marking:
        return {path: path for path in paths}
    return {path: f"file-{number}{_ending(path)}" for number, path in enumerate(paths, 1)}


def _ending(path: str) -> str:
    ending = posixpath.splitext(path)[1].lower()
    return ending if ending in _ENDINGS or is_document(path) else ""


def as_markers_see(result: Result, attempt: Attempt) -> Result:
    """Take the names of an attempt's files out of its result, where marking is anonymous.

    The reason why work was not graded may name a zip or a file that was not kept, so it goes whole.
    """
    if not site().course.anonymous_marking:
        return result
    if result.reason and result.status not in (Status.GRADED, Status.PENDING):
        result = replace(result, reason=_REASONS.get(result.status, _OTHER_REASON))
    paths = file_labels(all_files(book(), attempt))
    labels = {posixpath.basename(path): label for path, label in paths.items()} | paths
    # A name with no ending, such as `area`, could not be told from a word.
    names = sorted((name for name in labels if "." in name), key=len, reverse=True)
    if not names:
        return result
    pattern = re.compile("|".join(map(re.escape, names)))

    def relabel(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: relabel(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return list(map(relabel, value))
        if type(value) is str:  # An outcome or a status is a subclass, and names no file.
            return pattern.sub(lambda found: labels[found[0]], value)
        return value

    return Result.from_dict(relabel(result.to_dict()))
