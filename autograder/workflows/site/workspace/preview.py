"""Showing a written answer as the marker will see it."""

from ....course.handout.sheet import ANSWER
from ....errors import UserError
from ....reading import reader
from ....reading.documents import DOUBT
from ....reading.spool import pieces
from .desk import Desk
from .saving import with_unsaved


def preview(desk: Desk, question: str, text: str) -> str:
    """Have the reader find the answer in the draft's notebook, just as it does for an attempt."""
    if not desk.setup.question(question):
        raise UserError("That is no question of this assignment. Load the page again.")
    draft = with_unsaved(desk, {f"{ANSWER}:{question}": text})
    code = {f"{desk.name}.ipynb": desk.notebook(draft)}
    with reader.found_answers(desk.questions, code, {}) as found:
        shown = (part.html for part in found[question] if part.html and part.kind != DOUBT)
        return "".join(b"".join(pieces(html)).decode() for html in shown)
