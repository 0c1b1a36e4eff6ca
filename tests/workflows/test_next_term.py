"""`next-term`: what the new course has, and what it must not have."""

import shutil
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import tomllib
from holding import holders
from hypothesis import assume, given
from hypothesis import strategies as st
from office import MINICOURSE, Office, copy_assignment
from serving import MODEL_ANSWER

from autograder.course import find_course
from autograder.gradebook.grades.late_policy import readings
from autograder.gradebook.grades.policy_file import read_policy
from autograder.workflows.site.life.next_policy import OldPolicy

THIS_TERM = """# Agreed with the department.
version = 1

[defaults]
timezone = "Europe/London"

[assignments.mini]  # The first quiz
opens = 2026-10-05
deadline = 2026-10-09 17:00:00  # A Friday
closes = "2026-10-30 23:59"
minutes = 30
code = "OTTER"
"""


@pytest.fixture
def bare(tmp_path):
    """A course with a policy, and no gradebook."""
    office = Office(shutil.copytree(MINICOURSE, tmp_path / "course"))
    office.write("policy.toml", THIS_TERM)
    return office


def next_term(office, *options):
    office.said = office.run("next-term", "../next", *options)
    return Office(office.root.parent / "next")


def rules(office):
    return tomllib.loads((office.root / "policy.toml").read_text())["assignments"]


def rubric(office, name="mini"):
    (question,) = find_course(office.root).assignment(name).questions
    return [(item.id, item.points, item.text) for item in question.rubric]


def test_only_the_dates_and_the_code_change_in_the_policy(bare):
    new = next_term(bare, "--weeks", 14)
    code = rules(new)["mini"]["code"]
    expected = THIS_TERM.replace("2026-10-05", "2027-01-11").replace("2026-10-09", "2027-01-15")
    expected = expected.replace("2026-10-30 23:59", "2027-02-05 23:59:59").replace("OTTER", code)
    assert (new.root / "policy.toml").read_text() == expected
    assert len(code) == 6


@pytest.mark.parametrize(("day", "monday"), [("2027-01-11", "11"), ("2027-01-12", "18")])
def test_the_first_date_moves_to_its_weekday_on_or_after_the_first_day(bare, day, monday):
    assert str(rules(next_term(bare, "--first-day", day))["mini"]["opens"]) == f"2027-01-{monday}"
    assert f"from Monday {monday} January 2027" in bare.said


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["../next"], "Give either --first-day DATE or --weeks N"),
        (["../next", "--weeks", 3, "--first-day", "2027-01-11"], "Give either"),
        (["../next", "--first-day", "11/01/2027"], "Write it as 2027-09-06"),
        (["../next", "--first-day", "2026-01-11"], "first date is Monday 5 October 2026"),
        (["../next", "--weeks", 0], "must come after it"),
        (["next", "--weeks", 3], "inside this term's course"),
        (["..", "--weeks", 3], "is not empty"),
    ],
)
def test_a_slip_is_refused_and_makes_nothing(bare, arguments, said):
    assert said in bare.run("next-term", *arguments, status=1)
    assert not list(bare.root.parent.rglob("next"))


@given(
    time=st.datetimes(datetime(2026, 1, 1), datetime(2027, 1, 1)),
    weeks=st.integers(1, 60),
    zone=st.sampled_from(["Europe/London", "America/New_York", "Australia/Lord_Howe"]),
    in_utc=st.booleans(),
)
def test_a_time_keeps_its_weekday_and_its_local_time(tmp_path_factory, time, weeks, zone, in_utc):
    time = time.replace(microsecond=0, fold=0)
    later = time + timedelta(weeks=weeks)
    instants = readings(time, ZoneInfo(zone))
    assume(len(instants) == len(readings(later, ZoneInfo(zone))) == 1)
    path = tmp_path_factory.getbasetemp() / "moved.toml"
    written = instants[0] if in_utc else time
    path.write_text(f'version = 1\n[defaults]\ntimezone = "{zone}"\ndeadline = {written}\n')
    text, _ = OldPolicy(path, (), {}).moved(weeks)
    assert read_policy(path, ["a"], None, text=text).deadline == later


def test_a_time_that_lands_where_the_clocks_go_back_means_the_later_hour(bare):
    bare.write("policy.toml", THIS_TERM.replace("2026-10-09 17:00", "2026-10-18 01:30"))
    deadline = rules(next_term(bare, "--weeks", 1))["mini"]["deadline"]
    assert deadline.isoformat() == "2026-10-25T01:30:00+00:00"


def test_it_has_the_solutions_a_new_secret_and_nothing_of_any_student(office):
    office.write("inbox/ada.py", "# By Ada Quill")
    new = next_term(office)
    names = {path.name for path in new.root.iterdir()}
    assert names == {"solutions", "course.toml", ".gitignore", ".ltgrade-secret"}
    assert holders(new.root, "quill", find_course(office.root).secret()) == []
    assert (new.solution / "mistakes.py").read_text() == (
        office.solution / "mistakes.py"
    ).read_text()


@pytest.mark.full
@pytest.mark.parametrize(
    "written",
    [
        'rubric = [\n    { id = "a", points = 1, text = "One." },  # Mine\n]\n',
        '[[questions.rubric]]  # Mine\nid = "a"\npoints = 1\ntext = "One."\n',
    ],
)
def test_a_rubric_comes_as_the_markers_edited_it(office, written):
    office.append("assignment.toml", written)
    office.grade()
    office.run("rubric", "mini", "why", "a", "--points", "1.5")
    office.run("rubric", "mini", "why", "b", "--points", "0.5", "--text", r'Has "$\alpha$".')
    new = next_term(office)
    assert rubric(new) == [("a", 1.5, "One."), ("b", 0.5, r'Has "$\alpha$".')]
    assert "# Mine" in (new.solution / "assignment.toml").read_text()


@pytest.mark.full
def test_the_rubric_of_a_borrowed_question_comes_as_edited_and_leaves_its_source_alone(office):
    office.append("assignment.toml", 'rubric = [{ id = "a", points = 2, text = "One." }]\n')
    office.append("mini.py", MODEL_ANSWER)
    manifest = (
        'version = 1\ntitle = "Again"\n[[questions]]\nname = "why"\nfrom = "mini"\npoints = 4\n'
    )
    office.write("solutions/again/assignment.toml", manifest)
    office.run("grade", "again", "inbox", "--jobs", 1)
    office.run("rubric", "again", "why", "b", "--points", "1", "--text", "Two.")
    new = next_term(office)
    assert rubric(new, "again") == [("a", 4, "One."), ("b", 1, "Two.")]
    assert rubric(new) == [("a", 2, "One.")]


@pytest.mark.full
def test_the_policy_follows_a_renamed_assignment_and_leaves_out_an_exam(office):
    office.run("scores", "exam", office.write("exam.csv", "id,score\nada,4\n"), "--out-of", 5)
    office.write("policy.toml", f"{THIS_TERM}[assignments.exam]\nweight = 30\n")
    copy_assignment(office, "first")
    shutil.rmtree(office.solution)
    office.run("rename", "mini", "first")
    assert list(rules(next_term(office, "--weeks", 14))) == ["first"]
    assert "leaves out exam, with the weight 30" in office.said
