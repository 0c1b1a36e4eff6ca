"""A small assignment with every kind of secret, for the tests of practice checks."""

import hashlib
import json
from dataclasses import replace
from textwrap import dedent

from rig import notebook

from autograder.bundle import Bundle, StaffAnswer, Work
from autograder.spec import CLASS, VARIABLE, Exercise, Spec

HEAD = "import numpy as np\nimport pytest\n\nexercise = pytest.mark.exercise\n"
PUBLIC = """
@exercise("scale", points=1)
def test_scale_example(student, check):
    check.agrees(student.scale, lambda x, k: k * x, [(3.0, 2), (5.0, 3), (0.5, 7)])

@exercise("quadruple", points=1)
def test_quadruple_example(student, check):
    check.equal(student.quadruple(1.5), 6)

@exercise("constant", points=0)
def test_constant_is_answered(student):
    assert student.constant is not None
"""
# Each fixed input has digits of its own, so that a leak tells which test it came from.
HIDDEN = """
def times(x, k):
    return k * np.asarray(x)

@exercise("scale", points=1)
def test_seeded(student, check, rng):
    check.agrees(student.scale, times, [(x, 3) for x in rng.uniform(-9, 9, 6)])

@exercise("scale", points=1)
def test_all_fixed(student, check):
    check.equal(student.scale(71.1, 2), 142.2)

@exercise("scale", points=1)
def test_fixed_case_among_seeded(student, check, rng):
    check.agrees(student.scale, times, [(72.2, 2), *((x, 2) for x in rng.uniform(1, 9, 3))])

@exercise("scale", points=1)
def test_fixed_call_after_seeded(student, check, rng):
    x = rng.uniform(1, 9)
    check.equal(student.scale(x, 2), 2 * x)
    check.equal(student.scale(73.3, 2), 146.6)

@exercise("scale", points=1)
def test_fixed_array_with_seeded_number(student, check, rng):
    check.agrees(student.scale, times, [(np.array([74.4, 1, 2]), rng.uniform(1, 9))])

@exercise("scale", points=1)
def test_fixed_entry_in_seeded_array(student, check, rng):
    check.agrees(student.scale, times, [(rng.permutation([75.5, *rng.random(3)]), 2)])

@exercise("scale", points=1)
def test_fixed_number_with_seeded_number(student, check, rng):
    check.agrees(student.scale, times, [(76.654, rng.uniform(1, 9))])

@exercise("scale", points=1)
def test_on_hidden_data(student, check, rng, hidden_data):
    x = float((hidden_data / "x.txt").read_text())
    check.agrees(student.scale, times, [(x, rng.uniform(1, 9))])

@exercise("scale", points=1)
def test_plain_assert(student, rng):
    x, unsent = rng.uniform(1, 9), 78.8
    assert [student.scale(x, 2), unsent] == [2 * x, unsent]

@exercise("noisy", points=1)
def test_fixed_but_for_the_generator(student, check, rng):
    check.mean(check.sample(student.noisy, 79.9, rng, times=40), 80.4, (79.9, 80.9))

@exercise("noisy", points=1)
def test_rate_at_fixed_sizes(student, check, rng):
    check.rate(
        lambda n: student.noisy.repeat(200, n, rng),
        reference=lambda n, rng: n + rng.random(2000),
        sizes=[4, 16],
        reps=200,
        exponent=1,
    )

@exercise("ask", points=1)
def test_fixed_function(student, check):
    class Oracle:
        def __call__(self):
            return 81.1

    check.that(student.ask(Oracle()) > 80, "It is too small.")

@exercise("ask", points=1)
def test_seeded_function(student, check, rng):
    x = rng.uniform(1, 9)
    check.equal(student.ask(lambda: x, "again"), x)

@exercise("Tally", points=1)
def test_fixed_history(student, check):
    tally = student.Tally()
    tally.add(82.2)
    check.that(tally.total() > 80, "It is too small.")

@exercise("Tally", points=1)
def test_seeded_history(student, check, rng):
    tally, x = student.Tally(), rng.uniform(1, 9)
    tally.add(x)
    check.equal(tally.total(), x)

@exercise("quadruple", points=1)
def test_quadruple(student, check, rng):
    check.agrees(student.quadruple, lambda x: 4 * x, [(x,) for x in rng.uniform(1, 9, 6)])

@exercise("constant", points=1)
def test_constant(student, check):
    check.equal(student.constant, 83.3)

@exercise("bound", points=1)
def test_bound(student, check, rng):
    check.agrees(student.bound, lambda x: 83.3 * x, [(x,) for x in rng.uniform(1, 9, 6)])

@exercise("limit", points=1)
def test_limit(student, check, rng):
    check.agrees(student.limit, lambda x: (x, 83.3), [(x,) for x in rng.uniform(1, 9, 6)])
"""
FIXED_INPUTS = ["71.1", "72.2", "73.3", "74.4", "75.5", "76.654", "79.9", "81.1", "82.2"]
HIDDEN_DATUM = "77.7"
UNSENT = "78.8"
CONSTANT = "83.3"
MODEL_WORD = "only_in_the_model"
RIGHT = {
    "scale": "def scale(x, k):\n    return k * x",
    "quadruple": "def quadruple(x):\n    return scale(x, 4)",
    "noisy": "def noisy(x, rng):\n    return x + rng.random()",
    "ask": "def ask(oracle, *more):\n    return oracle()",
    "Tally": (
        "class Tally:\n    value = 0\n    def add(self, x):\n        self.value += x\n"
        "    def total(self):\n        return self.value"
    ),
    "constant": f"constant = {CONSTANT}",
    "bound": "def bound(x):\n    return constant * x",
    "limit": f"def limit(x):\n    return x, {CONSTANT}",
}
MODEL = {"work.py": "\n".join([*RIGHT.values(), f"{MODEL_WORD} = 1\n"]).encode()}
MISTAKES = b"""
def scale__sum(x, k):
    return k + x
def constant__half():
    return 41.65
"""
SUM = "You add where you should multiply."


def _mistake(exercise, name, sentence):
    work = Work(
        files={"mistakes.py": MISTAKES, **MODEL},
        exercises=(exercise,),
        entries={exercise: f"{exercise}__{name}"},
        main="mistakes.py",
    )
    return StaffAnswer(exercise=exercise, name=name, sentence=sentence, work=work)


def _exercise(name, points, **more):
    return Exercise(name, name, points, cpu_seconds=2, **more)


GRADING = Bundle(
    spec=Spec(
        "work",
        "Work",
        (
            _exercise("scale", 10),
            _exercise("quadruple", 2, uses=("scale",)),
            _exercise("noisy", 2),
            _exercise("ask", 2),
            _exercise("Tally", 2, kind=CLASS),
            _exercise("constant", 1, kind=VARIABLE),
            _exercise("bound", 1),
            _exercise("limit", 1),
        ),
    ),
    tests={
        "test_public.py": (HEAD + PUBLIC).encode(),
        "test_hidden.py": (HEAD + HIDDEN).encode(),
        "data/y.txt": b"handed out",
        "hidden_data/x.txt": HIDDEN_DATUM.encode(),
    },
    key=hashlib.sha256(b"the grading key").digest(),
    model=Work(MODEL),
    mistakes=(_mistake("scale", "sum", SUM), _mistake("constant", "half", "That is half.")),
)


def draft(*exercises, **answers):
    """The right answers with these in their place, to be checked on `exercises` or on all."""
    cells = (dedent(text) for text in (RIGHT | answers).values())
    return replace(notebook(*cells), exercises=exercises or None)


def cell_run(*cells):
    """A notebook whose last cell is to be run."""
    return replace(notebook(*cells), shows_cell=len(cells))


def as_text(result):
    return json.dumps(result.to_dict())


def hidden_names(exercise):
    return [test.id.partition("::test_")[2] for test in exercise.tests if test.hidden]
