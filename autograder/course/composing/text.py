"""The script of a composed assignment: its sections in order, numbered, with no name twice."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...errors import UserError
from ...spec import Exercise, Question
from ...text import suggest
from ...variants import fill
from ..config import MANIFEST
from ..lines import Line, Lines, rewritten, spaced
from ..parameters import CELL_HEAD
from ..raw_assignment import RawAssignment
from ..scripts.cells import CODE_HEAD, TEXT_HEAD, Cell
from ..scripts.script import make_scripts
from ..scripts.solution_markers import BEGIN, END
from .bank import BACKGROUND, Page
from .order import in_order
from .references import listing, renumbered, with_names
from .sections import HEADING, PLACINGS, Section, heading_of, sections_of
from .selection import Selection, Wording
from .statements import Module, Namespace, edited, lines_of, renaming


class Composition:
    """Lays out what is taken among a TA's own sections. It all goes into the last script."""

    def __init__(self, raw: RawAssignment, selections: list[Selection]) -> None:
        self._raw = raw
        self._selections = selections
        self._top = Line("", raw.folder / MANIFEST, 1)
        kinds = {exercise.name: exercise.kind for exercise in raw.exercises}
        scripts = make_scripts(raw.scripts, kinds, raw.questions)
        modules = {script.path: Module(script.lines) for script in scripts}
        self._own = {s.path: sections_of(s, modules[s.path], raw.questions) for s in scripts}
        last = scripts[-1].path
        self._order = self._own | {last: in_order(raw.manifest, self._own[last], selections)}
        with_exercises = (s for own in self._order.values() for s in own if s.exercises)
        self._numbers = {
            name: number
            for number, section in enumerate(with_exercises, 1)
            for name in section.exercises
        }
        taken = [name for each in selections for name in (*each.tables, *each.parameters)]
        self._refuse_shadows(modules[last], taken)
        names = Namespace(taken)
        names.admit(modules[last].statements, "")
        self._imported: set[str] = set()
        self._renames = {
            page: names.admit(each.statements(page), each.suffix, own=each.tables)
            for each in selections
            for page in each.bank.pages
        }

    def _refuse_shadows(self, own: Module, taken: list[str]) -> None:
        questions = {table.name for table in self._raw.manifest.questions}
        for statement in own.statements:
            for name in statement.binds.intersection(taken) - questions:
                raise UserError(
                    f"{own.lines[statement.node.lineno - 1].place}: {name} comes from another "
                    "assignment too. Give yours another name."
                )

    def renumbered(self, selection: Selection, item: str, text: str) -> str:
        return self._renumbered(selection, selection.bank.homes[item][0], text)

    def _renumbered(self, selection: Selection, page: Page, text: str) -> str:
        known = selection.bank.numbers(page).items()
        return renumbered(text, {n: self._numbers[e] for n, e in known if e in selection.tables})

    def renamed(self, selection: Selection, name: str) -> str:
        renames = (self._renames[page] for page in selection.bank.pages)
        return next((each[name] for each in renames if name in each), name)

    def wording(self, selection: Selection) -> Wording:
        def word(item: str, text: str) -> str:
            page = selection.bank.homes[item][0]
            return with_names(self._renumbered(selection, page, text), self._renames[page])

        return word

    def own_words(self, text: str) -> str:
        """Resolve a TA's references: `{{ name }}`, and the numbers in their own headings."""
        sections = (each for own in self._own.values() for each in own if each.exercises)
        new = {int(s.heading[2]): s.exercises[0] for s in sections if s.heading and s.heading[2]}
        text = renumbered(text, {old: self._numbers[name] for old, name in new.items()})
        return fill(text, self._numbers)

    def own_exercise(self, exercise: Exercise) -> Exercise:
        return exercise.reworded(self.own_words)

    def own_question(self, question: Question) -> Question:
        rubric = (replace(item, text=self.own_words(item.text)) for item in question.rubric)
        return replace(question, rubric=tuple(rubric))

    def scripts(self) -> dict[Path, Lines]:
        return {path: spaced(self._cells(path)) for path in self._order}

    def _cells(self, path: Path) -> Iterator[Lines]:
        opening = self._own[path][0]
        if not (opening.heading and len(opening.heading[1]) == 1):
            yield self._top.beside(TEXT_HEAD, f"# # {' '.join(self._raw.manifest.title.split())}")
        for section in self._order[path]:
            if section in self._own[path]:
                cells = [self._own_cell(cell) for cell in section.cells]
                yield from self._headed(section, cells)
            else:
                yield from self._taken(section)
            if section is opening and path == list(self._order)[-1]:
                yield from self._parameters()

    def _own_cell(self, cell: Cell) -> Lines:
        head = re.sub(rf"""\s+({"|".join(PLACINGS)})=["']\w+["']""", "", cell.head)
        body = rewritten(cell.body, self.own_words) if cell.is_text else cell.body
        parameters = self._raw.variants[0] if self._raw.variants else {}
        known = [*parameters, *(name for each in self._selections for name in each.parameters)]
        for line in body if cell.is_text else ():
            for name in set(re.findall(r"\{\{\s+(\w+)\s+\}\}", line.text)) - set(known):
                advice = suggest(name, [*self._numbers, *known])
                raise UserError(f"{line.place}: {name} is no exercise or parameter. {advice}")
        return (*cell.lines[0].beside(head), *body)

    def _parameters(self) -> Iterator[Lines]:
        """Set them all at the top, above anything that a student may give the same name."""
        blocks = [
            block
            for each in self._selections
            for page in each.bank.pages
            for block in lines_of(
                page.module.lines, (s for n, s in page.parameters.items() if n in each.parameters)
            )
        ]
        if blocks:
            yield (*self._top.beside(CELL_HEAD), *(line for block in blocks for line in block))

    def _taken(self, section: Section) -> Iterator[Lines]:
        selection = next(each for each in self._selections if section in each.pages)
        page = selection.pages[section]
        renames = self._renames[page]
        edits = renaming(
            page.module, [*page.statements(section), *selection.helpers(page)], renames
        )
        lines = edited(page.module.lines, edits)

        def worded(block: Lines) -> Lines:
            new = rewritten(block, partial(self._renumbered, selection, page))
            return rewritten(new, lambda text: with_names(text, renames))

        cells = [
            worded((cell.lines[0], *(lines[n - 1] for n in cell.numbers[-len(cell.body) :])))
            for cell in page.cells(section)
            if cell.body
        ]
        if section is not page.sections[0]:
            yield from self._headed(section, cells)
            return
        yield from self._background(selection, page, list(filter(self._adds_something, cells)))
        if helpers := spaced(map(worded, _helper_blocks(selection, page, lines))):
            yield (*helpers[0].beside(CODE_HEAD), *helpers)

    def _adds_something(self, cell: Lines) -> bool:
        """Tell whether a background's cell is more than imports that an earlier one has made."""
        if any(line.text.strip() == BEGIN for line in cell):  # Students may not get its imports.
            return True
        statements = Module(cell).statements
        made = {ast.dump(each.node) for each in statements if each.is_import}
        is_repeat = len(made) == len(statements) > 0 and made <= self._imported
        self._imported |= made
        return not is_repeat

    def _background(self, selection: Selection, page: Page, cells: list[Lines]) -> list[Lines]:
        """Head a source's opening with whom it concerns, in place of its title."""
        texts = [cell for cell in cells if Cell(cell, range(0)).is_text]
        said = (line.text for cell in texts for line in cell[1:] if line.text.strip("# "))
        if all(line.startswith("# # ") for line in said):
            return [cell for cell in cells if cell not in texts]
        own = (name for name in selection.tables if selection.bank.homes[name][0] is page)
        numbers = sorted({self._numbers[name] for name in own if name in self._numbers})
        whom = f" to exercise{'s' * (len(numbers) > 1)} {listing(numbers)}" if numbers else ""
        title = " ".join(selection.bank.assignment.spec.title.split())
        found = heading_of(Cell(cells[0], range(0)))
        return _with_heading(cells, f"{BACKGROUND}{whom}: {title}", bool(found and found[1] == "#"))

    def _headed(self, section: Section, cells: list[Lines]) -> list[Lines]:
        """Number an exercise's heading, and name a question in the cell of its model answer."""
        if len(section.questions) == 1:
            cells = [_naming(cell, section.questions[0]) for cell in cells]
        if not section.exercises:
            return cells
        heading = heading_of(Cell(cells[0], range(0)))
        words = heading[3] if heading else " ".join(self._title(section.exercises[0]).split())
        return _with_heading(
            cells, f"## {self._numbers[section.exercises[0]]}. {words}", bool(heading)
        )

    def _title(self, name: str) -> str:
        taken = (each.bank.exercises[name] for each in self._selections if name in each.tables)
        return next(e for e in (*self._raw.exercises, *taken) if e.name == name).title


def _helper_blocks(selection: Selection, page: Page, lines: Lines) -> Iterator[Lines]:
    """A helper that the source hides from students stays hidden."""
    for helper in sorted(selection.helpers(page), key=lambda each: each.node.lineno):
        regions = [r for r in page.script.regions if r.begin < helper.numbers[-1]]
        end = max((r.end for r in regions if r.functions), default=0)
        block = lines[helper.numbers[0] - 1 : max(helper.numbers[-1], end)]
        is_hidden = any(helper.node.lineno in region for region in regions)
        yield (*block[0].beside(BEGIN), *block, *block[-1].beside(END)) if is_hidden else block


def _with_heading(cells: list[Lines], heading: str, replaces: bool) -> list[Lines]:
    first = cells[0]
    if replaces:
        index = next(i for i, line in enumerate(first) if i and HEADING.fullmatch(line.text))
        return [
            (*first[:index], *first[index].beside(f"# {heading}"), *first[index + 1 :]),
            *cells[1:],
        ]
    if Cell(first, range(0)).is_text:
        return [(first[0], *first[0].beside(f"# {heading}", "#"), *first[1:]), *cells[1:]]
    return [first[0].beside(TEXT_HEAD, f"# {heading}"), *cells]


def _naming(lines: Lines, question: str) -> Lines:
    cell = Cell(lines, range(0))
    has_answer = cell.is_text and any(line.text.rstrip().endswith(BEGIN) for line in lines)
    if not has_answer or cell.option("question"):
        return lines
    return (*lines[0].beside(f'{TEXT_HEAD} question="{question}"'), *lines[1:])
