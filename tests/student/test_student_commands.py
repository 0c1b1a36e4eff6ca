"""The handout as a student gets it, in a process that cannot import the staff's packages."""

import json
import os
import signal
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from plans import notebook
from typer.testing import CliRunner

from autograder.cli import app
from autograder.course import find_course
from autograder.course.handout.contents import handout_files
from autograder.errors import UserError
from autograder.handed_in.packing import MANIFEST
from autograder.intake import open_download
from autograder.student.handout import runtime_files

COURSE = Path(__file__).parents[1] / "minicourse"
AREA = "def area(width, height):\n    return width * height\n"
DICE = "def dice_mean(n, rng):\n    return rng.integers(1, 7, size=n).mean()\n"
NO_STAFF = "import sys\nsys.modules.update(autograder=None, lt_reference=None, typer=None)\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    files = {**handout_files(find_course(COURSE).assignment("mini")), **runtime_files()}
    files["../site/sitecustomize.py"] = NO_STAFF.encode()
    root = tmp_path / "Übung 1"
    for name, content in files.items():
        path = (root / name).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.chdir(root)
    return root


def python(*arguments, **environment):
    done = subprocess.run(
        [sys.executable, *arguments],
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, **environment},
        timeout=120,
    )
    return done.returncode, done.stdout + done.stderr


def test_check_explains_a_failure_and_outlasts_an_endless_loop(folder):
    (folder / "mini.py").write_text(
        "def area(w, h):\n    print('\\x1b[2J\\u20ac')\n    return w + h\n"
        "def dice_mean(n, rng):\n    while True: pass\n"
    )
    (folder / "random.py").write_text("raise SystemExit('a file of the student ran')")
    status, text = python("lt.py", "check", "--hints", PYTHONIOENCODING="ascii")
    assert status == 1
    for part in ("area(3, 4)", "time limit", "mini.py, line 5", "unit squares", r"\x1b[2J\u20ac"):
        assert part in text


def test_submit_packs_what_the_grader_reads(folder):
    (folder / "mini.ipynb").write_bytes(notebook("from tools.shapes import area"))
    (folder / "tools").mkdir()
    (folder / "tools/__init__.py").write_text("")
    (folder / "tools/shapes.py").write_text(AREA)
    (folder / "diary.py").write_text("private = True")
    status, text = python("lt.py", "submit")
    assert status == 0
    assert "would lose points: dice_mean (not attempted)." in text
    with open_download(folder / "mini-submission.zip", "mini") as download:
        (contents,) = (submission.load() for submission in download.submissions)
    assert sorted(contents.files) == ["mini.ipynb", "tools/__init__.py", "tools/shapes.py"]
    assert (contents.main, contents.flags) == ("mini.ipynb", ())
    assert f"Checksum: {contents.checksum}." in text


def test_watch_checks_again_after_a_save(folder):
    command = [sys.executable, "lt.py", "check", "--watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        backstop = threading.Timer(120, process.kill)
        backstop.start()

        def next_check():
            lines = []
            while (line := process.stdout.readline()) and not line.startswith("Watching"):
                lines.append(line)
            return "".join(lines)

        first = next_check()
        (folder / "mini.py").write_text(AREA + DICE)
        second = next_check()
        process.send_signal(signal.SIGINT)
        status = process.wait()
        backstop.cancel()
    assert "0 of 2 exercises pass" in first
    assert "unit squares" not in first
    assert "All public tests pass" in second
    assert status == 0


def test_plain_pytest_runs_the_public_tests(folder):
    (folder / "mini.py").write_text(AREA + "input()\n")
    status, text = python("-m", "pytest")
    assert status == 1
    assert "1 failed, 1 passed" in text


@pytest.mark.parametrize(
    ("remove", "arguments", "words"),
    [
        ((), ["check", "typo.py"], "typo.py is not a file"),
        ((), ["submit", "README.md"], ".py or .ipynb"),
        (["test_public.py"], ["check"], "Unzip the handout again"),
        (["mini.py", "mini.ipynb"], ["submit"], "no code to grade"),
    ],
)
def test_bad_input_gets_a_sentence(folder, remove, arguments, words):
    for name in remove:
        (folder / name).unlink()
    status, text = python("lt.py", *arguments)
    assert (status, "Traceback" in text, list(folder.glob("*.zip"))) == (1, False, [])
    assert words in text


def test_staff_commands_find_the_assignment_in_the_course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ada.py").write_text(AREA + DICE)
    Path("other.py").write_text("x = 1")
    course = ["--course", str(COURSE)]
    assert CliRunner().invoke(app, ["submit", "ada.py", *course]).exit_code == 0
    with zipfile.ZipFile("mini-submission.zip") as archive:
        assert json.loads(archive.read(MANIFEST))["main"] == "ada.py"
    error = CliRunner().invoke(app, ["check", "other.py", *course]).exception
    assert isinstance(error, UserError)
    assert "no exercise of any assignment (mini)" in str(error)


def test_staff_check_uses_the_handout_that_it_is_in(folder, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    result = CliRunner().invoke(app, ["check"])
    assert result.exit_code == 1
    assert "Rectangles and dice: public tests of mini.ipynb" in result.output


def test_the_notebook_runs_blank_and_then_solved_in_a_real_kernel(folder):
    book = nbformat.read("mini.ipynb", 4)
    blank = len(book.cells)
    edits = [
        "SIDES = []",
        "SIDES.append(1)",
        "SIDES.append(1)",
        "def area(w, h):\n    raise ValueError('<script>')",
        "lt.check('area')",
        "def area(w, h):\n    return w * h * len(SIDES)\n" + DICE,
        "lt.check()",
        "lt.check('aera')",
        "lt.submit()",
    ]
    book.cells += map(nbformat.v4.new_code_cell, edits)
    NotebookClient(book, timeout=120, kernel_name="python3").execute()

    shown = [c.outputs[0].data for c in book.cells if c.source.startswith("lt.check")]
    *stubs, wrong, solved, misspelt = shown
    assert ["not attempted" in data["text/html"] for data in stubs] == [True, True]
    assert f"cell {book.cells[blank + 3].execution_count}, line 2" in wrong["text/plain"]
    assert "&lt;script&gt;" in wrong["text/html"]
    assert solved["text/plain"].split() == ["area", "1/1", "passed", "dice_mean", "1/1", "passed"]
    assert "area, dice_mean" in misspelt["text/plain"]
    # What is packed is the saved notebook, which is still blank.
    said = "".join(output.text for output in book.cells[-1].outputs)
    assert "area (not attempted)" in said
    assert "differs from the cells that you have run, in SIDES, area, dice_mean" in said


@pytest.mark.full
def test_checks_in_a_loop_show_once_each_and_a_copy_submits_itself(folder):
    book = nbformat.read("mini.ipynb", 4)
    wrong = AREA.replace("*", "+") + DICE
    book.cells.insert(-1, nbformat.v4.new_code_cell(wrong))
    nbformat.write(book, "mini.ipynb")
    book.cells[-2].source = AREA + DICE
    loop = nbformat.v4.new_code_cell(
        "for name in 'area', 'dice_mean':\n    lt.check(name)\nlt.check()"
    )
    book.cells.insert(-1, loop)
    nbformat.write(book, "mini-Copy1.ipynb")
    NotebookClient(book, timeout=120, kernel_name="python3").execute()

    shown = [output.data["text/plain"].split()[::3] for output in book.cells[-2].outputs]
    assert shown == [["area"], ["dice_mean"], ["area", "dice_mean"]]
    said = "".join(output.text for output in book.cells[-1].outputs)
    assert "Packed mini-Copy1.ipynb" in said
    assert "Warning" not in said
