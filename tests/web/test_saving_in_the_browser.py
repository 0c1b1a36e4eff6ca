"""Whatever befalls a tab, its connection or its session, the page loses no text in silence."""

import errno
import re
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import pytest
from browser import opened
from drafting import AREA, DICE, PERIMETER, Tab
from playwright.sync_api import expect

from autograder.workflows.site.workspace.saving import LONGEST_CELL

pytestmark = pytest.mark.full
expect.set_options(timeout=180_000)

ROOT = Path(__file__).parents[2]
DRAFT = "**/work/mini/draft/"
ANSWER = "answer:why"
NO_LOCKS = "delete Navigator.prototype.locks"  # As on a site without HTTPS.
PASTE = """(editor, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
}"""
PLAY = """async (seeds) => {
    const { play } = await import("/random_tabs.js");
    const stories = [];
    for (const seed of seeds) stories.push(await play(seed));
    return stories;
}"""
NO_STORAGE = "Storage.prototype.setItem = () => { throw new DOMException('Full'); }"


@pytest.fixture(scope="module")
def chromium():
    with opened() as page:
        yield page.context.browser


class Computer:
    """One browser, with its cookies and its storage. `warnings` are those on leaving a page."""

    def __init__(self, chromium, still, student, **options):
        self.still = still
        self.context = chromium.new_context(**options)
        self.context.set_default_timeout(180_000)
        self.errors = []
        self.warnings = []
        self.context.on("weberror", lambda error: self.errors.append(str(error.error)))
        self.context.on("dialog", self._agree)
        self.sign_in(student)

    def _agree(self, dialog):
        self.warnings.append(dialog.type)
        dialog.accept()

    def sign_in(self, student):
        token = self.still.office.links[student].rpartition("/")[2]
        self.context.request.get(f"{self.still.address}/enter/{token}")

    def tab(self):
        page = self.context.new_page()
        page.goto(f"{self.still.address}/work/mini/")
        return page


@pytest.fixture
def computer(chromium, still):
    """Give a function that makes a computer on which a student is signed in."""
    made = []

    def make(student="dot", **options):
        made.append(Computer(chromium, still, student, **options))
        return made[-1]

    yield make
    for each in made:
        each.context.close()
    assert [error for each in made for error in each.errors] == []


@pytest.fixture
def dots(computer):
    return computer()


@pytest.fixture
def page(dots):
    return dots.tab()


@pytest.fixture
def stored(still):
    """Dot's draft as the server has it."""
    return Tab(still.as_("dot"))


@contextmanager
def full_disk():
    error = OSError(errno.ENOSPC, "No space left on device")
    with mock.patch("autograder.web.workspace.draft.save", side_effect=error):
        yield


@contextmanager
def offline(page):
    """Keep the page from hearing of a change elsewhere before it has made its own."""
    page.context.set_offline(True)
    yield
    page.context.set_offline(False)


def answer(page):
    return page.get_by_role("textbox", name="Your answer")


def code(page, name="area"):
    return page.get_by_role("textbox", name=f"Code for {name}")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def bar(page):
    return page.get_by_role("region", name="Your draft")


def write(editor, text):
    editor.press("Control+a")
    editor.page.keyboard.insert_text(text)
    expect(editor).to_contain_text(text.split("\n")[-1][-40:].strip())


def expect_saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")


def expect_unsaved(page, reason):
    expect(page.locator("#saving")).to_have_text("Not saved")
    expect(bar(page).get_by_role("alert")).to_contain_text(reason)


def come_back_to(page):
    """A browser without a screen never moves the focus between its tabs."""
    page.evaluate("dispatchEvent(new Event('focus'))")


def kept(page):
    return page.evaluate("Object.values(localStorage).join()")


def rescued(page):
    with page.expect_download() as started:
        button(page, "Download the unsaved text").click()
    return started.value.path().read_text()


def test_what_is_typed_saves_itself_and_leaves_nothing_in_the_browser(dots, page, stored):
    write(code(page), AREA)
    write(answer(page), "It is linear.")
    expect_saved(page)
    assert stored.cells == {"code:area": AREA, ANSWER: "It is linear."}
    page.reload()
    expect(answer(page)).to_have_text("It is linear.")
    assert (kept(page), dots.warnings) == ("", [])


def test_text_that_is_typed_without_a_connection_is_saved_once_that_is_back(page, stored):
    with offline(page):
        write(answer(page), "On the train.")
        expect_unsaved(page, "cannot be reached")
        expect(bar(page)).to_contain_text("changes that are not handed in")
    expect_saved(page)
    assert stored.cells == {ANSWER: "On the train."}


@pytest.mark.parametrize("later", ["First, and more.", ""], ids=["typed on", "taken back"])
def test_a_lost_reply_is_no_conflict_with_oneself(page, stored, later):
    def lose_the_reply(route):
        if route.request.method == "POST":
            route.fetch()
        route.abort()

    page.route(DRAFT, lose_the_reply)
    write(answer(page), "First.")
    expect_unsaved(page, "cannot be reached")
    assert stored.cells == {ANSWER: "First."}
    answer(page).fill(later)
    page.unroute(DRAFT)
    expect_saved(page)
    assert stored.cells.get(ANSWER, "") == later


def test_what_is_typed_while_a_save_is_on_its_way_is_saved_after_it(page, stored):
    held = []
    page.route(DRAFT, lambda route: held.append(route), times=1)
    with page.expect_request(DRAFT):
        write(answer(page), "First")
    page.keyboard.insert_text(" and second.")
    expect(page.locator("#saving")).not_to_have_text("Saved")
    held[0].continue_()
    expect_saved(page)
    assert stored.cells == {ANSWER: "First and second."}


def test_a_full_disk_is_told_and_the_text_is_saved_once_there_is_room(page, stored):
    with full_disk():
        write(answer(page), "Patience.")
        expect_unsaved(page, "nothing was saved")
    expect_saved(page)
    assert stored.cells == {ANSWER: "Patience."}


def test_a_reload_warns_and_brings_back_what_was_unsaved(dots, page, stored):
    with full_disk():
        answer(page).click()
        write(answer(page), "Not yet there.")
        expect_unsaved(page, "This browser keeps your changes")
        page.reload()
        expect(answer(page)).to_have_text("Not yet there.")
    assert dots.warnings == ["beforeunload"]
    expect_saved(page)
    assert stored.cells == {ANSWER: "Not yet there."}


@pytest.mark.parametrize("script", ["", NO_LOCKS], ids=["with locks", "without locks"])
def test_two_tabs_that_closed_unsaved_both_get_their_say(dots, stored, script):
    dots.context.add_init_script(script)
    tabs = {text: dots.tab() for text in ("From one tab.", "From the other.")}
    with full_disk():
        for text, tab in tabs.items():
            write(answer(tab), text)
            expect_unsaved(tab, "nothing was saved")
        for tab in tabs.values():
            tab.close()
        page = dots.tab()
        expect_unsaved(page, "nothing was saved")
        assert stored.cells == {}
    versions = page.get_by_role("group", name="Two versions")
    for text in tabs:
        expect(versions).to_contain_text(text)


def test_an_open_tab_takes_over_from_one_that_closes_unsaved(dots, page, stored):
    other = dots.tab()
    other.route(DRAFT, lambda route: route.abort())
    with full_disk():
        write(answer(other), "Left behind.")
        expect_unsaved(other, "cannot be reached")
        other.close()
        expect(answer(page)).to_have_text("Left behind.")
    expect_saved(page)
    assert stored.cells == {ANSWER: "Left behind."}


def test_a_browser_that_keeps_nothing_says_so(dots):
    dots.context.add_init_script(NO_STORAGE)
    page = dots.tab()
    with full_disk():
        write(answer(page), "Only here.")
        expect_unsaved(page, "do not close this tab")
        assert "Only here." in rescued(page)


def test_after_an_ended_session_saving_goes_on_once_one_has_signed_in_again(dots, page, stored):
    dots.context.clear_cookies()
    write(answer(page), "Still mine.")
    expect_unsaved(page, "Open your personal link")
    dots.sign_in("dot")
    come_back_to(page)
    expect_saved(page)
    assert stored.cells == {ANSWER: "Still mine."}


def test_nothing_goes_to_the_draft_of_the_next_person_who_signs_in(dots, page, still, stored):
    dots.sign_in("cy")
    write(answer(page), "Dot's words.")
    expect_unsaved(page, "Somebody else")
    page.close()
    cys = dots.tab()
    write(code(cys), PERIMETER)
    expect_saved(cys)
    assert Tab(still.as_("cy")).cells == {"code:area": PERIMETER}
    dots.sign_in("dot")
    page = dots.tab()
    expect(answer(page)).to_have_text("Dot's words.")
    expect_saved(page)
    assert stored.cells == {ANSWER: "Dot's words."}


def test_a_page_that_names_another_owner_is_refused_though_its_token_is_good(stored):
    stored.visitor.session.headers["X-Draft-Owner"] = stored.state["owner"]
    assert stored.send({ANSWER: "Mine."}).status_code == 200
    stored.visitor.session.headers["X-Draft-Owner"] = "somebody else"
    assert stored.send({"code:area": AREA}).status_code == 400


def test_text_that_came_after_the_closing_is_kept_until_it_is_discarded(stopped, page, stored):
    with offline(page):
        stopped.run("close", "mini")
        write(answer(page), "Too late.")
    expect_unsaved(page, "closed")
    page.reload()
    expect_unsaved(page, "closed")
    assert "Too late." in rescued(page)
    button(page, "Discard it").click()
    button(page, "Discard them").click()
    expect_saved(page)
    assert (stored.cells, kept(page)) == ({}, "")


def test_a_cell_that_is_refused_holds_up_no_other(page, stored):
    answer(page).evaluate(PASTE, "a line\n" * (LONGEST_CELL // 6))
    write(code(page), AREA)
    expect_unsaved(page, f"{LONGEST_CELL:,} characters")
    button(page, "Hand in").click()
    expect(page.get_by_role("dialog")).to_contain_text("Nothing was handed in")
    assert stored.cells == {"code:area": AREA}


def test_a_second_tab_takes_the_changes_to_cells_that_it_has_not_touched(dots, page, stored):
    other = dots.tab()
    write(code(page), AREA)
    button(page, "Add a cell below").first.click()
    page.keyboard.insert_text("helper = 1")
    expect_saved(page)
    write(code(other, "dice_mean"), DICE)
    expect(code(other)).to_contain_text("width * height")
    expect(other.get_by_role("textbox", name="Your own code")).to_have_text("helper = 1")
    expect_saved(other)
    assert sorted(stored.cells.values()) == [AREA, DICE, "helper = 1"]


@pytest.fixture
def mate(stopped, still):
    """Cy, who is in one team with Dot."""
    members = "  - :name: Cy Reed\n    :sid: cy\n  - :name: Dot Hazel\n    :sid: dot\n"
    metadata = f"submission_1:\n  :submitters:\n{members}  :created_at: 2020-01-01 00:00:00.0 Z\n"
    stopped.write("export/submission_metadata.yml", metadata)
    stopped.write("export/submission_1/mini.py", PERIMETER)
    stopped.grade("export")
    return Tab(still.as_("cy"))


def test_a_team_mates_edit_of_the_same_cell_is_shown_and_stays_until_one_chooses(mate, page):
    with offline(page):
        mate.save({ANSWER: "Cy's <b>proof</b>."})
        write(answer(page), "Dot's proof.")
    expect_unsaved(page, "Choose which version")
    versions = page.get_by_role("group", name="Two versions").locator("pre")
    expect(versions).to_have_text(["Dot's proof.", "Cy's <b>proof</b>."])
    assert mate.cells == {ANSWER: "Cy's <b>proof</b>."}
    button(page, "Keep my version").click()
    expect_saved(page)
    assert mate.cells == {ANSWER: "Dot's proof."}


def test_taking_the_other_version_can_be_undone(page, stored):
    with offline(page):
        stored.save({ANSWER: "Elsewhere."})
        write(answer(page), "Here.")
    button(page, "Take the other version").click()
    expect(answer(page)).to_have_text("Elsewhere.")
    expect_saved(page)
    button(page, "Undo").click()
    expect_saved(page)
    assert stored.cells == {ANSWER: "Here."}


def test_a_cell_that_was_removed_elsewhere_keeps_what_is_typed_in_it_here(dots, stored):
    key = "own:1:code:area"
    stored.save({key: "old = 1"})
    page = dots.tab()
    with offline(page):
        stored.save({key: None})
        write(page.get_by_role("textbox", name="Your own code"), "new = 2")
    button(page, "Keep my version").click()
    expect_saved(page)
    assert stored.cells == {key: "new = 2"}


@pytest.mark.parametrize("press", ["Remove this cell", "Restore the starter code"])
def test_what_one_press_takes_away_another_brings_back(dots, stored, press):
    cells = stored.save({"code:area": AREA, "own:1:code:area": "helper = 1"})["cells"]
    page = dots.tab()
    button(page, press).click()
    expect_saved(page)
    assert len(stored.cells) == 1
    page.keyboard.press("Enter")  # The focus is on Undo.
    expect_saved(page)
    assert stored.cells == cells


def test_a_download_has_what_was_typed_a_moment_ago(page):
    page.clock.install()
    page.clock.pause_at(4_000_000_000)  # The draft does not get to save itself.
    write(code(page), AREA)
    with page.expect_download() as started:
        page.get_by_role("link", name="Download as a script").click()
    assert AREA in started.value.path().read_text()


def test_hand_in_saves_first_and_two_presses_make_one_request(page, stored):
    stored.save({"code:area": AREA, "code:dice_mean": DICE})
    sent = []
    page.on("request", lambda request: request.url.endswith("hand-in") and sent.append(request))
    write(answer(page), "At the last moment.")
    button(page, "Hand in").evaluate("button => { button.click(); button.click(); }")
    expect(page).to_have_url(re.compile("/attempts/"))
    expect(page.get_by_role("main")).to_contain_text("At the last moment.")
    assert len(sent) == 1


def test_a_hand_in_whose_reply_is_lost_is_not_called_undone(page, stored):
    stored.save({"code:area": AREA, "code:dice_mean": DICE, ANSWER: "Done."})
    come_back_to(page)
    expect(answer(page)).to_have_text("Done.")
    page.route(f"{DRAFT}hand-in", lambda route: route.fetch() and route.abort())
    button(page, "Hand in").click()
    expect(page.get_by_role("dialog")).to_contain_text("may not have been handed in")
    expect(page.locator("#standing")).to_contain_text("is handed in, as attempt 1")


def test_without_javascript_the_handout_is_read_and_a_file_is_uploaded(computer):
    page = computer(java_script_enabled=False).tab()
    expect(page.get_by_text("def area(width, height):").first).to_be_visible()
    expect(page.locator("button:visible")).to_have_text(["Sign out", "Upload"])
    file = {"name": "mini.py", "mimeType": "text/plain", "buffer": AREA.encode()}
    page.get_by_label("Your files").set_input_files(file)
    button(page, "Upload").click()
    expect(page.get_by_role("heading", name="Receipt for attempt 1")).to_be_visible()


def test_in_random_stories_no_text_is_lost_or_replaced_unseen(chromium):
    modules = [*(ROOT / "browser/workspace").glob("*.js"), ROOT / "tests/web/random_tabs.js"]
    paths = {f"http://127.0.0.1/{path.name}": path for path in modules}
    with chromium.new_context() as context:
        context.route("**/*.js", lambda route: route.fulfill(path=paths[route.request.url]))
        context.route("http://127.0.0.1/", lambda route: route.fulfill(content_type="text/html"))
        page = context.new_page()
        page.goto("http://127.0.0.1/")
        page.evaluate(
            "() => { window.setTimeout = () => 0; }"
        )  # The story alone says when to save.
        stories = page.evaluate(PLAY, list(range(1, 301)))
    assert [
        (seed, each["faults"][0]) for seed, each in enumerate(stories, 1) if each["faults"]
    ] == []
    assert sum(each["conflicts"] for each in stories) > 300
