"""What a marker reads and types: the question, the rubric, the code page and regrades."""

import html
import re

import pytest
from browser import opened
from handing_in import text_of
from hypothesis import given, settings
from hypothesis import strategies as st
from office import AREA, DICE, PERIMETER
from playwright.sync_api import expect
from serving import PDF, photograph, with_answer
from still_site import still_site

from autograder.web.claims import Claims
from autograder.workflows.grading import wording

QUESTION = "/mark/mini/questions/why/"
REGRADES = "/grades/mini/regrades"
NAMES = r"(?i)\b(ada|ben|cy|dot|quill|moss|reed|hazel|hana\d*)\b"


@pytest.fixture
def anonymous(mid_term, tmp_path):
    office = mid_term.copied(tmp_path)
    office.write("course.toml", 'version = 1\ntitle = "Mini"\nanonymous_marking = true\n')
    with still_site(office) as site:
        yield site


def key_of(site, student):
    return site.office.sql(f"SELECT key FROM students WHERE label = '{student}'")[0][0]


def answer_of(site, student):
    return QUESTION + key_of(site, student)


def code_of(site, student):
    return f"/mark/mini/work/{key_of(site, student)}/"


def send(visitor, page, **typed):
    """Send a page's form as it stands, but for what is typed. Underscores stand for hyphens."""
    main = re.sub(r"(?s)<template.*?</template>", "", page.text.partition("<main")[2])
    fields = dict(re.findall(r'<input (?:type="hidden" )?name="([^"]+)" value="([^"]*)"', main))
    fields |= dict(re.findall(r'(?s)<textarea name="([^"]+)"[^>]*>(.*?)</textarea>', main))
    fields = {name: html.unescape(value) for name, value in fields.items()}
    fields["ticks"] = re.findall(r'name="ticks" value="(\w+)"[^>]* checked', main)
    fields |= {name.replace("_", "-"): value for name, value in typed.items()}
    return visitor.post(visitor.path_of(page), **fields)


def rubric_of(site):
    return re.findall(r"(?m)^  (\w+) \((.*?)\)", site.office.run("rubric", "mini"))


def test_the_marking_page_has_the_questions_own_text(still):
    still.office.edit(
        "mini.py", "# ## Why it works\n", "# ## Why it works\n# Prove that $x$ adds.\n"
    )
    asked = still.as_("Tam").page(answer_of(still, "ada")).partition('id="asked"')[2]
    asked = asked.partition("</section>")[0]
    assert "Prove that" in asked and "katex" in asked and "dependence" not in asked


def test_save_and_go_on_saves_an_edited_rubric_too(still):
    tam = still.as_("Tam")
    page = tam.get(answer_of(still, "ada"))
    after = send(tam, page, action="save", ticks=["linear"], worth_linear="1.5")
    assert tam.path_of(after) != tam.path_of(page)
    assert still.office.exported("why")["ada"] == "1.5"


@pytest.mark.full
def test_a_new_item_keeps_the_marker_at_the_answer_that_it_may_be_for(still):
    tam = still.as_("Tam")
    page = tam.get(answer_of(still, "ada"))
    after = send(tam, page, action="save", ticks=["linear"], new_text="Sloppy", new_worth="-1")
    send(tam, after, action="save", ticks=["linear", "sloppy"])
    assert still.office.exported("why")["ada"] == "1"


def test_saving_the_rubric_redirects_and_keeps_the_unsaved_mark(still):
    tam = still.as_("Tam")
    page = tam.get(answer_of(still, "ada"))
    typed = {"ticks": ["end"], "comment": "Long. " * 1000, "new_text": "Neat", "new_worth": "1"}
    after = send(tam, page, action="rubric", **typed)
    assert [each.status_code for each in after.history] == [303]
    send(tam, tam.get(tam.path_of(after)), action="save")
    assert still.office.sql("SELECT ticks, length(comment) FROM marks") == [("end", 5999)]
    assert rubric_of(still) == [("linear", "2"), ("end", "1"), ("neat", "1")]


def test_an_item_worth_more_than_its_question_is_refused_with_all_else_that_was_typed(still):
    tam = still.as_("Tam")
    page = tam.get(answer_of(still, "ada"))
    refused = send(tam, page, action="save", ticks=["end"], new_text="Huge", new_worth="50")
    assert re.search(r'name="new-worth" value="50"[^>]*autofocus', refused.text)
    assert '<details id="rubric" open>' in refused.text
    assert still.office.sql("SELECT 1 FROM marks UNION SELECT 1 FROM rubric_edits") == []
    assert "at most 3" in still.office.run("rubric", "mini", "why", "end", "--points=-4", status=1)


def test_an_item_in_use_is_removed_on_the_site_and_comes_back_with_an_undo(still):
    still.office.run("mark", "mini", "ben", "why", "linear,end")
    tam = still.as_("Tam")
    send(tam, tam.get(answer_of(still, "ada")), action="rubric", remove="end")
    assert still.office.exported("why")["ben"] == "2"
    [(change,)] = still.office.sql("SELECT change FROM rubric_edits")
    still.office.run("undo", "mini", change)
    assert still.office.column("why")["ben"] == "3"


def test_a_removed_items_id_is_never_used_again(stopped):
    stopped.run("mark", "mini", "ben", "why", "linear,end")
    assert "ben: final 9 -> 8" in stopped.run("rubric", "mini", "why", "end", "--remove")
    again = ("rubric", "mini", "why", "end", "--points", 1, "--text", "Ends.")
    assert "another id" in stopped.run(*again, status=1)


@pytest.mark.full
def test_removing_items_never_gives_a_mark_the_full_points(stopped):
    rubric = ("rubric", "mini", "why")
    stopped.run("mark", "mini", "ben", "why", "none")
    stopped.run(*rubric, "gap", "--points=-1", "--text", "Has a gap.")
    stopped.run(*rubric, "end", "--remove")
    assert "add another positive item" in stopped.run(*rubric, "linear", "--remove", status=1)
    stopped.run(*rubric, "gap", "--remove")
    assert "wait for a mark again" in stopped.run(*rubric, "linear", "--remove")
    assert "other sign" in stopped.run(*rubric, "slip", "--points=-1", "--text", "Slips.", status=1)
    assert stopped.column("why")["ben"] == ""


def test_a_marker_keeps_the_answer_in_each_of_their_tabs(still):
    tam = still.as_("Tam")
    uma = still.as_("Uma")
    tabs = [tam.path_of(tam.do(QUESTION, "next")) for _ in range(2)]
    assert len({*tabs, uma.path_of(uma.do(QUESTION, "next"))}) == 3


@settings(max_examples=50, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from("123"), st.integers(0, 2))))
def test_an_answer_is_held_for_as_long_as_one_of_its_holders_pages_is_open(steps):
    claims = Claims()
    pages = {}
    for marker, page, answer in steps:
        claims.give_up(marker, page)
        pages.pop((marker, page), None)
        if claims.take(marker, [answer], page) is not None:
            pages[marker, page] = answer
        held = {(answer, marker) for (marker, _), answer in pages.items()}
        assert set(claims.holders().items()) == held


def test_points_come_off_an_exercise_that_passed_and_go_back_when_they_are_emptied(still):
    tam = still.as_("Tam")
    page = send(tam, tam.get(code_of(still, "ada")), points_area="1", reason_area="Hard-coded.")
    assert still.office.exported("final")["ada"] == "7"
    assert "the tests' points for area" in text_of(send(tam, page, points_area="").text)
    assert still.office.exported("final")["ada"] == "10"
    assert "Hard-coded." in still.office.page("ada")


def test_too_many_points_are_refused_beside_their_field_and_nothing_typed_is_lost(still):
    tam = still.as_("Tam")
    refused = send(tam, tam.get(code_of(still, "ada")), points_area="9", comment_1="Why?")
    beside = re.search(
        r'name="points-area" value="9"[^>]*autofocus.*\s*<p class="refusal', refused.text
    )
    assert beside and "--bonus" not in refused.text
    send(tam, refused, points_area="3")
    assert still.office.exported("final")["ada"] == "9"
    assert "Why?" in still.office.page("ada")


def test_a_code_page_from_an_earlier_session_gives_its_comments_back(still):
    stale = still.as_("Tam").get(code_of(still, "ada"))
    refused = send(still.as_("Tam"), stale, comment_1="On a line.", reason_area="On area.")
    assert refused.status_code == 400
    assert "On a line." in refused.text and "On area." in refused.text


def test_a_stale_tab_of_the_code_page_overwrites_nothing_unseen(still):
    tam = still.as_("Tam")
    stale = tam.get(code_of(still, "ada"))
    send(tam, stale, points_area="1", comment_1="First.")
    assert send(tam, stale, points_area="2").status_code == 422
    refused = send(tam, stale, comment_1="Second.")
    assert "First." in refused.text and "Second.</textarea>" in refused.text
    send(tam, refused)
    assert still.office.exported("final")["ada"] == "7"
    assert "Second." in still.office.page("ada")


@pytest.mark.full
def test_a_photograph_for_another_question_touches_neither_comments_nor_marks(stopped):
    stopped.append("assignment.toml", '[[questions]]\nname = "how"\ntitle = "How"\npoints = 1\n')
    stopped.run("open", "mini")
    with still_site(stopped) as site:
        tam = site.as_("Tam")
        send(tam, tam.get(code_of(site, "ada")), comment_1="Well put.")
        tam.mark(tam.get(answer_of(site, "ada")), "linear")
        assert site.as_("ada").upload({"how.jpg": photograph()}).status_code == 200
        assert 'data-text="Well put."' in tam.page(code_of(site, "ada"))
        assert "1 of 3 marked" in tam.page(QUESTION)


@pytest.mark.full
def test_a_comment_stays_in_sight_beside_a_line_that_a_new_attempt_has_too(still):
    tam = still.as_("Tam")
    send(tam, tam.get(code_of(still, "ben")), comment_1="Perimeter.", comment_3="Neat.")
    still.as_("ben").upload({"new.py": with_answer(DICE + AREA, "Said ben.")})
    code, _, others = text_of(tam.page(code_of(still, "ben"))).partition("only another attempt")
    assert "Tam, on this line in another attempt Neat." in code and "Perimeter." in others


@pytest.mark.full
def test_an_exercises_link_leads_to_the_script_that_was_graded(still):
    still.office.write("inbox/dot/mini.py", AREA + DICE)
    still.office.write("inbox/dot/old.py", PERIMETER)
    still.office.grade()
    page = still.as_("Tam").page(code_of(still, "dot"))
    line = re.search(r'href="#(line-\d+)">area', page)[1]
    graded = page[page.index("The graded file") : page.index("Not the graded file")]
    assert f'id="{line}"' in graded


def everything_for(marker):
    """Follow every link from a marker's first page, and return what each has but for answers."""
    seen = []
    paths = ["/mark/"]
    for path in paths:
        response = marker.get(path)
        assert response.status_code == 200, path
        seen.append(response.headers.get("Content-Disposition", ""))
        if "html" in response.headers["Content-Type"]:
            seen.append(re.sub(r'Said \w+\.|"csrf_token" value="[^"]*"', "", response.text))
            found = re.findall(r'href="(/(?:mark|grades)/[^"#]*)"', response.text)
            paths += [each for each in dict.fromkeys(found) if each not in paths]
    return " ".join(seen), paths


@pytest.mark.full
def test_no_name_id_or_order_reaches_an_anonymous_marker(anonymous):
    office = anonymous.office
    office.write("inbox/dot/Dot_Hazel_proof.pdf", PDF)
    office.write("inbox/dot/Dot.Hazel", "Notes")
    office.write("inbox/hana9121.zip", b"PK\x03\x04 cut short")
    for number in range(8):
        office.write(f"inbox/hana{number}/Hana {number}.py", PERIMETER)
    office.grade()
    tam = anonymous.as_("Tam")
    seen, paths = everything_for(tam)
    assert re.findall(NAMES, seen.replace("_", " ")) == []
    group = tam.page(next(path for path in paths if "/groups/" in path))
    rows = re.findall(r"/work/(\w+)/(\d+)/", group)
    assert len(rows) == 9 and rows == sorted(rows)
    stored = {str(number) for (number,) in office.sql("SELECT id FROM attempts")}
    assert stored.isdisjoint(re.findall(r'(?:/work/\w+/|"attempt" value=")(\d+)', seen))


def disputed(site):
    for student in ("ada", "ben", "cy"):
        site.office.run("mark", "mini", student, "why", "end")
    site.office.run("publish", "mini", status=None)
    site.as_("ben").do("/work/mini/feedback", "regrade", item="why", reason="Look again.")


def test_a_marker_finds_and_answers_a_request_without_learning_whose_it_is(anonymous):
    disputed(anonymous)
    tam = anonymous.as_("Tam")
    assert f'href="{REGRADES}">1 regrade request to answer' in tam.page("/")
    page = tam.get(REGRADES)
    answer = tam.page(re.search(r'href="([^"]+)">The answer and', page.text)[1])
    after = send(tam, page, answer="You are right.", points="3")
    assert "Said ben." in answer
    assert re.findall(NAMES, text_of(page.text) + text_of(after.text)) == []
    assert "9 / 13" in text_of(anonymous.as_("ben").page("/work/mini/feedback"))


@pytest.mark.full
def test_a_mark_that_is_changed_for_a_request_leads_back_to_it(still):
    disputed(still)
    tam = still.as_("Tam")
    link = re.search(r'href="([^"]+)">The answer and', tam.page(REGRADES))[1]
    back = tam.mark(tam.get(html.unescape(link)), "linear", "end")
    assert "It has 3 now" in back.text
    send(tam, back, answer="You are right.")
    assert "9 / 13" in text_of(still.as_("ben").page("/work/mini/feedback"))


@pytest.mark.full
def test_a_request_about_no_work_is_left_to_an_instructor(still):
    disputed(still)
    still.as_("dot").do("/work/mini/feedback", "regrade", item="why", reason="I sent it by mail.")
    tam = still.as_("Tam")
    assert "by mail" not in tam.page(REGRADES) and "Dot Hazel (dot)" in still.staff.page(REGRADES)
    form = {"key": key_of(still, "dot"), "item": "why", "answer": "So you did.", "points": "3"}
    assert tam.post(REGRADES, "answer", **form).status_code == 403


@pytest.mark.full
def test_a_command_lists_and_answers_a_request(still):
    disputed(still)
    assert still.office.run("regrades", "mini") == "ben (Ben Moss), why: 'Look again.'\n"
    command = ("regrades", "mini", "ben", "why", "--answer", "Right.", "--points", 3)
    assert "Their grade is 9 of 13" in still.office.run(*command)
    assert "no open request" in still.office.run(*command, status=1)


def test_two_students_of_one_name_are_told_apart_in_the_extension_form_and_the_history(still):
    roster = (still.office.root / "roster.csv").read_text()
    roster += "s1,Sam Lee,s1@example.edu\ns2,Sam Lee,s2@example.edu\n"
    still.office.run("roster", still.office.write("roster.csv", roster))
    still.office.deadline("2999-01-01 00:00:00")
    manage = "/course/mini/"
    assert '<option value="s2">Sam Lee (s2)</option>' in still.staff.page(manage)
    refused = still.staff.post(manage, "extend", student="sam lee", until="2d")
    assert "Sam Lee (s1) or Sam Lee (s2)" in refused.text
    for student in ("Sam Lee (s2)", "Quill, Ada"):
        still.staff.do(manage, "extend", student=student, until="2d")
    history = still.staff.page("/grades/mini/history")
    assert "Sam Lee (s2): extension" in history and "Ada Quill (ada): extension" in history


def test_activity_has_each_name_beside_its_id(still):
    lines = [*wording.names("Flagged for a look", ["ada", "zed"]), "  ben: final 1 -> 2"]
    still.office.sql("UPDATE jobs SET said = '{}'".format("\n".join(lines)))
    said = text_of(still.staff.page("/course/mini/"))
    assert "(2): Ada Quill (ada), zed Ben Moss (ben): final 1 -> 2" in said


def test_the_class_pages_lists_have_each_name_beside_its_id(still):
    assert "<bdi>Ben Moss (ben)</bdi>" in still.staff.page("/grades/mini/")


@pytest.mark.full
def test_a_replay_redirects_to_a_page_that_can_be_loaded_again(still):
    after = still.staff.do("/grades/mini/feedback/ben.html", "replay")
    assert [each.status_code for each in after.history] == [303]
    assert "Every test ended as it did" in still.staff.page(still.staff.path_of(after))


@pytest.fixture
def page(still):
    with opened(width=1280) as page:
        page.goto(f"{still.address}/enter/{still.office.links['Tam'].rpartition('/')[2]}")
        yield page


@pytest.mark.full
def test_the_keys_work_after_a_click_in_a_pdf(still, page):
    still.as_("dot").upload({"why.pdf": PDF})
    page.goto(still.address + answer_of(still, "dot"))
    comment = page.get_by_label("Comment for the student")
    page.keyboard.press("c")
    page.locator("iframe").focus()  # As Chromium's viewer does, to say that it cannot open a file.
    expect(comment).to_be_focused()
    page.keyboard.press("Escape")
    page.locator("iframe").click()
    expect(page.locator("iframe")).not_to_be_focused()
    page.keyboard.press("1")
    expect(page.locator("#total")).to_have_text("2")


@pytest.mark.full
def test_one_press_saves_all_that_is_typed_on_the_code_page(still, page):
    page.goto(still.address + code_of(still, "ada"))
    for line in (1, 2):
        page.get_by_label(f"Comment on line {line}", exact=True).click()
        page.keyboard.type(f"On line {line}.")
    page.locator("#exercise-dice_mean summary").click()
    page.locator("[name=points-dice_mean]").fill("5")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text(
        "Saved: 5 for dice_mean, 2 comments on the code."
    )
    assert still.office.exported("final")["ada"] == "9"
