"""What staff do in a random term to mark, to publish, and to take either back."""

import re

from term_actions import action
from term_course import NAME, WHY
from term_model import CLOSED, OPEN, PUBLISHED, WITHDRAWN, Change, Extension
from term_site import COURSE, HISTORY, REFUSED, REQUESTS, forms


def mark_on_the_site(term, person):
    points = term.new_points()
    response = term.marker.mark(term.marker.get(term.marking_pages()[person]), points=points)
    assert response.status_code == 200, response.text
    term.record(mark=term.model.new_mark(person, term.model.counted(person), points))


def with_work(term):
    return [each for each in term.model.known if term.model.readable(each)]


@action(4, lambda term: [None] * any(map(term.model.waits_for_a_mark, with_work(term))))
def mark_all_that_waits(term, _):
    for person in with_work(term):
        if term.model.waits_for_a_mark(person):
            mark_on_the_site(term, person)


@action(3, with_work)
def mark_one_answer(term, person):
    mark_on_the_site(term, person)


def members_of_a_team(term):
    model = term.model
    members = [each for each in with_work(term) if model.counted(each).owners == model.pair]
    return [] if model.is_policy_broken else members


@action(1.5, members_of_a_team)
def mark_one_member_alone(term, person):
    points = term.new_points()
    term.office.run("mark", NAME, person.email, WHY, points, "--alone")
    term.record(mark=term.model.new_mark(person, term.model.counted(person), points, alone=True))


@action(1, lambda term: [] if term.model.entries("extension") else term.model.enrolled)
def extend(term, person):
    if alone := term.uses_a_command():
        term.office.run("extend", NAME, person.email, "30d", "--alone")
    else:
        term.instructor.do(COURSE, "extend", student=person.email, until="30d")
    term.record(extension=Extension(person, alone))


@action(6, lambda term: term.model.open_requests())
def answer_a_request(term, request):
    model = term.model
    cards = term.instructor.page(REQUESTS).split("<section")
    (form,) = forms(next(card for card in cards if request.reason in card), "answer")
    seen = model.published().get(request.person)
    attempt = seen.attempt if seen else None
    can_mark = attempt in model.attempts_of(request.person) and attempt.is_readable
    mark = None
    if request.item == WHY and can_mark and term.random.random() < 0.7:
        mark = model.new_mark(request.person, attempt, term.new_points())
    points = mark.points if mark else ""
    response = term.instructor.post(REQUESTS, **form, answer="We looked again.", points=points)
    assert response.status_code == 200, response.text
    change = term.record(answers=request, mark=mark)
    change.gives = model.regraded(request)
    return "with points" if mark else ""


@action(1, lambda term: [None] * (term.model.state == OPEN))
def close(term, _):
    if term.uses_a_command():
        term.office.run("close", NAME)
    else:
        term.instructor.do(COURSE, "close")
    term.record(state=CLOSED)


@action(5, lambda term: [None] * (term.model.state != OPEN and not term.model.is_policy_broken))
def open_again(term, _):
    if term.model.round:
        assert term.instructor.post(COURSE, "open").status_code == REFUSED
    term.instructor.do(COURSE, "open", again="on")
    term.model.grade_the_class()
    term.check_what_students_see()
    term.settle()
    term.record(state=OPEN)


@action(4)
def publish(term, _):
    model = term.model
    if term.uses_a_command():
        term.office.run("publish", NAME, status=None)
    else:
        buttons = forms(term.instructor.page(f"{COURSE}publish"), "publish")
        term.instructor.do(
            f"{COURSE}publish", "publish", seen=buttons[0]["seen"] if buttons else ""
        )
    numbers = term.new_changes()
    if model.state == OPEN:
        model.changes.append(Change(numbers.pop(0), state=CLOSED))
    before = totals(model.published())
    given = model.publication()
    if not numbers:
        assert totals(model.published() | given) == before, "Nothing new was published."
        return "nothing new"
    (number,) = numbers
    model.publish(number, given)
    return "some held back" if len(given) < len(model.known) else "everyone"


def totals(grades):
    return {person: (grade.total, grade.answer) for person, grade in grades.items() if grade}


@action(4, lambda term: [None] * any(map(term.model.waits_for_a_mark, with_work(term))))
def mark_all_and_publish(term, _):
    mark_all_that_waits.play(term, None)
    term.check_what_students_see()
    return publish.play(term, None)


@action(0.7, lambda term: [None] * bool(term.model.published()))
def withdraw(term, _):
    if term.uses_a_command():
        term.office.run("publish", NAME, "--withdraw")
    else:
        term.instructor.do(COURSE, "withdraw")
    term.record(state=WITHDRAWN)


def undo(term, change):
    if term.uses_a_command():
        term.office.run("undo", NAME, change.number)
    else:
        term.instructor.do(HISTORY, "undo", change=change.number)
    term.new_changes()
    term.model.changes.remove(change)


def changes(test):
    return lambda term: list(filter(test, term.model.changes))


@action(2, changes(lambda change: change.mark and not change.answers))
def undo_a_mark(term, change):
    undo(term, change)


@action(2, changes(lambda change: change.extension))
def undo_an_extension(term, change):
    undo(term, change)


@action(1.5, changes(lambda change: change.state in (OPEN, CLOSED, WITHDRAWN)))
def undo_a_change_of_state(term, change):
    undo(term, change)
    return change.state


def last_to_give_grades(term):
    giving = [each for each in term.model.changes if each.answers or each.state == PUBLISHED]
    return giving[-1:]


@action(1, lambda term: [each for each in last_to_give_grades(term) if each.state])
def undo_the_last_publication(term, change):
    undo(term, change)


@action(1.5, lambda term: [each for each in last_to_give_grades(term) if each.answers])
def undo_the_last_answer(term, change):
    undo(term, change)


@action(0.5, lambda term: [each for each in term.model.changes if each.state == PUBLISHED][:-1])
def try_to_undo_an_earlier_publication(term, change):
    response = term.instructor.post(HISTORY, "undo", change=change.number)
    assert response.status_code == REFUSED
    assert re.search(r"has published grades since", response.text)
