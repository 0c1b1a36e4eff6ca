"""What the tests of publishing share: the students' view, and ways to move a grade."""

import re

from office import AREA, DICE

from autograder.gradebook.grades.publishing import last_feedback
from autograder.gradebook.people.students import read_students
from autograder.workflows.grading.opened import opened

RIGHT = AREA + DICE
PAST = "2020-03-01 12:00:00"


def feedback(office, name="mini"):
    """The feedback that each student who has any would read on the site."""
    with opened(name, office.out, office.root) as grades:
        everyone = read_students(grades.book, grades.number)
        found = {student.id: last_feedback(grades, student) for student in everyone}
    return {student: own for student, own in found.items() if own}


def seen(office, name="mini"):
    return {student: own.grade.final for student, own in feedback(office, name).items()}


def last_change(office):
    return office.sql("SELECT max(id) FROM changes")[0][0]


def history_by_id(office, *arguments):
    """The history, with each "Ben Moss (ben)" that begins a line cut down to the id."""

    def ids(line):
        return "  " + ", ".join(re.findall(r"\(([^()]+)\)", line[1]))

    return re.sub(r"(?m)^  ([^:\n]*\))(?=: )", ids, office.run("history", *arguments))


def state(office):
    rows = office.sql("SELECT state FROM states JOIN standing_changes c ON c.id = change")
    return rows[-1][0] if rows else ""


def lose_results(office):
    """Leave the class as a grading leaves it that was stopped before anyone's result."""
    office.sql("DELETE FROM results", "UPDATE assignments SET basis = ''")


def forgive_any_area(office):
    """Mend the hidden test of `area`, so that Ben's perimeter passes it, and earns 3 more."""
    comparison = "check.agrees(student.area, lambda width, height: width * height, cases)"
    office.edit("test_hidden.py", comparison, "check.that(student.area(*cases[0]) > 0, 'No.')")
