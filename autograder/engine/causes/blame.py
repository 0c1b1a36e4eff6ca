"""Choose the lines to show a student, given the edits that make their answer pass.

An edit that passes may only make up for a slip elsewhere. So the lines that could as well be at
fault are shown after its own, and where they are many, nothing is shown.
"""

from typing import NamedTuple

from ...result import Suspect
from ..answers.program import Program
from ..edits.appraisal import Appraisal
from ..edits.expressions import GRAFT, SWAP
from ..edits.listing import Edit

MOST_LINES = 3
# In the units of an Appraisal's gain: one that settles the matter, the worth of one rank, and the
# lead beyond which another line is no reason to keep silent.
_CLEAR_GAIN = 0.15
_RANK = 0.06
_FAR_BEHIND = 0.25


class Mend(NamedTuple):
    """An edit that passes every test, and what its text tells of where the slip is."""

    edit: Edit
    appraisal: Appraisal

    @property
    def is_telling(self) -> bool:
        """Whether it shows anything. The model's code passes wherever it replaces the student's."""
        if self.edit.rank != GRAFT:
            return True
        cut_off = len(self.appraisal.bypassed)
        is_all = 0 < cut_off >= self.appraisal.statements - 1
        return not (self.appraisal.is_whole or cut_off > 1 or is_all)

    @property
    def is_convincing(self) -> bool:
        """Whether it looks like the undoing of a slip, and not like a second slip to cancel one."""
        least = 0 if self.edit.rank == SWAP else _CLEAR_GAIN
        return self.appraisal.gain >= least and not self.appraisal.bypassed

    @property
    def is_far_fetched(self) -> bool:
        """Whether it is one of thousands of odd edits, of which some come near to any law."""
        return self.edit.rank > GRAFT and not self.is_convincing

    @property
    def spoils_its_line(self) -> bool:
        """Whether it bends a value away from the model's, to suit a later line that is wrong."""
        is_addition = self.edit.rank != SWAP
        return is_addition and self.appraisal.gain < -_CLEAR_GAIN and bool(self.appraisal.readers)

    @property
    def merit(self) -> float:
        """Higher for a smaller edit, and for one that makes its line more like the model."""
        rank = self.edit.rank
        gain = self.appraisal.gain
        if self.appraisal.bypassed:  # The gain may come from the lines that it cuts off.
            gain = min(gain, 0) - _RANK
        return gain - _RANK * min(rank, GRAFT)

    @property
    def places(self) -> list[tuple[int, int]]:
        """The step and the line of the edit, and of any line that it involves."""
        edit = self.edit
        involved = [edit.beside] if edit.beside else self.appraisal.bypassed[:1]
        return [(edit.step, line) for line in (edit.line, *involved)]

    def goes_around(self, other: Edit) -> bool:
        """Whether it passes by putting the model's code in place of another edit's line."""
        is_beside = self.edit.rank == GRAFT and self.edit.step == other.step
        return is_beside and other.line in self.appraisal.bypassed


def suspect_of(mends: list[Mend], program: Program, sources: dict[int, str]) -> Suspect | None:
    """Name the likeliest line first."""
    if not mends:
        return None
    best, *rivals = sorted(mends, key=lambda mend: (-mend.merit, mend.places[0]))
    edit = best.edit
    rivals = [each for each in rivals if not each.goes_around(edit)]
    if not rivals and best.spoils_its_line:
        return None
    close = [each for each in rivals if each.merit > best.merit - _FAR_BEHIND]
    if len({*best.places, *(each.places[0] for each in close)}) > MOST_LINES:
        return None
    places = [*best.places, *(each.places[0] for each in rivals)]
    places += [place for each in rivals if each.edit.rank == GRAFT for place in each.places]
    places = list(dict.fromkeys(places))[:MOST_LINES]
    # Where one line alone reads the value, the same change could be made there.
    if not rivals and len(best.appraisal.readers) == 1 and not best.is_convincing:
        places.append((edit.step, best.appraisal.readers[0]))
    first, *others = map(program.locate, dict.fromkeys(places))
    if first is None:
        return None
    return Suspect(first, edit.show(sources[edit.step])[:300], tuple(filter(None, others)))
