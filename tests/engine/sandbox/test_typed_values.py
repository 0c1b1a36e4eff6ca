"""Tables, sparse matrices and named tuples on the wire."""

import contextlib
import json
from collections import namedtuple

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from autograder.engine.wire.frames import Frame, Packer, Unpacker, WireError


def refuse(*_):
    raise WireError("no handles here")


def across(value, **options):
    packer = Packer(refuse, **options)
    return Unpacker(packer.frame(packer.pack(value)), refuse).value()


def forged(*parts):
    packer = Packer(refuse)
    return Unpacker(packer.frame({"typed": packer.pack(list(parts))}), refuse)


DAYS = pd.to_datetime(["2026-03-01", None, "2026-07-01"])
FRAME = pd.DataFrame(
    {
        "count": np.array([1, 2, 3], np.int32),
        "risk": [0.5, np.nan, 0.25],
        "label": ["a", None, "é"],
        "mixed": [1, "two", None],
        "flag": [True, False, True],
        "maybe": pd.array([1, None, 3], "Int64"),
        "text": pd.array(["x", None, "z"], "string"),
        "size": pd.Categorical(["s", "l", None], ["s", "m", "l"], ordered=True),
        "bin": pd.cut([1, 5, 9], 2),
        "day": DAYS,
        "local": DAYS.tz_localize("Europe/Paris"),
        "wait": DAYS - DAYS[0],
        "month": DAYS.to_period("M"),
    }
)
FRAMES = {
    "every dtype": FRAME,
    "no rows": FRAME.iloc[:0],
    "no columns": FRAME[[]],
    "repeated labels": FRAME.iloc[[0, 0, 2], [1, 1, 2]],
    "indexed by two columns": FRAME.set_index(["label", "day"]),
    "grouped by bins": FRAME.groupby("bin")[["count", "risk"]].agg(["mean", "max"]),
}


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_a_frame_arrives_unchanged(frame):
    pd.testing.assert_frame_equal(across(frame), frame)


@pytest.mark.parametrize("column", FRAME)
def test_a_series_arrives_unchanged(column):
    series = FRAME.set_index("count", drop=False)[column]
    pd.testing.assert_series_equal(across(series), series)


def test_a_frame_is_an_array_where_the_answer_has_no_pandas():
    assert across(FRAME[["count"]], tables=False).tolist() == [[1], [2], [3]]


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array])
def test_a_sparse_matrix_keeps_its_class(kind):
    copy = across(kind([[0, 2, 0], [1, 0, 0]]))
    assert type(copy) is kind
    assert copy.toarray().tolist() == [[0, 2, 0], [1, 0, 0]]


@pytest.mark.parametrize("kind", [sparse.dok_matrix, sparse.lil_matrix, sparse.dia_matrix])
def test_other_sparse_formats_arrive_as_csr(kind):
    copy = across(kind(np.eye(2)))
    assert type(copy) is sparse.csr_matrix
    assert copy.toarray().tolist() == [[1, 0], [0, 1]]


def test_a_named_tuple_keeps_its_fields():
    copy = across([namedtuple("Fit", "slope error")(2.0, (1, 2))])[0]
    assert (type(copy).__name__, copy.slope, copy.error) == ("Fit", 2.0, (1, 2))


ONE, FAR = np.array([0]), np.array([10**6])
FORGED = {
    "an index outside the matrix": ("sparse", "csr", "array", 2, 2, ONE, FAR, ONE),
    "a vast empty matrix": ("sparse", "csr", "array", 10**10, 2, ONE, ONE, ONE),
    "code for a class's name": ("named", "A(object): pass\n", ("x",), [1]),
    "a path for a time zone": (
        *("series", [[None, ["numbers", ONE]]], None),
        ["times", "datetime64[s]", "../../etc/passwd", ONE],
    ),
    "a column of another length": ("series", [[None, ["numbers", ONE]]], 0, ["numbers", ONE[:0]]),
}


@pytest.mark.parametrize("parts", FORGED.values(), ids=FORGED)
def test_forged_parts_are_refused(parts):
    with pytest.raises(WireError):
        forged(*parts).value()


def test_a_frame_cannot_make_classes_without_end():
    with pytest.raises(WireError):
        across([namedtuple(f"T{n}", "x")(0) for n in range(200)])


@given(st.data())
def test_a_damaged_frame_is_a_value_or_an_error(data):
    packer = Packer(refuse)
    frame = packer.frame(packer.pack([FRAME, sparse.eye(3).tocsc()]))
    tree = node = json.loads(frame.text)
    while True:
        key = data.draw(st.sampled_from(list(node) if type(node) is dict else range(len(node))))
        if type(node[key]) not in (list, dict) or not node[key] or data.draw(st.integers(0, 9)) > 8:
            break
        node = node[key]
    node[key] = data.draw(st.none() | st.integers() | st.text() | st.just([]))
    with contextlib.suppress(WireError):
        assert len(Unpacker(Frame(json.dumps(tree).encode(), frame.buffers), refuse).value()) == 2
