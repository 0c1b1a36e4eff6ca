"""Students start, join and leave teams on the site."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone

import pytest
import time_machine
from coins import Coins, values_in
from drafting import AREA, PERIMETER, SOLVED, Tab
from serving import links_in
from still_site import still_site
from teaming import OWN, code_of, leave, start, teams, with_seven, words


@pytest.fixture(scope="module")
def seven(mid_term, tmp_path_factory):
    return with_seven(mid_term, tmp_path_factory.mktemp("seven"))


@pytest.fixture
def office(seven, tmp_path):
    return seven.copied(tmp_path)


@pytest.fixture
def still(office):
    with still_site(office) as site:
        yield site


@pytest.fixture
def pair(still):
    """Dot has started a team with her draft, and Eve has joined it with another."""
    dot = still.as_("dot")
    eve = still.as_("eve")
    Tab(dot).save({"code:area": AREA})
    Tab(eve).save({"code:area": PERIMETER})
    eve.do(OWN, "join", code=start(dot).lower())
    return dot, eve


def grade(office):
    office.write("inbox/ada.py", AREA)
    return office.grade()


def test_the_founders_draft_is_the_teams_and_the_joiners_can_be_had_back(pair):
    dot, eve = map(Tab, pair)
    assert dot.cells == eve.cells == {"code:area": AREA}
    assert eve.restore(eve.earlier()[0]) == dot.cells == {"code:area": PERIMETER}


def test_one_who_leaves_has_their_own_draft_again_and_is_named_to_the_team(office, pair):
    dot, eve = pair
    leave(eve)
    assert (Tab(dot).cells, Tab(eve).cells) == ({"code:area": AREA}, {"code:area": PERIMETER})
    assert "Eve Ash has left it" in words(dot.page("/work/mini/"))
    assert "eve (Eve Ash) was in it until" in office.run("teams", "mini")


@pytest.mark.full
def test_the_code_changes_when_somebody_leaves(still):
    eve = still.as_("eve")
    code = start(still.as_("dot"))
    eve.do(OWN, "join", code=code)
    leave(eve)
    assert "No team of this assignment has that code" in eve.post(OWN, "join", code=code).text


@pytest.mark.full
def test_the_last_member_takes_along_a_draft_that_only_they_wrote(still):
    dot = still.as_("dot")
    start(dot)
    Tab(dot).save({"code:area": AREA})
    leave(dot)
    assert Tab(dot).cells == {"code:area": AREA}


@pytest.mark.full
def test_of_three_who_join_at_once_one_gets_the_last_place(office, still):
    code = start(still.as_("dot"))
    visitors = [still.as_(each) for each in ("eve", "fay", "gus")]
    with ThreadPoolExecutor(3) as pool:
        replies = list(pool.map(lambda each: each.post(OWN, "join", code=code), visitors))
    assert sorted("That team is full" in each.text for each in replies) == [False, True, True]
    assert len(teams(office)["Team 1"]) == 2


@pytest.mark.full
def test_a_student_in_no_team_is_shown_nobodys_name(still, pair):
    fay = still.as_("fay")
    seen = fay.page(OWN) + fay.post(OWN, "join", code="AAAA-AAAA").text + fay.page("/work/mini/")
    assert not [name for name in ("Hazel", "Eve Ash", "Team 1") if name in seen]


@pytest.mark.full
def test_pressing_twice_starts_one_team(office, still):
    dot = still.as_("dot")
    assert start(dot) == start(dot)
    assert teams(office) == {"Team 1": ["dot"]}


@pytest.mark.full
def test_a_team_that_has_handed_in_has_one_grade_and_is_fixed(office, still):
    office.deadline("2099-01-01T12:00:00", "team_size = 3\n")
    dot, eve, fay = map(still.as_, ("dot", "eve", "fay"))
    code = start(dot)
    eve.do(OWN, "join", code=code)
    tab = Tab(eve)
    tab.save(SOLVED)
    receipt = tab.hand_in()
    assert "It is *linear*." in dot.page(receipt)
    assert "That team has handed in" in fay.post(OWN, "join", code=code).text
    assert "Your team has handed in" in words(dot.post(OWN, "leave", team=1))
    office.run("mark", "mini", "dot", "why", "2")
    grade(office)
    finals = office.column("final")
    assert (finals["dot"], finals["eve"], finals["fay"]) == ("12", "12", "")


def test_one_who_has_handed_in_cannot_start_afresh_in_a_team(office, still):
    ada = still.as_("ada")
    code = start(still.as_("dot"))
    for refused in (ada.post(OWN, "join", code=code), ada.post(OWN, "start")):
        assert "Nothing has changed. You have handed in." in words(refused)
    assert teams(office) == {"Team 1": ["dot"]}


@pytest.mark.full
def test_nobody_joins_an_extension_after_the_deadline(office, still):
    code = start(still.as_("dot"))
    office.run("extend", "mini", "dot", "2099-01-02 12:00")
    office.deadline("2020-01-01T12:00:00", "team_size = 2\n")
    refused = still.as_("eve").post(OWN, "join", code=code)
    assert "Nothing has changed. The class's deadline has passed." in words(refused)


@pytest.mark.full
def test_nobody_joins_or_leaves_once_either_side_has_started_a_quiz(office, still):
    office.deadline("2099-01-01T12:00:00", "team_size = 3\nminutes = 30\n")
    dot, eve, fay, gus = map(still.as_, ("dot", "eve", "fay", "gus"))
    assert "Start or join one" in dot.page("/work/mini/")
    code = start(dot)
    eve.do(OWN, "join", code=code)
    gus.do("/work/mini/", "start")
    assert "You have started the quiz" in gus.post(OWN, "join", code=code).text
    dot.do("/work/mini/", "start")
    assert "That team has started the quiz" in fay.post(OWN, "join", code=code).text
    assert "Your team has started the quiz" in eve.post(OWN, "leave", team=1).text


@pytest.mark.full
def test_a_teams_draft_is_handed_in_at_the_deadline_and_not_for_one_who_left(office, still):
    office.deadline("2099-01-01T12:00:00", "team_size = 3\n")
    dot, eve, fay = map(still.as_, ("dot", "eve", "fay"))
    code = start(dot)
    for each in (eve, fay):
        each.do(OWN, "join", code=code)
    Tab(fay).save({"code:area": AREA})
    leave(fay)
    with time_machine.travel(datetime(2099, 1, 2, tzinfo=timezone.utc)):
        assert "Handed in 1 draft " in grade(office)
    assert [office.rows()[each]["final"] for each in ("dot", "eve", "fay")] == ["4", "4", ""]


@pytest.mark.full
def test_no_team_is_started_where_the_policy_has_none(office, still):
    office.deadline("2099-01-01T12:00:00")
    dot = still.as_("dot")
    assert 'id="team"' not in dot.page("/work/mini/")
    assert (dot.post(OWN, "start").status_code, teams(office)) == (422, {})


@pytest.mark.full
def test_a_student_cannot_leave_the_team_that_staff_gave_them(office, still):
    office.run("teams", "mini", "--move", "dot", "Owls")
    refused = still.as_("dot").post(OWN, "leave", team=1)
    assert "staff put you into this team" in words(refused)
    assert teams(office) == {"Owls": ["dot"]}


@pytest.mark.full
def test_a_joiner_gets_the_teams_variant_and_is_told(tmp_path):
    office = Coins.make(tmp_path / "course")
    office.roster("ada", "ben")
    office.links = links_in(office.run("invite"))
    office.write("policy.toml", "version = 1\n[assignments.coins]\nteam_size = 2\n")
    office.run("open", "coins", "--jobs", "1")
    with still_site(office) as site:
        ada, ben = map(site.as_, ("ada", "ben"))

        def values(visitor):
            return values_in(Tab(visitor, "coins").download("script").decode())

        adas = values(ada)
        assert values(ben) != adas
        start(ada, "coins")
        ben.do("/work/coins/team", "join", code=code_of(ada, "coins"))
        assert values(ben) == values(ada) == adas
        told = ["Your variant has changed" in each.page("/work/coins/") for each in (ada, ben)]
        assert told == [False, True]
        office.run("teams", "coins", "--remove", "ada")
        assert values(ben) == adas
