"""The site's queues are fair, outlive a crash, can use a cluster, and never run code unconfined."""

import re
import subprocess
from collections import Counter
from pathlib import Path

import distributed
import psutil
import pytest
from office import AREA, DICE, WORK, environment
from serving import wait_for

from autograder.gradebook.opening import open_book
from autograder.gradebook.site import uploads
from autograder.gradebook.store.database import lock
from autograder.result import Result, Status

pytestmark = pytest.mark.full

SLOW = b"import time\ndef area(width, height):\n    time.sleep(0.05)\n    return width * height\n"


def gradings(site):
    """How often each distinct work was graded."""
    return Counter(work for (work,) in site.sql("SELECT work FROM results"))


def test_every_receipt_is_graded_once_after_a_kill(site):
    students = [site.as_(student) for student in ("ada", "ben", "cy", "dot")]
    receipts = [
        (visitor, visitor.upload({"mini.py": b"# %d %d\n" % (number, again) + SLOW + DICE}))
        for again in range(2)
        for number, visitor in enumerate(students)
    ]
    wait_for(lambda: gradings(site).total() > 3)
    below = psutil.Process(site.server.process.pid).children(recursive=True)
    site.server.kill()
    assert gradings(site).total() < 11
    wait_for(lambda: not any(p.is_running() and p.status() != "zombie" for p in below))
    site.server.start()
    site.settle()
    assert all("Passed" in visitor.checked(receipt) for visitor, receipt in receipts)
    assert list(gradings(site).values()) == [1] * 11
    assert set(site.column("score").values()) == {"10"}


def test_a_student_who_uploads_often_delays_only_themselves(stopped):
    owners = {1: "ada", 2: "ben", 3: "cy"}
    with open_book(stopped.out) as book:
        book.execute("DELETE FROM uploads")
        for number, identity in enumerate([1, 1, 1, 2, 2, 3], 10):
            book.execute(
                "INSERT INTO attempts SELECT ?, assignment, ?, source, work, attachments, "
                "submitted_at, late, status, details, downloaded_at, '' FROM attempts LIMIT 1",
                (number, identity),
            )
            book.execute(
                "INSERT INTO uploads VALUES (?1, ?1, ?1, ?2, NULL, NULL)", (number, identity)
            )
        assert owners[uploads.next_to_check(book, busy=[1]).identity] == "ben"
        order = []
        while upload := uploads.next_to_check(book, busy=[]):
            order.append(owners[upload.identity])
            uploads.put_public_result(book, upload.id, Result("mini", Status.GRADED, ()))
    assert order == ["ada", "ben", "cy", "ada", "ben", "ada"]


def test_grading_waits_for_the_command_line_and_keeps_to_the_released_tests(site):
    site.edit("test_hidden.py", "width * height", "0")
    with lock(site.out, "grade-mini"):
        dot = site.as_("dot")
        assert "Passed" in dot.checked(dot.upload({"mini.py": AREA}))
        wait_for(lambda: site.sql("SELECT 1 FROM jobs WHERE state = 'running'"))
    site.settle()
    assert site.column("score")["dot"] == "4"


def test_a_release_that_fails_its_gate_opens_nothing(empty):
    empty.edit("mistakes.py", "2 * (width + height)", "width * height")
    empty.links = {}
    with empty.serve():
        instructor = empty.as_("instructor")
        instructor.do("/course/mini/", "open")
        empty.settle()
        page = instructor.page("/course/mini/")
    assert "fails its release gate" in page and "Not shown to students" in page


def test_with_no_sandbox_uploads_are_kept_and_not_run(stopped):
    """The `uid` level is refused while others can read `lt_reference`. Nothing stands in."""
    with stopped.serve("--isolation", "uid"):
        receipt = stopped.as_("dot").upload({"mini.py": AREA})
        instructor = stopped.as_("instructor")
        wait_for(lambda: instructor.page("/course/").count("cannot be confined") == 2)
    assert "safely stored" in receipt.text
    assert gradings(stopped).total() == len(WORK)
    with stopped.serve():
        stopped.settle()
    assert stopped.column("score")["dot"] == "4"


def test_grading_on_a_dask_cluster(stopped):
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=1, **options) as cluster,
        stopped.serve("--scheduler", cluster.scheduler_address),
    ):
        stopped.as_("dot").upload({"mini.py": AREA})
        stopped.settle()
        assert cluster.scheduler.n_tasks == 1
    assert stopped.column("score")["dot"] == "4"


def test_a_backup_made_while_the_site_runs_has_the_newest_upload(site, tmp_path):
    site.as_("dot").upload({"mini.py": AREA})
    guide = (Path(__file__).parents[2] / "docs/instructors.md").read_text()
    command = re.search(r"(?m)^\(umask.*", guide)[0]
    subprocess.run(["sh", "-c", command], cwd=site.root, env=environment(), check=True)
    site.server.stop()
    site.out.rename(tmp_path / "lost")
    site.out.mkdir(mode=0o700)
    (site.root / "backup.sqlite").rename(site.out / "gradebook.sqlite")
    with site.serve():
        site.settle()
    assert site.exported("score") == {"ada": "10", "ben": "6", "cy": "4", "dot": "4"}


def test_a_waiting_release_does_not_reopen_what_was_published_meanwhile(site):
    instructor = site.as_("instructor")
    instructor.do("/course/mini/", "open")
    instructor.do("/course/mini/", "publish")
    site.settle()
    assert site.as_("ada").upload({"mini.py": AREA}).status_code == 422


def test_a_renamed_assignment_keeps_its_queue_and_its_handout(site):
    dot = site.as_("dot")
    dot.upload({"mini.py": AREA})
    site.run("rename", "mini", "week1")
    site.settle()
    assert site.rows("week1")["dot"]["score"] == "4"
    assert dot.get("/work/week1/handout.zip").status_code == 200
