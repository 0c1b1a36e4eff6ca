"""All that goes along with the items that a manifest takes from one assignment."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import PurePosixPath

from ...bundle import DATA, HIDDEN_DATA
from ...files import Files
from ...spec import Exercise, Question, RubricItem
from ..config import ExerciseTable, QuestionTable
from ..lines import Lines, joined
from ..source import imports
from .bank import TEST_FILES, Bank, Page, Wants
from .sections import Section
from .statements import Module, Statement, lines_of

Wording = Callable[[str, str], str]
"""Brings a text of the item with some name up to date with its new assignment."""


class Selection:
    """The items of one bank that a manifest lists, each with its table there."""

    def __init__(self, bank: Bank, tables: dict[str, ExerciseTable | QuestionTable]) -> None:
        self.bank = bank
        self.tables = tables
        self.wants: dict[Section, Wants] = {}
        self.pages: dict[Section, Page] = {}
        for page, section in (*(bank.homes[name] for name in tables), *self._figures()):
            for each in bank.wants(page, section).sections:
                self.wants[each] = bank.wants(page, each)
                self.pages[each] = page

    def _figures(self) -> Iterator[tuple[Page, Section]]:
        """Yield the figures and examples for which all that they need is taken."""
        for page in self.bank.pages:
            for section in (each for each in page.sections if self.bank.is_figure(page, each)):
                if self.bank.wants(page, section).items.keys() <= self.tables.keys():
                    yield page, section

    @property
    def suffix(self) -> str:
        """What is added to a name of its own that another assignment has too."""
        return self.bank.assignment.spec.name

    @cached_property
    def parameters(self) -> list[str]:
        wanted = {name for wants in self.wants.values() for name in wants.parameters}
        variants = self.bank.assignment.variants
        return [name for name in variants[0] if name in wanted] if variants else []

    def helpers(self, page: Page) -> set[Statement]:
        """Return the statements that it needs from the sections that it leaves out."""
        own = [section for section, home in self.pages.items() if home is page]
        at_hand = {statement for section in own for statement in page.statements(section)}
        return {each for section in own for each in self.wants[section].helpers} - at_hand

    def statements(self, page: Page) -> list[Statement]:
        own = (section for section, home in self.pages.items() if home is page)
        return [*(s for section in own for s in page.statements(section)), *self.helpers(page)]

    def tests(self, file: str) -> set[Statement]:
        return self.bank.tests_of(file, self.tables.keys() & self.bank.exercises.keys())

    def scale(self, name: str) -> float:
        """Return the factor by which an item's points change."""
        table = self.tables[name]
        before = (self.bank.exercises.get(name) or self.bank.questions[name]).points
        return table.points / before if "points" in table.model_fields_set and before else 1.0

    def exercises(self, wording: Wording, own_words: Callable[[str], str]) -> Iterator[Exercise]:
        """Yield the exercises. `own_words` resolves the references in the manifest's own texts."""
        for name, table in self.tables.items():
            if isinstance(table, ExerciseTable):
                old = self.bank.exercises[name].reworded(partial(wording, name))
                yield replace(
                    old,
                    points=table.points if "points" in table.model_fields_set else old.points,
                    hints=tuple(map(own_words, table.hints)) or old.hints,
                    cpu_seconds=table.cpu_seconds or old.cpu_seconds,
                    memory_mb=table.memory_mb or old.memory_mb,
                )

    def questions(self, wording: Wording, own_words: Callable[[str], str]) -> Iterator[Question]:
        for name, table in self.tables.items():
            if isinstance(table, QuestionTable):
                old = self.bank.questions[name]
                scale = self.scale(name)
                rubric = (
                    replace(item, points=scaled(item.points, scale), text=wording(name, item.text))
                    for item in old.rubric
                )
                points = table.points if "points" in table.model_fields_set else old.points
                own = (RubricItem(i.id, i.points, own_words(i.text)) for i in table.rubric)
                has_own = "rubric" in table.model_fields_set
                yield replace(old, points=points, rubric=tuple(own if has_own else rubric))

    @cached_property
    def modules(self) -> dict[str, Lines]:
        """Return the modules that its tests import, and any conftest.py."""
        beside = {n: own for n, own in self.bank.assignment.modules.items() if n not in TEST_FILES}
        tests = [each.node for file in TEST_FILES for each in self.tests(file)]
        names = ["conftest"] * bool(tests) + [name for n in tests for _, name in imports(n)]
        found = {}
        for file in (f"{name}.py" for name in names):  # The loop comes to those that it adds, too.
            if file in beside and file not in found:
                found[file] = beside[file]
                names += [name for _, name in imports(Module(beside[file]).tree)]
        return found

    def data(self) -> Files:
        """Return the files that it names or, from a folder of which it names none, all of them."""
        blocks = [section.lines for section in self.pages]
        blocks += [b for p in self.bank.pages for b in lines_of(p.module.lines, self.helpers(p))]
        blocks += [b for f in TEST_FILES for b in lines_of(self.bank.tests[f].lines, self.tests(f))]
        text = "\n".join(map(joined, (*blocks, *self.modules.values())))
        code = re.sub(r'(?m)^\s*#.*$|(?s:""".*?""")', "", text)
        found: Files = {}
        for folder in (DATA, HIDDEN_DATA):
            files = self.bank.assignment.tests.items()
            own = {path: file for path, file in files if path.startswith(f"{folder}/")}
            named = {path: file for path, file in own.items() if PurePosixPath(path).name in text}
            mentions = len(re.findall(rf"\b{folder}\b(?= */|[.\"'])", code))
            by_name = sum(code.count(PurePosixPath(path).name) for path in named)
            found |= own if mentions > by_name else named
        return found


def scaled(points: float, factor: float) -> float:
    """Keep enough digits that the shares of an item still add up to its points."""
    return round(points * factor, 9)
