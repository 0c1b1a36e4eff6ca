import io
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from typer.testing import CliRunner

from autograder.cli import app
from autograder.course import course as course_module
from autograder.course import find_course
from autograder.course.gate.leaks import find_leaks
from autograder.course.handout import generated
from autograder.course.handout.contents import handout_files, handout_zip, make_zip
from autograder.course.release import release, stale_files
from autograder.course.scaffold import init_course, new_assignment
from autograder.errors import UserError

SECRET = b"the secret of a made-up course"
REPOSITORY = Path(__file__).parents[2]


def test_the_committed_handouts_are_not_stale():
    course = find_course(REPOSITORY)
    assert course.names()
    assert stale_files(course, REPOSITORY) == [], "Run `ltgrade release`."


def test_the_zip_depends_on_neither_process_nor_folder(draft, make_draft):
    code = (
        "import sys; from autograder.course import find_course;"
        "from autograder.course.handout.contents import handout_zip;"
        "sys.stdout.buffer.write(handout_zip(find_course(None).assignment('mini')))"
    )
    built = subprocess.check_output([sys.executable, "-c", code], cwd=make_draft().root)
    assert built == handout_zip(draft.read())
    assert {i.date_time[0] for i in zipfile.ZipFile(io.BytesIO(built)).infolist()} == {1980}


def test_the_notebook_has_checks_and_the_script_has_none(draft):
    draft.edit("mini.py", "import numpy as np", "# copy the array\nimport numpy as np")
    files = handout_files(draft.read())
    notebook = nbformat.reads(files["mini.ipynb"], as_version=4)
    nbformat.validate(notebook)
    code = [cell.source.split("\n")[0] for cell in notebook.cells if cell.cell_type == "code"]
    assert code == [
        "try: import lt  # Run this cell first. In Colab, it asks you for the handout's zip.",
        "# copy the array",
        *("def area(width, height):", 'lt.check("area")  # 4 points'),
        *("def dice_mean(n, rng):", 'lt.check("dice_mean")  # 6 points'),
        *("def show():", "lt.submit()"),
    ]
    assert "`area` | 4 |" in notebook.cells[1].source
    assert b"import lt" not in files["mini.py"]


def test_the_readme_states_the_rules(draft):
    draft.edit("assignment.toml", "order = 1", 'packages = ["pandas"]')
    draft.append(
        "assignment.toml", '[[questions]]\nname = "why"\ntitle = "Is |x| > 0?"\npoints = 2'
    )
    readme = handout_files(draft.read())["README.md"].decode()
    assert readme.startswith("# Rectangles and dice\n")
    for part in ("`area` | 4 | 1 CPU s, 512 MB", r"Is \|x\| > 0? | `why` | 2 | marked", "| 12 |"):
        assert part in readme
    assert all(part in readme for part in ("pandas", "lt.py submit", r"\frac{1}{n}"))


@pytest.mark.parametrize("solved", [False, True])
def test_the_notebook_runs_in_a_real_kernel(draft, tmp_path, solved):
    zipfile.ZipFile(io.BytesIO(handout_zip(draft.read(), solved=solved))).extractall(tmp_path)
    (path,) = tmp_path.glob("*/mini.ipynb")
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": path.parent}}).execute()
    outputs = [str(cell.outputs) for cell in notebook.cells if cell.get("outputs")]
    assert len(outputs) == 4
    assert "Packed mini.ipynb" in outputs[3]
    assert ["not attempted" in text.lower() for text in outputs[:2]] == [not solved] * 2
    assert ("The mean of 1000 dice: 3." in outputs[2]) == solved


def test_the_leak_proof_sees_each_kind_of_leak(draft):
    mini = draft.read()
    assert find_leaks(handout_zip(mini), mini, SECRET) == []
    mistakes = (mini.folder / "mistakes.py").read_bytes()
    for path, content, what in [
        ("mini.ipynb", handout_files(mini, solved=True)["mini.ipynb"], "mini.py, line 32"),
        ("README.md", b"Try `return width*height`.", "mini.py, line 18"),
        ("test_public.py", mini.tests["test_hidden.py"], "hidden test_dice_mean_law"),
        ("conftest.py", mistakes, "code of area__perimeter"),
        ("assignment.json", b'["Your dice never\\nshow a six."]', "sentence of dice_mean__no_six"),
        ("_lt/spec.py", b"# " + SECRET, "secret"),
        ("lt.py", b"from lt_reference import pac", "lt_reference"),
        ("lt_reference/pac.py", b"", "lt_reference"),
        ("old/alternatives.py", b"", "a file for staff"),
    ]:
        leaks = find_leaks(make_zip({f"mini/{path}": content}), mini, SECRET)
        assert any(path in leak and what in leak for leak in leaks), (what, leaks)


def test_a_failed_gate_releases_nothing(draft):
    draft.edit("mini.py", "One exact exercise", "return width * height")
    result = CliRunner().invoke(app, ["release", "--course", str(draft.root)])
    assert result.exit_code == 1
    assert "would give away the answer" in result.output
    assert not list(draft.root.glob("[ad]*"))


def test_a_script_that_crashes_is_not_released(draft):
    draft.edit("mini.py", "except NotImplementedError", "except KeyError")
    draft.edit("mini.py", "        show()", "        show(); 1 / 0")
    done = release(draft.read(), SECRET, draft.root)
    untouched, solved = done.verification.defects
    assert "untouched" in untouched and "NotImplementedError" in untouched
    assert "ZeroDivisionError: division by zero, at `show(); 1 / 0`" in solved
    assert not done.written and not (draft.root / "assignments").exists()


def test_the_installed_course_is_copied_or_released_but_never_changed(draft, tmp_path, monkeypatch):
    monkeypatch.setattr(course_module, "_INSTALLED", draft.root)
    monkeypatch.chdir(tmp_path)
    before, cli = set(draft.root.rglob("*")), CliRunner()
    assert isinstance(cli.invoke(app, ["new", "hw"]).exception, UserError)
    assert "mini.ipynb" in str(cli.invoke(app, ["release", "--check"]).exception)
    assert cli.invoke(app, ["release"]).exit_code == 0
    assert cli.invoke(app, ["release", "--check"]).exit_code == 0
    assert (tmp_path / "dist/mini.zip").read_bytes() == handout_zip(draft.read())
    own = init_course(tmp_path / "own")
    assert (own.names(), own.builtin) == (["mini"], False)
    assert own.secret() != init_course(tmp_path / "other").secret()
    assert set(draft.root.rglob("*")) == before


def test_stale_files_follow_the_source(draft):
    course, out = find_course(draft.root), draft.root / "assignments/mini"
    generated.write_folder(out, handout_files(draft.read()))
    script = out / "mini.py"
    script.write_bytes(script.read_bytes().replace(b"\n", b"\r\n"))
    draft.edit("mini.py", "width * height", "height * width")
    assert stale_files(course, draft.root) == []
    draft.edit("mini.py", "One exact", "An exact")
    stale = {path.name for path in stale_files(course, draft.root)}
    assert stale == {"mini.py", "mini.ipynb", "README.md"}
    (draft.root / "solutions/mini").rename(draft.root / "gone")
    assert stale_files(course, draft.root) == [out]


def test_only_generated_files_are_replaced(tmp_path):
    generated.write_folder(tmp_path, {"a": b"1", "old": b"1"})
    (tmp_path / "notes").write_text("mine")
    generated.require_ours(tmp_path, {"a": b"2"}, [])
    generated.write_folder(tmp_path, {"a": b"2"})
    assert {path.name for path in tmp_path.iterdir()} == {"a", "notes", generated.RECORD}
    for files, archives in (({"notes": b""}, []), ({"a": b"2"}, [tmp_path / "notes"])):
        with pytest.raises(UserError, match=r"did not generate.*notes"):
            generated.require_ours(tmp_path, files, archives)
    (tmp_path / "a").write_text("edited")
    with pytest.raises(UserError, match="did not generate"):
        generated.require_ours(tmp_path, {"a": b"3"}, [])
    (tmp_path / generated.RECORD).write_text("<<<<<<< HEAD")
    with pytest.raises(UserError, match="damaged"):
        generated.require_ours(tmp_path, {}, [])


def test_init_and_new_lose_nothing(tmp_path):
    (tmp_path / ".gitignore").write_text("mine")
    course = init_course(tmp_path, [])
    ignored = set((tmp_path / ".gitignore").read_text().split())
    assert {"mine", ".ltgrade-secret*", "grades/", "submissions/", "dist/"} <= ignored
    with pytest.raises(UserError, match="already exists"):
        init_course(tmp_path)
    new_assignment(course, "b")
    new_assignment(course, "a")
    for name in ("a", "../up", "week-1", "random", "test_one", "numpy", ""):
        with pytest.raises(UserError):
            new_assignment(course, name)
    assert course.names() == ["b", "a"]


def test_the_script_says_what_an_exercise_forbids(tmp_path):
    manifest = new_assignment(init_course(tmp_path, ()), "hw") / "assignment.toml"
    manifest.write_text(manifest.read_text().replace("points = 6", 'points = 6\nforbid = ["sum"]'))
    script = handout_files(find_course(tmp_path).assignment("hw"))["hw.py"].decode()
    assert 'tosses."""\n    # `count_heads` earns nothing if it uses `sum`.\n' in script
    assert script.count("earns nothing") == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes.")
def test_a_new_course_is_its_owners_alone(tmp_path):
    init_course(tmp_path / "course", ())
    assert (tmp_path / "course").stat().st_mode & 0o077 == 0
