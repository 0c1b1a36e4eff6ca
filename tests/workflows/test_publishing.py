"""Opening, closing and publishing by command: no grade that students see moves by itself."""

import re
import shutil

import pytest
import typer.main
from office import WORK, Office, copy_assignment, table
from published import (
    PAST,
    RIGHT,
    feedback,
    forgive_any_area,
    last_change,
    lose_results,
    seen,
    state,
)

from autograder.cli import app
from autograder.cli.help import GROUPS
from autograder.course import find_course
from autograder.workflows.grading.grade import Options, grade_class

FIRST = {"ada": 10, "ben": 6, "cy": 4}
SLIP_DAYS = """version = 1
[term]
slip_days = {days}
[defaults]
timezone = "UTC"
penalties = [{{ after_hours = 0, percent = 50 }}]
[assignments.mini]
deadline = 2020-03-01 12:00:00
[assignments.maxi]
deadline = 2020-03-08 12:00:00
"""


@pytest.fixture(scope="module")
def published_once(graded_once, tmp_path_factory):
    office = Office(shutil.copytree(graded_once, tmp_path_factory.mktemp("published") / "course"))
    office.run("settle", "mini", "--accept", "no-answer")
    assert "Published 3 grades." in office.run("publish", "mini")
    return office.root


@pytest.fixture
def published(published_once, tmp_path):
    """Change 2 has published `FIRST`, out of 12."""
    return Office(shutil.copytree(published_once, tmp_path / "course"))


def test_every_command_stands_in_one_group_of_the_help(tmp_path):
    commands = typer.main.get_command(app).commands
    assert sorted(" ".join(GROUPS.values()).split()) == sorted(commands)
    listed = re.findall(r"^  ([a-z][a-z-]+)  ", Office(tmp_path).run("--help"), re.MULTILINE)
    assert sorted(listed) == sorted(commands)


def test_a_new_mark_reaches_its_student_only_with_the_next_publication(published):
    said = published.run("mark", "mini", "ben", "why", "2")
    assert "stays as it is until you publish again" in said
    assert seen(published) == FIRST
    assert "ben: 6 -> 8 (the mark for why has changed)" in published.run("publish", "mini")
    assert seen(published) == FIRST | {"ben": 8}


def test_a_dry_run_lists_who_would_move_and_changes_nothing(published):
    published.run("mark", "mini", "ben", "why", "2")
    said = published.run("publish", "mini", "--dry-run")
    assert said == "1 unpublished change:\n  ben: 6 -> 8 (the mark for why has changed)\n"
    assert seen(published) == FIRST


def test_publishing_twice_records_nothing_more(published):
    assert "Published 0 grades." in published.run("publish", "mini")
    assert last_change(published) == 2


def test_nothing_counts_as_published_while_every_grade_is_held_back(office):
    assert "Held back, as unsettled (3)" in office.run("publish", "mini")
    assert state(office) == ""


def test_withdrawn_grades_are_hidden_until_the_next_publication(published):
    published.run("publish", "mini", "--withdraw")
    assert seen(published) == {}
    assert "none is withdrawn" in published.run("publish", "mini", "--withdraw", status=1)
    published.run("publish", "mini")
    assert seen(published) == FIRST


def test_a_dry_run_does_not_go_with_withdrawing(published):
    assert "either" in published.run("publish", "mini", "--dry-run", "--withdraw", status=1)
    assert seen(published) == FIRST


def test_closing_hides_no_grade_and_promises_no_extension_without_a_deadline(published):
    assert "only once there is a deadline" in published.run("close", "mini")
    assert seen(published) == FIRST


def test_what_was_never_opened_cannot_be_closed(office):
    assert "never opened" in office.run("close", "mini", status=1)


def test_opening_after_a_publication_asks_first(published):
    assert "add --again" in published.run("open", "mini", status=1)
    assert state(published) == "published"


@pytest.mark.full
def test_students_keep_their_grades_while_it_is_open_again_and_publishing_closes_it(published):
    assert "hand in" in published.run("open", "mini", "--again", "--jobs", 1)
    assert (state(published), seen(published)) == ("open", FIRST)
    assert "They can still hand in (3)" in published.run("settle", "mini")
    assert "It is closed." in published.run("publish", "mini")
    assert state(published) == "published"


def test_undoing_a_publication_brings_the_one_before_it_back(published):
    published.run("mark", "mini", "ben", "why", "2")
    published.run("publish", "mini")
    assert "what 1 student can see" in published.run("undo", "mini", last_change(published))
    assert seen(published) == FIRST
    assert "ben: 6 -> 8" in published.run("publish", "mini", "--dry-run")


def test_undoing_the_only_publication_hides_every_grade(published):
    assert "cannot see the assignment now" in published.run("undo", "mini", 2)
    assert seen(published) == {}


def test_a_publication_under_a_later_one_is_not_undone(published):
    published.run("mark", "mini", "ben", "why", "2")
    published.run("publish", "mini")
    assert "Change 4 has published grades since" in published.run("undo", "mini", 2, status=1)
    assert seen(published) == FIRST | {"ben": 8}


def test_a_students_history_has_each_grade_that_they_were_given(published):
    published.run("mark", "mini", "ben", "why", "2")
    published.run("publish", "mini")
    history = published.run("history", "mini", "ben")
    assert re.findall(r"ben: published as (\d+)", history) == ["6", "8"]


def test_a_dropped_student_loses_their_grade_only_with_the_next_publication(published):
    published.run("drop", "mini", "cy")
    assert seen(published) == FIRST
    assert "Took away 1 grade" in published.run("publish", "mini")
    assert seen(published) == {"ada": 10, "ben": 6}


def test_students_keep_their_grades_while_they_are_pending(published):
    lose_results(published)
    published.run("export", "mini", "--to", "csv")
    assert set(published.column("status").values()) == {"pending"}
    assert "waiting to be graded (3)" in published.run("publish", "mini")
    assert seen(published) == FIRST


@pytest.mark.full
def test_a_wrong_download_moves_nothing_that_students_see_and_can_be_undone(published):
    published.write("wrong/ada.py", WORK["cy"])
    published.write("wrong/zed.py", WORK["cy"])
    published.sql(
        # The same code has the same result under the seeds of the next round.
        "CREATE TEMP TABLE copied AS SELECT * FROM results",
        "UPDATE copied SET id = NULL, round = 2",
        "INSERT INTO results SELECT * FROM copied",
    )
    published.grade("wrong")
    assert "ada: 10 -> 4 (another attempt counts" in published.run("publish", "mini", "--dry-run")
    assert seen(published) == FIRST
    download = re.findall(r"Download (d\d+)", published.run("history", "mini"))[-1]
    published.run("undo", "mini", download)
    assert published.run("publish", "mini", "--dry-run") == "0 unpublished changes.\n"


@pytest.mark.full
def test_a_mended_test_moves_grades_only_with_the_next_publication(published):
    forgive_any_area(published)
    published.grade()
    assert seen(published) == FIRST
    assert "ben: 6 -> 9 (graded again, the tests give 9)" in published.run("publish", "mini")


@pytest.mark.full
def test_a_test_that_the_model_fails_is_refused_before_it_takes_over(published):
    published.edit("test_public.py", "(3, 4), 12", "(3, 4), 13")
    assert "test_area_example" in published.grade(status=1)
    assert published.run("publish", "mini", "--dry-run") == "0 unpublished changes.\n"


def test_a_hand_edit_of_the_penalties_is_listed_as_unpublished(published):
    published.deadline(PAST)
    published.run("received", "mini", "ada", "2020-03-01 13:00")
    published.run("publish", "mini")
    policy = published.root / "policy.toml"
    policy.write_text(policy.read_text().replace("percent = 10", "percent = 30"))
    said = published.run("publish", "mini", "--dry-run")
    assert "ada: 9 -> 7 (the late penalty is 30%, and was 10%)" in said
    assert seen(published)["ada"] == 9


@pytest.mark.full
def test_excusing_a_student_with_no_work_is_not_called_a_regrade(published):
    published.run("roster", published.write("roster.csv", "student\nada\nben\ncy\ndot\n"))
    published.run("publish", "mini")
    published.run("mark", "mini", "dot", "EX")
    said = published.run("publish", "mini", "--dry-run")
    assert "dot: no points -> excused (the mark for final has changed)" in said


def test_an_export_names_those_who_see_another_grade_on_the_site(published):
    published.run("mark", "mini", "ben", "why", "2")
    said = published.run("export", "mini", "--to", "canvas")
    assert "They see another grade on the site, until you publish again (1): ben" in said


@pytest.fixture
def never_opened(office):
    """The site's Grade button has been pressed for `maxi`, which has no work."""
    office.run("roster", office.write("roster.csv", "student\nada\nben\ncy\n"))
    copy_assignment(office, "maxi")
    grade_class(find_course(office.root), "maxi", None, office.out, Options(jobs=1))
    return office


@pytest.mark.full
def test_an_assignment_with_no_work_does_not_count_in_the_term(never_opened):
    never_opened.run("export", "--to", "totals")
    header, ada, *_ = table(never_opened.out / "totals.csv")
    assert "maxi" not in header
    assert ada[header.index("percent")] == "83.33"  # 10 of 12


@pytest.mark.full
def test_an_assignment_that_was_never_opened_and_has_no_work_is_not_published(never_opened):
    assert "nothing to publish" in never_opened.run("publish", "maxi", status=1)
    assert seen(never_opened, "maxi") == {}


@pytest.fixture(scope="module")
def both_late_once(published_once, tmp_path_factory):
    office = Office(shutil.copytree(published_once, tmp_path_factory.mktemp("slip") / "course"))
    copy_assignment(office, "maxi")
    office.write("week2/ada.py", RIGHT)
    office.write("policy.toml", SLIP_DAYS.format(days=1))
    office.run("grade", "maxi", "week2", "--jobs", 1)
    office.run("settle", "maxi", "--accept", "no-answer")
    office.run("received", "maxi", "ada", "2020-03-08 13:00")
    return office.root


@pytest.fixture
def both_late(both_late_once, tmp_path):
    """Ada has one slip day, and was an hour late with `maxi`, which is due after `mini`."""
    return Office(shutil.copytree(both_late_once, tmp_path / "course"))


@pytest.mark.full
def test_a_slip_day_that_a_publication_has_spent_stays_spent(both_late):
    both_late.run("publish", "maxi")
    both_late.run("received", "mini", "ada", "2020-03-01 13:00")
    assert (both_late.rows()["ada"]["final"], both_late.rows("maxi")["ada"]["final"]) == ("5", "10")


@pytest.mark.full
def test_a_slip_day_goes_to_the_earlier_deadline_once_its_publication_is_undone(both_late):
    both_late.run("publish", "maxi")
    publication = last_change(both_late)
    both_late.run("received", "mini", "ada", "2020-03-01 13:00")
    both_late.run("undo", "maxi", publication)
    assert (both_late.rows()["ada"]["final"], both_late.rows("maxi")["ada"]["final"]) == ("10", "5")


@pytest.mark.full
def test_spending_a_slip_day_later_is_no_change_to_an_earlier_publication(both_late):
    both_late.write("policy.toml", SLIP_DAYS.format(days=2))
    both_late.run("received", "mini", "ada", "2020-03-01 13:00")
    both_late.run("publish", "mini")
    both_late.run("publish", "maxi")
    assert feedback(both_late, "maxi")["ada"].grade.lateness.startswith("Used 1 slip day")
    assert both_late.run("publish", "mini", "--dry-run") == "0 unpublished changes.\n"


@pytest.mark.parametrize("until", ["2020-03-02 23:59", "2020-03-02T23:59", "2020-03-02"])
def test_an_extension_to_the_last_minute_of_a_day_includes_that_minute(office, until):
    office.deadline(PAST, "grace_minutes = 0\n")
    office.run("received", "mini", "ada", "2020-03-02 23:59:30")
    office.run("extend", "mini", "ada", until)
    assert office.column("final")["ada"] == "10"


@pytest.mark.parametrize("until", ["2020-02-28", PAST, "0d"])
def test_an_extension_that_does_not_pass_the_deadline_is_refused(office, until):
    office.deadline(PAST)
    assert "Give a later time" in office.run("extend", "mini", "ada", until, status=1)
    assert last_change(office) is None


def test_an_extension_that_has_ended_already_says_that_it_opens_nothing(published):
    published.deadline(PAST)
    assert "lets nobody hand in now" in published.run("extend", "mini", "ada", "2d")


@pytest.fixture
def ticked(office):
    """Change 1 has added the item `linear`, of 2 points, and Ben has it."""
    office.run("rubric", "mini", "why", "linear", "--points", 2, "--text", "Uses linearity.")
    office.run("mark", "mini", "ben", "why", "linear")
    return office


@pytest.mark.parametrize("again", [(), ("--points", 1)])
def test_undoing_an_items_points_keeps_its_later_wording(ticked, again):
    ticked.run("rubric", "mini", "why", "linear", "--points", 1)
    ticked.run("rubric", "mini", "why", "linear", "--text", "Is linear.", *again)
    assert "ben: final 7 -> 8" in ticked.run("undo", "mini", 3)
    assert "linear (2): Is linear." in ticked.run("rubric", "mini")


def test_the_id_of_an_item_that_was_undone_is_not_used_again(ticked):
    ticked.run("undo", "mini", 1)
    command = ("rubric", "mini", "why", "Linear", "--points", 1, "--text", "Lines.")
    assert "another id" in ticked.run(*command, status=1)


def test_undoing_a_rubrics_only_item_leaves_its_answers_unmarked_and_not_with_full_points(ticked):
    assert "ben: final 8 -> 6" in ticked.run("undo", "mini", 1)
    assert "ben" in ticked.run("settle", "mini")


def test_marks_that_counted_from_0_do_not_come_back_under_a_rubric_of_deductions(ticked):
    ticked.run("undo", "mini", 1)
    command = ("rubric", "mini", "why", "gap", "--points", -1, "--text", "Has a gap.")
    assert "count from 0" in ticked.run(*command, status=1)


def test_an_undo_does_not_turn_a_rubric_into_one_of_deductions(ticked):
    ticked.run("rubric", "mini", "why", "gap", "--points", -1, "--text", "Has a gap.")
    assert "from the other end" in ticked.run("undo", "mini", 1, status=1)
    assert "linear (2)" in ticked.run("rubric", "mini")
