"""Who is who: namesakes, changing rosters, groups, and what staff decide."""

import pytest
from classes import CANVAS, FOUR, SIX, TEN, WORKSHEET, hand_in
from downloads import wrap
from office import as_class, copy_assignment, table
from published import history_by_id


def roster(office, *rows):
    return "--roster", office.write("roster.csv", "\n".join(["student,name", *rows]))


def exported(office, *options, to="canvas"):
    said = office.run("export", "mini", "--to", to, "--partial", *options)
    return said, table(office.folder / f"{to}.csv")


@pytest.fixture
def namesakes(new_class):
    """s1 and s2 are both Sam Lee. s1 has 10, and s2 has 4."""
    files = {"s1/mini.py": TEN, "s2/mini.py": FOUR}
    hand_in(new_class, files, *roster(new_class, "s1,Sam Lee", "s2,Sam Lee"))
    return new_class


def test_a_namesake_who_leaves_the_roster_keeps_a_row_of_their_own(namesakes):
    namesakes.grade("download0.zip", *roster(namesakes, "s1,Sam Lee"))
    assert namesakes.column("final") == {"s1": "10", "s2": "4"}
    assert namesakes.column("flags") == {"s1": "", "s2": "Not on the roster."}


@pytest.mark.parametrize("s1_hands_in", [True, False])
def test_a_withdrawn_namesake_is_left_out_of_the_sheet(new_class, s1_hands_in):
    files = {"s2/mini.py": FOUR, "s3/mini.py": SIX} | ({"s1/mini.py": TEN} if s1_hands_in else {})
    hand_in(new_class, files, *roster(new_class, "s1,Sam Lee", "s2,Sam Lee", "s3,Ben Moss"))
    sheet = new_class.write("c.csv", CANVAS + "Sam Lee,1,s1,,A,\nBen Moss,3,s3,,A,\n")
    said, rows = exported(new_class, "--sheet", sheet)
    assert {row[2]: row[-1] for row in rows[2:]} == {"s3": "6"} | (
        {"s1": "10"} if s1_hands_in else {}
    )
    assert "in the sheet (1): s2" in said


def test_a_sheet_that_holds_the_classs_ids_never_joins_the_rest_by_name(new_class):
    hand_in(
        new_class,
        {"s2/mini.py": FOUR, "s3/mini.py": SIX},
        *roster(new_class, "s2,Sam Lee", "s3,Ben Moss"),
    )
    sheet = new_class.write("c.csv", CANVAS + "Sam Lee,1,s1,,A,\nBen Moss,3,s3,,A,\n")
    assert [row[2] for row in exported(new_class, "--sheet", sheet)[1][2:]] == ["s3"]


@pytest.fixture
def joined_by_name(new_class):
    hand_in(new_class, {"leesam_4101_9001_mini.py": TEN}, *roster(new_class, "s1,Sam Lee"))
    return new_class


def test_a_join_by_name_is_listed(joined_by_name):
    assert "Joined by name (1):\n  Canvas:4101 (leesam) = s1 (Sam Lee)" in joined_by_name.run(
        "people"
    )


@pytest.fixture
def in_doubt(joined_by_name):
    joined_by_name.run("mark", "mini", "s1", "why", "2")
    hand_in(joined_by_name, {"leesam_4999_9002_mini.py": FOUR})
    return joined_by_name


def test_a_later_namesake_gets_a_row_and_staff_get_a_question(in_doubt):
    assert in_doubt.column("final") == {"s1": "12", "4999": "4"}
    assert all(
        "Canvas:4999 (leesam) may be s1" in flag for flag in in_doubt.column("flags").values()
    )


def test_a_row_in_doubt_is_not_sent_under_an_id_that_only_its_name_gave(in_doubt):
    sheet = in_doubt.write(
        "b.csv", "OrgDefinedId,mini Points Grade,End-of-Line Indicator\n#s1,,#\n"
    )
    said = in_doubt.run("export", "mini", "--to", "brightspace", "--sheet", sheet, status=1)
    assert "No student" in said


def test_confirming_the_join_ends_the_question(in_doubt):
    in_doubt.run("link", "s1", "4101")
    assert in_doubt.column("flags") == {"s1": "", "4999": "Not on the roster."}


def test_linking_the_namesake_moves_each_work_with_its_marks(in_doubt):
    in_doubt.run("extend", "mini", "s1", "2d")
    in_doubt.run("link", "s1", "Canvas:4999")
    assert in_doubt.column("final") == {"s1": "4", "4101": "12"}
    assert "s1: extension 2d" in history_by_id(in_doubt, "mini")


def test_an_id_that_comes_later_corrects_a_join_by_name(in_doubt):
    sheet = in_doubt.write("c.csv", CANVAS + "Sam Lee,4999,s1,,A,\nSam Lee,4101,s7,,A,\n")
    in_doubt.grade("download0.zip", "--roster", sheet)
    assert in_doubt.column("final") == {"4999": "4", "4101": "12"}


def test_separated_people_stay_apart_until_they_are_linked_again(joined_by_name):
    office = joined_by_name
    office.run("separate", "s1", "4101")
    office.grade("download0.zip", *roster(office, "s1,Sam Lee", "s2,Ben Moss"))
    assert office.column("final") == {"s1": "", "s2": "", "4101": "10"}
    office.run("link", "4101", "s1")
    assert office.column("final") == {"s1": "10", "s2": ""}
    assert "separate s1 (Sam Lee) and Canvas:4101" in office.run("people")


def test_the_command_in_a_question_can_be_pasted_into_a_shell(in_doubt):
    command = in_doubt.run("people").split("`")[1]
    assert "#" not in command
    in_doubt.run(*command.split()[1:])
    assert in_doubt.column("final")["s1"] == "4"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("link s1 nobody", "Nobody in the gradebook has the id 'nobody'"),
        ("separate s1 S1", "Correct"),
    ],
)
def test_a_bad_decision_names_the_fix(namesakes, command, words):
    assert words in namesakes.run(*command.split(), status=1)


def test_a_mistyped_id_with_another_name_takes_nobodys_row(new_class, tmp_path):
    students = as_class({"s1": FOUR})  # The download calls this sender S1 Quill.
    new_class.grade(
        wrap("gradescope", students, tmp_path, "mini").path, *roster(new_class, "s1,Sam Lee")
    )
    assert new_class.column("final")["s1"] == ""
    assert "an id in common" in new_class.column("flags")["s1"]


GROUPS = {
    "Team A_12_assignsubmission_file/mini.py": TEN,
    "Default group_assignsubmission_file/mini.py": FOUR,
}
MEMBERS = {11: "Team A", 12: "Default group", 13: "Team A", 14: "Team B"}


def group_worksheet(office, heading="Group"):
    rows = (
        f"Participant {n},Al Team{n},,Submitted,{group},,12.00,\n" for n, group in MEMBERS.items()
    )
    return office.write("w.csv", WORKSHEET.replace("Group", heading) + "".join(rows))


@pytest.mark.parametrize(("options", "mate"), [((), "12"), (("--alone",), "10")])
def test_a_mark_for_a_member_of_a_moodle_group_is_the_groups_unless_alone(new_class, options, mate):
    hand_in(new_class, GROUPS, "--roster", group_worksheet(new_class))
    new_class.run("mark", "mini", "13", "why", "2", *options)
    assert new_class.column("final") == {"11": mate, "12": "4", "13": "12", "14": ""}


def test_a_mark_for_the_group_reaches_its_members_once_they_are_known(new_class):
    hand_in(new_class, GROUPS)
    new_class.run("mark", "mini", "12", "why", "1")
    new_class.grade("download0.zip", "--roster", group_worksheet(new_class))
    assert new_class.column("final") == {"11": "11", "12": "4", "13": "11", "14": ""}


def test_without_a_group_column_no_participant_gets_a_groups_grade(new_class):
    hand_in(new_class, GROUPS, "--roster", group_worksheet(new_class, "Csoportocska"))
    assert [new_class.column("final")[str(number)] for number in MEMBERS] == [""] * 4


def test_one_student_under_two_moodle_numbers_has_one_row_of_totals(new_class):
    copy_assignment(new_class, "maxi")
    hand_in(new_class, {"Ada Quill_12_assignsubmission_file/mini.py": TEN})
    hand_in(new_class, {"Ada Quill_57_assignsubmission_file/maxi.py": SIX}, name="maxi")
    assert [row["total"] for row in new_class.totals().values()] == ["16"]
    assert "No id confirms 1 join" in new_class.run("export", "--to", "totals")


def test_one_moodle_number_in_two_assignments_is_two_people(new_class):
    copy_assignment(new_class, "maxi")
    hand_in(new_class, {"Ada Quill_12_assignsubmission_file/mini.py": TEN})
    hand_in(new_class, {"Ben Moss_12_assignsubmission_file/maxi.py": SIX}, name="maxi")
    totals = {row["name"]: row["total"] for row in new_class.totals().values()}
    assert totals == {"Ada Quill": "10", "Ben Moss": "6"}


def test_a_roster_for_one_assignment_joins_the_others_too(joined_by_name):
    copy_assignment(joined_by_name, "maxi")
    hand_in(joined_by_name, {"leesam_4101_9002_maxi.py": SIX}, name="maxi")
    assert {key: row["total"] for key, row in joined_by_name.totals().items()} == {"s1": "16"}


def test_mailed_work_goes_under_the_canvas_id_of_the_roster(new_class):
    sheet = new_class.write("c.csv", CANVAS + "Sam Lee,4101,00417,slee,A,\n")
    hand_in(new_class, {"slee/mini.py": TEN, "zed/mini.py": SIX}, "--roster", sheet)
    assert [row[1:4] for row in exported(new_class)[1][2:]] == [["4101", "", ""], ["", "", "zed"]]


def test_anonymous_codes_are_never_sent_as_canvas_ids(new_class):
    hand_in(new_class, {"anon_4xY9z_9001_mini.py": TEN, "anon_12345_9002_mini.py": SIX})
    assert "anonymous codes" in new_class.run(
        "export", "mini", "--to", "canvas", "--partial", status=1
    )
    assert not (new_class.folder / "canvas.csv").exists()


@pytest.mark.parametrize("with_roster", [False, True])
def test_a_brightspace_download_reaches_its_own_export(new_class, tmp_path, with_roster):
    wrapped = wrap("brightspace-flat", as_class(), tmp_path, "mini")
    new_class.grade(wrapped.path, *["--roster", wrapped.roster] * with_roster)
    said, rows = exported(new_class, "--sheet", wrapped.roster, to="brightspace")
    assert {row[1]: row[2] for row in rows[1:]} == {"#ada": "8.3333", "#ben": "5", "#cy": "3.3333"}
    assert "by name or number alone, so check them (3)" in said


@pytest.mark.parametrize(
    ("names", "finals"),
    [
        (["Sam Lee", "Ben Moss"], {"700": "10", "701": "6"}),
        (["Sam Lee", "Cy Reed"], {"700": "", "701": "", "s1": "10", "s2": "6"}),
    ],
    ids=["the same class", "another section"],
)
def test_a_roster_with_other_ids_joins_by_name_only_if_it_is_the_same_class(
    new_class, names, finals
):
    hand_in(
        new_class, {"s1/a.py": TEN, "s2/a.py": SIX}, *roster(new_class, "s1,Sam Lee", "s2,Ben Moss")
    )
    new_class.grade(
        "download0.zip", *roster(new_class, *(f"70{n},{name}" for n, name in enumerate(names)))
    )
    assert new_class.column("final") == finals


def test_a_class_of_one_is_not_found_by_name_under_another_id(new_class):
    hand_in(new_class, {"s2/mini.py": FOUR}, *roster(new_class, "s2,Sam Lee"))
    sheet = new_class.write("c.csv", CANVAS + "Sam Lee,1,s1,,A,\n")
    assert "No student" in new_class.run(
        "export", "mini", "--to", "canvas", "--sheet", sheet, status=1
    )


def test_a_mistyped_id_does_not_reach_somebody_with_the_same_surname(new_class, tmp_path):
    download = wrap("gradescope", as_class({"ann": FOUR}), tmp_path, "mini").path
    new_class.grade(download, *roster(new_class, "ann,Joanna Quill", "s2,Ann Quill"))
    assert new_class.column("final")["ann"] == ""


def test_an_id_that_comes_with_another_name_is_a_question(new_class, tmp_path):
    download = wrap("blackboard", as_class({"xl1": FOUR}), tmp_path, "mini").path
    new_class.grade(download, *roster(new_class, "xl1,Nina Li"))
    assert new_class.column("final")["xl1"] == ""
    new_class.run(*new_class.run("people").split("`")[1].split()[1:])
    assert new_class.column("final") == {"xl1": "4"}


def test_a_file_that_is_named_like_an_address_is_listed_as_a_guess(new_class):
    listed = new_class.write("r.csv", "student,name,email\ns1,Sam Lee,sam@example.edu\n")
    hand_in(new_class, {"sam/mini.py": TEN, "s2/mini.py": SIX}, "--roster", listed)
    assert "Joined by a likely id (1):\n  sam = s1 (Sam Lee)" in new_class.run("people")


def test_marks_on_canvass_own_sheet_go_by_canvass_ids(new_class):
    hand_in(
        new_class,
        {"4101/a.py": SIX, "7/a.py": TEN},
        *roster(new_class, "4101,Ben Ray", "7,Ada Quill"),
    )
    sheet = new_class.write("m.csv", CANVAS.replace("mini (1)", "why") + "Ada Quill,4101,7,,A,2\n")
    new_class.run("mark", "mini", "--sheet", sheet)
    assert new_class.column("why") == {"4101": "", "7": "2"}


def test_marks_on_a_worksheet_reach_the_participants_group_and_not_its_number(new_class):
    hand_in(new_class, GROUPS)
    lines = group_worksheet(new_class).read_text().replace("Feedback comments", "why").splitlines()
    lines[2] += "2"
    new_class.run("mark", "mini", "--sheet", new_class.write("m.csv", "\n".join(lines)))
    assert new_class.column("why") == {"12": "", "Default group": "2"}


def test_another_assignments_moodle_number_names_nobody(new_class):
    copy_assignment(new_class, "maxi")
    hand_in(new_class, {"Ada Quill_12_assignsubmission_file/mini.py": TEN})
    hand_in(new_class, {"Ada Quill_11_assignsubmission_file/maxi.py": SIX}, name="maxi")
    assert "no student '12'" in new_class.run("mark", "maxi", "12", "final", "1", status=1)


def test_linking_a_dropped_stray_file_takes_nobodys_row_away(office):
    office.grade(office.write("mail/stray.py", FOUR))
    assert "stray: score 4 -> blank" in office.run("drop", "mini", "stray")
    office.run("link", "stray", "cy")
    assert office.column("final")["cy"] == "4"


def test_a_rosters_time_follows_a_link_and_a_separation(new_class):
    new_class.deadline("2026-03-01 12:00:00")
    listed = new_class.write("r.csv", "student,name,submitted at\ns1,Robert Ray,2026-03-04 12:00\n")
    hand_in(new_class, {"smithbob_4101_9001_mini.py": TEN}, "--roster", listed)
    new_class.run("link", "s1", "4101")
    assert new_class.column("final") == {"s1": "5"}
    new_class.run("separate", "s1", "4101")
    assert new_class.column("final") == {"4101": "10", "s1": ""}
