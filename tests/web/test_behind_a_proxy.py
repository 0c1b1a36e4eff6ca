"""The site behind real nginx and real Caddy, with the settings of docs/hosting.md."""

import shutil
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urljoin

import pytest
from browser import opened
from office import WORK, Office
from proxies import Caddy, Nginx
from serving import hidden_fields, links_in, wait_for
from stand_in_lms import CONTEXT, Lms

pytestmark = pytest.mark.full

ZOE = "zoë,Zoë Fern,zoe@example.edu\n"


class SignOn(BaseHTTPRequestHandler):
    """Stands for a university's service. It takes a cookie's word for who somebody is."""

    def do_GET(self):
        _, known, rest = self.headers.get("Cookie", "").partition("who=")
        self.send_response(202 if known else 401)
        if who := unquote(rest.partition(";")[0], "latin-1"):
            self.send_header("X-Auth-Request-Email", who)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def sign_on():
    with ThreadingHTTPServer(("127.0.0.1", 0), SignOn) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server.server_port
        server.shutdown()


@pytest.fixture(scope="module")
def course(mid_term, tmp_path_factory):
    office = Office(shutil.copytree(mid_term.root, tmp_path_factory.mktemp("proxied") / "course"))
    office.write("roster.csv", (office.root / "roster.csv").read_text() + ZOE)
    office.links = links_in(office.run("invite", "--roster", "roster.csv"))
    office.run("invite", "--staff", "una@example.edu")
    return office


def running(kind, path, course, folder, sign_on=None):
    with ExitStack() as stack:
        proxy = stack.enter_context(kind(path, sign_on))
        root = shutil.copytree(course.root, folder / "course")
        server = stack.enter_context(proxy.serve(root))
        proxy.owners_link = server.link
        proxy.course = root
        yield proxy
    assert "Traceback" not in server.errors


@pytest.fixture(
    scope="module",
    params=[(kind, path) for kind in (Nginx, Caddy) for path in ("", "/theory")],
    ids=lambda each: each[0].program + each[1],
)
def proxy(request, course, tmp_path_factory):
    yield from running(*request.param, course, tmp_path_factory.mktemp("proxy"))


@pytest.fixture(scope="module", params=[Nginx, Caddy])
def signing_on(request, course, sign_on, tmp_path_factory):
    yield from running(request.param, "/theory", course, tmp_path_factory.mktemp("on"), sign_on)


def token_of(course, student):
    return course.links[student].rpartition("/")[2]


def entered(proxy, token):
    visitor = proxy.visitor()
    visitor.page(f"/enter/{token}")
    return visitor


def logs_so_far(proxy):
    """A proxy logs a request after answering it, so wait for the line of a later one."""
    before = proxy.logs.count("/last")
    proxy.visitor().get("/last")
    wait_for(lambda: proxy.logs.count("/last") > before, 30)
    return proxy.logs


def test_the_link_that_is_printed_signs_in_at_the_public_address(proxy):
    response = proxy.visitor().session.get(proxy.owners_link)
    assert (response.status_code, response.url) == (200, f"{proxy.url}/course/")


def test_an_address_without_its_last_slash_leads_to_the_public_one(proxy, course):
    ada = entered(proxy, token_of(course, "ada"))
    for path in ("", "/work/mini"):
        response = ada.get(path, allow_redirects=False)
        assert urljoin(response.url, response.headers["Location"]).startswith(f"{proxy.url}/")
    assert ada.get("").url == f"{proxy.url}/work/"


def test_the_session_is_kept_to_https_and_to_the_sites_path(proxy, course):
    (cookie,) = entered(proxy, token_of(course, "ada")).session.cookies
    assert (cookie.secure, cookie.path) == (True, proxy.path or "/")


def test_no_log_holds_a_link_or_the_cookie_that_carries_it(proxy, course):
    token = token_of(course, "ben")
    (cookie,) = entered(proxy, token).session.cookies
    assert proxy.visitor().get(f"/enter/{token}/").status_code == 404
    proxy.visitor().get("/work/", headers={"Referer": f"{proxy.url}/enter/{token}"})
    logs = logs_so_far(proxy)
    assert "/work/" in logs
    assert token not in logs
    assert cookie.value not in logs


@pytest.mark.parametrize("path", ["", "/theory"])
@pytest.mark.parametrize("kind", [Nginx, Caddy])
def test_no_log_holds_a_link_that_was_opened_while_the_site_was_down(kind, path):
    with kind(path) as proxy:
        assert proxy.visitor().get("/enter/s3cret").status_code == 502
        logs = logs_so_far(proxy)
    assert "site.sock" in logs
    assert "s3cret" not in logs


def test_nginxs_own_error_page_sends_no_link_on_as_a_referer():
    with Nginx() as proxy, opened() as first:
        page = first.context.browser.new_page(ignore_https_errors=True)
        assert page.goto(f"{proxy.url}/enter/s3cret").status == 502
        page.evaluate("fetch('/icon')")  # As a browser asks for the icon of a page.
        logs = logs_so_far(proxy)
    assert "/icon" in logs
    assert "s3cret" not in logs


def visit(proxy, who, path, **headers):
    return proxy.visitor().get(path, cookies={"who": who}, headers=headers)


@pytest.mark.parametrize("who", ["ADA@example.edu", "ada", "zo%C3%AB"])
def test_the_sign_on_lets_a_student_in_by_id_or_address(signing_on, who):
    assert 'href="/theory/work/mini/"' in visit(signing_on, who, "/work/").text
    assert visit(signing_on, who, "/mark/").status_code == 403


@pytest.mark.parametrize(("who", "status"), [("Una@example.edu", 200), ("Tam", 401), ("eve", 401)])
def test_the_sign_on_knows_staff_only_by_a_whole_address(signing_on, who, status):
    assert visit(signing_on, who, "/mark/").status_code == status


@pytest.mark.parametrize("header", ["Remote-User", "Remote_User", "X-Auth-Request-Email"])
@pytest.mark.parametrize(("who", "status"), [("ada", 403), ("", 401)])
def test_a_visitors_own_header_counts_for_nothing(signing_on, header, who, status):
    assert visit(signing_on, who, "/mark/", **{header: "una@example.edu"}).status_code == status


def test_an_lms_needs_no_sign_on_but_its_student_does(signing_on):
    lms = Lms(signing_on.url)
    office = Office(signing_on.course)
    office.run("lms", "add", *lms.options, "--context", CONTEXT)
    lms.enrol("u-ben", "Ben Moss", number="ben")
    assert signing_on.visitor().get("/lti/jwks").json()["keys"]
    ben = signing_on.visitor()
    fields = lms.login_fields(lms.claims("u-ben"))
    form = hidden_fields(ben.session.post(f"{signing_on.url}/lti/login", fields))
    onward = ben.session.post(f"{signing_on.url}/lti/launch", form)
    assert onward.status_code == 401
    ben.session.cookies.set("who", "ben")
    assert ben.session.get(onward.url).url == f"{signing_on.url}/work/mini/"
    lms.close()


def test_an_upload_of_some_megabytes_gets_through(signing_on):
    dot = signing_on.visitor()
    dot.session.cookies.set("who", "dot")
    dot.page("/work/mini/")
    assert dot.upload({"mini.py": WORK["ada"], "data.bin": bytes(3_000_000)}).status_code == 200
