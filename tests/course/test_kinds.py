"""Classes, variables and part marks, on the assignment that docs/kinds.md sets."""

import json
import shutil
import zipfile

import pytest
from kinds import RIGHT, fill, set_assignment

from autograder.bundle import Work
from autograder.course import find_course
from autograder.course.gate.mutants import model_mutants
from autograder.course.gate.verify import verify
from autograder.course.handout.contents import cells, notebook
from autograder.engine.workers.worker import Worker
from autograder.errors import UserError
from autograder.result import Result

pytestmark = pytest.mark.full

KINDS = ("MeanModel", "vc_dimension", "larger_k")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root, said = set_assignment(tmp_path_factory.mktemp("kinds"))
    assert "week2: ok. 8 exercises, 23 points" in said
    assert "warning" not in said
    return root


@pytest.fixture(scope="module")
def assignment(course):
    return find_course(course).assignment("week2")


@pytest.fixture(scope="module")
def worker(assignment):
    with Worker(assignment.bundle(b"secret")) as started:
        yield started


@pytest.fixture
def grade(assignment, worker):
    def results(after="", **answers):
        source = fill(assignment.scripts[0].stub, RIGHT | answers) + after
        result = worker.grade(Work({"week2.py": source.encode()}, KINDS)).result
        return {exercise.name: exercise for exercise in result.exercises}

    return results


def test_right_answers_earn_every_point(grade):
    assert [each.score for each in grade().values()] == [3, 1, 1]


def test_the_stub_is_not_attempted(assignment, worker):
    result = worker.grade(assignment.stub).result
    assert {each.outcome for each in result.exercises} == {"not_attempted"}
    assert not result.notes


def test_the_handout_holds_no_answer(course):
    with zipfile.ZipFile(course / "dist/week2.zip") as archive:
        text = "".join(archive.read(n).decode() for n in archive.namelist() if "_lt/" not in n)
    assert "vc_dimension = ..." in text
    for answer in ("vc_dimension = 2", "larger_k = \\", 'larger_k = "', "constant_ = np.mean"):
        assert answer not in text


@pytest.mark.parametrize("solved", ["week2.py", "week2.ipynb"])
@pytest.mark.parametrize("name", KINDS)
def test_one_answer_tells_the_solved_file_from_the_stub(assignment, worker, solved, name):
    def saved(path):
        source = fill(assignment.scripts[0].stub, {name: RIGHT[name]} if path == solved else {})
        return (
            json.dumps(notebook(cells(assignment, assignment.scripts[0], source)))
            if "ipynb" in path
            else source
        )

    files = {path: saved(path).encode() for path in ("week2.py", "week2.ipynb")}
    result = worker.grade(Work(files, KINDS)).result
    assert (result.file, result.flags) == (solved, ())
    assert [each.name for each in result.exercises if each.score] == [name]


def test_a_mistaken_class_earns_part_marks_and_its_diagnosis(grade):
    result = grade(MeanModel="self.constant_ = np.quantile(y, 0.5); return self")["MeanModel"]
    assert (result.score, result.mistake) == (2, "median")  # 1 public point, and half of 2 hidden
    assert result.tests[1].reason == "Another constant does better."


def test_part_marks_survive_storage(assignment, worker):
    result = worker.grade(assignment.mistakes[-2].work).result
    assert result.score == 2
    assert Result.from_dict(json.loads(json.dumps(result.to_dict()))) == result


def test_a_class_may_be_a_list_and_may_build_on_its_stub(assignment, worker):
    own = """
class MeanModel(MeanModel, list):
    def fit(self, y):
        self.constant_ = sum(y) / len(y)
        return self
"""
    work = Work({"week2.py": (assignment.scripts[0].stub + own).encode()}, ("MeanModel",))
    assert worker.grade(work).result.score == 3


@pytest.mark.parametrize(
    ("value", "after", "outcome"),
    [
        ("len([0, 1])", "", "passed"),
        ("np.float32(2)", "", "passed"),
        ("0", "for _ in range(2):\n    vc_dimension += 1\n", "passed"),
        ("2", "print(undefined)\n", "passed"),
        ("2", "vc_dimension = ...\n", "passed"),
        ("...", "if __name__ == '__main__':\n    vc_dimension = 2\n", "passed"),
        ("2", "vc_dimension = 5\n", "failed"),
        ("2", "if __name__ == '__main__':\n    vc_dimension = 5\n", "failed"),
        ("2", "def f():\n    global vc_dimension\n    vc_dimension = 5\nf()\n", "failed"),
        ("[2]", "", "failed"),
        ("None", "", "not_attempted"),
        ("1 / 0", "", "error"),
        ("2 +", "", "error"),
    ],
)
def test_a_variable_has_the_value_that_python_leaves(grade, value, after, outcome):
    assert grade(after, vc_dimension=value)["vc_dimension"].outcome == outcome


def test_a_wrong_number_is_diagnosed_only_as_the_mistake_that_it_is(grade):
    assert grade(vc_dimension="3")["vc_dimension"].mistake == "half_planes"
    assert grade(vc_dimension="4")["vc_dimension"].mistake == ""


@pytest.mark.parametrize(
    ("value", "public", "score"),
    [
        ("' Bias '", "", 1),
        ("'variance'", "", 0),
        ("'bais'", "larger_k must be one of 'bias', 'variance'.", 0),
        ("['bias', 'variance']", "larger_k must be one of 'bias', 'variance'.", 0),
    ],
)
def test_the_public_test_tells_only_whether_it_is_a_choice(grade, value, public, score):
    result = grade(larger_k=value)["larger_k"]
    assert (result.tests[0].hidden, result.tests[0].reason, result.score) == (False, public, score)


def spoilt(course, tmp_path, file, old, new):
    root = shutil.copytree(course, tmp_path / "course")
    path = root / "solutions/week2" / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    return find_course(root).assignment("week2")


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("week2.py", "# %%\n### BEGIN", "# %%\nvc_dimension = 2\n### BEGIN", "between one pair"),
        ("week2.py", "vc_dimension = 2\n", "", "Add a top-level `vc_dimension = ...`"),
        ("week2.py", "class MeanModel", "class Other", "Add a top-level `class MeanModel`"),
        (
            "week2.py",
            "    def predict",
            "    ### BEGIN SOLUTION\n    SIZE = 3\n    ### END SOLUTION\n    def predict",
            "inside a method",
        ),
        ("assignment.toml", 'kind = "variable"\nchoices', "choices", "only a variable has"),
        ("assignment.toml", '"variance"]', '"Bias"]', "two or more choices"),
        ("assignment.toml", 'kind = "class"', 'kind = "klass"', "kind"),
    ],
)
def test_a_slip_of_the_ta_is_named(course, tmp_path, file, old, new, message):
    with pytest.raises(UserError, match=r"line \d+") as error:
        spoilt(course, tmp_path, file, old, new)
    assert message in str(error.value)


def test_an_unmarked_nbgrader_solution_is_refused(course, tmp_path):
    cell = '# %% nbgrader={"grade": false, "solution": true}\nslope = -0.5\n\n# %%\nclass MeanModel'
    assignment = spoilt(course, tmp_path, "week2.py", "# %%\nclass MeanModel", cell)
    (defect,) = verify(assignment, b"0123456789abcdef", only=["MeanModel"]).defects
    assert "nbgrader takes this whole cell for an answer" in defect


def test_the_other_choice_is_a_mutant(assignment):
    changes = {(m.before, m.after) for m in model_mutants(assignment)}
    assert ("'bias'", "'variance'") in changes


@pytest.mark.parametrize(
    ("entry", "defect"),
    [("np.mean", "cannot be imported"), ("numpy.mean", "uses `numpy.mean`")],
)
def test_the_gate_refuses_a_rule_that_is_empty_or_that_the_model_breaks(
    course, tmp_path, entry, defect
):
    rule = f'kind = "class"\nforbid = ["{entry}"]'
    assignment = spoilt(course, tmp_path, "assignment.toml", 'kind = "class"', rule)
    assert defect in verify(assignment, b"0123456789abcdef", only=["MeanModel"]).defects[0]
