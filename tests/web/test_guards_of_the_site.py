"""Every route against every role, and what a visitor can forge, inflate or make up."""

import http.client
import re
import sqlite3
from collections import defaultdict
from contextlib import closing

import pytest
from drafting import Tab
from flask import Flask
from office import WORK
from serving import PDF, links_in, wait_for

from autograder.web import app

STUDENT, STAFF, INSTRUCTOR = {"ada"}, {"Tam", "instructor"}, {"instructor"}
EVERYONE = {"ada", "ben", *STAFF}  # Each has a draft of their own.
# Who may have each route. The addresses are Ada's, so Ben is the wrong student.
ROUTES = {
    "/work/": {"ada", "ben"},
    "/work/<name>/": {"ada", "ben"},
    "/work/<name>/handout.zip": {"ada", "ben"},
    "/work/<name>/team": {"ada", "ben"},
    "/course/<name>/teams": INSTRUCTOR,
    "/work/<name>/feedback": {"ada", "ben"},
    "/work/<name>/attempts/<int:attempt>/": STUDENT,
    "/work/<name>/attempts/<int:attempt>/<int:place>": STUDENT,
    "/work/<name>/attempts/<int:attempt>/answers/<question>/<int:position>": STUDENT,
    "/work/<name>/draft/": EVERYONE,
    "/work/<name>/draft/<any(notebook, script):kind>": EVERYONE,
    "/work/<name>/draft/preview": EVERYONE,
    "/work/<name>/draft/hand-in": EVERYONE,
    "/work/<name>/draft/checks": EVERYONE,
    "/work/<name>/draft/checks/<int:number>": STUDENT,
    "/work/<name>/draft/history": EVERYONE,
    "/work/<name>/draft/history/<int:number>": STUDENT,
    "/work/<name>/draft/history/attempts/<int:attempt>": STUDENT,
    "/work/<name>/draft/pages/<question>": EVERYONE,
    "/work/<name>/draft/pages/<question>/<page>": STUDENT,
    "/try/<name>/": STAFF,
    "/mark/": STAFF,
    "/mark/<name>/": STAFF,
    "/mark/<name>/questions/<item>/": STAFF,
    "/mark/<name>/questions/<item>/<key>": STAFF,
    "/mark/<name>/work/<key>/": STAFF,
    "/mark/<name>/work/<key>/<int:attempt>/": STAFF,
    "/mark/<name>/work/<key>/<int:attempt>/<int:place>": STAFF,
    "/mark/<name>/work/<key>/<int:attempt>/answers/<question>/<int:position>": STAFF,
    "/mark/<name>/groups/<exercise>/<kind>": STAFF,
    "/course/": INSTRUCTOR,
    "/add": INSTRUCTOR,
    "/schedule": INSTRUCTOR,
    "/course/<name>/": INSTRUCTOR,
    "/course/<name>/publish": INSTRUCTOR,
    "/course/<name>/submissions.zip": INSTRUCTOR,
    "/course/exports/<folder>/": INSTRUCTOR,
    "/course/totals.csv": INSTRUCTOR,
    "/course/exports/<folder>/<file>": INSTRUCTOR,
    "/standing": {"ada", "ben"},
    "/term/scores/": INSTRUCTOR,
    "/term/scores/<name>/": INSTRUCTOR,
    "/term/sheets/<folder>": INSTRUCTOR,
    "/grades/": INSTRUCTOR,
    "/grades/<name>/": INSTRUCTOR,
    "/grades/<name>/feedback/<page>": INSTRUCTOR,
    "/grades/<name>/regrades": STAFF,
    "/grades/<name>/similar/": INSTRUCTOR,
    "/grades/<name>/similar/<int:first>/<int:second>": INSTRUCTOR,
    "/grades/<name>/similar/found/<key>": INSTRUCTOR,
    "/grades/<name>/history": INSTRUCTOR,
    "/people": INSTRUCTOR,
    "/settings/backups": INSTRUCTOR,
    "/settings/backups/<file>": INSTRUCTOR,
    "/settings/next-term": INSTRUCTOR,
    "/settings/erase": INSTRUCTOR,
    "/settings/erase/<int:identity>": INSTRUCTOR,
    "/people/more-time": INSTRUCTOR,
    "/course/<name>/quiz": INSTRUCTOR,
    "/settings/mail": INSTRUCTOR,
    "/settings/lms": INSTRUCTOR,
    "/course/<name>/lms": INSTRUCTOR,
    "/settings/course": INSTRUCTOR,
    "/course/<name>/marks.csv": INSTRUCTOR,
}
OPEN_TO_ALL = {"/", "/enter/<token>", "/leave", "/assets/<path:name>.<any(css, js, woff2):kind>"}
OPEN_TO_ALL |= {"/my-link"}
# These need a launch, so tests/lti guards them.
FOR_AN_LMS = {f"/lti/{each}" for each in ("login", "launch", "open", "leave-frame", "choose")}
FOR_AN_LMS |= {"/lti/jwks", "/lti/register", "/settings/lms/link"}


def rules():
    bare = Flask(__name__, static_folder=None)
    for part in app._PARTS:
        bare.register_blueprint(part)
    methods = defaultdict(set)
    for rule in bare.url_map.iter_rules():
        methods[rule.rule] |= rule.methods
    return dict(methods)


@pytest.fixture(scope="module")
def addresses(shared):
    """An address that works for each route, with the grades published."""
    instructor = shared.as_("instructor")
    ada = Tab(shared.as_("ada"))
    added = ada.visitor.post(f"{ada.base}pages/why", files={"file": ("why.pdf", PDF)}).json()
    assert ada.ask("checks", {"exercises": ["area"], "cells": {}}).json()["id"] == 1
    for student in WORK:
        shared.run("mark", "mini", student, "why", "end")
    instructor.do("/course/mini/", "publish")
    instructor.do("/course/mini/", "export", target="submissions")
    shared.settle()
    export = instructor.do("/course/mini/", "export", target="csv").text
    shared.run("scores", "exam", shared.write("exam.csv", "id,score\nada,4\n"), "--out-of", 5)
    scores = {"sheet": ("exam.csv", "id,score\nben,3\n")}
    waiting = instructor.do("/term/scores/exam/", "sheet", scores)
    lms = dict.fromkeys(("issuer", "auth_url", "token_url", "keys_url"), "https://lms.invalid")
    instructor.do("/settings/lms", "add", client_id=1, deployment=1, context=1, **lms)
    instructor.do("/settings/backups", "back_up")
    backup = wait_for(lambda: next(shared.out.glob("site-backups/*.zip"), None))
    values = {
        "identity": 1,
        **{"name": "mini", "attempt": 1, "place": 0, "item": "why", "page": "ada.html"},
        **{"exercise": "area", "kind": "perimeter", "first": 1, "second": 2, "file": "grades.csv"},
        **{"question": "why", "position": 0, "number": 1},
        "key": re.search(r'work/(\w+)/"><bdi>Ada', instructor.page("/mark/mini/"))[1],
        "folder": re.search(r"exports/(\w+)/", export)[1],
    }
    found = {
        rule: re.sub(r"<(?:[^<>]*:)?(\w+)>", r"{\1}", rule).format(**values) for rule in ROUTES
    }
    return found | {
        "/settings/backups/<file>": f"/settings/backups/{backup.name}",
        "/term/scores/<name>/": "/term/scores/exam/",
        "/term/sheets/<folder>": instructor.path_of(waiting),
        "/work/<name>/draft/<any(notebook, script):kind>": f"{ada.base}script",
        "/work/<name>/draft/pages/<question>/<page>": added["pages"]["why"][0]["url"],
    }


def entries(site):
    tables = ("changes", "links", "uploads", "listings", "draft_edits", "checks")
    return [site.sql(f"SELECT * FROM {table}") for table in tables]


def test_the_table_has_every_route():
    assert rules().keys() == ROUTES.keys() | OPEN_TO_ALL | FOR_AN_LMS


@pytest.mark.full
@pytest.mark.parametrize("who", ["stranger", "ada", "ben", "Tam", "instructor"])
def test_each_route_admits_only_its_roles(shared, addresses, who):
    visitor = shared.server.visitor() if who == "stranger" else shared.as_(who)
    pages = [rule for rule in ROUTES if "GET" in rules()[rule]]
    statuses = {rule: visitor.get(addresses[rule]).status_code for rule in pages}
    assert {rule for rule in pages if statuses[rule] == 200} == {
        rule for rule in pages if who in ROUTES[rule]
    }
    assert set(statuses.values()) <= ({401} if who == "stranger" else {200, 403, 404})


@pytest.mark.full
@pytest.mark.parametrize("who", ["stranger", "ben", "Tam"])
def test_a_form_with_a_good_token_needs_the_role_too(shared, addresses, who):
    visitor = shared.server.visitor() if who == "stranger" else shared.as_(who)
    closed = [rule for rule in ROUTES if "POST" in rules()[rule] and who not in ROUTES[rule]]
    statuses = {rule: visitor.post(addresses[rule], "publish").status_code for rule in closed}
    if who == "ben":  # A student is not told that another's attempt exists.
        assert statuses.pop("/work/<name>/attempts/<int:attempt>/") == 404
    if who != "stranger":  # These are looked for in their own draft, where the form has no body.
        of_adas_draft = [statuses.pop(rule) for rule in closed if "/draft/" in rule]
        assert of_adas_draft == [404, 404, 400]
    assert set(statuses.values()) == ({401} if who == "stranger" else {403})


@pytest.mark.full
@pytest.mark.parametrize("forgery", ["none", "another session's"])
def test_a_forged_form_changes_nothing(shared, addresses, forgery):
    before, token = entries(shared), shared.as_("ben").token if forgery != "none" else ""
    for rule in (rule for rule in ROUTES if "POST" in rules()[rule]):
        victim = shared.as_(min(ROUTES[rule]))
        response = victim.post(addresses[rule], "invite_all", csrf_token=token)
        assert (response.status_code, "present session" in response.text) == (400, True), rule
    assert entries(shared) == before


@pytest.mark.full
def test_a_student_sees_their_own_feedback_whatever_they_ask_for(shared, addresses):
    page = shared.as_("ben").page("/work/mini/feedback?student=ada&person=1")
    assert "Ben Moss" in page and "Ada" not in page


def test_revoking_a_link_ends_its_session(shared):
    link = links_in(shared.run("invite", "dot"))["dot"]
    dot = shared.server.visitor(link)
    assert shared.run("invite", "dot@example.edu", "--revoke") == "Revoked 1 link.\n"
    assert dot.get("/work/").status_code == 401
    assert dot.get("/enter/" + link.rpartition("/")[2]).status_code == 401
    assert shared.as_("cy").get("/work/").status_code == 200


def test_signing_out(shared):
    cy = shared.as_("cy")
    cy.do("/leave", "")
    assert cy.get("/work/").status_code == 401


def test_the_gradebook_holds_no_link(shared):
    with closing(sqlite3.connect(shared.out / "gradebook.sqlite")) as book:
        dump = "\n".join(book.iterdump())
    assert [link for link in shared.links.values() if link.rpartition("/")[2] in dump] == []


def test_another_host_name_is_refused(shared):
    response = shared.as_("ada").get("/work/", headers={"Host": "rebound.invalid"})
    assert (response.status_code, "--url" in response.text) == (400, True)


def test_a_proxys_header_counts_for_nothing_unless_asked_for(shared):
    assert shared.server.visitor().get("/work/", headers={"Remote-User": "ada"}).status_code == 401


@pytest.mark.parametrize("path", ["/work/", "/nowhere", "/assets/site.js"])
def test_every_response_has_the_policy(shared, path):
    headers = shared.as_("ada").get(path).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize(
    "path",
    [
        "/course/exports/%2e%2e/gradebook.sqlite",
        "/assets/..%2fapp.py.js",
        "/assets/site.html",
        "/course/..%2f..%2fx/",
        f"/grades/mini/similar/1/{10**30}",
        f"/mark/mini/work/nobody/{10**30}/",
    ],
)
def test_a_made_up_address_is_not_found(shared, path):
    assert shared.as_("instructor").get(path).status_code == 404


def test_an_oversized_upload_is_refused(site):
    response = site.as_("dot").upload({"mini.py": WORK["ada"], "data.bin": bytes(102_000_000)})
    assert (response.status_code, "100 MB" in response.text) == (413, True)
    assert site.sql("SELECT count(*) FROM uploads") == [(3,)]


def test_a_far_larger_request_is_refused_before_it_is_sent(shared):
    with closing(http.client.HTTPConnection("127.0.0.1", shared.server.port, timeout=30)) as link:
        link.request("POST", "/work/mini/", headers={"Content-Length": str(10**10)})
        assert link.getresponse().status == 413


def test_a_second_server_and_a_taken_port_are_refused(shared, empty):
    assert "running already" in shared.run("serve", "--port", 0, status=1)
    assert "another --port" in empty.run("serve", "--port", shared.server.port, status=1)
