"""Whom a launch signs in, with which role, and as which stored person."""

import shutil
import uuid

import pytest
from exams import words
from hypothesis import given
from hypothesis import strategies as st
from launching import who
from office import AREA, MINICOURSE, Office, table
from stand_in_lms import (
    ASSISTANT,
    CLAIM,
    INSTRUCTOR,
    LEARNER,
    TEST_USER,
    VENDORS,
    VOCABULARY,
    Blackboard,
    Brightspace,
    Canvas,
    Moodle,
)

from autograder.lti.roles import Role, role_among

pytestmark = pytest.mark.full

ELSEWHERE = [
    f"{VOCABULARY}institution/person#Instructor",
    f"{VOCABULARY}institution/person#Administrator",
    f"{VOCABULARY}institution/person#Learner",
    f"{VOCABULARY}system/person#Administrator",
    "https://other.example/membership#Instructor",
    "urn:lti:instrole:ims/lis/Instructor",
]


@pytest.mark.parametrize(
    ("claimed", "role"),
    [
        ([LEARNER], Role.LEARNER),
        (["Learner"], Role.LEARNER),
        ([LEARNER, INSTRUCTOR], Role.LEARNER),
        ([LEARNER, ASSISTANT], Role.LEARNER),  # Open edX's students who moderate a forum
        ([f"{VOCABULARY}membership/Learner#Instructor"], Role.LEARNER),
        ([INSTRUCTOR, ASSISTANT], Role.ASSISTANT),
        ([INSTRUCTOR, ASSISTANT.replace("Instructor", "instructor")], Role.ASSISTANT),
        ([INSTRUCTOR, f"{ASSISTANT}Section"], Role.ASSISTANT),
        ([INSTRUCTOR, f"{VOCABULARY}membership/Instructor#Grader"], Role.ASSISTANT),
        ([INSTRUCTOR], Role.INSTRUCTOR),
        ([LEARNER, TEST_USER], Role.TEST_STUDENT),
        ([f"{VOCABULARY}membership#Mentor"], None),
        ([f"{VOCABULARY}membership#Administrator"], None),
        ([], None),
    ],
)
@given(others=st.lists(st.sampled_from(ELSEWHERE)))
def test_only_the_narrowest_role_in_the_course_counts(claimed, role, others):
    assert role_among([*others, *claimed]) is role


@pytest.mark.parametrize("vendor", VENDORS)
def test_each_role_lands_on_its_own_page_of_the_assignment(campus):
    campus.lms.enrol("ta", "Tam Lin", roles=(INSTRUCTOR, ASSISTANT))
    pages = {"u-ada": "/work/mini/", "ta": "/mark/mini/", "prof": "/course/mini/"}
    visitors = {sub: campus.launch(sub) for sub in pages}
    assert {sub: each.path_of(each.landed) for sub, each in visitors.items()} == pages
    assert [who(each) for each in visitors.values()] == ["ada", "Tam Lin (LMS)", "Pat Ford (LMS)"]
    assert visitors["ta"].get("/people").status_code == 403


@pytest.mark.parametrize(
    ("roles", "why"), [((LEARNER, TEST_USER), "test student"), (ELSEWHERE, "does not list you")]
)
def test_those_with_no_place_here_are_told_so(campus, roles, why):
    campus.lms.enrol("other", "Test Student", roles=roles)
    visitor = campus.launch("other")
    assert why in words(visitor.landed)
    assert who(visitor) is None
    assert campus.enrolled() == ["ada", "ben", "cy", "dot"]


def test_a_new_learner_is_enrolled_and_can_hand_in(campus):
    campus.lms.enrol("u-eve", "Eve Lark", number="s5")
    eve = campus.launch("u-eve")
    assert eve.upload({"mini.py": AREA}).status_code == 200
    assert campus.enrolled() == ["ada", "ben", "cy", "dot", "s5"]
    assert who(campus.launch("u-eve")) == "s5"
    assert "nothing to ask" in campus.office.run("people")


def test_one_whom_a_file_has_dropped_is_enrolled_again_as_the_same_person(campus):
    campus.launch("u-ada")
    campus.office.run("roster", campus.office.write("new.csv", "student,name\nben,Ben Moss\n"))
    assert campus.enrolled() == ["ben"]
    assert who(campus.launch("u-ada")) == "ada"
    assert campus.enrolled() == ["ada", "ben"]


def test_a_course_with_no_roster_drops_nobody_at_the_first_launch(new_campus, tmp_path):
    office = Office(shutil.copytree(MINICOURSE, tmp_path / "bare"))
    office.write("inbox/ben.py", AREA)
    office.grade()
    campus = new_campus(office=office)
    campus.register()
    campus.enrol_class()
    assert who(campus.launch("u-ada")) == "ada"
    assert office.sql("SELECT count(*) FROM people WHERE enrolled = 0") == [(0,)]
    assert "ben" in office.run("invite")


CLAIMS_TO_BE_BEN = {
    "address": {"email": "ben@example.edu"},
    "name": {"name": "Ben Moss"},
    "both": {"name": "Ben Moss", "email": "ben@example.edu"},
    "his number under another name": {"name": "Mal Ory", "number": "ben"},
}


@pytest.mark.parametrize("case", CLAIMS_TO_BE_BEN)
def test_what_a_user_can_edit_gives_them_nobodys_work(campus, case):
    campus.lms.enrol("u-mal", **CLAIMS_TO_BE_BEN[case])
    campus.office.run("publish", "mini")
    mal = campus.launch("u-mal")
    assert mal.get("/work/mini/feedback").status_code == 404
    assert "Questions (1)" in campus.office.run("people")
    ben = campus.launch("u-ben")
    campus.send()
    if case in ("address", "name", "both"):
        assert ben.get("/work/mini/feedback").status_code == 200
        assert "nothing to ask" in campus.office.run("people")
    assert "u-mal" not in campus.column.cells


@pytest.mark.parametrize("vendor", [Moodle])
def test_in_moodle_a_user_can_edit_their_id_number_too(campus):
    campus.lms.enrol("7", "Ben Moss", email="ben@example.edu", number="ben", username="mal")
    assert who(campus.launch("7")) == "mal"
    assert "which users can change themselves" in campus.office.run("people")


def test_a_later_file_does_not_join_its_row_to_whoever_has_claimed_its_address(campus):
    campus.lms.enrol("u-mal", "Eve Lark", email="eve@example.edu", number="mal")
    campus.launch("u-mal")
    roster = campus.office.write("new.csv", "student,name,email\neve,Eve Lark,eve@example.edu\n")
    assert "raises 1 question" in campus.office.run("roster", roster, status=1)


def test_a_claimed_address_is_no_id_for_staff_or_for_a_proxy(campus):
    campus.lms.enrol("u-mal", "Mal Ory", email="ben@example.edu", number="mal")
    campus.launch("u-mal")
    assert campus.office.run("invite", "ben@example.edu").splitlines()[1].startswith("ben,")
    assert campus.office.sql("SELECT count(*) FROM aliases WHERE alias LIKE 'ben@%'") == [(1,)]


def test_once_staff_have_answered_a_launch_has_the_work(campus):
    campus.lms.enrol("u-b", "Ben Moss", number="b123")
    ben = campus.launch("u-b")
    campus.office.run("link", "b123", "ben")
    campus.office.run("publish", "mini")
    assert who(ben) == "ben"
    assert ben.get("/work/mini/feedback").status_code == 200
    assert campus.enrolled() == ["ada", "ben", "cy", "dot"]


def test_a_join_by_id_can_be_undone_and_the_grade_is_taken_back(campus):
    campus.office.run("publish", "mini")
    ada = campus.launch("u-ada")
    campus.send()
    assert campus.column.cells == {"u-ada": 10}
    [(account,)] = campus.office.sql("SELECT value FROM ids WHERE system = 'LMS'")
    campus.office.run("separate", "ada", account)
    campus.send()
    assert ada.get("/work/mini/feedback").status_code == 404
    assert campus.column.cells == {"u-ada": None}


def test_a_second_account_with_a_students_number_is_a_question(campus):
    campus.launch("u-ada")
    campus.lms.enrol("u-ada-2", "Ada Quill", number="ada")
    campus.office.run("publish", "mini")
    assert campus.launch("u-ada-2").get("/work/mini/feedback").status_code == 404
    assert "Questions (1)" in campus.office.run("people")


def test_a_name_in_the_lms_is_never_that_of_staff_here(campus):
    campus.office.run("invite", "--staff", "Tam", "--instructor")
    for sub in ("ta-1", "ta-2"):
        campus.lms.enrol(sub, "Tam", roles=(ASSISTANT,))
        campus.launch(sub)
    staff = campus.office.sql(
        "SELECT name, role FROM people p JOIN identities i ON i.id = identity "
        "WHERE name LIKE 'Tam%'"
    )
    assert staff == [("Tam", "instructor"), ("Tam (LMS)", "marker"), ("Tam (LMS 2)", "marker")]


def test_an_instructor_who_becomes_an_assistant_loses_the_role_in_every_browser(campus):
    earlier = campus.launch("prof")
    campus.lms.users["prof"].roles = (INSTRUCTOR, ASSISTANT)
    campus.launch("prof")
    assert earlier.get("/people").status_code == 403


def test_revoking_staff_says_that_the_lms_still_lets_them_in(campus):
    campus.launch("prof")
    said = campus.office.run("invite", "--revoke", "--staff", "Pat Ford (LMS)")
    assert "can come from the LMS again" in said


def test_a_second_click_leaves_the_forms_of_an_open_tab_working(campus):
    ada = campus.site.as_("ada")
    ada.page("/work/mini/")
    token = ada.token
    campus.launch("u-ada", ada)
    ada.token = token
    assert ada.upload({"mini.py": AREA}).status_code == 200


def test_a_click_by_somebody_else_in_that_browser_signs_them_in(campus):
    assert who(campus.launch("u-ben", campus.launch("u-ada"))) == "ben"


def test_links_go_on_working_beside_launches(campus):
    campus.launch("u-ada")
    assert who(campus.site.as_("ada")) == "ada"


@pytest.mark.parametrize("vendor", [Canvas])
def test_an_anonymous_learner_gets_their_name_when_the_lms_begins_to_send_it(campus):
    campus.lms.is_anonymous = True
    campus.lms.enrol("u-eve", "Eve Lark", number="s5")
    eve = campus.launch("u-eve")
    eve.upload({"mini.py": AREA})
    campus.lms.is_anonymous = False
    campus.launch("u-eve")
    assert who(eve) == "s5"
    assert campus.office.sql("SELECT name FROM students WHERE label = 's5'") == [("Eve Lark",)]
    assert len(campus.enrolled()) == 5


@pytest.mark.parametrize("vendor", [Canvas])
def test_canvas_number_joins_a_download_to_the_account(campus):
    campus.lms.enrol("u-eve", "Eve Lark", number="s5", canvas_id="4105")
    campus.launch("u-eve")
    campus.office.write("download/larkeve_4105_90001_mini.py", AREA)
    campus.office.grade("download")
    assert campus.office.column("score")["s5"] == "4"
    assert "nothing to ask" in campus.office.run("people")


@pytest.mark.parametrize("vendor", [Brightspace, Blackboard])
def test_empty_and_unfilled_details_make_no_two_people_one(campus):
    subs = [str(uuid.UUID(int=number)) for number in (1, 2)]
    for sub in subs:
        campus.lms.enrol(sub)
    assert len({who(campus.launch(sub)) for sub in subs}) == 2
    assert campus.office.sql("SELECT value FROM ids WHERE value = '' OR value LIKE '$%'") == []
    assert "nothing to ask" in campus.office.run("people")


@pytest.mark.parametrize("path", ["/lti/launch?assignment=mini", "/work/mini/"])
def test_a_link_that_was_typed_names_its_assignment_in_its_address(campus, path):
    target = campus.site.address + path
    changed = {f"{CLAIM}custom": [], f"{CLAIM}target_link_uri": target}  # PHP's empty object
    ada = campus.launch("u-ada", changed=changed)
    assert ada.path_of(ada.landed) == "/work/mini/"
    assert campus.office.sql("SELECT name FROM lms_columns") == []
    campus.launch("prof", changed=changed)
    assert campus.office.sql("SELECT name FROM lms_columns") == [("mini",)]


def test_an_erased_student_leaves_no_trace_of_their_account(campus):
    campus.lms.enrol("opaque-9f8e7d", "Eve Lark", email="eve@example.edu", number="s5005")
    campus.launch("opaque-9f8e7d").upload({"mini.py": AREA})
    campus.office.run("mark", "mini", "s5005", "final", 3)
    campus.office.run("grade", "mini", "--jobs", 1)
    campus.office.run("publish", "mini")
    campus.send()
    assert campus.column.cells == {"opaque-9f8e7d": 3}
    campus.office.run("erase", "s5005", "--yes")
    stored = b"".join(path.read_bytes() for path in campus.office.out.glob("gradebook.*"))
    assert b"Ada Quill" in stored
    assert not any(trace in stored for trace in (b"opaque-9f8e7d", b"Eve Lark", b"eve@example"))


def test_with_no_name_an_id_does_not_outweigh_another_address(campus):
    campus.lms.enrol("u-mal", email="mal@other.example", username="ben")
    campus.office.run("publish", "mini")
    assert campus.launch("u-mal").get("/work/mini/feedback").status_code == 404


def test_an_instructor_who_comes_as_a_learner_is_signed_out_as_staff(campus):
    earlier = campus.launch("prof")
    campus.lms.users["prof"].roles = (LEARNER,)
    campus.launch("prof")
    assert who(earlier) is None


def test_one_who_is_known_only_from_launches_is_found_on_the_lmss_sheet(campus):
    campus.lms.enrol("u-eve", "Eve Lark", email="eve@example.edu")
    campus.launch("u-eve").upload({"mini.py": AREA})
    campus.office.run("grade", "mini", "--jobs", 1)
    campus.office.run("close", "mini")
    sheet = "Student,ID,SIS Login ID,Section,mini (9)\nPoints Possible,,,,10\n"
    campus.office.write("sheet.csv", f'{sheet}"Lark, Eve",4105,eve@example.edu,A,\n')
    campus.office.run("export", "mini", "--to", "canvas", "--sheet", "sheet.csv", status=None)
    assert table(campus.office.folder / "canvas.csv")[-1][-1] == "4"
