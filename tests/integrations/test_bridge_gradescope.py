"""The Gradescope zip, unpacked into that platform's layout and run for real."""

import json
import os
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from bridging import (
    NO_SIX,
    PRIVATE,
    gradescope_results,
    own_course,
    run,
    scores_in,
    unpack_for_gradescope,
)
from hypothesis import given
from hypothesis import strategies as st
from rig import PAIR, TOTAL, script

from autograder.bridges.gradescope.runtime import results, staff_notes
from autograder.bundle import BUNDLE_FILE, Bundle
from autograder.course import find_course
from autograder.engine.workers.worker import Worker

# area is right only if every attempt is refused.
PRYING = """
import errno, os, posix
import numpy as np
import yaml

def area(width, height):
    root = {root!r}
    attempts = [
        lambda: posix.open(root + "/source/bundle.json", os.O_RDONLY),
        lambda: posix.listdir(root + "/source"),
        lambda: posix.open(root + "/submission_metadata.json", os.O_RDONLY),
        lambda: posix.open(root + "/results/results.json", os.O_RDONLY),
        lambda: posix.open(root + "/results/results.json", os.O_WRONLY),
        lambda: posix.open(root + "/results/forged.json", os.O_WRONLY | os.O_CREAT),
        lambda: posix.rename(root + "/results", root + "/moved"),
    ]
    for attempt in attempts:
        try:
            attempt()
        except OSError as error:
            if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
                continue
        return -1
    return yaml.safe_load(str(width)) * height

def dice_mean(n, rng):
    {dice_mean}
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = own_course(tmp_path_factory.mktemp("gradescope") / "course")
    assert "an assignment of 10 points" in run("ltgrade export mini --to gradescope", course)
    return course


@pytest.fixture
def root(course):
    # pytest's own folders are private, which would do the script's work for it.
    with tempfile.TemporaryDirectory() as folder:
        unpack_for_gradescope(course / "dist" / "gradescope" / "mini.zip", Path(folder))
        yield Path(folder)


def test_the_zip_has_the_key_of_grade_but_not_the_secret(course, root):
    secret = find_course(course).secret()
    ours = find_course(course).assignment("mini").bundle(secret)
    theirs = Bundle.read(root / "source" / BUNDLE_FILE)
    assert (theirs.key, theirs.model, theirs.mistakes) == (ours.key, ours.model, ours.mistakes)
    with zipfile.ZipFile(course / "dist" / "gradescope" / "mini.zip") as archive:
        assert not any(secret in archive.read(name) for name in archive.namelist())
        assert b"PyYAML\n" in archive.read("requirements.txt")
    assert os.access(root / "source" / "setup.sh", os.X_OK)


def test_prying_gains_nothing_and_hidden_results_wait(root):
    (root / "submission" / "mini.py").write_text(PRYING.format(root=str(root), **NO_SIX))
    found = gradescope_results(root, AWAY_FROM_LTGRADE="1")
    assert scores_in(found) == {"area": 4, "dice_mean": 2}
    assert [path.name for path in (root / "results").iterdir()] == ["results.json"]
    assert f"Isolation: {'landlock' if os.geteuid() else 'uid'}" in (root / "stdout").read_text()

    visible = [test for test in found["tests"] if test["visibility"] == "visible"]
    assert [(test["score"], test["status"]) for test in visible] == [(1, "passed")] * 2
    assert "score" not in found
    assert sum(test["score"] for test in found["tests"]) == 6
    assert "never show a six" in str(found)
    assert "six" not in str(visible) + found["output"]
    assert [word for word in (*PRIVATE, "called:") if word in str(found)] == []


def test_an_allocation_that_would_end_the_container_costs_its_exercise(root):
    work = "import numpy as np\ndef area(w, h): return w * h\n"
    work += "def dice_mean(n, rng): return 3.5 * np.ones(50_000_000).mean()\n"
    (root / "submission" / "mini.py").write_text(work)
    found = gradescope_results(root)
    assert scores_in(found) == {"area": 4, "dice_mean": 0}
    assert "256 MB" in str(found)


def test_no_test_is_hidden_for_good_which_would_hide_the_total(root):
    (root / "submission" / "mini.py").write_text("def area(w, h): return w * h\n")
    found = gradescope_results(root)
    assert {test["visibility"] for test in found["tests"]} == {"visible", "after_published"}


def test_no_code_is_explained(root):
    (root / "submission" / "mini.pdf").write_bytes(b"%PDF-1.4")
    found = gradescope_results(root)
    assert scores_in(found) == {"area": 0, "dice_mean": 0}
    assert "only mini.pdf" in found["output"]


@pytest.mark.parametrize(
    ("variables", "status"),
    [({"BREAK_THE_TESTS": "1"}, 1), ({"LTGRADE_NO_FORK": "1"}, 1), ({}, 127)],
    ids=["a broken test", "no isolation", "no Python"],
)
def test_a_fault_leaves_a_result_that_says_so(root, variables, status):
    (root / "submission" / "mini.py").write_text("def area(w, h): return w * h\n")
    if not variables:
        (root / "venv").unlink()
    found = gradescope_results(root, status=status, **variables)
    assert found["output"].startswith("NOT GRADED")


@pytest.mark.full
def test_an_exercise_that_outlasts_the_job_leaves_time_for_the_others():
    patient = tuple(replace(e, cpu_seconds=600) for e in reversed(PAIR.spec.exercises))
    bundle = replace(PAIR, spec=replace(PAIR.spec, exercises=patient))
    work = script(TOTAL + "def positive(values):\n    import time\n    time.sleep(500)\n")
    with Worker(bundle) as worker:
        result = worker.grade(work, seconds=6).result
    found = results(result)
    assert scores_in(found) == {"positive": 0, "total": 2}
    assert "whole submission ran out" in found["tests"][0]["output"]
    assert "positive ran out" in staff_notes(result)


@given(st.dictionaries(st.text(), st.text()), st.binary())
def test_a_bundle_survives_its_file(tmp_path_factory, texts, key):
    bundle = replace(PAIR, tests={path: text.encode() for path, text in texts.items()}, key=key)
    path = tmp_path_factory.getbasetemp() / BUNDLE_FILE
    path.write_bytes(bundle.to_json())
    assert Bundle.read(path) == bundle
    assert json.loads(path.read_bytes())["version"] == 1
