"""Find the cells that answer a written question, in a notebook from an imported handout."""

from collections.abc import Sequence

from ...spec import Place
from ..source.read import SavedCell
from .outline import fingerprint

HAND_IN = "## Hand in"
_ENDINGS = ("<!-- END QUESTION -->", HAND_IN)  # otter's, and ours


def answer_cells(place: Place, entries: Sequence[SavedCell]) -> Sequence[SavedCell]:
    """The cells from the answer's own up to the next of the handout's, with any that were added."""
    keys = [{entry.label, fingerprint(entry.text)} for entry in entries]

    def last(key: str) -> int | None:
        return next((index for index in reversed(range(len(keys))) if key in keys[index]), None)

    own = [index for index in map(last, place.cells) if index is not None]
    above = [index + 1 for index in map(last, place.above) if index is not None]
    if place.above and not (own or above):
        return []
    start = min(own) if own else next(iter(above), 0)
    for end in range(max(own) + 1 if own else start, len(entries)):
        if keys[end].intersection(place.below) or entries[end].text.startswith(_ENDINGS):
            return entries[start:end]
    return entries[start:]
