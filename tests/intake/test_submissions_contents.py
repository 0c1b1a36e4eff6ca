import gzip
import io
import os
import random
import stat
import struct
import tarfile
import zipfile
import zlib

import pytest
from downloads import CONTAINERS, packed, tar_bytes, write, zip_bytes
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import UserError
from autograder.handed_in.packing import MANIFEST, checksum
from autograder.intake import archives, limits, open_download
from autograder.intake.listing import ListedFile
from autograder.intake.unpack import load
from autograder.result import Status

A = b"a = 1\n" * 20
B = b"b = 2\n"


def read(path):
    with open_download(path, "hw") as download:
        return {s.student: s.load() for s in download.submissions}


def handed_in(files):
    return load(
        [ListedFile(p, len(data), lambda data=data: data) for p, data in files.items()], "hw"
    )


def edited_zip(files, target, **fields):
    """A zip whose index tells a lie about one entry."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
        for name, value in fields.items():
            setattr(archive.getinfo(target), name, value)
    return buffer.getvalue()


def tar_header(**fields):
    info = tarfile.TarInfo("hw.py")
    for name, value in fields.items():
        setattr(info, name, value)
    return gzip.compress(info.tobuf() + bytes(1024))


def nested(depth):
    return zip_bytes({"in.zip": nested(depth - 1)} if depth > 1 else {"hw.py": A})


HW = {"hw.py": A}
BAD = {
    "dots": (zip_bytes({**HW, "../evil.py": B}), Status.REFUSED, "out of the archive"),
    "backslashes": (zip_bytes({**HW, "..\\evil.py": B}), Status.REFUSED, "out of the archive"),
    "absolute": (zip_bytes({**HW, "/tmp/evil.py": B}), Status.REFUSED, "absolute"),
    "drive": (tar_bytes({**HW, "C:\\evil.py": B}), Status.REFUSED, "absolute"),
    "zip link": (edited_zip(HW, "hw.py", external_attr=stat.S_IFLNK << 16), Status.REFUSED, "link"),
    "tar link": (tar_header(type=tarfile.SYMTYPE, linkname="../ben.py"), Status.REFUSED, "link"),
    "hard link": (tar_header(type=tarfile.LNKTYPE, linkname="ben.py"), Status.REFUSED, "link"),
    "big file": (edited_zip(HW, "hw.py", file_size=101 * limits.MB), Status.REFUSED, "100 MB"),
    "much code": (edited_zip(HW, "hw.py", file_size=301 * limits.MB), Status.REFUSED, "300 MB"),
    "zip bomb": (edited_zip({**HW, "0": B}, "0", file_size=2**31), Status.REFUSED, "1,000 MB"),
    "tar bomb": (tar_header(size=2**32), Status.REFUSED, "1,000 MB"),
    "header bomb": (tar_header(type=tarfile.XHDTYPE, size=2**32), Status.CORRUPT, "damaged"),
    "many files": (zip_bytes(dict.fromkeys(map(str, range(5001)), b"")), Status.REFUSED, "5,000"),
    "long index": (b"PK\x01\x02" * 100_001 + zip_bytes(HW), Status.REFUSED, "100,000"),
    "deep": (nested(limits.NESTING + 1), Status.REFUSED, "nested"),
    "understated": (edited_zip(HW, "hw.py", file_size=3), Status.CORRUPT, "damaged"),
    "password": (edited_zip(HW, "hw.py", flag_bits=1), Status.CORRUPT, "password"),
    "bzip2": (edited_zip(HW, "hw.py", compress_type=12), Status.CORRUPT, "unusual method"),
    "wrong crc": (edited_zip(HW, "hw.py", CRC=1), Status.CORRUPT, "damaged"),
    "wrong gzip crc": (tar_bytes(HW)[:-8] + bytes(8), Status.CORRUPT, "damaged"),
    "cut short": (zip_bytes(HW)[:40], Status.CORRUPT, "cut short"),
    "no bytes": (b"", Status.CORRUPT, "cut short"),
    "empty zip": (zip_bytes({}), Status.EMPTY, "No file"),
    "blank script": (zip_bytes({"hw.py": b" \n"}), Status.EMPTY, "nothing in"),
    "other work": (zip_bytes(packed(HW, "ps2")), Status.WRONG_ASSIGNMENT, "'ps2'"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_archive_costs_that_student_alone(tmp_path, case):
    data, status, words = BAD[case]
    path = write({"ada.zip": data, "ben.py": B}, tmp_path, "zip")
    loaded = read(path)
    assert (loaded["ada"].status, loaded["ada"].files) == (status, {})
    assert words in loaded["ada"].reason
    assert loaded["ben"].files == {"ben.py": B}
    assert list(tmp_path.iterdir()) == [path]


def test_bad_entries_in_the_download_itself(tmp_path):
    files = {"ada/../../x.py": A, "ada/hw.py": A, "ben/hw.py": B, "cy/hw.py": A, "/x.py": A}
    path = tmp_path / "class.zip"
    path.write_bytes(edited_zip({**files, "../y.py": A}, "cy/hw.py", flag_bits=1))
    with open_download(path, "hw") as download:
        statuses = {s.student: s.load().status for s in download.submissions}
    assert statuses == {"ada": Status.REFUSED, "ben": None, "cy": Status.CORRUPT}
    assert [line.split(":")[0] for line in download.ignored] == ["../y.py", "/x.py"]


def test_links_and_pipes_in_a_folder_are_never_opened(tmp_path):
    root = write({"ben/hw.py": B, "cy/hw.py": A, "ada/util.py": A, "eve/hw.py": A}, tmp_path)
    (root / "ada/hw.py").symlink_to("../ben/hw.py")
    (root / "cy/data").symlink_to(root / "ben")
    (root / "di").symlink_to("ben")
    os.mkfifo(root / "eve/pipe.py")
    loaded = read(root)
    assert [s for s, c in loaded.items() if c.status is Status.REFUSED] == ["ada", "di", "eve"]
    assert (loaded["cy"].files, "data" in loaded["cy"].notes[0]) == (HW, True)


@pytest.mark.parametrize("container", CONTAINERS)
def test_litter_is_not_read_and_trips_no_limit(tmp_path, container, monkeypatch):
    monkeypatch.setattr("autograder.intake.unpack.FILES", 1)
    litter = [".git/x.py", "my env/pyvenv.cfg", "my env/bin/x.py", ".venv/x.py", "._hw.py"]
    litter += [".ipynb_checkpoints/hw-checkpoint.ipynb", "__MACOSX/hw.py", "_lt/spec.py"]
    files = {f"{who}/{path}": B for who in ("ada", "ben") for path in litter}
    loaded = read(write({**files, "ada/hw.py": A}, tmp_path, container))
    assert (loaded["ada"].files, loaded["ada"].notes) == (HW, ())
    assert loaded["ben"].status is Status.EMPTY


def test_a_link_inside_a_zipped_environment_is_litter():
    data = edited_zip({**HW, "venv/python": B}, "venv/python", external_attr=stat.S_IFLNK << 16)
    assert handed_in({"work.zip": data}).files == HW


def test_real_use_is_within_the_limits():
    notebook = b"x" * (30 * limits.MB)
    assert handed_in({"w.tgz": tar_bytes({"hw.ipynb": notebook})}).files == {"hw.ipynb": notebook}
    assert handed_in({"w.zip": nested(limits.NESTING)}).files == HW


def test_a_damaged_extra_is_flagged_and_the_rest_is_graded():
    contents = handed_in({**HW, "data.zip": b"PK"})
    assert (contents.files, contents.status) == (HW, None)
    assert "data.zip" in contents.flags[0]


def test_two_files_of_one_name_are_both_kept():
    assert sorted(handed_in({"hw.py": A, "hw.py.txt": B}).files.values()) == [A, B]


def test_a_packed_zip_gives_its_main_file_and_checksum():
    files = {"mine.py": A, "util.py": B}
    contents = handed_in({"x/w.zip": zip_bytes(packed(files, "hw")), "copy.py": A})
    assert (contents.files, contents.main, contents.checksum) == (files, "mine.py", checksum(files))


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({**packed({"hw.py": B}, "hw"), **HW}, "changed after"),
        (packed(HW, "hw", version=2), "a newer ltgrade"),
        (packed(HW, "hw", main=7), "unreadable"),
        ({**HW, MANIFEST: b"[" * 100_000}, "unreadable"),
    ],
    ids=range(4),
)
def test_a_pack_that_cannot_be_verified_is_graded_and_flagged(files, words):
    contents = handed_in(files)
    assert (contents.files, contents.checksum, contents.status) == (HW, "", None)
    assert words in contents.flags[0]


def test_last_weeks_zip_beside_this_weeks_is_left_out():
    zips = {"old.zip": packed({"ps1.py": B}, "ps1"), "new.zip": packed(HW, "hw")}
    contents = handed_in({name: zip_bytes(files) for name, files in zips.items()})
    assert (contents.files, contents.checksum) == (HW, checksum(HW))
    assert "old.zip" in contents.notes[0]


@pytest.mark.parametrize(
    ("raw", "extra"),
    [
        ("zoë.py".encode(), b""),
        ("zoë.py".encode("cp437"), b""),
        (b"zo_.py", struct.pack("<HHBI", 0x7075, 12, 1, zlib.crc32(b"zo_.py")) + "zoë.py".encode()),
    ],
)
def test_names_in_zips_that_do_not_declare_utf8(raw, extra):
    blank = "#" * len(raw)
    data = edited_zip({blank: A}, blank, extra=extra).replace(blank.encode(), raw)
    assert handed_in({"w.zip": data}).files == {"zoë.py": A}


def test_a_big_tar_is_read_in_any_order_without_starting_again():
    generator = random.Random(0)
    files = {f"{i}.py": generator.randbytes(20_000) for i in range(100)}

    class Counting(io.BytesIO):
        total = 0

        def read(self, size=-1):
            self.total += size
            return super().read(size)

    plain = gzip.decompress(tar_bytes(files))
    source = Counting(gzip.compress(plain[:999_999]) + gzip.compress(plain[999_999:]))
    entries = archives.list_archive(source, "class.tgz")
    generator.shuffle(entries)
    assert {entry.path: entry.read() for entry in entries} == files
    assert source.total < 5 * len(plain)


EDITS = st.lists(st.tuples(st.integers(0, 1000), st.integers(0, 255)), min_size=1, max_size=4)


@pytest.mark.parametrize("pack", [zip_bytes, tar_bytes])
@given(edits=EDITS, cut=st.integers(0, 3))
def test_a_mangled_archive_never_crashes_and_never_yields_mangled_code(pack, edits, cut):
    data = bytearray(pack({"hw.py": A, "d/util.py": B}))
    for position, byte in edits:
        data[position % len(data)] = byte
    contents = handed_in({"w.zip": bytes(data[: len(data) - cut * 5])})
    assert bool(contents.files) != bool(contents.status and contents.reason)
    assert set(contents.files.values()) <= {A, B}


PDF = b"%PDF-1.4"
LOCKED = edited_zip({**HW, "a.pdf": PDF}, "hw.py", flag_bits=1)
ATTACHED = {
    "beside the code": ({"w/hw.py": A, "w/fig/a.png": B}, {"fig/a.png": B}),
    "outside its folder": ({"w.zip": zip_bytes(HW), "a.pdf": PDF}, {"a.pdf": PDF}),
    "of one name": ({"w/hw.py": A, "w/a.pdf": B, "a.pdf": PDF}, {"a.pdf": B, "a (2).pdf": PDF}),
    "with no code": ({"w.zip": zip_bytes({"a.pdf": PDF})}, {"a.pdf": PDF}),
    "an unreadable archive": ({"w.zip": b"PK"}, {"w.zip": b"PK"}),
    "an archive with a password": ({"w.zip": LOCKED}, {"a.pdf": PDF, "w.zip": LOCKED}),
    "another assignment": ({"w.zip": zip_bytes(packed(HW, "ps2"))}, HW),
    "packaging": ({"w.zip": zip_bytes({**packed(HW, "hw"), ".DS_Store": B, ".OTTER_LOG": B})}, {}),
}


@pytest.mark.parametrize("case", ATTACHED)
def test_every_file_that_is_not_graded_is_kept(case):
    files, attachments = ATTACHED[case]
    assert handed_in(files).attachments == attachments


def test_an_attachment_too_large_to_keep_is_flagged_and_costs_nothing():
    data = edited_zip({**HW, "a.csv": B, "b.pdf": PDF}, "a.csv", file_size=900 * limits.MB)
    work = handed_in({"w.zip": data})
    assert (work.files, work.attachments) == (HW, {"b.pdf": PDF})
    assert "Too large to keep" in work.flags[0] and "a.csv" in work.flags[0]


def test_an_unreadable_attachment_is_flagged_and_costs_nothing(tmp_path):
    files = {"ada/hw.py": A, "ada/a.pdf": PDF, "ben/hw.py": B}
    (tmp_path / "class.zip").write_bytes(edited_zip(files, "ada/a.pdf", CRC=1))
    work = read(tmp_path / "class.zip")["ada"]
    assert (work.files, work.flags) == (HW, ("Unreadable, and so not kept: a.pdf.",))


# Each file takes a header and a block of data, of 512 bytes each.
@pytest.mark.parametrize("length", [600, 1024, 1100, 1536, 2048])
@pytest.mark.parametrize("compress", [bytes, gzip.compress])
def test_a_tar_that_is_cut_short_is_refused(tmp_path, length, compress):
    whole = gzip.decompress(tar_bytes({"ada.py": A, "ben.py": B, "cy.py": B}))
    (tmp_path / "class.tar").write_bytes(compress(whole[:length]))
    with pytest.raises(UserError, match="cut short"):
        read(tmp_path / "class.tar")
