"""Publishing on the site: the list of changes, each control that settles a grade, and regrades."""

import re
from unittest import mock

import pytest
from downloads import wrap, zip_bytes
from exams import words
from office import WORK, as_class
from published import PAST, RIGHT, forgive_any_area, last_change, seen, state
from scheduling import ScheduleTab
from serving import with_answer
from still_site import still_site

from autograder.workflows.grading import pending
from autograder.workflows.site import publish as publishing

MANAGE = "/course/mini/"
PUBLISH = "/course/mini/publish"
HISTORY = "/grades/mini/history"
REGRADES = "/grades/mini/regrades"
FEEDBACK = "/work/mini/feedback"
FIRST = {"ada": 13, "ben": 8, "cy": 4, "dot": None}


def forms(page, action):
    """The hidden fields of each form that does `action`, in the order of the page."""
    found = (
        dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form))
        for form in re.findall(r"<form.*?</form>", page, re.DOTALL)
    )
    return [fields for fields in found if fields.get("action") == action]


def press(visitor, path, action, which=0, **typed):
    return visitor.post(path, **forms(visitor.page(path), action)[which] | typed)


def settle(site, way, which):
    buttons = [form for form in forms(site.staff.page(PUBLISH), "settle") if form["way"] == way]
    return site.staff.post(PUBLISH, **buttons[which])


def total(site, student):
    return re.search(r"([\d.]+) / 13 points", words(site.as_(student).page(FEEDBACK)))[1]


@pytest.fixture(scope="module")
def marked_once(mid_term, tmp_path_factory):
    office = mid_term.copied(tmp_path_factory.mktemp("marked"))
    office.run("mark", "mini", "ada", "why", "linear,end")
    office.run("mark", "mini", "ben", "why", "linear", "--comment", "No conclusion.")
    office.run("mark", "mini", "cy", "why", "none")
    return office


@pytest.fixture
def marked(marked_once, tmp_path):
    """It is open, and the grades stand as in `FIRST`, out of 13."""
    with still_site(marked_once.copied(tmp_path)) as site:
        yield site


@pytest.fixture
def published(marked):
    marked.staff.do(MANAGE, "publish")
    assert seen(marked.office) == FIRST
    return marked


def test_one_press_closes_and_publishes(marked):
    assert marked.as_("ben").get(FEEDBACK).status_code == 404
    assert "Published 4 grades." in words(press(marked.staff, PUBLISH, "publish"))
    assert total(marked, "ben") == "8"
    assert "closed" in words(marked.as_("ben").upload({"mini.py": RIGHT}))


@pytest.mark.full
def test_a_second_press_of_publish_is_no_error_and_no_change(marked):
    (form,) = forms(marked.staff.page(PUBLISH), "publish")
    assert "Published 4 grades." in words(marked.staff.post(PUBLISH, **form))
    publication = last_change(marked.office)
    assert marked.staff.post(PUBLISH, **form).status_code == 200
    assert last_change(marked.office) == publication


def test_a_list_that_is_out_of_date_publishes_nothing(marked):
    (form,) = forms(marked.staff.page(PUBLISH), "publish")
    marked.office.run("mark", "mini", "ben", "why", "0")
    assert "published nothing" in words(marked.staff.post(PUBLISH, **form))
    assert (state(marked.office), seen(marked.office)) == ("open", {})


@pytest.mark.full
def test_withdrawing_hides_the_feedback_and_undoing_that_shows_it_again(published):
    press(published.staff, MANAGE, "withdraw")
    assert published.as_("ben").get(FEEDBACK).status_code == 404
    assert "what 4 students can see" in words(press(published.staff, HISTORY, "undo"))
    assert total(published, "ben") == "8"


@pytest.mark.full
def test_opening_again_needs_its_box(published):
    assert "Confirm" in words(published.staff.post(MANAGE, "open"))
    assert not published.office.sql("SELECT 1 FROM jobs WHERE state = 'waiting'")


@pytest.mark.full
def test_code_that_comes_after_a_publication_meets_other_hidden_inputs(published):
    published.staff.do(MANAGE, "open", again="on")
    published.run_jobs()
    published.as_("ben").upload({"ben.py": WORK["ben"] + b"# Again.\n"})
    before = published.office.run("replay", "mini", "ben")
    published.office.run("settle", "mini", "ben", "--attempt", 1)
    after = published.office.run("replay", "mini", "ben")
    calls = [set(re.findall(r"area\(\d+\.\d+", said)) for said in (before, after)]
    assert all(calls) and calls[0].isdisjoint(calls[1])
    assert "waiting to be graded" in before


@pytest.mark.full
def test_an_upload_that_waits_is_pending_and_is_held_back(marked):
    marked.as_("ben").upload({"ben.py": with_answer(RIGHT, "Said ben.")})
    assert marked.office.exported("status")["ben"] == "pending"
    said = words(press(marked.staff, PUBLISH, "publish"))
    assert "Their work is waiting to be graded (1)" in said
    assert seen(marked.office).keys() == {"ada", "cy", "dot"}


@pytest.mark.full
def test_looks_in_the_middle_of_a_regrade_change_neither_grades_nor_the_list(published):
    looks = []
    put_result = pending.put_result

    def look(*arguments):
        put_result(*arguments)
        arguments[0].commit()
        for path in ("/grades/mini/", "/grades/", PUBLISH, MANAGE):
            published.staff.page(path)
        looks.append(total(published, "ben"))

    forgive_any_area(published.office)
    published.staff.do(MANAGE, "grade")
    with mock.patch.object(pending, "put_result", look):
        said = published.run_jobs()
    assert looks == ["8"] * 3
    assert re.findall(r"(\w+) \(.*\): (\d+) -> (\d+)", said) == [("ben", "8", "11")]


@pytest.mark.full
def test_the_gate_refuses_a_test_that_the_model_fails(published):
    published.office.edit("test_public.py", "(3, 4), 12", "(3, 4), 13")
    published.staff.do(MANAGE, "grade")
    assert "test_area_example" in published.run_jobs()
    assert "No unpublished changes" in words(published.staff.page(PUBLISH))


@pytest.mark.full
def test_a_wrong_zip_is_seen_and_taken_back_before_anyone_is_affected(published):
    wrong = zip_bytes({"dot/mini.py": WORK["cy"], "zed/mini.py": WORK["cy"]})
    published.staff.do(MANAGE, "grade", {"download": ("wrong.zip", wrong)})
    assert "no points -> 4" in published.run_jobs()
    assert seen(published.office) == FIRST
    assert "wrong.zip" in words(published.staff.page(HISTORY))
    press(published.staff, HISTORY, "take_back")
    assert "No unpublished changes" in words(published.staff.page(PUBLISH))


@pytest.mark.full
def test_a_changed_engine_and_one_upload_grade_nobody_else_again(published):
    office = published.office
    office.deadline(PAST)
    office.run("publish", "mini")
    before = seen(office)
    old = "0" * 64
    office.sql(
        f"UPDATE bundles SET digest = '{old}' WHERE digest IN (SELECT bundle FROM assignments)",
        f"UPDATE results SET bundle = '{old}'",
        f"UPDATE assignments SET bundle = '{old}'",
    )
    published.staff.do(MANAGE, "extend", student="dot", until="2999-01-01")
    with office.serve():
        office.as_("dot").upload({"dot.py": with_answer(RIGHT, "Said dot.")})
        office.settle()
        assert "ltgrade has changed" in words(office.as_("instructor").page(MANAGE))
    assert office.sql("SELECT count(*) FROM results") == [(4,)]
    assert seen(office) == before
    assert office.run("publish", "mini", "--dry-run").startswith("1 unpublished change:\n  dot")


@pytest.fixture(scope="module")
def late_once(marked_once, tmp_path_factory):
    folder = tmp_path_factory.mktemp("late")
    office = marked_once.copied(folder)
    office.deadline("2999-03-01 12:00:00")
    office.run("close", "mini")
    for name in ("ada", "ben"):
        office.write(f"inbox/{name}.py", WORK["cy"])
    office.grade()
    late = as_class({"eve": RIGHT, "fay": RIGHT})
    office.grade(wrap("canvas", late, folder / "late", "mini", late=late).path)
    return office


@pytest.fixture
def doubtful(late_once, tmp_path):
    """Files with no time came after Ada's and Ben's uploads. 4101 and 4102 are late in Canvas."""
    with still_site(late_once.copied(tmp_path)) as site:
        yield site


@pytest.mark.full
@pytest.mark.parametrize(
    ("way", "reason"),
    [
        ("late", "gives no time"),
        ("no-answer", "and it has no mark"),
        ("order", "is the latest"),
    ],
)
def test_a_control_settles_one_grade_or_all_that_were_listed(doubtful, way, reason):
    assert f"{reason} (2)" in words(doubtful.staff.page(PUBLISH))
    assert f"{reason} (1)" in words(settle(doubtful, way, which=1))
    press(doubtful.staff, HISTORY, "undo")
    assert reason not in words(settle(doubtful, way, which=0))


@pytest.mark.full
def test_a_control_that_is_pressed_twice_says_that_it_changed_nothing(doubtful):
    form = forms(doubtful.staff.page(PUBLISH), "settle")[0]
    doubtful.staff.post(PUBLISH, **form)
    assert "nothing changed" in words(doubtful.staff.post(PUBLISH, **form))


@pytest.mark.full
def test_a_time_settles_a_late_file_and_a_second_tab_does_not_replace_it(doubtful):
    form = forms(doubtful.staff.page(PUBLISH), "time")[0]
    doubtful.staff.post(PUBLISH, **form, time="2999-03-01T13:00")
    assert "not saved" in words(doubtful.staff.post(PUBLISH, **form, time="2999-03-05T13:00"))
    assert doubtful.office.exported("final")["4101"] == "9"


@pytest.mark.full
def test_a_file_with_no_time_displaces_an_upload_only_by_the_choice_of_staff(doubtful):
    assert doubtful.office.exported("score")["ada"] == "10"
    said = words(press(doubtful.staff, "/grades/mini/feedback/ada.html", "choose", which=1))
    assert "Saved." in said
    assert doubtful.office.exported("score")["ada"] == "4"


@pytest.mark.full
def test_the_sites_export_holds_back_and_links_to_the_controls(doubtful):
    page = doubtful.staff.do(MANAGE, "export", target="canvas")
    assert "4 unsettled grades left out" in words(page)
    assert PUBLISH in page.text.partition("<main")[2]
    page = doubtful.staff.do(MANAGE, "export", target="canvas", partial="on")
    assert "sent as they stand" in words(page)


@pytest.mark.full
def test_no_page_sends_its_user_to_a_command(doubtful):
    staff = doubtful.staff
    sheet = {"sheet": ("sheet.csv", "Student,ID,SIS Login ID,Other (7)\nEve Quill,4101,eve,\n")}
    student = "/grades/mini/feedback/4101.html"
    pages = [staff.page(path) for path in (MANAGE, PUBLISH, HISTORY, "/grades/mini/", student)]
    pages.append(staff.post(student, "mark", item="area", points="5"))
    pages.append(staff.post(MANAGE, "export", sheet, target="canvas"))
    pages.append(staff.post(MANAGE, "export", target="canvas"))
    assert not re.findall(r"ltgrade [a-z]+|--[a-z]+", " ".join(map(words, pages)))


@pytest.mark.full
@pytest.mark.parametrize(("way", "final"), [("points", "9"), ("tests", "11")])
def test_a_control_settles_points_that_a_mended_test_has_overtaken(marked, way, final):
    marked.office.run("mark", "mini", "ben", "area", "1")
    forgive_any_area(marked.office)
    marked.staff.do(MANAGE, "grade")
    marked.run_jobs()
    settle(marked, way, which=0)
    press(marked.staff, PUBLISH, "publish")
    assert total(marked, "ben") == final


@pytest.mark.full
def test_a_deadline_is_not_written_into_a_policy_that_cannot_be_read(marked):
    marked.office.deadline(PAST)
    tab = ScheduleTab(marked.staff)
    broken = marked.office.write("policy.toml", "version = [")
    assert "The policy cannot be read" in words(tab.save({"mini.deadline": "2030-01-01T12:00"}))
    assert broken.read_text() == "version = ["


def regrade(site, student, item, points):
    site.as_(student).do(FEEDBACK, "regrade", item=item, reason="Please look again.")
    return words(press(site.staff, REGRADES, "answer", answer="I have looked.", points=points))


def test_an_answer_publishes_its_item_and_nothing_else(published):
    published.office.run("mark", "mini", "ben", "area", "4")
    published.office.run("mark", "mini", "cy", "why", "3")
    assert "Their grade is 9 of 13." in regrade(published, "ben", "why", "3")
    assert seen(published.office) == FIRST | {"ben": 9}
    assert "9 13 the mark for area has changed" in words(published.staff.page(PUBLISH))


def test_the_student_reads_the_rubric_the_change_and_the_answer(published):
    regrade(published, "ben", "why", "3")
    page = words(published.as_("ben").page(FEEDBACK))
    assert "Uses linearity. +2" in page
    assert "Comment from before the regrade No conclusion." in page
    assert "from 2 to 3" in page
    assert "Answer to your request I have looked." in page
    assert "No unpublished changes" in words(published.staff.page(PUBLISH))


@pytest.mark.full
def test_an_answer_with_the_same_points_keeps_the_rubric(published):
    regrade(published, "ben", "why", "2")
    page = words(published.as_("ben").page(FEEDBACK))
    assert "Uses linearity. +2" in page
    assert "Changed by a regrade" not in page


@pytest.mark.full
def test_an_answer_keeps_the_late_penalty_that_was_published(marked):
    marked.office.deadline(PAST)  # Half is lost.
    marked.staff.do(MANAGE, "publish")
    marked.office.deadline("2999-01-01 12:00:00")
    regrade(marked, "ben", "area", "4")
    assert total(marked, "ben") == "6"


@pytest.mark.full
def test_an_answer_does_not_publish_a_mark_that_has_been_undone(published):
    published.office.run("undo", "mini", published.office.sql("SELECT change FROM marks")[1][0])
    assert "the answer has no mark now" in regrade(published, "ben", "why", "")
    assert seen(published.office) == FIRST


@pytest.mark.full
def test_a_publication_does_not_replace_an_answer_that_comes_while_it_is_prepared(published):
    record = publishing._record

    def answer_first(*arguments):
        regrade(published, "ben", "why", "3")
        return record(*arguments)

    published.office.run("mark", "mini", "ben", "area", "4")
    with mock.patch.object(publishing, "_record", answer_first):
        assert "1 grade changed meanwhile" in words(published.staff.do(MANAGE, "publish"))
    assert total(published, "ben") == "9"


@pytest.mark.full
def test_undoing_an_answer_takes_its_points_back(published):
    regrade(published, "ben", "why", "3")
    press(published.staff, HISTORY, "undo")
    assert seen(published.office) == FIRST


@pytest.mark.full
def test_a_publication_is_not_undone_beneath_an_answer(published):
    publication = last_change(published.office)
    regrade(published, "ben", "why", "3")
    assert "Undo that one first" in words(published.staff.post(HISTORY, "undo", change=publication))


@pytest.mark.full
def test_an_answer_is_for_the_published_attempt_when_a_newer_one_exists(marked):
    marked.office.deadline("2999-01-01 12:00:00")
    marked.staff.do(MANAGE, "publish")
    marked.staff.do(MANAGE, "extend", student="ben", until="2d")
    marked.as_("ben").upload({"ben.py": with_answer(RIGHT, "A new proof.")})
    regrade(marked, "ben", "why", "3")
    page = words(marked.as_("ben").page(FEEDBACK))
    assert "9 / 13" in page
    assert "Said ben." in page and "A new proof." not in page


@pytest.mark.full
def test_an_answer_does_not_publish_an_item_whose_worth_has_changed(published):
    published.office.edit("assignment.toml", "points = 3", "points = 30")
    published.staff.do(MANAGE, "grade")
    published.run_jobs()
    assert "until the next publication" in regrade(published, "ben", "why", "20")
    assert seen(published.office) == FIRST


@pytest.mark.full
def test_an_answer_reaches_the_whole_team(marked):
    members = "".join(
        f"  - :name: {name}\n    :sid: {name[:3].lower()}\n    :email: {name[:3]}@example.edu\n"
        for name in ("Ben Moss", "Dot Hazel")
    )
    metadata = f"submission_1:\n  :submitters:\n{members}  :created_at: 2999-01-01 00:00:00.0 Z\n"
    marked.office.write("export/submission_metadata.yml", metadata)
    marked.office.write("export/submission_1/mini.py", with_answer(WORK["cy"], "Said both."))
    marked.office.grade("export")
    marked.office.run("mark", "mini", "dot", "why", "linear")
    marked.staff.do(MANAGE, "publish")
    assert "whole team" in regrade(marked, "dot", "why", "3")
    assert seen(marked.office) == FIRST | {"ben": 7, "dot": 7}
