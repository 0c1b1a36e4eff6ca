"""`check.seldom_above`: its level, its early end and what its failure says."""

import numpy as np
from checking import failure_of, make_check, rejections


def test_errors_that_are_above_as_often_as_allowed_fail_at_most_at_the_level():
    def attempt(check, rng):
        check.seldom_above(lambda: rng.random(8), 0.5, probability=0.5, batches=3, alpha=0.1)

    assert rejections(500, attempt) <= 50


def test_a_good_batch_spares_the_others():
    batches = iter([[0.0, 0.0, 2.0]])
    make_check().seldom_above(batches.__next__, 1, probability=1 / 3, batches=6)
    assert next(batches, None) is None


def test_a_failure_gives_the_error_and_the_ceiling():
    check = make_check().seldom_above
    failure = failure_of(check, lambda: np.full(16, 3.0), 0.25, probability=1 / 3, batches=2)
    assert failure.reason == "The error is above the ceiling too often."
    message = "Of 32 errors, 32 are above the ceiling of 0.25. Their median is 3."
    assert failure.detail.message == message
