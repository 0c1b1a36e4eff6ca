"""`erase`: nothing of one student stays, and nobody else's grade moves."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from classes import SIX, TEN, WORKSHEET, enrol, gradescope, hand_in, publish
from coins import Coins, by_value, solved
from holding import holders
from hypothesis import given
from hypothesis import strategies as st
from office import Office
from published import feedback, seen

from autograder.gradebook.erasure import erase as erasing
from autograder.gradebook.erasure import tables
from autograder.gradebook.erasure.traces import likely_traces, sure_traces
from autograder.gradebook.opening import open_book
from autograder.gradebook.people.identity import Identity
from autograder.gradebook.site import jobs
from autograder.gradebook.store import storing
from autograder.gradebook.store.changes import record
from autograder.gradebook.store.contents import table_names
from autograder.gradebook.store.entries import QuizStart
from autograder.gradebook.store.stored_files import get_blob, put_blob
from autograder.workflows.grading.opened import opened
from autograder.workflows.site.publish import preview

ZOE = "s90417,Zoë Quillfeather,zq@example.edu"
BEN = "s20002,Ben Moss,ben@example.edu"
CY = "s30003,Cy Reed,cy@example.edu"
HERS = ("quillfeather", "zq@example", "s90417", "marzipan")
STAFFS = ("roster.csv", "download", "w.csv")


def erase(office, who="s90417"):
    return office.run("erase", who, "--yes")


def grades_of_others(office):
    wanted = ("status", "score", "final", "penalty", "submitted_at")
    return {who: [row[k] for k in wanted] for who, row in office.rows().items() if who != "s90417"}


def unpublished(office):
    with opened("mini", office.out, office.root) as grades:
        return [each.who for each in preview(grades).changes]


def assert_only_she_goes(office):
    before = grades_of_others(office)
    published = {who: final for who, final in seen(office).items() if who != "s90417"}
    waiting = [who for who in unpublished(office) if "s90417" not in who]
    assert "grades/gradebook.sqlite" in holders(office.root, *HERS)
    said = erase(office)
    assert holders(office.root, *HERS, but=STAFFS) == []
    assert (grades_of_others(office), "s90417" in office.rows()) == (before, False)
    assert (seen(office), unpublished(office)) == (published, waiting)
    return said


@pytest.fixture(scope="module")
def published_once(graded_once, tmp_path_factory):
    """Zoë has Ben's code, and beside it a file of her own. Cy has other code."""
    office = Office(shutil.copytree(graded_once, tmp_path_factory.mktemp("zoe") / "course"))
    office.forget_class()
    shutil.rmtree(office.inbox)
    shutil.rmtree(office.root / "folders")
    enrol(office, ZOE, BEN, CY)
    files = {"s90417/mini.py": TEN, "s90417/why.md": b"Marzipan.", "s20002/mini.py": TEN}
    hand_in(office, files | {"s30003/mini.py": SIX})
    office.run("mark", "mini", "s90417", "why", "2", "--comment", "Marzipan, Zoë?")
    office.run("mark", "mini", "s30003", "why", "1", "--comment", "As Zoë Quillfeather said.")
    publish(office)
    return office.root


@pytest.fixture
def course(published_once, tmp_path):
    return Office(shutil.copytree(published_once, tmp_path / "course"))


def test_every_table_is_reached_or_is_listed_as_holding_nothing_personal(tmp_path):
    """Give a new table a foreign key to whom it is about, or else list it in erasure/tables.py."""
    with open_book(tmp_path, create=True) as book:
        by_key = {each.table for each in tables.references_to_people(book)}
        listed = {*tables.CONTENT, *tables.IMPERSONAL, *tables.WRITTEN_BY_LTGRADE}
        assert set(table_names(book)) == by_key | listed
        assert by_key.isdisjoint([*tables.CONTENT, *tables.IMPERSONAL])


def test_without_yes_it_says_what_would_go_and_changes_nothing(course):
    before = holders(course.root, *HERS)
    said = course.run("erase", "zq@example.edu", status=1)
    assert "with 1 attempt, 1 mark, 1 published grade." in said
    assert holders(course.root, *HERS) == before


def test_she_goes_and_the_others_keep_their_grades_and_the_code_that_they_shared(course):
    assert_only_she_goes(course)
    assert feedback(course)["s30003"].grade.marks[0].comment == "As [erased] said."
    assert TEN in map(bytes, stored_files(course))


def stored_files(office):
    with open_book(office.out) as book:
        return [get_blob(book, each) for (each,) in book.execute("SELECT digest FROM blobs")]


@pytest.mark.full
def test_exports_go_and_what_is_not_ltgrades_to_delete_is_listed(course):
    for target in ("json", "canvas", "submissions"):
        course.run("export", "mini", "--to", target, status=None)
    course.totals()
    course.run("similar", "mini")
    course.run("backup", "../elsewhere.zip")
    shutil.copy(course.out / "gradebook.sqlite", course.out / "gradebook-version-3.sqlite")
    course.write("notes/seating.csv", "QUILLFEATHER;Zoë;4\r\nMoss;Ben;5".encode("utf-16"))
    course.write("notes/copy.txt", b"Marzipan.")
    course.write("notes/other.txt", "Ben Moss")
    course.write("grades/.incoming/a1/download/s90417.py", "Left by a crash.")
    said = erase(course)
    stay = ["download0.zip", "grades/gradebook-version-3.sqlite", "notes/copy.txt", "roster.csv"]
    assert holders(course.root, *HERS) == stay
    listed = [line.strip() for line in said.splitlines() if line.startswith("    ")]
    others = [str(course.root.parent / "elsewhere.zip"), "notes/seating.csv"]
    assert sorted(listed) == sorted(stay + others)
    assert "grades/mini/submissions.zip" in said


@pytest.mark.full
def test_a_backup_that_was_made_afterwards_is_not_listed(course):
    course.run("backup", "before.zip")
    erase(course)
    course.run("backup", "after.zip")
    enrol(course, ZOE, BEN, CY)
    said = erase(course)
    assert ("before.zip" in said, "after.zip" in said) == (True, False)


@pytest.mark.full
def test_she_goes_from_an_earlier_term_that_the_site_keeps(course):
    earlier = course.write("grades/.earlier/Spring.sqlite", b"")
    shutil.copy(course.out / "gradebook.sqlite", earlier)
    assert "kept for comparing: Spring" in assert_only_she_goes(course)
    assert holders(earlier.parent, "Ben Moss") == ["Spring.sqlite"]


@pytest.mark.full
def test_she_goes_from_a_removed_assignment(course):
    course.run("remove", "mini")
    erase(course)
    assert holders(course.root, *HERS, but=STAFFS) == []
    course.run("rename", "mini~1", "mini")
    assert course.column("final") == {"s20002": "10", "s30003": "7"}


@pytest.mark.full
def test_she_goes_under_an_earlier_name_and_from_a_download_that_was_taken_back(course):
    moodle = "Zoë Quillfeather_71_assignsubmission_file"
    hand_in(course, {f"{moodle}/mini.py": TEN, f"{moodle}/why.md": b"More marzipan."})
    course.run("undo", "mini", "d2")
    enrol(course, "s90417,Zoë Marzipan,zq@example.edu", BEN, CY, status=None)
    assert_only_she_goes(course)


@pytest.mark.full
def test_a_namesake_stays(course):
    enrol(course, ZOE, BEN, CY, "s40004,Zoë Quillfeather,other@example.edu")
    erase(course)
    assert course.column("name")["s40004"] == "Zoë Quillfeather"
    assert holders(course.root, *HERS[1:], but=STAFFS) == []


@pytest.mark.full
def test_a_named_mistake_that_was_made_from_her_answer_is_listed(course):
    with open_book(course.out) as book:
        book.execute("INSERT INTO notes (change, text) VALUES (1, 'named the mistake area__sum')")
    course.append(
        "mistakes.py", 'def area__sum(a, b):\n    "No."\n    return 2 * (width + height)\n'
    )
    assert "area__sum in solutions/mini/mistakes.py" in erase(course, "s30003")
    assert "area__sum" not in erase(course)


@pytest.fixture
def late_class(new_class):
    """The work comes on 1 March at 15:30, and so loses 10%."""
    shutil.rmtree(new_class.root / "folders")
    new_class.deadline("2026-03-01 12:00:00", "team_size = 3\n")
    enrol(new_class, ZOE, BEN, CY)
    return new_class


@pytest.mark.parametrize(
    "more_time",
    [
        ("extend", "mini", "s90417", "2d"),
        pytest.param(("accommodate", "s90417", "--days", 2), marks=pytest.mark.full),
    ],
)
def test_her_team_mate_keeps_the_work_and_the_time_that_she_was_given(late_class, more_time):
    hand_in(late_class, gradescope((TEN, ZOE, BEN), (SIX, CY)))
    late_class.run(*more_time)
    late_class.run("mark", "mini", "s90417", "why", "2")
    publish(late_class)
    assert "mini, with s20002" in assert_only_she_goes(late_class)
    assert seen(late_class) == {"s20002": 12, "s30003": 5.4}


@pytest.mark.full
def test_a_mates_unpublished_change_stays_unpublished_and_slip_days_stay_spent(late_class):
    with (late_class.root / "policy.toml").open("a") as policy:
        policy.write("[term]\nslip_days = 3\n")
    hand_in(late_class, gradescope((TEN, ZOE, BEN, CY)))
    publish(late_class)
    late_class.run("mark", "mini", "s20002", "why", "2", "--alone")
    assert_only_she_goes(late_class)
    assert [each.grade.slip_days for each in feedback(late_class).values()] == [1, 1]
    assert "This is the work of a team: Ben Moss, Cy Reed." in feedback(late_class)["s30003"].text


@pytest.mark.full
def test_a_moodle_group_keeps_the_time_that_only_her_row_had(late_class):
    header = WORKSHEET.replace("Feedback comments", "Last modified (submission)")
    rows = [
        'Participant 1,Zoë Quillfeather,zq@example.edu,Submitted,Red,,12,"1 March 2026, 3:30 PM"',
        "Participant 2,Ben Moss,ben@example.edu,Submitted,Red,,12,-",
    ]
    worksheet = late_class.write("w.csv", header + "\n".join(rows))
    hand_in(late_class, {"Red_71_assignsubmission_file/mini.py": TEN}, "--roster", worksheet)
    erase(late_class)
    assert holders(late_class.root, *HERS, but=STAFFS) == []
    assert [row["name"] for row in late_class.rows().values() if row["final"]] == ["Ben Moss"]


@pytest.mark.full
def test_a_formed_team_keeps_the_work_that_she_brought_into_it_with_its_mark(late_class):
    hand_in(late_class, gradescope((TEN, ZOE), (SIX, CY)))
    late_class.run("mark", "mini", "s90417", "why", "2")
    sheet = late_class.write("w.csv", "student,team\ns90417,Owls\ns20002,Owls\n")
    late_class.run("teams", "mini", sheet)
    publish(late_class)
    assert_only_she_goes(late_class)
    assert seen(late_class)["s20002"] == 10.8  # 12, less 10%


@pytest.mark.full
def test_a_mate_who_is_writing_a_quiz_keeps_her_start_and_her_longer_time(late_class):
    hand_in(late_class, gradescope((SIX, CY)))
    late_class.deadline("2999-03-01 12:00:00", "team_size = 3\nminutes = 30\n")
    sheet = late_class.write("w.csv", "student,team\ns90417,Owls\ns20002,Owls\n")
    late_class.run("teams", "mini", sheet)
    late_class.run("accommodate", "s90417", "--factor", 1.5)
    with opened("mini", late_class.out, late_class.root) as grades:
        start = QuizStart(identity=grades.find("s90417").identity, time="2027-01-01T10:00:00+00:00")
        record(grades.book, grades.number, [start], "site", author="s90417")
    erase(late_class)
    with opened("mini", late_class.out, late_class.root) as grades:
        assert f"{grades.quiz.end_of(grades.find('s20002')):%H:%M}" == "10:45"


@pytest.mark.full
def test_her_handout_goes_and_her_mate_is_still_graded_on_her_variant(tmp_path):
    office = Coins.make(tmp_path / "course")
    enrol(office, ZOE, BEN)
    office.release()
    given = office.given()
    assert given["s90417"] != given["s20002"]
    work = solved(office.script("s90417"), by_value(given["s90417"][1])).encode()
    hand_in(office, gradescope((work, ZOE, BEN)), name="coins")
    before = office.rows()["s20002"]
    assert "dist/coins/s90417.zip" in holders(office.root, *HERS)
    erase(office)
    assert holders(office.root, *HERS, but=STAFFS) == []
    after = office.rows()["s20002"]
    assert (after["score"], after["variant"]) == (before["max_score"], str(given["s90417"][0]))


@pytest.mark.full
def test_a_team_that_is_left_with_nobody_goes_too(late_class):
    hand_in(late_class, gradescope((TEN + b"# Marzipan", ZOE, BEN), (SIX, CY)))
    erase(late_class, "s20002")
    assert_only_she_goes(late_class)


@pytest.mark.full
def test_nothing_is_erased_if_a_mates_grade_would_change(late_class, monkeypatch):
    hand_in(late_class, gradescope((TEN, ZOE, BEN)))
    late_class.run("extend", "mini", "s90417", "2d")
    monkeypatch.setattr("autograder.gradebook.erasure.mates._deadline", lambda old, new: [])
    before = holders(late_class.root, *HERS)
    said = late_class.run("erase", "s90417", "--yes", status=1)
    assert "Nothing was erased, since the grade of s20002" in said
    assert holders(late_class.root, *HERS) == before


def test_a_job_that_would_bring_her_back_is_waited_for(course):
    course.write("grades/.incoming/a1/roster/class.csv", ZOE)
    with open_book(course.out) as book:
        jobs.add_job(book, "mini", jobs.GRADE, folder="a1")
    assert "Let the site finish it" in course.run("erase", "s90417", "--yes", status=1)
    assert "s90417" in course.rows()


@pytest.mark.full
def test_an_upload_that_is_being_stored_is_not_taken_for_a_leftover(course, monkeypatch):
    monkeypatch.setattr(storing, "_WAIT_SECONDS", 0)
    with open_book(course.out) as book, storing.storing(course.out):
        stored = put_blob(book, b"Half of an upload.")
        assert "work keeps coming in" in course.run("erase", "s90417", "--yes", status=1)
        assert get_blob(book, stored) == b"Half of an upload."


@pytest.mark.full
def test_an_erasure_that_a_reader_held_up_is_finished_by_the_next(course, monkeypatch):
    def clear_without_waiting(book):
        book.execute("PRAGMA busy_timeout = 0")
        erasing.clear_the_file(book)

    monkeypatch.setattr(
        "autograder.workflows.site.life.erase.clear_the_file", clear_without_waiting
    )
    with closing(sqlite3.connect(course.out / "gradebook.sqlite")) as reader:
        reader.executescript("BEGIN; SELECT * FROM people")
        assert "another program is reading it" in course.run("erase", "s90417", "--yes", status=1)
        reader.rollback()
        assert "Finished an erasure" in course.run("erase", "s90417", "--yes", status=1)
        assert holders(course.root, *HERS, but=STAFFS) == []


def test_a_member_of_staff_is_no_student(course):
    course.run("invite", "--staff", "Tam")
    assert "has no student 'staff Tam'" in course.run("erase", "staff Tam", "--yes", status=1)


def person(student, name):
    return Identity(ids=(("id", student),), name=name)


@pytest.mark.parametrize(
    "text",
    ["Quill, Zoë", "quillzoe_41_hw.py", "ZOE_QUILL.pdf", r'"a\nZo\u00eb Quill"', "Zoe\u0308 Quill"],
)
def test_a_name_is_found_however_a_file_spells_it(text):
    assert sure_traces([person("17", "Zoë Quill")], []).are_in(text)


@given(st.text(alphabet="ab ,.1", max_size=12))
def test_a_longer_name_of_somebody_elses_and_a_short_number_are_left_alone(around):
    text = f"{around} Mary Ada Quill has 17 {around}"
    traces = likely_traces([person("17", "Ada Quill")], [person("18", "Mary Ada Quill")])
    assert traces.removed(f"{text} Ada Quill") == f"{text} [erased]"
