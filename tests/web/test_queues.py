"""The site's queues outlive a crash, try again, can use a cluster, and confine all code."""

from collections import Counter
from dataclasses import replace

import distributed
import psutil
import pytest
from office import AREA, DICE, TELLS_THE_TIME, WORK
from serving import wait_for

from autograder.gradebook.opening import open_book
from autograder.gradebook.site import uploads
from autograder.gradebook.store.database import lock, transaction
from autograder.gradebook.store.results import as_stored, unpacked

pytestmark = pytest.mark.full

SLOW = b"import time\ndef area(width, height):\n    time.sleep(0.05)\n    return width * height\n"


def gradings(site):
    """How often each distinct work was graded."""
    return Counter(work for (work,) in site.sql("SELECT work FROM results"))


def end_the_delays(site):
    site.sql("UPDATE runs SET not_before = ''", "UPDATE jobs SET not_before = ''")


def test_every_receipt_has_its_results_after_a_kill_and_no_work_is_graded_twice(stopped):
    with stopped.serve():
        students = [stopped.as_(student) for student in ("ada", "ben", "cy", "dot")]
        with lock(stopped.out, "grade-mini"):  # No hidden run starts before all have uploaded.
            receipts = [
                (visitor, visitor.upload({"mini.py": b"# %d\n" % number + SLOW + DICE}))
                for number, visitor in enumerate(students)
            ]
        wait_for(lambda: gradings(stopped).total() > len(WORK))
        below = psutil.Process(stopped.server.process.pid).children(recursive=True)
        stopped.server.kill()
        assert gradings(stopped).total() < len(WORK) + len(students)
        wait_for(lambda: not any(p.is_running() and p.status() != "zombie" for p in below))
        stopped.server.start()
        stopped.settle()
        assert all("Passed" in visitor.checked(receipt) for visitor, receipt in receipts)
    assert list(gradings(stopped).values()) == [1] * (len(WORK) + len(students))
    assert set(stopped.column("score").values()) == {"10"}


def test_hidden_runs_wait_for_a_grading_and_keep_to_the_released_tests(site):
    site.edit("test_hidden.py", "width * height", "0")
    with lock(site.out, "grade-mini"):
        dot = site.as_("dot")
        assert "Passed" in dot.checked(dot.upload({"mini.py": AREA}))
        wait_for(lambda: site.column("status")["dot"] == "pending")
    site.settle()
    assert site.column("score")["dot"] == "4"


def test_neither_run_of_an_upload_tries_an_unchanged_answer_again(site):
    dot = site.as_("dot")
    for dice in (DICE, DICE.replace(b"7", b"6")):
        dot.checked(dot.upload({"mini.py": TELLS_THE_TIME + dice}))
        site.settle()
    for query in (
        "SELECT result FROM results ORDER BY id DESC LIMIT 2",
        "SELECT public_result FROM uploads ORDER BY attempt DESC LIMIT 2",
    ):
        second, first = (unpacked(stored).exercises for (stored,) in site.sql(query))
        assert second[0] == first[0]
    assert site.column("score")["dot"] != "6"  # The first, right `dice_mean` earned 6.


def test_a_release_that_fails_its_gate_opens_nothing(empty):
    empty.edit("mistakes.py", "2 * (width + height)", "width * height")
    empty.links = {}
    with empty.serve():
        instructor = empty.as_("instructor")
        instructor.do("/course/mini/", "open")
        empty.settle()
        page = instructor.page("/course/mini/")
    assert "fails its release gate" in page and "Not shown to students" in page


def test_with_no_sandbox_uploads_are_kept_and_run_once_there_is_one(stopped):
    """The `uid` level is refused while others can read `lt_reference`. Nothing stands in."""
    with stopped.serve("--isolation", "uid"):
        receipt = stopped.as_("dot").upload({"mini.py": AREA})
        instructor = stopped.as_("instructor")
        wait_for(lambda: "cannot be confined" in instructor.page("/course/"))
    assert "safely stored" in receipt.text
    assert gradings(stopped).total() == len(WORK)
    with stopped.serve():
        stopped.settle()
        assert "cannot be confined" not in stopped.as_("instructor").page("/course/")
    assert stopped.column("score")["dot"] == "4"


def test_a_job_that_could_not_write_is_tried_again(shared):
    in_the_way = shared.folder / "submissions.zip"
    in_the_way.mkdir()
    instructor = shared.as_("instructor")
    instructor.do("/course/mini/", "export", target="submissions")
    wait_for(lambda: "Is a directory" in instructor.page("/course/mini/"))
    in_the_way.rmdir()
    end_the_delays(shared)
    shared.settle()
    assert "Packed 3 files." in instructor.page("/course/mini/")


def test_a_waiting_release_does_not_reopen_what_was_published_meanwhile(site):
    instructor = site.as_("instructor")
    with lock(site.out, "grade-mini"):
        instructor.do("/course/mini/", "open")
        instructor.do("/course/mini/", "publish")
    site.settle()
    refused = site.as_("ada").upload({"mini.py": AREA})
    assert (refused.status_code, "is closed" in refused.text) == (422, True)


def test_every_kind_of_run_can_go_to_a_dask_cluster(stopped):
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 2}
    with (
        distributed.LocalCluster(n_workers=1, **options) as cluster,
        stopped.serve("--scheduler", cluster.scheduler_address) as server,
    ):
        dot = stopped.as_("dot")
        assert "Passed" in dot.checked(dot.upload({"mini.py": AREA}))
        stopped.settle()
        assert cluster.scheduler.n_tasks == 2  # the public run and the hidden one
        below = psutil.Process(server.process.pid).children(recursive=True)
        assert not any("engine.workers.worker_main" in each.cmdline() for each in below)
    assert stopped.column("score")["dot"] == "4"


def test_a_renamed_assignment_keeps_its_queue_and_its_handout(site):
    dot = site.as_("dot")
    dot.upload({"mini.py": AREA})
    site.run("rename", "mini", "week1")
    site.settle()
    assert site.rows("week1")["dot"]["score"] == "4"
    assert dot.get("/work/week1/handout.zip").status_code == 200


def test_a_hidden_run_takes_over_pictures_only_at_first_and_on_the_same_variant_and_tests(site):
    ((in_force,),) = site.sql("SELECT bundle FROM assignments WHERE name = 'mini'")

    def pictures(variant, bundle=in_force):
        with open_book(site.out) as book:
            drawn = uploads.public_pictures(book, attempt, variant, bundle)
        return [test.picture for test in drawn]

    with lock(site.out, "grade-mini"):  # The hidden run waits.
        dot = site.as_("dot")
        dot.checked(dot.upload({"mini.py": b"# A new file\n" + AREA}))
        ((attempt,),) = site.sql("SELECT max(attempt) FROM uploads")
        ((stored,),) = site.sql(f"SELECT public_result FROM uploads WHERE attempt = {attempt}")
        public, _, bundle = as_stored(stored)
        with open_book(site.out) as book, transaction(book):
            area = public.exercises[0]
            area = replace(area, tests=(replace(area.tests[0], picture="a figure"),))
            public = replace(public, exercises=(area,))
            uploads.put_public_result(book, attempt, public, bundle=bundle)
        assert pictures(variant=0) == ["a figure"]
        assert pictures(variant=2) == []
        assert pictures(variant=0, bundle="the digest of corrected tests") == []
    site.settle()
    assert pictures(variant=0) == []
