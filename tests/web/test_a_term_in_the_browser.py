"""One term in Chromium, from an empty course to the exports after a restart."""

import csv
import io
import json
import re
import zipfile
from datetime import datetime, timedelta, timezone

import pytest
from browser import opened
from downloads import wrap
from office import AREA, DICE, PERIMETER
from playwright.sync_api import expect
from published import history_by_id
from serving import PDF, links_in, with_answer

expect.set_options(timeout=180_000)
HALVED = b"def area(width, height):\n    return width * height / 2\n"
HOSTILE = (
    '<script>document.title = "run"</script> <img src=x onerror="document.title = `run`"> '
    r"$\text{<img src=x onerror=alert(1)>}$ $\href{javascript:alert(1)}{x}$ "
    "[link](javascript:alert(1)) ![far](https://example.invalid/a.png) $x^2$"
)
HOSTILE_NAME = "<img src=x onerror=alert(1)>=1+1 {{ 7 * 7 }}.ipynb"


def hostile_notebook():
    output = {"output_type": "display_data", "data": {"text/html": HOSTILE}, "metadata": {}}
    code = (AREA + DICE).decode() + f"# </code>{HOSTILE}\nprint({HOSTILE!r})"
    cells = [
        {"cell_type": "code", "source": code, "outputs": [output]},
        {"cell_type": "markdown", "source": f"### Your answer: Why it works\n{HOSTILE}"},
    ]
    return json.dumps({"cells": cells, "nbformat": 4}).encode()


class Term:
    """The people of the course, each in a browser of their own. `trouble` is what those report."""

    def __init__(self, site, browser):
        self.site, self.browser, self.trouble = site, browser, []
        self.instructor = self.sign_in(site.server.link)

    def sign_in(self, link):
        page = self.browser.new_context().new_page()
        page.set_default_timeout(180_000)
        page.on("dialog", self._answer)
        page.on("pageerror", lambda error: self.trouble.append(str(error)))
        page.on("console", lambda said: "Security" in said.text and self.trouble.append(said.text))
        page.on("request", self._note_if_elsewhere)
        page.goto(link)
        return page

    def _answer(self, dialog):
        if dialog.type == "alert":
            self.trouble.append("A script ran.")
        dialog.accept()

    def _note_if_elsewhere(self, request):
        if request.url.startswith("http") and not request.url.startswith(self.site.server.address):
            self.trouble.append(request.url)

    def open_tab(self, name):
        click(self.instructor, "Assignments")
        click(self.instructor, "Rectangles and dice")
        click(self.instructor.get_by_label("This assignment"), name)
        return self.instructor


def click(where, name):
    """Press a link or a button, and wait for the page that it leads to."""
    page = getattr(where, "page", where)
    with page.expect_navigation():
        where.locator("a, button").filter(has_text=re.compile(rf"^{name}\b")).first.click()


def press(page, keys):
    with page.expect_navigation():
        page.keyboard.press(keys)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_text(name).click()
    return started.value.path().read_bytes()


def upload(page, name, content, answering=None):
    click(page, "Assignments")
    click(page, "Rectangles and dice")
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_label("Your files").set_input_files(file)
    if answering:
        page.get_by_label("A PDF or a picture answers").select_option(label=answering)
    click(page, "Upload")
    expect(page.locator("#results")).to_contain_text("also counts hidden tests")


def the_instructor_invites_everyone(term):
    page = term.instructor
    click(page, "People")
    page.get_by_label("The roster").set_input_files(term.site.root / "roster.csv")
    click(page, "Upload the roster")
    links = links_in(download(page, "Download everyone's links").decode())
    for name in ("Tam", "Uma"):
        page.get_by_label("Name, as the history").fill(name)
        click(page, "Make a link")
        links[name] = page.get_by_label("Sign-in link").input_value()
    old = links["ben"]
    click(page.locator("li", has_text="Ben Moss"), "Reissue")
    links["ben"] = page.get_by_label("Sign-in link").input_value()
    expect(term.sign_in(old).locator("main")).to_contain_text("does not work any more")
    for who in ("ada", "ben", "cy", "Tam", "Uma"):
        setattr(term, who.lower(), term.sign_in(links[who]))
    expect(term.ada.locator("main")).to_contain_text("No assignment is open yet")


def the_instructor_opens_the_assignment(term):
    page = term.open_tab("Manage")
    click(page, "Open")
    term.site.settle()  # The other tabs come with the release.
    yesterday = datetime.now(timezone.utc) - timedelta(hours=2)
    click(page, "Change the schedule")
    page.get_by_label("Deadline").fill(f"{yesterday:%Y-%m-%dT%H:%M}")
    page.get_by_label("Time zone").first.fill("UTC")
    penalty = "penalties = [{ after_hours = 0, percent = 10 }]"
    term.site.write("policy.toml", f"version = 1\n\n[defaults]\n# Our rule.\n{penalty}\n")
    click(page, "Save the schedule")
    assert "# Our rule." in (term.site.root / "policy.toml").read_text()
    click(term.open_tab("Class").locator("#students"), "ada")
    page.get_by_text("Grant an extension").click()
    page.get_by_label("Until a date").fill("3h")
    click(page, "Save the extension")


def students_hand_in(term):
    click(term.ada, "Assignments")
    expect(term.ada.locator("main")).to_contain_text("by your extension")
    click(term.ada, "Rectangles and dice")
    home = term.site.root.parent / "ada"
    zipfile.ZipFile(io.BytesIO(download(term.ada, "Download the handout"))).extractall(home)
    (home / "mini/mini.py").write_bytes(with_answer(HALVED + DICE, r"As $\frac{1}{2}$ is linear."))
    checksum = re.search(r"Checksum: (\w+)", term.site.run("submit", cwd=home / "mini"))[1]
    upload(term.ada, "mini-submission.zip", (home / "mini/mini-submission.zip").read_bytes())
    expect(term.ada.locator("#receipt")).to_contain_text(checksum)
    expect(term.ada.locator("#results")).to_contain_text("Failed")
    expect(term.ada.locator(".answer .mfrac")).to_be_visible()

    upload(term.ben, "mini.py", PERIMETER)
    upload(term.ben, "mini.py", HALVED + DICE)
    upload(term.ben, "scan.pdf", PDF, answering="Why it works")
    expect(term.ben.locator("#receipt")).to_contain_text("10% off")
    click(term.ben, "Rectangles and dice")
    click(term.ben, "Attempt 1")
    assert download(term.ben, re.compile("^mini.py$")) == PERIMETER

    upload(term.cy, HOSTILE_NAME, hostile_notebook())
    expect(term.cy.locator("#receipt")).to_contain_text(HOSTILE_NAME)
    expect(term.cy.locator(".answer msup")).to_be_visible()


def the_instructor_adds_a_download(term):
    work = {"dot": {"mini.py": with_answer(AREA, "By mail.")}}
    wrapped = wrap("blackboard", work, term.site.root.parent / "lms", "mini")
    page = term.open_tab("Manage")
    page.get_by_label("An LMS download").set_input_files(wrapped.path)
    page.get_by_label("Then search for").check()
    click(page.get_by_label("Grade", exact=True), "Grade")
    expect(page.locator("#jobs")).to_contain_text("Found the faulty line of 2 of 2")
    expect(page.locator("#state")).to_contain_text("4 of 4 students")
    click(page, "Close")


def two_markers_share_the_question(term):
    """By keyboard alone, each gives whatever comes the first item. Tam then adds a third."""
    for page in (term.tam, term.uma):
        click(page, "Marking")
        click(page, "Rectangles and dice")
        click(page.locator("main"), "Mark")
        expect(page.locator("#model")).to_contain_text("whatever the dependence")
    seen = []
    for page in (term.tam, term.uma) * 2:
        seen.append(page.locator("#answer h2 bdi").inner_text().partition(" (")[0])
        page.keyboard.press("1")
        if seen[-1] == "Ben Moss":
            assert page.request.get(page.locator("iframe").evaluate("f => f.src")).body() == PDF
        if seen[-1] == "Ada Quill":
            page.keyboard.type("rNeat layout")
            page.keyboard.press("Tab")
            page.keyboard.type("0.5")
            press(page, "Enter")
            page.keyboard.press("3")
            expect(page.locator("#total")).to_have_text("2.5")
        page.keyboard.type("cSee 1 and 2.")
        press(page, "Control+Enter")
    assert sorted(seen) == ["Ada Quill", "Ben Moss", "Cy Reed", "Dot Hazel"]
    expect(term.uma.locator("main")).to_contain_text("4 of 4 marked")


def a_marker_changes_the_rubric(term):
    click(term.uma, "Cy Reed")
    term.uma.keyboard.press("r")
    term.uma.get_by_label("Points of 1").fill("1")
    press(term.uma, "Enter")
    assert term.site.exported("why") == {"ada": "1.5", "ben": "1", "cy": "1", "dot": "1"}


def a_marker_deals_with_the_code(term):
    page = term.uma
    click(page, "Code and files")
    expect(page.locator("#listing")).to_contain_text("</code><script>")
    click(page, "Rectangles and dice")
    click(page.locator("#groups"), "The area of a rectangle")
    page.get_by_label("Comment for each student").fill("That is a triangle.")
    page.get_by_label("Points of 4").fill("2")
    click(page, "Save for the ticked answers")
    page.get_by_label("Its name").fill("triangle")
    page.get_by_label("What the student should read").fill("This is half of the area.")
    click(page, "Add it to the course")
    assert "def area__triangle" in (term.site.solution / "mistakes.py").read_text()
    click(page.locator("li", has_text="Ben Moss"), "All the code")
    page.locator(".line.marked").get_by_label("Comment on line 2").click()
    expect(page.get_by_label("Your comment on this line")).to_be_focused()
    page.keyboard.type("Why halve it?")
    click(page, "Save the comment")


def the_instructor_looks_closer(term):
    page = term.open_tab("Similar code")
    click(page, "Compare everyone's work")
    expect(page.locator("#pairs")).to_be_visible()
    click(page.locator("#pairs"), r"Ada Quill \(ada\) and Ben Moss")
    expect(page.locator(".line.marked", has_text="width * height / 2")).to_have_count(2)
    click(term.open_tab("Class").locator("#students"), "ben")
    expect(page.locator("#exercise-area dt", has_text="Called")).to_have_count(2)
    click(page, "Replay the tests")
    expect(page.locator("#staff")).to_contain_text("Every test ended as it did in the gradebook")
    page.get_by_text("Set points, excuse or comment").click()
    page.get_by_label("Points, or EX").fill("EX")
    click(page, "Save the mark")
    click(term.open_tab("History"), "Undo")


def the_grades_are_published_and_disputed(term):
    click(term.ben, "Assignments")
    expect(term.ben.get_by_text("Read your feedback")).to_have_count(0)
    staff = term.open_tab("Manage")
    click(staff, "Review and publish")
    click(staff.locator("#changes"), "Publish")
    click(term.ada, "Assignments")  # Her extension is still running.
    expect(term.ada.get_by_text("Read your feedback")).to_have_count(0)
    for page in (term.cy, term.ben):
        click(page, "Assignments")
        click(page, "Read your feedback")
    for words in ("Why halve it?", "That is a triangle.", "See 1 and 2.", "Uses linearity."):
        expect(page.locator("main")).to_contain_text(words)
    expect(page.locator("#exercise-area dt", has_text="Called")).to_have_count(1)
    page.get_by_label("Exercise or question").select_option("why")
    page.get_by_label("What was graded wrongly").fill(HOSTILE)
    click(page, "Send the request")
    staff = term.open_tab("Regrades")
    staff.get_by_label("Your answer").fill("You do conclude.")
    staff.get_by_label("New points").fill("3")
    click(staff, "Send the answer")
    page.reload()
    expect(page.locator("#regrades")).to_contain_text("You do conclude.")


def export(page, target, file, sheet=None):
    page.get_by_role("combobox", name="What").select_option(target)
    if sheet:
        page.get_by_label("The LMS's own sheet").set_input_files(sheet)
    click(page.get_by_label("Export", exact=True), "Export")
    content = download(page, f"Download {file}")
    click(page, "Manage")
    return content


def the_exports_hold_it_all_after_a_restart(term):
    term.site.server.stop()
    old = term.site.server.link
    term.site.server.start()
    expect(term.sign_in(old).locator("main")).to_contain_text("does not work any more")
    term.instructor.goto(term.site.server.link)
    page = term.open_tab("Manage")
    rows = csv.DictReader(io.StringIO(export(page, "csv", "grades.csv").decode()))
    # Ada has 2 + 6 + 1.5. Ben's 2 + 6 + 3 and Cy's 4 + 6 + 1 are late, and Dot's 4 + 1 is not.
    finals = {"ada": "9.5", "ben": "9.9", "cy": "9.9", "dot": "5"}
    assert {row["student"]: row["final"] for row in rows} == finals
    assert term.site.exported("final") == finals
    ben = json.loads(export(page, "json", "grades.json"))["students"][1]
    assert ben["line_comments"][0]["author"] == "Uma"
    page.get_by_role("combobox", name="What").select_option("submissions")
    click(page.get_by_label("Export", exact=True), "Export")
    files = zipfile.ZipFile(io.BytesIO(download(page, "Download submissions.zip")))
    assert files.read("ben/attempt-3/why.pdf") == PDF
    canvas = export(page, "canvas", "canvas.csv")
    assert (b"9.9" in canvas, b"9.5" in canvas) == (True, False)  # Ada can still hand in.
    assert b"ada,Ada Quill,9.5" in export(page, "totals", "totals.csv")
    sheet = term.site.write("moodle.csv", MOODLE)
    assert b"9.9" in export(page, "moodle", "moodle.csv", sheet)
    sheet = term.site.write("brightspace.csv", BRIGHTSPACE)
    assert b"9.9" in export(page, "brightspace", "brightspace.csv", sheet)
    click(page, "The term")
    expect(page.locator("#behind")).to_contain_text("Dot Hazel")


def the_history_names_each_author(term):
    history = history_by_id(term.site, "mini")
    changes = re.findall(r"(?m)^Change \d+.*, (\w+), site\n((?:  .*\n)+)", history)
    changes = [(author, what.strip()) for author, lines in changes for what in lines.splitlines()]
    authors = {what: author for author, what in changes}
    owner = authors["everyone: open"]
    assert owner not in ("Tam", "Uma", "ben")
    assert {author for author, what in changes if "why = ticks" in what} == {"Tam", "Uma"}
    for start, author in [
        ("everyone: rubric of why: linear = 1", "Uma"),
        ("ada: area = 2", "Uma"),
        ("ben: comment on mini.py, line 2", "Uma"),
        ("ben: regrade of why asked", "ben"),
        ("ben: regrade of why answered", owner),
        ("ada: extension 3h", owner),
        ("everyone: deadline", owner),
        ("everyone: published", owner),
    ]:
        assert [by for what, by in authors.items() if what.startswith(start)] == [author]


MOODLE = (
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
    "Participant 5502,Ben Moss,ben@example.edu,Submitted,,13.00,Yes,-,-,\n"
)
BRIGHTSPACE = (
    "OrgDefinedId,Last Name,First Name,Email,mini Points Grade <Numeric MaxPoints:13>,"
    "End-of-Line Indicator\n#ben,Moss,Ben,ben@example.edu,,#\n"
)


@pytest.mark.full
def test_a_whole_term(empty):
    with empty.serve(), opened() as page:
        term = Term(empty, page.context.browser)
        the_instructor_invites_everyone(term)
        the_instructor_opens_the_assignment(term)
        students_hand_in(term)
        the_instructor_adds_a_download(term)
        two_markers_share_the_question(term)
        a_marker_changes_the_rubric(term)
        a_marker_deals_with_the_code(term)
        the_instructor_looks_closer(term)
        the_grades_are_published_and_disputed(term)
        the_exports_hold_it_all_after_a_restart(term)
        the_history_names_each_author(term)
    assert term.trouble == []
    assert empty.server.errors == ""
