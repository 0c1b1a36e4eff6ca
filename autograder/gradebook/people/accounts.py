"""Place the accounts of an LMS among the people, once everybody else has been matched.

An account signs its holder in, and they can change its name and its address. So only an exact id
joins it to anybody, and whatever else it has in common with somebody is a question for staff.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from ...intake.submission import CANVAS
from .directory import BY_ID, SAME_ID, SAME_NAME, Directory, IdentityQuestion, Join, Matching
from .identity import LMS_SYSTEMS, Identity, loose
from .names import are_forms_of_one, may_be_spelt, name_keys, within

_MOST_NAMESAKES = 20

_Key = tuple[str, str]


@dataclass(frozen=True)
class _Account:
    """All that an LMS has ever called one of its users."""

    numbers: list[int]  # of those identities, the oldest first
    keys: set[_Key]  # as it last gave them
    hints: set[_Key]
    names: set[str]


class _Groups:
    """Sets of identities, each known by its lowest number."""

    def __init__(self, lowest: dict[int, int]) -> None:
        self.of = dict(lowest)
        self.members: dict[int, list[int]] = defaultdict(list)
        for number, group in lowest.items():
            self.members[group].append(number)

    def merge(self, first: int, second: int) -> None:
        kept, ended = sorted((self.of[first], self.of[second]))
        if kept != ended:
            self.of.update(dict.fromkeys(self.members[ended], kept))
            self.members[kept] += self.members.pop(ended)

    def beside(self, number: int) -> list[int]:
        return self.members[self.of[number]]


def place_accounts(directory: Directory, others: Matching, new: Collection[int]) -> Matching:
    """Add the accounts to the matching of the `others`. A join needs one end that is `new`."""
    return _Placing(directory, others, new).run()


class _Placing:
    def __init__(self, directory: Directory, others: Matching, new: Collection[int]) -> None:
        self._directory = directory
        self._who = directory.identities
        self._others = others
        self._new = new
        self._accounts = _accounts(self._who)
        own = {n: account.numbers[0] for account in self._accounts for n in account.numbers}
        self._newest = {n: each.numbers[-1] for each in self._accounts for n in each.numbers}
        self._people = _Groups(others.person | own)
        self._certain = _Groups(others.certain | own)
        self._apart = defaultdict(set)
        for first, second in directory.apart:
            self._apart[first].add(second)
            self._apart[second].add(first)
        self._holders: dict[_Key, list[int]] = defaultdict(list)
        self._alike: dict[_Key, list[int]] = defaultdict(list)
        outdated = {number for account in self._accounts for number in account.numbers[:-1]}
        for number in sorted(self._people.of.keys() - outdated, reverse=True):
            for key in _keys(self._who[number]):
                self._holders[key].append(number)
            for hint in () if number in own else _hints(self._who[number]):
                self._alike[hint].append(number)
        self._joins: list[Join] = []

    def run(self) -> Matching:
        overruled = []
        for join in self._directory.joins:
            ends = (join.first, join.second)
            if all(n in self._people.of for n in ends) and any(self._who[n].account for n in ends):
                if self._is_disproved(join):
                    overruled.append(join)
                else:
                    self._merge(*ends)
        for account in self._accounts:
            self._join_by_id(account)
        person = self._people.of
        still_open = [q for q in self._others.questions if person[q.first] != person[q.second]]
        asked = (question for each in self._accounts for question in self._questions(each))
        by_pair = {frozenset([person[q.first], person[q.second]]): q for q in asked}
        return replace(
            self._others,
            person=person,
            certain=self._certain.of,
            joins=self._others.joins + self._joins,
            overruled=self._others.overruled + overruled,
            questions=[*still_open, *by_pair.values()],
        )

    def _is_disproved(self, join: Join) -> bool:
        """Tell whether the LMS has corrected the id that made a join, to another student's."""
        if join.how != BY_ID or (newest := self._newest[join.first]) not in self._new:
            return False
        holders = (n for key in _keys(self._who[newest]) for n in self._holders[key])
        people = {self._others.person[n] for n in holders if not self._who[n].account}
        return bool(people) and self._others.person[join.second] not in people

    def _merge(self, first: int, second: int) -> None:
        self._people.merge(first, second)
        self._certain.merge(first, second)

    def _with_an_id_of(self, account: _Account) -> list[int]:
        """List the identities of other people who have one of an account's ids.

        Two who each have a roster's row are not made one, or asked about, by an account.
        """
        own = account.numbers[0]
        found = (number for key in sorted(account.keys) for number in self._holders[key])
        return [
            number
            for number in self._not_told_apart(own, found)
            if not (self._has_a_row(own) and self._has_a_row(number))
        ]

    def _not_told_apart(self, own: int, numbers: Iterable[int]) -> list[int]:
        person = self._people.of
        ours = self._people.beside(own)
        apart = {person[n] for each in ours for n in self._apart.get(each, ()) if n in person}
        return [n for n in numbers if person[n] != person[own] and person[n] not in apart]

    def _has_a_row(self, number: int, groups: _Groups | None = None) -> bool:
        known = (self._who[n] for n in (groups or self._people).beside(number))
        return any(each.listed and not each.account for each in known)

    def _has_an_account(self, number: int) -> bool:
        return any(self._who[n].account for n in self._people.beside(number))

    def _join_by_id(self, account: _Account) -> None:
        own = account.numbers[0]
        found = self._with_an_id_of(account)
        rows = {self._people.of[n] for n in found if self._has_a_row(n)}
        if len(rows) > 1 or any(self._who[n].account for n in found):
            return
        is_new = any(number in self._new for number in account.numbers)
        for number in found:
            # A download that is somebody's only by its name must not lead to that person.
            is_surely_theirs = self._has_a_row(number, self._certain) or not self._has_a_row(number)
            is_free = not self._has_an_account(number) and self._not_told_apart(own, [number])
            is_fresh = is_new or number in self._new
            if is_fresh and is_free and is_surely_theirs and self._agrees(account, number):
                self._merge(own, number)
                self._joins.append(Join(own, number, BY_ID))

    def _agrees(self, account: _Account, number: int) -> bool:
        """An id may be another system's, so the names, or else the addresses, must not differ."""
        known = [self._who[n] for n in self._certain.beside(number)]
        named = [each for each in known if each.name]
        addresses = {("", value) for _, value in account.hints if "@" in value}
        shared = (account.keys | addresses) & {key for each in known for key in _keys(each)}
        if len(shared) > 1 or shared & addresses:
            return True
        if not (account.names and named):
            return not (addresses and any(each.email for each in known))
        return any(
            are_forms_of_one(name, each.name) if each.listed else may_be_spelt(name, each.name)
            for name in account.names
            for each in [e for e in named if e.listed] or named
        )

    def _questions(self, account: _Account) -> Iterator[IdentityQuestion]:
        own = account.numbers[-1]
        if not self._has_a_row(own):
            lists = (self._alike.get(hint, []) for hint in sorted(account.hints))
            alike = (n for each in lists if self._count(each) <= _MOST_NAMESAKES for n in each)
            for number in self._not_told_apart(own, alike):
                if not (self._has_an_account(number) or self._is_another_user(account, number)):
                    yield IdentityQuestion(SAME_NAME, own, self._best_known(number))
        for number in self._with_an_id_of(account):
            yield IdentityQuestion(SAME_ID, own, self._best_known(number))

    def _count(self, numbers: list[int]) -> int:
        return len({self._people.of[number] for number in numbers})

    def _is_another_user(self, account: _Account, number: int) -> bool:
        ours = {key for key in account.keys if key[0] == CANVAS}
        known = (self._who[n] for n in self._certain.beside(number))
        theirs = {key for each in known for key in _keys(each) if key[0] == CANVAS}
        return bool(ours and theirs and ours.isdisjoint(theirs))

    def _best_known(self, number: int) -> int:
        def rank(n: int) -> tuple[bool, bool, int]:
            return self._who[n].listed, not self._who[n].account, n

        return max(self._people.beside(number), key=rank)


def _accounts(who: dict[int, Identity]) -> list[_Account]:
    numbers = defaultdict(list)
    for number in sorted(who):
        if account := who[number].account:
            numbers[account].append(number)
    return [
        _Account(
            numbers=own,
            keys=_keys(who[own[-1]]),
            hints={hint for n in own for hint in _hints(who[n])},
            names={who[n].name for n in own} - {""},
        )
        for own in numbers.values()
    ]


def _keys(identity: Identity) -> set[_Key]:
    """Return the ids that an account can have in common with others."""
    return {
        (CANVAS, value) if system == CANVAS else ("", value.casefold())
        for system, value in identity.ids
        if system == CANVAS or system not in LMS_SYSTEMS
    }


def _hints(identity: Identity) -> set[_Key]:
    plain = (value for system, value in identity.ids if system not in LMS_SYSTEMS)
    ids = {("id", loose(value)) for value in (*plain, *identity.claims)}
    return ids | {("name", key) for key in name_keys(identity.name)}


def undisputed(directory: Directory, matching: Matching) -> list[IdentityQuestion]:
    """List the questions where a name and an address or the like agree, and fit nobody else."""
    asked = Counter(matching.person[n] for _, *pair in matching.questions for n in pair)
    found = []
    for question in matching.questions:
        ours = directory.identities[question.first]
        theirs = directory.identities[question.second]
        is_alone = all(asked[matching.person[number]] == 1 for number in question[1:])
        share_more = any(kind == "id" for kind, _ in _hints(ours) & _hints(theirs))
        share_a_name = ours.name and theirs.name and within(ours.name, theirs.name)
        if ours.account and not theirs.account and is_alone and share_more and share_a_name:
            found.append(question)
    return found
