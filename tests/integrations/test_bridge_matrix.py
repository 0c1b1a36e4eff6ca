"""The same work gets the same points, exercise by exercise, from every tool."""

import re
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest
from bridging import (
    REPOSITORY,
    gradescope_results,
    hand_in,
    nbgrader_scores,
    otter_results,
    run,
    scores_in,
    table,
    unpack_for_gradescope,
)

from autograder.course import find_course
from autograder.course.handout.contents import cells
from autograder.demo.students import CLASS
from autograder.demo.submissions import files_of

pytestmark = pytest.mark.full

BUILT_IN = find_course(REPOSITORY)
MIXED = ("ben", "ivo", "lena", "pia", "rae", "vic", "wes", "zoë")


def fill(notebook, assignment, script, target):
    """Copy each cell of `script` over the cell of `notebook` that it is a version of."""
    node = nbformat.read(notebook, 4)
    theirs = [c for c in node.cells if c.cell_type == "code" and not is_the_tools(c.source)]
    ours = [cell.source for cell in cells(assignment, assignment.scripts[0], script) if cell.code]
    assert len(ours) >= len(theirs)
    for cell, source in zip(theirs, ours, strict=False):
        cell.source = source
    target.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(node, target)
    return target


def is_the_tools(source):
    return source.startswith(("import lt", "grader."))


def compare(name, scripts, tmp_path):
    """Points by student and exercise, provided that all five ways of grading agree."""
    course, dist = tmp_path / "course", tmp_path / "course" / "dist"
    if not course.exists():
        shutil.copytree(REPOSITORY / "solutions" / name, course / "solutions" / name)
    assignment = find_course(course).assignment(name)
    for target in ("nbgrader", "otter", "gradescope"):
        run(f"ltgrade export {name} --to {target}", course)
    root, otter = dist / "nbgrader", dist / "otter" / name
    run(f"nbgrader generate_assignment {name}", root)
    for student, script in scripts.items():
        notebook = hand_in(root, name, student)
        fill(notebook, assignment, script, notebook)

    run(f"ltgrade grade {name} dist/nbgrader/submitted --jobs 1", course)
    rows = table(course / "grades" / name / "grades.csv", "student")
    names = [exercise.name for exercise in assignment.spec.exercises]
    expected = {student: {n: float(rows[student][n]) for n in names} for student in scripts}

    def in_gradebook(folder):
        return {s: {n: row[n] for n in names} for s, row in nbgrader_scores(folder, name).items()}

    second = shutil.copytree(root, tmp_path / "second")
    run(f"nbgrader autograde {name}", root)
    assert in_gradebook(root) == expected
    run(f"ltgrade export {name} --to nbgrader-gradebook --jobs 1 --output {second}", course)
    assert in_gradebook(second) == expected
    for student, script in scripts.items():
        folder = tmp_path / "otter" / student
        work = fill(otter / "student" / f"{name}.ipynb", assignment, script, folder / "work.ipynb")
        assert scores_in(otter_results(otter / "autograder.zip", work, folder)) == expected[student]
        with tempfile.TemporaryDirectory() as platform:
            unpack_for_gradescope(dist / "gradescope" / f"{name}.zip", Path(platform))
            shutil.copy(work, Path(platform, "submission"))
            assert scores_in(gradescope_results(Path(platform))) == expected[student]
    return expected


@pytest.mark.parametrize("name", BUILT_IN.names())
def test_model_and_stub(name, tmp_path):
    assignment = BUILT_IN.assignment(name)
    scripts = {"model": assignment.scripts[0].solved, "stub": assignment.scripts[0].stub}
    scores = compare(name, scripts, tmp_path)
    assert scores["model"] == {e.name: e.points for e in assignment.spec.exercises}
    assert set(scores["stub"].values()) == {0}


def test_a_mixed_class(tmp_path):
    assignment = BUILT_IN.assignment("concentration")
    people = [person for person in CLASS if person.id in MIXED]
    scripts = {p.id: files_of(assignment, replace(p, form="py"))[f"{p.id}.py"] for p in people}
    scores = compare("concentration", {s: t.decode() for s, t in scripts.items()}, tmp_path)
    worth = {exercise.name: exercise.points for exercise in assignment.spec.exercises}
    assert len(scores) == len(MIXED)
    assert scores["ben"] == worth
    assert any(0 < row[name] < worth[name] for row in scores.values() for name in worth)


def test_the_homework_that_the_guide_composes(tmp_path):
    guide = (REPOSITORY / "docs/tas.md").read_text(encoding="utf-8")
    folder = tmp_path / "course/solutions/hw1"
    folder.mkdir(parents=True)
    (folder / "assignment.toml").write_text(re.search(r"(?s)```toml\n(.*?)```", guide)[1])
    solved = find_course(tmp_path / "course").assignment("hw1").scripts[0].solved
    scripts = {"model": solved, "slip": solved.replace(".min(axis=1).sum()", ".min(axis=1).mean()")}
    scores = compare("hw1", scripts, tmp_path)
    sources = [BUILT_IN.assignment(name) for name in ("concentration", "knn")]
    worth = {e.name: e.points for each in sources for e in each.spec.exercises} | {"bayes_risk": 8}
    assert scores["model"] == {name: worth[name] for name in scores["model"]}
    assert scores["slip"] == scores["model"] | {"bayes_risk": 0}
