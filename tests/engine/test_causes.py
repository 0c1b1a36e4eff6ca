"""Causes and examples, for exercises whose author named no mistake."""

from dataclasses import replace

import numpy as np
import pytest
from rig import bundle, script

from autograder.bundle import StaffAnswer, Work
from autograder.engine.workers.worker import Worker

PUBLIC = """
@exercise("spread", points=1)
def test_spread_example(student, check):
    check.equal(student.spread(np.array([1.0, 3.0]), 1), [1, 1])

@exercise("share", points=1)
def test_share_example(student, check, rng):
    check.probability(student.share(0.25, 400, rng) * 400, 400, 0.25)
"""
HIDDEN = """
from scipy import stats

@exercise("spread", points=1)
def test_spread(student, check, rng):
    cases = [(rng.uniform(1, 9, n), int(k)) for n in (3, 4, 5) for k in (1, 2, 3)]
    cases.insert(0, (np.array([7.0, 1.0, 4.25]), 2))
    check.agrees(student.spread, lambda x, k: abs(x - x.mean()) / k, cases)

@exercise("share", points=0.5)
@pytest.mark.parametrize("n", [5, 8])
def test_share(student, check, rng, n):
    p = rng.uniform(0.3, 0.4)
    shares = check.sample(student.share, p, n, rng, times=300)
    check.law(shares, (np.arange(n + 1) / n, stats.binom.pmf(np.arange(n + 1), n, p)))

@exercise("twice", points=1)
def test_twice(student, check):
    check.equal(student.twice(np.sqrt, 16.0), 2)

@exercise("held", points=1)
def test_held(student, check, rng, hidden_data):
    check.agrees(student.held, np.sqrt, [(x,) for x in rng.uniform(1, 9, 9)])
"""
HEADS = {"spread": "x, k", "share": "p, n, rng", "twice": "step, x", "held": "x"}
RIGHT = {
    "spread": "return abs(x - x.mean()) / k",
    "share": "return (rng.random(n) < p).mean()",
    "twice": "return step(step(x))",
    "held": "return x**0.5",
}


def source(**bodies):
    functions = (
        f"def {name}({HEADS[name]}):\n    " + body.replace("\n", "\n    ")
        for name, body in bodies.items()
    )
    return "\n".join(["import numpy as np", *functions])


def assignment():
    points = {"spread": 2, "share": 2, "twice": 1, "held": 1}
    hidden = bundle(HIDDEN, points, source(**RIGHT), cpu_seconds=2)
    public = bundle(PUBLIC, {}).tests["test_hidden.py"]
    return replace(hidden, tests=hidden.tests | {"test_public.py": public})


@pytest.fixture(scope="module")
def worker():
    with Worker(assignment()) as started:
        yield started


def grade(worker, name, body, explain=0):
    work = replace(script(source(**{name: body})), exercises=(name,), explain=explain)
    return worker.grade(work).result.exercises[0]


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        ("2 * right", "is the right value times 2,"),
        ("right / 3", "is the right value divided by 3,"),
        ("right / np.log(2)", "is the right value times (1 / log 2),"),
        ("right * k", "is the right value times `k`,"),
        ("right * len(x) / (len(x) - 1)", "times `len(x) / (len(x) - 1)`,"),
        ("right + 0.25", "is the right value plus 0.25,"),
        ("right**2", "is the square of the right value,"),
        ("1 - right", "is 1 minus the right value,"),
        ("right[::-1]", "is the right one in reverse order,"),
        ("np.sort(right)", "has the right values in another order,"),
        ("right[1:]", "lacks the first entry"),
        ("np.floor(right)", "is the right value rounded down,"),
        ("np.log(right)", "is the logarithm of the right value,"),
        ("np.cumsum(right)", "is the running total of the right one,"),
        ("np.append(0, right[:-1])", "is one place behind the right one,"),
        ("np.append(right[:-1], 0)", "is wrong only in its last entry,"),
        ("right + (k % 2) * np.sin(x)", "wrong only where `k` is odd."),
        ("right + (k == 1) * np.sin(x)", "wrong only where `k` is 1."),
        ("right + np.sin(k - 1)", ""),
        ("right + np.sin(x)", ""),
        ("2 * right if k < 3 else right + 1", ""),
    ],
)
def test_a_relation_is_named_only_if_it_always_holds(worker, result, cause):
    body = f"right = abs(x - x.mean()) / k\nreturn {result}"
    diagnosis = grade(worker, "spread", body).diagnosis
    assert cause in diagnosis and bool(diagnosis) == bool(cause)


@pytest.mark.parametrize(
    ("name", "body", "cause"),
    [
        ("share", "return np.mean(np.random.rand(n) > p)", "its randomness comes from elsewhere"),
        ("share", "return np.random.default_rng(0).binomial(n, p) / n", "fixed seed at work.py"),
        ("share", "return p", "never draws from `rng`, and every call gives the same result."),
        ("share", "return np.nan", "never draws from `rng`, and every call gives the same result."),
        ("share", "return 0 * rng.random()", ""),
        ("share", "return 1 - rng.binomial(n, p) / n", "distribution of 1 minus the right value"),
        ("share", "return rng.binomial(n, p)", "distribution of the right value times `n`"),
        ("share", "return rng.binomial(n, p / 2) / n", ""),
        ("twice", "return x / 4", "never calls `step`"),
        ("twice", "return step(x)", ""),
        (
            "spread",
            "return np.sqrt(x.mean() - x)",
            '"invalid value encountered in sqrt" at work.py, line 3',
        ),
        ("held", "return 2 * x**0.5", ""),
    ],
)
def test_causes_from_the_run(worker, name, body, cause):
    result = grade(worker, name, body)
    assert result.score < result.points
    assert cause in result.diagnosis and bool(result.diagnosis) == bool(cause)


def test_a_relation_that_ends_late_in_a_long_test_is_not_named():
    tests = """
    @exercise("held", points=1)
    def test_held(student, check):
        check.agrees(student.held, np.sqrt, [(float(x),) for x in range(1, 300)])
    """
    with Worker(bundle(tests, {"held": 1})) as worker:
        assert "times 2" in grade(worker, "held", "return 2 * x**0.5").diagnosis
        assert grade(worker, "held", "return (2 if x < 250 else 1) * x**0.5").diagnosis == ""


def test_two_results_that_are_swapped():
    tests = """
    @exercise("held", points=1)
    def test_held(student, check):
        check.agrees(student.held, lambda x: (x + 1, x**2, 7), [(3.0,), (5.0,)])
    """
    with Worker(bundle(tests, {"held": 1})) as worker:
        diagnosis = grade(worker, "held", "return x**2, x + 1, 7").diagnosis
    assert diagnosis.startswith("Your first and second results are swapped")


def test_long_arguments_that_print_alike_are_not_taken_for_randomness():
    tests = """
    @exercise("share", points=1)
    def test_share(student, check, rng):
        chances = [np.where(np.arange(999) == 500, middle, 0) for middle in (0.0, 1.0)]
        check.equal([student.share(p, 1, rng) for p in chances], [-1, -1])
    """
    with Worker(bundle(tests, {"share": 1})) as worker:
        diagnosis = grade(worker, "share", "return p.sum()").diagnosis
    assert diagnosis == "Your function never draws from `rng`."


def test_one_coincidence_does_not_name_a_mistake():
    tests = """
    @exercise("twice", points=1)
    @pytest.mark.parametrize(("x", "right"), [(4.0, 2**0.5), (81.0, 3.0)])
    def test_twice(student, check, x, right):
        check.equal(student.twice(np.sqrt, x), right)
    """
    once = script(source(twice="return step(x)")).files
    mistake = StaffAnswer("twice", "once", "You take one step.", Work(once, ("twice",)))
    with Worker(bundle(tests, {"twice": 2}, mistakes=(mistake,))) as worker:
        assert grade(worker, "twice", "return 1 * step(x)").mistake == "once"
        assert grade(worker, "twice", "return x / step(4.0)").mistake == ""


def test_what_may_be_harmless_is_only_noticed(worker):
    result = grade(worker, "spread", "x -= x.mean()\nnp.log(0 * x)\nreturn np.sin(x)")
    assert not result.diagnosis
    warning, change = result.noticed
    assert "divide by zero encountered in log" in warning and "`x` in place" in change


def test_a_warning_in_the_answers_own_words_is_not_repeated(worker):
    warn = "import warnings; warnings.warn(f'overflow encountered in x{int(x[0])}', RuntimeWarning)"
    assert not grade(worker, "spread", f"{warn}\nreturn np.sin(x)").noticed


def test_the_students_own_check_derives_causes_too():
    full = assignment()
    public = replace(full, tests={"test_public.py": full.tests["test_public.py"]}, model=None)
    with Worker(public) as worker:
        result = grade(worker, "share", "return p / 2")
    assert result.diagnosis == "Your function never draws from `rng`."
    # The test multiplies the result by 400, which is not what was returned.
    detail = result.tests[0].detail
    assert detail.returned == "0.125" and "the test took 50.0." in detail.message


def test_an_example_is_fresh_and_true(worker):
    body = "return abs(x - np.median(x)) / k"
    example = grade(worker, "spread", body).example
    assert "4.25" not in example.called
    for code, shown in ((body, example.returned), (RIGHT["spread"], example.expected)):
        exec(source(spread=code), names := {})
        assert np.allclose(eval(example.called, names), eval(shown, names))


def test_an_example_cannot_carry_a_hidden_input_out(worker):
    body = "seen = spread.__dict__.setdefault('seen', []); seen.append(x.tolist())\n"
    result = grade(worker, "spread", f"{body}return [1, 1] if len(x) == 2 else repr(seen[:2])")
    assert "4.25" in result.tests[1].detail.returned  # The control: staff see it there.
    assert result.example and "4.25" not in str(result.example)


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("spread", "return abs(x - x.mean()) / k + (x[0] == 7)"),  # only on the fixed case
        ("spread", "return x"),  # The public test shows it.
        ("twice", "return step(x)"),
        ("held", "return x"),
    ],
)
def test_where_there_is_no_example(worker, name, body):
    result = grade(worker, name, body)
    assert result.score < result.points and result.example is None


def test_answers_that_do_the_same_have_one_behaviour(worker):
    bodies = ["return np.sin(x)", "return [np.sin(v) for v in x]", "return np.sin(x) / 2"]
    first, same, other = (grade(worker, "spread", body).behaviour for body in bodies)
    assert first == same != other
    assert not grade(worker, "spread", RIGHT["spread"]).behaviour
