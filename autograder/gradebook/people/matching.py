"""Decide which identities are one person. Ids join people; a name does only where nothing else can.

This reads no file and no database. The same evidence always gives the same answer.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise, product

from ...intake.spreadsheets import squash
from ...intake.submission import EMAIL, MOODLE
from .identity import FILE, LMS_SYSTEMS, Evidence, Identity, Pair, loose
from .moodle_groups import find_groups
from .names import name_keys, share_a_word

LINK = "link"
SEPARATE = "separate"
BY_NAME = "name"
BY_LIKELY_ID = "likely id"
SAME_ID = "same id"
SAME_NAME = "same name"
NAMESAKE = "namesake"
# A name that more people than this share, such as "Anonymous", tells nothing.
_MOST_NAMESAKES = 100


@dataclass(frozen=True)
class Matching:
    """Who is who. A person's number is that of their first identity."""

    person: dict[int, int]  # for each identity
    certain: dict[int, int]  # the same, were it not for the guesses
    guesses: list[Pair]  # the joins by name or by a likely id
    questions: list[Pair]  # pairs of identities that are kept apart, though they may be one person
    groups: dict[int, list[int]]  # the identities in each Moodle group


_List = tuple[int, bool]
"""The number of a download, and whether its roster is meant rather than its senders."""


@dataclass(frozen=True, eq=False)
class _Person:
    """Identities that have been joined, with all that could tell them from somebody else.

    `plain_lists` are those that give them a student number or the like.
    """

    members: frozenset[int]
    numbers: dict[tuple[str, int], str]
    rosters: frozenset[int]
    downloads: frozenset[int]
    plain_lists: frozenset[_List]
    emails: frozenset[str]
    names: frozenset[str]

    def __or__(self, other: "_Person") -> "_Person":
        return _Person(
            members=self.members | other.members,
            numbers=self.numbers | other.numbers,
            rosters=self.rosters | other.rosters,
            downloads=self.downloads | other.downloads,
            plain_lists=self.plain_lists | other.plain_lists,
            emails=self.emails | other.emails,
            names=self.names | other.names,
        )


def match(evidence: Evidence) -> Matching:
    return _Matcher(evidence).run()


class _Matcher:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._groups = find_groups(evidence)
        # Rosters come first, so that a sender is judged against whole people.
        order = sorted(evidence.identities.items(), key=lambda pair: (not pair[1].listed, pair[0]))
        self._identities = {n: identity for n, identity in order if n not in self._groups}
        self._of = {number: self._alone(number) for number in evidence.identities}
        self._apart: dict[int, set[int]] = defaultdict(set)
        self._listed: dict[str, list[int]] = defaultdict(list)
        for number, identity in self._identities.items():
            for key in name_keys(identity.name) if identity.listed else ():
                self._listed[key].append(number)
        self._other_ids: dict[tuple[_List, _List], bool] = {}
        self._guesses: list[Pair] = []
        self._questions: list[Pair] = []

    def run(self) -> Matching:
        self._obey_staff()
        self._join_by_id()
        self._join_by_loose_id()
        certain = dict(self._of)
        self._join_by_likely_id()
        self._join_by_name(certain)
        questions = [(k, a, b) for k, a, b in self._questions if self._of[a] is not self._of[b]]
        return Matching(
            person={number: min(person.members) for number, person in self._of.items()},
            certain={number: min(person.members) for number, person in certain.items()},
            guesses=self._guesses,
            questions=[
                (k, a, b) for k, a, b in questions if not self._kept_apart(self._of[a], self._of[b])
            ],
            groups=self._groups,
        )

    def _alone(self, number: int) -> _Person:
        identity = self._evidence.identities[number]
        lists = frozenset(self._evidence.lists[number])
        has_plain_id = bool(_plain_ids(identity)) and identity.system != FILE
        return _Person(
            members=frozenset([number]),
            numbers={
                (s, identity.assignment): value for s, value in identity.ids if s in LMS_SYSTEMS
            },
            rosters=lists if identity.listed else frozenset(),
            downloads=frozenset() if identity.listed else lists,
            plain_lists=frozenset((n, identity.listed) for n in lists if has_plain_id),
            emails=frozenset(value.casefold() for system, value in identity.ids if system == EMAIL),
            names=frozenset([identity.name] if squash(identity.name) else []),
        )

    def _join(self, first: int, second: int) -> None:
        if self._of[first] is not self._of[second]:
            joined = self._of[first] | self._of[second]
            self._of.update(dict.fromkeys(joined.members, joined))

    def _kept_apart(self, a: _Person, b: _Person) -> bool:
        return any(not self._apart[n].isdisjoint(b.members) for n in a.members if n in self._apart)

    def _differ(self, a: _Person, b: _Person) -> bool:
        """Whether two people cannot be one: a roster, an LMS or staff has told them apart."""
        return a is not b and (
            not a.rosters.isdisjoint(b.rosters)
            or any(b.numbers.get(system, value) != value for system, value in a.numbers.items())
            or self._kept_apart(a, b)
        )

    def _surely_differ(self, a: _Person, b: _Person) -> bool:
        """Whether two people differ, or are two named senders in one download."""
        both_named = bool(a.names and b.names)
        return self._differ(a, b) or (both_named and not a.downloads.isdisjoint(b.downloads))

    def _disagree(self, a: _Person, b: _Person) -> bool:
        """Whether anything speaks against a guess, as two different addresses or ids do."""
        lists = list(product(a.plain_lists, b.plain_lists))
        return (
            self._surely_differ(a, b)
            or bool(a.emails and b.emails)
            or bool(lists and not any(self._has_other_ids(*pair) for pair in lists))
        )

    def _has_other_ids(self, first: _List, second: _List) -> bool:
        """Whether two lists are one class under two kinds of id: most names agree, and no id."""
        if (first, second) not in self._other_ids:
            (ids, names) = self._rows(first)
            (other_ids, other_names) = self._rows(second)
            known = set[str]().union(*other_names)
            shared = sum(not keys.isdisjoint(known) for keys in names)
            most = 2 * shared > max(min(len(names), len(other_names)), 2)
            self._other_ids[first, second] = most and ids.isdisjoint(other_ids)
        return self._other_ids[first, second]

    def _rows(self, which: _List) -> tuple[set[str], set[frozenset[str]]]:
        """The plain ids on a list, and its different names."""
        number, listed = which
        rows = [
            identity
            for n, identity in self._identities.items()
            if identity.listed == listed and number in self._evidence.lists[n]
        ]
        ids = {loose(value) for row in rows for _, value in _plain_ids(row)}
        return ids, {name_keys(row.name) for row in rows}

    def _obey_staff(self) -> None:
        """Apply staff's decisions, the latest first, so that it wins over any it contradicts."""
        for kind, first, second in reversed(self._evidence.joins):
            if kind == LINK and not self._kept_apart(self._of[first], self._of[second]):
                self._join(first, second)
            elif kind == SEPARATE and self._of[first] is not self._of[second]:
                self._apart[first].add(second)
                self._apart[second].add(first)

    def _join_by_id(self) -> None:
        """Join those who have an LMS's number, an address or another id in common."""
        holders: dict[tuple[str, int, str], list[int]] = defaultdict(list)
        for number, identity in self._identities.items():
            if identity.system == FILE:
                continue
            keys = [_key(identity, system, value) for system, value in identity.ids]
            others = [other for key in keys for other in holders[key]]
            fits = [n for key in keys for n in holders[key] if self._vouches(key[0], number, n)]
            self._join_one_of(number, fits, or_the_first=identity.listed)
            self._questions += [(SAME_ID, number, other) for other in self._one_each(others)]
            for key in keys:
                holders[key] = self._one_each([*holders[key], number])

    def _join_one_of(self, number: int, others: list[int], or_the_first: bool = False) -> None:
        """Join all of `others` that fit, provided that they can be one person."""
        fits = [
            n for n in self._one_each(others) if not self._differ(self._of[number], self._of[n])
        ]
        if any(self._differ(self._of[a], self._of[b]) for a, b in combinations(fits, 2)):
            fits = fits[:1] if or_the_first else []
        for other in fits:
            self._join(number, other)

    def _one_each(self, numbers: Iterable[int]) -> list[int]:
        firsts: dict[_Person, int] = {}
        for number in numbers:
            firsts.setdefault(self._of[number], number)
        return list(firsts.values())

    def _vouches(self, system: str, number: int, other: int) -> bool:
        """Whether an id in common is enough. Where it can be somebody else's, the names tell."""
        a = self._identities[number]
        b = self._identities[other]
        if system == MOODLE and b.listed and not a.listed:
            # It may be a group's number. Moodle gives one name in the download and the worksheet,
            # though a site may put more before it, or it hides the name in both.
            return not a.name or any(key in squash(a.name) for key in name_keys(b.name))
        # Students type their own number on Gradescope, which alone gives a sender's address.
        typed = any(not each.listed and EMAIL in dict(each.ids) for each in (a, b))
        other_columns = a.listed and b.listed and a.system != b.system
        return system != "" or not (typed or other_columns) or self._alike(number, other)

    def _alike(self, number: int, other: int) -> bool:
        """Whether two people's names may be one person's, or one of them has no name."""
        ours = self._of[number]
        theirs = self._of[other]
        keys, other_keys = (
            {k for name in p.names for k in name_keys(name)} for p in (ours, theirs)
        )
        if not (keys and other_keys) or keys & other_keys:
            return True
        # Ann Lee is not Sam Lee, if a roster has both.
        if any(
            self._differ(self._of[n], theirs) for key in keys for n in self._listed.get(key, ())
        ):
            return False
        return any(share_a_word(a, b) for a, b in product(ours.names, theirs.names))

    def _join_by_loose_id(self) -> None:
        """Join a file to whoever it is named after, and ids that differ in case or leading zeros.

        Each takes the first way that finds anybody, if that finds one person.
        """
        index: dict[tuple[str, int, str], list[int]] = defaultdict(list)
        files: dict[str, list[int]] = defaultdict(list)
        for number, identity in self._identities.items():
            if identity.system == FILE:
                files[identity.id].append(number)
                continue
            for system, value in identity.ids:
                place = identity.assignment if system in LMS_SYSTEMS else 0
                index["exact", place, value].append(number)
                if identity.listed and system not in LMS_SYSTEMS:
                    index["loose", 0, loose(value)].append(number)
            on_a_roster = identity.listed and number not in self._evidence.sheet
            for assignment in self._evidence.assignments[number] if on_a_roster else ():
                index["own roster", assignment, identity.id].append(number)

        unknown = []
        for number in (number for numbers in files.values() for number in numbers):
            text = self._identities[number].id
            assignment = self._identities[number].assignment
            exact = index["exact", 0, text] + index["exact", assignment, text]
            if found := index["own roster", assignment, text] or exact:
                self._join_the_only(number, found)
            else:
                unknown.append(number)
        senders = [n for n, identity in self._identities.items() if identity.system != FILE]
        for number in (*senders, *unknown):
            for _, text in _plain_ids(self._identities[number]):
                found = index["loose", 0, loose(text)]
                judged = len(index["exact", 0, text]) > 1
                if not (judged or any(self._of[n] is self._of[number] for n in found)):
                    self._join_the_only(number, [n for n in found if self._alike(number, n)])
        for numbers in files.values():
            for first, second in pairwise(numbers):
                if self._alike(first, second):
                    self._join_one_of(second, [first])

    def _join_the_only(self, number: int, others: list[int]) -> None:
        """Join `others` if they are one person, and ask about any who might still fit.

        `00417.py` and `417.py` in one download are two people, whoever the roster has.
        """
        others = self._one_each(others)
        person = self._of[number]
        if len(others) == 1 and person.downloads.isdisjoint(self._files_downloads(others[0])):
            self._join_one_of(number, others)
        self._questions += [
            (SAME_ID, number, n) for n in others if not self._differ(person, self._of[n])
        ]

    def _files_downloads(self, number: int) -> set[int]:
        """The downloads that hold a file named after this person."""
        members = self._of[number].members
        files = (n for n in members if self._evidence.identities[n].system == FILE)
        return {download for n in files for download in self._evidence.lists[n]}

    def _join_by_likely_id(self) -> None:
        """Join an LMS's number to the same on a plain roster, and `sam` to `sam@example.edu`.

        Either may be somebody else's, so this is a guess unless the names agree too.
        """
        index: dict[tuple[int, str], list[int]] = defaultdict(list)
        for number, identity in self._identities.items():
            plain = _plain_ids(identity) if identity.system != FILE else []
            for assignment, (_, value) in product(self._evidence.assignments[number], plain):
                index[assignment, loose(value)].append(number)
            if identity.listed and (address := dict(identity.ids).get(EMAIL)):
                index[0, loose(address.partition("@")[0])].append(number)
        for number, identity in self._identities.items():
            person = self._of[number]
            is_number = identity.system in LMS_SYSTEMS
            if person.rosters and not is_number:
                continue
            places = self._evidence.assignments[number] if is_number else [0]
            found = self._one_each(n for place in places for n in index[place, loose(identity.id)])
            if len(found) != 1 or (other := self._of[found[0]]) is person:
                continue
            speaks_against = self._disagree if is_number else self._differ
            if self._alike(number, found[0]) and not speaks_against(person, other):
                self._join(number, found[0])
                if not any(name_keys(identity.name) & name_keys(name) for name in other.names):
                    self._guesses.append((BY_LIKELY_ID, number, found[0]))

    def _join_by_name(self, certain: dict[int, _Person]) -> None:
        """Keep each earlier join that nothing contradicts, and join those whose name is unique."""
        for kind, first, second in self._evidence.joins:
            if kind == BY_NAME and first in self._identities and second in self._identities:
                self._guess(first, second)
        for numbers in self._namesakes():
            pairs = list(combinations(numbers, 2))
            if not any(self._disagree(self._of[a], self._of[b]) for a, b in pairs):
                for other in numbers[1:]:
                    self._guess(numbers[0], other)
                continue
            for a, b in pairs:
                if not self._surely_differ(self._of[a], self._of[b]):
                    self._questions.append((SAME_NAME, b, a))
                else:
                    self._doubt_guesses(a, b, certain)
                    self._doubt_guesses(b, a, certain)

    def _guess(self, first: int, second: int) -> None:
        a = self._of[first]
        b = self._of[second]
        if a is not b and not self._disagree(a, b):
            self._join(first, second)
            self._guesses.append((BY_NAME, first, second))

    def _doubt_guesses(self, rival: int, number: int, certain: dict[int, _Person]) -> None:
        """Ask about a namesake who could take the place of one half of a join by name."""
        halves = {certain[n]: n for n in sorted(self._of[number].members, reverse=True)}
        for half, member in halves.items():
            if len(halves) > 1 and not self._surely_differ(self._of[rival], half):
                self._questions.append((NAMESAKE, rival, member))

    def _namesakes(self) -> Iterator[list[int]]:
        """Yield, for each name that several people have, one identity of each of them."""
        holders: dict[str, list[int]] = defaultdict(list)
        keys: dict[_Person, set[str]] = defaultdict(set)
        for number, identity in self._identities.items():
            person = self._of[number]
            for key in name_keys(identity.name if person.names else identity.id):
                holders[key].append(number)
                keys[person].add(key)
        seen: set[str] = set()
        for start in holders:
            if start in seen:
                continue
            queue = [start]
            found = []
            seen.add(start)
            for key in queue:
                found += holders[key]
                further = {other for n in holders[key] for other in keys[self._of[n]]} - seen
                queue += sorted(further)
                seen |= further
            numbers = self._one_each(sorted(found))
            if 1 < len(numbers) <= _MOST_NAMESAKES and any(self._of[n].names for n in numbers):
                yield numbers


def _key(identity: Identity, system: str, value: str) -> tuple[str, int, str]:
    """What two ids must have in common to be the same. A roster's headings play no part."""
    if system in LMS_SYSTEMS:
        return system, identity.assignment, value
    return (EMAIL, 0, value.casefold()) if "@" in value else ("", 0, value)


def _plain_ids(identity: Identity) -> list[tuple[str, str]]:
    return [(s, value) for s, value in identity.ids if s not in (*LMS_SYSTEMS, EMAIL)]
