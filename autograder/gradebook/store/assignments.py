"""The gradebook's assignments: how each was last graded, and renaming or removing one."""

import json
from dataclasses import asdict, dataclass, replace

from ...errors import UserError
from ...spec import Exercise, Question, Spec
from . import rubrics
from .database import Book
from .entries import RUBRIC, Entry, for_everyone

FINAL = "final"
"""The item that stands for the whole grade."""
REMOVED = "~"
"""A removed assignment keeps its records under a name with this in it, which no other can have."""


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
    edits: tuple[Entry, ...] = ()  # the later changes to the rubrics, which are stored as entries

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def items(self) -> dict[str, Exercise | Question]:
        """Return the exercises and the written questions, by name."""
        return {e.name: e for e in self.spec.exercises} | {q.name: q for q in self.questions}

    def question(self, name: str) -> Question | None:
        """Return a written question with its rubric as it now stands."""
        found = (rubrics.with_edits(q, self.edits) for q in self.questions if q.name == name)
        return next(found, None)

    def points_of(self, mark: Entry) -> float:
        """Return what a mark gives, which is a number or some items of a rubric."""
        if (ids := rubrics.ticked(mark.value)) is None:
            return float(mark.value)
        question = self.question(mark.item)
        return rubrics.price(question, ids) if question else 0.0

    def to_json(self) -> str:
        return json.dumps({key: value for key, value in asdict(self).items() if key != "edits"})


def put_setup(book: Book, setup: Setup) -> int:
    """Store how an assignment is graded, and return its number."""
    book.execute(
        "INSERT INTO assignments (name, setup) VALUES (?, ?) "
        "ON CONFLICT (name) DO UPDATE SET setup = excluded.setup WHERE setup != excluded.setup",
        (setup.name, setup.to_json()),
    )
    return numbers_by_name(book)[setup.name]


def numbers_by_name(book: Book, removed: bool = False) -> dict[str, int]:
    """Number the gradebook's assignments, in the order in which they were first graded."""
    rows = book.execute("SELECT name, id FROM assignments ORDER BY id")
    return {name: number for name, number in rows if removed or REMOVED not in name}


def get_setup(book: Book, name: str, removed: bool = False) -> Setup:
    if name not in (names := numbers_by_name(book, removed)):
        raise UserError(
            f"The gradebook has no assignment {name!r}; it has: {', '.join(names) or 'none'}. "
            "Run `ltgrade grade` first."
        )
    (text,) = book.execute("SELECT setup FROM assignments WHERE name = ?", (name,)).fetchone()
    data = json.loads(text)
    data["spec"] = Spec.from_dict(data["spec"])
    data["questions"] = list(map(Question.from_dict, data["questions"]))
    data.update({key: tuple(value) for key, value in data.items() if isinstance(value, list)})
    return Setup(**data, edits=for_everyone(book, names[name], RUBRIC))


def touch(book: Book, assignment: int) -> None:
    """Note that any of an assignment's rows may have changed. An entry needs no such note."""
    book.execute("UPDATE assignments SET revision = revision + 1 WHERE id = ?", (assignment,))


def revision(book: Book, assignment: int) -> int:
    query = "SELECT revision FROM assignments WHERE id = ?"
    return int(book.execute(query, (assignment,)).fetchone()[0])


def rename(book: Book, old: str, new: str) -> None:
    """Give all that is stored under one name to another."""
    setup = get_setup(book, old, removed=True)
    if new in numbers_by_name(book, removed=True):
        raise UserError(
            f"The gradebook has {new} already. Keep one of the two with `ltgrade remove`: "
            f"to keep the marks of {old}, remove {new} and then rename again."
        )
    former = tuple(dict.fromkeys([*setup.former_names, old]))
    setup = replace(setup, spec=replace(setup.spec, name=new), former_names=former)
    update = "UPDATE assignments SET name = ?, setup = ? WHERE name = ?"
    book.execute(update, (new, setup.to_json(), old))
    book.execute("UPDATE jobs SET name = ? WHERE name = ?", (new, old))
