"""The demo really grades, and every screen of its site passes axe's checks of accessibility."""

import csv
import re
import subprocess
import sys
from pathlib import Path

import pytest
from accessibility import violations
from browser import opened
from playwright.sync_api import expect
from serving import Server, wait_for

from autograder.course import find_course
from autograder.demo.students import CLASS

LTGRADE = Path(sys.executable).with_name("ltgrade")
GRADES = "/grades/concentration"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The folder in which the demo ran, and what it said."""
    folder = tmp_path_factory.mktemp("demo")
    return folder, subprocess.check_output([LTGRADE, "demo"], cwd=folder, text=True)


@pytest.mark.full
def test_each_made_up_student_loses_points_only_where_they_went_wrong(demo):
    folder, said = demo
    grades = folder / "demo/grades/concentration"
    with (grades / "grades.csv").open(encoding="utf-8-sig") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    exercises = find_course(None).assignment("concentration").spec.exercises
    assert len(rows) == len(CLASS) == 30
    for person in CLASS:
        row = rows[person.id]
        assert row["status"] == {"corrupt": "corrupt", "none": "missing"}.get(person.form, "graded")
        if row["status"] == "graded":
            lost = {e.name for e in exercises if float(row[e.name]) < e.points}
            # Hana's own answer only adds a print.
            assert lost == (set() if person.id == "hana" else set(person.bodies))
    assert "one-sided" in (grades / "feedback/ivo.html").read_text(encoding="utf-8")

    assert "adding the two tails" in (grades / "feedback/cy.html").read_text(encoding="utf-8")
    subprocess.run([LTGRADE, *said.splitlines()[-1].split()[1:]], cwd=folder, check=True)
    marked = (grades / "feedback/kai.html").read_text(encoding="utf-8")
    assert "Not given" in marked and marked.count("No answer was found") == 1


def faults_of(page):
    """Check a page wide and light, and then narrow and dark."""
    for width, scheme in ((1280, "light"), (360, "dark")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        for each in violations(page):
            yield f"{page.url} at {width}: {each}"
        if page.evaluate("document.documentElement.scrollWidth") > width:
            yield f"{page.url} is wider than {width}"


def screens(page, server):
    """Go to each screen in turn, and yield once it is there."""
    student, marker, instructor = re.findall(r"http\S+/enter/\S+", " ".join(server.said))
    page.goto(server.address)
    yield
    visitor = server.visitor(student)
    wait_for(lambda: visitor.get("/work/week1/").status_code == 200)
    code = find_course(None).assignment("week1").scripts[0].solved.replace("-2 * n", "-n")
    receipt = visitor.upload({"week1.py": code.encode()}, "week1")
    visitor.checked(receipt)
    tours = {
        student: [
            "/work/",
            "/work/week1/",
            visitor.path_of(receipt),
            "/work/concentration/feedback",
        ],
        marker: [
            *("/mark/", "/mark/concentration/", "#groups li:has-text('Not named') a"),
            *("text=All the code", ".line.marked a"),
            *(
                "/mark/concentration/questions/hoeffding_proof/",
                "text=Kai Sorrel",
                "#rubric summary",
            ),
        ],
        instructor: [
            *(
                "/course/",
                "/people",
                "button:text('Issue')",
                "/course/concentration/publish",
                "/course/week1/",
                "button:text('Export')",
            ),
            *("/grades/", f"{GRADES}/", f"{GRADES}/feedback/kai.html", f"{GRADES}/regrades"),
            *(f"{GRADES}/history", f"{GRADES}/similar/", "#pairs a"),
        ],
    }
    for link, steps in tours.items():
        page.goto(link)
        for step in steps:
            if step.startswith("/"):
                assert page.goto(server.address + step).status == 200
            else:
                page.locator(step).first.click()
                page.wait_for_load_state()
            yield
    expect(page.locator("h1")).to_have_text("Bea Myrtle (bea) and Quin Sedge (quin)")


@pytest.mark.full
def test_every_screen_of_the_site(demo):
    with Server(demo[0], "--serve", command="demo") as server, opened() as page:
        faults = [fault for _ in screens(page, server) for fault in faults_of(page)]
        page.evaluate("document.querySelector('main').append(document.createElement('input'))")
        assert "label" in next(faults_of(page)), "axe should find the fault that was just put in."
    assert faults == []
    assert server.errors == ""


def test_the_demo_leaves_a_folder_of_other_files_alone(tmp_path):
    (tmp_path / "roster.csv").write_text("mine")
    run = subprocess.run([LTGRADE, "demo", tmp_path], capture_output=True, text=True)
    assert (run.returncode, (tmp_path / "roster.csv").read_text()) == (1, "mine")
    assert "Name a new folder" in run.stderr
