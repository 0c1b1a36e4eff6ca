"""What students receive, as pure functions of an assignment: the same source, the same bytes."""

import ast
import base64
import re
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import nbformat
from nbformat import NotebookNode, v4

from ...files import Files
from ...handed_in import written
from ...spec import CLASS, FUNCTION, PLOT, VARIABLE, Exercise, Question
from ...student import colab
from ...student.handout import runtime_files, support_files
from ...text import points
from .. import Assignment, steps
from ..imported.notebooks import HAND_IN_TEXT, METADATA, StaffNotebook
from ..scripts.script import Script
from ..scripts.solution_markers import defines, strip_markers, strip_solutions
from .general_text import ban, instructions, points_section
from .generated import make_zip
from .page import PAGE, Block, page

_HEADS = {
    FUNCTION: r"^def +%s\b",
    PLOT: r"^def +%s\b",
    CLASS: r"^class +%s\b",
    VARIABLE: r"^(\w+, *)*%s(, *\w+)* *(:.*)?=(?!=)",
}


@dataclass(frozen=True)
class HandoutCell:
    """A cell of a handout, of code or of Markdown."""

    source: str
    code: bool = True
    exercises: tuple[str, ...] = ()  # those that it defines
    question: Question | None = None  # the one that is answered in it
    lists_steps: bool = False  # those of a proof


def cells(assignment: Assignment, script: Script, source: str | None = None) -> list[HandoutCell]:
    """Split a script's stub into cells, or else another version of its `source`."""
    own = (e for e in assignment.spec.exercises if e.name in script.exercises)
    return script_cells(source or script.stub, own, assignment.questions)


def script_cells(
    source: str, exercises: Iterable[Exercise], questions: Iterable[Question]
) -> list[HandoutCell]:
    import jupytext  # It is slow to import, and the site can start without it.

    # Otherwise jupytext would turn a comment such as "# copy the list" into a shell command.
    options = {"extension": ".py", "format_name": "percent", "comment_magics": False}
    parsed = jupytext.reads(source, options)
    heads = {e.name: re.compile(_HEADS[e.kind] % e.name, re.MULTILINE) for e in exercises}
    found = []
    unplaced = list(questions)
    for cell in parsed.cells:
        if not (text := cell.source.strip("\n")):
            continue
        if cell.cell_type == "code":
            found.append(HandoutCell(text, True, tuple(n for n in heads if heads[n].search(text))))
            continue
        question = written.question_headed(text.partition("\n")[0], unplaced)
        unplaced = [each for each in unplaced if each is not question]
        lists_steps = steps.TAG in cell.metadata.get("tags", ())
        found.append(HandoutCell(text, code=False, question=question, lists_steps=lists_steps))
    return found


def with_checks(assignment: Assignment, content: list[HandoutCell]) -> list[HandoutCell]:
    """Add the points, a cell that imports `lt`, each exercise's check, and one that submits."""
    worth = _worth(assignment.spec.exercises)
    checked = []
    for cell in content:
        checked += [
            cell,
            *(HandoutCell(f'lt.check("{name}")  # {worth[name]}') for name in cell.exercises),
        ]
    set_up = colab.set_up_cell(assignment.spec.name, assignment.scripts[0].stem)
    checked.insert(place_of_set_up(checked), HandoutCell(set_up))
    checked.insert(0 if checked[0].code else 1, HandoutCell(points_section(assignment), code=False))
    return [*checked, HandoutCell(HAND_IN_TEXT, code=False), HandoutCell("lt.submit()")]


def place_of_set_up(content: list[HandoutCell]) -> int:
    """Return where imports go: above the first code, and above the first written answer."""
    return next((index for index, cell in enumerate(content) if cell.code or cell.question), 0)


def notebook(content: Iterable[HandoutCell]) -> NotebookNode:
    nodes = []
    for number, cell in enumerate(content, 1):
        make: Any = v4.new_code_cell if cell.code else v4.new_markdown_cell
        metadata = {"answer_to": cell.question.name} if cell.question else {}
        nodes.append(make(cell.source, id=f"cell-{number}", metadata=metadata))
    node: NotebookNode = v4.new_notebook(cells=nodes, metadata=METADATA, nbformat_minor=5)
    return node


def readme(assignment: Assignment) -> str:
    """Write the handout as one page: the introduction, the rules, then the exercises."""
    content = [cell for script in assignment.scripts for cell in cells(assignment, script)]
    blocks = [
        f"```python\n{cell.source}\n```" if cell.code else cell.source
        for cell in content
        if not (cell.question and written.PROMPT in cell.source)
    ]
    titled = blocks and blocks[0].startswith("# ")
    opening = blocks.pop(0) if titled else f"# {assignment.spec.title}"
    return (
        "\n\n".join([opening, points_section(assignment), instructions(assignment), *blocks]) + "\n"
    )


def web_page(assignment: Assignment, *, solved: bool = False) -> str:
    """Write all of the handout's text and code as HTML, with the points and the rules."""
    blocks = [
        *(each for s in assignment.scripts for each in _script_blocks(assignment, s, solved)),
        *(each for n in assignment.notebooks for each in _notebook_blocks(assignment, n, solved)),
    ]
    titled = blocks and not blocks[0].code and blocks[0].text.startswith("# ")
    opening = blocks.pop(0) if titled else Block(f"# {assignment.spec.title}")
    general = [Block(points_section(assignment)), Block(instructions(assignment))]
    return page(assignment.spec.title, [opening, *general, *blocks], assignment.public.handed_out)


def _script_blocks(assignment: Assignment, script: Script, solved: bool) -> Iterator[Block]:
    exercises = _worth(assignment.spec.exercises)
    questions = _worth(assignment.questions)
    # The solved page keeps the cells for written answers, which set those apart from the questions.
    blank = [region for region in script.regions if region.written or not solved]
    source = strip_markers(strip_solutions(script.source, blank)) + script.ending
    for cell in cells(assignment, script, source):
        if question := cell.question:
            answer = assignment.model_answer(question.name) if solved else ""
            worth = f"{question.name}: {questions[question.name]}"
            yield Block(cell.source.replace(written.PROMPT, answer), worth=worth)
        else:
            worth = "; ".join(f"{name}: {exercises[name]}" for name in cell.exercises)
            yield Block(cell.source, cell.code, worth)


def _notebook_blocks(assignment: Assignment, own: StaffNotebook, solved: bool) -> Iterator[Block]:
    unplaced = _worth([*assignment.spec.exercises, *assignment.questions])
    if assignment.notebooks[1:]:
        yield Block(f"## The notebook `{own.name}`")
    for cell in own.cells:
        text = "" if cell.is_case else (cell.solved if solved else cell.stub).strip("\n")
        name = cell.role.question or cell.role.exercise
        worth = f"{name}: {unplaced.pop(name)}" if name in unplaced else ""
        if text or worth:
            is_code = cell.kind != "markdown" and bool(text)
            yield Block(text=text, code=is_code, worth=worth, pasted=pasted_pictures(cell.pasted))


def pasted_pictures(attachments: dict[str, Any]) -> Files:
    """Return the pictures that were pasted into a cell, by the links that show them."""
    pictures = {}
    for name, versions in attachments.items():
        with suppress(ValueError, TypeError, AttributeError):  # The page then names the picture.
            text = "".join(next(iter(versions.values()), ""))
            is_xml = text.lstrip().startswith("<")
            pictures[f"attachment:{name}"] = text.encode() if is_xml else base64.b64decode(text)
    return pictures


def _worth(parts: Iterable[Exercise | Question]) -> dict[str, str]:
    return {each.name: f"{points(each.points)} point{'s' * (each.points != 1)}" for each in parts}


def _with_bans(source: str, exercises: Iterable[Exercise]) -> str:
    """Say in a comment what each exercise forbids, since a script has no table of points.

    No comment begins a cell, because a cell's first line marks the end of a written answer.
    """
    lines = source.split("\n")
    for node in reversed(ast.parse(source).body):
        for exercise in (e for e in exercises if e.forbid and defines(node, e.name, e.kind)):
            place = node.end_lineno or node.lineno
            start = "# "
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                first = node.body[bool(ast.get_docstring(node) and node.body[1:])]
                place = min(each.lineno for each in ast.walk(first) if hasattr(each, "lineno")) - 1
                start = f"{' ' * first.col_offset}# "
            comment = textwrap.wrap(ban(exercise), 100 - len(start), break_long_words=False)
            lines[place:place] = [start + line for line in comment]
    return "\n".join(lines)


def handout_files(assignment: Assignment, *, solved: bool = False) -> Files:
    """Make the contents of assignments/<name>/; if `solved`, with the model answer filled in."""
    texts = {"README.md": readme(assignment)}
    for script in assignment.scripts:
        source = script.solved if solved else script.stub
        node = notebook(with_checks(assignment, cells(assignment, script, source)))
        texts[script.name] = _with_bans(source, assignment.spec.exercises)
        texts[f"{script.stem}.ipynb"] = nbformat.writes(node) + "\n"
    texts |= {each.name: each.source if solved else each.stub for each in assignment.notebooks}
    public = assignment.public
    own = {path: text.encode() for path, text in texts.items()}
    return public.handed_out | own | support_files(public)


def handout_zip(assignment: Assignment, *, solved: bool = False) -> bytes:
    """Zip all that a student needs, in a folder named after the assignment."""
    # The page holds another project's fonts, so it stays out of the folder that a course commits.
    # An imported assignment may have a file of its name, which its code must still find.
    files = {PAGE: web_page(assignment, solved=solved).encode()}
    files |= handout_files(assignment, solved=solved) | runtime_files()
    folder = assignment.spec.name + ("-solutions" if solved else "")
    return make_zip({f"{folder}/{path}": content for path, content in files.items()})
