"""Every variant passes the gate."""

import re

import pytest

from autograder.bundle import TestInfo
from autograder.course import find_course
from autograder.course.gate.mutation import mutate
from autograder.course.gate.options import GateOptions
from autograder.course.gate.seeds import try_seeds
from autograder.course.gate.variants import unfilled, unfilled_labels, variant_warnings
from autograder.course.gate.verify import model_defects, verify

SECRET = b"the secret of a made-up course"
SCRIPT = """# %% tags=["parameters"]
side = 5

# %% [markdown]
# Find the area of a square of side {{ side }}.

# %%
### BEGIN SOLUTION
square = side**2
### END SOLUTION
"""
TEST = """@pytest.mark.exercise("square", points=1)
def test_square(student, check, variant):
    check.equal(student.square, variant["side"] ** 2)
"""
MISTAKE = """import mini
def square__doubled():
    "That is twice {{ side }}, which is no square."
    return 2 * mini.side
"""
EXERCISE = 'name = "square"\nkind = "variable"\ntitle = "A square"\npoints = 1\nhints = ["Square."]'


def with_variants(draft, sides):
    """Add a value to find, with one variant for each of the `sides`."""
    draft.edit("assignment.toml", "order = 1", f"variants = {len(sides)}")
    draft.append("assignment.toml", f"[[exercises]]\n{EXERCISE}")
    draft.append("mini.py", SCRIPT)
    draft.append("test_hidden.py", TEST)
    draft.append("mistakes.py", MISTAKE)
    number = "rng.bit_generator.seed_seq.entropy[1]"
    draft.append("variants.py", f"def parameters(rng):\n    return {{'side': {sides}[{number}]}}")
    return draft


def found(pattern, messages):
    return sum(bool(re.search(pattern, message)) for message in messages)


@pytest.mark.parametrize(
    ("file", "old", "new", "pattern"),
    [
        ("mini.py", "{{ side }}", "{{ sied }}", r"mini.py, line \d+: {{ sied }}.*mean side\?"),
        (
            "mini.py",
            "import numpy as np",
            "import numpy as np  # {{ side }}",
            "line 7: .*not filled",
        ),
        ("assignment.toml", '"Square."', '"Square {{ x }}."', "assignment.toml, line"),
        ("mistakes.py", "{{ side }}", "{{ x }}", "mistakes.py: {{ x }} is no parameter"),
    ],
)
def test_a_placeholder_that_stays_is_a_defect(draft, file, old, new, pattern):
    with_variants(draft, [3, 4]).edit(file, old, new)
    (defect,) = unfilled(draft.read())
    assert re.search(pattern, defect)


def test_a_placeholder_in_a_tests_label_is_a_defect(draft):
    test = TestInfo(
        "test_hidden.py::test_square", "square", "It is {{ side }} squared.", 1, True, 3
    )
    (defect,) = unfilled_labels(with_variants(draft, [3, 4]).read(), [test])
    assert "test_hidden.py, line 3: {{ side }} is not filled" in defect


def test_latex_and_code_may_double_their_braces(draft):
    with_variants(draft, [3, 4]).append("mini.py", "# $e^{{x}}$\nlabel = f'{{ side }}'")
    assert list(unfilled(draft.read())) == []


def test_equal_variants_and_tests_that_ignore_them_are_warned_of(draft):
    warnings = list(variant_warnings(with_variants(draft, [3, 4, 3]).read(), tests=[]))
    assert found("no test uses the fixture `variant`", warnings)
    assert found("the same values: variants 1 and 3", warnings)


@pytest.fixture(scope="module")
def unlucky(make_draft):
    """Twice 2 is its square, and 3 and -3 have one square."""
    mini = with_variants(make_draft(), [3, 2, -3]).read()
    told = set()
    options = GateOptions(progress=lambda done, total, running: told.add(running), jobs=1)
    return mini, verify(mini, SECRET, options), told


@pytest.mark.full
def test_a_mistake_that_is_right_for_one_variant_is_a_defect(unlucky):
    (defect,) = unlucky[1].defects
    assert re.search(r"square__doubled happens to be right.* variant 2 \(side = 2\)", defect)


@pytest.mark.full
def test_variants_with_one_right_value_are_warned_of(unlucky):
    (warning,) = unlucky[1].warnings
    assert re.search("a value of square that is copied.*: variants 1 and 3", warning)


@pytest.mark.full
def test_only_the_exercises_that_vary_run_for_each_variant(unlucky):
    told = unlucky[2]
    assert found("the mistake square__doubled", told) == 3
    assert found("the mistake area__perimeter", told) == 1
    assert found("the model answer of square, in variant", told) == 2


@pytest.mark.full
def test_a_seed_catches_a_mistake_only_if_it_does_in_every_variant(unlucky):
    (detection,) = try_seeds(unlucky[0], SECRET, 1, jobs=1, only=["square"]).detections
    assert detection.caught == 0


@pytest.mark.full
def test_a_mutant_survives_only_if_it_does_in_every_variant(draft):
    mini = with_variants(draft, [2, 3]).read()  # With 2, `side * 2` is right.
    verdict = verify(mini, SECRET, only=["square"])
    mutation = mutate(mini, SECRET, verdict, jobs=1)
    assert (mutation.total, mutation.survivors) == (2, ())


@pytest.mark.full
def test_the_model_answer_must_pass_in_every_variant(draft):
    with_variants(draft, [3, -4, -5]).edit("mini.py", "side**2", "side * abs(side)")
    mini = draft.read()
    (defect,) = model_defects(mini, mini.bundle(SECRET))
    assert re.search(r"test_square fails .* variant 2 \(side = -4\).* goes for variant 3", defect)


@pytest.mark.full
def test_a_script_must_run_to_its_end_in_every_variant(draft):
    with_variants(draft, [3, 4]).append("mini.py", "print(1 / (side - 4))")
    defects = verify(draft.read(), SECRET, run_scripts=True).defects
    assert found(r"ZeroDivisionError.* variant 2 \(side = 4\)", defects) == len(defects) == 2


@pytest.mark.full
def test_a_defect_of_a_taken_exercise_is_placed_where_it_was_written(draft):
    draft.edit("test_hidden.py", "np.ones(1)", "np.ones(1) + None")
    folder = draft.root / "solutions/week"
    folder.mkdir()
    table = '[[exercises]]\nname = "dice_mean"\nfrom = "mini"'
    (folder / "assignment.toml").write_text(f'version = 1\ntitle = "Week"\n{table}')
    (defect,) = verify(find_course(draft.root).assignment("week"), SECRET).defects
    assert re.search(r"mini/test_hidden.py, line 19: .*mini/test_hidden.py, line 6: ", defect)
