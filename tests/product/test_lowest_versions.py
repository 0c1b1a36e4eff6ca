"""The product works with the lowest version of each library that pyproject.toml allows."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import tomllib
from no_node import without_node

pytestmark = pytest.mark.full

ROOT = Path(__file__).parents[2]
# Between them, these call every library: the readers of files, the reports, the commands, the site.
TESTS = (
    "intake",
    "gradebook",
    "formats",
    "test_formulas.py",
    "lti/test_guards_of_a_launch.py",
    "lti/test_setting_up.py",
    "course/test_authoring_release.py",
    "course/test_handout_page.py",
    "integrations/test_import_reading.py",
    "reading/test_pictures_in_answers.py",
    "typesetting/test_typesetter.py",
    "web/test_assets_of_the_site.py",
    "web/test_uploads.py",
    "web/test_guards_of_the_site.py",
    "workflows/test_explain.py",
    "workflows/test_written.py",
    "workflows/test_classroom_manual.py",
)
TOOLS = ("hypothesis", "ipykernel", "nbclient", "pandas", "playwright", "requests", "time-machine")


def run(*command, cwd=ROOT, env=None):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]


def test_the_bounds_are_true(tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lowest = [re.sub(r">=([\d.]+)(,<\d+)?", r"==\1", each) for each in project["dependencies"]]
    tools = tmp_path / "env/bin"
    run(sys.executable, "-m", "venv", tools.parent)
    variables = without_node(tmp_path / "programs")
    run(tools / "pip", "install", "--editable", ".", *lowest, *TOOLS, env=variables)
    run(tools / "ltgrade", "grade", "--help")
    run(tools / "ltgrade", "init", "course", cwd=tmp_path)
    run(tools / "ltgrade", "release", "concentration", cwd=tmp_path / "course")
    paths = (f"tests/{each}" for each in TESTS)
    run(tools / "pytest", "-q", "-m", "not full", f"--basetemp={tmp_path / 'tests'}", *paths)
