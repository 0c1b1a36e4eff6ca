"""The People page: the roster, its questions, and what students can reach afterwards."""

import re

import pytest
from office import AREA
from serving import ROSTER, links_in

from autograder.workflows.grading import people

pytestmark = pytest.mark.full

PEOPLE = "/people"
BEN = "ben,Ben Moss,ben@example.edu"
HAL = "ben,Hal Hart,hal@example.edu"
EVE = "eve,Eve Lark,eve@example.edu\n"


@pytest.fixture
def staff(shared):
    """The instructor. Afterwards the class of four is the roster again."""
    instructor = shared.as_("instructor")
    instructor.page(PEOPLE)
    yield instructor
    shared.run("roster", "roster.csv")


def propose(staff, text):
    return staff.do(PEOPLE, "roster", {"roster": ("new.csv", text)}).text


def press(staff, page, action, after=""):
    """Press the first button for `action` that follows the text `after`."""
    form = page[page.index(after) :].split(f'name="action" value="{action}"')[1].split("</form>")[0]
    return staff.do(PEOPLE, action, **dict(re.findall(r'name="(\w+)" value="(.*?)"', form))).text


def enrol(staff, text):
    return press(staff, propose(staff, text), "apply")


def issue(site, staff, name):
    """Give a student a new link, and sign in with it."""
    students = staff.page(PEOPLE).partition('id="students"')[2]
    link = re.search(r'value="(\S+/enter/\S+)"', press(staff, students, "reissue", after=name))
    return site.server.visitor(link[1])


def test_a_new_roster_changes_nothing_until_it_is_applied(shared, staff):
    page = propose(staff, ROSTER + EVE)
    assert "Joining (1)" in page
    assert "Eve" not in press(staff, page, "discard")


def test_a_reused_id_is_a_question_and_its_new_holder_reads_nothing_of_the_old(shared, staff):
    page = propose(staff, ROSTER.replace(BEN, HAL))
    assert "Answer first" in page and 'value="apply"' not in page
    press(staff, press(staff, page, "separate"), "apply")
    hal = issue(shared, staff, "Hal Hart")
    assert hal.get("/work/mini/attempts/2/").status_code == 404
    assert "Said ben." in shared.as_("ben").page("/work/mini/attempts/2/")
    assert "Hal" not in shared.as_("ben").page("/work/")


def test_a_changed_address_is_answered_on_the_page_and_keeps_the_work(shared, staff):
    names = "name,email\nAda Quill,quill@example.org\n"
    press(staff, press(staff, propose(staff, names), "link"), "apply")
    assert "Said ada." in issue(shared, staff, "Ada Quill").page("/work/mini/attempts/1/")


def test_a_leaver_can_read_their_work_and_no_longer_hand_in(shared, staff):
    cy = shared.as_("cy")
    cy.page("/work/mini/")
    enrol(staff, ROSTER.replace("cy,Cy Reed,cy@example.edu\n", ""))
    assert "not on the course" in cy.upload({"mini.py": AREA}).text
    assert "Said cy." in cy.page("/work/mini/attempts/3/")


def test_a_leaver_sees_no_assignment_that_they_took_no_part_in(shared, staff):
    assert shared.as_("dot").get("/work/mini/").status_code == 200
    enrol(staff, ROSTER.replace("dot,Dot Hazel,dot@example.edu\n", ""))
    assert shared.as_("dot").get("/work/mini/").status_code == 404


def test_a_reissued_link_ends_the_lost_one_and_its_session(shared, staff):
    lost = issue(shared, staff, "Dot Hazel")
    new = issue(shared, staff, "Dot Hazel")
    assert (lost.get("/work/").status_code, new.get("/work/").status_code) == (401, 200)


def test_the_download_of_everyones_links_leaves_out_one_who_was_revoked(still):
    page = press(still.staff, still.staff.page(PEOPLE), "revoke", after="Dot Hazel")
    links = still.staff.post(PEOPLE, "invite_all").text
    assert "&middot; links revoked" in page.partition("Dot Hazel</bdi>")[2]
    assert list(links_in(links)) == ["ada", "ben", "cy"]


def test_a_roster_is_read_in_the_sites_own_folder_where_erasing_looks(still, monkeypatch):
    paths = []
    read = people.propose_roster
    monkeypatch.setattr(
        people, "propose_roster", lambda book, path: paths.append(path) or read(book, path)
    )
    still.staff.page(PEOPLE)
    propose(still.staff, ROSTER + EVE)
    assert [path.parents[1] for path in paths] == [still.office.root / "scratch"]
    assert not paths[0].exists()


def test_a_reload_shows_a_new_link_no_more_and_does_not_end_it(shared, staff):
    ada = issue(shared, staff, "Ada Quill")
    assert "/enter/" not in staff.page(PEOPLE)
    assert ada.get("/work/").status_code == 200


def test_any_two_people_can_be_joined_by_their_ids_and_parted_by_an_undo(shared, staff):
    ben = shared.as_("ben")
    page = staff.do(
        PEOPLE, "decide", one="ben@example.edu", other="cy@example.edu", verdict="link"
    ).text
    assert ben.get("/work/mini/attempts/3/").status_code == 200
    press(staff, page, "undo", after="link ben (Ben Moss) and cy")
    assert ben.get("/work/mini/attempts/3/").status_code == 404


def test_the_wrong_classs_roster_is_taken_back_once(shared, staff):
    page = enrol(staff, "student,name\nxan,Xan Wu\n")
    after = press(staff, page, "take_back")
    assert "Xan Wu" not in after and "Students (4)" in after
    number = re.search(r'name="roster" value="(\d+)"', page)[1]
    assert "meanwhile" in staff.post(PEOPLE, "take_back", roster=number).text


def test_a_roster_that_cannot_be_read_is_refused_by_its_own_name(shared, staff):
    page = staff.post(PEOPLE, "roster", {"roster": ("new.csv", "colour,size\nred,1\n")}).text
    assert "new.csv has no column of ids" in page
    assert not any(path in page for path in ("/tmp", str(shared.root), "/new.csv"))


def test_a_roster_given_to_grade_with_no_download_is_applied(shared, staff):
    files = {"roster": ("new.csv", ROSTER + "fay,Fay Dunn,fay@example.edu\n")}
    staff.do("/course/mini/", "grade", files)
    shared.settle()
    assert shared.column("name")["fay"] == "Fay Dunn"


def test_a_joiner_is_on_the_term_page_at_once_and_is_excused_by_one_press(shared, staff):
    shared.run("close", "mini")
    page = enrol(staff, ROSTER + "gus,Gus Finch,gus@example.edu\n")
    assert "Gus Finch" in staff.page("/grades/")
    assert "is excused from mini" in press(staff, page, "excuse", after="Joined late")
    assert shared.exported("status")["gus"] == "excused"
