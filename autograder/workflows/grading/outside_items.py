"""Items whose scores come from elsewhere, such as a paper exam: adding one, and describing it.

Each is an assignment of the gradebook with no tests and one question, so it is marked, published,
undone and exported as any other.
"""

import re
from dataclasses import replace
from pathlib import Path

from ...course import Course
from ...errors import TwoWayError, UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades, open_grades
from ...gradebook.grades.term import AssignmentShare, lacking_a_weight
from ...gradebook.people.persons import update_people
from ...gradebook.store.assignments import (
    OUTSIDE,
    POINTS,
    Setup,
    get_setup,
    numbers_by_name,
    outside_names,
    put_setup,
)
from ...gradebook.store.changes import record
from ...gradebook.store.database import Book, transaction
from ...gradebook.store.entries import Note
from ...gradebook.store.touches import touch_everyone
from ...intake.cell_values import fold, parse_number
from ...spec import Question, Spec
from ...text import points, printable
from .term import counts

_LONGEST = 100
_MOST_POINTS = 1_000_000


def name_for(title: str) -> str:
    """Make a short name from a title: "Midterm 1" gives midterm_1."""
    words = re.findall(r"[a-z0-9]+", fold(title))
    return "_".join(words if words and words[0][0].isalpha() else ["scores", *words])[:_LONGEST]


def check_name(book: Book, course: Course, name: str, in_place_of: str = "") -> None:
    """Refuse a name that an outside item cannot take. It also names a folder and a table."""
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) or len(name) > _LONGEST:
        raise UserError(
            f"{name!r} cannot be an item's name. Use letters, digits and underscores, and begin "
            "with a letter, as in midterm_1."
        )
    outside = outside_names(book)
    for other in (*course.folder_names(), *numbers_by_name(book)):
        if other.casefold() == name.casefold() and other != in_place_of:
            kind = "outside scores" if other in outside else "an assignment"
            raise UserError(f"The course has {kind} called {other} already. Choose another name.")


def read_maximum(text: str) -> float:
    most = round(parse_number(text), 4)
    if not 0 < most <= _MOST_POINTS:
        raise UserError(f"An item cannot be out of {text}. Give its full marks, such as 50.")
    return most


def add_item(book: Book, out: Path, course: Course, name: str, title: str, most: float) -> None:
    """Add an item with no scores. It has the policy file that the last assignment has."""
    check_name(book, course, name)
    known = list(numbers_by_name(book))
    setup = Setup(
        spec=Spec(name=name, title=name, exercises=()),
        questions=(),
        bundle=OUTSIDE,
        course_names=tuple(dict.fromkeys([*sorted(course.folder_names()), *known])),
        policy=get_setup(book, known[-1]).policy if known else "",
        pages=False,
    )
    with transaction(book):
        put_setup(book, _described(setup, title, most))
        update_people(book)  # The course's roster is this item's too.
        for each in numbers_by_name(book):  # The name may make a table of the policy ambiguous.
            open_grades(book, out, each, course)


def _described(setup: Setup, title: str, most: float) -> Setup:
    title = " ".join(printable(title).split()) or setup.spec.title
    if len(title) > _LONGEST:
        raise UserError(f"That title is longer than {_LONGEST} characters. Shorten it.")
    question = Question(name=POINTS, title="Points", points=most)
    return replace(setup, spec=replace(setup.spec, title=title), questions=(question,))


def part_in_the_term(grades: AssignmentGrades) -> str:
    """Say what an item weighs beside the others, since points may be no guide to that."""
    policy = grades.policy
    others = (
        open_grades(grades.book, grades.out, name, grades.course, forgiving=True)
        for name in numbers_by_name(grades.book).keys() - {grades.setup.name}
    )
    shares = [_share(each) for each in others if counts(each)]
    if names := lacking_a_weight([_share(grades), *shares]):
        lacking = ", ".join(sorted(names))
        return f"The term has no percentage until the policy gives a weight to {lacking}."
    rest = sum(each.weight for each in shares if not each.policy.bonus)
    own = _share(grades).weight
    said = f"Its weight is {points(own)}, and the rest of the term so far weighs {points(rest)}."
    if policy.bonus:
        return f"{said} It is a bonus."
    if policy.term.drop_lowest:
        dropped = "may be dropped" if policy.droppable else "is never dropped"
        return f"{said} It {dropped} as one of the lowest grades."
    return said


def _share(grades: AssignmentGrades) -> AssignmentShare:
    return AssignmentShare(grades.setup.name, grades.policy, grades.max_final)


def require_outside(setup: Setup) -> None:
    if not setup.is_outside:
        raise TwoWayError(
            f"{setup.name} is an assignment that is graded here. Choose another name for the "
            "outside scores.",
            by_command=f"`ltgrade mark {setup.name} --sheet FILE` enters marks for it.",
        )


def describe_item(grades: AssignmentGrades, title: str, out_of: str, origin: str) -> list[str]:
    """Change an item's title or its full marks, and say what changed. What is blank stays."""
    book = grades.book
    require_outside(grades.setup)
    with transaction(book):
        old = get_setup(book, grades.setup.name)
        before = old.questions[0].points
        most = read_maximum(out_of) if out_of else before
        new = _described(old, title, most)
        said = []
        if new.spec.title != old.spec.title:
            said.append(f"Its title is {new.spec.title}.")
        if most != before:
            _refuse_lower_maximum(grades, before, most)
            said.append(f"It is out of {points(most)}, not {points(before)}. No score is scaled.")
        if said:
            put_setup(book, new)
            touch_everyone(book, grades.number)
            record(book, grades.number, [Note(text=" ".join(said))], origin)
    return said


def _refuse_lower_maximum(grades: AssignmentGrades, before: float, most: float) -> None:
    for row in grades.rows():
        if row.final is not None and most < row.final <= before:
            raise UserError(
                f"{row.student} has {points(row.final)}, which is more than {points(most)}. "
                "Correct or undo such scores first."
            )
