"""Which passes an answer gets, and what a leftover experiment may cost."""

import re
import sys
from dataclasses import replace

import pytest
from plans import notebook, plan
from rig import bundle, script

from autograder.course import find_course
from autograder.engine.source import make_plan, wanted
from autograder.engine.source.remarks import needs_newer_python
from autograder.engine.source.statements import guard_digests, source_digest
from autograder.engine.workers.worker import Worker

DEMO = "import time\nstart = time.time()\nwhile time.time() - start < 30:\n    print(f())\n"


# What the child runs shows in the notes, since each of these statements is skipped with one.
TOP = "print(TOP_LEVEL_RAN)\n"
HANDOUTS_GUARD = "if __name__ == '__main__':\n    shared = 1\n    print(GUARD_RAN)\n"
RIGHT, WRONG = "def f(): return 1\n", "def f(): return 0\n"


@pytest.fixture(scope="module")
def with_guard():
    tests = '@exercise("f", points=1)\ndef test_f(student):\n    assert student.f() == 1'
    plain = bundle(tests, {"f": 1})
    public = {"test_public.py": plain.tests["test_hidden.py"]}
    spec = replace(plain.spec, main_guard=tuple(guard_digests(HANDOUTS_GUARD)))
    with Worker(replace(plain, spec=spec, tests=public)) as worker:
        yield worker


@pytest.mark.parametrize(
    ("text", "score", "ran"),
    [
        pytest.param(RIGHT + TOP + HANDOUTS_GUARD, 1, [], id="a right answer needs nothing more"),
        pytest.param(
            WRONG + TOP + HANDOUTS_GUARD, 0, ["TOP_LEVEL"], id="a wrong one gets the file"
        ),
        pytest.param(
            WRONG + TOP + HANDOUTS_GUARD + "    pass\n",
            0,
            ["TOP_LEVEL", "GUARD"],
            id="and a guard that was edited",
        ),
        pytest.param(
            "def f(): return shared\n" + HANDOUTS_GUARD,
            1,
            ["GUARD"],
            id="and the handout's guard, if it reads a name from there",
        ),
        pytest.param(
            "K = int('1')\ndef f(): return K\n" + TOP + HANDOUTS_GUARD + "    K = 0\n",
            1,
            ["TOP_LEVEL"],
            id="one that passes as an import never gets the guard",
        ),
    ],
)
def test_how_much_of_the_file_runs(with_guard, text, score, ran):
    result = with_guard.grade(script(text)).result
    assert result.score == score
    assert re.findall(r"'(\w+)_RAN'", " ".join(result.notes)) == ran


def test_a_block_under_the_guard_that_is_skipped_is_named_by_its_first_line(with_guard):
    guard = "if __name__ == '__main__':\n    K = 1\n    for _ in 'a':\n        os._exit(0)\n"
    result = with_guard.grade(script("import os\ndef f(): return K\n" + guard)).result
    assert result.notes == ("work.py, line 5 was skipped. It ended the process.",)


@pytest.mark.parametrize("name", find_course(None).source_names())
def test_a_handouts_closing_figure_is_known_as_its_own(name):
    assignment = find_course(None).assignment(name)
    for work in (assignment.model, assignment.stub):
        steps = make_plan(work.files, name, wanted(assignment.spec))["steps"]
        guarded = [source_digest(step["source"]) for step in steps if step["guarded"]]
        assert tuple(guarded) == assignment.spec.main_guard
        assert bool(guarded) == ("def figure" in assignment.scripts[0].source)


def test_an_endless_demo_costs_a_plain_answer_nothing(judge):
    result = judge.grade("K = 1\ndef f(): return K\ndef g(): return f()\n" + DEMO)
    assert (result.score, result.notes) == (2, ())


def test_the_quick_pass_has_only_what_the_answer_names():
    made = plan("import math, os\nA = 1\nB = 2\ndef f(): return math.floor(A)\nprint(B)")
    sources = [made["steps"][index]["source"] for index in made["answers"]["f"]["quick"]]
    assert sources == ["import math", "A = 1", "def f(): return math.floor(A)"]


def test_a_long_chain_of_unused_helpers_costs_nothing(judge):
    chain = "".join(f"def h{n}(): return h{n - 1}()\nprint({n})\n" for n in range(1, 701))
    assert judge.accepts(chain + "def f(): return 1")


NEEDS_THE_FILE = "K = int('1')\ndef f(): return K\n"


@pytest.mark.parametrize(
    ("experiment", "why"),
    [
        pytest.param("while True: K += 1", "It ran out of time.", marks=pytest.mark.full),
        pytest.param("sum(range(10**12))", "It ran out of time.", marks=pytest.mark.full),
        pytest.param(
            "__import__('time').sleep(600)", "It ran out of time.", marks=pytest.mark.full
        ),
        ("__import__('ctypes').string_at(0)", "It crashed Python."),
        ("__import__('os')._exit(0)", "It ended the process."),
        ("1 / 0", "ZeroDivisionError: division by zero"),
        ("exit()", "SystemExit: "),
    ],
    ids=["loop", "long C call", "sleep", "crash", "hard exit", "error", "exit"],
)
def test_a_statement_that_goes_wrong_is_skipped_and_named(judge, experiment, why):
    result = judge.grade(f"{NEEDS_THE_FILE}{experiment}\ndef g(): return K")
    assert result.score == 2
    assert result.notes == (f"hw.py, line 3 was skipped. {why}",)
    assert result.flags == ()


@pytest.mark.full
def test_finished_experiments_do_not_take_the_time_of_the_set_up_below(judge):
    """Three of 3.5 s spend the file's budget of 10 s. A later demo would get only 0.25 s."""
    work = "import time\ndef work(s):\n    end = time.process_time() + s\n"
    work += "    while time.process_time() < end: pass\n    return 1\n"
    text = work + "work(3.5)\n" * 3 + "K = work(0.4)\ndef f(): return K\ndef g(): return K"
    assert judge.grade(text).score == 2


def test_a_helpers_experiment_costs_only_itself(judge):
    helper = "A = 1\n__import__('os')._exit(0)\nB = A"
    assert judge.accepts({"hw.py": "from tools import B\ndef f(): return B", "tools.py": helper})


IMPORTS_TOOLS = "from tools import one\ndef f(): return one()"


@pytest.mark.parametrize("copy", ["tools (1).py", "tools(2).py", "tools copy.py", "tools-2.py"])
def test_a_helper_that_a_browser_renamed_is_used_with_a_note(judge, copy):
    result = judge.grade({"hw.py": IMPORTS_TOOLS, copy: "def one(): return 1"})
    assert result.score == 1
    assert result.notes == (f"There is no tools.py, so {copy} was used in its place.",)


def test_a_helper_under_its_own_name_comes_before_a_copy(judge):
    helpers = {"tools.py": "def one(): return 1", "tools (1).py": "def one(): return 0"}
    assert judge.accepts({"hw.py": IMPORTS_TOOLS, **helpers})


def test_two_copies_of_a_helper_that_differ_are_left_to_staff(judge):
    helpers = {"tools (1).py": "def one(): return 1", "tools (2).py": "def one(): return 0"}
    result = judge.grade({"hw.py": IMPORTS_TOOLS, **helpers})
    assert result.score == 0
    assert "tools (1).py and tools (2).py differ, so none was used" in result.flags[0]


def test_memory_that_an_experiment_holds_is_not_the_answers(judge):
    big = "np.zeros(40_000_000)"  # 320 of the 512 MB
    assert judge.accepts(f"import numpy as np\nX = {big}\ndef f(): return {big}[0] + X[0]", 0)
    assert not judge.accepts(f"import numpy as np\ndef f(): return ({big}, {big})[0][0]", 0)


def test_points_lost_for_want_of_a_dropped_statement_are_flagged(judge):
    result = judge.grade("import os\nK = os._exit(0)\ndef f(): return K")
    assert "K could not be defined, because hw.py, line 2 was skipped" in str(result.exercises[1])
    assert "f lost points while hw.py, line 2 was left out" in result.flags[0]


def test_the_handouts_own_check_cells_are_no_news(judge):
    cells = (
        "import lt",
        NEEDS_THE_FILE,
        "lt.check('f')",
        "def g(): raise NotImplementedError",
        "g()",
    )
    assert judge.grade({"hw.ipynb": notebook(*cells)}).notes == ()


@pytest.mark.parametrize(
    ("text", "name", "lines"),
    [
        ("def f(): return 1\n\ndef f(): return 0", "f", (1, 3)),
        ("def f(): return 1\n\nf = lambda: 0", "f", (1, 3)),
        ("p = 1\ndef f(): return p\np = 0.25", "p", (1, 3)),
    ],
)
def test_a_later_definition_wins_and_both_lines_are_named(judge, text, name, lines):
    result = judge.grade(text)
    assert result.score == 0
    said = "{} is defined at hw.py, line {} and again at hw.py, line {}.".format(name, *lines)
    assert result.notes[0].startswith(said)


@pytest.mark.parametrize("stub", ["", "def f(): raise NotImplementedError", "def g(): return 2"])
def test_an_answer_in_a_text_cell_is_pointed_out_and_flagged(judge, stub):
    result = judge.grade({"hw.ipynb": notebook(stub, "md:\ndef f():\n    return 1")})
    assert result.score == 0
    assert "f is in cell 2 of hw.ipynb, which is a text cell" in result.flags[0]
    assert result.flags[0] in result.reason + " ".join(result.notes)


def test_the_reason_names_a_package_that_is_not_allowed(judge):
    text = (
        "import os\nfrom sklearn.base import Base\nclass Mine(Base): pass\ndef f(): return Mine()"
    )
    test = judge.f(text)
    assert "sklearn is not available here" in test.reason
    assert (test.location.line, test.location.text) == (2, "from sklearn.base import Base")


NEWER = 'def f(d={"n": 1}):\n    print(f"{d["n"]}")\n    return 1'


def test_syntax_from_python_3_12_is_explained(judge):
    """The older Python says what it lacks, and the newer one warns the student."""
    if sys.version_info < (3, 12):
        said = "needs Python 3.12, and the work is run by Python {}.{}".format(*sys.version_info)
        assert said in judge.f(NEWER).reason
    else:
        assert "line 2 needs Python 3.12" in plan(NEWER)["warnings"][0]


@pytest.mark.parametrize(
    ("line", "newer"),
    [
        ('print(f"{d["n"]}")', True),
        ("""print(f"{'\\n'.join(x)}")""", True),
        ("def first[T](items: list[T]): pass", True),
        ("""print(f"{d['n']}", "a", f"{x}")""", False),
        ('print(f"{{", "x", "}}")', False),
        ('print(f"{x}\\n", d["n"])', False),
    ],
)
def test_only_newer_syntax_is_called_so(line, newer):
    assert needs_newer_python(line) == newer
