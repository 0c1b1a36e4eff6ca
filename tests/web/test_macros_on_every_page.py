"""The macros of a handout's first cell hold wherever its assignment shows a formula."""

import re
import shutil
from dataclasses import replace

import pytest
from drafting import Tab
from office import AREA, MINICOURSE, PERIMETER, Office
from serving import MODEL_ANSWER, ROSTER, RUBRIC, links_in, with_answer
from still_site import still_site

from autograder.course import find_course

pytestmark = pytest.mark.full

MACRO = r"$\newcommand{\E}{\mathbb{E}}$"


def means_in(page):
    """Say of what a page shows the mean."""
    assert "formula unread" not in page
    return set(re.findall(r'x-tex">\\mathbb\{E\}\[(\w+)\]<', page))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Ada's upload has an answer and wrong code, and none of the handout's cells."""
    office = Office(shutil.copytree(MINICOURSE, tmp_path_factory.mktemp("macros") / "course"))
    office.append("assignment.toml", RUBRIC)
    office.append("mini.py", MODEL_ANSWER)
    office.write("roster.csv", ROSTER)
    office.edit("mini.py", "One exact", MACRO + r" $\E[text]$ One exact")
    office.edit("mini.py", "Expectation is linear", r"$\E[model]$ is linear")
    office.edit("assignment.toml", '"Uses linearity."', r"'Uses $\E[rubric]$.'")
    office.edit("assignment.toml", '"Count the unit squares, row by row."', r"'See $\E[hint]$.'")
    office.links = links_in(office.run("invite", "--roster", "roster.csv"))
    with still_site(office) as site:
        site.trial = site.staff.page("/try/mini/")
        site.staff.do("/course/mini/", "open")
        site.run_jobs()
        site.receipt = site.as_("ada").upload({"mini.py": with_answer(PERIMETER, r"$\E[answer]$")})
        office.inbox.mkdir()
        (office.inbox / "ben.py").write_bytes(with_answer(AREA, r"$\E[download]$"))
        office.grade(status=None)
        office.run("mark", "mini", "ada", "why", "linear", "--comment", r"Mind $\E[comment]$.")
        yield site


def test_they_hold_in_the_trial_of_an_assignment_that_is_not_open(site):
    assert means_in(site.trial) == {"text", "hint"}


def test_they_hold_in_the_workspace(site):
    assert means_in(site.as_("cy").page("/work/mini/")) == {"text", "hint"}


def test_they_hold_in_the_preview(site):
    reply = Tab(site.as_("cy")).ask("preview", {"question": "why", "text": r"$\E[draft]$"})
    assert means_in(reply.json()["html"]) == {"draft"}


def test_they_hold_on_a_receipt(site):
    assert "answer" in means_in(site.receipt.text)


def test_they_hold_for_the_marker(site):
    answers = site.staff.page("/mark/mini/questions/why/")
    page = site.staff.page(re.search(r'href="([^"]+)"><bdi>Ada', answers)[1])
    assert means_in(page) >= {"answer", "model", "rubric"}


def test_they_hold_in_the_saved_feedback_of_an_upload(site):
    assert means_in(site.office.page("ada")) == {"answer", "hint", "rubric", "comment"}


def test_they_hold_in_the_saved_feedback_of_a_download(site):
    assert "download" in means_in(site.office.page("ben"))


def test_a_new_macro_changes_no_grade_and_unsettles_no_mark(site):
    office = site.office
    before = office.rows()
    office.edit("mini.py", MACRO, MACRO + r" $\def\R{\mathbb{R}}$")
    office.grade(status=None)
    assert office.rows() == before
    assert r"\\R" in office.sql("SELECT questions FROM assignments")[0][0]


def test_the_macros_are_no_part_of_what_decides_a_grade(site):
    bundle = find_course(site.office.root).assignment("mini").bundle(b"a secret")
    assert bundle.spec.macros
    assert bundle.to_json() == replace(bundle, spec=replace(bundle.spec, macros="")).to_json()
