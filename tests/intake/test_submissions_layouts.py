import unicodedata
from datetime import datetime, timezone

import pytest
from downloads import CONTAINERS, FORMATS, SUBMITTED, packed, whose, wrap, write, zip_bytes
from hypothesis import given, reject
from hypothesis import strategies as st

from autograder.errors import UserError
from autograder.intake import open_download
from autograder.intake.roster import read_roster
from autograder.result import Status

A = b"a = 1\n"
B = b"b = 2\n"
CLASS = {
    "00417": {"hw.py": A},
    "ab_12": {"hw.ipynb": b"{}"},
    "zoë": {"hw.py": b"import helpers\n", "helpers.py": B},
    "o'neil, [jr]": {"my work.py": B, "lib/util.py": A},
}
KINDS = {
    "canvas": "Canvas download",
    "blackboard": "Blackboard download",
    "gradescope": "Gradescope export",
    "nbgrader": "nbgrader folder",
    "repositories": "folder of cloned repositories",
    **dict.fromkeys(["moodle-flat", "moodle-3", "moodle-4"], "Moodle download"),
    **dict.fromkeys(["plain", "otter", "packed"], "folder of submissions"),
}


def read(path):
    with open_download(path, "hw") as download:
        return download, {s.student: s.load() for s in download.submissions}


def files_of(path):
    return {student: contents.files for student, contents in read(path)[1].items()}


@pytest.mark.parametrize("wrapper", ["", "Downloads/week 1"])
@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("format", FORMATS)
def test_every_format_gives_the_same_class(tmp_path, format, container, wrapper):
    wrapped = wrap(format, CLASS, tmp_path, "hw", container=container, wrapper=wrapper)
    download, loaded = read(wrapped.path)
    assert (download.kind, download.ignored) == (KINDS[format], [])
    assert {s: c.files for s, c in loaded.items()} == {wrapped.ids[s]: CLASS[s] for s in CLASS}
    assert not any(contents.notes or contents.flags for contents in loaded.values())
    roster = read_roster(wrapped.roster)
    assert whose(roster, *download.submissions) == sorted(wrapped.ids.values())
    assert len(roster.people) == len(CLASS)


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("format", FORMATS)
def test_a_class_of_one_keeps_its_id(tmp_path, format, container):
    wrapped = wrap(format, {"ab_12": CLASS["zoë"]}, tmp_path, "hw", container=container)
    assert files_of(wrapped.path) == {wrapped.ids["ab_12"]: CLASS["zoë"]}


@pytest.mark.parametrize(
    ("format", "when"),
    [
        ("canvas", None),
        ("blackboard", SUBMITTED),
        ("gradescope", SUBMITTED.replace(tzinfo=timezone.utc)),
        ("nbgrader", SUBMITTED.replace(tzinfo=timezone.utc)),
        ("repositories", None),
    ],
)
def test_times_come_only_from_the_lms(tmp_path, format, when):
    download, _ = read(wrap(format, CLASS, tmp_path, "hw").path)
    assert {s.submitted_at for s in download.submissions} == {when}


def test_plain_folder(tmp_path):
    files = {"ada.py": A, "ada.ipynb": B, "ada.txt": B, "b.moss.PY": B, "cy/x.py.txt": A}
    files |= {"di.pdf": A, "roster.csv": A, "__MACOSX/._ada.py": A, "grades/hw/grades.csv": A}
    path = write(files, tmp_path)
    (path / "eve").mkdir()
    download, loaded = read(path)
    assert {student: list(contents.files) for student, contents in loaded.items()} == {
        "ada": ["ada.ipynb", "ada.py"],
        "b.moss": ["b.moss.py"],
        "cy": ["x.py"],
        "di": [],
        "eve": [],
    }
    assert "ada.txt" in loaded["ada"].notes[0]
    assert loaded["di"].status is loaded["eve"].status is Status.EMPTY
    assert "di.pdf" in loaded["di"].reason
    assert [line.split(":")[0] for line in download.ignored] == ["grades/", "roster.csv"]


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize(
    "files",
    [
        {"hw.py": A},
        {"hw.py": b"from util import f", "util.py": B, "report.pdf": B},
        {"hw/hw.py": A, "hw/hw.ipynb": B, "hw/lt.py": B, "hw/test_public.py": B},
        {"hw.ipynb": A, "hw (1).ipynb": B},
        {"mine.ipynb": A, ".OTTER_LOG": B},
        packed({"mine.py": A, "other.py": B}, "hw"),
    ],
)
def test_one_students_folder_or_zip_is_not_a_class(tmp_path, files, container):
    download, loaded = read(write(files, tmp_path, container, "ada"))
    assert (download.kind, list(loaded)) == ("single submission", ["ada"])
    assert A in loaded["ada"].files.values() or "util.py" in loaded["ada"].files


def test_a_stub_among_the_class_does_not_make_it_one_student(tmp_path):
    path = write({"hw.py": A, "ada.py": b"import numpy", "ben.py": B}, tmp_path)
    assert list(files_of(path)) == ["ada", "ben", "hw"]


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize(
    "files",
    [
        {"hw.py": A, "scratch.py": B},
        {"hw.ipynb": A, "plots.py": B, "report.pdf": B},
        {"hw.py": A, "old/first.py": B},
        {"hw.py": A, "report.pdf": B, "data/x.csv": B},
    ],
)
def test_a_lone_folder_that_holds_the_assignments_file_is_one_students(tmp_path, files, container):
    inside = {f"ada/{path}": content for path, content in files.items()}
    assert list(files_of(write(inside, tmp_path, container))) == ["ada"]


def test_a_lone_folder_that_could_be_a_class_or_a_student_says_how_it_was_read(tmp_path):
    download, _ = read(write({"ada/mine.py": A, "ada/scratch.py": B}, tmp_path))
    assert "ada/, which was read as a class: mine, scratch." in download.notices[0]


@pytest.mark.parametrize("folder", ["Submissions", "hw-late"])
def test_a_lone_folder_that_is_named_as_a_class_is_one_despite_a_stub(tmp_path, folder):
    files = {f"{folder}/{name}.py": A for name in ("ada", "ben", "hw")}
    download, loaded = read(write(files, tmp_path))
    assert (list(loaded), download.notices) == (["ada", "ben", "hw"], ())


def test_one_file(tmp_path):
    path = write({"ada.py": A, "mossben_LATE_4102_90017_hw.py": B}, tmp_path)
    assert files_of(path / "ada.py") == {"ada": {"ada.py": A}}
    assert files_of(path / "mossben_LATE_4102_90017_hw.py") == {"4102": {"hw.py": B}}


def test_a_folder_that_holds_only_the_download(tmp_path):
    wrapped = wrap("canvas", CLASS, tmp_path, "hw")
    assert files_of(tmp_path) == files_of(wrapped.path)


def test_canvas_oddities(tmp_path):
    files = {
        "mossben_LATE_4102_90017_hw-2.py": A,
        "mossben_LATE_4102_90018_helpers-1.py": B,
        "reedcy_4103_text.html": A,
        "anon_x7Kq2_90020_hw.py": A,
        "LATE_anon_p3Zr8_90021_hw.py": A,
        "de_la_cruzé_4105_90022_LATE_1_2_hw.py": A,
        "mailed.py": B,
        "syllabus.pdf": B,
    }
    download, loaded = read(write(files, tmp_path, "zip"))
    assert {s.student: s.late for s in download.submissions} == {
        **{"4102": True, "4103": False, "4105": False},
        **{"x7Kq2": False, "p3Zr8": True, "mailed": None},
    }
    assert loaded["4102"].files == {"hw.py": A, "helpers.py": B}
    assert (loaded["4103"].status, "text.html" in loaded["4103"].reason) == (Status.EMPTY, True)
    assert download.ignored == ["syllabus.pdf: is not named as in a Canvas download"]


@pytest.mark.parametrize(
    "names",
    [
        ["hw_1_4101_ada.py", "hw_1_4102_ben.py"],
        ["ada_2026_11_01.py", "ben_2026_11_02.py"],
        ["ada_101_7_final.py", "ben_101_7_final.py"],
        ["stat_501_4101_ada.py", "stat_501_4102_ben.py", "stat_501_4103_cy.py"],
        ["ada_12_3_x.py", "ben.py", "cy.py"],
    ],
)
def test_plain_names_with_numbers_are_not_merged_as_canvas(tmp_path, names):
    assert list(files_of(write(dict.fromkeys(names, A), tmp_path))) == [n[:-3] for n in names]


def test_moodle_oddities(tmp_path):
    files = {
        "Team_2-Ada Quill_5501_assignsubmission_file_/Ben_9_assignsubmission_file_hw.py": A,
        "Team_2-Ada Quill_5501_assignsubmission_onlinetext_/onlinetext.html": B,
        "Cy Reed_5503_assignsubmission_onlinetext_onlinetext.html": B,
    }
    _, loaded = read(write(files, tmp_path, "zip"))
    assert {s: c.status for s, c in loaded.items()} == {"5501": None, "5503": Status.EMPTY}
    assert "onlinetext.html" in loaded["5501"].notes[0]


def test_blackboard_attempts_are_in_order_and_a_bare_receipt_is_a_row(tmp_path):
    files = {
        "HW_1_a_q_attempt_2026-03-02-09-00-00_hw.py": B,
        "HW_1_a_q_attempt_2026-03-01-09-00-00_hw.py": A,
        "HW_1_a_r_attempt_2026-03-01-09-00-00.txt": b"Name: Al (Bo) Reed (a_r)\r\n",
    }
    with open_download(write(files, tmp_path, "zip"), "hw") as download:
        seen = [(s.student, s.submitted_at.day, s.load().files) for s in download.submissions]
    assert seen == [("a_q", 1, {"hw.py": A}), ("a_q", 2, {"hw.py": B}), ("a_r", 1, {})]
    assert download.submissions[2].name == "Al (Bo) Reed"


def test_gradescope_groups_and_missing_ids(tmp_path):
    metadata = b"""
submission_1:
  :submitters:
  - {":name": Ada, ":sid": 00417, ":email": ada@example.edu}
  - :name: Ben
    :sid:
    :email: ben@example.edu
  :created_at: 2026-03-01 15:30:10.000000000 -08:00
submission_2:
  :submitters: [{":sid": "1", ":email": cy@example.edu}]
submission_3:
  :submitters: [{":sid": "1", ":email": di@example.edu}]
"""
    files = {"submission_metadata.yml": metadata, "submission_1/hw.py": A, "submission_2/hw.py": B}
    download, loaded = read(write(files, tmp_path))
    assert list(loaded) == ["00417", "ben@example.edu", "cy@example.edu", "di@example.edu"]
    assert [c.files.get("hw.py") for c in loaded.values()] == [A, A, B, None]
    first = download.submissions[0]
    assert first.submitted_at == datetime(2026, 3, 1, 23, 30, 10, tzinfo=timezone.utc)


def test_nbgrader_takes_only_this_assignment(tmp_path):
    files = {"submitted/ada/hw/a.py": A, "submitted/ada/ps2/a.py": B, "source/hw/hw.ipynb": B}
    download, loaded = read(write(files, tmp_path))
    assert {s: c.files for s, c in loaded.items()} == {"ada": {"a.py": A}}
    assert len(download.ignored) == 2
    with pytest.raises(UserError, match="only hw, ps2"), open_download(tmp_path, "other"):
        pass


def test_accents_from_macos_are_recomposed(tmp_path):
    files = {unicodedata.normalize("NFD", "zoë.py"): A, "zoë.ipynb": B, "ben.py": B}
    assert list(files_of(write(files, tmp_path, "zip"))) == ["ben", "zoë"]


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("absent.zip", None, "does not exist"),
        ("class.zip", zip_bytes({"ada.py": A})[:-30], "Download it again"),
        ("class.rar", b"Rar!", "unpack it"),
        ("class.zip", zip_bytes({"notes.txt": A}), "only: notes.txt"),
        ("class.zip", zip_bytes({"submission_metadata.yml": b"[1"}), "from Gradescope again"),
    ],
    ids=range(5),
)
def test_an_unusable_download_names_the_cause(tmp_path, name, data, words):
    if data:
        (tmp_path / name).write_bytes(data)
    with pytest.raises(UserError, match=words):
        read(tmp_path / name)


IDS = st.from_regex(r"[a-z0-9é][a-z0-9_ ,.'()é=<-]{0,8}[0-9é]", fullmatch=True)
NAMES = st.from_regex(r"[A-Z0-9][a-zA-Z0-9_ ()é]{0,12}\.(py|ipynb)", fullmatch=True)


@given(st.sampled_from(FORMATS), st.dictionaries(IDS, NAMES, min_size=2, max_size=4))
def test_any_ids_and_file_names_reach_their_owner(tmp_path_factory, format, names):
    students = {student: {name: student.encode()} for student, name in names.items()}
    wrapped = wrap(format, students, tmp_path_factory.mktemp("class"), "hw")
    assert files_of(wrapped.path) == {wrapped.ids[s]: work for s, work in students.items()}


PIECES = ["ada", "_", "/", "../", "_41_90_", "_5_assignsubmission_file", "LATE", "submitted/"]
PIECES += ["_attempt_2026-03-01-15-30-10", "hw", ".", "é", " ", "\\", "\n", "/timestamp.txt/"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), max_size=6))
def test_no_script_is_dropped_silently(tmp_path_factory, prefixes):
    files = {f"{p}f{i}.py": b"x = %d" % i for i, p in enumerate(prefixes) if "._" not in p}
    path = write({**files, "zed.py": A}, tmp_path_factory.mktemp("class"), "zip")
    try:
        with open_download(path, "hw") as download:
            loaded = [submission.load() for submission in download.submissions]
    except UserError:
        reject()  # a refusal of the whole download is not silent
    kept = {data for contents in loaded for data in contents.files.values()}
    told = download.ignored or any(contents.status for contents in loaded)
    assert told or kept == {A, *files.values()}
