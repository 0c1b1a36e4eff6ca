"""Who is to be in which team: by a sheet, by another assignment, or by a word of staff."""

from dataclasses import dataclass, field
from pathlib import Path

from ....errors import UserError
from ....gradebook.grades.assignment_grades import AssignmentGrades
from ....gradebook.grades.sheet_students import SheetStudents
from ....gradebook.people.identity import loose
from ....intake.team_sheet import read_team_sheet
from ....text import printable
from .listing import everyone, teams_of

_LONGEST_NAME = 80
_MOST_PROBLEMS = 10


@dataclass(frozen=True)
class Wishes:
    """The name of each person's team, which is "" for none. Anybody else stays as they are."""

    teams: dict[int, str]
    source: str = ""  # the sheet or the assignment that they are from
    notices: list[str] = field(default_factory=list)


def team_name(typed: str) -> str:
    name = " ".join("".join(c if c.isprintable() else " " for c in printable(typed)).split())
    if len(name) > _LONGEST_NAME:
        raise UserError(
            f"A team's name may have {_LONGEST_NAME} characters. Shorten {name[:30]}..."
        )
    return f"Team {loose(name)}" if name.isdecimal() else name


def for_one(grades: AssignmentGrades, who: str, team: str) -> Wishes:
    student = grades.find(who)
    if student.person not in everyone(grades):
        raise UserError(f"{student} is not on the roster. First give one that lists them.")
    return Wishes({student.person: team_name(team)})


def from_assignment(grades: AssignmentGrades, other: AssignmentGrades) -> Wishes:
    """Take the teams that `other` has now, less those who have left the course."""
    here = {person for person, each in everyone(grades).items() if not each.has_left}
    teams = {
        member.person: team.name if team.is_formed else f"Group {number}"
        for number, team in enumerate(teams_of(other, everyone(other)), 1)
        for member in team.members
        if member.person in here
    }
    if not teams:
        raise UserError(f"{other.setup.name} has no teams to take.")
    return Wishes(teams, f"the teams of {other.setup.name}")


def from_sheet(grades: AssignmentGrades, path: Path) -> Wishes:
    """Read a sheet, and refuse all of it if any row's student is in doubt."""
    rows, notices = read_team_sheet(path)
    students = SheetStudents(grades)
    here = everyone(grades)
    teams: dict[int, str] = {}
    lines: dict[int, int] = {}
    problems = []
    skipped = []
    for line, row in rows.items():
        try:
            student, _ = students.find(row)
            name = team_name(row.group)
            if student.person not in here:
                raise UserError(f"{student} is not on the roster.")
        except UserError as error:
            if row.group:
                problems.append(f"Line {line}: {error}")
            else:  # An LMS also lists those in no group, such as its test student.
                skipped.append(f"Skipped line {line}, which has no team: {error}")
            continue
        first = lines.setdefault(student.person, line)
        if teams.setdefault(student.person, name).casefold() != name.casefold():
            problems.append(f"Lines {first} and {line} give {student} different teams.")
    if problems:
        more = [f"And {len(problems) - _MOST_PROBLEMS} more."] if problems[_MOST_PROBLEMS:] else []
        first_line = f"Nothing has changed. Mend {path.name}, or the roster, and give it again."
        raise UserError("\n".join([first_line, *problems[:_MOST_PROBLEMS], *more]))
    return Wishes(teams, path.name, [*notices, *skipped])
