"""The scripts of an assignment, each of which becomes one notebook of the handout."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile
from pathlib import Path

from ...handed_in.written import question_headed, uncommented
from ...spec import Question
from ..lines import Lines, joined
from ..source import fault
from .answer_cells import blank_cell
from .cells import CELL
from .solution_markers import Region, defined_in, find_regions, strip_markers, strip_solutions


@dataclass(frozen=True)
class Script:
    """A script as the TA wrote it, with the names of its exercises.

    `ending` has a cell for each question that the TA gave no place.
    """

    path: Path
    lines: Lines
    exercises: tuple[str, ...]
    regions: tuple[Region, ...]
    ending: str = ""

    @cached_property
    def source(self) -> str:
        return joined(self.lines)

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def stem(self) -> str:
        return self.path.stem

    @property
    def stub(self) -> str:
        return strip_solutions(self.source, self.regions) + self.ending

    @property
    def solved(self) -> str:
        return strip_markers(self.source)

    def methods(self, name: str) -> tuple[str, ...]:
        """The methods of the class `name` in which students have something to write."""
        paths = (region.functions for region in self.regions if len(region.functions) == 2)
        return tuple(dict.fromkeys(method for owner, method in paths if owner == name))


def make_scripts(
    texts: Mapping[Path, Lines], kinds: Mapping[str, str], questions: Sequence[Question]
) -> tuple[Script, ...]:
    """Check the scripts. `kinds` gives the kind of each exercise, which one of them must define."""
    scripts = []
    left = dict(kinds)
    paths = list(texts)
    for path, lines in texts.items():
        source = joined(lines)
        here = defined_in(source, path, kinds)
        if again := here - left.keys():
            raise fault(path, 1, f"{min(again)} is defined in an earlier notebook too. Keep one.")
        own = {name: left.pop(name) for name in list(left) if name in here or path == paths[-1]}
        scripts.append(
            Script(
                path=path,
                lines=lines,
                exercises=tuple(own),
                regions=find_regions(source, path, own, questions),
            )
        )
    answered = set()
    for script in scripts:
        for region in script.regions:
            if not region.written:
                continue
            if region.written.question in answered:
                message = f"{region.written.question} has two model answers. Keep one."
                raise fault(script.path, region.begin, message)
            answered.add(region.written.question)
    places = _places(scripts, questions)
    cells = ("\n".join(["", *blank_cell(q), ""]) for q in questions if q.name not in places)
    return (*scripts[:-1], replace(scripts[-1], ending="".join(cells)))


def with_ends(questions: Sequence[Question], scripts: Sequence[Script]) -> tuple[Question, ...]:
    """Tell each question what follows its answer, so that cells added in between are part of it."""
    places = _places(scripts, questions)
    return tuple(replace(question, ends_at=places[question.name]) for question in questions)


def _places(scripts: Sequence[Script], questions: Sequence[Question]) -> dict[str, str]:
    """The first line after each answer cell of the stubs, by question."""
    places: dict[str, str] = {}
    for script in scripts:
        lines = script.stub.split("\n")
        for index, line in enumerate(lines):
            unplaced = [each for each in questions if each.name not in places]
            if line.startswith("#") and (found := question_headed(uncommented(line), unplaced)):
                places[found.name] = _start_of_next_cell(lines[index:])
    return places


def _start_of_next_cell(lines: list[str]) -> str:
    later = dropwhile(lambda line: not CELL.match(line), lines)
    texts = (uncommented(line).strip() for line in later if not CELL.match(line))
    return next(filter(None, texts), "")
