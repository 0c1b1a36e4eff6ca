"""`make bench`: ltgrade against nbgrader, otter and its own floor, in one run. Prints Markdown.

To run only some parts, name them: peers, course, floors, scale, loading, marking, similar, start,
no_fork, agents, regret.
"""

import argparse
import contextlib
import io
import os
import random
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import agents
import gradebook
import loading
import peers
import real_course
import small_class as small
from copies import disguised
from meter import Rows, measure
from peers import SIZE, grade_small

from autograder.course import Assignment, find_course
from autograder.course.handout.contents import handout_zip
from autograder.demo.students import CLASS
from autograder.demo.submissions import files_of
from autograder.engine.sandbox.launch import REPEATABLE, THRIFTY
from autograder.workflows.grading.grade import grade_class


def scale(root: Path) -> Rows:
    work = small.write_class(root / "a", SIZE)
    more = small.write_class(root / "b", 10 * SIZE)
    few, many = (
        grade_small(w, root / f"out{i}", 2, memory=True) for i, w in enumerate([work, more])
    )
    yield "3,000 submissions against 300: time", f"{many.wall / few.wall:.1f}x"
    found = f"{many.peak_mb / few.peak_mb:.2f}x, {many.peak_mb:.0f} MB"
    yield "3,000 submissions against 300: peak memory", found


def start(root: Path) -> Rows:
    def best(*command: object, cwd: Path = root) -> float:
        return min(measure(*command, cwd=cwd).wall for _ in range(5))

    ours = best("ltgrade", "--help")
    theirs = best("nbgrader", "--help")
    found = f"{theirs / ours:.1f}x faster: {ours:.2f} s against {theirs:.2f} s"
    yield "`ltgrade --help` against `nbgrader --help`", found
    notebook = next(small.write_class(root, 1).glob("*/small/small.ipynb"))
    theirs = best("nbgrader", "validate", notebook)
    for assignment in (small.SMALL, find_course(None).assignment("concentration")):
        name = assignment.spec.name
        ours = best("python", "lt.py", "check", cwd=_solved_handout(assignment, root))
        found = f"{theirs / ours:.1f}x faster: {ours:.2f} s against {theirs:.2f} s"
        yield f"`lt.py check` on `{name}`, against `nbgrader validate` on `small`", found


def no_fork(root: Path) -> Rows:
    """A student's check as on Windows or a Mac, against the same as on Linux. They take turns."""
    course = find_course(None)
    for name, state in (
        ("concentration", "right"),
        ("concentration", "wrong"),
        ("kernels", "right"),
    ):
        assignment = course.assignment(name)
        folder = _solved_handout(assignment, root / state)
        if state == "wrong":
            quin = next(person for person in CLASS if person.name == "Quin Sedge")
            (folder / f"{name}.ipynb").unlink()
            (folder / f"{name}.py").write_bytes(files_of(assignment, quin)["quin.py"])
        # `check` ends with status 1 when a test fails.
        check = partial(
            measure, "python", "lt.py", "check", cwd=folder, status=int(state == "wrong")
        )
        times = [(check().wall, check(LTGRADE_NO_FORK="1").wall) for _ in range(5)]
        forked, spawned = map(min, zip(*times, strict=True))
        found = f"{spawned / forked:.2f}x: {spawned:.2f} s against {forked:.2f} s"
        answers = "all right" if state == "right" else "four answers wrong"
        yield f"`lt.py check` without fork, against with it: `{name}`, {answers}", found


def _solved_handout(assignment: Assignment, root: Path) -> Path:
    zipfile.ZipFile(io.BytesIO(handout_zip(assignment, solved=True))).extractall(root)
    return root / f"{assignment.spec.name}-solutions"


def similar(root: Path) -> Rows:
    """Each student has their own mixture of right answers. Two in three then copy one of those."""
    assignment = find_course(None).assignment("concentration")
    costs = []
    people = [p for p in CLASS if p.form == "py"]
    rng = random.Random(0)
    for size in (SIZE, 10 * SIZE):
        work = root / f"work{size}"
        out = root / f"out{size}"
        work.mkdir()
        for n in range(size):
            own = f"scale = np.sqrt({n} + np.arange({n % 97}).sum()) / (1 + {n % 13})"
            copies = "s0" if n % 3 else ""
            person = people[0 if copies else n % len(people)]
            person = replace(person, name=f"s{n}", copies=copies, after=own)
            for name, content in files_of(assignment, person).items():
                source = disguised(content.decode(), rng, edits=0.3).encode() if copies else content
                (work / name).write_bytes(source)
        # `measure` waits for every child, and so would for a reader that this process kept warm.
        taking_in = get_context("fork").Process(target=_take_in_without_grading, args=(work, out))
        taking_in.start()
        taking_in.join()
        costs.append(measure("ltgrade", "similar", "concentration", "--out", out).cpu)
    found = f"{costs[1] / costs[0]:.1f}x: {costs[1]:.1f} s against {costs[0]:.1f} s"
    yield "`similar` on 3,000 students against 300, CPU", found


def _take_in_without_grading(work: Path, out: Path) -> None:
    """`similar` needs no results, so stop `grade` as soon as it has stored the files."""

    def stop(done: int, total: int) -> None:
        raise InterruptedError

    with contextlib.suppress(InterruptedError):
        grade_class(find_course(None), "concentration", work, out, progress=stop)


def floors(root: Path, runs: int, only: list[str] | None) -> Rows:
    for name in only or find_course(None).source_names():
        command = [sys.executable, Path(__file__).with_name("floor.py"), name, str(runs)]
        output = subprocess.check_output(command, env={**os.environ, **REPEATABLE, **THRIFTY})
        ours, floor = (1000 * float(word) for word in output.split())
        found = f"{ours / floor:.2f}x: {ours:.0f} ms against {floor:.0f} ms"
        yield f"`{name}` against its floor", found


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--runs", type=int, default=10, help="how many gradings `floors` times")
    parser.add_argument("--only", action="append", help="an assignment for `floors`")
    options = parser.parse_args()
    parts = {
        "peers": peers.rows,
        "course": real_course.rows,
        "floors": partial(floors, runs=options.runs, only=options.only),
        "scale": scale,
        "loading": lambda root: loading.rows(),
        "marking": gradebook.rows,
        "similar": similar,
        "start": start,
        "no_fork": no_fork,
        "agents": lambda root: agents.cost_rows(),
        "regret": lambda root: agents.power_rows(),
    }
    print("| Measure | Measured |\n|---|---|")
    for part in options.parts or parts:
        with tempfile.TemporaryDirectory() as scratch:
            for row in parts[part](Path(scratch)):
                print(f"| {' | '.join(row)} |", flush=True)
