"""The commands at the top of docs/students.md, in a released handout."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.course import find_course
from autograder.course.handout.contents import handout_files
from autograder.student.handout import runtime_files

TESTS = Path(__file__).parents[1]


@pytest.mark.full
def test_the_guides_commands_run_in_order(tmp_path):
    mini = find_course(TESTS / "minicourse").assignment("mini")
    for name, content in {**handout_files(mini), **runtime_files(), **mini.model.files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    guide = (TESTS.parent / "docs/students.md").read_text(encoding="utf-8")
    install, *commands = (line.split() for line in re.findall(r"(?m)^    python (.+)", guide))
    # Offline, pip passes only if each name is that of a package which is installed here.
    for arguments in ([*install, "--no-index", "--dry-run"], *commands):
        subprocess.run([sys.executable, *arguments], cwd=tmp_path, check=True)
    assert (tmp_path / "mini-submission.zip").is_file()
