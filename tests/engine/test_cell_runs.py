"""Running one cell of a notebook shows what Jupyter would, within limits."""

import base64
import io
from dataclasses import replace

import jupytext
import pytest
from PIL import Image
from practising import GRADING, cell_run

from autograder.bundle import Work
from autograder.course import find_course
from autograder.course.course import builtin_root
from autograder.engine.answers import cell_run as limits
from autograder.engine.workers.worker import Worker
from autograder.result import Result, Shown, Status

pytestmark = pytest.mark.full
PYPLOT = "import matplotlib.pyplot as plt"


@pytest.fixture(scope="module")
def worker():
    with Worker(replace(GRADING, variants=({"n": 2}, {"n": 3})).practice(full=False)) as worker:
        yield worker


def shown(worker, *cells):
    return worker.grade(cell_run(*cells)).result.shown


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("print(x, end='')\n'a' * x", "2\n'aa'"),
        ("(x +\n 1)  # a comment", "3"),
        ("x + 1;", ""),
        ("None", ""),
        ("", ""),
        ("if __name__ == '__main__':\n    print(__name__)\n    x", "__main__\n"),
        ("display('a')", "'a'\n"),
        ("from IPython.display import display\ndisplay('a')", "'a'\n"),
        ("%%time\nx", "2"),
        ("import sys\nsys.stderr.write('a');", "a"),
        ("open('data/y.txt').read()", "'handed out'"),
        ("print('\\ud800\\0')", "?\n"),
        ("import numpy as np\nnp.log(0);", "RuntimeWarning: divide by zero encountered in log\n"),
    ],
)
def test_a_cell_shows_its_own_output_and_its_last_value(worker, cell, text):
    assert shown(worker, "x = 2\nprint('above')\nx", cell) == Shown(text)


def test_the_cells_below_do_not_run(worker):
    work = replace(cell_run("x = 1", "x", "x = 2\n1 / 0"), shows_cell=2)
    result = worker.grade(work).result
    assert (result.shown.text, result.notes) == ("1", ())


def test_a_run_has_the_values_of_its_variant(worker):
    assert worker.grade(replace(cell_run("n = 7", "n"), variant=2)).result.shown.text == "3"


def test_an_error_has_its_line_and_what_was_printed_before(worker):
    result = shown(worker, "def f():\n    return [][1]", "print('a')\nf()\nprint('b')")
    assert (result.text, result.error) == ("a\n", "IndexError: list index out of range")
    assert (result.location.cell, result.location.line) == (1, 2)


def test_a_cell_with_a_syntax_error_runs_nothing(worker):
    result = shown(worker, "print('a')\nx = (1,\n")
    assert (result.text, result.location.line) == ("", 2)
    assert result.error.startswith("Syntax error")


@pytest.mark.parametrize(
    ("above", "note"),
    [
        ("def f():\n    raise NotImplementedError\nf()", "`f()` (cell 1, line 3) failed. NotImpl"),
        ("def f(:\n    pass", "was left out. Syntax error"),
        ("import os\nos._exit(1)", "The code ended its process."),
        ("while True: pass", "took too long"),
        ("import time\ntime.sleep(600)", "took too long"),
    ],
)
def test_a_cell_above_that_does_not_finish_is_noted_and_stops_nothing(worker, above, note):
    result = worker.grade(cell_run(above, "x = 2", "x")).result
    assert result.shown == Shown("2")
    assert [note in each for each in result.notes] == [True]


def test_a_line_for_jupyter_is_left_out_with_a_note(worker):
    result = worker.grade(cell_run("!pip install torch\n1")).result
    assert (result.shown.text, len(result.notes)) == ("1", 1)


def test_long_output_is_cut_and_the_value_is_still_shown(worker):
    result = worker.grade(cell_run("print('a' * 10**6)\n42")).result
    assert result.shown.text == "a" * limits.MOST_CHARACTERS + "\n42"
    assert result.notes == ("Only the first 20,000 printed characters are shown.",)


def test_too_much_memory_is_an_error_of_the_cell(worker):
    assert "512 MB" in shown(worker, "x = bytearray(2**31)").error


def test_code_that_sets_no_seed_draws_other_numbers_each_time(worker):
    cell = "import numpy as np\nnp.random.default_rng().random()"
    assert shown(worker, cell) != shown(worker, cell)


def test_a_file_that_is_no_notebook_gets_an_error(worker):
    result = worker.grade(Work({"work.py": b"1"}, shows_cell=1)).result
    assert "not a code cell" in result.shown.error


def test_a_run_survives_storing(worker):
    result = worker.grade(cell_run("print(1)\n1 / 0")).result
    assert Result.from_dict(result.to_dict()) == result


@pytest.mark.parametrize(
    "loop", ["while True: pass", "import time\nwhile True: print(1); time.sleep(0.05)"]
)
def test_an_endless_cell_is_pending_once_patience_is_over(worker, loop):
    assert worker.grade(cell_run(loop), patience=0.2).result.status is Status.PENDING


def test_output_is_kept_when_an_endless_cell_has_to_be_killed(worker):
    result = worker.grade(cell_run("print('before')\nwhile True: pass"), seconds=3).result
    assert result.shown.text == "before\n"
    assert "endless loop" in result.shown.error


@pytest.mark.parametrize(
    ("cell", "count"),
    [
        ("x = 1", 0),
        ("plt.plot([1, 2]);", 1),
        ("plt.plot([1, 2])\nplt.show()\nplt.plot([2, 1])\nplt.show()", 2),
        ("figure, axes = plt.subplots(layout='constrained')\nfigure", 1),
        ("plt.figure(figsize=(50, 30)).colorbar(plt.imshow([[1, 2]]));", 1),
        ("plt.plot([1, 2])\n1 / 0", 1),
        ("for _ in range(10):\n    plt.subplots(figsize=(1, 1))", limits.MOST_PICTURES),
    ],
)
def test_each_figure_of_the_cell_itself_is_shown_once(worker, cell, count):
    pictures = shown(worker, f"{PYPLOT}\nplt.plot([0, 1])", cell).pictures
    formats = [Image.open(io.BytesIO(base64.b64decode(each))).format for each in pictures]
    assert formats == ["PNG"] * count


def test_a_built_in_assignment_draws_its_closing_figure():
    assignment = find_course(builtin_root()).assignment("concentration")
    book = jupytext.reads(assignment.scripts[0].solved, fmt="py:percent")
    number = next(n for n, cell in enumerate(book.cells, 1) if "__main__" in cell.source)
    work = Work({"concentration.ipynb": jupytext.writes(book, "ipynb").encode()}, shows_cell=number)
    with Worker(assignment.bundle(b"secret").practice(full=False)) as worker:
        result = worker.grade(work).result
    assert (len(result.shown.pictures), result.shown.error, result.notes) == (1, "", ())
