"""`similar`: the pairs of students whose code is most alike, for a person to look at."""

import csv
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.scoring import counted
from ...gradebook.people.students import Student
from ...gradebook.store.attempts import Attempt
from ...gradebook.store.stored_files import get_listing
from ...reading.code_blocks import Block, blocks
from ...reports.similarity import Prints, every_run, fingerprints, lines_with, similar_pairs
from ...reports.tables import safe_cell, write_csv
from ...student.colab import set_up_cell

SIMILAR = "similar.csv"
HEADER = ("student_a", "student_b", "similarity")

Shown = tuple[Block, set[int]]
"""A statement, and those of its lines that the other student has too."""


def write_similar(
    grades: AssignmentGrades, progress: Callable[[int, int], None] = lambda done, total: None
) -> tuple[Path, list[tuple[str, str, float]]]:
    """Compare the attempts that count. A group's work takes part once, under its first member."""
    handout = _handout_runs(grades)
    students = grades.students()
    prints = {}
    seen = set()
    for done, student in enumerate(students, 1):
        if (attempt := _counting(grades, student)) and attempt.id not in seen:
            seen.add(attempt.id)
            prints[student.id] = fingerprints(_code(grades, attempt), handout)
        if done % 50 == 0:
            progress(done, len(students))
    pairs = similar_pairs(prints)
    path = grades.folder / SIMILAR
    write_csv(path, [HEADER, *((a, b, f"{similarity:.3f}") for a, b, similarity in pairs)])
    return path, pairs


def read_similar(grades: AssignmentGrades, most: int) -> list[tuple[Student, Student, str]]:
    """Read the first pairs of the last comparison, as far as their students still have rows."""
    if not (path := grades.folder / SIMILAR).exists():
        return []
    students = {safe_cell(student.id): student for student in grades.students()}
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        rows = (row for row in csv.reader(file) if len(row) == 3 and {*row[:2]} <= students.keys())
        return [(students[a], students[b], value) for a, b, value in islice(rows, most)]


def side_by_side(
    grades: AssignmentGrades, first: Student, second: Student
) -> list[tuple[Shown, Shown]]:
    """Pair the statements in which two students share more than the handout, the most first."""
    handout = _handout_runs(grades)
    sides = []
    for student in (first, second):
        attempt = _counting(grades, student)
        code = _code(grades, attempt) if attempt else []
        sides.append({block: runs for block in code if (runs := every_run([block]) - handout)})
    pairs: list[tuple[Shown, Shown]] = []
    for block, runs in sides[0].items():
        other = max(sides[1], key=lambda each: len(runs & sides[1][each]), default=None)
        if other and (shared := runs & sides[1][other]):
            pairs.append(((block, lines_with(block, shared)), (other, lines_with(other, shared))))
    return sorted(pairs, key=lambda pair: -len(pair[0][1]))


def _code(grades: AssignmentGrades, attempt: Attempt) -> list[Block]:
    return get_listing(grades.book, attempt.work)


def _counting(grades: AssignmentGrades, student: Student) -> Attempt | None:
    if len(student.attempts) == 1:
        return student.attempts[0]
    return counted(grades.policy, grades.scored(student)).attempt


def _handout_runs(grades: AssignmentGrades) -> Prints:
    """Return what the handout gave everyone. Away from the course, its being common must do."""
    name = grades.setup.name
    set_up = every_run(blocks({"set_up.py": set_up_cell(name, name).encode()}))
    try:
        return set_up | every_run(blocks(grades.course.assignment(name).stub.files))
    except UserError:
        return set_up
