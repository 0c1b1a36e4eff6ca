"""A student's standing in the term, which only a publication moves."""

import random

import pytest
from exams import EXAM, copy_of, enrolled, give, new_course, words
from office import Office
from still_site import still_site

from autograder.course import find_course
from autograder.gradebook.opening import open_book
from autograder.gradebook.people.class_list import members
from autograder.workflows.site.own_term import own_term

RULES = "version = 1\n[assignments.mini]\nweight = 1\n[assignments.exam]\nweight = 3\n"


def percents(office):
    """Each student's percentage as they see it, written as in totals.csv."""
    with open_book(office.out) as book:
        place = (book, office.out, find_course(office.root))
        found = {each.id: own_term(*place, each.person).grade.percent for each in members(book)}
    return {student: "" if p is None else f"{round(p, 2):g}" for student, p in found.items()}


def totals(office):
    return {student: row["percent"] for student, row in office.totals().items()}


@pytest.fixture(scope="module")
def published_once(graded_once, tmp_path_factory):
    """Only `mini` is published. Of its 12 points Ada has 12, Ben 6 and Cy 4. Dot has no work."""
    original = Office(graded_once)
    original.links = {}
    office = enrolled(copy_of(original, tmp_path_factory.mktemp("term")))
    office.run("mark", "mini", "ada", "why", 2)
    office.run("settle", "mini", "--accept", "no-answer")
    office.run("publish", "mini")
    give(office, EXAM)
    office.write("policy.toml", RULES)
    return office


@pytest.fixture
def term(published_once, tmp_path):
    return copy_of(published_once, tmp_path)


def test_nothing_unpublished_moves_it(term):
    term.run("mark", "mini", "ben", "final", 12)
    term.run("mark", "mini", "cy", "EX")
    assert percents(term) == {"ada": "100", "ben": "50", "cy": "33.33", "dot": "0"}


def test_once_all_is_published_it_is_the_staffs_total(term):
    term.run("publish", "exam")
    # Ada has (1 x 100% + 3 x 80%) / 4, and Cy is excused from the exam.
    assert percents(term) == totals(term) == {"ada": "85", "ben": "50", "cy": "33.33", "dot": "0"}


def test_work_that_was_published_as_missing_before_its_deadline_is_0_for_staff_too(term):
    deadline = 'timezone = "UTC"\ndeadline = 2099-01-01\n'
    exam = "[assignments.exam]\nweight = 3\n"
    term.write("policy.toml", f"version = 1\n[assignments.mini]\nweight = 3\n{deadline}{exam}")
    term.run("mark", "exam", "dot", "points", 50)
    term.run("publish", "exam")
    assert percents(term)["dot"] == totals(term)["dot"] == "50"


def test_a_withdrawn_grade_is_not_a_zero(term):
    term.run("publish", "exam")
    term.run("publish", "mini", "--withdraw")
    assert percents(term) == {"ada": "80", "ben": "50", "cy": "", "dot": "0"}


@pytest.mark.full
def test_the_page_shows_each_item_and_the_calculation(term):
    term.run("mark", "exam", "dot", "points", 10, "--comment", "<b>See me</b>")
    give(term, "student,score\nada,3\n", name="quiz", out_of=5)
    quiz = "[assignments.quiz]\nweight = 5\n"
    term.write("policy.toml", f"{RULES}{quiz}[term]\ndrop_lowest = 1\nslip_days = 2\n")
    for name in ("exam", "quiz"):
        term.run("publish", name)
    with still_site(term) as site:
        page = site.as_("dot").page("/standing")
        assert "Excused" in site.as_("cy").page("/standing")
    said = words(page)
    assert "20.0% so far" in said
    assert "(3 \N{MULTIPLICATION SIGN} 20%) \N{DIVISION SIGN} 3 = 20.0%" in said
    assert "used 0 of your 2 slip days" in said
    assert "which counts as 0. Dropped 0 / 12" in said
    assert "exam Weight 3. It is never dropped. From staff: <b>See me</b> 10 / 50" in said
    assert "quiz Weight 5. It is never dropped. Not yet graded" in said


@pytest.mark.full
@pytest.mark.parametrize("seed", range(3))
def test_in_a_random_term_it_moves_only_by_publishing_and_ends_at_the_total(tmp_path, seed):
    rng = random.Random(seed)
    office = new_course(tmp_path)
    names = [f"part{number}" for number in range(4)]
    rules = f"version = 1\n[term]\ndrop_lowest = {rng.randrange(3)}\n"
    usual, other = rng.choice([("", ""), ("weight = 20", "weight = 7.5")])

    def enter(name):
        cells = (rng.choice(["EX", 0, *rng.sample(range(21), 4)]) for _ in office.links)
        rows = "".join(f"{who},{cell}\n" for who, cell in zip(office.links, cells, strict=True))
        give(office, f"student,score\n{rows}", name=name, out_of=20 + names.index(name))

    for name in names:
        enter(name)
        extra = rng.choice([usual, "weight = 0", other, f"{usual}\nbonus = true"])
        rules += f"[assignments.{name}]\ndroppable = {rng.choice(['true', 'false'])}\n{extra}\n"
    office.write("policy.toml", rules)
    for name in rng.sample(names, len(names)):
        before = percents(office)
        enter(name)
        assert percents(office) == before
        office.run("publish", name)
    assert percents(office) == totals(office)
