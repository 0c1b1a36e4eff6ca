"""The course's roster: who joins, leaves and changes, and ids that change hands."""

import pytest
from classes import (
    CANVAS,
    FOUR,
    SIX,
    TEN,
    WORKSHEET,
    answer,
    enrol,
    finals,
    gradescope,
    hand_in,
    invite,
    listing,
    publish,
    sent_to_canvas,
    signs_in,
)
from office import Office, copy_assignment
from published import seen

ADA = "1,Ada Quill,ada@example.edu"
BEN = "2,Ben Moss,ben@example.edu"
HAL = "2,Hal Hart,hal@example.edu"
CY = "3,Cy Reed,cy@example.edu"


@pytest.fixture
def bare(tmp_path):
    """A folder with no gradebook."""
    return Office(tmp_path)


@pytest.fixture
def term(new_class):
    """Ada has 10 and Ben 6. Both have links, and their grades are published."""
    enrol(new_class, ADA, BEN)
    hand_in(new_class, {"1/mini.py": TEN, "2/mini.py": SIX})
    publish(new_class)
    new_class.links = invite(new_class)
    return new_class


def replace_ben_by_hal(office, decision="separate"):
    answer(office, enrol(office, ADA, HAL, status=1), decision)
    return enrol(office, ADA, HAL)


def test_a_reused_id_is_a_question_and_nothing_changes(term):
    said = enrol(term, ADA, HAL, status=1)
    assert "Hal Hart" in said and "Ben Moss" in said
    assert finals(term) == {"Ada Quill": "10", "Ben Moss": "6"}
    assert "Ben Moss" in term.run("invite", "2")


def test_the_new_holder_of_an_id_has_neither_the_work_nor_the_grade_nor_the_link(term):
    replace_ben_by_hal(term)
    assert finals(term) == {"Ada Quill": "10", "Hal Hart": "", "Ben Moss": "6"}
    assert "2" not in seen(term) and sorted(seen(term).values()) == [6, 10]
    assert signs_in(term, term.links["2"]) not in (None, signs_in(term, invite(term, "2")["2"]))


@pytest.mark.full
def test_staff_say_whose_a_new_file_under_a_reused_id_is_and_the_old_one_stays(term):
    replace_ben_by_hal(term)
    hand_in(term, {"2/mini.py": FOUR})
    said = term.run("people")
    assert "may be that of 2 (Hal Hart)" in said and "may be that of 2 (Ben Moss)" in said
    answer(term, said, "link")
    term.grade("download0.zip")
    assert finals(term) == {"Ada Quill": "10", "Hal Hart": "4", "Ben Moss": "6"}


@pytest.mark.full
@pytest.mark.parametrize("heading", ["student", "id"])
def test_no_export_sends_a_leavers_grade_under_the_id_that_they_have_lost(term, heading):
    header = f"{heading},name,email"
    answer(term, enrol(term, ADA, HAL, header=header, status=1), "separate")
    enrol(term, ADA, HAL, header=header)
    assert [row[-1] for row in sent_to_canvas(term) if {"1", "2"} & set(row[1:-1])] == ["10"]
    sheet = term.write("c.csv", CANVAS + "Ada Quill,41,1,,A,\nHal Hart,42,2,,A,\n")
    assert [row[0] for row in sent_to_canvas(term, "--sheet", sheet) if row[-1]] == ["Ada Quill"]


@pytest.mark.full
def test_a_later_assignments_roster_takes_an_id_from_the_exports_of_an_earlier_one(new_class):
    copy_assignment(new_class, "maxi")
    both = {"1/mini.py": TEN, "2/mini.py": SIX}
    hand_in(new_class, both, "--roster", listing(new_class, ADA, BEN))
    hand_in(new_class, {"1/maxi.py": TEN}, "--roster", listing(new_class, ADA, HAL), name="maxi")
    answer(new_class, new_class.run("people"), "separate")
    assert [row[-1] for row in sent_to_canvas(new_class) if {"1", "2"} & set(row[1:-1])] == ["10"]


def test_a_corrected_roster_ends_the_question(term):
    enrol(term, ADA, HAL, status=1)
    assert "Joining (1):\n  3 (Hal Hart)" in enrol(term, ADA, BEN, "3,Hal Hart,hal@example.edu")
    assert finals(term) == {"Ada Quill": "10", "Ben Moss": "6", "Hal Hart": ""}
    assert "nothing to ask" in term.run("people")


def test_people_lists_the_questions_of_a_roster_that_waits(bare):
    enrol(bare, BEN)
    enrol(bare, HAL, status=1)
    assert "Hal Hart" in bare.run("people")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("student,name\n2,Ben Moss", "student,name\n2,Hal Moss"),
        ("student,name\n2,Ben Moss", "id,name\n2,Hal Moss"),
        ("student,name\n2,Sam Lee", "id,name\n2,Sam Hart"),
        ("student,email\n2,ben@example.edu", "student,email\n2,hal@example.edu"),
        (
            "id,name,email\n2,Ben Moss,moss@example.edu",
            "id,name,email\n3,Hal Moss,moss@example.edu",
        ),
        ("name,email\nBen Moss,b@example.edu", "name,email\nHal Hart,b@example.edu"),
        ("name,email\nBen Moss,ben@example.edu", "name,email\nBen Moss,moss@example.org"),
        ("student,name\n002,Ben Moss", "student,name\n2,Ben Moss\n002,Hal Hart"),
    ],
    ids=[
        "siblings",
        "siblings under another heading",
        "one given name",
        "no names",
        "siblings with one address",
        "a reused address",
        "a changed address",
        "leading zeros",
    ],
)
def test_a_row_that_may_be_somebody_else_is_a_question(bare, before, after):
    enrol(bare, header=before)
    assert "nothing has changed" in enrol(bare, header=after, status=1)


@pytest.mark.parametrize(
    ("after", "change"),
    [
        ("student,name,email\n2,Ben Moss,moss@example.org", "address ben@example.edu -> moss@"),
        ("student,name,email\n2,Bea Hart,ben@example.edu", "name Ben Moss -> Bea Hart"),
        ("student,name,email\n7,Ben Moss,ben@example.edu", "id 2 -> 7"),
        ('id,name\n2,"Moss, Benjamin"', "name Ben Moss -> Moss, Benjamin"),
        (f"student,name,email,section\n{BEN},B", "section none -> B"),
    ],
)
def test_a_change_that_the_rest_of_the_row_confirms_keeps_the_person(bare, after, change):
    enrol(bare, BEN)
    link = invite(bare)["2"]
    assert f"Changing (1):\n  2 (Ben Moss): {change}" in enrol(bare, header=after)
    (new_link,) = invite(bare).values()
    assert signs_in(bare, link) is not None
    assert signs_in(bare, link) == signs_in(bare, new_link)


def test_the_same_roster_twice_changes_nothing(bare):
    enrol(bare, ADA, BEN)
    assert enrol(bare, BEN, ADA) == "Nobody joins, leaves or changes.\nThe roster has 2 students.\n"


def test_a_name_has_no_line_breaks_or_colour_codes(bare):
    assert "  2 (Ben Moss)\n" in enrol(bare, '2,"\x1b[32mBen\nMoss\x1b[0m",')


def test_a_student_in_two_sections_has_both(bare):
    header = "student,name,email,section"
    enrol(bare, f"{BEN},A", header=header)
    assert "section A -> A, Lab 2" in enrol(bare, f"{BEN},A", f"{BEN},Lab 2", header=header)


def canvas_roster(office, name):
    return office.write("c.csv", CANVAS + f'"Quill, Ada",41,,,A,\n"{name}",42,,,A,\n')


def worksheet(office, name):
    rows = f"Participant 41,Ada Quill,,,,,12,\nParticipant 42,{name},,,,,12,\n"
    return office.write("w.csv", WORKSHEET + rows)


def plain_roster(office, name):
    return listing(office, "41,Ada Quill", f"42,{name}", header="student,name")


def from_canvas(name, code):
    sortable = "".join(reversed(name.lower().split()))
    return {"quillada_41_901_mini.py": TEN, f"{sortable}_42_{len(code)}_mini.py": code}


def from_moodle(name, code):
    names = {"Ada Quill_41": TEN, f"{name}_42": code}
    return {f"{who}_assignsubmission_file/mini.py": work for who, work in names.items()}


def from_gradescope(name, code):
    return gradescope((TEN, "41,Ada Quill,"), (code, f"42,{name},"))


SOURCES = pytest.mark.parametrize(
    ("download", "roster"),
    [(from_canvas, canvas_roster), (from_moodle, worksheet), (from_gradescope, plain_roster)],
    ids=["Canvas", "Moodle", "Gradescope"],
)


@pytest.mark.full
@SOURCES
@pytest.mark.parametrize("newcomer", ["Hal Hart", "Hal Moss"])
def test_a_download_does_not_join_the_two_holders_of_its_id(new_class, download, roster, newcomer):
    hand_in(new_class, download("Ben Moss", SIX), "--roster", roster(new_class, "Ben Moss"))
    new_class.grade("download0.zip", "--roster", roster(new_class, newcomer))
    assert (finals(new_class)[newcomer], finals(new_class)["Ben Moss"]) == ("", "6")
    answer(new_class, new_class.run("people"), "separate")
    hand_in(new_class, download(newcomer, FOUR))
    assert (finals(new_class)[newcomer], finals(new_class)["Ben Moss"]) == ("4", "6")
    assert "Questions" not in new_class.run("people")


@pytest.mark.full
@SOURCES
def test_work_that_comes_under_an_id_with_another_name_is_a_question(new_class, download, roster):
    hand_in(new_class, download("Ben Moss", SIX), "--roster", roster(new_class, "Ben Moss"))
    hand_in(new_class, download("Hal Hart", FOUR))
    assert finals(new_class)["Ben Moss"] == "6"
    assert "Questions (1)" in new_class.run("people")


@pytest.mark.full
@SOURCES
def test_a_first_roster_does_not_give_anothers_work_to_the_holder_of_its_id(
    new_class, download, roster
):
    hand_in(new_class, download("Ben Moss", SIX))
    new_class.grade("download0.zip", "--roster", roster(new_class, "Hal Hart"))
    assert finals(new_class)["Hal Hart"] == ""


@pytest.mark.full
def test_canvas_may_put_the_names_of_groups_beside_its_numbers(new_class):
    groups = {"owls_41_901_mini.py": TEN, "larks_42_902_mini.py": SIX}
    hand_in(new_class, groups, "--roster", canvas_roster(new_class, "Ben Moss"))
    assert new_class.column("final") == {"41": "10", "42": "6"}


@pytest.mark.full
def test_canvas_may_drop_the_accented_letters_of_a_name(new_class):
    sent = {"mllerzo_42_902_mini.py": SIX}
    hand_in(new_class, sent, "--roster", canvas_roster(new_class, "Müller, Zoë"))
    assert new_class.column("final") == {"41": "", "42": "6"}


@pytest.mark.full
def test_an_id_on_the_roster_names_its_holder_though_an_older_roster_gave_it_away(new_class):
    hand_in(new_class, {"2/mini.py": SIX}, "--roster", listing(new_class, BEN))
    rows = ("5,Ben Moss,ben@example.edu", HAL)
    answer(new_class, enrol(new_class, *rows, status=1), "separate")
    enrol(new_class, *rows)
    assert new_class.column("name") == {"2": "Hal Hart", "5": "Ben Moss"}


@pytest.mark.full
def test_a_new_name_reaches_an_assignment_that_came_with_its_own_roster(new_class):
    hand_in(new_class, {"2/mini.py": SIX}, "--roster", listing(new_class, BEN))
    enrol(new_class, "2,Bea Hart,ben@example.edu")
    assert finals(new_class) == {"Bea Hart": "6"}


# Undoing what staff decided.


@pytest.mark.full
def test_undoing_a_link_gives_each_their_own_work_link_and_number_again(term):
    ben = signs_in(term, term.links["2"])
    replace_ben_by_hal(term, "link")
    hals = invite(term)["2"]
    hand_in(term, gradescope((FOUR, "2,Hal Hart,")))
    publish(term)
    term.run("people", "--undo", 1)
    assert finals(term) == {"Ada Quill": "10", "Hal Hart": "4", "Ben Moss": "6"}
    assert signs_in(term, term.links["2"]) == ben != signs_in(term, hals)
    assert seen(term)["2"] == 4 and sorted(seen(term).values()) == [4, 6, 10]


@pytest.mark.full
@pytest.mark.parametrize("decision", ["link", "separate"])
def test_undoing_an_answer_brings_its_question_back(term, decision):
    replace_ben_by_hal(term, decision)
    term.run("people", "--undo", 1)
    assert "Questions (1)" in term.run("people")


@pytest.mark.full
@pytest.mark.parametrize("sent", [(SIX, BEN), (SIX, BEN, ADA)], ids=["alone", "in a team"])
def test_a_grade_that_was_published_under_a_wrong_link_goes_when_that_is_undone(new_class, sent):
    enrol(new_class, ADA, BEN)
    hand_in(new_class, gradescope(sent))
    replace_ben_by_hal(new_class, "link")
    publish(new_class)
    assert seen(new_class)["2"] == 6
    new_class.run("people", "--undo", 1)
    assert "2" not in seen(new_class)


@pytest.mark.parametrize(("number", "words"), [(1, "undone already"), (9, "no decision 9")])
def test_a_decision_that_does_not_stand_cannot_be_undone(bare, number, words):
    enrol(bare, BEN)
    answer(bare, enrol(bare, HAL, status=1), "link")
    bare.run("people", "--undo", 1)
    assert words in bare.run("people", "--undo", number, status=1)


# The wrong roster.

OTHERS = ("1,Xan Wu,xan@example.edu", "2,Yan Orr,yan@example.edu")


@pytest.mark.full
def test_the_right_roster_mends_what_another_classs_did(term):
    assert "Leaving (2)" in enrol(term, "8,Xan Wu,xan@example.edu")
    enrol(term, ADA, BEN)
    assert finals(term) == {"Ada Quill": "10", "Ben Moss": "6"}
    assert seen(term) == {"1": 10, "2": 6}


def test_a_roster_that_gave_the_work_to_another_class_can_be_taken_back(new_class):
    hand_in(new_class, {"1/mini.py": TEN, "2/mini.py": SIX})
    enrol(new_class, *OTHERS)
    xans = invite(new_class)["1"]
    assert "roster --undo" in enrol(new_class, ADA, BEN, status=1)
    new_class.run("roster", "--undo")
    enrol(new_class, ADA, BEN)
    assert finals(new_class) == {"Ada Quill": "10", "Ben Moss": "6"}
    assert signs_in(new_class, xans) is None


@pytest.mark.full
def test_taking_a_roster_back_keeps_the_links_and_grades_of_those_on_the_one_before(term):
    enrol(term, ADA, "2,Ben Moss,moss@example.org")
    link = invite(term, "2")["2"]
    term.run("mark", "mini", "2", "why", "2")
    publish(term)
    assert "address moss@example.org -> ben@example.edu" in term.run("roster", "--undo")
    assert signs_in(term, link) is not None
    assert signs_in(term, link) == signs_in(term, invite(term)["2"])
    assert seen(term) == {"1": 10, "2": 8}


def test_with_no_roster_there_is_none_to_take_back(office):
    assert "no roster" in office.run("roster", "--undo", status=1)


@pytest.mark.full
def test_taking_back_a_download_takes_back_its_roster_and_the_links_of_that(new_class):
    hand_in(new_class, {"1/mini.py": TEN, "2/mini.py": SIX})
    hand_in(new_class, {"2/mini.py": FOUR}, "--roster", listing(new_class, *OTHERS))
    xans = invite(new_class)["1"]
    new_class.run("undo", "mini", "d2")
    assert finals(new_class) == {"1": "10", "2": "6"}
    assert signs_in(new_class, xans) is None


@pytest.mark.full
def test_a_published_grade_outlasts_the_roster_that_it_was_published_under(term):
    hand_in(term, {"2/mini.py": FOUR}, "--roster", listing(term, ADA, "2,Ben Moss,b@example.org"))
    publish(term)
    term.run("undo", "mini", "d2")
    assert seen(term) == {"1": 10, "2": 4}
    assert "4 -> 6" in term.run("publish", "mini", "--dry-run")


@pytest.mark.full
def test_a_roster_with_a_reused_id_that_came_with_a_download_can_be_taken_back(term):
    term.grade("download0.zip", "--roster", listing(term, ADA, HAL))
    term.run("undo", "mini", "d2")
    assert term.column("name") == {"1": "Ada Quill", "2": "Ben Moss"}
    assert "nothing to ask" in term.run("people")


@pytest.mark.full
def test_an_assignment_that_is_removed_and_brought_back_has_the_same_people(term):
    replace_ben_by_hal(term)
    before = (finals(term), seen(term), signs_in(term, term.links["2"]))
    term.run("remove", "mini")
    (kept,) = term.sql("SELECT name FROM assignments")[0]
    term.run("rename", kept, "mini")
    assert (finals(term), seen(term), signs_in(term, term.links["2"])) == before


# Leavers and joiners.


def test_the_totals_gain_a_joiner_who_is_excused_in_one_step(term):
    assert "--excuse 3" in enrol(term, ADA, BEN, CY)
    assert term.totals()["3"]["total"] == "0"
    assert "3 (Cy Reed) is excused from mini." in term.run("roster", "--excuse", "3")
    assert term.column("status")["3"] == "excused"


@pytest.mark.full
def test_a_leaver_is_out_of_the_terms_figures_and_keeps_their_work(term):
    enrol(term, ADA)
    term.totals()
    assert "<dt>Students</dt><dd>1</dd>" in (term.out / "term.html").read_text()
    assert term.column("final") == {"1": "10", "2": "6"}


@pytest.mark.full
def test_a_joiner_is_not_excused_from_what_was_due_after_they_came(term):
    term.deadline("2999-01-01 12:00:00")
    assert "--excuse" not in enrol(term, ADA, BEN, CY)
    assert "missed no earlier" in term.run("roster", "--excuse", "3")


@pytest.mark.full
def test_a_joiner_is_not_excused_from_a_later_assignment_that_has_no_deadline(new_class):
    enrol(new_class, ADA)
    enrol(new_class, ADA, CY)
    new_class.sql("UPDATE rosters SET at = '2020-01-01 12:00:00+00:00'")
    hand_in(new_class, {"1/mini.py": TEN})
    assert "--excuse" not in enrol(new_class, ADA, CY)


@pytest.mark.full
def test_nobody_has_joined_late_because_the_first_roster_was_another_classs(new_class):
    hand_in(new_class, {"1/mini.py": TEN})
    enrol(new_class, "8,Xan Wu,xan@example.edu")
    assert "--excuse" not in enrol(new_class, ADA, BEN)


def test_a_link_for_one_student_ends_their_earlier_ones_and_links_for_all_do_not(bare):
    enrol(bare, ADA, BEN)
    first = invite(bare)
    invite(bare)
    invite(bare, "ada@example.edu")
    assert signs_in(bare, first["1"]) is None
    assert signs_in(bare, first["2"])


def test_a_canvas_login_that_is_an_address_is_where_the_link_goes(bare):
    bare.run("roster", bare.write("c.csv", CANVAS + '"Moss, Ben",42,2,ben@example.edu,A,\n'))
    assert ",ben@example.edu,http" in bare.run("invite")


def test_a_leaver_is_given_no_link_and_can_lose_theirs(bare):
    enrol(bare, ADA, BEN)
    link = invite(bare)["2"]
    enrol(bare, ADA)
    assert "not on the roster" in bare.run("invite", "2", status=1)
    bare.run("invite", "2", "--revoke")
    assert signs_in(bare, link) is None
