"""A TA's own assignment through the real otter-grader."""

import shutil
import zipfile

import nbformat
import pytest
from bridging import (
    MODEL,
    NO_SIX,
    PRIVATE,
    answer,
    otter_results,
    own_course,
    run,
    scores_in,
    table,
    text_of,
)

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = own_course(tmp_path_factory.mktemp("otter") / "course")
    said = run("ltgrade export mini --to otter", course)
    assert "student code can read the hidden tests" in said
    assert "To mark by hand, on top of that score (1): why" in said
    return course


@pytest.fixture
def bundle(course):
    return course / "dist" / "otter" / "mini"


def test_the_students_folder_holds_nothing_private(bundle):
    text = text_of(bundle / "student")
    assert "A 3 by 4 rectangle" in text
    assert [w for w in (*PRIVATE, "never show a six", "test_area_random") if w in text] == []
    assert (bundle / "autograder.zip").stat().st_mode & 0o077 == 0


def test_the_export_holds_a_students_own_module(bundle, tmp_path):
    home = shutil.copytree(bundle / "student", tmp_path / "home")
    (home / "tools.py").write_text("def times(a, b):\n    return a * b\n")
    (home / "scratch.py").write_text("unused = 1\n")
    bodies = MODEL | {"area": "import tools\nreturn tools.times(width, height)"}
    answer(home / "mini.ipynb", bodies, home / "mini.ipynb")
    run("jupyter execute mini.ipynb --output ../executed.ipynb", home)
    [packed] = home.glob("mini_*.zip")
    with zipfile.ZipFile(packed) as archive:
        assert [name for name in archive.namelist() if name.endswith(".py")] == ["tools.py"]
    assert scores_in(otter_results(bundle / "autograder.zip", packed, tmp_path))["area"] == 4


def test_check_export_and_run(course, bundle, tmp_path):
    home = shutil.copytree(bundle / "student", tmp_path / "home")
    answer(home / "mini.ipynb", NO_SIX | {"area": "return width + height"}, home / "mini.ipynb")
    run("jupyter execute mini.ipynb --output ../executed.ipynb", home)
    shown = {
        cell.source: cell.outputs[-1].data["text/plain"]
        for cell in nbformat.read(tmp_path / "executed.ipynb", 4).cells
        if cell.source.startswith("grader.check")
    }
    assert "returned: 7" in shown['grader.check("area")']
    assert "All test cases passed" in shown['grader.check("dice_mean")']

    [packed] = home.glob("mini_*.zip")
    results = otter_results(bundle / "autograder.zip", packed, tmp_path, AWAY_FROM_LTGRADE="1")
    assert scores_in(results) == {"area": 0, "dice_mean": 2}
    visible = str([test for test in results["tests"] if test["visibility"] == "visible"])
    assert "returned: 7" in visible
    assert "never show a six" in str(results)
    assert "never show a six" not in visible
    assert "called: dice_mean" not in str(results)

    run(["ltgrade", "grade", "mini", packed, "--out", tmp_path / "g", "--jobs", "1"], course)
    [row] = table(tmp_path / "g" / "mini" / "grades.csv", "student").values()
    assert {name: float(row[name]) for name in MODEL} == scores_in(results)


def test_an_accident_costs_only_its_exercise(bundle, tmp_path):
    bodies = MODEL | {"area": "import time\ntime.sleep(60)"}
    notebook = bundle / "student" / "mini.ipynb"
    work = answer(notebook, bodies, tmp_path / "mini.ipynb", after=["import os\nos._exit(3)"])
    results = otter_results(bundle / "autograder.zip", work, tmp_path)
    assert scores_in(results) == {"area": 0, "dice_mean": 6}


def test_a_fault_stops_otter_and_is_no_score(course, bundle, tmp_path):
    script = course / "solutions" / "mini" / "mini.py"
    command = ["otter", "run", "-a", bundle / "autograder.zip", script]
    said = run(command, tmp_path, status=1, BREAK_THE_TESTS="1")
    assert "ltgrade: grader fault" in said
    assert not (tmp_path / "results.json").exists()
