"""The model answers that a student may have seen, and the answers that are like them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from ....course import Assignment, find_course
from ....course.config import MANIFEST, read_manifest
from ....course.course import SOLUTIONS, builtin_root
from ....errors import UserError
from ....files import Files
from ....reading.code_blocks import Block, blocks
from .handout import OTHER_CODE, Handout
from .passages import Medium, Overlap, Passage, Passages, overlap


@dataclass(frozen=True)
class ModelOverlap:
    """An answer that is like a model's."""

    label: str  # says which model's, as "the course's model answer"
    overlap: Overlap


def is_a_finding(medium: Medium, alike: dict[str, ModelOverlap]) -> bool:
    """Tell whether a work is more like the models than right answers are by themselves.

    An exercise may have one natural formula, so one answer alone needs as much as two students do.
    """
    evidence = [each.overlap.evidence for each in alike.values() if each.overlap.evidence]
    return sum(evidence) >= (medium.enough if len(evidence) > 1 else medium.enough_for_two)


class Models:
    """Model answers by item. Of two that are the same, the one that was added first is named."""

    def __init__(self, handout: Handout, questions: Iterable[str]) -> None:
        self._handout = handout
        self._questions = set(questions)
        self._answers: dict[tuple[Medium, str], dict[tuple[int, ...], tuple[str, Passage]]]
        self._answers = defaultdict(dict)

    def add_assignment(self, assignment: Assignment, whose: str) -> None:
        """Add its model, alternatives and written answers. `whose` is as "the course's"."""
        self.add_code(assignment.model.files, f"{whose} model answer")
        listing = cache(_listing)
        for each in assignment.alternatives:
            if each.exercise in self._handout.items:
                code = listing(tuple(each.work.files.items()))
                name = each.work.entries[each.exercise]
                if answer := self._handout.answer(code, each.exercise, name):
                    self._add(each.exercise, f"{whose} alternative answer ({each.name})", answer)
        for question in assignment.questions:
            if question.name in self._questions:
                answer = self._handout.prose([("", assignment.model_answer(question.name))])
                self._add(question.name, f"{whose} model answer", answer)

    def add_code(self, files: Files, label: str) -> None:
        for item, answer in self._handout.code(blocks(files)).items():
            self._add(item, label, answer)

    def add_past(self, files: Files, label: str) -> None:
        """Add a model whose own handout is lost, so that its other code may all have been given."""
        for item, answer in self._handout.code(blocks(files)).items():
            if item != OTHER_CODE:
                self._add(item, label, answer)

    def add_built_in(self) -> None:
        """Add each built-in assignment in which an item of one of our names is written.

        One that only takes such an item has the same answers, and is slow to compose.
        """
        course = find_course(builtin_root())
        names = {*self._handout.items, *self._questions} - {OTHER_CODE}
        for name in sorted(course.folder_names()):
            with suppress(UserError):  # In a checkout, it may be half edited.
                items = read_manifest(course.root / SOLUTIONS / name / MANIFEST).items
                if any(item.name in names and not item.source for item in items.values()):
                    self.add_assignment(course.assignment(name), "ltgrade's public")

    def _add(self, item: str, label: str, answer: Passage) -> None:
        self._answers[answer.medium, item].setdefault(tuple(answer.runs), (label, answer))

    def alike(self, work: Passages) -> dict[str, ModelOverlap]:
        """Give the nearest model for each answer that is like any, the most telling first."""
        found = {}
        for item, own in work.items():
            if near := list(self._near(item, own)):
                found[item] = max(near, key=lambda m: (m.overlap.evidence, m.overlap.shared))
        return dict(sorted(found.items(), key=lambda each: -each[1].overlap.evidence))

    def _near(self, item: str, own: Passage) -> Iterator[ModelOverlap]:
        for label, model in self._answers[own.medium, item].values():
            if found := overlap(own, model):
                yield ModelOverlap(label, found)


def _listing(files: tuple[tuple[str, bytes], ...]) -> list[Block]:
    return blocks(dict(files))
