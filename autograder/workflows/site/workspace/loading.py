"""Making a draft of work that came as files, and telling whether a draft is the same work."""

import hashlib
import json
import threading
from collections.abc import Mapping, Sequence
from itertools import takewhile
from weakref import WeakValueDictionary

from ....course.handout.sheet import ANSWER, CODE, TEXT
from ....errors import UserError
from ....gradebook.site.drafts import AttemptDraft, Draft, attempt_draft, put_attempt_draft
from ....gradebook.store.answers import Answers, answers_of, store_parts
from ....gradebook.store.attempts import Attempt
from ....gradebook.store.database import transaction
from ....gradebook.store.stored_files import for_reader, get_blob, get_code
from ....reading import reader
from ....reading.documents import TYPED
from ....reading.spool import Outgoing, pieces
from ....result import Status
from ...grading.last_work import handout_of, inspection_of
from .desk import OWN, PAGES, Desk
from .pages import listed, pages_of
from .saving import replace_draft

_KEPT = "That file was not taken, and the draft is as it was."
# However often a page is loaded meanwhile, a large upload is read once.
_being_read: "WeakValueDictionary[int, threading.Lock]" = WeakValueDictionary()


def digest_of(desk: Desk, draft: Draft) -> str:
    """Digest what a grader and a marker get of a draft: its lines of code, and its answers."""
    cells = desk.cells(draft)
    code = (cell.source for cell in cells if cell.kind == CODE and not cell.is_fixed)
    content = [
        [text.strip("\n").rstrip() for text in code if text.strip()],
        {cell.key: cell.source.strip() for cell in cells if cell.question and cell.source.strip()},
        {q.name: blobs for q in desk.questions if (blobs := _blobs(draft, q.name))},
    ]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def _blobs(draft: Draft, question: str) -> list[str]:
    return [page.blob for page in pages_of(draft, question)]


def as_draft(desk: Desk, attempt: Attempt) -> AttemptDraft:
    """Return an attempt as a draft. An upload is read for that when it is first needed."""
    with _being_read.setdefault(attempt.id, threading.Lock()):
        return attempt_draft(desk.book, attempt.id) or _read_as_draft(desk, attempt)


def _read_as_draft(desk: Desk, attempt: Attempt) -> AttemptDraft:
    book = desk.book
    code = get_code(book, attempt.work)
    inspection = inspection_of(book, attempt.work, handout_of(book, desk.setup))
    main = inspection.copies.get(desk.name, "")
    answers = answers_of(book, attempt.id, desk.questions)
    draft, left_out = _fitted(desk, for_reader(book, code.files), main, answers)
    if code.files and desk.spec.exercises and not main:
        left_out.append("Its code could not be read.")
    found = AttemptDraft(
        draft=draft,
        digest=digest_of(desk, draft),
        is_upload=True,
        left_out=(*left_out, *_data_left_out(list(code.data), draft)),
    )
    with transaction(book, durable=False):
        put_attempt_draft(book, attempt.id, found)
    return found


def replace_with_upload(desk: Desk, uploaded: Sequence[tuple[str, Outgoing]]) -> list[str]:
    """Make a script, a notebook or a zip the draft, and say what of it is left out.

    A question for which it has no photograph or PDF keeps those that the draft has.
    """
    if not uploaded:
        raise UserError("No file was chosen. Choose your script, notebook or zip.")
    try:
        with reader.found_upload(uploaded, (), handout_of(desk.book, desk.setup)) as found:
            if found.code.status not in ("", Status.EMPTY) or not found.files:
                raise UserError(f"{_KEPT} {found.code.reason}")
            answers = store_parts(desk.book, found.answers)
            damaged = [part.damage for own in found.answers.values() for part in own if part.damage]
            if damaged or found.code.status:
                raise UserError(f"{_KEPT} {next(iter(damaged), found.code.reason)}")
            code = {path: pieces(content) for path, content in found.files.items()}
            draft, left_out = _fitted(desk, code, found.code.copies.get(desk.name, ""), answers)
            left_out += _data_left_out(found.data, draft)
    except reader.Unread as error:
        raise UserError(f"{_KEPT} {error}") from None
    with transaction(desk.book):
        kept = {key: text for key, text in desk.draft().items() if key.startswith(PAGES)}
        replace_draft(desk, kept | draft)
    return left_out


def _fitted(
    desk: Desk, code: Mapping[str, Outgoing], main: str, answers: Answers
) -> tuple[Draft, list[str]]:
    """Return the draft, and a sentence for each thing that it cannot hold."""
    draft, left_out = _code(desk, code, main) if main else ({}, [])
    for question in desk.questions:
        parts = answers[question.name]
        typed = (part for part in parts if part.is_typed and not part.is_doubt)
        if text := "\n\n".join(get_blob(desk.book, part.content).decode() for part in typed):
            draft[f"{ANSWER}:{question.name}"] = text
        if pages := listed(parts):
            draft[f"{PAGES}:{question.name}"] = pages
        shown = (
            get_blob(desk.book, part.html) for part in parts if part.kind == TYPED and part.html
        )
        if any(b"<img " in html for html in shown):
            left_out.append(
                f"The pictures and plots inside the answer to {question.name} do not come along. "
                "Add them as files below that answer."
            )
        if any(part.is_doubt for part in parts):
            left_out.append(f"The answer to {question.name} may not have been found whole.")
    return draft, left_out


def _code(desk: Desk, code: Mapping[str, Outgoing], main: str) -> tuple[Draft, list[str]]:
    slots = [cell for cell in desk.sheet.cells if cell.kind == CODE]
    described = [{"key": c.key, "source": c.source, "exercises": c.exercises} for c in slots]
    try:
        found = reader.found_cells(code, main, described)
    except reader.Unread:
        return {}, ["Its code is too large or too tangled to put into cells."]
    draft = {}
    left_out = [
        f"{path} does not come along. Put its code into a cell of your own."
        for path in found["helpers"]
    ]
    opening = takewhile(lambda cell: cell.kind == TEXT, desk.sheet.cells)
    anchor = ["", *(cell.key for cell in opening)][-1]
    for number, (key, text) in enumerate(found["cells"], 1):
        given = desk.given.get(key)
        anchor = key or anchor
        if given is None:
            draft[f"{OWN}:{number}:{anchor}"] = text
        elif text != given.source and not given.is_fixed:
            draft[key] = text
        elif text not in (given.source, ""):
            left_out.append("Its cell of parameters is replaced by the one with your own values.")
    return draft, left_out


def _data_left_out(paths: Sequence[str], draft: Draft) -> list[str]:
    """Name the student's own files that the code seems to read."""
    code = "\n".join(text for key, text in draft.items() if key.startswith((CODE, OWN)))
    return [
        f"{path} does not come along, though the code names it."
        for path in paths
        if path.rpartition("/")[2] in code and not path.startswith("data/")
    ]
