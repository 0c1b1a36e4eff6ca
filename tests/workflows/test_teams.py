"""Teams from Gradescope and Moodle: whom a mark, an extension and an upload reach."""

from datetime import datetime, timezone

import pytest
from classes import (
    FOUR,
    SIX,
    TEN,
    WORKSHEET,
    enrol,
    finals,
    gradescope,
    hand_in,
    publish,
    sent_to_canvas,
)
from office import table
from published import seen

from autograder.workflows.grading.opened import opened
from autograder.workflows.site.hand_in import hand_in as take_upload

ADA = "1,Ada Quill,ada@example.edu"
BEN = "2,Ben Moss,ben@example.edu"
CY = "3,Cy Reed,cy@example.edu"


def worksheet(office, groups):
    rows = (
        f"Participant {member},Submitted,{group},,12,\n"
        for member, group in zip((ADA, BEN, CY), groups, strict=True)
    )
    return office.write("w.csv", WORKSHEET + "".join(rows))


def from_gradescope(office):
    enrol(office, ADA, BEN, CY)
    hand_in(office, gradescope((TEN, ADA, BEN), (SIX, CY)))


def from_moodle(office):
    groups = {"Red_71": TEN, "Blue_72": SIX}
    files = {f"{group}_assignsubmission_file/mini.py": code for group, code in groups.items()}
    hand_in(office, files, "--roster", worksheet(office, ["Red", "Red", "Blue"]))


@pytest.fixture(params=[from_gradescope, pytest.param(from_moodle, marks=pytest.mark.full)])
def teams(new_class, request):
    """1 and 2 have 10 together, and 3 has 6."""
    request.param(new_class)
    return new_class


@pytest.fixture
def pair(new_class):
    """The same from Gradescope, where the work came at 15:30 on 1 March 2026."""
    from_gradescope(new_class)
    return new_class


def grades(office):
    return list(office.column("final").values())


def upload(office, who, code):
    """Take an upload as the site does, and list whose latest attempt it is."""
    with opened("mini", office.out, office.root) as assignment:
        student = assignment.find(who)
        files = [("mini.py", iter([code + b"# Again.\n"]))]
        now = datetime.now(timezone.utc)
        attempt = take_upload(assignment, student, student.identity, files, [], now)
        return [each.id for each in assignment.students() if each.newest == attempt]


def test_a_mark_for_one_member_reaches_the_team_and_says_so(teams):
    assert "for 2 (Ben Moss) too" in teams.run("mark", "mini", "1", "why", "2")
    assert grades(teams) == ["12", "12", "6"]


@pytest.mark.full
def test_a_mark_for_one_alone_outlasts_a_later_mark_for_the_team(teams):
    assert "not for the rest of the team: 1" in teams.run("mark", "mini", 2, "why", 0, "--alone")
    said = teams.run("mark", "mini", "1", "why", "2")
    assert grades(teams) == ["12", "10", "6"]
    assert "a mark of their own stands for 2" in said


@pytest.mark.full
@pytest.mark.parametrize(("given", "final"), [(("final", "3"), "3"), (("EX",), "")])
def test_a_final_grade_or_an_excusal_is_one_students(teams, given, final):
    teams.run("mark", "mini", "1", *given)
    assert grades(teams) == [final, "10", "6"]


@pytest.mark.parametrize(("options", "mate"), [((), "10"), (("--alone",), "5")])
def test_an_extension_reaches_the_team_unless_it_is_for_one_alone(pair, options, mate):
    pair.deadline("2026-02-27 12:00:00")  # The work is two days late, which costs half.
    assert "team" in pair.run("extend", "mini", "1", "3d", *options)
    assert grades(pair) == ["10", mate, "3"]


@pytest.mark.full
def test_a_sheets_mark_for_one_member_reaches_the_team(teams):
    teams.run("mark", "mini", "--sheet", teams.write("m.csv", "student,why\n2,1\n1,\n"))
    assert grades(teams) == ["11", "11", "6"]


@pytest.mark.full
def test_a_sheet_that_gives_two_members_different_marks_needs_alone(teams):
    sheet = teams.write("m.csv", "student,why\n1,2\n2,1\n")
    assert "add --alone" in teams.run("mark", "mini", "--sheet", sheet, status=1)
    teams.run("mark", "mini", "--sheet", sheet, "--alone")
    assert grades(teams) == ["12", "11", "6"]


@pytest.mark.full
def test_every_member_is_given_the_grade_on_the_site_and_in_an_export(pair):
    publish(pair)
    assert seen(pair) == {"1": 10, "2": 10, "3": 6}
    assert [row[-1] for row in sent_to_canvas(pair)] == ["10", "10", "6"]


@pytest.mark.full
def test_a_student_who_changes_moodle_group_has_the_new_groups_work_and_marks(new_class):
    from_moodle(new_class)
    new_class.run("mark", "mini", "2", "why", "2")
    moved = worksheet(new_class, ["Red", "Blue", "Blue"])
    new_class.grade("download0.zip", "--roster", moved)
    assert grades(new_class) == ["12", "6", "6"]
    new_class.run("export", "mini", "--to", "moodle", "--sheet", moved, "--partial")
    assert [float(row[5]) for row in table(new_class.folder / "moodle.csv")[1:]] == [12, 6, 6]


@pytest.mark.full
def test_a_student_who_changes_gradescope_team_leaves_the_old_one_behind(pair):
    hand_in(pair, gradescope((FOUR, BEN, CY), day=2))
    assert "for 3 (Cy Reed) too" in pair.run("mark", "mini", "2", "why", "1")
    assert finals(pair) == {"Ada Quill": "10", "Ben Moss": "5", "Cy Reed": "5"}


@pytest.mark.full
def test_a_mark_for_a_former_teams_work_is_not_published_for_the_one_who_left_it(pair):
    hand_in(pair, gradescope((FOUR, BEN, CY), day=2))
    pair.run("mark", "mini", "1", "why", "2")
    publish(pair)
    assert seen(pair) == {"1": 12, "2": 4, "3": 4}


@pytest.mark.full
def test_a_member_who_is_added_to_marked_work_is_held_back_until_it_is_marked_again(pair):
    pair.run("mark", "mini", "1", "why", "2")
    hand_in(pair, gradescope((TEN, ADA, BEN, CY)))
    pair.run("publish", "mini", status=None)
    assert "3" not in seen(pair)
    pair.run("mark", "mini", "3", "why", "1")
    assert grades(pair) == ["11", "11", "11"]


@pytest.mark.full
def test_a_members_upload_is_the_teams(teams):
    assert upload(teams, "2", SIX) == ["1", "2"]


@pytest.mark.full
@pytest.mark.parametrize("later", [(FOUR, BEN, CY), (FOUR, BEN)], ids=["in a team", "alone"])
def test_an_upload_does_not_displace_the_work_of_one_who_has_gone_their_own_way(pair, later):
    hand_in(pair, gradescope(later, day=2))
    assert upload(pair, "1", SIX) == ["1"]


@pytest.mark.full
def test_an_upload_reaches_those_who_are_still_in_the_team(new_class):
    hand_in(new_class, gradescope((TEN, ADA, BEN, CY)))
    hand_in(new_class, gradescope((FOUR, CY), day=2))
    assert upload(new_class, "3", SIX) == ["3"]
    assert upload(new_class, "1", SIX) == ["1", "2"]
