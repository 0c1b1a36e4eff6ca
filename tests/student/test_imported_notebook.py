"""`lt.check` and `lt.submit` in the running notebook of an imported assignment."""

import IPython
import pytest
from importing import code, fill, save
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.course.assignment import read_assignment
from autograder.course.handout.contents import handout_files
from autograder.files import write_file
from autograder.student.notebook import for_handout

pytestmark = pytest.mark.full

MANIFEST = """
version = 1
title = "Two numbers"
imported = {notebooks = ["hw.ipynb"]}
exercises = [
    {name = "one", title = "As in nbgrader", points = 1, kind = "notebook"},
    {name = "two", title = "As in otter", points = 1, kind = "notebook"},
]
"""
ANSWER = "### BEGIN SOLUTION\n{0} = {1}\n### PROMPT {0} = ...\n### END SOLUTION"


@pytest.fixture
def folder(tmp_path):
    """The handout. It sets `a` to None once the test of `a` has run."""
    source, handout = tmp_path / "hw", tmp_path / "handout"
    case = {"id": "two", "exercise": "two", "points": 1, "format": "doctest"}
    cells = [
        code(ANSWER.format("a", 1), ltgrade={"id": "a"}),
        code("assert a == 1", ltgrade={"id": "one", "exercise": "one", "points": 1}),
        code("a = None"),
        code(ANSWER.format("b", 2), ltgrade={"id": "b"}),
        code(">>> b\n2", ltgrade=case),
    ]
    save(source / "source" / "hw.ipynb", cells)
    (source / "assignment.toml").write_text(MANIFEST)
    for path, content in handout_files(read_assignment(source)).items():
        write_file(handout / path, content)
    return handout


@pytest.fixture
def shell(folder, tmp_path, monkeypatch):
    """A kernel that has imported `lt`."""
    config = Config(HistoryManager={"enabled": False})
    shell = InteractiveShell(config=config, ipython_dir=str(tmp_path))
    monkeypatch.setattr(IPython, "get_ipython", lambda: shell)
    monkeypatch.setattr(IPython.display, "display", lambda report: None)
    shell.user_ns["lt"] = checker = for_handout(folder)
    yield shell
    checker.close()


def run(shell, cell_id, source):
    return shell.run_cell(source, store_history=True, cell_id=cell_id).result


def test_a_check_sees_an_answer_that_was_mended_after_its_test_ran(shell):
    for cell_id, source in enumerate(["a = 0", "assert a == 1", "b = 0"], 1):
        run(shell, str(cell_id), source)
    assert not run(shell, "check", 'lt.check("two")').passed
    run(shell, "3", "b = 2")
    assert run(shell, "check", 'lt.check("two")').passed
    run(shell, "1", "a = 1")
    assert run(shell, "all", "lt.check()").passed


def test_tests_keep_their_places_when_the_whole_notebook_runs_again(shell):
    for _ in range(2):
        for cell_id, source in enumerate(["a = 1", "assert a == 1", "a = None"], 1):
            run(shell, str(cell_id), source)
    assert run(shell, "check", 'lt.check("one")').passed


def test_an_answer_keeps_what_it_built_on_when_the_first_cell_runs_again(shell):
    run(shell, "imports", "import math")
    run(shell, "b", "b = math.isqrt(4)")
    run(shell, "imports", "import math, os")
    assert run(shell, "check", 'lt.check("two")').passed


def test_submit_warns_until_the_notebook_is_saved(shell, folder, capsys):
    run(shell, "a", "a = 1")
    run(shell, "submit", "lt.submit()")
    assert "differs from the cells that you have run, in cell 1." in capsys.readouterr().err
    fill(folder / "hw.ipynb", folder / "hw.ipynb", {"a": "a = 1"})
    run(shell, "submit", "lt.submit()")
    assert capsys.readouterr().err == ""


def test_a_copy_submits_itself_though_a_cell_was_deleted(shell, folder, capsys):
    fill(folder / "hw.ipynb", folder / "mine.ipynb", {"a": "a = 1"})
    run(shell, "a", "a = 1")
    run(shell, "deleted", "a + 1")
    run(shell, "submit", "lt.submit()")
    assert "Packed mine.ipynb" in capsys.readouterr().out
