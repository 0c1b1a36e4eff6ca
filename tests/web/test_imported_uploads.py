"""An assignment that came from nbgrader, handed in and marked on the site."""

import pytest
from importing import MEAN, Importer, answer_cell, code, fill, flags, graded_cell, marked, save
from serving import ROSTER, Server, links_in, wait_for

TESTS = """
    assert mean([4]) == 4
    ### BEGIN HIDDEN TESTS
    assert mean([7, 1004]) == 505.5
    ### END HIDDEN TESTS
"""
FIRST_VALUE = "def mean(values):\n    return values[0]"


@pytest.mark.full
def test_a_notebook_is_checked_graded_and_marked(tmp_path):
    office = Importer(tmp_path)
    cells = [
        answer_cell("mean", marked(MEAN, 1)),
        graded_cell("one", 1, "assert mean([2, 2]) == 2"),
        graded_cell("two", 2, TESTS),
        code(marked("print(mean([1, 3]))"), **flags("shown", 4, grade=True, solution=True)),
    ]
    office.bring(save(tmp_path / "source/hw/hw.ipynb", cells))
    links = links_in(office.run("invite", "--roster", office.write("roster.csv", ROSTER)))
    with Server(office.root, "--jobs", "1") as server:
        instructor, ada = server.visitor(server.link), server.visitor(links["ada"])
        instructor.do("/course/hw/", "open")
        wait_for(lambda: ada.get("/work/hw/").ok)
        answers = {"mean": FIRST_VALUE, "shown": "print(6 * 7, 'it is')"}
        work = fill(office.handout / "hw.ipynb", tmp_path / "ada.ipynb", answers)
        receipt = ada.checked(ada.upload({"my copy.ipynb": work.read_bytes()}, name="hw"))
        assert receipt.count(">Passed<") == 2  # Only the hidden test shows the mistake.
        assert "505.5" not in receipt

        wait_for(lambda: not office.sql("SELECT 1 FROM jobs WHERE state != 'done'"))
        answer = instructor.do("/mark/hw/questions/shown/", "next")
        assert "42 it is" in answer.text
        instructor.mark(answer, points="3")
        instructor.do("/course/hw/", "publish")
        assert '"total">4 <span>/ 7 points' in ada.page("/work/hw/feedback")  # 1 + 0 + 3
    assert server.errors == ""
