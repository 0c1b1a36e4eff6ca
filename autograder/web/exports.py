"""The instructor's exports: making one, the page that tells of it, and its files."""

import json
import os
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from flask import Blueprint, abort, request, send_from_directory

from ..errors import UserError, site_wording
from ..workflows.grading.export import GRADE_TARGETS, SHEET_TARGETS, ExportRequest, HeldBack
from ..workflows.site.job_runner import SUBMISSIONS
from ..workflows.site.queueing import queue_packing
from .pages import Page, go_to, render, save_upload, typed
from .scratch import kept_folder, new_folder
from .site import book, grades_of, site

routes = Blueprint("exports", __name__, url_prefix="/course")

_EXPORTS = "exports"
_OUTCOME = "outcome.json"
_FILES = "files"


@dataclass(frozen=True)
class _Outcome:
    """What an export wrote and said."""

    name: str  # of the assignment, or "" for the whole term
    files: list[str]
    said: list[str]
    problem: str
    is_held: bool  # whether the problem is that some grades are unsettled


def export(name: str) -> Page:
    """Do what an export's form asks, for one assignment or, with no name, for the term."""
    target = typed("target")
    if target not in GRADE_TARGETS:
        abort(400)
    if target == "submissions":  # It can take minutes.
        queue_packing(book(), name)
        return "The files are being packed. The zip will stand under Activity."
    folder = new_folder(_EXPORTS)  # So a download is never an earlier export's.
    (folder / _FILES).mkdir()
    sheet = save_upload("sheet", folder / "sheet") if target in SHEET_TARGETS else None
    if not sheet and target in ("moodle", "brightspace"):
        raise UserError(f"{target.title()} takes back only its own sheet. Choose that file too.")
    outcome = _run(GRADE_TARGETS[target], name, folder, sheet)
    (folder / _OUTCOME).write_text(json.dumps(asdict(outcome)), encoding="utf-8")
    return go_to("exports.outcome", folder=folder.name)


def _run(
    write: Callable[[ExportRequest], None], name: str, folder: Path, sheet: Path | None
) -> _Outcome:
    said = list[str]()
    asked = ExportRequest(
        name=name,
        out=site().out,
        course=site().course.root,
        tell=said.append,
        output=folder / _FILES,
        sheet=sheet,
        column=(typed("column") if sheet else "") or None,
        partial="partial" in request.form,
    )
    problem = ""
    is_held = False
    try:
        write(asked)
    except UserError as error:  # After a grader fault, the file is written all the same.
        problem = _without_folders(site_wording(error), folder)
        is_held = isinstance(error, HeldBack)
    if not (files := sorted(path.name for path in (folder / _FILES).iterdir())):
        raise UserError(problem)
    return _Outcome(
        name=name,
        files=files,
        said=[_without_folders(line, folder) for line in said],
        problem=problem,
        is_held=is_held,
    )


def _without_folders(text: str, folder: Path) -> str:
    for part in ("sheet", _FILES):
        text = text.replace(f"{folder / part}{os.sep}", "")
    return text


def _kept(token: str) -> Path:
    return kept_folder(_EXPORTS, token, _OUTCOME, "That export is no longer kept. Make it again.")


@routes.get("/exports/<folder>/")
def outcome(folder: str) -> Page:
    found = _Outcome(**json.loads((_kept(folder) / _OUTCOME).read_text(encoding="utf-8")))
    about = {"name": found.name} if found.name else {}
    title = grades_of(found.name).setup.spec.title if found.name else "The term"
    return render("course/export.html", found=found, folder=folder, title=title, **about)


@routes.get("/exports/<folder>/<file>")
def exported(folder: str, file: str) -> Page:
    return send_from_directory(_kept(folder) / _FILES, file, as_attachment=True)


@routes.get(f"/<name>/{SUBMISSIONS}")
def submissions(name: str) -> Page:
    return send_from_directory(grades_of(name).folder.resolve(), SUBMISSIONS, as_attachment=True)
