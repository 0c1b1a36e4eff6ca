"""What students and instructors do on Windows, in folders whose names have accents and spaces."""

import csv
import io
import json
import shutil
import zipfile

import pytest
from office import AREA, DICE, MINICOURSE, SCORES, WORK
from serving import wait_for
from wine import ROOT, Console, Windows

from autograder.course import find_course
from autograder.course.handout.contents import handout_zip
from autograder.intake import open_download

pytestmark = pytest.mark.full

MINI = find_course(MINICOURSE).assignment("mini")
ENDLESS = b"def dice_mean(n, rng):\n    while True: pass\n"
# It leaves a mark on the disk once it runs, which the plain level allows.
MARKED_ENDLESS = """def area(width, height):
    import io
    io.FileIO({mark!r}, "w").close()
    while True: pass
"""
USES_FILES = r"""import os
from pathlib import Path

import numpy as np


def area(width, height):
    one = np.loadtxt("données\\un.csv")
    two = float((Path(__file__).resolve().parent / "données" / "deux.csv").read_text())
    three = float(open(os.path.abspath("données/trois.csv")).read())
    np.save("côtés.npy", [width, height])
    return np.load("côtés.npy").prod() * (one + two) / three
"""


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    machine = Windows(tmp_path_factory.mktemp("windows") / "prefix")
    try:
        machine.install()
        yield machine
    finally:
        machine.remove()


@pytest.fixture
def home(windows, tmp_path):
    """A folder with a letter that the machine's code page has, and one that it lacks."""
    folder = windows.drive / tmp_path.name / "Zoë Dvořák"
    folder.mkdir(parents=True)
    yield folder
    for process in windows.pythons():
        process.kill()
    for left in windows.temporary.glob("ltgrade-*"):
        shutil.rmtree(left, ignore_errors=True)


def unzip_handout(assignment, home, **options):
    zipfile.ZipFile(io.BytesIO(handout_zip(assignment, **options))).extractall(home)
    (folder,) = home.iterdir()
    return folder


@pytest.fixture
def handout(home):
    return unzip_handout(MINI, home)


@pytest.fixture
def course(home):
    folder = shutil.copytree(MINICOURSE, home / "cours d'été")
    (folder / "inbox").mkdir()
    return folder


def set_limit(handout, seconds):
    description = json.loads((handout / "assignment.json").read_text())
    for exercise in description["exercises"]:
        exercise["cpu_seconds"] = seconds
    (handout / "assignment.json").write_text(json.dumps(description))


def test_a_built_in_assignment_passes_once_it_is_solved(windows, home):
    folder = unzip_handout(find_course(ROOT).assignment("bayes"), home, solved=True)
    status, said = windows.run(windows.python, "lt.py", "check", cwd=folder)
    assert status == 0, said
    assert "All public tests pass" in said


def test_check_stops_an_endless_loop_and_names_its_line(windows, handout):
    (handout / "mini.py").write_bytes(AREA + ENDLESS)
    set_limit(handout, 0.2)  # Then the limit by the clock is ten times as far, on a busy host too.
    status, said = windows.run(windows.python, "lt.py", "check", cwd=handout)
    assert status == 1
    assert "1 of 2 exercises pass" in said
    assert "time limit" in said
    assert "mini.py, line 4" in said


def test_accents_show_in_a_console_and_survive_redirection(windows, handout):
    wrong = "def area(w, h):\r\n    print('déjà θ')\r\n    return w + h\r\n"
    (handout / "réponse.py").write_bytes(wrong.encode("utf-8-sig"))
    command = windows.python, "lt.py", "check", "réponse.py"
    with Console(windows, *command, cwd=handout) as console:
        wait_for(lambda: "exercises pass" in console.text)
        assert "public tests of réponse.py" in console.text
        assert "déjà θ" in console.text
    _, redirected = windows.run(*command, cwd=handout)
    assert r"déjà \u03b8" in redirected


def test_submit_packs_an_answer_with_the_files_that_it_reads(windows, handout):
    (handout / "mini.py").write_bytes(USES_FILES.encode() + DICE)
    (handout / "données").mkdir()
    for number, name in enumerate(("un", "deux", "trois"), 1):
        (handout / f"données/{name}.csv").write_text(str(number))
    status, said = windows.run(windows.python, "lt.py", "submit", cwd=handout)
    assert status == 0, said
    assert "Warning" not in said, said
    with open_download(handout / "mini-submission.zip", "mini") as download:
        (work,) = (submission.load() for submission in download.submissions)
    assert sorted(work.data) == ["données/deux.csv", "données/trois.csv", "données/un.csv"]
    assert f"Checksum: {work.checksum}." in said


def test_plain_pytest_reports_a_pass_and_an_endless_loop(windows, handout):
    (handout / "mini.py").write_bytes(AREA + ENDLESS)
    status, said = windows.run(windows.python, "-m", "pytest", cwd=handout)
    assert status == 1
    assert "1 failed, 1 passed" in said
    assert "did not finish within its 1 s limit" in said


def test_grade_asks_for_the_plain_level(windows, course):
    (course / "inbox/ada.py").write_bytes(AREA)
    status, said = windows.run(windows.ltgrade, "grade", "mini", "inbox", cwd=course)
    assert status == 1
    assert "--isolation plain" in said
    assert "Traceback" not in said


def test_grade_gives_the_scores_that_linux_gives(windows, course):
    for student, source in {**WORK, "zoë": AREA + ENDLESS}.items():
        (course / f"inbox/{student}.py").write_bytes(source)
    status, said = windows.run(
        windows.ltgrade, "grade", "mini", "inbox", "--isolation", "plain", cwd=course
    )
    assert status == 0, said
    with (course / "grades/mini/grades.csv").open(encoding="utf-8-sig") as file:
        scores = {row["student"]: row["score"] for row in csv.DictReader(file)}
    assert scores == {**SCORES, "zoë": "4"}
    page = (course / "grades/mini/feedback/zoë.html").read_text(encoding="utf-8")
    assert "did not finish" in page
    assert list(windows.temporary.glob("ltgrade-*")) == []


@pytest.fixture
def start_endless(windows, home, request):
    """Start a command, and return its console once it runs a loop whose limit is far away."""
    mark = home.parent / "started"
    source = MARKED_ENDLESS.format(mark=f"C:/{mark.relative_to(windows.drive)}")

    def start(command):
        if command == "grade":
            folder = request.getfixturevalue("course")
            (folder / "inbox/ada.py").write_text(source)
            manifest = folder / "solutions/mini/assignment.toml"
            manifest.write_text(manifest.read_text().replace("seconds = 1", "seconds = 3000"))
            words = windows.ltgrade, "grade", "mini", "inbox", "--isolation", "plain"
        else:
            folder = request.getfixturevalue("handout")
            (folder / "mini.py").write_text(source)
            set_limit(folder, 3000)
            words = windows.python, *command.split()
        console = Console(windows, *words, cwd=folder)
        request.addfinalizer(console.__exit__)
        wait_for(lambda: mark.exists() or console.process.poll() is not None)
        assert mark.exists(), console.text
        return console

    return start


@pytest.mark.parametrize(
    ("command", "status"), [("lt.py check", 130), ("-m pytest", 2), ("grade", 130)]
)
def test_ctrl_c_ends_a_command_and_leaves_nothing_behind(windows, start_endless, command, status):
    console = start_endless(command)
    console.press_ctrl_c()
    assert console.process.wait(60) == status, console.text
    assert "Traceback" not in console.text
    wait_for(lambda: not windows.pythons(), 60)
    assert list(windows.temporary.glob("ltgrade-*")) == []


def test_a_check_that_is_killed_leaves_nothing_behind(windows, start_endless):
    console = start_endless("lt.py check")
    # The command, the worker, the reader, the answer's child and the next one.
    assert len(windows.pythons()) == 5
    console.process.kill()
    wait_for(lambda: not windows.pythons(), 60)
    assert list(windows.temporary.glob("ltgrade-*")) == []
