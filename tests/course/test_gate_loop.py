"""The author's loop: progress, one exercise, and runs that are not made again."""

import random
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from autograder.cli import app, progress
from autograder.course import find_course
from autograder.course.course import CACHE
from autograder.course.gate.declarations import unlisted_exercises
from autograder.course.gate.options import GateOptions
from autograder.course.gate.verify import chosen, verify
from autograder.course.release import release
from autograder.errors import UserError

MARKED = "### BEGIN SOLUTION\n{0}return 1\n{0}### END SOLUTION"
SPEND = "\n    check.probability(5, 10, 0.5, alpha=6e-7)"
EDITS = [
    ("mini.py", "One exact exercise", "An exact\n# exercise"),
    ("mini.py", "return width * height", "return width * height + 1"),
    ("mini.py", "import numpy as np", "import numpy as np\nnp = None"),
    ("test_hidden.py", "np.full(6, 1 / 6)", "np.array([5, 1, 1, 1, 1, 1]) / 10"),
    ("test_hidden.py", "check.replays(student.dice_mean, 50, rng)", "check.that(True, 'Fine.')"),
    ("test_hidden.py", "import pytest", "import pytest\n\n"),
    ("test_public.py", "4), 12)", "4), 12)" + SPEND),
    ("test_public.py", 'and 6.", mean)', 'and 6.", mean)' + SPEND),
    ("mistakes.py", "2 * (width + height)", "height * width"),
    ("mistakes.py", "return 3.5", "return 0 + rng.integers(1, 6, size=n).mean()"),
    ("alternatives.py", "np.prod", "np.sum"),
    ("assignment.toml", "points = 4", 'points = 4\nforbid = ["numpy.prod"]'),
]


def options(draft, told=None):
    def tell(done, total, running):
        if told is not None:
            told.append(running)

    return GateOptions(cache=draft.root / CACHE, progress=tell)


def secret_of(draft):
    return find_course(draft.root).secret()


@pytest.fixture(scope="module")
def released(make_draft):
    draft = make_draft()
    assert release(draft.read(), secret_of(draft), draft.root, options=options(draft)).written
    return draft


@pytest.fixture
def warm(released, draft):
    """A draft that has passed the gate before."""
    shutil.copytree(released.root, draft.root, dirs_exist_ok=True)
    return draft


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("def extra():\n    " + MARKED.format(" " * 4), 'with name = "extra". Or'),
        ("class Extra:\n    def f(self):\n        " + MARKED.format(" " * 8), 'kind = "class"'),
    ],
)
def test_marked_code_that_the_manifest_does_not_list_is_a_defect(draft, code, advice):
    draft.append("mini.py", code)
    (defect,) = unlisted_exercises(draft.read())
    assert "would get a stub that earns nothing" in defect
    assert advice in defect


def test_a_hidden_helper_and_a_nested_function_need_no_listing(draft):
    draft.append("mini.py", "### BEGIN SOLUTION\ndef helper():\n    return 1\n### END SOLUTION")
    nested = "def inner():\n        " + MARKED.format(" " * 8)
    draft.edit("mini.py", '"""The area of a rectangle."""', nested)
    assert list(unlisted_exercises(draft.read())) == []


def test_a_misspelt_exercise_gets_a_suggestion(draft):
    with pytest.raises(UserError, match=r"no exercise 'aera'\. Did you mean area\?"):
        chosen(draft.read(), ["area", "aera"])


def test_a_pipe_hears_of_a_long_run_on_standard_error(monkeypatch, capsys):
    written = threading.Event()
    real_warn = progress.warn
    monkeypatch.setattr(progress, "_FIRST_SECONDS", 0)
    monkeypatch.setattr(progress, "_EVERY_SECONDS", 0.01)

    def warn(line):
        real_warn(line)
        if "3 of 8 runs done; now the stub" in line:
            written.set()

    monkeypatch.setattr(progress, "warn", warn)
    with progress.showing_progress("mini") as tell:
        tell(3, 8, "the stub")
        assert written.wait(60)
    said = capsys.readouterr()
    assert "3 of 8 runs done; now the stub" in said.err
    assert said.out == ""


def test_a_terminal_is_shown_what_is_running(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with progress.showing_progress("mini") as tell:
        tell(3, 8, "the stub")
    assert "mini: the stub" in capsys.readouterr().err


@pytest.mark.full
def test_after_an_edit_of_prose_a_release_runs_nothing(warm):
    warm.edit(*EDITS[0])
    told = []
    assert release(warm.read(), secret_of(warm), warm.root, options=options(warm, told)).written
    assert told == []


@pytest.mark.full
def test_after_an_edit_of_a_mistake_only_its_exercises_mistakes_run(warm):
    warm.edit("mistakes.py", "2 * (width + height)", "width + height")
    told = []
    verdict = verify(warm.read(), secret_of(warm), options(warm, told))
    assert (verdict.defects, verdict.remembered) == ((), ("dice_mean",))
    assert set(told) == {"the mistake area__perimeter"}


@pytest.mark.full
def test_the_budget_counts_the_exercises_that_are_remembered(warm):
    warm.edit(*EDITS[6])
    assert verify(warm.read(), secret_of(warm), options(warm)).defects == ()
    warm.edit(*EDITS[7])
    (defect,) = verify(warm.read(), secret_of(warm), options(warm)).defects
    assert "false-failure budget" in defect


@pytest.mark.full
def test_one_exercise_passes_beside_a_broken_one_and_says_so(warm):
    warm.edit(*EDITS[3])
    arguments = ["verify", "mini", "--exercise", "area", "--mutate", "--seeds", "1"]
    result = CliRunner().invoke(app, [*arguments, "--course", str(warm.root)])
    assert result.exit_code == 0, result.output
    assert "not checked: 1 other exercise" in result.stdout
    assert "mutants: 1/1 killed" in result.stdout
    assert "dice_mean" not in result.stdout


def test_each_exercise_that_is_named_is_checked(draft):
    draft.edit(*EDITS[1])
    arguments = ["verify", "mini", "--exercise", "area", "--exercise", "dice_mean"]
    result = CliRunner().invoke(app, [*arguments, "--course", str(draft.root)])
    assert result.exit_code == 1
    assert "test_area_example fails the model answer" in result.stdout
    assert "not checked" not in result.stdout


def play_random_edits(draft, seed, rounds):
    """Make and undo edits. Each verdict is reached afresh, and twice at once from one cache."""
    rng = random.Random(seed)
    secret = secret_of(draft)
    made = set()
    for _ in range(rounds):
        undone = set(rng.sample(sorted(made), (len(made) + 1) // 2))
        new = set(rng.sample(EDITS, 2)) - made
        for file, old, edited in undone:
            draft.edit(file, edited, old)
        for edit in new:
            draft.edit(*edit)
        made = (made - undone) | new
        mini = draft.read()
        ways = [GateOptions(), options(draft), options(draft)]
        with ThreadPoolExecutor() as threads:
            verdicts = list(threads.map(verify, [mini] * 3, [secret] * 3, ways))
        fresh, *cached = ((v.defects, v.warnings, v.tests, v.alpha) for v in verdicts)
        assert cached == [fresh, fresh], made


@pytest.mark.full
def test_a_cached_verdict_equals_a_fresh_one_over_random_edits(warm):
    play_random_edits(warm, seed=1, rounds=3)
