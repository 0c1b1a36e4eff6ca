import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.course import course as course_module
from autograder.course import find_course
from autograder.errors import UserError
from autograder.spec import Question

MINI = Path(__file__).parents[1] / "minicourse"


@pytest.fixture
def root(draft):
    return draft.root


def refusal(draft):
    with pytest.raises(UserError) as caught:
        draft.read()
    return str(caught.value)


def test_limits_and_packages_are_inherited(draft):
    (draft.root / "course.toml").write_text('version = 1\ntitle = "T"\npackages = ["pandas"]')
    draft.edit("assignment.toml", "order = 1", 'packages = ["sklearn", "numpy"]')
    draft.edit("assignment.toml", "points = 6", "points = 6\ncpu_seconds = 3\nmemory_mb = 99")
    question = '[[questions]]\nname = "why"\ntitle = "Why?"\npoints = 1.5\n[[exercises]]'
    draft.edit("assignment.toml", "[[exercises]]", question)
    mini = draft.read()
    assert [(e.cpu_seconds, e.memory_mb) for e in mini.spec.exercises] == [(1, 512), (3, 99)]
    assert mini.spec.packages == ("numpy", "scipy", "matplotlib", "pandas", "sklearn")
    assert mini.questions == (Question("why", "Why?", 1.5),)


def test_files_saved_on_windows_read_the_same(draft):
    clean = draft.read()
    for path in (*draft.root.rglob("*.toml"), *draft.root.rglob("*.py")):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert draft.read() == clean


@pytest.mark.parametrize(
    ("old", "new", "line", "fix"),
    [
        ("version = 1", "version = 2\nnovelty = 1", 1, "Upgrade ltgrade"),
        ("version = 1", "", 1, "`version = 1`"),
        ("order", "ordre", 3, "Did you mean order?"),
        ('hints = ["rng', 'hint = ["rng', 16, "Did you mean hints?"),
        ("points = 6", 'points = 6\npackages = ["a"]', 16, "Move it above"),
        ("points = 6", "", 12, "`points = ...`"),
        ("points = 6", 'points = "6"', 15, "without quotes"),
        ("points = 6", "points = true", 15, "should be a valid number"),
        ("points = 6", "points = -1", 15, "greater than or equal to 0"),
        ("points = 6", "points = nan", 15, "finite"),
        ("points = 6", "points = 6,5", 15, "Correct the TOML"),
        ("points = 6", "points =\xa06", 15, r"\xa0"),
        ("cpu_seconds = 1", "cpu_seconds = 0", 4, "greater than 0"),
        ('["Count', '[\n  " ",\n  "Count', 10, "empty"),
        ("Count the", r"\sqrt", 10, "'single quotes'"),
        ('"dice_mean"', '"area"', 13, "used twice"),
        ('"dice_mean"', '"score"', 13, "column of grades.csv"),
        ('"dice_mean"', '"dice mean"', 13, "not a usable name"),
        ('"dice_mean"', '"dice__mean"', 13, "single underscores"),
        ('"dice_mean"', '"lambda"', 13, "keywords"),
        ("order = 1", 'packages = ["scikit-learn"]', 3, "Write sklearn"),
        ("order = 1", 'packages = ["lt_reference"]', 3, "Remove it"),
    ],
)
def test_a_wrong_manifest_gives_file_line_and_fix(draft, old, new, line, fix):
    draft.edit("assignment.toml", old, new)
    message = refusal(draft)
    assert f"assignment.toml, line {line}: " in message
    assert fix in message


@pytest.mark.parametrize(
    ("old", "new", "line", "fix"),
    [
        ("area__perimeter", "aera__perimeter", 1, "Did you mean area?"),
        ("area__perimeter", "area_perimeter", 1, "<exercise>__<label>"),
        ("dice_mean__exact", "dice_mean__no_six", 11, "defined twice"),
        ('"""Your dice never show a six."""', "", 6, "no docstring"),
        ("return 3.5", "return 3.5\narea__other = max", 14, "`def`"),
        ("return 3.5", "return 3.5 +", 13, "syntax"),
    ],
)
def test_a_wrong_mistake_gives_file_line_and_fix(draft, old, new, line, fix):
    draft.edit("mistakes.py", old, new)
    message = refusal(draft)
    assert f"mistakes.py, line {line}: " in message
    assert fix in message


def test_mistakes_are_read_without_being_run(draft):
    draft.edit("mistakes.py", "return 3.5", "return half(7)\ndef half(x): return x / 2\n1 / 0")
    mistake = draft.read().mistakes[0]
    assert (mistake.name, mistake.work.entries) == ("perimeter", {"area": "area__perimeter"})
    assert set(mistake.work.files) == {"mistakes.py", "mini.py"}


def test_missing_and_undecodable_files_are_named(draft):
    (draft.root / "solutions/mini/test_hidden.py").unlink()
    assert "test_hidden.py is missing" in refusal(draft)
    (draft.root / "solutions/mini/assignment.toml").write_bytes(b'version = 1\ntitle = "caf\xe9"')
    assert "line 2: this is not UTF-8" in refusal(draft)


def test_a_broken_assignment_does_not_hide_the_others(root):
    (root / "solutions/broken").mkdir()
    (root / "solutions/broken/assignment.toml").write_text("=")
    (root / "solutions/__pycache__").mkdir()
    course = find_course(root)
    assert course.names() == ["mini", "broken"]
    assert course.assignment("mini").spec.points == 10
    with pytest.raises(UserError, match="It has: mini, broken"):
        course.assignment("../solutions/mini")


def test_the_secret_is_private_lasting_and_in_no_bundle(root):
    course = find_course(root)
    secret = course.secret()
    path = root / ".ltgrade-secret"
    assert path.stat().st_mode & 0o777 == 0o600
    assert [p.name for p in root.glob(".*")] == [path.name]
    assert {str(path), str(root / "solutions")} < set(course.private_paths())
    path.write_bytes(secret + b"\r\n")
    assert course.secret() == secret
    mini = course.assignment("mini")
    assert secret not in mini.bundle(secret).key
    assert mini.bundle(secret).key != mini.bundle(b"another").key
    path.write_text("")
    with pytest.raises(UserError, match="empty"):
        course.secret()


def test_the_installed_course_keeps_its_secret_elsewhere(root, tmp_path, monkeypatch):
    monkeypatch.setattr(course_module, "_INSTALLED", root)
    monkeypatch.chdir(tmp_path)
    course = find_course(None)
    assert course.builtin
    assert course.secret() != course.secret(tmp_path / "out") == course.secret(tmp_path / "out")
    assert not (root / ".ltgrade-secret").exists()


def test_the_course_is_the_one_around_the_current_folder(root, tmp_path, monkeypatch):
    monkeypatch.chdir(root / "solutions/mini")
    assert (find_course(None).root, find_course(None).title) == (root, "Shapes and dice")
    with pytest.raises(UserError, match="ltgrade init"):
        find_course(tmp_path)


def test_reading_a_course_imports_nothing_heavy():
    code = "import sys, autograder.course; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"jupytext", "nbformat", "matplotlib", "numpy"} & set(loaded)


def test_cutting_code_into_blocks_does_not_load_what_colours_it():
    code = "import sys, autograder.reading.code_blocks; print(*sys.modules)"
    assert (
        "pygments" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()
    )


@given(st.integers(0, 15), st.sampled_from(["", "points = ", "hints = ", "name = "]), st.text())
def test_any_line_is_read_or_refused_with_its_place(tmp_path_factory, index, key, value):
    lines = (MINI / "solutions/mini/assignment.toml").read_text().split("\n")
    lines[index] = key + value
    path = tmp_path_factory.mktemp("fuzz") / "assignment.toml"
    path.write_text("\n".join(lines), encoding="utf-8")
    try:
        assert course_module.read_manifest(path).exercises
    except UserError as error:
        assert str(error).startswith(f"{path}, line ")
