"""Publishing: what would change for students, and making that so."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.feedback import Feedback, say_the_same
from ...gradebook.grades.publishing import current_feedback, give_all, last_feedback
from ...gradebook.grades.unsettled import NO_SCORE
from ...gradebook.grades.unsettled import OPEN as CAN_HAND_IN
from ...gradebook.people.students import Student, read_students
from ...gradebook.site import mail
from ...gradebook.store.changes import SITE, record
from ...gradebook.store.database import transaction
from ...gradebook.store.entries import StateChange
from ...gradebook.store.published import PublishedGrade, last_published, put_published
from ...gradebook.store.standings import feedback_digests
from ...gradebook.store.states import OPEN, PUBLISHED, WITHDRAWN, is_published, set_state, state_of
from ...reports.student_line import StudentLine
from ...result import Status
from ...text import count, points
from ..grading import wording
from ..grading.standings import lines_of, short_digest, unsettled_lines
from ..grading.term import counts
from .opening import close
from .state_wording import who_can_hand_in
from .workspace.at_deadline import hand_in_due


@dataclass(frozen=True)
class Unpublished:
    """A student whose feedback differs from what they were last given."""

    person: int
    who: str
    before: PublishedGrade | None
    line: StudentLine | None  # None if they have lost their row
    digest: str
    is_held: bool

    @property
    def old(self) -> str:
        if self.before is None:
            return "nothing"
        return "no points" if self.before.final is None else points(self.before.final)

    @property
    def new(self) -> str:
        if self.line is None:
            return "nothing"
        return self.line.status if self.line.final is None else points(self.line.final)


_Prepared = tuple[Unpublished, tuple[Student, Feedback] | None]
"""A change, with what its student is to be given unless they have lost their row."""


@dataclass(frozen=True)
class Preview:
    """What publishing would do, once the assignment is closed."""

    changes: list[Unpublished]
    unsettled: dict[str, list[StudentLine]]  # by the reason

    @property
    def ready(self) -> list[Unpublished]:
        return [each for each in self.changes if not each.is_held]

    @property
    def held(self) -> int:
        return len({line.person for lines in self.unsettled.values() for line in lines})

    @property
    def digest(self) -> str:
        return short_digest([(each.person, each.digest) for each in self.ready])


@dataclass(frozen=True)
class Outcome:
    """What a publication did, in sentences, and the preview that it went by."""

    said: list[str]
    found: Preview


def preview(grades: AssignmentGrades) -> Preview:
    book = grades.book
    lines = lines_of(grades) if counts(grades) else []
    digests = feedback_digests(book, grades.number)
    before = last_published(book, grades.number)
    found = unsettled_lines(grades, lines, once_closed=True)
    held = {line.person for own in found.values() for line in own}
    # An outside score that has been undone is taken away, and does not stay until there is another.
    undone = before.keys() & {line.person for line in found.get(NO_SCORE, ())}
    lines = [line for line in lines if line.person not in undone]
    differing = [
        Unpublished(
            person=line.person,
            who=str(line),
            before=before.get(line.person),
            line=line,
            digest=digests.get(line.person, ""),
            is_held=line.person in held,
        )
        for line in lines
        if line.person not in before
        or not say_the_same(before[line.person].digest, digests.get(line.person, ""))
    ]
    for person in sorted(before.keys() - {line.person for line in lines}):
        who = " ".join(map(str, read_students(book, grades.number, person))) or "A former student"
        differing.append(
            Unpublished(
                person=person, who=who, before=before[person], line=None, digest="", is_held=False
            )
        )
    return Preview(differing, found)


def why(grades: AssignmentGrades, change: Unpublished) -> str:
    """Say how a student's feedback differs from what they see."""
    for student in grades.students(change.person) if change.line else ():
        if (old := last_feedback(grades, student)) is None:
            return "not published yet"
        causes = list(_causes(old, current_feedback(grades, student)))
        return ", ".join(causes) or "only the wording differs"
    return f"they no longer have a {_basis_of_a_grade(grades)}"


def _basis_of_a_grade(grades: AssignmentGrades) -> str:
    return "score" if grades.setup.is_outside else "row"


def _causes(old: Feedback, new: Feedback) -> Iterator[str]:
    a = old.grade
    b = new.grade
    if old.attempt != new.attempt:
        yield "another attempt counts" if old.attempt and new.attempt else "their work has changed"
    elif b.result.status is Status.PENDING:
        yield "it is waiting to be graded again"
    elif b.result.score is None:
        yield "the grader failed on it"
    elif new.attempt is None:
        pass  # With no work, nothing was graded.
    elif a.result.score != b.result.score:
        yield f"graded again, the tests give {points(b.result.score)}"
    elif a.result != b.result:
        yield "graded again, with the same score"
    marks = {mark.item: mark for mark in a.marks}
    for mark in b.marks:
        was = marks.pop(mark.item, None)
        if was is None or (was.points, was.excused) != (mark.points, mark.excused):
            by_rubric = was and was.ticked is not None and was.ticked == mark.ticked
            yield f"the {'rubric of' if by_rubric else 'mark for'} {mark.item} has changed"
        elif replace(was, title="", max_points=0) != replace(mark, title="", max_points=0):
            yield f"the comment or the ticks on {mark.item} have changed"
    yield from (f"the mark for {item} no longer counts" for item in marks)
    if a.submitted_at != b.submitted_at and old.attempt == new.attempt:
        yield "its time has changed"
    if a.late_percent != b.late_percent:
        yield f"the late penalty is {points(b.late_percent)}%, and was {points(a.late_percent)}%"
    if a.slip_days != b.slip_days:
        yield f"it takes {count(b.slip_days, 'slip day')}"
    if a.max_final != b.max_final:
        yield f"it is out of {points(b.max_final)}"
    if (a.comment, a.line_comments) != (b.comment, b.line_comments):
        yield "a comment has changed"
    if a.notes != b.notes and old.attempt == new.attempt and a.result == b.result:
        yield "a note about their work has changed"


def describe(grades: AssignmentGrades, found: Preview) -> Iterator[str]:
    """Yield the unpublished changes and the unsettled grades, as lines to read."""
    yield f"{count(len(found.changes), 'unpublished change')}{':' if found.changes else '.'}"
    yield from changes(grades, found.changes)
    yield from held_back(found)


def changes(grades: AssignmentGrades, some: list[Unpublished]) -> Iterator[str]:
    for change in some:
        held = "; held back" if change.is_held else ""
        yield f"  {change.who}: {change.old} -> {change.new} ({why(grades, change)}{held})"


def held_back(found: Preview) -> Iterator[str]:
    if found.held:
        yield f"Held back, as unsettled ({found.held}):"
        yield from wording.unsettled(found.unsettled)


def yet_to_sit(grades: AssignmentGrades, found: Preview) -> int:
    """Count those to whom a quiz's feedback, which shows its tests, could be passed on."""
    return len(found.unsettled.get(CAN_HAND_IN, ())) if grades.quiz and found.ready else 0


def publish(grades: AssignmentGrades, origin: str, seen: str = "", early: bool = False) -> Outcome:
    """Close the assignment, and give students their settled grades.

    `seen` is the digest of the preview that staff have read, if they have. A quiz that somebody
    can still sit is published only if staff ask for it `early`.
    """
    if not counts(grades):
        lack = "has no scores" if grades.setup.is_outside else "was never opened and has no work"
        raise UserError(f"{grades.setup.name} {lack}, so there is nothing to publish.")
    hand_in_due(grades)
    meant = preview(grades)
    if seen and seen != meant.digest and (meant.ready or grades.state == OPEN):
        raise UserError(
            "The list has changed since you loaded this page, so that published nothing. "
            "Read it again, and publish."
        )
    if (sitting := yet_to_sit(grades, meant)) and not early:
        how = "tick the box on the Publish tab" if origin == SITE else "add --early"
        raise UserError(
            f"Nothing was published, since {count(sitting, 'student')} can still sit this quiz, "
            f"and the others' feedback shows its tests. Wait until they have, or {how}."
        )
    said = []
    if grades.state == OPEN:
        said.append(f"It is closed. {close(grades, origin)}")
    # Once it is closed, no upload can make a grade stale. One that came just before waits.
    grades = replace(grades)
    found = preview(grades)
    wanted = {(each.person, each.digest) for each in meant.ready}
    ready = [each for each in found.ready if (each.person, each.digest) in wanted]
    done = _record(grades, origin, list(_unchanged_since(grades, ready)))
    lost = sum(each.line is None for each in done)
    if len(done) > lost or not lost:
        said.append(f"Published {count(len(done) - lost, 'grade')}.")
    if lost:
        whose = f"students who have no {_basis_of_a_grade(grades)} now"
        said.append(f"Took away {count(lost, 'grade')} of {whose}.")
    if moved := len(found.ready) - len(done):
        said.append(f"{count(moved, 'grade')} changed meanwhile. Look at the list again.")
    return Outcome(said, found)


def _unchanged_since(grades: AssignmentGrades, listed: list[Unpublished]) -> Iterator[_Prepared]:
    for change in listed:
        if change.line is None:
            yield change, None
        for student in grades.students(change.person):
            if (feedback := current_feedback(grades, student)).digest == change.digest:
                yield change, (student, feedback)


def _record(grades: AssignmentGrades, origin: str, prepared: list[_Prepared]) -> list[Unpublished]:
    """Store a publication, and list what it holds. It replaces no grade that was given meanwhile.

    While students have no grade to read, nothing counts as published.
    """
    book = grades.book
    with transaction(book):
        seen = last_published(book, grades.number)
        prepared = [(each, new) for each, new in prepared if seen.get(each.person) == each.before]
        was_opened_again = seen and state_of(book, grades.number) != PUBLISHED
        if not (prepared or was_opened_again):
            return []
        change = record(book, grades.number, [StateChange(state=PUBLISHED)], origin)
        for each, new in prepared:
            if new:
                give_all(grades, change, *new)
            elif each.before:
                nothing = replace(each.before, attempt=None, final=None, slip_days=0, digest="")
                put_published(book, grades.number, change, nothing, None)
        mail.queue_news(book, change)
    return [each for each, _ in prepared]


def withdraw(grades: AssignmentGrades, origin: str) -> str:
    """Hide every grade from students, until the next publication."""
    with transaction(grades.book):
        if not is_published(grades.book, grades.number):
            raise UserError(f"Students see no grades of {grades.setup.name}, so none is withdrawn.")
        set_state(grades.book, grades.number, WITHDRAWN, origin)
    if grades.setup.is_outside:
        return "Students cannot see their scores."
    return f"Students cannot see their grades. {who_can_hand_in(grades.schedule)}"
