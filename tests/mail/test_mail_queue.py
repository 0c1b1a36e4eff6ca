"""The queue: what it holds, what it tries again, and what it does not send."""

import pytest
from serving import ROSTER
from smtp_server import HANG, link_in, send_due

from autograder.gradebook.opening import open_book
from autograder.gradebook.site.links import holder
from autograder.workflows.site.mail.status import needs_attention

ADA = "ada@example.edu"
OTHERS = ["ben@example.edu", "cy@example.edu", "dot@example.edu"]


def recipients(smtp):
    return [address for address, _ in smtp.take()]


def signs_in(office, message):
    with open_book(office.out) as book:
        user = holder(book, link_in(message).rpartition("/")[2])
    return user and (user.name, user.role)


def test_everyone_is_mailed_a_link_of_their_own(office, smtp):
    office.run("invite", "--mail")
    send_due(office)
    assert {m.sent_to[0]: signs_in(office, m) for m in smtp.messages} == {
        f"{each}@example.edu": (each, "student") for each in ("ada", "ben", "cy", "dot")
    }


def test_the_gradebook_holds_no_mailed_link_nor_a_copy_of_an_address(office, smtp):
    def quote(message):
        seen.append(link_in(message))
        return f"554 Spam for {message['To']}: {seen[-1]} ({seen[-1].rpartition('/')[2]})"

    seen = []
    smtp.reply_to_data = quote
    office.run("invite", "ada", "--mail")
    send_due(office)
    smtp.reply_to_data = None
    office.run("invite", "ben", "--mail")
    send_due(office)
    stored = b"".join(path.read_bytes() for path in office.out.glob("gradebook*"))
    tokens = [link.rpartition("/")[2] for link in (*seen, link_in(smtp.messages[0]))]
    assert [token.encode() in stored for token in tokens] == [False, False]
    assert "554 Spam" in (rows := str(office.sql("SELECT * FROM mail"))) and "@" not in rows


def test_a_bad_address_fails_alone_until_staff_try_again(office, smtp, clock):
    smtp.replies[ADA] = "550 No such user"
    office.run("invite", "--mail")
    send_due(office)
    assert recipients(smtp) == OTHERS
    assert f"to ada (Ada Quill), {ADA}. The server refused the address (550" in office.run("mail")
    smtp.replies.clear()
    clock.shift(7200)
    send_due(office)
    assert recipients(smtp) == []
    office.run("mail", "--retry")
    send_due(office)
    assert recipients(smtp) == [ADA]


def test_a_passing_refusal_is_tried_after_a_growing_delay(office, smtp, clock):
    smtp.replies[ADA] = "451 Greylisted"
    office.run("invite", "ada", "--mail")
    tries = []
    for seconds in (0, 29, 1, 59, 1):
        clock.shift(seconds)
        send_due(office)
        tries += office.sql("SELECT tries FROM mail")[0]
    assert tries == [1, 1, 2, 2, 3]


def test_a_link_that_was_refused_is_not_kept(office, smtp):
    before = office.sql("SELECT * FROM links")
    smtp.replies[ADA] = "451 Greylisted"
    office.run("invite", "ada", "--mail")
    send_due(office)
    assert office.sql("SELECT * FROM links") == before


def test_mail_outlasts_a_server_that_is_down(office, smtp, clock):
    smtp.stop()
    office.run("invite", "--mail")
    send_due(office)
    assert "Cannot reach 127.0.0.1" in office.run("mail")
    smtp.start()
    clock.shift(30)
    send_due(office)
    assert recipients(smtp) == [ADA, *OTHERS]
    assert "Cannot reach" not in office.run("mail")


def test_what_has_waited_three_days_fails(office, smtp, clock):
    office.run("invite", "ada", "--mail")
    clock.shift(3 * 24 * 3600 + 1)
    send_due(office)
    with open_book(office.out) as book:
        assert needs_attention(book) == "1 message could not be mailed."
        office.run("mail", "--discard")
        assert (needs_attention(book), smtp.messages) == ("", [])


@pytest.mark.full
def test_an_address_on_which_the_server_hangs_holds_up_no_other(office, smtp):
    smtp.replies[ADA] = HANG
    office.run("invite", "--mail")
    send_due(office, reply_seconds=2)
    assert recipients(smtp) == OTHERS
    assert "Waiting (1)" in office.run("mail")


def test_the_same_request_twice_is_one_message(office, smtp):
    office.run("invite", "--mail")
    office.run("invite", "--mail")
    send_due(office)
    assert recipients(smtp) == [ADA, *OTHERS]


def test_a_link_that_is_revoked_while_it_waits_is_not_sent(office, smtp):
    office.run("invite", "--mail")
    office.run("invite", "ada", "--revoke")
    send_due(office)
    assert recipients(smtp) == OTHERS


def test_mail_follows_the_roster_of_the_moment_when_it_is_sent(office, smtp):
    office.run("invite", "ada", "ben", "--mail")
    roster = ROSTER.replace(f"ada,Ada Quill,{ADA}\n", "").replace("ben@", "moss@")
    office.run("roster", office.write("new.csv", roster))
    send_due(office)
    assert recipients(smtp) == ["moss@example.edu"]


def test_mailing_everyone_says_who_is_left_out(office, smtp):
    roster = ROSTER.replace("cy@example.edu", "").replace("dot@example.edu", "dot@a.edu; d@b.edu")
    office.run("roster", office.write("new.csv", roster))
    office.run("invite", "ada", "--revoke")
    said = office.run("invite", "--mail")
    assert "(links revoked): ada." in said and "on the roster): cy, dot." in said
    send_due(office)
    assert recipients(smtp) == ["ben@example.edu"]


def test_a_new_member_of_staff_is_mailed_a_link(office, smtp):
    office.run("invite", "--staff", "Tam", "--email", "tam@example.edu", "--mail")
    send_due(office)
    assert signs_in(office, *smtp.to("tam@example.edu")) == ("Tam", "marker")


def test_staff_can_be_revoked_before_their_link_has_gone(office, smtp):
    office.run("invite", "--staff", "Tam", "--email", "tam@exmaple.edu", "--mail")
    office.run("invite", "--staff", "Tam", "--revoke")
    send_due(office)
    assert smtp.messages == []


@pytest.mark.parametrize("change", [["--instructor"], ["--email", "reed@example.edu"]])
def test_a_new_role_or_address_ends_the_earlier_links_of_staff(office, smtp, change):
    office.run("invite", "--staff", "Tam", "--email", "tam@example.edu", "--mail")
    send_due(office)
    office.run("invite", "--staff", "Tam", *change, "--mail")
    send_due(office)
    assert [bool(signs_in(office, message)) for message in smtp.messages] == [False, True]


def test_the_address_of_staff_who_never_got_a_link_is_free_again(office, smtp):
    office.run("invite", "--staff", "Tma", "--email", "tam@example.edu", "--mail")
    office.run("mail", "--off")
    office.run("mail", "--on")
    office.run("invite", "--staff", "Tam", "--email", "tam@example.edu", "--mail")
    send_due(office)
    assert signs_in(office, *smtp.messages) == ("Tam", "marker")


def test_staff_cannot_be_given_a_students_address(office):
    said = office.run("invite", "--staff", "Tam", "--email", ADA.upper(), "--mail", status=1)
    assert "Somebody else" in said
    assert office.sql("SELECT * FROM people WHERE role != 'student'") == []
