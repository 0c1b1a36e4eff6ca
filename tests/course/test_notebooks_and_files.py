"""An assignment of several notebooks, the files of an assignment, and a scaffold of each kind."""

import shutil
import zipfile

import pytest
from kinds import split_in_two
from office import AREA, DICE, Office

from autograder.course.gate.files import dead_links, stray_files
from autograder.course.gate.verify import verify
from autograder.errors import UserError

SECRET = b"0123456789abcdef"


@pytest.mark.full
def test_two_notebooks_are_released_packed_and_graded_as_one(draft, tmp_path):
    office = Office(split_in_two(draft.root))
    assert "warning" not in office.run("release", "mini")
    shutil.unpack_archive(office.root / "dist/mini.zip", tmp_path)
    home = tmp_path / "mini"
    assert {path.name for path in home.glob("*.ipynb")} == {"shapes.ipynb", "dice.ipynb"}
    (home / "shapes.py").write_bytes(AREA)
    (home / "dice.py").write_bytes(DICE)
    assert "Packed dice.py, shapes.py," in office.run("submit", "dice.py", cwd=home)
    office.write("inbox/ada.zip", (home / "mini-submission.zip").read_bytes())
    office.write("inbox/ben/my dice.py", DICE)
    office.write("inbox/cy/all.py", AREA + DICE)
    office.grade()
    assert office.column("score") == {"ada": "10", "ben": "6", "cy": "10"}
    flags = office.column("flags")
    assert "No exercise of shapes" in flags.pop("ben") and set(flags.values()) == {""}


@pytest.mark.parametrize(
    ("uses", "message"),
    [
        ('["areas"]', "Did you mean area?"),
        ('["dice_mean"]', "dice_mean uses dice_mean"),
        ('["area"]', "area is in another notebook"),
    ],
)
def test_what_an_exercise_cannot_use(draft, uses, message):
    split_in_two(draft.root)
    draft.edit("assignment.toml", 'name = "dice_mean"', f'name = "dice_mean"\nuses = {uses}')
    with pytest.raises(UserError, match=r"assignment.toml, line \d+") as error:
        draft.read()
    assert message in str(error.value)


@pytest.mark.full
def test_the_gate_warns_where_borrowing_cannot_help(draft):
    draft.edit("assignment.toml", 'name = "dice_mean"', 'name = "dice_mean"\nuses = ["area"]')
    draft.edit("mini.py", "    return rolls.mean()", "    return rolls.mean() * area(1, 1)")
    assert verify(draft.read(), SECRET).warnings == ()
    draft.edit("mini.py", "area(1, 1)", "area(1, 1) * bool(area.__code__)")
    assert "one mistake would cost twice" in verify(draft.read(), SECRET).warnings[0]


def write(draft, *paths):
    for name in paths:
        path = draft.root / "solutions/mini" / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(b"\xff\x00 some bytes of " + path.name.encode())


def test_a_stray_file_is_refused(draft):
    write(draft, "train.csv", "images/a.png", "NOTES.md", "_draft.csv", ".DS_Store", "mini.py~")
    assert [text.split("/mini/")[1].split()[0] for text in stray_files(draft.read())] == [
        "images",
        "train.csv",
    ]


def test_a_dead_link_is_refused(draft):
    write(draft, "data/a map.png")
    links = "![](data/a%20map.png) [a](https://example.org) [b](#top) `[c](d)` $f[x](y)$"
    draft.append("mini.py", f'# %% [markdown]\n# {links}\n# ![](gone.png) <img src="lost.png">')
    found = list(dead_links(draft.read()))
    assert [text.partition("has no ")[2].split()[0] for text in found] == ["gone.png.", "lost.png."]


def test_data_is_shipped_and_hidden_data_is_not(draft):
    office = Office(draft.root)
    write(draft, "data/a.json", "data/.DS_Store", "hidden_data/b.npy")
    office.run("release", "mini")
    with zipfile.ZipFile(draft.root / "dist/mini.zip") as archive:
        assert [name for name in archive.namelist() if "data/" in name] == ["mini/data/a.json"]
    (office.solution / "data/a.json").unlink()
    office.run("release", "--check", status=1)
    write(draft, "data/b.npy")
    assert "data/b.npy would give away hidden_data/b.npy" in office.run("release", status=1)


def test_too_much_data_is_refused_unread(draft):
    write(draft, "data/big")
    with (draft.root / "solutions/mini/data/big").open("wb") as file:
        file.truncate(101_000_000)
    with pytest.raises(UserError, match="the limit is 100 MB"):
        draft.read()


@pytest.mark.full
@pytest.mark.parametrize("kind", ["class", "variable", "plot", "written"])
def test_each_scaffold_passes_the_gate(draft, kind):
    office = Office(draft.root)
    office.run("new", "fresh", "--kind", kind)
    assert "warning" not in office.run("release", "fresh")
    assert "Did you mean" in office.run("new", "other", "--kind", kind + "s", status=1)
