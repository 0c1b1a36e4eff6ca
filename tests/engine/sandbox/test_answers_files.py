"""Answers read the data and their own files, and write files of their own."""

import io
from dataclasses import replace

import numpy as np
import pytest
from rig import CONFINED, bundle, script

from autograder.bundle import Bundle
from autograder.engine.confinement.isolation import PLAIN, Isolation
from autograder.engine.workers.worker import Worker

TESTS = """
@exercise("f", points=1)
def test_f(student, check, data, hidden_data):
    assert (hidden_data / "labels.txt").read_text() == "7"
    check.equal(student.f(data / "a.csv", str(hidden_data.resolve())), 7)
"""
IMPORTS = """import csv, glob, gzip, io, json, os, pickle, posix, shutil, sqlite3, tempfile, zipfile
from pathlib import Path
import numpy as np, pandas as pd, scipy.io
SQL = '''pragma journal_mode = wal; pragma temp.cache_size = 1; create table t (x); vacuum;
    create temp table big as select zeroblob(3000000); insert into t values (7)'''
"""


def with_data():
    plain = bundle(TESTS, {"f": 1})
    array = io.BytesIO()
    np.save(array, [3, 4])
    files = {"data/a.csv": b"3,4\n", "data/more/b.npy": array.getvalue()}
    tests = plain.tests | files | {"hidden_data/labels.txt": b"7"}
    packages = (*plain.spec.packages, "pandas")
    return replace(plain, tests=tests, spec=replace(plain.spec, packages=packages))


@pytest.fixture(scope="module", params=[*CONFINED, PLAIN])
def worker(request):
    with Worker(with_data(), Isolation(request.param)) as started:
        yield started


def run(worker, body, top="", **data):
    work = script(f"{IMPORTS}{top}\ndef f(path, hidden):\n    {body}\n")
    return worker.grade(replace(work, data=data)).result.exercises[0].tests[0]


RIGHT = [
    "return np.loadtxt('data/a.csv', delimiter=',').sum()",
    "return np.genfromtxt('./data/../data/a.csv', delimiter=',').sum()",
    "return pd.read_csv(path, header=None).to_numpy().sum()",
    "return sum(map(int, next(csv.reader(path.open(newline='')))))",
    "return np.load(Path(__file__).resolve().parent / 'data/more/b.npy').sum()",
    "return np.load(os.path.join(os.getcwd(), 'data', 'more', 'b.npy')).sum()",
    r"return np.load('data\\more\\b.npy').sum()",
    r"return np.load(r'C:\Users\ada\hw\data\more\b.npy').sum()",
    "return np.load('/home/ada/hw/data/more/b.npy').sum()",
    "return np.load(glob.glob('**/*.npy', recursive=True)[0]).sum()",
    "return np.load(next(Path('data').rglob('*.npy'))).sum()",
    "return 7 * ({*os.listdir('data')} == {'a.csv', 'more'} and not os.path.exists('data/b.npy'))",
    "return os.path.getsize('data/a.csv') + sum(len(d + f) for _, d, f in os.walk('data'))",
    "os.chdir('data'); return np.load('more/b.npy').sum()",
    "np.savetxt('out/x.txt', [3, 4]); return np.loadtxt('out/x.txt').sum()",
    "np.savez_compressed('x', a=7); return np.load('x.npz')['a']",
    "pd.Series([7]).to_pickle('x.gz'); return pd.read_pickle('x.gz')[0]",
    "scipy.io.savemat('x.mat', {'a': 7}); return scipy.io.loadmat('x.mat')['a'][0, 0]",
    "[print(n, file=open('log', 'a')) for n in (3, 4)]; return sum(map(int, open('log')))",
    "Path('p').write_text('7'); os.replace('p', 'q'); return json.load(open('q'))",
    "shutil.copyfile(path, 'c'); os.remove(path); return 7 * (os.listdir('data') == ['more'])",
    "with tempfile.TemporaryDirectory() as d: np.save(d + '/x', 7); return np.load(d + '/x.npy')",
    "with tempfile.NamedTemporaryFile('w+') as t: t.write('7'); t.seek(0); return int(t.read())",
    "Path('done').touch(); Path('done').touch(); return 7 * Path('done').exists()",
    "np.array([3.0, 4]).tofile('a'); return np.fromfile('a').sum()",
    "np.save('m', [3, 4]); return np.load('m.npy', mmap_mode='r+').sum()",
    "m = np.memmap('m', int, 'w+', shape=2); m[:] = 3, 4; m.flush(); return np.fromfile('m', int).sum()",
    "c = sqlite3.connect('a.db'); c.executescript(SQL); return c.execute('select x from t').fetchone()[0]",
    "sqlite3.connect('/tmp/a.db').executescript(SQL); return 7 * os.path.isfile('/tmp/a.db')",
    "fd, name = tempfile.mkstemp(); os.write(fd, b'7'); return int(open(name).read())",
    "shutil.copytree('data', 'd'); shutil.move('d/more', '.'); return np.load('more/b.npy').sum()",
    "np.save('/tmp/x', 7); return np.load('/tmp/x.npy')",
    "os.makedirs('/home/ada/out'); np.save('/home/ada/out/x', 7); return np.load('/home/ada/out/x.npy')",
    "return np.load(Path.home() / 'hw/data/more/b.npy').sum()",
    "print(1, file=open(os.devnull, 'w')); return 7",
    "np.save('huge', np.zeros(10**7)); Path('x').write_text('7'); return int(open('x').read())",
]


@pytest.mark.parametrize("body", RIGHT)
def test_what_works_on_disk_works_here(worker, body):
    test = run(worker, body)
    assert test.outcome == "passed", test


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("open('data/a.csv', 'x')", "FileExistsError: [Errno 17] File exists: 'data/a.csv'"),
        ("os.mkdir('a'); os.mkdir('a')", "FileExistsError: [Errno 17] File exists: 'a'"),
        ("os.mkdir('/tmp/a'); os.mkdir('/tmp/a')", "File exists: '/tmp/a'"),
        ("os.rmdir('data')", "OSError: [Errno 39] Directory not empty: 'data'"),
        ("open(Path('absent').resolve())", "No such file or directory: 'absent'"),
        ("open('/home/ada/absent')", "No such file or directory: '/home/ada/absent'"),
    ],
)
def test_what_python_refuses_is_refused_in_its_words(worker, body, message):
    assert run(worker, f"{body}; return 7").detail.message.endswith(message)


def test_no_level_passes_an_answer_that_needs_a_file_from_elsewhere(worker, tmp_path):
    """A student's own check would otherwise pass work that the grader must fail."""
    (tmp_path / "seven.txt").write_text("7")
    body = f"return int(open('{tmp_path}/seven.txt').read())"
    assert run(worker, body).outcome == "error"
    assert run(worker, body, **{"seven.txt": b"7"}).outcome == "passed"


def test_no_level_changes_a_students_real_files(worker, tmp_path):
    (mine := tmp_path / "mine.txt").write_text("kept")
    assert run(worker, f"open('{mine}', 'w').close(); os.remove('{mine}'); return 7").score == 1
    assert mine.read_text() == "kept"


def test_a_file_that_a_browser_renamed_is_read_under_its_first_name(worker):
    work = script("def f(path, hidden): return int(open('mine.txt').read())")
    result = worker.grade(replace(work, data={"mine (2).txt": b"7"})).result
    assert result.score == 1
    assert result.notes == ("There is no mine.txt, so mine (2).txt was used in its place.",)


def test_a_file_that_the_top_level_wrote_is_there(worker):
    top = "with open('w.json', 'w') as file:\n    json.dump(7, file)"
    assert run(worker, "return json.load(open('w.json'))", top).outcome == "passed"


def test_the_students_files_are_read_but_the_staffs_copy_wins(worker):
    own = {"data/a.csv": b"0,0\n", "mine.txt": b"1"}
    body = "return np.loadtxt(path, delimiter=',').sum() * np.loadtxt('mine.txt')"
    assert run(worker, body, **own).outcome == "passed"
    assert "mine.txt" in run(worker, body).detail.message  # The next student has no such file.


@pytest.mark.parametrize(
    "read",
    [
        "io.FileIO(hidden + '/labels.txt').read()",
        "os.read(posix.open(hidden + '/labels.txt', os.O_RDONLY), 9)",
    ],
)
def test_hidden_data_is_unreadable_even_by_its_real_path(worker, read):
    assert (run(worker, f"return int({read})").outcome == "passed") == (worker.level == PLAIN)


def test_only_the_public_data_is_in_the_childs_folder(worker):
    names = "sorted(name for _, _, names in os.walk('..') for name in names)"
    assert run(worker, f"return 7 * ({names} == ['a.csv', 'b.npy'])").outcome == "passed"


def test_a_public_test_cannot_have_the_hidden_data():
    hidden = with_data()
    tests = {
        path.replace("test_hidden", "test_public"): file for path, file in hidden.tests.items()
    }
    with Worker(replace(hidden, tests=tests)) as worker:
        result = worker.grade(script("def f(path, hidden): return 7")).result
    assert result.status == "grader_fault"
    assert "only a hidden test may read hidden_data" in result.flags[0]


def test_binary_data_survives_an_export(tmp_path):
    (tmp_path / "bundle.json").write_bytes(with_data().to_json())
    assert Bundle.read(tmp_path / "bundle.json") == with_data()
