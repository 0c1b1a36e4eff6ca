"""Each launch here differs from one that lets Ada in by the one thing that its name says."""

import base64
import hashlib
import hmac
import json
import time
from datetime import timedelta

import pytest
import time_machine
from cryptography.hazmat.primitives import serialization
from exams import copy_of, words
from launching import Campus, who
from serving import Visitor, hidden_fields
from stand_in_lms import CHOOSING, CLAIM, CONTEXT, Listener, Lms, key_named
from still_site import still_site


@pytest.fixture(scope="module")
def campus(open_course, tmp_path_factory):
    with still_site(copy_of(open_course, tmp_path_factory.mktemp("guards"))) as site:
        campus = Campus(site, Lms(site.address))
        campus.register()
        campus.enrol_class()
        yield campus
        campus.lms.close()


def assert_refused(visitor, why):
    assert visitor.landed.status_code == 403
    assert why in words(visitor.landed)
    assert who(visitor) is None


def test_the_control_lands_on_the_assignment(campus):
    ada = campus.launch("u-ada")
    assert ada.path_of(ada.landed) == "/work/mini/"
    assert who(ada) == "ada"


WRONG_CLAIMS = {
    "issuer": ({"iss": "https://other.example"}, "another issuer"),
    "audience": ({"aud": "client-2"}, "meant for another tool"),
    "second audience": ({"aud": ["client-1", "client-2"]}, "meant for another tool"),
    "authorised party": ({"azp": "client-2"}, "meant for another tool"),
    "deployment": ({f"{CLAIM}deployment_id": "2"}, "its deployment, '2', is not registered"),
    "course": ({f"{CLAIM}context": {"id": "chemistry"}}, "not linked to this site"),
    "no course": ({f"{CLAIM}context": ...}, "not opened from inside a course"),
    "nonce": ({"nonce": "0" * 32}, "answers another request"),
    "no nonce": ({"nonce": ...}, "lacks the claim nonce"),
    "expired": ({"exp": 1_600_000_000}, "has expired"),
    "no end": ({"exp": ...}, "lacks the claim exp"),
    "future": ({"iat": 4_000_000_000}, "dated in the future"),
    "nobody": ({"sub": ""}, "claim sub is missing"),
    "version": ({f"{CLAIM}version": "1.1"}, "claim version"),
    "message": ({f"{CLAIM}message_type": "LtiStartProctoring"}, "claim message_type"),
    "target": ({f"{CLAIM}target_link_uri": "https://other.example/"}, "go on to another site"),
    "target with no scheme": ({f"{CLAIM}target_link_uri": "//other.example"}, "another site"),
}


@pytest.mark.parametrize("case", WRONG_CLAIMS)
def test_a_wrong_claim_lets_nobody_in(campus, case):
    changed, why = WRONG_CLAIMS[case]
    assert_refused(campus.launch("u-ada", changed=changed), why)


def test_a_second_audience_is_fine_if_we_are_the_authorised_party(campus):
    changed = {"aud": ["client-1", "client-2"], "azp": "client-1"}
    assert who(campus.launch("u-ada", changed=changed)) == "ada"


def test_another_key_under_the_name_of_the_true_one(campus):
    visitor, claims, state = campus.begin(campus.lms.claims("u-ada"))
    campus.finish(visitor, campus.lms.sign(claims, key_named("a stranger's")), state)
    assert_refused(visitor, "its signature is not the LMS's")


def unsigned(header, claims):
    now = int(time.time())
    parts = (header | {"kid": "present"}, claims | {"iat": now, "exp": now + 300})
    return b".".join(base64.urlsafe_b64encode(json.dumps(p).encode()).rstrip(b"=") for p in parts)


def with_the_public_key_as_a_secret(claims):
    form = (serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
    body = unsigned({"alg": "HS256"}, claims)
    mac = hmac.digest(key_named("present").public_key().public_bytes(*form), body, hashlib.sha256)
    return body + b"." + base64.urlsafe_b64encode(mac).rstrip(b"=")


@pytest.mark.parametrize("algorithm", ["none", "HS256", "RS512"])
def test_another_algorithm(campus, algorithm):
    visitor, claims, state = campus.begin(campus.lms.claims("u-ada"))
    token = {
        "none": unsigned({"alg": "none"}, claims) + b".",
        "HS256": with_the_public_key_as_a_secret(claims),
        "RS512": campus.lms.sign(claims, algorithm="RS512"),
    }[algorithm]
    assert_refused(campus.finish(visitor, token, state), "not signed with RS256")


@pytest.mark.parametrize("token", ["", "a.b.c", "é", "e30.e30."])
def test_what_is_no_token(campus, token):
    visitor, _, state = campus.begin(campus.lms.claims("u-ada"))
    assert_refused(campus.finish(visitor, token, state), "was not accepted")


@pytest.mark.parametrize("state", ["", "made up"])
def test_a_state_that_the_site_never_gave(campus, state):
    visitor, claims, _ = campus.begin(campus.lms.claims("u-ada"))
    assert_refused(campus.finish(visitor, campus.lms.sign(claims), state), "answers no request")


def test_the_state_of_another_login(campus):
    visitor, claims, _ = campus.begin(campus.lms.claims("u-ada"))
    _, _, state = campus.begin(campus.lms.claims("u-ada"), visitor)
    assert_refused(campus.finish(visitor, campus.lms.sign(claims), state), "another request")


def test_a_launch_that_is_finished_in_another_browser(campus):
    """Otherwise Ben could have Ada type her work into his account."""
    _, claims, state = campus.begin(campus.lms.claims("u-ben"))
    victim = campus.finish(Visitor(campus.site.address), campus.lms.sign(claims), state)
    assert_refused(victim, "did not keep the site's cookie")


def test_two_logins_at_once_both_get_in(campus):
    visitor, *first = campus.begin(campus.lms.claims("u-ada"))
    _, *second = campus.begin(campus.lms.claims("u-ada"), visitor)
    for claims, state in (first, second):
        assert campus.finish(visitor, campus.lms.sign(claims), state).landed.status_code == 200


def test_a_launch_that_is_sent_again_with_its_cookie(campus):
    visitor, claims, state = campus.begin(campus.lms.claims("u-ada"))
    thief = Visitor(campus.site.address)
    thief.session.cookies.update(visitor.session.cookies.copy())
    token = campus.lms.sign(claims)
    assert who(campus.finish(visitor, token, state)) == "ada"
    assert_refused(campus.finish(thief, token, state), "has been used before")


def test_a_login_that_is_answered_after_ten_minutes(campus):
    visitor, claims, state = campus.begin(campus.lms.claims("u-ada"))
    with time_machine.travel(timedelta(minutes=11)):
        assert_refused(campus.finish(visitor, campus.lms.sign(claims), state), "took too long")


@pytest.mark.parametrize(
    ("changed", "why"),
    [
        ({"iss": "https://other.example"}, "No one LMS is registered"),
        ({"client_id": "client-2"}, "No one LMS is registered"),
        ({"target_link_uri": "https://other.example/lti/launch"}, "go on to another site"),
        ({"target_link_uri": "http://127.0.0.1\\@other.example/"}, "go on to another site"),
    ],
)
def test_a_wrong_login_is_sent_nowhere(campus, changed, why):
    fields = campus.lms.login_fields(campus.lms.claims("u-ada")) | changed
    response = Visitor(campus.site.address).get("/lti/login", params=fields, allow_redirects=False)
    assert response.status_code == 403
    assert why in words(response)


@pytest.mark.parametrize("name", ["//other.example", "../../enter/x", "https://other.example"])
def test_the_name_of_an_assignment_leads_nowhere_else(campus, name):
    ada = campus.launch("u-ada", assignment=name)
    assert ada.path_of(ada.landed) == "/work/"
    assert "which this course does not have" in words(ada.landed)


def test_an_instructor_of_another_course_cannot_link_it_themselves(campus):
    stranger = campus.launch("prof", context="chemistry")
    assert_refused(stranger, "not linked to this site")
    assert stranger.get("/settings/lms/link").status_code == 401


def test_a_student_who_is_signed_in_here_cannot_link_another_course(campus):
    ada = campus.launch("prof", campus.site.as_("ada"), context="chemistry")
    assert "not linked to this site" in words(ada.landed)
    assert ada.post("/settings/lms/link", "link").status_code == 403
    assert campus.office.sql("SELECT context FROM lms_courses") == [(CONTEXT,)]


def test_the_ticket_of_a_strangers_course_does_nothing_in_an_instructors_browser(campus):
    stranger, claims, state = campus.begin(campus.lms.claims("prof", context="chemistry"))
    framed = {"Sec-Fetch-Dest": "iframe"}
    campus.finish(stranger, campus.lms.sign(claims), state, headers=framed)
    form = dict(hidden_fields(stranger.landed))
    staff = campus.site.staff
    address = f"{campus.site.address}/lti/leave-frame"
    assert staff.get("/lti/open", params=form).status_code == 403
    assert staff.session.post(address, form, headers={"Origin": "null"}).status_code == 403
    assert staff.get("/settings/lms/link").status_code == 404
    control = staff.session.post(address, form, headers={"Origin": campus.site.address})
    assert "Link this course?" in control.text


def test_only_an_instructor_chooses_assignments(campus):
    assert "Choose assignments" in campus.launch("prof", choosing=True).landed.text
    assert_refused(campus.launch("u-ada", choosing=True), "Only an instructor")


def test_a_choice_is_not_taken_to_another_host(campus):
    other = Listener()
    settings = {"deep_link_return_url": other.address, "accept_types": ["ltiResourceLink"]}
    changed = {f"{CHOOSING}deep_linking_settings": settings}
    assert_refused(campus.launch("prof", choosing=True, changed=changed), "not known as one of")
    other.close()


def test_the_rest_of_the_site_is_not_framed_and_wants_its_token(campus):
    ada = campus.launch("u-ada")
    for path in ("/work/", "/work/mini/", "/settings/lms", "/settings/lms/link", "/nowhere"):
        for visitor in (ada, campus.site.staff):
            policy = visitor.get(path).headers["Content-Security-Policy"]
            assert "frame-ancestors 'none'" in policy
            assert "form-action 'self';" in policy
    assert "frame-ancestors *" in ada.get("/lti/launch").headers["Content-Security-Policy"]
    for visitor, path in ((ada, "/leave"), (campus.site.staff, "/settings/lms")):
        response = visitor.session.post(campus.site.address + path, {"action": "invite"})
        assert response.status_code == 400
    assert who(ada) == "ada"


def test_a_page_for_an_lms_never_replaces_the_session(campus):
    """A POST from another site comes with no cookie, so any that is set would be a new one."""
    for path in ("/lti/launch", "/lti/login", "/lti/choose", "/lti/leave-frame", "/lti/register"):
        response = Visitor(campus.site.address).session.post(campus.site.address + path)
        assert response.status_code == 403
        assert "Set-Cookie" not in response.headers
