"""Making a draft of work that came as files, and telling whether a draft is the same work."""

import hashlib
import json
import re
import threading
from collections.abc import Collection, Mapping, Sequence
from itertools import takewhile
from weakref import WeakValueDictionary

from ....course.handout.sheet import ANSWER, CODE, TEXT
from ....errors import UserError
from ....gradebook.site.drafts import AttemptDraft, Draft, attempt_draft, put_attempt_draft
from ....gradebook.store.answers import Answers, answers_of, store_parts
from ....gradebook.store.attempts import Attempt
from ....gradebook.store.database import transaction
from ....gradebook.store.stored_files import for_reader, get_blob, get_code
from ....handed_in.cell_text import bound_names
from ....handed_in.written import heading
from ....reading import reader
from ....reading.documents import TYPED
from ....reading.records import Inspection
from ....reading.spool import Outgoing, pieces
from ....result import Status
from ....variants import named_variant
from ...grading.last_work import handout_of, inspection_of
from .desk import OWN, PAGES, Desk
from .files import as_typed
from .pages import listed, pages_of
from .saving import replace_draft

_KEPT = "That file was not taken, and the draft is as it was."
# However often a page is loaded meanwhile, a large upload is read once.
_being_read: "WeakValueDictionary[int, threading.Lock]" = WeakValueDictionary()


def draft_digest(desk: Desk, draft: Draft) -> str:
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
    answers = answers_of(book, attempt.id, desk.questions)
    main = _main_file(desk, inspection, code.files, answers)
    try:
        draft, left_out = _fitted(desk, for_reader(book, code.files), main, answers)
    except reader.Unread:
        main = ""
        draft, left_out = _fitted(desk, {}, main, answers)
    if code.files and not main:
        left_out.append("Its code could not be read.")
    found = AttemptDraft(
        draft=draft,
        digest=draft_digest(desk, draft),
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
            main = _main_file(desk, found.code, code, answers)
            draft, left_out = _fitted(desk, code, main, answers)
            left_out += _data_left_out(found.data, draft)
    except reader.Unread as error:
        raise UserError(f"{_KEPT} {error}") from None
    with transaction(desk.book):
        kept = {key: text for key, text in desk.draft().items() if key.startswith(PAGES)}
        replace_draft(desk, kept | draft)
    return left_out


def _main_file(desk: Desk, inspection: Inspection, paths: Collection[str], answers: Answers) -> str:
    """Choose the file that would be graded, or with only questions the one that answers them."""
    if desk.spec.exercises or inspection.status:
        return inspection.copies.get(desk.name, "")
    answering = (part.file for parts in answers.values() for part in parts if not part.is_doubt)
    usual = (f"{desk.name}.ipynb", f"{desk.name}.py")
    return next((path for path in (*answering, *usual, *paths) if path in paths), "")


def _fitted(
    desk: Desk, code: Mapping[str, Outgoing], main: str, answers: Answers
) -> tuple[Draft, list[str]]:
    """Return the draft, and a sentence for each thing that it cannot hold."""
    draft, left_out = _code(desk, code, main) if main else ({}, [])
    for question in desk.questions:
        parts = answers[question.name]
        typed = (part for part in parts if part.is_typed and not part.is_doubt)
        if text := "\n\n".join(get_blob(desk.book, part.content).decode() for part in typed):
            draft[f"{ANSWER}:{question.name}"] = as_typed(text)
        elif re.search(f'(?m)^(""")?{re.escape(heading(question))}', "\n".join(draft.values())):
            left_out.append(
                f"Any answer to {question.name} is among the code, as Colab puts it in a script. "
                "Copy it to its question."
            )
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
    found = reader.found_cells(code, main, described)
    draft = {}
    left_out = [
        f"{path} does not come along. Put its code into a cell of your own."
        for path in found["helpers"]
    ]
    left_out += [
        f"The code is that of {main}. {path} has other answers, which do not come along."
        for path in found["others"]
    ]
    opening = takewhile(lambda cell: cell.kind == TEXT, desk.sheet.cells)
    anchor = ["", *(cell.key for cell in opening)][-1]
    for number, (key, saved) in enumerate(found["cells"], 1):
        text = as_typed(saved)
        given = desk.given.get(key)
        anchor = key or anchor
        if given is None:
            draft[f"{OWN}:{number}:{anchor}"] = text
        elif text != given.source and not given.is_fixed:
            draft[key] = text
        elif text not in (given.source, ""):
            lines = text.split("\n")
            parameters = [line for line in lines if _sets_a_parameter(desk, line)]
            if set(parameters) - set(given.source.split("\n")):
                left_out.append("Its parameters are replaced by your own values.")
            if rest := "\n".join(line for line in lines if line not in parameters).strip("\n"):
                draft[f"{OWN}:{number}:{anchor}"] = rest
    return draft, left_out


def _sets_a_parameter(desk: Desk, line: str) -> bool:
    is_title = bool(named_variant({"": line.encode()}))
    return is_title or not desk.values.keys().isdisjoint(bound_names(line))


def _data_left_out(paths: Sequence[str], draft: Draft) -> list[str]:
    """Name the student's own files that the code seems to read."""
    code = "\n".join(text for key, text in draft.items() if key.startswith((CODE, OWN)))
    return [
        f"{path} does not come along, though the code names it."
        for path in paths
        if path.rpartition("/")[2] in code and not path.startswith("data/")
    ]
