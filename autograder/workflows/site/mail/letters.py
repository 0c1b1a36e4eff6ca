"""What each kind of mail says, as things stand when its turn comes."""

from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from urllib.parse import quote

from ....course import Course
from ....formulas import plain
from ....gradebook.grades.assignment_grades import AssignmentGrades
from ....gradebook.people.persons import STUDENT
from ....gradebook.site import mail
from ....gradebook.site.addresses import Recipient
from ....gradebook.site.links import INSTRUCTOR
from ....gradebook.site.mail import Mail
from ....gradebook.store.assignments import REMOVED
from ....gradebook.store.database import Book, single
from ....gradebook.store.published import last_published
from ....gradebook.store.settings import site_address
from ....gradebook.store.states import WITHDRAWN, last_change
from ...grading.opened import opened_on_site
from .headers import one_line


@dataclass(frozen=True)
class Letter:
    subject: str
    paragraphs: list[str]

    def body(self, to: Recipient) -> str:
        return "\n\n".join([f"Hello {one_line(to.name)},", *self.paragraphs]) + "\n"


def with_link(course: Course, to: Recipient, link: str, was_asked: bool) -> Letter:
    roles = {STUDENT: "", INSTRUCTOR: " as an instructor"}
    role = roles.get(to.role, " as a marker")
    paragraphs = [
        f"This link signs you in to {one_line(course.title)}{role}:",
        link,
        "You can use it again. Whoever has it can act as you, so do not pass it on.",
    ]
    if was_asked:
        paragraphs.append(
            "If you did not ask for it, you need do nothing. Nobody else was sent it."
        )
    return Letter("Your sign-in link", paragraphs)


def about_work(book: Book, out: Path, course: Course, item: Mail, to: Recipient) -> Letter | None:
    """Write a receipt, or the news of a grade. Return None if that is no longer true."""
    if item.kind == mail.RECEIPT:
        query = "SELECT name FROM attempts t JOIN assignments a ON a.id = assignment WHERE t.id = ?"
        name = single(book, query, item.attempt)
    else:
        query = """SELECT name FROM standing_changes c JOIN assignments a ON a.id = assignment
            WHERE c.id = ?"""
        name = single(book, query, item.change)
    if name is None or REMOVED in name:
        return None
    grades = opened_on_site(book, out, name, course)
    return (_receipt if item.kind == mail.RECEIPT else _news)(grades, item, to)


def _title(grades: AssignmentGrades) -> str:
    return one_line(plain(grades.setup.spec.title))


def _page(grades: AssignmentGrades, path: str) -> str:
    return f"{site_address(grades.book)}/work/{quote(grades.setup.name)}/{path}"


def _receipt(grades: AssignmentGrades, item: Mail, to: Recipient) -> Letter | None:
    own = (
        (student, each)
        for student in grades.students(to.person)
        for each in (*student.attempts, student.offered)
        if each and each.id == item.attempt
    )
    if (found := next(own, None)) is None:
        return None
    student, attempt = found
    title = _title(grades)
    whose = "Your team's" if attempt.sender == student.team else "Your"
    subject = f"Receipt for {title}"
    said = f"{whose} work for {title} is handed in."
    if attempt.offered:
        subject = f"Your upload for {title} does not count yet"
        said = (
            f"{whose} upload for {title} is stored, but it does not count, since it is late and "
            "would cost points or slip days. The earlier attempt counts, unless you confirm this "
            "one on its receipt."
        )
        has_grade = last_published(grades.book, grades.number, to.person)
        if has_grade and not grades.may_hand_in(student, datetime.now(timezone.utc)):
            return None  # It can no longer be confirmed.
    elif attempt.automatic:
        said = f"{whose} draft for {title} was handed in for you, as it stood when your time ended."
    facts = [f"What: {one_line(attempt.origin)}"]
    if attempt.submitted_at:
        time = grades.policy.show(datetime.fromisoformat(attempt.submitted_at))
        facts.append(f"Time: {time}")
    if attempt.checksum:
        facts.append(f"Checksum: {one_line(attempt.checksum)}")
    place = f"The receipt shows what is in it:\n{_page(grades, f'attempts/{attempt.id}/')}"
    return Letter(subject, [said, "\n".join(facts), place])


def _news(grades: AssignmentGrades, item: Mail, to: Recipient) -> Letter | None:
    is_withdrawn = last_change(grades.book, grades.number, WITHDRAWN) > (item.change or 0)
    if is_withdrawn or not last_published(grades.book, grades.number, to.person):
        return None
    title = _title(grades)
    said = {
        mail.GRADE: f"Your grade for {title} is published",
        mail.CHANGED_GRADE: f"Your grade for {title} has changed",
        mail.REGRADE: f"Your request for a regrade of {title} is answered",
    }[item.kind]
    return Letter(said, [f"{said}. You can read it here:\n{_page(grades, 'feedback')}"])
