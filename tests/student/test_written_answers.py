"""Finding written answers, however they were saved, and the files that are part of the work."""

import json

import pytest

from autograder.engine.source.mentions import Mentions
from autograder.handed_in.written import PROMPT, documents, find_answers
from autograder.spec import Question

FIRST, LAST = Question("a", "Part 1", 1, ends_at="## Next"), Question("b", "Part 10", 1)
HEAD, OTHER = "### Your answer: Part 1", "### Your answer: Part 10"


def book(*cells):
    """A cell that starts with "code:" is code, and a pair has its metadata."""
    entries = []
    for cell in cells:
        text, metadata = (cell, {}) if isinstance(cell, str) else cell
        kind = "code" if text.startswith("code:") else "markdown"
        entries.append(
            {"cell_type": kind, "source": text.removeprefix("code:"), "metadata": metadata}
        )
    return json.dumps({"cells": entries}).encode()


def found(content, questions=(FIRST, LAST), name="hw.ipynb"):
    answers = find_answers(questions, {name: content}, [])
    return [" | ".join(text.markdown for text in answer.texts) for answer in answers.values()]


@pytest.mark.parametrize(
    ("cells", "answers"),
    [
        ([f"{HEAD}\n\n{PROMPT}", "## Next", f"{OTHER}\n\n{PROMPT}", "## Hand in"], ["", ""]),
        ([f"{HEAD}\nOne.", "## Next\nAsks.", f"{OTHER}\nTen.", "## Hand in"], ["One.", "Ten."]),
        ([f"{HEAD}\n{PROMPT} One."], [" One.", ""]),
        (["**your answer:  PART 1**\nOne."], ["One.", ""]),
        ([("One.", {"answer_to": "a"}), "Two.", "## Next"], ["One.\n\nTwo.", ""]),
        ([HEAD, ("One.", {"nbgrader": {"grade_id": "a"}})], ["One.", ""]),
        ([HEAD, ("YOUR ANSWER HERE", {"nbgrader": {"grade_id": "a"}})], ["", ""]),
        ([HEAD, "code:f(1)", "So.", "## Next"], ["````python\nf(1)\n````\n\nSo.", ""]),
        ([HEAD, "One.", "code:def g(): pass", "Asks."], ["One.", ""]),
        ([f"code:# {HEAD}\n# One.", "## Next"], ["````python\n# One.\n````", ""]),
        ([("x", 3), ("y", {"answer_to": []}), "One."], ["", ""]),
    ],
)
def test_an_answer_in_a_notebook(cells, answers):
    assert found(book(*cells)) == answers


@pytest.mark.parametrize(
    "script",
    [
        f"# %% [markdown]\n# {HEAD}\n#\n# So $x$.\n\n# %% [markdown]\n# ## Next\n",
        f"# %% [markdown]\n# {HEAD}\nSo $x$.\n# %%\nimport os\n",
        f"# In[1]:\nimport os\n\n# {HEAD}\n# \n# So $x$.\n\n# ## Next\n\n# In[2]:\nf()\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_answer_in_a_script(script, encoding):
    assert found(script.replace("\n", "\r\n").encode(encoding), name="hw.py") == ["So $x$.", ""]


def test_two_questions_of_one_title_go_in_order():
    twins = (Question("a", "Part 1", 1), Question("b", "Part 1", 1))
    assert found(book(f"{HEAD}\nOne.", f"{HEAD}\nTwo."), twins) == ["One.", "Two."]


def test_a_file_belongs_to_the_question_that_it_is_named_after():
    questions = [Question(name, name, 1) for name in ("proof", "proof_2", "why")]
    paths = ["Ada PROOF.pdf", "proof_2.JPG", "x/why-1.png", "proofs.pdf", "why.csv", "hw.pdf"]
    assert documents(questions, paths) == {
        "proof": ["Ada PROOF.pdf"],
        "proof_2": ["proof_2.JPG"],
        "why": ["x/why-1.png"],
    }


def test_one_file_may_answer_two_questions_of_like_names():
    questions = [Question(name, name, 1) for name in ("q1", "q10")]
    assert documents(questions, ["q1 q10.pdf"]) == {"q1": ["q1 q10.pdf"], "q10": ["q1 q10.pdf"]}


@pytest.mark.parametrize(
    ("cell", "mentioned"),
    [
        ("code:np.load('W.npy')", ["w.npy"]),
        ("code:np.load(f'runs/{name}')", ["runs/1.csv"]),
        ("code:glob('*.csv')", ["runs/1.csv"]),
        ("code:open(name + '.npy')", ["w.npy"]),
        ("![](my%20plot.png)", ["my plot.png"]),
        ("code:runs = w = npy = 1", []),
    ],
)
def test_the_files_that_a_notebook_mentions(cell, mentioned):
    paths = ["w.npy", "runs/1.csv", "my plot.png", "notes.pdf"]
    assert Mentions({"hw.ipynb": book(cell)}).among(paths) == mentioned
