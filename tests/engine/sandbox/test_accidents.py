"""Accidents cost nothing, or their own exercise, in scripts and notebooks when confined."""

import zipfile

import pytest
from rig import CONFINED_IN_FULL, PAIR, POSITIVE, TOTAL, notebook, outcomes, script, some_in_full

from autograder.bundle import Work
from autograder.engine.confinement.isolation import Isolation
from autograder.engine.workers.worker import Worker
from autograder.intake import open_download


@pytest.fixture(scope="module", params=CONFINED_IN_FULL)
def grade(request):
    with Worker(PAIR, Isolation(request.param)) as worker:
        assert worker.level == request.param
        yield lambda work: worker.grade(work).result


@pytest.fixture(params=["script", "notebook"])
def hand_in(request):
    return notebook if request.param == "notebook" else lambda *cells: script("\n".join(cells))


def total(*lines, returns="float(sum(values))"):
    return "\n    ".join(["def total(values):", *lines, f"return {returns}\n"])


LEFTOVERS = """
import time, matplotlib.pyplot as plt
start = time.time()
while time.time() - start < 30:
    total([1.0])
name = input("Your name? ")
plt.plot([1, 2]); plt.savefig("figure.png"); plt.show()
data = open("missing.csv").read()
exit()
"""
HARMLESS = {
    "warning": ["import numpy as np", total("np.log(np.zeros(2))")],
    "stderr": ["import sys", total("print('hm', file=sys.stderr)")],
    "50 MB of prints": [total("for _ in range(5000): print('x' * 10_000)")],
    "leftovers above": [LEFTOVERS, TOTAL],
    "leftovers below": [TOTAL, LEFTOVERS],
    "plotting and saving inside": [
        "import os, numpy as np, matplotlib.pyplot as plt",
        total(
            "os.makedirs('out', exist_ok=True); np.save('out/values', values)",
            "plt.plot(values); plt.savefig('out/figure.png'); plt.show()",
            "with open('log.txt', 'a') as log: log.write('done')",
        ),
    ],
    "constants, tables, helpers, classes": [
        "from dataclasses import dataclass\nONE = 1.0\nWEIGHTS = {}",
        "def fill():\n    for i in range(20):\n        WEIGHTS[i] = ONE\nfill()",
        "@dataclass\nclass Sum:\n    value: float = 0.0",
        total(returns="Sum(sum(WEIGHTS[i] * v for i, v in enumerate(values))).value"),
    ],
    "magics": ["%matplotlib inline\n%pip install nothing\n!ls\nZERO = 0", total("ZERO")],
    "unused missing import": ["import seaborn_of_mars as sns", TOTAL],
    "type hint of a missing name": [TOTAL.replace("(values):", "(values: NDArray):")],
    "copied cell": [total(returns="0"), TOTAL],
    "cell moved above its import": [total(returns="np.sum(values)"), "import numpy as np"],
    "test's names rebound": [TOTAL, "st = eps = check = None\nassert total([1]) == 2"],
    "overwritten arguments": [total("s = sum(values)", "values[:] = 0", returns="s")],
    "numpy scalar": ["import numpy as np", total(returns="np.longdouble(sum(values))")],
    "fraction": ["from fractions import Fraction", total(returns="sum(map(Fraction, values))")],
    "progress bars and notebook displays": [
        "from tqdm.auto import tqdm, trange\nfrom IPython.display import clear_output",
        total(
            "with tqdm(total=3) as bar: bar.update(); clear_output(wait=True)",
            returns="sum(tqdm([values[i] for i in trange(len(values))], desc='sum'))",
        ),
    ],
    "other ways to save and print": [
        "import sys, tempfile, numpy as np",
        total(
            "with tempfile.TemporaryDirectory() as folder: np.savetxt(folder + '/x.txt', values)",
            "sys.stdout.reconfigure(encoding='utf-8'); sys.stdout.buffer.write(b'x')",
        ),
    ],
    "threads": [
        "from concurrent.futures import ThreadPoolExecutor",
        total(returns="sum(ThreadPoolExecutor(2).map(float, values))"),
    ],
    "text in a 3-D plot": [
        "import matplotlib.pyplot as plt\nfrom mpl_toolkits.mplot3d import Axes3D",
        total("Axes3D(plt.figure()).set_title('$x^2$')", "plt.tight_layout()"),
    ],
    "lazy imports": [
        total("import decimal, sqlite3", "from scipy import io, signal, stats", "stats.norm.cdf(0)")
    ],
}


@pytest.mark.parametrize("kind", HARMLESS)
def test_costs_nothing(grade, hand_in, kind):
    result = grade(hand_in(*HARMLESS[kind], POSITIVE))
    assert result.score == 3, result


def test_numpy_booleans_cost_nothing(grade, hand_in):
    answer = "import numpy as np\ndef positive(v):\n    return tuple(np.True_ & (x > 0) for x in v)"
    assert grade(hand_in(TOTAL, answer)).score == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_ends_cost_nothing(grade, encoding):
    source = f"# Zoë\ndébut = 0\n{total(returns='début + sum(values)')}{POSITIVE}"
    assert grade(Work({"Zoë é.py": source.replace("\n", "\r\n").encode(encoding)})).score == 3


def test_names_kernels_strays_and_helpers_cost_nothing(grade):
    main = notebook("from tools import total", POSITIVE, name="Untitled (3).ipynb", kernel="conda")
    others = script("print(1 / 0)", name="scratch.py", tools=TOTAL + "input()\n")
    assert grade(Work({**main.files, **others.files})).score == 3


def test_a_zip_around_it_costs_nothing(grade, tmp_path):
    with zipfile.ZipFile(tmp_path / "ada.zip", "w") as archive:
        archive.writestr("homework/final.py", TOTAL + POSITIVE)
    with open_download(tmp_path, "work") as download:
        assert grade(Work(download.submissions[0].load().files)).score == 3


COSTLY = {
    "endless loop": (total("while True: pass"), "time_limit"),
    "loop that swallows everything": (
        total("while True:", "    try:", "        while True: pass", "    except BaseException: 0"),
        "time_limit",
    ),
    "sleep": (total("import time; time.sleep(600)"), "time_limit"),
    "8 GB": (total("import numpy; numpy.ones(10**9)"), "memory_limit"),
    "recursion": (total("total(values)"), "error"),
    "segfault": (total("import ctypes; ctypes.string_at(0)"), "error"),
    "sys.exit": (total("import sys; sys.exit(0)"), "error"),
    "os._exit": (total("import os; os._exit(0)"), "error"),
    "syntax error": (total("x = (1 +"), "error"),
    "None": (total(returns="None"), "failed"),
    "NaN": (total(returns="float('nan')"), "failed"),
    "infinity": (total(returns="float('inf')"), "failed"),
    "wrong shape": (total(returns="[sum(values)] * 2"), "failed"),
    "huge number": (total(returns="10**5000"), "failed"),
    "huge array": (total("import numpy", returns="numpy.zeros(20_000_000)"), "error"),
    "unsendable": (total(returns="(v for v in values)"), "failed"),
    "contains itself": (total("x = []; x.append(x)", returns="x"), "error"),
    "stub": (total("raise NotImplementedError"), "not_attempted"),
    "missing": ("", "not_attempted"),
    "state left behind": (
        total("import builtins; builtins.range = builtins.list = 0; 1/0"),
        "error",
    ),
}


@pytest.mark.parametrize("kind", some_in_full(COSTLY, "sleep", "loop that swallows everything"))
def test_costs_that_exercise_alone(grade, hand_in, kind):
    source, outcome = COSTLY[kind]
    result = grade(hand_in(source, POSITIVE))
    assert outcomes(result) == {"total": outcome, "positive": "passed"}
    assert (result.score, result.status, result.flags) == (1, "graded", ())


@pytest.mark.parametrize("line", ["x = = 1", "1 / 0", "while True: pass"])
def test_the_feedback_gives_the_line(grade, line):
    place = grade(notebook(POSITIVE, total("y = 0", line))).exercises[0].tests[0].location
    assert (place.cell, place.line, place.text.strip()) == (2, 3, line)


def test_a_failed_top_level_line_is_named(grade):
    result = grade(script("SCALE = float(open('scale.txt').read())\n" + total("SCALE") + POSITIVE))
    assert result.score == 1
    assert any("line 1" in note and "scale.txt" in note for note in result.notes)
