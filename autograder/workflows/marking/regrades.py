"""Asking for a regrade, and answering. An answer publishes its item, and nothing else."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.feedback import Feedback, feedback_of, with_item
from ...gradebook.grades.final_grade import final_grade
from ...gradebook.grades.publishing import give, last_feedback
from ...gradebook.grades.regrades import regrades
from ...gradebook.people.students import Student
from ...gradebook.site import mail
from ...gradebook.store.changes import SITE, record
from ...gradebook.store.database import transaction
from ...gradebook.store.entries import FINAL, GivenMark, RegradeMessage
from ...text import points, printable
from .marks import CheckedEntry, enter, mark
from .on_site import Overtaken, entry_for


def ask(grades: AssignmentGrades, student: Student, item: str, reason: str) -> None:
    if item not in grades.setup.items:
        raise UserError("Choose the exercise or question that staff should look at again.")
    if not reason.strip():
        raise UserError("Say what you think was graded wrongly, and why.")
    with transaction(grades.book):
        if _is_open(grades, student.person, item):
            raise UserError("You have asked about this item already. Wait for the answer.")
        record(grades.book, grades.number, [_message(student, item, reason, is_answer=False)], SITE)


def open_requests(students: Sequence[Student]) -> Iterator[str]:
    """Yield a line for each request that waits for an answer, the oldest first."""
    found = [(each, who) for who in students for each in regrades(who) if not each.answer]
    for request, student in sorted(found, key=lambda pair: pair[0].change):
        yield f"{student}, {request.item}: {request.reason!r}"
    if not found:
        yield "No request waits for an answer."


def answer(
    grades: AssignmentGrades,
    student: Student,
    item: str,
    text: str,
    given: str,
    *,
    by_marker: bool = False,
    origin: str = SITE,
) -> str:
    """Close a request, and say what the student sees now.

    Any points that are `given` are for the attempt that was published. A marker is told neither
    whose request it was nor their whole grade.
    """
    if not text.strip():
        raise UserError("Write an answer for the student to read.")
    with transaction(grades.book):
        if not _is_open(grades, student.person, item):
            if origin == SITE:
                raise Overtaken("Somebody answered this request while you were writing.")
            raise UserError(
                f"{student} has no open request about {item}. "
                f"`ltgrade regrades {grades.setup.name}` lists them."
            )
        entries = [CheckedEntry(student, _message(student, item, text, is_answer=True))]
        if given:
            entries.append(_new_points(grades, student, item, given))
        _, change = enter(grades, entries, origin)
        waits = ""
        for person in (*(mate.person for mate in student.mates), student.person):
            for each in grades.students(person):
                waits = _publish_item(grades, change, each, item)
        mail.queue_news(grades.book, change)
        seen = last_feedback(grades, student)
    who = "the student" if by_marker else student
    if seen is None:
        return f"Your answer is saved, and {who} will read it once they have a published grade."
    said = f"Your answer is on the feedback page of {who}."
    if waits:
        return f"{said} Their points stay as they are until the next publication, since {waits}."
    if by_marker:
        return said
    if seen.grade.final is not None:
        said += f" Their grade is {points(seen.grade.final)} of {points(seen.grade.max_final)}."
    return " ".join(filter(None, [said, entries[-1].remark]))


def _message(student: Student, item: str, text: str, is_answer: bool) -> RegradeMessage:
    return RegradeMessage(
        identity=student.identity, item=item, is_answer=is_answer, text=printable(text)
    )


def _new_points(grades: AssignmentGrades, student: Student, item: str, given: str) -> CheckedEntry:
    """Make the mark. It keeps what was ticked, so that the student sees both."""
    chosen = grades.counted(student)
    if FINAL in chosen.marks and chosen.marks[FINAL].has_value:
        raise UserError(
            "This student's whole grade was set by hand, so points for one item would not "
            "change it. Answer with no points; an instructor can set the whole grade."
        )
    seen = last_feedback(grades, student)
    scored = next((s for s in grades.scored(student) if seen and s.id == seen.attempt), chosen)
    if scored.id:
        checked = entry_for(grades, student, scored.id, item, given, "")
    else:
        checked = mark(grades, student.id, item, given, "")
    new = checked.entry
    assert isinstance(new, GivenMark)
    if seen is None or new.points is None or (before := points_in(seen, item)) is None:
        return checked
    shown = next((each for each in seen.grade.marks if each.item == item), None)
    ticks = None if shown is None or shown.ticked is None else " ".join(shown.ticked)
    if shown and shown.before_regrade is not None:
        before = shown.before_regrade  # The rubric and the comment are those of the first marking.
    new = replace(new, ticks=ticks, before_regrade=None if before == new.points else before)
    if ticks is not None and grades.setup.points_of(replace(new, points=None)) == new.points:
        new = replace(new, points=None, before_regrade=None)  # So it goes on following the rubric.
    return replace(checked, entry=new)


def points_in(feedback: Feedback, item: str) -> float | None:
    """Return the points that some feedback shows for an item."""
    scores = {each.name: each.score for each in feedback.grade.result.exercises if each.tests}
    by_hand = {each.item: each.points for each in feedback.grade.marks if each.points is not None}
    return (scores | by_hand).get(item)


def _publish_item(grades: AssignmentGrades, change: int, student: Student, item: str) -> str:
    """Show a student one item as it now stands, or else say why that cannot be done alone."""
    if (seen := last_feedback(grades, student)) is None:
        return "they have no published grade"
    scored = grades.scored(student)
    published = next((each for each in scored if each.id == seen.attempt), None)
    if published is None:
        return "their work is not what it was at the last one"
    grade = final_grade(grades.setup, grades.policy, student, scored, published)
    now = feedback_of(grades.setup, grades.policy, grade)
    if item not in seen.worth or seen.worth[item] != now.worth.get(item):
        return "the item is not worth what it was at the last one"
    new = with_item(seen, now, item)
    is_unmarked = any(each.waiting for each in new.grade.marks if each.item == item)
    if is_unmarked and points_in(seen, item) is not None:
        return "the answer has no mark now"
    if new.digest != seen.digest:
        give(grades, change, student, new)
    return ""


def _is_open(grades: AssignmentGrades, person: int, item: str) -> bool:
    requests = (each for student in grades.students(person) for each in regrades(student))
    return any(each.item == item and not each.answer for each in requests)
