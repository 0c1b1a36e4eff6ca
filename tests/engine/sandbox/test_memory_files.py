"""Answers read the data and their own files, and write scratch files, in memory."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rig import CONFINED, bundle, script

from autograder.bundle import Bundle
from autograder.engine.child.memory_files import MemoryFiles
from autograder.engine.confinement.isolation import PLAIN, Isolation
from autograder.engine.workers.worker import Worker

TESTS = """
@exercise("f", points=1)
def test_f(student, check, data, hidden_data):
    assert (hidden_data / "labels.txt").read_text() == "7"
    check.equal(student.f(data / "a.csv", str(hidden_data.resolve())), 7)
"""
IMPORTS = """import csv, glob, gzip, io, json, os, pickle, shutil, tempfile, zipfile
from pathlib import Path
import numpy as np, pandas as pd, scipy.io
"""


def with_data():
    plain, array = bundle(TESTS, {"f": 1}), io.BytesIO()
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
    "return 7 * (os.listdir('data') == ['a.csv', 'more'] and not os.path.exists('data/b.npy'))",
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
    "np.save('huge', np.zeros(10**7)); Path('x').write_text('7'); return int(open('x').read())",
]


@pytest.mark.parametrize("body", RIGHT)
def test_what_works_on_disk_works_here(worker, body):
    test = run(worker, body)
    assert test.outcome == "passed", test


def test_a_file_that_the_top_level_wrote_is_there(worker):
    top = "with open('w.json', 'w') as file:\n    json.dump(7, file)"
    assert run(worker, "return json.load(open('w.json'))", top).outcome == "passed"


def test_the_students_files_are_read_but_the_staffs_copy_wins(worker):
    own = {"data/a.csv": b"0,0\n", "mine.txt": b"1"}
    body = "return np.loadtxt(path, delimiter=',').sum() * np.loadtxt('mine.txt')"
    assert run(worker, body, **own).outcome == "passed"
    assert "mine.txt" in run(worker, body).detail.message  # The next student has no such file.


def test_reading_back_past_the_quota_says_so(worker):
    test = run(worker, "np.save('huge', np.zeros(10**7)); return np.load('huge.npy')")
    assert "Only 64 MB of what an answer writes can be read back" in test.detail.message


@pytest.mark.parametrize(
    "read",
    [
        "open(hidden + '/labels.txt').read()",
        "os.read(os.open(hidden + '/labels.txt', os.O_RDONLY), 9)",
    ],
)
def test_hidden_data_is_unreadable_even_by_its_real_path(worker, read):
    assert (run(worker, f"return int({read})").outcome == "passed") == (worker.level == PLAIN)


@pytest.mark.parametrize(
    ("path", "works"), [("data/a.csv", True), ("hidden_data/labels.txt", False)]
)
def test_the_grader_serves_only_the_public_data(worker, path, works):
    ask = f"return 7 * bool(open.__self__._fetch({path!r}))"
    assert (run(worker, ask).outcome == "passed") == works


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


_STEPS = st.one_of(
    st.tuples(st.just("write"), st.binary(max_size=9)),
    st.tuples(st.sampled_from(["read", "seek", "truncate"]), st.integers(0, 20)),
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["w+b", "r+b", "wb", "ab"]), st.lists(_STEPS))))
def test_a_file_in_memory_behaves_as_one_on_disk(tmp_path_factory, uses):
    def play(opener, path):
        seen = []
        for mode, steps in [("wb", []), *uses]:
            with opener(path, mode) as file:
                for name, argument in steps:
                    if name != "read" or "+" in mode:
                        seen.append(getattr(file, name)(argument))
            with opener(path, "rb") as file:
                seen.append(file.read())
        return seen

    on_disk = tmp_path_factory.getbasetemp() / "on-disk"
    assert play(MemoryFiles().open, "file") == play(Path.open, on_disk)
