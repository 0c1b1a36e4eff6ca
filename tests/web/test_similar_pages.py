"""The Similar code tab: earlier terms, and each finding side by side."""

import re

import pytest
from copying import AREA, PROSE, RENAMED, REWORDED
from serving import photograph, with_answer

from autograder.reading.pictures import preview

pytestmark = pytest.mark.full

TAB = "/grades/mini/similar/"


@pytest.fixture(scope="module")
def compared(shared):
    """Ada and Ben have the same code, words and photograph. Give the tab's page."""
    for who, code, text in (("ada", AREA, PROSE), ("ben", RENAMED, f"<b>{REWORDED}")):
        files = {"mini.py": with_answer(code.encode(), text), "why.jpg": photograph()}
        assert shared.as_(who).upload(files).status_code == 200
    shared.as_("instructor").do(TAB, "compare")
    shared.settle()
    return shared.as_("instructor").page(TAB)


def first_comparison(site, tab, title):
    address = re.search(rf'{title}.*?href="([^"]*/found/\w+)"', tab, re.DOTALL)[1]
    return site.as_("instructor").page(address)


def test_a_finding_gives_each_students_name_and_id(compared):
    assert compared.count("<bdi>Ben Moss (ben)</bdi></a>") == 3


def test_shared_code_is_shaded_on_both_sides(shared, compared):
    page = first_comparison(shared, compared, "Shared code")
    assert page.count('class="line marked"') == 2 * 8  # All but the handout's `def` line.


def test_shared_words_are_shaded_and_a_students_markup_is_only_text(shared, compared):
    page = first_comparison(shared, compared, "Shared wording")
    assert "&lt;b&gt;<mark>CUT THE RECTANGLE" in page
    assert "<mark>Cut the rectangle" in page


def test_the_same_photograph_is_shown_twice(shared, compared):
    addresses = re.findall(
        r'<img [^>]*src="(.*?)"', first_comparison(shared, compared, "same file")
    )
    shown = preview(photograph()).content
    assert [shared.as_("instructor").get(each).content for each in addresses] == [shown] * 2


def test_an_earlier_term_is_compared_until_it_is_removed(shared, compared, mid_term):
    instructor = shared.as_("instructor")
    files = {"gradebook": ("gradebook.sqlite", (mid_term.out / "gradebook.sqlite").read_bytes())}
    instructor.do(TAB, "add_term", files, term="Autumn 2025")
    shared.settle()
    assert "Compared with 3 submissions of Autumn 2025." in instructor.page(TAB)
    instructor.do(TAB, "remove_term", term="Autumn 2025")
    shared.settle()
    assert "submissions of Autumn 2025" not in instructor.page(TAB)


@pytest.mark.parametrize(
    ("term", "message"), [("Spring", "grades.csv is not a gradebook"), ("../x", "Name the term")]
)
def test_a_slip_in_adding_a_term_is_explained(shared, term, message):
    files = {"gradebook": ("grades.csv", b"student,score\n")}
    response = shared.as_("instructor").post(TAB, "add_term", files, term=term)
    assert (response.status_code, message in response.text) == (422, True)
