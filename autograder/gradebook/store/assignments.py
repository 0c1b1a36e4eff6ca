"""The gradebook's assignments: how each was last graded, and renaming or removing one."""

import json
from dataclasses import dataclass, replace
from functools import cached_property

from ...errors import TwoWayError, UserError
from ...spec import Exercise, Question, Spec
from ...variants import Values
from . import rubrics
from .changes import of_kind
from .database import Book, insert, update_row
from .entries import FINAL, GivenMark, RubricEdit
from .variants import draw_of, rename_draw

REMOVED = "~"
"""A removed assignment keeps its records under a name with this in it, which no other can have."""
OUTSIDE = "outside"
"""Stands for the tests of an item that has none, since its scores come from a sheet."""
POINTS = "points"
"""The one question of such an item."""


@dataclass(frozen=True)
class Setup:
    """The tests and settings with which an assignment was last graded."""

    spec: Spec
    # Those that are marked by hand, with their rubrics as the manifest seeded them.
    questions: tuple[Question, ...]
    bundle: str
    course_names: tuple[str, ...] = ()
    policy: str = ""  # a path from the gradebook's folder, or ""
    pages: bool = True
    show_hidden: bool = False
    notices: tuple[str, ...] = ()
    former_names: tuple[str, ...] = ()
    edits: tuple[RubricEdit, ...] = ()  # the later changes to the rubrics
    variants: tuple[Values, ...] = ()  # as in the bundle

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def is_outside(self) -> bool:
        """Tell whether it is only scores from elsewhere, such as a paper exam. It takes no work."""
        return self.bundle == OUTSIDE

    def refuse_outside(self, consequence: str) -> None:
        if self.is_outside:
            raise UserError(f"{self.name} is only scores from outside, so it {consequence}.")

    @property
    def whole_item(self) -> str:
        """Return the item under which a student's whole grade is entered."""
        return POINTS if self.is_outside else FINAL

    @cached_property
    def items(self) -> dict[str, Exercise | Question]:
        """Return the exercises, and the written questions with their rubrics as they now stand."""
        questions = {q.name: rubrics.with_edits(q, self.edits) for q in self.questions}
        return {exercise.name: exercise for exercise in self.spec.exercises} | questions

    def question(self, name: str) -> Question | None:
        found = self.items.get(name)
        return found if isinstance(found, Question) else None

    def values(self, variant: int) -> Values:
        """Return a variant's values. The first stands in for one that these tests lack."""
        known = variant if 1 <= variant <= len(self.variants) else 1
        return self.variants[known - 1] if self.variants else {}

    def points_of(self, mark: GivenMark) -> float | None:
        """Return what a mark gives, unless it is an excusal or only a comment."""
        if mark.points is not None or mark.ticks is None:
            return mark.points
        question = self.question(mark.item)
        return rubrics.price(question, mark.ticks.split()) if question else 0.0


def put_setup(book: Book, setup: Setup) -> int:
    """Store how an assignment is graded, and return its number."""
    if setup.is_outside:
        book.execute("INSERT OR IGNORE INTO bundles VALUES (?, '{}')", (OUTSIDE,))
    if (number := numbers_by_name(book, removed=True).get(setup.name)) is None:
        return insert(book, "assignments", **_columns(setup))
    update_row(book, "assignments", number, **_columns(setup))
    return number


def _columns(setup: Setup) -> dict[str, object]:
    return {
        "name": setup.name,
        "bundle": setup.bundle,
        "spec": json.dumps(setup.spec.to_dict()),
        "questions": json.dumps([question.to_dict() for question in setup.questions]),
        "variants": json.dumps(setup.variants),
        "course_names": json.dumps(setup.course_names),
        "former_names": json.dumps(setup.former_names),
        "notices": json.dumps(setup.notices),
        "policy": setup.policy,
        "pages": setup.pages,
        "show_hidden": setup.show_hidden,
    }


def numbers_by_name(book: Book, removed: bool = False) -> dict[str, int]:
    """Number the gradebook's assignments, in the order in which they were first graded."""
    rows = book.execute("SELECT name, id FROM assignments ORDER BY id")
    return {name: number for name, number in rows if removed or REMOVED not in name}


def outside_names(book: Book) -> list[str]:
    """List the items whose scores come from a sheet."""
    rows = book.execute("SELECT name FROM assignments WHERE bundle = ? ORDER BY id", (OUTSIDE,))
    return [name for (name,) in rows if REMOVED not in name]


def all_former_names(book: Book) -> set[str]:
    return {
        row[0] for row in book.execute("SELECT value FROM assignments, json_each(former_names)")
    }


def present_name(book: Book, name: str) -> str:
    """Return what the assignment that has or had this name is called now, or "" if several fit."""
    query = """SELECT name FROM assignments
        WHERE name = ?1 OR ?1 IN (SELECT value FROM json_each(former_names)) ORDER BY id DESC"""
    bearers = [each for (each,) in book.execute(query, (name,))]
    counting = [each for each in bearers if REMOVED not in each]
    return "" if len(counting) > 1 else str((counting or bearers or [name])[0])


def get_setup(book: Book, name: str, removed: bool = False) -> Setup:
    if name not in (names := numbers_by_name(book, removed)):
        raise TwoWayError(
            f"The gradebook has no assignment {name!r}; it has: {', '.join(names) or 'none'}.",
            by_command="Run `ltgrade grade` first.",
            on_site="Release it or grade it first.",
        )
    row = book.execute("SELECT * FROM assignments WHERE name = ?", (name,)).fetchone()
    return Setup(
        spec=Spec.from_dict(json.loads(row["spec"])),
        questions=tuple(map(Question.from_dict, json.loads(row["questions"]))),
        bundle=row["bundle"],
        course_names=tuple(json.loads(row["course_names"])),
        policy=row["policy"],
        pages=bool(row["pages"]),
        show_hidden=bool(row["show_hidden"]),
        notices=tuple(json.loads(row["notices"])),
        former_names=tuple(json.loads(row["former_names"])),
        edits=tuple(of_kind(book, row["id"], RubricEdit)),
        variants=tuple(json.loads(row["variants"])),
    )


def good_policy(book: Book, name: str) -> tuple[str, str | None]:
    """Return the place and the text of an assignment's policy, as it was when it was last read."""
    query = "SELECT policy, good_policy FROM assignments WHERE name = ?"
    place, text = book.execute(query, (name,)).fetchone()
    return place, text


def keep_policy(book: Book, name: str, place: str, text: str) -> None:
    update = "UPDATE assignments SET policy = ?, good_policy = ? WHERE name = ?"
    book.execute(update, (place, text, name))


def require_known(book: Book, name: str, removed: bool = False) -> None:
    """Refuse a name under which the gradebook has neither an assignment nor its variants."""
    if not draw_of(book, name) or (REMOVED in name and not removed):
        get_setup(book, name, removed)


def rename(book: Book, old: str, new: str) -> None:
    """Give all that is stored under one name to another."""
    numbers = numbers_by_name(book, removed=True)
    if new in numbers or (draw_of(book, old) and draw_of(book, new)):
        raise TwoWayError(
            f"The gradebook has {new} already.",
            by_command="Keep one of the two with `ltgrade remove`: "
            f"to keep the marks of {old}, remove {new} and then rename again.",
            on_site=f"Only one of the two can count, so remove either {new} or {old}.",
        )
    rename_draw(book, old, new)
    book.execute("UPDATE checks SET name = ? WHERE name = ?", (new, old))
    book.execute("UPDATE OR REPLACE verdicts SET name = ? WHERE name = ?", (new, old))
    book.execute("UPDATE draft_edits SET name = ? WHERE name = ?", (new, old))
    book.execute("UPDATE jobs SET name = ? WHERE name = ?", (new, old))
    book.execute("UPDATE lms_columns SET name = ? WHERE name = ?", (new, old))
    book.execute("UPDATE OR REPLACE lms_assignments SET name = ? WHERE name = ?", (new, old))
    if old not in numbers:  # It has only been released.
        return
    setup = get_setup(book, old, removed=True)
    former = tuple(dict.fromkeys([*setup.former_names, old]))
    title = new if setup.is_outside and setup.spec.title == old else setup.spec.title
    renamed = replace(setup, spec=replace(setup.spec, name=new, title=title), former_names=former)
    update_row(book, "assignments", numbers[old], **_columns(renamed))
