"""Staff set teams by a sheet, by another assignment's, or one student at a time."""

import random
import re

import pytest
from classes import gradescope
from downloads import write
from drafting import AREA, Tab
from office import copy_assignment, table
from published import last_change
from still_site import still_site
from teaming import STAFF, apply, start, teams, with_seven, words

from autograder.gradebook.store.changes import COMMAND
from autograder.workflows.grading.opened import opened
from autograder.workflows.grading.undo import undo_change
from autograder.workflows.site.teams import by_staff
from autograder.workflows.site.teams.listing import everyone
from autograder.workflows.site.teams.wishes import Wishes

CANVAS = """name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"Hazel, Dot",104,,dot@example.edu,B,Owls,55,
"Ash, Eve",105,,eve@example.edu,A,Owls,55,
"Birch, Fay",106,,fay@example.edu,B,,,
"Student, Test",999,,4f2a,A and B,,,
"""
MOODLE = """Identifier,Full name,Email address,Status,Group,Grade
Participant 71,Dot Hazel,dot@example.edu,No submission,Owls,
Participant 72,Eve Ash,eve@example.edu,No submission,Owls,
Participant 73,Fay Birch,fay@example.edu,No submission,Default group,
"""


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


def give(office, rows, *options, status=0):
    sheet = office.write("teams.csv", f"student,team\n{rows}\n")
    return office.run("teams", "mini", sheet, *options, status=status)


def finals(office, *students):
    return [office.rows()[each]["final"] for each in students]


def test_a_members_work_and_its_marks_count_for_the_team(office):
    office.run("mark", "mini", "ada", "why", "2")
    said = give(office, "ada,Owls\ndot,Owls")
    assert "dot (Dot Hazel) gains 1 attempt" in said
    assert finals(office, "ada", "dot") == ["12", "12"]


@pytest.mark.full
def test_one_who_is_removed_loses_the_teams_work_and_keeps_their_own_with_its_mark(office):
    give(office, "ada,Owls\ndot,Owls")
    assert "whole team" in office.run("mark", "mini", "dot", "why", "1")
    assert "dot (Dot Hazel) loses 1 attempt" in office.run("teams", "mini", "--remove", "ada")
    assert finals(office, "ada", "dot") == ["11", ""]


@pytest.mark.full
def test_an_override_or_a_mark_for_one_member_is_not_shared(office):
    office.run("mark", "mini", "ada", "final", "3")
    give(office, "ada,Owls\ndot,Owls\neve,Owls")
    office.run("mark", "mini", "eve", "why", "2", "--alone")
    assert finals(office, "ada", "dot", "eve") == ["3", "10", "12"]


def test_a_refused_mark_for_one_member_comes_back_as_for_them_alone(office, still):
    give(office, "ada,Owls\ndot,Owls")
    form = {"item": "why", "points": "many", "alone": "on"}
    page = "/grades/mini/feedback/ada.html"
    still.staff.page(page)
    refused = still.staff.post(page, "mark", **form)
    # The second box is that of the form for an extension, which was not sent.
    assert re.findall(r'name="alone"( checked)?>', refused.text) == [" checked", ""]


@pytest.mark.full
def test_undoing_a_sheet_gives_everyone_their_own_work_again(office):
    change = re.search(r"undo mini (\d+)", give(office, "ada,Owls\nben,Owls"))[1]
    assert finals(office, "ada", "ben") == ["6", "6"]  # Ben's work is the later.
    assert "Ben Moss (ben): put into Owls" in office.run("history", "mini")
    office.run("undo", "mini", change)
    assert (teams(office), finals(office, "ada", "ben")) == ({}, ["10", "6"])


@pytest.mark.full
def test_a_published_grade_for_a_mates_work_shows_only_while_they_are_mates(office, still):
    give(office, "ada,Owls\ndot,Owls")
    office.run("mark", "mini", "ada", "why", "2")
    office.run("close", "mini")
    office.run("publish", "mini", status=None)
    dot = still.as_("dot")
    assert "Said ada." in dot.page("/work/mini/feedback")
    assert "no longer sees their published grade" in office.run("teams", "mini", "--remove", "dot")
    assert dot.get("/work/mini/feedback").status_code == 404


@pytest.mark.full
def test_a_canvas_group_that_is_listed_under_one_member_is_exported_for_each(office):
    head = "Student,ID,SIS User ID,SIS Login ID,Section,mini (1)\nPoints Possible,,,,,13\n"
    sheet = office.write("canvas.csv", f"{head}Dot Hazel,104,dot,,B,\nEve Ash,105,eve,,A,\n")
    office.run("teams", "mini", office.write("groups.csv", CANVAS))
    office.write("inbox/hazeldot_104_9001_mini.py", AREA)
    office.grade("inbox", "--roster", sheet)
    office.run("export", "mini", "--to", "canvas", "--sheet", sheet, "--partial", status=None)
    written = table(next(office.folder.glob("*canvas*.csv")))
    assert [(row[1], row[-1]) for row in written[-2:]] == [("104", "4"), ("105", "4")]


@pytest.mark.full
def test_the_time_that_a_roster_gives_a_members_work_holds_for_the_team(office):
    office.deadline("2020-01-01T12:00:00")
    give(office, "dot,Owls\neve,Owls")
    times = "student,submitted at\ndot,2020-01-03 12:00\neve,2020-01-01 11:00\n"
    office.write("inbox/dot.py", AREA)
    office.grade("inbox", "--roster", office.write("times.csv", times))
    assert finals(office, "dot", "eve") == ["2", "2"]  # Two days late costs half of 4.


@pytest.mark.full
@pytest.mark.parametrize("sheet", [CANVAS, MOODLE, "Name;Group\nHazel, Dot;Owls\nEve Ash;owls\n"])
def test_an_export_of_groups_is_read(office, sheet):
    office.run("teams", "mini", office.write("groups.csv", sheet))
    assert teams(office) == {"Owls": ["dot", "eve"]}


def test_a_sheet_with_a_doubtful_row_changes_nothing_and_names_each(office):
    said = give(office, "dot,Owls\nzed,Owls\neve,Owls\neve,Larks", status=1)
    assert "Line 3: the course has no student 'zed'" in said
    assert "Lines 4 and 5 give eve (Eve Ash) different teams" in said
    assert teams(office) == {}


@pytest.mark.full
def test_the_roster_is_refused_as_a_sheet_of_teams(office):
    assert "has no column of teams" in office.run("teams", "mini", "roster.csv", status=1)


@pytest.mark.full
def test_a_team_keeps_its_draft_when_a_sheet_adds_a_member_under_another_name(office, still):
    dot = still.as_("dot")
    start(dot)
    Tab(dot).save({"code:area": AREA})
    give(office, "dot,Owls\neve,Owls")
    assert Tab(still.as_("eve")).cells == {"code:area": AREA}
    assert "nothing has changed" in give(office, "dot,Owls\neve,Owls")


@pytest.mark.full
def test_a_name_used_again_for_other_students_gives_them_no_old_draft(office, still):
    give(office, "dot,1\neve,1")
    Tab(still.as_("dot")).save({"code:area": AREA})
    give(office, "dot,2\neve,2\nfay,1\ngus,1")
    assert [Tab(still.as_(each)).cells for each in ("eve", "fay")] == [{"code:area": AREA}, {}]


@pytest.mark.full
def test_the_site_shows_a_sheet_first_and_applies_it_once(office, still):
    staff = still.staff
    preview = staff.do(STAFF, "sheet", {"sheet": ("t.csv", "student,team\nada,<b>\ndot,<b>\n")})
    assert "dot (Dot Hazel) joins <b>, with ada." in words(preview)
    assert teams(office) == {}
    assert "has moved 2 students" in apply(staff, preview).text
    change = last_change(office)
    assert "nothing has changed" in apply(staff, preview).text
    assert (teams(office), last_change(office)) == ({"<b>": ["ada", "dot"]}, change)


@pytest.mark.full
def test_a_preview_that_has_become_untrue_is_not_applied(office, still):
    preview = still.staff.do(STAFF, "sheet", {"sheet": ("t.csv", "student,team\ndot,Owls\n")})
    give(office, "ada,Owls")
    refused = apply(still.staff, preview)
    assert "have changed meanwhile" in refused.text and "gains 1 attempt" in refused.text
    assert teams(office) == {"Owls": ["ada"]}


@pytest.mark.full
def test_a_move_on_the_site_is_asked_about_only_if_it_touches_work(office, still):
    still.staff.do(STAFF, "move", student="Dot Hazel", team="Owls")
    asked = still.staff.do(STAFF, "move", student="ada", team="owls")
    assert "This touches students' work" in asked.text
    assert teams(office) == {"Owls": ["dot"]}


@pytest.mark.full
def test_the_tab_shows_only_where_teams_are_allowed_or_exist(office, still):
    shown = [STAFF in still.staff.page("/grades/mini/")]
    office.deadline("2099-01-01T12:00:00")
    shown.append(STAFF in still.staff.page("/grades/mini/"))
    give(office, "dot,Owls")
    assert [*shown, STAFF in still.staff.page("/grades/mini/")] == [True, False, True]


@pytest.mark.full
def test_an_assignment_that_has_yet_to_open_takes_the_teams_of_another(office):
    give(office, "ada,Owls\ndot,Owls")
    copy_assignment(office, "later")
    with (office.root / "policy.toml").open("a") as policy:
        policy.write("[assignments.later]\nopens = 2098-01-01T12:00:00\n")
    office.run("release", "later")
    office.run("teams", "later", "--from", "mini")
    assert teams(office, "later") == {"Owls": ["ada", "dot"]}


@pytest.mark.full
def test_a_group_of_a_download_is_not_parted_by_hand(office):
    members = ("dot,,dot@example.edu", "eve,,eve@example.edu")
    write(gradescope((AREA.encode(), *members)), office.root / "export")
    office.grade("export")
    assert "cannot be parted here" in office.run("teams", "mini", "--remove", "eve", status=1)


@pytest.mark.full
def test_whatever_staff_do_each_member_has_the_attempts_of_just_their_team(office):
    chance = random.Random(27)
    with opened("mini", office.out, office.root) as grades:
        own = {person: {a.id for a in each.attempts} for person, each in everyone(grades).items()}
        changes = []
        for _ in range(40):
            if changes and chance.random() < 0.3:
                undo_change(grades, changes.pop(chance.randrange(len(changes))))
            else:
                some = chance.sample(sorted(own), chance.randint(1, 5))
                wishes = Wishes({person: chance.choice(["", "X", "Y"]) for person in some}, "sheet")
                seen = by_staff.preview(grades, wishes).token
                changes += filter(None, [by_staff.apply(grades, wishes, COMMAND, seen).change])
                now = everyone(grades)
                pairs = {(name, now[person].team) for person, name in wishes.teams.items()}
                assert len(pairs) == len(dict(pairs)) == len({team for _, team in pairs})
            for person, student in everyone(grades).items():
                team = [person, *(mate.person for mate in student.mates)]
                assert {a.id for a in student.attempts} == set().union(*(own[p] for p in team))
                assert grades.students(person) == [student]
