"""Whose a file is and when it came, in the downloads that make that hard to tell."""

from datetime import datetime, timezone

import pytest
from downloads import BRIGHTSPACE_FORMATS, CONTAINERS, tar_bytes, wrap, write

from autograder.errors import UserError
from autograder.intake import open_download
from autograder.intake.submission import BRIGHTSPACE, CANVAS_ANONYMOUS

A = b"a = 1\n"
B = b"b = 2\n"
MAIN = b"import tools\n"
ADA = "12345-67890 - Ada Quill - "
WHEN = datetime(2026, 3, 1, 15, 30)
UUID = "0b9f6c1e-7a52-4c1d-9e3b-5d2f8a7c4e10"


@pytest.fixture
def read(tmp_path):
    """Give each attempt in a download of these files, with its work."""

    def read(files):
        files = files if isinstance(files, dict) else dict.fromkeys(files, A)
        with open_download(write(files, tmp_path, "zip"), "hw") as download:
            return [(submission, submission.load()) for submission in download.submissions]

    return read


@pytest.mark.parametrize("wrapper", ["", "week 1"])
@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("format", BRIGHTSPACE_FORMATS)
def test_brightspace_gives_a_row_for_each_student(tmp_path, format, container, wrapper):
    students = {"ada": {"hw.py": MAIN, "tools.py": B}, "ben": {"hw.py": A, "lib/x.py": B}}
    wrapped = wrap(format, students, tmp_path, "hw", container=container, wrapper=wrapper)
    with open_download(wrapped.path, "hw") as download:
        found = {(s.lms, s.student, s.submitted_at): s.load().files for s in download.submissions}
    assert found == {(BRIGHTSPACE, wrapped.ids[s], WHEN): work for s, work in students.items()}
    assert (download.kind, download.ignored) == ("Brightspace download", [])


def test_brightspace_attempts_go_by_time_and_not_by_name(read):
    times = ["Mar 1, 2026 1205 AM", "Mar 1, 2026 930 AM", "Mar 1, 2026 1205 PM"]
    found = read([f"{ADA}{time} - hw.py" for time in sorted(times)])
    assert [f"{s.submitted_at:%H:%M}" for s, _ in found] == ["00:05", "09:30", "12:05"]


@pytest.mark.parametrize("joint", [" - ", "/"])
@pytest.mark.parametrize("name", ["Ada Quill - Moss", "Lab - Spring 2026 101"])
def test_brightspace_names_may_hold_its_separator(read, name, joint):
    [(who, work)] = read([f"12345-67890 - {name} - Mar 1, 2026 330 PM{joint}hw - Copy.py"])
    assert (who.name, list(work.files)) == (name, ["hw - Copy.py"])


@pytest.mark.parametrize(
    "time",
    ["March 1, 2026 0330 PM", "1 March, 2026 3_30 PM", "1 maart 2026 1530", "1 mars 2026 15 h 30"],
)
def test_brightspace_times_in_other_settings(read, time):
    assert read([f"{ADA}{time}/hw.py"])[0][0].submitted_at == WHEN


def test_brightspace_attempts_in_an_unknown_order_are_refused(read):
    with pytest.raises(UserError, match="which attempt came last"):
        read([f"{ADA}1 maalis 2026 1530/hw.py", f"{ADA}2 helmi 2026 1530/hw.py"])


@pytest.mark.parametrize(
    ("later", "missing"),
    [
        ({"hw.py": MAIN}, "tools.py"),
        ({"tools.py": A}, "hw.py"),
        ({"v2.py": MAIN, "tools.py": A}, ""),
    ],
)
def test_an_attempt_that_holds_only_a_part_of_the_work_is_flagged(read, later, missing):
    files = {f"{ADA}Mar 1, 2026 330 PM/{p}": b for p, b in {"hw.py": MAIN, "tools.py": B}.items()}
    files |= {f"{ADA}Mar 1, 2026 331 PM/{path}": data for path, data in later.items()}
    flag = f"This attempt seems to need {missing}, which only an earlier one has."
    assert read(files)[1][1].flags == ((flag,) if missing else ())


@pytest.mark.parametrize(
    ("files", "graded"),
    [
        ({"hw.tar-1.gz": tar_bytes({"hw.py": A})}, ["hw.py"]),
        ({f"hw.tar-{UUID}.gz": tar_bytes({"hw.py": A})}, ["hw.py"]),
        ({"hw.ipynb-2.json": A}, ["hw.ipynb"]),
        ({"hw.py": MAIN, f"tools-{UUID}.py": B}, ["hw.py", "tools.py"]),
        ({"hw.py": MAIN, "tools-1.py.txt": B}, ["hw.py", "tools.py"]),
    ],
)
def test_a_file_that_canvas_renamed_is_found(read, files, graded):
    named = {f"quillada_4101_9000{i}_{path}": files[path] for i, path in enumerate(files)}
    assert list(read(named)[0][1].files) == graded


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["team_1_4101_90001_hw.py"], ["4101"]),
        (["team_1_4101_90001_hw.py", "team_12_4102_90002_hw.py"], ["4101", "4102"]),
        (["team_1_LATE_4101_90001_hw.py", "team_2_4102_text.html"], ["4101", "4102"]),
        (["lab_2026_4101_90001_hw.py", "owls_4102_90002_hw.py"], ["4101", "4102"]),
        (["lab_2026_4101_90001_hw.py", "lab_2026_4101_90002_a.pdf"], ["4101"]),
        (["quillada_4101_90001_20261234_hw.py"], ["4101"]),
        (["quillada_4101_90001_1_hw.py"], ["4101"]),
        (["quillada_41_901_20261234_hw.py", "mossben_42_902_hw.py"], ["41", "42"]),
    ],
)
def test_a_number_beside_canvas_ids_is_not_taken_for_one(read, names, students):
    assert [who.student for who, _ in read(names)] == students


def test_an_anonymous_canvas_code_is_no_canvas_id(read):
    assert read(["anon_4xY9z_90020_hw.py"])[0][0].lms == CANVAS_ANONYMOUS


@pytest.mark.parametrize("joint", ["/", "_"])
def test_moodle_groups_keep_their_names(read, joint):
    groups = ["Team A_12", "Default group"]
    found = read([f"{group}_assignsubmission_file{joint}hw.py" for group in groups])
    assert [(s.student, s.name) for s, _ in found] == [("12", "Team A"), ("Default group",) * 2]


@pytest.mark.parametrize(
    ("word", "count"),
    [("Participant", 1), ("Teilnehmerin", 1), ("參與者", 2), ("Người tham gia", 4)],
)
def test_blind_marking_in_moodle_gives_no_names(read, word, count):
    found = read([f"{word}_{number}_assignsubmission_file/hw.py" for number in range(count)])
    assert [who.name for who, _ in found] == [""] * count


@pytest.mark.parametrize(
    ("zone", "hour"),
    [("CET", 14), ("CEST", 13), ("America/New_York", 20), ("+0100", 14), ("UTC", 15), ("", 15)],
)
def test_nbgrader_timestamps_name_their_zone(read, zone, hour):
    stamp = f"2026-03-01 15:30:00.123456 {zone}\n".encode()
    [(who, _)] = read({"submitted/ada/hw/hw.py": A, "submitted/ada/hw/timestamp.txt": stamp})
    assert who.submitted_at == datetime(2026, 3, 1, hour, 30, 0, 123456, timezone.utc)


def test_an_unreadable_nbgrader_timestamp_is_listed(tmp_path):
    files = {"submitted/ada/hw/hw.py": A, "submitted/ada/hw/timestamp.txt": b"2026-03-01 1:00 XYZ"}
    with open_download(write(files, tmp_path), "hw") as download:
        assert download.ignored == ["ada/hw/timestamp.txt: holds no time that can be read"]
