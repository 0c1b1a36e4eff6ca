"""Libraries still find their own files when they are installed under a private folder."""

import sysconfig
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from rig import CONFINED, bundle, script

from autograder.engine.confinement.isolation import Isolation
from autograder.engine.workers.worker import Worker
from autograder.errors import UserError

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


@pytest.fixture
def submission(tmp_path, monkeypatch):
    """A folder in an open course, whose virtual environment has a package. All are in a home."""
    tmp_path.chmod(0o700)
    site = tmp_path / "course/venv/lib/python/site-packages"
    site.mkdir(parents=True)
    (site / "tiny.py").touch()
    monkeypatch.setenv("PYTHONPATH", str(site))
    folder = tmp_path / "course/submission"
    folder.mkdir()
    return folder


def level_with(secret, level):
    with_tiny = replace(CALLS, spec=replace(CALLS.spec, packages=("numpy", "tiny")))
    with Worker(with_tiny, Isolation(level, (str(secret),))) as started:
        return started.grade(script("import tiny\ndef f(): pass")).result.isolation


@pytest.mark.parametrize("level", CONFINED)
def test_a_closed_folder_beside_the_libraries_is_accepted(submission, level):
    submission.chmod(0o700)
    assert level_with(submission, level) == level


@pytest.mark.parametrize("level", CONFINED[1:])
def test_an_open_folder_beside_the_libraries_is_refused_at_the_uid_level(submission, level):
    with pytest.raises(UserError, match=r"could read .*submission; run `chmod go-rwx`"):
        level_with(submission, level)
