"""A student starts, joins or leaves a team, always by their own act."""

import re
from dataclasses import replace
from datetime import datetime

from ....errors import UserError
from ....gradebook.grades.assignment_grades import AssignmentGrades
from ....gradebook.grades.late_policy import due
from ....gradebook.people.class_list import as_student, has_left
from ....gradebook.people.seats import formed_teams
from ....gradebook.people.students import Student
from ....gradebook.people.teams import has_uploaded, people_behind
from ....gradebook.store.changes import SITE
from ....gradebook.store.database import transaction
from ....gradebook.store.entries import QuizStart, Seat
from ....gradebook.store.states import OPEN
from ..handouts import own_handout
from .seating import found_team, seat, take_draft_along, wrote_it_alone

_ASK = "Only the course's staff can change that now."


def why_fixed(grades: AssignmentGrades, student: Student, time: datetime) -> str:
    """Say why a student can no longer change their team, or return ""."""
    last = student.last(Seat)
    if student.team and not student.is_seated:
        return "Your team is the one that you handed in with."
    if student.team and last and last.by_staff:
        return "The course's staff put you into this team."
    if grades.policy.team_size < 2 or student.has_left:
        return "Students do not choose teams for this assignment."
    subject = "Your team has" if student.team else "You have"
    return _why_begun(grades, student, subject) or _why_late(grades, time)


def has_room(grades: AssignmentGrades, team: int) -> bool:
    """Tell whether one more can join. A member who has left the course takes no place."""
    members = people_behind(grades.book, team)
    return sum(not has_left(grades.book, each) for each in members) < grades.policy.team_size


def _why_begun(grades: AssignmentGrades, student: Student, subject: str) -> str:
    if student.attempts or has_uploaded(grades.book, grades.number, student.person):
        return f"{subject} handed in."
    if student.last(QuizStart) or any(mate.started for mate in student.mates):
        return f"{subject} started the quiz."
    return ""


def _why_late(grades: AssignmentGrades, time: datetime) -> str:
    """It is the class's deadline that counts, since a team has its members' latest extension."""
    deadline = due(grades.policy, "")
    if deadline and time > deadline:
        return "The class's deadline has passed."
    return "" if grades.schedule.state(time) == OPEN else "The assignment is closed."


def _free_student(grades: AssignmentGrades, person: int, time: datetime) -> Student:
    """Read a student inside the transaction, and refuse one whose team is fixed."""
    student = as_student(grades.book, grades.number, person)
    assert student
    if reason := why_fixed(replace(grades), student, time):
        raise UserError(f"Nothing has changed. {reason} {_ASK}")
    return student


def start(grades: AssignmentGrades, person: int, time: datetime) -> str:
    with transaction(grades.book):
        student = _free_student(grades, person, time)
        if student.team:
            return "You are in a team already."
        own_handout(grades, student)  # One who has no variant yet gets the team's now.
        team = found_team(grades, student, with_code=True)
        seat(grades, [(student, team)], SITE, by_staff=False)
    return "You have started a team. Pass its code on to those who are to join you."


def join(grades: AssignmentGrades, person: int, typed: str, time: datetime) -> str:
    book = grades.book
    code = re.sub(r"[\W_]", "", typed).upper()
    with transaction(book):
        student = _free_student(grades, person, time)
        teams = formed_teams(book, grades.number).values()
        team = next((each for each in teams if code and each.code == code), None)
        members = people_behind(book, team.identity) if team else []
        if not (team and members):
            raise UserError(
                "No team of this assignment has that code. Ask a member for it again: "
                "a code changes whenever somebody leaves."
            )
        if student.team == team.identity:
            return "You are in that team already."
        if student.team:
            raise UserError("You are in a team already. Leave it before you join another.")
        member = as_student(book, grades.number, members[0])
        assert member
        if reason := _why_begun(grades, member, "That team has"):
            raise UserError(f"You have not joined. {reason} {_ASK}")
        if not has_room(grades, team.identity):
            raise UserError(f"That team is full: it may have {grades.policy.team_size} members.")
        seat(grades, [(student, team.identity)], SITE, by_staff=False)
    return f"You have joined {team.name}."


def leave(grades: AssignmentGrades, person: int, team: int, time: datetime) -> str:
    """Leave `team`, which is the one that the student's page showed."""
    with transaction(grades.book):
        student = _free_student(grades, person, time)
        if student.team != team:
            return "You had left that team already."
        if wrote_it_alone(grades, student):
            take_draft_along(grades, student)
        seat(grades, [(student, None)], SITE, by_staff=False)
    return "You have left the team."
