"""`verify --seeds` on an imported assignment."""

from importing import code, save

from autograder.course.assignment import read_assignment
from autograder.course.gate.seeds import try_seeds

MANIFEST = """
version = 1
title = "No answers"
imported = {notebooks = ["hw.ipynb"]}
exercises = [{name = "one", title = "One", points = 1, kind = "notebook"}]
"""


def test_a_notebook_with_no_model_answer_has_no_false_failures(tmp_path):
    test = code("assert a == 1", ltgrade={"id": "one", "exercise": "one", "points": 1})
    save(tmp_path / "hw" / "source" / "hw.ipynb", [code("a = ..."), test])
    (tmp_path / "hw" / "assignment.toml").write_text(MANIFEST)
    assert try_seeds(read_assignment(tmp_path / "hw"), b"secret", 1, jobs=1).false_failures == ()
