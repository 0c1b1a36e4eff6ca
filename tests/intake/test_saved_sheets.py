"""Sheets after a spreadsheet program or a script has had them."""

import io
import zipfile
from datetime import datetime

import openpyxl
import pytest
from downloads import ods, zip_bytes

from autograder.errors import UserError
from autograder.intake.cell_values import parse_time
from autograder.intake.roster import read_roster
from autograder.intake.spreadsheets import read_table

MARKS = [["student", "points"], ["ada", 7]]


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "sheet").write_bytes(data if isinstance(data, bytes) else data.encode())
        return tmp_path / "sheet"

    return save


@pytest.fixture
def workbook(tmp_path):
    def save(*sheets, edit=lambda sheet: None):
        book = openpyxl.Workbook()
        for index, rows in enumerate(sheets):
            sheet = book.create_sheet() if index else book.active
            for row in rows:
                sheet.append(row)
        edit(book.active)
        book.save(tmp_path / "sheet.xlsx")
        return tmp_path / "sheet.xlsx"

    return save


@pytest.mark.parametrize("cell", ["1000417.0", "1000417,00", "1,000,417", "1\u202f000\u202f417"])
def test_an_id_that_was_formatted_as_a_number_is_recovered(saved, cell):
    assert read_table(saved(f"student;points\n{cell};7,5\n")).rows == [["1000417", "7,5"]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,name\n1-Mar,Ada\n", "line 2.*into the date"),
        ("Student,ID,SIS Login ID\nAda,4.101,ada\n", "line 2.*written the id as 4.101"),
        ("student,item,points\nada,why,1,5\n", "line 2.*write 1.5"),
        ("Status,ID\nAbgegeben,Teilnehmer/in12\n", "columns were moved"),
        ("<html><table><tr><td>id", "Save it as CSV"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "Save it as CSV"),
        (zip_bytes({"content.xml": b""}), "Save it as CSV"),
    ],
    ids=["date", "dotted id", "decimal comma", "moved columns", "html", "xls", "ods"],
)
def test_what_cannot_be_recovered_is_refused(saved, text, words):
    with pytest.raises(UserError, match=words):
        read_roster(saved(text))


def test_an_id_that_became_a_date_in_a_workbook_is_refused(workbook):
    with pytest.raises(UserError, match="into the date"):
        read_roster(workbook([["id"], [datetime(2026, 3, 1)]]))


def test_a_rounded_second_id_joins_nobody(saved):
    [ada] = read_roster(saved("id,sid\nada,1.23457E+11\n")).people
    assert ada.ids == (("id", "ada"),)


def test_a_date_saved_as_a_number_names_the_fix():
    with pytest.raises(UserError, match="Format that column as a date"):
        parse_time("46082.6458")


@pytest.mark.parametrize(
    "text",
    [
        "Grade,Full name,Identifier\n,Ada,Participant 12\n",
        ",,Identifier,Full name,Grade\n,,Participant 12,Ada,\n",
        "Identifier,Full name,Grade\n,,(points)\nParticipant 12,Ada,\n",
    ],
    ids=["moved columns", "a margin", "a row of remarks"],
)
def test_an_edited_moodle_worksheet_is_still_one(saved, text):
    [ada] = read_roster(saved(text)).people
    assert (ada.ids, ada.name) == ((("Moodle", "12"),), "Ada")


def test_the_open_worksheet_is_read_if_it_lists_students(workbook):
    roster = [["student", "name", "email"], ["ada", "Ada", "ada@example.edu"]]
    assert read_table(workbook(MARKS, roster)).header == ["student", "points"]


def test_two_worksheets_with_the_same_columns_are_refused(workbook):
    with pytest.raises(UserError, match="'Sheet' and 'Sheet1'"):
        read_table(workbook(MARKS, [MARKS[0], ["ben", 3]]))


def test_a_formula_with_no_value_is_not_taken_for_a_blank(workbook):
    with pytest.raises(UserError, match="cell B3"):
        read_table(workbook([*MARKS, ["ben", "=B2+1"]]))


def test_a_mark_merged_over_two_students_is_for_both(workbook):
    def merge(sheet):
        sheet.merge_cells("A1:B1")
        sheet.merge_cells("B3:B4")

    path = workbook([["Week 1"], *MARKS, ["ben"]], edit=merge)
    assert read_table(path).rows == [["ada", "7"], ["ben", "7"]]


def test_a_hidden_row_is_read(workbook):
    path = workbook(MARKS, edit=lambda sheet: sheet.row_dimensions.group(2, hidden=True))
    assert read_table(path).rows == [["ada", "7"]]


NAMES = {
    "cp1250": ["Łukasz Wójcik", "Jiří Dvořák", "Győző Erdős"],
    "cp1251": ["Иван Петров", "Ольга Соколова"],
    "cp1252": ["Zoë Quill", "José Muñoz", "Jürgen Groß"],
    "mac-roman": ["Zoë Quill", "José Muñoz", "Jürgen Groß"],
    "cp932": ["山田 太郎", "佐藤 花子"],
    "gb18030": ["王小明", "张伟"],
}


def roster_of(names):
    return "id,name\r\n" + "".join(f"{n},{name}\r\n" for n, name in enumerate(names, 1))


@pytest.mark.parametrize("encoding", NAMES)
def test_names_in_a_legacy_encoding_are_read_and_shown(saved, encoding):
    roster = read_roster(saved(roster_of(NAMES[encoding]).encode(encoding)))
    assert [person.name for person in roster.people] == NAMES[encoding]
    (notice,) = roster.notices
    assert "is not UTF-8" in notice and NAMES[encoding][0].split()[0] in notice


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "cp1250"])
def test_one_accented_name_in_a_class_is_enough(saved, encoding):
    for name in NAMES.get(encoding, NAMES["cp1252"]):
        names = [name, *(f"Ben Moss{n}" for n in range(30))]
        assert read_roster(saved(roster_of(names).encode(encoding))).people[0].name == name


@pytest.mark.parametrize("encoding", NAMES)
def test_one_stray_byte_in_utf_8_garbles_no_name(saved, encoding):
    data = roster_of(NAMES[encoding]).encode()
    assert read_roster(saved(data)).notices == ()
    with pytest.raises(UserError, match=f"line {len(NAMES[encoding]) + 2} is not UTF-8"):
        read_roster(saved(data + b"9,Ren\xe9\r\n"))


def test_the_last_of_a_list_of_ids_may_be_called_sum(saved):
    assert [person.id for person in read_roster(saved("id\nada\nsum\n")).people] == ["ada", "sum"]


def test_each_row_that_is_skipped_is_named(saved):
    roster = read_roster(saved("Spring term\nid,name,room\nada,Ada,1\n,,7\nben,Ben,2\nsum,,10\n"))
    assert [notice.partition(", since")[0] for notice in roster.notices] == [
        "Skipped line 1 of sheet, 'Spring term'",
        "Skipped line 6 of sheet, 'sum, 10'",
        "Skipped line 4 of sheet, '7'",
    ]


def test_cells_that_an_ods_file_merges_down_are_not_lost_in_silence(saved):
    plain = ods([["student", "points"], ["ada", 7], ["ben"]])
    assert read_table(saved(plain)).notices == ()
    with zipfile.ZipFile(io.BytesIO(plain)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    cell = b'office:value="7"'
    parts["content.xml"] = parts["content.xml"].replace(
        cell, cell + b' table:number-rows-spanned="2"'
    )
    assert "counts only for its first row" in read_table(saved(zip_bytes(parts))).notices[0]


def test_an_ods_file_is_read(saved):
    table = read_table(saved(ods([["Week 1"], [], ["student", "points"], [417, 7.5]])))
    assert (table.rows, table.lines) == ([["417", "7.5"]], [4])
