"""The instructor's page of unpublished changes, and of the grades that are held back."""

from functools import partial

from flask import Blueprint, abort, request

from ..errors import UserError
from ..gradebook.grades import unsettled
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.people.students import Student
from ..gradebook.store.changes import SITE
from ..text import count
from ..workflows.grading.term import counts
from ..workflows.marking import marks, settle
from ..workflows.marking.on_site import enter_on_site
from ..workflows.site import publish
from .pages import Page, act, hidden_number, render, typed
from .site import grades_of

routes = Blueprint("publishing", __name__, url_prefix="/course/<name>/publish")

_MOST_ROWS = 300


def publish_now(grades: AssignmentGrades) -> str:
    outcome = publish.publish(grades, SITE, typed("seen"), early="early" in request.form)
    held = outcome.found.held
    more = [f"Held back, as unsettled: {count(held, 'grade')}."] if held else []
    return " ".join([*outcome.said, *more])


def _student(grades: AssignmentGrades) -> Student:
    return next(iter(grades.students(hidden_number("person"))), None) or abort(400)


def _settle(grades: AssignmentGrades) -> str:
    """Settle one doubt for the students whom the page listed, and not for any who came since."""
    people = (int(each) for each in typed("people").split() if each.isdecimal())
    students = [student for person in people for student in grades.students(person)]
    entries = settle.settling(grades, typed("way"), students)
    if not enter_on_site(grades, entries):
        return "That was settled already, so nothing changed."
    done = f"That is done for {count(len({each.student.person for each in entries}), 'student')}."
    return " ".join([done, *dict.fromkeys(each.remark for each in entries if each.remark)])


def _enter_time(grades: AssignmentGrades) -> str:
    student = _student(grades)
    time = typed("time").replace("T", " ")
    if unsettled.LATE not in unsettled.doubts(grades, student, grades.scored(student)):
        raise UserError(f"That time is not saved, as this was settled for {student} meanwhile.")
    number = grades.counted(student).place + 1
    enter_on_site(grades, [marks.received(grades, student.id, time, "", attempt=number)])
    return f"The time of {student} is saved."


def _choose_variant(grades: AssignmentGrades) -> str:
    student = _student(grades)
    entry = settle.variant_choice(grades, student, typed("variant"))
    enter_on_site(grades, [entry])
    return " ".join(filter(None, [f"The variant of {student} is saved.", entry.remark]))


@routes.route("", methods=["GET", "POST"])
def changes(name: str) -> Page:
    grades = grades_of(name)
    actions = {
        "publish": publish_now,
        "settle": _settle,
        "time": _enter_time,
        "variant": _choose_variant,
    }
    if response := act(**{key: partial(action, grades) for key, action in actions.items()}):
        return response
    found = publish.preview(grades)
    # Those who have a grade already come first, since theirs is what could surprise.
    ordered = sorted(found.changes, key=lambda each: (each.before is None, each.old == each.new))
    shown = ordered if "all" in request.args else ordered[:_MOST_ROWS]
    return render(
        "course/publish.html",
        name=name,
        grades=grades,
        found=found,
        has_begun=counts(grades),
        yet_to_sit=publish.yet_to_sit(grades, found),
        rows=[(change, publish.why(grades, change)) for change in shown],
        reasons=unsettled.REASONS,
        ways=settle.WAYS,
    )
