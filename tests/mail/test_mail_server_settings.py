"""Setting the server: TLS, the password, the test message, and what is refused."""

import io
import socket
import ssl
import subprocess
import sys
import threading
from contextlib import suppress

import pytest
from smtp_server import SENDER, SmtpServer, send_due
from still_site import still_site

from autograder.gradebook.opening import open_book
from autograder.gradebook.site.mail import after_restore
from autograder.workflows.site.mail import set_up, status
from autograder.workflows.site.mail import smtp as client

pytestmark = pytest.mark.full

PAGE = "/settings/mail"
ME = "me@example.edu"
PASSWORD = " correct hörse "


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """A certificate for 127.0.0.1 alone, and a server's context that has it."""
    path = tmp_path_factory.mktemp("tls") / "certificate.pem"
    key = path.with_name("key.pem")
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    names = ["-subj", "/CN=relay", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", key, "-out", path]
    subprocess.run([*command.split(), *names, *files], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path, key)
    return path, context


@pytest.fixture
def far(monkeypatch):
    """Have the server on loopback treated as one that is elsewhere."""
    monkeypatch.setattr(client, "is_loopback", lambda host: False)


def with_password(office, monkeypatch, smtp, password, *more, status=0):
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{password}\n"))
    return office.run("mail", *smtp.options, "--user", "tam", *more, status=status)


@pytest.mark.parametrize("at_once", [False, True])
def test_mail_to_a_far_server_is_encrypted(unset, certificate, far, monkeypatch, at_once):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate[0]))
    with SmtpServer(tls=certificate[1], at_once=at_once) as smtp:
        if at_once:
            monkeypatch.setattr(client, "TLS_PORT", smtp.port)
        unset.run("mail", *smtp.options, "--test", ME)
    assert [message.was_encrypted for message in smtp.to(ME)] == [True]


@pytest.mark.parametrize("fault", ["no TLS", "unknown", "unknown at once", "another name"])
def test_a_far_server_without_verified_tls_gets_nothing(
    unset, certificate, far, monkeypatch, fault
):
    tls = None if fault == "no TLS" else certificate[1]
    with SmtpServer(("tam", "secret"), tls, at_once="at once" in fault) as smtp:
        if "at once" in fault:
            monkeypatch.setattr(client, "TLS_PORT", smtp.port)
        host = []
        if fault == "another name":
            monkeypatch.setenv("SSL_CERT_FILE", str(certificate[0]))
            host = ["--host", "localhost"]
        said = with_password(unset, monkeypatch, smtp, "secret", *host, "--test", ME, status=1)
    assert ("offers no TLS" if tls is None else "cannot be verified") in said
    assert (smtp.logins, smtp.messages) == ([], [])


def test_a_relay_on_this_machine_may_have_a_certificate_of_its_own_making(unset, certificate):
    with SmtpServer(tls=certificate[1]) as smtp:
        unset.run("mail", *smtp.options, "--test", ME)
    assert len(smtp.to(ME)) == 1


@pytest.mark.parametrize("host", ["localhost.example.edu", "127.0.0.1.example.edu", "0.0.0.0"])
def test_a_host_that_only_looks_like_loopback_is_not(host):
    assert not client.is_loopback(host)


def test_the_password_signs_in_and_is_kept_out_of_sight(unset, monkeypatch):
    with SmtpServer(("tam", PASSWORD)) as smtp, still_site(unset) as site:
        said = with_password(unset, monkeypatch, smtp, PASSWORD, "--test", ME)
        site.staff.page(PAGE)
        refused = site.staff.post(PAGE, "save", host="not a host", user="tam", password=PASSWORD)
        shown = [said, unset.run("mail"), site.staff.page(PAGE), refused.text]
    assert (len(smtp.to(ME)), refused.status_code) == (1, 422)
    assert [text for text in shown if "correct" in text] == []
    files = (path for path in unset.out.rglob("*") if path.is_file())
    holders = [path for path in files if b"correct" in path.read_bytes()]
    assert [(path.name, path.stat().st_mode & 0o777) for path in holders] == [
        (".mail-password", 0o600)
    ]


@pytest.mark.parametrize("change", [("--host", "localhost"), ("--port", 1)])
def test_the_password_does_not_follow_to_another_server(unset, monkeypatch, smtp, change):
    with_password(unset, monkeypatch, smtp, "secret")
    assert "No password is stored" in unset.run("mail", *change, status=1)
    assert f"127.0.0.1, port {smtp.port}" in unset.run("mail")


def test_a_blank_password_on_the_page_keeps_the_stored_one(unset):
    with SmtpServer(("tam", "secret")) as smtp, still_site(unset) as site:
        form = {"host": "127.0.0.1", "port": smtp.port, "user": "tam"}
        site.staff.page(PAGE)
        site.staff.do(PAGE, "save", **form, sender=SENDER, password="secret")
        site.staff.do(PAGE, "save", **form, sender=f"Dr Reed <{SENDER}>", password="")
        site.staff.do(PAGE, "test", to=ME)
    assert smtp.to(ME)[0]["From"] == f"Dr Reed <{SENDER}>"


def test_a_wrong_password_holds_the_mail_and_is_not_tried_again_at_once(unset, monkeypatch):
    with SmtpServer(("tam", "secret")) as smtp:
        with_password(unset, monkeypatch, smtp, "wrong")
        unset.run("invite", "--mail")
        send_due(unset)
        tried = len(smtp.logins)
        assert tried > 0
        send_due(unset)
        assert len(smtp.logins) == tried
        with open_book(unset.out) as book:
            assert "4 messages cannot be mailed. The server did not" in status.needs_attention(book)
        with_password(unset, monkeypatch, smtp, "secret")
        send_due(unset)
    assert len(smtp.messages) == 4


def test_a_server_that_wants_signing_in_says_so(unset):
    with SmtpServer(("tam", "secret")) as smtp:
        assert "needs a user" in unset.run("mail", *smtp.options, "--test", ME, status=1)


def test_a_reply_that_never_ends_is_given_up(unset, monkeypatch):
    def drip(listener):
        with suppress(OSError), listener.accept()[0] as connection:
            while not ended.wait(0.02):
                connection.sendall(b"2")

    monkeypatch.setattr(set_up, "TEST_SECONDS", 0.3)
    ended = threading.Event()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, args=(listener,), daemon=True).start()
        server = ["--host", "127.0.0.1", "--port", listener.getsockname()[1], "--sender", SENDER]
        try:
            said = unset.run("mail", *server, "--test", ME, status=1)
        finally:
            ended.set()
    assert "did not answer in time" in said


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--sender", SENDER], "--host"),
        (["--host", "localhost"], "--sender"),
        (["--host", "localhost:25", "--sender", SENDER], "the port by itself"),
        (["--host", "localhost", "--sender", "theory"], "not one email address"),
        (["--host", "localhost", "--sender", f"{SENDER}\nBcc: {ME}"], "not one email address"),
        (["--host", "localhost", "--sender", SENDER, "--port", 0], "not a port"),
        (["--test", ME], "Mail is off"),
    ],
)
def test_bad_settings_are_refused(unset, arguments, advice):
    assert advice in unset.run("mail", *arguments, status=1)
    assert "No mail server is set" in unset.run("mail")


def test_turning_mail_off_drops_what_waits(office, smtp):
    office.run("invite", "--mail")
    assert "4 messages will not be sent" in office.run("mail", "--off")
    office.run("mail", "--on")
    send_due(office)
    assert smtp.messages == []


def test_a_restored_copy_sends_nothing_until_it_is_turned_on(office, smtp):
    office.run("invite", "--mail")
    with open_book(office.out) as book:
        assert "Mail is off" in after_restore(book)
        assert "restored" in status.needs_attention(book)
    assert "--on" in office.run("invite", "ada", "--mail", status=1)
    office.run("mail", "--on")
    office.run("invite", "ben", "--mail")
    send_due(office)
    assert [address for address, _ in smtp.take()] == ["ben@example.edu"]


def test_a_class_is_not_mailed_links_that_work_only_on_this_machine(office, monkeypatch):
    monkeypatch.setattr(status, "is_loopback", lambda host: host == "localhost")
    office.sql("INSERT INTO settings VALUES ('address', 'http://localhost:8000')")
    assert "--url" in office.run("invite", "--mail", status=1)
    assert office.sql("SELECT * FROM mail") == []
