"""What every change of teams does, whoever asks for it."""

from collections.abc import Sequence

from ....gradebook.grades.assignment_grades import AssignmentGrades
from ....gradebook.people.persons import update_people
from ....gradebook.people.seats import add_team, renew_code
from ....gradebook.people.students import Student
from ....gradebook.site.drafts import REFUSED, REPLACED, Drafts, identities_of
from ....gradebook.store.changes import record
from ....gradebook.store.database import now
from ....gradebook.store.entries import Seat
from ....gradebook.store.variants import keep_team_variant

Move = tuple[Student, int | None]
"""A student, and the team that they go to."""


def own_drafts(grades: AssignmentGrades, student: Student) -> Drafts:
    return Drafts(grades.book, grades.setup.name, identities_of(grades.book, student.person))


def found_team(
    grades: AssignmentGrades, founder: Student, name: str = "", with_code: bool = False
) -> int:
    """Store a new team, whose draft begins as a copy of its founder's own."""
    team = add_team(grades.book, grades.number, name, with_code)
    drafts = own_drafts(grades, founder)
    last = {edit.key: edit for edit in drafts.edits() if edit.origin != REFUSED}
    for edit in sorted(last.values(), key=lambda edit: edit.id):
        if (text := drafts.text_of(edit)) is not None:
            # It keeps its time, which says whether it was written by the deadline.
            drafts.add(
                owner=team,
                author=edit.author,
                at=edit.at,
                origin=edit.origin,
                key=edit.key,
                text=text,
            )
    return team


def wrote_it_alone(grades: AssignmentGrades, student: Student) -> bool:
    """Tell whether a student is the last of their team, and nobody else wrote in its draft."""
    if student.mates or not student.team:
        return False
    own = identities_of(grades.book, student.person)
    edits = Drafts(grades.book, grades.setup.name, [student.team]).edits()
    return bool(edits) and all(edit.author in own for edit in edits)


def take_draft_along(grades: AssignmentGrades, student: Student) -> None:
    """Make a team's draft a student's own. Their old one stays among the earlier drafts."""
    assert student.team
    drafts = own_drafts(grades, student)
    old = drafts.read()
    new = Drafts(grades.book, grades.setup.name, [student.team]).read()
    time = now()
    for key in sorted(old.keys() | new.keys()):
        if old.get(key) != new.get(key):
            drafts.add(
                owner=student.identity,
                author=student.identity,
                at=time,
                origin=REPLACED,
                key=key,
                text=new.get(key),
            )


def seat(grades: AssignmentGrades, moves: Sequence[Move], origin: str, by_staff: bool) -> int:
    """Record the moves as one change, and return its number. Call it inside a transaction."""
    book = grades.book
    seats = [Seat(identity=each.identity, team=team, by_staff=by_staff) for each, team in moves]
    change = record(book, grades.number, seats, origin, author="" if by_staff else "the student")
    for team in {student.team for student, _ in moves if student.team}:
        renew_code(book, team)  # Whoever has left knows the old one.
    for team in {team for _, team in moves if team}:
        keep_team_variant(book, grades.setup.name, team)
    update_people(book)
    return change
