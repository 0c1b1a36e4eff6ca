"""A form keeps what was typed, and is sent as often as was meant, whatever befalls its page."""

import re
from datetime import datetime, timezone

import pytest
from browser import opened
from drafting import SOLVED, Tab
from office import AREA, PERIMETER
from playwright.sync_api import expect

pytestmark = pytest.mark.full
expect.set_options(timeout=180_000)

FEEDBACK = "/work/mini/feedback"
REASON = "What was graded wrongly"


@pytest.fixture(scope="module")
def chromium():
    with opened() as page:
        yield page.context.browser


@pytest.fixture
def page(chromium):
    """A page whose timers stand still. It says no to every question, and lists it in `asked`."""
    with chromium.new_context() as context:
        context.set_default_timeout(180_000)
        page = context.new_page()
        page.clock.install(time=datetime(2001, 1, 1, tzinfo=timezone.utc))
        page.clock.pause_at(datetime(2001, 1, 2, tzinfo=timezone.utc))
        page.asked = []
        page.on("dialog", lambda dialog: page.asked.append(dialog.type) or dialog.dismiss())
        yield page


def visit(page, site, who, path):
    page.goto(f"{site.address}/enter/{site.office.links[who].rpartition('/')[2]}")
    page.goto(site.address + path)


def visit_as_instructor(page, site, path):
    for name, value in site.staff.session.cookies.items():
        page.context.add_cookies([{"name": name, "value": value, "url": site.address}])
    page.goto(site.address + path)


def press(page, name):
    """Press a button, and wait for no page that it may lead to."""
    page.get_by_role("button", name=name, exact=True).evaluate("button => button.click()")


@pytest.fixture
def asking(still, page):
    """Ben's feedback, with a request for a regrade that he has typed and not yet sent."""
    for student in ("ada", "ben", "cy"):
        still.office.run("mark", "mini", student, "why", "end")
    still.office.run("publish", "mini", status=None)
    visit(page, still, "ben", FEEDBACK)
    page.get_by_label("Exercise or question").select_option("why")
    page.get_by_label(REASON).fill("Look again.")
    return page


def test_a_request_for_a_regrade_is_kept_until_the_site_has_taken_it(still, asking):
    asking.route(f"**{FEEDBACK}", lambda route: route.fulfill(status=502, body="Down"), times=1)
    press(asking, "Send the request")
    expect(asking.locator("body")).to_have_text("Down")
    asking.goto(still.address + FEEDBACK)
    assert asking.get_by_label(REASON).input_value() == "Look again."
    press(asking, "Send the request")
    expect(asking.get_by_role("status")).to_contain_text("Your request is with")
    asking.wait_for_load_state()
    assert asking.get_by_label(REASON).input_value() == ""
    assert still.office.run("regrades", "mini") == "ben (Ben Moss), why: 'Look again.'\n"


def test_what_is_kept_is_not_shown_to_the_next_person_who_signs_in(still, asking):
    visit(asking, still, "cy", FEEDBACK)
    assert asking.get_by_label(REASON).input_value() == ""
    visit(asking, still, "ben", FEEDBACK)
    assert asking.get_by_label(REASON).input_value() == "Look again."


def test_a_groups_points_do_not_come_back_for_an_answer_that_was_unticked(still, page):
    still.office.write("inbox/dot/mini.py", PERIMETER)
    still.office.grade()
    group = re.search(r'href="([^"]+/groups/area/[^"]+)"', still.as_("Tam").page("/mark/mini/"))[1]
    visit(page, still, "Tam", group)
    page.get_by_label("Points of").fill("1")
    page.get_by_role("checkbox").first.uncheck()
    page.goto(still.address + group)
    assert page.get_by_label("Points of").input_value() == "1"
    assert [box.is_checked() for box in page.get_by_role("checkbox").all()] == [False, True]


def test_a_press_that_is_ignored_leaves_the_warning_of_an_unsaved_mark(still, page):
    [(key,)] = still.office.sql("SELECT key FROM students WHERE label = 'ada'")
    visit(page, still, "Tam", f"/mark/mini/questions/why/{key}")
    page.get_by_label("Comment for the student").press_sequentially("Neat.")
    with page.expect_event("dialog"):
        press(page, "Skip")
    press(page, "Save and go on")  # So soon after another, it counts as a double click.
    assert not page.evaluate("dispatchEvent(new Event('beforeunload', { cancelable: true }))")


def test_a_slow_upload_is_not_sent_again_without_a_question(still, page):
    visit(page, still, "dot", "/work/mini/")
    # A reply with no content leaves the page where it is, as one that has yet to come does.
    page.route("**/work/mini/", lambda route: route.fulfill(status=204))
    file = {"name": "mini.py", "mimeType": "text/plain", "buffer": AREA}
    page.get_by_label("Your files").set_input_files(file)
    with page.expect_response("**/work/mini/"):
        press(page, "Upload")
    assert page.asked == []
    page.clock.fast_forward(5_000)
    press(page, "Upload")
    assert page.asked == ["confirm"]


def test_one_who_types_on_after_handing_in_and_stays_can_hand_in_again(still, page):
    Tab(still.as_("dot")).save(SOLVED)
    visit(page, still, "dot", "/work/mini/")
    held = []
    page.route("**/hand-in", lambda route: held.append(route), times=1)
    with page.expect_request("**/hand-in"):
        press(page, "Hand in")
    page.get_by_role("textbox", name="Your answer").press_sequentially("More. ")
    with page.expect_event("dialog"):
        held[0].continue_()
    assert page.get_by_role("button", name="Hand in", exact=True).is_enabled()


def test_a_comment_on_a_submission_is_kept_until_it_is_saved(still, page):
    [(name,)] = still.office.sql("SELECT page FROM students WHERE label = 'ada'")
    visit_as_instructor(page, still, f"/grades/mini/feedback/{name}")
    page.get_by_text("Set points, excuse or comment").click()
    page.get_by_label("Points, or EX").fill("9")
    page.get_by_label("Comment for the student").fill("Neat.")
    page.get_by_label("Allow more than the maximum").check()
    page.goto(page.url)  # The browser itself restores nothing then.
    assert page.get_by_label("Allow more than the maximum").is_checked()
    assert page.get_by_label("Comment for the student").is_visible()
    assert page.get_by_label("Comment for the student").input_value() == "Neat."
    press(page, "Save the mark")
    expect(page.get_by_role("status")).to_contain_text("Saved.")
    page.wait_for_load_state()
    assert page.get_by_label("Comment for the student").input_value() == ""


def test_a_comment_on_an_outside_score_is_kept_through_a_reload(still, page):
    sheet = still.office.write("exam.csv", "id,score\nada,4\n")
    still.office.run("scores", "exam", sheet, "--out-of", 5)
    visit_as_instructor(page, still, "/term/scores/exam/")
    page.get_by_text("Correct one score").click()
    page.get_by_label("Comment for the student").fill("Recounted.")
    page.reload()
    assert page.get_by_label("Comment for the student").is_visible()
    assert page.get_by_label("Comment for the student").input_value() == "Recounted."


@pytest.fixture
def waiting(still, page):
    """Dot's receipt, which waits for the public tests."""
    dot = still.as_("dot")
    visit(page, still, "dot", dot.path_of(dot.upload({"mini.py": AREA})))
    assert page.locator(".waiting").is_visible()
    return page


def test_a_page_that_waits_says_when_the_sign_in_has_ended(waiting):
    waiting.context.clear_cookies()
    waiting.clock.fast_forward(1_000)
    expect(waiting.get_by_role("alert")).to_contain_text("You are signed out")
    assert waiting.locator(".waiting").count() == 0


def test_a_page_that_waits_says_when_it_is_sent_to_a_sign_on(waiting):
    to_sign_on = {"Location": "/sign-on"}
    waiting.route(
        re.compile(r"\?poll$"), lambda route: route.fulfill(status=302, headers=to_sign_on)
    )
    waiting.clock.fast_forward(1_000)
    expect(waiting.get_by_role("alert")).to_contain_text("sign in again")
