"""The handout as one web page."""

import base64
import io
import zipfile

import pytest
from browser import opened
from importing import PNG, answer_cell, flags, graded_cell, save, text
from office import QUESTION

from autograder.course import find_course
from autograder.course.gate.leaks import find_leaks
from autograder.course.handout.contents import handout_files, handout_zip, web_page
from autograder.course.handout.generated import make_zip
from autograder.course.handout.markdown import as_html
from autograder.course.handout.page import Block
from autograder.course.handout.page import page as page_of
from autograder.importing.import_assignment import import_assignment
from autograder.typesetting.typesetter import Typesetter

ANSWERED = """# %% [markdown] question="why"
# Show that the mean is $7/2$.
#
# ### BEGIN SOLUTION
# Expectation is linear, so add them up.
# ### END SOLUTION"""


@pytest.fixture
def mini(draft):
    draft.append("assignment.toml", QUESTION)
    draft.append("mini.py", ANSWERED)
    draft.edit("mini.py", "One exact", "![A die](data/a%20die.png) One exact")
    (draft.root / "solutions/mini/data").mkdir()
    (draft.root / "solutions/mini/data/a die.png").write_bytes(base64.b64decode(PNG))
    return draft.read()


def zipped_page(assignment, solved=False):
    with zipfile.ZipFile(io.BytesIO(handout_zip(assignment, solved=solved))) as archive:
        return archive.read(f"mini{'-solutions' * solved}/handout.html").decode()


def test_the_folder_that_a_course_commits_has_no_font(mini):
    assert "@font-face" in zipped_page(mini)
    assert [path for path, file in handout_files(mini).items() if b"@font-face" in file] == []


def test_the_page_has_the_points_the_stubs_the_questions_and_the_pictures(mini):
    page = zipped_page(mini)
    parts = ["area: 4 points", "raise NotImplementedError", "Show that the mean is <bdi", PNG]
    assert [part for part in parts if part not in page] == []


def test_only_the_solved_page_has_the_answers(mini):
    for answer in ("return width * height", "Expectation is linear"):
        assert answer not in web_page(mini)
        assert answer in zipped_page(mini, solved=True)


def test_the_gate_searches_the_page_for_leaks(mini):
    archive = make_zip({"mini/handout.html": web_page(mini, solved=True).encode()})
    leaks = find_leaks(archive, mini, b"the secret of a made-up course")
    assert len(leaks) == 3  # two exercises and one question


@pytest.mark.parametrize(
    ("markdown", "shown", "absent"),
    [
        ("Hence\n$$\na\n+ b\n$$", 'display="block"', "<li>"),
        ("| a |\n|---|\n| $|x|$ |", "<td><bdi", "$"),
        ("`$x$` costs \\$5 or \\$6", "<code>$x$</code> costs $5 or $6", "<math"),
        ("    cost = '$x$'", "cost = '$x$'", "<math"),
        ("$\\mathbb R^d$", 'mathbb">R', "unread"),
        ("\\begin{align}a &= b\\end{align}", "<mtable", "unread"),
        ("<script>alert(1)</script><b onclick='x'>Hi</b>", "<b>Hi</b>", "alert"),
        ("![Map](https://example.org/a.png)", '<a href="https://example.org/a.png">', "<img"),
        ("![$x$](data/lost.png)", "Picture: data/lost.png", "<math"),
    ],
)
def test_markdown_is_shown_as_in_a_notebook_but_loads_nothing(markdown, shown, absent):
    html = as_html(markdown, {}, Typesetter())
    assert shown in html
    assert absent not in html


def test_a_macro_of_one_cell_holds_in_another():
    first = r"$\newcommand{\E}{\mathbb{E}} \newcommand{\mean}[1]{\E[#1]}$"
    shown = page_of("Means", [Block(first), Block(r"$\mean{X}$")], {})
    assert r">\mathbb{E}[X]</annotation>" in shown


@pytest.mark.full
def test_an_imported_assignment_has_a_page_with_no_hidden_test(draft, tmp_path):
    picture = text("# Doubling\n\n![A graph](attachment:graph.png) Return $2x$.")
    picture.attachments = {"graph.png": {"image/png": PNG}}
    answer = "def double(x):\n    ### BEGIN SOLUTION\n    return x + x\n    ### END SOLUTION"
    test = (
        "assert double(1) == 2\n### BEGIN HIDDEN TESTS\nassert double(4321)\n### END HIDDEN TESTS"
    )
    cells = [picture, answer_cell("a", answer), graded_cell("doubles", 2, test)]
    source = save(tmp_path / "ps1/one.ipynb", cells).parent
    page = web_page(import_assignment(find_course(draft.root), source, None).assignment)
    assert [part for part in (PNG, "<math", "doubles: 2 points") if part not in page] == []
    assert [part for part in ("4321", "x + x") if part in page] == []


@pytest.mark.full
def test_an_imported_assignment_has_the_macros_of_its_text_and_not_of_its_answers(draft, tmp_path):
    written = text(r"$\def\secret{42}$", **flags("why", 2, grade=True, solution=True))
    source = save(tmp_path / "ps1/one.ipynb", [text(r"$\def\R{\mathbb{R}}$"), written]).parent
    assignment = import_assignment(find_course(draft.root), source, None).assignment
    assert [each.macros for each in assignment.questions] == [r"\def\R{\mathbb{R}}"]


def test_a_model_answers_macros_are_not_handed_out(draft):
    draft.append("assignment.toml", QUESTION)
    draft.append("mini.py", ANSWERED.replace("add them up", r"$\def\secret{42}$"))
    assert draft.read().spec.macros == ""


@pytest.mark.full
def test_a_phone_shows_the_page_and_its_picture_from_the_one_file(mini, tmp_path):
    (tmp_path / "handout.html").write_text(web_page(mini), encoding="utf-8")
    with opened(tmp_path / "handout.html") as page:
        assert page.evaluate("document.images[0].naturalWidth") == 1
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
