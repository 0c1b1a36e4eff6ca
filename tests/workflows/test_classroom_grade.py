"""Grading, regrading and publishing."""

import json
import shutil
import stat
import subprocess
import sys

import pytest
from downloads import FORMATS, wrap
from office import AREA, DICE, SCORES, WORK, as_class, table

from autograder import __version__


def test_grades_csv_has_the_promised_columns(office):
    header, ada, ben, cy = table(office.folder / "grades.csv")
    assert header[:7] == ["student", "status", "score", "max_score", "area", "dice_mean", "final"]
    assert ada[:8] == ["ada", "graded", "10", "10", "4", "6", "10", "12"]
    assert (ben[2:6], cy[2:6]) == (["6", "10", "0", "6"], ["4", "10", "4", "0"])
    assert "distance around the rectangle" in office.page("ben")
    assert "feedback/ben.html" in (office.folder / "report.html").read_text()


def test_each_result_says_how_it_came_about(office):
    grader, level, libraries = office.sql("SELECT grader, isolation, libraries FROM results")[0]
    assert (grader, level) in {(__version__, "landlock"), (__version__, "uid")}
    assert {"python", "numpy", "scipy"} <= json.loads(libraries).keys()
    assert stat.S_IMODE((office.out / "gradebook.sqlite").stat().st_mode) == 0o600
    assert stat.S_IMODE(office.out.stat().st_mode) == 0o700


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("with_roster", [False, True])
def test_every_download_format_gets_the_same_grades(new_class, tmp_path, format, with_roster):
    wrapped = wrap(format, as_class(), tmp_path / "download", "mini")
    said = new_class.grade(wrapped.path, *["--roster", wrapped.roster] * with_roster)
    assert new_class.column("score") == {wrapped.ids[s]: score for s, score in SCORES.items()}
    if format.startswith(("canvas", "moodle", "blackboard", "gradescope", "nbgrader")):
        assert f"found: {format.partition('-')[0]}" in said.lower()


def test_an_unchanged_rerun_starts_nothing_and_rewrites_no_page(office):
    before = office.stamps()
    program = (
        "import atexit, sys; from autograder.cli import main\n"
        "sys.addaudithook(lambda event, _: event == 'subprocess.Popen' and print('started'))\n"
        "heavy = 'numpy scipy jinja2 pytest openpyxl yaml rich distributed jupytext'.split(); "
        "atexit.register(lambda: print(set(heavy) & set(sys.modules))); main()"
    )
    command = [sys.executable, "-c", program, "grade", "mini", "inbox"]
    said = subprocess.check_output(command, cwd=office.root, text=True)
    assert "Nothing new to grade" in said and "started" not in said and "set()" in said
    assert office.stamps() == before


def test_only_changed_work_is_graded_and_identical_work_once(office):
    before = office.stamps()
    office.write("inbox/ben.py", WORK["ada"])
    office.write("inbox/dee/mini.py", DICE)
    office.write("inbox/eve/mini.py", DICE)
    said = office.grade()
    assert "Graded 2 new" in said and "ben: score 6 -> 10, final 6 -> 10" in said
    assert office.column("score") == {**SCORES, "ben": "10", "dee": "6", "eve": "6"}
    assert {n for n, time in before.items() if office.stamps()[n] != time} == {
        "ben.html",
        "report.html",
    }
    office.write("inbox/ben.py", WORK["ben"])
    assert "Nothing new to grade" in office.grade()
    assert office.column("score")["ben"] == "6"


def test_a_late_file_keeps_the_class_and_outlasts_a_rerun_of_the_old_download(office):
    said = office.grade(office.write("mail/cy/mini.py", WORK["ada"]).parent)
    assert "Kept from earlier runs (2): ada, ben" in said
    assert office.column("score") == {**SCORES, "cy": "10"}
    office.grade()
    assert office.column("score")["cy"] == "10"
    assert "cy: score 10 -> 4" in office.grade(office.inbox.rename(office.root / "again"))
    assert "Earlier work arrived again" in office.column("flags")["cy"]


def test_changed_points_regrade_everyone_from_the_stored_files(office):
    office.run("mark", "mini", "ben", "why", "2", "--comment", "Well put.")
    office.edit("assignment.toml", "points = 4", "points = 6")
    office.edit("test_hidden.py", '"area", points=3', '"area", points=5')
    assert "have changed since grading" in office.run("export", "mini", "--to", "csv")
    shutil.rmtree(office.inbox)
    said = office.grade(office.write("mail/ben.py", WORK["ben"]))
    assert "2 grades moved" in said and "ada: score 10 -> 12" in said
    assert office.column("final") == {"ada": "12", "ben": "8", "cy": "6"}
    assert "Well put." in office.page("ben")
    history = office.run("history", "mini", "ada")
    assert "graded 10/10" in history and "graded 12/12" in history
    assert "have changed" not in office.run("export", "mini", "--to", "csv")


def test_a_weaker_sandbox_is_asked_for_by_name_and_its_results_are_not_reused(office):
    office.write("inbox/dee.py", AREA + b"# alone\n")
    office.grade("inbox", "--isolation", "plain")
    assert office.sql("SELECT isolation FROM results ORDER BY id")[-1] == ("plain",)
    assert "Nothing new" in office.grade("inbox", "--isolation", "plain")
    assert "Graded 1 new" in office.grade()
    assert "landlock, uid, plain" in office.grade("inbox", "--isolation", "none", status=2)


def test_hidden_inputs_are_shown_only_on_request(office):
    plain = office.page("ben")
    office.grade("inbox", "--show-hidden")
    assert office.page("ben").count("area(") > plain.count("area(")
    office.grade()
    assert office.page("ben") == plain


def test_work_that_follows_pages_with_hidden_inputs_meets_other_inputs(office):
    office.grade("inbox", "--show-hidden")
    office.grade()
    office.write("inbox/ben.py", (office.inbox / "ben.py").read_text() + "\nx = 1\n")
    office.grade()
    *earlier, last = office.sql("SELECT round FROM attempts ORDER BY id")
    assert set(earlier) == {(0,)} and last != (0,)


def test_no_pages_leaves_no_page_that_is_out_of_date(office):
    office.grade("inbox", "--no-pages")
    office.run("mark", "mini", "ben", "why", "1")
    assert set(office.stamps()) == {"ada.html", "cy.html"}
    (office.folder / "feedback" / "ada.html").write_text("overwritten")
    office.grade()
    assert len(office.stamps()) == 4 and "overwritten" not in office.page("ada")


def test_a_roster_added_later_splits_nobody_and_keeps_their_marks(new_class, tmp_path):
    office = new_class
    wrapped = wrap("canvas", as_class(), tmp_path / "download", "mini")
    office.grade(wrapped.path)
    office.run("mark", "mini", "4102", "why", "2")
    roster = office.write(
        "roster.csv", "id,name\n00417,Ada Quill\n00418,Ben Quill\n4103,Dee Moss\n"
    )
    said = office.grade(wrapped.path, "--roster", roster)
    assert office.column("final") == {"00417": "10", "00418": "8", "4103": "", "Canvas-4103": "4"}
    assert "with no submission (1): 4103" in said and "Not on the roster (1): Canvas-4103" in said
    assert "moved" not in said.replace("1 grade moved:\n  4103", "")
    assert {"00417.html", "00418.html"} < set(office.stamps())
    assert "4101.html" not in office.stamps()

    office.grade(office.write("mail/4101/mini.py", WORK["cy"]).parent)
    assert office.column("final")["00417"] == "4" and len(office.rows()) == 4

    office.grade(wrapped.path, "--roster", wrapped.roster)
    assert office.column("final") == {"4101": "4", "4102": "8", "4103": "4"}


def test_an_extension_given_before_any_work_follows_its_student_to_a_new_roster(office):
    office.deadline("2026-03-01 12:00:00")
    office.grade("inbox", "--roster", office.write("a.csv", "id,email\n77,dee@example.edu\n"))
    office.run("extend", "mini", "77", "2d")
    office.write("inbox/dee/mini.py", WORK["ada"])
    office.grade("inbox", "--roster", office.write("b.csv", "id,email\ndee,dee@example.edu\n"))
    office.run("received", "mini", "dee", "2026-03-02 12:00")
    assert office.column("final") == {**SCORES, "dee": "10"}


def test_replay_shows_staff_everything_under_the_stored_tests(office):
    shutil.rmtree(office.inbox)
    office.edit("test_hidden.py", "width * height", "2 * (width + height)")
    said = office.run("replay", "mini", "ben", "area")
    assert said.count("called: area(") == 2 and "Known mistake" in said
    assert "dice_mean" not in said and "Every test ended as it did" in said
    assert "Did you mean area?" in office.run("replay", "mini", "ben", "aera", status=1)
    assert "Did you mean 'ben'?" in office.run("replay", "mini", "benn", status=1)


def test_the_output_folder_among_the_submissions_is_no_student(office):
    shutil.rmtree(office.folder)
    office.out.rename(office.inbox / "grades")
    office.run("grade", "mini", ".", "--course", office.root, cwd=office.inbox)
    assert [row[0] for row in table(office.inbox / "grades/mini/grades.csv")[1:]] == list(WORK)


def test_bad_input_changes_nothing(office):
    before = office.sql("SELECT * FROM attempts"), office.rows()
    office.write("inbox/dee.py", AREA)
    assert "does not exist" in office.grade("nowhere", status=1)
    assert "cannot be read" in office.grade("inbox", "--roster", "nowhere.csv", status=1)
    office.deadline('"soon"')
    assert "policy.toml, line 7" in office.grade(status=1)
    assert (office.sql("SELECT * FROM attempts"), office.rows()) == before


def test_a_scheduler_grades_in_place_of_the_local_pool(office):
    from distributed import LocalCluster

    office.write("inbox/dee.py", WORK["ben"])
    settings = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **settings) as cluster:
        office.grade("inbox", "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks > 0
    assert office.column("score") == {**SCORES, "dee": "6"}
