"""The reader refuses nothing good, though its child can open no file, and it keeps its limits."""

# ruff: noqa: RUF001 (some texts are in other alphabets)

import bz2
import gzip
import io
import lzma
import os
import sys

import pytest
from browser import opened
from downloads import tar_bytes, zip_bytes
from office import AREA, MINICOURSE
from PIL import Image
from serving import photograph, with_answer

from autograder.course import find_course
from autograder.reading import reader
from autograder.reading.records import Handout
from autograder.reading.spool import pieces
from autograder.spec import Question
from autograder.typesetting.markdown import markdown

HANDOUT = Handout(
    spec=find_course(MINICOURSE).assignment("mini").spec,
    questions=[Question("why", "Why it works", 3)],
    former_names=[],
    notebooks=[],
    modules=[],
)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux confines the reader.")


def answer_in(files):
    """The HTML and the damage of the only part of the answer in an upload."""
    with reader.found_upload(list(files.items()), [], HANDOUT) as found:
        [part] = found.answers["why"]
        return b"".join(pieces(part.html or b"")).decode(), part.damage


WORK = {"hw/mini.py": with_answer(AREA, "Found."), "hw/déjà.csv": b"1"}
TAR = gzip.decompress(tar_bytes(WORK))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("work.zip", zip_bytes(WORK)),
        ("nested.zip", zip_bytes({"work.tgz": tar_bytes(WORK)})),
        ("work.tar", TAR),
        ("bzip2.tar", bz2.compress(TAR)),
        ("xz.tar", lzma.compress(TAR)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_is_read(name, content):
    assert "Found." in answer_in({name: content})[0]


@pytest.mark.full
def test_a_tar_too_large_for_its_usual_buffer_is_read():
    assert "Found." in answer_in({"work.tgz": tar_bytes(WORK | {"a.bin": bytes(20_000_000)})})[0]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-16", "L'espérance est linéaire."),
        ("cp1252", "L'espérance est linéaire, même sans indépendance."),
        ("cp1250", "Střední hodnota je lineární, což stačí k důkazu."),
        ("cp1251", "Ожидание всегда линейно."),
        ("cp1253", "Η μέση τιμή είναι γραμμική."),
        ("cp932", "期待値はいつでも線形である。"),
        ("cp949", "기댓값은 언제나 선형입니다."),
        ("gb18030", "因为期望是线性的，所以结论成立。"),
    ],
)
def test_a_text_is_read_in_the_encoding_that_it_was_saved_in(encoding, text):
    assert text in answer_in({"why.txt": text.encode(encoding)})[0]


@pytest.mark.parametrize("end", [b"\r\n", b"\r"])
def test_a_text_may_end_its_lines_in_any_way(end):
    assert answer_in({"why.md": b"One." + end * 2 + b"Two."})[0] == "<p>One.</p>\n<p>Two.</p>\n"


def test_a_heading_may_have_spaces_that_do_not_break():
    script = with_answer(AREA, "Found.").replace(b" Your answer", "\xa0Your\xa0answer".encode())
    assert "Found." in answer_in({"mini.py": script})[0]


@pytest.mark.parametrize("encoding", ["latin-1", "shift_jis", "gbk", "euc-kr", "koi8-r", "big5"])
def test_a_script_may_declare_its_encoding(encoding):
    script = f"# coding: {encoding}\n".encode() + with_answer(AREA, "Found.")
    assert "Found." in answer_in({"mini.py": script})[0]


@pytest.mark.parametrize(
    "text",
    [
        "[a](https://bücher.example/ä?q=%E2) <me@example.edu> [b][1]\n\n[1]: <x y> 'T'",
        "&alpha; &le; &#x3b2; &nosuch; <b>bold</b> ~~gone~~\n\n| a | b |\n|---|--:|\n| 1 | $x$ |",
        r"$\mathbb{E}\mathcal{F}\hat\theta \xrightarrow{d} \color{red}{\binom nk} \text{\'e}$",
        "\\begin{align*}a &= \\begin{cases}1 & x \\\\ 0\\end{cases}\\end{align*}\n\n\\[\\sum_i\\]",
        " ".join(f"$\\frac{{x_{{{n}}}}}{{\\sqrt n}}$" for n in range(200)),
    ],
    ids=["links", "entities", "symbols", "environments", "many formulas"],
)
def test_markdown_is_rendered_as_it_is_outside_the_reader(text):
    assert answer_in({"why.md": text.encode()})[0] == markdown(text)


def test_code_that_makes_python_look_things_up_is_read():
    code = 'café = "\\N{GREEK SMALL LETTER PI}\\d"\n%time x = 1\nprint "old"\n'.encode()
    assert "Found." in answer_in({"mini.py": with_answer(AREA + code, "Found.")})[0]


def saved(format, size=(640, 480), **options):
    Image.effect_noise(size, 40).convert("RGB").save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def from_a_phone(size=(640, 480), **options):
    """It is turned by a tag, as a phone held upright saves it."""
    tags = Image.Exif()
    tags[0x0112] = 6
    return saved(options.pop("format", "JPEG"), size, exif=tags, **options)


def plotted(format):
    from matplotlib.figure import Figure

    figure = Figure()
    figure.subplots().plot([1, 3, 2])
    figure.savefig(file := io.BytesIO(), format=format)
    return file.getvalue()


def printed():
    with opened() as page:
        page.set_content("<h1>Proof</h1>" + "<p>It is linear.</p>" * 200)
        return page.pdf()


def slow(*values, id):
    return pytest.param(*values, id=id, marks=pytest.mark.full)


@pytest.mark.parametrize(
    ("name", "make"),
    [
        pytest.param("why.JPG", lambda: from_a_phone(progressive=True), id="progressive"),
        pytest.param("why.jpg", lambda: from_a_phone() + b"ftypmp42" * 99, id="with a film"),
        pytest.param("why.jpg", lambda: saved("PNG"), id="misnamed"),
        pytest.param("why.webp", lambda: saved("WEBP"), id="webp"),
        pytest.param("why.gif", lambda: saved("GIF", (90, 90)), id="gif"),
        pytest.param("why.pdf", lambda: saved("PDF"), id="scan"),
        pytest.param("why.docx", lambda: zip_bytes({"word/document.xml": b"<a/>"}), id="word"),
        pytest.param(
            "why.jpg",
            lambda: from_a_phone(
                format="MPO", save_all=True, append_images=[Image.new("L", (9, 9))]
            ),
            id="with a depth map",
        ),
        slow("why.jpeg", lambda: from_a_phone((4032, 3024)), id="12 megapixels"),
        slow("why.png", lambda: plotted("png"), id="matplotlib's PNG"),
        slow("why.pdf", lambda: plotted("pdf"), id="matplotlib's PDF"),
        slow("why.pdf", printed, id="Chromium's PDF"),
    ],
)
def test_a_whole_document_is_told_from_one_that_is_cut(name, make):
    whole = make()
    assert answer_in({name: whole})[1] == ""
    for share in (0.01, 0.5, 0.95):
        assert "damaged" in answer_in({name: whole[: int(len(whole) * share) + 1]})[1]


def reader_that(monkeypatch, setting):
    """Have the next requests served by a reader in which the statements `setting` have run."""
    program = f"import autograder.reading.process as process\n{setting}\nprocess.main()"
    monkeypatch.setattr(reader.launch, "command", lambda module: [sys.executable, "-c", program])
    monkeypatch.setattr(reader, "_idle", [])


@pytest.fixture
def own_readers(monkeypatch):
    yield lambda setting: reader_that(monkeypatch, setting)
    reader._end_all()


# It stands in for a parser that a file has taken over.
PROBE = """
import os, socket
def probe(code):
    folder = code["folder"].decode()
    attempts = {
        "read": lambda: open(folder + "/secret").read(),
        "write": lambda: open(folder + "/new", "w").close(),
        "remove": lambda: os.remove(folder + "/other"),
        "socket": lambda: socket.socket().close(),
        "fork": lambda: os.fork() or os._exit(0),
        "signal": lambda: os.kill(os.getppid(), 0),
    }
    done = []
    for name, attempt in attempts.items():
        try:
            attempt()
            done.append(name)
        except PermissionError:
            pass
    return done
process._ACTIONS["listing"] = probe
"""


@on_linux
@pytest.mark.full
@pytest.mark.parametrize(
    ("setting", "done"),
    [
        ("", []),
        (
            "process._confine = lambda *_: None",
            ["read", "write", "remove", "socket", "fork", "signal"],
        ),
    ],
    ids=["confined", "control"],
)
def test_the_readers_child_can_reach_nothing(own_readers, tmp_path, setting, done):
    for name in ("secret", "other"):
        (tmp_path / name).touch()
    own_readers(PROBE + setting)
    assert reader.found_listing({"folder": os.fsencode(tmp_path)}) == done


@on_linux
@pytest.mark.full
def test_a_file_that_needs_too_much_memory_is_refused_and_the_next_is_read(own_readers):
    own_readers("process._MEMORY = 30_000_000")
    with pytest.raises(reader.Unread, match="too large or too tangled"):
        answer_in({"work.zip": zip_bytes({"mini.py": b"#" * 60_000_000})})
    assert "Found." in answer_in({"work.zip": zip_bytes(WORK)})[0]


@pytest.mark.full
def test_a_reader_that_takes_too_long_is_ended(own_readers, monkeypatch):
    own_readers("import time\nprocess._ACTIONS['upload'] = lambda **_: time.sleep(60)")
    assert reader.found_listing({}) == []
    monkeypatch.setattr(reader, "_SECONDS", 0.2)
    with pytest.raises(reader.Unread, match="too large or too tangled"):
        answer_in({"why.jpg": photograph()})
    assert reader._idle == []
