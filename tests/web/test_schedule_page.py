"""The Schedule page, opening and closing by the clock, the first page, and adding assignments."""

import re

import pytest
import time_machine
import tomllib
from handing_in import text_of
from office import WORK
from scheduling import ScheduleTab
from serving import links_in
from still_site import still_site

from autograder.course import find_course
from autograder.gradebook.opening import open_book
from autograder.workflows.site.released import queue_those_released

ZONE = {"the-term.timezone": "Europe/London"}
WEEK = {
    "mini.opens": "2031-03-20T09:00",
    "mini.deadline": "2031-03-27T23:59",
    "mini.closes": "2031-03-27T23:59",
}
WRITTEN = """version = 1
[assignments.mini]
timezone = "UTC"
opens = 2031-03-20
deadline = 2031-03-27
closes = 2031-03-28
"""


@pytest.fixture
def unreleased(empty):
    empty.links = links_in(empty.run("invite", "--roster", "roster.csv"))
    with still_site(empty) as site:
        yield site


def on(day, time="12:00"):
    return time_machine.travel(f"2031-03-{day} {time}+00:00")


def policy(site):
    return tomllib.loads((site.office.root / "policy.toml").read_text())


def today(site):
    site.sign_in()
    return text_of("<main " + re.search('(?s)id="today".*?</section>', site.staff.page("/"))[0])


def upload(site, student):
    return site.as_(student).upload({"mini.py": WORK["ada"]}).status_code


def test_the_page_writes_only_what_was_changed_and_keeps_the_comments(still):
    still.office.write("policy.toml", 'version = 1\n# Ours.\n[defaults]\ntimezone = "UTC"\n')
    steps = {"the-term.penalties": ["24", "50", "0", "10", "", ""]}
    saved = ScheduleTab(still.staff).save(steps | {"mini.weight": "20", "mini.droppable": "no"})
    assert "Saved 3 changes" in saved.text
    assert "# Ours." in (still.office.root / "policy.toml").read_text()
    assert policy(still)["assignments"] == {"mini": {"weight": 20, "droppable": False}}
    assert policy(still)["defaults"]["penalties"][0] == {"after_hours": 24, "percent": 50}
    assert "Nothing changed" in ScheduleTab(still.staff).save({}).text
    ScheduleTab(still.staff).save({"mini.weight": ""})
    assert policy(still)["assignments"] == {"mini": {"droppable": False}}


def test_a_second_tab_undoes_nothing_and_asks_before_it_replaces_a_value(still):
    first, second, third = (ScheduleTab(still.staff) for _ in range(3))
    first.save({"mini.weight": "20"})
    second.save({"the-term.slip_days": "2"})
    assert (policy(still)["assignments"]["mini"], policy(still)["term"]["slip_days"]) == (
        {"weight": 20},
        2,
    )
    assert "is now 20" in third.save({"mini.weight": "30"}).text
    third.save({})
    assert (policy(still)["assignments"]["mini"], policy(still)["term"]["slip_days"]) == (
        {"weight": 30},
        2,
    )


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        ({"mini.closes": "2031-03-01T09:00"}, "which is before `deadline`"),
        ({"mini.max_attempts": "two"}, "is not a whole number"),
        ({"the-term.timezone": "Europe/Lundon"}, "Europe/London"),
        ({"mini.bonus": "wy"}, "no exercise or question"),
    ],
)
def test_a_slip_saves_nothing_and_loses_nothing_that_was_typed(still, slip, said):
    tab = ScheduleTab(still.staff)
    refusal = tab.save(ZONE | WEEK | slip)
    assert (refusal.status_code, said.replace("`", "") in text_of(refusal.text)) == (422, True)
    assert not (still.office.root / "policy.toml").exists()
    assert all(tab.fields[name] == [text] for name, text in (ZONE | WEEK | slip).items())


def test_closing_by_the_clock_lets_in_an_extension_and_slip_days_until_they_end(still):
    ScheduleTab(still.staff).save(ZONE | WEEK | {"the-term.slip_days": "1"})
    still.office.run("extend", "mini", "ben", "2d")
    with on(28):
        still.sign_in()
        assert "as far as their slip days reach" in still.staff.page("/course/mini/")
        assert "They can still hand in (4)" in still.staff.page("/course/mini/publish")
        assert "1 slip day" in still.as_("dot").upload({"mini.py": WORK["ada"]}).text
    with on(29):
        assert [upload(still, each) for each in ("ada", "ben")] == [422, 200]
        assert "They can still hand in (1)" in still.staff.page("/course/mini/publish")


def test_closing_by_hand_ends_the_slip_days_and_not_an_extension(still):
    ScheduleTab(still.staff).save(ZONE | WEEK | {"the-term.slip_days": "1"})
    still.office.run("extend", "mini", "ben", "2d")
    with on(28):
        still.office.run("close", "mini")
        assert [upload(still, each) for each in ("ada", "ben")] == [422, 200]


def test_the_first_page_names_only_what_there_is_to_do(still):
    assert "Nothing needs you" in today(still)
    ScheduleTab(still.staff).save(ZONE | WEEK)
    with on(28):
        assert "The answers of 3 students are not marked" in today(still)
        for student in WORK:
            still.office.run("mark", "mini", student, "why", "1")
        assert "4 grades to publish" in today(still)
        still.office.run("publish", "mini")
        assert "Nothing needs you" in today(still)


@pytest.mark.full
def test_an_assignment_that_is_released_on_the_site_opens_and_closes_by_the_clock(unreleased):
    site = unreleased
    assert "Not released yet" in ScheduleTab(site.staff).save(ZONE | WEEK).text
    with on(21):
        assert "should have opened" in today(site)
        assert site.as_("ada").get("/work/mini/").status_code == 404
    site.sign_in()
    ScheduleTab(site.staff).visitor.do("/schedule", "release")
    assert "opens on Thu 20 Mar 2031, 09:00" in site.run_jobs()
    with on(20, "08:59"):
        ada = site.as_("ada")
        addresses = ("", "handout.zip", "draft/", "draft/notebook")
        assert {ada.get(f"/work/mini/{each}").status_code for each in addresses} == {404}
    with on(20, "09:00"):
        assert upload(site, "ada") == 200
    with on(28, "00:01"):
        assert upload(site, "ada") == 422


@pytest.mark.full
def test_release_by_command_gives_the_site_the_tests_until_it_opens(empty):
    empty.write("policy.toml", WRITTEN)
    assert "opens on Thu 20 Mar 2031" in empty.run("release", "mini")
    bundles = [empty.sql("SELECT bundle FROM assignments")]
    for day in (19, 21):
        empty.append("test_hidden.py", f"\nDAY = {day}\n")
        with on(day):
            empty.run("release", "mini")
        bundles.append(empty.sql("SELECT bundle FROM assignments"))
    assert bundles[0] != bundles[1] == bundles[2]


@pytest.mark.full
@pytest.mark.parametrize("is_edited", [False, True])
def test_the_site_takes_up_an_earlier_release_unless_it_was_edited_since(unreleased, is_edited):
    office = unreleased.office
    office.run("release", "mini")
    office.write("policy.toml", WRITTEN)
    office.append("mini.py", "\n# %% [markdown]\n# Half a thought\n" * is_edited)
    for _ in range(2):
        with open_book(office.out) as book:
            queue_those_released(book, office.out, find_course(office.root))
    assert office.sql("SELECT kind FROM jobs") == ([] if is_edited else [("release",)])


@pytest.mark.full
def test_an_assignment_is_composed_on_the_site_with_what_its_items_need(unreleased):
    site = unreleased
    page = site.staff.page("/add")
    assert "Bayes" in page
    refusal = site.staff.post("/add", "add", title="Mini", items="mini area")
    assert (refusal.status_code, 'value="mini area" checked' in refusal.text) == (422, True)
    added = site.staff.do(
        "/add", "add", title='Week 1: "Ours"', items=["mini area", "ltgrade:bayes excess_proof"]
    )
    assert "It also has what your choice needs" in added.text
    week = find_course(site.office.root).assignment("week_1")
    assert week.spec.title == 'Week 1: "Ours"'
    assert [each.name for each in week.spec.exercises] == ["area", "excess_risk"]
