import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from autograder.course import find_course

MINI = Path(__file__).parents[1] / "minicourse"


@dataclass(frozen=True)
class Draft:
    """A copy of the miniature course, to be spoilt."""

    root: Path

    def edit(self, file, old, new):
        path = self.root / "solutions/mini" / file
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new, 1), encoding="utf-8")

    def append(self, file, text):
        with (self.root / "solutions/mini" / file).open("a") as opened:
            opened.write(f"\n{text}\n")

    def read(self):
        return find_course(self.root).assignment("mini")


@pytest.fixture(scope="session")
def make_draft(tmp_path_factory):
    def make():
        root = tmp_path_factory.mktemp("draft") / "my course"
        return Draft(shutil.copytree(MINI, root, ignore=shutil.ignore_patterns(".*", "__*")))

    return make


@pytest.fixture
def draft(make_draft):
    return make_draft()
