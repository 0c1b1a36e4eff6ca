"""Open whatever `grade` is pointed at, and work out which layout it has."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import timezone
from functools import partial
from pathlib import Path
from typing import Any

from ..bundle import Work
from ..errors import UserError
from . import layouts, unpack
from .archives import list_archive
from .layouts import Layout
from .limits import Damaged
from .listing import ListedFile, decode_name, list_folder, stem, without_litter
from .submission import SINGLE, Download, Submission

_MOST_WRAPPERS = 8
_MOST_OF_ONE_STUDENT = 5
_CLASS_FOLDER = re.compile("submi|download|export|section|class|student|inbox", re.IGNORECASE)


@contextmanager
def open_download(path: Path | str, assignment: str) -> Iterator[Download]:
    """Open a file, folder or archive as submissions, which can be loaded until it is closed."""
    path = Path(path)
    with ExitStack() as stack:
        try:
            found = _sort_path(path, assignment, stack)
        except FileNotFoundError as error:
            raise UserError(
                f"{path} does not exist. Give a folder, an archive or one student's file."
            ) from error
        except OSError as error:
            raise UserError(f"{path} cannot be read: {error.strerror}.") from error
        except Damaged as error:
            raise UserError(f"{error} Download it again.") from error
        yield _finish(found, path, assignment)


def _sort_path(path: Path, assignment: str, stack: ExitStack) -> Layout:
    name = decode_name(os.fsencode(Path(os.path.abspath(path)).name))  # noqa: PTH100
    if path.is_dir():
        listing = list(list_folder(path))
        if download := _only_an_lms_archive(path, without_litter(listing), assignment, stack):
            return download
    else:
        file = ListedFile(name, path.stat().st_size, path.read_bytes)
        if file.is_code:
            return layouts.lms_download([file], assignment) or _single(stem(name), [file])
        handle = stack.enter_context(path.open("rb"))
        try:
            listing = list_archive(handle, name)
        except Damaged:
            if file.is_archive:
                raise
            raise UserError(
                f"{path} is not a script, a notebook, or a zip or tar.gz archive. "
                "If it is another kind of archive, unpack it and give the folder."
            ) from None
        name = stem(name)
        if layouts.is_packed(listing) and (named := layouts.lms_download([file], assignment)):
            return named
    found = _sort(without_litter(listing), name, assignment)
    if found.kind == SINGLE and path.is_dir():
        _refuse_unnamed_uploads(path, without_litter(listing), assignment)
    clones = {entry.path.partition("/.git/")[0] for entry in listing if "/.git/" in entry.path}
    if found.kind == layouts.PLAIN and 2 * len(clones) > len(found.owned):
        found.kind = "folder of cloned repositories"
    return found


def _refuse_unnamed_uploads(folder: Path, entries: list[ListedFile], assignment: str) -> None:
    """Refuse zips that do not say whose they are.

    Every student's zip has the same name, so several side by side may well be a class.
    """
    zips = (e for e in entries if e.is_archive and "/" not in e.path)
    uploads = sorted(e.path for e in zips if layouts.is_unnamed(e.label, assignment))
    if len(uploads) > 1:
        raise UserError(
            f"{uploads[0]} and {uploads[1]} in {folder} do not say whose they are. Rename each "
            "upload to <student>.zip; if they are one student's, keep the one that counts."
        )


def _only_an_lms_archive(
    folder: Path, entries: list[ListedFile], assignment: str, stack: ExitStack
) -> Layout | None:
    """Open a folder's only archive if that is a whole class's download, not one student's zip."""
    work = [entry for entry in entries if entry.is_code or entry.is_archive]
    if len(work) == 1 and work[0].is_archive and not work[0].link:
        with suppress(Damaged, UserError, OSError):
            found = _sort_path(folder / work[0].path, assignment, stack)
            if found.kind not in (layouts.PLAIN, SINGLE):
                others = (e.path for e in entries if e.name and e not in work)
                found.ignored += [f"{path}: is outside {work[0].path}" for path in others]
                return found
    return None


def _sort(entries: list[ListedFile], name: str, assignment: str, depth: int = 0) -> Layout:
    """Sort what stands in the folder or archive called `name`, looking through wrappers."""
    entries = [entry for entry in entries if entry.path]
    if layouts.is_packed(entries):
        return _single(name, entries)
    if found := layouts.lms_download(entries, assignment) or layouts.nbgrader_folder(
        entries, name, assignment
    ):
        extra = layouts.plain_folder(found.rest, assignment)
        for owner, files in extra.owned.items():
            # A file sent by mail and dropped into the download is graded too.
            if any(entry.is_code or entry.is_archive for entry in files):
                found.owned.setdefault(owner, []).extend(files)
            else:
                strays = {entry.top for entry in found.rest if entry.label == owner.student}
                found.ignored += [f"{top}: is not named as in a {found.kind}" for top in strays]
        found.ignored += extra.ignored
        return found

    found = layouts.plain_folder(entries, assignment)
    if len(found.owned) == 1 and depth < _MOST_WRAPPERS:
        [(owner, inside)] = found.owned.items()
        if any(entry.path.startswith(owner.student + "/") for entry in entries):
            inner = _sort(inside, owner.student, assignment, depth + 1)
            inner.ignored += found.ignored
            if owner.student == name:
                return inner
            if _is_a_class(inner, inside, assignment):
                if not _may_be_one_students(owner.student, inner, assignment):
                    return inner
                if assignment not in layouts.work_names(inside, assignment):
                    inner.notices = [_read_as_a_class(owner.student, inner, assignment)]
                    return inner
    if layouts.work_names(entries, assignment) == {assignment}:
        return _single(name, entries)
    return found


def _is_a_class(found: Layout, entries: list[ListedFile], assignment: str) -> bool:
    """Tell whether a lone folder with these entries wraps a class, or is its only student's."""
    if found.kind not in (layouts.PLAIN, SINGLE):
        return True
    wraps_again = len(layouts.plain_folder(entries, assignment).owned) == 1
    return len(found.owned) > 1 and (
        wraps_again or len(layouts.work_names(entries, assignment)) != 1
    )


def _may_be_one_students(folder: str, inside: Layout, assignment: str) -> bool:
    """Tell whether a lone folder is small, and named neither as a class nor after the work."""
    is_named = _CLASS_FOLDER.search(folder) or assignment.casefold() in folder.casefold()
    is_small = inside.kind == layouts.PLAIN and len(inside.owned) <= _MOST_OF_ONE_STUDENT
    return is_small and not is_named


def _read_as_a_class(folder: str, inside: Layout, assignment: str) -> str:
    students = ", ".join(sorted(owner.student for owner in inside.owned))
    return (
        f"The download holds only the folder {folder}/, which was read as a class: {students}. "
        "If it is one student's, take the download back, name their main file "
        f"{assignment}.py or {assignment}.ipynb, and grade it again."
    )


def _single(student: str, entries: list[ListedFile]) -> Layout:
    return Layout(SINGLE, {Submission(student): entries})


def _finish(found: Layout, path: Path, assignment: str) -> Download:
    if not found.owned:
        seen = f" It holds only: {'; '.join(found.ignored[:3])}." if found.ignored else ""
        raise UserError(
            f"{path} holds no submissions.{seen} Give an LMS download, or a folder of "
            "<student>.py, <student>.ipynb or <student>/."
        )
    submissions = []
    earlier: dict[str, list[ListedFile]] = {}
    for owner in sorted(found.owned, key=_order):
        files = found.owned[owner]
        before = earlier.get(owner.student, [])
        earlier[owner.student] = before + files
        submission = replace(
            owner,
            origin=owner.origin or ", ".join(sorted({e.top for e in files if e.path})[:5]),
            load=partial(_load, files, before, assignment),
        )
        submissions.append(submission)
    return Download(
        kind=found.kind,
        submissions=submissions,
        ignored=sorted(found.ignored),
        notices=tuple(found.notices),
    )


def _load(
    files: list[ListedFile],
    earlier: list[ListedFile],
    assignment: str,
    **options: Any,
) -> Work:
    """Read one attempt. Where each upload is an attempt, a student may send their work in parts."""
    work = unpack.load(files, assignment, **options)
    if work.files and (names := layouts.left_behind(files, earlier)):
        flag = f"This attempt seems to need {', '.join(names)}, which only an earlier one has."
        return replace(work, flags=(*work.flags, flag))
    return work


def _order(submission: Submission) -> tuple[str, bool, float, bool]:
    """Sort by student and time. An attempt of unknown time was added by hand, so it comes last."""
    when = submission.submitted_at
    seconds = when.replace(tzinfo=when.tzinfo or timezone.utc).timestamp() if when else 0.0
    return submission.student, when is None, seconds, bool(submission.late)
