"""The files that let a handout stand alone, and the way back from them to a Bundle."""

import json
from pathlib import Path

from ..bundle import OUTLINE, PUBLIC_TESTS, SOURCE, Bundle
from ..errors import UserError
from ..files import Files, source_files
from ..spec import Question, Spec

DESCRIPTION = "assignment.json"

_VERSION = 1
_PORTABLE = ("*.py", "engine", "rendering", "handed_in", "student")

_LT = '''\
"""Check and pack your work. There is nothing to edit here.

In a terminal:  python lt.py check [FILE] [--hints] [--watch]
                python lt.py submit [FILE]
In a notebook:  lt.check("exercise_name"), lt.submit()
"""

import sys

if __name__ == "__main__":
    # This folder goes last, so that a file of yours cannot stand in for a standard module.
    sys.path[:] = sys.path[1:] + sys.path[:1]

import importlib
import pathlib

_FOLDER = pathlib.Path(__file__).resolve().parent
_TOOLS = "_lt" if (_FOLDER / "_lt").is_dir() else "autograder"
if _FOLDER not in map(pathlib.Path, sys.path):
    sys.path.append(str(_FOLDER))
try:
    importlib.import_module(_TOOLS)
except ModuleNotFoundError:
    sys.exit("The folder _lt is missing. Unzip the whole handout, and work inside its folder.")

if __name__ == "__main__":
    sys.exit(importlib.import_module(f"{_TOOLS}.student.commands").main(_FOLDER))

_checker = importlib.import_module(f"{_TOOLS}.student.notebook").for_handout(_FOLDER)
check, submit = _checker.check, _checker.submit
'''

_CONFTEST = '''\
"""Lets plain `pytest` run the public tests on your work. There is nothing to edit here."""

import importlib
import pathlib


def pytest_configure(config):
    folder = pathlib.Path(__file__).resolve().parent
    tools = "_lt" if (folder / "_lt").is_dir() else "autograder"
    importlib.import_module(f"{tools}.student.plain_pytest").configure(config, folder)
'''


def support_files(public: Bundle) -> Files:
    """Return what a handout holds besides its notebooks and the `public` tests and data."""
    lists = {"data": list(public.data), "questions": [q.to_dict() for q in public.questions]}
    facts = {"version": _VERSION, **public.spec.to_dict(), **{k: v for k, v in lists.items() if v}}
    facts |= {"variant": public.variants[0]} if public.variants else {}
    facts |= {"imported": True} if public.is_imported else {}
    description = json.dumps(facts, indent=2) + "\n"
    texts = {"lt.py": _LT, "conftest.py": _CONFTEST, DESCRIPTION: description}
    return {name: text.encode() for name, text in texts.items()}


def runtime_files(*more: str) -> Files:
    """Return the portable modules, and those that match `more`, as the package `_lt`."""
    return {f"_lt/{path}": text for path, text in source_files(*_PORTABLE, *more).items()}


def read_handout(folder: Path) -> Bundle:
    """Read the public tests, the data and the questions of the handout in `folder`."""
    again = "Unzip the handout again, into a new folder, and copy your work there."
    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        if description["version"] > _VERSION:
            raise UserError(f"{folder} was released by a newer ltgrade. Use its own lt.py.")
        tests = [PUBLIC_TESTS]
        prefix = ""
        if description.get("imported"):
            tests = [PUBLIC_TESTS, OUTLINE]
            prefix = f"{SOURCE}/"
        paths = {path: path for path in tests}
        paths |= {prefix + path: path for path in description.get("data", ())}
        return Bundle(
            Spec.from_dict(description),
            {name: (folder / path).read_bytes() for name, path in paths.items()},
            questions=tuple(map(Question.from_dict, description.get("questions", ()))),
            variants=(description["variant"],) if "variant" in description else (),
        )
    except FileNotFoundError as error:
        raise UserError(f"{error.filename} is missing. {again}") from None
    except (ValueError, LookupError, TypeError):
        raise UserError(f"{folder / DESCRIPTION} is damaged. {again}") from None
