"""Read an otter master notebook into a draft."""

import ast
import re
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, v4

from ...course.imported.cell_markers import ANSWER, HIDDEN, SHARED, STUB, Line
from ...course.imported.notebooks import Role, load_notebook
from ...course.imported.outline import parse_cell
from ...errors import UserError
from ...text import decode_code
from ..draft import Draft, headings, marked_lines, require_python, whole_answer
from .cases import Case, read_case, read_config, shadowed, share_points
from .formats import IGNORED, WRITTEN_SOLUTION, boundary, cells_of
from .side_files import take_side_files
from .solutions import code_lines, with_student_seed, without_ignored

_SECONDS = 120  # for a cell. otter itself has no limit.
_WRITE_HERE = "_Type your answer here, replacing this text._"
_NOT_CARRIED = ("plugins", "points_possible", "score_threshold", "grade_from_log")


@dataclass
class _Question:
    """A question as far as it is read. `answers` are the places of its answer's cells."""

    number: int
    config: dict[str, Any]
    block: str = "question"
    has_prompt: bool = False
    answers: list[int] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)


def is_master(notebook: NotebookNode) -> bool:
    return any(boundary(cell) for _, cell in cells_of(notebook))


def read_master(path: Path) -> Draft:
    notebook = load_notebook(path)
    require_python(path, notebook)
    reader = _Reader(path)
    # The settings hold for the whole notebook, wherever they stand.
    for number, cell in sorted(cells_of(notebook), key=lambda each: boundary(each[1]) != "config"):
        try:
            reader.read(number, cell)
        except ValueError as error:
            where = f"{path}, cell {reader.opening if boundary(cell) == 'end question' else number}"
            raise UserError(f"{where}: {error}. Correct that cell.") from None
    return reader.finish()


class _Reader:
    """Takes the cells in turn. It raises ValueError for one that otter would refuse too."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._name = path.name
        self._draft = Draft(
            tool="otter", title=path.stem, cpu_seconds=_SECONDS, notebooks={path.name: []}
        )
        self._cells = self._draft.notebooks[path.name]
        self._config: dict[str, Any] = {}
        self._question: _Question | None = None
        self.opening = 0  # The number of the cell that began the last question.

    def read(self, number: int, cell: NotebookNode) -> None:
        question = self._question
        if IGNORED.match(cell.source):
            self._draft.remark(self._name, number, "it is marked to be ignored, and was left out.")
        elif mark := boundary(cell):
            self._cross(mark, number, cell.source.splitlines())
        elif question and question.block == "tests":
            if cell.cell_type != "code":
                raise ValueError("only code may stand among the tests")
            if cell.source.strip():
                question.cases.append(read_case(number, cell, self._as_doctest))
        else:
            if question and question.block != "question":
                question.answers.append(len(self._cells))
            self._draft.add_cell(self._name, number, cell, self._lines(number, cell), Role())

    def finish(self) -> Draft:
        draft = self._draft
        seed = self._table("seed")
        generate = self._table("generate")
        if self._question:
            where = f"{self._path}, cell {self._question.number}"
            raise UserError(f"{where}: this question never ends. Add a raw cell # END QUESTION.")
        variable = seed.get("variable") or generate.get("seed_variable")
        value = seed.get("autograder_value") if seed.get("variable") else generate.get("seed")
        value = self._config["seed"] if type(self._config.get("seed")) is int else value  # otter 2
        if value is not None:
            both = f"__import__('numpy').random.seed({value}); __import__('random').seed({value})"
            draft.before_each_cell = f"{variable} = {value}" if variable else both
        draft.title = next(iter(headings(self._cells)), draft.title)
        draft.remarks += [
            f"{self._name}, its settings: {key} is not carried over, and may change points."
            for key in _NOT_CARRIED
            if self._config.get(key) or generate.get(key)
        ]
        take_side_files(draft, self._path, self._config)
        return draft

    def _table(self, key: str) -> dict[str, Any]:
        table = self._config.get(key)
        return table if isinstance(table, dict) else {}

    @property
    def _as_doctest(self) -> bool:
        return bool(self._table("tests").get("ok_format", True))

    def _configure(self, config: dict[str, Any]) -> None:
        name = config.get("config_file")
        from_file = _read_config_file(self._path.parent / str(name)) if name else {}
        for key, value in (*from_file.items(), *config.items()):
            self._config[key] = self._table(key) | value if isinstance(value, dict) else value

    def _cross(self, mark: str, number: int, lines: list[str]) -> None:
        side, _, block = mark.partition(" ")
        question = self._question
        if mark == "config":
            self._configure(read_config(lines))
        elif mark == "begin question" and not question:
            self._question = _Question(number, read_config(lines))
            self.opening = number
            if "name" not in self._question.config:
                raise ValueError("this question has no name")
        elif not question or question.block != (block if side == "end" else "question"):
            raise ValueError(f"# {mark.upper()} is out of place")
        elif mark == "end question":
            self._end(question)
            self._question = None
        elif block == "question":
            raise ValueError("a question begins inside another")
        else:
            question.block = block if side == "begin" else "question"
            question.has_prompt |= block == "prompt"

    def _lines(self, number: int, cell: NotebookNode) -> list[Line]:
        remark = partial(self._draft.remark, self._name, number)
        question = self._question
        texts = without_ignored(cell.source)
        source = "\n".join(texts)
        is_solution = question and question.block == "solution"
        if cell.cell_type != "code":
            is_included = "otter_include" in cell.get("metadata", {}).get("tags", ())
            if question and is_solution and not is_included:
                needs_prompt = question.config.get("manual") and not question.has_prompt
                question.has_prompt |= bool(needs_prompt)
                return whole_answer(source, _WRITE_HERE if needs_prompt else "")
            found = WRITTEN_SOLUTION.search(source)
            if found and not is_included and (question or found[1].isupper()):
                remark("students do not get what it has under `Solution`, though otter gave it.")
                above = map(Line, source[: found.start()].splitlines())
                return [*above, *whole_answer(source[found.start() :], "")]
            return marked_lines(texts, lambda line: "", _WRITE_HERE, remark)
        if "# BEGIN PLUGIN" in source:
            remark("its plugin is not carried over.")
            texts = re.sub(r"(?s)[^\n]*# BEGIN PLUGIN.*# END PLUGIN", "", source).split("\n")
        lines = code_lines(texts, remark)
        if question and is_solution and _is_unmarked_answer(lines, source):
            remark(
                "nothing in this solution is marked, so otter gave students all of it. Now they "
                "get none of it. If they should, delete its markers."
            )
            lines = whole_answer(source, "" if question.has_prompt else "...")
        if variable := self._table("seed").get("variable"):
            lines = with_student_seed(lines, variable, self._table("seed").get("student_value"))
        return lines

    def _end(self, question: _Question) -> None:
        draft = self._draft
        config = question.config
        unused = shadowed(question.cases)
        cases = [case for case in question.cases if case not in unused]
        for case in unused:
            reason = "a later test of its question has the same name, so otter never ran this one."
            draft.remark(self._name, case.number, reason)
        add = partial(draft.add_item, self._name, question.number)
        remark = partial(draft.remark, self._name, question.number)
        name = str(config["name"])
        if cases:
            shares = share_points(config.get("points"), cases)
            is_whole = bool(config.get("all_or_nothing"))
            item = add(name, round(sum(shares), 6), all_or_nothing=is_whole)
            for case, points in zip(cases, shares, strict=True):
                self._add_case(case, name, item.name, 0 if is_whole else points)
            if not config.get("manual"):
                return
            item = add(f"{name}_by_hand", 0, by_hand=True)
            remark(f"{name} has tests and is manual too. Give {item.name} its points.")
        else:
            total = config.get("points")
            item = add(
                name,
                share_points(total or 0, [Case(number=0, source="", hidden=False, config={})])[0],
                by_hand=True,
            )
            if not config.get("manual"):
                remark(f"{name} has no test, so it is marked by hand.")
            if total is None:
                remark(f"{name} has no points. Give it some in assignment.toml.")
        if not question.answers:
            question.answers.append(len(self._cells))
            blank = v4.new_markdown_cell()
            draft.add_cell(self._name, question.number, blank, [Line(_WRITE_HERE)], Role())
        for place in question.answers:
            own_id = f"{item.name}-answer" if place == question.answers[0] else ""
            role = Role(id=own_id, question=item.name)
            self._cells[place] = replace(self._cells[place], role=role)

    def _add_case(self, case: Case, old_name: str, exercise: str, points: float) -> None:
        role = Role(
            id=old_name,
            exercise=exercise,
            points=points,
            format="doctest" if self._as_doctest else "function",
            advice=str(case.config.get("failure_message") or ""),
        )
        cell = v4.new_raw_cell() if self._as_doctest else v4.new_code_cell()
        lines = [Line(text, HIDDEN if case.hidden else SHARED) for text in case.source.split("\n")]
        self._draft.add_cell(self._name, case.number, cell, lines, role)
        if case.config.get("success_message"):
            self._draft.remark(self._name, case.number, "its success_message is not shown.")


def _read_config_file(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise ValueError(f"its config_file, {path}, is missing")
    try:
        return read_config([decode_code(path.read_bytes())])
    except ValueError as error:
        raise UserError(f"{path}: {error}. Correct that file.") from None


def _is_unmarked_answer(lines: list[Line], source: str) -> bool:
    """Tell whether a solution is code with nothing marked. With `...` in it, it is only a stub."""
    tree = parse_cell(source)
    indices = (node.slice for node in ast.walk(tree) if isinstance(node, ast.Subscript))
    others = set(ast.walk(tree)).difference(*map(ast.walk, indices))
    is_stub = any(isinstance(node, ast.Constant) and node.value is ... for node in others)
    is_marked = any(line.role in (ANSWER, STUB) for line in lines)
    return bool(tree.body) and not (is_marked or is_stub)
