"""`grade --explain` adds faulty lines to grades that are already written."""

import json

import pytest
from browser import opened
from office import DICE

from autograder.workflows.grading import explain

OFF = b"def area(width, height):\n    space = width * height\n    return space + width\n"


@pytest.fixture
def office(office):
    office.write("inbox/dee.py", OFF + DICE)
    office.write("inbox/eve.py", OFF.replace(b"space", b"room") + DICE)
    return office


def exported(office):
    office.run("export", "mini", "--to", "json")
    students = json.loads((office.folder / "grades.json").read_text())["students"]
    return {row["student"]: row["result"]["exercises"][0] for row in students}


def test_lines_are_added_once_and_move_no_grade(office):
    office.grade()
    before = office.rows()
    history = office.run("history", "mini", "dee")
    said = office.grade("inbox", "--explain")
    assert said.index("Grades:") < said.index("Found the faulty line of 2 of 3 wrong answers.")
    assert (office.rows(), office.run("history", "mini", "dee")) == (before, history)
    areas = exported(office)
    assert areas["ada"]["suspect"] is None
    assert areas["dee"]["suspect"]["location"]["line"] == 3
    assert "Where to look" in office.page("dee")
    assert "return space<" in (office.folder / "report.html").read_text()
    assert "return space<" not in office.page("dee")  # The edit that passes is only for staff.
    assert "No new wrong answer to explain." in office.grade("inbox", "--explain")
    with opened(office.folder / "report.html") as page:
        (group,) = page.locator("#unnamed ~ ul li").all_inner_texts()
    assert [who for who in ("ben", "dee", "eve") if who in group] == ["dee", "eve"]
    assert "passes with return" in group


@pytest.mark.full
def test_a_search_that_is_stopped_goes_on_where_it_was(office, monkeypatch):
    store = explain.put_explanation
    stored = []

    def interrupted(*arguments):
        if len(stored) == 3:
            raise KeyboardInterrupt
        stored.append(store(*arguments))

    monkeypatch.setattr(explain, "put_explanation", interrupted)
    office.grade("inbox", "--explain", status=130)
    assert office.column("score")["eve"] == "6" and "Where to look" in office.page("dee")
    monkeypatch.undo()
    assert "of 1 of 1 wrong answer." in office.grade("inbox", "--explain")


@pytest.mark.full
def test_formulas_are_typeset_on_the_page_and_plain_in_a_terminal(office):
    office.edit(
        "assignment.toml", 'title = "The area of a rectangle"', "title = 'Is $\\sqrt{A}$ $5?'"
    )
    office.grade()
    with opened(office.folder / "feedback/dee.html") as page:
        heading = page.locator("#exercise-area h2")
        assert heading.locator("math msqrt").count() == 1 and "$5?" in heading.inner_text()
    assert "Is sqrt(A) $5?" in office.run("check", "inbox/dee.py", status=1)
