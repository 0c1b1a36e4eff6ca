"""What students do in a random term."""

from dataclasses import replace

from downloads import zip_bytes
from term_actions import action
from term_course import CODE, NAME, WHY, files_of, page, script
from term_model import Request
from term_site import FEEDBACK, REFUSED, WORK, a_second_to_itself, answer_on, forms, now


def able(term):
    model = term.model
    return [each for each in model.known if model.may_hand_in(each) and term.has_uploads_left(each)]


def send(term, person, files):
    term.uploads[person] += 1
    term.browsers[person].page(WORK)
    return term.browsers[person].upload(files, NAME)


def hand_in(term, person, work, as_zip=False):
    files = {f"{NAME}.zip": zip_bytes(files_of(work))} if as_zip else files_of(work)
    attempt = term.model.upload(person, work, now(), is_archive=as_zip)
    read_receipt(term, person, attempt, send(term, person, files))
    return "offered" if attempt.is_offered else "for a team" if len(attempt.owners) > 1 else ""


def read_receipt(term, person, attempt, response):
    assert response.status_code == 200, response.text
    attempt.receipt = term.browsers[person].path_of(response)
    attempt.on_the_receipt = answer_on(response.text, term.browsers[person])
    assert attempt.on_the_receipt == attempt.work.answer, "The receipt shows another answer."
    assert ('id="offer"' in response.text) == attempt.is_offered, "It is offered, or should be."


@action(5, able)
def upload_code(term, person):
    work = term.new_work(person, code=True, typed=term.random.random() < 0.6)
    return hand_in(term, person, work)


@action(2, able)
def upload_an_answer_typed_into_the_handout(term, person):
    return hand_in(term, person, term.new_work(person, typed=True))


@action(4, able)
def upload_pages(term, person):
    return hand_in(term, person, term.new_work(person, pages=term.random.choice([1, 2])))


@action(3, able)
def upload_a_zip(term, person):
    work = term.new_work(person, code=True, typed=term.random.random() < 0.5, pages=1)
    term.archives.append((person, work))
    return hand_in(term, person, work, as_zip=True)


@action(3, lambda term: [each for each in term.archives if each[0] in able(term)])
def upload_an_old_zip_again(term, archive):
    person, work = archive
    hand_in(term, person, work, as_zip=True)
    return "" if term.model.attempts[-1].work.pages == work.pages else "its page was replaced"


@action(0.7, able)
def replace_a_zips_page_and_upload_the_zip_again(term, person):
    upload_a_zip.play(term, person)
    upload_pages.play(term, person)
    return upload_an_old_zip_again.play(term, term.archives[-1])


def with_code_and_no_extension(term):
    model = term.model
    return [
        person
        for person in able(term)
        if (attempt := model.readable(person)) and attempt.work.code
        if not model.is_extended(person)
    ]


@action(3, with_code_and_no_extension)
def add_a_page_just_after_the_deadline(term, person):
    term.set_policy(a_second_to_itself(), term.model.percent_off)
    return hand_in(term, person, term.new_work(person, pages=1))


def refused(term, person, files):
    response = send(term, person, files)
    assert response.status_code == REFUSED, "An upload that should be refused was taken."
    assert "not taken" in response.text


@action(2, able)
def upload_the_wrong_file(term, person):
    work = term.new_work(person, code=True)
    wrong = {
        "other.py": script(work, function="of_another_week"),
        "notes.xyz": b"Buy milk.",
        "other.zip": zip_bytes({"other.py": script(work, function="of_another_week")}),
    }
    name = term.random.choice(list(wrong))
    refused(term, person, {name: wrong[name]})
    return name


@action(3, able)
def upload_a_file_that_is_cut_short(term, person):
    whole = {
        f"{WHY}.pdf": page("A proof.", is_photograph=False),
        f"{WHY}.jpg": page("A proof.", is_photograph=True),
        f"{NAME}.zip": zip_bytes(files_of(term.new_work(person, code=True, pages=1))),
        f"{NAME}.ipynb": b'{"cells": [{"cell_type": "code", "source": "x = 1"}], "nbformat": 4}',
    }
    name = term.random.choice(list(whole))
    refused(term, person, {name: whole[name][: len(whole[name]) // 2]})
    return name


@action(1, lambda term: [each for each in term.model.known if not term.model.may_hand_in(each)])
def upload_without_the_right(term, person):
    browser = term.browsers[person]
    browser.page("/work/")
    response = browser.upload(files_of(term.new_work(person, code=True)), NAME)
    has_left = person not in term.model.enrolled
    assert response.status_code == REFUSED or (has_left and response.status_code == 404)
    return "has left" if has_left else "closed"


def with_parts_to_remove(term):
    model = term.model
    return [
        person
        for person in able(term)
        if (attempt := model.counted(person)) and attempt.is_shown and attempt.is_readable
        if not model.offer_of(person)
        if attempt.work.code or attempt.work.answer
    ]


@action(3, with_parts_to_remove)
def remove_a_part(term, person):
    browser = term.browsers[person]
    old = term.model.counted(person)
    buttons = forms(browser.page(WORK), "remove")
    assert len(buttons) == bool(old.work.code) + len(old.work.answer)
    button = term.random.choice(buttons)
    if button["question"]:
        part = old.work.answer[int(button["position"])]
        pages = tuple(each for each in old.work.pages if each != part)
        work = replace(
            old.work, typed="" if part == old.work.typed else old.work.typed, pages=pages
        )
    else:
        work = replace(old.work, code=None)
    term.uploads[person] += 1
    attempt = term.model.remove_part(person, work)
    read_receipt(term, person, attempt, browser.post(WORK, **button))
    return "taken back" if old.is_taken_back else "an answer" if button["question"] else "the code"


def last_uploads(term):
    found = []
    for person in term.model.enrolled:
        uploads = [each for each in term.model.attempts_of(person) if not each.download]
        found += [(person, attempt) for attempt in uploads[-1:]]
    return found


@action(3, last_uploads)
def take_an_upload_back(term, upload):
    person, attempt = upload
    browser = term.browsers[person]
    browser.page(attempt.receipt)
    attempt.is_taken_back = term.model.may_take_back(person, attempt)
    response = browser.post(attempt.receipt, "take_back")
    assert response.status_code == (200 if attempt.is_taken_back else REFUSED), response.text
    return "" if attempt.is_taken_back else "refused"


def offers(term):
    model = term.model
    return [(each, model.offer_of(each)) for each in model.known if model.offer_of(each)]


@action(4, lambda term: [each for each in offers(term) if term.model.may_hand_in(each[0])])
def confirm_a_late_offer(term, offer):
    person, attempt = offer
    term.browsers[person].page(attempt.receipt)
    term.browsers[person].do(attempt.receipt, "confirm")
    attempt.is_offered = False


@action(2, lambda term: [each for each in offers(term) if each[0] in term.model.enrolled])
def decline_a_late_offer(term, offer):
    person, attempt = offer
    term.browsers[person].page(attempt.receipt)
    term.browsers[person].do(attempt.receipt, "take_back")
    attempt.is_taken_back = True


@action(4, lambda term: [each for each in term.model.published() if each in term.model.enrolled])
def ask_for_a_regrade(term, person):
    item = term.random.choice([WHY, WHY, CODE])
    reason = f"Request {next(term.serials)} of {person.name}."
    term.browsers[person].page(FEEDBACK)
    response = term.browsers[person].post(FEEDBACK, "regrade", item=item, reason=reason)
    if any((each.person, each.item) == (person, item) for each in term.model.open_requests()):
        assert response.status_code == REFUSED
        return "refused"
    term.record(asks=Request(person, item, reason))
    return ""
