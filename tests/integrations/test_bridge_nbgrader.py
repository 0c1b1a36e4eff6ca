"""A TA's own assignment through the real nbgrader, and through our engine as its back end."""

import shutil

import nbformat
import pytest
from bridging import (
    MODEL,
    NO_SIX,
    PRIVATE,
    answer,
    hand_in,
    nbgrader_scores,
    own_course,
    run,
    table,
    text_of,
)

pytestmark = pytest.mark.full

BACK_END = "ltgrade export mini --to nbgrader-gradebook --jobs 1"

# Each would give a wrong mark, or none, to a test cell that simply ended in its score.
HABITS = (
    "lt.check('no_such_exercise')",
    "import os, sys\nos.chdir('/')\nlt = 0.5",
    "get_ipython().ast_node_interactivity = 'none'",
    "get_ipython().events.register('pre_run_cell', lambda _: print('Careful', file=sys.stderr))",
    "huge = np.empty(3 << 27)\nraise SystemError('it was allocated')",
    "exit()",
)
SCORES = {
    "ada": {"area": 4, "dice_mean": 6, "why": None},
    "ben": {"area": 4, "dice_mean": 2, "why": 0},
}


def write_an_answer(node):
    node.cells[-1].source = "So that it is a mean."


def delete_a_test(node):
    node.cells = [cell for cell in node.cells if 'lt.check("dice_mean")' not in cell.source]


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    course = own_course(tmp_path_factory.mktemp("nbgrader") / "course")
    said = run("ltgrade export mini --to nbgrader", course)
    assert "student code can read the hidden tests" in said
    root = course / "dist" / "nbgrader"
    run("nbgrader generate_assignment mini", root)
    ada = hand_in(root, "mini", "ada")
    ben = hand_in(root, "mini", "ben")
    # Ada's helper comes after the test cell that needs it, as it may for `ltgrade grade`.
    late = nbformat.v4.new_code_cell("def times(a, b):\n    return np.float64(a) * b")

    def finish(node):
        write_an_answer(node)
        node.cells.append(late)

    answer(ada, MODEL | {"area": "return times(width, height)"}, ada, edit=finish)
    answer(ben, NO_SIX, ben, after=HABITS, edit=delete_a_test)
    return course


@pytest.fixture
def course(released, tmp_path):
    return shutil.copytree(released, tmp_path / "course")


@pytest.fixture
def root(course):
    return course / "dist" / "nbgrader"


def test_the_release_holds_nothing_private(course, root):
    text = text_of(root / "release")
    assert "A 3 by 4 rectangle" in text
    assert [word for word in (*PRIVATE, "never show a six") if word in text] == []
    assert not list((root / "release").rglob("lt_reference"))
    assert (course / ".ltgrade-secret").read_text().strip() not in text_of(root / "ltgrade")


def test_validate_needs_only_the_released_files(root, tmp_path):
    home = shutil.copytree(root / "release" / "mini", tmp_path / "home")
    notebook = home / "mini.ipynb"
    bodies = NO_SIX | {"area": "return width + height"}
    answer(notebook, bodies, notebook, edit=write_an_answer)
    said = run("nbgrader validate mini.ipynb", home)
    assert "VALIDATION FAILED ON 1 CELL" in said
    assert "A 3 by 4 rectangle has area 12." in said


def test_autograde_feedback_and_export(root):
    run("nbgrader autograde mini", root, AWAY_FROM_LTGRADE="1")
    assert nbgrader_scores(root, "mini") == SCORES
    run("nbgrader generate_feedback mini", root)
    page = (root / "feedback" / "ben" / "mini" / "mini.html").read_text()
    assert "Your dice never show a six." in page
    assert "&lt;b&gt;naïvely" in page
    assert "MemoryError" in page
    text = text_of(root / "feedback")
    assert [word for word in (*PRIVATE, "called: dice_mean") if word in text] == []
    run("nbgrader export", root)
    rows = table(root / "grades.csv", "student_id")
    assert [(rows[s]["score"], rows[s]["max_score"]) for s in SCORES] == [
        ("10.0", "12.0"),
        ("6.0", "12.0"),
    ]


@pytest.mark.parametrize("lost", [False, True])
def test_a_fault_stops_autograde_and_is_no_score(root, lost):
    if lost:
        shutil.rmtree(root / "ltgrade")
    said = run("nbgrader autograde mini --student ada", root, status=1, BREAK_THE_TESTS="1")
    assert "ltgrade: grader fault" in said
    assert ("has no ltgrade/mini.json" if lost else "test_area_zero") in said
    assert set(nbgrader_scores(root, "mini")["ada"].values()) == {None}


def test_the_back_end_keeps_manual_marks_and_can_run_again(course, root):
    from nbgrader.api import Gradebook

    hand_in(root, "mini", "cy").write_text('{"cells": [')
    with (root / "nbgrader_config.py").open("a") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    said = run(BACK_END, course)
    assert "Wrote 3 grades" in said
    assert "cy: mini.ipynb is a damaged notebook" in said
    scores = SCORES | {"cy": {"area": 0, "dice_mean": 0, "why": None}}
    assert nbgrader_scores(root, "mini") == scores

    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as book:
        book.find_grade("why", "mini", "mini", "ada").manual_score = 1.5
        book.find_grade("area", "mini", "mini", "ada").manual_score = 3
        book.find_comment("answer-area", "mini", "mini", "ben").manual_comment = "Well put."
        book.update_or_create_assignment("mini", duedate="2026-03-02 00:00:00 UTC")
    (root / "submitted/ben/mini/timestamp.txt").write_text("2026-03-03 00:00:00 UTC")
    run(BACK_END, course)
    assert nbgrader_scores(root, "mini") == scores
    run("nbgrader export", root)
    rows = table(root / "grades.csv", "student_id")
    assert (rows["ada"]["score"], rows["ada"]["timestamp"]) == (
        "10.5",
        "2026-03-01 15:30:10.123456",
    )
    assert (rows["ben"]["raw_score"], rows["ben"]["score"]) == ("6.0", "0.0")
    run("nbgrader generate_feedback mini", root)
    page = (root / "feedback" / "ben" / "mini" / "mini.html").read_text()
    assert "Well put." in page
    assert page.count("Your dice never show a six.") == 2  # the comment, and the test cell
    text = text_of(root / "feedback")
    assert "damaged notebook" in text
    assert [word for word in (*PRIVATE, "called: dice_mean") if word in text] == []


def test_the_back_end_flags_a_damaged_notebook(course, root):
    from nbgrader.api import Gradebook

    hand_in(root, "mini", "cy").write_text('{"cells": [')
    assert "needing a manual grade (1): cy" in run(BACK_END, course)
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as book:
        assert book.find_grade("area", "mini", "mini", "cy").needs_manual_grade


@pytest.mark.parametrize("name", ["mini-Copy1.ipynb", "answers.py"])
def test_the_back_end_shows_the_code_that_it_graded(course, root, name):
    stub = hand_in(root, "mini", "cy")
    body = "return height * width * 1"
    if name.endswith(".py"):
        dice = f"def dice_mean(n, rng):\n    {MODEL['dice_mean']}\n"
        stub.with_name(name).write_text(f"def area(width, height):\n    {body}\n{dice}")
    else:
        answer(stub, MODEL | {"area": body}, stub.with_name(name))
    run(BACK_END, course)
    assert nbgrader_scores(root, "mini")["cy"] == {"area": 4, "dice_mean": 6, "why": None}
    run("nbgrader generate_feedback mini --student cy", root)
    assert body in (root / "autograded/cy/mini/mini.ipynb").read_text()


def test_the_back_end_grades_a_folder_with_a_decomposed_accent(course, root):
    student = "zoe\N{COMBINING DIAERESIS}"
    (root / "submitted" / "ada").rename(root / "submitted" / student)
    run(BACK_END, course)
    assert nbgrader_scores(root, "mini")[student] == SCORES["ada"]


def test_the_back_end_gives_no_score_after_a_fault(course, root):
    said = run(BACK_END, course, status=1, BREAK_THE_TESTS="1")
    assert "The grader failed on 2 submissions" in said
    assert {s["area"] for s in nbgrader_scores(root, "mini").values()} == {None}


def test_the_back_end_refuses_other_points(course):
    manifest = course / "solutions" / "mini" / "assignment.toml"
    manifest.write_text(manifest.read_text().replace("points = 4", "points = 40"))
    assert "has other exercises or points" in run(BACK_END, course, status=1)


def test_exporting_again_loses_no_edit(course, root):
    from traitlets.config import PyFileConfigLoader

    (root / "nbgrader_config.py").write_text("c.Execute.timeout = 90")
    assert "Added two settings" in run("ltgrade export mini --to nbgrader", course)
    config = PyFileConfigLoader(str(root / "nbgrader_config.py")).load_config()
    graded = {"nbgrader": {"grade": True}}
    cells = [nbformat.v4.new_code_cell(code, metadata=graded) for code in ("lt.check()", "f()")]
    assert list(map(config.Execute.timeout_func, cells)) == [3600, 90]
    assert config.OverwriteCells.add_missing_cells
    notebook = root / "source" / "mini" / "mini.ipynb"
    notebook.write_text("{}")
    assert "would overwrite" in run("ltgrade export mini --to nbgrader", course, status=1)
    assert notebook.read_text() == "{}"
