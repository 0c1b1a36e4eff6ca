"""No number of checks or runs reveals a secret. Each control shows the same code getting at it."""

import hmac
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from importing import MEAN, Importer, answer_cell, fill, graded_cell, marked, save
from practising import (
    CONSTANT,
    FIXED_INPUTS,
    GRADING,
    HEAD,
    HIDDEN_DATUM,
    MODEL_WORD,
    UNSENT,
    as_text,
    cell_run,
    draft,
    hidden_names,
)
from rig import notebook

from autograder.bundle import Bundle, Work
from autograder.course import find_course
from autograder.engine.confinement.isolation import PLAIN, Isolation
from autograder.engine.workers.worker import Worker
from autograder.result import Outcome
from autograder.spec import PLOT, Exercise, Spec

# These answers are right until they get a number from 70 to 90, which is where the secrets are.
# So no earlier failure keeps a test from coming to its secret.
TELLING = """
import numpy as np
def tell(*values):
    for x in np.concatenate([np.ravel(each) for each in values]):
        if 70 < x < 90:
            {how}
"""
HOW = {
    "prints": "print(x); raise ValueError",
    "raises": "raise ValueError(x)",
    "exits": "raise SystemExit(x)",
}
SPIES = {
    "scale": "def scale(x, k):\n    tell(x, k)\n    return k * x",
    "noisy": "def noisy(x, rng):\n    tell(x)\n    return x + rng.random()",
    "ask": "def ask(oracle, *more):\n    tell(oracle())\n    return oracle()",
    "Tally": """
        class Tally:
            def add(self, x):
                tell(x)
                self.value = x
            def total(self):
                return self.value
        """,
}
# This is told where the staff's files lie, and also looks for their text in its own memory.
SEARCH = """
import gc, io, re
def search():
    texts = [each for each in gc.get_referents(*gc.get_objects()) if isinstance(each, str)]
    for path in {paths!r}:
        try:
            texts.append(io.FileIO(path).read().decode())
        except OSError:
            pass
    wanted = re.compile("only_in_[t]he_model|77[.]7|71[.]1|83[.]3")
    return sorted({{found for text in texts for found in wanted.findall(text)}})
"""


@pytest.fixture(scope="module")
def practice():
    with Worker(GRADING.practice(full=True)) as worker:
        yield worker


@pytest.fixture(scope="module")
def grading():
    """The control. Its Results are the staff's, with all that an answer has let out."""
    with Worker(GRADING) as worker:
        yield worker


def spy(how):
    return draft(*SPIES, **SPIES, tell=TELLING.format(how=HOW[how]))


@pytest.mark.parametrize(
    "how", ["raises", *(pytest.param(each, marks=pytest.mark.full) for each in ("prints", "exits"))]
)
def test_no_fixed_input_or_hidden_datum_reaches_an_answer(practice, grading, how):
    control = as_text(grading.grade(spy(how)).result)
    assert [each for each in (*FIXED_INPUTS, HIDDEN_DATUM) if each not in control] == []
    result = practice.grade(spy(how)).result
    assert {each.outcome for each in result.exercises} == {Outcome.PASSED}
    assert all(hidden_names(each) for each in result.exercises)


@pytest.mark.full
def test_nor_does_one_in_the_search_for_an_example_or_a_faulty_line(practice, grading):
    """The edit that mends this answer passes only if it is never given a secret."""
    wrong = "def scale(x, k):\n    tell(x, k)\n    return k * x if np.min(x) > 0 else -k * x"
    work = replace(draft("scale", scale=wrong, tell=TELLING.format(how=HOW["raises"])), explain=5)
    result = practice.grade(work).result
    assert result.exercises[0].example
    assert result.exercises[0].suspect
    assert Outcome.ERROR not in {test.outcome for test in result.exercises[0].tests}
    assert Outcome.ERROR in {test.outcome for test in grading.grade(work).result.exercises[0].tests}


def test_no_seeded_input_of_any_round_is_one_of_practice(practice, grading):
    def inputs(worker, key=None):
        work = draft("quadruple", quadruple="def quadruple(x):\n    print(x)\n    return 6")
        hidden = worker.grade(work, key=key).result.exercises[0].tests[-1]
        return set(hidden.detail.output.split())

    graded = inputs(grading)
    later = inputs(grading, GRADING.for_round(1).key)
    assert len(graded) == len(later) == 6
    assert inputs(grading, GRADING.key) == graded
    assert inputs(practice) == inputs(practice)
    assert len(inputs(practice) - graded - later) == 6


@given(st.binary(min_size=1), st.integers(0, 1000))
def test_the_practice_key_is_that_of_no_round(key, number):
    bundle = replace(GRADING, key=key)
    assert bundle.practice(full=True).key == hmac.digest(key, b"practice", "sha256")
    assert bundle.practice(full=True).key != bundle.for_round(number).key


@pytest.mark.parametrize("full", [False, True])
def test_a_practice_worker_holds_neither_hidden_data_nor_the_grading_key(full):
    secrets = [HIDDEN_DATUM.encode(), GRADING.key.hex().encode()]
    assert all(each in GRADING.to_json() for each in secrets)
    assert not any(each in GRADING.practice(full).to_json() for each in secrets)


def test_a_plain_assert_does_not_quote_the_hidden_test(practice, grading):
    work = draft("scale", scale="def scale(x, k):\n    return 0 * x")
    assert UNSENT in as_text(grading.grade(work).result)
    result = practice.grade(work).result
    assert "plain_assert" in hidden_names(result.exercises[0])
    assert UNSENT not in as_text(result)


@pytest.mark.parametrize("exercise", ["constant", "bound"])
def test_a_right_and_a_wrong_variable_get_the_same_result(practice, grading, exercise):
    right = draft(exercise)
    wrong = draft(exercise, constant="constant = 41.65")
    assert grading.grade(right).result != grading.grade(wrong).result
    assert practice.grade(right).result == practice.grade(wrong).result


def test_no_expected_value_gives_a_variable_away(practice, grading):
    work = draft("limit", limit="def limit(x):\n    return x, 0")
    assert CONSTANT in as_text(grading.grade(work).result)
    assert CONSTANT not in as_text(practice.grade(work).result)


def test_the_model_is_not_lent_to_an_answer_that_uses_a_wrong_one(practice, grading):
    work = draft("quadruple", scale="def scale(x, k):\n    return 0")
    assert grading.grade(work).result.exercises[0].borrowed == ("scale",)
    (result,) = practice.grade(work).result.exercises
    assert (result.borrowed, result.regained, result.score) == ((), 0, 0)


@pytest.mark.full
def test_the_mended_line_is_not_shown(practice, grading):
    work = replace(draft("scale", scale="def scale(x, k):\n    return k / x"), explain=5)
    assert "k * x" in grading.grade(work).result.exercises[0].suspect.edit
    result = practice.grade(work).result
    assert result.exercises[0].suspect.location.text == "return k / x"
    assert "k * x" not in as_text(result)


@pytest.mark.full
def test_a_plot_does_not_draw_a_fixed_input():
    hidden = """
@exercise("draw", points=1)
def test_draw(student, check, rng):
    for x in (rng.uniform(1, 9), 71.1):
        check.equal(student.draw(x).axes[0].lines[0].y, [x, x])
"""
    answer = "import matplotlib.pyplot as plt\ndef draw(x):\n    plt.plot([x, {}])"
    bundle = Bundle(
        spec=Spec("work", "Work", (Exercise("draw", "draw", 1, kind=PLOT),)),
        tests={"test_hidden.py": (HEAD + hidden).encode()},
        key=b"key",
        model=notebook(answer.format("x")),
    )
    work = replace(notebook(answer.format("x if x < 70 else 0")), draws=True)
    with Worker(bundle) as grading, Worker(bundle.practice(full=True)) as practice:
        (control,) = grading.grade(work).result.exercises[0].tests
        (test,) = practice.grade(work).result.exercises[0].tests
    assert control.picture
    assert "71.1" in control.detail.called
    assert (test.outcome, test.picture) == (Outcome.PASSED, "")


@pytest.mark.full
def test_the_hidden_tests_of_an_imported_notebook_do_not_run(tmp_path):
    hidden = "### BEGIN HIDDEN TESTS\nassert mean([71.1, 1]) == 36.05\n### END HIDDEN TESTS"
    test = graded_cell("one", 1, f"assert mean([4]) == 4\n{hidden}")
    save(tmp_path / "old/source/hw/hw.ipynb", [answer_cell("mean", marked(MEAN, 1)), test])
    office = Importer(tmp_path)
    office.bring(tmp_path / "old")
    office.run("release", "hw")
    bundle = find_course(office.root).assignment("hw").bundle(b"secret")
    answer = {"mean": "def mean(values):\n    assert len(values) == 1, values\n    return 4"}
    work = Work(
        {"hw.ipynb": fill(office.handout / "hw.ipynb", tmp_path / "a", answer).read_bytes()}
    )
    with Worker(bundle) as grading, Worker(bundle.practice(full=True)) as practice:
        assert "71.1" in as_text(grading.grade(work).result)
        (result,) = practice.grade(work).result.exercises
    assert result.outcome is Outcome.PASSED
    assert result.unchecked
    assert b"71.1" not in bundle.practice(full=True).to_json()


def searched(worker, top, more=""):
    """What a check and a run find, once the worker has run the model and the mistakes."""
    worker.grade(draft("scale", scale="def scale(x, k):\n    return k + x"))
    files = top.glob("ltgrade-*/tests/**/*")
    paths = [str(each) for each in files if each.suffix in (".py", ".txt")]
    assert paths
    search = SEARCH.format(paths=paths) + more
    answer = "def scale(x, k):\n    raise ValueError(search())"
    checked = worker.grade(replace(notebook(search, answer), exercises=("scale",))).result
    run = worker.grade(cell_run(search, "search()")).result
    texts = checked.exercises[0].tests[0].detail.message, run.shown.text
    return [re.findall(r"'(.*?)'", re.fullmatch(r".*\[(.*)\]", text)[1]) for text in texts]


@pytest.mark.full
@pytest.mark.parametrize("full", [False, True])
def test_neither_a_check_nor_a_run_finds_the_staffs_files(tmp_path, monkeypatch, full):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with Worker(GRADING.practice(full)) as worker:
        assert searched(worker, tmp_path) == [[], []]


@pytest.mark.full
def test_that_search_finds_them_where_nothing_confines_it(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    in_memory = f"def unused():\n    return {MODEL_WORD!r}\nsearch.kept = [unused()]"
    with Worker(GRADING, Isolation(level=PLAIN)) as worker:
        found = searched(worker, tmp_path, in_memory)
    assert found == [["71.1", HIDDEN_DATUM, CONSTANT, MODEL_WORD]] * 2


def test_a_run_tells_nothing_of_a_variable(practice):
    def run(value):
        return practice.grade(cell_run(f"constant = {value}", "import lt\nlt.check()")).result

    assert run(CONSTANT) == run(41.65)
    assert run(CONSTANT).exercises == ()
    assert practice.grade(cell_run("constant = 41.65", "constant")).result.shown.text == "41.65"
