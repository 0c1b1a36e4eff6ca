"""Named tuples, tables and sparse matrices as plain data, and back.

The data may come from a student's code. It reaches only constructors that check their arguments,
and `spend` is told beforehand what each value will cost, in bytes or in as much work.
"""

import re
from collections import namedtuple
from collections.abc import Callable
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from ..value_types import is_sparse, is_table

_COLUMN_COST = 2 << 10
_CLASS_COST = 1 << 20
_MOST_FIELDS = 255
_SPARSE_FORMATS = ("csr", "csc", "coo")
_DTYPES = re.compile(r"object|str|string|boolean|U?Int\d+|Float\d+|period\[[\w-]+\]")
_TIMES = re.compile(r"(datetime|timedelta)64\[(s|ms|us|ns)\]")


def take_apart(value: Any, tables: bool) -> list[Any] | None:
    """Return the parts of a value that has a type of its own here, and None for any other."""
    if isinstance(value, tuple):
        fields = getattr(value, "_fields", None)
        named = isinstance(fields, tuple) and len(fields) == len(value) <= _MOST_FIELDS
        return ["named", type(value).__name__, fields, list(value)] if named else None
    if is_sparse(value):
        entries = value.tocoo()
        layout = value.format if value.format in _SPARSE_FORMATS else "csr"
        flavour = "matrix" if hasattr(value, "getformat") else "array"
        return ["sparse", layout, flavour, *value.shape, entries.data, entries.row, entries.col]
    if not (tables and is_table(value)):
        return None
    if value.ndim == 1:
        return ["series", _index_parts(value.index), value.name, _column_parts(value)]
    columns = [_column_parts(column) for _, column in value.items()]
    return ["frame", _index_parts(value.index), _index_parts(value.columns), columns]


def _index_parts(index: Any) -> list[Any]:
    levels = (index.get_level_values(level) for level in range(index.nlevels))
    return [[level.name, _column_parts(level)] for level in levels]


def _column_parts(column: Any) -> list[Any]:
    """The values of a Series or of an Index, after a word that says how to read them."""
    dtype = column.dtype
    array = column.array
    if isinstance(dtype, np.dtype) and dtype.kind in "biufc":
        return ["numbers", column.to_numpy()]
    if hasattr(array, "unit"):
        name = array.dtype.base.name
        zone = getattr(array, "tz", None)
        return ["times", name, zone and getattr(zone, "key", "UTC"), array.asi8]
    if dtype.name == "category":
        return ["category", _column_parts(array.categories), array.ordered, array.codes]
    if dtype.name == "interval":
        return ["interval", _column_parts(array.left), _column_parts(array.right), array.closed]
    name = dtype.name if _DTYPES.fullmatch(dtype.name) else "object"
    values = column.tolist()
    if name.startswith("period"):
        values = list(map(str, values))
    kept = (isinstance(v, float) or not gone for v, gone in zip(values, array.isna(), strict=True))
    return ["objects", name, [v if keep else None for v, keep in zip(values, kept, strict=True)]]


class Builder:
    """Puts the values of one frame together again. Parts that do not fit raise any exception."""

    def __init__(self, spend: Callable[[int], None]) -> None:
        self._spend = spend
        self._classes: set[tuple[str, tuple[str, ...]]] = set()

    def build(self, parts: Any) -> Any:
        match parts:
            case ["named", str(name), tuple(fields), list(items)]:
                return self._named(name, fields)(*items)
            case ["sparse", str(layout), str(flavour), int(rows), int(columns), *entries]:
                return self._sparse(layout, flavour, (rows, columns), *entries)
            case ["series", list(index), name, column]:
                import pandas as pd

                values = self._column(column)
                return pd.Series(values, self._index(index), values.dtype, name)
            case ["frame", list(index), list(headings), list(columns)]:
                return self._frame(index, headings, columns)
        raise ValueError("these are the parts of no known type")

    def _named(self, name: str, fields: tuple[str, ...]) -> Any:
        if len(fields) > _MOST_FIELDS or any(type(field) is not str for field in fields):
            raise ValueError("these are not the fields of a named tuple")
        if (name, fields) not in self._classes:
            self._spend(_CLASS_COST)
            self._classes.add((name, fields))
        return _named_tuple_class(name, fields)

    def _sparse(self, layout: str, flavour: str, shape: tuple[int, int], *entries: Any) -> Any:
        from scipy import sparse

        if layout not in _SPARSE_FORMATS:
            raise ValueError("this is no sparse format")
        data, rows, columns = map(_numbers, entries)
        self._spend(_COLUMN_COST + 8 * abs({"csr": shape[0], "csc": shape[1], "coo": 0}[layout]))
        # Only this format checks its indices, which compiled code then trusts.
        checked = sparse.coo_matrix if flavour == "matrix" else sparse.coo_array
        return checked((data, (rows, columns)), shape=shape).asformat(layout)

    def _frame(self, index: list[Any], headings: list[Any], columns: list[Any]) -> Any:
        import pandas as pd

        rows = self._index(index)
        series = (pd.Series(values, rows, values.dtype) for values in map(self._column, columns))
        return pd.DataFrame(dict(enumerate(series)), rows).set_axis(self._index(headings), axis=1)

    def _index(self, parts: list[Any]) -> Any:
        import pandas as pd

        levels = []
        for name, column in parts:
            values = self._column(column)
            levels.append(pd.Index(values, values.dtype, name=name, tupleize_cols=False))
        return levels[0] if len(levels) == 1 else pd.MultiIndex.from_arrays(levels)

    def _column(self, parts: Any) -> Any:
        import pandas as pd

        self._spend(_COLUMN_COST)
        match parts:
            case ["numbers", values]:
                return _numbers(values)
            case ["times", str(name), None | str() as zone, ticks] if _TIMES.fullmatch(name):
                times: Any = pd.array(_numbers(ticks).view(name))
                return times.tz_localize("UTC").tz_convert(ZoneInfo(zone)) if zone else times
            case ["category", column, bool(ordered), codes]:
                categories = self._index([[None, column]])
                return pd.Categorical.from_codes(_numbers(codes), categories, ordered)
            case ["interval", left, right, str(closed)]:
                ends = self._column(left), self._column(right)
                return pd.arrays.IntervalArray.from_arrays(*ends, closed)
            case ["objects", str(name), list(values)] if _DTYPES.fullmatch(name):
                objects = np.fromiter(values, object, len(values))
                return objects if name == "object" else pd.array(objects, name)
        raise ValueError("these are not the parts of a column")


def _numbers(values: Any) -> np.ndarray[Any, Any]:
    if not (isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype.kind in "biufc"):
        raise ValueError("this is no row of numbers")
    return values.astype(values.dtype.newbyteorder("="), copy=False)


@lru_cache(maxsize=128)
def _named_tuple_class(name: str, fields: tuple[str, ...]) -> Any:
    """`namedtuple` refuses or replaces each name that is not an identifier."""
    return namedtuple(name, fields, rename=True)
