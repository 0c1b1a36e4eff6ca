"""One answer to one exercise or question, and how much of it another answer has too."""

from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ....reading.code_blocks import Block
from .tokens import Token, code_tokens, prose_tokens


@dataclass(frozen=True, eq=False)
class Medium:
    """How code, or prose, is compared. benchmarks/copies.py measures what these figures give."""

    tokens: Callable[[str], tuple[Token, ...]]
    run: int  # a token is shared if it stands in this many in a row that both answers have
    least_share: float  # of the shorter answer's tokens, for two answers to be alike
    natural: int  # right answers may share this many tokens, which so are no evidence
    per_difference: float  # what each unshared token of the shorter answer takes from the evidence
    enough: int  # the evidence that makes a finding, over several of the model answers
    enough_for_two: int  # the same, between two students or in one model answer
    per_doubling: float  # what that rises by, each time that the class doubles


CODE = Medium(
    tokens=code_tokens,
    run=6,
    least_share=0.75,
    natural=25,
    per_difference=3,
    enough=15,
    enough_for_two=28,
    per_doubling=3,
)
PROSE = Medium(
    tokens=prose_tokens,
    run=4,
    least_share=0.5,
    natural=12,
    per_difference=0.25,
    enough=10,
    enough_for_two=12,
    per_doubling=1,
)


@dataclass(frozen=True, eq=False, slots=True)
class Passage:
    """An answer without the tokens that the handout gave."""

    medium: Medium
    blocks: tuple[Block, ...]
    runs: Sequence[int]  # the hash of the run that starts at each token
    places: Sequence[int]  # each token's block, start and end, one after another

    @property
    def size(self) -> int:
        return len(self.places) // 3


@dataclass(frozen=True, slots=True)
class Overlap:
    """Two answers that are alike."""

    own: Passage
    source: Passage
    shared: int  # the tokens that both have
    evidence: float  # those of them that independent answers would hardly share


Passages = dict[str, Passage]
"""One work's answers, by the name of the exercise or question."""


def runs_in(medium: Medium, texts: Iterable[str]) -> frozenset[int]:
    return frozenset(run for text in texts for run in _runs(medium.tokens(text), medium.run))


def make_passage(medium: Medium, blocks: Sequence[Block], given: Collection[int]) -> Passage:
    """Join `blocks`, and leave out each token that stands in one of the `given` runs."""
    kept: list[Token] = []
    places = array("I")
    for number, block in enumerate(blocks):
        tokens = medium.tokens(block.text)
        dropped = _covered(_runs(tokens, medium.run), given, medium.run)
        for position, token in enumerate(tokens):
            if position not in dropped:
                kept.append(token)
                places.extend((number, token.start, token.end))
    runs = array("q", _runs(kept, medium.run))
    return Passage(medium=medium, blocks=tuple(blocks), runs=runs, places=places)


def _runs(tokens: Sequence[Token], length: int) -> Iterator[int]:
    """Hash each run. A name counts only by where else in the run it stands."""
    words = tuple(token.word for token in tokens)
    names = tuple(token.name for token in tokens)
    for start in range(len(tokens) - length + 1):
        own = names[start : start + length]
        yield hash((words[start : start + length], *map(own.index, own)))


def _covered(runs: Iterable[int], wanted: Collection[int], length: int) -> set[int]:
    starts = (start for start, run in enumerate(runs) if run in wanted)
    return {position for start in starts for position in range(start, start + length)}


def overlap(own: Passage, source: Passage) -> Overlap | None:
    """Compare two answers. They have no overlap unless most of the shorter one is in both."""
    medium = own.medium
    if not (common := set(own.runs).intersection(source.runs)):
        return None
    shared = min(_count(own, common), _count(source, common))
    shorter = min(own.size, source.size)
    if shared < medium.least_share * shorter:
        return None
    evidence = shared - medium.natural - medium.per_difference * (shorter - shared)
    return Overlap(own=own, source=source, shared=shared, evidence=max(evidence, 0))


def _count(passage: Passage, common: set[int]) -> int:
    length = passage.medium.run
    starts = [start for start, run in enumerate(passage.runs) if run in common]
    return length + sum(min(after - before, length) for before, after in pairwise(starts))


def shared_spans(passage: Passage, other: Passage) -> list[list[tuple[int, int]]]:
    """Give, for each block, the stretches of its text that `other` has too."""
    covered = _covered(passage.runs, set(other.runs), passage.medium.run)
    spans: list[list[tuple[int, int]]] = [[] for _ in passage.blocks]
    for position in sorted(covered):
        block, start, end = passage.places[3 * position : 3 * position + 3]
        own = spans[block]
        if own and not any(map(str.isalnum, passage.blocks[block].text[own[-1][1] : start])):
            start = own.pop()[0]
        own.append((start, end))
    return spans
