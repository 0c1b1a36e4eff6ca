"""Finding the released zip that is one student's."""

from pathlib import Path

from ...course import Course
from ...course.own_handouts import variant_zip
from ...course.release import DIST
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.people.students import Student
from ...gradebook.store.variants import draw_of, held_by
from ..grading.give_variants import Recipient, give_out, present_variant


def release_root(course: Course, out: Path) -> Path:
    """Return the folder that holds dist/. Nothing is written into the built-in course."""
    return out.resolve().parent if course.builtin else course.root


def has_handout(grades: AssignmentGrades, student: Student) -> bool:
    if not grades.setup.variants:
        return bool(_released(grades, 0))
    was_given = bool(held_by(grades.book, grades.setup.name, student.person))
    is_released = draw_of(grades.book, grades.setup.name) and _released(grades, 1)
    return bool(is_released and (was_given or not student.has_left))


def own_handout(grades: AssignmentGrades, student: Student) -> Path | None:
    """Find a student's handout. One who has no variant yet is given one now."""
    setup = grades.setup
    if not setup.variants:
        return _released(grades, 0)
    draw = draw_of(grades.book, setup.name)
    if not (draw and has_handout(grades, student)):
        return None
    number = present_variant(grades.book, setup.name, setup, student.person)
    if not number:
        recipient = Recipient(student.person, student.identity, student.id)
        most = min(len(setup.variants), draw.offered)
        number = give_out(grades.book, setup.name, [recipient], most)[student.person]
    return _released(grades, number)


def any_handout(grades: AssignmentGrades) -> Path | None:
    """Find a handout to learn what all are like, and give nobody a variant."""
    return _released(grades, 1 if grades.setup.variants else 0)


def _released(grades: AssignmentGrades, variant: int) -> Path | None:
    """Find a variant's zip, or with 0 the only one. It may still have a former name."""
    dist = release_root(grades.course, grades.out) / DIST
    names = (grades.setup.name, *grades.setup.former_names[::-1])
    paths = (variant_zip(dist, n, variant) if variant else dist / f"{n}.zip" for n in names)
    return next((path for path in paths if path.is_file()), None)
