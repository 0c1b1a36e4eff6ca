"""The cells that a student has run, which may differ from those that they have saved."""

import json
import re
from collections.abc import Container
from contextlib import suppress
from typing import Any

from ..bundle import Work
from ..engine.imported.outline import fingerprint
from ..engine.source.plan import Plan
from ..engine.source.read import Cell, Unreadable, read_saved_cells
from ..engine.source.statements import parse
from ..spec import Spec
from . import colab
from .work_files import plans_of

_COMMAND = re.compile(r"\s*(lt|grader)\.(check|submit)\(.*\s*")


class History:
    """The cells that an IPython shell has run, by their numbers: cell n is `In [n]`.

    `tests` has the fingerprints of the handout's test cells.
    """

    def __init__(self, shell: Any, tests: Container[str] = ()) -> None:
        self._shell = shell
        self._tests = tests
        self._inputs: list[str] = shell.history_manager.input_hist_raw
        self._ids: dict[int, str] = {}
        shell.events.register("post_run_cell", self._note)

    def _note(self, outcome: Any) -> None:
        if not (outcome and outcome.info.store_history):
            return
        if cell_id := colab.cell_id(self._shell) or getattr(outcome.info, "cell_id", None):
            self._ids[len(self._inputs) - 1] = cell_id

    def _last_runs(self) -> list[int]:
        """The number of each cell's last run, in the order in which the cells first ran.

        A cell is known by its text while it runs, and where the front end gives no id.
        """
        texts = {cell_id: self._inputs[number] for number, cell_id in self._ids.items()}
        ids = {text: cell_id for cell_id, text in texts.items()}
        last = {}
        for number, text in enumerate(self._inputs[1:], 1):
            last[self._ids.get(number) or ids.get(text, text)] = number
        return list(last.values())

    def _is_test(self, text: str) -> bool:
        return fingerprint(text) in self._tests or bool(_COMMAND.fullmatch(text))

    def _runs_built_on(self, last_runs: Container[int]) -> set[int]:
        """The earlier runs that gave a name its value before one of `last_runs` read it."""
        earlier = set()
        wanted = set[str]()
        for number in reversed(range(1, len(self._inputs))):
            text = self._inputs[number]
            statements = [] if self._is_test(text) else parse([Cell("", number, text)])
            binds = {name for each in statements for name in each.names.binds}
            if number not in last_runs:
                if binds.isdisjoint(wanted):
                    continue
                earlier.add(number)
            for names in (each.names for each in reversed(statements)):
                wanted = (wanted - names.binds) | (names.reads - names.deferred)
        return earlier

    def notebook(self, in_order: bool = False) -> bytes:
        """Return the history as a notebook file, in which a cell's last run counts.

        One that is to run strictly `in_order` also has the earlier runs that those built on.
        A test goes to the end if a cell above it has run again since, so that it sees the change.
        """
        texts: list[str | None] = [None for _ in self._inputs[1:]]
        last_runs = self._last_runs()
        newest = 0
        for number in self._runs_built_on(set(last_runs)) if in_order else ():
            texts[number - 1] = self._inputs[number]
        for number in last_runs:
            text = self._inputs[number]
            is_test = self._is_test(text)
            if is_test and number < newest:
                texts.append(text)
            else:
                texts[number - 1] = text
            if not is_test:
                newest = max(newest, number)
        cells = [{} if text is None else {"cell_type": "code", "source": text} for text in texts]
        return json.dumps({"cells": cells}).encode()

    def unsaved_cells(self, saved: Work) -> list[str]:
        """Name the cells that have run and that no saved file has, but for those that call `lt`."""
        texts: set[str] = set()
        for path, content in saved.files.items():
            with suppress(Unreadable):
                texts.update(entry.text.strip() for entry in read_saved_cells(path, content))
        ran = {number: self._inputs[number].strip() for number in sorted(self._last_runs())}
        return [
            f"cell {number}"
            for number, text in ran.items()
            if text not in texts and not _COMMAND.fullmatch(text)
        ]


def unsaved_names(ran: Work, saved: Work, spec: Spec) -> list[str]:
    """The names that the attempted answers need, and whose last definition is not the saved one."""
    names = []
    for plan, other in zip(plans_of(ran, spec), plans_of(saved, spec), strict=True):
        stubs = {name for name, answer in plan["answers"].items() if not answer["attempted"]}
        if plan["file"] == ran.main and stubs != plan["answers"].keys():
            here = _definitions(plan)
            there = _definitions(other)
            names += [name for name in here if name not in stubs and here[name] != there.get(name)]
    return names


def _definitions(plan: Plan) -> dict[str, str]:
    needed = (step for step in plan["steps"] if step["needed"])
    return {name: step["source"].strip() for step in needed for name in step["binds"]}
