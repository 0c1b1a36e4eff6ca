"""Chromium, with no cookies in frames, against Open edX's real platform and against stand-ins."""

import json
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests
from accessibility import violations
from browser import opened
from office import DICE, MINICOURSE, PERIMETER, Office
from playwright.sync_api import expect
from proxies import free_port
from serving import Server, wait_for, wait_until_settled
from stand_in_lms import Canvas

pytestmark = pytest.mark.full
expect.set_options(timeout=180_000)

# It is AGPL and brings Django, so it is kept apart.
PLATFORM = ("lti-consumer-xblock==11.4.4", "cryptography")
STUDENTS = 201  # That is three pages.


@contextmanager
def browsers():
    """Yield a function that gives one more person's browser."""
    with opened(flags=["--test-third-party-cookie-phaseout"]) as blank:

        def new_page():
            context = blank.context.browser.new_context(viewport={"width": 1100, "height": 800})
            context.set_default_timeout(180_000)
            return context.new_page()

        yield new_page


def in_a_new_tab(page, control):
    with page.context.expect_page() as opening:
        control.press("Enter")
    return opening.value


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def frame_of(page):
    """Use it by keyboard. Chromium can lose a click on another site's frame that has just come."""
    return page.frame_locator("iframe")


def open_link(page, address):
    page.goto(address)
    link = frame_of(page).get_by_role("link", name="Open in a new tab")
    cookie = "() => (document.cookie = 'a=1; SameSite=None; Secure') && document.cookie"
    assert link.evaluate(cookie) == ""
    return in_a_new_tab(page, link)


def link_and_choose(page, choosing):
    page.goto(choosing())
    tab = in_a_new_tab(page, frame_of(page).get_by_role("button", name="Link it, in a new tab"))
    press(tab, "Link it")
    expect(tab.get_by_role("status")).to_contain_text("is linked")
    page.goto(choosing())
    frame_of(page).get_by_role("checkbox").press("Space")
    frame_of(page).get_by_role("button", name="Add to the LMS").press("Enter")


@contextmanager
def open_edx(folder, tool):
    python = folder / "edx/bin/python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "edx"], check=True)
    install = ["-m", "pip", "--python", python, "install", "--quiet", "--no-compile", *PLATFORM]
    done = subprocess.run([sys.executable, *install], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    script = Path(__file__).with_name("open_edx.py")
    command = [python, script, str(free_port()), tool, folder / "edx.sqlite", str(STUDENTS)]
    with (
        (folder / "edx.log").open("w") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        try:
            line = process.stdout.readline()
            assert line, (folder / "edx.log").read_text()
            yield json.loads(line)
        finally:
            process.kill()


def test_a_course_in_open_edx_from_linking_to_a_regrade(tmp_path):
    office = Office(shutil.copytree(MINICOURSE, tmp_path / "course"))
    with (
        Server(office.root, "--jobs", "1") as server,
        open_edx(tmp_path, server.address) as edx,
        browsers() as new_page,
    ):

        def state():
            time.sleep(0.3)
            return requests.get(f"{edx['issuer']}/state", timeout=60).json()

        def earned():
            return {user: points for user, points in state()["gradebook"].items() if points}

        pat = new_page()
        pat.goto(server.link)
        pat.goto(f"{server.address}/settings/lms")
        pat.get_by_text("Register by hand").click()
        for label, name in {
            "Issuer": "issuer",
            "Client id": "client_id",
            "Deployment id": "deployment_id",
            "Address for signing in": "oidc_callback",
            "Address for tokens": "token_url",
            "Address of its keys": "keyset_url",
        }.items():
            pat.get_by_label(label).fill(edx[name])
        press(pat, "Register")
        link_and_choose(pat, lambda: f"{edx['issuer']}/unit/0?choose")
        [link] = wait_for(lambda: state()["links"])
        assert (link["custom"], link["lineItem"]["scoreMaximum"]) == ({"assignment": "mini"}, 10)

        manage = open_link(pat, f"{edx['issuer']}/unit/0")
        manage.wait_for_url("**/course/mini/")
        manage.get_by_role("button", name=re.compile("open", re.IGNORECASE)).first.click()
        enrolled = "SELECT count(*) FROM people WHERE enrolled"
        wait_for(lambda: office.sql(enrolled) == [(STUDENTS,)])
        wait_for(lambda: office.sql("SELECT 1 FROM states WHERE state = 'open'"))
        assert (tmp_path / "edx.log").read_text().count("/memberships?limit=100") == 3

        student = open_link(new_page(), f"{edx['issuer']}/unit/107")
        student.wait_for_url("**/work/mini/")
        for name, code in (("area", PERIMETER), ("dice_mean", DICE)):
            student.get_by_role("group", name=f"Code for {name}").get_by_role("textbox").click()
            student.keyboard.press("Control+A")
            with student.expect_response(lambda response: response.request.method == "POST"):
                student.keyboard.insert_text(code.decode())
        student.get_by_role("button", name="Hand in", exact=True).first.click()
        wait_for(lambda: office.sql("SELECT 1 FROM attempts"))
        wait_until_settled(office)
        assert state()["scores"] == []

        manage.goto(f"{server.address}/course/mini/publish")
        press(manage, "Close and publish")
        wait_for(lambda: len(state()["gradebook"]) == STUDENTS)
        assert earned() == {"external-107": 6}

        student.goto(f"{server.address}/work/mini/feedback")
        student.get_by_label("What was graded wrongly").fill("I read it as the way round.")
        press(student, "Send the request")
        manage.goto(f"{server.address}/course/mini/publish")
        manage.get_by_role("link", name="Regrades").click()
        manage.get_by_label("New points").fill("4")
        manage.get_by_label("Your answer").fill("The wording allowed that.")
        press(manage, "Send the answer")
        wait_for(lambda: earned() != {"external-107": 6})
        assert earned() == {"external-107": 10}
        manage.goto(f"{server.address}/course/mini/lms")
        expect(manage.get_by_role("row", name="Student No107")).to_contain_text("10 of 10")
    assert server.errors == ""


def test_registering_and_choosing_inside_the_frames_of_a_canvas(new_campus):
    campus = new_campus(Canvas)
    campus.enrol_class()
    lms = campus.lms
    with browsers() as new_page:
        pat = new_page()
        pat.goto(campus.office.run("invite", "--staff", "Pat", "--instructor").split(",")[-1])
        pat.goto(f"{campus.site.address}/settings/lms")
        press(pat, "Make the address")
        assert violations(pat) == []
        invitation = pat.get_by_label("The address for registering").input_value()

        administrator = new_page()
        administrator.goto(lms.page(lms.claims("prof"), framed=True))
        administrator.frame("tool").goto(lms.registering(invitation))
        frame_of(administrator).get_by_role("button", name="Register").press("Enter")
        frame_of(administrator).get_by_role("button", name="Go back to the LMS").press("Enter")
        expect(administrator).to_have_title("org.imsglobal.lti.close")

        link_and_choose(pat, lambda: lms.page(lms.claims("prof", choosing=True), framed=True))
        expect(frame_of(pat).get_by_role("heading")).to_have_text("Added")

        ada = open_link(new_page(), lms.page(lms.claims("u-ada"), framed=True))
        ada.wait_for_url("**/work/mini/")
        ben = new_page()
        ben.goto(lms.page(lms.claims("u-ben"), framed=False))
        ben.wait_for_url("**/work/mini/")
        assert [each.locator(".who bdi").inner_text() for each in (ada, ben)] == ["ada", "ben"]

        campus.office.run("publish", "mini")
        with ThreadPoolExecutor() as other:  # Playwright's event loop has this thread.
            other.submit(campus.send).result()
        assert lms.columns[0].cells == {"u-ada": 10, "u-ben": 6}
        for path in ("/settings/lms", "/course/mini/lms", "/lti/launch"):
            pat.goto(campus.site.address + path)
            assert violations(pat) == []
