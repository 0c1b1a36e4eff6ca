"""Taking back a change or a download, unless something later rests on it."""

from dataclasses import replace

from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.people.persons import update_people
from ...gradebook.people.seats import renew_code
from ...gradebook.people.taking_in import take_back
from ...gradebook.store import entries as kinds
from ...gradebook.store import rubrics
from ...gradebook.store.assignments import Setup, get_setup
from ...gradebook.store.changes import COMMAND, of_kind, trail, undo
from ...gradebook.store.database import transaction
from ...gradebook.store.downloads import StoredDownload
from ...gradebook.store.published import last_published, published_by_change
from ...gradebook.store.states import OPEN, PUBLISHED
from ...text import count

_STATES = {"": "Students cannot see the assignment now.", OPEN: "Students can hand in again."}


def undo_change(grades: AssignmentGrades, change: int, origin: str = COMMAND) -> str:
    """Take back what one command entered, so that whatever it replaced holds again. Say so."""
    book = grades.book
    with transaction(book):
        before = last_published(book, grades.number)
        state = replace(grades).state
        _refuse_buried_publication(grades, change)
        setup = get_setup(book, grades.setup.name)
        undo(book, grades.number, setup.name, change, origin)
        _unseat(grades, change)
        _refuse_turned_rubrics(grades, setup, get_setup(book, setup.name))
        after = last_published(book, grades.number)
    said = f"Change {change} is undone."
    if moved := [person for person in before | after if before.get(person) != after.get(person)]:
        said += f" That changes what {count(len(moved), 'student')} can see of their grade."
    if state != (new_state := replace(grades).state):
        said += f" {_STATES.get(new_state, 'The assignment is closed.')}"
    return said


def _unseat(grades: AssignmentGrades, undone: int) -> None:
    """Bring the teams in line with an undo. Whoever it takes out of one knows that team's code."""
    everything = of_kind(grades.book, grades.number, kinds.Seat, undone_too=True)
    if seats := [seat for seat in everything if seat.change == undone]:
        for team in {seat.team for seat in seats if seat.team}:
            renew_code(grades.book, team)
        update_people(grades.book)


def _refuse_turned_rubrics(grades: AssignmentGrades, before: Setup, after: Setup) -> None:
    """A rubric that loses its last positive item would give each of its marks the full points."""
    for name in rubrics.ticked_questions(grades.book, grades.number):
        old = before.question(name)
        new = after.question(name)
        if not (old and old.rubric and new and new.rubric):
            continue
        if rubrics.deducts(old) != rubrics.deducts(new):
            raise UserError(
                f"Without that change, the marks for {name} would count from the other end, since "
                "a rubric starts from 0 only while it has a positive item. Change the item instead."
            )


def _refuse_buried_publication(grades: AssignmentGrades, number: int) -> None:
    """What was published later builds on a publication, and would go on showing a part of it."""
    standing = {each.number: each for each in trail(grades.book, grades.number) if not each.undone}
    change = standing.get(number)
    if change is None or change.undoes or kinds.StateChange(state=PUBLISHED) not in change.entries:
        return
    given = published_by_change(grades.book, grades.number)
    later = [
        each.number
        for each in standing.values()
        if each.number > number
        and not each.undoes
        and (each.number in given or kinds.StateChange(state=PUBLISHED) in each.entries)
    ]
    if later:
        raise UserError(
            f"Change {max(later)} has published grades since change {number}. "
            "Undo that one first, or withdraw the grades to hide them all."
        )


def undo_download(grades: AssignmentGrades, number: int) -> StoredDownload:
    """Let a download and its roster count no longer."""
    return take_back(grades.book, grades.number, grades.setup.name, number)
