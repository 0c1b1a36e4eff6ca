"""Stand in for `nbgrader autograde`: our engine grades, and nbgrader's gradebook gets the marks."""

import logging
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timezone
from pathlib import Path
from textwrap import indent
from typing import Any

import nbformat
from nbformat import NotebookNode, v4
from nbgrader import preprocessors, utils
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.apps import NbGrader
from nbgrader.coursedir import CourseDirectory

from ...course import Assignment, Course
from ...course.handout.contents import cells
from ...engine.workers.pool import grade_all
from ...errors import UserError
from ...files import Files, write_file
from ...intake import Submission, open_download
from ...intake.listing import decode_name
from ...rendering.as_text import explain_exercise
from ...result import Result, Status
from ...text import decode_code
from ..export_common import notebook_bytes
from .export import answer_id
from .runtime import cell_output

# nbgrader warns of each hidden part that it puts back, for each student.
_QUIET = logging.Logger(__name__, logging.CRITICAL)
_SANITISERS = ("ClearOutput", "DeduplicateIds", "OverwriteCells", "CheckCellMetadata")


@dataclass(frozen=True)
class _Target:
    """One notebook of an nbgrader course's assignment, as that course's settings describe it.

    `answers` lists the exercises of each of its solution cells.
    """

    name: str
    notebook: str
    answers: list[tuple[str, ...]]
    config: Any
    folders: Any

    def folder(self, step: str, student: str = ".") -> Path:
        directory = getattr(self.folders, f"{step}_directory")
        return Path(self.folders.format_path(directory, student, self.name))

    def apply(self, step: str, notebook: NotebookNode, student: str) -> None:
        """Run one of nbgrader's own preprocessors."""
        facts = {"notebook": self.notebook, "assignment": self.name, "student": student}
        resources = {"nbgrader": {**facts, "db_url": self.folders.db_url}}
        getattr(preprocessors, step)(config=self.config, log=_QUIET).preprocess(notebook, resources)


def autograde(
    course: Course,
    assignment: Assignment,
    secret: bytes,
    root: Path,
    level: str | None,
    jobs: int | None,
    tell: Callable[[str], None],
) -> Iterator[tuple[str, Result]]:
    """Grade and record each submission, and yield the student with the staff's view.

    `tell` is given a line for each thing in submitted/ that is passed over.
    """
    targets = _open(root, assignment)
    target = targets[0]
    submitted = Path(target.folders.root, target.folders.submitted_directory)
    isolation = course.isolation(level, Path(target.folders.root))
    with (
        Gradebook(target.folders.db_url, target.folders.course_id) as book,
        open_download(submitted, target.name) as download,
    ):
        _require_same_points(book, assignment)
        found = _under_folder_names(download.submissions, submitted)
        # A download of a single other assignment is taken for this one under another name.
        ours = [s for s in found if target.folder("submitted", s.student).is_dir()]
        if not ours:
            raise UserError(f"{submitted} has no <student>/{target.name}/. Run `nbgrader collect`.")
        for student in sorted({s.student for s in found} - {s.student for s in ours}):
            tell(f"Not graded: {student}, whose work is not in {student}/{target.name}/.")
        for line in download.ignored:
            if not line.startswith("*/"):  # Other assignments are expected there.
                tell(f"Ignored {line}.")
        loaded = (
            (submission, submission.load(questions=assignment.questions)) for submission in ours
        )
        works = (
            ((submission, work.files), replace(work, draws=True)) for submission, work in loaded
        )
        runs = grade_all(assignment.bundle(secret), works, isolation=isolation, jobs=jobs)
        for (submission, files), run in runs:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # SQLAlchemy's and nbformat's, at nbgrader's ways
                for each in targets:
                    _record(book, each, submission, files, run.result.for_student())
            yield submission.student, run.result


def _under_folder_names(submissions: list[Submission], submitted: Path) -> list[Submission]:
    """Spell each id as its folder does, as nbgrader would. A download recomposes accents."""
    folders: dict[str, str] = {}
    for path in sorted(submitted.iterdir()):
        student = decode_name(os.fsencode(path.name))
        if folders.setdefault(student, path.name) != path.name:
            raise UserError(
                f"{submitted} has two folders named {student}, whose accents are encoded "
                "differently. Keep the one that counts, or rename one."
            )
    return [replace(s, student=folders.get(s.student, s.student)) for s in submissions]


def _open(root: Path, assignment: Assignment) -> list[_Target]:
    if not root.is_dir():
        raise UserError(f"{root} is not a folder. Name the nbgrader course with --output.")
    with utils.chdir(str(root)):
        app = NbGrader()
        app.load_config_file()
        folders = CourseDirectory(config=app.config)
        folders.root = str(Path(folders.root).resolve())
    name = assignment.spec.name
    targets = []
    for script in assignment.scripts:
        answers = [cell.exercises for cell in cells(assignment, script) if cell.exercises]
        targets.append(
            _Target(
                name=name, notebook=script.stem, answers=answers, config=app.config, folders=folders
            )
        )
    if not all((each.folder("release") / f"{each.notebook}.ipynb").exists() for each in targets):
        raise UserError(
            f"The nbgrader course in {root} has not released {name}. "
            f"Export it with `--to nbgrader`, and run `nbgrader generate_assignment {name}` there."
        )
    return targets


def _require_same_points(book: Any, assignment: Assignment) -> None:
    """Refuse a gradebook whose points differ from ours.

    nbgrader's API accepts any score, even one above the cell's points.
    """
    name = assignment.spec.name
    theirs = {}
    with suppress(MissingEntry):
        notebooks = book.find_assignment(name).notebooks
        theirs = {cell.name: cell.max_score for each in notebooks for cell in each.grade_cells}
    if any(theirs.get(e.name) != e.points for e in assignment.spec.exercises):
        raise UserError(
            f"nbgrader's gradebook has other exercises or points for {name} than this course. "
            f"Export it with `--to nbgrader`, and run `nbgrader generate_assignment {name} -f`."
        )


def _record(
    book: Any,
    target: _Target,
    submission: Submission,
    files: Files,
    view: Result,
) -> None:
    """Write one notebook of a submission into nbgrader's gradebook.

    Only automatic scores and comments are written, so the manual ones stay, and win.
    """
    name = target.name
    student = submission.student
    when = submission.submitted_at
    if when and when.tzinfo:
        when = when.astimezone(timezone.utc).replace(tzinfo=None)
    book.update_or_create_student(student)
    book.update_or_create_submission(name, student, **({"timestamp": when} if when else {}))
    notebook, own = _notebook(target, student, files, _graded_file(target, view))
    graded = {c.metadata["nbgrader"]["grade_id"]: c for c in notebook.cells if utils.is_grade(c)}
    fault = view.status is Status.GRADER_FAULT
    scores = {e.name: None if fault else e.score for e in view.exercises}
    for grade in book.find_submission_notebook(target.notebook, name, student).grades:
        if grade.name not in scores and own and grade.name in graded:
            scores[grade.name] = utils.determine_grade(graded[grade.name])[0]  # 0 if unanswered
        grade.auto_score = scores.get(grade.name)
        # Work that could not be run has a 0 that nobody has confirmed.
        unsettled = grade.auto_score is None or view.status is not Status.GRADED
        grade.needs_manual_grade = unsettled and grade.manual_score is None
    texts = {e.name: view.reason if fault else explain_exercise(view, e) for e in view.exercises}
    for exercises in target.answers:
        comment = book.find_comment(answer_id(exercises[0]), target.notebook, name, student)
        # Comments are Markdown. As a code block, a student's text stays text.
        block = indent("\n\n".join(texts[each] for each in exercises), "    ")
        comment.auto_comment = f"Autograder:\n\n{block}"
    book.db.commit()
    target.apply("AssignLatePenalties", notebook, student)
    if not fault:
        folder = target.folder("autograded", student)
        _save(folder / f"{target.notebook}.ipynb", notebook, graded, view)
        if when:
            write_file(folder / "timestamp.txt", f"{when:%Y-%m-%d %H:%M:%S.%f} UTC".encode())


def _graded_file(target: _Target, view: Result) -> str:
    """Return the file that was graded for this notebook. A result may name several together."""
    usual = f"{target.notebook}.ipynb"
    return usual if not target.answers or usual in view.file.split(", ") else view.file


def _notebook(
    target: _Target, student: str, files: Files, graded: str
) -> tuple[NotebookNode, bool]:
    """Return the formgrader's notebook, and whether it is sure to hold the written answers.

    It always shows the code in the file `graded`, which need not be the assignment's notebook.
    """

    def clean(data: bytes) -> NotebookNode:
        notebook: NotebookNode = nbformat.reads(decode_code(data), as_version=4)
        for step in _SANITISERS:
            target.apply(step, notebook, student)
        return notebook

    usual = f"{target.notebook}.ipynb"
    shown = graded if graded.endswith(".ipynb") else usual
    try:
        notebook = clean(files[shown])
        own = True
    except Exception:  # a missing or mangled notebook fails in a great many ways
        notebook = clean((target.folder("release") / usual).read_bytes())
        own = False
    if graded in files and (graded != usual or not own):
        top = [v4.new_raw_cell(f"The autograder graded {graded}.")]
        if graded != shown or not own:
            top.append(v4.new_code_cell(decode_code(files[graded])))
        notebook.cells[:0] = top
    return notebook, own and graded == usual


def _save(path: Path, notebook: NotebookNode, tests: dict[str, Any], view: Result) -> None:
    """Save the notebook with its marks, for the formgrader and `generate_feedback` to read."""
    for exercise in view.exercises:
        if exercise.name in tests:
            shown = cell_output(view, exercise)
            tests[exercise.name].outputs = [v4.new_output("execute_result", shown)]
    write_file(path, notebook_bytes(notebook))
