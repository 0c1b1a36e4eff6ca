"""Find the cells that answer a written question, in a notebook from an imported handout."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ...spec import Place
from ..source.read import SavedCell
from .outline import fingerprint

HAND_IN = "## Hand in"
_ENDINGS = ("<!-- END QUESTION -->", HAND_IN)  # otter's, and ours
_FINGERPRINT = re.compile("[0-9a-f]{16}")

_COPIED = "A cell was copied, and the copy has the id of an answer."
_RUNS_ON = "The handout's cells below this answer are missing, so its end is not known."
_ABOVE = "A text was added or changed just above the cell for this answer."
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
    last = {key: index for index, each in enumerate(keys) for key in each}
    own = [index for index, each in enumerate(keys) if each.intersection(place.cells)]
    copies = [index for index, entry in enumerate(entries) if entry.label in place.cells]
    tops = [last[key] + 1 for key in place.above if key in last] if place.above else [0]
    has_below = not last.keys().isdisjoint(place.below)
    if not (tops or copies):  # With nothing below it either, this is another notebook.
        return Located([], _LOST if has_below else "")

    start = (own or tops or copies)[0]
    if tops and all(fingerprint(entries[index].text) in place.given for index in own):
        start = next((n for n in range(tops[0], start) if entries[n].label in copied), start)
    ends = (
        index
        for index in range(own[-1] + 1 if own else start, len(entries))
        if keys[index].intersection(place.below) or entries[index].text.startswith(_ENDINGS)
    )
    cells = entries[start : next(ends, None)]
    if copied.intersection([*place.cells, *(cell.label for cell in cells)]):
        return Located(cells, _COPIED)
    if place.below and not has_below and len(cells) > len(own):
        return Located(cells, _RUNS_ON)
    if own:
        is_added = tops and _has_own_text(entries[tops[0] : start], entries)
        return Located(cells, _ABOVE if is_added else "")
    has_top = not place.above or not last.keys().isdisjoint(_nearest(place.above))
    return Located(cells, "" if has_top and (cells or not place.cells) else _LOST)


def _nearest(keys: Sequence[str]) -> Sequence[str]:
    """Those of the first cell, whose id, if it has one, comes before its fingerprint."""
    return keys[:1] if _FINGERPRINT.fullmatch(keys[0]) else keys[:2]


def _has_own_text(cells: Sequence[SavedCell], entries: Sequence[SavedCell]) -> bool:
    """A Place leaves out the handout's cells whose text is repeated, so those tell nothing."""
    counts = Counter(fingerprint(entry.text) for entry in entries)
    texts = (fingerprint(cell.text) for cell in cells if not cell.is_code)
    return any(counts[text] == 1 and text != fingerprint("") for text in texts)


def _copied_ids(entries: Sequence[SavedCell]) -> set[str]:
    """The ids of cells that stand apart. The halves of a cell that was split stand together."""
    places = defaultdict(list)
    for index, entry in enumerate(entries):
        if entry.label:
            places[entry.label].append(index)
    return {label for label, own in places.items() if own[-1] - own[0] >= len(own)}
