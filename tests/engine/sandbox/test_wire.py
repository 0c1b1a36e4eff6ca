import contextlib
import json
from collections import namedtuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.engine.wire.frames import Frame, Packer, Unpacker, WireError


def refuse(*_):
    raise WireError("no handles here")


def across(value):
    packer = Packer(refuse)
    return Unpacker(packer.frame(packer.pack(value)), refuse)


def containers(inner):
    return st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=3)


SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
DATA = st.recursive(
    SCALARS | st.binary() | st.complex_numbers(allow_nan=False) | st.sets(st.integers()),
    lambda inner: containers(inner) | st.tuples(inner, inner),
    max_leaves=12,
)
DTYPES = arrays.boolean_dtypes() | arrays.integer_dtypes() | arrays.floating_dtypes()
TAGS = st.sampled_from(["array", "rng", "tuple", "set", "dict", "int", "complex", "bytes", "mine"])
CODES = st.sampled_from(["<f8", "|O", "<U0", "|V8", "|S1", "<i3", "f8,f8", "", "<U99999999999"])
TREES = st.recursive(
    SCALARS | CODES,
    lambda inner: (
        containers(inner)
        | st.builds(lambda tag, body: {tag: body}, TAGS, inner)
        | st.builds(lambda *body: {"array": body}, CODES, st.lists(st.integers(), max_size=3))
    ),
    max_leaves=12,
)


@given(DATA)
def test_data_arrives_unchanged(value):
    assert across(value).value() == value


SUBSETS = {frozenset(), frozenset([0]), frozenset([-1, -2])}  # The last two numbers have one hash.


@pytest.mark.parametrize(
    "value",
    [
        SUBSETS,
        {subset: [1] for subset in SUBSETS},
        {frozenset(SUBSETS)},
        {(1, frozenset("ab"))},
        {namedtuple("Split", "left")(frozenset([1]))},
        {frozenset([n]) for n in range(2000)},
    ],
    ids=["members", "keys", "nested", "in a tuple", "in a named tuple", "many"],
)
def test_frozen_sets_can_be_members_and_keys(value):
    assert across(value).value() == value


def test_a_range_that_is_a_key_arrives_as_a_tuple():
    assert across({range(2): 1}).value() == {(0, 1): 1}


@given(arrays.arrays(DTYPES, arrays.array_shapes(min_dims=0, min_side=0)))
def test_arrays_arrive_as_writable_copies(array):
    (copy,) = across([array.T]).value()
    np.testing.assert_array_equal(copy, array.T, strict=True)
    assert copy.flags.writeable


@given(TREES.map(lambda tree: json.dumps(tree).encode()) | st.binary(), st.binary())
def test_any_frame_is_data_or_an_error(text, buffers):
    with contextlib.suppress(WireError):
        value = Unpacker(Frame(text, buffers), refuse).value()
        assert not isinstance(value, np.ndarray) or value.nbytes <= len(buffers)


def test_a_generator_crosses_as_a_new_stream_that_its_state_decides():
    first, again = (across(np.random.default_rng(1)) for _ in range(2))
    assert first.value().random() == again.value().random()
    draws = {first.value(0).random(), first.value(1).random(), np.random.default_rng(1).random()}
    assert len(draws) == 3


def test_an_empty_array_cannot_claim_a_vast_shape():
    with pytest.raises(WireError):
        Unpacker(Frame(b'{"array":["<f8",[10000000000,0]]}', b""), refuse).value()


def test_colliding_keys_are_refused():
    keys = [n * (2**61 - 1) for n in range(2000)]
    with pytest.raises(WireError):
        Unpacker(Frame(json.dumps({"set": keys}).encode(), b""), refuse).value()


def test_the_collisions_inside_frozen_members_are_counted_together():
    """Each member has 599 collisions, of the 1,000 that are allowed."""
    members = [frozenset(start + n * (2**61 - 1) for n in range(600)) for start in (0, 1)]
    assert across({members[0]}).value() == {members[0]}
    with pytest.raises(WireError):
        across(set(members)).value()
