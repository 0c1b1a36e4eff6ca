import csv
import io
from datetime import datetime, timedelta, timezone

import openpyxl
import pytest
from downloads import whose
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.errors import UserError
from autograder.intake import Submission
from autograder.intake.cell_values import parse_number, parse_time
from autograder.intake.roster import read_roster
from autograder.intake.spreadsheets import read_table

PLAIN = 'id,name,email\n00417,"Quill, Zoë",z@example.edu\nab_12,Ben Moss,b@example.edu\n'
PEOPLE = [("00417", "Quill, Zoë", "z@example.edu"), ("ab_12", "Ben Moss", "b@example.edu")]
SEMICOLONS = "id;name;email\r\n00417;Quill, Zoë;z@example.edu\r\nab_12;Ben Moss;b@example.edu"
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (3007)\r\n"
    ",,,,,Manual Posting\r\n"
    "    Points Possible,,,,,10\r\n"
    '"Quill, Ada",4101,00417,aquill,A,7.5\r\n'
    '"Student, Test",4099,,5f2c1e,A,\r\n'
)
WHEN = datetime(2026, 3, 1, 15, 30)


@pytest.fixture
def saved(tmp_path):
    def save(data):
        path = tmp_path / "roster.csv"
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return path

    return save


def people(path):
    return [(person.id, person.name, person.email) for person in read_roster(path).people]


def test_an_address_may_have_an_accent(saved):
    assert people(saved("id,name,email\n7,Zoë,zoë@example.edu\n")) == [
        ("7", "Zoë", "zoë@example.edu")
    ]


@pytest.mark.parametrize(
    "data",
    [
        PLAIN,
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("cp1252"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", ",,\n,,,,\n\n"),
        PLAIN.replace("00417", '="00417"'),
        PLAIN.replace(',"', ', "'),
        PLAIN.replace("id,name,email", " Student_ID , Full Name,E-Mail"),
        "Learning theory, spring\nName:,STAT 501\n\n" + PLAIN + "Total,2\n",
        PLAIN + PLAIN,
        f"```csv\n{PLAIN}```\n",
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
    ],
)
def test_a_roster_as_people_save_it(saved, data):
    assert people(saved(data)) == PEOPLE


def test_a_workbook_keeps_the_zeros_that_it_shows(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes to self"])
    sheet = book.create_sheet()
    for row in [["STAT 501"], [], ["id", "submitted at"], [417, WHEN], [12345678901234.0, None]]:
        sheet.append(row)
    sheet["A4"].number_format = "00000"
    book.save(tmp_path / "roster.xlsx")
    found = read_roster(tmp_path / "roster.xlsx").people
    assert [(p.id, p.submitted_at) for p in found] == [("00417", WHEN), ("12345678901234", None)]
    assert read_table(tmp_path / "roster.xlsx").lines == [4, 5]


def test_a_canvas_export_lists_only_students_and_can_be_written_back(saved):
    path = saved(CANVAS.encode("utf-8-sig"))
    roster = read_roster(path)
    table = read_table(path)
    assert people(path) == [("4101", "Quill, Ada", "")]
    assert {value for _, value in roster.people[0].ids} == {"4101", "00417", "aquill"}
    assert table.to_csv(table.original) == path.read_bytes()


@pytest.mark.parametrize(
    "text",
    [
        'Identifier,"Full name","Email address",Status,Grade,"Maximum grade",Changeable,'
        '"Last modified (submission)","Last modified (grade)",Comments\n'
        '"Participant 5501",Ada,a@example.edu,Done,,10.00,Yes,"Sunday, 1 March 2026, 3:30 PM",-,\n'
        '"Participant 5502",Ben,b@example.edu,No submission,,10.00,Yes,-,-,\n',
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,A,B,Feedback\n"
        'Teilnehmer/in5501,Ada,a@example.edu,x,,"10,00",Ja,"Sonntag, 1. März 2026, 15:30",-,\n'
        'Teilnehmer/in5502,Ben,b@example.edu,y,,"10,00",Ja,-,-,\n',
    ],
    ids=["English", "German"],
)
def test_a_moodle_worksheet(saved, text):
    roster = read_roster(saved(text))
    assert [(p.id, p.name, p.email, p.submitted_at) for p in roster.people] == [
        ("5501", "Ada", "a@example.edu", WHEN),
        ("5502", "Ben", "b@example.edu", None),
    ]


@pytest.mark.parametrize(
    ("text", "id"),
    [
        ("Last Name,First Name,Username,Student ID\nQuill,Ada,aquill,00417\n", "aquill"),
        ("First Name,Last Name,SID,Email,HW\nAda,Quill,00417,a@example.edu,7\n", "00417"),
        ("Name,SID,Email\nAda Quill,,a@example.edu\n", "a@example.edu"),
    ],
)
def test_blackboard_and_gradescope_exports(saved, text, id):
    roster = read_roster(saved(text))
    assert [(person.id, person.name) for person in roster.people] == [
        (*whose(roster, id), "Ada Quill")
    ]


@pytest.mark.parametrize(
    ("who", "id"),
    [
        ("00417", "00417"),
        ("417", "00417"),
        ("AB_12", "ab_12"),
        ("ab.12", None),
        ("b@example.edu", "ab_12"),
        ("7", "7"),
        ("007", "007"),
        ("07", None),
        ("Sam Lee", None),
        (Submission("4101", "quillzoë", lms="Canvas"), "00417"),
        (Submission("7", "Ben Moss", lms="Moodle"), "ab_12"),
        (Submission("7", "Una Known", lms="Moodle"), None),
        (Submission("5501", "Sam Lee", lms="Moodle"), None),
        (Submission("x", "Ben Moss", "other@example.edu"), None),
        (Submission("00417", email="b@example.edu"), None),
    ],
)
def test_a_join_never_guesses_between_two_people(saved, who, id):
    assert whose(read_roster(saved(PLAIN + "7,Sam Lee,\n007,Sam Lee,\n")), who) == [id]


def test_namesakes_in_one_download_are_never_joined_by_name(saved):
    senders = [Submission(number, "quillzoë", lms="Canvas") for number in ("4101", "4102")]
    assert whose(read_roster(saved(PLAIN)), *senders) == [None, None]


def test_canvas_ids_join_only_to_canvas_ids(saved):
    roster = read_roster(saved(CANVAS))
    assert whose(roster, Submission("4101", "team3", lms="Canvas")) == ["4101"]
    assert whose(roster, Submission("417", "quillada", lms="Canvas")) == [None]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("", "is empty"),
        ("id,name\n", "no students"),
        ("colour,size\nred,1\n", "no column of ids"),
        (PLAIN + "00417,Someone Else,\n", "lines 2 and 4"),
        (PLAIN + '9,"Cy,\n10,Di,\n', "line 4.*never closed"),
        ("id,name\n1.23457E+11,Ada\n", "line 2.*rounded"),
        ("id,id\n1,2\n", "two columns"),
        ("id,submitted at\n1,01/02/2026 10:00\n", "line 2.*day or the month"),
        (b"PK\x03\x04", "Save it as CSV"),
        (b"\x00\x01", "not a table"),
    ],
)
def test_an_unusable_roster_names_the_cause(saved, data, words):
    with pytest.raises(UserError, match=words):
        read_roster(saved(data))


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-01T15:30",
        "2026/3/1 3:30 pm",
        "1.3.2026 15:30:00",
        "Mar 1, 2026 at 3:30\u202fp.m.",
        "01-Mar-26 15:30",
        "dimanche 1 mars 2026, 15:30",
        "domingo, 1 de marzo de 2026, 15:30",
    ],
)
def test_a_time_is_read_however_it_is_written(text):
    assert parse_time(text) == WHEN


@pytest.mark.parametrize("zone", ["+01:00", "+0100", "+1", "GMT+1", "UTC+01:00"])
def test_an_offset_with_a_plus_is_ahead_of_utc(zone):
    assert parse_time(f"2026-03-01 15:30 {zone}").utcoffset() == timedelta(hours=1)


@given(st.datetimes(datetime(1990, 1, 1), datetime(2090, 1, 1)), st.integers(-720, 840))
def test_any_iso_time_comes_back(when, minutes):
    aware = when.replace(tzinfo=timezone(timedelta(minutes=minutes)))
    assert (parse_time(when.isoformat()), parse_time(str(aware))) == (when, aware)


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-01",
        "1.3.2026",
        "3/1/2026 15:30",
        "2026-03-01 15:30 CST",
        "2026-02-30 1:00",
        "2026-03-01 15.30.07",
        "2026-03-01 15:30 +01:75",
    ],
)
def test_unclear_times_are_not_guessed(text):
    with pytest.raises(UserError):
        parse_time(text)


@pytest.mark.parametrize("dates", [("3/1/26", "3/14/26"), ("01/03/2026", "14/03/2026")])
def test_one_clear_date_settles_its_column(saved, dates):
    roster = read_roster(saved("id,submitted at\na,{} 15:30\nb,{} 15:30\n".format(*dates)))
    assert [person.submitted_at for person in roster.people] == [WHEN, WHEN.replace(day=14)]


def test_a_number_is_read_however_it_is_written():
    texts = ["7,5", " 7.5\xa0", "\N{MINUS SIGN}2", "0,125", "1e1"]
    assert list(map(parse_number, texts)) == [7.5, 7.5, -2, 0.125, 10]


@pytest.mark.parametrize("text", ["1,234", "nan", "1e999", "7/10", "75%", "1_0", ""])
def test_unclear_numbers_are_not_guessed(text):
    with pytest.raises(UserError):
        parse_number(text)


CELLS = st.text('ab é,;"\n\t0', max_size=6)


@given(st.lists(st.tuples(CELLS, CELLS), max_size=5), st.sampled_from(",;\t"))
@example([(" ", "; ")], ";")
def test_any_cells_survive_a_round_trip(tmp_path_factory, cells, delimiter):
    rows = [[f"s{i}", *pair] for i, pair in enumerate(cells)]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([["id", "name", "comment"], *rows])
    path = tmp_path_factory.mktemp("table") / "table.csv"
    path.write_bytes(text.getvalue().encode())
    table = read_table(path)
    assert (table.original, table.to_csv(table.original)) == (rows, path.read_bytes())


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("name\nAda Quill\n", ()),
        ("SID,Email\n007,ada@example.edu\n", (("sid", "007"), ("email", "ada@example.edu"))),
        (
            'Student,ID,SIS User ID,SIS Login ID\n"Quill, Ada",4101,,aquill\n',
            (("Canvas", "4101"), ("sis login id", "aquill")),
        ),
        (
            "Identifier,Full name,ID number,Status\nParticipant 12,Ada Quill,007,Submitted\n",
            (("Moodle", "12"), ("id number", "007")),
        ),
    ],
)
def test_each_id_is_given_with_its_system(tmp_path, text, ids):
    (tmp_path / "roster.csv").write_text(text)
    assert read_roster(tmp_path / "roster.csv").people[0].ids == ids
