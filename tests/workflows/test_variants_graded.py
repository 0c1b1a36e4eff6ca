"""Grading with variants: on which one, what staff are told, and what is left for them to settle."""

import shlex
import shutil

import pytest
from classes import gradescope
from coins import GENERAL, NAMES, PAGE, Coins, by_value, script_in, solved
from downloads import write
from published import history_by_id, last_change

full = pytest.mark.full


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Ada has typed in her own bias, and Ben has her file. Cy has put Ada's bias in his cell.

    Zed is on no roster, and has worked from Dot's handout.
    """
    office = Coins.make(tmp_path_factory.mktemp("variants") / "course")
    office.roster(*NAMES)
    office.release()
    office.p = {student: p for student, (_, p) in office.given().items()}
    own = solved(office.script("ada"), by_value(office.p["ada"]))
    edited = solved(office.script("cy")).replace(str(office.p["cy"]), str(office.p["ada"]))
    office.hand_in(ada=own, ben=own, cy=edited, zed=solved(office.script("dot")))
    office.grade()
    return office


@pytest.fixture
def office(graded, tmp_path):
    return Coins(shutil.copytree(graded.root, tmp_path / "course"))


def numbers(office):
    return {student: str(number) for student, (number, _) in office.given().items()}


def unsettled(office):
    """The line that lists those whose variant is in doubt."""
    lines = office.run("settle", "coins").splitlines()
    return next((line.partition(": ")[2] for line in lines if "which variant" in line), "")


def test_each_student_is_graded_on_their_own_variant(graded):
    assert graded.column("score") == {"ada": "5", "ben": "0", "cy": "5", "dot": "0", "zed": "5"}
    assert graded.column("variant").items() > numbers(graded).items()


def test_a_copied_value_is_reported_with_who_has_its_variant(graded):
    fits = f"right for variant {numbers(graded)['ada']}, which 1 other student has: ada."
    assert f"variance is wrong for their variant, and {fits}" in graded.column("flags")["ben"]
    assert "right for variant" not in graded.page("ben")


def test_work_that_names_another_variant_is_flagged_and_its_student_is_told(graded):
    assert f"The work names variant {numbers(graded)['ada']}," in graded.column("flags")["ben"]
    assert "This work began as the handout of variant" in graded.page("ben")


def test_a_feedback_page_has_its_students_values_in_hints_and_rubrics(office, graded):
    office.run("mark", "coins", "ben", "fairness", "pairs")
    page = office.page("ben")
    assert f"Multiply {graded.p['ben']} by itself." in page
    assert f"both orders have probability {graded.p['ben']}" in page
    assert "{{" not in page


def test_no_student_is_named_in_a_flag_under_anonymous_marking(office):
    office.write("course.toml", 'version = 1\ntitle = "Chance"\nanonymous_marking = true\n')
    office.run("export", "coins", "--to", "csv", status=None)
    assert "which 1 other student has." in office.column("flags")["ben"]
    assert "ada" not in office.column("flags")["ben"]


def test_work_from_somebody_with_no_variant_is_unsettled_until_staff_accept_it(office):
    assert unsettled(office) == "zed"
    office.run("settle", "coins", "--accept", "variant")
    assert (unsettled(office), office.column("score")["zed"]) == ("", "5")


def test_joining_the_roster_does_not_settle_such_work_by_chance(office):
    office.roster(*NAMES, "zed")
    office.release()
    assert unsettled(office) == "zed"
    assert numbers(office)["zed"] == numbers(office)["dot"]


def test_a_variant_that_staff_choose_counts_until_it_is_undone(office):
    office.run("settle", "coins", "ben", "--variant", numbers(office)["ada"])
    assert (office.column("score")["ben"], office.column("flags")["ben"]) == ("5", "")
    assert "ben: chose variant" in history_by_id(office, "coins")
    office.run("undo", "coins", last_change(office))
    assert office.column("score")["ben"] == "0"


def test_a_variant_that_does_not_exist_cannot_be_chosen(graded):
    assert "from 1 to 4" in graded.run("settle", "coins", "ben", "--variant", 5, status=1)


def test_a_redraw_is_refused_once_there_is_work(graded):
    assert "cannot be drawn afresh" in graded.release("--redraw", status=1)


def test_a_redraw_once_the_work_is_taken_back_ends_what_staff_chose(office):
    office.run("settle", "coins", "dot", "--variant", 4)
    office.run("undo", "coins", "d1")
    office.edit("assignment.toml", "variants = 4", "variants = 2")
    office.release("--redraw")
    assert sorted(numbers(office).values()) == ["1", "1", "2", "2"]


@full
def test_a_rename_moves_no_grade_though_the_new_name_was_released_first(office, graded):
    folder = office.solution.rename(office.solution.with_name("tosses"))
    (folder / "coins.py").rename(folder / "tosses.py")
    (folder / "mistakes.py").unlink()
    office.release(name="tosses")
    assert "remove tosses and then rename" in office.run("rename", "coins", "tosses", status=1)
    office.run("remove", "tosses")
    office.run("rename", "coins", "tosses")
    office.run("grade", "tosses", "inbox", "--jobs", 1)
    assert office.rows("tosses") == graded.rows()


@full
def test_an_edit_of_the_draw_moves_no_grade(office, graded):
    office.edit("variants.py", "(11, 45)", "(55, 90)")
    office.grade()
    assert office.rows() == graded.rows()


@full
def test_a_release_leaves_the_class_with_the_tests_that_graded_it(office):
    before = office.sql("SELECT bundle FROM assignments")
    office.edit("test_hidden.py", "(5,)", "(6,)")
    office.edit("assignment.toml", "variants = 4", "variants = 5")
    office.release()
    assert office.sql("SELECT bundle FROM assignments") == before


@full
def test_verify_checks_the_values_that_were_given_out(office):
    office.edit("variants.py", "rng.integers(11, 45) / 100", '"no number"')
    assert "checking the variants that were given out" in office.run("verify", "coins")


@full
def test_a_replay_has_the_students_variant(graded):
    for student in ("ada", "ben"):
        assert "Every test ended as it did" in graded.run("replay", "coins", student)


@full
def test_the_faulty_line_is_sought_in_each_students_variant(office):
    slip = GENERAL.replace("p**n", "p ** (n + 1)")
    office.hand_in(**{each: solved(office.script(each), slip) for each in ("ada", "cy")})
    office.grade("inbox", "--explain")
    assert [each for each in ("ada", "cy") if "Where to look" not in office.page(each)] == []


@full
def test_a_cluster_grades_each_work_on_its_variant(office):
    from distributed import LocalCluster

    own = {each: by_value(office.given()[each][1]) for each in ("ben", "dot")}
    office.hand_in(**own)
    settings = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **settings) as cluster:
        office.grade("inbox", "--scheduler", cluster.scheduler_address)
    assert set(office.column("score").values()) == {"5"}


@full
def test_a_file_is_checked_outside_its_handout_on_the_variant_that_it_names(office):
    student = next(each for each, number in numbers(office).items() if number == "3")
    office.write("work.py", solved(office.script(student), by_value(office.given()[student][1])))
    office.write("another.py", "# Variant 2: these values are yours.")
    office.edit("variants.py", "(11, 45)", "(55, 90)")
    assert "With the values of variant 3." in office.run("check", "work.py")


def as_team(office, code):
    team = (code.encode(), "cy,Cy Reed,cy@example.edu", "dot,Dot Hazel,dot@example.edu")
    files = {path.replace("mini", "coins"): text for path, text in gradescope(team).items()}
    office.grade(write(files, office.root, "zip"))


@full
def test_a_team_has_the_variant_that_its_work_names_and_the_other_member_is_told(office, graded):
    as_team(office, solved(office.script("dot"), by_value(graded.p["dot"])))
    rows = office.rows()
    assert {(rows[each]["score"], rows[each]["variant"]) for each in ("cy", "dot")} == {
        ("5", numbers(office)["dot"])
    }
    assert ["A team has one variant" in office.page(each) for each in ("cy", "dot")] == [
        True,
        False,
    ]


@full
def test_a_team_whose_work_names_neither_variant_is_settled_as_one(office):
    as_team(office, solved(office.script("ada")))
    assert unsettled(office) == "cy, dot, zed"
    assert "whole team" in office.run("settle", "coins", "cy", "--variant", 2)
    assert (unsettled(office), office.column("variant")["dot"]) == ("zed", "2")


def test_two_ids_that_become_one_student_keep_the_variant_that_the_work_names(office):
    office.run("link", "dot", "cy")
    office.run("export", "coins", "--to", "csv", status=None)
    (row,) = (row for student, row in office.rows().items() if student in ("cy", "dot"))
    assert (row["score"], row["variant"]) == ("5", numbers(office)["cy"])
    assert "You were given variants" in office.page(row["student"])


@full
def test_the_one_handout_of_early_days_is_kept_by_its_senders_and_unsettles_later_work(tmp_path):
    office = Coins.make(tmp_path)
    office.release()
    work = solved(script_in(tmp_path / "dist/coins.zip"))
    office.hand_in(ada=work)
    office.grade()
    office.roster("ada", "ben")
    office.release()
    assert numbers(office)["ada"] == "1" != numbers(office)["ben"]
    office.hand_in(ben=work)
    office.grade()
    assert unsettled(office) == "ben"


@full
def test_a_gradebook_that_gave_nothing_out_asks_about_work_that_names_a_later_variant(office):
    shutil.rmtree(office.out)
    first = next(each for each, number in numbers(office).items() if number == "1")
    office.hand_in(**{each: solved(office.script(each)) for each in NAMES})
    shutil.rmtree(office.inbox / "zed")
    office.grade()
    assert unsettled(office) == ", ".join(sorted(NAMES.keys() - {first}))


@full
def test_a_question_that_is_called_variant_keeps_its_column(office):
    office.edit("assignment.toml", 'name = "fairness"', 'name = "variant"')
    office.grade()
    office.run("mark", "coins", "ada", "variant", 1.5)
    row = office.rows()["ada"]
    assert (row["variant"], row["variant given"]) == ("1.5", numbers(office)["ada"])


@full
def test_the_example_of_the_manual_passes_the_gate_and_its_handouts_check_themselves(tmp_path):
    office = Coins.make(tmp_path)
    office.list_class(*NAMES)
    for block in PAGE.split("```sh\n")[1:]:
        for command in block.partition("```")[0].splitlines():
            office.run(*shlex.split(command)[1:])
    shutil.unpack_archive(tmp_path / "dist/coins/ada.zip", tmp_path / "ada")
    office.write(
        "ada/coins/coins.py", solved(office.script("ada"), by_value(office.given()["ada"][1]))
    )
    office.run("check", "coins.py", cwd=tmp_path / "ada/coins")
    texts = [p.read_text() for p in (tmp_path / "ada/coins").glob("*.*")]
    assert [text for text in texts if "{{ p }}" in text] == []
