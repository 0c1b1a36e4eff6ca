"""Place new identities among the people. Ids join them; a name does only where nothing else can.

This reads no file and no database. It joins nobody unless one of the two is new, and it parts
nobody unless ids show that a guess was wrong.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import combinations, pairwise, product

from ...intake.submission import EMAIL
from .accounts import place_accounts
from .directory import (
    BY_ID,
    BY_LIKELY_ID,
    BY_NAME,
    NAMESAKE,
    SAME_ID,
    SAME_NAME,
    Directory,
    IdentityQuestion,
    Join,
    Matching,
)
from .evidence import Evidence, Joined, id_key, plain_ids
from .identity import FILE, LMS_SYSTEMS, loose
from .names import name_keys

# A name that more people than this share, such as "Anonymous", tells nothing.
_MOST_NAMESAKES = 100


def match(directory: Directory, new: Collection[int], may_join: bool = True) -> Matching:
    """Place the identities `new`. Unless it `may_join`, this only finds the questions."""
    others = {n: each for n, each in directory.identities.items() if not each.account}
    matching = _Matcher(replace(directory, identities=others), others.keys() & new, may_join).run()
    if len(others) == len(directory.identities):
        return matching
    return place_accounts(directory, matching, set(new) if may_join else set())


class _Matcher:
    def __init__(self, directory: Directory, new: set[int], may_join: bool) -> None:
        self._directory = directory
        self._new = new
        self._may_join = may_join
        self._evidence = Evidence(directory)
        self._identities = self._evidence.identities
        self._of = self._evidence.person_of
        self._doubted: dict[int, set[int]] = defaultdict(set)  # an id in common was not enough
        self._certain: dict[int, Joined] = {}
        self._joins: list[Join] = []
        self._questions: list[IdentityQuestion] = []

    def run(self) -> Matching:
        earlier = [j for j in self._directory.joins if {j.first, j.second} <= self._of.keys()]
        for join in earlier:
            if not join.is_guess:
                self._evidence.merge(join.first, join.second)
        if self._new:
            self._join_by_id()
            self._join_by_loose_id()
        self._certain = dict(self._of)
        overruled = [join for join in earlier if join.is_guess and not self._keep(join)]
        if self._new:
            self._join_by_likely_id()
            self._join_by_name()
        return Matching(
            person={number: min(person.members) for number, person in self._of.items()},
            certain={number: min(person.members) for number, person in self._certain.items()},
            joins=self._joins,
            overruled=overruled,
            questions=self._open_questions(),
        )

    def _keep(self, guess: Join) -> bool:
        """Make an earlier guess again, unless something new shows that it was wrong."""
        ends = (guess.first, guess.second)
        if self._involves_new(*ends) and self._evidence.differ(*map(self._of.__getitem__, ends)):
            self._new.update(ends)
            return False
        self._evidence.merge(*ends)
        return True

    def _involves_new(self, *numbers: int) -> bool:
        return any(not self._new.isdisjoint(self._of[number].members) for number in numbers)

    def _open_questions(self) -> list[IdentityQuestion]:
        """Keep one question about each two people, for as long as nothing has settled it."""
        raised = (q for q in self._questions if self._involves_new(q.first, q.second))
        found: dict[object, IdentityQuestion] = {}
        for question in (*self._directory.questions, *raised):
            if {question.first, question.second} <= self._of.keys() and self._is_open(question):
                pair = frozenset([self._of[question.first], self._of[question.second]])
                half = question.kind == NAMESAKE and self._certain[question.second]
                found.setdefault((pair, half), question)
        return list(found.values())

    def _is_open(self, question: IdentityQuestion) -> bool:
        a = self._of[question.first]
        b = self._of[question.second]
        if a is b or self._evidence.are_kept_apart(a, b):
            return False
        if question.kind == NAMESAKE:
            half = self._certain[question.second]
            return half.members != b.members and not self._evidence.surely_differ(a, half)
        return question.kind == SAME_ID or not self._evidence.surely_differ(a, b)

    def _join(self, first: int, second: int, how: str = BY_ID) -> None:
        is_needed = self._of[first] is not self._of[second]
        is_allowed = self._may_join and not self._in_doubt(first, second)
        if is_needed and is_allowed and self._involves_new(first, second):
            self._evidence.merge(first, second)
            self._joins.append(Join(first, second, how))

    def _in_doubt(self, first: int, second: int) -> bool:
        """Whether staff are asked about two people. A third who fits both must not join them."""
        theirs = self._of[second].members
        ours = (n for n in self._of[first].members if n in self._doubted)
        return any(not self._doubted[n].isdisjoint(theirs) for n in ours)

    def _join_by_id(self) -> None:
        """Join those who have an LMS's number, an address or another id in common."""
        holders: dict[tuple[str, int, str], list[int]] = defaultdict(list)
        for number, identity in self._identities.items():
            if identity.system == FILE:
                continue
            keys = [id_key(identity, system, value) for system, value in identity.ids]
            others = [other for key in keys for other in holders[key]]
            fits = [
                other
                for key in keys
                for other in sorted(holders[key], key=self._last_roster, reverse=True)
                if self._evidence.vouches(key[0], number, other)
            ]
            vouched = {self._of[n] for n in (number, *fits)}
            for other in (n for n in others if self._of[n] not in vouched):
                self._doubted[number].add(other)
                self._doubted[other].add(number)
            closest = [self._closest(number, other) for other in fits]
            self._join_one_of(number, closest, or_the_first=identity.listed)
            self._questions += [
                IdentityQuestion(SAME_ID, number, n) for n in self._evidence.one_each(others)
            ]
            for key in keys:
                holders[key] = self._evidence.one_each([*holders[key], number])

    def _last_roster(self, number: int) -> int:
        """An id that two people have had is that of whoever was listed last."""
        return max(self._of[number].rosters, default=0)

    def _join_one_of(self, number: int, others: list[int], or_the_first: bool = False) -> None:
        """Join all of `others` that fit if they can be one person, and else the likeliest."""
        fits = [
            n
            for n in self._evidence.one_each(others)
            if not self._evidence.differ(self._of[number], self._of[n])
        ]
        if any(
            self._evidence.differ(self._of[a], self._of[b]) or self._in_doubt(a, b)
            for a, b in combinations(fits, 2)
        ):
            best = max(self._evidence.likeness(number, n) for n in fits)
            fits = [n for n in fits if self._evidence.likeness(number, n) == best]
            fits = fits[:1] if or_the_first or len(fits) == 1 else []
        for other in fits:
            self._join(number, other)

    def _closest(self, number: int, other: int) -> int:
        """Choose which of a person's identities to join, so as to stay with it if they part."""
        members = sorted(self._of[other].members, key=lambda n: (n != other, n))
        return max(members, key=lambda n: self._evidence.likeness(number, n))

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
            for assignment in self._directory.rostered[number]:
                index["own roster", assignment, identity.id].append(number)

        unknown = set()
        for numbers in files.values():
            for number in numbers:
                text = self._identities[number].id
                assignment = self._identities[number].assignment
                exact = index["exact", 0, text] + index["exact", assignment, text]
                # This assignment may have had such a file from whoever had the id before.
                before = [
                    n
                    for n in numbers
                    if n < number and self._identities[n] == self._identities[number]
                ]
                if found := index["own roster", assignment, text] or exact:
                    self._place_file(number, found + before)
                else:
                    unknown.add(number)
        senders = [n for n, identity in self._identities.items() if identity.system != FILE]
        for number in (*senders, *sorted(unknown)):
            for _, text in plain_ids(self._identities[number]):
                found = index["loose", 0, loose(text)]
                judged = len(index["exact", 0, text]) > 1
                if not (judged or any(self._of[n] is self._of[number] for n in found)):
                    join = self._place_file if number in unknown else self._join_the_only
                    join(number, [n for n in found if self._evidence.are_alike(number, n)])
        asked = {question.first for question in self._questions}
        for numbers in files.values():
            for first, second in pairwise(n for n in numbers if n not in asked):
                are_listed = self._of[first].rosters and self._of[second].rosters
                if self._evidence.are_alike(first, second) and not are_listed:
                    self._join_one_of(second, [first])

    def _place_file(self, number: int, others: list[int]) -> None:
        """Find whose a file is, unless that was done before. It never makes two people one."""
        if all(self._identities[n].system == FILE for n in self._of[number].members):
            self._join_the_only(number, others)

    def _join_the_only(self, number: int, others: list[int]) -> None:
        """Join `others` if they are one person, and ask about any who might still fit.

        `00417.py` and `417.py` in one download are two people, whoever the roster has.
        """
        others = self._evidence.one_each(others)
        person = self._of[number]
        if len(others) == 1 and person.downloads.isdisjoint(self._files_downloads(others[0])):
            self._join_one_of(number, others)
        self._questions += [
            IdentityQuestion(SAME_ID, number, self._with_a_name(n))
            for n in others
            if not self._evidence.differ(person, self._of[n])
        ]

    def _with_a_name(self, number: int) -> int:
        """An identity of the same person that staff can tell by its name, if there is one."""
        members = (number, *sorted(self._of[number].members))
        return next((n for n in members if self._identities[n].name), number)

    def _files_downloads(self, number: int) -> set[int]:
        """The downloads that hold a file named after this person."""
        members = self._of[number].members
        files = (n for n in members if self._directory.identities[n].system == FILE)
        return {download for n in files for download in self._directory.lists[n]}

    def _join_by_likely_id(self) -> None:
        """Join an LMS's number to the same on a plain roster, and `sam` to `sam@example.edu`.

        Either may be somebody else's, so this is a guess unless the names agree too.
        """
        index: dict[tuple[int, str], list[int]] = defaultdict(list)
        for number, identity in self._identities.items():
            plain = plain_ids(identity) if identity.system != FILE else []
            for assignment, (_, value) in product(self._directory.assignments[number], plain):
                index[assignment, loose(value)].append(number)
            if identity.listed and (address := dict(identity.ids).get(EMAIL)):
                index[0, loose(address.partition("@")[0])].append(number)
        for number, identity in self._identities.items():
            person = self._of[number]
            is_number = identity.system in LMS_SYSTEMS
            if person.rosters and not is_number:
                continue
            places = self._directory.assignments[number] if is_number else [0]
            found = self._evidence.one_each(
                n for place in places for n in index[place, loose(identity.id)]
            )
            if len(found) != 1 or (other := self._of[found[0]]) is person:
                continue
            speaks_against = self._evidence.disagree if is_number else self._evidence.differ
            if self._evidence.are_alike(number, found[0]) and not speaks_against(person, other):
                agree = any(name_keys(identity.name) & name_keys(name) for name in other.names)
                self._join(number, found[0], BY_ID if agree else BY_LIKELY_ID)

    def _join_by_name(self) -> None:
        """Join those whose name is unique, and ask about the others who share one."""
        for numbers in self._namesakes():
            pairs = list(combinations(numbers, 2))
            if not any(self._evidence.disagree(self._of[a], self._of[b]) for a, b in pairs):
                for other in numbers[1:]:
                    self._join(numbers[0], other, BY_NAME)
                continue
            for a, b in pairs:
                if not self._evidence.surely_differ(self._of[a], self._of[b]):
                    self._questions.append(IdentityQuestion(SAME_NAME, b, a))
                else:
                    self._doubt_guesses(a, b)
                    self._doubt_guesses(b, a)

    def _doubt_guesses(self, rival: int, number: int) -> None:
        """Ask about a namesake who could take the place of one half of a join by name."""
        halves = {self._certain[n]: n for n in sorted(self._of[number].members, reverse=True)}
        self._questions += [IdentityQuestion(NAMESAKE, rival, member) for member in halves.values()]

    def _namesakes(self) -> Iterator[list[int]]:
        """Yield, for each name that several people have, one identity of each of them."""
        holders: dict[str, list[int]] = defaultdict(list)
        keys: dict[Joined, set[str]] = defaultdict(set)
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
            numbers = self._evidence.one_each(sorted(found))
            if 1 < len(numbers) <= _MOST_NAMESAKES and any(self._of[n].names for n in numbers):
                yield numbers
