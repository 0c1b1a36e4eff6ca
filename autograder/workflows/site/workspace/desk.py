"""One person's place at one assignment: their handout, and the draft that they make of it."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from ....course.handout.sheet import CODE, Sheet, SheetCell
from ....gradebook.grades.assignment_grades import AssignmentGrades
from ....gradebook.grades.sitting import is_writing
from ....gradebook.people.students import Student
from ....gradebook.site.drafts import Draft, Drafts, identities_of
from ....gradebook.store.assignments import Setup
from ....gradebook.store.database import Book
from ....spec import Question, Spec
from ....variants import Values
from ...grading.due_drafts import drafts_of
from .files import notebook_of

OWN = "own"
PAGES = "pages"


@dataclass(frozen=True)
class Enrolment:
    """A student in an assignment that the gradebook has."""

    grades: AssignmentGrades
    student: Student


@dataclass(frozen=True)
class Desk:
    """What the workspace works with. A trial by staff has no `enrolment`."""

    book: Book
    setup: Setup
    sheet: Sheet
    variant: int
    feedback: str
    person: int
    identity: int  # the one that they signed in under
    time: datetime  # of the request
    enrolment: Enrolment | None = None

    @property
    def name(self) -> str:
        return self.setup.name

    @property
    def is_trial(self) -> bool:
        return self.enrolment is None

    @cached_property
    def spec(self) -> Spec:
        return self.setup.spec.filled(self.values)

    @property
    def questions(self) -> tuple[Question, ...]:
        return self.setup.questions

    @property
    def values(self) -> Values:
        return self.setup.values(self.variant)

    @property
    def bundle(self) -> str:
        return self.setup.bundle

    @property
    def team(self) -> int | None:
        return self.enrolment.student.team if self.enrolment else None

    @property
    def owner(self) -> int:
        return self.team or self.identity

    @property
    def may_edit(self) -> bool:
        own = self.enrolment
        is_open = own is None or own.grades.may_hand_in(own.student, self.time)
        return is_open and self.sheet.is_editable

    @property
    def may_save(self) -> bool:
        """Whether text is taken, as it still is if it was on its way when a quiz ended."""
        own = self.enrolment
        is_ending = own is not None and is_writing(own.grades, own.student, self.time)
        return self.may_edit or (is_ending and self.sheet.is_editable)

    @property
    def is_timed(self) -> bool:
        return bool(self.enrolment and self.enrolment.grades.quiz)

    @cached_property
    def deadline(self) -> datetime | None:
        own = self.enrolment
        return own.grades.deadline_of(own.student) if own else None

    @property
    def edited_at(self) -> datetime:
        """Return the time that an edit bears, which is never after the end of a quiz."""
        return min(self.time, self.deadline) if self.is_timed and self.deadline else self.time

    @cached_property
    def drafts(self) -> Drafts:
        own = self.enrolment
        return drafts_of(own.grades, own.student) if own else self.own_drafts

    @cached_property
    def own_drafts(self) -> Drafts:
        """Return the person's own edits, also where a team's draft has taken their place."""
        return Drafts(self.book, self.name, identities_of(self.book, self.person))

    @cached_property
    def given(self) -> dict[str, SheetCell]:
        return {cell.key: cell for cell in self.sheet.cells}

    def draft(self) -> Draft:
        return self.drafts.read()

    def cells(self, draft: Draft) -> list[SheetCell]:
        """Lay a draft over the handout. Code whose place a new release lacks follows the rest."""
        last_code = next((c.key for c in reversed(self.sheet.cells) if c.kind == CODE), "")
        following = defaultdict(list)
        for key in sorted(draft.keys() - self.given.keys(), key=_own_order):
            kind, _, rest = key.partition(":")
            anchor = rest.partition(":")[2]
            if kind in (OWN, CODE):
                is_placed = kind == OWN and (not anchor or anchor in self.given)
                cell = SheetCell(key=key, kind=CODE, source=draft[key], is_own=True)
                following[anchor if is_placed else last_code].append(cell)
        cells = following[""]
        for cell in self.sheet.cells:
            is_changed = cell.key in draft and not cell.is_fixed
            cells.append(replace(cell, source=draft[cell.key]) if is_changed else cell)
            cells += following[cell.key]
        return cells

    def notebook(self, draft: Draft) -> bytes:
        return notebook_of(self.cells(draft))


def _own_order(key: str) -> tuple[int, str]:
    kind, _, rest = key.partition(":")
    return (int(rest.partition(":")[0]) if kind == OWN else -1), key
