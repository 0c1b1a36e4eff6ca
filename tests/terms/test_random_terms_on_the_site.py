"""Random terms on a real site, against a model that knows what everyone should see.

A seed fixes a term. TERM_SEEDS="7 8 9" plays others, and `pytest -s` shows their steps.
"""

import os
import shutil
from collections import Counter
from random import Random

import pytest
import term_office
import term_staff
import term_students
from office import Office
from term_actions import actions_in, choose
from term_course import NAME, first_class, roster, write_course, write_stricter_engine
from term_site import Term

ACTIONS = actions_in(term_students, term_staff, term_office)
SEEDS = [int(seed) for seed in os.environ.get("TERM_SEEDS", "1").split()]
STEPS = 100
# After its steps, a term goes on until every action has been played.
MOST_STEPS = 400


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    office = Office(tmp_path_factory.mktemp("opened") / "course")
    write_course(office)
    office.run("roster", office.write("class.csv", roster(first_class())))
    office.run("open", NAME)
    return office.root


@pytest.fixture(scope="module")
def stricter_engine(tmp_path_factory):
    return write_stricter_engine(tmp_path_factory.mktemp("upgrade"))


@pytest.fixture
def term(seed, opened, stricter_engine, tmp_path):
    office = Office(shutil.copytree(opened, tmp_path / "course"))
    term = Term(office, stricter_engine, Random(seed))
    with term.server:
        term.sign_everyone_in()
        yield term


@pytest.mark.full
@pytest.mark.parametrize("seed", SEEDS)
def test_students_see_their_last_published_grade_and_markers_what_the_receipt_showed(term):
    played = Counter()
    for step in range(1, MOST_STEPS + 1):
        action, subject = choose(term, ACTIONS, played)
        print(f"\n{step}. {action.name} {'' if subject is None else repr(subject):.60}", end=" ")
        print(action.play(term, subject) or "", end="")
        played[action.name] += 1
        term.settle()
        term.check_what_students_see()
        term.check_what_the_marker_sees()
        if step >= STEPS and len(played) == len(ACTIONS):
            break
    assert [each.name for each in ACTIONS if each.name not in played] == []
    assert "Traceback" not in term.server.errors


@pytest.mark.full
@pytest.mark.parametrize("seed", [1])
def test_another_weeks_download_does_not_hide_what_a_late_page_costs(term):
    ada = term.model.known[0]
    term_students.upload_code.play(term, ada)
    term_office.the_deadline_passes.play(term, None)
    term_office.grade_a_download(term, [([ada], term.new_work(ada, code=True))], is_readable=False)
    assert term_students.upload_pages.play(term, ada) == "offered"


@pytest.mark.full
@pytest.mark.parametrize("seed", [1])
def test_marks_for_members_alone_stand_and_can_be_changed_once_their_team_is_over(term):
    ada, ben = term.model.known[:2]
    term_office.a_teams_download_is_graded.play(term, [ada, ben])
    term_staff.mark_one_member_alone.play(term, ada)
    term_staff.mark_one_answer.play(term, ben)
    term_staff.mark_one_member_alone.play(term, ben)
    term_office.grade_a_download(term, [([ada], term.new_work(ada, code=True))], is_readable=False)
    term_staff.mark_one_answer.play(term, ben)
    assert term_staff.publish.play(term, None) == "everyone"
    term.check_what_students_see()
