"""ltgrade works once installed, away from the checkout, for root and for an ordinary user.

It is built and installed with this machine's Node hidden.

LTGRADE_TEST_PYTHON names the interpreter to install into; it must be one that any user can run
for the ordinary user's half to be tried by root.
"""

import csv
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from importing import MEAN, answer_cell, fill, graded_cell, marked, save
from no_node import without_node
from serving import Visitor, wait_for

pytestmark = pytest.mark.full

ROOT = Path(__file__).parents[2]
NOBODY = 65534
SPY = """def hoeffding_tail(n, t, a=0, b=1):
    open({!r}).read()
    return 2 * math.exp(-2 * n * t**2 / (b - a) ** 2)
"""


def as_user(user, cwd):
    """The arguments of `subprocess` that start a command in `cwd`, as `user` if there is one."""
    return {"cwd": cwd, "user": user, "env": {**os.environ, "HOME": str(cwd)} if user else None}


def run(*command, cwd, user=None, **more):
    done = subprocess.run(command, capture_output=True, text=True, **(as_user(user, cwd) | more))
    assert done.returncode == 0, done.stdout + done.stderr


@dataclass(frozen=True)
class Install:
    """An environment with ltgrade in it, and the folder and the user that it is run with."""

    kind: str
    env: Path
    home: Path
    user: int | None

    def ltgrade(self, *arguments, cwd=None):
        run(self.env / "bin/ltgrade", *arguments, cwd=cwd or self.home, user=self.user)

    @contextmanager
    def serving(self, course):
        """Run the site on a free port of loopback, and give the instructor's link."""
        log = self.home / "serve.log"
        with log.open("w") as output:
            server = subprocess.Popen(
                [self.env / "bin/ltgrade", "serve", "--port", "0", "--jobs", "1"],
                stdout=output,
                stderr=output,
                **as_user(self.user, course),
            )

        def link():
            assert server.poll() is None, log.read_text()
            return re.search(r"(http://127\.0\.0\.1:\d+/enter/\S+)\n", log.read_text())

        try:
            yield urlsplit(wait_for(link)[1])
            server.terminate()
            assert server.wait(timeout=60) == 0, log.read_text()
            assert "Traceback" not in log.read_text()
        finally:
            server.kill()
            server.wait()


def source_of(kind, folder, variables):
    if kind == "git":
        return f"git+{ROOT.as_uri()}"
    # This makes an sdist, and the wheel from that.
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT, cwd=folder, env=variables)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module", params=["wheel", "git"])
def install(request):
    user = NOBODY if request.param == "git" and os.geteuid() == 0 else None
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
        variables = without_node(top / "programs")
        source = source_of(request.param, top, variables)
        run(*pip, "install", "--quiet", source, cwd=top, env=variables)
        yield Install(kind=request.param, env=top / "env", home=home, user=user)


@pytest.fixture(scope="module")
def graded(install):
    """A course with a graded class. The demo's is slow to grade, so only one install runs that."""
    if install.kind == "git":
        install.ltgrade("demo")
        return install.home / "demo"
    course = install.home / "small"
    install.ltgrade("init", course)
    (course / "work").mkdir()
    (course / "work/ada.py").write_text("def hoeffding_tail(n, t, a=0, b=1):\n    return 1\n")
    install.ltgrade("grade", "concentration", "work", cwd=course)
    return course


def scores(course, assignment):
    with (course / "grades" / assignment / "grades.csv").open(encoding="utf-8-sig") as file:
        return {row["student"]: float(row["score"]) for row in csv.DictReader(file)}


def test_grading_writes_the_class_page(graded):
    assert (graded / "grades/concentration/report.html").exists()


def test_the_site_serves_a_page_and_its_assets(install, graded):
    with install.serving(graded) as link:
        instructor = Visitor(f"http://{link.netloc}")
        page = instructor.page(link.path)
        paths = re.findall(r'"(/assets/[^"]+)"', page)
        assets = {Path(urlsplit(path).path).name: instructor.page(path) for path in paths}
        editor = instructor.page("/assets/workspace.js")
    assert "Concentration inequalities" in page
    assert {"base.css", "site.css", "site.js"} <= assets.keys()
    assert all(assets.values())
    assert "cm-editor" in editor


def test_it_has_the_licences_of_the_browsers_libraries_but_not_their_packages(install):
    (package,) = install.env.glob("lib/*/site-packages/autograder")
    licences = (package / "built/LICENSES.txt").read_text(encoding="utf-8")
    assert re.search(r"==== @codemirror/view [\d.]+\s+MIT License\s+Copyright", licences)
    assert not list(install.env.rglob("node_modules"))


def test_an_imported_assignment_grades_to_its_points(install):
    old, course = install.home / "old", install.home / "imported"
    source = save(
        old / "source/hw/hw.ipynb",
        [
            answer_cell("mean", marked(MEAN, 1)),
            graded_cell("one", 1, "assert mean([4]) == 4"),
            graded_cell("two", 2, "assert mean([1, 2]) == 1.5"),
        ],
    )
    answers = {"ada": MEAN, "ben": "def mean(values):\n    return values[0]"}
    for student, answer in answers.items():
        fill(source, old / "submitted" / student / "hw/hw.ipynb", {"mean": answer})

    install.ltgrade("init", course, "--empty")
    install.ltgrade("import", source.parent, cwd=course)
    install.ltgrade("grade", "hw", old / "submitted", "--jobs", "1", cwd=course)

    # Ben's answer is right only for a single value, so he loses the test of 2 points.
    assert scores(course, "hw") == {"ada": 3, "ben": 1}


def test_a_new_course_grades_and_keeps_the_answers_from_students(install):
    install.ltgrade("init", "théorie 1")
    course = install.home / "théorie 1"
    install.ltgrade("verify", "bayes", cwd=course)
    install.ltgrade("release", "concentration", cwd=course)

    (packages,) = install.env.glob("lib/*/site-packages")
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
    install.ltgrade("grade", "concentration", "work", cwd=course)
    earners = {student for student, score in scores(course, "concentration").items() if score}
    assert earners == {"control"}
