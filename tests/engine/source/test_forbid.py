"""What `forbid` takes points for, what it lets pass, and what it only flags."""

import pytest
from plans import as_files
from rig import bundle, script

from autograder.engine.source import make_plan
from autograder.engine.workers.worker import Worker

FORBID = ["sklearn", "scipy.spatial.cKDTree", "sorted", ".sort"]
TREE = "scipy.spatial.cKDTree"


def verdict(files, kind="function"):
    """The entry and the line of a sure use; "flag" for a doubt; or None."""
    wanted = {"f": {"kind": kind, "methods": [], "forbid": FORBID, "borrowed": False}}
    plan = make_plan(as_files(files), "hw", wanted, "hw.py")
    if forbidden := plan["answers"]["f"]["forbidden"]:
        return forbidden[0], forbidden[1]["text"]
    return "flag" if plan["flags"] else None


USED = [
    ("def f(x):\n    return sorted(x)", "sorted", "return sorted(x)"),
    ("def f(x):\n    y = list(x)\n    y.sort()", ".sort", "y.sort()"),
    ("def f(x):\n    x.copy().sort()", ".sort", "x.copy().sort()"),
    ("def f(x):\n    list.sort(x)", ".sort", "list.sort(x)"),
    ("def f(x):\n    return list(map(sorted, x))", "sorted", "return list(map(sorted, x))"),
    ("def f(x, sorted=sorted): ...; return 1", "sorted", "def f(x, sorted=sorted): ...; return 1"),
    ("import builtins as b\ndef f(x):\n    b.sorted(x)", "sorted", "b.sorted(x)"),
    ("order = sorted\ndef f(x):\n    order(x)", "sorted", "order(x)"),
    ("def f(x):\n    g(x)\ndef g(x):\n    sorted(x)", "sorted", "sorted(x)"),
    ("f = lambda x: sorted(x)", "sorted", "f = lambda x: sorted(x)"),
    ("T = sorted([2, 1])\ndef f(x):\n    return T", "sorted", "T = sorted([2, 1])"),
    ("from scipy.spatial import cKDTree as T\ndef f(x):\n    T(x)", TREE, "T(x)"),
    ("from scipy import spatial as s\ndef f(x):\n    s.cKDTree(x)", TREE, "s.cKDTree(x)"),
    ("import scipy\na = scipy.spatial\nb = a\ndef f(x):\n    b.cKDTree(x)", TREE, "b.cKDTree(x)"),
    ("import scipy\ndef f(x):\n    s = scipy.spatial\n    s.cKDTree(x)", TREE, "s.cKDTree(x)"),
    ("from scipy.spatial import *\ndef f(x):\n    cKDTree(x)", TREE, "cKDTree(x)"),
    ("def f(x):\n    from sklearn.svm import SVC\n    SVC()", "sklearn", "SVC()"),
    ("try:\n    import sklearn as k\nfinally:\n    pass\ndef f():\n    k.a", "sklearn", "k.a"),
    (
        "class A:\n    def go(s, x):\n        sorted(x)\ndef f(x):\n    A().go(x)",
        "sorted",
        "sorted(x)",
    ),
    ("def f(x):\n    [0 for sorted in x]\n    sorted(x)", "sorted", "sorted(x)"),
]
ALLOWED = [
    "def f(x):\n    # sorted(x)\n    return 'x.sort()'",
    "def f(x):\n    return x\nprint(sorted([1]), f(sorted([2])))",
    "def g(x):\n    return sorted(x)\ndef f(x):\n    return x",
    "def f(x):\n    return sorted(x)\ndef f(x):\n    return x",
    "def f(x):\n    return x\n    return sorted(x)",
    "def f(x):\n    def old():\n        return sorted(x)\n    return x",
    "def sorted(x):\n    return x\ndef f(x):\n    return sorted(x)",
    "def f(x):\n    sorted = []\n    sorted.append(x)\n    return sorted",
    "def f(x, sorted=False):\n    return g(x, sorted=sorted)",
    "import numpy as np\ndef f(x):\n    return np.sort(x), np.argsort(x)",
    "import sklearn\nfrom scipy.spatial import cKDTree\ndef f(x) -> cKDTree:\n    return x",
    "from scipy import spatial\ndef f(x):\n    return spatial.distance.cdist(x, x)",
    "import scipy\ndef f(x):\n    s = scipy.spatial\n    return s.distance.cdist(x, x)",
    "import sklearn_extra\ndef f(x):\n    return sklearn_extra.a",
    "def f(x):\n    return getattr(x, 'size', 0)",
    "class A:\n    def _old(s, x):\n        sorted(x)\ndef f(x):\n    return A()",
    "def f(x):\n    return x\nif __name__ == '__main__':\n    sorted(f([1]))",
    "def f(x):\n    a = b\n    b = a\n    return a",
    "def f(x):\n    raise NotImplementedError",
]
DOUBTFUL = [
    "def f(x):\n    x.sort = True",
    "def f(x):\n    return eval('sorted')(x)",
    "def f(x):\n    return getattr(x, 'sort')()",
    "from scipy import spatial\ndef g(m):\n    return m.cKDTree\ndef f(x):\n    return g(spatial)",
    "class A:\n    def sort(s):\n        return 1\ndef f(x):\n    return A().sort()",
    "class A:\n    def go(s, x):\n        sorted(x)\ndef f(x):\n    return A()",
    "from numpy import *\ndef f(x):\n    return sorted(x)",
    "def g(x):\n    return sorted(x)\nif 1:\n    g = len\ndef f(x):\n    return g(x)",
]


@pytest.mark.parametrize(("source", "entry", "line"), USED)
def test_a_use_is_found_with_its_line(source, entry, line):
    assert verdict(source) == (entry, line)


@pytest.mark.parametrize("source", ALLOWED)
def test_what_is_no_use_passes_in_silence(source):
    assert verdict(source) is None


@pytest.mark.parametrize("source", DOUBTFUL)
def test_a_doubt_is_flagged_and_takes_nothing(source):
    assert verdict(source) == "flag"


@pytest.mark.parametrize(
    "main",
    [
        "import tools\ndef f(x):\n    return tools.%s(x)",
        "from tools import *\ndef f(x):\n    return %s(x)",
        "from tools import %s as f",
    ],
)
def test_only_the_helpers_that_are_called_count(main):
    tools = "def quick(x):\n    return sorted(x)\ndef own(x):\n    return x"
    assert verdict({"hw.py": main % "quick", "tools.py": tools}) == ("sorted", "return sorted(x)")
    assert verdict({"hw.py": main % "own", "tools.py": tools}) is None


def test_each_public_method_of_a_class_counts():
    source = "class f:\n    def fit(self, x):\n        x.sort()"
    assert verdict(source, "class") == (".sort", "x.sort()")


def test_a_long_chain_of_helpers_is_followed_to_its_end():
    chain = "".join(f"def h{n + 1}(x):\n    return h{n}(x)\n" for n in range(1500))
    assert verdict(f"h0 = sorted\n{chain}f = h1500")[0] == "sorted"


def test_a_forbidden_answer_earns_nothing_though_it_is_right():
    tests = """
    @exercise("least", points=2)
    def test_least(student):
        assert student.least([3, 1, 2]) == 1
    """
    model = "def least(x):\n    return min(x)\n"
    with Worker(bundle(tests, {"least": 2}, model, forbid=("sorted",))) as worker:
        assert worker.grade(script(model)).result.score == 2
        result = worker.grade(script("def least(x):\n    return sorted(x)[0]\n")).result
    (test,) = result.exercises[0].tests
    assert (result.score, str(test.location)) == (0, "work.py, line 2")
    assert "uses `sorted`" in test.reason
