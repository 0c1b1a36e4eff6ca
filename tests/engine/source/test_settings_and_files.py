"""Right under plain Python means full points, on programs that change settings and use files.

Each generated program is run by a plain Python process in a real folder. Whatever its answers
return there is what the grader's tests then ask for.
"""

import ast
import itertools
import json
import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from plans import Judge
from rig import CONFINED_IN_FULL

from autograder.engine.confinement.isolation import PLAIN

PRELUDE = """
import calendar, csv, decimal, glob, gzip, json, logging, os, pickle, shelve, shutil, socket
import sqlite3, string, sys, tarfile, tempfile, time, warnings, zipfile
from pathlib import Path
import matplotlib, matplotlib.pyplot as plt, numpy as np, scipy.special

def outcome(action):
    try:
        return repr(action())
    except Exception as error:
        return type(error).__name__

def in_database(sql):
    with sqlite3.connect("notes.db") as connection:
        return connection.execute(sql).fetchall()
"""

# Each statement, with an expression whose value it changes. Neither names the other's variables.
SETTINGS = {
    "plt.rcParams.update({{'hist.bins': {n}}})": "plt.rcParams['hist.bins']",
    "plt.rc('lines', linewidth={n})": "matplotlib.rcParams['lines.linewidth']",
    "plt.style.use('ggplot')": "plt.rcParams['axes.grid']",
    "np.set_printoptions(precision={n})": "f'{np.array([1 / 3])}'",
    "np.seterr(divide='raise')": "np.float64(1) / 0",
    "np.setbufsize({n} * 1024)": "np.getbufsize()",
    "scipy.special.seterr(singular='raise')": "scipy.special.gammaln(0)",
    "decimal.getcontext().prec = {n}": "decimal.Decimal(1) / 3",
    "sys.setrecursionlimit({n} * 1000)": "sys.getrecursionlimit()",
    "warnings.simplefilter('error', UserWarning)": "warnings.warn('x')",
    "csv.register_dialect('mine', delimiter=str({n}))": "csv.get_dialect('mine').delimiter",
    "csv.field_size_limit({n})": "csv.field_size_limit()",
    "calendar.setfirstweekday({n} % 7)": "calendar.weekheader(2)",
    "logging.disable({n})": "logging.root.manager.disable",
    "socket.setdefaulttimeout({n})": "socket.getdefaulttimeout()",
    "os.environ.update(MODE=str({n}))": "os.getenv('MODE')",
    "vars(string).update(digits=str({n}))": "string.digits",
}

ON_FILES = [
    "Path({a}).touch()",
    "Path({a}).write_text('{n}')",
    "print({n}, file=open({a}, 'a'), flush=True)",
    "open({a}, 'x').close()",
    "open({a}, 'r+').truncate({n})",
    "os.truncate({a}, {n})",
    "os.write(os.open({a}, os.O_WRONLY | os.O_CREAT | os.O_EXCL), b'{n}')",
    "os.mkdir({a})",
    "os.makedirs({a} + '/inner', exist_ok=True)",
    "os.rmdir({a})",
    "os.remove({a})",
    "os.rename({a}, {b})",
    "Path({a}).replace({b})",
    "os.symlink({a}, {b})",
    "shutil.copy({a}, {b})",
    "shutil.copy2({a}, {b})",
    "shutil.copytree({a}, {b})",
    "shutil.move({a}, {b})",
    "shutil.rmtree({a})",
    "np.arange({n}).tofile({a})",
    "np.savetxt({a}, [{n}])",
    "np.memmap({a}, 'u1', 'w+', shape={n}).fill({n})",
    "Path({a}).write_bytes(pickle.dumps({n}))",
    "Path({a}).write_bytes(gzip.compress(b'{n}', mtime=0))",
    "zipfile.ZipFile({a}, 'w').close()",
    "plt.imsave({a}, np.eye({n}), format='png')",
    "in_database('create table t (x)')",
    "in_database('insert into t values ({n})')",
    "os.close(tempfile.mkstemp()[0])",
]
FROM_FILES = [
    "sorted(map(str, Path().rglob('*')))",
    "sorted(glob.glob('*/*'))",
    "[os.path.getsize(name) for name in 'abc' if os.path.isfile(name)]",
    "[Path(name).is_dir() for name in 'abc']",
    "Path('a').read_bytes()",
    "np.fromfile('b', 'u1').sum()",
    "in_database('select * from t')",
]

# A fork of this has the libraries loaded, as the sandbox's children do, and no other change.
PLAIN_PYTHON = f"""{PRELUDE}
for line in sys.stdin:
    if os.fork() == 0:
        with tempfile.TemporaryDirectory() as tempfile.tempdir:
            os.chdir(tempfile.mkdtemp())
            namespace = {{"__name__": "__main__"}}
            exec(json.loads(line), namespace)
            value = namespace["f"]()
        print(repr(value), flush=True)
        os._exit(0)
    os.wait()
"""


@pytest.fixture(scope="module")
def under_plain_python():
    command = [sys.executable, "-W", "ignore", "-c", PLAIN_PYTHON]
    environment = os.environ | {"MPLBACKEND": "agg"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=environment, text=True, **pipes) as python:

        def run(text):
            print(json.dumps(text), file=python.stdin, flush=True)
            return ast.literal_eval(python.stdout.readline())

        yield run


@pytest.fixture(scope="module", params=[*CONFINED_IN_FULL, PLAIN])
def judge(request, tmp_path_factory):
    """A student's own check runs at the level `plain`."""
    judge = Judge(tmp_path_factory.mktemp("judge"), request.param)
    with judge.worker:
        yield judge


def filled(templates):
    names = st.sampled_from(["'a'", "'b'", "'c'"])
    return st.builds(str.format, templates, n=st.integers(2, 7), a=names, b=names)


@st.composite
def programs(draw):
    """The answer names none of the top-level statements, so only running them can tell."""
    changed = draw(st.lists(st.sampled_from(list(SETTINGS)), min_size=1, max_size=3))
    top = [draw(filled(st.just(each))) for each in changed]
    on_files = st.lists(filled(st.sampled_from(ON_FILES)), min_size=1, max_size=8)
    top += [f"outcome(lambda: {each})" for each in draw(on_files)]
    top = draw(st.permutations(top))
    guarded = draw(st.integers(0, 2))
    lines = [*top[guarded:], "if __name__ == '__main__':", "    pass"]
    lines += [f"    {each}" for each in top[:guarded]]
    # What a file function returns may hold a path or a descriptor, so only its error is compared.
    inside = [f"({each}) is ..." for each in draw(on_files)]
    looks = [*map(SETTINGS.get, changed), *inside, *FROM_FILES]
    answer = f"def f(): return [{', '.join(f'outcome(lambda: {each})' for each in looks)}]"
    return "\n".join([PRELUDE, answer, *lines, "def g(): return 1"])


@pytest.mark.full
@settings(max_examples=settings().max_examples // 2, phases=[Phase.generate])
@given(programs())
def test_right_under_plain_python_means_full_points(judge, under_plain_python, text):
    expected = under_plain_python(text)
    result = judge.grade(text, expected)
    assert result.score == 2, (text, expected, result.exercises[1].tests[0])


def test_every_setting_and_every_way_with_files_is_followed(judge, under_plain_python):
    """The generated programs are a sample, so this one has all of their statements."""
    fill = partial(str.format, n=3, a="'a'", b="'b'")
    tidy = "shutil.rmtree('a', True); shutil.rmtree('b', True); [*map(os.remove, glob.glob('?'))]"
    lines = [*map(fill, SETTINGS), "seen = []"]
    for each, start in itertools.product(ON_FILES, ("Path('a').touch()", "os.mkdir('a')", "")):
        lines += [start, f"seen += outcome(lambda: ({fill(each)}) is ...), sorted(os.listdir())"]
        lines += [tidy, "Path('b').unlink(True)"]
    looks = ", ".join(f"outcome(lambda: {each})" for each in SETTINGS.values())
    text = "\n".join([PRELUDE, *lines, f"def f(): return [{looks}, seen]"])
    assert judge.accepts(text, under_plain_python(text))


def test_control_the_value_without_the_top_level_is_another(under_plain_python):
    for statement, look in SETTINGS.items():
        answer = f"{PRELUDE}\ndef f(): return outcome(lambda: {look})\n"
        assert under_plain_python(answer) != under_plain_python(answer + statement.format(n=3))


@pytest.mark.parametrize("call", ["", "draw()", "globals()['draw']()"])
def test_a_function_that_nothing_calls_loads_no_library(judge, call):
    text = "import sys\ndef draw():\n    import matplotlib.pyplot as plt\n    plt.plot([1])\n"
    text += f"{call}\nLOADED = int('matplotlib.pyplot' in sys.modules)\ndef f(): return LOADED"
    assert judge.accepts(text, int(bool(call)))
    assert not judge.accepts(text, int(not call))


# What docs/loading.md lists. Its limits on time, memory and written files have tests of their own.
EXCEPTIONS = {
    "Imports": ["__import__('yaml') and 1"],
    "Other programs and the network": [
        "__import__('subprocess').call('true') + 1",
        "os.system('true') + 1",
        "(os.fork() or os._exit(0)) and os.wait() and 1",
        "socket.socket().close() or 1",
        "__import__('asyncio').run(__import__('asyncio').sleep(0, 1))",
    ],
    "Other files": ["int(open({other!r}).read())"],
    "A file's mode and times": [
        "Path('a').touch() or os.utime('a', (1, 1)) or os.path.getmtime('a')",
        "Path('a').touch() or os.chmod('a', 0o700) or os.stat('a').st_mode >> 6 & 1",
    ],
}


@pytest.mark.parametrize("value", list(itertools.chain(*EXCEPTIONS.values())))
def test_an_exception_fails_in_a_students_check_as_in_the_grader(
    judge, under_plain_python, value, tmp_path
):
    (other := tmp_path / "other.txt").write_text("1")
    value = value.format(other=str(other))
    text = f"import os, socket\nfrom pathlib import Path\ndef f(): return {value}"
    assert under_plain_python(text) == 1
    assert not judge.accepts(text)


def test_those_are_the_exceptions_that_the_manual_lists():
    page = (Path(__file__).parents[3] / "docs/loading.md").read_text(encoding="utf-8")
    section = page.split("## What works in Python and not here")[1].split("\n## ")[0]
    listed = re.findall(r"(?m)^- \*\*(.+?)\*\*", section)
    assert listed == [*EXCEPTIONS, "Written files", "Time and memory"]
