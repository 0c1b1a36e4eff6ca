"""The small assignment, written natively for nbgrader and for otter, and a class that answers it.

Neither peer runs any of ltgrade here: each gets the bodies of the same six tests.
"""

import ast
import csv
import json
import zipfile
from pathlib import Path
from textwrap import indent

import nbformat
from meter import Cost, measure
from nbformat import v4

from autograder.course import find_course
from autograder.course.handout.contents import cells

COURSE = Path(__file__).parent / "small"
SMALL = find_course(COURSE).assignment("small")

# Half the class is right; one in six draws through scipy.stats, which makes our fork dearer.
_EDITS = [
    ("", ""),
    ("2 * np.exp", "np.exp"),
    ("rng.binomial(n, p, size=trials)", "stats.binom.rvs(n, p, size=trials, random_state=rng)"),
    ("p >= t", "p > t"),
    ("argpartition(distances, k,", "argsort(distances,"),
    ("[:, :k]", "[:, :1]"),
]

Scores = dict[str, float]


def _tests() -> list[tuple[str, str, str]]:
    """The exercise, name and body of each test, calling the answer directly."""
    return [
        (
            node.decorator_list[0].args[0].value,
            node.name,
            ast.unparse(node.body).replace("student.", ""),
        )
        for source in SMALL.tests.values()
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef)
    ]


def _notebook(source: str, with_tests: bool = True) -> nbformat.NotebookNode:
    def graded(text: str, name: str, **flags: object) -> nbformat.NotebookNode:
        plain = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
        return v4.new_code_cell(text, metadata={"nbgrader": {**plain, "grade_id": name, **flags}})

    nodes = [
        graded(cell.source, cell.exercises[0], solution=True)
        if cell.exercises
        else v4.new_code_cell(cell.source)
        for cell in cells(SMALL, SMALL.scripts[0], source)
    ]
    for _, name, body in _tests() if with_tests else []:
        nodes.append(graded(body, name, grade=True, locked=True, points=1))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return v4.new_notebook(cells=nodes, metadata={"kernelspec": kernel})


def _answer(number: int) -> str:
    """Distinct in every answer, so that no cache helps."""
    source = SMALL.scripts[0].solved.replace(*_EDITS[number % len(_EDITS)])
    return source.replace("    return ", f"    student = {number}\n    return ")


def write_class(folder: Path, size: int, with_tests: bool = True) -> Path:
    """In nbgrader's layout, which ltgrade reads too."""
    for number in range(size):
        place = folder / "submitted" / f"s{number:04}" / "small"
        place.mkdir(parents=True)
        nbformat.write(_notebook(_answer(number), with_tests), place / "small.ipynb")
    return folder / "submitted"


def read_scores(table: Path, student: str = "student") -> Scores:
    with table.open(encoding="utf-8-sig") as file:
        return {row[student]: float(row["score"]) for row in csv.DictReader(file)}


def run_nbgrader(folder: Path, size: int) -> tuple[Cost, Scores]:
    (folder / "source" / "small").mkdir(parents=True)
    nbformat.write(_notebook(SMALL.scripts[0].source), folder / "source" / "small" / "small.ipynb")
    measure("nbgrader", "generate_assignment", "small", cwd=folder)
    write_class(folder, size)
    cost = measure("nbgrader", "autograde", "small", cwd=folder)
    measure("nbgrader", "export", cwd=folder)
    return cost, read_scores(folder / "grades.csv", "student_id")


def run_otter(folder: Path, size: int) -> tuple[float, Scores]:
    """The CPU time of `otter run`, which takes one submission at a time and needs no Docker."""
    submitted = write_class(folder, size, with_tests=False)
    cpu = 0.0
    scores = {}
    with zipfile.ZipFile(folder / "autograder.zip", "w") as archive:
        archive.writestr("otter_config.json", "{}")
        for exercise, name, body in _tests():
            archive.writestr(
                f"tests/{name}.py",
                "from otter.test_files import test_case\n"
                f"OK_FORMAT = False\nname = {name!r}\n"
                f"@test_case(points=1)\ndef {name}(np, {exercise}):\n{indent(body, '    ')}\n",
            )
    for path in sorted(submitted.glob("*/small/small.ipynb")):
        spent, scores[path.parts[-3]] = run_otter_on(path, folder)
        cpu += spent
    return cpu, scores


def run_otter_on(notebook: Path, folder: Path) -> tuple[float, float]:
    """The CPU time and the score of one notebook, under the `autograder.zip` in `folder`."""
    cpu = measure("otter", "run", "-a", "autograder.zip", notebook, cwd=folder).cpu
    tests = json.loads((folder / "results.json").read_text())["tests"]
    return cpu, round(sum(test.get("score", 0) for test in tests), 6)
