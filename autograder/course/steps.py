"""A proof in steps becomes a variable, with its labels, its cells and its hidden test."""

import ast
import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import count
from pathlib import Path

from ..errors import UserError
from ..spec import VARIABLE, Step
from ..variants import PLACEHOLDER
from .config import ExerciseTable, Manifest, StepTable
from .lines import Line, Lines, joined, read_lines, spaced
from .scripts.cells import CODE_HEAD, TEXT_HEAD, cells_of
from .scripts.solution_markers import BEGIN, END, defines
from .source import parse
from .toml_lines import line_of

TAG = "steps"
"""The tag of the cell that lists a proof's steps."""
RULE = (
    "Use every true step, even one that you could do in your head, and put each after those whose "
    "results or symbols it uses. Leave out a step if anything that it asserts can fail. Any such "
    "order earns full points, and others earn a share."
)

# No label looks like another, or spells a word.
_LETTERS = "ABCDEFGHJKMNPQRTUVWXYZ"
_DIGITS = "23456789"
_SHORTEST = 3
_HOW = (
    "**The steps.** They stand here in no particular order, and some may be false. Set `{name}` to "
    "a list of their labels, each in quotes. {rule}"
)


@dataclass(frozen=True)
class Proof:
    """An exercise of this kind. `place` is where the manifest lists it."""

    table: ExerciseTable
    place: Line

    @cached_property
    def labels(self) -> dict[str, str]:
        """Give each id's label. It outlasts any change to the texts, since stored answers hold it.

        Two labels that would be the same both grow, so that neither can come to mean the other.
        """
        codes = {step.id: _code(self.table.name, step.id) for step in self.table.steps}

        def label(code: str) -> str:
            starts = (code[:length] for length in count(_SHORTEST))
            return next(s for s in starts if sum(c.startswith(s) for c in codes.values()) == 1)

        return {name: label(code) for name, code in codes.items()}

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """List the steps as students get them: shuffled, and never in a right order."""
        orders = (self._shuffled(attempt) for attempt in count())
        order = next(each for each in orders if not _follows(each))
        return tuple(Step(self.labels[step.id], step.text.strip()) for step in order)

    @property
    def has_counted_ids(self) -> bool:
        """Tell whether its ids are such as s1 and s2, or a and b, which anybody could guess."""
        true = (step for step in self.table.steps if not step.wrong)
        return len({re.sub(r"\d+|^.$", "", step.id) for step in true}) == 1

    def _shuffled(self, attempt: int) -> list[StepTable]:
        return sorted(self.table.steps, key=lambda step: _code(str(attempt), step.text + step.id))

    def cells(self) -> Lines:
        """Write the cell that lists the steps, and below it one with a model answer."""
        paragraphs = [_HOW.format(name=self.table.name, rule=RULE)]
        paragraphs += [f"**{step.label}.** {step.text}" for step in self.steps]
        text = (f"# {line}".rstrip() for line in "\n\n".join(paragraphs).split("\n"))
        graph = {step.id: step.after for step in self.table.steps if not step.wrong}
        order = [self.labels[name] for name in TopologicalSorter(graph).static_order()]
        answer = f"{self.table.name} = {json.dumps(order)}"
        head = f'{TEXT_HEAD} tags=["{TAG}"]'
        return self.place.beside(head, *text, "", CODE_HEAD, BEGIN, answer, END)

    def hidden_test(self, parameters: Sequence[str]) -> Lines:
        labels = self.labels
        rules = {
            labels[step.id]: {
                "text": step.text,
                "after": [] if step.wrong else [labels[name] for name in step.after],
                "wrong": step.wrong.strip(),
            }
            for step in self.table.steps
        }
        name = self.table.name
        variant = ", variant" if set(PLACEHOLDER.findall(repr(rules))) & set(parameters) else ""
        return self.place.beside(
            f'@pytest.mark.exercise("{name}", points={self.table.points!r})',
            f"def test_{name}_follows(student, check{variant}):",
            '    """The proof has every true step, each after those that it needs."""',
            f"    check._proof(student.{name}, {rules!r}{variant})",
        )


def proofs_in(path: Path, manifest: Manifest) -> dict[str, Proof]:
    """Give the proofs of the manifest at `path` by their names."""
    tables = {index: table for index, table in enumerate(manifest.exercises) if table.steps}
    lines = read_lines(path) if tables else ()
    text = joined(lines)
    return {
        table.name: Proof(table, lines[line_of(text, ("exercises", index, "name")) - 1])
        for index, table in tables.items()
    }


def _code(salt: str, text: str) -> str:
    digest = hashlib.sha256(f"{salt}\n{text}".encode()).digest()
    alphabets = (_LETTERS, _DIGITS) * (len(digest) // 2)
    return "".join(own[byte % len(own)] for byte, own in zip(digest, alphabets, strict=True))


def _follows(order: list[StepTable]) -> bool:
    true = [step for step in order if not step.wrong]
    ids = [step.id for step in true]
    return all(set(step.after) <= set(ids[:index]) for index, step in enumerate(true))


def with_cells(scripts: dict[Path, Lines], proofs: Iterable[Proof]) -> dict[Path, Lines]:
    """Put each proof's cells where a script has `name = ...`, or else at the end of the last."""
    scripts = dict(scripts)
    for proof in proofs:
        for path, lines in scripts.items():
            if span := _span_of_blank(lines, path, proof.table.name):
                scripts[path] = (*lines[: span.start], *proof.cells(), *lines[span.stop :])
                break
        else:
            last = list(scripts)[-1]
            heading = proof.place.beside(TEXT_HEAD, f"# ## {' '.join(proof.table.title.split())}")
            scripts[last] = spaced([scripts[last], heading, proof.cells()])
    return scripts


def _span_of_blank(lines: Lines, path: Path, name: str) -> range | None:
    """Find the line `name = ...`, with the head of its cell if nothing stands between them."""
    tree = parse(joined(lines), path)
    for node in (each for each in tree.body if defines(each, name, VARIABLE)):
        above = [n for n, line in enumerate(lines[: node.lineno - 1]) if line.text.strip()]
        is_marked = bool(above) and lines[above[-1]].text.strip() == BEGIN
        if is_marked or ast.unparse(node) != f"{name} = ...":
            raise UserError(
                f"{lines[node.lineno - 1].place}: the answer to {name} comes from its steps in the "
                f"manifest. Write only `{name} = ...` here, with no solution markers."
            )
        heads = {cell.numbers[0] - 1 for cell in cells_of(lines, tree) if not cell.is_text}
        start = above[-1] if above and above[-1] in heads else node.lineno - 1
        return range(start, node.end_lineno or node.lineno)
    return None


def with_tests(hidden: Lines, proofs: Iterable[Proof], parameters: Sequence[str]) -> Lines:
    """Add each proof's test below a TA's hidden tests, whose lines keep their numbers."""
    tests = spaced(proof.hidden_test(parameters) for proof in proofs)
    return (*hidden, *tests[0].beside("import pytest", "", ""), *tests)
