"""A plot is graded by what it shows, however it was drawn."""

import base64
import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from rig import CONFINED_IN_FULL, bundle, script

from autograder.bundle import StaffAnswer, Work
from autograder.engine.checks.figure import as_figure, as_png
from autograder.engine.confinement.isolation import Isolation
from autograder.engine.workers.worker import Worker

PUBLIC = """
@exercise("f", points=1)
def test_axes(student, check):
    check.axes(student.f(np.array([1.0, 2, 4])), yscale="log", labelled=True, legend=1)
"""
HIDDEN = """
@exercise("f", points=1)
def test_points(student, check):
    x = np.array([1.0, 3, 5, 9])
    check.curve(student.f(x), x, x**2, name="the square", atol=0.5)

@exercise("f", points=1)
def test_graph(student, check):
    check.curve(student.f(np.arange(1.0, 9)), [2, 3, 5], lambda x: x**2)
"""
HEAD = "import numpy as np, matplotlib.pyplot as plt\nfrom matplotlib.figure import Figure\n"
DRESS = "plt.gca().set(xlabel='x', ylabel='$y^2$', yscale='log'); plt.legend(['it'])"


def plot(body, name="f"):
    return replace(script(f"{HEAD}def {name}(x):\n    {body}\n"), draws=True)


@pytest.fixture(scope="module", params=CONFINED_IN_FULL)
def worker(request):
    cube = plot(f"plt.plot(x, x**3); {DRESS}", "f__cube").files
    mistake = StaffAnswer("f", "cube", "That is the cube.", Work(cube, ("f",), {"f": "f__cube"}))
    hidden = bundle(HIDDEN, {"f": 3}, mistakes=(mistake,), kind="plot")
    public = bundle(PUBLIC, {}).tests["test_hidden.py"]
    tests = hidden.tests | {"test_public.py": public}
    with Worker(replace(hidden, tests=tests), Isolation(request.param)) as started:
        yield started


def grade(worker, body):
    return worker.grade(plot(body)).result.exercises[0]


@pytest.mark.parametrize(
    "body",
    [
        f"plt.figure(); plt.plot(x, x**2); {DRESS}; plt.tight_layout(); plt.show(); plt.clf()",
        f"plt.clf(); plt.plot(x[::-1], x[::-1]**2, 'o'); {DRESS}; plt.savefig('a'); plt.close()",
        f"plt.colorbar(plt.scatter(x, x**2, c=x)); {DRESS}",
        f"plt.figure(layout='constrained'); plt.colorbar(plt.scatter(x, x**2, c=x)); {DRESS}",
        f"[plt.scatter(each, each**2) for each in x]; {DRESS}",
        f"plt.bar(x, x**2); plt.axhline(3); {DRESS}",
        f"plt.errorbar(x, x**2, 0.1); plt.plot(x, x); {DRESS}",
        "a = Figure().subplots(); a.semilogy(x, x**2, label='it'); a.set(xlabel='x', ylabel='y');"
        "a.figure.legend(); return a",
        f"plt.plot(x, x); {DRESS}; plt.twinx().semilogy(x, x**2); plt.tight_layout()",
        f"plt.plot(x, x**2); {DRESS}; plt.twiny().twinx()",
        "plt.xlabel('x'); plt.twinx().semilogy(x, x**2); plt.ylabel('y'); plt.legend(['it'])",
    ],
)
def test_any_way_of_drawing_it_passes(worker, body):
    result = grade(worker, body)
    assert result.score == 3, result.tests
    assert [bool(test.picture) for test in result.tests] == [True, False, False]


@pytest.mark.parametrize(
    ("body", "reasons"),
    [
        ("return x**2", ["Your function drew nothing."] * 3),
        ("plt.plot(x, x**2); plt.xlabel('x')", ["The y-axis should be logarithmic.", "", ""]),
        ("plt.semilogy(x, x**2)", ["The x-axis has no label.", "", ""]),
        (
            f"plt.plot(x, x**2); {DRESS}; plt.gca().get_legend().remove()",
            ["The legend should name 1 curve.", "", ""],
        ),
        (
            f"plt.subplots(1, 2); plt.plot(x, x**2); {DRESS}",
            ["The figure should have one panel.", "", ""],
        ),
        (
            f"plt.subplots(2, sharex=True); plt.plot(x, x**2); {DRESS}",
            ["The figure should have one panel.", "", ""],
        ),
        (
            f"plt.plot(x, x); {DRESS}; plt.twinx().plot(x, x**2)",
            ["Each of your twin axes has a scale of its own.", "", ""],
        ),
        (f"plt.plot(x**2, x); {DRESS}", ["", "the square with x and y swapped", "swapped"]),
        (f"plt.plot(x + 0.25, x**2); {DRESS}", ["", "does not show the square", "does not show"]),
        (f"plt.plot(x**2); {DRESS}", ["", "does not show the square", "does not show"]),
        (f"plt.plot(x[:-4], x[:-4]**2); {DRESS}", ["", "does not show", "does not show"]),
        (f"plt.plot([2, 5], [4, 25]); {DRESS}", ["", "does not show", "does not show"]),
    ],
)
def test_what_is_wrong_is_named(worker, body, reasons):
    for test, reason in zip(grade(worker, body).tests, reasons, strict=True):
        assert reason in test.reason and (test.outcome == "passed") == (not reason)


LEVEL = """
@exercise("f", points=1)
def test_level(student, check):
    panel = check.axes(student.f(np.arange(11.0)))
    check.curve(panel, [0, 10], lambda x: 3)
    check.equal(len(panel.lines), 2)
"""


@pytest.mark.full
def test_a_level_line_is_found_however_it_is_drawn():
    ways = {
        "plt.axhline(3)": 1,
        "plt.axhline(3); plt.xlim(left=0)": 1,
        "plt.axhline(3); plt.xlim(0, 10)": 1,
        "plt.hlines(3, 0, 10)": 1,
        "plt.hlines(3, 0, 1, transform=plt.gca().get_yaxis_transform())": 1,
        "plt.axhline(3.1); plt.xlim(left=0)": 0,
        "plt.hlines(3, 0, 9)": 0,
        "plt.plot([0, 12], [3, 4])": 0,
    }
    with Worker(bundle(LEVEL, {"f": 1}, kind="plot")) as own:
        assert {way: grade(own, f"plt.errorbar(x, x, 1); {way}").score for way in ways} == ways


TWO_CURVES = """
@exercise("f", points=1)
def test_curves(student, check):
    x = np.array([1.0, 2, 4])
    panel = check.axes(student.f(x), legend=2)
    check.curve(panel, x, x**2, name="the squared bias")
    check.curve(panel, x, 1 / x, name="the variance")
"""
BOTH = "lines = plt.plot(x, x**2, x, 1 / x)"


@pytest.fixture(scope="module")
def two_curves():
    with Worker(bundle(TWO_CURVES, {"f": 1}, kind="plot")) as started:
        yield started


@pytest.mark.parametrize(
    "body",
    [
        "plt.plot(x, x**2, label=A); plt.plot(x, 1 / x, label=B); plt.legend()",
        f"{BOTH}; plt.legend([A, B])",
        f"{BOTH}; plt.legend(lines[::-1], [B, A])",
        f"{BOTH}; plt.figlegend(lines, [A, B])",
        f"{BOTH}; lines[0].set_label(B); lines[1].set_label(A); plt.legend([A, B])",
        f"{BOTH}; plt.gca().add_artist(plt.legend(lines[:1], [A])); plt.legend(lines[1:], [B])",
        f"{BOTH}; plt.legend([plt.Rectangle((0, 0), 1, 1, fc=c) for c in ('C0', 'C1')], [A, B])",
        "plt.plot(x, x**2, 'k-', x, 1 / x, 'k--'); plt.legend([A, B])",
        "plt.scatter(x, x**2); plt.scatter(x, 1 / x); plt.legend([A, B])",
        "plt.bar(x, x**2); plt.bar(x, 1 / x); plt.legend([A, B])",
        "plt.errorbar(x, x**2, 1, label=A); plt.errorbar(x, 1 / x, 1, label=B); plt.legend()",
        "plt.plot(x, x**2, label=A); plt.legend(); plt.twinx().plot(x, 1 / x, 'r', label=B);"
        "plt.legend()",
    ],
)
def test_a_swap_fails_however_the_legend_is_made(two_curves, body):
    assert grade(two_curves, f"A, B = 'Bias^2', 'var'; {body}").score == 1
    (test,) = grade(two_curves, f"A, B = 'var', 'Bias^2'; {body}").tests
    assert test.reason == "The legend gives the squared bias the label of the variance."


def test_curves_that_look_the_same_cannot_be_swapped(two_curves):
    body = "plt.plot(x, x**2, 'k', x, 1 / x, 'k'); plt.legend(['variance', 'bias'])"
    assert grade(two_curves, body).score == 1


def test_a_legend_of_the_figure_counts_once_for_twins(two_curves):
    body = "plt.plot(x, x**2, label='bias'); plt.twinx().plot(x, 1 / x); plt.figlegend()"
    assert grade(two_curves, body).tests[0].reason == "The legend should name 2 curves."


TWINS = """
@exercise("f", points=1)
def test_twins(student, check):
    left, right = check.axes(student.f(np.array([1.0, 2]))).twins
    check.axes(left, yscale="linear")
    check.curve(check.axes(right, yscale="log"), [1, 2], [1, 4])
"""


@pytest.mark.full
def test_each_twin_can_be_checked_by_itself():
    with Worker(bundle(TWINS, {"f": 1}, kind="plot")) as own:
        assert grade(own, "plt.plot(x, x); plt.twinx().semilogy(x, x**2)").score == 1
        assert grade(own, "plt.plot(x, x**2); plt.twinx().semilogy(x, x)").score == 0


def test_a_mistake_is_known_in_another_style(worker):
    assert grade(worker, f"plt.scatter(x, x**3); plt.title('Mine'); {DRESS}").mistake == "cube"
    assert grade(worker, f"plt.plot(x, x**4); {DRESS}").mistake == ""


def test_a_hidden_tests_picture_is_for_staff(worker):
    result = worker.grade(plot(f"plt.plot(x, x**3, 'r', lw=9); {DRESS}")).result
    for test in result.exercises[0].tests:
        pixels = np.array(Image.open(io.BytesIO(base64.b64decode(test.picture))).convert("RGB"))
        assert ((pixels[..., 0] > 200) & (pixels[..., 1] < 50)).sum() > 500
    shown = [bool(test.picture) for test in result.for_student().exercises[0].tests]
    assert shown == [True, False, False]


def test_a_label_that_is_added_after_the_layout_is_not_cut_off(worker):
    draw = "plt.plot(x, x**2); plt.tight_layout(); plt.title('One\\nTwo', color='r')"
    picture = grade(worker, draw).tests[0].picture
    pixels = np.array(Image.open(io.BytesIO(base64.b64decode(picture))).convert("RGB"))
    is_red = (pixels[..., 0] > 200) & (pixels[..., 1] < 150)
    rows = np.flatnonzero(is_red.any(axis=1))
    assert np.ptp(rows) > 20  # One line of the title is about 13 pixels high.


def test_no_picture_is_drawn_where_nobody_will_see_it(worker):
    result = worker.grade(replace(plot(f"plt.plot(x, x**3); {DRESS}"), draws=False)).result
    assert [test.picture for test in result.exercises[0].tests] == ["", "", ""]


def test_a_picture_from_another_run_is_kept_only_if_its_test_ended_in_the_same_way(worker):
    work = plot(f"plt.plot(x, x**2); {DRESS}")
    public = worker.grade(work).result.exercises[0].tests[0]
    for credit, is_kept in ((public.credit, True), (0.5, False)):
        drawn = (replace(public, picture="known", credit=credit),)
        again = worker.grade(replace(work, drawn=drawn)).result.exercises[0].tests[0]
        assert again.picture == ("known" if is_kept else public.picture)


def test_a_figure_that_cannot_be_painted_keeps_its_points(worker):
    result = grade(worker, rf"plt.plot(x, x**2); {DRESS}; plt.title(r'$\nosuch$')")
    assert (result.score, result.tests[0].picture) == (3, "")


_KEYS = ["title", "xlabel", "ylabel", "xscale", "yscale", "xlim", "ylim", "legend", "series"]
_LEAVES = st.sampled_from(["line", "points", 1, None, np.zeros(2), np.zeros((1, 2)), np.zeros(())])
_VALUES = st.recursive(_LEAVES, lambda inner: st.lists(inner, max_size=3), max_leaves=9)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(_KEYS), _VALUES, max_size=2))
def test_whatever_a_child_sends_is_a_figure_or_is_refused(changes):
    usual = dict.fromkeys(_KEYS, "") | dict.fromkeys(["xlim", "ylim"], np.zeros(2))
    twin = usual | {"legend": [], "series": []}
    reply = [[twin | changes, twin]]
    assert as_png(reply) == as_png(list(changes.values())) == ""
    try:
        (axes,) = as_figure(reply).axes
    except ValueError:
        return
    assert isinstance(axes.xlabel, str) and all(s.x.shape == s.y.shape for s in axes.series)


@pytest.fixture(scope="module")
def with_pandas():
    plain = bundle(HIDDEN, {"f": 2}, kind="plot")
    spec = replace(plain.spec, packages=(*plain.spec.packages, "pandas"))
    with Worker(replace(plain, spec=spec)) as started:
        yield started


@pytest.mark.full
@pytest.mark.parametrize(
    ("body", "score"),
    [
        ("pd.Series(x**2, x).plot.bar()", 2),
        ("pd.DataFrame({'a': x, 'b': x**2}, x).plot.bar()", 2),
        ("plt.plot([str(each) for each in x], x**2)", 2),
        ("plt.bar(range(len(x)), x**2); plt.xticks(range(len(x)), x)", 2),
        ("pd.Series(x**2, x + 1).plot.bar()", 0),
        ("plt.bar(range(len(x)), x**2)", 0),
    ],
)
def test_places_are_read_by_the_numbers_that_label_them(with_pandas, body, score):
    assert grade(with_pandas, f"import pandas as pd; {body}").score == score
