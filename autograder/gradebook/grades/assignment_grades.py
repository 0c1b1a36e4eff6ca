"""One assignment's class, under the policy as it stands now."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path

from ...course import Course
from ...engine.confinement.isolation import LEVELS
from ...errors import UserError
from ..people.students import Student, find_student, read_students
from ..store.assignments import Setup, get_setup, numbers_by_name, put_setup, revision
from ..store.database import Book, transaction
from ..store.reported import get_state
from ..store.results import works_to_grade
from ..store.stored_files import get_bundle, stored_bundles
from .final_grade import FinalGrade, final_grade
from .late_policy import Policy, due
from .policy_file import FILE_NAME, read_policy
from .scoring import ScoredAttempt, max_final, score_attempts


@dataclass(frozen=True)
class AssignmentGrades:
    """One assignment's grades. `number` is its key in the gradebook, which it reads when asked."""

    book: Book
    out: Path
    course: Course
    number: int
    setup: Setup
    policy: Policy

    @property
    def folder(self) -> Path:
        return self.out / self.setup.name

    @property
    def max_final(self) -> float:
        return max_final(self.setup, self.policy)

    def students(self, person: int | None = None) -> list[Student]:
        """Read those who have a row, or just one person if they have."""
        return [each for each in read_students(self.book, self.number, person) if each.has_row]

    def find(self, text: str) -> Student:
        return find_student(self.book, self.number, text)

    def scored(self, student: Student) -> list[ScoredAttempt]:
        left = cache(partial(self._slip_days_left, student.person))
        return score_attempts(self.book, self.setup, self.policy, student, left)

    def row(self, student: Student) -> FinalGrade:
        return final_grade(self.setup, self.policy, student, self.scored(student))

    def rows(self) -> Iterator[FinalGrade]:
        """Yield the grades one at a time, so that the results are never all in memory."""
        return map(self.row, self.students())

    @cached_property
    def slip_order(self) -> list["AssignmentGrades"]:
        """List the assignments that share slip days with this one, in order of deadline."""
        if not (self.policy.term.slip_days and self.policy.deadline):
            return [self]
        names = numbers_by_name(self.book).keys() - {self.setup.name}
        everything = [
            self,
            *(open_grades(self.book, self.out, n, self.course, write=False) for n in names),
        ]
        dated = [(when, g.number, g) for g in everything if (when := due(g.policy, ""))]
        return [grades for _, _, grades in sorted(dated)]

    @property
    def earlier(self) -> list["AssignmentGrades"]:
        """List those that have had the first claim on slip days."""
        return self.slip_order[: self.slip_order.index(self)]

    def _slip_days_left(self, person: int) -> int:
        left = self.policy.term.slip_days
        for grades in self.earlier:
            for student in grades.students(person) if left else ():
                rules = (grades.setup, grades.policy, student)
                scored = score_attempts(self.book, *rules, partial(int, left))
                left -= final_grade(*rules, scored).slip_days
        return left


def open_grades(
    book: Book,
    out: Path,
    name: str,
    course: Course,
    policy_file: Path | None = None,
    write: bool = True,
) -> AssignmentGrades:
    """Open the grades of an assignment that has been graded. The policy's place is remembered."""
    stored = get_setup(book, name)
    number = numbers_by_name(book)[name]
    place, policy = find_policy(book, out, course, stored, policy_file)
    setup = replace(_with_restored_tests(book, number, stored, course), policy=place)
    if write and setup != stored:
        with transaction(book):
            if get_setup(book, name) == stored:  # A grading run may have moved on meanwhile.
                put_setup(book, setup)
    return AssignmentGrades(
        book=book, out=out, course=course, number=number, setup=setup, policy=policy
    )


def read_grades(book: Book, out: Path, name: str, course: Course) -> AssignmentGrades:
    """Open the grades under the tests that were last stored. This is quick, and writes nothing."""
    setup = get_setup(book, name)
    _, policy = find_policy(book, out, course, setup, None)
    return AssignmentGrades(
        book=book,
        out=out,
        course=course,
        number=numbers_by_name(book)[name],
        setup=setup,
        policy=policy,
    )


def _with_restored_tests(book: Book, number: int, setup: Setup, course: Course) -> Setup:
    """Go back to an earlier grading, if the last one failed and the course has its tests again."""

    def ungraded(bundle: str) -> int:
        return len(works_to_grade(book, number, bundle, LEVELS))

    if get_state(book, number).get("whole") == [setup.bundle, revision(book, number)]:
        return setup  # It was published without a fault, which is quicker to see.
    if not ungraded(setup.bundle):
        return setup
    try:
        assignment = course.assignment(setup.name)
    except UserError:  # Grades can be used away from their course.
        return setup
    failed = get_bundle(book, setup.bundle)
    if (failed.spec, failed.tests) == (assignment.spec, assignment.tests):
        return setup
    wanted = (assignment.spec, assignment.tests, failed.key)
    earlier = [
        digest
        for digest, bundle in stored_bundles(book, setup.name)
        if (bundle.spec, bundle.tests, bundle.key) == wanted
    ]
    best = min([setup.bundle, *earlier], key=ungraded)
    return setup if best == setup.bundle else replace(setup, spec=assignment.spec, bundle=best)


def find_policy(
    book: Book, out: Path, course: Course, setup: Setup, given: Path | None
) -> tuple[str, Policy]:
    """Return the policy's path from `out`, and the policy.

    It is the one `given`, else the one used last, else the course's. Remembering it means that a
    command run from another folder cannot lose the penalties.
    """
    path = given or policy_path(out, course, setup)
    if not (given or setup.policy or path.exists()):
        return "", Policy()
    if not path.is_file():
        raise UserError(
            f"The policy {path} is missing. Put it back, or name one with --policy. "
            "A file that holds only `version = 1` sets no deadlines."
        )
    graded = numbers_by_name(book)
    query = "SELECT value FROM assignments, json_each(setup, '$.former_names')"
    known = {*setup.course_names, *course.folder_names(), *graded}
    known.update(name for (name,) in book.execute(query))
    # The rules of a renamed assignment hold until its table is renamed too.
    names = [setup.name, *reversed(setup.former_names)]
    return seen_from(out, path), read_policy(path, names, known, list(setup.items), graded)


def policy_path(out: Path, course: Course, setup: Setup) -> Path:
    """Return where an assignment's policy is, or would be looked for."""
    if setup.policy:
        return Path(os.path.normpath(out.resolve() / setup.policy))
    return (Path.cwd() if course.installed else course.root) / FILE_NAME


def seen_from(out: Path, path: Path) -> str:
    """Return a relative path to store, which stays true when the course folder is moved."""
    try:
        return os.path.relpath(path.resolve(), out.resolve())
    except ValueError:  # On Windows, there is no relative path to another drive.
        return str(path.resolve())
