"""A solution that has gone round is one group, and answers that are merely popular are none."""

import random

import pytest
from copying import made_up
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.reading.code_blocks import blocks
from autograder.spec import Exercise, Spec
from autograder.workflows.grading.similar.groups import find_groups
from autograder.workflows.grading.similar.handout import Handout
from autograder.workflows.grading.similar.passages import CODE, overlap, shared_spans

NAMES = ("a", "b", "c", "d", "e", "f")
STUB = "size = 3\n" + "".join(f"def {name}(width, height):\n    pass\n" for name in NAMES)
SPEC = Spec("made_up", "", tuple(Exercise(name, name, 1) for name in NAMES))
HANDOUT = Handout(SPEC, [{"made_up.py": STUB.encode()}])


def work(*functions):
    return HANDOUT.code(blocks({"made_up.py": "".join(functions).encode()}))


def disguised(function, rng):
    """Rename its variables and, one time in three, add a line."""
    lines = function.replace(" v", f" x{rng.randrange(999)}_").split("\n")
    if rng.random() < 1 / 3:
        lines.insert(rng.randrange(1, len(lines) - 1), f"    unused = {rng.randrange(999)}")
    return "\n".join(lines)


def sets_of(groups):
    return [{group.leader, *group.members} for group in groups]


@pytest.mark.parametrize("size", [3, 30, 200, 300])
@pytest.mark.full
def test_a_solution_that_has_gone_round_is_one_group(size):
    rng = random.Random(size)
    solution = [made_up(name, rng, lines=4) for name in NAMES]
    copies = [work(*(disguised(each, rng) for each in solution)) for _ in range(size)]
    others = [work(*(made_up(name, rng, lines=4) for name in NAMES)) for _ in range(300 - size)]
    assert sets_of(find_groups(CODE, copies + others)) == [set(range(size))]


def test_a_student_who_copied_from_two_others_is_in_a_group_with_each():
    rng = random.Random(0)
    first, second = ([made_up(name, rng) for name in "ab"] for _ in range(2))
    works = [work(*first), work(*second), work(first[0], second[1])]
    assert sorted(map(sorted, sets_of(find_groups(CODE, works)))) == [[0, 2], [1, 2]]


def test_popular_short_answers_that_meet_by_chance_make_no_group():
    """Each of six exercises has four natural answers, of 42 tokens. Many pairs share four."""
    rng = random.Random(0)
    natural = [[work(made_up(name, rng, lines=4))[name] for _ in range(4)] for name in NAMES]
    works = [dict(zip(NAMES, map(rng.choice, natural), strict=True)) for _ in range(300)]
    assert find_groups(CODE, works) == []


def test_a_copy_is_followed_into_its_helper():
    helper = made_up("helper", random.Random(0))
    source = f"{helper}def a(width, height):\n    return helper(width, height)\n"
    assert sets_of(find_groups(CODE, [work(source), work(source.replace("helper", "h"))])) == [
        {0, 1}
    ]


def test_the_values_of_a_variant_are_nobodys_own_code():
    code = blocks({"made_up.py": b"size = [1, 2, 3, 4, 5, 6]\nmine = [1, 2]\n"})
    assert [block.name for block in HANDOUT.without_parameters(code)] == ["mine"]


@settings(max_examples=30)
@given(st.text("ab $\\[]()\n\r\ufeff\u4e00.", max_size=60))
def test_any_text_is_wholly_like_itself(text):
    own = HANDOUT.prose([("a.md", f"one two three four {text}")])
    assert overlap(own, own).shared == own.size
    assert shared_spans(own, own)[0][0][0] == 0
