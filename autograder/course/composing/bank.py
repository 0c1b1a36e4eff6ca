"""An assignment as a bank of items: what each exercise and question consists of, and needs."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from ...bundle import HIDDEN_TESTS, PUBLIC_TESTS
from ...errors import UserError
from ...text import suggest
from ...variants import PLACEHOLDER
from ..assignment import Assignment
from ..config import MANIFEST
from ..lines import Lines, joined, rewritten
from ..parameters import parameter_cells
from ..scripts.cells import Cell
from ..scripts.script import Script
from .public_imports import public_names, with_single_imports
from .references import names_in, numbers_in
from .sections import Section, sections_of
from .statements import Module, Statement

TEST_FILES = (PUBLIC_TESTS, HIDDEN_TESTS)
INTRODUCTION = "introduction"
"""The tag of a cell that speaks of its own assignment as a whole, and so is never taken."""

Place = Callable[[int], str]
"""Says where a line of some text stands, given how many come before it."""

BACKGROUND = "## Background"
_BACKGROUND_TO = re.compile(rf"(?m)^(# {BACKGROUND}) to exercises? [^:\n]*")
_ABOUT_A_FIGURE = re.compile(r"\b(figure|panel)", re.IGNORECASE)


@dataclass
class Wants:
    """What some sections cannot do without."""

    items: dict[str, str] = field(default_factory=dict)  # each with the reason
    sections: set[Section] = field(default_factory=set)  # such as a figure that a question reads
    helpers: set[Statement] = field(default_factory=set)  # of sections that may be left out
    parameters: set[str] = field(default_factory=set)


class Page:
    """One script of a bank."""

    def __init__(self, script: Script, assignment: Assignment) -> None:
        # In a script that is itself composed, these numbers are no references.
        lines = rewritten(script.lines, lambda text: _BACKGROUND_TO.sub(r"\1", text))
        self.script = script = replace(script, lines=lines)
        self.module = Module(lines)
        self.sections = sections_of(script, self.module, assignment.questions)
        cells = parameter_cells(script.lines, self.module.tree) if assignment.variants else {}
        self._parameter_lines = {number for cell in cells for number in cell.numbers}
        nodes = {node: name for own in cells.values() for name, node in own.items()}
        self.parameters = {nodes[s.node]: s for s in self.module.statements if s.node in nodes}
        with_exercises = [each for each in self.sections if each.exercises]
        written = {int(s.heading[2]): s for s in with_exercises if s.heading and s.heading[2]}
        self.numbered = written or dict(enumerate(with_exercises, 1))

    def cells(self, section: Section) -> list[Cell]:
        """Return the cells that go along when a section is taken."""
        return [
            cell
            for cell in section.cells
            if not (cell.has_tag(INTRODUCTION) or cell.numbers[0] in self._parameter_lines)
        ]

    def statements(self, section: Section) -> list[Statement]:
        numbers = {number for cell in self.cells(section) for number in cell.numbers}
        return [each for each in section.statements if each.node.lineno in numbers]

    def section_of(self, statement: Statement) -> Section:
        return next(each for each in self.sections if statement in each.statements)


class Bank:
    """An assignment that others may take from. `label` is how a manifest names it."""

    def __init__(self, assignment: Assignment, label: str) -> None:
        self.assignment = assignment
        self.label = label
        self.pages = [Page(script, assignment) for script in assignment.scripts]
        self.exercises = {each.name: each for each in assignment.spec.exercises}
        self.questions = {each.name: each for each in assignment.questions}
        self.tests = {
            PUBLIC_TESTS: Module(assignment.modules.get(PUBLIC_TESTS, ())),
            HIDDEN_TESTS: Module(with_single_imports(assignment.modules.get(HIDDEN_TESTS, ()))),
        }
        self.own_wants = cache(self._own_wants)

    @cached_property
    def homes(self) -> dict[str, tuple[Page, Section]]:
        """Find each item's section. A question with no place in a script has one with no cell."""
        last = self.pages[-1]
        homes = {name: (last, Section((), (), questions=(name,))) for name in self.questions}
        return homes | {
            name: (page, section)
            for page in self.pages
            for section in page.sections
            for name in section.items
        }

    def is_figure(self, page: Page, section: Section) -> bool:
        """Tell whether a section that is no item's has code that calls for some."""
        is_between = not section.items and section is not page.sections[0]
        return bool(is_between and section.statements and self.own_wants(page, section).items)

    def background(self, page: Page, section: Section) -> list[Section]:
        """List the opening, and what else was written above a section for all items to share."""
        above = page.sections[: page.sections.index(section)] if section.cells else []
        shared = (each for each in above[1:] if each.lines[0].path == section.lines[0].path)
        return above[:1] + [s for s in shared if not (s.items or self.is_figure(page, s))]

    def wants(self, page: Page, section: Section) -> Wants:
        """Add up what a section wants itself, and what its background and any figure of its do."""
        together = Wants()
        sections = [section]
        for each in sections:
            own = self.own_wants(page, each)
            together.items = own.items | together.items
            together.helpers |= own.helpers
            together.parameters |= own.parameters
            more = (*self.background(page, each), *own.sections)
            sections += [other for other in more if other not in sections]
        together.sections = set(sections)
        together.items = {n: why for n, why in together.items.items() if n not in section.items}
        return together

    def needs(self, name: str) -> dict[str, str]:
        """Give the items that one needs, directly or not, in order and each with the reason."""
        found = {name: ""}
        names = [name]
        for each in names:
            page, section = self.homes[each]
            shared = dict.fromkeys(section.items, f"it shares its text with {each}")
            for other, why in (shared | self.wants(page, section).items).items():
                if other not in found:
                    found[other] = why if each == name else f"{each} needs it"
                    names.append(other)
        return {n: found[n] for n in (*self.exercises, *self.questions) if n in names[1:]}

    def tests_of(self, file: str, exercises: Iterable[str]) -> set[Statement]:
        """Return the tests of some exercises in one file, with all that they need there."""
        module = self.tests[file]
        graded = set(exercises)
        tests = [test for test, own in self._graded_by[file].items() if own & graded]
        found = module.reach([*tests, *filter(_concerns_every_test, module.statements)])
        if file == PUBLIC_TESTS:
            shared = public_names(self.tests_of(HIDDEN_TESTS, graded))
            found |= module.reach(s for name in shared for s in module.binders.get(name, ()))
        return found if graded else set()

    @cached_property
    def _graded_by(self) -> dict[str, dict[Statement, set[str]]]:
        return {
            file: {
                test: {name for each in module.reach([test]) for name, _ in markers(each)}
                for test in module.statements
                if test.is_test
            }
            for file, module in self.tests.items()
        }

    def _own_wants(self, page: Page, section: Section) -> Wants:
        wants = Wants()
        lines = tuple(line for cell in page.cells(section) for line in cell.lines)
        mentioned: dict[str, str] = {}
        for text, place in self._texts(section, lines):
            for number, offset in numbers_in(text):
                for name in self._numbered(page, number):
                    wants.items.setdefault(name, f"{place(offset)} refers to it")
            for name, offset in names_in(text):
                mentioned.setdefault(name, f"{place(offset)} mentions it")
            wants.parameters |= self._parameters & set(PLACEHOLDER.findall(text))
        for statement in page.statements(section):
            where = page.script.lines[statement.node.lineno - 1].place
            mentioned = dict.fromkeys(statement.reads, f"the code at {where} uses it") | mentioned
        self._follow(page, section, mentioned, wants)
        for name in section.items:
            self._add_declared(page, section, name, wants)
        for file, module in self.tests.items():
            for statement in self.tests_of(file, section.exercises):
                for other, _ in markers(statement):
                    wants.items.setdefault(other, f"they share a test in {file}")
                wants.parameters |= self._parameters_read(module, statement)
        wants.items = {n: why for n, why in wants.items.items() if n in self.homes}
        return wants

    def _numbered(self, page: Page, number: int) -> tuple[str, ...]:
        section = next(
            (p.numbered[number] for p in (page, *self.pages) if number in p.numbered), None
        )
        return section.exercises if section else ()

    def numbers(self, page: Page) -> dict[int, str]:
        """Give an exercise for each number by which a page may refer to one."""
        known = {number for each in self.pages for number in each.numbered}
        return {number: self._numbered(page, number)[0] for number in known}

    @cached_property
    def _parameters(self) -> set[str]:
        return set(self.assignment.variants[0]) if self.assignment.variants else set()

    def _parameters_read(self, module: Module, statement: Statement) -> set[str]:
        """Name the parameters that a test reads: those that it names or, if it names none, all."""
        arguments = (each for each in ast.walk(statement.node) if isinstance(each, ast.arg))
        if not (self._parameters and any(each.arg == "variant" for each in arguments)):
            return set()
        uses = [n for n in ast.walk(statement.node) if getattr(n, "id", "") == "variant"]
        keys = [
            node.slice.value
            for node in ast.walk(statement.node)
            if isinstance(node, ast.Subscript)
            and node.value in uses
            and isinstance(node.slice, ast.Constant)
        ]
        return self._parameters & set(keys) if len(keys) == len(uses) else self._parameters

    def _texts(self, section: Section, lines: Lines) -> Iterator[tuple[str, Place]]:
        """Yield all that students and markers read of a section, each with where it stands."""
        yield joined(lines), lambda offset: lines[offset].place
        for name in section.exercises:
            yield "\n".join(self.exercises[name].hints), _always(f"a hint of {name}")
            for mistake in (each for each in self.assignment.mistakes if each.exercise == name):
                yield mistake.sentence, _always(f"the mistake {name}__{mistake.name}")
        for name in section.questions:
            rubric = self.questions[name].rubric
            yield "\n".join(item.text for item in rubric), _always(f"the rubric of {name}")
        for file in TEST_FILES:
            for test in self.tests_of(file, section.exercises):
                is_read = test.is_test or file == PUBLIC_TESTS
                if is_read and isinstance(test.node, ast.FunctionDef):
                    yield ast.get_docstring(test.node) or "", _always(f"{test.node.name} in {file}")

    def _follow(self, page: Page, section: Section, names: dict[str, str], wants: Wants) -> None:
        """Add what sets some `names`, each of which comes with the reason why it is wanted."""
        at_hand = {*page.statements(section), *page.statements(page.sections[0])}
        queue = list(names.items())
        for name, why in queue:
            binders = [s for s in page.module.binders.get(name, ()) if not _is_guard(s)]
            if name in self.exercises:
                wants.items.setdefault(name, why)
            elif name in self._parameters:
                wants.parameters.add(name)
            elif not any(name in each.binds for each in at_hand.intersection(binders)):
                for helper in _first_setting(page, name, binders) - wants.helpers:
                    wants.helpers.add(helper)
                    queue += [(other, why) for other in sorted(helper.reads)]

    def _add_declared(self, page: Page, section: Section, item: str, wants: Wants) -> None:
        uses = self.exercises[item].uses if item in self.exercises else ()
        wants.items |= dict.fromkeys(uses, f"{item} `uses` it")
        for name in self.assignment.needs.get(item, ()):
            if name in self.homes:
                wants.items[name] = f"{item} lists it under `needs`"
            elif binders := page.module.binders.get(name):
                self._want_section(page.section_of(binders[0]), item, wants)
            else:
                advice = suggest(name, [*self.homes, *page.module.binders], "Remove it.")
                raise UserError(
                    f"{self.assignment.folder / MANIFEST}: {item} needs {name}, which is no "
                    f"exercise, question or function of the script. {advice}"
                )
        is_declared = bool(wants.sections)
        if item in self.questions and not is_declared and section.cells:
            above = page.sections[: page.sections.index(section)]
            figures = [each for each in above if self.is_figure(page, each)]
            if figures and _ABOUT_A_FIGURE.search(joined(section.lines)):
                wants.sections.add(figures[-1])

    @staticmethod
    def _want_section(section: Section, item: str, wants: Wants) -> None:
        wants.items |= dict.fromkeys(section.items, f"{item} needs a function beside it")
        wants.sections |= set() if section.items else {section}


def _first_setting(page: Page, name: str, binders: list[Statement]) -> set[Statement]:
    """Keep to the first section that sets a name, since examples further down may use it anew."""
    first = next((page.section_of(each) for each in binders if name in each.binds), None)
    own = {each for each in binders if first and each in first.statements}
    hidden = (r for r in page.script.regions if not r.functions)
    regions = [r for r in hidden if any(each.node.lineno in r for each in own)]
    return own | {s for s in page.module.statements if any(s.node.lineno in r for r in regions)}


def _always(place: str) -> Place:
    return lambda offset: place


def _is_guard(statement: Statement) -> bool:
    return isinstance(statement.node, ast.If) and "__name__" in ast.unparse(statement.node.test)


def _concerns_every_test(statement: Statement) -> bool:
    """Tell whether a statement may act on tests that do not name it, as `np.seterr(...)` does."""
    if isinstance(statement.node, ast.Expr):
        return isinstance(statement.node.value, ast.Call) and not statement.changes
    return statement.is_fixture and "autouse" in ast.unparse(statement.node)


def markers(statement: Statement) -> Iterator[tuple[str, ast.expr]]:
    """Yield the exercise and the points of each `exercise` marker in a statement."""
    for node in ast.walk(statement.node):
        match node:
            case ast.Call(
                ast.Attribute(attr="exercise") | ast.Name("exercise"), [ast.Constant(name)]
            ):
                yield from ((str(name), k.value) for k in node.keywords if k.arg == "points")
