"""Libraries still find their own files when they are installed under a private folder."""

import sysconfig
import tempfile
from pathlib import Path

import pytest
from rig import CONFINED, bundle, script

from autograder.engine.sandbox.isolation import Isolation
from autograder.engine.worker import Worker

CALLS = bundle('@exercise("f", points=1)\ndef test_f(student):\n    student.f()', {"f": 1})
IMPORTS = "import matplotlib.pyplot as plt, pathlib, scipy\n"


@pytest.fixture(scope="module")
def home():
    """A folder that only its owner may enter, as /root is."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "site-packages").symlink_to(sysconfig.get_path("purelib"))
        Path(folder, "notes.txt").write_text("the answers")
        yield folder


@pytest.fixture(scope="module", params=CONFINED)
def worker(request, home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", f"{home}/site-packages")
        with Worker(CALLS, Isolation(request.param)) as started:
            yield started


def result_of(worker, body):
    return worker.grade(script(f"{IMPORTS}def f():\n    {body}\n")).result.exercises[0].tests[0]


@pytest.mark.parametrize(
    "body",
    [
        pytest.param("plt.title('$x^2$'); plt.tight_layout()", id="fonts"),
        pytest.param("assert pathlib.Path(scipy.__file__).read_text()", id="a file by its path"),
        pytest.param("next(pathlib.Path(scipy.__file__).resolve().parent.iterdir())", id="listing"),
    ],
)
def test_a_library_reads_its_own_files(worker, home, body):
    result = result_of(worker, f"assert scipy.__file__.startswith({home!r}); {body}")
    assert result.outcome == "passed", result


def test_the_rest_of_the_folder_stays_private(worker, home):
    assert "PermissionError" in result_of(worker, f"open('{home}/notes.txt')").reason
