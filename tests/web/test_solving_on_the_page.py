"""Students do a whole assignment on its page: in Chromium, by keyboard alone, and in Firefox."""

import re
import shutil
from contextlib import contextmanager

import pytest
from accessibility import violations
from browser import opened
from firefox import opened_in_firefox
from kinds import RIGHT, set_assignment
from office import Office
from playwright.sync_api import expect
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from serving import ROSTER, Server, links_in, photograph, wait_for, wait_until_settled

pytestmark = pytest.mark.full
expect.set_options(timeout=180_000)

BLANK = "raise NotImplementedError"
BY_COUNT = "return np.mean(weights * values)"
ITS_CAUSE = "This divides by the number of values"
WEIGHTED = "return np.sum(weights * values) / np.sum(weights)"
ANSWERS = {
    "count_heads": "return rng.binomial(n, p)",
    "MeanModel": "self.constant_ = np.mean(y)\nreturn self",  # The editor indents the second line.
    "plot_radius": RIGHT["plot_radius"],
    "mean_prices": RIGHT["mean_prices"],
    "predict_prices": RIGHT["predict_prices"],
}
FIGURE = "plot_radius(np.array([1, 10, 100]))\nprint('drawn', 6 * 7)"
PROOF = r"As $f'(c) = 2n(c - \bar y)$, it is least at $\frac{1}{n} \sum_i y_i$."
PHOTOGRAPH = {"name": "page 1.jpg", "mimeType": "image/jpeg", "buffer": photograph()}
QUESTION = "Why the mean is best"


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    """The assignment of docs/kinds.md, open on a site whose checks run the hidden tests too."""
    root, _ = set_assignment(tmp_path_factory.mktemp("solving"), skipping=("verify", "release"))
    week = Office(root)
    week.write("roster.csv", ROSTER)
    week.links = links_in(week.run("invite", "--roster", "roster.csv"))
    with Server(root, "--jobs", "1") as week.server:
        instructor = week.server.visitor(week.server.link)
        instructor.do("/course/week2/", "open")
        wait_until_settled(week)
        instructor.do("/course/week2/", "feedback", feedback="full")
        yield week
    assert week.server.errors == ""


def link_of(week, student):
    return f"{week.server.address}/enter/{week.links[student].rpartition('/')[2]}"


@contextmanager
def visiting(week, student):
    """The assignment's page in Chromium, which must log no error and ask no other host."""
    trouble = []

    def note_if_elsewhere(request):
        if not request.url.startswith((f"{week.server.address}/", "data:", "blob:")):
            trouble.append(request.url)

    with opened() as blank:
        context = blank.context.browser.new_context(viewport={"width": 1280, "height": 800})
        context.set_default_timeout(180_000)
        context.on("request", note_if_elsewhere)
        context.on("weberror", lambda error: trouble.append(str(error.error)))
        # What the page's policy refuses is logged as an error too.
        context.on("console", lambda said: said.type == "error" and trouble.append(said.text))
        page = context.new_page()
        page.trouble = trouble
        page.goto(link_of(week, student))
        page.get_by_role("link", name="Week2", exact=True).click()
        expect(button(page, "Check all")).to_be_visible()
        yield page
    assert trouble == []


def button(where, name):
    return where.get_by_role("button", name=name, exact=True)


def cell(page, name):
    return page.get_by_role("group", name=re.compile(rf"^(Cell|Question): .*\b{name}\b"))


def overwrite(page, name, old, new):
    """Type over the line of an exercise's cell that holds `old`."""
    cell(page, name).get_by_role("textbox").locator("div", has_text=old).click()
    for key in ("End", "Shift+Home"):
        page.keyboard.press(key)
    page.keyboard.type(new)


def verdict(page, name):
    """The exercise's verdict. That of other code than the present is shown as neither."""
    return page.locator(f'[data-result="{name}"] > .verdict > .tag:is(.good, .bad)')


def check(page, name):
    button(page, f"Check {name}").click()
    return verdict(page, name)


def expect_saved(page):
    expect(page.get_by_role("region", name="Your draft")).to_contain_text(re.compile(r"^\s*Saved"))


def is_drawn(picture):
    expect(picture).to_be_visible()
    picture.scroll_into_view_if_needed()
    return picture.evaluate("image => image.decode().then(() => image.naturalWidth > 0)")


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    return started.value.path().read_bytes()


def get_one_wrong(page):
    overwrite(page, "weighted_mean", BLANK, BY_COUNT)
    expect(check(page, "weighted_mean")).to_have_class("tag bad")
    expect(cell(page, "weighted_mean")).to_contain_text(ITS_CAUSE)


def mend_it(page):
    overwrite(page, "weighted_mean", BY_COUNT, WEIGHTED)
    expect(cell(page, "weighted_mean").get_by_text("Out of date").first).to_be_visible()
    expect(check(page, "weighted_mean")).to_have_class("tag good")
    expect(cell(page, "weighted_mean")).not_to_contain_text(ITS_CAUSE)
    expect(cell(page, "weighted_mean")).to_contain_text("practice inputs")


def solve_the_others(page):
    for name, answer in ANSWERS.items():
        overwrite(page, name, BLANK, answer)
    overwrite(page, "vc_dimension", "vc_dimension = ...", "vc_dimension = 2")
    page.get_by_role("radiogroup", name="More neighbours").get_by_text("bias").click()
    button(page, "Check all").click()
    for name in ANSWERS:
        expect(verdict(page, name)).to_have_class("tag good")
    expect(cell(page, "larger_k").get_by_text("does not tell whether that is right")).to_have_count(
        2
    )
    assert is_drawn(cell(page, "plot_radius").get_by_role("img", name="Your figure"))


def draw_a_figure(page):
    button(cell(page, "predict_prices"), "Add a cell below").click()
    page.keyboard.type(FIGURE)
    own = cell(page, "Your own code")
    button(own, "Run").click()
    expect(own).to_contain_text("drawn 42")
    assert is_drawn(own.get_by_role("img", name="Figure 1"))


def answer_the_question(page):
    question = cell(page, QUESTION)
    question.get_by_role("textbox").click()
    page.keyboard.type(PROOF)
    expect(question.locator("mfrac")).to_be_attached()
    with page.expect_file_chooser() as asked:
        button(question, "Add photographs or PDFs").click()
    asked.value.set_files(PHOTOGRAPH)
    assert is_drawn(question.get_by_role("link", name="page 1.jpg").locator("img"))


def score_of(week, student):
    wait_until_settled(week)
    return week.rows("week2")[student]["final"]


def test_a_student_earns_every_point_on_the_page_and_the_same_with_its_downloads(week, tmp_path):
    home = Office(tmp_path / "course")
    with visiting(week, "ada") as page:
        get_one_wrong(page)
        mend_it(page)
        solve_the_others(page)
        draw_a_figure(page)
        answer_the_question(page)
        home.write("inbox/notebook.ipynb", download(page, "Download as a notebook"))
        home.write("inbox/script.py", download(page, "Download as a script"))
        button(page, "Hand in").click()
        expect(page.get_by_role("heading", name="Receipt for attempt 1")).to_be_visible()
        expect(page.get_by_role("main").locator("mfrac")).to_be_attached()
        assert is_drawn(page.get_by_role("main").get_by_role("img").last)

    # The code has 23 points, and the proof 3, which wait for a marker.
    assert score_of(week, "ada") == "23"
    week.run("mark", "week2", "ada", "proof", "derivative,convex")
    assert score_of(week, "ada") == "26"

    left_out = shutil.ignore_patterns("grades", "roster.csv", "policy.toml")
    shutil.copytree(week.root, home.root, ignore=left_out, dirs_exist_ok=True)
    home.run("grade", "week2", "inbox", "--jobs", 1)
    for name in ("notebook", "script"):
        assert home.rows("week2")[name]["score"] == "23"
        assert "it is least at" in (home.out / f"week2/feedback/{name}.html").read_text()


def tab_to(page, target, key="Tab"):
    """Move the focus until it is on `target`, where it must be in sight."""
    element = target.element_handle()
    for _ in range(200):
        if element.evaluate("element => element === document.activeElement"):
            expect(target).to_be_in_viewport()
            return
        page.keyboard.press("Escape")  # In an editor, Tab alone indents.
        page.keyboard.press(key)
    pytest.fail(f"The keyboard never reaches {target}.")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_student_needs_no_mouse(week):
    with visiting(week, "ben") as page:
        first = cell(page, "weighted_mean")
        tab_to(page, first.get_by_role("textbox"))
        press(page, "Control+End", "Shift+Home")
        page.keyboard.type(BY_COUNT)
        press(page, "Control+Enter")
        expect(first).to_contain_text(ITS_CAUSE)
        press(page, "Shift+Home")
        page.keyboard.type(WEIGHTED)
        press(page, "Control+Shift+Enter")
        expect(verdict(page, "weighted_mean")).to_have_class("tag good")

        tab_to(page, button(first, "Add a cell below"))
        press(page, "Enter")
        page.keyboard.type("print('ran', 6 * 7)")
        press(page, "Shift+Enter")
        expect(cell(page, "Your own code")).to_contain_text("ran 42")

        tab_to(page, cell(page, "count_heads").get_by_text("Hint"))
        press(page, "Enter")
        expect(page.get_by_text("A uniform number between 0 and 1")).to_be_visible()

        tab_to(page, page.get_by_role("radio", name="bias"))
        press(page, "ArrowDown", "ArrowUp")
        expect(cell(page, "larger_k").get_by_role("textbox")).to_contain_text('larger_k = "bias"')

        question = cell(page, QUESTION)
        tab_to(page, question.get_by_role("textbox"))
        page.keyboard.type(PROOF)
        with page.expect_file_chooser() as asked:
            tab_to(page, button(question, "Add photographs or PDFs"))
            press(page, "Enter")
        asked.value.set_files(PHOTOGRAPH)
        tab_to(page, button(question, "Turn page 1.jpg"), "Shift+Tab")
        press(page, "Enter")
        expect(page.get_by_text("page 1.jpg was turned.")).to_be_attached()
        expect(question.get_by_role("list")).to_have_attribute("aria-busy", "false")

        tab_to(page, button(page, "Hand in"), "Shift+Tab")
        press(page, "Enter")
        expect(page.get_by_role("dialog")).to_contain_text("Tossing a coin")
        expect(button(page, "Keep working")).to_be_focused()
        press(page, "Tab", "Enter")
        expect(page.get_by_role("heading", name="Receipt for attempt 1")).to_be_visible()
    assert score_of(week, "ben") == "5"  # 4 for the weighted mean, and 1 for the choice


def faults_of(page, state):
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            for each in violations(page):
                yield f"{state}, {width}, {scheme}: {each}"
        if page.evaluate("document.documentElement.scrollWidth") > width:
            yield f"{state} is wider than {width}"
    page.set_viewport_size({"width": 1280, "height": 800})


def states(page):
    """Bring the page into each state in turn, and yield its name."""
    yield "untouched"

    get_one_wrong(page)
    solve_the_others(page)
    draw_a_figure(page)
    answer_the_question(page)
    overwrite(page, "count_heads", "binomial", "return heads")
    expect(check(page, "count_heads")).to_have_class("tag bad")
    overwrite(page, "mean_prices", "pivot_table", BLANK)
    page.evaluate("document.querySelectorAll('details').forEach(each => { each.open = true; })")
    expect_saved(page)
    # This tab hears nothing of the other's edit until it has made one of its own.
    before = page.request.get(f"{page.url}draft/").json()
    page.route(
        "**/draft/",
        lambda to: to.fulfill(json=before) if to.request.method == "GET" else to.continue_(),
    )
    other = page.context.new_page()
    other.goto(page.url)
    overwrite(other, "MeanModel", "np.mean(y)", "self.constant_ = 0")
    expect_saved(other)
    other.close()
    overwrite(page, "MeanModel", "np.mean(y)", "self.constant_ = 1")
    page.unroute("**/draft/")
    expect(page.get_by_role("group", name="Two versions")).to_be_visible()
    yield "results of every kind, and a conflict"

    button(page, "Take the other version").click()
    button(page, "Hand in").click()
    expect(page.get_by_role("dialog")).to_contain_text("Prices by street")
    yield "the warnings before handing in"

    button(page, "Hand in anyway").click()
    expect(page.get_by_role("heading", name="Receipt for attempt 1")).to_be_visible()
    page.get_by_role("link", name="Week2", exact=True).click()
    page.get_by_role("link", name="Earlier drafts").click()
    expect(page.get_by_role("heading", name="As you handed it in")).to_be_visible()
    yield "the earlier drafts"

    page.get_by_role("main").get_by_role("list").first.get_by_role("link").last.click()
    expect(button(page, "Make this the draft")).to_be_visible()
    yield "one earlier draft"


def test_the_starters_dots_are_not_taken_for_the_choice_nan(week):
    def with_that_choice(route):
        reply = route.fetch()
        route.fulfill(response=reply, body=reply.text().replace("bias", "nan"))

    with visiting(week, "cy") as page:
        page.route(page.url, with_that_choice)
        page.reload()
        page.wait_for_selector("#workspace[data-ready]")
        assert not page.get_by_role("radio", name="nan").is_checked()


def test_every_state_is_accessible_wide_and_narrow_light_and_dark(week):
    with visiting(week, "cy") as page:
        assert [fault for state in states(page) for fault in faults_of(page, state)] == []


def test_an_error_or_a_refusal_by_the_policy_would_be_noticed(week):
    with visiting(week, "cy") as page:
        page.evaluate("document.head.append(document.createElement('style'))")
        page.evaluate("setTimeout(() => missing())")
        wait_for(lambda: page.title() and len(page.trouble) == 2)  # Events come only with a call.
        assert "Content Security Policy" in page.trouble.pop(0)
        assert "missing" in page.trouble.pop(0)


def test_the_workspace_works_in_firefox(week, tmp_path):
    with opened_in_firefox() as firefox:
        driver = firefox.driver

        def type_over_the_last_line(editor, text):
            editor.click()
            keys = ActionChains(driver).key_down(Keys.CONTROL).send_keys(Keys.END)
            keys.key_up(Keys.CONTROL).key_down(Keys.SHIFT).send_keys(Keys.HOME)
            keys.key_up(Keys.SHIFT).send_keys(text).perform()

        driver.get(link_of(week, "dot"))
        firefox.press("link", "Week2")
        first = firefox.find("group", "Cell: Code for weighted_mean")
        for answer, said in ((BY_COUNT, ITS_CAUSE), (WEIGHTED, "2 tests passed")):
            type_over_the_last_line(firefox.find("textbox", "weighted_mean", first), answer)
            firefox.press("button", "Check weighted_mean", first)
            firefox.wait_for_text(said, first)

        firefox.press("button", "Add a cell below", first)
        code = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nprint('drawn', 6 * 7)"
        ActionChains(driver).send_keys(code).perform()
        own = firefox.find("group", "Cell: Your own code")
        firefox.press("button", "Run", own)
        firefox.wait_for_text("drawn 42", own)
        wait_for(
            lambda: own.find_element(By.CSS_SELECTOR, "figure img").get_property("naturalWidth")
        )

        question = firefox.find("group", QUESTION)
        type_over_the_last_line(firefox.find("textbox", QUESTION, question), PROOF)
        wait_for(lambda: question.find_elements(By.TAG_NAME, "mfrac"))
        (picture := tmp_path / PHOTOGRAPH["name"]).write_bytes(PHOTOGRAPH["buffer"])
        question.find_element(By.TAG_NAME, "input").send_keys(str(picture))
        firefox.find("link", picture.name, question)
        firefox.wait_for_text("Saved", firefox.find("region", "Your draft"))

        driver.refresh()
        first = firefox.find("group", "Cell: Code for weighted_mean")
        firefox.wait_for_text(WEIGHTED, first)
        firefox.wait_for_text("2 tests passed", first)
        firefox.wait_for_text(PROOF, firefox.find("group", QUESTION))
        firefox.press("button", "Hand in")
        firefox.press("button", "Hand in anyway")
        wait_for(lambda: "attempt 1" in driver.title)
    assert firefox.trouble == []
    assert score_of(week, "dot") == "4"
