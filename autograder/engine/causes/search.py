"""Find an answer's faulty line, by trying small edits of its code until one passes the tests."""

from collections.abc import Callable, Sequence
from contextlib import closing

from ...result import Suspect
from ...spec import Exercise
from ..answers import reading
from ..edits.appraisal import Appraisal
from ..edits.expressions import GRAFT, UNUSUAL
from ..edits.listing import Edit
from ..sandbox.sandbox import ReaderFailed, Sandbox
from ..trials.observe import Observation
from ..trials.passes import Passes, Trial
from .blame import MOST_LINES, Mend, suspect_of
from .sieve import Sieve

_BATCH = 48
# The share of the search's time that may go on other lines, once one has been found.
_FOR_RIVALS = 0.1


class Search:
    """One answer's search, which may take `seconds` of CPU time here and in the sandbox.

    `model` is the model answer's run.
    """

    def __init__(
        self,
        passes: Passes,
        exercise: Exercise,
        trial: Trial,
        model: Sequence[Observation],
        seconds: float,
    ) -> None:
        self._passes = passes
        self._exercise = exercise
        self._trial = trial
        self._seconds = seconds
        self._sieve = Sieve(passes, exercise, trial, model, seconds)
        self._deadline = seconds
        self._found: dict[tuple[int, int], Mend] = {}  # by step and line

    def run(
        self, sandbox: Sandbox, right: set[str], thorough: bool, staff: Callable[[], Passes]
    ) -> Suspect | None:
        """Return the line that an edit mends, if there are few such lines.

        The answers `right` are left as they are. Unless `thorough`, only likely edits are tried.
        Some edits are made from the code of the model answer, which `staff` reads.
        """
        if self._is_over():
            return None
        steps = self._passes.plan["steps"]
        reached = self._passes.answer(self._exercise)["reached"]
        own = [i for i in reached if not (steps[i]["error"] or right & {*steps[i]["binds"]})]
        sources = {index: steps[index]["source"] for index in own}
        known = [name for index in reached for name in steps[index]["binds"]]
        # A check can be repeated, so the lines that it names could spell out the model's code.
        model = [] if self._passes.is_practice else _sources(staff(), self._exercise)
        try:
            with closing(self._sieve):
                edits = reading.edits(sandbox, sources, known, model)
                self._try(
                    [edit for edit in edits if thorough or edit.rank <= UNUSUAL],
                    lambda edit: reading.appraisal(sandbox, sources[edit.step], edit, model),
                )
        except ReaderFailed:
            return None
        return suspect_of(list(self._found.values()), self._trial.program, sources)

    def _try(self, edits: list[Edit], appraise: Callable[[Edit], Appraisal]) -> None:
        """Find the smallest edit on each line that passes and shows something."""
        self._sieve.prepare()
        for start in range(0, len(edits), _BATCH):
            if self._is_over():
                break
            for edit in self._sieve.passing(edits[start : start + _BATCH], self._is_wanted):
                mend = Mend(edit, appraise(edit))
                is_plausible = not (self._sieve.is_statistical and mend.is_far_fetched)
                if mend.is_telling and is_plausible and self._sieve.holds(edit):
                    self._found[edit.step, edit.line] = mend
                    later = self._sieve.used + _FOR_RIVALS * self._seconds
                    self._deadline = min(self._deadline, later)

    def _is_wanted(self, edit: Edit) -> bool:
        """Whether an edit could still change what is shown."""
        mends = self._found.values()
        if mends:
            likely = GRAFT if any(mend.is_convincing for mend in mends) else UNUSUAL
            last_rank = max(likely, *(mend.edit.rank for mend in mends))
            own = self._found.get((edit.step, edit.line))
            if edit.rank > last_rank or (own and own.edit.rank <= edit.rank):
                return False
        return not self._is_over()

    def _is_over(self) -> bool:
        return len(self._found) > MOST_LINES + 1 or self._sieve.used > self._deadline


def _sources(passes: Passes, exercise: Exercise) -> list[str]:
    steps = passes.plan["steps"]
    return [steps[i]["source"] for i in passes.answer(exercise)["reached"] if not steps[i]["error"]]
