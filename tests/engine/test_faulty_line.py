"""The search for the line whose change makes a wrong answer pass."""

import ast
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rig import bundle, script

from autograder.engine.causes.blame import Mend, suspect_of
from autograder.engine.edits.appraisal import appraise
from autograder.engine.edits.expressions import ADD
from autograder.engine.edits.listing import Edit, list_edits
from autograder.engine.workers.worker import Worker
from autograder.result import Result

TESTS = """
from scipy import stats

@exercise("spread", points=1)
def test_spread(student, check, rng):
    cases = [(rng.uniform(1, 9, n), int(k)) for n in (3, 4, 5) for k in (1, 2, 3)]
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

@exercise("variance", points=1)
def test_variance(student, check, rng):
    cases = [(rng.uniform(1, 9, n), rng.dirichlet(np.ones(n))) for n in (3, 4, 5)]
    check.agrees(student.variance, lambda x, p: p @ x**2 - (p @ x) ** 2, cases)

@exercise("sums", points=1)
def test_sums(student, check, rng):
    values = student.sums(lambda n: rng.normal(size=n), 4, 300)
    check.law(values, stats.norm(0, 2))

@exercise("recorded", points=1)
def test_recorded(student, check, rng):
    drawn = []
    def draw():
        drawn.append(rng.normal(size=5))
        return drawn[-1]
    check.equal(student.recorded(draw), drawn[0].max())
"""
HEADS = {
    "spread": "x, k",
    "share": "p, n, rng",
    "twice": "step, x",
    "variance": "x, p",
    "sums": "draw, n, reps",
    "recorded": "draw",
}
RIGHT = {
    "spread": "return abs(x - x.mean()) / k",
    "share": "return (rng.random(n) < p).mean()",
    "twice": "return step(step(x))",
    "variance": "mean = np.average(x, weights=p)\nreturn np.average((x - mean) ** 2, weights=p)",
    "sums": "return [draw(n).sum() for _ in range(reps)]",
    "recorded": "return draw().max()",
}
# No small edit turns the median into the weighted mean.
MEDIAN = "centre = np.sort(x)[len(x) // 2]\nsquares = (x - centre) ** 2\nreturn p @ squares"


def source(**bodies):
    functions = (
        f"def {name}({HEADS[name]}):\n    " + body.replace("\n", "\n    ")
        for name, body in bodies.items()
    )
    return "\n".join(["import numpy as np", *functions])


def assignment():
    return bundle(TESTS, dict.fromkeys(HEADS, 1), source(**RIGHT), cpu_seconds=2)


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


def lines_of(worker, name, body):
    """The lines that are shown, where the body's first is 3."""
    suspect = grade(worker, name, body, explain=10).suspect
    return [place.line for place in (suspect.location, *suspect.others)] if suspect else []


def test_a_piece_of_the_model_mends_a_line_that_no_small_edit_does(worker):
    assert lines_of(worker, "variance", MEDIAN) == [3]


def test_a_practice_check_never_runs_a_piece_of_the_model():
    with Worker(assignment().practice(full=True)) as worker:
        assert lines_of(worker, "variance", MEDIAN) == []
        assert lines_of(worker, "variance", "mean = p @ x\nreturn p @ (x + mean) ** 2")[0] == 4


@pytest.mark.parametrize(
    "body",
    [
        "return abs(np.sort(x) - x.max()) * k",
        "low = x[:1]\nwidth = np.ptp(x) + low\ngaps = np.cos(x * width)\nreturn gaps / k + low",
    ],
)
def test_putting_the_whole_model_in_a_line_names_nothing(worker, body):
    assert lines_of(worker, "spread", body) == []


def test_each_line_at_which_a_missing_factor_could_go_is_shown(worker):
    assert sorted(lines_of(worker, "spread", "gaps = abs(x - x.mean())\nreturn gaps")) == [3, 4]


def test_no_line_is_shown_where_many_would_do(worker):
    body = "a = x - x.mean()\nb = abs(a)\nc = b / k\nd = np.array(c)\nreturn 3 * d"
    assert lines_of(worker, "spread", body.replace("3 * d", "d / 2"))[0] == 7  # The control.
    assert lines_of(worker, "spread", body.replace("3 * d", "d").replace(" / k", " + 0")) == []


def test_a_variable_that_the_edit_stops_reading_is_shown_too(worker):
    body = "scale = np.ptp(x) * x.std()\ngaps = abs(x - x.mean())\nreturn gaps / scale"
    assert sorted(lines_of(worker, "spread", body)) == [3, 5]


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        ("x = draw(n)\nreturn [x.sum() for _ in range(reps)]", [3, 4]),
        (
            "x = draw(n)\ns = x.sum()\nz = []\nfor _ in range(reps):\n    z.append(s)\nreturn z",
            [3, 7],
        ),
    ],
)
def test_a_draw_that_every_replicate_shares_is_found(worker, body, lines):
    assert lines_of(worker, "sums", body)[:2] == lines


def test_a_call_that_cannot_be_repeated_refuses_no_edit(worker):
    """The test expects the greatest of the draws that it recorded, and a second call has others."""
    assert lines_of(worker, "recorded", "values = draw()\nreturn values.min()")[0] == 4


def test_edits_that_never_end_do_not_stop_the_search(worker):
    loop = "i = 0\nwhile i != len(x):\n    i += 1\n"
    assert lines_of(worker, "spread", f"{loop}return abs(x - x.mean()) * k") == [6]


def test_an_edit_that_ends_the_child_costs_no_other(worker):
    guard = "import os\nif k < 0:\n    os._exit(0)\n"
    assert lines_of(worker, "spread", f"{guard}return abs(x - x.mean()) * k") == [6]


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
    model = f"def f(x, é):\n    z = {second}\n    return [z[i, 1:] * ({first}) for i in x]"
    edits = list_edits({0: code}, known=[], model=[model])
    assert edits
    for edit in edits[:: len(edits) // 150 + 1]:
        ast.parse(edit.apply(code))


def test_an_addition_that_takes_a_line_away_from_the_model_is_not_shown():
    """The edit passes, but only by making up for a slip that no edit of a later line mends."""
    code = "def f(x):\n    mean = x.mean()\n    return g(mean)"
    model = "def f(x):\n    mean = x.mean()\n    return h(mean)"
    start = code.index("x.mean()")
    edit = Edit(rank=ADD, step=0, line=2, spans=[(start, start + 8, "2 * x.mean() - 1")])
    mend = Mend(edit, appraise(code, edit.apply(code), edit.line, [model]))
    assert mend.appraisal.readers == [3] and mend.spoils_its_line
    assert suspect_of([mend], program=None, sources={0: code}) is None
