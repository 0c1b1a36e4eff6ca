"""Finding each student on an LMS's sheet, by the same rules that join people in the gradebook."""

from collections import defaultdict
from dataclasses import dataclass

from ...intake.roster import Roster
from ..people.identity import Identity, of_roster
from ..people.matching import NAMESAKE, SAME_ID, Matching, match
from ..people.persons import read_evidence
from ..people.students import Student
from .assignment_grades import AssignmentGrades
from .scoring import counted


@dataclass(frozen=True)
class SheetRows:
    """`students` is by the id of a sheet's row; a group stands in each of its members' rows.

    `left_out` have no row that is surely theirs, and `guessed` were found by name or number alone.
    """

    students: dict[str, Student]
    left_out: list[str]
    guessed: list[str]


def find_on_sheet(grades: AssignmentGrades, sheet: Roster, everyone: bool = False) -> SheetRows:
    """Match as if the sheet were one more roster, and store nothing.

    Students with no work and no entry are passed over, unless `everyone` is wanted.
    """
    evidence = read_evidence(grades.book)
    newest_list = 1 + max((n for lists in evidence.lists.values() for n in lists), default=0)
    rows = dict(enumerate(of_roster(sheet, grades.number), max(evidence.identities, default=0) + 1))
    for number, identity in rows.items():
        evidence.identities[number] = identity
        evidence.lists[number] = {newest_list}
        evidence.assignments[number] = {grades.number}
    evidence.sheet = set(rows)
    matching = match(evidence)
    row_of = {matching.person[number]: number for number in rows}
    in_doubt = _in_doubt(matching)
    claims: dict[int, list[Student]] = defaultdict(list)
    students = [
        student for student in grades.students() if everyone or student.attempts or student.entries
    ]
    guessed = set()
    for student in students:
        author = _author(grades, student, matching)
        for member in matching.groups.get(student.identity, [author]):
            person = matching.person[member]
            # The sheet may show that the work was joined to a namesake's row.
            whole = member != author or person == matching.person[student.identity]
            if (row := row_of.get(person)) and whole:
                certain = matching.certain[member] == matching.certain[row]
                if certain or person not in in_doubt:
                    claims[row].append(student)
                    guessed.update([] if certain else [student.id])
    found = {rows[row].id: each[0] for row, each in claims.items() if len(each) == 1}
    placed = {student.id for student in found.values()}
    left_out = [student.id for student in students if student.id not in placed]
    return SheetRows(found, left_out, sorted(guessed & placed))


def identities_of_students(grades: AssignmentGrades) -> dict[str, list[Identity]]:
    """List, by student, the identities that their grade may be sent under: their own first."""
    evidence = read_evidence(grades.book)
    matching = match(evidence)
    members = defaultdict(list)
    in_doubt = _in_doubt(matching)
    for number, person in matching.person.items():
        members[person].append(number)
    found = {}
    for student in grades.students():
        author = _author(grades, student, matching)
        numbers = [student.identity, *members[matching.person[author]]]
        if matching.person[author] in in_doubt:
            numbers = [n for n in numbers if matching.certain[n] == matching.certain[author]]
        found[student.id] = [evidence.identities[number] for number in numbers]
    return found


def _author(grades: AssignmentGrades, student: Student, matching: Matching) -> int:
    """Return who sent the work that counts, or the row's identity if a group or nobody did."""
    senders = {attempt.sender for attempt in student.attempts}
    if len(senders) > 1 and (attempt := counted(grades.policy, grades.scored(student)).attempt):
        senders = {attempt.sender}
    return next((sender for sender in senders if sender not in matching.groups), student.identity)


def _in_doubt(matching: Matching) -> set[int]:
    asked = (pair for kind, *pair in matching.questions if kind in (NAMESAKE, SAME_ID))
    return {matching.person[number] for pair in asked for number in pair}
