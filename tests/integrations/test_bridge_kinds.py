"""Every kind of exercise, and several notebooks, earn the same points from every tool."""

import shutil
import tempfile
from pathlib import Path

import nbformat
import pytest
from bridging import (
    MODEL,
    gradescope_results,
    hand_in,
    nbgrader_scores,
    otter_results,
    run,
    scores_in,
    table,
    unpack_for_gradescope,
)
from kinds import RIGHT, fill, set_assignment, split_in_two
from nbclient import NotebookClient
from office import MINICOURSE

from autograder.handed_in.written import PROMPT

pytestmark = pytest.mark.full

WRONG = {
    "MeanModel": "self.constant_ = np.median(y); return self",
    "vc_dimension": "3",
    "mean_prices": "return sales.groupby('street').price.sum()",
    "predict_prices": f"{RIGHT['predict_prices']} + 2",
}
# With the model's `mean_prices`, the predictions reach the lower tier.
POINTS = {
    **{"weighted_mean": 0, "count_heads": 0, "MeanModel": 2, "vc_dimension": 0, "larger_k": 1},
    **{"plot_radius": 2, "mean_prices": 0, "predict_prices": 2},
}
PROOF = "The derivative $2n(c - m)$ vanishes at the mean."


def solve(notebook, answers=RIGHT | WRONG):
    node = nbformat.read(notebook, 4)
    for cell in node.cells:
        cell.source = fill(cell.source, answers)
        cell.source = cell.source.replace(PROMPT, PROOF).replace("YOUR ANSWER HERE", PROOF)
    nbformat.write(node, notebook)
    return node


def test_every_tool_gives_the_same_points(tmp_path):
    course, _ = set_assignment(tmp_path, skipping=("verify",))
    dist = course / "dist"
    for target in ("nbgrader", "otter", "gradescope"):
        run(f"ltgrade export week2 --to {target}", course)

    shutil.unpack_archive(dist / "week2.zip", tmp_path)
    work = tmp_path / "week2/week2.ipynb"
    node = NotebookClient(solve(work), resources={"metadata": {"path": work.parent}}).execute()
    shown = "".join(
        o.get("data", {}).get("text/plain", "") for c in node.cells for o in c.get("outputs", ())
    )
    # The public tests tell nothing of the two wrong answers.
    for line in ("MeanModel 1/1 passed", "vc_dimension 1/1 answered", "larger_k 1/1 answered"):
        assert line in " ".join(shown.split())
    (course / "inbox").mkdir()
    assert any("<img" in str(output) for c in node.cells for output in c.get("outputs", ()))
    shutil.copy(work.with_name("week2-submission.zip"), course / "inbox/ada.zip")
    run("ltgrade grade week2 inbox --jobs 1", course)
    row = table(course / "grades/week2/grades.csv", "student")["ada"]
    assert {name: float(row[name]) for name in POINTS} == POINTS
    page = (course / "grades/week2/feedback/ada.html").read_text()
    assert "vanishes at the mean" in page and "earns 1 more point." in page

    run("nbgrader generate_assignment week2", dist / "nbgrader")
    solve(hand_in(dist / "nbgrader", "week2", "ada"))
    second = shutil.copytree(dist / "nbgrader", tmp_path / "second")
    run(f"ltgrade export week2 --to nbgrader-gradebook --jobs 1 --output {second}", course)
    assert nbgrader_scores(second, "week2")["ada"] == POINTS | {"proof": None}
    run("nbgrader autograde week2", dist / "nbgrader")
    assert nbgrader_scores(dist / "nbgrader", "week2")["ada"] == POINTS | {"proof": None}

    otter = dist / "otter/week2"
    solve(otter / "student/week2.ipynb")
    results = otter_results(otter / "autograder.zip", otter / "student/week2.ipynb", tmp_path / "o")
    assert scores_in(results) == POINTS

    with tempfile.TemporaryDirectory() as platform:
        unpack_for_gradescope(dist / "gradescope/week2.zip", Path(platform))
        shutil.unpack_archive(course / "inbox/ada.zip", Path(platform, "submission"))
        results = gradescope_results(Path(platform))
    assert scores_in(results) == POINTS
    (again,) = (test for test in results["tests"] if "graded again" in test["name"])
    assert again["visibility"] == "after_published"

    # The answers in the other tools' notebooks are found as well.
    shutil.copy(otter / "student/week2.ipynb", course / "inbox/ben.ipynb")
    shutil.copy(second / "submitted/ada/week2/week2.ipynb", course / "inbox/cy.ipynb")
    run("ltgrade grade week2 inbox --jobs 1", course)
    for student in ("ben", "cy"):
        assert "vanishes at" in (course / f"grades/week2/feedback/{student}.html").read_text()


def test_every_tool_grades_two_notebooks(tmp_path):
    course = split_in_two(shutil.copytree(MINICOURSE, tmp_path / "course"))
    dist = course / "dist"
    expected = {"area": 4, "dice_mean": 6}
    for target in ("nbgrader", "otter", "gradescope"):
        run(f"ltgrade export mini --to {target}", course)
    run("nbgrader generate_assignment mini", dist / "nbgrader")
    work = hand_in(dist / "nbgrader", "mini", "ada").parent
    for notebook in work.glob("*.ipynb"):
        solve(notebook, MODEL)
    second = shutil.copytree(dist / "nbgrader", tmp_path / "second")
    run(f"ltgrade export mini --to nbgrader-gradebook --jobs 1 --output {second}", course)
    run("nbgrader autograde mini", dist / "nbgrader")
    for root in (second, dist / "nbgrader"):
        assert nbgrader_scores(root, "mini")["ada"] == expected

    scores = {}
    for part in (dist / "otter/mini").iterdir():
        solve(notebook := part / f"student/{part.name}.ipynb", MODEL)
        scores |= scores_in(otter_results(part / "autograder.zip", notebook, tmp_path / part.name))
    assert scores == expected

    with tempfile.TemporaryDirectory() as platform:
        unpack_for_gradescope(dist / "gradescope/mini.zip", Path(platform))
        shutil.copytree(work, Path(platform, "submission"), dirs_exist_ok=True)
        assert scores_in(gradescope_results(Path(platform))) == expected
