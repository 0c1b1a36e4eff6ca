"""The signed-out page's offer to send a link."""

import re

import pytest
from serving import ROSTER, Visitor
from smtp_server import link_in, send_due
from still_site import still_site

from autograder.gradebook.opening import open_book
from autograder.gradebook.site import links
from autograder.workflows.site.mail import asking

pytestmark = pytest.mark.full

ADA = "ada@example.edu"
OFFER = "Send me my link"


def ask(office, *addresses):
    with open_book(office.out) as book:
        for address in addresses:
            asking.ask_for_link(book, address)
    send_due(office)


def opened(site, message):
    visitor = Visitor(site.address)
    visitor.get("/enter/" + link_in(message).rpartition("/")[2])
    return visitor


def is_signed_in(visitor):
    return visitor.get("/work/").status_code == 200


def test_a_student_who_is_signed_out_gets_in_by_asking(site, smtp):
    visitor = Visitor(site.address)
    assert OFFER in visitor.get("/").text
    visitor.do("/my-link", "ask", address=" Ada@Example.EDU ")
    send_due(site.office)
    assert "<bdi>ada</bdi>" in opened(site, *smtp.to(ADA)).page("/work/")


def test_the_reply_does_not_say_whether_an_address_is_in_the_course(site):
    def reply(address):
        visitor = Visitor(site.address)
        visitor.get("/")
        response = visitor.do("/my-link", "ask", address=address)
        return response.history[0].status_code, response.text.replace(visitor.token, "")

    first, *others = map(reply, [ADA, "eve@example.edu", ADA])
    assert others == [first, first]


def test_a_request_runs_the_same_statements_for_any_address(office):
    def statements(address):
        with open_book(office.out) as book:
            book.set_trace_callback((run := []).append)
            asking.ask_for_link(book, address)
        return [re.sub(r"'[^']*'|\d+|NULL", "?", each) for each in run]

    for_a_student = statements(ADA)
    assert any("link_requests" in each for each in for_a_student)
    assert statements("eve@example.edu") == for_a_student


def test_a_strangers_made_up_addresses_fill_nothing_and_lock_nobody_out(office, smtp):
    with open_book(office.out) as book:
        for number in range(200):
            asking.ask_for_link(book, f"eve{number}@example.org")
    assert office.sql("SELECT * FROM link_requests") == [(0, None)]
    ask(office, ADA)
    assert [address for address, _ in smtp.take()] == [ADA]


def test_an_address_gets_three_links_an_hour_and_then_one(office, smtp, clock):
    sent = []
    for _ in range(4):
        for _ in range(4):
            ask(office, ADA)
        sent.append(len(smtp.take()))
        clock.shift(3600)
    assert sent == [3, 3, 1, 1]


def test_an_address_that_is_refused_is_limited_too(office, smtp):
    smtp.replies[ADA] = "550 No such user"
    ask(office, ADA)
    smtp.replies.clear()
    ask(office, ADA)
    assert smtp.messages == []


def test_beyond_the_courses_limit_a_link_waits_its_turn(office, smtp, clock, monkeypatch):
    monkeypatch.setattr(asking, "MOST_A_MINUTE", 2)
    ask(office, ADA, "ben@example.edu", "cy@example.edu")
    assert len(smtp.take()) == 2
    clock.shift(60)
    send_due(office)
    assert len(smtp.take()) == 1


def test_asking_often_signs_nobody_out_and_piles_up_no_links(site, smtp, clock):
    office = site.office
    ask(office, ADA)
    sessions = [site.as_("ada"), opened(site, smtp.messages[0])]
    for _ in range(6):
        clock.shift(3600)
        ask(office, ADA)
    assert all(map(is_signed_in, sessions))
    working = [is_signed_in(opened(site, message)) for message in smtp.messages[1:]]
    assert working == [False] * 3 + [True] * 3


def test_of_the_links_that_were_opened_the_longest_unused_gives_way(site, smtp, clock, monkeypatch):
    monkeypatch.setattr(links, "MOST_OPENED", 2)
    for _ in range(3):
        ask(site.office, ADA)
    sessions = {}
    for number in (0, 1, 0, 2):
        clock.shift(1)
        sessions[number] = opened(site, smtp.messages[number])
    assert list(map(is_signed_in, sessions.values())) == [True, False, True]


def test_a_student_whose_links_were_revoked_cannot_ask_until_staff_give_one(office, smtp):
    office.run("invite", "ada", "--revoke")
    office.run("roster", office.write("new.csv", ROSTER.replace("Ada Quill", "Ada B. Quill")))
    ask(office, ADA)
    assert smtp.messages == []
    office.run("invite", "ada")
    ask(office, ADA)
    assert len(smtp.to(ADA)) == 1


def test_staff_can_ask_until_they_are_revoked(office, smtp):
    office.run("invite", "--staff", "Tam", "--email", "tam@example.edu")
    ask(office, "tam@example.edu")
    assert len(smtp.take()) == 1
    office.run("invite", "--staff", "Tam", "--revoke")
    ask(office, "tam@example.edu")
    assert smtp.take() == []


def test_an_address_that_the_roster_no_longer_gives_gets_nothing(office, smtp):
    roster = ROSTER.replace(f"ada,Ada Quill,{ADA}\n", "").replace("ben@", "moss@")
    office.run("roster", office.write("new.csv", roster))
    ask(office, ADA, "ben@example.edu")
    assert smtp.messages == []


def test_an_address_that_only_a_download_gave_gets_nothing(office, smtp):
    office.write("export/submission_1/mini.py", "")
    office.write(
        "export/submission_metadata.yml",
        "submission_1:\n  :submitters:\n  - :name: Ada Quill\n    :sid: ada\n"
        "    :email: quill@example.org\n  :created_at: 2026-10-01 10:00:00.000000000 Z\n",
    )
    office.grade("export", status=None)
    assert office.sql("SELECT 1 FROM aliases WHERE alias = 'quill@example.org'")
    ask(office, "quill@example.org")
    assert smtp.messages == []


@pytest.mark.parametrize("other", ["ben@example.edu", "tam@example.edu"])
def test_an_address_that_two_people_share_gets_nobodys_link(office, smtp, other):
    office.run("invite", "--staff", "Tam", "--email", "tam@example.edu")
    office.run("roster", office.write("new.csv", ROSTER.replace(ADA, other.upper())))
    ask(office, other)
    office.run("invite", "--mail")
    send_due(office)
    recipients = [address.lower() for address, _ in smtp.take()]
    assert "cy@example.edu" in recipients
    assert other not in recipients


def test_with_no_server_no_page_offers_mail(unset):
    with still_site(unset) as site:
        stranger = Visitor(site.address)
        assert OFFER not in stranger.get("/").text
        assert stranger.get("/my-link").status_code == 404
        assert not re.search(r'value="mail|name="email"', site.staff.page("/people"))


def test_the_people_page_mails_a_student_and_a_marker(site, smtp):
    student = re.search(r'name="student" value="(\d+)"', site.staff.page("/people"))[1]
    site.staff.do("/people", "mail", student=student)
    site.staff.do("/people", "invite_staff", name="Tam", email="tam@example.edu", by="mail")
    send_due(site.office)
    site.staff.do("/people", "mail_staff", staff="Tam")
    send_due(site.office)
    assert [address for address, _ in smtp.take()] == [ADA, "tam@example.edu", "tam@example.edu"]
