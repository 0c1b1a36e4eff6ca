"""Finding the student of each row of a sheet that staff made, by all that the row says of them."""

from collections import defaultdict
from dataclasses import replace

from ...errors import UserError
from ...intake.roster import RosterRow
from ...intake.submission import EMAIL
from ..people.class_list import has_left, members
from ..people.identity import LMS_SYSTEMS, OF_ONE_ASSIGNMENT, Identity
from ..people.names import name_keys, share_a_word
from ..people.students import Student, students_called
from .assignment_grades import AssignmentGrades


def whole_class(grades: AssignmentGrades) -> list[Student]:
    """List those who have a row, and the course's students who have none yet, in order of id."""
    students = {student.person: student for student in grades.students()}
    for member in members(grades.book):
        new = Student(
            person=member.person, id=member.id, identity=member.identity, name=member.name
        )
        students.setdefault(member.person, new)
    return sorted(students.values(), key=lambda student: student.id)


class SheetStudents:
    """Finds the student of each row of a sheet.

    A mistyped id may be another student's, so a row's ids and its name must agree.
    """

    def __init__(self, grades: AssignmentGrades) -> None:
        self._grades = grades
        self._by_name = defaultdict[str, dict[int, Student]](dict)
        for student in whole_class(grades):
            for key in name_keys(student.name):
                self._by_name[key][student.person] = student

    def find(self, row: RosterRow) -> tuple[Student, bool]:
        """Return the row's student, and whether only their name showed it."""
        # Moodle's number for a participant holds in one of its assignments alone.
        ids = [each for each in row.ids if each[0] not in OF_ONE_ASSIGNMENT]
        holders = {each: found for each in ids if (found := self._holders(*each))}
        if holders:
            student = self._by_ids(row, holders)
            if not student.page:  # Only other assignments know of them.
                student = replace(student, has_left=has_left(self._grades.book, student.person))
            return student, False
        # A lone column that is headed "student" may hold names.
        name = row.name if not ids else ids[0][1] if len(ids) == 1 and not row.name else ""
        named = list(self._named(name).values())
        if len(named) == 1:
            return named[0], True
        if named:
            raise UserError(f"{name!r} could be {_either(named)}. Give their id.")
        like = list(self._named(row.name).values())
        advice = f"Did you mean {_either(like)}?" if like else "Correct it, or remove the row."
        raise UserError(f"the course has no student {(ids[0][1] if ids else name)!r}. {advice}")

    def _holders(self, system: str, value: str) -> dict[int, Student]:
        """An LMS's number can be another student's id, so it counts only as that LMS's."""
        text = Identity(ids=((system, value),)).label if system in LMS_SYSTEMS else value
        found = students_called(self._grades.book, self._grades.number, text)
        return {student.person: student for student in found}

    def _named(self, name: str) -> dict[int, Student]:
        keys = sorted(name_keys(name))
        return {p: each for key in keys for p, each in self._by_name.get(key, {}).items()}

    def _by_ids(
        self, row: RosterRow, holders: dict[tuple[str, str], dict[int, Student]]
    ) -> Student:
        everyone = {p: each for found in holders.values() for p, each in found.items()}
        agreed = [s for p, s in everyone.items() if all(p in found for found in holders.values())]
        written = " and ".join(repr(value) for _, value in holders)
        if len(agreed) != 1:
            choices = _either(agreed or list(everyone.values()))
            raise UserError(f"{written} could be {choices}. Give an id that only one of them has.")
        (student,) = agreed
        is_confirmed = len(holders) > 1 or any(system == EMAIL for system, _ in holders)
        if row.name and student.name and not is_confirmed and self._is_another(row.name, student):
            raise UserError(
                f"{written} is the id of {student.name}, but the row says {row.name}. Correct one."
            )
        return student

    def _is_another(self, name: str, student: Student) -> bool:
        if name_keys(name) & name_keys(student.name):
            return False
        return bool(self._named(name)) or not share_a_word(name, student.name)


def _either(students: list[Student]) -> str:
    return " or ".join(sorted(map(str, students)))
