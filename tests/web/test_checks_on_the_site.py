"""Checks and runs in the workspace, on a real site with one worker for each lane.

A test's limit is ten minutes here, and the code that is stuck sleeps. So whatever has to wait for
it never happens, and no test needs a clock.
"""

import shutil
from html import escape

import distributed
import pytest
from checking_on_site import Checker
from office import AREA, DICE, MINICOURSE, PERIMETER
from serving import links_in, wait_for

pytestmark = pytest.mark.full

STUDENTS = ["ada", "ben", "cy", "dot", "eve", "fay", "gus", "hal"]
RIGHT = {"area": AREA.decode(), "dice_mean": DICE.decode()}
STUCK = "import time\ndef area(width, height):\n    time.sleep(3600)\n"
# The public test has a 3 by 4 rectangle, which only the hidden one can tell from these.
ONLY_PUBLIC = "def area(width, height):\n    return 12\n"
ONE_SLIP = "def area(width, height):\n    size = width / height\n    return size\n"
MARKUP = '<img src=x onerror="alert(1)">'


def choose_feedback(site, feedback):
    site.write("policy.toml", f'version = 1\n[defaults]\nfeedback = "{feedback}"\n')


@pytest.fixture(scope="module")
def opened(mid_term, tmp_path_factory):
    site = type(mid_term)(shutil.copytree(MINICOURSE, tmp_path_factory.mktemp("checks") / "course"))
    site.edit("assignment.toml", "cpu_seconds = 1", "cpu_seconds = 600")
    site.write("roster.csv", "student\n" + "\n".join(STUDENTS))
    site.links = links_in(site.run("invite", "--roster", "roster.csv"))
    site.run("open", "mini")
    return site


@pytest.fixture(scope="module")
def running(opened, tmp_path_factory):
    site = opened.copied(tmp_path_factory.mktemp("running"))
    with site.serve():
        Checker(site.as_("ada")).last()
        yield site
    assert "Traceback" not in site.server.errors


@pytest.fixture
def site(running):
    choose_feedback(running, "public")
    return running


def get_stuck(checker, *exercises):
    check = checker.follow(checker.ask(RIGHT | {"area": STUCK}, *exercises), ["waiting"])
    assert check["state"] == "slow"
    return check


def napping(seconds):
    return f"import time\ndef area(width, height):\n    time.sleep({seconds})\n    return 12"


def area_of(check):
    return check["exercises"]["area"]


def test_a_check_of_all_gives_each_verdict_and_keeps_it(site):
    ada = Checker(site.as_("ada"))
    check = ada.check({"area": AREA.decode()}, "area", "dice_mean")
    verdicts = {name: (each["tone"], each["verdict"]) for name, each in check["exercises"].items()}
    assert verdicts == {"area": ("good", "Passed"), "dice_mean": ("idle", "Not attempted")}
    assert ada.last()["area"] == area_of(check) | {"source": AREA.decode()}


def test_a_failed_public_test_shows_its_call_and_its_named_mistake(site):
    html = area_of(Checker(site.as_("ben")).check({"area": PERIMETER.decode()}))["html"]
    assert "area(3, 4)" in html
    assert "the distance around the rectangle" in html
    assert "behaves as if it had this mistake" in html


def test_only_full_feedback_gives_a_hidden_verdict(site):
    cy = Checker(site.as_("cy"))
    public = area_of(cy.check({"area": ONLY_PUBLIC}))
    choose_feedback(site, "full")
    asked = cy.follow(cy.ask({"area": ONLY_PUBLIC}), ["waiting", "slow"])
    full = area_of(asked)
    assert (public["verdict"], full["verdict"]) == ("Passed", "Failed")
    assert "also counts hidden tests" in public["html"]
    assert "random rectangles" not in public["html"]
    assert "random rectangles" in full["html"]
    assert "practice inputs" in full["html"]
    choose_feedback(site, "public")
    assert "area" not in cy.last()
    assert cy.again(asked)["exercises"] == {}


def test_with_full_feedback_the_faulty_line_follows_the_verdict(site):
    choose_feedback(site, "full")
    wait_for(lambda: not site.sql("SELECT 1 FROM checks WHERE state = 'explaining'"))
    check = Checker(site.as_("dot")).check({"area": ONE_SLIP})
    assert [(mark["key"], mark["line"]) for mark in check["marks"]] == [("code:area", 2)]
    assert "Your code: line 2<" in area_of(check)["html"]
    assert "width * height" not in area_of(check)["html"]


def test_an_error_in_a_helper_is_marked_in_the_helpers_own_cell(site):
    cells = {
        "own:1:": "def product(a, b):\n    return a * c",
        "area": "def area(width, height):\n    return product(width, height)",
    }
    check = Checker(site.as_("ada")).check(cells, "area")
    (mark,) = check["marks"]
    assert (mark["key"], mark["line"], mark["exercise"]) == ("own:1:", 2, "area")
    assert "NameError" in mark["message"]
    assert "line 2 of your cell that begins “def product(a, b):”" in area_of(check)["html"]


def test_a_syntax_error_elsewhere_is_told_without_the_name_of_a_file(site):
    check = Checker(site.as_("ben")).check(RIGHT | {"own:1:": "x = 1\ny = = 2"}, "area")
    assert area_of(check)["verdict"] == "Passed"
    assert "Line 2 of your cell that begins “x = 1” has a syntax" in area_of(check)["html"]
    assert ".ipynb" not in area_of(check)["html"]


def test_a_run_shows_what_a_cell_prints_and_marks_where_it_stops(site):
    cells = RIGHT | {"own:1:code:area": "print(area(2, 5))\n1 / 0"}
    check = Checker(site.as_("cy")).check(cells, run="own:1:code:area")
    assert ">10\n</pre>" in check["output"]
    assert "ZeroDivisionError" in check["output"]
    assert [(mark["key"], mark["line"]) for mark in check["marks"]] == [("own:1:code:area", 2)]


def test_what_a_students_code_prints_returns_and_raises_stays_text(site):
    dot = Checker(site.as_("dot"))
    cells = {
        "own:1:": f"print('{MARKUP}')\nraise ValueError('{MARKUP}')",
        "area": f"def area(w, h):\n    print('{MARKUP}')\n    return '{MARKUP}'",
        "dice_mean": f"def dice_mean(n, rng):\n    raise ValueError('{MARKUP}')",
    }
    verdicts = [dot.check(cells, name)["exercises"][name]["html"] for name in RIGHT]
    for html in [*verdicts, dot.check(cells, run="own:1:")["output"]]:
        assert "<img" not in html
        assert escape("<img src=x") in html
    # The control: a figure does arrive as markup.
    drawing = {"own:1:": "import matplotlib.pyplot as plt\nplt.plot([1, 2])"}
    assert "<img" in dot.check(drawing, run="own:1:")["output"]


def test_a_loop_waits_in_the_slow_lane_until_its_student_mends_it(site):
    eve = Checker(site.as_("eve"))
    fay = Checker(site.as_("fay"))
    loops = [get_stuck(eve, "area", "dice_mean"), get_stuck(fay, "area")]
    assert "slower queue" in loops[0]["message"]
    assert area_of(Checker(site.as_("ada")).check(RIGHT))["tone"] == "good"
    assert site.sql("SELECT count(DISTINCT person) FROM checks WHERE suspect") == [(2,)]
    for checker, loop in zip((eve, fay), loops, strict=True):
        assert area_of(checker.check(RIGHT, "area"))["tone"] == "good"
        assert checker.again(loop)["state"] == "replaced"
    assert site.sql("SELECT count(*) FROM checks WHERE suspect") == [(0,)]


def test_slow_code_that_ends_gets_the_lane_that_a_replaced_loop_has_left(site):
    eve = Checker(site.as_("eve"))
    get_stuck(eve, "area")
    assert area_of(eve.check({"area": napping(2.5)}))["verdict"] == "Passed"


def test_neither_a_students_stuck_upload_nor_their_stuck_check_holds_up_the_other(site):
    gus = site.as_("gus")
    checker = Checker(gus)
    gus.page("/work/mini/")
    gus.upload({"mini.py": STUCK.encode()})
    wait_for(lambda: site.sql("SELECT 1 FROM runs WHERE slow AND NOT hidden"))
    assert area_of(checker.check(RIGHT))["tone"] == "good"
    loop = get_stuck(checker, "area")
    assert "Passed" in gus.checked(gus.upload({"mini.py": AREA + DICE}))
    wait_for(lambda: site.column("score")["gus"] == "10")
    assert checker.again(loop)["state"] == "slow"
    checker.check(RIGHT)


def test_staff_can_check_in_a_trial(site):
    assert area_of(Checker(site.as_("instructor")).check(RIGHT))["tone"] == "good"


def test_a_check_that_was_running_when_the_site_was_killed_ends_after_a_restart(opened, tmp_path):
    site = opened.copied(tmp_path)
    with site.serve():
        hal = Checker(site.as_("hal"))
        check = hal.ask({"area": napping(1)})
        wait_for(lambda: site.sql("SELECT 1 FROM checks WHERE started OR state = 'done'"))
        site.server.kill()
        site.server.start()
        assert area_of(hal.follow(check))["verdict"] == "Passed"


def test_with_no_sandbox_a_check_ends_and_only_staff_are_told_why(opened, tmp_path):
    site = opened.copied(tmp_path)
    with site.serve("--isolation", "uid"):
        student, staff = (Checker(site.as_(who)).check(RIGHT) for who in ("ada", "instructor"))
    assert "not your doing" in student["message"]
    assert "cannot be confined" not in student["message"]
    assert "cannot be confined" in staff["message"]


def test_on_a_cluster_a_loop_leaves_room_for_other_checks(opened, tmp_path):
    site = opened.copied(tmp_path)
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 2}
    with (
        distributed.LocalCluster(n_workers=1, **options) as cluster,
        site.serve("--scheduler", cluster.scheduler_address),
    ):
        get_stuck(Checker(site.as_("ada")), "area")
        assert area_of(Checker(site.as_("ben")).check(RIGHT))["tone"] == "good"
        assert cluster.scheduler.n_tasks >= 2
