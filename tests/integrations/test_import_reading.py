"""What `ltgrade import` makes of a source, what it lists, and what it refuses."""

import io
import json

import pytest
import tomllib
from hypothesis import given
from hypothesis import strategies as st
from importing import (
    PNG,
    Importer,
    answer_cell,
    code,
    flags,
    graded_cell,
    question,
    raw,
    save,
    text,
)

from autograder.course.imported.cell_markers import (
    ANSWER,
    HIDDEN,
    SHARED,
    STUB,
    Line,
    read_lines,
    version,
    write_lines,
)
from autograder.errors import UserError
from autograder.importing import folder as import_folder
from autograder.importing.import_assignment import find_sources
from autograder.importing.nbgrader import read_source
from autograder.importing.otter.cases import Case, share_points
from autograder.importing.otter.master import read_master

TEST = graded_cell("test", 1, "assert x == 1")


def stubs(draft):
    return "\n".join(c.stub for cells in draft.notebooks.values() for c in cells if not c.is_case)


def from_nbgrader(folder, *cells, config=None, **files):
    save(folder / "source/hw/hw.ipynb", [*cells, TEST])
    if config:
        (folder / "nbgrader_config.py").write_text(config)
    for name, content in files.items():
        (folder / "source/hw" / name.replace("_", ".")).write_text(content)
    return read_source(folder / "source/hw")


def from_otter(folder, *cells):
    return read_master(save(folder / "hw.ipynb", cells))


@pytest.mark.parametrize(
    "cell",
    [
        answer_cell("a", "x = SECRET"),
        answer_cell("a", "### BEGIN SOLUTION\nx = SECRET"),
        answer_cell("a", "### BEGIN SOLUTON\nx = SECRET\n### END SOLUTION"),
        answer_cell("a", "x = SECRET ### BEGIN SOLUTION\n### END SOLUTION"),
        code("# begin solution\nx = SECRET\n# end solution"),
        graded_cell("a", 1, "### BEGIN HIDDEN TEST\nassert SECRET\n### END HIDDEN TEST"),
        code("### BEGIN HIDDEN TESTS\nassert SECRET\n### END HIDDEN TESTS"),
        text("SECRET", **flags("a", 1, grade=True, solution=True)),
        text(
            "=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ===", **flags("a", 1, task=True)
        ),
    ],
)
def test_nbgrader_answers_stay_with_staff_marked_or_not(tmp_path, cell):
    draft = from_nbgrader(tmp_path, cell)
    assert "SECRET" not in stubs(draft)
    assert "SECRET" in write_lines(draft.notebooks["hw.ipynb"][0].lines)


@pytest.mark.parametrize(
    ("solution", "stub"),
    [
        ("x = SECRET # SOLUTION", "x = ..."),
        ("a, b['k'] = SECRET #SOLUTION", "a, b['k'] = ..."),
        ("def f(x):\n    return x == SECRET # SOLUTION", "def f(x):\n    ..."),
        ("plot(x, colour=SECRET) # SOLUTION", "..."),
        ("given = 1\nx = SECRET # SOLUTION NO PROMPT", "given = 1"),
        ("given = 1\nseed(SECRET) # SEED", "given = 1"),
        ("if 1:\n    # BEGIN SOLUTION\n    SECRET\n    # END SOLUTION", "if 1:\n    ..."),
        (
            "# BEGIN SOLUTION NO PROMPT\nSECRET\n# END SOLUTION\n"
            "''' # BEGIN PROMPT\nx = [...]\n''' # END PROMPT",
            "x = [...]",
        ),
        ("x = SECRET", "..."),
        ("x = SECRET[..., 0]", "..."),
        ("x = 1 # SOLUTION\ny = SECRET  # Solution", "x = ...\ny = ..."),
        ("x = 1 # SOLUTION\nSECRET # IGNORE", "x = ..."),
    ],
)
def test_the_stub_of_an_otter_solution(tmp_path, solution, stub):
    draft = from_otter(tmp_path, *question("name: q", [code(solution)], code("x", shows="1")))
    assert draft.notebooks["hw.ipynb"][1].stub == stub


def test_the_course_chooses_its_markers_and_its_stub(tmp_path):
    config = (
        "import os\nc.ClearSolutions.begin_solution_delimeter = 'ANFANG'\n"
        "c.ClearSolutions.end_solution_delimeter = 'ENDE'\n"
        "c.ClearSolutions.code_stub = dict(python='pass  # Hier')\n"
        "c.Execute.timeout = int(os.environ['LIMIT'])\nc.IgnorePattern.enabled = True\n"
    )
    cell = answer_cell("a", "def f():\n    # ANFANG\n    return 1\n    # ENDE")
    draft = from_nbgrader(tmp_path, cell, config=config)
    assert draft.notebooks["hw.ipynb"][0].stub == "def f():\n    pass  # Hier"
    assert [remark.split(" is ")[0] for remark in draft.remarks] == [
        "nbgrader_config.py, line 5: Execute.timeout",
        "nbgrader_config.py, line 6: IgnorePattern.enabled",
    ]


@pytest.mark.parametrize(
    "config",
    [
        "c.CourseDirectory.ignore.append('key.*')",
        "c.CourseDirectory.ignore.extend(['key.*'])",
        "c.CourseDirectory.ignore = ['key.*']\nc.CourseDirectory.ignore += ['*.log']",
        "c.CourseDirectory.ignore = ('key.*',)",
        "if True:\n    c.CourseDirectory.ignore = []\nc.CourseDirectory.ignore = ['key.*']",
    ],
)
def test_a_file_that_the_course_ignores_stays_behind(tmp_path, config):
    draft = from_nbgrader(tmp_path, config=config, key_txt="B, C", notes_txt="Enjoy.")
    assert list(draft.files) == ["notes.txt"]
    assert draft.remarks == []


@pytest.mark.parametrize(
    "config", ["c.ClearSolutions.code_stub = None", "c.ClearSolutions.code_stub.update(STUBS)"]
)
def test_a_setting_that_cannot_be_read_is_listed(tmp_path, config):
    (remark,) = from_nbgrader(tmp_path, config=config).remarks
    assert remark.startswith("nbgrader_config.py, line 1: ClearSolutions.code_stub is")


def test_a_fault_in_otters_config_file_is_blamed_on_that_file(tmp_path):
    (tmp_path / "course.yml").write_text("tests:\n\tok_format: false\n")
    with pytest.raises(UserError, match=r"course\.yml: its YAML cannot be read.*line 2.*that file"):
        from_otter(tmp_path, raw("# ASSIGNMENT CONFIG\nconfig_file: course.yml"))


@pytest.fixture
def shared(tmp_path):
    """A folder outside the source, for links to point at."""
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared/heights.csv").write_text("1.62")
    return tmp_path / "shared"


def test_a_linked_folder_comes_over_from_nbgrader(tmp_path, shared):
    (tmp_path / "source/hw").mkdir(parents=True)
    (tmp_path / "source/hw/data").symlink_to(shared)
    assert from_nbgrader(tmp_path).files == {"data/heights.csv": b"1.62"}


@pytest.mark.parametrize("named", ["old", "old/source/hw"])
def test_an_assignment_whose_folder_is_a_link_keeps_the_courses_settings(tmp_path, shared, named):
    (tmp_path / "old/source").mkdir(parents=True)
    (tmp_path / "old/source/hw").symlink_to(shared)
    (tmp_path / "old/nbgrader_config.py").write_text("c.Execute.timeout = 7")
    save(shared / "hw.ipynb", [TEST])
    (source,) = find_sources(tmp_path / named)
    assert read_source(source).cpu_seconds == 7


def test_what_otter_lists_keeps_the_name_of_its_link(tmp_path, shared):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/data").symlink_to(shared)
    (tmp_path / "old/one.csv").symlink_to(shared / "heights.csv")
    draft = from_otter(tmp_path / "old", raw("# ASSIGNMENT CONFIG\nfiles: [data, one.csv]"))
    assert draft.files == {"data/heights.csv": b"1.62", "one.csv": b"1.62"}


def test_a_file_with_an_answer_is_kept_from_students(tmp_path):
    export = "<span>x</span> = <b>sum</b>(range(2)) * 1 + 0"
    answer = answer_cell("a", "x = sum(range(2)) * 1 + 0")
    draft = from_nbgrader(tmp_path, answer, hw_html=export, hw_pdf="%PDF", notes_txt="Enjoy.")
    import_folder.settle_files(draft)
    assert (list(draft.files), list(draft.hidden_files)) == (["notes.txt"], ["hw.html", "hw.pdf"])


def pdf(words):
    from matplotlib.figure import Figure

    figure = Figure()
    figure.text(0, 0.5, words)
    figure.savefig(saved := io.BytesIO(), format="pdf")
    return saved.getvalue()


@pytest.mark.parametrize(("name", "printed"), [("week.pdf", pdf), ("week.html", str.encode)])
@pytest.mark.parametrize(
    ("words", "is_held_back"),
    [
        ("1 low = min(range(2))\n2 x = low + max(range(2))", True),
        ("low = min(range(2))\nPage 1\nx = low + max(range(2))", True),
        ("Start with low = min(range(2)), as in the lecture.", False),  # under half of it
    ],
)
def test_a_printed_answer_is_found_between_line_numbers_and_pages(
    tmp_path, name, printed, words, is_held_back
):
    answer = "low = min(range(2))  # the least\nx = low + max(range(2))"
    draft = from_nbgrader(tmp_path, answer_cell("a", answer))
    draft.files = {name: printed(words)}
    import_folder.settle_files(draft)
    assert (name in draft.hidden_files) is is_held_back


def test_a_pdf_is_kept_from_students_if_it_has_an_answer_or_cannot_be_searched(tmp_path):
    answer = "x = sum(range(2)) * 1 + 0"
    draft = from_nbgrader(tmp_path, text("See [this](plot.pdf)."), answer_cell("a", answer))
    contents = {"key.pdf": answer, "notes.pdf": "Enjoy.", "plot.pdf": "", "scan.pdf": ""}
    draft.files = {name: pdf(words) for name, words in contents.items()}
    import_folder.settle_files(draft)
    assert list(draft.hidden_files) == ["key.pdf", "scan.pdf"]


def test_a_solved_notebook_and_the_hidden_tests_module_are_kept_from_students(tmp_path):
    save(tmp_path / "source/hw/hw solutions.ipynb", [code("x = 1")])
    save(tmp_path / "source/hw/lecture.ipynb", [code("y = 2")])
    hidden = graded_cell("h", 1, "### BEGIN HIDDEN TESTS\nimport checks\n### END HIDDEN TESTS")
    draft = from_nbgrader(tmp_path, answer_cell("a", "x = 1"), hidden, checks_py="")
    import_folder.settle_files(draft)
    assert list(draft.notebooks) == ["hw.ipynb", "lecture.ipynb"]
    assert sorted(draft.hidden_files) == ["checks.py", "hw solutions.ipynb"]


def test_otter_text_and_tests_that_only_look_marked(tmp_path):
    test = code('""" # BEGIN TEST CONFIG\npoints: 1\n""" # END TEST CONFIG\n# HIDDEN\nSECRET')
    draft = from_otter(tmp_path, *question("name: q", [], test), text("Why?\n**SOLUTION:** SECRET"))
    assert [cell.stub for cell in draft.notebooks["hw.ipynb"][1:]][1:] == ["Why?"]
    assert not any("SECRET" in cell.stub for cell in draft.notebooks["hw.ipynb"])


@pytest.mark.full
def test_a_picture_in_an_answer_is_kept_from_students(tmp_path):
    source = (
        "![](attachment:given.png)\n### BEGIN SOLUTION\n![](attachment:proof.png)\n### END SOLUTION"
    )
    cell = text(source, **flags("why", 1, grade=True, solution=True))
    cell.attachments = {name: {"image/png": PNG} for name in ("given.png", "proof.png")}
    office = Importer(tmp_path)
    office.bring(save(tmp_path / "old/hw.ipynb", [cell]))
    office.run("release", "hw")
    cells = json.loads((office.handout / "hw.ipynb").read_text())["cells"]
    assert [name for cell in cells for name in cell.get("attachments", ())] == ["given.png"]


OLD_FORMAT = [
    text("Set x.\n\n```\nBEGIN QUESTION\nname: q\npoints: 2\n```"),
    code("x = 1 # SOLUTION"),
    code("## Test ##\nx", shows="1"),
    code("# HIDDEN TEST\n-x", shows="-1"),
    text("Why?\n\n```\nBEGIN QUESTION\nname: why\npoints: 1\nmanual: true\n```"),
    text("**SOLUTION:** Because."),
]
PRESENT_FORMAT = [
    *question(
        "name: q\npoints: 2",
        [code("x = 1 # SOLUTION")],
        code("x", shows="1"),
        code("# HIDDEN\n-x", shows="-1"),
        prompt="Set x.",
    ),
    *question(
        "name: why\npoints: 1\nmanual: true", [text("**SOLUTION:** Because.")], prompt="Why?"
    ),
]
FENCED = [text(f"```otter\n{c.source}\n```") if c.cell_type == "raw" else c for c in PRESENT_FORMAT]


@pytest.mark.parametrize("cells", [OLD_FORMAT, FENCED])
def test_each_of_otters_formats_gives_the_same_cells(tmp_path, cells):
    ours, usual = (
        from_otter(tmp_path, *each).notebooks["hw.ipynb"] for each in (cells, PRESENT_FORMAT)
    )
    assert [(cell.lines, cell.role) for cell in ours] == [(cell.lines, cell.role) for cell in usual]
    assert [cell.role.points for cell in ours if cell.is_case] == [1, 1]


def test_names_become_columns(tmp_path):
    cells = [graded_cell(name, 1, "pass") for name in ("cell-9f", "1a", "score", "cell_9f")]
    names = [item.name for item in from_nbgrader(tmp_path, *cells).items]
    assert names == ["cell_9f", "q1a", "hw_score", "hw_cell_9f", "test"]


@pytest.mark.parametrize(
    ("total", "own", "shares"),
    [
        (None, [None, None], [0.5, 0.5]),
        (None, [2, None], [2, 0]),
        (None, [0, None], [0, 1]),
        (4, [1, None, None], [1, 1.5, 1.5]),
        ([1, 3], [None, None], [1, 3]),
        ({"each": 2}, [None, None], [2, 2]),
    ],
)
def test_how_otter_shares_points(total, own, shares):
    assert share_points(total, [Case(1, "", False, {"points": each}) for each in own]) == shares


@pytest.mark.full
def test_what_does_not_come_over_is_listed_and_keeps_its_points(tmp_path):
    office = Importer(tmp_path)
    cells = [
        code("import no_such_package"),
        answer_cell("a", "x = 1"),
        TEST,
        graded_cell("process", 2, "import subprocess\nsubprocess.run(['true'], check=True)"),
        graded_cell("generated", 4, "### AUTOTEST x"),
        code("!wget data.csv"),
        text("![](missing.png)"),
    ]
    said = office.bring(save(tmp_path / "old/hw.ipynb", cells))
    listed = (office.solution / "not_imported.md").read_text()
    for remark in (
        "cell 1: it imports no_such_package",
        "cell 4: process is marked by hand",
        "cell 5: generated is marked by hand",
        "cell 6: the grader does not run `!wget data.csv`",
        "cell 7: it links to missing.png",
    ):
        assert f"hw.ipynb, {remark}" in said
        assert f"hw.ipynb, {remark}" in listed
    manifest = tomllib.loads((office.solution / "assignment.toml").read_text())
    assert [(q["name"], q["points"]) for q in manifest["questions"]] == [
        ("process", 2),
        ("generated", 4),
    ]
    assert "hw: ok. 1 exercise, 1 point" in office.run("verify", "hw")


def test_a_whole_course_is_found(tmp_path):
    for name in ("source/ps1/a", "source/ps2/b", "release/ps1/a"):
        save(tmp_path / f"{name}.ipynb", [TEST])
    save(tmp_path / "source/header.ipynb", [text("Name:")])
    expected = [tmp_path / "source/ps1", tmp_path / "source/ps2"]
    assert find_sources(tmp_path) == find_sources(tmp_path / "source") == expected


RELEASED = code("raise NotImplementedError()", **flags("a", solution=True, checksum="0"))


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([code("x = 1")], "has neither nbgrader's graded cells nor otter's"),
        ([RELEASED, TEST], "is the students' version"),
        ([TEST, graded_cell("test", 1, "pass")], "cell 2: an earlier cell has the id test"),
        ([graded_cell("test", "many", "pass")], "cell 1: give it a number of points"),
        ([raw("# BEGIN QUESTION\nname: q")], "cell 1: this question never ends"),
        ([raw("# BEGIN QUESTION\npoints: 1")], "cell 1: this question has no name"),
        ([raw("# BEGIN QUESTION\nname: [")], "cell 1: its YAML cannot be read"),
        ([raw("# BEGIN TESTS")], "cell 1: # BEGIN TESTS is out of place"),
        ([raw("# ASSIGNMENT CONFIG\nconfig_file: gone.yml")], "gone.yml, is missing"),
        ([raw("# ASSIGNMENT CONFIG")], "has no question"),
        (question("name: q\npoints: many", [], code("1")), "points must be a number"),
        (question("name: q\npoints: {each: null}", [], code("1")), "cell 1: points must be"),
        (question("name: q\npoints: .inf", [], code("1")), "cell 1: points must be"),
        (
            [text("```\nBEGIN ASSIGNMENT\n```"), code("# HIDDEN TEST\n1")],
            "cell 2: # BEGIN TESTS is",
        ),
    ],
)
def test_a_source_that_is_refused_leaves_nothing(tmp_path, cells, message):
    office = Importer(tmp_path)
    assert message in office.bring(save(tmp_path / "old/hw.ipynb", cells), status=1)
    assert list(office.solution.parent.iterdir()) == []


def test_an_assignment_is_never_replaced(tmp_path):
    office = Importer(tmp_path)
    kept = office.write("solutions/hw/notes.md", "Mine.")
    assert "already exists" in office.bring(save(tmp_path / "hw.ipynb", [TEST]), status=1)
    assert kept.read_text() == "Mine."


@pytest.mark.parametrize("content", [b"", b"{", b"[]", b'{"nbformat": 4}', b"\xff\x00PK"])
def test_a_damaged_notebook(tmp_path, content):
    (tmp_path / "hw.ipynb").write_bytes(content)
    with pytest.raises(UserError, match="is not a whole notebook"):
        find_sources(tmp_path)


LINES = st.lists(
    st.builds(
        Line, st.text("ab #\t'", max_size=6), st.sampled_from([SHARED, ANSWER, STUB, HIDDEN])
    ),
    min_size=1,
)


@given(LINES)
def test_each_version_of_a_cell_survives_being_written(lines):
    again = read_lines(write_lines(lines), "placeholder")
    for roles in ((SHARED, ANSWER), (SHARED, STUB), (SHARED, STUB, HIDDEN)):
        assert version(again, *roles) == version(lines, *roles)


def test_outputs_that_were_recorded_under_another_numpy_still_pass(tmp_path):
    office = Importer(tmp_path)
    solution = code("import numpy as np\nx = np.float64(0.5) # SOLUTION")
    tests = [code("x > 0", shows="True"), code("[x, np.int64(2)]", shows="[0.5, 2]")]
    tests.append(code("float(x)", shows="np.float64(0.5)"))
    cells = [raw("# ASSIGNMENT CONFIG\ngenerate: true")]
    cells += question("name: q\npoints: 3", [solution], *tests)
    assert "by hand" not in office.bring(save(tmp_path / "old/hw.ipynb", cells))
    for student, value in (("ada", "np.float64(0.5)"), ("ben", "np.float64(0.25)")):
        save(office.inbox / f"{student}.ipynb", [code(f"import numpy as np\nx = {value}")])
    office.grade()
    assert {key: row["score"] for key, row in office.table().items()} == {"ada": "3", "ben": "1"}


def test_a_failure_is_explained_by_a_run_with_the_staffs_files(tmp_path):
    office = Importer(tmp_path)
    cells = [
        code("n = __import__('solu' 'tions').N"),
        answer_cell("a", "x = 1"),
        graded_cell("old", 1, "assert n == 6"),
    ]
    source = save(tmp_path / "old/hw.ipynb", cells).parent
    (source / "solutions.py").write_text("N = 7\n")
    said = office.bring(source)
    assert "solutions.py: it may hold an answer" in said
    assert "AssertionError" in said
    assert "No module named" not in said
