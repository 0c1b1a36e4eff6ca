"""A mixed class gets the same points from the real nbgrader or otter as from import and grade."""

import shutil

import pytest
from bridging import otter_results, run, scores_in
from importing import (
    DOUBLE,
    FIRST,
    MEAN,
    OTTER,
    SECOND,
    Importer,
    answer_cell,
    code,
    fill,
    graded_cell,
    nbgrader_course,
    otter_master,
    place,
    save,
)

pytestmark = pytest.mark.full


def add(after, source, **metadata):
    return lambda cells: cells.insert(place(cells, after) + 1, code(source, **metadata))


def make_it_text(cells):
    cell = cells[place(cells, "mean")]
    cell.cell_type = "markdown"
    del cell["outputs"], cell["execution_count"]


WARNS = "def mean(values):\n    np.log(0.0 * values[0])\n    return sum(values) / len(values)"
NBGRADER_CLASS = {
    "right": {"changes": FIRST},
    "blank": {},
    "floor": {"changes": FIRST | {"mean": MEAN.replace("/", "//")}},
    "numpy": {"changes": FIRST | {"mean": "def mean(values):\n    return np.mean(values)"}},
    "no_helper": {"changes": FIRST | {"spread": "spread = lambda v: max(v) - sum(v) / len(v)"}},
    "warns": {"changes": FIRST | {"mean": WARNS}},
    "syntax": {"changes": FIRST | {"mean": f"{MEAN}\nprint 'done'"}},
    "loops": {"changes": FIRST | {"greet": "def greet():\n    while True:\n        pass"}},
    "edits_tests": {"changes": {"mean-1": "pass", "partial": "2.0", "up": "mean = max"}},
    "fixes_late": {"changes": FIRST | {"mean": "mean = max"}, "edit": add("type", MEAN)},
    "magics": {"changes": FIRST | {"mean": f"%%time\n!echo hello\nimport yaml\n{MEAN}"}},
    "text_cell": {"changes": FIRST, "edit": make_it_text},
}


def nbgrader_points(root, name):
    """By student, then by notebook and cell. A notebook that is missing earns nothing."""
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as book:
        return {
            each.student.id: {
                (part.name, grade.name): grade.auto_score
                for part in each.notebooks
                for grade in part.grades
                if grade.cell_type == "code"
                and grade.name not in ("plot", "sum_of_squares_application")
            }
            for each in book.assignment_submissions(name)
        }


def ours(rows, columns):
    return {who: {key: float(row[c]) for key, c in columns.items()} for who, row in rows.items()}


def test_an_nbgrader_course(tmp_path):
    old = tmp_path / "old"
    source = nbgrader_course(old)
    run("nbgrader generate_assignment hw", old)
    for student, work in NBGRADER_CLASS.items():
        folder = shutil.copytree(old / "release" / "hw", old / "submitted" / student / "hw")
        fill(folder / "part one.ipynb", folder / "part one.ipynb", **work)
        if student not in ("right", "blank", "floor"):
            (folder / "two.ipynb").unlink()
    for student, changes in (("right", SECOND), ("floor", SECOND | {"draw": "draw = plt.plot"})):
        fill(old / "release/hw/two.ipynb", old / f"submitted/{student}/hw/two.ipynb", changes)
    (old / "submitted/numpy/hw/units.py").write_text("def to_cm(metres):\n    return 0\n")
    run("nbgrader autograde hw", old)
    theirs = nbgrader_points(old, "hw")

    office = Importer(tmp_path)
    office.bring(source)
    office.grade(old / "submitted")
    columns = {key: key[1].replace("-", "_") for key in theirs["right"]}
    assert ours(office.table(), columns | {("two", "check"): "two_check"}) == theirs
    assert sum(theirs["right"].values()) == 10
    assert theirs["floor"]["part one", "partial"] == 0.5
    assert len({sum(points.values()) for points in theirs.values()}) >= 8


HABITS = {
    "clusters": (
        "from sklearn.cluster import KMeans\nfit = KMeans(2, n_init=1).fit([[0], [1], [9]])",
        "assert len(set(fit.labels_)) == 2",
    ),
    "zones": ("from zoneinfo import ZoneInfo", "assert ZoneInfo('Europe/Paris').key"),
    "types": ("import mimetypes", "assert mimetypes.guess_type('a.png')[0] == 'image/png'"),
    "written": ("%%writefile made.py\nvalue = 3", "import made\nassert made.value == 3"),
    "copies": (
        "import runpy, shutil\nshutil.copy2('made.py', 'copied.py')",
        "assert runpy.run_path('copied.py')['value'] == 3",
    ),
    "waits": (
        "import asyncio\ntask = asyncio.create_task(asyncio.to_thread(abs, -4))",
        "await asyncio.sleep(0.01)\nassert await task == 4",
    ),
    "drawn": (
        "import matplotlib.pyplot as plt\ndots = plt.scatter([1, 2], [1, 2], c=[1, 2])\nplt.show()",
        "assert len(dots.get_facecolors()) == 2",
    ),
    "backend": ("plt.switch_backend('agg')\nplt.title('Z')", "assert plt.gca().get_title() == 'Z'"),
    "source": ("def f():\n    return 17", "import inspect\nassert '17' in inspect.getsource(f)"),
    "last_value": ("6 * 7", "assert _ == 42"),
}


def test_the_habits_of_notebooks(tmp_path):
    old = tmp_path / "old"
    cells = [
        cell
        for name, (answer, test) in HABITS.items()
        for cell in (answer_cell(f"{name}-answer", answer), graded_cell(name, 1, test))
    ]
    save(old / "source/hw/hw.ipynb", cells)
    (old / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'made-up'")
    run("nbgrader generate_assignment hw", old)
    shutil.copytree(old / "source", old / "submitted/ada")
    run("nbgrader autograde hw", old)
    assert nbgrader_points(old, "hw") == {"ada": {("hw", name): 1 for name in HABITS}}
    office = Importer(tmp_path)
    assert "not carried over" not in office.bring(old / "source/hw")
    office.grade(old / "submitted")
    assert office.table()["ada"]["score"] == str(len(HABITS))


def test_the_course_that_quickstart_makes(tmp_path):
    run("nbgrader quickstart old", tmp_path)
    old = tmp_path / "old"
    run("nbgrader generate_assignment ps1", old)
    squares = "def squares(n):\n    return [i * i for i in range(1, n + 1)]"
    works = {
        "blank": {},
        "unchecked": {
            "squares": squares,
            "sum_of_squares": "sum_of_squares = lambda n: sum(squares(n))",
        },
        "own_loop": {
            "squares": squares,
            "sum_of_squares": "sum_of_squares = lambda n: n * (n + 1) * (2 * n + 1) // 6",
        },
    }
    for student, changes in works.items():
        folder = shutil.copytree(old / "release" / "ps1", old / "submitted" / student / "ps1")
        fill(folder / "problem1.ipynb", folder / "problem1.ipynb", changes)
    shutil.copytree(old / "source" / "ps1", old / "submitted" / "model" / "ps1")
    run("nbgrader autograde ps1", old)
    theirs = nbgrader_points(old, "ps1")

    office = Importer(tmp_path)
    assert "4 exercises for 3 points" in office.run("import", old)
    assert "ps1: ok" in office.run("release", "ps1")
    office.run("grade", "ps1", old / "submitted", "--jobs", 1)
    office.folder = office.out / "ps1"
    columns = {key: key[1] for key in theirs["model"] if key[0] == "problem1"}
    assert ours(office.table(), columns) == {
        student: {key: points[key] for key in columns} for student, points in theirs.items()
    }
    assert len({sum(points[key] for key in columns) for points in theirs.values()}) == 4


def without_checks(cells):
    cells[:] = [cell for cell in cells if "grader.check" not in cell.source]


WRONG = {
    "def double": "def double(x):\n    return x * x",
    "roll = ": "roll = np.random.default_rng(5).integers(10**6)",
    "def sign": "def sign(x):\n    return 1 if x > 0 else -1",
}
OTTER_CLASS = {
    "right/hw": {"changes": OTTER},
    "blank/hw": {},
    "wrong/hw": {"changes": OTTER | WRONG},
    "fixes_late/hw": {"changes": OTTER | WRONG, "edit": add("used again", DOUBLE)},
    "no_checks/hw": {
        "changes": OTTER | WRONG,
        "edit": lambda c: (add("used again", DOUBLE)(c), without_checks(c)),
    },
    "after_check/hw": {"changes": OTTER | {'check("q1.1")': 'grader.check("q1.1")\ndouble = 0'}},
    "renamed/mine": {"changes": OTTER | WRONG, "edit": add("used again", DOUBLE)},
    "ignored/hw": {
        "changes": OTTER,
        "edit": add("def double", "double = 0", tags=["otter_ignore"]),
    },
}


@pytest.mark.parametrize("ok_format", [True, False], ids=["doctests", "functions"])
def test_an_otter_master(tmp_path, ok_format):
    master = otter_master(tmp_path / "old", ok_format)
    run("otter assign --no-run-tests --no-pdfs hw.ipynb ../dist", master.parent)
    (autograder,) = (tmp_path / "dist" / "autograder").glob("*.zip")
    office = Importer(tmp_path)
    theirs = {}
    for name, work in OTTER_CLASS.items():
        path = fill(tmp_path / "dist/student/hw.ipynb", office.inbox / f"{name}.ipynb", **work)
        theirs[path.parent.name] = scores_in(otter_results(autograder, path, tmp_path / "results"))
    office.bring(master)
    office.grade()
    assert (
        ours(office.table(), {name: name.replace(".", "_") for name in theirs["right"]}) == theirs
    )
    assert theirs["right"] == {"q1.1": 4, "total": 1, "roll": 2, "sign": 3, "counter": 1}
    assert (theirs["fixes_late"]["q1.1"], theirs["renamed"]["q1.1"]) == (2.5, 4)
