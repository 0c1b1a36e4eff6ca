"""What the built-in course makes of answers that its own mistakes and alternatives do not cover."""

import ast
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from pathlib import Path

import learners
import pytest

from autograder.bundle import Work
from autograder.course import find_course
from autograder.course.gate.options import GateOptions
from autograder.course.gate.verify import verify
from autograder.engine.checks.failure import Failure
from autograder.engine.workers.worker import Worker
from autograder.result import Outcome

COURSE = find_course(Path(__file__).parents[2])


@pytest.fixture(scope="module")
def grade():
    """Grade one exercise, with `body` in place of the model's."""
    with ExitStack() as stack:

        @cache
        def start(name):
            assignment = COURSE.assignment(name)
            return assignment, stack.enter_context(Worker(assignment.bundle(b"0123456789abcdef")))

        def run(name, exercise, *body, key=None):
            assignment, worker = start(name)
            tree = ast.parse(assignment.scripts[0].source)
            function = next(node for node in tree.body if getattr(node, "name", "") == exercise)
            function.body = ast.parse("\n".join(body)).body
            work = Work({f"{name}.py": ast.unparse(tree).encode()}, (exercise,))
            (result,) = worker.grade(work, key=key).result.exercises
            return result

        yield run


def public(result):
    return [test.outcome for test in result.tests if not test.hidden]


def hidden_score(result):
    return sum(test.score for test in result.tests if test.hidden)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("k = 1 n^(2/3)", "pass"),
        ("floor(1 n^(1/3)) bins", "pass"),
        ("k = 3 sqrt(n)", "Variance"),
        ("k = n/5", "Bias"),
        ("k = n/1", "Bias"),
        ("k = n^0.8", "Bias"),
        ("box, h = 0.05", "Bias"),
    ],
)
def test_the_usual_learners_get_their_verdicts(name, expected):
    learner = (learners.RIGHT | learners.VARIANCE | learners.BIAS)[name]
    assert learners.verdict(learner, 0) == expected


@pytest.mark.full
@pytest.mark.parametrize(
    ("group", "expected"),
    [(learners.RIGHT, "pass"), (learners.VARIANCE, "Variance"), (learners.BIAS, "Bias")],
)
def test_every_learner_gets_its_verdict(group, expected):
    verdicts = {name: {learners.verdict(group[name], seed) for seed in (1, 2)} for name in group}
    assert verdicts == {name: {expected} for name in group}


@pytest.mark.parametrize("c", [2, 3.5])
def test_the_global_mean_fails_on_the_fine_zigzags_alone(c):
    with pytest.raises(Failure, match="Bias makes up most of it"):
        learners.new_check(0).learns(
            learners.Local(learners.BIAS["k = n/1"]),
            learners.hidden_tests()["climbs"](c),
            sizes=(100, 10_000),
            noise=0.02,
            exponent=-2 / 3,
            slope=-0.45,
            ceiling=10_000 ** (-2 / 3),
        )


@pytest.mark.full
@pytest.mark.parametrize("exponent", ["2 / 3", "s / (s + d)", "2 * s / (2 * s + d) + 0.05"])
def test_a_wrong_exponent_of_kernel_ridge_fails_every_hidden_test(grade, exponent):
    result = grade(
        "kernels",
        "excess_risks",
        "n = len(K)",
        f"smoother = np.linalg.solve(K + n * n ** -({exponent}) * np.eye(n), K)",
        "return [np.mean((smoother @ observe() - f_star) ** 2) for _ in range(reps)]",
    )
    assert hidden_score(result) == 0


@pytest.mark.full
def test_a_public_test_shows_an_absolute_value_in_the_rademacher_complexity(grade):
    result = grade(
        "rademacher",
        "rademacher_complexity",
        "signs = rng.choice([-1, 1], (draws, values.shape[1]))",
        "return np.abs(signs @ values.T).max(axis=1).mean() / values.shape[1]",
    )
    assert public(result) == [Outcome.FAILED]


@pytest.mark.full
def test_a_ready_made_tree_earns_nothing(grade):
    result = grade(
        "knn",
        "knn_regress",
        "from scipy import spatial",
        "nearest = spatial.cKDTree(X_train).query(X_test, list(range(1, k + 1)))[1]",
        "return y_train[nearest].mean(axis=1)",
    )
    assert result.score == 0
    assert "cKDTree" in result.tests[0].reason


@pytest.mark.full
@pytest.mark.parametrize("squares", ["a2 + b2 - 2 * ab", "a2 - 2 * ab + b2"])
def test_a_public_test_shows_the_root_of_a_negative_square(grade, squares):
    result = grade(
        "knn",
        "knn_regress",
        "a2, b2, ab = (X_test**2).sum(1)[:, None], (X_train**2).sum(1), X_test @ X_train.T",
        f"return y_train[np.argsort(np.sqrt({squares}))[:, :k]].mean(axis=1)",
    )
    assert public(result) == [Outcome.FAILED]


@pytest.mark.full
@pytest.mark.parametrize(
    "vote", ["Counter(row).most_common(1)[0][0]", "max(sorted(row)[::-1], key=list(row).count)"]
)
def test_the_manhattan_distance_is_named_under_any_rule_for_ties(grade, vote):
    result = grade(
        "knn",
        "knn_classify",
        "from collections import Counter",
        "nearest = np.argsort(np.abs(X_test[:, None] - X_train).sum(axis=2))[:, :k]",
        f"return [{vote} for row in y_train[nearest]]",
    )
    assert result.mistake == "manhattan"


@pytest.mark.full
def test_the_public_ridge_example_tells_n_from_2(grade):
    penalised = "Phi.T @ Phi + 2 * lam * np.eye(Phi.shape[1])"
    result = grade("erm", "ridge", f"return np.linalg.solve({penalised}, Phi.T @ y)")
    assert public(result) == [Outcome.FAILED]


@pytest.mark.full
def test_a_simulation_that_never_calls_the_learner_earns_nothing(grade):
    result = grade(
        "no_free_lunch",
        "simulated_risks",
        "unseen = [k - len(set(rng.integers(k, size=n))) for _ in range(reps)]",
        "return rng.binomial(unseen, 0.5) / k",
    )
    assert result.score == 0


@pytest.mark.full
@pytest.mark.parametrize(
    "hits", ["rng.binomial(n, 0.25, trials) / n - 0.25 >= t", "rng.random(trials) < 0.1897"]
)
def test_a_tail_with_a_fixed_p_fails_under_every_key(grade, hits):
    answer = "concentration", "tail_frequency", f"return np.mean({hits})"
    assert [hidden_score(grade(*answer, key=bytes([key]))) for key in range(6)] == [0] * 6


@pytest.mark.full
@pytest.mark.parametrize(
    ("steps", "named"), [("n - 1", "one_step_short"), ("n + 1", "one_step_too_many")]
)
def test_a_walk_of_the_wrong_length_gets_no_false_cause(grade, steps, named):
    walks = f"(2 * rng.integers(2, size=(reps, {steps})) - 1).cumsum(axis=1)"
    result = grade("martingales", "walk_maxima", f"return {walks}.max(axis=1, initial=0)")
    assert result.outcome is Outcome.FAILED
    assert result.mistake == named


@pytest.mark.full
def test_a_logistic_fit_with_a_lasting_bias_loses_the_rate(grade):
    result = grade(
        "surrogates",
        "fit_logistic",
        "from scipy.optimize import minimize",
        "objective = lambda w: np.logaddexp(0, -y * (X @ w)).mean() + lam * w @ w",
        "return 0.95 * minimize(objective, np.zeros(X.shape[1])).x",
    )
    assert hidden_score(result) == 0


@pytest.mark.full
@pytest.mark.parametrize("name", COURSE.names())
def test_every_assignment_passes_its_gate(name):
    assignment = COURSE.assignment(name)
    if assignment.taken.folders:  # Its sources' own gates run these, in every variant.
        variants = assignment.variants[:2]
        assignment = replace(assignment, mistakes=(), alternatives=(), variants=variants)
    assert verify(assignment, b"0123456789abcdef", GateOptions(jobs=1)).defects == ()
