"""One named variant, through each of the other graders."""

import shutil
import tempfile
from pathlib import Path

import nbformat
import pytest
from bridging import (
    gradescope_results,
    hand_in,
    nbgrader_scores,
    otter_results,
    run,
    scores_in,
    unpack_for_gradescope,
)
from coins import Coins, script_in, values_in

pytestmark = pytest.mark.full

# The variable has the value of variant 2, and the function that of variant 1.
SCORES = {"variance": 2, "all_heads": 0}


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    office = Coins.make(tmp_path_factory.mktemp("variants"))
    office.roster("ada", "ben", "cy", "dot")
    office.release()
    office.p = dict(office.given().values())
    office.edit("variants.py", "(11, 45)", "(55, 90)")  # An export has the values given out.
    return office


def answer(office, notebook, target):
    node = nbformat.read(notebook, 4)
    assert f"heads with probability {office.p[2]}." in "".join(c.source for c in node.cells)
    for cell in node.cells:
        if cell.source.startswith("variance ="):
            cell.source = f"variance = {office.p[2] * (1 - office.p[2])}"
        elif cell.source.startswith("def all_heads"):
            cell.source = f"def all_heads(n):\n    return {office.p[1]}**n"
    nbformat.write(node, target)
    return target


def test_nbgrader_grades_on_the_variant_that_was_exported(office):
    office.run("export", "coins", "--to", "nbgrader", "--variant", 2)
    root = office.root / "dist/nbgrader"
    run("nbgrader generate_assignment coins", root)
    notebook = hand_in(root, "coins", "ada")
    answer(office, notebook, notebook)
    run("nbgrader autograde coins", root)
    assert nbgrader_scores(root, "coins")["ada"].items() >= SCORES.items()


def test_otter_grades_on_the_variant_that_was_exported(office, tmp_path):
    office.run("export", "coins", "--to", "otter", "--variant", 2)
    folder = office.root / "dist/otter/coins"
    work = answer(office, folder / "student/coins.ipynb", tmp_path / "work.ipynb")
    assert scores_in(otter_results(folder / "autograder.zip", work, tmp_path)) == SCORES


def test_gradescope_grades_on_the_variant_whose_handout_comes_with_it(office, tmp_path):
    office.run("export", "coins", "--to", "gradescope", "--variant", 2)
    folder = office.root / "dist/gradescope"
    assert values_in(script_in(folder / "coins-handout.zip")) == (2, office.p[2])
    shutil.unpack_archive(folder / "coins-handout.zip", tmp_path)
    with tempfile.TemporaryDirectory() as platform:
        unpack_for_gradescope(folder / "coins.zip", Path(platform))
        answer(office, tmp_path / "coins/coins.ipynb", Path(platform, "submission/coins.ipynb"))
        assert scores_in(gradescope_results(Path(platform))) == SCORES
