"""Read a student's value as numbers, and compare it: missing, type, shape, finite, value."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..value_types import is_sparse, is_table
from .describe import describe_value
from .failure import Misuse

NOT_A_NUMBER = "Returned NaN; look for 0/0, or the log or root of a negative number."
INFINITE = "Returned an infinite value; look for an overflow or a division by zero."

Floats = NDArray[np.float64]
Shape = tuple[int | None, ...]

_MAX_DEPTH = 16
_MOST_DENSE = 1 << 24
_CLOSE = 1e-2
_KINDS = {
    str: "text",
    bytes: "text",
    dict: "a dictionary",
    set: "a set",
    list: "a list",
    tuple: "a tuple",
    np.ndarray: "an array",
    Real: "a number",
}


class Mismatch(Exception):
    """A Failure that does not know its call yet. `message` may hold values; `reason` may not."""

    def __init__(self, reason: str, message: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.message = message


def require(condition: Any, message: str) -> None:
    """Refuse a test's own bad argument."""
    if not condition:
        raise Misuse(message)


def read(value: Any, shape: Shape | None = None, *, finite: bool = True) -> Floats:
    """A student's value as a new array of floats. None in `shape` stands for any length."""
    try:
        with np.errstate(all="ignore"):
            array = np.array(_numeric(value, 0), dtype=np.float64)
    except OverflowError:
        raise Mismatch("Returned a number too large for a float.") from None
    except ValueError:
        raise Mismatch("Wrong shape: the parts have different lengths.") from None
    if shape is not None:
        _match_shape(array.shape, shape)
    if finite:
        _match_finite(array, np.True_)
    return array


def read_indices(value: Any, count: int) -> NDArray[np.intp]:
    """A student's value as a list of indices into `count` things."""
    # A test of agents reads such a list in every round.
    if type(value) is list and set(map(type, value)) == {int}:
        distinct = set(value)
        if min(distinct) >= 0 and max(distinct) < count:
            return np.fromiter(value, np.intp, len(value))
    array = read(value)
    if array.ndim > 1:
        raise Mismatch("Wrong shape: an array where a single index is expected.")
    for wrong, reason in (
        (array != np.round(array), "Returned a fraction where an index is expected."),
        ((array < 0) | (array >= count), "Returned an index out of range; indices count from 0."),
    ):
        if wrong.any():
            raise Mismatch(reason, f"One of the values is {array[wrong][0]:.10g}.")
    return array.astype(np.intp)


def given(name: str, value: Any, shape: Shape | None = None, *, finite: bool = True) -> Floats:
    """A test's own argument as an array of floats, never NaN."""
    try:
        array = read(value, shape, finite=finite)
        _match_finite(array, np.False_)
    except Mismatch as problem:
        raise Misuse(f"{name} cannot be {describe_value(value)}. {problem.reason}") from problem
    return array


def compare(got: Any, expected: Any, rtol: float, atol: float, cap: float | None) -> None:
    """Raise Mismatch unless `got` has the structure and the values of `expected`."""
    if is_table(expected):
        _compare_tables(got, expected, rtol, atol, cap)
    elif isinstance(expected, str):
        if not isinstance(got, str):
            raise _wrong_type(got, "text")
        if got != expected:
            raise Mismatch("Wrong answer.")
    elif isinstance(expected, dict):
        if not isinstance(got, dict):
            raise _wrong_type(got, "a dictionary")
        if got.keys() != expected.keys():
            raise Mismatch("The dictionary has the wrong keys.")
        for key, part in expected.items():
            with _looking_at(f"the key {describe_value(key)}"):
                compare(got[key], part, rtol, atol, cap)
    elif _has_parts(expected):
        got = np.asarray(got) if is_table(got) else got
        if not (isinstance(got, list | tuple) or (isinstance(got, np.ndarray) and got.ndim)):
            raise _wrong_type(got, "a tuple or a list")
        _match_shape((len(got),), (len(expected),))
        for index, (got_part, part) in enumerate(zip(got, expected, strict=True)):
            with _looking_at(f"item {index}"):
                compare(got_part, part, rtol, atol, cap)
    else:
        _compare_numbers(got, expected, rtol, atol, cap)


def first_difference(got: Any, expected: Any) -> str:
    """Word the first entry in which two arrays of one shape differ, if they are such."""
    try:
        wanted = read(expected, finite=False)
        array = read(got, wanted.shape, finite=False)
    except Mismatch:
        return ""
    return _first_entry(~np.isclose(array, wanted, 1e-9, 0, equal_nan=True), array, wanted)


def _first_entry(wrong: Any, got: Floats, wanted: Floats) -> str:
    if not (wanted.ndim and wrong.any()):
        return ""
    first = tuple(np.argwhere(wrong)[0].tolist())
    return f"Entry {list(first)} is {got[first]:.10g} where {wanted[first]:.10g} is expected."


@contextmanager
def _looking_at(part: str) -> Iterator[None]:
    """Say in a Mismatch's message which part of a value it is about."""
    try:
        yield
    except Mismatch as problem:
        raise Mismatch(problem.reason, f"Look at {part}. {problem.message}".strip()) from None


def _compare_tables(got: Any, expected: Any, rtol: float, atol: float, cap: float | None) -> None:
    """The labels and the values count.

    The dtypes, the axes' names and the columns' order do not.
    """
    if not is_table(got) or got.ndim != expected.ndim:
        raise _wrong_type(got, _table_kind(expected))
    if expected.ndim == 2:
        require(expected.columns.is_unique, "The expected table has two columns of one name.")
        if got.shape[1] != expected.shape[1] or set(got.columns) != set(expected.columns):
            raise Mismatch("The table has the wrong columns.")
    if len(got) != len(expected):
        raise Mismatch(f"The table has too {'few' if len(got) < len(expected) else 'many'} rows.")
    if not _same_entries(got.index, expected.index):
        reordered = set(got.index) == set(expected.index)
        raise Mismatch(
            "The rows are in the wrong order." if reordered else "The rows have the wrong labels.",
            f"The index is {describe_value(list(got.index))} where "
            f"{describe_value(list(expected.index))} is expected.",
        )
    if expected.ndim == 1:
        _compare_columns(got, expected, rtol, atol, cap)
        return
    for name, column in expected.items():
        with _looking_at(f"the column {describe_value(name)}"):
            _compare_columns(got.iloc[:, list(got.columns).index(name)], column, rtol, atol, cap)


def _compare_columns(got: Any, expected: Any, rtol: float, atol: float, cap: float | None) -> None:
    missing = expected.isna().to_numpy()
    if (wrong := got.isna().to_numpy() != missing).any():
        raise Mismatch(
            "The wrong entries are missing (NaN).", f"The first is entry [{wrong.argmax()}]."
        )
    got = got[~missing]
    expected = expected[~missing]
    if expected.dtype.kind in "biuf":
        # Missing entries become 0 on both sides, so that a message counts the rows as they are.
        ours = np.zeros(len(missing))
        theirs = np.zeros(len(missing), expected.dtype.type)
        ours[~missing] = read(got.tolist(), (len(got),), finite=False)
        theirs[~missing] = expected.tolist()
        _compare_numbers(ours, theirs, rtol, atol, cap)
    elif not _same_entries(got, expected):
        # The shortest start that differs ends at the first entry that does.
        at = bisect_left(
            range(len(got)),
            True,
            key=lambda n: not _same_entries(got.iloc[: n + 1], expected.iloc[: n + 1]),
        )
        raise Mismatch(
            "Wrong values.",
            f"Entry [{np.flatnonzero(~missing)[at]}] is {describe_value(got.iloc[at])} where "
            f"{describe_value(expected.iloc[at])} is expected.",
        )


def _same_entries(got: Any, expected: Any) -> bool:
    """Whether two indexes or columns hold equal objects, and lack them at the same places."""
    import pandas as pd

    ours, theirs = (pd.Index(list(e), object, tupleize_cols=False) for e in (got, expected))
    return bool(ours.fillna(np.nan).equals(theirs.fillna(np.nan)))


def _table_kind(table: Any) -> str:
    return "a Series" if table.ndim == 1 else "a DataFrame"


def _has_parts(expected: Any) -> bool:
    """A tuple's parts each have their own scale. A list is one array, if it can be."""
    if isinstance(expected, list):
        try:
            read(expected, finite=False)
        except Mismatch:
            return True
    return isinstance(expected, tuple)


def _compare_numbers(got: Any, expected: Any, rtol: float, atol: float, cap: float | None) -> None:
    wanted = given("The expected value", expected, finite=False)
    array = read(got, wanted.shape, finite=False)
    bounded = np.isfinite(wanted)
    _match_finite(array, bounded)
    with np.errstate(all="ignore"):
        slack = _slack(np.where(bounded, wanted, 0.0), rtol)
        if np.asarray(_numeric(expected, 0)).dtype.kind in "iu":
            slack = np.minimum(slack, 0.25)  # Off by one is wrong, however large the count.
        close = (array == wanted) | (np.abs(array - wanted) <= atol + slack)
        if cap is not None:
            close |= (wanted > cap) & (np.abs(array - cap) <= atol + rtol * abs(cap))
    if close.all():
        return
    allowed = np.broadcast_to(atol + slack, wanted.shape)[~close]
    error = _describe_error(array[~close], wanted[~close], allowed, wanted[bounded])
    if not wanted.ndim:
        raise Mismatch(f"Wrong value{error}.")
    raise Mismatch(
        f"Wrong values{' in some entries' if close.any() else ''}{error}.",
        _first_entry(~close, array, wanted),
    )


def _describe_error(got: Floats, wanted: Floats, allowed: Floats, everything: Floats) -> str:
    """What the wrong entries have in common, in words that give no value away."""
    with np.errstate(all="ignore"):
        ratios = got / wanted
        errors = np.abs(got - wanted)
        # An entry that should be near 0, as from a solver, is measured by the others.
        scale = np.abs(everything).max(initial=0) if (everything <= 0).any() else np.abs(wanted)
        worst = np.argmax(errors / allowed)
        share = (errors / scale)[worst]
        tolerance = (allowed / scale)[worst]
    if (np.abs(ratios + 1) < 1e-6).all():
        return ": the sign is reversed"
    if (errors < _CLOSE * scale).all():
        return (
            f": close, but not close enough. The relative error is {share:.0e}, and may be "
            f"{tolerance:.0e} at most"
        )
    return ": too large" if (got > wanted).all() else ": too small" if (got < wanted).all() else ""


def _slack(wanted: Floats, rtol: float) -> Floats:
    """The relative tolerance of each entry, with a floor where cancellation is to be expected.

    That is at an exact zero, and anywhere in an array with a negative entry. Positive numbers get
    no floor, so that a tail bound of 1e-40 is checked as closely as the 0.5 beside it.
    """
    size = np.abs(wanted)
    floor = rtol * 1e-3 * (size.max(initial=0.0) or 1.0)
    cancels = (wanted == 0) | (wanted < 0).any()
    return np.asarray(rtol * size + floor * cancels + np.finfo(float).tiny)


def _numeric(value: Any, depth: int) -> Any:
    """Vet a value before numpy sees it: numpy would parse text, and probe a Foreign handle."""
    if is_sparse(value):
        if math.prod(value.shape) > _MOST_DENSE:
            raise Mismatch("Wrong shape: the sparse matrix is too large to compare.")
        value = value.toarray()
    if isinstance(value, np.ndarray | np.generic | complex) or is_table(value):
        array = np.asarray(value)
        if array.dtype.kind in "biuf":
            return array
        if array.dtype.kind == "c":
            if array.imag.any():
                raise Mismatch("Wrong type: a complex number where a real one is expected.")
            return array.real
        if array.dtype.kind not in "OSU":
            raise Mismatch("Wrong type: an array that does not hold numbers.")
        value = array.tolist()
    if isinstance(value, Real):
        return value
    if value is None and depth:
        raise Mismatch("Found None where a number is expected; is a return missing?")
    if not isinstance(value, list | tuple | range):
        raise _wrong_type(value, "a numeric value")
    if depth > _MAX_DEPTH:
        raise Mismatch("Wrong shape: lists nested too deeply.")
    if set(map(type, value)) <= {float, int, bool}:
        return value
    return [_numeric(item, depth + 1) for item in value]


def _wrong_type(value: Any, wanted: str) -> Mismatch:
    if value is None:
        return Mismatch("Returned None; is a return missing?")
    kind = next((words for kind, words in _KINDS.items() if isinstance(value, kind)), None)
    if is_table(value) or is_sparse(value):
        kind = _table_kind(value) if is_table(value) else "a sparse matrix"
    return Mismatch(
        f"Wrong type: {kind or 'a function or other object'} where {wanted} is expected."
    )


def _match_shape(got: tuple[int, ...], wanted: Shape) -> None:
    if len(got) != len(wanted):
        ours, theirs = (f"a {len(s)}-D array" if s else "a single number" for s in (wanted, got))
        reason = f"{theirs} where {ours} is expected"
    elif all(want in (None, have) for have, want in zip(got, wanted, strict=True)):
        return
    elif len(got) == 1:
        reason = "too few values" if got[0] < (wanted[0] or 0) else "too many values"
    elif got[::-1] == wanted:
        reason = "the axes are in the wrong order"
    else:
        reason = "an axis has the wrong length"
    shown = str(wanted).replace("None", "any")
    raise Mismatch(f"Wrong shape: {reason}.", f"The shape is {got} where {shown} is expected.")


def _match_finite(array: Floats, bounded: Any) -> None:
    for wrong, reason in ((np.isnan(array), NOT_A_NUMBER), (np.isinf(array) & bounded, INFINITE)):
        if wrong.any():
            place = f"The first is entry {np.argwhere(wrong)[0].tolist()}." if array.ndim else ""
            raise Mismatch(reason, place)
