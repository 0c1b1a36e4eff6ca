"""An assignment's teams as they stand, for staff."""

from collections import defaultdict
from dataclasses import dataclass, replace

from ....gradebook.grades.assignment_grades import AssignmentGrades
from ....gradebook.people.class_list import members
from ....gradebook.people.seats import FormerMember, formed_teams, former_members
from ....gradebook.people.students import Student, read_students


@dataclass(frozen=True)
class Team:
    identity: int
    name: str
    members: list[Student]
    former: list[FormerMember]
    is_formed: bool  # False for one that a download shows

    @property
    def attempts(self) -> int:
        return len(self.members[0].attempts)


def everyone(grades: AssignmentGrades) -> dict[int, Student]:
    """Give, by person, the course's students and any other whom the assignment has a row for."""
    known = {each.person: each for each in read_students(grades.book, grades.number)}
    found = {person: each for person, each in known.items() if each.has_row or each.team}
    for member in members(grades.book):
        new = Student(person=member.person, id=member.id, identity=member.identity)
        found.setdefault(member.person, known.get(member.person) or replace(new, name=member.name))
    return found


def teams_of(grades: AssignmentGrades, students: dict[int, Student]) -> list[Team]:
    """List the teams that have members, oldest first."""
    formed = formed_teams(grades.book, grades.number)
    by_team = defaultdict(list)
    for student in students.values():
        if student.team:
            by_team[student.team].append(student)
    return [
        Team(
            identity=team,
            name=formed[team].name if team in formed else f"The group of {own[0].id}",
            members=own,
            former=former_members(grades.book, grades.number, team) if team in formed else [],
            is_formed=team in formed,
        )
        for team, own in sorted(by_team.items())
    ]


def without_team(students: dict[int, Student]) -> list[Student]:
    alone = (each for each in students.values() if not (each.team or each.has_left))
    return sorted(alone, key=lambda student: student.id)
