"""Sections: on People, on the class's and the term's pages, and in a marker's queue."""

import re

import pytest
from serving import links_in
from still_site import still_site
from teaming import ROSTER, with_seven, words

QUESTION = "/mark/mini/questions/why/"


@pytest.fixture(scope="module")
def seven(mid_term, tmp_path_factory):
    """Tam marks section A, which has the work of Ada and Ben, and Uma B, which has Cy's."""
    office = with_seven(mid_term, tmp_path_factory.mktemp("seven"))
    office.links |= links_in(office.run("invite", "--staff", "Tam", "--section", "a"))
    office.run("sections", "--staff", "Uma", "--section", "B")
    return office


@pytest.fixture
def office(seven, tmp_path):
    return seven.copied(tmp_path)


@pytest.fixture
def still(office):
    with still_site(office) as site:
        yield site


def queue(visitor, query=""):
    return re.findall(r'why/\w+"><bdi>(\w+)', visitor.page(QUESTION + query))


def test_a_markers_queue_starts_with_their_section_and_they_can_choose(still):
    tam = still.as_("Tam")
    page = words(tam.page("/mark/mini/"))
    assert "limited to the section A" in page and "0 of 2 marked" in page
    assert queue(tam) == ["Ada", "Ben"]
    assert queue(tam, "?section=only:B") == queue(tam) == ["Cy"]
    assert queue(tam, "?section=all") == ["Ada", "Ben", "Cy"]


@pytest.mark.full
def test_marking_on_never_leads_out_of_the_section(still):
    uma = still.as_("Uma")
    answer = uma.do(QUESTION, "next")
    assert "Said cy." in answer.text
    assert "No other answer is waiting" in uma.mark(answer, points="2").text


@pytest.mark.full
def test_a_team_in_two_sections_is_in_one_queue(office, still):
    office.run("teams", "mini", office.write("t.csv", "student,team\nada,1\ndot,1\n"))
    queues = [set(queue(still.as_(each))) - {"Ben", "Cy"} for each in ("Tam", "Uma")]
    assert sorted(queues, key=len) == [set(), {"Ada", "Dot"}]


@pytest.mark.full
@pytest.mark.parametrize("mate", ["ada", "dot"])
def test_a_team_goes_to_the_section_that_has_a_marker(office, still, mate):
    office.run("teams", "mini", office.write("t.csv", "student,team\nada,1\ndot,1\n"))
    office.run("sections", "dot" if mate == "ada" else "ada", "--section", "C")
    assert {"Ada", "Dot"} <= set(queue(still.as_("Tam" if mate == "ada" else "Uma")))
    assert "These sections have no marker: C." in still.staff.page("/people")


@pytest.mark.full
def test_an_anonymous_marker_can_choose_only_their_own_sections_or_all(office):
    with (office.root / "course.toml").open("a") as file:
        file.write("anonymous_marking = true\n")
    with still_site(office) as site:
        tam = site.as_("Tam")
        assert re.findall(r'<option value="([^"]+)"', tam.page(QUESTION)) == ["mine", "all"]
        assert len(queue(tam, "?section=only:B")) == 2
        for student in ("ben", "eve"):
            office.run("sections", student, "--section", "B")
        assert len(queue(tam)) == 3 and "would give a name away" in tam.page(QUESTION)


@pytest.mark.full
def test_the_class_page_and_its_figures_can_be_limited(still):
    page = still.staff.page("/grades/mini/?section=only:A")
    assert "Ben Moss" in page and "Cy Reed" not in page
    assert re.search(r"Median\D*8", words(page))  # Of 10 and 6. With Cy's 4 it would be 6.


@pytest.mark.full
def test_the_terms_page_can_be_limited(still):
    page = still.staff.page("/grades/?section=only:B")
    assert "Cy Reed" in page and "Ben Moss" not in page and re.search(r"Students ?4", words(page))


@pytest.mark.full
def test_a_section_that_staff_gave_holds_until_the_roster_gives_another(office, still):
    still.staff.do("/people", "section", who="Ada Quill", section="b")
    assert "Nobody joins, leaves or changes" in office.run("roster", "roster.csv")
    assert "B (5), marked by Uma: ada, cy" in office.run("sections")
    moved = office.write("roster.csv", ROSTER.replace("ada@example.edu,A", "ada@example.edu,C"))
    assert "section B -> C" in office.run("roster", moved)
    assert "C (1): ada" in office.run("sections")


@pytest.mark.full
def test_a_marker_is_given_sections_on_the_site(still):
    tam = still.as_("Tam")
    assert queue(tam, "?section=all") == ["Ada", "Ben", "Cy"]
    still.staff.do("/people", "staff_sections", staff="Tam", sections=["B"])
    assert queue(tam) == ["Cy"]


@pytest.mark.full
def test_an_unknown_section_is_refused_and_ends_no_link(office, still):
    said = office.run("invite", "--staff", "Tam", "--section", "Z", status=1)
    assert "No student is in the section 'Z'" in said
    assert queue(still.as_("Tam")) == ["Ada", "Ben"]


@pytest.mark.full
def test_a_student_in_two_sections_is_in_both_and_a_name_with_a_comma_is_one(office):
    rows = ROSTER.replace("edu,B", 'edu,"Mon, 10 and 11"').replace(
        "eve@example.edu,A", 'eve@example.edu,"A and Mon, 10 and 11"'
    )
    office.run("roster", office.write("roster.csv", rows))
    said = office.run("sections")
    assert "A (3), marked by Tam: ada, ben, eve\nMon, 10 and 11 (5): cy, dot, eve" in said


def test_links_have_the_addresses_that_canvas_gives_as_logins(empty):
    head = "Student,ID,SIS User ID,SIS Login ID,Section\nPoints Possible,,,,\n"
    roster = empty.write("canvas.csv", f'{head}"Quill, Ada",4101,s1,ada@example.edu,A\n')
    assert '4101,"Quill, Ada",ada@example.edu,http' in empty.run("invite", "--roster", roster)
