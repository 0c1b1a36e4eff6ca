"""Where an imported notebook's answers are, after a student has copied, split or deleted cells."""

import json

import pytest

from autograder.engine.imported.outline import fingerprint
from autograder.handed_in.written import find_answers
from autograder.spec import Place, Question

STUB = "YOUR ANSWER HERE"
ASKS_1 = ("Why?", "")
ASKS_2 = ("How?", "")
END = ("## Hand in", "")
QUESTIONS = [
    Question(
        name=name,
        title=name,
        points=1,
        place=Place(
            notebook="hw.ipynb", cells=(name,), above=above, below=below, given=(fingerprint(STUB),)
        ),
    )
    for name, above, below in (
        ("q1", (fingerprint("Why?"),), (fingerprint("How?"), "q2")),
        ("q2", (fingerprint("How?"), "q1", fingerprint("Why?")), ()),
    )
]


def found(*cells):
    """Each answer's text, with a question mark if its place is in doubt."""
    entries = [
        {"cell_type": "markdown", "source": text, "metadata": {"nbgrader": {"grade_id": id}}}
        for text, id in cells
    ]
    notebook = json.dumps({"cells": entries}).encode()
    return [
        " ".join(" ".join(text.markdown for text in answer.texts).split())
        + "?" * len(answer.doubts)
        for answer in find_answers(QUESTIONS, {"hw.ipynb": notebook}, []).values()
    ]


@pytest.mark.parametrize(
    ("first", "second", "answers"),
    [
        ([("one", "q1")], [("two", "q1")], ["one?", "two?"]),
        ([("one", "q1")], [(STUB, "q2"), ("two", "q1")], ["one?", "two?"]),
        ([("one", "q1")], [("two", "q1"), (STUB, "q2")], ["one?", "two?"]),
        ([("one", "q2")], [("two", "q2")], ["one?", "two?"]),
        ([(STUB, "q1"), ("one", "q2")], [("two", "q2")], ["one?", "two?"]),
        ([("one", "q1"), ("more", "q2")], [("two", "q2")], ["one more?", "two?"]),
    ],
)
def test_a_copied_cell_answers_the_question_that_it_stands_under(first, second, answers):
    assert found(ASKS_1, *first, ASKS_2, *second, END) == answers


def test_both_halves_of_a_split_cell_are_the_answer():
    cells = [ASKS_1, ("one", "q1"), ("more", "q1"), ASKS_2, ("two", "q2"), END]
    assert found(*cells) == ["one more", "two"]


def test_a_text_above_the_answers_own_cell_leaves_a_doubt():
    cells = [ASKS_1, ("one", ""), (STUB, "q1"), ASKS_2, ("two", ""), ("more", "q2"), END]
    assert found(*cells) == ["?", "more?"]


def test_an_untouched_handout_leaves_no_doubt():
    assert found(ASKS_1, (STUB, "q1"), ASKS_2, (STUB, "q2"), END) == ["", ""]


def test_cells_without_ids_are_sure_between_the_handouts_own():
    assert found(ASKS_1, ("one", ""), ASKS_2, ("two", ""), END) == ["one", "two"]


def test_a_deleted_cell_leaves_a_doubt():
    assert found(ASKS_1, ASKS_2, ("one and two", "q2"), END) == ["?", "one and two"]


def test_a_deleted_question_leaves_a_doubt_on_both_sides():
    assert found(ASKS_1, ("one", "q1"), ("two", ""), END) == ["one two?", "two?"]
