"""Naming a mistake for the kinds of exercise that are no plain function."""

import re

import pytest
from kinds import RIGHT, fill, set_assignment
from office import Office
from serving import Server

from autograder.course import find_course

WRONG = {
    "MeanModel": "self.constant_ = np.max(y); return self",
    "vc_dimension": "len(np.arange(7))",
    "plot_radius": "plt.loglog(sizes, 1 / sizes); plt.xlabel('n'); plt.ylabel('r')",
}


@pytest.mark.full
def test_a_class_a_variable_and_a_plot_each_become_a_named_mistake(tmp_path):
    root, _ = set_assignment(tmp_path, skipping=("verify", "release"))
    office, stub = Office(root), find_course(root).assignment("week2").scripts[0].stub
    for student in ("ada", "ben"):
        office.write(f"inbox/{student}.py", fill(stub, RIGHT | WRONG))
    office.run("grade", "week2", "inbox")
    with Server(root, "--jobs", "1") as server:
        tam = server.visitor(server.link)
        groups = re.findall(r'href="([^"]+/groups/(\w+)/[^"]+)"', tam.page("/mark/week2/"))
        assert {exercise for _, exercise in groups} == WRONG.keys()
        for group, exercise in groups:
            tam.page(group)
            tam.do(group, "name", label="seen", sentence=f"A slip in {exercise}.")
    assert "week2: ok" in office.run("verify", "week2")
    office.run("grade", "week2", "inbox")
    page = next((office.out / "week2/feedback").glob("ada*")).read_text()
    assert [name for name in WRONG if f"A slip in {name}." not in page] == []
