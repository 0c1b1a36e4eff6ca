"""Releasing variants: who gets which, and what never moves them."""

import random
import shutil
from collections import Counter

import pytest
from coins import NAMES, Coins, script_in, values_in

from autograder.course import find_course
from autograder.course.gate.variants import unfilled
from autograder.gradebook.opening import open_book
from autograder.gradebook.store.variants import put_values
from autograder.variants import named_in_pieces
from autograder.workflows.grading.give_variants import give_out, on_the_roster


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    office = Coins.make(tmp_path_factory.mktemp("released") / "course")
    office.roster(*NAMES)
    office.release()
    return office


@pytest.fixture
def office(released, tmp_path):
    """Four students have been given the four variants."""
    return Coins(shutil.copytree(released.root, tmp_path / "course"))


def test_each_student_of_a_small_class_gets_other_values(office):
    given = office.given()
    assert given.keys() == NAMES.keys()
    assert len({p for _, p in given.values()}) == 4
    assert f"heads with probability {given['ada'][1]}." in office.script("ada")


def test_a_roster_change_moves_nobody_and_leaves_no_zip_of_one_who_left(office):
    before = office.given()
    office.roster("ben", "cy", "dot", "eve")
    office.release()
    assert office.given() == {"eve": before.pop("ada"), **before}  # Hers is then the rarest.


def test_a_roster_that_is_taken_back_and_given_with_addresses_moves_nobody(office):
    before = office.given()
    office.run("roster", "--undo")
    rows = "".join(f"{each},{name},{each}@example.edu\n" for each, name in NAMES.items())
    office.run("roster", office.write("class.csv", f"student,name,email\n{rows}"))
    office.release()
    assert office.given() == before


def test_an_edit_of_the_draw_is_told_and_changes_no_handout(office):
    before = office.given()
    office.edit("variants.py", "(11, 45)", "(55, 90)")
    (office.root / ".ltgrade-secret").unlink()
    assert "variants.py now gives other values" in office.release()
    assert office.given() == before
    office.run("release", "coins", "--check", "--out", "nowhere")


def test_a_redraw_takes_the_new_values_and_leaves_no_old_solution(office):
    office.release("--solutions")
    office.edit("variants.py", "(11, 45)", "(55, 90)")
    assert "no earlier handout holds" in office.release("--redraw")
    assert min(p for _, p in office.given().values()) >= 0.55
    assert not (office.root / "dist/coins-solutions").exists()


def test_a_parameter_that_is_added_later_leaves_the_others_as_they_were(office):
    before = office.given()
    office.edit("variants.py", "{", '{"n": rng.integers(5, 99), ')
    office.edit("coins.py", "p = 0.25", "p = 0.25\nn = 1000")
    office.release()
    assert office.given() == before
    assert "\nn = " in office.script("ada")
    assert "n = 1000" not in office.script("ada")


def test_fewer_variants_hold_only_for_those_who_join(office):
    before = office.given()
    office.edit("assignment.toml", "variants = 4", "variants = 1")
    office.roster(*NAMES, "eve", "flo")
    office.release()
    after = office.given()
    assert {after.pop("eve")[0], after.pop("flo")[0]} == {1}
    assert after == before


def test_a_rename_before_any_grading_keeps_the_variants(office):
    before = office.given()
    folder = office.solution.rename(office.solution.with_name("tosses"))
    (folder / "coins.py").rename(folder / "tosses.py")
    office.run("rename", "coins", "tosses")
    office.release(name="tosses")
    assert office.given("tosses") == before


def test_each_solved_copy_has_its_students_values(office):
    office.release("--solutions")
    assert office.given("coins-solutions") == office.given()
    p = office.given()["cy"][1]
    assert f"probability {p} (1 - {p})" in office.script("cy", "coins-solutions")


def test_the_one_handout_of_a_course_with_no_roster_goes_when_a_roster_comes(tmp_path):
    office = Coins.make(tmp_path)
    assert "There is no roster" in office.release()
    assert values_in(script_in(tmp_path / "dist/coins.zip"))[0] == 1
    office.roster("ada", "../up", "CON")
    office.release()
    sent = [p.relative_to(tmp_path / "dist") for p in tmp_path.glob("dist/[!.]*/*")]
    assert sorted(path.name.partition("~")[0] for path in sent) == ["CON", "ada.zip", "up"]
    assert not (tmp_path / "dist/coins.zip").exists()


def test_a_zip_of_somebody_elses_stops_a_release_before_anything_is_given_out(office):
    office.roster(*NAMES, "eve")
    office.write("dist/coins/eve.zip", "mine")
    assert "would overwrite what it did not generate" in office.release(status=1)
    assert office.sql("SELECT count(*) FROM variant_holders") == [(4,)]


def test_variants_that_were_given_out_are_given_up_only_on_purpose(office):
    office.edit("assignment.toml", "variants = 4\n", "")
    (office.solution / "variants.py").unlink()
    for name in ("assignment.toml", "coins.py", "mistakes.py"):
        office.edit(name, "{{ p }}", "1/4")
    office.edit("coins.py", ' tags=["parameters"]', "")
    assert "Or add --redraw" in office.release(status=1)
    office.release("--redraw")
    assert [path.name for path in office.root.glob("dist/**/*.zip")] == ["coins.zip"]


def test_a_class_that_grows_at_random_stays_even_and_nobody_moves(tmp_path):
    office = Coins(tmp_path)
    chance = random.Random(1)
    size = 0
    before = {}
    for _ in range(4):
        size += chance.randint(1, 30)
        office.roster(*(f"s{n}" for n in range(size)))
        with open_book(office.out) as book:
            put_values(book, "hw", [{"p": n} for n in range(7)])
            given = give_out(book, "hw", on_the_roster(book, "hw"), 7)
        counts = Counter(given.values())
        assert max(counts.values()) - min(counts[n] for n in range(1, 8)) <= 1
        assert given.items() >= before.items()
        before = given
    in_order = list(given.values())
    assert in_order[7:] != in_order[:-7]


def test_a_placeholder_in_a_tests_label_is_a_defect(tmp_path):
    office = Coins.make(tmp_path)
    office.edit("test_hidden.py", "that of your coin", "that for {{ p }}")
    (defect,) = unfilled(find_course(tmp_path).assignment("coins"))
    assert "test_hidden.py, line 6: {{ p }} is not filled in here" in defect


def test_the_variants_line_is_found_wherever_a_file_is_cut():
    code = b"x = 1\n" * 20 + b"# Variant 12: these values are yours. The grader uses them.\np = 1\n"
    assert {named_in_pieces([[code[:cut], code[cut:]]]) for cut in range(len(code))} == {12}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("export coins --to gradescope", "another grader cannot know which is whose"),
        ("export coins --to otter --variant 5", "has no variant 5. Give one from 1 to 4"),
        ("export coins --to csv --variant 1", "--variant goes with"),
        ("release --redraw", "--redraw goes with one assignment's name"),
    ],
)
def test_a_command_that_cannot_be_right_is_refused_with_the_reason(released, arguments, said):
    assert said in released.run(*arguments.split(), status=1)
