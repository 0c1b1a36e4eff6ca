"""What students are told of their attempts and of lateness, and the limit on attempts."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from drafting import AREA, DICE, PERIMETER, Tab
from serving import ROSTER
from sitting_quizzes import PAGE, room_in, words

pytestmark = pytest.mark.full

DAY = 24 * 60


@pytest.fixture
def room(stopped):
    """Ada, Ben and Cy have made attempts 1, 2 and 3, and Dot none."""
    with room_in(stopped) as room:
        yield room


def test_of_two_uploads_at_once_only_one_gets_the_last_attempt(room):
    room.rules("max_attempts = 2")
    tabs = [room.site.as_("ada") for _ in range(2)]
    assert "This is your last attempt." in tabs[0].page(PAGE)
    with ThreadPoolExecutor() as pool:
        replies = pool.map(lambda tab, code: tab.upload({"mini.py": code}), tabs, (AREA, DICE))
    assert sorted(reply.status_code for reply in replies) == [200, 422]
    assert "You have no attempts left." in room.reads("ada")


def test_hand_in_warns_of_the_last_attempt_and_is_refused_after_it(room):
    room.rules("max_attempts = 1")
    tab = Tab(room.site.as_("dot"))
    assert "You have 1 of 1 attempt left." in tab.save({"code:area": AREA})["standing"]
    assert "This is your last attempt." in tab.press().json()["warnings"]
    tab.hand_in()
    assert tab.save({"code:area": PERIMETER})["may_hand_in"] is False
    assert "no attempts left" in tab.press().json()["error"]


def test_taking_an_upload_back_does_not_return_its_attempt(room):
    room.rules("max_attempts = 2")
    ada = room.site.as_("ada")
    ada.do(ada.path_of(ada.upload({"mini.py": AREA})), "take_back")
    assert ada.upload({"mini.py": DICE}).status_code == 422


def test_a_refused_upload_and_a_removal_use_no_attempt(room):
    room.rules("max_attempts = 2")
    ada = room.site.as_("ada")
    assert ada.upload({"mini.zip": b"not a zip"}).status_code == 422
    ada.do(PAGE, "remove", attempt=1, question="why", position=0)
    assert "You have 1 of 2 attempts left." in room.reads("ada")


def test_a_draft_that_is_handed_in_at_the_deadline_uses_no_attempt(room):
    room.rules("max_attempts = 1", deadline=60)
    Tab(room.site.as_("dot")).save({"code:area": AREA})
    room.at(61)
    assert room.site.as_("dot").upload({"mini.py": DICE}).status_code == 200
    assert len(room.attempts("dot")) == 2


def test_a_team_shares_its_attempts(room):
    room.rules("max_attempts = 2")
    room.office.write("teams.csv", "student,team\ncy,Owls\ndot,Owls\n")
    room.office.run("teams", "mini", "teams.csv")
    room.site.as_("dot").upload({"mini.py": AREA})
    for student in ("cy", "dot"):
        assert (
            "Your team has no attempts left" in room.site.as_(student).upload({"a.py": DICE}).text
        )


def test_the_penalties_the_closing_and_the_slip_days_are_shown_before_the_deadline(room):
    room.rules("max_slip_days = 1", "slip_days = 3", deadline=60, closes=3 * DAY)
    page = room.reads("dot")
    for sentence in (
        "Work that is more than 10 minutes late loses 10% of its points.",
        "Work that is more than 1 day late loses 50% of its points.",
        f"You can hand in until {room.day(3):%a %d %b %Y}, 09:00 GMT",
        "You have 3 of your 3 slip days left.",
        "At most 1 can be used",
    ):
        assert sentence in page


@pytest.mark.parametrize(
    ("rule", "cost", "balance"),
    [
        ("", "Used 2 slip days, which leaves 1.", "You have 1 of your 3 slip days left, after"),
        ("max_slip_days = 0", "50% off.", "Slip days cannot be used for this assignment."),
    ],
)
def test_a_late_attempt_shows_its_real_cost_and_the_balance(room, rule, cost, balance):
    room.rules(rule, "slip_days = 3", deadline=60)
    room.at(DAY + 120)
    assert cost in room.reads("ada")
    room.site.as_("ada").upload({"mini.py": AREA})
    page = room.reads("ada")
    assert balance in page
    assert cost in page.partition("Attempt 2 Counts Late")[2].partition("Attempt 1 20")[0]


def test_the_list_does_not_tell_which_attempt_is_the_best(room):
    room.rules('attempt = "best"')
    room.site.as_("ada").upload({"mini.py": AREA})
    page = room.reads("ada")
    assert ("The best of them counts." in page, "Counts" in page) == (True, False)


def test_an_answer_to_a_regrade_is_announced_wherever_the_student_looks(room):
    for student in ("ada", "ben", "cy"):
        room.office.run("mark", "mini", student, "why", "1")
    room.office.run("publish", "mini", status=None)
    room.site.as_("ada").do(f"{PAGE}feedback", "regrade", item="why", reason="Please look.")
    assert "A request for a regrade is waiting" in room.reads("ada", "/work/")
    room.office.run("regrades", "mini", "ada", "why", "--answer", "It stands.")
    for path in ("/work/", PAGE, f"{PAGE}feedback"):
        assert "Staff have answered your request" in room.reads("ada", path)


def test_the_list_has_only_the_title_and_the_time_of_what_opens_later(room):
    room.office.sql("UPDATE states SET state = 'ready'")
    room.rules(opens=60)
    page = room.site.as_("dot").page("/work/")
    assert "Still to open Rectangles and diceOpens on" in words(page)
    assert PAGE not in page


def test_one_who_has_left_is_told_so_when_their_page_saves(room):
    tabs = [Tab(room.site.as_(student)) for student in ("cy", "dot")]
    room.office.write("roster.csv", ROSTER.partition("cy,")[0])
    room.office.run("roster", "roster.csv")
    for tab in tabs:
        assert "no longer on the course's roster" in tab.send({"code:area": DICE}).json()["error"]
