import ast
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.course.scripts.solution_markers import BEGIN, END, find_regions, strip_solutions
from autograder.errors import UserError

SCRIPT = f"""\
def f(x):
    {BEGIN}
    y = PRIVATE + x
    {END}
    x += 1
    {BEGIN}
    return PRIVATE
    {END}

# %%
def g(x):
    {BEGIN}
    if x:
        return PRIVATE
    return -PRIVATE
    {END}
"""
MARKER_LINES = [2, 4, 6, 8, 12, 16]


def stub(source):
    return strip_solutions(
        source, find_regions(source, Path("hw.py"), dict.fromkeys("fg", "function"))
    )


def changed(changes):
    return "\n".join(changes.get(n, line) for n, line in enumerate(SCRIPT.split("\n"), 1))


def test_answers_become_stubs_and_private_helpers_vanish():
    text = stub(f"{BEGIN}\ndef helper():\n    return PRIVATE\n{END}\n{SCRIPT}")
    assert text.startswith("def f(x):\n    raise NotImplementedError")
    assert text.count("raise NotImplementedError") == 3
    assert "x += 1" in text
    assert "PRIVATE" not in text


def test_a_marker_may_stand_at_any_indentation():
    assert stub(changed({2: BEGIN, 4: f"\t{END}  "})) == stub(SCRIPT)


@pytest.mark.parametrize(
    ("changes", "line", "words"),
    [
        ({4: ""}, 6, "cannot nest"),
        ({6: ""}, 8, "closes nothing"),
        ({16: ""}, 12, "never closed"),
        ({8: "", 12: ""}, 6, "never closed"),
        ({8: "", 10: "", 12: ""}, 6, "cuts across"),
        ({12: "", 16: ""}, 11, "g has no solution markers"),
        ({3: "    # nothing"}, 2, "no statement"),
        ({3: "    y = (", 5: "    1)"}, 2, "cuts across"),
        ({11: "def h(x):"}, 16, "def g("),
        ({9: "def g(): pass"}, 11, "defined twice"),
        ({5: "    x +="}, 5, "syntax"),
        ({2: "    y = 1  ### BEGIN SOLUTION"}, 2, "alone on its line"),
    ],
)
def test_marker_faults_are_refused_with_the_line(changes, line, words):
    with pytest.raises(UserError, match=f"hw.py, line {line}: ") as caught:
        stub(changed(changes))
    assert words in str(caught.value)


@pytest.mark.parametrize(
    "marker",
    [
        "# BEGIN SOLUTION",
        "### begin solution",
        "### BEGIN SOLUTON",
        "### BEGN SOLUTION",
        "### START SOLUTION",
        "### BEGIN_SOLUTION",
        "### BEGIN SOLUTION ###",
        "### SOLUTION BEGINS",
        "### BEGIN HIDDEN TESTS",
        "### BEGIN ANSWER",
        "# SOLUTION",
    ],
)
def test_a_misspelt_pair_is_refused_though_the_exercise_has_another(marker):
    with pytest.raises(UserError, match="line 2: misspelt"):
        stub(changed({2: marker, 4: ""}))


@pytest.mark.parametrize(
    "comment", ["# ### Solution", "# the solution", "# One solution", "# We begin with a solution."]
)
def test_prose_is_no_marker(comment):
    assert comment in stub(changed({9: comment}))


@given(st.integers(0, 2), st.data())
def test_a_typo_in_both_markers_never_publishes_the_answer(pair, data):
    def typo(marker):
        at = data.draw(st.integers(0, len(marker) - 1))
        new = data.draw(st.text("#_ BEGINSOLUTxe", max_size=1))
        return marker[:at] + new + marker[at + data.draw(st.integers(0, 1)) :]

    begin, end = MARKER_LINES[2 * pair : 2 * pair + 2]
    try:
        assert stub(changed({begin: typo(BEGIN), end: typo(END)})) == stub(SCRIPT)
    except UserError as error:
        assert str(error).startswith("hw.py, line ")


@given(st.dictionaries(st.integers(0, 16), st.sampled_from([BEGIN, END, "# %%"]), max_size=4))
def test_added_markers_are_refused_or_leave_a_valid_stub(extra):
    lines = SCRIPT.split("\n")
    for index in sorted(extra, reverse=True):
        lines.insert(index, extra[index])
    try:
        text = stub("\n".join(lines))
    except UserError as error:
        assert str(error).startswith("hw.py, line ")
    else:
        assert [node.name for node in ast.parse(text).body] == ["f", "g"]
        assert "SOLUTION" not in text
        assert "PRIVATE" not in text
