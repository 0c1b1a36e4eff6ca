"""How many more times a student may hand in on the site, under `max_attempts`."""

from ...errors import UserError
from ...text import count
from ..people.students import Student
from ..store.database import single
from .assignment_grades import AssignmentGrades

# One that was taken back counts, since its student has seen its public tests.
_USED = """SELECT count(*) FROM owners o
    CROSS JOIN attempts a ON (a.assignment, a.sender) = (o.assignment, o.identity)
    CROSS JOIN uploads u ON u.attempt = a.id
    WHERE (o.assignment, o.person) = (?, ?) AND NOT automatic AND NOT is_removal"""


def attempts_left(grades: AssignmentGrades, student: Student) -> int | None:
    """Return None where there is no limit. A team has what its member with the fewest has."""
    most = grades.policy.max_attempts
    if most is None:
        return None
    people = (student.person, *(mate.person for mate in student.mates))
    used: int = max(single(grades.book, _USED, grades.number, person) for person in people)
    return max(most - used, 0)


def attempts_sentence(grades: AssignmentGrades, student: Student) -> str:
    left = attempts_left(grades, student)
    if left is None:
        return ""
    who = "Your team has" if student.mates else "You have"
    if not left:
        return f"{who} no attempts left."
    return f"{who} {left} of {count(grades.policy.max_attempts or 0, 'attempt')} left."


def require_an_attempt(grades: AssignmentGrades, student: Student) -> None:
    if attempts_left(grades, student) == 0:
        raise UserError(
            f"That was not handed in. {attempts_sentence(grades, student)} "
            "The work that you handed in before stands."
        )
