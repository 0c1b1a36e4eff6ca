"""Other people's text stays text in a message."""

import email
import email.policy

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from autograder.workflows.site.mail.headers import new_message, one_line
from autograder.workflows.site.mail_addresses import plain_address

PIECES = ["\r\n", "\n", "\u2028", "\x85", "\0", "Bcc: eve@example.org", ", ", '"', "<", ">", "\\"]
PIECES += ["=?utf-8?q?=0ABcc:_eve?=", "Zoë", "学习理论", " ", "word " * 9, "x" * 90, "(", "\ud800"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
HEADERS = ["From", "To", "Subject", "Date", "Message-ID", "Auto-Submitted", "Content-Type"]


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(course=TEXT, subject=TEXT)
@example(course="Théorie de l'apprentissage", subject="Receipt for “Ångström”")
def test_titles_add_no_header_and_no_recipient(course, subject):
    sent = new_message(
        sender="theory@example.edu",
        course=course,
        to="ada@example.edu",
        subject=subject,
        body=f"Hello {one_line(subject)},\n",
        key="1",
    ).as_bytes()
    read = email.message_from_bytes(sent, policy=email.policy.default)
    assert sent.isascii()
    assert read.keys() == [*HEADERS, "Content-Transfer-Encoding", "MIME-Version"]
    assert [each.addr_spec for each in read["From"].addresses] == ["theory@example.edu"]
    assert "".join(read["Subject"].split()).startswith("".join(one_line(course, 80).split()))


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("o'neil+ml@cs.example.edu", "o'neil+ml@cs.example.edu"),
        ("zoe@bücher.example", "zoe@xn--bcher-kva.example"),
        ("ada@example.edu, eve@example.org", ""),
        ("ada@example.edu\n", ""),
        ("Eve <eve@example.org>", ""),
        ("=?utf-8?q?eve?=@example.edu", ""),
        ("ada@" + "x" * 64 + ".edu", ""),
    ],
)
def test_only_one_plain_address_is_taken(text, address):
    assert plain_address(text) == address
