"""The student's pages: assignments, uploads, receipts and feedback. Each shows only their own."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from flask import Blueprint, abort, request, send_file
from werkzeug import Response

from ..course.release import DIST
from ..errors import UserError
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.attempt_times import TimedAttempt, in_order
from ..gradebook.grades.late_policy import Policy, due, judge
from ..gradebook.people.students import Student, read_students
from ..gradebook.site import states, uploads
from ..gradebook.store.assignments import get_setup, numbers_by_name
from ..gradebook.store.attempts import whole_work
from ..gradebook.store.entries import EXTENSION
from ..intake.limits import FILE_BYTES
from ..rendering.as_text import verdict
from ..reports.feedback_page import section_of, student_page
from ..reports.written_answers import answer_parts
from ..workflows.marking import regrades
from ..workflows.site import access
from ..workflows.site.hand_in import hand_in
from ..workflows.site.job_runner import release_root
from .pages import Page, act, chosen_files, file_names, go_to, render, send_own_file, typed, within
from .site import arrived, book, grades_of, site, user

routes = Blueprint("student", __name__, url_prefix="/work")

_UPLOADS = "10/minute; 100/day"
_REQUESTS = "30/day"


@dataclass(frozen=True)
class StudentAssignment:
    """One assignment as it stands for the student, at the `time` of their request.

    While the policy cannot be read, `grades` has a blank one, so that uploads still come in.
    """

    grades: AssignmentGrades
    student: Student
    time: datetime
    has_policy: bool

    @property
    def name(self) -> str:
        return self.grades.setup.name

    @property
    def may_upload(self) -> bool:
        may_be_extended = not self.has_policy and self.student.entry(EXTENSION) is not None
        return may_be_extended or access.may_upload(self.grades, self.student, self.time)

    @property
    def may_see_results(self) -> bool:
        allowed = self.has_policy and access.may_see_results(self.grades, self.student, self.time)
        return allowed and self.student.has_row

    @property
    def deadline(self) -> datetime | None:
        return due(self.grades.policy, "")

    @property
    def extended(self) -> datetime | None:
        return access.extended_until(self.grades, self.student)

    @property
    def attempts(self) -> list[TimedAttempt]:
        return in_order(self.student, self.grades.policy.zone)

    def lateness(self, time: datetime | None) -> str:
        extension = self.student.entry(EXTENSION)
        late = judge(self.grades.policy, time, None, extension.value if extension else "")
        if late.percent and self.grades.policy.term.slip_days:
            return f"{late.sentence} Any slip days that you have left will lessen that."
        return late.sentence


def _own(name: str) -> StudentAssignment:
    number = numbers_by_name(book()).get(name)
    person = user().person
    if number is None or not states.state_of(book(), number):
        abort(404)
    assert person and user().identity
    stranger = Student(person, user().name, user().identity or 0)
    student = next(iter(read_students(book(), number, person)), stranger)
    try:
        return StudentAssignment(
            grades=grades_of(name), student=student, time=arrived(), has_policy=True
        )
    except UserError:
        setup = get_setup(book(), name)
        grades = AssignmentGrades(
            book=book(),
            out=site().out,
            course=site().course,
            number=number,
            setup=setup,
            policy=Policy(),
        )
        return StudentAssignment(grades=grades, student=student, time=arrived(), has_policy=False)


def _attempt(own: StudentAssignment, attempt: int) -> tuple[int, TimedAttempt]:
    numbered = enumerate(own.attempts, 1)
    return next((each for each in numbered if each[1].attempt.id == attempt), None) or abort(404)


@routes.get("/")
def assignments() -> Page:
    shown = (name for name, n in numbers_by_name(book()).items() if states.state_of(book(), n))
    everything = sorted(map(_own, reversed(list(shown))), key=lambda own: not own.may_upload)
    return render("student/assignments.html", everything=everything)


@routes.route("/<name>/", methods=["GET", "POST"])
def assignment(name: str) -> Page:
    own = _own(name)
    if response := act(upload=lambda: _upload(own)):
        return response
    if own.may_upload:
        site().checker.warm(book(), own.grades.setup.bundle)
    return render(
        "student/assignment.html", own=own, limit=FILE_BYTES, has_handout=bool(_handout(own))
    )


def _upload(own: StudentAssignment) -> Response:
    if not own.may_upload:
        raise UserError("This assignment is closed, so that was not taken. Ask for an extension.")
    if not site().allows(_UPLOADS, "upload", user().person):
        abort(429, "That was not taken: you may upload 10 times a minute, and 100 times a day.")
    files = [(file.filename or "", file.read()) for file in chosen_files("files")]
    asked = typed("answering").split()
    answering = [each.name for each in own.grades.setup.questions if each.name in asked]
    sender = replace(own.student, identity=user().identity or 0)
    attempt = hand_in(own.grades, sender, files, answering, own.time)
    site().checker.wake()
    return go_to(".receipt", name=own.name, attempt=attempt)


def _handout(own: StudentAssignment) -> Path | None:
    """Find the released zip, which may still have a name that the assignment once had."""
    folder = release_root(site().course, site().out) / DIST
    paths = (folder / f"{name}.zip" for name in (own.name, *own.grades.setup.former_names[::-1]))
    return next((path for path in paths if path.is_file()), None)


@routes.get("/<name>/handout.zip")
def handout(name: str) -> Page:
    return send_file(_handout(_own(name)) or abort(404), as_attachment=True)


@routes.get("/<name>/attempts/<int:attempt>/")
def receipt(name: str, attempt: int) -> Page:
    own = _own(name)
    (number, timed) = _attempt(own, attempt)
    setup = own.grades.setup
    waiting = uploads.is_waiting(book(), attempt)
    if waiting and "poll" in request.args:
        return Response(status=204)
    result = uploads.public_result(book(), attempt)
    work = whole_work(book(), timed.attempt)
    result = result and result.for_student()
    hints = {exercise.name: exercise.hints for exercise in setup.spec.exercises}
    exercises = result.exercises if result and result.file else ()
    return render(
        "student/receipt.html",
        own=own,
        number=number,
        timed=timed,
        files=file_names(work),
        waiting=waiting,
        result=result,
        sections=[section_of(each, hints=hints.get(each.name, ())) for each in exercises],
        verdict=verdict,
        answers=answer_parts(setup.questions, work),
    )


@routes.get("/<name>/attempts/<int:attempt>/<int:place>")
def file(name: str, attempt: int, place: int) -> Page:
    _, timed = _attempt(_own(name), attempt)
    return send_own_file(whole_work(book(), timed.attempt), place)


@routes.route("/<name>/feedback", methods=["GET", "POST"])
def feedback(name: str) -> Page:
    own = _own(name)
    if not own.may_see_results:
        abort(404)

    def ask() -> str:
        if not site().allows(_REQUESTS, "regrade", user().person):
            abort(429, "You have made 30 requests today. Wait until tomorrow.")
        regrades.ask(own.grades, own.student, typed("item"), typed("reason"))
        return (
            "Your request is with the instructor. The answer will stand at the foot of this page."
        )

    page = within("student/feedback.html", own=own, regrades=regrades.regrades(own.student))
    return act(regrade=ask) or student_page(own.grades, own.grades.row(own.student), page)
