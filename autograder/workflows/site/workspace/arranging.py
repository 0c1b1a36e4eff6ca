"""Adding, ordering, turning and removing the photographs and PDFs of a draft.

The reader does its work first, and each change is then made to the list as it stands. So two tabs
or team mates lose nothing, and what is asked for twice is done once.
"""

from collections.abc import Callable
from dataclasses import replace

from ....errors import UserError
from ....gradebook.store.previews import put_preview
from ....gradebook.store.stored_files import blob_pieces, put_blob
from ....intake.limits import ATTACHMENT_BYTES, MB
from ....intake.listing import plain_name
from ....reading import reader
from ....reading.documents import PDF
from ....reading.spool import Outgoing, size_of
from .desk import PAGES, Desk
from .pages import DraftPage, as_text, from_text, key_of, pages_of
from .saving import change

LARGEST_PAGE = 30 * MB
_MOST_PAGES = 40
_SMALLER = "Remove another, or use smaller files."


def add_page(desk: Desk, question: str, name: str, content: Outgoing) -> None:
    """Put a file at the end of an answer, unless the answer has it."""
    new = _read(desk, plain_name(name), content, turns=0)
    if new.size > LARGEST_PAGE:
        raise UserError(f"A file may take up to {LARGEST_PAGE // MB} MB. Save a smaller copy.")

    def with_it(pages: list[DraftPage]) -> list[DraftPage]:
        if any(new.blob in (each.original, each.blob) for each in pages):
            return pages
        if len(pages) >= _MOST_PAGES:
            raise UserError(f"An answer may have {_MOST_PAGES} files. Join some into one PDF.")
        _check_room(desk, new.size)
        return [*pages, new]

    _change(desk, question, with_it)


def turn_page(desk: Desk, question: str, page_id: str) -> None:
    """Turn a file by a quarter, clockwise, unless it has been turned since it had that id."""
    old = _needed(pages_of(desk.draft(), question), page_id)
    if old.id != page_id:
        return
    if not (old.is_picture or old.kind == PDF):
        raise UserError("Only a picture or a PDF can be turned.")
    original = blob_pieces(desk.book, old.original)
    found = _read(desk, old.original_name, original, turns=(old.turns + 1) % 4)
    new = replace(found, key=old.key, original=old.original, original_name=old.original_name)

    def with_it_turned(pages: list[DraftPage]) -> list[DraftPage]:
        if _needed(pages, page_id) == old:
            _check_room(desk, new.size - old.size)
        return [new if each == old else each for each in pages]

    _change(desk, question, with_it_turned)


def move_page(desk: Desk, question: str, page_id: str, step: int, seen_at: int | None) -> None:
    """Move a file by `step` places from where it was `seen_at`, counted from 0, or else is."""

    def with_it_moved(pages: list[DraftPage]) -> list[DraftPage]:
        page = _needed(pages, page_id)
        place = pages.index(page)
        if seen_at is not None and place == seen_at + step:
            return pages
        if seen_at not in (None, place):
            raise UserError("The order has changed meanwhile. Look at it again.")
        others = [each for each in pages if each is not page]
        others.insert(max(place + step, 0), page)
        return others

    _change(desk, question, with_it_moved)


def remove_page(desk: Desk, question: str, page_id: str) -> None:
    def without_it(pages: list[DraftPage]) -> list[DraftPage]:
        page = page_with(pages, page_id)
        return [each for each in pages if each is not page]

    _change(desk, question, without_it)


def page_with(pages: list[DraftPage], page_id: str) -> DraftPage | None:
    """Find a file by any id that it has had."""
    return next((each for each in pages if each.key == page_id.partition("-")[0]), None)


def _needed(pages: list[DraftPage], page_id: str) -> DraftPage:
    if page := page_with(pages, page_id):
        return page
    raise UserError("It has been removed from this answer meanwhile. Add it again if you need it.")


def _read(desk: Desk, name: str, content: Outgoing, turns: int) -> DraftPage:
    if not desk.may_edit:  # Nothing is stored for a change that would be refused.
        raise UserError("This assignment is closed for you, so the draft cannot be changed.")
    with reader.found_page(name, content, turns) as found:
        if found.refusal:
            raise UserError(found.refusal)
        blob = put_blob(desk.book, found.content)
        if found.preview:
            put_preview(desk.book, blob, found.preview, found.kind)
        return DraftPage(
            key=key_of(blob),
            name=found.name,
            blob=blob,
            kind=found.kind,
            size=size_of(found.content),
            original=blob,
            original_name=found.name,
            turns=turns,
        )


def _check_room(desk: Desk, more: int) -> None:
    """A draft holds no more than one upload may, so all of it can be handed in."""
    draft = desk.draft()
    taken = sum(page.size for each in desk.questions for page in pages_of(draft, each.name))
    if more > 0 and taken + more > ATTACHMENT_BYTES:
        limit = ATTACHMENT_BYTES // MB
        raise UserError(f"The files of all your answers may take {limit} MB together. {_SMALLER}")


def _change(desk: Desk, question: str, how: Callable[[list[DraftPage]], list[DraftPage]]) -> None:
    change(desk, f"{PAGES}:{question}", lambda text: as_text(how(from_text(text))))
