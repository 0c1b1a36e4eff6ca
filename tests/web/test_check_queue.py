"""The rules of checks, with workers that run nothing and end each job when a test says so."""

import queue
import random
import re
import time
from contextlib import ExitStack

import pytest
from checking_on_site import Checker
from office import AREA
from serving import wait_for
from still_site import still_site

from autograder.bundle import ANSWERED, Run
from autograder.gradebook.opening import open_book
from autograder.result import ExerciseResult, Outcome, Result, Status, TestResult
from autograder.web.workspace import checks as routes
from autograder.workflows.site import lanes
from autograder.workflows.site.check_queue import CheckQueue
from autograder.workflows.site.run_queue import RunQueue

OVERRUNS = "overruns"
MISTAKE = "mistake"
ONLY_SET = "only set"
DRAWN = "drawn"


def exercise_result(name, ending):
    outcome = Outcome({MISTAKE: "failed", ONLY_SET: "passed", DRAWN: "passed"}.get(ending, ending))
    test = TestResult(
        id=f"test{ANSWERED}" if ending == ONLY_SET else "test",
        label="A first test.",
        hidden=False,
        points=1,
        outcome=outcome,
        reason=f"It is {outcome}.",
        picture="AAAA" if ending == DRAWN else "",
    )
    named = {"mistake": "sum", "diagnosis": "You <add>."} if ending == MISTAKE else {}
    behaviour = "wrong" if outcome is Outcome.FAILED else ""
    return ExerciseResult(name, name, 1, (test,), behaviour=behaviour, **named)


class HeldWorker:
    """Holds each Work until it is given an ending. It answers a warm-up at once."""

    def __init__(self, bundle):
        self.bundle = bundle
        self.endings = queue.Queue()
        self.work = None
        self.graded = []

    def grade(self, work, **limits):
        self.graded.append(work.exercises)
        ending = "passed"
        if not self.bundle.is_practice or "mini.ipynb" in work.files:
            self.work = work
            ending = self.endings.get()
            self.work = None
        if ending == OVERRUNS:
            return Run(Result.ungraded(self.bundle.spec, Status.PENDING, ""), {})
        exercises = tuple(exercise_result(name, ending) for name in work.exercises or ())
        return Run(Result("mini", Status.GRADED, exercises), {})

    def close(self):
        self.endings.put(OVERRUNS)


class HeldWorkers:
    cluster_size = None

    def start(self, bundle, niceness):
        return HeldWorker(bundle)

    def count_cluster(self):
        pass


class CountingLanes(lanes.Lanes):
    starts = 0

    def start(self, job, make):
        self.starts += 1
        super().start(job, make)


def is_held(job):
    worker = job.worker
    return worker and worker.work and not job.cancelled


class Queues:
    """A site with two cores, whose queues move only in `advance`."""

    def __init__(self, office, site, book):
        self.office = office
        self.site = site
        self.lanes = CountingLanes(office.out, HeldWorkers(), cores=2)
        self._book = book
        self._queues = RunQueue(self.lanes), CheckQueue(self.lanes)
        self._checkers = {}

    def __getitem__(self, who):
        if who not in self._checkers:
            visitor = self.site.staff if who == "staff" else self.site.as_(who)
            self._checkers[who] = Checker(visitor)
        return self._checkers[who]

    def ask(self, who, *exercises):
        return self[who].ask({}, *exercises or ["area"])

    def advance(self):
        """Go on until every job that can start is held by its worker."""
        before = None
        while before != (before := (self.lanes.starts, self.lanes.jobs)):
            for each in self._queues:
                each.advance(self._book)
            while not all(map(is_held, self.lanes.jobs)):
                time.sleep(0.001)

    def running(self, lane):
        return [job for job in self.lanes.jobs if job.tests.lane == lane]

    def checks_in(self, lane):
        return [job.check.id for job in self.running(lane)]

    def end(self, job, ending):
        job.worker.endings.put(ending)
        while job in self.lanes.jobs:
            time.sleep(0.001)
        self.advance()

    def finish(self, who, ending, *exercises):
        """Have a check asked for and ended, and return its reply."""
        check = self.ask(who, *exercises)
        self.advance()
        (job,) = (job for job in self.running(lanes.CHECK) if job.check.id == check["id"])
        self.end(job, ending)
        return self[who].again(check)

    def stop(self):
        for job in self.lanes.jobs:
            self.lanes.cancel(job)
        wait_for(lambda: not self.lanes.jobs)


@pytest.fixture
def queues(stopped, monkeypatch):
    monkeypatch.setattr(routes, "WAIT_SECONDS", 0)
    with ExitStack() as stack:
        site = stack.enter_context(still_site(stopped))
        found = Queues(stopped, site, stack.enter_context(open_book(stopped.out)))
        stack.callback(found.stop)
        yield found


def with_full_feedback(queues):
    queues.office.write("policy.toml", 'version = 1\n[defaults]\nfeedback = "full"\n')


def test_opening_the_page_takes_two_workers_through_each_exercise(queues):
    queues["ada"].last()
    queues.advance()
    (bundle,) = queues.office.sql("SELECT bundle FROM assignments")[0]
    workers = queues.lanes.idle(lanes.Tests(lanes.CHECK, bundle))
    # Each exercise has a run of a named mistake, and one of the model.
    steps = [(), ("area",), ("area",), ("dice_mean",), ("dice_mean",)]
    assert [worker.graded for worker in workers] == [steps, steps]


def test_a_newer_check_replaces_one_that_waits(queues):
    everything = queues.ask("ada", "area", "dice_mean")
    one = queues.finish("ada", "passed")
    assert (queues["ada"].again(everything)["state"], one["state"]) == ("replaced", "done")


def test_a_check_that_has_begun_ends_before_its_students_next_begins(queues):
    first = queues.ask("ada")
    queues.advance()
    second = queues.ask("ada", "dice_mean")
    queues.advance()
    assert queues.checks_in(lanes.CHECK) == [first["id"]]
    queues.end(*queues.running(lanes.CHECK), "passed")
    assert queues["ada"].again(first)["exercises"]["area"]["tone"] == "good"
    assert queues.checks_in(lanes.CHECK) == [second["id"]]


def test_suspects_share_one_worker(queues):
    for who in ("ada", "ben"):
        assert queues.finish(who, OVERRUNS)["state"] == "slow"
    ada, _, cy = (queues.ask(who) for who in ("ada", "ben", "cy"))
    queues.advance()
    assert queues.checks_in(lanes.CHECK) == [ada["id"], cy["id"]]


def test_an_upload_is_tested_and_graded_while_checks_wait(queues):
    for who in ("ada", "ben", "cy"):
        queues.ask(who)
    queues["dot"].visitor.token = queues["dot"].token
    queues["dot"].visitor.upload({"mini.py": b"# Dot's\n" + AREA})
    queues.office.run("export", "mini", "--to", "csv", status=None)  # This queues the hidden run.
    queues.advance()
    queues.end(*queues.running(lanes.PUBLIC), "passed")
    assert (len(queues.running(lanes.CHECK)), len(queues.running(lanes.HIDDEN))) == (2, 1)


def test_while_students_check_hidden_runs_leave_a_part_of_a_cluster_free(tmp_path):
    cluster = lanes.Lanes(tmp_path, HeldWorkers(), cores=2)
    cluster.workers.cluster_size = 8
    before = cluster.room(lanes.HIDDEN)
    cluster.expect_checks()
    assert (before, cluster.room(lanes.HIDDEN)) == (8, 6)


def test_a_search_for_a_faulty_line_holds_up_no_verdict(queues):
    with_full_feedback(queues)
    wrong = queues.finish("ada", "failed")
    assert (wrong["state"], wrong["exercises"]["area"]["verdict"]) == ("explaining", "Failed")
    assert queues.finish("ada", "passed")["state"] == "done"
    queues.end(*queues.running(lanes.SEARCH), "failed")
    assert queues["ada"].last()["area"]["verdict"] == "Passed"


def test_a_check_that_no_queue_takes_is_given_up(queues):
    check = queues.ask("ada")
    queues.office.sql("UPDATE checks SET until = '2000'")
    given_up = queues["ada"].again(check)
    assert (given_up["state"], "Try again" in given_up["message"]) == ("done", True)


def test_a_value_that_is_only_set_is_not_shown_as_right(queues):
    area = queues.finish("ada", ONLY_SET)["exercises"]["area"]
    assert (area["tone"], area["verdict"]) == ("idle", "Answered")
    assert "does not tell whether that is right" in area["html"]
    assert stuck(queues) == ""


def test_a_plots_picture_is_shown_once_and_is_not_folded_away(queues):
    html = queues.finish("ada", DRAWN)["exercises"]["area"]["html"]
    assert html.count("<img") == 1
    assert html.index("<img") < html.index("<details")


def test_nobody_sees_anothers_check(queues):
    check = queues.finish("ada", "passed")
    queues.ask("ben")
    assert queues["ada"].get(f"checks/{check['id']}").status_code == 200
    for who in ("ben", "staff"):
        assert queues[who].get(f"checks/{check['id']}").status_code == 404
        assert queues[who].last() == {}


def test_a_student_may_check_once_it_is_closed_but_not_once_they_have_left(queues):
    queues.office.run("close", "mini")
    assert queues.ask("ada")["state"] == "waiting"
    queues.office.write("roster.csv", "student,name\nben,Ben Moss\ncy,Cy Reed\ndot,Dot Hazel\n")
    queues.office.run("roster", "roster.csv")
    refused = queues["ada"].send({"exercises": ["area"], "cells": {}})
    assert (refused.status_code, "no longer in this course" in refused.text) == (422, True)


def test_bad_requests_are_refused_with_a_reason(queues):
    bodies = {
        "no such exercise": {"exercises": ["volume"], "cells": {}},
        "no such cell of code": {"run": "answer:why", "cells": {}},
        "names nothing": {"exercises": [["area"]], "cells": {}},
        "Load the page again": {"exercises": ["area"], "cells": {"code:area": 5}},
        "100,000 characters": {"exercises": ["area"], "cells": {"code:area": "x" * 100_001}},
    }
    for reason, body in bodies.items():
        response = queues["ada"].send(body)
        assert (response.status_code, reason in response.json()["error"]) == (422, True)


def test_too_many_checks_in_a_minute_are_refused(queues, monkeypatch):
    monkeypatch.setattr(routes, "_A_MINUTE", 1)
    queues.ask("ada")
    refused = queues["ada"].send({"exercises": ["area"], "cells": {}})
    assert (refused.status_code, "Wait a moment" in refused.text) == (429, True)


def test_a_renamed_assignment_keeps_its_verdicts(queues):
    queues.finish("ada", "passed")
    queues.office.run("rename", "mini", "week1")
    assert list(Checker(queues["ada"].visitor, "week1").last()) == ["area"]


def stuck(queues):
    page = queues.site.staff.page("/grades/mini/")
    section = page.partition('id="stuck"')[2].partition("</section>")[0].partition("</p>")[2]
    return " ".join(re.sub("<[^>]*>", " ", section).split())


def test_the_class_page_counts_each_students_last_check(queues):
    endings = [("ada", "error"), ("ada", "passed"), ("ben", "error"), ("staff", "failed")]
    for who, ending in [*endings, ("cy", MISTAKE), ("dot", MISTAKE)]:
        queues.finish(who, ending)
    queues.finish("ada", "not_attempted", "dice_mean")
    assert stuck(queues) == (
        "The area of a rectangle 3 failing 1 passing "
        "2 Named mistake You &lt;add&gt;. 1 Error It is error."
    )


def test_the_class_page_leaves_out_old_checks_and_students_who_have_handed_in_a_right_answer(
    queues,
):
    """Ada's upload is right, and Ben's is wrong. Cy's is right, but is from before his check."""
    for who in ("ada", "ben", "cy", "dot"):
        queues.finish(who, "failed")
    person = "person = (SELECT person FROM students WHERE label = '{}')".format
    queues.office.sql(
        "UPDATE attempts SET submitted_at = strftime('%Y-%m-%dT%H:%M:%S+00:00', 'now', '-1 hour')",
        f"UPDATE verdicts SET at = datetime('now', '-2 hours') || '+00:00'WHERE NOT {person('cy')}",
        f"UPDATE verdicts SET at = datetime('now', '-25 hours') || '+00:00' WHERE {person('dot')}",
    )
    assert "2 failing 0 passing" in stuck(queues)


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.full) for n in (1, 2))])
def test_any_order_of_checks_keeps_to_the_limits_and_leaves_none_waiting(queues, seed):
    with_full_feedback(queues)
    rng = random.Random(seed)
    asked = []
    for _ in range(40):
        if queues.lanes.jobs and rng.random() < 0.5:
            job = rng.choice(queues.lanes.jobs)
            overruns = [OVERRUNS] * (job.tests.lane == lanes.CHECK)
            queues.end(job, rng.choice(["passed", "failed", *overruns]))
        else:
            who = rng.choice(["ada", "ben", "cy"])
            exercises = rng.sample(["area", "dice_mean"], rng.randint(1, 2))
            asked.append((who, queues.ask(who, *exercises)))
            queues.advance()
        people = [job.check.person for job in queues.running(lanes.CHECK)]
        assert len(people) == len(set(people)) <= 2
        assert len(queues.running(lanes.SLOW_CHECK)) <= 1
    while queues.lanes.jobs:
        queues.end(queues.lanes.jobs[0], "passed")
    assert {queues[who].again(check)["state"] for who, check in asked} <= {"done", "replaced"}
    assert all(queues[who].again(check)["exercises"] for who, check in dict(asked).items())
    # Three that had ended, one that was running, one whose line was being sought, and the last.
    assert max(queues.office.sql("SELECT count(*) FROM checks GROUP BY person")) <= (6,)
    assert not queues.office.sql("SELECT 1 FROM checks WHERE code IS NOT NULL")
