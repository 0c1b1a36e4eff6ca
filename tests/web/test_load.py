"""A large request, a fault in the policy and a large export cost the site's other users nothing."""

import io
import socket
import zipfile

import pytest
from office import AREA, POLICY
from serving import photograph, wait_for

pytestmark = pytest.mark.full

MB = 10**6


def answer_to(site, who, headers, body=b"", path="/work/mini/"):
    """Send the start of a request, and return the first thing that the server says."""
    cookies = site.as_(who).session.cookies.items() if who else ()
    cookie = "; ".join(f"{name}={value}" for name, value in cookies)
    lines = [f"POST {path} HTTP/1.1", "Host: 127.0.0.1", f"Cookie: {cookie}", *headers, "", ""]
    with socket.create_connection(("127.0.0.1", site.server.port), timeout=60) as link:
        link.sendall("\r\n".join(lines).encode() + body)
        with link.makefile("rb") as reply:
            status = reply.readline()
            return (status + (b"" if b" 100 " in status else reply.read())).decode()


@pytest.mark.parametrize("expect", [[], ["Expect: 100-continue"]])
@pytest.mark.parametrize(
    ("who", "megabytes", "limit"),
    [("dot", 150, 100), (None, 80, 1), ("Tam", 150, 100), ("instructor", 501, 500)],
)
def test_too_large_a_body_is_refused_from_its_headers(shared, who, megabytes, limit, expect):
    said = answer_to(shared, who, [f"Content-Length: {megabytes * MB}", *expect])
    assert said.split()[1] == "413"
    assert f"You may send up to {limit} MB." in said


@pytest.mark.parametrize(("who", "megabytes"), [("dot", 100), ("instructor", 499)])
def test_a_body_within_its_senders_limit_is_asked_for(shared, who, megabytes):
    headers = [f"Content-Length: {megabytes * MB}", "Expect: 100-continue"]
    assert answer_to(shared, who, headers).split()[1] == "100"


def test_a_made_up_cookie_has_a_strangers_limit(shared):
    (name,) = shared.as_("dot").session.cookies.keys()
    headers = [f"Cookie: {name}=\xff.not.signed", f"Content-Length: {2 * MB}"]
    assert "You may send up to 1 MB." in answer_to(shared, None, headers)


def test_a_chunked_body_is_refused_as_soon_as_it_passes_the_limit(shared):
    """Its one chunk says that 80 MB will come. The last byte sent is the first too many."""
    body = (b"%x\r\n" % (80 * MB)).ljust(MB + 1, b"x")
    assert answer_to(shared, None, ["Transfer-Encoding: chunked"], body).split()[1] == "413"


def test_the_site_packs_a_photograph_once_however_many_attempts_have_it(shared):
    dot = shared.as_("dot")
    dot.upload({"mini.py": AREA, "proof.jpg": photograph()}, answering="why")
    for number in range(3):
        dot.upload({"mini.py": AREA + b"# %d\n" % number})
    instructor = shared.as_("instructor")
    answer = instructor.do("/course/mini/", "export", target="submissions")
    assert "being packed" in answer.text
    wait_for(lambda: "Download submissions.zip" in instructor.page("/course/mini/"))
    archive = zipfile.ZipFile(io.BytesIO(instructor.get("/course/mini/submissions.zip").content))
    (stored,) = [name for name in archive.namelist() if name.endswith(".jpg")]
    assert archive.read(stored) == photograph()
    assert archive.read("files.csv").decode().count(f",{stored}") == 4


@pytest.fixture(scope="module")
def mistyped(mid_term, tmp_path_factory):
    """The grades are published, all late by 50%, Dot has an extension, and the policy is broken."""
    site = mid_term.copied(tmp_path_factory.mktemp("policy"))
    site.deadline("2020-01-01T12:00:00")
    for student in ("ada", "ben", "cy"):
        site.run("mark", "mini", student, "why", 0)
    site.run("publish", "mini", status=None)
    site.run("extend", "mini", "dot", "2099-01-01")
    with site.serve():
        site.settle()
        site.write("policy.toml", f"{POLICY}deadline = soon\n")
        yield site
    assert "Traceback" not in site.server.errors


def test_published_feedback_opens_while_the_policy_has_a_fault(mistyped):
    page = mistyped.as_("ada").page("/work/mini/feedback")
    assert "50%" in page and "policy.toml" not in page


def test_an_upload_is_graded_under_the_last_good_policy(mistyped):
    """Without that policy, Dot's extension would not hold, and Ada would have no penalty."""
    assert "Receipt" in mistyped.as_("dot").upload({"mini.py": AREA}).text
    mistyped.settle()
    finals = mistyped.column("final")
    assert (finals["dot"], finals["ada"]) == ("4", "5")


def test_staff_are_told_of_a_fault_in_the_policy_until_it_is_mended(mistyped):
    instructor = mistyped.as_("instructor")
    for path in ("/course/", "/course/mini/", "/course/mini/publish"):
        assert "its last good version holds" in instructor.page(path)
    wait_for(lambda: "policy.toml" in mistyped.server.errors)
    broken = (mistyped.root / "policy.toml").read_text()
    mistyped.deadline("2020-01-01T12:00:00")
    assert "its last good version holds" not in instructor.page("/course/")
    mistyped.write("policy.toml", broken)
