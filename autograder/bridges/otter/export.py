"""Write the students' folder and the autograder zip for otter-grader."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...bundle import BUNDLE_FILE, Bundle, TestInfo
from ...course import Assignment
from ...course.handout.contents import HandoutCell, cells, notebook
from ...course.handout.generated import make_zip
from ...course.imported.notebooks import HAND_IN_TEXT
from ...course.scripts.script import Script
from ...files import Files, write_file
from ...formulas import plain
from .. import export_common

STUDENT = "student"
AUTOGRADER = "autograder.zip"

_STUDENT_LT = b'''\
"""The checks behind tests/. There is nothing to edit here."""

import pathlib

from _lt.bridges.otter.runtime import PublicChecks

_student = PublicChecks(pathlib.Path(__file__).resolve().parent)
check = _student.check
question = _student.question
files_of = _student.files_of
'''

# A package, because otter takes a lone .py file beside a script for a second submission.
_GRADER_LT = b"""\
import pathlib
import sys

_submission = pathlib.Path(__file__).resolve().parents[1]
_source = _submission.parent / "source"
sys.path.insert(0, str(_source))

from _lt.bridges.otter.runtime import AllChecks

question = AllChecks(_submission, _source).question
"""

_TEST_FILE = """\
import lt
from otter.test_files import test_case

OK_FORMAT = False
name = {name!a}
question = lt.question(name)
"""

# A case earns all or nothing, so part marks and regained points move to cases that have passed.
_CASE = """

earned = question.part_marks({test.id!a})
left = round({test.points!r} - earned - question.regained({test.id!a}), 6)


@test_case(name={label!a}, points=left, hidden={test.hidden})
def case_{number}():
    question.require({test.id!a})


if earned:

    @test_case(name={label!a} + " (part marks)", points=earned, hidden={test.hidden})
    def part_{number}():
        pass
"""
_REGAINED = """

if question.regained():

    @test_case(name=question.second_grading(), points=question.regained(), hidden=True)
    def case_graded_again():
        pass
"""


def export(assignment: Assignment, secret: bytes, folder: Path) -> list[Path]:
    """Write a folder for each notebook, since otter grades one at a time, and return them."""
    bundle = export_common.standalone_bundle(assignment, secret)
    tests = export_common.require_model_passes(bundle)
    several = len(assignment.scripts) > 1
    folders = [folder / script.stem if several else folder for script in assignment.scripts]
    for script, place in zip(assignment.scripts, folders, strict=True):
        own = [test for test in tests if test.exercise in script.exercises]
        _export_notebook(assignment, secret, script, bundle, own, place)
    return folders


def _export_notebook(
    assignment: Assignment,
    secret: bytes,
    script: Script,
    bundle: Bundle,
    tests: Sequence[TestInfo],
    folder: Path,
) -> None:
    engine = export_common.engine_files(
        "bridges/kernel_common.py",
        "bridges/otter/__init__.py",
        "bridges/otter/runtime.py",
    )
    handout = {
        f"{script.stem}.ipynb": export_common.notebook_bytes(notebook(_cells(assignment, script))),
        "lt.py": _STUDENT_LT,
        **export_common.public_files(assignment),
        **_test_files(script, [test for test in tests if not test.hidden]),
    }
    export_common.refuse_leaks(handout, assignment, secret)
    autograder = {
        "otter_config.json": json.dumps({"show_hidden": True}).encode(),  # once published
        "files/lt/__init__.py": _GRADER_LT,
        BUNDLE_FILE: bundle.to_json(),
        **_test_files(script, tests),
    }
    export_common.write_tree(folder / STUDENT, handout | engine, [folder / AUTOGRADER])
    write_file(folder / AUTOGRADER, make_zip(autograder | engine), private=True)


def _cells(assignment: Assignment, script: Script) -> Iterator[HandoutCell]:
    yield HandoutCell("import lt\nimport otter\n\ngrader = otter.Notebook()")
    for cell in cells(assignment, script):
        yield from export_common.rule_cells(assignment, cell)
        yield cell
        yield from (HandoutCell(f'grader.check("{name}")') for name in cell.exercises)
    yield HandoutCell(HAND_IN_TEXT, code=False)
    file = f'"{script.stem}.ipynb"'
    yield HandoutCell(f"import lt\n\ngrader.export({file}, pdf=False, files=lt.files_of({file}))")


def _test_files(script: Script, tests: Sequence[TestInfo]) -> Files:
    files = {}
    for name in script.exercises:
        own = [test for test in tests if test.exercise == name]
        cases = [
            _CASE.format(test=test, label=plain(test.label), number=number)
            for number, test in enumerate(own, 1)
        ]
        files[f"tests/{name}.py"] = "".join(
            [_TEST_FILE.format(name=name), *cases, _REGAINED]
        ).encode()
    return files
