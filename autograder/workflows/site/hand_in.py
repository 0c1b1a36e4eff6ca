"""Taking one student's upload into the gradebook, as a new attempt."""

import posixpath
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from ...bundle import Work
from ...errors import UserError
from ...files import Files
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.attempt_times import in_order
from ...gradebook.people.students import Student
from ...gradebook.site import jobs
from ...gradebook.site.uploads import put_upload
from ...gradebook.store.assignments import Setup
from ...gradebook.store.attempts import whole_work
from ...gradebook.store.database import transaction
from ...gradebook.store.downloads import store_files
from ...handed_in.packing import checksum
from ...handed_in.written import documents, is_document
from ...intake import Submission, unpack
from ...intake.listing import ListedFile, plain_name
from ...result import Status
from ...text import shorten
from ..grading.grade import read_work

_REPLACED = "Replaced by this upload, and no longer part of your answer"


def hand_in(
    grades: AssignmentGrades,
    student: Student,
    uploaded: Sequence[tuple[str, bytes]],
    answering: Sequence[str],
    arrived: datetime,
) -> int:
    """Store an upload for good, under `student.identity`, and return the id of its attempt.

    Each PDF or picture in it is `answering` those questions, if any are given. An upload that
    holds nothing to grade or to mark is refused, so that it cannot displace one that does.
    """
    book = grades.book
    setup = grades.setup
    files = _named(uploaded, answering)
    entries = [ListedFile(name, len(data), partial(bytes, data)) for name, data in files.items()]
    load = partial(unpack.load, entries, setup.name)
    sent = Submission(
        student=student.id, submitted_at=arrived, origin=shorten(", ".join(files)), load=load
    )
    work = read_work(sent, setup)
    _refuse_if_useless(work, setup)
    work = replace(work, checksum=work.checksum or checksum(files))
    with transaction(book):  # Of two uploads at once, the second builds on the first.
        if earlier := _latest_work(grades, student.person):
            work = _with_earlier(work, earlier, setup)
        attempt = put_upload(book, grades.number, student.identity, store_files(book, sent, work))
        jobs.add_job(book, setup.name, jobs.UPDATE)
    return attempt


def _named(uploaded: Sequence[tuple[str, bytes]], answering: Sequence[str]) -> Files:
    """Give each file a plain name of its own, and each document those of the questions it answers.

    A picture or a text that the code or its Markdown names keeps its name.
    """
    if not uploaded:
        raise UserError("No file was chosen. Choose your zip, script, notebook or PDF.")
    files: Files = {}
    for number, (given, data) in enumerate(uploaded, 1):
        name = plain_name(given)  # A phone calls every photograph image.jpg.
        files[f"{number} {name}" if name in files else name] = data
    code = b"".join(data for name, data in files.items() if ListedFile(name).is_code)
    pages = [name for name in files if is_document(name) and name.encode() not in code]
    for number, name in enumerate(pages if answering else (), 1):
        # The number comes first, where it cannot be read as the end of a question's name.
        start = f"{number:02} " if len(pages) > 1 else ""
        data = files.pop(name)
        files |= {f"{start}{each}{posixpath.splitext(name)[1]}": data for each in answering}
    return files


def _refuse_if_useless(work: Work, setup: Setup) -> None:
    is_whole = work.status in (None, Status.EMPTY)
    has_answers = any(documents(setup.questions, list(work.attachments)).values())
    if is_whole and (work.files or has_answers):
        return
    advice = "Upload the zip that `submit` wrote, or your script or notebook."
    if is_whole and setup.questions:
        advice += " For a PDF or a picture, choose the question that it answers."
    raise UserError(" ".join(filter(None, ["This upload was not taken.", work.reason, advice])))


def _latest_work(grades: AssignmentGrades, person: int) -> Work | None:
    for student in grades.students(person):
        for timed in reversed(in_order(student, grades.policy.zone)):
            if timed.attempt.status in ("", Status.EMPTY):
                return replace(whole_work(grades.book, timed.attempt), flags=timed.attempt.flags)
    return None


def _with_earlier(work: Work, earlier: Work, setup: Setup) -> Work:
    """Keep the code if the upload has none, and a question's files unless it has new ones."""
    before, now = (documents(setup.questions, list(w.attachments)) for w in (earlier, work))
    kept = {path for name, paths in before.items() if not now[name] for path in paths}
    replaced = {path for paths in before.values() for path in paths} - kept
    notes = [
        f"{words}: {', '.join(sorted(paths))}."
        for words, paths in (("Kept from your last attempt", kept), (_REPLACED, replaced))
        if paths
    ]
    if earlier.files and not work.files:
        kept = earlier.attachments.keys() - replaced
        notes.append("This upload had no code, so that of your last attempt stays.")
        work = replace(earlier, attachments=work.attachments, checksum=work.checksum)
    others = {path: earlier.attachments[path] for path in kept}
    return replace(work, attachments=others | work.attachments, notes=(*work.notes, *notes))
