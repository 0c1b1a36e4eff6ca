"""Find the cells that answer a written question, in a notebook from an imported handout."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ...spec import Place
from ..source.read import SavedCell
from .outline import fingerprint

HAND_IN = "## Hand in"
_ENDINGS = ("<!-- END QUESTION -->", HAND_IN)  # otter's, and ours
_KEYS_OF_A_CELL = 2  # its id and its fingerprint

_COPIED = "A cell was copied, and the copy has the id of an answer."
_LOST = "The handout's cell for this answer is missing, or has lost its id."


@dataclass(frozen=True)
class Located:
    """The cells that are taken for an answer, and why they may be the wrong ones, if they may."""

    cells: Sequence[SavedCell]
    doubt: str


def locate(place: Place, entries: Sequence[SavedCell]) -> Located:
    """The cells from the answer's own up to the next of the handout's, with any that were added.

    Jupyter gives a copy of a cell the same id. Such an id says nothing by itself, so there the
    handout's cells above and below decide.
    """
    copied = _copied_ids(entries)
    keys = [{entry.label, fingerprint(entry.text)} - copied for entry in entries]
    last = {key: index for index, own in enumerate(keys) for key in own}
    own = [index for index, each in enumerate(keys) if each.intersection(place.cells)]
    copies = [index for index, entry in enumerate(entries) if entry.label in place.cells]
    above = next((last[key] + 1 for key in place.above if key in last), None)

    def end_after(start: int) -> int | None:
        is_written = False
        for index in range(start, len(entries)):
            entry = entries[index]
            # A copy of the next answer's cell is this answer, if nothing else here is.
            is_next = is_written and entry.label in place.below
            is_past_own = not own or index > own[-1]
            ends = keys[index].intersection(place.below) or entry.text.startswith(_ENDINGS)
            if is_past_own and (is_next or ends):
                return index
            is_written |= entry.label in place.cells and fingerprint(entry.text) not in place.given
        return None

    if own:
        start = own[0]
    elif above is not None or not place.above:
        start = above or 0
        within = range(start, len(entries))[: (end_after(start) or len(entries)) - start]
        start = next((index for index in copies if index in within), start)
    elif copies:
        start = copies[0]
    else:
        is_this_notebook = not last.keys().isdisjoint(place.below)
        return Located([], _LOST if is_this_notebook else "")
    end = end_after(start)
    cells = entries[start:end]
    if copied.intersection([*place.cells, *(cell.label for cell in cells)]):
        return Located(cells, _COPIED)
    has_top = not place.above or not last.keys().isdisjoint(place.above[:_KEYS_OF_A_CELL])
    has_bottom = end is not None or not place.below
    is_sure = own or (has_top and has_bottom and (cells or not place.cells))
    return Located(cells, "" if is_sure else _LOST)


def _copied_ids(entries: Sequence[SavedCell]) -> set[str]:
    """The ids of cells that stand apart. The halves of a cell that was split stand together."""
    places = defaultdict(list)
    for index, entry in enumerate(entries):
        if entry.label:
            places[entry.label].append(index)
    return {label for label, own in places.items() if own[-1] - own[0] >= len(own)}
