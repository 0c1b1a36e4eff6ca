"""Which attempt counts, whose marks it has, and taking a download back."""

import os
import re
import shutil
import zipfile
from datetime import datetime

import pytest
from downloads import wrap, write
from office import SCORES, WORK, as_class

TEN, SIX, FOUR = WORK.values()
NOON = "2026-03-01 12:00:00"
OTHER_WEEK = {f"{student}/maxi.py": b"def volume(x): return x**3\n" for student in [*WORK, "zed"]}


def last_download(office):
    return "d{}".format(*office.sql("SELECT max(id) FROM downloads")[0])


def test_work_for_another_assignment_never_displaces_graded_work(office):
    office.grade(write(OTHER_WEEK, office.root, "zip"))
    assert office.column("final") == {**SCORES, "zed": ""}
    assert "for another assignment, and does not count" in office.column("flags")["ada"]


def test_a_download_is_taken_back_with_its_roster(office):
    before = office.rows()
    roster = office.write("roster.csv", "student\nzed\nyan\n")
    office.grade(write({"ada/mini.py": FOUR, **OTHER_WEEK}, office.root, "zip"), "--roster", roster)
    assert "zed.html" in office.stamps()
    assert f"Download {last_download(office)}:" in office.run("history", "mini")
    assert "ada: score 4 -> 10" in office.run("undo", "mini", last_download(office))
    assert office.rows() == before
    assert "zed.html" not in office.stamps()


def test_a_download_that_was_taken_back_counts_again_when_it_is_graded_again(office):
    path = write({"ada/mini.py": FOUR}, office.root, "zip")
    office.grade(path)
    office.run("undo", "mini", last_download(office))
    assert "taken back already" in office.run("undo", "mini", last_download(office), status=1)
    office.grade(path)
    assert office.column("final")["ada"] == "4"


def test_downloads_take_no_change_number(office):
    office.grade(write(OTHER_WEEK, office.root, "zip"))
    office.run("undo", "mini", last_download(office))
    assert "as change 1." in office.run("mark", "mini", "ada", "why", "1")


def test_a_mark_for_work_that_was_taken_back_does_not_count(office):
    office.grade(write({"ada/mini.py": FOUR}, office.root, "zip"))
    office.run("mark", "mini", "ada", "area", "0")
    office.run("undo", "mini", last_download(office))
    assert office.column("final")["ada"] == "10"
    assert "area does not count: it was given for other work" in office.column("flags")["ada"]


@pytest.mark.parametrize("format", ["blackboard", "canvas", "plain"])
def test_a_mailed_fix_outlasts_a_second_copy_of_the_download(new_class, tmp_path, format):
    wrapped = wrap(format, as_class({"ada": FOUR, "ben": SIX}), tmp_path, "mini")
    new_class.grade(wrapped.path)
    ada = wrapped.ids["ada"]
    new_class.grade(new_class.write(f"mail/{ada}/mini.py", TEN).parent)
    new_class.run("received", "mini", ada, "2026-03-01 22:00")
    new_class.grade(shutil.copy(wrapped.path, tmp_path / "gradebook (1).zip"))
    assert new_class.column("final")[ada] == "10"


def test_an_entered_time_can_put_work_before_the_downloads(new_class, tmp_path):
    new_class.grade(wrap("blackboard", as_class({"ada": FOUR}), tmp_path, "mini").path)
    new_class.grade(new_class.write("mail/ada/mini.py", TEN).parent)
    new_class.run("received", "mini", "ada", "2026-03-01 09:00")
    assert new_class.column("final") == {"ada": "4"}
    new_class.run("received", "mini", "ada", "2026-03-01 19:00")
    assert new_class.column("final") == {"ada": "10"}


@pytest.fixture
def best_of_two(new_class, tmp_path):
    """Ada has 4 on time, and 4 again 30 hours late, which loses half."""
    new_class.deadline(NOON, 'attempt = "best"')
    for name, time in (("a", datetime(2026, 3, 1, 9)), ("b", datetime(2026, 3, 2, 18))):
        students = as_class({"ada": FOUR})
        new_class.grade(
            wrap("blackboard", students, tmp_path / name, "mini", times={"ada": time}).path
        )
    return new_class


def test_a_mark_takes_the_penalty_of_its_attempt(best_of_two):
    best_of_two.run("mark", "mini", "ada", "dice_mean", "6")
    assert best_of_two.column("final") == {"ada": "5"}


def test_a_mark_for_an_attempt_that_does_not_count_says_so(best_of_two):
    assert "add --attempt 1" in best_of_two.run("mark", "mini", "ada", "why", "2")
    assert "it was given for attempt 2" in best_of_two.column("flags")["ada"]
    best_of_two.run("mark", "mini", "ada", "why", "2", "--attempt", 1)
    assert (best_of_two.column("final"), best_of_two.column("flags")) == ({"ada": "6"}, {"ada": ""})


def test_a_mark_has_an_author(office):
    office.run("mark", "mini", "ada", "why", "1", "--author", "Tam Reed")
    assert ", Tam Reed, command" in office.run("history", "mini")
    assert "Marked by Tam Reed" in (office.folder / "report.html").read_text()


def moodle(folder, work, day):
    times = {"ada": datetime(2026, 3, day, 9)}
    return wrap("moodle-4", as_class({"ada": work}), folder, "mini", times=times)


def test_a_newer_worksheet_flags_the_work_and_does_not_make_it_late(new_class, tmp_path):
    new_class.deadline(NOON)
    old = moodle(tmp_path / "a", FOUR, 1)
    new = moodle(tmp_path / "b", TEN, 3)
    new_class.grade(old.path, "--roster", old.roster)
    new_class.grade(old.path, "--roster", new.roster)
    assert new_class.column("final") == {"5501": "4"}
    assert "newer than this work" in new_class.column("flags")["5501"]
    new_class.grade(new.path, "--roster", new.roster)
    assert (new_class.column("final"), new_class.column("flags")) == ({"5501": "5"}, {"5501": ""})


def test_a_worksheets_time_after_the_zip_was_saved_costs_nothing(new_class, tmp_path):
    new_class.deadline(NOON)
    old = moodle(tmp_path / "a", FOUR, 1)
    new = moodle(tmp_path / "b", TEN, 3)
    os.utime(old.path, (datetime(2026, 3, 2).timestamp(),) * 2)
    new_class.grade(old.path, "--roster", new.roster)
    assert new_class.column("final") == {"5501": "4"}
    assert "newer than this work" in new_class.column("flags")["5501"]


def test_every_file_of_every_attempt_is_kept(new_class):
    first = {"ada/mini.py": TEN, "ada/proof.pdf": b"%PDF one", "ben/scan.png": b"only a picture"}
    new_class.grade(write(first, new_class.root, "zip", "a"))
    second = {**first, "ada/proof.pdf": b"%PDF two", "ben/mini.py": SIX}
    new_class.grade(write(second, new_class.root, "zip", "b"))
    new_class.run("export", "mini", "--to", "submissions")
    with zipfile.ZipFile(new_class.folder / "submissions.zip") as archive:
        assert {
            re.sub("-[0-9a-f]{8}", "", n): archive.read(n) for n in archive.namelist()[:-1]
        } == {
            "ada/attempt-1/mini.py": TEN,
            "ada/attempt-1/proof.pdf": b"%PDF two",
            "ada/attempt-1/replaced/proof.pdf": b"%PDF one",
            "ben/attempt-1/scan.png": b"only a picture",
            "ben/attempt-2/mini.py": SIX,
        }
        assert b"ben,2,scan.png,ben/attempt-1/scan.png" in archive.read("files.csv")
    assert "changed in a later download" in new_class.column("flags")["ada"]


def test_a_file_that_is_added_beside_old_work_does_not_bring_that_back(new_class):
    new_class.write("inbox/ada/mini.py", FOUR)
    new_class.write("inbox/ben/mini.py", SIX)
    new_class.grade()
    new_class.grade(new_class.write("mail/ada.py", TEN))
    new_class.write("inbox/ada/comments.txt", "Seen.")
    new_class.grade()
    assert new_class.column("final")["ada"] == "10"


def test_under_best_a_mark_goes_to_the_work_that_counts_if_no_penalty_is_at_stake(
    new_class, tmp_path
):
    new_class.deadline(NOON, 'attempt = "best"')
    for hour, work in ((8, TEN), (9, SIX)):
        times = {"ada": datetime(2026, 3, 1, hour)}
        new_class.grade(
            wrap(
                "blackboard", as_class({"ada": work}), tmp_path / str(hour), "mini", times=times
            ).path
        )
    new_class.run("mark", "mini", "ada", "why", "2")
    assert (new_class.column("final"), new_class.column("flags")) == ({"ada": "12"}, {"ada": ""})


def test_a_time_is_entered_for_the_work_that_counts_and_not_another_weeks(office):
    office.deadline(NOON)
    office.grade(write(OTHER_WEEK, office.root, "zip"))
    office.run("received", "mini", "ada", "2026-03-03 12:00")
    assert office.column("final")["ada"] == "5"


def test_a_worksheet_that_comes_again_after_the_new_zip_gives_it_its_time(new_class, tmp_path):
    new_class.deadline(NOON)
    old = moodle(tmp_path / "a", FOUR, 1)
    new = moodle(tmp_path / "b", TEN, 3)
    for path, roster in ((old.path, old.roster), (old.path, new.roster), (new.path, None)):
        new_class.grade(path, *["--roster", roster] * bool(roster))
    new_class.grade(new.path, "--roster", new.roster)
    assert new_class.column("final") == {"5501": "5"}


def test_a_worksheets_time_is_never_that_of_mailed_work(new_class, tmp_path):
    new_class.deadline(NOON)
    late = moodle(tmp_path, FOUR, 3)
    new_class.grade(late.path)
    new_class.grade(new_class.write("mail/5501/mini.py", TEN).parent)
    new_class.grade(late.path, "--roster", late.roster)
    assert new_class.column("final") == {"5501": "10"}


def test_one_mark_rewrites_one_students_page_and_reads_no_other_result(office):
    before = office.stamps()
    office.run("export", "mini", "--to", "csv")
    office.sql("UPDATE results SET result = x'00' WHERE score != 10")
    office.run("mark", "mini", "ada", "why", "1")
    changed = {name for name, time in office.stamps().items() if before[name] != time}
    assert changed == {"ada.html", "report.html"}
    assert office.column("final") == {**SCORES, "ada": "11"}


def test_a_sheet_of_unknown_ids_is_refused_at_the_first_twenty(office):
    sheet = office.write("m.csv", "student,why\n" + "".join(f"x{n},1\n" for n in range(3000)))
    assert len(office.run("mark", "mini", "--sheet", sheet, status=1).splitlines()) == 22


def test_results_from_other_libraries_are_pointed_out(office):
    office.sql("UPDATE results SET libraries = json_set(libraries, '$.numpy', '0.9')")
    assert "came from numpy 0.9 (now " in office.grade()


@pytest.mark.parametrize("other", [None, "the secret of another course"])
def test_grading_stops_until_the_secret_is_back(office, other):
    secret = office.root / ".ltgrade-secret"
    kept = secret.rename(office.root / "kept")
    if other:
        secret.write_text(other)
    before = office.sql("SELECT * FROM results")
    assert "--new-secret" in office.run("grade", "mini", status=1)
    assert secret.exists() == bool(other)
    kept.replace(secret)
    office.grade()
    assert office.sql("SELECT * FROM results") == before


def test_a_class_is_graded_with_a_new_secret_on_request(office):
    (office.root / ".ltgrade-secret").unlink()
    before = office.sql("SELECT bundle FROM assignments")
    assert "had no .ltgrade-secret" in office.grade("inbox", "--new-secret")
    assert office.sql("SELECT bundle FROM assignments") != before
    assert "secret" not in office.grade()


def test_a_final_grade_by_hand_is_flagged_when_the_maximum_changes(office):
    office.run("mark", "mini", "ben", "final", "9")
    office.edit("assignment.toml", "points = 2", "points = 10")
    office.grade()
    assert "out of 12, and the maximum is now 20" in office.column("flags")["ben"]
