"""similar.csv: the pairs of students whose code is most alike, and any pair side by side."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ....gradebook.grades.assignment_grades import AssignmentGrades
from ....gradebook.grades.scoring import counted
from ....gradebook.people.students import Student
from ....gradebook.store.attempts import Attempt
from ....gradebook.store.stored_files import get_listing
from ....reading.code_blocks import Block
from ....reports.tables import safe_cell, write_csv
from .findings import CLASS, CODE, EARLIER, Finding, Person
from .fingerprints import Prints, every_run, lines_with, similar_pairs
from .handout import Handout
from .works import HandedIn

SIMILAR = "similar.csv"
HEADER = ("student_a", "student_b", "similarity", "name_a", "name_b", "finding")
_SMALL_GROUP = 5
_STANDS_OUT = 0.2

Shown = tuple[Block, set[int]]
"""A statement, and those of its lines that the other student has too."""


@dataclass(frozen=True)
class Pair:
    """Two works of this class, each under its first student."""

    first: Student
    second: Student
    similarity: float
    finding: str  # the number of the group that has both, if one has

    @property
    def label(self) -> str:
        people = (Person(each.id, each.name) for each in (self.first, self.second))
        return " and ".join(map(str, people))


def find_pairs(prints: dict[HandedIn, Prints], findings: Sequence[Finding]) -> list[Pair]:
    """List each work with its nearest. In a large group, each is listed with the first alone.

    That is unless two of them are far more alike than either is to the first.
    """
    by_id = {work.students[0].id: work for work in prints}
    groups: dict[HandedIn, set[int]] = defaultdict(set)
    firsts: dict[int, HandedIn] = {}
    spokes = []
    for number, finding in enumerate(findings, 1):
        if finding.kind == CODE and finding.source in (CLASS, EARLIER):
            works = [by_id[member.people[0].id] for member in finding.members]
            spokes += [(works[0], work) for work in works[1:]]
            if len(works) > _SMALL_GROUP:
                firsts[number] = works[0]
            for work in works:
                groups[work].add(number)
    found = similar_pairs(prints, spokes)
    alike = {pair: similarity for a, b, similarity in found for pair in ((a, b), (b, a))}

    def is_implied(first: HandedIn, a: HandedIn, b: HandedIn, similarity: float) -> bool:
        if first in (a, b):
            return False
        return similarity < _STANDS_OUT + max(alike[first, a], alike[first, b])

    pairs = []
    for a, b, similarity in found:
        both = groups[a] & groups[b]
        implied = (is_implied(firsts[each], a, b, similarity) for each in both if each in firsts)
        if not (any(implied) or a.is_team_of(b)):
            pairs.append(
                Pair(
                    first=a.students[0],
                    second=b.students[0],
                    similarity=similarity,
                    finding=str(min(both, default="")),
                )
            )
    return pairs


def write_pairs(folder: Path, pairs: Sequence[Pair]) -> None:
    rows = (
        (p.first.id, p.second.id, f"{p.similarity:.3f}", p.first.name, p.second.name, p.finding)
        for p in pairs
    )
    write_csv(folder / SIMILAR, [HEADER, *rows])


def read_pairs(grades: AssignmentGrades, most: int) -> list[Pair]:
    """Read the first pairs that are in no group, as far as their students still have rows."""
    if not (path := grades.folder / SIMILAR).exists():
        return []
    students = {safe_cell(student.id): student for student in grades.students()}
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        return list(islice(_ungrouped(csv.DictReader(file), students), most))


def _ungrouped(rows: "csv.DictReader[str]", students: dict[str, Student]) -> Iterator[Pair]:
    for row in (each for each in rows if not each.get("finding")):
        try:
            first = students[row["student_a"]]
            second = students[row["student_b"]]
            similarity = float(row["similarity"])
        except (KeyError, TypeError, ValueError):
            continue
        yield Pair(first=first, second=second, similarity=similarity, finding="")


def side_by_side(
    grades: AssignmentGrades, handout: Handout, first: Student, second: Student
) -> list[tuple[Shown, Shown]]:
    """Pair the statements in which two students share more than the handout, the most first."""
    given = every_run(handout.blocks)
    sides = []
    for student in (first, second):
        attempt = counting(grades, student)
        code = handout.without_parameters(get_listing(grades.book, attempt.work) if attempt else [])
        sides.append({block: runs for block in code if (runs := every_run([block]) - given)})
    pairs: list[tuple[Shown, Shown]] = []
    for block, runs in sides[0].items():
        other = max(sides[1], key=lambda each: len(runs & sides[1][each]), default=None)
        if other and (shared := runs & sides[1][other]):
            pairs.append(((block, lines_with(block, shared)), (other, lines_with(other, shared))))
    return sorted(pairs, key=lambda pair: -len(pair[0][1]))


def counting(grades: AssignmentGrades, student: Student) -> Attempt | None:
    if len(student.attempts) == 1:
        return student.attempts[0]
    return counted(grades.policy, grades.scored(student)).attempt
