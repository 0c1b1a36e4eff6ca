"""A real assignment, `concentration`, with a made-up class in which most get something wrong."""

import ast
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from meter import Cost, Rows, measure
from own_code import made_distinct
from small_class import read_scores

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
    """`people` over and over, each time with code of their own."""
    folder.mkdir()
    for number in range(SIZE):
        files = made_distinct(files_of(ASSIGNMENT, people[number % len(people)]))
        for name, content in files.items():
            (folder / f"s{number}{Path(name).suffix}").write_bytes(content)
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
