"""What it costs to grade an agent, and which wrong ones `check.regret` catches.

    python benchmarks/speed.py agents regret

Both use the bandit of docs/checks.md.
"""

import re
import time
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from meter import Rows, cpu_of_family

from autograder.bundle import Bundle, Work
from autograder.engine.checks import Budget, Check
from autograder.engine.checks.failure import Failure
from autograder.engine.confinement.isolation import Isolation
from autograder.engine.workers.worker import Worker
from autograder.spec import CLASS, Exercise, Spec

TURNS = 5
SEEDS = 100
RUNS = 101
MEANS = [0.7, 0.4, 0.3]
HORIZONS = [100, 1000, 10_000]

PLAIN = """
import math

class UCB:
    def __init__(self, arms):
        self.counts = [0] * arms
        self.sums = [0.0] * arms
        self.t = 0

    def choose(self):
        if self.t < len(self.counts):
            return self.t
        width = 2 * math.log(self.t)
        scores = [s / n + math.sqrt(width / n) for s, n in zip(self.sums, self.counts)]
        return scores.index(max(scores))

    def update(self, arm, reward):
        self.t += 1
        self.counts[arm] += 1
        self.sums[arm] += reward
"""


def documented(start: str) -> str:
    """The example in docs/checks.md that holds `start`."""
    page = (Path(__file__).parents[1] / "docs" / "checks.md").read_text(encoding="utf-8")
    return next(b for b in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if start in b)


class Direct:
    """A group whose objects are in this process."""

    def __init__(self, objects: list) -> None:
        self.objects = objects

    def ask(self, method: str) -> list:
        return [getattr(each, method)() for each in self.objects]

    def tell(self, method: str, arms: np.ndarray, rewards: np.ndarray) -> None:
        for each, arm, reward in zip(self.objects, arms.tolist(), rewards.tolist(), strict=True):
            getattr(each, method)(arm, reward)


def in_one_process(test: str, answer: str) -> float:
    """The CPU seconds of the test's own loop, with no sandbox, copy or check of any value."""

    def loop(play: Callable, horizons: list[int], **_: object) -> None:
        sum(map(play, range(horizons[-1])))

    names = {}
    exec(test + answer, names)
    agent = SimpleNamespace(repeat=lambda times, *args: [names["UCB"](*args) for _ in range(times)])
    check = SimpleNamespace(together=Direct, indices=lambda got, _: np.array(got), regret=loop)
    started = time.process_time()
    names["test_regret"](SimpleNamespace(UCB=agent), check, np.random.default_rng(0))
    return time.process_time() - started


def take_turn(test: str, answer: str) -> tuple[float, float, float]:
    """The CPU seconds of all processes to start a worker and to grade, and those of the floor."""
    spec = Spec("bandit", "Bandit", (Exercise("UCB", "UCB", 4, kind=CLASS, cpu_seconds=60),))
    work = Work({"bandit.py": answer.encode()})
    bundle = Bundle(spec, {"test_hidden.py": test.encode()}, b"benchmark", None, ())
    before = cpu_of_family()
    with Worker(bundle, Isolation()) as worker:
        worker.grade(Work({"bandit.py": b"class UCB: ..."}))  # This starts every process.
        started = cpu_of_family()
        if worker.grade(work).result.score != spec.points:
            raise SystemExit("The right agent lost points.")
        return started - before, cpu_of_family() - started, in_one_process(test, answer)


def cost_rows() -> Rows:
    test = "import numpy as np\nimport pytest\n" + documented("def test_regret")
    with_numpy = "import numpy as np\n" + documented("class UCB")
    for name, answer in (("numpy", with_numpy), ("plain Python", PLAIN)):
        start, ours, floor = np.mean([take_turn(test, answer) for _ in range(TURNS)], axis=0)
        found = (
            f"{ours / floor:.2f}x: {ours:.1f} s against {floor:.1f} s; "
            f"{(start + ours) / floor:.2f}x with the start of a worker"
        )
        yield f"UCB in {name}, CPU against the same loop in one process", found


def with_bonus(bonus: Callable) -> Callable:
    return lambda means, n, t, rng: (means + bonus(n, t)).argmax(axis=1)


def exploring(epsilon: float) -> Callable:
    def choose(means, n, t, rng):
        random = rng.integers(len(MEANS), size=len(n))
        return np.where(rng.random(len(n)) < epsilon, random, means.argmax(axis=1))

    return choose


RULES = {
    "sqrt(2 log t / n), which is right": with_bonus(lambda n, t: np.sqrt(2 * np.log(t) / n)),
    "Greedy": with_bonus(lambda n, t: 0),
    "A fixed epsilon of 0.1": exploring(0.1),
    "A fixed epsilon of 0.05": exploring(0.05),
    "A fixed epsilon of 0.01": exploring(0.01),
    "sqrt(2 t / n)": with_bonus(lambda n, t: np.sqrt(2 * t / n)),
    "2 log t / n": with_bonus(lambda n, t: 2 * np.log(t) / n),
    "sqrt(2 log n / n)": with_bonus(lambda n, t: np.sqrt(2 * np.log(n) / n)),
    "sqrt(log t / n)": with_bonus(lambda n, t: np.sqrt(np.log(t) / n)),
    "2 sqrt(log t / n)": with_bonus(lambda n, t: 2 * np.sqrt(np.log(t) / n)),
    "sqrt(2 log2 t / n)": with_bonus(lambda n, t: np.sqrt(2 * np.log2(t) / n)),
    "sqrt(2.2 log t / n)": with_bonus(lambda n, t: np.sqrt(2.2 * np.log(t) / n)),
}


def simulate(choose: Callable) -> dict[int, np.ndarray]:
    """The regret that each run of each seed adds between horizons, by the later one's round."""
    rng = np.random.default_rng(0)
    rows = np.arange(SEEDS * RUNS)
    means = rng.permuted(np.tile(MEANS, (len(rows), 1)), axis=1)
    counts = np.zeros(means.shape)
    sums = np.zeros(means.shape)
    regret = np.zeros(len(rows))
    added = {}
    for t in range(HORIZONS[-1]):
        arms = np.full(len(rows), t) if t < len(MEANS) else choose(sums / counts, counts, t, rng)
        chosen = means[rows, arms]
        counts[rows, arms] += 1
        sums[rows, arms] += rng.random(len(rows)) < chosen
        regret += max(MEANS) - chosen
        if t + 1 in HORIZONS:
            added[t] = regret.reshape(SEEDS, RUNS)
            regret = np.zeros(len(rows))
    return added


def is_caught(added: dict[int, np.ndarray], seed: int) -> bool:
    nothing = np.zeros(RUNS)
    check = Check(np.random.default_rng(0), last_call=str, cache={}, budget=Budget())
    try:
        check.regret(
            lambda t: added[t][seed] if t in added else nothing,
            horizons=HORIZONS,
            ceiling=lambda rounds: 10 * np.log(rounds),
            exponent=0,
            slope=0.5,
            floor=65,
        )
    except Failure:
        return True
    return False


def power_rows() -> Rows:
    for name, choose in RULES.items():
        added = simulate(choose)
        caught = sum(is_caught(added, seed) for seed in range(SEEDS))
        mean = sum(added.values()).mean()
        yield name, f"mean regret {mean:.0f}; fails under {caught} of {SEEDS} seeds"
