import re

import pytest

from autograder.course.gate.mutants import model_mutants
from autograder.course.gate.mutation import mutate
from autograder.course.gate.seeds import try_seeds
from autograder.course.gate.verify import verify

SECRET = b"the secret of a made-up course"


def free_test(exercise, name, body, points=0):
    return (
        f'@pytest.mark.exercise("{exercise}", points={points})\n'
        f"def test_{name}(student, check, rng):\n    {body}"
    )


def found(pattern, messages):
    return sum(bool(re.search(pattern, message)) for message in messages)


@pytest.fixture(scope="module")
def sloppy(make_draft):
    """Many defects, none of which makes the model answer fail."""
    draft = make_draft()
    draft.edit("assignment.toml", 'hints = ["Count the unit squares, row by row."]', "")
    draft.edit("assignment.toml", "leaves out its upper end.", "Your dice never show a six.")
    draft.edit("assignment.toml", "points = 4", "points = 5")
    draft.append("test_hidden.py", free_test("area", "nothing", "pass", points=1))
    clock = "import time; student.area(1, time.time())"
    draft.append("test_hidden.py", free_test("area", "clock", clock))
    draft.append("alternatives.py", "def area__sum(w, h): return w + h")
    draft.append(
        "alternatives.py",
        "import time\ndef area__slow(w, h):\n    end = time.process_time() + 0.3 * (w == 3)\n"
        "    while time.process_time() < end: pass\n    return w * h",
    )
    draft.append("mistakes.py", 'def area__right(w, h):\n    "Not wrong."\n    return h * w')
    draft.append("mistakes.py", 'def area__typo(w, h):\n    "Squared."\n    return w * hh')
    draft.append("mistakes.py", 'def dice_mean__twin(n, rng):\n    "Twin."\n    return 7 / 2')
    draft.append("helpers.py", "")
    draft.append("conftest.py", "import pytest\n@pytest.fixture\ndef sides(): return 6")
    draft.edit("test_public.py", "check, rng)", "check, rng, sides)")
    draft.append("test_public.py", "import helpers\ndef f(): import lt_reference, pandas")
    draft.append("mini.py", "def figure(): import seaborn")
    return verify(draft.read(), SECRET)


@pytest.mark.parametrize(
    "pattern",
    [
        r"assignment.toml, line 6: area has no hint",
        r"test_hidden.py, line \d+: test_nothing gives the untouched stub 1 point",
        r"test_clock sends different inputs",
        r"test_area_example fails the alternative area__sum.*Expected 12",
        r"test_area_example takes the alternative area__slow .* under 5x room",
        r"mistakes.py, line 15: the mistake area__right loses no points",
        r"test_public.py, line \d+: helpers is for staff only",
        r"test_public.py, line \d+: lt_reference is for staff only",
        r"test_public.py, line \d+: students do not have pandas",
        r"test_public.py, line 11: students do not get conftest.py",
        r"mini.py, line \d+: students do not have seaborn",
        r"assignment.json would give away the sentence of dice_mean__no_six",
    ],
)
def test_every_defect_is_reported_at_once(sloppy, pattern):
    assert found(pattern, sloppy.defects) == 1, sloppy.defects


def test_doubtful_mistakes_are_warnings(sloppy):
    assert found("area__typo crashes.*NameError", sloppy.warnings), sloppy.warnings
    assert found("dice_mean__twin loses points but is not diagnosed", sloppy.warnings)
    assert not found("typo|twin", sloppy.defects)


def test_a_wrong_model_a_crashing_test_and_a_spent_budget_are_refused(draft):
    draft.edit("mini.py", "width * height", "width * height + 1")
    draft.append("test_hidden.py", free_test("dice_mean", "crash", "1 / 0"))
    draft.append(
        "test_hidden.py",
        free_test("dice_mean", "greedy", "check.probability(5, 10, 0.5, alpha=1e-6)"),
    )
    defects = verify(draft.read(), SECRET).defects
    assert found("test_area_random fails the model answer", defects)
    assert found("test_crash is itself at fault.*ZeroDivisionError", defects)
    assert found("test_greedy is itself at fault.*budget", defects)
    assert len(defects) == 4, defects


def test_an_exercise_needs_a_public_and_a_hidden_test(draft):
    draft.edit("test_public.py", '"area", points=1', '"dice_mean", points=0')
    draft.edit("test_public.py", "check.equal(student.area(3, 4), 12)", "")
    draft.edit("test_public.py", '"dice_mean", points=1', '"dice_mean", points=6')
    hidden = draft.root / "solutions/mini/test_hidden.py"
    hidden.write_text(
        "import pytest\n" + free_test("area", "a", "assert student.area(1, 1) == 1", 4)
    )
    defects = verify(draft.read(), SECRET).defects
    assert found("line 6: area has no public test", defects)
    assert found("line 12: dice_mean has no hidden test", defects)


def test_a_wrong_test_marker_is_refused_with_its_line(draft):
    draft.edit("test_hidden.py", '"area"', '"aera"')
    (defect,) = verify(draft.read(), SECRET).defects
    assert "test_hidden.py, line 12" in defect


@pytest.mark.full
def test_seeds_expose_a_flaky_test_and_a_weak_one(draft):
    flaky = "assert student.dice_mean(1, rng) <= 3"
    draft.append("test_hidden.py", free_test("dice_mean", "flaky", flaky))
    draft.edit("test_hidden.py", "size=(20, 2)", "size=(1, 2)")
    draft.append(
        "mistakes.py", 'def area__wide(w, h):\n    "Wide."\n    return w * h * (w < 10.25)'
    )
    result = try_seeds(draft.read(), SECRET, 8, jobs=1)
    assert result.check_runs == 16
    assert 0 < found("test_flaky", result.false_failures) == len(result.false_failures) < 16
    rates = {each.name: (each.caught, each.statistical) for each in result.detections}
    assert (rates["perimeter"], rates["no_six"]) == ((8, False), (8, True))
    assert 0 < rates["wide"][0] < 8


@pytest.mark.full
def test_mutation_finds_the_hole_and_outlasts_a_loop(draft):
    body = "while width < 0:\n        pass\n    return abs(width * height)"
    draft.edit("mini.py", "return width * height", body)
    mini = draft.read()
    verdict = verify(mini, SECRET)
    assert (verdict.defects, verdict.warnings, verdict.statistical_checks) == ((), (), 1)
    result = mutate(mini, SECRET, verdict, jobs=2)
    survivors = {(mutant.line, mutant.after) for mutant in result.survivors}
    assert {(19, "width <= 0"), (21, "width * height")} <= survivors
    assert survivors <= {(19, "width <= 0"), (19, "1"), (21, "width * height")}
    assert result.total == 7
    assert result.timed_out >= 1


def test_mutants_keep_to_the_regions_and_know_what_they_reach(draft):
    helper = (
        "### BEGIN SOLUTION\ndef pick(é, ok=True):\n    é += -np.argmin(é)\n"
        "    return max(é) if ok and not é else f'{é + 5}'\n"
        "def unused(): return 8\n### END SOLUTION\nGIVEN = 9 + 9"
    )
    draft.edit("mini.py", "import numpy as np", helper)
    draft.edit("mini.py", "return rolls.mean()", "return pick(rolls) or GIVEN")
    mutants = model_mutants(draft.read())
    assert {m.after for m in mutants if m.exercises == ("area",)} == {"width / height"}
    assert {m.after for m in mutants if m.exercises == ("dice_mean",)} == {
        *("False", "é -= -np.argmin(é)", "np.argmin(é)", "np.argmax(é)", "min(é)", "é"),
        *("ok or not é", "2", "8", "pick(rolls) and GIVEN"),
    }
    for mutant in mutants:
        compile(mutant.source, "mutant", "exec")
        assert mutant.after in mutant.source.split("\n")[mutant.line - 1]
