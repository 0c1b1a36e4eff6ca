"""The made-up class as the site finds it in mid-term: marks to give, and a request to answer."""

from collections.abc import Iterator
from pathlib import Path

from ..course import Course
from ..gradebook.grades.assignment_grades import open_grades
from ..gradebook.grades.unsettled import NO_ANSWER
from ..gradebook.people.class_list import find_member, members
from ..gradebook.store.changes import SITE
from ..gradebook.store.database import Book, acting_as
from ..workflows.grading.similar import write_similar
from ..workflows.marking import marks, regrades, settle
from ..workflows.site import invite, publish
from ..workflows.site.queueing import queue_opening

_MARKER = "Tam Reed"
_STUDENT = "kai"
_QUESTION = "hoeffding_proof"
_ONE_TAIL = "markov,product,lemma,optimise"
_REASON = "I bounded the upper tail, and the lower one is the same by symmetry. Is that not enough?"


def set_scene(book: Book, out: Path, course: Course, graded: str, following: str) -> Iterator[str]:
    """Publish one assignment and open the next, the first time. Yield two people's links."""
    grades = open_grades(book, out, graded, course)
    if not grades.state:
        with acting_as(_MARKER):
            given = [marks.mark(grades, who, _QUESTION, _ONE_TAIL, "") for who in (_STUDENT, "ivo")]
            marks.enter(grades, given, SITE)
            marked = [grades.find(each.student.id) for each in given]
            marks.enter(grades, settle.settling(grades, NO_ANSWER, marked), SITE)
        publish.publish(grades, SITE)
        with acting_as(_STUDENT):
            regrades.ask(grades, grades.find(_STUDENT), _QUESTION, _REASON)
        write_similar(grades)
        queue_opening(book, out, course, following)
    (student,) = invite.invite_students(book, [find_member(members(book), _STUDENT)])
    (marker,) = invite.invite_staff(book, _MARKER, instructor=False)
    for role, (_, name, _, link) in (("student", student), ("marker", marker)):
        yield f"This link signs you in as the {role} {name}:\n  {link}"
