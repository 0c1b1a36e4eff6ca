"""Which edits the gate takes to matter, with no run at all."""

import random
from dataclasses import replace

import pytest

from autograder.bundle import TestInfo
from autograder.course.gate.cache import Cache
from autograder.course.gate.inputs import Inputs
from autograder.course.gate.reach import Code

SECRET = b"the secret of a made-up course"
TESTS = [
    TestInfo("test_hidden.py::test_area_random", "area", "", 3, True, 1),
    TestInfo("test_hidden.py::test_dice_mean_law", "dice_mean", "", 4, True, 1),
]
BOTH = {"area", "dice_mean"}
CASES = "cases = rng.uniform(0.5, 20, size=(20, 2)).tolist()"


def keys(draft, secret=SECRET):
    mini = draft.read()
    inputs = Inputs(mini, mini.bundle(secret))
    return {
        exercise.name: [
            inputs.of_exercise(exercise, [test], 0),
            inputs.of_answers(each for each in mini.mistakes if each.exercise == exercise.name),
        ]
        for exercise, test in zip(mini.spec.exercises, TESTS, strict=True)
    }


def changed(before, after):
    return {name for name in before if before[name] != after[name]}


@pytest.mark.parametrize(
    ("file", "old", "new", "due"),
    [
        ("mini.py", "One exact exercise", "An exact\n# exercise", set()),
        ("assignment.toml", "Count the unit", "Count all", set()),
        ("test_hidden.py", "import pytest", "import pytest  # for the marks\n", set()),
        ("test_hidden.py", "size=(20, 2)", "size=(21, 2)", {"area"}),
        ("test_hidden.py", "np.ones(1)", "np.ones(2)", {"dice_mean"}),
        ("mistakes.py", "return 3.5", "return 3", {"dice_mean"}),
        ("mistakes.py", "the distance", "the way", {"area"}),
        ("mini.py", "rolls.mean()", "rolls.sum() / n", {"dice_mean"}),
        ("assignment.toml", "points = 4", "points = 4\nmemory_mb = 300", {"area"}),
        ("assignment.toml", "cpu_seconds = 1", "cpu_seconds = 2", BOTH),
        ("mini.py", "import numpy as np", "import numpy as np\nnp.seterr(all='raise')", BOTH),
        ("test_hidden.py", "def law", "@pytest.fixture(autouse=True)\ndef f(): 0\ndef law", BOTH),
        ("test_hidden.py", "def law", "def setup_function(): 0\ndef law", BOTH),
    ],
)
def test_an_edit_makes_due_only_the_exercises_that_can_reach_it(draft, file, old, new, due):
    before = keys(draft)
    draft.edit(file, old, new)
    assert changed(before, keys(draft)) == due


def test_a_data_file_makes_every_exercise_due(draft):
    before = keys(draft)
    (draft.root / "solutions/mini/hidden_data").mkdir()
    (draft.root / "solutions/mini/hidden_data/x.csv").write_text("1")
    assert changed(before, keys(draft)) == BOTH


def test_another_secret_makes_every_exercise_due(draft):
    assert changed(keys(draft), keys(draft, b"another")) == BOTH


def test_another_version_of_a_library_makes_every_exercise_due(draft, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    record = tmp_path / "dice-1.0.dist-info"
    record.mkdir()
    before = keys(draft)
    record.rename(tmp_path / "dice-1.1.dist-info")
    assert changed(before, keys(draft)) == BOTH


def test_a_module_outside_the_course_counts_by_its_text(draft, tmp_path, monkeypatch):
    (tmp_path / "our_laws.py").write_text("SIDES = 6")
    monkeypatch.syspath_prepend(tmp_path)
    draft.append("test_hidden.py", "import our_laws")
    before = keys(draft)
    (tmp_path / "our_laws.py").write_text("SIDES = 8")
    assert changed(before, keys(draft)) == BOTH


@pytest.mark.parametrize(
    ("use", "together"),
    [
        ("n = len(SHARED)", False),
        ("own = [*SHARED]; own.append(1)", False),
        ("SHARED.append(1)", True),
        ("alias = SHARED; alias[0] = 2", True),
        ("rng.shuffle(SHARED)", True),
    ],
)
def test_exercises_run_together_if_one_may_change_the_others_data(draft, use, together):
    draft.append("test_hidden.py", "SHARED = [1, 2]")
    draft.edit("test_hidden.py", "range(n)", "range(n * SHARED[0])")
    draft.edit("test_hidden.py", CASES, f"{CASES}; {use}")
    mini = draft.read()
    groups = Inputs(mini, mini.bundle(SECRET)).entangled(TESTS)
    assert (groups["area"] == BOTH) == together


@pytest.mark.parametrize(
    ("top", "body", "varies"),
    [
        ("", "return width * height", False),
        ("sample = np.random.default_rng(0).normal(size=p)", "return width * height", False),
        ("", "p = height; return width * p", False),
        ("def scale(): return p", "return width * height * scale()", True),
        ("table = {}\ntable.update(a=p)", "return width * table['a']", True),
        ("", "return eval('p')", True),
    ],
)
def test_an_exercise_varies_if_its_answer_can_reach_a_parameter(draft, top, body, varies):
    draft.edit("mini.py", "import numpy as np", f"import numpy as np\np = 1\n{top}")
    draft.edit("mini.py", "return width * height", body)
    mini = draft.read()
    bundle = replace(mini.bundle(SECRET), variants=({"p": 1}, {"p": 2}))
    assert ("area" in Inputs(mini, bundle).varied(TESTS)) == varies


STATEMENTS = [
    "def {f}(): return {n}",
    "def {f}(): return {n} + {a} + sum(table)",
    "def {f}(x={a}): return x * {n}",
    "def {f}(): return {g}() + {n}",
    "def {f}(): return globals()['{a}'] - {n}",
    "def {f}():\n    global {a}\n    {a} = {n}\n    return 0",
    "def {f}(): table.append({n}); return 1",
    "{a} = {n}",
    "{a} = {b} + {n}",
    "{a} += {n}",
    "{a} = {f}()",
    "{f} = lambda: {a} * {n}",
    "{f}()",
    "table[0] = {n}",
    "alias = table",
    "alias.append({n})",
    "for {a} in range({n}): pass",
    "class Box:\n    size = {f}()",
]
START = "a = b = c = 0\ntable = [0]\nalias = []\nf = g = h = lambda: 0\n"


def random_statement(rng):
    functions = dict(zip("fg", rng.sample("fgh", 2), strict=True))
    values = dict(zip("ab", rng.sample("abc", 2), strict=True))
    return rng.choice(STATEMENTS).format(n=rng.randint(1, 9), **functions, **values)


def value_of_f(statements):
    namespace = {}
    try:
        exec(START + "\n".join(statements), namespace)
        return namespace["f"]()
    except RecursionError:
        return None


def test_a_function_whose_digest_stays_gives_the_same_value():
    rng = random.Random(0)
    spared = 0
    for _ in range(300):
        before = [random_statement(rng) for _ in range(5)]
        after = list(before)
        after[rng.randrange(5)] = random_statement(rng)
        texts = ((START + "\n".join(each)).encode() for each in (before, after))
        if len({Code({"a.py": text}).digest(["f"]) for text in texts}) == 1:
            spared += 1
            assert value_of_f(before) == value_of_f(after), (before, after)
    assert spared > 10


@pytest.mark.parametrize("damage", [b"", b"\0\xff", b"{}", "another value"])
def test_a_damaged_record_counts_as_none(tmp_path, damage):
    cache = Cache(tmp_path, SECRET)
    cache.put("key", 1)
    (path,) = tmp_path.glob("run-*")
    path.write_bytes(damage if isinstance(damage, bytes) else path.read_bytes()[:-1] + b"2")
    assert cache.get("key") is None
    cache.put("key", 1)
    assert cache.get("key") == 1


def test_a_cache_that_cannot_be_written_remembers_nothing(tmp_path):
    (tmp_path / "cache").write_text("a file in its place")
    cache = Cache(tmp_path / "cache", SECRET)
    cache.put("key", 1)
    cache.prune()
    assert cache.get("key") is None


def test_the_cache_is_private_and_out_of_git(tmp_path):
    Cache(tmp_path / "cache", SECRET).put("key", 1)
    assert (tmp_path / "cache/.gitignore").read_text() == "*\n"
    assert {path.stat().st_mode & 0o077 for path in tmp_path.rglob("*")} == {0}
