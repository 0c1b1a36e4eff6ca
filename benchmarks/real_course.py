"""A real assignment, `concentration`, with a made-up class in which most get something wrong."""

import ast
import json
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import nbformat
from meter import Cost, Rows, measure
from peers import read_scores, run_otter_on

from autograder.course import find_course
from autograder.demo.students import CLASS, MadeUpStudent
from autograder.demo.submissions import files_of

NAME = "concentration"
SIZE = 300
ASSIGNMENT = find_course(None).assignment(NAME)
ENDLESS = next(person for person in CLASS if person.name == "Tess Wren")
# Every second student of the demo who hands in a script or a notebook: 13, of whom 10 lose points.
PEOPLE = [person for person in CLASS if person.form in ("py", "ipynb") and person != ENDLESS][::2]


def write_class(folder: Path, people: Sequence[MadeUpStudent]) -> Path:
    """`people` over and over, each time with other docstrings, so that no cache helps."""
    folder.mkdir()
    for number in range(SIZE):
        for name, content in files_of(ASSIGNMENT, people[number % len(people)]).items():
            quotes = b'\\"\\"\\"' if name.endswith(".ipynb") else b'"""'
            distinct = content.replace(b"    " + quotes, b"    %s%d " % (quotes, number))
            (folder / f"s{number}{Path(name).suffix}").write_bytes(distinct)
    return folder


def _mended(person: MadeUpStudent) -> MadeUpStudent:
    """The model's code in place of each mistake. A slow right answer would flatter the ratio."""
    model = ast.parse(ASSIGNMENT.scripts[0].source).body
    wrong = (node for node in model if getattr(node, "name", "") in person.bodies)
    return replace(person, bodies={node.name: ast.unparse(node.body[1:]) for node in wrong})


def grade(work: Path, out: str, jobs: int = 2) -> Cost:
    return measure("ltgrade", "grade", NAME, work, "--out", work.parent / out, "--jobs", jobs)


def rows(root: Path) -> Rows:
    work = write_class(root / "work", PEOPLE)
    one = grade(work, "one", jobs=1)
    two = grade(work, "two")
    found = f"{one.wall / two.wall:.2f}x faster: {two.wall:.1f} s against {one.wall:.1f} s"
    yield "Two workers against one", found
    all_right = write_class(root / "right", list(map(_mended, PEOPLE)))
    ours = two.cpu / SIZE
    right = grade(all_right, "all right").cpu / SIZE
    totals = set(read_scores(root / "all right" / NAME / "grades.csv").values())
    if totals != {ASSIGNMENT.spec.points}:
        raise SystemExit("The class of right answers lost points.")
    found = f"{ours / right:.2f}x: {ours * 1000:.0f} ms against {right * 1000:.0f} ms"
    yield "CPU a submission, against a class of right answers", found
    yield from _one_more(work, "two", two)
    scores = read_scores(root / "one" / NAME / "grades.csv")
    expected = [scores[f"s{number}"] for number in range(len(PEOPLE))]
    for tool, run in (("nbgrader", _nbgrader), ("otter", _otter)):
        measure("ltgrade", "export", NAME, "--to", tool, "--output", root / tool, cwd=root)
        cpu, their_scores = run(root / tool)
        if their_scores != expected:
            raise SystemExit(f"The scores of {tool} disagree: {their_scores} {expected}")
        theirs = cpu / len(PEOPLE)
        found = f"{theirs / ours:.0f}x less: {ours * 1000:.0f} ms against {theirs:.1f} s"
        yield f"CPU a submission, against {tool}", found


def _one_more(work: Path, out: str, first: Cost) -> Rows:
    """What it costs to grade the class again: as it is, without its pages, and with one more."""
    again = grade(work, out)
    yield "Rerun with nothing changed", f"{first.wall / again.wall:.0f}x faster: {again.wall:.2f} s"
    feedback = work.parent / out / NAME / "feedback"
    shutil.rmtree(feedback)
    pages = grade(work, out).cpu - again.cpu
    assert len(list(feedback.glob("*.html"))) == SIZE
    yield "Feedback pages, CPU a student", f"{pages / SIZE * 1000:.1f} ms"
    for name, content in files_of(ASSIGNMENT, ENDLESS).items():
        (work / name).write_bytes(content)
    endless = grade(work, out).cpu - again.cpu
    yield "One more submission, with an endless loop, CPU", f"{endless:.0f} s"


def _fill_in(notebook: Path, person: MadeUpStudent) -> None:
    """Put a student's answers and experiments into another tool's handout."""
    (content,) = files_of(ASSIGNMENT, replace(person, form="ipynb")).values()
    own = ["".join(c["source"]) for c in json.loads(content)["cells"] if c["cell_type"] == "code"]
    node = nbformat.read(notebook, 4)
    for exercise in ASSIGNMENT.spec.exercises:
        start = f"def {exercise.name}("
        cell = next(c for c in node.cells if c.cell_type == "code" and start in c.source)
        cell.source = next(source for source in own if start in source)
    node.cells.insert(node.cells.index(cell) + 1, nbformat.v4.new_code_cell(person.after))
    nbformat.write(node, notebook)


def _nbgrader(folder: Path) -> tuple[float, list[float]]:
    measure("nbgrader", "generate_assignment", NAME, cwd=folder)
    for person in PEOPLE:
        place = shutil.copytree(folder / "release" / NAME, folder / "submitted" / person.id / NAME)
        _fill_in(place / f"{NAME}.ipynb", person)
    cpu = measure("nbgrader", "autograde", NAME, cwd=folder).cpu
    measure("nbgrader", "export", cwd=folder)
    scores = read_scores(folder / "grades.csv", "student_id")
    return cpu, [scores[person.id] for person in PEOPLE]


def _otter(folder: Path) -> tuple[float, list[float]]:
    runs = []
    for person in PEOPLE:
        place = shutil.copytree(folder / "student", folder / person.id)
        _fill_in(place / f"{NAME}.ipynb", person)
        runs.append(run_otter_on(place / f"{NAME}.ipynb", folder))
    return sum(cpu for cpu, _ in runs), [score for _, score in runs]
