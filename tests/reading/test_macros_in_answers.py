"""Which definitions hold in an answer, as the confined reader typesets it."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.reading import reader
from autograder.reading.spool import pieces
from autograder.spec import Question

HEADING = "### Your answer: Why\n"


def read(code, others=None, macros=r"\def\a{1}"):
    """The LaTeX that was typeset in each part of the answer, and the parts' fingerprints."""
    question = Question("why", "Why", 3, ends_at="The end", macros=macros)
    with reader.found_answers([question], code, others or {}) as found:
        html = b"".join(piece for part in found["why"] for piece in pieces(part.html)).decode()
        return re.findall('x-tex">(.*?)<', html), [part.fingerprint for part in found["why"]]


def notebook(*texts):
    cells = [new_code_cell("# $\\def\\a{9}$"), *map(new_markdown_cell, texts)]
    return {"hw.ipynb": nbformat.writes(new_notebook(cells=cells)).encode()}


def script(*texts):
    cells = ("# %% [markdown]\n# " + text.replace("\n", "\n# ") for text in texts)
    return {"hw.py": "\n\n".join(cells).encode()}


@pytest.mark.parametrize("saved", [notebook, script])
def test_the_handouts_macros_hold_though_the_student_deleted_their_cell(saved):
    assert read(saved(HEADING + "$\\a$"))[0] == ["1"]


@pytest.mark.parametrize("saved", [notebook, script])
def test_the_students_own_macros_hold_from_above_the_answer_and_not_from_below(saved):
    code = saved(
        "Proof.\n$\\def\\a{2}$",
        "$\\def\\b{3}$\n" + HEADING + "Proof.\nIt is $\\a\\b$, and then $\\def\\b{4}\\b$.",
        "The end\n$\\def\\a{5}$",
    )
    assert read(code)[0] == ["23", "4"]


def test_the_handouts_macros_hold_in_a_document():
    assert read({}, {"why.md": b"$\\a$"})[0] == ["1"]


def test_macros_hold_from_cell_to_cell_of_a_notebook_that_is_shown_whole():
    assert read(notebook("$\\def\\b{2}$", "$\\a\\b$"))[0] == ["12"]


def test_a_new_macro_changes_no_answers_fingerprint():
    code = notebook(HEADING + "$\\a$")
    _, [with_the_macro] = read(code)
    _, [without] = read(code, macros="")
    assert with_the_macro == without
