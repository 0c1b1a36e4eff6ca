"""Times, dropped rows, sheets, the course's settings, and renaming and removing, on the site."""

import csv
import io

import pytest
import tomllib
from handing_in import text_of
from office import copy_assignment
from still_site import still_site

from autograder.course import find_course
from autograder.gradebook.opening import open_book
from autograder.workflows.site.released import queue_those_released

pytestmark = pytest.mark.full

MINI = "/course/mini/"
ADA = "/grades/mini/feedback/ada.html"
POLICY = """version = 1
# Late work loses a tenth.
[defaults]
timezone = "Europe/London"

[assignments.mini]
deadline = 2090-03-01 12:00:00
penalties = [{ after_hours = 0, percent = 10 }]
"""
TAKER = 'version = 1\ntitle = "Extra"\n[[exercises]]\nname = "area"\nfrom = "{}"\n'
EXTRA_RULES = "\n[assignments.extra]\nweight = 3\nopens = 2090-01-01\n"


@pytest.fixture
def still(stopped):
    stopped.write("policy.toml", POLICY)
    with still_site(stopped) as site:
        yield site


@pytest.fixture
def extra(still):
    """`extra` takes from `mini`, has rules, and was never released."""
    still.office.write("solutions/extra/assignment.toml", TAKER.format("mini"))
    still.office.write("policy.toml", POLICY + EXTRA_RULES)
    return still


def refused(site, path, action, files=None, **fields):
    response = site.staff.post(path, action, files, **fields)
    assert response.status_code == 422, response.text
    return text_of(response.text)


def done(site, path, action, files=None, **fields):
    return text_of(site.staff.do(path, action, files, **fields).text)


def tables(site):
    return tomllib.loads((site.office.root / "policy.toml").read_text()).get("assignments", {})


def sheet(text):
    return {"entries": ("marks.csv", text)}


def test_a_time_can_be_entered_and_then_corrected(still):
    done(still, ADA, "time", attempt=1, time="2090-03-01 13:00")
    assert still.office.exported("final")["ada"] == "9"
    done(still, ADA, "time", attempt=1, time="2090-03-01 11:00")
    assert still.office.exported("final")["ada"] == "10"


def test_a_time_for_another_students_attempt_is_refused(still):
    assert still.staff.post(ADA, "time", attempt=2, time="2090-03-01 13:00").status_code == 409


def test_a_row_is_dropped_unless_work_has_come_since_the_page(still):
    assert "has handed in since" in refused(still, ADA, "drop", newest=0)
    assert 'name="newest" value="1"' in still.staff.page(ADA)
    assert "is left out of mini" in done(still, ADA, "drop", newest=1)
    assert "ada" not in still.office.exported("final")


def test_the_blank_sheet_changes_nothing_until_it_is_filled(still):
    blank = still.staff.get(f"{MINI}marks.csv").content
    assert "nothing new" in done(still, MINI, "sheet", sheet(blank), kind="marks")
    rows = list(csv.reader(io.StringIO(blank.decode("utf-8-sig"))))
    assert rows[:2] == [["student", "name", "why", "why comment"], ["ada", "Ada Quill", "", ""]]
    filled = blank.replace(b"Ada Quill,", b"Ada Quill,2")
    assert "Entered 1 value" in done(still, MINI, "sheet", sheet(filled), kind="marks")
    assert still.office.exported("final")["ada"] == "12"


def test_sheets_of_times_and_extensions_are_entered(still):
    times = "student,submitted_at\nada,2090-03-02 09:00\nben,2090-03-02 09:00\n"
    done(still, MINI, "sheet", sheet(times), kind="times")
    done(still, MINI, "sheet", sheet("student,until\nada,2d\n"), kind="extensions")
    finals = still.office.exported("final")
    assert (finals["ada"], finals["ben"]) == ("10", "5.4")


def test_a_bad_sheet_is_refused_whole_in_the_sites_words(still):
    text = "student,item,points\nada,why,2\nben,why,9\nzzzzzz,why,1\n"
    said = refused(still, MINI, "sheet", sheet(text), kind="marks")
    assert said.startswith("marks.csv, line 3: 9 is out of range")
    assert not any(word in said for word in ("--bonus", "grades.csv", "scratch"))
    assert still.office.exported("final")["ada"] == "10"


def test_hidden_inputs_reach_students_with_the_next_publication(still):
    still.office.run("mark", "mini", "ben", "why", "0")
    still.office.run("publish", "mini")
    ben = still.as_("ben")
    before = text_of(ben.page("/work/mini/feedback"))
    done(still, MINI, "hidden", shown="on")
    assert text_of(ben.page("/work/mini/feedback")) == before
    still.office.run("publish", "mini")
    after = text_of(ben.page("/work/mini/feedback"))
    # Ben's perimeter fails a public test, whose call he always sees, and a hidden one.
    assert (before.count("Called area("), after.count("Called area(")) == (1, 2)


def test_the_courses_title_holds_at_once_and_the_rest_of_its_file_stays(still):
    path = still.office.write("course.toml", '# Ours.\nversion = 1\ntitle = "Old"\n')
    done(still, "/settings/course", "title", title='Theory "B" <i>')
    assert "Theory &#34;B&#34; &lt;i&gt;" in still.as_("ada").page("/work/")
    assert path.read_text().startswith("# Ours.\n")


def test_anonymous_marking_holds_at_once_and_outlasts_a_fault_in_the_file(still):
    marker = still.as_("Tam")
    assert "Ada" in marker.page("/mark/mini/")
    done(still, "/settings/course", "anonymous", anonymous="on")
    assert "Ada" not in marker.page("/mark/mini/")
    path = still.office.write("course.toml", "title = ")
    assert "Ada" not in marker.page("/mark/mini/")
    assert "the last good ones hold" in refused(still, "/settings/course", "title", title="New")
    assert path.read_text() == "title = "


def test_a_new_title_reaches_students_and_changes_no_grade(still):
    before = still.office.exported("final")
    done(still, MINI, "title", title="Week one")
    assert "Week one" in still.as_("ada").page("/work/mini/")
    assert 'title = "Week one"' in (still.office.solution / "assignment.toml").read_text()
    assert "changed" not in still.office.run("export", "mini", "--to", "csv", status=None)
    assert still.office.column("final") == before


def test_an_unreleased_assignment_is_renamed_with_its_rules(extra):
    rules = tables(extra)["extra"]
    assert "has or had" in refused(extra, "/course/extra/", "rename", new_name="mini")
    assert "not a usable name" in refused(extra, "/course/extra/", "rename", new_name="../up")
    done(extra, "/course/extra/", "rename", new_name="second")
    assert tables(extra).keys() == {"mini", "second"}
    assert tables(extra)["second"] == rules
    assert {path.name for path in extra.office.solution.parent.iterdir()} == {"mini", "second"}


def test_a_released_assignment_keeps_its_short_name(still):
    assert "Change its title instead" in refused(still, MINI, "rename", new_name="coins")


def test_work_and_rules_follow_a_folder_that_was_renamed(still):
    done(still, ADA, "time", attempt=1, time="2090-03-01 13:00")
    copy_assignment(still.office, "coins")
    still.office.solution.rename(still.office.root / "elsewhere")
    done(still, MINI, "rename", new_name="coins")
    still.office.run("export", "coins", "--to", "csv", status=None)
    assert still.office.rows("coins")["ada"]["final"] == "9"
    assert tables(still).keys() == {"coins"}


def test_an_assignment_that_was_never_released_is_removed_and_comes_back(extra):
    before = tables(extra)
    assert "extra is removed" in done(extra, "/course/extra/", "remove")
    assert extra.staff.get("/course/extra/").status_code == 404
    assert tables(extra).keys() == {"mini"}
    assert "# Late work loses a tenth." in (extra.office.root / "policy.toml").read_text()
    done(extra, "/course/", "restore", kept="extra~1")
    assert tables(extra) == before
    assert "back already" in refused(extra, "/course/", "restore", kept="extra~1")


@pytest.mark.parametrize("way", ["site", "command"])
def test_a_removed_assignment_comes_back_with_its_work_and_its_penalties(still, way):
    done(still, ADA, "time", attempt=1, time="2090-03-01 13:00")
    before = still.office.exported("final")
    done(still, MINI, "remove")
    assert still.as_("ada").get("/work/mini/").status_code == 404
    assert (still.office.root / "solutions/_removed/mini~1/mini.py").exists()
    if way == "site":
        done(still, "/course/", "restore", kept="mini~1")
    else:
        still.office.run("rename", "mini~1", "mini")
    assert still.office.exported("final") == before
    assert "Removed from the course" not in still.staff.page("/course/")


def test_a_folder_that_others_take_from_stays(extra):
    assert "Others take from it: extra" in done(extra, MINI, "remove")
    assert extra.office.solution.exists()
    assert "mini was not removed" in refused(extra, MINI, "remove")


def test_a_second_removal_of_one_name_overwrites_nothing(extra):
    done(extra, "/course/extra/", "remove")
    extra.office.write("solutions/extra/assignment.toml", TAKER.format("ltgrade:bayes"))
    assert "another extra" in refused(extra, "/course/", "restore", kept="extra~1")
    done(extra, "/course/extra/", "remove")
    aside = extra.office.root / "solutions/_removed"
    assert {path.name for path in aside.iterdir()} == {"extra~1", "extra~1.toml", "extra~2"}


def test_the_clock_does_not_release_again_what_a_command_has_removed(stopped):
    stopped.write("policy.toml", f"{POLICY}opens = 2090-01-01\n")
    stopped.run("remove", "mini")
    with open_book(stopped.out) as book:
        queue_those_released(book, stopped.out, find_course(stopped.root))
    assert not stopped.sql("SELECT * FROM jobs WHERE state = 'waiting'")


def test_nothing_is_removed_while_it_has_a_job(still):
    done(still, MINI, "grade")
    assert "has a job" in refused(still, MINI, "remove")


def test_a_removal_that_fails_at_its_last_step_puts_all_back(still, monkeypatch):
    def fail(*arguments):
        raise OSError("The disk is full")

    monkeypatch.setattr("autograder.workflows.site.removing.move_records", fail)
    before = tables(still)
    assert still.staff.post(MINI, "remove").status_code == 503
    assert tables(still) == before
    assert still.office.solution.exists()
    assert "Removed from the course" not in still.staff.page("/course/")


def test_a_comment_by_command_stands_on_its_line_on_the_site(still):
    said = still.office.run("comment", "mini", "ben", 2, "That is the perimeter.")
    assert "ben.py, line 2: return 2 * (width + height)" in said
    assert "That is the perimeter." in still.staff.page("/grades/mini/feedback/ben.html")
    assert "Nothing new" in still.office.run("comment", "mini", "ben", 2, "That is the perimeter.")


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("ben", 99, "x"), "no code on line 99"),
        (("ben", 2, "x", "--cell", 1), "has no cells"),
        (("ben", 2, "x", "--file", "other.py"), "--file: ben.py"),
        (("dot", 2, "x"), "no code to comment on"),
    ],
)
def test_a_comment_on_no_line_is_refused(stopped, arguments, reason):
    assert reason in stopped.run("comment", "mini", *arguments, status=1)


def test_grade_with_no_download_gives_the_sites_work_the_changed_points(stopped):
    stopped.edit("assignment.toml", "points = 3", "points = 4")
    stopped.edit("assignment.toml", "points = 1, text", "points = 2, text")
    stopped.run("grade", "mini", "--jobs", 1)
    assert stopped.column("max_final")["ada"] == "14"


def test_grade_with_no_download_starts_no_gradebook(empty):
    assert "Say what to grade" in empty.run("grade", "mini", status=1)
    assert not empty.out.exists()
