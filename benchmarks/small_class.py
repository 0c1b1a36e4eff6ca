"""The small assignment, and a made-up class that hands it in five times."""

import ast
import csv
import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import nbformat
from nbformat import v4

from autograder.course import find_course
from autograder.course.handout.contents import cells

COURSE = Path(__file__).parent / "small"
SMALL = find_course(COURSE).assignment("small")
UPLOADS = 5

Scores = dict[str, float]

_SAME = ("", "")
# The forms that each answer takes, as edits of the model. The last of each is wrong.
_FORMS = {
    "hoeffding_tail": [_SAME, ("2 * np.exp", "np.exp")],
    "knn_classify": [
        _SAME,
        ("argpartition(distances, k,", "argsort(distances,"),
        ("[:, :k]", "[:, :1]"),
    ],
    "tail_frequency": [
        _SAME,
        ("rng.binomial(n, p, size=trials)", "stats.binom.rvs(n, p, size=trials, random_state=rng)"),
        ("p >= t", "p > t"),
    ],
}
# The forms of the first upload. Half the class is right, and one in six draws through scipy.stats.
_FIRST = [(0, 0, 0), (1, 0, 0), (0, 0, 1), (0, 0, 2), (0, 1, 0), (0, 2, 0)]


def tests() -> list[tuple[str, str, str]]:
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


def notebook(source: str, with_tests: bool = True) -> nbformat.NotebookNode:
    """The assignment as nbgrader has it, with `source` for its script."""

    def graded(text: str, name: str, **flags: object) -> nbformat.NotebookNode:
        plain = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
        return v4.new_code_cell(text, metadata={"nbgrader": {**plain, "grade_id": name, **flags}})

    nodes = [
        graded(cell.source, cell.exercises[0], solution=True)
        if cell.exercises
        else v4.new_code_cell(cell.source)
        for cell in cells(SMALL, SMALL.scripts[0], source)
    ]
    for _, name, body in tests() if with_tests else []:
        nodes.append(graded(body, name, grade=True, locked=True, points=1))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return v4.new_notebook(cells=nodes, metadata={"kernelspec": kernel})


def _uploads(student: int) -> Iterator[str]:
    """Yield a student's scripts. Each has a new answer to one exercise: the wrong one, if any.

    The new answer takes any of its forms with equal chance, so it may be wrong too.
    """
    rng = random.Random(student)
    forms = dict(zip(_FORMS, _FIRST[student % len(_FIRST)], strict=True))
    written = dict.fromkeys(_FORMS, 0)
    for upload in range(1, UPLOADS + 1):
        yield _script(student, forms, written)
        wrong = [name for name, form in forms.items() if form == len(_FORMS[name]) - 1]
        name = rng.choice(wrong or list(_FORMS))
        forms[name] = rng.randrange(len(_FORMS[name]))
        written[name] = upload


def _script(student: int, forms: dict[str, int], written: dict[str, int]) -> str:
    """Each answer says who wrote it and when, so that no two in the term have the same code."""
    top, *answers = SMALL.scripts[0].solved.split("    return ")
    for (name, form), rest in zip(forms.items(), answers, strict=True):
        top += f"    written = {student}, {written[name]}\n    return {rest}"
        top = top.replace(*_FORMS[name][form])
    return top


@cache
def answers(student: int) -> list[str]:
    return list(_uploads(student))


def write_class(folder: Path, size: int, upload: int = 0, with_tests: bool = True) -> Path:
    """Write one upload of each student in nbgrader's layout, which ltgrade reads too."""
    for student in range(size):
        place = folder / "submitted" / f"s{student:04}" / "small"
        place.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook(answers(student)[upload], with_tests), place / "small.ipynb")
        (place / "timestamp.txt").write_text(f"2026-01-0{upload + 1} 12:00:00.000000 UTC")
    return folder / "submitted"


def read_scores(table: Path, student: str = "student") -> Scores:
    with table.open(encoding="utf-8-sig") as file:
        return {row[student]: float(row["score"]) for row in csv.DictReader(file)}
