"""The search for the line whose change makes a wrong answer pass."""

import ast
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rig import bundle, script

from autograder.engine.edits.listing import list_edits
from autograder.engine.workers.worker import Worker
from autograder.result import Result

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
    ("name", "body", "line"),
    [
        ("spread", "centre = x.max()\ngaps = abs(x - centre)\nreturn gaps / k", 3),
        ("spread", "scale = x.std()\ngaps = abs(x - x.mean())\nreturn gaps / scale", 5),
        ("spread", "centre = x.mean()\ngaps = abs(x - centre)\nreturn gaps / n", 5),
        ("share", "hits = 0\nfor _ in range(n):\n    hits += rng.random() > p\nreturn hits / n", 5),
        (
            "share",
            "u = rng.random()\nhits = 0\nfor _ in range(n):\n    hits += u < p\nreturn hits / n",
            3,
        ),
        ("spread", "return np.sin(x)", None),
    ],
)
def test_the_faulty_line_is_found_and_changes_nothing_else(worker, name, body, line):
    result = grade(worker, name, body, explain=10)
    assert (result.suspect and result.suspect.location.line) == line
    assert replace(result, suspect=None) == replace(grade(worker, name, body), example=None)


def test_a_statement_that_must_move_is_shown_with_where_it_goes(worker):
    body = "gaps = abs(x)\nx = x - x.mean()\nreturn gaps / k"
    suspect = grade(worker, "spread", body, explain=10).suspect
    assert [place.line for place in (suspect.location, *suspect.others)] == [3, 4]
    assert suspect.edit == "gaps = abs(x)  # moved after: x = x - x.mean()"


def test_spelling_out_numpy_leaves_other_names_alone():
    code = "def f(inp):\n    return inp.sum()"
    edited = [edit.apply(code) for edit in list_edits({0: code}, known=[], model=[])]
    assert "def f(inp):\n    return inp.mean()" in edited


def test_students_see_the_line_and_staff_the_edit(worker):
    work = replace(script(source(twice="return step(x + 1)**0.5")), explain=10)
    result = worker.grade(work).result
    assert result.exercises[2].suspect.edit == "return step(x)**0.5"
    assert result.for_student().exercises[2].suspect.edit == ""
    assert Result.from_dict(json.loads(json.dumps(result.to_dict()))) == result


def test_a_search_with_no_budget_left_stops(worker):
    assert grade(worker, "twice", "return step(x + 1)**0.5", explain=1e-9).suspect is None


_FORMS = "{} + {}; ({}) * {}; -{}; f({}, k={}); ({}).sum(); ({})[{}:]; ({} < {}); x[{}, {}]"
_EXPRESSIONS = st.recursive(
    st.sampled_from(["x", "é", "2", "0.5", "'ü'", "np.pi"]),
    lambda inner: st.builds(str.format, st.sampled_from(_FORMS.split("; ")), inner, inner),
    max_leaves=4,
)


@given(_EXPRESSIONS, _EXPRESSIONS)
def test_every_edit_is_valid_python(first, second):
    loop = f"    for i in x:\n        y += ({second}\n        )\n"
    code = f"def f(x, é):\n    y = {first}\n{loop}    return y"
    edits = list_edits({0: code}, known=[], model=[])
    assert edits
    for edit in edits[:: len(edits) // 150 + 1]:
        ast.parse(edit.apply(code))
