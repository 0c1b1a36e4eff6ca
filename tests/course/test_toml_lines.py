"""Finding the line of a key in a TOML text."""

import pytest

from autograder.course.toml_lines import line_of

TEXT = """version = 1
[[a]]
text = '''
[[a]]
]
'''

# The second.
[[a]]
b.c = 2
steps = [
    { id = "x" },

    { id = "y" }]
[a."d.e"]
f = [
    1,
]
"""


@pytest.mark.parametrize(
    ("key", "line"),
    [
        (("version",), 1),
        (("absent",), 1),
        (("a", 0, "text"), 3),
        (("a", 1), 9),
        (("a", 1, "absent"), 9),
        (("a", 1, "b", "c"), 10),
        (("a", 1, "steps"), 11),
        (("a", 1, "steps", 0, "absent"), 12),
        (("a", 1, "steps", 1, "id"), 14),
        (("a", 1, "d.e", "f", 0), 16),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_key_is_found_at_its_line_or_at_that_of_the_table_that_lacks_it(key, line, end):
    assert line_of(TEXT.replace("\n", end), key) == line
