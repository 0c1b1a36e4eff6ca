"""A failure on a long value says where it is wrong, since only its start is shown."""

import numpy as np
import pandas as pd
import pytest
from checking import failure_of, make_check

RIGHT = np.ones((2000, 3))


def spoilt(value):
    array = RIGHT.copy()
    array[1500, 2] = value
    return array


@pytest.mark.parametrize(
    ("got", "expected", "message"),
    [
        (spoilt(np.nan), RIGHT, "The first is entry [1500, 2]."),
        ((RIGHT, spoilt(2)), (RIGHT, RIGHT), "Look at item 1. Entry [1500, 2] is 2 where 1 is"),
        ({"w": spoilt(2)}, {"w": RIGHT}, "Look at the key 'w'. Entry [1500, 2]"),
        (pd.Series([*"aaaaabb"]), pd.Series([*"aaaaaaa"]), "Entry [5] is 'b' where 'a' is"),
    ],
)
def test_equal(got, expected, message):
    assert message in failure_of(make_check().equal, got, expected).detail.message


def test_a_condition_on_each_entry():
    got = spoilt(-1)
    failure = failure_of(make_check().that, got > 0, "It must be positive.", got)
    assert failure.detail.message == "It first fails at entry [1500, 2], which is -1."


def test_a_condition_on_the_whole():
    failure = failure_of(make_check().that, False, "They differ.", spoilt(2), RIGHT)
    assert failure.detail.message.startswith("Entry [1500, 2] is 2 ")


def test_argmin_passes_over_ties():
    failure = failure_of(make_check().argmin, np.full(2000, 2), spoilt(2))
    assert failure.detail.message == "Entry [1500] is 2 where 0 is expected."
