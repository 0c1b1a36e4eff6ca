"""ltgrade works once installed, away from the checkout, for root and for an ordinary user.

LTGRADE_TEST_PYTHON names the interpreter to install into; it must be one that any user can run
for the ordinary user's half to be tried by root.
"""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
NOBODY = 65534
SPY = """def hoeffding_tail(n, t, a=0, b=1):
    open({!r}).read()
    return 2 * math.exp(-2 * n * t**2 / (b - a) ** 2)
"""


def run(*command, cwd, user=None):
    environment = {**os.environ, "HOME": str(cwd)} if user else None
    done = subprocess.run(
        command, cwd=cwd, user=user, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


def source_of(kind, folder):
    if kind == "git":
        return f"git+{ROOT.as_uri()}"
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


@pytest.mark.full
@pytest.mark.parametrize(("kind", "drop_root"), [("wheel", False), ("git", True)])
def test_the_commands_work_from_a_clean_environment(kind, drop_root):
    user = NOBODY if drop_root and os.geteuid() == 0 else None
    public = shutil.which("python3", path=os.defpath) if user else sys.executable
    with tempfile.TemporaryDirectory(suffix=" cours d'été") as name:
        top, home = Path(name), Path(name, "home")
        top.chmod(0o755)
        home.mkdir()
        if user:
            os.chown(home, user, -1)
        python = os.environ.get("LTGRADE_TEST_PYTHON", public)
        run(python, "-m", "venv", "--without-pip", top / "env", cwd=top)
        pip = [sys.executable, "-m", "pip", "--python", top / "env/bin/python"]
        run(*pip, "install", "--quiet", source_of(kind, top), cwd=top)

        def ltgrade(*arguments, cwd=home):
            run(top / "env/bin/ltgrade", *arguments, cwd=cwd, user=user)

        ltgrade("demo")
        assert (home / "demo/grades/concentration/report.html").exists()
        ltgrade("init", "théorie 1")
        course = home / "théorie 1"
        ltgrade("verify", "bayes", cwd=course)
        ltgrade("release", "concentration", cwd=course)

        (packages,) = top.glob("env/lib/*/site-packages")
        targets = {
            "control": packages / "numpy/version.py",
            "reference": packages / "lt_reference/__init__.py",
            "builtin": packages / "autograder/builtin/solutions/concentration/concentration.py",
            "course": course / "solutions/concentration/test_hidden.py",
        }
        (course / "work").mkdir()
        for student, target in targets.items():
            assert target.exists()
            (course / f"work/{student}.py").write_text("import math\n" + SPY.format(str(target)))
        ltgrade("grade", "concentration", "work", cwd=course)
        with (course / "grades/concentration/grades.csv").open(encoding="utf-8-sig") as file:
            earners = {row["student"] for row in csv.DictReader(file) if float(row["score"])}
        assert earners == {"control"}
