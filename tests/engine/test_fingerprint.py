"""Whatever can change a grade changes the digest under which grades are reused."""

import shutil
import subprocess
import sys

import pytest

from autograder.files import PACKAGE, source_files

DIGEST = "from autograder.engine.fingerprint import code_digest; print(code_digest())"


def test_a_part_that_names_nothing_is_an_error():
    with pytest.raises(FileNotFoundError, match="renamed"):
        source_files("*.py", "renamed")


@pytest.mark.full
def test_the_digest_follows_each_module_that_a_worker_loads(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "autograder", ignore=shutil.ignore_patterns("__pycache__"))

    def python(code):
        return subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)

    loaded = python(
        "import sys, autograder.engine.workers.worker_main, autograder.engine.grader\n"
        "for name, module in list(sys.modules.items()):\n"
        "    if name.startswith('autograder'): print(module.__file__)"
    ).splitlines()
    seen = {python(DIGEST)}
    for path in loaded:
        assert path.startswith(str(tmp_path))
        with open(path, "a") as file:  # noqa: PTH123
            file.write("# changed\n")
        seen.add(python(DIGEST))
    assert len(loaded) > 20
    assert len(seen) == len(loaded) + 1
