"""Registering, the keys of both sides, linking a course, and choosing assignments."""

import stat
from datetime import timedelta

import jwt
import pytest
import time_machine
from exams import words
from launching import who
from office import POLICY, copy_assignment
from serving import Visitor, hidden_fields
from stand_in_lms import (
    CHOOSING,
    CONTEXT,
    TOOL,
    VENDORS,
    Brightspace,
    Canvas,
    Listener,
)

from autograder.hosts import origin_of
from autograder.lti import registration
from autograder.lti.platform import checked_platform
from autograder.lti.transport import Reply
from autograder.workflows.site.lti.own_side import keys_in


def invitation(campus):
    return campus.office.run("lms", "invite").strip()


def register(campus, address):
    """Open the address as the LMS's administrator, and press its button."""
    session = Visitor(campus.site.address).session
    page = session.get(campus.lms.registering(address))
    if page.status_code != 200:
        return page
    return session.post(f"{campus.site.address}/lti/register", hidden_fields(page))


def link(campus, **course):
    staff = campus.launch("prof", campus.site.staff, **course)
    assert "Link this course?" in staff.landed.text
    return staff.do("/settings/lms/link", **dict(hidden_fields(staff.landed, 'value="link"')))


@pytest.mark.parametrize("vendor", VENDORS)
def test_from_one_pasted_address_to_a_grade(new_campus, vendor):
    campus = new_campus(vendor)
    campus.enrol_class()
    assert "The site is registered" in register(campus, invitation(campus)).text
    asked = campus.lms.registration
    assert asked["redirect_uris"] == [f"{campus.site.address}/lti/launch"]
    assert asked[TOOL]["https://canvas.instructure.com/lti/privacy_level"] == "public"
    assert asked[TOOL]["custom_parameters"]["canvas_user_id"] == "$Canvas.user.id"
    assert who(campus.launch("u-ada")) is None
    link(campus, choosing=True)
    campus.choose("prof", "mini")
    campus.follow()
    campus.office.run("publish", "mini")
    campus.send()  # Nobody has opened the link, so its column is found by its tag.
    [column] = campus.lms.columns
    assert column.cells == {"u-ada": 10, "u-ben": 6, "u-cy": 4, "u-dot": 0}


def test_an_invitation_works_once_for_two_weeks_and_nothing_is_fetched_without_one(new_campus):
    campus = new_campus()
    older = invitation(campus)
    address = invitation(campus)
    assert register(campus, older).status_code == 403
    assert register(campus, f"{campus.site.address}/lti/register?invitation=").status_code == 403
    with time_machine.travel(timedelta(days=15)):
        assert register(campus, address).status_code == 403
    assert campus.lms.school.requests == []
    assert register(campus, address).status_code == 200
    assert "has been used" in words(register(campus, address))


def test_no_token_goes_to_a_host_that_the_administrator_has_not_seen(new_campus):
    campus = new_campus()
    session = Visitor(campus.site.address).session
    page = session.get(campus.lms.registering(invitation(campus)))
    other = Listener()
    changed = campus.lms.configuration() | {"registration_endpoint": other.address}
    campus.lms.configuration = lambda: changed
    again = session.post(f"{campus.site.address}/lti/register", hidden_fields(page))
    assert other.address in words(again)
    assert other.requests == []
    other.close()


def test_an_lms_cannot_register_as_another_or_replace_one(campus):
    assert "registered already" in words(register(campus, invitation(campus)))
    campus.lms.issuer = "https://canvas.instructure.com"
    assert "is not on that host" in words(register(campus, invitation(campus)))
    assert campus.office.sql("SELECT count(*) FROM lms_platforms") == [(1,)]


def test_blackboards_wrong_issuer_is_put_right(monkeypatch):
    body = b"""{"issuer": "https://developer.blackboard.com",
        "authorization_endpoint": "https://developer.blackboard.com/auth",
        "token_endpoint": "https://developer.blackboard.com/token",
        "jwks_uri": "https://developer.blackboard.com/keys",
        "registration_endpoint": "https://developer.blackboard.com/register"}"""
    monkeypatch.setattr(registration, "request", lambda *_: Reply(body, ""))
    applicant = registration.read_applicant("https://developer.blackboard.com/configuration", "")
    assert applicant.platform.issuer == "https://blackboard.com"


@pytest.mark.parametrize(
    ("token_url", "audience"),
    [
        (
            "https://auth.brightspace.com/core/connect/token",
            "https://api.brightspace.com/auth/token",
        ),
        ("https://sso.example/login/oauth2/token/", "https://sso.example/login/oauth2/token"),
        ("https://lms.example/token/", "https://lms.example/token/"),
    ],
)
def test_the_audience_for_tokens_need_not_be_typed(token_url, audience):
    urls = dict.fromkeys(("issuer", "auth_url", "keys_url"), "https://lms.example")
    assert checked_platform(client_id="1", token_url=token_url, **urls).audience == audience


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("HTTPS://LMS.example:443/a?b#c", "https://lms.example"),
        ("http://[::1]:8000/", "http://[::1]:8000"),
        ("https://lms.example@other.example/", ""),
        ("https://lms.example\\.other.example/", ""),
        ("https://lms.example\t.other.example/", ""),
        ("https://lms.example;script-src/", ""),
        ("https://lms.example:port/", ""),
        ("file:///etc/passwd", ""),
        ("lms.example", ""),
    ],
)
def test_an_address_that_could_be_read_two_ways_has_no_host(url, origin):
    assert origin_of(url) == origin


def test_plain_http_is_refused_and_the_form_keeps_what_was_typed(new_campus):
    campus = new_campus()
    typed = dict.fromkeys(("issuer", "auth_url", "keys_url"), "https://lms.example")
    typed |= {"client_id": "c-77", "deployment": "1", "token_url": "http://lms.example/token"}
    campus.site.staff.page("/settings/lms")
    page = campus.site.staff.post("/settings/lms", "add", **typed)
    assert "is not an https:// address" in words(page)
    assert 'value="c-77"' in page.text
    assert "No LMS is registered" in campus.office.run("lms")


@pytest.mark.parametrize("vendor", [Canvas])
def test_two_schools_with_one_issuer_keep_their_own_tokens(campus):
    other = Canvas(campus.site.address, client_id="client-2")
    other.issuer = campus.lms.issuer
    other.enrol("u-ben", "Ben Moss", number="ben")
    column = other.add_column()
    campus.launch("u-ada")
    first = campus.lms
    campus.lms = other
    campus.office.run("lms", "add", *other.options, "--context", CONTEXT)
    campus.office.run("lms", "host", 2, other.school.address)
    campus.launch("u-ben")
    campus.office.run("publish", "mini")
    campus.send()
    assert (campus.column.cells, column.cells) == ({"u-ada": 10}, {"u-ben": 6})
    assert len(first.scores) == len(other.scores) == 1
    other.close()


@pytest.mark.parametrize("vendor", [Canvas, Brightspace])
def test_the_lmss_keys_are_kept_until_it_signs_with_a_new_one(campus):
    for kid in ("present", "future", "next"):
        campus.lms.kid = kid
        assert who(campus.launch("u-ada")) == "ada"
        campus.lms.published_keys = ["present", "future", "next"]
    assert campus.lms.central.requests.count("/keys") == 2


def test_tokens_with_unknown_keys_cannot_have_the_lms_asked_without_end(campus):
    campus.lms.kid = "next"
    for _ in range(12):
        assert campus.launch("u-ada").landed.status_code == 403
    assert campus.lms.central.requests.count("/keys") == 10
    campus.lms.kid = "present"
    assert who(campus.launch("u-ada")) == "ada"


def test_our_keys_are_private_and_each_is_published_before_and_after_it_signs(new_campus):
    campus = new_campus()

    def published():
        return Visitor(campus.site.address).get("/lti/jwks").json()["keys"]

    def signing():
        return jwt.get_unverified_header(keys_in(campus.office.out).sign({}))["kid"]

    before = published()
    first = signing()
    assert {part for key in before for part in key} == {"kty", "n", "e", "kid", "alg", "use"}
    assert stat.S_IMODE((campus.office.out / ".lti-keys").stat().st_mode) == 0o600
    with time_machine.travel(timedelta(days=91)):
        assert signing() != first
        assert signing() in [key["kid"] for key in before]
        assert first in [key["kid"] for key in published()]


def test_a_choice_has_the_points_the_dates_and_the_name(campus):
    copy_assignment(campus.office, "later")
    times = "opens = 2041-01-10 09:00:00\ndeadline = 2041-07-01 12:00:00\n"
    campus.office.write("policy.toml", f"{POLICY}[assignments.later]\n{times}")
    page = campus.choose("prof", "later", "mini")
    assert f"form-action {campus.lms.school.address};" in page.headers["Content-Security-Policy"]
    links = {link["custom"]["assignment"]: link for link in campus.lms.links}
    assert links["later"]["lineItem"]["scoreMaximum"] == 10
    assert links["later"]["available"] == {"startDateTime": "2041-01-10T09:00:00+00:00"}
    assert links["later"]["submission"] == {"endDateTime": "2041-07-01T12:00:00+01:00"}
    assert "submission" not in links["mini"]


def test_choosing_nothing_or_too_much_asks_again(campus):
    copy_assignment(campus.office, "later")
    assert "Choose one assignment." in words(campus.choose("prof"))
    claim = f"{CHOOSING}deep_linking_settings"
    single = campus.lms.claims("prof", choosing=True)[claim] | {"accept_multiple": False}
    assert "Choose one" in words(campus.choose("prof", "mini", "later", changed={claim: single}))
    assert campus.lms.links == []


def test_a_copied_course_works_once_it_is_linked_and_the_old_one_once_unlinked_does_not(campus):
    ada = campus.launch("u-ada")
    campus.lms.courses["copy"] = ["prof", "u-ada"]
    copied = campus.lms.add_column(context="copy", tag="")
    assert who(campus.launch("u-ada", context="copy")) is None
    link(campus, context="copy")
    campus.office.run("lms", "unlink", 1)
    assert who(ada) is None
    assert who(campus.launch("u-ada")) is None
    ada = campus.launch("u-ada", context="copy")
    assert ada.path_of(ada.landed) == "/work/mini/"
    campus.office.run("publish", "mini")
    campus.send()
    assert (campus.column.cells, copied.cells) == ({}, {"u-ada": 10})


@pytest.mark.parametrize("vendor", [Canvas])
def test_linking_shows_the_host_that_it_allows(new_campus, vendor):
    campus = new_campus(vendor)
    campus.office.run("lms", "add", *campus.lms.options)
    campus.enrol_class()
    page = campus.launch("prof", campus.site.staff).landed
    assert f"Its roster and its grades are on {campus.lms.school.address}" in words(page)


def test_a_page_for_linking_links_only_the_course_that_it_shows(campus):
    staff = campus.launch("prof", campus.site.staff, context="first")
    form = dict(hidden_fields(staff.landed, 'value="link"'))
    campus.launch("prof", staff, context="second")
    assert "nothing was linked" in words(staff.post("/settings/lms/link", **form))


def test_removing_an_lms_ends_its_sessions_and_registering_it_again_finds_its_people(campus):
    ada = campus.launch("u-ada")
    assert "unlinked 1 course" in campus.office.run("lms", "remove", 1)
    assert who(ada) is None
    campus.register()
    assert who(campus.launch("u-ada")) == "ada"
    assert campus.office.sql("SELECT count(*) FROM lms_accounts") == [(1,)]
