"""An id that a released handout depends on cannot change unnoticed."""

import shutil

import pytest
from importing import code, save

from autograder.course import find_course
from autograder.course.handout.generated import write_folder
from autograder.course.handout.held_ids import require_same_ids
from autograder.course.release import folder_files, release
from autograder.course.scaffold import init_course, new_assignment
from autograder.errors import UserError
from autograder.workflows.grading.grade import grade_class

SECRET = b"the secret of a made-up course"
IMPORTED = """
version = 1
title = "Cells"
imported = {notebooks = ["hw.ipynb"]}
exercises = [{name = "one", title = "One", points = 1, kind = "notebook"}]
"""


def source(root):
    return find_course(root).assignment("hw")


def hand_out(root):
    write_folder(root / "assignments/hw", folder_files(source(root)))


def edit(root, *changes):
    manifest = root / "solutions/hw/assignment.toml"
    for old, new in changes:
        assert old in manifest.read_text()
        manifest.write_text(manifest.read_text().replace(old, new))


@pytest.fixture
def root(tmp_path):
    new_assignment(init_course(tmp_path, ()), "hw", ["steps"])
    hand_out(tmp_path)
    return tmp_path


def test_a_steps_new_id_stops_a_release_until_the_handout_is_given_up(root):
    edit(root, ('"indicator"', '"flag"'))
    with pytest.raises(UserError, match=r"has another id: Let \$I\$"):
        release(source(root), SECRET, root)
    shutil.rmtree(root / "assignments/hw")
    assert release(source(root), SECRET, root).written


def test_a_steps_new_id_stops_a_grading(root):
    edit(root, ('"indicator"', '"flag"'))
    with pytest.raises(UserError, match="no longer fits the handout"):
        grade_class(find_course(root), "hw", None, root / "grades")


def test_a_text_may_be_corrected_but_two_ids_may_not_be_exchanged(root):
    edit(root, ("Let $I$", "Now let $I$"))
    require_same_ids(source(root), root / "assignments/hw")
    edit(root, ('"below"', '"spare"'), ('"mean"', '"below"'), ('"spare"', '"mean"'))
    with pytest.raises(UserError, match="has another id: The mean"):
        require_same_ids(source(root), root / "assignments/hw")


def test_cells_may_be_added_or_removed_but_not_given_another_id(tmp_path):
    def write(*ids):
        test = code("assert a == 1", ltgrade={"id": "one", "exercise": "one", "points": 1})
        locked = [code("a = 1", ltgrade={"id": each, "locked": True}) for each in ids]
        save(tmp_path / "solutions/hw/source/hw.ipynb", [*locked, test])
        (tmp_path / "solutions/hw/assignment.toml").write_text(IMPORTED)
        require_same_ids(source(tmp_path), tmp_path / "assignments/hw")

    init_course(tmp_path, ())
    write("data")
    hand_out(tmp_path)
    write("data", "more")
    write()
    with pytest.raises(UserError, match=r"have gone: data\. These are new: table\."):
        write("table")
