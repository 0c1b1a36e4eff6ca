"""Where the site listens, the names that it answers to, and how many connections it takes."""

import http.client
import os
import resource
import socket
import subprocess
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest
import requests
from office import BIN, WORK
from serving import Visitor, wait_for
from still_site import still_site

from autograder.errors import UserError
from autograder.gradebook.opening import open_book
from autograder.web import open_files
from autograder.web.listening import Hosting, browsers_address, listening
from autograder.workflows.site.invite import signed_on

URL = "https://learning.example.edu"


@pytest.fixture
def private():
    with tempfile.TemporaryDirectory() as folder:  # A socket's path must be short.
        yield Path(folder)


def listen_at(path):
    with listening(Hosting(socket=path, url=URL)):
        return path.is_socket()


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("HTTPS://Learning.Example.EDU/Theory/", f"{URL}/Theory"),
        (f"{URL}:443", URL),
        (f"{URL}:8443/a/b", f"{URL}:8443/a/b"),
        ("http://[0:0:0:0:0:0:0:1]:8000", "http://[::1]:8000"),
        ("https://université.example", "https://xn--universit-j4a.example"),
    ],
)
def test_the_address_is_written_as_browsers_write_it(url, address):
    with listening(hosting := Hosting(url=url)) as listener:
        assert browsers_address(hosting, listener) == address


@pytest.mark.parametrize(
    "url",
    ["", "example.edu", f"{URL}:99999", f"{URL}/?a", f"{URL}/é", "https://a..b", "http://[:]"],
)
def test_what_is_no_address_is_refused(url):
    with pytest.raises(UserError, match="is not an address"):
        Hosting(url=url)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["--url", URL, "--user-header", "Remote-User"], "can claim any name"),
        (["--host", "0.0.0.0", "--user-header", "Remote-User"], "Add --socket"),
        (["--socket", "s", "--url", URL, "--user-header", "REMOTE_USER"], "set Remote-User"),
        (["--socket", "s", "--url", URL, "--user-header", "Remote-User:"], "not the name"),
        (["--socket", "s"], "as --url"),
    ],
)
def test_a_set_up_that_is_unsafe_or_cannot_work_is_refused_at_the_start(empty, options, advice):
    assert advice in empty.run("serve", *options, status=1)
    assert not empty.out.exists()


@pytest.mark.parametrize(
    ("mode", "problem"), [(0o755, "other users"), (0o770, "other users"), (0o750, "your own group")]
)
def test_a_socket_that_others_could_reach_is_refused(private, mode, problem):
    private.chmod(mode)
    with pytest.raises(UserError, match=problem):
        listen_at(private / "site.sock")


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can act as others.")
@pytest.mark.parametrize(("group", "reaches"), [(60001, True), (60002, False)])
def test_only_the_proxys_group_reaches_the_socket(private, group, reaches):
    os.chown(private, -1, 60001)
    private.chmod(0o750)
    with listening(Hosting(socket=private / "site.sock", url=URL)):
        may_write = ["test", "-w", private / "site.sock"]
        done = subprocess.run(may_write, user=60000, group=group, extra_groups=[])
    assert (done.returncode == 0) == reaches


def test_the_socket_of_a_site_that_was_killed_is_replaced(private):
    with socket.socket(socket.AF_UNIX) as killed:
        killed.bind(str(private / "site.sock"))
    assert listen_at(private / "site.sock")
    assert list(private.iterdir()) == []


def test_the_socket_of_a_running_site_is_left_alone(private):
    with listening(Hosting(socket=private / "site.sock", url=URL)):
        with pytest.raises(UserError, match="another --socket"):
            listen_at(private / "site.sock")
        assert (private / "site.sock").is_socket()


def test_a_file_that_is_named_as_the_socket_is_left_alone(private):
    (private / "notes").write_text("kept")
    with pytest.raises(UserError, match="another --socket"):
        listen_at(private / "notes")
    assert (private / "notes").read_text() == "kept"


def test_no_name_that_a_student_can_choose_signs_on_as_staff(stopped):
    stopped.run("invite", "--staff", "cy")
    stopped.run("invite", "--staff", "Kris", "--email", "kris@example.edu")
    with open_book(stopped.out) as book:
        assert signed_on(book, "cy").role == "student"
        assert signed_on(book, "Kris@example.edu").role == "marker"
        for login in ("Tam", "kris", "\N{KELVIN SIGN}ris@example.edu", "kri\u017f@example.edu"):
            with pytest.raises(UserError, match="not in this course"):
                signed_on(book, login)


def test_a_name_that_fits_a_student_and_a_member_of_staff_is_refused(stopped):
    stopped.run("invite", "--staff", "cy@example.edu")
    with open_book(stopped.out) as book, pytest.raises(UserError, match="several people"):
        signed_on(book, "cy@example.edu")


def test_a_redirect_does_not_name_the_host_that_a_proxy_asked_for(stopped):
    with still_site(stopped) as still:
        response = still.as_("ada").get("/work/mini?a=1", allow_redirects=False)
    assert response.headers["Location"] == "/work/mini/?a=1"


def test_the_page_that_refuses_a_link_sends_it_on_to_nobody(stopped):
    with still_site(stopped) as still:
        pages = [Visitor(still.address).get(path) for path in ("/enter/cut", "/enter/whole/")]
    assert [page.headers["Referrer-Policy"] for page in pages] == ["no-referrer"] * 2


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


@pytest.mark.full
@pytest.mark.skipif(not has_ipv6(), reason="This machine has no IPv6.")
def test_the_site_answers_its_own_link_on_ipv6_and_in_capitals(stopped):
    with stopped.serve("--host", "::1") as server:
        visitor = Visitor(f"http://[::1]:{server.port}")
        assert visitor.session.get(server.link).status_code == 200
        assert visitor.get("/assets/site.js", headers={"Host": "LocalHost"}).status_code == 200


@pytest.mark.parametrize(
    ("hard", "soft", "connections"),
    # Two cores reserve 256 + 2 * 24 = 304 files, and a connection takes two.
    [
        (1024, 1024, 360),
        (1500, 1500, 598),
        (524288, 1904, 800),
        (resource.RLIM_INFINITY, 1904, 800),
    ],
)
def test_the_connections_fit_under_the_limit_on_files(monkeypatch, hard, soft, connections):
    set_to = []
    monkeypatch.setattr(resource, "getrlimit", lambda kind: (1024, hard))
    monkeypatch.setattr(resource, "setrlimit", lambda kind, limits: set_to.append(limits))
    assert (open_files.make_room(jobs=2), set_to) == (connections, [(soft, hard)])


def test_a_limit_under_which_no_site_can_work_is_refused(monkeypatch):
    monkeypatch.setattr(resource, "getrlimit", lambda kind: (100, 100))
    monkeypatch.setattr(resource, "setrlimit", lambda kind, limits: None)
    with pytest.raises(UserError, match="LimitNOFILE"):
        open_files.make_room(jobs=2)


@pytest.mark.full
def test_560_uploads_at_once_wait_under_a_hard_limit_of_1024_files(stopped, tmp_path, monkeypatch):
    """Each is large enough to be spooled to a file, and lacks its last byte until all are open."""
    (limited := tmp_path / "ltgrade").write_text(
        f'#!/bin/sh\nulimit -n 1024\nexec "{BIN}/ltgrade" "$@"\n'
    )
    limited.chmod(0o700)
    monkeypatch.setattr("serving.BIN", tmp_path)
    with stopped.serve() as server, ThreadPoolExecutor(560) as senders:
        dot = stopped.as_("dot")
        dot.page("/work/mini/")
        files = {"files": ("mini.py", WORK["ada"] + b"#" * 540_000)}
        form = {"csrf_token": dot.token, "action": "upload"}
        upload = requests.Request("POST", server.address, data=form, files=files)
        request = dot.session.prepare_request(upload)
        headers = {**request.headers, "Connection": "close"}
        all_open = threading.Event()

        def send(path):
            with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=240)) as link:
                link.request("POST", path, memoryview(request.body)[:-1], headers)
                all_open.wait()
                link.send(request.body[-1:])
                return link.getresponse().status

        # The server takes in all of them. To save time, only the last is for a page that reads it.
        statuses = senders.map(send, ["/nowhere"] * 559 + ["/work/mini/"])
        try:
            wait_for(lambda: psutil.Process(server.process.pid).num_fds() > 700)
        finally:
            all_open.set()
        assert list(statuses) == [404] * 559 + [303]
    assert server.errors == ""
