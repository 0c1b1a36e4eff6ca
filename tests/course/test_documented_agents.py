"""The agents and the environment of docs/checks.md pass `ltgrade verify` as they stand."""

import re
from pathlib import Path

import pytest
from office import Office

PAGE = Path(__file__).parents[2] / "docs" / "checks.md"
IMPORTS = "import numpy as np\nimport pytest\n\n"

BEST_ARM = """
def best_arm(bandit, arms, pulls):
    return np.argmax([sum(bandit.pull(a) for _ in range(pulls // arms)) for a in range(arms)])
"""
HEDGE = """
class Hedge:
    def __init__(self, experts, rounds):
        self.totals = np.zeros(experts)
        self.eta = np.sqrt(8 * np.log(experts) / rounds)

    def weights(self):
        weights = np.exp(-self.eta * (self.totals - self.totals.min()))
        return weights / weights.sum()

    def update(self, losses):
        self.totals += losses
"""
LEADER = HEDGE.replace("Hedge:", 'Hedge__leader:\n    """You follow the leader."""').replace(
    "np.sqrt(8 * np.log(experts) / rounds)", "1e6"
)
PUBLIC = """
@pytest.mark.exercise("{name}", points=0)
def test_it_is_there(student):
    assert callable(student.{name})
"""


def documented(start):
    blocks = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    return next(block for block in blocks if start in block)


def verify(root, name, points, answer, hidden, mistakes=""):
    head, body = answer.strip().split("\n", 1)
    kind = "class" if head.startswith("class") else "function"
    if kind == "class":  # Only the last method is left to the student.
        start = body.index("\n", body.rindex("    def "))
        head = f"{head}\n{body[:start]}"
        body = body[start + 1 :]
    margin = " " * (8 if kind == "class" else 4)
    marked = f"{head}\n{margin}### BEGIN SOLUTION\n{body}\n{margin}### END SOLUTION\n"
    files = {
        "assignment.toml": (
            f'version = 1\ntitle = "Online"\n[[exercises]]\nname = "{name}"\ntitle = "{name}"\n'
            f'kind = "{kind}"\npoints = {points}\ncpu_seconds = 60\nhints = ["Think."]\n'
        ),
        "online.py": f"# %%\nimport numpy as np\n\n\n# %%\n{marked}",
        "test_public.py": IMPORTS + PUBLIC.format(name=name),
        "test_hidden.py": IMPORTS + hidden,
        "mistakes.py": f"import numpy as np\n{mistakes}",
    }
    office = Office(root)
    office.run("init", root, "--empty")
    folder = root / "solutions" / "online"
    folder.mkdir(parents=True)
    for file, text in files.items():
        (folder / file).write_text(text, encoding="utf-8")
    return office.run("verify", "online")


@pytest.mark.full
def test_the_bandit_verifies(tmp_path):
    said = verify(tmp_path, "UCB", 4, documented("class UCB"), documented("test_regret"))
    assert "online: ok." in said


@pytest.mark.full
def test_exponential_weights_verify_and_following_the_leader_is_caught(tmp_path):
    test = documented("test_hedge")
    said = verify(tmp_path, "Hedge", 4, HEDGE, test, LEADER)
    assert re.search(r"online: ok\..* 1 mistake caught", said)


@pytest.mark.full
def test_the_environment_verifies(tmp_path):
    test = documented("test_best_arm")
    assert "online: ok." in verify(tmp_path, "best_arm", 2, BEST_ARM, test)
