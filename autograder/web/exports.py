"""The instructor's exports: making one, the page that tells of it, and its files."""

import io
import json
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, g, request, send_file, send_from_directory

from ..errors import UserError, site_wording
from ..gradebook.store.assignments import outside_names
from ..reports.tables import csv_line
from ..reports.term_page import total_lines
from ..workflows.grading.export import GRADE_TARGETS, SHEET_TARGETS, ExportRequest, HeldBack
from ..workflows.grading.term import totals_on_site
from ..workflows.grading.term_export import export_term
from ..workflows.site.job_runner import SUBMISSIONS
from ..workflows.site.queueing import queue_packing
from .form_files import save_upload, without_folder
from .pages import Page, act, go_to, render, typed
from .scratch import kept_folder, new_folder
from .site import book, grades_of, site

routes = Blueprint("exports", __name__, url_prefix="/course")

_EXPORTS = "exports"
_OUTCOME = "outcome.json"
_FILES = "files"
_SHEET = "sheet"
_COLUMN_OF = "column-"


@dataclass(frozen=True)
class _Outcome:
    """What an export wrote and said."""

    name: str  # of the assignment, or "" for the whole term
    said: list[str]
    problem: str
    held: list[str]  # the assignments that have unsettled grades which were left out
    # For the whole term: what was asked and what came of it, so that columns can be chosen.
    target: str = ""
    is_partial: bool = False
    term: dict[str, Any] = field(default_factory=dict)


def export(name: str) -> Page:
    """Do what the form of one assignment's export asks."""
    target = typed("target")
    if target not in GRADE_TARGETS:
        abort(400)
    if target == "submissions":  # It can take minutes.
        queue_packing(book(), name)
        return "The files are being packed. The zip will stand under Activity."
    folder = new_folder(_EXPORTS)  # So a download is never an earlier export's.
    sheet = save_upload("sheet", folder / _SHEET) if target in SHEET_TARGETS else None
    if not sheet and target in ("moodle", "brightspace"):
        raise UserError(f"{target.title()} takes back only its own sheet. Choose that file too.")
    said = list[str]()
    problem = ""
    held = []
    try:
        GRADE_TARGETS[target](_request(name, folder, sheet, said))
    except UserError as error:  # After a grader fault, the file is written all the same.
        problem = _without_folders(site_wording(error), folder)
        held = [name] if isinstance(error, HeldBack) else []
    if not _files(folder):
        raise UserError(problem)
    return _show(folder, _Outcome(name=name, said=said, problem=problem, held=held))


def export_the_term() -> Page:
    """Do what the form on the term's page asks."""
    folder = new_folder(_EXPORTS)
    if (sheet := save_upload("sheet", folder / _SHEET)) is None:
        raise UserError("Choose the file that you exported from the LMS's gradebook.")
    return _fill(folder, sheet, chosen={})


def _choose_columns(earlier: Path) -> Page:
    folder = new_folder(_EXPORTS)
    sheet = next(Path(shutil.copytree(earlier / _SHEET, folder / _SHEET)).iterdir())
    fields = (key for key in request.form if key.startswith(_COLUMN_OF) and typed(key))
    return _fill(folder, sheet, {key.removeprefix(_COLUMN_OF): typed(key) for key in fields})


def _fill(folder: Path, sheet: Path, chosen: dict[str, str]) -> Page:
    if (target := typed("target")) not in SHEET_TARGETS:
        abort(400)
    said = list[str]()
    asked = _request("", folder, sheet, said)
    try:
        done = export_term(asked, target, sheet, chosen)
    except UserError as error:
        raise UserError(_without_folders(site_wording(error), folder)) from None
    outcome = _Outcome(
        name="",
        said=said,
        problem="\n".join(done.problems),
        held=list(done.held),
        target=target,
        is_partial=asked.partial,
        term=asdict(done) | {"chosen": chosen},
    )
    return _show(folder, outcome)


def _request(name: str, folder: Path, sheet: Path | None, said: list[str]) -> ExportRequest:
    (folder / _FILES).mkdir()
    return ExportRequest(
        name=name,
        out=site().out,
        course=site().course.root,
        tell=lambda line: said.append(_without_folders(line, folder)),
        output=folder / _FILES,
        sheet=sheet,
        column=(typed("column") if sheet else "") or None,
        partial="partial" in request.form,
    )


def _files(folder: Path) -> list[str]:
    return sorted(path.name for path in (folder / _FILES).iterdir())


def _show(folder: Path, outcome: _Outcome) -> Page:
    (folder / _OUTCOME).write_text(json.dumps(asdict(outcome)), encoding="utf-8")
    return go_to("exports.outcome", folder=folder.name)


def _without_folders(text: str, folder: Path) -> str:
    return without_folder(without_folder(text, folder / _SHEET), folder / _FILES)


def _kept(token: str) -> Path:
    return kept_folder(_EXPORTS, token, _OUTCOME, "That export is no longer kept. Make it again.")


@routes.route("/exports/<folder>/", methods=["GET", "POST"])
def outcome(folder: str) -> Page:
    kept = _kept(folder)
    found = _Outcome(**json.loads((kept / _OUTCOME).read_text(encoding="utf-8")))
    if response := act(columns=lambda: _choose_columns(kept) if found.term else abort(400)):
        return response
    about = {"name": found.name} if found.name else {}
    g.is_outside = found.name in outside_names(book())
    return render(
        "course/export.html",
        found=found,
        folder=folder,
        files=_files(kept),
        title=grades_of(found.name).setup.spec.title if found.name else "The term",
        **about,
    )


@routes.get("/totals.csv")
def totals() -> Page:
    found = totals_on_site(book(), site().out, site().course)
    lines = total_lines([part.name for part in found.parts], found.lines)
    content = io.BytesIO("".join(map(csv_line, lines)).encode())
    return send_file(content, "text/csv", as_attachment=True, download_name="totals.csv")


@routes.get("/exports/<folder>/<file>")
def exported(folder: str, file: str) -> Page:
    return send_from_directory(_kept(folder) / _FILES, file, as_attachment=True)


@routes.get(f"/<name>/{SUBMISSIONS}")
def submissions(name: str) -> Page:
    return send_from_directory(grades_of(name).folder.resolve(), SUBMISSIONS, as_attachment=True)
