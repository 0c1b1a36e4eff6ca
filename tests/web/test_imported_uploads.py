"""An assignment that came from nbgrader, handed in and marked on the site."""

import copy

import pytest
from checking_on_site import Checker
from handing_in import Student, answer_on, enrol, text_of
from importing import (
    MEAN,
    Importer,
    answer_cell,
    code,
    fill,
    flags,
    graded_cell,
    marked,
    place,
    save,
    text,
)
from serving import Server, wait_for, wait_until_settled

TESTS = """
    assert mean([4]) == 4
    ### BEGIN HIDDEN TESTS
    assert mean([7, 1004]) == 505.5
    ### END HIDDEN TESTS
"""
FIRST_VALUE = "def mean(values):\n    return values[0]"
DOUBT = "It is not certain where this answer is"

pytestmark = pytest.mark.full


class ImportedSite(Importer):
    def as_(self, who):
        return self.server.visitor(self.links.get(who) or self.server.link)

    def settle(self):
        wait_until_settled(self)

    def notebook(self, changes=(), edit=lambda cells: None):
        return fill(self.handout / "hw.ipynb", self.root / "own", changes, edit).read_bytes()


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("imported")
    site = ImportedSite(folder)
    cells = [
        answer_cell("mean", marked(MEAN, 1)),
        graded_cell("one", 1, "assert mean([2, 2]) == 2"),
        graded_cell("two", 2, TESTS),
        code(marked("print(mean([1, 3]))"), **flags("shown", 4, grade=True, solution=True)),
        text("Why divide?"),
        text("To keep the unit.", **flags("why", 1, grade=True, solution=True)),
        text("When does it mislead?"),
        text("With outliers.", **flags("when", 1, grade=True, solution=True)),
    ]
    save(folder / "source/hw/hw.ipynb", cells)
    more = [answer_cell("six", marked("six = 6")), graded_cell("is-six", 5, "assert six == 6")]
    site.bring(save(folder / "source/hw/more.ipynb", more).parent)
    site.write("roster.csv", "student,name,email\n")
    site.links = {}
    site.ids = enrol(site, 11)
    with Server(site.root, "--jobs", "1") as site.server:
        site.as_("instructor").do("/course/hw/", "open")
        first = site.as_("s0")
        wait_for(lambda: first.get("/work/hw/").ok)
        yield site
    assert site.server.errors == ""


@pytest.fixture
def student(imported):
    return Student(imported, next(imported.ids), "hw")


def test_the_untouched_handout_displaces_nothing(imported, student):
    student.upload({"hw.ipynb": imported.notebook({"mean": MEAN})})
    whole_zip = student.browser.get("/work/hw/handout.zip").content
    for files in ({"hw.ipynb": imported.notebook()}, {"hw.zip": whole_zip}):
        assert "untouched handout" in student.refused(files)


def test_an_answer_typed_into_the_bare_handout_keeps_the_code(imported, student):
    student.upload({"hw.ipynb": imported.notebook({"mean": MEAN})})
    student.upload({"hw.ipynb": imported.notebook({"why": "For the unit."})})
    assert student.answer(["why"]) == ["For the unit."]
    assert DOUBT not in student.marking_page().text
    assert student.row()["score"] == "3"


def test_another_weeks_notebook_is_refused(imported, student):
    other = save(imported.root / "trees.ipynb", [code("depth = 3")]).read_bytes()
    assert "No copy of hw.ipynb" in student.refused({"trees.ipynb": other})


def more(site, changes=()):
    return fill(site.handout / "more.ipynb", site.root / "own", changes).read_bytes()


def test_two_notebooks_may_come_one_at_a_time_and_under_one_name(imported, student):
    student.upload({"mine.ipynb": imported.notebook({"mean": MEAN})})
    student.upload({"mine.ipynb": more(imported, {"six": "six = 6"})})
    assert student.row()["score"] == "8"


def test_an_untouched_notebook_beside_a_new_one_displaces_nothing(imported, student):
    student.upload({"more.ipynb": more(imported, {"six": "six = 6"})})
    student.upload({"hw.ipynb": imported.notebook({"mean": MEAN}), "more.ipynb": more(imported)})
    assert student.row()["score"] == "8"


def test_a_cut_notebook_beside_a_whole_one_is_refused(imported, student):
    files = {"hw.ipynb": imported.notebook({"mean": MEAN}), "more.ipynb": more(imported)[:-40]}
    assert "more.ipynb is a damaged notebook" in student.refused(files)


def copy_the_first_answer(cells):
    second = copy.deepcopy(cells[place(cells, "why")])
    second.source = "If one value is huge."
    cells[place(cells, "when")] = second


def test_a_copied_cell_is_under_its_own_question_and_the_marker_is_told(imported, student):
    student.upload({"hw.ipynb": imported.notebook({"why": "For the unit."}, copy_the_first_answer)})
    assert student.answer(["why", "when"]) == ["For the unit.", "If one value is huge."]
    for question in ("why", "when"):
        page = student.marking_page(question).text
        assert len(answer_on(student.marker, page)) == 1
        whole = text_of(page).partition(DOUBT)[2]
        assert "For the unit. When does it mislead? If one value is huge." in whole


def test_the_marker_reads_the_imported_questions_own_text(imported, student):
    student.upload({"hw.ipynb": imported.notebook({"when": "With one huge value."})})
    asked = student.marking_page("when").text.partition('id="asked"')[2].partition("</section>")[0]
    assert "When does it mislead?" in asked
    assert "Why divide?" not in asked and "outliers" not in asked


def test_a_copied_cell_in_a_download_is_under_its_own_question(imported, student):
    notebook = imported.notebook({"why": "For the unit."}, copy_the_first_answer)
    imported.write(f"inbox/{student.id}/hw.ipynb", notebook)
    imported.grade()
    page = student.marking_page().text
    assert answer_on(student.marker, page) == ["For the unit."] and DOUBT in page


def test_a_notebook_is_checked_graded_and_marked(imported, student):
    work = imported.notebook({"mean": FIRST_VALUE, "shown": "print(6 * 7, 'it is')"})
    receipt = student.browser.checked(student.upload({"my copy.ipynb": work}))
    assert receipt.count(">Passed<") == 2  # Only the hidden test shows the mistake.
    assert "505.5" not in receipt

    imported.settle()
    answer = student.marking_page("shown")
    assert "42 it is" in answer.text
    student.marker.mark(answer, points="3")
    imported.run("settle", "hw", "--accept", "no-answer")
    imported.run("publish", "hw", status=None)
    assert '"total">4 <span>/ 14 points' in student.browser.page("/work/hw/feedback")  # 1 + 0 + 3


def test_an_imported_assignment_has_no_checks(imported):
    checker = Checker(imported.as_("s0"), "hw")
    refused = checker.send({"exercises": ["mean"], "cells": {}})
    assert (refused.status_code, "cannot be checked on this page" in refused.text) == (422, True)
    assert checker.last() == {}
