"""Staff mistakes are told apart from students', and named."""

import json

import pytest
from rig import bundle, script

from autograder.bundle import StaffAnswer, Work
from autograder.engine.confinement.isolation import OWN_CODE
from autograder.engine.workers.pool import grade_all
from autograder.engine.workers.worker import Worker
from autograder.errors import UserError
from autograder.result import Result

RIGHT = "def f(x):\n    return [x]\n"
HEAD = '@exercise("f", points=1)\ndef test_f(student, check):\n    '


def grade(tests, *answers, mistakes=()):
    with Worker(bundle(tests, {"f": 1}, RIGHT, mistakes)) as worker:
        return [worker.grade(script(answer)).result for answer in answers]


@pytest.mark.parametrize(
    "tests",
    [
        HEAD + "student.f(1); 1 / 0",
        HEAD + "check.equal(student.f(1), [2])",
        HEAD + "pytest.skip()",
        HEAD + "for _ in range(101): check.probability(1, 2, 0.5)",
        HEAD.replace("check)", "data)") + "pass\n@pytest.fixture\ndef data():\n    raise OSError",
    ],
)
def test_a_broken_test_is_nobodys_zero(tests):
    for result in grade(tests, RIGHT + "# mine", "def f(x):\n    raise NotImplementedError"):
        assert (result.status, result.score) == ("grader_fault", None)
        assert "test_hidden.py::test_f" in result.flags[0]


def test_an_odd_value_that_crashes_a_test_fails_it_and_is_flagged():
    (result,) = grade(HEAD + "assert student.f(1)[0] == 1", "def f(x):\n    return None")
    assert (result.status, result.score) == ("graded", 0)
    assert "crashed" in result.flags[0]
    assert Result.from_dict(json.loads(json.dumps(result.to_dict()))) == result


@pytest.mark.parametrize(
    ("tests", "message"),
    [
        ("def test_f(): pass", "line 5: test_f must name its exercise"),
        (HEAD.replace('"f"', '"g"') + "pass", "grades 'g'"),
        (HEAD.replace("=1", "=2") + "pass", "add up to 2"),
        (HEAD + "(", "line 7: SyntaxError"),
        ("import nowhere", "line 5: ModuleNotFoundError"),
        (f"{HEAD}pass\n{HEAD}pass", "hides an earlier test"),
        (HEAD.replace("test_f", "check_f") + "pass", "would never run"),
    ],
)
def test_wrong_tests_are_refused_with_their_line(tests, message):
    with pytest.raises(UserError, match=message):
        grade(tests, RIGHT)


def test_a_generator_at_the_top_of_a_test_file_gives_everyone_the_same_data():
    tests = (
        "G = np.random.default_rng()\n" + HEAD + "x = G.random(); check.equal(student.f(x), [x])"
    )
    first, second = grade(tests, *["def f(x):\n    return [0]"] * 2)
    assert first == second
    assert first.score == 0


def test_a_mistake_is_named_only_when_the_outputs_match():
    doubled = StaffAnswer(
        "f", "doubled", "You doubled it.", script("def f(x):\n    return [2 * x]")
    )
    answers = [f"def f(x):\n    return [{value}]" for value in ("x + x", "3 * x", "x")]
    results = grade(HEAD + "check.equal(student.f(7), [7])", *answers, mistakes=(doubled,))
    assert [r.exercises[0].diagnosis for r in results] == ["You doubled it.", "", ""]


def test_an_answer_cannot_fill_the_graders_memory_through_a_callback():
    tests = HEAD + "student.f(lambda size: np.zeros(size)[:1])"
    (result,) = grade(tests, "def f(draw):\n    return draw(10**9)")
    assert (result.status, result.exercises[0].outcome) == ("graded", "memory_limit")


def test_a_capped_bound_matches_the_uncapped_mistake():
    doubled = StaffAnswer(
        "f", "doubled", "You doubled it.", script("def f(x):\n    return [2 * x]")
    )
    tests = HEAD + "check.equal(student.f.map([(0.1,), (0.7,)]), [[0.1], [0.7]])"
    (result,) = grade(tests, "def f(x):\n    return [min(1, 2 * x)]", mistakes=(doubled,))
    assert result.exercises[0].mistake == "doubled"


def test_a_failure_of_the_loader_is_nobodys_zero():
    unreadable = Work({"work.py": None})
    work = bundle(HEAD + "student.f(1)", {"f": 1})
    ((_, run),) = grade_all(work, [(0, unreadable)], isolation=OWN_CODE, jobs=1)
    assert (run.result.status, run.result.score) == ("grader_fault", None)


# Tests are collected in the worker's own process, so there they can shorten the reader's limit.
SHORT_READING = "from autograder.engine.sandbox import sandbox\nsandbox._READING_SECONDS = 1\n"
TOO_LONG = RIGHT + "def g(x): return f(x) + [x]\n" * 150_000


@pytest.mark.full
def test_work_that_outlasts_the_reader_is_refused_and_the_next_is_graded():
    long, short = grade(SHORT_READING + HEAD + "student.f(1)", TOO_LONG, RIGHT)
    assert long.status == "corrupt"
    assert "too large or too tangled" in long.reason
    assert short.score == 1


@pytest.mark.full
def test_a_staff_answer_that_outlasts_the_reader_is_not_blamed_on_the_student():
    tests = SHORT_READING + HEAD + "check.equal(student.f(1), [1])"
    work = bundle(tests, {"f": 1}, TOO_LONG)
    wrong = script("def f(x):\n    return [0]")
    ((_, run),) = grade_all(work, [(0, wrong)], isolation=OWN_CODE, jobs=1)
    assert (run.result.status, run.result.score) == ("grader_fault", None)
    assert "a staff answer cannot be read: OutOfTime" in run.result.flags[0]
