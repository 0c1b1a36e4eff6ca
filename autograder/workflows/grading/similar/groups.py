"""Finding a solution that has gone round, however many have it.

Comparing each pair would take quadratic time. So the answers to each item are first sorted into
versions. Then each work is compared with a few leaders that have its versions, and either joins
one's group or becomes a leader. A set of works is held as the bits of an integer.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from .passages import Medium, Overlap, Passage, Passages, overlap

# An answer is sought by this many of its rarest runs, each of which names this many versions.
_SOUGHT_RUNS = 16
_VERSIONS_A_RUN = 8
_VERSIONS_TRIED = 3
# A version that no more than this many works have is not one that people come to by themselves.
_RARE = 5
_MOST_OF_A_WORK = 0.6
_SEVERAL_ITEMS = 3

Overlaps = dict[str, Overlap]
"""What two works share, by item."""


@dataclass(frozen=True)
class Group:
    """Works that share a solution with the `leader`. Each is known by its place in the list."""

    leader: int
    members: dict[int, Overlaps] = field(default_factory=dict)

    @property
    def items(self) -> set[str]:
        return {item for overlaps in self.members.values() for item in overlaps}


def evidence(overlaps: Overlaps) -> float:
    return sum(each.evidence for each in overlaps.values())


def _strongest_first(overlaps: Overlaps) -> Overlaps:
    return dict(sorted(overlaps.items(), key=lambda each: -each[1].evidence))


def find_groups(medium: Medium, works: Sequence[Passages], earlier: int = 0) -> list[Group]:
    """Group `works`. The first `earlier` of them are older than the rest, and so lead."""
    items = dict.fromkeys(item for work in works for item in work)
    typical = [0.0] * len(works)
    holders: list[dict[str, int]] = [{} for _ in works]
    for item in items:
        answers = {n: work[item] for n, work in enumerate(works) if item in work}
        counts = Counter(run for answer in answers.values() for run in set(answer.runs))
        own = {n: sum(math.log(counts[run]) for run in set(a.runs)) for n, a in answers.items()}
        for number, score in own.items():
            typical[number] += score
        in_order = {n: answers[n] for n in sorted(answers, key=lambda n: -round(own[n], 6))}
        for version in _versions(in_order, counts):
            bits = _bits(version)
            for number in version:
                holders[number][item] = bits
    # An original has more that is common than any of its edited copies, so it comes before them.
    order = sorted(range(len(works)), key=lambda n: (n >= earlier, -round(typical[n], 6)))
    groups = _Class(medium, works, holders).gather(order)
    return _without_subgroups([part for group in groups for part in _parts(group)])


def _versions(answers: dict[int, Passage], counts: Counter[int]) -> Iterable[list[int]]:
    """Sort the answers to one item into versions, each of which is alike to its first."""
    versions: dict[int, list[int]] = {}
    firsts_with: dict[int, list[int]] = {}
    for number, answer in answers.items():
        runs = [run for run in dict.fromkeys(answer.runs) if counts[run] > 1]
        known = sorted((firsts_with[run] for run in runs if run in firsts_with), key=len)
        # The rarest runs may all be those of an edit, so some are taken from all along the list.
        sought = known[:_SOUGHT_RUNS] + known[:: len(known) // _SOUGHT_RUNS + 1]
        votes = Counter(first for firsts in sought for first in firsts)
        tried = {n: overlap(answer, answers[n]) for n, _ in votes.most_common(_VERSIONS_TRIED)}
        if alike := {first: found.shared for first, found in tried.items() if found}:
            versions[max(alike, key=alike.__getitem__)].append(number)
            continue
        versions[number] = [number]
        for run in runs:
            if len(firsts := firsts_with.setdefault(run, [])) < _VERSIONS_A_RUN:
                firsts.append(number)
    return versions.values()


def _bits(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in numbers)


class _Class:
    """The works, with `holders`: for each work and item, all the works that have that version."""

    def __init__(
        self, medium: Medium, works: Sequence[Passages], holders: list[dict[str, int]]
    ) -> None:
        self._works = works
        self._holders = holders
        self._least = medium.enough
        doublings = math.log2(max(len(works) - 1, 1))
        # The more there are to be alike to, the likelier it is that one is so by chance.
        self._enough = medium.enough_for_two + medium.per_doubling * doublings
        self._leaders: dict[str, int] = defaultdict(int)
        self._groups: dict[int, Group] = {}
        self._copies = 0  # the works that have joined a group with most of their answers
        self._copies_of: dict[int, int] = defaultdict(int)  # those, by leader

    def gather(self, order: Iterable[int]) -> list[Group]:
        """Let each work join groups. With the answers that are left, it may lead one."""
        for number in order:
            left = dict(self._works[number])
            while joined := self._best_group(number, left):
                leader, overlaps = joined
                self._groups.setdefault(leader, Group(leader)).members[number] = overlaps
                if self._is_most(number, overlaps):
                    self._copies |= 1 << number
                    self._copies_of[leader] |= 1 << number
                left = {item: own for item, own in left.items() if item not in overlaps}
            for item in left:
                self._leaders[item] |= 1 << number
        return list(self._groups.values())

    def _best_group(self, number: int, left: Passages) -> tuple[int, Overlaps] | None:
        found = []
        for leader in dict.fromkeys(self._candidates(number, left)):
            theirs = self._works[leader]
            compared = {item: overlap(left[item], theirs[item]) for item in left if item in theirs}
            overlaps = {item: each for item, each in compared.items() if each}
            # What the leader has from another group is no reason to start a second one.
            led = {i: each for i, each in overlaps.items() if self._leaders[i] >> leader & 1}
            if self._is_telling(number, leader, led):
                found.append((leader, _strongest_first(overlaps)))
        return max(found, key=lambda each: self._rank(*each), default=None)

    def _rank(self, leader: int, overlaps: Overlaps) -> tuple[bool, float]:
        """A leader who has a group comes first, so that one solution makes one group."""
        return leader in self._groups and self._is_most(leader, overlaps), evidence(overlaps)

    def _candidates(self, number: int, left: Passages) -> Iterator[int]:
        """From each answer, narrow the leaders who have it down to one who has others too."""
        own = (self._holders[number][item] & self._leaders[item] for item in left)
        sets = sorted(filter(None, own), key=int.bit_count)
        for leaders in sets:
            for others in sets:
                leaders = leaders & others or leaders
            yield (leaders & -leaders).bit_length() - 1

    def _is_most(self, number: int, overlaps: Overlaps) -> bool:
        shared = sum(each.shared for each in overlaps.values())
        return shared >= _MOST_OF_A_WORK * sum(own.size for own in self._works[number].values())

    def _is_telling(self, number: int, leader: int, overlaps: Overlaps) -> bool:
        """Tell whether two works share enough, and more than popular answers would explain."""
        if (total := evidence(overlaps)) < self._least:
            return False
        holders = self._holders[leader]
        long_or_rare = {
            item: each
            for item, each in overlaps.items()
            if each.evidence >= self._enough or holders[item].bit_count() <= _RARE
        }
        if evidence(long_or_rare) >= self._enough:
            return True
        is_enough = total >= self._enough
        shared = [holders[item] for item in overlaps]
        if self._is_most(number, overlaps) and (is_enough or len(overlaps) >= _SEVERAL_ITEMS):
            is_majority = 2 * _in_all(shared).bit_count() > len(self._works) > _RARE
            if is_majority or self._go_together(leader, shared):
                return True
        # Asking for just these items keeps a large group from drawing in chance likenesses.
        everyone = (1 << len(self._works)) - 1
        unshared = [everyone ^ bits for item, bits in holders.items() if item not in overlaps]
        return is_enough and self._go_together(leader, shared + unshared)

    def _go_together(self, leader: int, sets: list[int]) -> bool:
        """Tell whether far more works are in all of `sets` than if those were independent.

        The surprise is the exponent of Chernoff's bound for a Poisson count. It must make up for
        trying each leader and each choice of items. Another leader's copies are left out, since
        beside many of those, all the other works would seem to go together.
        """
        left_out = (self._copies & ~self._copies_of[leader]) | 1 << leader
        others = len(self._works) - left_out.bit_count()
        sets = [bits & ~left_out for bits in sets]
        if not (found := _in_all(sets).bit_count()):
            return False
        log_expected = math.log(others) + sum(math.log(b.bit_count() / others) for b in sets)
        excess = math.log(found) - log_expected
        surprise = found * (excess - 1) + math.exp(log_expected)
        tries = math.log(len(self._works)) + len(self._works[leader]) * math.log(2)
        return excess > 0 and surprise > tries


def _in_all(sets: list[int]) -> int:
    common = sets[0]
    for bits in sets:
        common &= bits
    return common


def _parts(group: Group) -> list[Group]:
    """Keep apart those who share different items with a leader, and so nothing with each other."""
    parts: list[tuple[set[str], dict[int, Overlaps]]] = []
    for number, overlaps in group.members.items():
        items = {item for item, each in overlaps.items() if each.evidence}
        if not (near := [part for part in parts if part[0] & items]):
            near.append((set(), {}))
            parts += near
        for other in near[1:]:
            parts.remove(other)
        for more_items, more_members in (*near[1:], (items, {number: overlaps})):
            near[0][0].update(more_items)
            near[0][1].update(more_members)
    return [Group(group.leader, members) for _, members in parts]


def _without_subgroups(groups: list[Group]) -> list[Group]:
    """Drop a group whose works only made the same edit to a larger group's solution."""
    strongest: dict[int, tuple[float, int]] = {}
    for place, group in enumerate(groups):
        for number, overlaps in group.members.items():
            strongest[number] = max(strongest.get(number, (0, 0)), (evidence(overlaps), place))
    items = [group.items for group in groups]

    def is_subgroup(place: int) -> bool:
        group = groups[place]
        if group.leader not in strongest:
            return False
        home = strongest[group.leader][1]
        is_inside = all(strongest[number][1] == home for number in group.members)
        return is_inside and items[place] <= items[home]

    return [group for place, group in enumerate(groups) if not is_subgroup(place)]
