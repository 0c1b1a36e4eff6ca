"""The line on which each key of a TOML text stands. tomllib keeps no positions."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import tomllib

Key = tuple[str | int, ...]


def line_of(text: str, key: Key) -> int:
    """Find the line on which a key starts or, if it is absent, that of the table that lacks it."""
    lines = _first_lines(text)
    return next((lines[key[:end]] for end in range(len(key), 0, -1) if key[:end] in lines), 1)


@lru_cache(maxsize=8)
def _first_lines(text: str) -> dict[Key, int]:
    lines: dict[Key, int] = {}
    table: Key = ()
    lengths: Counter[Key] = Counter()  # of each list of [[tables]] so far
    for number, statement, data in _statements(text):
        if statement.lstrip().startswith("["):
            table = _headed_table(data, lengths)
            keys = [table[:end] for end in range(1, len(table) + 1)]
        else:
            keys = list(_keys_in(data, table))
        for key in keys:
            lines.setdefault(key, number)
    return lines


def _statements(text: str) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """Yield each heading and each `key = value`, with its first line and what it says alone.

    A list of several lines comes again for each of its items, with the line of that item.
    """
    statement = ""
    start = 1
    for number, line in enumerate(text.split("\n"), 1):
        statement += f"{line}\n"
        whole = _parsed(statement)
        so_far = _parsed(f"{statement}]") if whole is None else whole
        if so_far is not None:
            yield start, statement, so_far
            start = number + 1
        if whole is not None:
            statement = ""


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None


def _headed_table(heading: Any, lengths: Counter[Key]) -> Key:
    """Return the key of the table that a heading opens, and count it if it is one of a list."""
    table: Key = ()
    while heading:
        ((name, heading),) = heading.items()
        table += (name,)
        if isinstance(heading, list):
            lengths[table] += 1
            heading = None
        if lengths[table]:
            table += (lengths[table] - 1,)
    return table


def _keys_in(value: object, key: Key) -> Iterator[Key]:
    """Yield all the keys below `key`. Of a list's items, only the tables have keys."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield (*key, name)
            yield from _keys_in(inner, (*key, name))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            if isinstance(item, dict):
                yield (*key, index)
                yield from _keys_in(item, (*key, index))
