"""Weights, dropped grades, slip days, excusals, bonus points, and the list of assignments."""

import shutil

import pytest
from downloads import wrap
from hypothesis import given
from hypothesis import strategies as st
from office import WORK, Office, as_class, copy_assignment, table
from serving import with_answer

from autograder.gradebook.grades.late_policy import Policy, Term
from autograder.gradebook.grades.term import AssignmentShare, term_grade
from autograder.handed_in.packing import pack
from autograder.workflows.grading.opened import opened

TEN, SIX, FOUR = WORK.values()
POLICY = """version = 1
[term]
{term}
[defaults]
timezone = "UTC"
penalties = [{{ after_hours = 0, percent = 50 }}]
[assignments.mini]
deadline = 2026-03-01 12:00:00
{mini}
[assignments.maxi]
deadline = 2026-03-08 12:00:00
{maxi}
"""


@pytest.fixture(scope="module")
def two_graded(graded_once, tmp_path_factory):
    office = Office(shutil.copytree(graded_once, tmp_path_factory.mktemp("term") / "course"))
    copy_assignment(office, "maxi")
    office.write("week2/ada.py", FOUR)
    office.write("week2/ben.py", TEN)
    office.run("grade", "maxi", "week2", "--jobs", 1)
    return office.root


@pytest.fixture
def term(two_graded, tmp_path):
    """Out of 12, ada has 10 and 4, ben 6 and 10, and cy 4 and nothing."""
    return Office(shutil.copytree(two_graded, tmp_path / "course"))


def rules(office, term="", mini="", maxi=""):
    office.write("policy.toml", POLICY.format(term=term, mini=mini, maxi=maxi))


def percents(office):
    return {student: row["percent"] for student, row in office.totals().items()}


def test_without_weights_the_percentage_is_of_all_the_points(term):
    assert percents(term) == {"ada": "58.33", "ben": "66.67", "cy": "16.67"}  # 14, 16 and 4 of 24
    assert term.totals()["ada"]["mini_percent"] == "83.33"


def test_each_assignment_counts_by_its_weight(term):
    rules(term, mini="weight = 3", maxi="weight = 1")
    assert percents(term)["ada"] == "70.83"  # (3 * 10 + 4) / 48


def test_a_weight_beside_none_gives_no_percentage_and_is_pointed_out(term):
    rules(term, mini="weight = 3")
    assert set(percents(term).values()) == {""}
    assert "but none to maxi" in term.run("export", "--to", "totals")


def test_a_weight_of_nothing_needs_no_other_weight(term):
    rules(term, mini="weight = 0")
    assert percents(term)["ada"] == "33.33"  # 4 of maxi's 12


def test_the_lowest_grade_is_dropped_even_if_it_is_missing(term):
    rules(term, term="drop_lowest = 1")
    assert percents(term) == {"ada": "83.33", "ben": "83.33", "cy": "33.33"}
    assert [row["dropped"] for row in term.totals().values()] == ["maxi", "mini", "maxi"]


def test_an_assignment_can_be_kept_from_being_dropped(term):
    rules(term, term="drop_lowest = 1", maxi="droppable = false")
    # To drop ada's 10 would only lower her average, so she keeps it.
    assert percents(term) == {"ada": "58.33", "ben": "83.33", "cy": "16.67"}


def test_work_that_is_not_due_yet_is_no_zero(term):
    term.write(
        "policy.toml", POLICY.format(term="", mini="", maxi="").replace("2026-03-08", "2999-03-08")
    )
    assert percents(term)["cy"] == "33.33"


def test_a_student_with_no_row_can_be_excused(term):
    term.run("mark", "maxi", "cy", "EX", "--comment", "Was ill.")
    row = term.totals()["cy"]
    assert (row["maxi"], row["max_total"], row["percent"]) == ("EX", "12", "33.33")
    assert (term.rows("maxi")["cy"]["status"], term.rows("maxi")["cy"]["final"]) == ("excused", "")


def test_an_excusal_outlasts_new_work_and_goes_to_canvas(office):
    office.run("mark", "mini", "--sheet", office.write("m.csv", "student,item,points\ncy,final,ex"))
    office.grade(office.write("mail/cy/mini.py", TEN).parent)
    office.run("export", "mini", "--to", "canvas", "--partial")
    assert table(office.folder / "canvas.csv")[-1][3::2] == ["cy", "EX"]
    assert "Excused" in office.page("cy")


def test_an_excused_item_is_made_up_by_the_others(office):
    office.run("mark", "mini", "ben", "why", "EX")
    assert (office.rows()["ben"]["why"], office.rows()["ben"]["final"]) == ("EX", "7.2")  # 6 of 10


def test_more_than_the_maximum_needs_asking_for(office):
    assert "add --bonus" in office.run("mark", "mini", "ada", "area", "5", status=1)
    office.run("mark", "mini", "ada", "area", "5", "--bonus")
    assert (office.rows()["ada"]["final"], office.rows()["ada"]["flags"]) == ("11", "")


def test_a_bonus_question_counts_on_top(office):
    office.deadline("2026-03-01", 'bonus = ["why"]')
    office.run("mark", "mini", "ada", "why", "2")
    assert (office.rows()["ada"]["final"], office.rows()["ada"]["max_final"]) == ("12", "10")


def test_a_bonus_assignment_counts_on_top(term):
    rules(term, mini="weight = 10", maxi="bonus = true\nweight = 1")
    assert percents(term) == {"ada": "86.67", "ben": "58.33", "cy": "33.33"}  # a tenth of 4 and 10


def test_moodle_gets_no_more_than_its_maximum_and_staff_are_told(new_class, tmp_path):
    wrapped = wrap("moodle-4", as_class(), tmp_path, "mini")
    new_class.grade(wrapped.path)
    new_class.run("mark", "mini", "5501", "final", "13", "--bonus")
    new_class.run("mark", "mini", "5502", "EX")
    said = new_class.run("export", "mini", "--to", "moodle", "--partial", "--sheet", wrapped.roster)
    assert [row[4] for row in table(new_class.folder / "moodle.csv")[1:3]] == ["10", ""]
    assert "may refuse more (1): 5501" in said
    assert "do the same in Moodle by hand (1): 5502" in said


@pytest.fixture
def slipping(term):
    """Ada is 30 hours late with mini and 30 with maxi, and has three slip days."""
    rules(term, term="slip_days = 3")
    term.run("received", "maxi", "ada", "2026-03-09 18:00")
    assert term.rows("maxi")["ada"]["final"] == "4"
    return term, term.run("received", "mini", "ada", "2026-03-02 18:00")


def test_slip_days_go_to_the_earliest_deadline(slipping):
    term, said = slipping
    assert "moved in maxi:\n  ada: final 4 -> 2" in said
    assert "Used 2 slip days, which leaves 1." in term.page("ada")
    assert term.totals()["ada"]["slip_days"] == "2"  # The last one would not have helped.


def test_late_work_holds_its_slip_days_while_it_waits_for_its_tests(slipping):
    term, _ = slipping
    term.sql("DELETE FROM results")
    with opened("maxi", term.out, term.root) as maxi:
        assert maxi.slip_days_left(maxi.find("ada").person) == 1


def test_late_work_with_no_points_holds_its_slip_days_until_its_answer_is_marked(slipping):
    term, _ = slipping
    term.write("late/ada.py", with_answer(b"", "Expectation is linear."))
    term.grade("late/ada.py")
    term.run("received", "mini", "ada", "2026-03-02 19:00")
    for exercise in ("area", "dice_mean"):
        term.run("mark", "mini", "ada", exercise, "0")
    assert term.rows("maxi")["ada"]["final"] == "2"
    term.run("mark", "mini", "ada", "why", "0")
    assert term.rows("maxi")["ada"]["final"] == "4"


def test_an_extension_gives_slip_days_back(slipping):
    term, _ = slipping
    term.run("extend", "mini", "ada", "1d")
    assert term.rows("maxi")["ada"]["final"] == "4"
    assert term.totals()["ada"]["slip_days"] == "3"


def test_an_assignment_can_take_fewer_slip_days(slipping):
    term, _ = slipping
    rules(term, term="slip_days = 3", mini="max_slip_days = 1")
    assert [term.totals()["ada"][name] for name in ("mini", "maxi")] == ["5", "4"]


def test_the_term_page_shows_who_is_falling_behind(term):
    term.totals()
    behind = (term.out / "term.html").read_text().partition('id="everyone"')[0]
    assert "Fell to 33% in maxi, from 83% on average." in behind
    assert "Below 50% for the term. No grade for maxi." in behind
    assert [who for who in WORK if f">{who}<" in behind] == ["ada", "cy"]


def rename_folder(office, old, new):
    folder = (office.root / "solutions" / old).rename(office.root / "solutions" / new)
    (folder / f"{old}.py").rename(folder / f"{new}.py")


def test_a_renamed_assignment_keeps_its_marks_and_its_deadline(term):
    rules(term)
    term.run("received", "maxi", "ben", "2026-03-09 18:00")
    term.run("mark", "maxi", "ben", "why", "2")
    rename_folder(term, "maxi", "shapes")
    term.run("rename", "maxi", "shapes")
    term.run("grade", "shapes", "week2", "--jobs", 1)
    assert list(term.totals()["ben"].items())[2:5] == [
        ("mini", "6"),
        ("shapes", "6"),
        ("total", "12"),
    ]
    assert term.run("history", "shapes", "ben").count("graded 10/10") == 2
    assert not (term.out / "maxi").exists()


def test_a_renamed_folder_is_not_graded_as_a_second_assignment(term):
    rename_folder(term, "maxi", "shapes")
    assert "`ltgrade rename maxi shapes`" in term.run("grade", "shapes", "week2", status=1)
    assert "shapes" not in term.totals()["ben"]
    term.run("remove", "maxi")
    term.run("grade", "shapes", "week2", "--jobs", 1)
    assert term.totals()["ben"]["total"] == "16"


def test_an_assignment_that_the_course_has_lost_is_pointed_out_and_can_be_removed(term):
    copy_assignment(term, "shapes")
    term.run("grade", "shapes", "week2", "--jobs", 1)
    shutil.rmtree(term.root / "solutions/maxi")
    assert "`ltgrade remove maxi`" in term.run("export", "--to", "totals")
    assert "remove shapes and then rename" in term.run("rename", "maxi", "shapes", status=1)
    term.run("remove", "maxi")
    assert term.totals()["ben"]["total"] == "16"


def test_a_removed_assignment_can_be_had_back(term):
    term.run("mark", "maxi", "ben", "why", "2")
    before = term.totals()
    command = term.run("remove", "maxi").rpartition("ltgrade")[2]
    assert "maxi" not in term.totals()["ben"]
    term.run(*command.split())
    assert term.totals() == before


def test_removing_an_assignment_gives_its_slip_days_back_at_once(slipping):
    term, _ = slipping
    assert "moved in maxi:\n  ada: final 2 -> 4" in term.run("remove", "mini")


@pytest.mark.full
def test_work_that_was_packed_under_a_former_name_is_graded(term):
    rename_folder(term, "maxi", "shapes")
    term.run("rename", "maxi", "shapes")
    term.run("grade", "shapes", term.write("cy.zip", pack("maxi", "a.py", {"a.py": SIX})))
    assert term.rows("shapes")["cy"]["final"] == "6"


def test_a_table_that_may_be_for_either_of_two_assignments_is_refused(term):
    rules(term)
    term.run("rename", "maxi", "shapes")
    term.run("grade", "maxi", "week2", "--jobs", 1)
    assert "Give shapes a table of its own" in term.run("export", "--to", "totals", status=1)


def weights(are_given):
    return st.integers(0, 5) if are_given else st.sampled_from([None, 0])


parts = st.builds(
    AssignmentShare,
    st.uuids().map(str),
    st.builds(Policy, weight=st.shared(st.booleans()).flatmap(weights), droppable=st.booleans()),
    st.just(10),
    st.none() | st.integers(0, 10),
    excused=st.booleans(),
)


@given(st.lists(parts, min_size=1, max_size=6), st.integers(0, 7))
def test_a_percentage_lies_between_the_students_worst_and_best(some, drop):
    counted = [part.percent for part in some if part.required and part.weight]
    percent = term_grade(some, Term(drop_lowest=drop)).percent
    assert min(counted) - 1e-9 <= percent <= max(counted) + 1e-9 if counted else percent is None


@given(st.lists(parts, min_size=2, max_size=6), st.integers(1, 7))
def test_dropping_grades_never_lowers_a_percentage(some, drop):
    with_drops, without = (term_grade(some, Term(drop_lowest=n)).percent for n in (drop, 0))
    assert (with_drops or 0) >= (without or 0) - 1e-9
