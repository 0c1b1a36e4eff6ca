"""What the commands tell staff of how a roster or a sheet was read."""

import pytest
from downloads import ods

ROSTER = "student,name,points\nada,Ada,1\nben,Ben,2\nTotal,,3\n"


@pytest.mark.parametrize("command", [("grade", "mini", "inbox"), ("invite",)])
def test_a_skipped_row_of_a_roster_is_named(office, command):
    office.write("roster.csv", ROSTER)
    said = office.run(*command, "--roster", "roster.csv")
    assert "Skipped line 4 of roster.csv, 'Total, 3'" in said


def test_a_skipped_row_of_marks_is_named(office):
    office.write("marks.csv", "student,why\nada,1\nmean,1\n")
    assert "Skipped line 3 of marks.csv" in office.run("mark", "mini", "--sheet", "marks.csv")


def test_marks_that_could_be_percentages_are_not_guessed(office):
    office.write("marks.ods", ods([["student", "why"], ["ada", 0.85]]))
    said = office.run("mark", "mini", "--sheet", "marks.ods", status=1)
    assert "could hold points or percentages" in said
    office.write("marks.ods", ods([["student", "why"], ["ada", 0.5], ["ben", 2]]))
    office.run("mark", "mini", "--sheet", "marks.ods")
    assert office.column("final")["ada"] == "10.5"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_policy_is_read_however_it_was_saved(office, encoding):
    policy = 'version = 1\r\n# Zoë decided\r\n[assignments.mini]\r\nbonus = ["why"]\r\n'
    office.write("policy.toml", policy.encode(encoding))
    office.grade()
    assert office.column("max_final")["ada"] == "10"
