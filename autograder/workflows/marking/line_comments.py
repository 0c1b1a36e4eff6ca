"""Commenting on a line of a student's code that is given by its number."""

from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.people.students import Student
from ...gradebook.store.changes import COMMAND
from ...result import Location
from ...text import printable, shorten
from .on_site import save_line_comment
from .to_read import graded_part, listing_of


def comment_on_line(
    grades: AssignmentGrades, student: Student, file: str, cell: int | None, line: int, text: str
) -> str:
    """Return a sentence that quotes the line, so that a wrong number is noticed."""
    scored = grades.counted(student)
    if not (code := listing_of(grades, scored.attempt) if scored.attempt else []):
        raise UserError(f"{student} has handed in no code to comment on.")
    blocks = [b for b in code if b.file == file] if file else graded_part(code, scored.result)
    if len({block.file for block in blocks}) != 1:
        files = ", ".join(dict.fromkeys(printable(block.file) for block in code))
        raise UserError(f"Name one of their files with --file: {files}.")
    lines = [location for block in blocks for location, _ in block.lines()]
    found = next((each for each in lines if (each.cell, each.line) == (cell, line)), None)
    if found is None:
        raise UserError(_no_such_line(lines, cell, line))
    assert scored.id
    text = text.strip()
    change = save_line_comment(grades, student.person, scored.id, found, text, None, COMMAND)
    if not change:
        return "Nothing new to enter."
    return printable(f"Entered as change {change}, on {found}: {shorten(found.text)}")


def _no_such_line(lines: list[Location], cell: int | None, line: int) -> str:
    file = printable(lines[0].file)
    cells = list(dict.fromkeys(each.cell for each in lines))
    if cell in cells:
        place = f"Cell {cell} of {file}" if cell else file
        return f"{place} has no code on line {line}. Give the number of a line that has."
    if cells == [None]:
        return f"{file} is a script, and has no cells. Leave --cell out."
    return f"Give --cell with one of the cells of {file} that hold code: {str(cells)[1:-1]}."
