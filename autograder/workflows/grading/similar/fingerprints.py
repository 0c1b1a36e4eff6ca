"""How alike two students' code is, whatever its names, its comments and the order of its parts.

Code becomes fingerprints by winnowing (Schleimer, Wilkerson and Aiken, 2003). Right answers to
short exercises are much alike, so a fingerprint weighs less the more students have it.
"""

import heapq
import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import TypeVar

from ....reading.code_blocks import Block
from .tokens import code_tokens

Key = TypeVar("Key", bound=Hashable)
Prints = frozenset[int]

# Any 10 tokens in a row that two students share give them a fingerprint.
_TOKENS = 8
_WINDOW = 3
_NEAREST = 5
# Only a fingerprint that this few have makes a pair worth comparing, so that the time is linear.
_RARE = 12
# This many rare fingerprints count as unshared in every pair: a few lines in common prove little.
_DOUBT = 8


@lru_cache(maxsize=4096)
def _runs(text: str) -> tuple[tuple[int, int], ...]:
    """Hash each run of tokens in a statement. Give the place of its last token too."""
    tokens = code_tokens(text)
    words = [token.word for token in tokens]
    return tuple(
        (zlib.crc32(ascii(words[i : i + _TOKENS]).encode()), tokens[i + _TOKENS - 1].start)
        for i in range(len(words) - _TOKENS + 1)
    )


@lru_cache(maxsize=4096)
def _winnowed(text: str) -> Prints:
    """Keep the least hash of each window, so that any long enough copy shares one."""
    hashes = [run[0] for run in _runs(text)]
    starts = range(len(hashes) - _WINDOW + 1)
    return frozenset(min(hashes[start : start + _WINDOW]) for start in starts)


def every_run(blocks: Iterable[Block]) -> Prints:
    """Return all that some code could give as fingerprints."""
    return frozenset(run[0] for block in blocks for run in _runs(block.text))


def fingerprints(blocks: Iterable[Block], handout: Prints) -> Prints:
    """Return a student's fingerprints, without any that the `handout` gave everyone."""
    return Prints().union(*(_winnowed(block.text) for block in blocks)) - handout


def lines_with(block: Block, runs: Prints) -> set[int]:
    """Number the lines of a block, from 0, on which any of `runs` ends."""
    return {block.text.count("\n", 0, end) for run, end in _runs(block.text) if run in runs}


def similar_pairs(
    prints: Mapping[Key, Prints], also: Iterable[tuple[Key, Key]] = ()
) -> list[tuple[Key, Key, float]]:
    """List each student with the few who are nearest, and the pairs `also`, the most alike first.

    The similarity, from 0 to 1, is the weight that two have in common over the weight that either
    has. A fingerprint that k of n students have weighs log((n + 1) / k).
    """
    keys = list(prints)
    sets = list(prints.values())
    holders = Counter(each for own in sets for each in own)
    weight = {each: math.log((len(sets) + 1) / k) for each, k in holders.items()}
    totals = [math.fsum(weight[each] for each in own) for own in sets]
    doubt = _DOUBT * math.log((len(sets) + 2) / 2)
    places = {key: place for place, key in enumerate(keys)}
    asked = {(min(places[a], places[b]), max(places[a], places[b])) for a, b in also}
    pairs = []
    for a, b in sorted(asked.union(_candidates(sets, weight))):
        shared = math.fsum(weight[each] for each in sets[a] & sets[b])
        pairs.append((keys[a], keys[b], shared / (totals[a] + totals[b] - shared + doubt)))
    return sorted(pairs, key=lambda pair: -pair[2])


def _candidates(sets: list[Prints], weight: dict[int, float]) -> Iterator[tuple[int, int]]:
    """Pair each student with those who share the most that is rare, or who have all the same."""
    index: dict[int | Prints, list[int]] = defaultdict(list)
    for number, own in enumerate(sets):
        for each in own:
            index[each].append(number)
        if own:
            index[own].append(number)
    for number, own in enumerate(sets):
        shared: dict[int, float] = defaultdict(float)
        for each in (each for each in sorted(own) if len(index[each]) <= _RARE):
            for other in index[each]:
                shared[other] += weight[each]
        shared.update(dict.fromkeys(index[own][: _NEAREST + 1], math.inf))
        shared.pop(number, None)
        for other in heapq.nlargest(_NEAREST, shared, key=shared.__getitem__):
            yield min(number, other), max(number, other)
