"""The package's build bundles the browser's code with no Node, or says why it could not."""

import json
import shutil
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from no_node import without_node

ROOT = Path(__file__).parents[2]
SOURCES = ("hatch_build.py", "pyproject.toml", "README.md", "LICENSE", "course.toml")
PACKAGES = ("autograder", "lt_reference", "solutions")


class Clone:
    """The real build and browser code, around a package that holds next to nothing."""

    def __init__(self, folder):
        self.root = folder / "cours d'été"
        self.variables = without_node(folder / "programs")
        left_out = shutil.ignore_patterns("node_modules")
        shutil.copytree(ROOT / "browser", self.root / "browser", ignore=left_out)
        for name in SOURCES:
            shutil.copy(ROOT / name, self.root)
        for name in PACKAGES:
            self.write(f"{name}/__init__.py", '__version__ = "1"\n')

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def build(self, kind, status=0, **variables):
        """Call the backend as pip does, and return what it said."""
        code = f"import hatchling.build; hatchling.build.build_{kind}('dist')"
        done = subprocess.run(
            [sys.executable, "-c", code],
            cwd=self.root,
            env=self.variables | variables,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done.stderr


@pytest.fixture
def clone(tmp_path):
    return Clone(tmp_path)


@pytest.mark.full
def test_a_wheel_has_a_new_bundle_and_leaves_the_clone_alone(clone):
    clone.write("autograder/built/workspace.js", "older")
    clone.write("autograder/built/withdrawn.js", "older")
    clone.build("wheel")
    with zipfile.ZipFile(next(clone.root.glob("dist/*.whl"))) as wheel:
        assert b"cm-editor" in wheel.read("autograder/built/workspace.js")
        assert "autograder/built/withdrawn.js" not in wheel.namelist()
    assert (clone.root / "autograder/built/workspace.js").read_text() == "older"
    assert not (clone.root / "browser/node_modules").exists()


@pytest.mark.full
def test_an_editable_install_replaces_the_clones_bundle(clone):
    clone.write("autograder/built/workspace.js", "older")
    clone.write("autograder/built/withdrawn.js", "older")
    clone.build("editable")
    assert b"cm-editor" in (clone.root / "autograder/built/workspace.js").read_bytes()
    assert not (clone.root / "autograder/built/withdrawn.js").exists()


@pytest.mark.full
def test_a_fault_in_a_script_is_named_with_its_line(clone):
    clone.write("browser/workspace/main.js", "\nconst = 1;\n")
    said = clone.build("wheel", status=1)
    assert "workspace/main.js:2" in said
    assert "could not be bundled" in said


@pytest.mark.full
def test_a_registry_that_does_not_answer_is_named_with_the_next_step(clone, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        registry = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        said = clone.build(
            "wheel",
            status=1,
            npm_config_registry=registry,
            npm_config_cache=str(tmp_path / "cache"),
            npm_config_fetch_retries="0",
        )
    assert registry in said
    assert "name that in ~/.npmrc" in said


@pytest.fixture(scope="module")
def locked():
    packages = json.loads((ROOT / "browser/package-lock.json").read_bytes())["packages"]
    return {name.removeprefix("node_modules/"): each for name, each in packages.items() if name}


def test_each_package_is_locked_by_its_digest_and_to_no_address(locked):
    assert [name for name, each in locked.items() if "integrity" not in each] == []
    assert [name for name, each in locked.items() if "resolved" in each] == []


@pytest.mark.parametrize("system", ["linux", "darwin", "win32"])
def test_the_lock_file_has_the_bundler_for_each_system(locked, system):
    assert {f"@esbuild/{system}-x64", f"@esbuild/{system}-arm64"} <= locked.keys()
