"""The versions of an assignment's tests: what has changed, and how a new one takes over."""

from dataclasses import replace

from ...bundle import Bundle
from ...course import Assignment, Course
from ...engine.fingerprint import bundle_digest
from ...errors import UserError
from ...gradebook.grades.assignment_grades import (
    AssignmentGrades,
)
from ...gradebook.people.persons import update_people
from ...gradebook.store import rubrics
from ...gradebook.store.assignments import Setup, get_setup, numbers_by_name, put_setup
from ...gradebook.store.database import Book
from ...gradebook.store.states import state_of
from ...gradebook.store.stored_files import get_bundle, put_bundle
from ...intake import Download
from ...spec import Question


def grader_changed(grades: AssignmentGrades) -> bool:
    """Tell whether ltgrade itself has changed since staff last had the class graded."""
    if grades.setup.is_outside:
        return False
    return bundle_digest(get_bundle(grades.book, grades.setup.bundle)) != grades.setup.bundle


def tests_changed(grades: AssignmentGrades) -> bool:
    """Tell whether the course's tests or points now differ from those that the grades came from."""
    if grades.setup.is_outside:
        return False
    try:
        assignment = grades.course.assignment(grades.setup.name)
    except UserError:  # Grades can be exported away from their course.
        return False
    stored = get_bundle(grades.book, grades.setup.bundle)
    before = (stored.tests, stored.spec, [(q.name, q.points) for q in grades.setup.questions])
    spec = replace(assignment.spec, title=stored.spec.title)  # A title decides no grade.
    now = (assignment.tests, spec, [(q.name, q.points) for q in assignment.questions])
    return before != now


def set_up(
    book: Book,
    course: Course,
    assignment: Assignment,
    bundle: Bundle,
    download: Download,
) -> Setup:
    """Describe the assignment as it now is, with what the gradebook keeps of its past."""
    name = assignment.spec.name
    known = numbers_by_name(book)
    last = get_setup(book, name) if name in known else None
    ignored = tuple(f"Ignored: {line}" for line in download.ignored)
    return Setup(
        spec=assignment.spec,
        questions=_questions(book, assignment, last),
        bundle=bundle_digest(bundle),
        course_names=tuple(dict.fromkeys([*sorted(course.folder_names()), *known])),
        policy=last.policy if last else "",
        notices=last.notices if last and not download.kind else ignored,
        former_names=last.former_names if last else (),
        edits=last.edits if last else (),
        variants=bundle.variants,
    )


def _questions(book: Book, assignment: Assignment, last: Setup | None) -> tuple[Question, ...]:
    """Return the manifest's questions. A rubric that is in use stays as it was seeded."""
    used = rubrics.in_use(book, numbers_by_name(book)[last.name]) if last else set()
    kept = {q.name: q.rubric for q in (last.questions if last else ()) if q.name in used}
    return tuple(replace(q, rubric=kept.get(q.name, q.rubric)) for q in assignment.questions)


def gate_changed_tests(book: Book, assignment: Assignment, bundle: Bundle) -> None:
    """Refuse tests that the model answer fails, before they take over an assignment of the site."""
    name = assignment.spec.name
    if not ((number := numbers_by_name(book).get(name)) and state_of(book, number)):
        return
    stored = get_bundle(book, get_setup(book, name).bundle)
    if _deciding(stored) != _deciding(bundle):
        from ...course.gate.verify import model_defects, refuse_defects

        refuse_defects(name, model_defects(assignment, bundle))


def _deciding(bundle: Bundle) -> object:
    model = bundle.model and bundle.model.files
    return bundle.spec, bundle.tests, bundle.key, model, bundle.variants


def store_tests(book: Book, setup: Setup, bundle: Bundle) -> int:
    """Store the tests, and return the assignment's number.

    New tests take over only with their first result, so tests that cannot run cost nothing.
    """
    put_bundle(book, setup.bundle, bundle)
    number = numbers_by_name(book).get(setup.name)
    if number is None:
        number = put_setup(book, setup)
        update_people(book)  # The course's roster is this assignment's too.
    elif get_setup(book, setup.name).bundle == setup.bundle:
        put_setup(book, setup)
    return number
