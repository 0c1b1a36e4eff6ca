"""Students' requests to have one item looked at again, and the answers to them."""

from dataclasses import dataclass

from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.scoring import counted
from ...gradebook.people.students import Student
from ...gradebook.store.assignments import FINAL
from ...gradebook.store.database import transaction
from ...gradebook.store.entries import MARK, REGRADE, Entry
from ...text import printable
from .marks import CheckedEntry, mark
from .on_site import Overtaken, add_on_site, enter_on_site, entry_for

ASKED = "asked"
ANSWERED = "answered"


@dataclass(frozen=True)
class Regrade:
    """A student's request to have an item looked at again."""

    item: str
    reason: str
    answer: str = ""  # blank while the request is open
    author: str = ""  # the answer's


def regrades(student: Student) -> list[Regrade]:
    """List a student's requests, oldest first."""
    found: list[Regrade] = []
    last: dict[str, int] = {}
    for entry in (entry for entry in student.entries if entry.kind == REGRADE):
        if entry.value == ASKED:
            last[entry.item] = len(found)
            found.append(Regrade(entry.item, entry.comment))
        elif (place := last.get(entry.item)) is not None:
            found[place] = Regrade(
                item=entry.item,
                reason=found[place].reason,
                answer=entry.comment,
                author=entry.author,
            )
    return found


def ask(grades: AssignmentGrades, student: Student, item: str, reason: str) -> None:
    if item not in grades.setup.items:
        raise UserError("Choose the exercise or question that staff should look at again.")
    if not reason.strip():
        raise UserError("Say what you think was graded wrongly, and why.")
    with transaction(grades.book):
        if _is_open(grades, student.person, item):
            raise UserError("You have asked about this item already. Wait for the answer.")
        add_on_site(
            grades,
            Entry(
                identity=student.identity,
                kind=REGRADE,
                item=item,
                value=ASKED,
                comment=printable(reason),
            ),
        )


def answer(grades: AssignmentGrades, student: Student, item: str, text: str, given: str) -> None:
    """Close a request. Any points that are `given` are for the attempt that counts."""
    if not text.strip():
        raise UserError("Write an answer for the student to read.")
    reply = Entry(
        identity=student.identity, kind=REGRADE, item=item, value=ANSWERED, comment=printable(text)
    )
    with transaction(grades.book):
        if not _is_open(grades, student.person, item):
            raise Overtaken("Somebody answered this request while you were writing.")
        if given and (whole := student.entry(MARK, FINAL)) and whole.value:
            raise UserError(
                "This student's whole grade was set by hand, so points for one item would not "
                "change it. Set the whole grade on their page, and answer with no points."
            )
        entries = [CheckedEntry(student, reply)]
        if given and (attempt := counted(grades.policy, grades.scored(student)).id):
            entries.append(entry_for(grades, student, attempt, item, given, ""))
        elif given:
            entries.append(mark(grades, student.id, item, given, ""))
        enter_on_site(grades, entries)


def _is_open(grades: AssignmentGrades, person: int, item: str) -> bool:
    requests = (each for student in grades.students(person) for each in regrades(student))
    return any(each.item == item and not each.answer for each in requests)
