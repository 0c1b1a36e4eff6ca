"""Finding each student on an LMS's sheet, by the same rules that join people in the gradebook."""

from collections import defaultdict
from dataclasses import dataclass

from ...intake.roster import Roster
from ..people.accounts import undisputed
from ..people.directory import NAMESAKE, SAME_ID, Directory, Matching, read_directory
from ..people.identity import LMS_SYSTEMS, of_roster
from ..people.matching import match
from ..people.students import Student
from ..store.attempts import Attempt
from .assignment_grades import AssignmentGrades

_SHEET_NUMBERS = 2**62  # No stored identity has such a number.


@dataclass(frozen=True)
class SheetRows:
    """Where an assignment's students stand on an LMS's sheet."""

    students: dict[str, Student]  # by the id of a row; a group is in each of its members' rows
    left_out: list[str]  # those who have no row that is surely theirs
    guessed: list[str]  # those who were found by name or number alone


def find_on_sheet(grades: AssignmentGrades, sheet: Roster, everyone: bool = False) -> SheetRows:
    """Match as if the sheet were one more roster, and store nothing.

    Students with no work and no entry are passed over, unless `everyone` is wanted.
    """
    directory = read_directory(grades.book)
    rows = dict(enumerate(of_roster(sheet, grades.number), _SHEET_NUMBERS))
    directory.add_roster(rows, [grades.number])
    directory.sheet = rows.keys()
    matching = match(directory, rows)
    row_of = {matching.person[number]: number for number in rows}
    # One who is known only from launches has on the sheet the name and address that those gave.
    likely = (each for each in undisputed(directory, matching) if each.second in rows)
    row_of |= {matching.person[each.first]: each.second for each in likely}
    in_doubt = _in_doubt(matching)
    claims: dict[int, list[Student]] = defaultdict(list)
    students = [
        student for student in grades.students() if everyone or student.attempts or student.entries
    ]
    guessed = set()
    for student in students:
        author = _author(grades, student, directory)
        for member in directory.teams.get(student.identity, [author]):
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


def ids_of_students(grades: AssignmentGrades) -> dict[str, list[tuple[str, str]]]:
    """List, by student, each (system, id) that their grade may be sent under: their own first."""
    directory = read_directory(grades.book)
    who = directory.identities
    matching = match(directory, ())
    members = defaultdict(list)
    in_doubt = _in_doubt(matching)
    for number, person in matching.person.items():
        members[person].append(number)
    # An id that has changed hands would take a leaver's grade to its new holder.
    listed = (*(directory.course_roster or ()), *(directory.classes[grades.number].roster or ()))
    newest_last = sorted(listed, key=lambda number: max(directory.lists[number]))
    holders = {_key(*each): matching.person[n] for n in newest_last for each in who[n].ids}
    found = {}
    for student in grades.students():
        author = _author(grades, student, directory)
        person = matching.person[author]
        numbers = [student.identity, *members[person]]
        if person in in_doubt:
            numbers = [n for n in numbers if matching.certain[n] == matching.certain[author]]
        ids = [each for number in numbers for each in who[number].ids]
        gone = {each[1] for each in ids if holders.get(_key(*each), person) != person}
        found[student.id] = [each for each in ids if each[1] not in gone]
    return found


def _key(system: str, value: str) -> tuple[str, str]:
    """Return what two ids must have in common to be the same.

    An id is the same whatever a roster's heading calls it, and as the name of a file.
    """
    return system if system in LMS_SYSTEMS else "", value


def _author(grades: AssignmentGrades, student: Student, directory: Directory) -> int:
    """Return who sent the work that counts, or the row's identity if a team or nobody did."""

    def sender_of(attempt: Attempt) -> int:
        return attempt.sent_by if attempt.holder == student.person else attempt.sender

    senders = set(map(sender_of, student.attempts))
    if len(senders) > 1 and (attempt := grades.counted(student).attempt):
        senders = {sender_of(attempt)}
    return min(senders - directory.teams.keys() - {student.team}, default=student.identity)


def _in_doubt(matching: Matching) -> set[int]:
    asked = (pair for kind, *pair in matching.questions if kind in (NAMESAKE, SAME_ID))
    return {matching.person[number] for pair in asked for number in pair}
