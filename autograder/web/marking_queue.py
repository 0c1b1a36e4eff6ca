"""The answers that wait for the marker who is signed in, within the sections of their queue."""

from flask import g

from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.to_mark import MARKED
from ..gradebook.people.sections import marked_in
from ..gradebook.store import marking
from ..gradebook.store.marking import ToMark
from ..spec import Question
from ..workflows.marking import to_read
from ..workflows.site.sections import markers_by_section
from .sections import queue_limit
from .site import book


def _queued(grades: AssignmentGrades) -> set[int] | None:
    """List the people whose work is in the marker's queue, or return None for everyone."""
    limit = queue_limit()
    if limit.sections is None:
        return None
    known: dict[int, set[int]] = g.setdefault("queued", {})
    if grades.number not in known:
        marked = marked_in(book(), grades.number, limit.by_section, markers_by_section(book()))
        known[grades.number] = {person for section in limit.sections for person in marked[section]}
    return known[grades.number]


def is_queued(grades: AssignmentGrades, person: int) -> bool:
    people = _queued(grades)
    return people is None or person in people


def answers_to(grades: AssignmentGrades, question: str) -> list[ToMark]:
    answers = to_read.answers_to(grades, question)
    return [each for each in answers if is_queued(grades, each.person)]


def count_marked(grades: AssignmentGrades) -> dict[Question, tuple[int, int]]:
    """Count, for each question, the answers in the queue that are marked, and all of them."""
    if _queued(grades) is None:
        return to_read.count_marked(grades)
    answers = {question: answers_to(grades, question.name) for question in grades.setup.questions}
    return {
        question: (sum(each.state == MARKED for each in own), len(own))
        for question, own in answers.items()
    }


def _round_from(grades: AssignmentGrades, question: str, key: str) -> list[ToMark]:
    others = (each for each in answers_to(grades, question) if each.key != key)
    return sorted(others, key=lambda each: (each.key < key, each.key))


def next_to_mark(grades: AssignmentGrades, question: str, after: str) -> list[ToMark]:
    if _queued(grades) is None:
        return to_read.next_to_mark(grades, question, after)
    return [each for each in _round_from(grades, question, after) if each.state != MARKED]


def neighbours(grades: AssignmentGrades, question: str, key: str) -> tuple[str, str]:
    """Return the keys of the queue's answers before and after one."""
    if _queued(grades) is None:
        return marking.neighbours(book(), grades.number, question, key)
    keys = [each.key for each in _round_from(grades, question, key)] or [key]
    return keys[-1], keys[0]
