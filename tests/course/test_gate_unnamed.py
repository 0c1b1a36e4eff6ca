"""The likely mistakes that have no name, which `verify --mutate` shows to an author."""

import pytest
from typer.testing import CliRunner

from autograder.cli import app
from autograder.course.gate.unnamed import find_unnamed
from autograder.course.gate.verify import verify

SECRET = b"the secret of a made-up course"
# Three changes of this fail: `min` to `max`, `max` to `min`, and `*` to `/`.
SIDES = "min(width, height) * max(width, height)"


def unnamed(draft, exercise):
    mini = draft.read()
    verification = verify(mini, SECRET, only=[exercise])
    assert verification.defects == ()
    found = find_unnamed(mini, SECRET, verification, jobs=1)
    return [[mutant.new_line for mutant in each.mutants] for each in found]


def run_verify(draft, *options):
    arguments = ["verify", "mini", "--exercise", "area", "--jobs", "1", *options]
    result = CliRunner().invoke(app, [*arguments, "--course", str(draft.root)])
    assert result.exit_code == 0, result.output
    return result.stdout


def test_a_plain_verify_says_how_to_see_them_and_they_fail_no_gate(draft):
    draft.edit("mini.py", "width * height", SIDES)
    assert "that have no name yet, add --mutate" in run_verify(draft)
    shown = run_verify(draft, "--mutate")
    assert "mini.py, line 19\n" in shown
    assert f"right: return {SIDES}\n      wrong: return {SIDES.replace('*', '/')}\n" in shown


def test_a_mistake_is_not_shown_once_it_has_a_name(draft):
    draft.edit("mini.py", "width * height", SIDES)
    draft.append(
        "mistakes.py", 'def area__square(w, h):\n    "A square."\n    return min(w, h) ** 2'
    )
    assert sorted(unnamed(draft, "area")) == [
        ["return max(width, height) * max(width, height)"],
        ["return min(width, height) / max(width, height)"],
    ]


def test_changes_that_crash_loop_pass_or_get_a_cause_are_not_shown(draft):
    # `width > 0` loops, `width <= 0` passes, `[1]` crashes, and the power 2 is a derived cause.
    body = "while width < 0:\n        pass\n    return [pow(np.prod([width, height]), 1)][0]"
    draft.edit("mini.py", "return width * height", body)
    assert unnamed(draft, "area") == []


@pytest.mark.full
def test_the_three_ways_to_which_most_changes_lead_are_shown_the_commonest_first(draft):
    # Five changes of the model fail, each in its own way. The alternative's lead to the quotient.
    body = f"{SIDES} + (width - width) + (height - height)"
    draft.edit("mini.py", "width * height", body)
    alternative = "def area__sorted(w, h):\n    return min(w, h) / max(w, h) ** -1"
    draft.append("alternatives.py", alternative)
    first, *others = unnamed(draft, "area")
    assert len(others) == 2
    assert "return min(w, h) * max(w, h) ** (-1)" in first
    assert first[0].startswith("return min(width, height) / max(width, height)")
