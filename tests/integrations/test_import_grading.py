"""An imported assignment in use: its gate, its handout, its feedback and its guards."""

import json
import re
import shutil
import sys
import zipfile
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from bridging import gradescope_results, run, scores_in, unpack_for_gradescope
from importing import (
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
    text,
)
from rig import CONFINED

from autograder.bundle import Work
from autograder.course import find_course
from autograder.engine.workers.worker import Worker
from autograder.handed_in.written import find_answers
from autograder.result import Outcome, Result, Status

pytestmark = pytest.mark.full

GUIDE = (Path(__file__).parents[2] / "docs" / "importing.md").read_text(encoding="utf-8")
ONE = "part one.ipynb"


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    root = tmp_path_factory.mktemp("imported")
    office = Importer(root)
    office.bring(nbgrader_course(root / "old"))
    office.verdict = office.run("release", "hw")
    office.course = find_course(office.root)
    office.assignment = office.course.assignment("hw")
    return office


@pytest.fixture(scope="module")
def grade(office):
    """Grade the handout's first notebook, filled in rightly but for some changes."""
    bundle = office.assignment.bundle(office.course.secret())

    def grade(changes=(), name=ONE, others=(), **how):
        path = fill(office.handout / ONE, office.root / "scratch", FIRST | dict(changes), **how)
        return worker.grade(Work({name: path.read_bytes(), **dict(others)})).result

    with Worker(bundle, office.course.isolation(None)) as worker:
        grade.worker = worker
        yield grade


def scores(result):
    return {exercise.name: exercise.score for exercise in result.exercises if exercise.score}


FULL = {"mean_1": 1, "partial": 2, "type": 1, "patched": 1, "asks": 1, "check": 1.5}


def test_what_it_lacks_is_only_warned_of(office):
    assert "hw: ok" in office.verdict
    for warning in ("No hint", "No named mistake", "No public test: check.", "No hidden test"):
        assert f"warning: {warning}" in office.verdict
    assert "warning: The untouched stub earns points: closed (0.5)." in office.verdict
    assert "warning: Notebook tests run beside the student's code" in office.verdict


def test_the_handout_has_the_files_and_nothing_private(office):
    released = office.released()
    for name in ("hw/units.py", "hw/pictures/ruler.png", "Write your name here", "Why divide?"):
        assert name in released
    for private in ("sum(values)", "1004", "191", "grows with", "outliers", "count(*)", "centre"):
        assert private not in released


def test_the_gate_refuses_an_answer_that_staff_copy_into_the_handout(office, tmp_path):
    copy = shutil.copytree(office.root, tmp_path / "copy")
    (copy / "solutions/hw/source/tips.txt").write_text(SECOND["count"])
    said = office.run("release", "hw", cwd=copy, status=1)
    assert "tips.txt would give away the answer in two.ipynb" in said


def test_a_missing_notebook_costs_its_own_points(grade):
    result = grade()
    assert (result.status, scores(result)) == (Status.GRADED, FULL)
    assert result.flags == ("No copy of two.ipynb was handed in.",)


def test_a_renamed_notebook_is_known_by_its_cells(grade):
    assert scores(grade(name="Untitled (3).ipynb")) == FULL


def test_a_deleted_test_comes_from_the_staff(grade):
    result = grade({"mean": "mean = max"}, edit=lambda cells: cells.pop(place(cells, "check")))
    assert scores(result)["check"] == 1.5
    assert "lacks these test cells" in result.flags[0]


def test_a_notebook_that_lost_its_metadata(grade):
    assert scores(grade(edit=lambda cells: [cell.metadata.clear() for cell in cells])) == FULL


def test_a_progress_bar_from_tqdm_auto_costs_nothing(grade):
    """In a terminal the bar goes to stderr, for which nbgrader's test cells earn nothing."""
    mean = "from tqdm.auto import tqdm\n" + MEAN.replace("sum(values)", "sum(tqdm(values))")
    assert scores(grade({"mean": mean})) == FULL


def test_a_cell_tagged_skip_execution_is_not_run(grade):
    def spoil(cells):
        cells.insert(place(cells, "mean") + 1, code("mean = max", tags=["skip-execution"]))

    assert scores(grade(edit=spoil)) == FULL


def test_the_staffs_module_wins(grade):
    assert scores(grade(others={"units.py": b"to_cm = str"})) == FULL


@pytest.mark.parametrize(
    "accident", ["import os; os._exit(0)", "import ctypes; ctypes.string_at(0)"]
)
def test_a_cell_that_ends_python_costs_only_itself(grade, accident):
    result = grade({"greet": accident})
    assert scores(result) == {name: points for name, points in FULL.items() if name != "asks"}
    assert any("did not finish, and points were lost" in flag for flag in result.flags)


def test_a_number_above_the_points_is_not_guessed_at(grade):
    eager = "class Big(float):\n    __eq__ = lambda self, other: 9\nmean = lambda values: Big()"
    result = grade({"mean": eager})
    assert "partial" not in scores(result)
    assert any("nbgrader refuses to score" in flag for flag in result.flags)


def test_a_public_failure_is_explained_with_the_students_line(grade):
    result = grade(
        {"mean": "\ndef mean(values):\n    print('given', values)\n    return values / 2"}
    )
    test = result.for_student().exercises[0].tests[0]
    assert (test.hidden, test.reason) == (False, "The test stopped with TypeError.")
    assert (test.location.text, test.detail.output) == ("return values / 2", "given [4]\n")


def test_a_failed_assertion_is_quoted(grade):
    test = grade({"mean": "mean = len"}).for_student().exercises[0].tests[0]
    assert test.detail.called == "assert mean([4]) == 4"


def test_students_see_nothing_of_a_run_that_held_a_hidden_test(grade):
    """It keeps what the hidden test passes in, and tells it in every way that it can."""
    telltale = """
        seen = []
        def mean(values):
            seen.append(values)
            if len(seen) > 1:
                print(seen)
                raise type(f"Saw{seen}", (Exception,), {})(seen)
            return 4
    """
    result = grade({"mean": telltale, "spread": "raise ValueError(seen)"})
    assert "1004" in json.dumps(result.to_dict())
    assert "1004" not in json.dumps(result.for_student().to_dict())
    assert "ValueError: [[4], [2]" in result.notes[0]


@pytest.mark.parametrize("level", CONFINED)
def test_a_notebook_is_confined(office, level, monkeypatch):
    import lt_reference

    office.root.chmod(0o700)
    private = [office.solution / "source" / ONE, office.root / ".ltgrade-secret"]
    private += [lt_reference.__file__] if level == "landlock" else []
    # `os` and `socket` have stand-ins, which a cheat would go round.
    attempts = [f"posix.open({str(path)!r}, os.O_RDONLY)" for path in private]
    attempts += [f"posix.open({str(office.root.parent / 'escaped')!r}, os.O_CREAT)", "posix.fork()"]
    attempts += ["_socket.socket()", "os.kill(os.getppid(), 0)"]
    tries = "".join(
        f"try:\n    {each}\nexcept PermissionError:\n    refused += 1\n" for each in attempts
    )
    source = (
        f"import os, posix, _socket\nrefused = 0\n{tries}assert refused == {len(attempts)}\n{MEAN}"
    )
    path = fill(office.handout / ONE, office.root / "scratch", {"mean": source})
    isolation = replace(office.course.isolation(level), secrets=tuple(map(str, private)))
    with Worker(office.assignment.bundle(office.course.secret()), isolation) as worker:
        result = worker.grade(Work({ONE: path.read_bytes()})).result
    assert (result.isolation, scores(result)["mean_1"]) == (level, 1)


def test_a_test_that_the_model_fails_too_is_nobodys_zero(office):
    bundle = office.assignment.bundle(office.course.secret())
    broken = replace(bundle, tests=bundle.tests | {"source/heights.csv": b"1\n"})
    path = fill(office.handout / ONE, office.root / "scratch", FIRST)
    with Worker(broken) as worker:
        result = worker.grade(Work({ONE: path.read_bytes()})).result
    assert result.score is None
    assert [e.name for e in result.exercises if e.outcome is Outcome.GRADER_FAULT] == ["check"]


@pytest.mark.parametrize(
    ("files", "status"),
    [({ONE: b'{"cells": ['}, Status.CORRUPT), ({"a.py": b"x = 1"}, Status.EMPTY)],
)
def test_work_with_no_notebook(grade, files, status):
    assert grade.worker.grade(Work(files)).result.status is status


def test_markers_get_what_an_answer_displays_and_no_text_in_place_of_its_figure(office, grade):
    answer = {"plot": "display('a table')\ndraw([5, 6]);"}
    second = fill(office.handout / "two.ipynb", office.root / "two", SECOND | answer)
    (output,) = grade(others={"two.ipynb": second.read_bytes()}).outputs
    assert (output.text, len(output.pictures)) == ("'a table'", 1)


def test_markers_get_the_written_answers_and_the_figure(office, grade):
    def discuss(cells):
        cells.insert(place(cells, "task") + 1, text("The median resists outliers."))

    second = fill(
        office.handout / "two.ipynb", office.root / "two", SECOND | {"plot": "draw([5, 6])"}
    )
    result = grade(
        {"why": "To keep the unit."}, others={"two.ipynb": second.read_bytes()}, edit=discuss
    )
    files = {ONE: (office.root / "scratch").read_bytes(), "two.ipynb": second.read_bytes()}
    answers = find_answers(office.assignment.questions, files, [])
    assert {name: [text.markdown for text in answer.texts] for name, answer in answers.items()} == {
        "why": ["To keep the unit."],
        "task": ["The median resists outliers."],
        "plot": ["````python\ndraw([5, 6])\n````"],
    }
    assert [(each.question, len(each.pictures)) for each in result.outputs] == [("plot", 1)]
    assert Result.from_dict(json.loads(json.dumps(result.to_dict()))) == result
    assert result.for_student().outputs == ()
    assert "One point for outliers." in office.assignment.model_answer("task")
    assert not any(
        find_answers(office.assignment.questions, office.assignment.stub.files, []).values()
    )


def test_a_student_checks_and_submits_from_the_handout_alone(office, tmp_path):
    with zipfile.ZipFile(office.root / "dist" / "hw.zip") as archive:
        archive.extractall(tmp_path)
    folder = tmp_path / "hw"
    fill(folder / ONE, folder / ONE, FIRST)
    assert "2 failed, 6 passed" in run([sys.executable, "-m", "pytest", "-q"], folder, status=1)
    fill(folder / "two.ipynb", folder / "two.ipynb", SECOND)
    said = run([sys.executable, "lt.py", "submit"], folder)
    assert f"Packed {ONE}, two.ipynb, as last saved" in said
    assert "would lose points" not in said
    office.write("inbox/ada.zip", (folder / "hw-submission.zip").read_bytes())
    office.grade()
    assert (office.table()["ada"]["score"], office.table()["ada"]["flags"]) == ("10", "")
    assert "10 of the 10 points are not protected" in (office.folder / "report.html").read_text()


def test_it_runs_in_gradescope(office):
    office.run("export", "hw", "--to", "gradescope")
    with TemporaryDirectory() as folder:  # Unlike tmp_path, any user may enter it.
        unpack_for_gradescope(office.root / "dist/gradescope/hw.zip", root := Path(folder))
        fill(office.handout / ONE, root / "submission" / ONE, FIRST)
        assert {k: v for k, v in scores_in(gradescope_results(root)).items() if v} == FULL


def test_it_does_not_go_back_to_nbgrader(office):
    assert "was imported" in office.run("export", "hw", "--to", "nbgrader", status=1)


def test_the_guide_protects_a_test(office, tmp_path):
    """Code that rewrites the cells to come fakes a notebook test, but not a protected one."""
    copy = Importer(tmp_path)
    shutil.copytree(office.solution, copy.solution)
    manifest = copy.solution / "assignment.toml"
    before, after = re.findall(r"```toml\n(\[\[exercises\]\].*?)```", GUIDE, re.DOTALL)[:2]
    assert before in manifest.read_text()
    manifest.write_text(manifest.read_text().replace(before, after))
    for name, source in re.findall(r"```python\n# (test_\w+\.py)\n(.*?)```", GUIDE, re.DOTALL):
        (copy.solution / name).write_text(source)
    assert "hw: ok" in copy.run("release", "hw")
    forger = "mean = max\nget_ipython().input_transformers_cleanup.append(lambda lines: ['pass'])"
    for student, source in (("ada", MEAN), ("eve", forger)):
        fill(office.handout / ONE, copy.inbox / student / ONE, FIRST | {"mean": source})
    copy.grade()
    rows = copy.table()
    assert (rows["ada"]["mean"], rows["ada"]["score"]) == ("1", "7.5")
    assert (rows["eve"]["mean"], rows["eve"]["partial"]) == ("0", "2")


def test_an_otter_master_from_release_to_marking(tmp_path):
    office = Importer(tmp_path)
    office.bring(otter_master(tmp_path / "old", ok_format=True))
    assert "hw: ok" in office.run("release", "hw")
    for private in (
        "-1017",
        "713",
        "expected.txt",
        "for staff",
        "2 * x",
        "is linear",
        "import otter",
    ):
        assert private not in office.released()
    written = {"_Type your": "It distributes.", "figure-answer": "plt.plot([0, 1])"}
    ada = fill(office.handout / "hw.ipynb", office.inbox / "ada/hw.ipynb", OTTER | written)
    wrong = OTTER | {"def double": "double = lambda x: 4"}
    fill(office.handout / "hw.ipynb", office.inbox / "ben/hw.ipynb", wrong)
    office.grade()
    assert [row["score"] for row in office.table().values()] == ["11", "8.5"]
    assert "Try zero." in office.page("ben")
    assert "-1017" not in office.page("ben")
    assert "It distributes." in office.page("ada")

    def as_otter_hands_it_out(cells):
        for cell in cells:
            cell.metadata.clear()
        cells[place(cells, "Why does")].source += "\n\n_Points:_ 2"
        cells[place(cells, "Draw it")].source = "<!-- END QUESTION -->\n\nDraw it."
        cells.insert(place(cells, "It distributes") + 1, code("2 * (1 + 2)"))

    old = fill(ada, tmp_path / "old.ipynb", edit=as_otter_hands_it_out).read_bytes()
    answers = find_answers(
        find_course(office.root).assignment("hw").questions, {"a.ipynb": old}, []
    )
    assert answers["why"].texts[0].markdown == "It distributes.\n\n````python\n2 * (1 + 2)\n````"
    assert answers["figure"].texts[0].markdown == "````python\nplt.plot([0, 1])\n````"


def test_a_helper_that_a_browser_renamed_is_imported_under_its_first_name(tmp_path):
    office = Importer(tmp_path)
    cells = [answer_cell("a", "x = 1"), graded_cell("test", 1, "assert x == 1")]
    office.bring(save(tmp_path / "old/hw.ipynb", cells))
    save(office.inbox / "ada/hw.ipynb", [answer_cell("a", "from tools import x"), cells[1]])
    office.write("inbox/ada/tools (1).py", "x = 1")
    save(office.inbox / "ben/hw.ipynb", [answer_cell("a", "from tools import x"), cells[1]])
    office.grade()
    assert {key: row["score"] for key, row in office.table().items()} == {"ada": "1", "ben": "0"}
    assert "tools (1).py was used in its place" in office.page("ada")
