"""Turning a group of wrong answers into a named mistake in the course's mistakes.py."""

import ast
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ...course import Assignment
from ...course.source import read_text
from ...course.staff_answers import MISTAKES, read_staff_answers
from ...engine.confinement.isolation import Isolation
from ...engine.source.names import names_of
from ...engine.workers.worker import Worker
from ...errors import UserError
from ...files import write_file
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.store.changes import SITE, record
from ...gradebook.store.database import lock
from ...gradebook.store.entries import Note
from ...gradebook.store.stored_files import get_work
from ...reading.code_blocks import Block, definition
from ...text import printable
from ..grading.stored_variants import as_given_out
from .wrong_answers import WrongAnswer, WrongGroup, graded_code

_TRIES = 3


def name_mistake(
    grades: AssignmentGrades, group: WrongGroup, label: str, sentence: str, isolation: Isolation
) -> None:
    """Add one of the group's answers to mistakes.py, once it is shown to diagnose its original.

    The code is written without its comments and its docstring, where a name might stand.
    """
    if grades.course.builtin:
        raise UserError("This is the built-in course, to which no mistake can be added.")
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", label):
        raise UserError("Write the name in small letters and single underscores, as in one_sided.")
    if not (sentence := " ".join(printable(sentence).split())):
        raise UserError("Write the sentence that a student with this mistake should read.")
    with lock(grades.out, "mistakes"):
        assignment = as_given_out(grades.book, grades.course.assignment(grades.setup.name))
        if any(
            (each.exercise, each.name) == (group.exercise, label) for each in assignment.mistakes
        ):
            raise UserError(f"{group.exercise} has a mistake called {label}. Choose another name.")
        path = assignment.folder / MISTAKES
        before = read_text(path).rstrip() + "\n\n\n" if path.exists() else ""
        for answer in group.answers[:_TRIES]:
            code = _standing_alone(
                graded_code(grades, answer), assignment, group.exercise, label, sentence
            )
            if code and _diagnoses(grades, assignment, before + code, answer, label, isolation):
                write_file(path, f"{before}{code}\n".encode())
                note = f"named the mistake {group.exercise}__{label}"
                record(grades.book, grades.number, [Note(text=note)], SITE)
                return
    raise UserError(
        "A copy of these answers does not behave like them, or another named mistake does too. "
        f"Nothing was changed. Add the mistake to {MISTAKES} by hand."
    )


def _standing_alone(
    code: list[Block], assignment: Assignment, exercise: str, label: str, sentence: str
) -> str:
    """Rewrite an answer as `<exercise>__<label>`, with the imports and helpers that it names.

    Its parameters come from the model answer, so that it is the same mistake in every variant.
    """
    own = definition(code, exercise)
    statements = {block: _parsed(block) for block in code}
    if own is None or not statements[own]:
        return ""
    node = statements.pop(own)[0]
    others = [each for body in statements.values() for each in body]
    parameters = {name for values in assignment.variants for name in values}
    needed = _needed_by(node, [each for each in others if not _sets(each, parameters)], exercise)
    read = {name for each in (node, *needed) for name in names_of(ast.unparse(each), each).reads}
    name = f"{exercise}__{label}"
    above: list[ast.stmt] = []
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        body = node.body[1:] if ast.get_docstring(node) is not None else node.body
    else:  # The mistake of a variable is a function that returns its value.
        body = [node, ast.Return(ast.Name(exercise))]
        node = ast.parse(f"def {name}(): pass").body[0]
    assert isinstance(node, ast.FunctionDef | ast.ClassDef)
    if isinstance(node, ast.ClassDef):  # Its methods could not see what is nested in it.
        above = [each for each in needed if isinstance(each, ast.Import)]
        needed = []
    if used := sorted(read & parameters):
        home = next(s for s in assignment.scripts if exercise in s.exercises)
        above += ast.parse(f"from {home.stem} import {', '.join(used)}").body
    node.name = name
    node.body = [ast.Expr(ast.Constant(sentence)), *needed, *body]
    for each in ast.walk(node):  # A hint could name what is now imported further in.
        if isinstance(each, ast.arg):
            each.annotation = None
        elif isinstance(each, ast.FunctionDef):
            each.returns = None
    return "\n\n\n".join(map(ast.unparse, [*above, node]))


def _sets(node: ast.stmt, parameters: set[str]) -> bool:
    bound = set(names_of(ast.unparse(node), node).binds)
    return bool(bound) and bound <= parameters


def _parsed(block: Block) -> list[ast.stmt]:
    with suppress(SyntaxError, ValueError, RecursionError):
        return ast.parse(block.text).body
    return []


def _needed_by(node: ast.stmt, others: list[ast.stmt], exercise: str) -> list[ast.stmt]:
    """Choose the statements that bind a global that `node` reads, directly or through them."""
    names = {each: names_of(ast.unparse(each), each) for each in (node, *others)}
    needed = [node]
    for statement in needed:
        wanted = set(names[statement].reads) - {exercise}
        needed += [each for each in others if each not in needed and wanted & {*names[each].binds}]
    return [each for each in others if each in needed]


def _diagnoses(
    grades: AssignmentGrades,
    assignment: Assignment,
    text: str,
    answer: WrongAnswer,
    label: str,
    isolation: Isolation,
) -> bool:
    """Grade the student's own answer with `text` as mistakes.py, and see what it is told."""
    assert answer.row.attempt
    with TemporaryDirectory() as folder:
        write_file(path := Path(folder, MISTAKES), text.encode())
        names = [exercise.name for exercise in assignment.spec.exercises]
        mistakes = read_staff_answers(path, names, assignment.model.files)
    mistakes = (*assignment.taken.mistakes, *mistakes)
    bundle = replace(assignment, mistakes=mistakes).bundle(grades.course.secret(grades.out))
    work = get_work(grades.book, answer.row.attempt.work)
    work = replace(work, exercises=(answer.result.name,), variant=answer.row.variant)
    with Worker(bundle, isolation) as worker:
        return any(each.mistake == label for each in worker.grade(work).result.exercises)
