"""The page calls a verdict out of date when code that it rests on changes, and only then."""

from pathlib import Path

import pytest
from browser import opened

pytestmark = pytest.mark.full

MODULE = Path(__file__).parents[2] / "browser/workspace/relevant.js"
IS_STALE = """async ([source, before, after]) => {
    const { relevantCode } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
    return relevantCode(before, "checked") !== relevantCode(after, "checked");
}"""
CELLS = {
    "first": "import numpy as np\n\ndef other(x):\n    total = 1\n    return total",
    "helpers": "@cache\ndef helper():\n    return SIZE\n\nSIZE = 2",
    "checked": "def answer():\n    total = np.ones(helper())\n    return total",
    "last": "unused = 0",
}


@pytest.fixture(scope="module")
def page():
    with opened() as blank:
        yield blank


@pytest.mark.parametrize(
    ("key", "old", "new", "is_stale"),
    [
        ("checked", "ones", "zeros", True),
        ("helpers", "return SIZE", "return -SIZE", True),
        ("helpers", "SIZE = 2", "SIZE = 3", True),
        ("helpers", "@cache", "@twice", True),
        ("first", "numpy", "scipy", True),
        ("last", "unused", "answer", True),
        ("first", "total = 1", "total = 2", False),
        ("last", "0", "1", False),
    ],
)
def test_a_change_outdates_a_verdict_only_if_the_exercise_uses_it(page, key, old, new, is_stale):
    after = CELLS | {key: CELLS[key].replace(old, new)}
    assert page.evaluate(IS_STALE, [MODULE.read_text(), CELLS, after]) is is_stale
