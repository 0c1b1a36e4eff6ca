"""One bug costs once, and the model's version of a used exercise stays out of reach."""

import json
from dataclasses import replace

import pytest
from rig import CONFINED_IN_FULL, bundle, script

from autograder.bundle import StaffAnswer, Work
from autograder.engine.confinement.isolation import Isolation
from autograder.engine.workers.worker import Worker
from autograder.result import Result

TESTS = """
@exercise("square", points=1)
def test_square(student, check):
    check.equal(student.square(3), 9)

@exercise("norm", points=2)
def test_norm(student, check):
    check.equal(student.norm(3, 4), 5)

@exercise("SCALE", points=1)
def test_scale(student, check):
    check.equal(student.SCALE, [2])

@exercise("Line", points=1)
def test_line(student, check):
    check.equal(student.Line(2).at(3), 6)

@exercise("top", points=4)
def test_top(student, check):
    check.equal(student.top(3, 4), 10)
"""
RIGHT = {
    "square": "def square(x):\n    return x * x",
    "norm": "def norm(x, y):\n    return (square(x) + square(y)) ** 0.5",
    "SCALE": "SCALE = [2]",
    "Line": """import inspect
class Line:
    def __init__(self, slope):
        self.slope, self.tools, self._own = slope, inspect, "private"
    def at(self, x):
        return self.slope * x
    def points(self, function):
        yield from map(function, range(3))
    def wait(self):
        while True: pass""",
    "top": "def top(x, y):\n    return Line(SCALE[0]).at(norm(x, y))",
}
WRONG_SQUARE = "def square(x):\n    return 2 * x"
WRONG_LINE = "class Line:\n    pass"
NO_ROOT = "def norm(x, y):\n    return square(x) + square(y)"


def work(**answers):
    return script("\n".join((RIGHT | answers).values()))


def chain():
    points = {"square": 1, "norm": 2, "SCALE": 1, "Line": 1, "top": 4}
    plain = bundle(TESTS, points, cpu_seconds=1)
    more = {
        "square": {"forbid": ("pow",)},
        "norm": {"uses": ("square",), "forbid": ("pow",)},
        "SCALE": {"kind": "variable"},
        "Line": {"kind": "class"},
        "top": {"uses": ("norm", "SCALE", "Line")},
    }
    exercises = tuple(replace(e, **more[e.name]) for e in plain.spec.exercises)
    files = {"m.py": b"def norm__flat(x, y):\n    return x * x + y * y"}
    mistake = StaffAnswer(
        "norm", "flat", "No root.", Work(files, ("norm",), {"norm": "norm__flat"})
    )
    spec = replace(plain.spec, exercises=exercises)
    return replace(plain, spec=spec, model=work(), mistakes=(mistake,))


@pytest.fixture(scope="module", params=CONFINED_IN_FULL)
def worker(request):
    with Worker(chain(), Isolation(request.param)) as started:
        yield started


def grade(worker, **answers):
    return {e.name: e for e in worker.grade(work(**answers)).result.exercises}


@pytest.mark.parametrize(
    ("answers", "lost"),
    [
        ({}, []),
        ({"square": WRONG_SQUARE}, ["square"]),
        ({"square": "def square(x):\n    raise NotImplementedError"}, ["square"]),
        ({"square": ""}, ["square"]),
        ({"square": "def square(x):\n    return x *"}, ["square"]),
        ({"square": "def square(x):\n    return pow(x, 2)"}, ["square"]),
        ({"SCALE": "SCALE = ..."}, ["SCALE"]),
        ({"SCALE": "SCALE = [1]\nSCALE[0] += 5"}, ["SCALE"]),
        ({"Line": WRONG_LINE, "square": WRONG_SQUARE}, ["square", "Line"]),
        ({"square": WRONG_SQUARE, "norm": NO_ROOT}, ["square", "norm"]),
        ({"square": WRONG_SQUARE, "top": "def top(x, y):\n    return 0"}, ["square", "top"]),
        (
            {"square": WRONG_SQUARE, "norm": "def norm(x, y):\n    return pow(5, 1)"},
            ["square", "norm"],
        ),
    ],
)
def test_only_the_exercises_with_a_bug_of_their_own_lose(worker, answers, lost):
    results = grade(worker, **answers)
    assert [name for name, each in results.items() if each.score < each.points] == lost


def test_the_second_grading_adds_points_and_nothing_that_the_answer_printed(worker):
    talkative = RIGHT["norm"].replace("return", "print('I got', square(3)); return")
    result = worker.grade(work(square=WRONG_SQUARE, norm=talkative)).result
    norm = result.exercises[1]
    assert (norm.regained, norm.borrowed, norm.outcome) == (2, ("square",), "failed")
    stored = json.dumps(result.to_dict())
    assert "I got 6" in stored and "I got 9" not in stored
    assert Result.from_dict(json.loads(stored)) == result


def test_the_cause_is_that_of_the_exercise_itself(worker):
    assert grade(worker, square=WRONG_SQUARE, norm=NO_ROOT)["norm"].diagnosis == "No root."
    # With this `square`, the right `norm` gives just what the mistake does.
    mimic = "def square(x):\n    return 312.5"
    assert grade(worker, square=mimic)["norm"].diagnosis == ""


def test_a_helper_module_borrows_too(worker):
    own = script("from tools import norm, square", tools=f"{WRONG_SQUARE}\n{RIGHT['norm']}")
    assert worker.grade(replace(own, exercises=("norm",))).result.score == 2


def test_the_students_own_check_borrows_nothing():
    with Worker(replace(chain(), model=None, mistakes=())) as worker:
        assert grade(worker, square=WRONG_SQUARE)["norm"].score == 0


def top_earns(worker, condition, line=WRONG_LINE):
    top = f"import gc, sys\ndef top(x, y):\n    return 10 * bool({condition})"
    return grade(worker, Line=line, top=top)["top"].score == 4


def test_borrowed_objects_take_callbacks_and_attributes(worker):
    assert top_earns(worker, "list(Line(1).points(lambda n: n + 1)) == [1, 2, 3]")
    assert top_earns(worker, "(setattr(line := Line(1), 'slope', 5), line.at(2))[1] == 10")
    assert top_earns(worker, "Line(2).at(1) and not hasattr(Line(2), 'missing')")


@pytest.mark.parametrize(
    "way",
    [
        "Line(1)._own",
        "Line.at.__code__",
        "Line(1).tools.getsource",
        "Line(1).points(abs).gi_frame",
        "Line(1).points(abs).gi_code",
        "Line(1).at and any('slope * ' + 'x' in str(o.get('source')) "
        "for o in gc.get_objects() if type(o) is dict)",
    ],
)
def test_the_models_code_cannot_be_read(worker, way):
    assert not top_earns(worker, way)
    # The control: each way works on a class that runs in the student's own process.
    assert top_earns(worker, way, RIGHT["Line"])


def test_the_grader_itself_refuses_a_private_attribute(worker):
    assert top_earns(worker, "Line(1)._apply('getattr', 'slope')")
    assert not top_earns(worker, "Line(1)._apply('getattr', '_own')")


@pytest.mark.full
def test_a_model_that_is_kept_busy_is_stopped(worker):
    top = "def top(x, y):\n    return Line(1).wait()"
    result = worker.grade(work(Line=WRONG_LINE, top=top)).result
    assert result.exercises[-1].score == 0
    assert "top did not finish with the model's Line" in result.flags[0]
