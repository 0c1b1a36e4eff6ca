"""Timed quizzes on the site. Dot has handed nothing in; the others each have one upload."""

import pytest
from drafting import AREA, DICE, PERIMETER, SOLVED, Tab
from serving import pdf
from sitting_quizzes import PAGE, STAFF_PAGE, room_in, words

pytestmark = pytest.mark.full

QUESTIONS = ("rectangle of width", "The area of a rectangle", "Why it works", "def area")
BY_HAND = "The draft"
AT_THE_END = "The draft, handed in when the time ended"
ADAS_ROUTES = (
    *("handout.zip", "draft/", "draft/notebook", "draft/script", "draft/checks", "draft/history"),
    *("draft/history/1", "draft/history/attempts/1", "draft/pages/why/1"),
    *("attempts/1/0", "attempts/1/answers/why/0"),
)


@pytest.fixture
def room(stopped):
    """It is nine. The quiz takes 30 minutes, and ends at ten at the latest."""
    with room_in(stopped) as room:
        room.rules("minutes = 30", deadline=60)
        yield room


def assert_hidden_from_ada(room):
    ada = room.site.as_("ada")
    for path in ("/work/", PAGE, f"{PAGE}attempts/1/"):
        page = ada.page(path)
        assert not [each for each in QUESTIONS if each in page], path
    assert {path: ada.get(PAGE + path).status_code for path in ADAS_ROUTES} == dict.fromkeys(
        ADAS_ROUTES, 403
    )
    for path in ("", "preview", "checks", "hand-in", "history", "pages/why"):
        assert ada.post(f"{PAGE}draft/{path}").status_code == 403, path
    refused = ada.upload({"mini.py": AREA})
    assert (refused.status_code, "Why it works" in refused.text) == (422, False)


def test_no_route_gives_any_content_before_the_start(room):
    assert_hidden_from_ada(room)
    room.start("ada")
    page = room.site.as_("ada").page(PAGE)
    assert [each for each in QUESTIONS if each not in page] == []


def test_one_who_has_finished_reads_the_questions_only_once_nobody_can_sit_it(room):
    room.office.run("extend", "mini", "ben", "1h")
    room.start("ada")
    room.at(31)
    assert_hidden_from_ada(room)
    room.at(90)
    assert QUESTIONS[0] not in room.reads("ada")
    room.at(121)
    assert QUESTIONS[0] in room.reads("ada")


def test_one_who_never_started_reads_the_questions_only_after_publication(room):
    room.at(61)
    assert "can no longer be started" in room.press_start("dot").text
    assert QUESTIONS[0] not in room.reads("dot")
    room.office.run("publish", "mini", status=None)
    assert QUESTIONS[0] in room.reads("dot")


def test_the_code_is_needed_in_any_case_and_spacing(room):
    room.rules('minutes = 30\ncode = "Blue Heron"')
    refused = room.press_start("dot", code="blue")
    assert (refused.status_code, "Heron" in refused.text) == (422, False)
    assert QUESTIONS[0] in room.press_start("dot", code=" BLUEher on").text


def test_a_seventh_guess_in_a_minute_is_not_looked_at(room):
    room.rules('minutes = 30\ncode = "7"')
    replies = [room.press_start("dot", code=str(guess)) for guess in range(1, 8)]
    assert "6 codes a minute" in replies[-1].text
    room.at(2)
    assert room.press_start("dot", code="7").status_code == 200


def test_a_second_press_of_start_changes_nothing(room):
    room.start("dot")
    room.at(10)
    assert room.start("dot").state["seconds_left"] == 20 * 60
    assert room.office.run("history", "mini").count("(dot): started the quiz at") == 1


def test_the_start_page_says_how_long_a_late_starter_really_has(room):
    room.office.run("accommodate", "dot", "--factor", "1.5")
    room.at(50)
    # Half of 30 minutes moves Dot's limit to a quarter past ten.
    assert "You have 45 minutes If you start now, you have only 25 minutes" in room.reads("dot")
    assert room.start("dot").state["seconds_left"] == 25 * 60


def test_work_within_the_time_that_a_factor_gives_is_on_time(room):
    room.office.run("accommodate", "dot", "--factor", "2")
    room.at(40)
    room.start("dot").save(SOLVED)
    room.at(91)
    assert (room.attempts("dot"), room.counted("dot")) == ([(AT_THE_END, "10:30:00")], (1, 0))


def test_a_command_hands_in_the_draft_of_a_quiz_that_ended_with_no_site(room):
    room.start("dot").save({"code:area": AREA})
    room.at(31)
    assert room.held("draft") == ["dot"]
    assert "Handed in 1 draft" in room.office.run("quiz", "mini")
    assert "Handed in" not in room.office.run("quiz", "mini")
    assert (room.held("draft"), room.attempts("dot")) == ([], [(AT_THE_END, "09:30:00")])


def test_text_that_was_on_its_way_at_the_end_is_handed_in_and_later_text_is_not(room):
    tab = room.start("dot")
    room.at(30, seconds=4)
    assert tab.save({"code:area": AREA})["may_edit"] is False
    assert (room.attempts("dot"), "dot" in room.held("open")) == ([], True)
    room.at(30, seconds=6)
    assert "Your time is over" in tab.send({"code:dice_mean": DICE}).json()["error"]
    assert room.attempts("dot") == [(AT_THE_END, "09:30:00")]
    room.at(61)
    assert tab.look()["standing"].startswith("This draft is handed in, as attempt 1")


@pytest.mark.parametrize(
    ("rule", "later", "origins"),
    [
        ("", {"code:area": AREA}, [BY_HAND, AT_THE_END]),
        ("", {}, [BY_HAND]),
        ("max_attempts = 1", {"code:area": AREA}, [BY_HAND]),
    ],
)
def test_what_is_typed_after_handing_in_counts_if_an_attempt_is_left(room, rule, later, origins):
    room.rules(f"minutes = 30\n{rule}")
    tab = room.start("dot")
    tab.save({"code:area": PERIMETER})
    tab.hand_in()
    tab.save(later)
    room.at(31)
    assert [origin for origin, _ in room.attempts("dot")] == origins
    assert (room.counted("dot")[0], room.held("draft")) == (len(origins), [])


def test_code_that_the_end_cuts_off_in_mid_line_is_still_handed_in(room):
    room.start("dot").save({"code:area": "def area(width, height):\n    return (width *"})
    room.at(31)
    assert room.attempts("dot") == [(AT_THE_END, "09:30:00")]


def test_a_quiz_is_to_come_in_the_totals_until_the_students_own_time_is_over(room):
    room.office.run("accommodate", "dot", "--factor", "2")
    room.at(70)
    before = room.office.totals()["dot"]["percent"]
    room.at(91)
    assert (before, room.office.totals()["dot"]["percent"]) == ("", "0")


def test_an_older_draft_does_not_displace_an_upload(room):
    room.start("dot").save({"code:area": PERIMETER})
    room.site.as_("dot").upload({"mini.py": AREA})
    room.at(31)
    assert (room.attempts("dot"), room.held("draft")) == ([("mini.py", "09:00:00")], [])


def test_a_repeated_upload_leaves_the_last_attempt_for_what_was_typed(room):
    room.rules("minutes = 30\nmax_attempts = 2")
    tab = room.start("dot")
    room.site.as_("dot").upload({"mini.py": AREA})
    tab.save({"code:area": PERIMETER})
    room.site.as_("dot").upload({"mini.py": AREA})
    room.at(31)
    assert [origin for origin, _ in room.attempts("dot")] == ["mini.py", AT_THE_END]


def test_a_draft_and_an_uploaded_proof_are_handed_in_together(room):
    tab = room.start("dot")
    tab.save({"code:area": PERIMETER})
    tab.hand_in()
    tab.save({"code:area": AREA})
    dot = room.site.as_("dot")
    dot.upload({"proof.pdf": pdf("A proof")}, answering="why")
    room.at(61)
    assert room.attempts("dot")[2:] == [(AT_THE_END, "09:30:00")]
    files = [dot.get(f"{PAGE}attempts/6/{place}").content for place in range(3)]
    assert pdf("A proof") in files
    assert any(b"return width * height" in each for each in files)


def test_closing_stops_starts_and_cuts_off_nobody_who_is_writing(room):
    tab = room.start("dot")
    room.office.run("close", "mini")
    room.at(20)
    assert (tab.save(SOLVED)["may_edit"], room.press_start("ben").status_code) == (True, 422)
    assert room.held("open") == ["dot"]


def test_only_those_who_can_still_write_or_start_are_unsettled(room):
    room.office.run("accommodate", "cy", "--factor", "2")
    room.start("ada")
    room.at(20)
    room.start("ben")
    room.at(40)
    assert (room.held("open"), room.held("open", once_closed=True)) == (
        ["ben", "cy", "dot"],
        ["ben"],
    )
    room.at(70)
    room.office.run("publish", "mini", "--early", status=None)
    assert (room.held("open"), room.press_start("cy").status_code) == (["cy"], 200)


def test_a_quiz_that_somebody_can_still_sit_is_published_only_if_staff_insist(room):
    room.office.run("accommodate", "cy", "--factor", "2")
    room.at(70)
    assert "1 student can still sit" in room.office.run("publish", "mini", status=1)
    assert room.office.sql("SELECT count(*) FROM published_grades") == [(0,)]
    assert "Published" in room.office.run("publish", "mini", "--early", status=None)


def test_minutes_that_are_given_after_the_end_count_from_then(room):
    tab = room.start("dot")
    tab.save({"code:area": AREA})
    room.at(70)
    assert "10:20:00" in room.office.run("quiz", "mini", "dot", "--minutes", "10")
    tab.save({"code:dice_mean": DICE})
    room.at(81)
    assert [time for _, time in room.attempts("dot")] == ["09:30:00", "10:20:00"]
    assert room.counted("dot") == (2, 0)


def test_a_form_that_is_sent_twice_gives_its_minutes_once(room):
    tab = room.start("dot")
    replies = [
        room.staff.post(STAFF_PAGE, "minutes", student="dot", minutes="5", seen=0) for _ in "12"
    ]
    assert [each.status_code for each in replies] == [200, 422]
    assert tab.look()["seconds_left"] == 35 * 60


def test_an_undone_start_hides_the_quiz_and_keeps_the_draft_for_the_next(room):
    room.start("dot").save({"code:area": AREA})
    room.at(10)
    room.staff.do(STAFF_PAGE, "undo_start", student="dot")
    assert QUESTIONS[0] not in room.reads("dot")
    state = room.start("dot").state
    assert (state["seconds_left"], state["cells"]) == (30 * 60, {"code:area": AREA})


def test_staff_see_who_is_writing_and_who_has_finished(room):
    room.start("ada")
    room.at(20)
    room.start("ben")
    room.at(40)
    page = words(room.staff.page(STAFF_PAGE))
    for part in ("Still writing (1) Ben Moss (ben)", "Can still start (2)", "Finished (1) Ada"):
        assert part in page
    room.at(61)
    assert "Did not start (2):" in room.office.run("quiz", "mini")


def test_a_team_has_its_first_members_start_and_the_largest_factor(room):
    room.office.write("teams.csv", "student,team\ncy,Owls\ndot,Owls\n")
    room.office.run("teams", "mini", "teams.csv")
    room.office.run("accommodate", "cy", "--factor", "1.5")
    room.start("dot").save(SOLVED)
    room.at(10)
    assert Tab(room.site.as_("cy")).state["seconds_left"] == 35 * 60
    room.at(46)
    assert room.attempts("cy")[-1:] == room.attempts("dot")[-1:] == [(AT_THE_END, "09:45:00")]
    assert room.office.sql("SELECT count(*) FROM uploads WHERE automatic") == [(1,)]


def test_settling_does_not_cut_off_a_quiz_that_runs_under_an_extension(room):
    room.office.run("extend", "mini", "dot", "2h")
    room.at(90)
    tab = room.start("dot")
    said = room.office.run("settle", "mini", "dot", "--accept", "open", status=1)
    assert ("is not cut short" in said, tab.look()["seconds_left"]) == (True, 30 * 60)
