import io
import zipfile
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st
from IPython.core.interactiveshell import InteractiveShell
from plans import plan
from traitlets.config import Config

from autograder.handed_in.packing import MANIFEST, checksum, pack
from autograder.rendering.rate_plot import rate_svg
from autograder.result import Detail, ExerciseResult, Location, Outcome, Rate, Result, Status
from autograder.result import TestResult as OneTest
from autograder.spec import Exercise, Spec
from autograder.student.display import Report, summary
from autograder.student.history import History

SVG = "{http://www.w3.org/2000/svg}"
RATE = Rate([1, 10, 100], [1, 0.1, 0.01], [1, 0.3, 0.1], [0.5, 0.2, 0], [2, 1, 1], -0.5, -1, -2, 0)

files = st.dictionaries(st.sampled_from(["a.py", "b.py", "é/c.py"]), st.binary(max_size=2))


@given(files, files)
def test_the_zip_and_its_checksum_depend_on_the_files_alone(one, other):
    packed = pack("hw", "a.py", one)
    assert packed == pack("hw", "a.py", dict(reversed(one.items())))
    archive = zipfile.ZipFile(io.BytesIO(packed))
    unpacked = {name: archive.read(name) for name in archive.namelist()}
    assert checksum(unpacked) == checksum(one)
    assert unpacked == {**one, MANIFEST: unpacked[MANIFEST]}
    assert (checksum(one) == checksum(other)) == (one == other)


def test_a_power_law_is_a_straight_line_and_misses_are_marked():
    points = list(ElementTree.fromstring(rate_svg(RATE)).iter(SVG + "circle"))
    a, b, c = (float(point.get("cy")) for point in points)
    assert a < b
    assert abs((b - a) - (c - b)) < 0.3
    assert points[0].get("fill") == points[2].get("fill") != points[1].get("fill")


def test_the_legend_gives_the_expected_slope_beside_its_limit():
    # The expected line falls tenfold over two decades, though the theorem says -1.
    rate = Rate([1, 100], [1, 0.1], [1, 0.1], [0.5, 0.05], [2, 0.2], -1, -0.5, -0.6, -0.4)
    assert "slope -0.50 here, -1.00 in the limit" in rate_svg(rate)


curves = st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=3, max_size=3)


@given(curves, curves, curves, st.text("<>&\"'\x1bé"))
def test_any_curve_stays_inside_a_well_formed_plot(observed, low, high, label):
    rate = Rate([1, 2, 4], observed, low, low, high, -0.5, None, None, None, label, label)
    points = list(ElementTree.fromstring(rate_svg(rate)).iter(SVG + "circle"))
    assert [0 < float(point.get("cy")) < 320 for point in points] == [True] * 3


def test_a_report_keeps_every_text_as_text():
    text = "<img src=x>\x1b[2J"
    place = Location(text, 1, 1, text)
    test = OneTest("t", text, False, 1, Outcome.FAILED, text, Detail(*[text] * 5), place, RATE)
    exercise = ExerciseResult("f", text, 1, (test,), "m", text)
    result = Result("hw", Status.GRADED, (exercise,), text, text, (text,))
    report = Report(Spec("hw", text, (Exercise("f", text, 1, (text,)),)), result, hints=True)
    page = report._repr_html_()
    assert "<svg" in page
    assert "<img" not in page
    assert page.count("&lt;img") == 13
    assert "\x1b" not in page + repr(report)


def test_an_edited_cell_replaces_its_earlier_runs(judge, tmp_path):
    config = Config(HistoryManager={"enabled": False})
    shell = InteractiveShell(config=config, ipython_dir=str(tmp_path))
    history = History(shell)
    runs = [("a", "T = []"), ("b", "T.append(1)"), ("c", "f = lambda: T"), ("b", "T.append(2)")]
    for cell_id, source in runs:
        shell.run_cell(source, store_history=True, cell_id=cell_id)
    files = {"hw.ipynb": history.notebook()}
    assert judge.accepts(files, [2])
    assert [step["cell"] for step in plan(files)["steps"]] == [1, 3, 4]


def test_an_exercise_with_no_public_test_is_not_counted_as_passing():
    failed = OneTest("t", "A test.", False, 1, Outcome.FAILED, "Wrong.")
    exercises = (ExerciseResult("f", "F", 1, (failed,)), ExerciseResult("g", "G", 1))
    spec = Spec("hw", "Hw", (Exercise("f", "F", 1), Exercise("g", "G", 1)))
    assert summary(Report(spec, Result("hw", Status.GRADED, exercises))).startswith("0 of 1 ")


def test_a_hint_shows_its_backticks_as_code():
    failed = OneTest("t", "A test.", False, 1, Outcome.FAILED, "Wrong.")
    result = Result("hw", Status.GRADED, (ExerciseResult("f", "F", 1, (failed,)),), file="hw.py")
    spec = Spec("hw", "Hw", (Exercise("f", "F", 1, ("Use `a < b`.",)),))
    assert "Use <code>a &lt; b</code>." in Report(spec, result)._repr_html_()
