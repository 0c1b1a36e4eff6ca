"""Follow docs/tas.md to the letter, with a student who has only the four packages."""

import csv
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from autograder.course.config import COLUMNS
from autograder.course.scripts.solution_markers import PLACEHOLDER

GUIDE = (Path(__file__).parents[2] / "docs/tas.md").read_text(encoding="utf-8")
BLOCK = re.compile(r"(?:(?:Append to|Save as)\s`(\S+)`:\n\n)?```\w+\n(.*?)```", re.DOTALL)
ANSWERS = (
    "return np.dot(values, weights) / sum(weights)",
    "return int((rng.uniform(size=n) < p).sum())",
    "return np.diff(np.sort(values)).sum()",
)


def student_python(folder):
    """A new environment with numpy, scipy, matplotlib, pytest and what they require."""
    venv.create(folder, symlinks=True)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    pending = ["numpy", "scipy", "matplotlib", "pytest"]
    while pending:
        package = distribution(pending.pop())
        for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            if not (site / top).exists():
                (site / top).symlink_to(package.locate_file(top))
        needs = map(Requirement, package.requires or ())
        pending += [r.name for r in needs if not r.marker or r.marker.evaluate({"extra": ""})]
    return str(folder / "bin/python")


def run(command, folder):
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("PYTEST", "PYTHONP"))}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, (command, done.stdout, done.stderr)
    return done.stdout


def be_a_student(commands, course, home):
    python = student_python(home / "env")
    probe = "import importlib.util as u; print(u.find_spec('autograder'), u.find_spec('pydantic'))"
    assert run([python, "-c", probe], home) == "None None\n"
    shutil.unpack_archive(course / "dist/week1.zip", home)
    script = home / "week1/week1.py"
    untouched = solved = script.read_text()
    for answer in ANSWERS:
        solved = solved.replace(PLACEHOLDER, answer, 1)
    script.write_text(solved)
    programs = {"python": [python], "pytest": [python, "-m", "pytest"]}
    said = [run(programs[first] + rest, script.parent) for first, *rest in commands]
    assert "3 passed" in said[0]
    (upload,) = script.parent.glob("*.zip")
    inbox = course / "submissions"
    inbox.mkdir()
    shutil.copy(upload, inbox / "ada.zip")
    mistaken = solved.replace(ANSWERS[2], "return -values[0] + values[len(values) - 1]")
    (inbox / "bo.py").write_text(mistaken)
    (inbox / "cy.py").write_text(untouched)


@pytest.mark.full
def test_the_guide_leads_from_nothing_to_grades(tmp_path):
    here, said = tmp_path, ""
    for target, text in BLOCK.findall(GUIDE):
        if target:
            (here / target).parent.mkdir(exist_ok=True)
            with (here / target).open("a") as file:
                file.write(f"\n{text}")
            continue
        commands = [shlex.split(line) for line in text.splitlines()]
        if commands[0] == ["pytest"]:
            be_a_student(commands, here, tmp_path / "student")
            continue
        for program, *arguments in commands:
            if program == "cd":
                here /= arguments[0]
            else:
                said += run([Path(sys.executable).with_name(program), *arguments], here)
    assert "hw1: ok. 4 exercises" in said and (here / "dist/hw1.zip").exists()
    assert "week1: ok. 3 exercises, 14 points" in said
    assert re.search(r"mutants: ([1-9]\d*)/\1 killed", said)
    assert "warning" not in said
    with (here / "grades/week1/grades.csv").open(encoding="utf-8-sig") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    assert {who: float(row["score"]) for who, row in rows.items()} == {"ada": 14, "bo": 10, "cy": 0}
    assert set(rows["ada"]) - COLUMNS == {"weighted_mean", "count_heads", "value_range"}
    assert "values are sorted" in (here / "grades/week1/feedback/bo.html").read_text("utf-8")
    with zipfile.ZipFile(here / "dist/week1-solutions.zip") as archive:
        assert b"values.max() - values.min()" in archive.read("week1-solutions/week1.ipynb")
