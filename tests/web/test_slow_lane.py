"""One student's endless loop costs only that student.

A test's limit is ten minutes here, and the code that is stuck sleeps. So whatever has to wait for
it never happens, and no test needs a clock.
"""

import shutil

import distributed
import pytest
from office import AREA, DICE, MINICOURSE, PERIMETER, copy_assignment
from serving import links_in, wait_for

from autograder.gradebook.store.database import lock

pytestmark = pytest.mark.full

STUDENTS = ["ada", "ben", "cy", "dot", "eve", "fay", "gus", "hal"]


def stuck(mark):
    return {"mini.py": f"# {mark}\nimport time\ndef area(w, h):\n    time.sleep(3600)\n".encode()}


def right(mark):
    return {"mini.py": f"# {mark}\n".encode() + AREA + DICE}


def runs_of(site, student):
    """Each run that waits or is running, as (hidden, slow)."""
    query = "SELECT hidden, slow FROM runs JOIN attempts a ON a.id = attempt WHERE source = "
    return set(site.sql(f"{query} '{student}'"))


def results_of(site, student):
    query = "SELECT 1 FROM results JOIN attempts USING (work) WHERE source = "
    return len(site.sql(f"{query} '{student}'"))


def get_stuck(site, student):
    """Upload code that never ends, and return its receipt once it is in the slow lane."""
    visitor = site.as_(student)
    receipt = visitor.upload(stuck(student))
    wait_for(lambda: runs_of(site, student) == {(0, 1), (1, 1)})
    return visitor, receipt


def final_score(site, student):
    wait_for(lambda: site.column("status")[student] == "graded")
    return site.column("score")[student]


@pytest.fixture(scope="module")
def opened(mid_term, tmp_path_factory):
    site = type(mid_term)(shutil.copytree(MINICOURSE, tmp_path_factory.mktemp("slow") / "course"))
    copy_assignment(site, "other")
    site.edit("assignment.toml", "cpu_seconds = 1", "cpu_seconds = 600")
    site.trouble = site.root.with_name("trouble")
    # While that file is there, one hidden test fails on any answer, and on the model too.
    fragile = f"check.that(not os.path.exists({str(site.trouble)!r}), 'The disk is away.')"
    site.edit("test_hidden.py", "    cases = ", f"    import os\n    {fragile}\n    cases = ")
    site.write("roster.csv", "student\n" + "\n".join(STUDENTS))
    site.links = links_in(site.run("invite", "--roster", "roster.csv"))
    site.run("open", "mini")
    return site


@pytest.fixture(scope="module")
def site(opened, tmp_path_factory):
    """A site with one worker, on which Ada and Ben are stuck for good."""
    site = opened.copied(tmp_path_factory.mktemp("stuck"))
    with site.serve():
        cy = site.as_("cy")
        cy.page("/work/mini/")
        cy.checked(cy.upload(right("how long the tests usually take")))
        site.settle()
        get_stuck(site, "ada")
        get_stuck(site, "ben")
        yield site
    assert "Traceback" not in site.server.errors


def test_others_get_their_public_and_hidden_results(site):
    dot = site.as_("dot")
    assert "Passed" in dot.checked(dot.upload(right("dot")))
    assert final_score(site, "dot") == "10"


def test_slow_work_is_pending_and_its_student_is_told_why(site):
    hal, receipt = get_stuck(site, "hal")
    assert "waits in a slower queue" in hal.page(hal.path_of(receipt))
    wait_for(lambda: site.column("status")["hal"] == "pending")
    assert site.column("final")["hal"] == ""


def test_a_students_many_endless_uploads_leave_one_attempt_in_the_queue(site):
    eve = site.as_("eve")
    receipts = [eve.upload(stuck(f"eve {number}")) for number in range(3)]
    query = "SELECT attempt, slow FROM runs JOIN attempts a ON a.id = attempt WHERE source = 'eve'"
    last = int(receipts[-1].url.split("/")[-2])
    wait_for(lambda: site.sql(query) == [(last, 1)] * 2)
    assert "a later upload replaced it" in eve.page(eve.path_of(receipts[0]))


def test_only_the_attempt_that_counts_meets_the_hidden_tests_until_another_does(site):
    fay = site.as_("fay")
    with lock(site.out, "grade-mini"):  # No hidden run starts before both have come.
        fay.upload({"mini.py": b"# fay\n" + AREA})
        last = fay.upload(right("fay"))
        fay.checked(last)
        site.run("export", "mini", "--to", "csv", status=None)
    assert (final_score(site, "fay"), results_of(site, "fay")) == ("10", 1)
    fay.do(fay.path_of(last), "take_back")
    wait_for(lambda: site.column("score")["fay"] == "4")
    assert results_of(site, "fay") == 2


def test_staff_jobs_wait_neither_for_students_nor_for_another_assignments_job(site):
    instructor = site.as_("instructor")
    with lock(site.out, "grade-mini"):
        instructor.do("/course/mini/", "grade")
        instructor.do("/course/other/", "grade")
        wait_for(lambda: site.sql("SELECT 1 FROM jobs WHERE name = 'other' AND state = 'done'"))
        assert site.sql("SELECT 1 FROM jobs WHERE name = 'mini' AND state != 'done'")
    wait_for(lambda: not site.sql("SELECT 1 FROM jobs WHERE state != 'done'"))
    assert site.column("status")["ben"] == "pending"


def test_a_run_that_ended_in_a_grader_fault_is_tried_again_afresh(opened, site):
    """The answer fails the same test, so each try asks how the model does on that."""
    opened.trouble.touch()
    site.as_("gus").upload({"mini.py": PERIMETER + DICE})
    wait_for(lambda: site.column("status")["gus"] == "grader_fault")
    opened.trouble.unlink()
    site.sql("UPDATE runs SET not_before = ''")
    assert final_score(site, "gus") == "6"


def test_a_mended_upload_overtakes_its_students_slow_run(site):
    """Ada's run has held the slow lane from the start, and a student has only one run at a time."""
    ada = site.as_("ada")
    assert "Passed" in ada.checked(ada.upload(right("ada")))
    assert final_score(site, "ada") == "10"


def test_on_a_cluster_the_slow_lane_leaves_room_and_gives_way(opened, tmp_path):
    site = opened.copied(tmp_path)
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 2}
    with (
        distributed.LocalCluster(n_workers=1, **options) as cluster,
        site.serve("--scheduler", cluster.scheduler_address),
    ):
        ada, _ = get_stuck(site, "ada")
        get_stuck(site, "ben")
        site.as_("cy").upload(right("cy"))
        assert final_score(site, "cy") == "10"
        ada.upload(right("ada"))
        assert final_score(site, "ada") == "10"
