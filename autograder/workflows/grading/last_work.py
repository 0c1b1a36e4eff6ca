"""Which of a student's attempts their new work builds on."""

from ...bundle import Bundle
from ...engine.imported.outline import outline_of
from ...files import digests
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.scoring import UNKNOWN, ScoredAttempt, latest
from ...gradebook.store.assignments import Setup
from ...gradebook.store.attempts import Attempt
from ...gradebook.store.database import Book
from ...gradebook.store.stored_files import for_reader, get_bundle, get_code
from ...reading import reader
from ...reading.records import Handout, Inspection
from ...result import Status

KEPT_CODE = "This upload had no new code, so that of your last attempt stays."
_AT_ONCE = 25


def handout_of(book: Book, setup: Setup, bundle: Bundle | None = None) -> Handout:
    """Describe an assignment to the reader. A `bundle` that is not given is the stored one."""
    notebooks = []
    modules = {}
    if setup.spec.notebook_exercises or any(each.place for each in setup.questions):
        bundle = bundle or get_bundle(book, setup.bundle)
        notebooks = outline_of(bundle, hidden=False)["notebooks"]
        modules = {path: data for path, data in bundle.handed_out.items() if path.endswith(".py")}
    return Handout(
        spec=setup.spec,
        questions=list(setup.questions),
        former_names=list(setup.former_names),
        notebooks=notebooks,
        modules=list(digests(modules).values()),
    )


def inspection_of(book: Book, work: str, handout: Handout) -> Inspection:
    """Have the reader look at stored code. What it cannot get through is left to the grader."""
    try:
        return _inspected(book, [work], handout)[work]
    except reader.Unread:
        return Inspection(attempted=list(get_code(book, work).files))


def inspections_of(book: Book, works: list[str], handout: Handout) -> dict[str, Inspection]:
    """Do the same for many works. Starting the reader's child costs more than a look at one."""
    found: dict[str, Inspection] = {}
    for start in range(0, len(works), _AT_ONCE):
        some = works[start : start + _AT_ONCE]
        try:
            found |= _inspected(book, some, handout)
        except reader.Unread:
            found |= {work: inspection_of(book, work, handout) for work in some}
    return found


def _inspected(book: Book, works: list[str], handout: Handout) -> dict[str, Inspection]:
    codes = (get_code(book, work) for work in works)
    sent = [(for_reader(book, code.files), code.main) for code in codes]
    return dict(zip(works, reader.found_inspections(sent, handout), strict=True))


def last_work(
    grades: AssignmentGrades, scored: list[ScoredAttempt], for_its_code: bool
) -> Attempt | None:
    """Return the last attempt that is work for this assignment, or failing that has an answer.

    A download that is not graded yet may hold anything, so its code is looked at before it is kept.
    """
    scored = list(scored)
    last = latest(scored)
    while for_its_code and scored[1:] and _will_be_unreadable(grades, last):
        scored.remove(last)
        last = latest(scored)
    return last.attempt


def has_usable_code(grades: AssignmentGrades, scored: list[ScoredAttempt], last: Attempt) -> bool:
    """Tell whether the code of `last` can be graded, as far as is known."""
    status = next(each for each in scored if each.id == last.id).result.status
    return bool(grades.setup.spec.exercises) and status in (Status.GRADED, *UNKNOWN)


def _will_be_unreadable(grades: AssignmentGrades, scored: ScoredAttempt) -> bool:
    attempt = scored.attempt
    if attempt is None or attempt.uploaded or scored.result.status not in UNKNOWN:
        return False
    if not get_code(grades.book, attempt.work).files:
        return False
    handout = handout_of(grades.book, grades.setup)
    return bool(inspection_of(grades.book, attempt.work, handout).status)
