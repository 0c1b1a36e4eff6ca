"""A grading that keeps some exercises of the last one equals a grading afresh."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rig import bundle, notebook, outcomes, script

from autograder.bundle import Earlier
from autograder.engine.wire.frames import MAX_TEXT
from autograder.engine.workers.worker import Worker
from autograder.spec import VARIABLE

HIDDEN = """
@exercise("double", points=1)
def test_double(student, check, rng):
    for x in rng.integers(2, 99, 4):
        check.equal(student.double(int(x)), 2 * int(x))

@exercise("triple", points=1)
def test_triple(student, check, rng):
    for x in rng.integers(2, 99, 4):
        check.equal(student.triple(int(x)), 3 * int(x))

@exercise("sixfold", points=1)
def test_sixfold(student, check, rng):
    for x in rng.integers(2, 99, 4):
        check.equal(student.sixfold(int(x)), 6 * int(x))

@exercise("four", points=1)
def test_four(student, check):
    check.equal(student.four, 4)
"""


def function(name, *lines):
    return "\n    ".join([f"def {name}(x):", *lines])


STUB = "raise NotImplementedError"
# The cells of a student's work, each with what it may hold. The first of each is right.
CELLS = {
    "imports": ["import sys\nimport numpy as np", "import sys\nimport numpy as np\nimport tools"],
    "constant": ["K = 2", "K = 3", "K = int('2')", "\n\nK = 2", "K = (", ""],
    "list": ["SEEN = []", "SEEN = [0]"],
    "helper": [
        function("times", "return K * x"),
        function("times", "return x + x"),
        function("times", "SEEN.append(x)", "return 2 * x"),
        function("times", "return x / 0"),
        function("times", "yield 2 * x"),
    ],
    "double": [
        function("double", "return times(x)"),
        function("double", "return int(np.sum([x, x]))"),
        function("double", "# Add it to itself.", "return sum([x, x])"),
        function("double", "return x * x"),
        function("double", STUB),
        function("double", "SEEN.append(x)", "return 2 * x"),
        function("double", "sys.setrecursionlimit(1234)", "return 2 * x"),
        function("double", "np.three = 3", "return 2 * x"),
        function("double", "open('note', 'w').write('3')", "return 2 * x"),
        function("double", "return tools.TWO * x"),
    ],
    "triple": [
        function("triple", "return 3 * x"),
        function("triple", "return 4 * x"),
        function("triple", STUB),
        function("triple", "return globals()['dou' + 'ble'](x) + x"),
        function("triple", "return 3 * x * bool(SEEN)"),
        function("triple", "return 3 * x * (sys.getrecursionlimit() == 1234)"),
        function("triple", "return np.three * x"),
        function("triple", "return int(open('note').read()) * x"),
        function("triple", "return int(open('factor.txt').read()) * x"),
    ],
    "sixfold": [
        function("sixfold", "return triple(double(x))"),
        function("sixfold", "return 6 * x"),
        function("sixfold", "return triple(x)"),
    ],
    "four": ["four = 4", "four = 5", "four = double(2)", "four = ...", "four = K + K"],
    "experiment": [
        "",
        "print(double(1))",
        "globals()['dou' + 'ble'](1)",
        "K = 5",
        "SEEN.append(1)",
        "1 / 0",
        "sum = 0",
        "times = times(1)",
        "np.three = 3",
        "if __name__ == '__main__':\n    four = triple(1) + 1",
    ],
}
OTHER_FILES = {"tools.py": ["TWO = 2", "TWO = 1"], "factor.txt": ["3", "2"]}
PARTS = CELLS | OTHER_FILES
RIGHT = {name: texts[0] for name, texts in PARTS.items()}


def work_of(parts, is_notebook=True):
    cells = [parts[name] for name in CELLS]
    work = notebook(*cells) if is_notebook else script("\n".join(cells))
    files = work.files | {"tools.py": parts["tools.py"].encode()}
    return replace(work, files=files, data={"factor.txt": parts["factor.txt"].encode()})


def make_bundle():
    model = "\n".join(RIGHT[name] for name in CELLS)
    made = bundle(HIDDEN, dict.fromkeys(["double", "triple", "sixfold", "four"], 1), model)
    double, triple, sixfold, four = made.spec.exercises
    sixfold = replace(sixfold, uses=("double", "triple"))
    exercises = (double, triple, sixfold, replace(four, kind=VARIABLE))
    return replace(made, spec=replace(made.spec, exercises=exercises))


@pytest.fixture(scope="module")
def worker():
    with Worker(make_bundle()) as started:
        yield started


def after(run):
    return Earlier(run.result, run.footprints)


def regraded(worker, before, changes):
    """Grade RIGHT as changed `before`, and then with more `changes` on top of that grading."""
    first = worker.grade(replace(work_of(RIGHT | before), earlier=Earlier()))
    return worker.grade(replace(work_of(RIGHT | before | changes), earlier=after(first)))


EDIT = st.sampled_from([(name, text) for name, texts in PARTS.items() for text in texts])


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(EDIT, max_size=6), st.lists(EDIT, min_size=3, max_size=5), st.booleans())
def test_a_grading_that_is_partly_reused_equals_a_fresh_one(worker, start, edits, is_notebook):
    parts = RIGHT | dict(start)
    last = worker.grade(replace(work_of(parts, is_notebook), earlier=Earlier()))
    for name, text in edits:
        parts[name] = text
        work = work_of(parts, is_notebook)
        last = worker.grade(replace(work, earlier=after(last)))
        assert last.result == worker.grade(work).result


PLAIN_SIXFOLD = {"sixfold": CELLS["sixfold"][1]}
WRONG_TRIPLE = PLAIN_SIXFOLD | {"triple": CELLS["triple"][1]}
NEW_DOUBLE = {"double": CELLS["double"][1]}


def test_only_the_changed_answer_and_the_one_that_calls_it_run_again(worker):
    assert regraded(worker, {}, NEW_DOUBLE).reused == ("triple", "four")


def test_a_wrong_answer_is_kept_though_the_whole_file_ran_for_it(worker):
    run = regraded(worker, WRONG_TRIPLE, NEW_DOUBLE)
    assert run.reused == ("triple", "sixfold", "four")
    assert run.result.exercises[1].example


@pytest.mark.parametrize("experiment", CELLS["experiment"][1:3], ids=["by name", "by lookup"])
def test_a_wrong_answer_runs_again_if_its_file_called_the_changed_function(worker, experiment):
    run = regraded(worker, WRONG_TRIPLE | {"experiment": experiment}, NEW_DOUBLE)
    assert run.reused == ("sixfold",)


def test_an_answer_that_finds_another_by_a_lookup_follows_its_change(worker):
    run = regraded(worker, {"triple": CELLS["triple"][3]}, {"double": CELLS["double"][3]})
    assert outcomes(run.result)["triple"] == "failed"


def test_a_changed_data_file_has_everything_run_again(worker):
    run = regraded(worker, {"triple": CELLS["triple"][8]}, {"factor.txt": "2"})
    assert run.reused == ()
    assert outcomes(run.result)["triple"] == "failed"


def test_an_answer_that_met_a_limit_gets_another_try(worker):
    greedy = function("triple", "return len(bytearray(10**12))")
    run = regraded(worker, PLAIN_SIXFOLD | {"triple": greedy}, NEW_DOUBLE)
    assert outcomes(run.result)["triple"] == "memory_limit"
    assert run.reused == ("sixfold", "four")


def test_nothing_is_kept_from_a_grading_with_other_seeds(worker):
    first = worker.grade(replace(work_of(RIGHT), earlier=Earlier()))
    with Worker(make_bundle().for_round(1)) as other:
        assert other.grade(replace(work_of(RIGHT), earlier=after(first))).reused == ()


@pytest.mark.parametrize(
    ("double", "triple"), [(5, 4), (6, 5), (7, 6), (8, 7)], ids=["list", "setting", "patch", "file"]
)
def test_no_answer_passes_by_what_another_one_did_in_their_shared_child(worker, double, triple):
    """Or its grade would depend on whether the other one was run again."""
    changes = {"double": CELLS["double"][double], "triple": CELLS["triple"][triple]}
    found = outcomes(worker.grade(work_of(RIGHT | PLAIN_SIXFOLD | changes)).result)
    assert found["double"] == "passed"
    assert found["triple"] != "passed"


def test_a_note_on_a_skipped_definition_follows_it_to_its_new_line(worker):
    def work_with(double):
        cells = [CELLS["triple"][1], "four = 4", double, "def plot(size=UNDEFINED):\n    pass"]
        return script("\n".join([CELLS["sixfold"][1], *cells]))

    first = worker.grade(replace(work_with(function("double", "return 2 * x")), earlier=Earlier()))
    longer = work_with(CELLS["double"][2])
    (note,) = worker.grade(replace(longer, earlier=after(first))).result.notes
    assert "line 9" in note


def test_a_function_that_ran_counts_though_its_result_was_too_large_to_send(worker):
    by_lookup = function("triple", "return globals()['ti' + 'mes'](x)")
    too_large = function("times", f"return 'x' * {MAX_TEXT}")
    before = PLAIN_SIXFOLD | NEW_DOUBLE | {"triple": by_lookup, "helper": too_large}
    run = regraded(worker, before, {"helper": function("times", "return 3 * x")})
    assert outcomes(run.result)["triple"] == "passed"
