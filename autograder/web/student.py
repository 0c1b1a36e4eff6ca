"""The student's pages: assignments, uploads, receipts and feedback. Each shows only their own."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from operator import itemgetter

from flask import Blueprint, abort, request, send_file, url_for
from werkzeug import Response

from ..errors import UserError
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.attempt_times import TimedAttempt, in_order
from ..gradebook.grades.own_variant import variant_of
from ..gradebook.grades.publishing import last_feedback
from ..gradebook.grades.regrades import regrades
from ..gradebook.grades.scoring import latest
from ..gradebook.people.class_list import has_left
from ..gradebook.site import runs, uploads
from ..gradebook.store.assignments import numbers_by_name
from ..gradebook.store.attempts import Attempt, all_files
from ..gradebook.store.published import last_published
from ..gradebook.store.stored_files import get_code
from ..intake.limits import FILE_BYTES
from ..reading import reader
from ..rendering.as_text import verdict
from ..reports.feedback_page import section_of, stored_page
from ..reports.written_answers import Address, answer_parts
from ..workflows.grading.parts import parts_of
from ..workflows.marking.regrades import ask
from ..workflows.site import amend, hand_in, quizzes
from ..workflows.site.handouts import has_handout, own_handout
from ..workflows.site.warm_requests import expect_upload
from ..workflows.site.workspace.at_deadline import catch_up_for
from .downloads import send_own_file, send_part
from .form_files import chosen_contents
from .own_assignment import StudentAssignment, find_own, own_assignment
from .own_overview import attempt_rows, late_rules, quiz_view
from .pages import Page, act, at_field, go_to, hidden_number, render, tell, typed, within
from .site import book, grades_of, site, user
from .workspace.common import page_values

routes = Blueprint("student", __name__, url_prefix="/work")

_UPLOADS = "10/minute; 100/day"
_REQUESTS = "30/day"
_GUESSES = "6/minute; 30/hour"


def _attempt(own: StudentAssignment, attempt: int) -> tuple[int, TimedAttempt]:
    """Find an attempt of the student's and its number. One that is only offered comes last."""
    offered = [own.student.offered] if own.student.offered else []
    everything = replace(own.student, attempts=(*own.student.attempts, *offered))
    numbered = enumerate(in_order(everything, own.grades.policy.zone), 1)
    return next((each for each in numbered if each[1].attempt.id == attempt), None) or abort(404)


@routes.get("/")
def assignments() -> Page:
    shown = filter(None, map(find_own, reversed(numbers_by_name(book()))))
    everything = sorted(shown, key=lambda own: not (own.may_upload or own.may_start))
    left = has_left(book(), user().person)
    return render(
        "student/assignments.html",
        everything=everything,
        has_left=left,
        to_open=[] if left else _to_open(),
    )


def _to_open() -> list[tuple[datetime, AssignmentGrades]]:
    """List the assignments that are released, and wait for their opening time."""
    waiting = (each for each in map(grades_of, numbers_by_name(book())) if not each.state)
    timed = ((g.schedule.opens, g) for g in waiting if g.schedule.given and g.schedule.opens)
    return sorted(timed, key=itemgetter(0))


@routes.route("/<name>/", methods=["GET", "POST"])
def assignment(name: str) -> Page:
    own = own_assignment(name)
    response = act(
        start=partial(_start, own), upload=partial(_upload, own), remove=partial(_remove, own)
    )
    if response:
        return response
    if own.started and not own.may_upload:
        catch_up_for(own.grades, own.student.person)
        own = own_assignment(name)
    bundle = own.grades.setup.bundle
    if own.may_upload and site().allows("1/minute", "warm", bundle):
        reader.warm_up()
        expect_upload(book(), bundle)
    current = latest(own.grades.scored(own.student)).attempt if own.may_read else None
    return render(
        "student/assignment.html",
        **page_values(own.desk),
        own=own,
        limit=FILE_BYTES,
        has_handout=own.may_read and has_handout(own.grades, own.student),
        quiz=quiz_view(own),
        late_rules=late_rules(own),
        attempt_rows=attempt_rows(own),
        current=current,
        code=list(get_code(book(), current.work).files) if current and not current.status else [],
        answers=parts_of(own.grades, current).answers if current else {},
    )


def _start(own: StudentAssignment) -> None:
    if not own.grades.quiz:  # Its minutes were taken away since the page was loaded.
        return
    with at_field("code"):
        is_a_guess = own.grades.policy.code and own.may_start
        if is_a_guess and not site().allows(_GUESSES, "code", own.name, user().person):
            raise UserError(
                "You can try 6 codes a minute and 30 an hour, so that one was not looked at. "
                "Your time has not started. Ask staff for the code, wait, and try again."
            )
        quizzes.start(own.grades, own.student, typed("code"), own.time)


def _may_change(own: StudentAssignment) -> None:
    if own.student.has_left:
        raise UserError("You are not on the course's roster, so that was not taken. Ask its staff.")
    if own.grades.quiz and not own.may_upload:
        why = "Your time is over" if own.started else "You have not started this quiz"
        raise UserError(f"{why}, so that was not taken.")
    if not own.may_upload:
        raise UserError("This assignment is closed, so that was not taken. Ask for an extension.")
    if not site().allows(_UPLOADS, "upload", user().person):
        abort(429, "That was not taken: you may upload 10 times a minute, and 100 times a day.")


def _upload(own: StudentAssignment) -> Response:
    _may_change(own)
    files = chosen_contents("files")
    asked = typed("answering").split()
    answering = [each.name for each in own.grades.setup.questions if each.name in asked]
    with site().turn_to_upload(user().person):
        catch_up_for(own.grades, own.student.person)
        attempt = hand_in.hand_in(
            own.grades, own.student, user().identity, files, answering, own.time
        )
    if attempt in (each.id for each in (*own.student.attempts, own.student.offered) if each):
        tell("That upload is the same as this one, so it used none of your attempts.")
    return go_to(".receipt", name=own.name, attempt=attempt)


def _remove(own: StudentAssignment) -> Response:
    _may_change(own)
    part = (hidden_number("attempt"), typed("question"), hidden_number("position"))
    attempt = amend.remove_part(own.grades, own.student, user().identity, *part)
    if attempt in (each.id for each in own.student.attempts):
        tell("That was all that your late upload added, so this earlier attempt counts again.")
    return go_to(".receipt", name=own.name, attempt=attempt)


@routes.get("/<name>/handout.zip")
def handout(name: str) -> Page:
    own = own_assignment(name)
    own.require_reading()
    path = own_handout(own.grades, own.student) or abort(404)
    saved_as = f"{path.parent.name}.zip" if own.grades.setup.variants else path.name
    return send_file(path, as_attachment=True, download_name=saved_as)


@routes.route("/<name>/attempts/<int:attempt>/", methods=["GET", "POST"])
def receipt(name: str, attempt: int) -> Page:
    own = own_assignment(name)
    if uploads.is_taken_back(book(), own.grades.number, own.student.person, attempt):
        tell("That upload was taken back or replaced, and does not count. This is your work now.")
        return go_to(".assignment", name=name)
    number, timed = _attempt(own, attempt)
    waiting = own.may_read and runs.is_waiting(book(), attempt)
    is_slow = own.may_read and runs.is_slow(book(), attempt)
    if waiting and "poll" in request.args and not is_slow:
        return Response(status=204)

    def confirm() -> str:
        if timed.attempt.offered and not own.may_confirm:
            raise UserError("It is too late for that upload to count. Ask the course's staff.")
        amend.confirm(own.grades, own.student, timed.attempt)
        return "It is handed in."

    if response := act(confirm=confirm, take_back=partial(_take_back, own, timed.attempt)):
        return response
    setup = own.grades.setup
    result = uploads.public_result(book(), attempt)
    result = result.for_student() if result and own.may_read else None
    tested_on = uploads.public_variant(book(), attempt)
    hints = {each.name: each.hints for each in setup.spec.filled(setup.values(tested_on)).exercises}
    exercises = result.exercises if result and result.file else ()
    may_take_back = amend.may_take_back(own.student, timed.attempt)
    return render(
        "student/receipt.html",
        own=own,
        number=number,
        timed=timed,
        is_last=latest(own.grades.scored(own.student)).id == attempt,
        cost=own.cost(timed.time, attempt),
        may_take_back=may_take_back and (own.may_upload or timed.attempt.offered),
        files=list(all_files(book(), timed.attempt)) if own.may_read else [],
        waiting=waiting,
        is_slow=is_slow,
        result=result,
        sections=[section_of(each, hints=hints.get(each.name, ())) for each in exercises],
        verdict=verdict,
        variant=variant_of(book(), setup, own.student, timed.attempt),
        tested_on=tested_on,
        answers=answer_parts(book(), attempt, setup.questions, _address(name, attempt)),
    )


def _take_back(own: StudentAssignment, attempt: Attempt) -> Response:
    if not (attempt.offered or own.may_upload):
        raise UserError("This assignment is closed, so that upload stays. Ask the course's staff.")
    amend.take_back(own.grades, own.student, attempt)
    tell("That upload is taken back. Your work is as it was before it.")
    return go_to(".assignment", name=own.name)


def _address(name: str, attempt: int | None) -> Address:
    return lambda question, position: url_for(
        ".part", name=name, attempt=attempt, question=question, position=position
    )


@routes.get("/<name>/attempts/<int:attempt>/<int:place>")
def file(name: str, attempt: int, place: int) -> Page:
    own = own_assignment(name)
    own.require_reading()
    return send_own_file(_attempt(own, attempt)[1].attempt, place, for_marker=False)


@routes.get("/<name>/attempts/<int:attempt>/answers/<question>/<int:position>")
def part(name: str, attempt: int, question: str, position: int) -> Page:
    own = own_assignment(name)
    published = last_published(book(), own.grades.number, own.student.person).values()
    if not any(each.attempt == attempt for each in published):  # It may have been taken back since.
        own.require_reading()
        _attempt(own, attempt)
    return send_part(attempt, question, position)


@routes.route("/<name>/feedback", methods=["GET", "POST"])
def feedback(name: str) -> Page:
    own = own_assignment(name)
    seen = last_feedback(own.grades, own.student) or abort(404)

    def request_regrade() -> str:
        if not site().allows(_REQUESTS, "regrade", user().person):
            abort(429, "You have made 30 requests today. Wait until tomorrow.")
        ask(own.grades, own.student, typed("item"), typed("reason"))
        return "Your request is with the instructor. The answer will stand on this page."

    requests = regrades(own.student)
    answers = {each.item: each.answer for each in requests if each.answer}
    page = within("student/feedback.html", own=own, regrades=requests, regrade_answers=answers)
    address = _address(name, seen.attempt)
    return act(regrade=request_regrade) or stored_page(own.grades, seen, page, address)
