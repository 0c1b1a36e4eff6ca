"""The LMS's roster: what it changes by itself, what waits for staff, and what it never does."""

import json
import shutil
from datetime import timedelta

import pytest
import time_machine
from exams import words
from flask import Response, request
from launching import CLASS, who
from office import MINICOURSE, Office
from serving import hidden_fields
from stand_in_lms import (
    ASSISTANT,
    CONTEXT,
    INSTRUCTOR,
    LEARNER,
    ROSTER,
    TEST_USER,
    VENDORS,
    Canvas,
    Listener,
    Moodle,
)

pytestmark = pytest.mark.full

EVERYONE = list(CLASS)


@pytest.fixture
def campus(campus):
    campus.launch("prof")
    return campus


def read(campus):
    campus.site.staff.page("/settings/lms")
    return campus.site.staff.post("/settings/lms", "roster")


def press(campus, page, action):
    fields = dict(hidden_fields(page, f'value="{action}"'))
    return campus.site.staff.post("/people", **fields)


def an_hour_later(campus, hours=1):
    with time_machine.travel(timedelta(hours=hours, seconds=5)):
        campus.follow()


@pytest.mark.parametrize("vendor", VENDORS)
def test_every_page_is_read_and_a_change_waits_for_staff(campus):
    campus.lms.enrol("u-eve", "Eve Lark", number="eve", username="eve")
    campus.lms.enrol("ta", "Tam Lin", roles=(INSTRUCTOR, ASSISTANT))
    campus.lms.enrol("test", "Test Student", roles=(LEARNER, TEST_USER))
    if type(campus.lms) is Moodle:  # It has no test student.
        campus.lms.courses[CONTEXT].remove("test")
    campus.lms.users["u-cy"].status = "Inactive"
    campus.follow()
    assert campus.lms.school.requests.count(f"/courses/{CONTEXT}/members") == 4
    assert campus.enrolled() == EVERYONE
    assert "roster differs from the one here" in campus.today()
    page = campus.site.staff.get("/people")
    assert "Joining (1) eve (Eve Lark) Leaving (1) cy (Cy Reed)" in words(page)
    press(campus, page, "apply")
    assert campus.enrolled() == ["ada", "ben", "dot", "eve"]
    assert "roster differs" not in campus.today()


def test_a_files_names_addresses_and_sections_stay(campus):
    rows = (f"{each},{name},{each}@uni.example,A\n" for each, name in CLASS.items())
    roster = campus.office.write("new.csv", "student,name,email,section\n" + "".join(rows))
    campus.office.run("roster", roster)
    campus.lms.users["u-ada"].name = "Ada L. Quill"
    campus.lms.enrol("u-eve", "Eve Lark", number="eve", email="eve@example.edu")
    said = campus.office.run("lms", "roster", "--apply")
    assert "Changing" not in said
    links = campus.office.run("invite")
    assert "ada,Ada Quill,ada@uni.example" in links
    assert "eve,Eve Lark,eve@example.edu" in links
    assert campus.office.sql("SELECT count(*) FROM people WHERE section = 'A'") == [(4,)]


def test_a_first_roster_is_applied_at_once_and_a_new_name_is_shown_first(new_campus, tmp_path):
    office = Office(shutil.copytree(MINICOURSE, tmp_path / "bare"))
    assert "No LMS is registered" in office.run("lms")
    campus = new_campus(office=office)
    campus.office.run("lms", "add", *campus.lms.options, "--context", CONTEXT)
    campus.enrol_class()
    ada = campus.launch("u-ada")
    assert "That assignment is not open yet." in words(ada.landed)
    campus.follow()
    assert campus.enrolled() == EVERYONE
    campus.lms.users["u-ada"].name = "Ada Reed"
    campus.launch("u-ada")
    assert "name Ada Quill -> Ada Reed" in campus.office.run("lms", "roster")
    assert "Ada Quill" in campus.office.run("invite", "ada")
    campus.office.run("lms", "roster", "--apply")
    assert "Ada Reed" in campus.office.run("invite", "ada")
    assert who(campus.launch("u-ada")) == "ada"
    assert campus.enrolled() == EVERYONE


def as_json(**body):
    return Response(json.dumps(body), mimetype="application/json")


BAD_SECOND_PAGES = {
    "failed": lambda: Response("", 500),
    "refused": lambda: Response("", 403),
    "throttled": lambda: Response("", 429),
    "cut": lambda: Response('{"members": [{"user_id": "u-ben", "roles": ["Lear'),
    "a page to sign in": lambda: Response("<h1>Sign in</h1>"),
    "no members": lambda: as_json(error="none"),
    "a member with no id": lambda: as_json(members=[{"roles": [LEARNER]}]),
    "another course": lambda: as_json(context={"id": "chemistry"}, members=[]),
    "endless": lambda: Response('{"members": []}', headers={"Link": '<?from=2>; rel="next"'}),
}


def test_a_reply_that_goes_wrong_drops_nobody_and_proposes_nothing(campus):
    for case, reply in BAD_SECOND_PAGES.items():
        campus.lms.interfere = lambda reply=reply: reply() if request.args.get("from") else None
        assert "The roster here has not changed." in words(read(campus)), case
        assert campus.enrolled() == EVERYONE
        assert campus.office.sql("SELECT 1 FROM rosters WHERE state = 'proposed'") == []
    campus.lms.interfere = lambda: None
    assert "is now as the LMS has it" in words(read(campus))


@pytest.mark.parametrize("left", [[], ["prof"]])
def test_a_roster_that_lists_no_student_drops_nobody(campus, left):
    campus.lms.courses[CONTEXT] = left
    assert "lists no student" in campus.office.run("lms", "roster", "--apply", status=1)
    assert campus.enrolled() == EVERYONE


def test_a_next_page_on_another_host_gets_no_token(campus):
    other = Listener()
    onward = Response('{"members": []}', headers={"Link": f'<{other.address}>; rel="next"'})
    campus.lms.interfere = lambda: onward if request.args.get("from") else None
    assert "staff have not allowed" in words(read(campus))
    assert other.requests == []
    other.close()


def test_a_claim_of_another_host_does_not_displace_the_true_roster(campus):
    other = Listener()
    claim = {f"{ROSTER}claim/namesroleservice": {"context_memberships_url": other.address}}
    campus.launch("u-ada", changed=claim)
    assert "is now as the LMS has it" in words(read(campus))
    assert other.requests == []
    other.close()


def without_ids(campus):
    for user in campus.lms.users.values():
        user.number = user.username = ""


def test_names_and_addresses_are_questions_that_one_press_answers(campus):
    without_ids(campus)
    campus.lms.enrol("u-mal", "Ben Moss", email="ben@example.edu")
    page = read(campus)
    assert "fit nobody else (3)" in words(page)
    assert 'value="apply"' not in page.text
    page = press(campus, page, "likely")
    assert words(page).count("may be ben (Ben Moss)") == 2
    page = press(campus, page, "link")
    assert "Joining (1)" in words(page)
    press(campus, page, "apply")
    assert [who(campus.launch(f"u-{each}")) for each in EVERYONE] == EVERYONE
    assert who(campus.launch("u-mal")) not in EVERYONE


def test_names_and_addresses_are_questions_that_one_command_answers(campus):
    without_ids(campus)
    campus.launch("u-ada")  # Her question is open before the roster comes.
    assert "raises 4 questions" in campus.office.run("lms", "roster", "--apply", status=1)
    assert "Linked 4 users" in campus.office.run("people", "--likely")
    campus.office.run("lms", "roster", "--apply")
    assert campus.enrolled() == EVERYONE
    assert who(campus.launch("u-ada")) == "ada"


def test_a_dropped_account_that_one_press_links_takes_nobodys_row_away(campus):
    without_ids(campus)
    campus.office.run("mark", "mini", "dot", "final", 7)
    campus.launch("u-dot")
    (stray,) = set(campus.enrolled()) - set(EVERYONE)
    campus.office.run("drop", "mini", stray)
    read(campus)
    campus.office.run("people", "--likely")
    campus.office.run("export", "mini", "--to", "csv", status=None)
    assert campus.office.column("final").get("dot") == "7"


@pytest.mark.parametrize("vendor", [Canvas])
def test_an_anonymous_roster_is_not_applied_unseen(campus):
    campus.lms.is_anonymous = True
    campus.follow()
    assert campus.enrolled() == EVERYONE
    page = words(campus.site.staff.page("/people"))
    assert "Leaving (4)" in page
    assert "gives no name" in page


def test_what_staff_have_discarded_is_not_proposed_again_until_it_changes(campus):
    campus.lms.courses[CONTEXT].remove("u-dot")
    press(campus, read(campus), "discard")
    an_hour_later(campus)
    assert "roster differs" not in campus.today()
    campus.lms.courses[CONTEXT].remove("u-cy")
    an_hour_later(campus, 3)
    assert "roster differs" in campus.today()


def test_a_file_that_waits_is_left_alone(campus):
    campus.site.staff.page("/people")
    campus.site.staff.do("/people", "roster", {"roster": ("new.csv", "student\nada\n")})
    campus.follow()
    assert campus.office.sql("SELECT place FROM rosters WHERE state = 'proposed'") == [("new.csv",)]


def test_one_who_comes_while_a_roster_waits_is_not_dropped_by_it(campus):
    campus.lms.courses[CONTEXT].remove("u-dot")
    page = read(campus)
    campus.lms.enrol("u-eve", "Eve Lark", number="eve")
    campus.launch("u-eve")
    press(campus, page, "apply")
    assert campus.enrolled() == ["ada", "ben", "cy", "eve"]


def test_one_who_joins_by_a_launch_can_be_excused_from_earlier_work(campus):
    campus.office.deadline("2020-03-01 12:00:00")
    campus.lms.enrol("u-eve", "Eve Lark", number="eve")
    campus.launch("u-eve")
    assert "is excused from mini" in campus.office.run("roster", "--excuse", "eve")


def test_staff_who_have_left_the_lms_are_signed_out(campus):
    campus.lms.enrol("ta", "Tam Lin", roles=(ASSISTANT,))
    tam = campus.launch("ta")
    prof = campus.launch("prof")
    campus.lms.courses[CONTEXT].remove("ta")
    campus.follow()
    assert (who(tam), who(prof)) == (None, "Pat Ford (LMS)")


def test_a_roster_that_waits_holds_up_no_grade_of_those_whom_it_knows(campus):
    campus.lms.courses[CONTEXT].remove("u-dot")
    campus.follow()
    campus.office.run("publish", "mini")
    campus.send()
    assert campus.column.cells == {"u-ada": 10, "u-ben": 6, "u-cy": 4}
    assert campus.enrolled() == EVERYONE


def test_numbers_that_the_lms_puts_right_move_the_accounts_once_staff_have_seen_that(campus):
    roster = campus.office.write("new.csv", "student,name\ns1,Wei Li\ns2,Wei Li\n")
    campus.office.run("roster", roster)
    campus.lms.courses[CONTEXT] = []
    first = campus.lms.enrol("u-1", "Wei Li", number="s2")
    second = campus.lms.enrol("u-2", "Wei Li", number="s1")
    for before, after in (("s2", "s1"), ("s1", "s2")):
        campus.office.run("lms", "roster", "--apply")
        first.number = after
        second.number = before
        assert "after all" in campus.office.run("lms", "roster")
        assert who(campus.launch("u-1")) == before
        campus.office.run("lms", "roster", "--apply")
        assert [who(campus.launch(sub)) for sub in ("u-1", "u-2")] == [after, before]


def test_taking_back_a_wrong_file_keeps_those_who_have_launched_since(campus):
    campus.office.run("roster", campus.office.write("wrong.csv", "student,name\nzed,Zed Oak\n"))
    campus.lms.enrol("u-eve", "Eve Lark", number="eve")
    campus.launch("u-eve")
    campus.office.run("roster", "--undo")
    assert campus.enrolled() == [*EVERYONE, "eve"]


def test_a_section_whose_students_have_all_moved_holds_up_no_roster(campus):
    campus.lms.courses["evening"] = ["u-cy"]
    campus.register("evening")
    campus.launch("u-cy", context="evening")
    campus.lms.courses["evening"] = []
    assert "is now as the LMS has it" in campus.office.run("lms", "roster")


def test_unlinking_a_course_takes_its_waiting_roster_away(campus):
    campus.lms.courses[CONTEXT].remove("u-dot")
    campus.follow()
    campus.office.run("lms", "unlink", 1)
    assert "roster differs" not in campus.today()
