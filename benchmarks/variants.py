"""What variants add to the cost of grading a class.

    python benchmarks/variants.py [--students 300] [--variants 20] [--turns 3]

The assignment is `concentration` with three more exercises, which have parameters: a variable, a
function and a simulation. The same class hands it in with variants and with none.
"""

import argparse
import csv
import random
import re
import shutil
import statistics
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

from meter import Rows, measure
from own_code import made_distinct

from autograder.course import find_course
from autograder.course.scaffold import init_course
from autograder.demo import students as demo
from autograder.demo.submissions import files_of

NAME = "concentration"
PLAIN_VALUES = {"bias": 0.3, "tosses": 150}
# The chance of each for one student, and for each of their three answers.
COPIES = 0.1
SLIPS = 0.15
# Two students in five have one of these in the exercises that have no parameters.
OTHER_SLIPS = (demo.ONE_SIDED, demo.NO_SQUARE, demo.STRICT, demo.SQUARED, demo.LOG_DELTA, demo.NO_N)

EXERCISES = """
[[exercises]]
name = "own_spread"
title = "Your coin's standard error"
kind = "variable"
points = 2
hints = ["Start from the variance of one toss."]

[[exercises]]
name = "own_tail"
title = "Your coin's tail bound"
points = 2
hints = ["This is Chebyshev's inequality."]

[[exercises]]
name = "own_means"
title = "Your coin's means"
points = 2
hints = ["The number of heads is binomial."]
"""
VARIANTS = """def parameters(rng):
    return {"bias": rng.integers(10, 46) / 100, "tosses": rng.integers(50, 400)}
"""
SCRIPT = '''
# %% tags=["parameters"]
bias = 0.3
tosses = 150

# %%
### BEGIN SOLUTION
own_spread = math.sqrt(bias * (1 - bias) / tosses)
### END SOLUTION


# %%
def own_tail(t):
    """Chebyshev's bound for the mean of your tosses."""
    ### BEGIN SOLUTION
    return bias * (1 - bias) / (tosses * t**2)
    ### END SOLUTION


# %%
def own_means(reps, rng):
    """The means of `reps` experiments with your coin."""
    ### BEGIN SOLUTION
    return rng.binomial(tosses, bias, reps) / tosses
    ### END SOLUTION
'''
PUBLIC = '''

@pytest.mark.exercise("own_tail", points=1)
def test_own_tail_example(student, check, variant):
    """The bound at 1 is the variance of the mean."""
    check.equal(student.own_tail(1.0), variant["bias"] * (1 - variant["bias"]) / variant["tosses"])


@pytest.mark.exercise("own_means", points=1)
def test_own_means_shape(student, check, rng):
    """There is one mean for each experiment."""
    check.array(student.own_means(5, rng), (5,))
'''
HIDDEN = '''

@pytest.mark.exercise("own_spread", points=2)
def test_own_spread(student, check, variant):
    """The standard error is that of your coin."""
    variance = variant["bias"] * (1 - variant["bias"]) / variant["tosses"]
    check.equal(student.own_spread, variance**0.5)


@pytest.mark.exercise("own_tail", points=1)
def test_own_tail(student, check, rng, variant):
    """The bound is right at other deviations."""
    variance = variant["bias"] * (1 - variant["bias"]) / variant["tosses"]
    cases = rng.uniform(0.1, 0.5, size=(20, 1)).tolist()
    check.agrees(student.own_tail, lambda t: variance / t**2, cases)


@pytest.mark.exercise("own_means", points=1)
def test_own_means(student, check, rng, variant):
    """The means have the right distribution."""
    from scipy.stats import binom

    heads = np.arange(variant["tosses"] + 1)
    law = heads / variant["tosses"], binom.pmf(heads, variant["tosses"], variant["bias"])
    check.law(check.array(student.own_means(2000, rng), (2000,)), law)
'''
MISTAKES = '''

def own_spread__variance():
    """This is the variance, and not its square root."""
    return model.bias * (1 - model.bias) / model.tosses


def own_tail__t_not_squared(t):
    """The threshold must be squared."""
    return model.own_tail(t) * t


def own_means__counts(reps, rng):
    """These are numbers of heads, and not shares."""
    return rng.binomial(model.tosses, model.bias, reps)
'''
# Each answer when it is right, as a named mistake, and as one that has no name.
ANSWERS = {
    "own_spread = {}": ("({p} * (1 - {p}) / {n}) ** 0.5", "{p} * (1 - {p}) / {n}", "{p} / {n}"),
    'def own_tail(t):\n    """A tail."""\n    return {}': (
        "{p} * (1 - {p}) / {n} / t**2",
        "{p} * (1 - {p}) / {n} / t",
        "{p} / {n} / t**2",
    ),
    'def own_means(reps, rng):\n    """Some means."""\n    return {}': (
        "rng.binomial({n}, {p}, reps) / {n}",
        "rng.binomial({n}, {p}, reps)",
        "rng.binomial({n}, 1 - {p}, reps) / {n}",
    ),
}


def make_course(root: Path, variants: int, students: list[str]) -> None:
    """Release the assignment to a class. With no variants, its tests have the values in them."""
    folder = init_course(root, [NAME]).root / "solutions" / NAME
    additions = {
        "assignment.toml": EXERCISES,
        f"{NAME}.py": SCRIPT,
        "test_public.py": PUBLIC,
        "test_hidden.py": HIDDEN,
        "mistakes.py": MISTAKES,
    }
    for name, text in additions.items():
        if not variants:
            text = text.replace(", variant)", ")").replace(' tags=["parameters"]', "")
            text = re.sub(r'variant\["(\w+)"\]', lambda found: str(PLAIN_VALUES[found[1]]), text)
        head = f"variants = {variants}\n" if variants and name.endswith(".toml") else ""
        (folder / name).write_text(head + (folder / name).read_text("utf-8") + text, "utf-8")
    if variants:
        (folder / "variants.py").write_text(VARIANTS)
    (root / "class.csv").write_text("\n".join(["student", *students]))
    measure("ltgrade", "roster", "class.csv", cwd=root)
    measure("ltgrade", "release", NAME, cwd=root)


def parameters_cell(root: Path, student: str) -> str:
    own = root / "dist" / NAME / f"{student}.zip"
    with zipfile.ZipFile(own if own.exists() else root / "dist" / f"{NAME}.zip") as handout:
        script = handout.read(f"{NAME}/{NAME}.py").decode()
    return re.findall(r"(?:# Variant.*\n)?bias = .*\ntosses = .*\n", script)[0]


def write_class(root: Path, students: list[str]) -> tuple[set[str], set[str]]:
    """Return those who copied values that are not theirs, and those whose three are right."""
    chance = random.Random(0)
    assignment = find_course(None).assignment(NAME)
    cells = {student: parameters_cell(root, student) for student in students}
    copiers = set()
    right = set()
    (root / "inbox").mkdir()
    for student in students:
        slips = chance.choice(OTHER_SLIPS) if chance.random() < 0.4 else {}
        person = replace(demo.CLASS[0], name=student, bodies=slips)
        (code,) = files_of(assignment, person).values()
        friend = chance.choice(students) if chance.random() < COPIES else ""
        values = re.findall(r"= (.*)", cells[friend]) if friend else ["bias", "tosses"]
        kinds = [chance.choice((1, 2)) if chance.random() < SLIPS else 0 for _ in ANSWERS]
        answers = (
            form.format(bodies[0 if friend else kind].format(p=values[0], n=values[1]))
            for (form, bodies), kind in zip(ANSWERS.items(), kinds, strict=True)
        )
        own = "\n\n\n".join([f"\n# %%\n{cells[student]}", *answers])
        ((name, content),) = made_distinct({f"{student}.py": code + own.encode()}).items()
        (root / "inbox" / name).write_bytes(content)
        if friend and cells[friend] != cells[student]:
            copiers.add(student)
        elif friend or not any(kinds):
            right.add(student)
    return copiers, right


def grade(root: Path) -> float:
    """Grade the class into a copy of the gradebook as it was released. Return the CPU seconds."""
    shutil.rmtree(root / "graded", ignore_errors=True)
    shutil.copytree(root / "grades", root / "graded")
    return measure("ltgrade", "grade", NAME, "inbox", "--out", "graded", "--jobs", 2, cwd=root).cpu


def rows(root: Path, size: int = 300, variants: int = 20, turns: int = 3) -> Rows:
    students = [f"s{number:04}" for number in range(size)]
    varied = root / "varied"
    plain = root / "plain"
    make_course(varied, variants, students)
    make_course(plain, 0, students)
    write_class(plain, students)
    copiers, right = write_class(varied, students)
    pairs = [(grade(varied), grade(plain)) for _ in range(turns)]
    ours, theirs = (statistics.median(costs) for costs in zip(*pairs, strict=True))
    ratios = ", ".join(f"{first / second:.2f}" for first, second in pairs)
    found = f"{ours / theirs:.2f}x: {ours:.1f} s against {theirs:.1f} s (turns: {ratios})"
    yield f"{size} students with {variants} variants against none, CPU", found
    with (varied / "graded" / NAME / "grades.csv").open(encoding="utf-8", newline="") as file:
        graded = {row["student"]: row for row in csv.DictReader(file)}
    full = {
        s for s, r in graded.items() if r["own_spread"] == r["own_tail"] == r["own_means"] == "2"
    }
    reported = {s for s, row in graded.items() if "own_spread is wrong for their" in row["flags"]}
    flagged = {s for s, row in graded.items() if "wrong for their variant" in row["flags"]}
    yield "Right for their own variant, with full marks", f"{len(right & full)} of {len(right)}"
    yield "A friend's value, failed and reported", f"{len(copiers & reported)} of {len(copiers)}"
    yield "Others reported", f"{len(flagged - copiers)} of {size - len(copiers)}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--variants", type=int, default=20)
    parser.add_argument("--turns", type=int, default=3)
    options = parser.parse_args()
    print("| Measure | Measured |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for row in rows(Path(scratch), options.students, options.variants, options.turns):
            print(f"| {' | '.join(row)} |", flush=True)
