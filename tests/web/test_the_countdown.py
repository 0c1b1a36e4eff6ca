"""A quiz's page in a browser, whose date is wrong and whose timers the test moves."""

import re

import pytest
from browser import opened
from playwright.sync_api import expect
from sitting_quizzes import PAGE, room_in

pytestmark = [pytest.mark.full, pytest.mark.xdist_group("countdown")]
expect.set_options(timeout=180_000)


@pytest.fixture(scope="module")
def chromium():
    with opened() as page:
        yield page.context.browser


@pytest.fixture
def room(stopped):
    with room_in(stopped) as room:
        room.rules("minutes = 30")
        yield room


@pytest.fixture
def page(chromium, room):
    """Dot's page, with half a minute left."""
    room.start("dot")
    room.at(29, seconds=30)
    context = chromium.new_context()
    context.set_default_timeout(180_000)
    page = context.new_page()
    page.clock.install(time="2001-01-01T00:00:00")
    page.clock.pause_at("2001-01-02T00:00:00")
    page.goto(f"{room.site.address}/enter/{room.office.links['dot'].rpartition('/')[2]}")
    page.goto(room.site.address + PAGE)
    page.wait_for_selector("[data-ready]")
    yield page
    context.close()


def write_until_the_end(page, room):
    page.get_by_role("textbox", name="Your answer").fill("My last words.")
    room.at(30, seconds=1)
    page.clock.fast_forward(31_000)
    expect(page.get_by_role("timer")).to_have_text("Time is over")


def saved(room):
    return room.office.sql("SELECT text FROM draft_edits")


def test_the_page_locks_at_the_end_and_its_last_keystrokes_are_handed_in(page, room):
    expect(page.get_by_role("timer")).to_have_text(re.compile("0:(29|30) left"))
    write_until_the_end(page, room)
    expect(page.locator("#saving")).to_have_text("Saved")
    expect(page.locator("#standing")).to_contain_text("Your time is over, so you cannot edit.")
    room.at(30, seconds=10)
    page.clock.fast_forward(9_000)
    expect(page.locator("#over")).to_contain_text("Your work is handed in")
    assert saved(room) == [("My last words.",)]


def test_text_that_a_lost_connection_kept_back_is_saved_once_staff_give_minutes(page, room):
    page.context.set_offline(True)
    write_until_the_end(page, room)
    expect(page.locator("#problem")).to_contain_text("have not reached the site")
    room.at(35)
    room.office.run("quiz", "mini", "dot", "--minutes", "2")
    page.context.set_offline(False)
    expect(page.locator("#saving")).to_have_text("Saved")
    page.clock.fast_forward(1_000)
    expect(page.get_by_role("timer")).to_have_text(re.compile("1:5[89] left"))
    assert saved(room) == [("My last words.",)]


def test_the_page_is_not_left_at_the_end_while_an_upload_is_on_its_way(page, room):
    # A reply with no content leaves the page where it is, as one that has yet to come does.
    page.route(f"**{PAGE}", lambda route: route.fulfill(status=204))
    file = {"name": "mini.py", "mimeType": "text/plain", "buffer": b"x = 1"}
    page.get_by_label("Your files").set_input_files(file)
    with page.expect_response(f"**{PAGE}"):
        page.get_by_role("button", name="Upload").evaluate("button => button.click()")
    left = []
    page.on("request", lambda request: request.is_navigation_request() and left.append(request))
    room.at(30, seconds=10)
    with page.expect_response(f"**{PAGE}draft/"):
        page.clock.fast_forward(40_000)
    page.wait_for_timeout(1_000)
    assert left == []
