"""Make each answer of a made-up student differ from every other, so that no cache helps."""

import itertools

_numbers = itertools.count()


def made_distinct(files: dict[str, bytes]) -> dict[str, bytes]:
    """Put a new number into each function's docstring."""
    number = next(_numbers)
    distinct = {}
    for name, content in files.items():
        quotes = b'\\"\\"\\"' if name.endswith(".ipynb") else b'"""'
        distinct[name] = content.replace(b"    " + quotes, b"    %s%d " % (quotes, number))
    return distinct
