"""The field in which an instructor chooses a student: what it offers, and reading it."""

from flask import request

from ..errors import UserError
from ..gradebook.people.class_list import members
from ..gradebook.people.names import name_keys
from ..gradebook.people.students import names_by_id
from ..gradebook.store.assignments import numbers_by_name
from ..text import name_and_id
from .site import book


def student_choices() -> dict[str, str]:
    """Give the name for each id: the course's students, and those of the page's assignment."""
    names = {member.id: member.name for member in members(book())}
    assignment = numbers_by_name(book()).get((request.view_args or {}).get("name", ""))
    if assignment:
        names |= names_by_id(book(), assignment)
    return dict(sorted(names.items(), key=lambda pair: (pair[1].casefold(), pair[0])))


def chosen_student(field: str = "student") -> str:
    """Return the id of the student whose whole name was typed, or else the text as it is."""
    text = request.form.get(field, "").strip()
    names = student_choices()
    if text in names or "@" in text:
        return text
    fitting = [
        student
        for student, name in names.items()
        if text == name_and_id(name, student) or name_keys(name) & name_keys(text)
    ]
    if text.casefold() in map(str.casefold, names):  # An id comes before a name that is like it.
        return text
    if len(fitting) > 1:
        choices = " or ".join(name_and_id(names[student], student) for student in fitting)
        raise UserError(f"{text} could be {choices}. Give one of those ids.")
    return fitting[0] if fitting else text
