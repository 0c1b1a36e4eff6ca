"""What grading needs of an imported assignment's notebooks: plain data, stored as JSON."""

import hashlib
import json
import re
from typing import TypedDict

from ...bundle import HIDDEN_OUTLINE, OUTLINE, Bundle, TestInfo

CELL = "cell"
DOCTEST = "doctest"
FUNCTION = "function"
ALL = "all"
"""A test is nbgrader's cell, one of otter's two kinds of case, or that all the others pass."""

# otter adds these to the text of the cells that it hands out.
_ADDED = re.compile(r"<!--.*?-->|_Points:_ *[\d.]+|\s+", re.DOTALL)


class Test(TypedDict):
    """A test that runs inside the student's notebook."""

    id: str
    exercise: str
    label: str
    points: float
    hidden: bool
    format: str
    source: str
    known_as: str  # the id of its cell, or the name in otter's `grader.check`
    cell: int  # its number in the staff's notebook
    advice: str  # what it says when it fails


class Given(TypedDict):
    """A cell of the handout. A locked one has the staff's `source`, which replaces a student's."""

    id: str
    fingerprint: str
    is_code: bool
    source: str | None


class Notebook(TypedDict):
    """One notebook of an imported assignment."""

    name: str  # that of its file
    has_model: bool
    cells: list[Given]
    tests: list[Test]
    questions: dict[str, dict[str, object]]  # the fields of each question's Place


class Outline(TypedDict):
    """All the notebooks of an assignment, and how they are run."""

    notebooks: list[Notebook]
    imports: list[str]  # the modules that are loaded ahead
    before_each_cell: str
    student_files: list[str]  # those of which a student's own copy counts


def fingerprint(text: str) -> str:
    """What a cell that has lost its metadata is known by."""
    return hashlib.sha256(_ADDED.sub("", text).encode()).hexdigest()[:16]


def outline_of(bundle: Bundle, hidden: bool = True) -> Outline:
    """The outline with all of the bundle's tests, or with only those that students have."""
    empty = Outline(notebooks=[], imports=[], before_each_cell="", student_files=[])
    stored = (hidden and bundle.tests.get(HIDDEN_OUTLINE)) or bundle.tests.get(OUTLINE)
    return json.loads(stored) if stored else empty


def kernel_imports(bundle: Bundle) -> list[str] | None:
    """What a Sandbox needs to know of the bundle's notebooks, if it has any."""
    return outline_of(bundle)["imports"] if bundle.is_imported else None


def staff_files(bundle: Bundle) -> set[str]:
    """The paths of the handout's files of which the staff's copy counts, and not a student's."""
    return bundle.handed_out.keys() - set(outline_of(bundle, hidden=False)["student_files"])


def fingerprints_of_tests(bundle: Bundle) -> set[str]:
    """What the test cells are known by, as students have them."""
    notebooks = outline_of(bundle, hidden=False)["notebooks"]
    tests = (test for notebook in notebooks for test in notebook["tests"])
    return {fingerprint(test["source"]) for test in tests if test["format"] == CELL}


def all_tests(bundle: Bundle) -> list[Test]:
    """Each test once. The visible part of a cell with hidden tests is a public one of no points."""
    outlines = outline_of(bundle, hidden=False), outline_of(bundle)
    tests = (test for each in outlines for book in each["notebooks"] for test in book["tests"])
    return list({test["id"]: test for test in tests}.values())


def describe_tests(bundle: Bundle) -> tuple[TestInfo, ...]:
    return tuple(
        TestInfo(
            id=t["id"],
            exercise=t["exercise"],
            label=t["label"],
            points=t["points"],
            hidden=t["hidden"],
            line=t["cell"],
        )
        for t in all_tests(bundle)
    )
