"""Comparing one assignment's class with itself, with the model answers and with earlier terms."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ....course import Assignment
from ....errors import UserError
from ....files import Files, digests
from ....gradebook.grades.assignment_grades import AssignmentGrades
from ....gradebook.people.students import Student, read_students
from ....gradebook.store.assignments import Setup, get_setup, numbers_by_name
from ....gradebook.store.attempts import Attempt
from ....gradebook.store.database import lock, now
from ....gradebook.store.past_models import past_models
from ....text import count
from .earlier import EarlierTerm, given_term, kept_terms, private_copy
from .findings import Summary, store
from .fingerprints import every_run, fingerprints
from .handout import Handout
from .models import Models
from .pairs import Pair, counting, find_pairs, write_pairs
from .search import Search
from .works import HandedIn, by_attempt, read_work

_SOLUTION = re.compile(rb"^[# \t]*### BEGIN SOLUTION.*?### END SOLUTION", re.DOTALL | re.MULTILINE)
_NO_ASSIGNMENT = (
    "The course's own copy of this assignment cannot be read, so its alternative answers and its "
    "model answers to the written questions were left out."
)
_NO_HANDOUT = "Without its handout, code was compared only in pairs, and wording not at all."


@dataclass(frozen=True)
class Outcome:
    summary: Summary
    pairs: list[Pair]

    def __str__(self) -> str:
        findings = count(len(self.summary.findings), "finding")
        return f"Listed {findings} and {count(len(self.pairs), 'pair')}."


def write_similar(
    grades: AssignmentGrades,
    progress: Callable[[int, int], None] = lambda done, total: None,
    earlier: Sequence[Path] = (),
) -> Outcome:
    """Compare the attempts that count, and write what was found. A team's work takes part once.

    `earlier` has the gradebooks of earlier terms, besides those that the site keeps.
    """
    grades.setup.refuse_outside("has no work to compare")
    given = (given_term(path, grades.out) for path in earlier)
    terms = {term.path.resolve(): term for term in (*kept_terms(grades.out), *given)}
    assignment = _assignment(grades)
    handout = read_handout(grades, assignment)
    models = _models(grades, assignment, handout)
    notices = [] if assignment else [_NO_ASSIGNMENT]
    old: list[HandedIn] = []
    for term in terms.values():
        found = list(_earlier_works(term, grades.setup, handout, models))
        notices.append(_describe_term(term, found))
        old += found

    runs = every_run(handout.blocks)
    attempts = by_attempt(grades.students(), lambda student: counting(grades, student))
    prints = {}
    for done, (attempt, students) in enumerate(attempts, 1):
        work, code = read_work(grades.book, attempt, students, handout, grades.setup.questions)
        prints[work] = fingerprints(handout.without_parameters(code), runs)
        if done % 50 == 0:
            progress(done, len(attempts))

    works = [*old, *prints]
    if not handout.is_known:  # What everyone was given would pass for a copy.
        works = [replace(work, code={}, prose={}) for work in works]
        notices.append(_NO_HANDOUT)
    search = Search(works, models)
    findings = search.findings(set(digests(assignment.tests if assignment else {}).values()))
    summary = Summary(now(), tuple(findings), tuple(notices))
    pairs = find_pairs(prints, findings)
    with lock(grades.out, f"similar-{grades.setup.name}"):  # The three files belong together.
        store(grades.folder, summary, search.comparisons())
        write_pairs(grades.folder, pairs)
    return Outcome(summary, pairs)


def _assignment(grades: AssignmentGrades) -> Assignment | None:
    try:
        return grades.course.assignment(grades.setup.name)
    except UserError:
        return None


def read_handout(grades: AssignmentGrades, assignment: Assignment | None = None) -> Handout:
    """Gather the handout as the course has it now, and as it was at each grading."""
    assignment = assignment or _assignment(grades)
    stubs = [assignment.stub.files] if assignment else []
    names = (grades.setup.name, *grades.setup.former_names)
    for spec, model in past_models(grades.book, set(grades.setup.items)):
        if spec.name in names and all(path.endswith(".py") for path in model):
            stubs.append(_without_solutions(model))
    return Handout(grades.setup.spec, stubs)


def _without_solutions(model: Files) -> Files:
    return {path: _SOLUTION.sub(b"", script) for path, script in model.items()}


def _models(grades: AssignmentGrades, assignment: Assignment | None, handout: Handout) -> Models:
    models = Models(handout, (question.name for question in grades.setup.questions))
    if assignment and not grades.course.builtin:
        models.add_assignment(assignment, "the course's")
    models.add_built_in()
    for spec, files in past_models(grades.book, set(grades.setup.items)):
        models.add_past(files, f"a model answer with which {spec.name} was graded")
    return models


def _earlier_works(
    term: EarlierTerm, setup: Setup, handout: Handout, models: Models
) -> Iterator[HandedIn]:
    """Read each assignment of a term that has any of our items, and add its model to `models`."""
    with private_copy(term) as book:
        for _, files in past_models(book, set(setup.items)):
            models.add_past(files, f"the model answer of {term.name}")
        for name, number in numbers_by_name(book).items():
            theirs = get_setup(book, name)
            if theirs.items.keys().isdisjoint(setup.items):
                continue
            questions = [each for each in theirs.questions if setup.question(each.name)]
            label = f"{name} of {term.name}"
            for attempt, students in by_attempt(read_students(book, number), _last_attempt):
                yield read_work(book, attempt, students, handout, questions, label)[0]


def _last_attempt(student: Student) -> Attempt:
    """Which one counted depends on that term's policy, which its gradebook may not hold."""
    readable = [attempt for attempt in student.attempts if not attempt.status]
    return (readable or student.attempts)[-1]


def _describe_term(term: EarlierTerm, works: Sequence[HandedIn]) -> str:
    if not works:
        return (
            f"Nothing was compared with {term.name}: it has no work on an exercise or a question "
            "of the same name as one here."
        )
    return f"Compared with {count(len(works), 'submission')} of {term.name}."
