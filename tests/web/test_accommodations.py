"""More time for the whole term. Ada, Ben and Cy each have one upload, and Dot has none."""

import pytest
from drafting import AREA, Tab
from sitting_quizzes import MORE_TIME, room_in, words

pytestmark = pytest.mark.full

DAY = 24 * 60
REASON = "A letter from the clinic"


@pytest.fixture
def room(stopped):
    """It is nine, and the assignment is due and closes at ten."""
    with room_in(stopped) as room:
        room.rules(deadline=60, closes=60)
        yield room


def test_days_let_a_student_hand_in_on_time_after_the_closing(room):
    room.staff.do(MORE_TIME, "accommodate", student="Dot Hazel", days="2")
    room.at(2 * DAY)
    assert "17 Jan" in room.reads("dot") and "by your accommodation" in room.reads("dot")
    assert room.site.as_("dot").upload({"mini.py": AREA}).status_code == 200
    assert (room.counted("dot"), room.held("open")) == ((1, 0), ["dot"])


def test_a_draft_is_handed_in_at_the_deadline_that_the_days_give(room):
    room.office.run("accommodate", "dot", "--days", "1")
    Tab(room.site.as_("dot")).save({"code:area": AREA})
    room.at(DAY)
    assert "Handed in" not in room.office.run("publish", "mini", "--dry-run", status=None)
    room.at(DAY + 61)
    assert "Handed in 1 draft" in room.office.run("publish", "mini", "--dry-run", status=None)


def test_setting_and_removing_one_moves_the_stored_grade(room):
    room.rules(deadline=60)
    room.at(0)
    room.office.run("received", "mini", "ada", f"{room.day(1)} 09:00")
    assert "ada: final 9 -> 10" in room.office.run("accommodate", "ada", "--days", "1")
    assert "ada: final 10 -> 9" in room.office.run("accommodate", "ada", "--remove")


def test_staff_are_told_of_an_extension_that_an_accommodation_outlasts(room):
    room.office.run("accommodate", "dot", "--days", "2")
    assert "has no effect" in room.office.run("extend", "mini", "dot", "1d")
    assert "has no effect" not in room.office.run("extend", "mini", "dot", "3d")
    assert "18 Jan" in room.reads("dot")


def test_settling_ends_an_extension_and_says_that_the_accommodation_stays(room):
    room.office.run("accommodate", "dot", "--days", "2")
    for student in ("cy", "dot"):
        room.office.run("extend", "mini", student, "3d")
    room.at(DAY)
    assert "dot can still hand in" in room.office.run("settle", "mini", "--accept", "open")
    room.at(DAY + 11)
    assert room.held("open") == ["dot"]


def test_it_follows_its_id_through_link_and_separate(room):
    room.office.write("inbox/mailed.py", AREA)
    room.office.grade()
    room.office.run("accommodate", "mailed", "--days", "2")
    room.office.run("link", "mailed", "dot")
    room.at(DAY)
    assert room.held("open") == ["dot"]
    room.office.run("separate", "mailed", "dot")
    assert room.held("open") == []
    assert "mailed: 2 more days" in room.office.run("accommodate")


def test_a_mate_reads_only_that_the_team_has_more_time(room):
    room.office.write("teams.csv", "student,team\ncy,Owls\ndot,Owls\n")
    room.office.run("teams", "mini", "teams.csv")
    room.office.run("accommodate", "dot", "--days", "2", "--reason", REASON)
    page = room.reads("cy")
    assert "17 Jan" in page and "since your team has more time" in page
    assert REASON not in page and "ccommodation" not in page


def test_no_marker_student_or_report_has_a_reason(room):
    room.office.run("accommodate", "ada", "--days", "2", "--reason", REASON)
    room.office.run("extend", "mini", "ben", "1d", "--comment", REASON)
    room.office.run("export", "mini", "--to", "csv", status=None)
    marker = room.site.as_("Tam")
    paths = ["/mark/mini/", "/mark/mini/questions/why/", "/grades/mini/regrades"]
    for (key,) in room.office.sql("SELECT key FROM students WHERE label IN ('ada', 'ben')"):
        paths += [f"/mark/mini/work/{key}/", f"/mark/mini/questions/why/{key}"]
    pages = [*map(marker.page, paths), room.reads("ada"), room.reads("ben")]
    pages += [p.read_text() for p in room.office.out.rglob("*") if p.suffix in (".html", ".csv")]
    assert not [page for page in pages if REASON in page]
    assert REASON in room.staff.page(MORE_TIME)


def test_the_tab_lists_accommodations_their_changes_and_single_extensions(room):
    room.office.run("extend", "mini", "ben", "1d", "--comment", "Flu")
    room.staff.do(MORE_TIME, "accommodate", student="dot", days="2", reason="<b>Letter</b>")
    page = room.staff.do(MORE_TIME, "accommodate", student="dot", factor="1,5").text
    assert "<b>" not in page
    for part in (
        "Dot Hazel (dot) 2 more days for each deadline, and 1.5 times the time in a quiz.",
        "Ben Moss (ben) mini: until",
        "History of the accommodations: 2 changes",
        "09:00 UTC, by",
    ):
        assert part in words(page)


def test_a_bad_value_is_refused_and_nothing_is_stored(room):
    for fields in (
        *({"days": each} for each in ("-1", "1.5", "two", "0", "9999", "")),
        *({"factor": each} for each in ("150", "0.5", "nan", "50%", "1")),
        {"days": "2", "student": "nobody"},
    ):
        reply = room.staff.post(MORE_TIME, "accommodate", **{"student": "dot"} | fields)
        assert reply.status_code == 422, fields
    assert room.office.sql("SELECT * FROM accommodations") == []
