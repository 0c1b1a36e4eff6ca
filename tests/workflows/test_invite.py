"""`invite`: whom it prints links for, and what it refuses."""

import csv
import io

import pytest


def invited(office, *arguments):
    return list(csv.DictReader(io.StringIO(office.run("invite", *arguments))))


def test_with_no_roster_everyone_with_a_row_is_invited(office):
    rows = invited(office)
    assert [row["student"] for row in rows] == ["ada", "ben", "cy"]
    assert len({row["link"] for row in rows}) == 3
    assert list(rows[0]) == ["student", "name", "email", "link"]


def test_the_courses_roster_outranks_that_of_an_assignment(office):
    office.write("course.csv", "student,name,email\nada,=Ada(),a@example.edu\n")
    invited(office, "--roster", "course.csv")
    office.grade("inbox", "--roster", office.write("old.csv", "student\nada\nben\ncy\n"))
    (row,) = invited(office)
    assert (row["student"], row["name"], row["email"]) == ("ada", "'=Ada()", "a@example.edu")
    assert office.column("score") == {"ada": "10", "ben": "6", "cy": "4"}


def test_inviting_everyone_lets_nobody_back_in_whose_links_were_revoked(office):
    office.run("invite", "ben", "--revoke")
    said = office.run("invite")
    assert [line.partition(",")[0] for line in said.splitlines() if "/enter/" in line] == [
        "ada",
        "cy",
    ]
    assert "ben is left out" in said
    office.run("invite", "ben")
    assert [row["student"] for row in invited(office)] == ["ada", "ben", "cy"]


def test_a_member_of_staff_has_one_role_at_a_time(office):
    invited(office, "--staff", "Tam Reed", "--instructor")
    (row,) = invited(office, "--staff", "Tam Reed")
    assert (row["student"], row["name"]) == ("", "Tam Reed")
    assert office.sql("SELECT role FROM links JOIN people USING (identity) WHERE revoked = ''") == [
        ("marker",)
    ]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["adda"], "Did you mean ada?"),
        (["--revoke"], "Say whose links"),
        (["--staff", "Nobody", "--revoke"], "Check the spelling"),
        (["--staff", " "], "Give the name"),
        (["--instructor"], "--staff NAME"),
    ],
)
def test_what_is_refused(office, arguments, advice):
    assert advice in office.run("invite", *arguments, status=1)
    assert office.sql("SELECT * FROM links") == []
