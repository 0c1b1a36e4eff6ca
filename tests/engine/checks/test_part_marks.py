"""`check.credit`, with an answer that chooses the fractions."""

import pytest
from rig import bundle, script

from autograder.engine.workers.worker import Worker

TESTS = """
@exercise("shares", points=4)
def test_shares(student, check):
    for share in student.shares():
        check.that(share != "wrong", "Wrong.")
        check.credit(share, "Not all.")
"""


def answer(shares):
    return f"def shares():\n    return {shares}\n"


@pytest.fixture(scope="module")
def worker():
    with Worker(bundle(TESTS, {"shares": 4}, answer([1]))) as started:
        yield started


@pytest.mark.parametrize(
    ("shares", "score", "outcome"),
    [
        ([1], 4, "passed"),
        ([1 + 1e-12], 4, "passed"),
        ([0], 0, "failed"),
        ([0.75, 0.25, 1], 1, "failed"),
        ([0.5, "wrong"], 0, "failed"),
    ],
)
def test_the_smallest_share_counts_unless_a_check_fails(worker, shares, score, outcome):
    result = worker.grade(script(answer(shares))).result
    assert (result.score, result.exercises[0].outcome) == (score, outcome)


@pytest.mark.parametrize("shares", ["[1.5]", "[-0.1]", "[float('inf')]"])
def test_a_share_out_of_range_is_no_grade(worker, shares):
    result = worker.grade(script(answer(shares))).result
    assert result.score is None
    assert "a fraction from 0 to 1" in result.flags[0]


def test_nan_earns_nothing_and_is_flagged(worker):
    result = worker.grade(script(answer("[float('nan')]"))).result
    assert result.score == 0
    assert "crashed on this answer" in result.flags[0]
