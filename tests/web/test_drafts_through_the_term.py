"""Drafts at the deadline, after a new release, in a team, and in a trial by staff."""

import shutil
from datetime import datetime, timedelta, timezone

import pytest
from drafting import AREA, DICE, PERIMETER, SOLVED, Tab
from office import copy_assignment
from serving import links_in, wait_for
from still_site import still_site

pytestmark = pytest.mark.full


def hours_ago(hours):
    return (datetime.now(timezone.utc) - timedelta(hours=hours)).replace(microsecond=0)


def set_deadline(office, time, more=""):
    office.deadline(f"{time:%Y-%m-%dT%H:%M:%S}Z", more)


def backdate(office, hours):
    """Make every edit so far older."""
    then, recently = (hours_ago(each).isoformat(" ") for each in (hours, 0.5))
    office.sql(f"UPDATE draft_edits SET at = '{then}' WHERE at > '{recently}'")


def grade(office):
    office.write("inbox/ada.py", f"{AREA}\n{DICE}")
    said = office.grade()
    return said, office.rows()


@pytest.fixture
def still(stopped):
    with still_site(stopped) as site:
        yield site


@pytest.fixture
def dot(still):
    """Dot had the area right five hours ago, and the deadline was three hours ago."""
    tab = Tab(still.as_("dot"))
    tab.save({"code:area": AREA})
    backdate(still.office, 5)
    set_deadline(still.office, hours_ago(3))
    return tab


def test_the_site_hands_in_a_draft_that_fell_due_while_it_was_down(stopped, dot):
    with stopped.serve():
        wait_for(lambda: stopped.sql("SELECT 1 FROM uploads WHERE automatic"))
        stopped.settle()
    row = stopped.rows()["dot"]
    assert (row["score"], row["final"]) == ("4", "4")
    assert "handed in for you at the deadline" in dot.look()["standing"]


def test_what_was_typed_after_the_deadline_is_not_handed_in_as_on_time(stopped, dot):
    dot.save({"code:dice_mean": DICE})
    said, rows = grade(stopped)
    assert ("Handed in 1 draft" in said, rows["dot"]["score"]) == (True, "4")
    assert dot.look()["differs"]
    assert "Handed in" not in grade(stopped)[0]


def test_typing_across_the_deadline_leaves_the_text_that_stood_at_it(stopped, still):
    tab = Tab(still.as_("dot"))
    tab.save({"code:area": AREA})
    deadline = datetime.fromisoformat(stopped.sql("SELECT at FROM draft_edits")[0][0])
    set_deadline(stopped, deadline)
    wait_for(lambda: hours_ago(0) > deadline)
    tab.save({"code:area": PERIMETER})
    assert grade(stopped)[1]["dot"]["score"] == "4"


def test_an_export_does_not_call_a_due_draft_missing(stopped, dot):
    stopped.run("export", "mini", "--to", "csv")
    assert stopped.column("status")["dot"] == "pending"


def test_no_draft_is_handed_in_for_one_who_has_an_attempt_or_has_answered_nothing(stopped, still):
    Tab(still.as_("ben")).save(SOLVED)
    Tab(still.as_("dot")).save({"own:1:": "print(1)"})
    backdate(stopped, 5)
    set_deadline(stopped, hours_ago(3))
    rows = grade(stopped)[1]
    assert (rows["ben"]["score"], rows["dot"]["status"]) == ("6", "missing")


def test_an_extension_moves_the_time_at_which_a_draft_is_handed_in(stopped, dot):
    stopped.run("extend", "mini", "dot", "2d")
    assert grade(stopped)[1]["dot"]["status"] == "missing"


def test_after_a_later_extension_the_draft_is_handed_in_again(stopped, dot):
    grade(stopped)
    dot.save({"code:dice_mean": DICE})
    backdate(stopped, 2)
    stopped.run("extend", "mini", "dot", "2h")
    row = grade(stopped)[1]["dot"]
    assert (row["score"], row["final"]) == ("10", "10")


@pytest.mark.parametrize("attempt", ["latest", "best"])
def test_it_gives_way_to_earlier_and_worse_work_that_came_through_the_lms(stopped, dot, attempt):
    set_deadline(stopped, hours_ago(3), f'attempt = "{attempt}"\n')
    grade(stopped)
    stopped.write("inbox/dot.py", PERIMETER)
    assert grade(stopped)[1]["dot"]["score"] == "0"


def test_a_late_hand_in_first_says_what_it_costs(stopped, dot):
    grade(stopped)
    dot.save(SOLVED)
    reply = dot.press().json()
    (warning,) = reply["warnings"]
    assert "10% off" in warning and "up to 1.3 of the 13 points" in warning
    set_deadline(stopped, hours_ago(30))
    assert "50% off" in dot.press(reply["agree"]).json()["warnings"][0]


def test_a_missing_handout_stops_the_export_and_loses_nothing(stopped, dot):
    shutil.rmtree(stopped.root / "dist")
    assert "ltgrade release mini" in stopped.run("export", "mini", "--to", "csv", status=1)
    stopped.run("release", "mini")
    assert grade(stopped)[1]["dot"]["score"] == "4"


def test_a_closed_draft_can_be_read_and_not_changed(stopped, still):
    tab = Tab(still.as_("dot"))
    tab.save(SOLVED)
    assert "1 student began a draft" in stopped.run("close", "mini")
    assert tab.send({"code:area": PERIMETER}).status_code == 422
    assert tab.press().status_code == 422
    assert (tab.cells, tab.state["may_edit"]) == (SOLVED, False)


def test_a_new_release_brings_its_text_and_keeps_the_students(stopped, still):
    tab = Tab(still.as_("dot"))
    tab.save({"code:area": AREA, "code:given-show": "def show():\n    print('mine')"})
    stopped.edit("mini.py", "One exact exercise", "A mended sentence")
    stopped.edit("mini.py", "show()", "display()")
    stopped.run("open", "mini", "--jobs", "1")
    script = tab.download("script").decode()
    assert all(text in script for text in ("A mended sentence", AREA, "print('mine')"))


def test_a_team_has_one_draft_and_each_member_keeps_their_earlier_one(stopped, still):
    cy = Tab(still.as_("cy"))
    cy.save({"answer:why": "Alone."})
    members = "  - :name: Cy Reed\n    :sid: cy\n  - :name: Dot Hazel\n    :sid: dot\n"
    metadata = f"submission_1:\n  :submitters:\n{members}  :created_at: 2020-01-01 00:00:00.0 Z\n"
    stopped.write("export/submission_metadata.yml", metadata)
    stopped.write("export/submission_1/mini.py", PERIMETER)
    stopped.grade("export")
    dot = Tab(still.as_("dot"))
    dot.save({"code:area": AREA})
    assert cy.cells == {"code:area": AREA}
    assert cy.restore(cy.earlier()[0]) == dot.cells == {"answer:why": "Alone."}


def test_staff_try_an_assignment_that_was_never_opened_and_make_no_row(stopped, still):
    copy_assignment(stopped, "next")
    marker = still.as_("Tam")
    assert "A rectangle of width" in marker.page("/try/next/")
    tab = Tab(marker, "next")
    assert (tab.save(SOLVED)["may_hand_in"], tab.press().status_code) == (False, 422)
    assert stopped.sql("SELECT name FROM assignments") == [("mini",)]
    for path in ("/try/next/", "/work/next/draft/"):
        assert still.as_("dot").get(path).status_code in (403, 404)


def test_a_trial_by_staff_is_never_handed_in(stopped, still):
    Tab(still.staff).save(SOLVED)
    backdate(stopped, 5)
    set_deadline(stopped, hours_ago(3))
    assert list(grade(stopped)[1]) == ["ada", "ben", "cy", "dot"]


def test_the_instructor_chooses_the_feedback_also_before_opening(stopped, still):
    copy_assignment(stopped, "next")
    for name in ("mini", "next"):
        assert 'value="public" checked' in still.staff.page(f"/course/{name}/")
        assert (
            'value="full" checked'
            in still.staff.do(f"/course/{name}/", "feedback", feedback="full").text
        )
    assert (stopped.root / "policy.toml").read_text().count('feedback = "full"') == 2


def test_a_draft_is_handed_in_for_a_student_whom_the_assignment_has_not_met(empty):
    office = empty
    copy_assignment(office, "first")
    office.write("inbox/ada.py", AREA)
    office.run("grade", "first", "inbox", "--jobs", "1")
    office.run("open", "mini", "--jobs", "1")
    office.links = links_in(office.run("invite", "ada"))
    assert office.rows() == {}
    with still_site(office) as site:
        Tab(site.as_("ada")).save({"code:area": AREA})
    backdate(office, 5)
    set_deadline(office, hours_ago(3))
    office.run("export", "mini", "--to", "csv")
    assert office.column("status") == {"ada": "pending"}
