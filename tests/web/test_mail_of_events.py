"""Mail about work and grades: who gets it, and that it is true when it is sent."""

from datetime import datetime, timedelta, timezone

import pytest
from drafting import AREA, SOLVED, Tab
from office import WORK
from published import last_change
from serving import pdf
from smtp_server import SmtpServer, link_in, send_due
from still_site import still_site

from autograder.gradebook.site import mail

pytestmark = pytest.mark.full

ADA, BEN, CY, DOT = (f"{each}@example.edu" for each in ("ada", "ben", "cy", "dot"))


@pytest.fixture
def smtp(stopped):
    with SmtpServer() as server:
        stopped.run("mail", *server.options)
        yield server


@pytest.fixture
def still(stopped, smtp):
    with still_site(stopped) as site:
        yield site


def sent(office, smtp):
    """Send what is due, and return each recipient with the subject less the course's title."""
    send_due(office)
    return [(address, subject.partition(": ")[2]) for address, subject in smtp.take()]


def publish(office):
    for student in WORK:
        office.run("mark", "mini", student, "why", "end")
    office.run("publish", "mini")


def set_deadline(office, hours_ago):
    time = datetime.now(timezone.utc) - timedelta(hours=hours_ago)
    office.deadline(f"{time:%Y-%m-%dT%H:%M:%S}Z")


def test_the_running_site_mails_what_a_command_published_while_it_was_down(stopped, smtp):
    publish(stopped)
    with stopped.serve() as server:
        links = {link_in(smtp.wait_for(each, "is published")) for each in (ADA, BEN, CY, DOT)}
    assert links == {f"{server.address}/work/mini/feedback"}


def test_setting_a_server_later_sends_no_backlog(stopped):
    publish(stopped)
    with SmtpServer() as smtp:
        stopped.run("mail", *smtp.options)
        assert sent(stopped, smtp) == []


def test_only_those_whose_points_changed_hear_of_a_second_publication(stopped, smtp):
    publish(stopped)
    sent(stopped, smtp)
    stopped.run("mark", "mini", "ben", "why", "1.75")
    stopped.run("mark", "mini", "cy", "why", "end", "--comment", "Neat.")
    assert "Published 2 grades" in stopped.run("publish", "mini")
    send_due(stopped)
    (message,) = smtp.messages
    assert (message.sent_to, "has changed" in message["Subject"]) == ([BEN], True)
    assert not any(map(str.isdigit, message.get_content().replace(link_in(message), "")))


@pytest.mark.parametrize("how", ["withdrawn", "undone"])
def test_a_publication_that_was_taken_back_is_not_mailed(stopped, smtp, how):
    publish(stopped)
    if how == "undone":
        stopped.run("undo", "mini", last_change(stopped))
    else:
        stopped.run("publish", "mini", "--withdraw")
    assert sent(stopped, smtp) == []


def test_a_publication_whose_mail_cannot_be_queued_is_not_made(stopped, smtp, monkeypatch):
    def full_disk(*arguments, **keywords):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(mail, "insert", full_disk)
    stopped.run("mark", "mini", "ada", "why", "end")
    assert "No space left on device" in stopped.run("publish", "mini", status=1)
    assert stopped.sql("SELECT * FROM published_grades") == []


def test_an_answered_regrade_is_one_message_though_it_changes_the_grade(stopped, still, smtp):
    publish(stopped)
    sent(stopped, smtp)
    ben = still.as_("ben")
    ben.page("/work/mini/feedback")
    ben.do("/work/mini/feedback", "regrade", item="why", reason="Look again.")
    stopped.run("regrades", "mini", "ben", "why", "--answer", "Right.", "--points", 3)
    ((address, subject),) = sent(stopped, smtp)
    assert (address, subject.endswith("is answered")) == (BEN, True)


def test_a_receipt_leads_to_the_page_of_its_upload(stopped, still, smtp):
    page = still.as_("dot").upload({"mini.py": WORK["cy"]})
    send_due(stopped)
    (message,) = smtp.to(DOT, "Receipt")
    assert link_in(message) == page.url


def test_each_member_of_a_team_gets_the_receipt_of_its_draft(stopped, still, smtp):
    stopped.write("policy.toml", "version = 1\n[assignments.mini]\nteam_size = 2\n")
    stopped.run("teams", "mini", stopped.write("teams.csv", "student,team\ncy,Owls\ndot,Owls\n"))
    tab = Tab(still.as_("dot"))
    tab.save(SOLVED)
    tab.hand_in()
    send_due(stopped)
    said = {m.sent_to[0]: "Your team's work" in m.get_content() for m in smtp.messages}
    assert said == {CY: True, DOT: True}


def test_a_draft_that_is_handed_in_at_the_deadline_has_a_receipt_that_says_so(stopped, still, smtp):
    Tab(still.as_("dot")).save({"code:area": AREA})
    stopped.sql("UPDATE draft_edits SET at = '2020-01-01 00:00:00+00:00'")
    set_deadline(stopped, hours_ago=1)
    stopped.run("export", "mini", "--to", "csv", status=None)
    send_due(stopped)
    (message,) = smtp.to(DOT, "Receipt")
    assert "was handed in for you" in message.get_content()


@pytest.fixture
def offered(stopped, still):
    """Ada was on time, and has added a late PDF. This presses a button on its receipt."""
    stopped.sql("UPDATE attempts SET submitted_at = '2020-01-01T00:00:00+00:00'")
    set_deadline(stopped, hours_ago=1)
    ada = still.as_("ada")
    receipt = ada.upload({"why.pdf": pdf("a")})
    return lambda action: ada.do(ada.path_of(receipt), action)


def test_an_upload_that_waits_for_its_students_word_has_no_receipt_yet(stopped, smtp, offered):
    ((_, first),) = sent(stopped, smtp)
    offered("confirm")
    ((_, second),) = sent(stopped, smtp)
    assert first.endswith("does not count yet") and second.startswith("Receipt")


def test_an_upload_that_was_taken_back_is_not_mailed(stopped, smtp, offered):
    offered("take_back")
    assert sent(stopped, smtp) == []
