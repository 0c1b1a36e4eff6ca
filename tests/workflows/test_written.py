"""Written questions, from the TA's script through `submit` to the marks on the feedback page."""

import base64
import io
import json
import shutil
import zipfile

import nbformat
import pytest
from browser import opened
from office import MINICOURSE, WORK, Office
from PIL import Image
from serving import pdf

from autograder.course import find_course
from autograder.course.handout.contents import handout_files
from autograder.files import write_file
from autograder.handed_in.written import PROMPT

QUESTION = """
[[questions]]
name = "why"
title = "Why it works"
points = 3
rubric = [
    { id = "linear", points = 2, text = "Uses linearity." },
    { id = "end", points = 1, text = "Concludes." },
    { id = "slip", points = -0.5, text = "Has a slip." },
]
"""
CELL = """
# %% [markdown]
# ## Why it works
# ### BEGIN SOLUTION
# Expectation is linear, whatever the dependence.
# ### END SOLUTION
# Be brief.
"""
ANSWER = r"""By linearity, $\sum_i \frac{x_i}{n} < \infty$ and
$$\begin{aligned} a &= b \\ &\le c \end{aligned}$$
![pasted](attachment:image.png) ![beside](sketch.png) ![far](https://example.invalid/a.png)
<script>document.title = "run"</script> $\text{<img src=x onerror=alert(1)>}$
$\href{javascript:1}{x}$ [link](javascript:alert(1)) $\frac{$"""


def png():
    Image.new("RGB", (60, 20), "teal").save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def unzip_handout(office, name, folder):
    for path, content in handout_files(find_course(office.root).assignment(name)).items():
        write_file(folder / path, content)
    return folder


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Ada codes in the script and writes in the notebook. Ben has a PDF, and Cy no answer."""
    office = Office(shutil.copytree(MINICOURSE, tmp_path_factory.mktemp("written") / "course"))
    office.append("assignment.toml", QUESTION)
    office.append("mini.py", CELL)
    office.said = {}
    for student in WORK:
        home = unzip_handout(office, "mini", office.root.parent / student)
        (home / "mini.py").write_bytes(WORK[student])
        (home / "diary.pdf").write_bytes(pdf("private"))
        if student == "ada":
            node = nbformat.read(home / "mini.ipynb", 4)
            (cell,) = (cell for cell in node.cells if PROMPT in cell.source)
            cell.source = cell.source.replace(PROMPT, ANSWER)
            cell.attachments = {"image.png": {"image/png": base64.b64encode(png()).decode()}}
            nbformat.write(node, home / "mini.ipynb")
            (home / "sketch.png").write_bytes(png())
        if student == "ben":
            (home / "Ben why.pdf").write_bytes(pdf("ben"))
        office.said[student] = office.run("submit", cwd=home)
        office.write(f"inbox/{student}.zip", (home / "mini-submission.zip").read_bytes())
    office.grade()
    return office


@pytest.fixture
def office(graded, tmp_path):
    return Office(shutil.copytree(graded.root, tmp_path / "course"))


def test_the_handout_has_a_place_and_neither_the_answer_nor_the_rubric(graded):
    assignment = find_course(graded.root).assignment("mini")
    files = handout_files(assignment)
    solved = handout_files(assignment, solved=True)
    texts = ["".join(cell["source"]) for cell in json.loads(files["mini.ipynb"])["cells"]]
    assert texts[-5:-2] == [
        "## Why it works",
        f"### Your answer: Why it works\n\n{PROMPT}",
        "Be brief.",
    ]
    for secret in (b"whatever the dependence", b"Uses linearity"):
        assert secret not in b"".join(files.values())
    assert b"whatever the dependence" in solved["mini.ipynb"]


def test_the_gate_sees_a_model_answer_in_the_handout(office):
    office.append("mini.py", "# Expectation is linear, whatever the dependence.\n")
    assert "would give away the answer at mini.py" in office.run("verify", "mini", status=1)


def test_submit_packs_the_answers_and_warns_of_a_missing_one(graded):
    packed = {}
    for student, said in graded.said.items():
        with zipfile.ZipFile(graded.inbox / f"{student}.zip") as archive:
            packed[student] = sorted(set(archive.namelist()) - {"ltgrade-submission.json"})
        assert ("the written question why has no answer" in said) == (student == "cy")
        row = graded.rows()[student]
        assert f"Checksum: {row['checksum']}." in said and not row["flags"]
    assert packed == {
        "ada": ["mini.ipynb", "mini.py", "sketch.png"],
        "ben": ["Ben why.pdf", "mini.py"],
        "cy": ["mini.py"],
    }


def test_the_page_shows_the_answer_and_runs_none_of_it(graded):
    with opened(graded.folder / "feedback/ada.html") as page:
        answer = page.locator(".answer .text")
        assert answer.locator("mfrac").count() == 1 and answer.locator("mtr").count() == 2
        widths = answer.locator("img").evaluate_all("all => all.map(each => each.naturalWidth)")
        assert widths == [60, 60]
        assert answer.locator("script, a, [href], [onerror]").count() == 0
        assert "<script>" in answer.inner_text() and "Be brief" not in answer.inner_text()
    assert base64.b64encode(pdf("ben")).decode() in graded.page("ben")
    assert "No answer was found" in graded.page("cy")
    assert not any("Not used" in graded.page(student) for student in WORK)


def test_a_later_pdf_reaches_the_page(office):
    office.write("later/cy/mini.py", WORK["cy"])
    office.write("later/cy/why.pdf", pdf("cy"))
    office.grade("later")
    assert base64.b64encode(pdf("cy")).decode() in office.page("cy")


@pytest.mark.parametrize(
    "sheet",
    [
        'student,item,rubric\nada,why,"linear, End"\nben,why,linear;slip\ncy,why,none\n',
        "student,item,points,rubric\nada,why,3,linear+end\nben,why,,slip linear\ncy,why,0,\n",
        "student,why\nada,linear end\nben,linear slip\ncy,slip\n",
        "student,why,why rubric\nada,3,\nben,1.5,linear slip\ncy,,none\n",
    ],
)
def test_a_sheet_of_rubric_items(office, sheet):
    office.run("mark", "mini", "--sheet", office.write("marks.csv", sheet))
    assert office.column("why") == {"ada": "3", "ben": "1.5", "cy": "0"}
    assert office.column("final") == {"ada": "13", "ben": "7.5", "cy": "4"}
    page = " ".join(office.page("ben").split())
    for text, given in (
        ("Uses linearity.", "+2"),
        ("Concludes.", "Not given"),
        ("Has a slip.", "-0.5"),
    ):
        assert f'{text}</span><span class="number">{given}<' in page


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ada,why,,lineer", "Did you mean linear?"),
        ("ada,why,,none end", "no item 'none'"),
        ("ada,why,3,linear", "give 2 points, not 3"),
        ("ada,why,,2", "not items of a rubric"),
        ("ada,area,,linear", "'linear'"),
    ],
)
def test_a_doubtful_line_refuses_the_sheet(office, line, message):
    sheet = office.write("marks.csv", f"student,item,points,rubric\nben,why,,end\n{line}\n")
    assert message in office.run("mark", "mini", "--sheet", sheet, status=1)
    assert set(office.column("why").values()) == {""}


def test_the_manifest_seeds_the_rubric_and_the_gradebook_then_owns_it(office):
    office.edit("assignment.toml", '"linear", points = 2', '"linear", points = 1.5')
    assert "no effect" not in office.grade()
    office.run("mark", "mini", "ada", "why", "linear")
    office.edit("assignment.toml", '"linear", points = 1.5', '"linear", points = 1')
    assert "The rubric of why is in use" in office.grade()
    assert office.column("why")["ada"] == "1.5"

    assert "ada: final 11.5 -> 11" in office.run("rubric", "mini", "why", "linear", "--points", 1)
    assert "no effect" not in office.grade()
    assert "linear (1): Uses linearity." in office.run("rubric", "mini")
    assert "everyone: rubric of why: linear = 1" in office.run("history", "mini")
    assert "ada: final 11 -> 11.5" in office.run("undo", "mini", 2)
    assert "--points and --text" in office.run("rubric", "mini", "why", "new", status=1)


def test_a_rubric_of_deductions_starts_from_the_full_points(office):
    for item in ("linear", "end"):
        office.run("rubric", "mini", "why", item, "--points", -2)
    for student, items in (("ada", "none"), ("ben", "slip"), ("cy", "linear,end")):
        office.run("mark", "mini", student, "why", items)
    assert office.column("why") == {"ada": "3", "ben": "2.5", "cy": "0"}


@pytest.mark.full
def test_an_assignment_of_written_questions_alone(office, tmp_path):
    office.run("new", "essay", "--kind", "written")
    office.run("release", "essay")
    home = unzip_handout(office, "essay", tmp_path / "home")
    assert "no answer to pack" in office.run("submit", cwd=home, status=1)
    (home / "unbiased.pdf").write_bytes(pdf("ada"))
    said = office.run("submit", cwd=home)
    office.write("essays/ada.zip", (home / "essay-submission.zip").read_bytes())
    office.write("essays/ben.py", (home / "essay.py").read_text().replace(PROMPT, "It is so."))
    office.run("grade", "essay", "essays", "--jobs", 1)
    office.run("mark", "essay", "ada", "unbiased", "linear")
    ada, ben = office.rows("essay").values()
    assert [(row["status"], row["final"], row["flags"]) for row in (ada, ben)] == [
        ("graded", "2", ""),
        ("graded", "0", ""),
    ]
    assert f"Checksum: {ada['checksum']}." in said
    assert "It is so." in (office.out / "essay/feedback/ben.html").read_text()
