"""What speaks for and against two identities' being one person. `matching.py` acts on it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

from ...intake.spreadsheets import squash
from ...intake.submission import EMAIL, MOODLE
from .directory import (
    Directory,
)
from .identity import FILE, LMS_SYSTEMS, Identity, loose
from .names import are_forms_of_one, is_like_a_groups, may_be_spelt, name_keys, share_a_word, within

_List = tuple[int, bool]
"""The number of a roster or a download, and whether it is a roster's."""


@dataclass(frozen=True, eq=False)
class Joined:
    """The identities of one person, with all that could tell them from somebody else."""

    members: frozenset[int]
    numbers: dict[tuple[str, int], str]  # theirs in each LMS, by its system and its assignment
    rosters: frozenset[int]
    downloads: frozenset[int]
    plain_lists: frozenset[_List]  # those that give them a student number or the like
    emails: frozenset[str]
    names: frozenset[str]

    def __or__(self, other: "Joined") -> "Joined":
        return Joined(
            members=self.members | other.members,
            numbers=self.numbers | other.numbers,
            rosters=self.rosters | other.rosters,
            downloads=self.downloads | other.downloads,
            plain_lists=self.plain_lists | other.plain_lists,
            emails=self.emails | other.emails,
            names=self.names | other.names,
        )


class Evidence:
    """The people as far as they have been joined, and how any two of them compare."""

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        # Rosters come first, so that a sender is judged against whole people.
        order = sorted(directory.identities.items(), key=lambda pair: (not pair[1].listed, pair[0]))
        self.identities = {n: identity for n, identity in order if n not in directory.teams}
        self.person_of = {number: self._alone(number) for number in self.identities}
        self._apart: dict[int, set[int]] = defaultdict(set)
        for first, second in directory.apart:
            self._apart[first].add(second)
            self._apart[second].add(first)
        self._listed: dict[str, list[int]] = defaultdict(list)
        for number, identity in self.identities.items():
            for key in name_keys(identity.name) if identity.listed else ():
                self._listed[key].append(number)
        self._other_ids: dict[tuple[_List, _List], bool] = {}
        self._group_names: dict[tuple[_List, _List], bool] = {}

    def _alone(self, number: int) -> Joined:
        identity = self._directory.identities[number]
        lists = frozenset(self._directory.lists[number])
        has_plain_id = bool(plain_ids(identity)) and identity.system != FILE
        return Joined(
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

    def merge(self, first: int, second: int) -> None:
        if self.person_of[first] is not self.person_of[second]:
            joined = self.person_of[first] | self.person_of[second]
            self.person_of.update(dict.fromkeys(joined.members, joined))

    def are_kept_apart(self, a: Joined, b: Joined) -> bool:
        return any(not self._apart[n].isdisjoint(b.members) for n in a.members if n in self._apart)

    def differ(self, a: Joined, b: Joined) -> bool:
        """Whether two people cannot be one: a roster, an LMS or staff has told them apart."""
        return a is not b and (
            not a.rosters.isdisjoint(b.rosters)
            or any(b.numbers.get(system, value) != value for system, value in a.numbers.items())
            or self.are_kept_apart(a, b)
        )

    def surely_differ(self, a: Joined, b: Joined) -> bool:
        """Whether two people differ, or are two named senders in one download."""
        both_named = bool(a.names and b.names)
        return self.differ(a, b) or (both_named and not a.downloads.isdisjoint(b.downloads))

    def disagree(self, a: Joined, b: Joined) -> bool:
        """Whether anything speaks against a guess, as two different addresses or ids do."""
        lists = list(product(a.plain_lists, b.plain_lists))
        return (
            self.surely_differ(a, b)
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
        rows = self._on(which)
        ids = {loose(value) for row in rows for _, value in plain_ids(row)}
        return ids, {name_keys(row.name) for row in rows}

    def _on(self, which: _List) -> list[Identity]:
        number, listed = which
        return [
            identity
            for n, identity in self.identities.items()
            if identity.listed == listed and number in self._directory.lists[n]
        ]

    def likeness(self, first: int, second: int) -> tuple[int, bool]:
        """How many ids two identities have in common, and whether they have one name."""
        a = self.identities[first]
        b = self.identities[second]
        has_one_name = not name_keys(a.name).isdisjoint(name_keys(b.name))
        return len(_keys(a) & _keys(b)), has_one_name

    def one_each(self, numbers: Iterable[int]) -> list[int]:
        firsts: dict[Joined, int] = {}
        for number in numbers:
            firsts.setdefault(self.person_of[number], number)
        return list(firsts.values())

    def vouches(self, system: str, number: int, other: int) -> bool:
        """Whether an id in common is enough. Where it can be somebody else's, the names tell."""
        a = self.identities[number]
        b = self.identities[other]
        if system == MOODLE and b.listed and not a.listed:
            # It may be a group's number. Moodle gives one name in the download and the worksheet,
            # though a site may put more before it, or it hides the name in both.
            return not a.name or any(key in squash(a.name) for key in name_keys(b.name))
        are_listed = a.listed and b.listed
        ours = self.person_of[number]
        theirs = self.person_of[other]
        pairs = list(product(ours.names, theirs.names))
        if system in LMS_SYSTEMS and not are_listed:
            is_spelt = not pairs or any(may_be_spelt(name, own) for own, name in pairs)
            return is_spelt or self._may_be_a_group(number, other)
        if are_listed and len(self._keys(ours) & self._keys(theirs)) > 1:
            return True  # No two ids are given to somebody else at once.
        if system == EMAIL and are_listed and pairs:
            # An address may be a family's, or one that a class hands on.
            has_two_ids = a.system == b.system != EMAIL and a.id != b.id
            agree = are_forms_of_one if has_two_ids else share_a_word
            return any(within(*pair) or agree(*pair) for pair in pairs)
        if system == EMAIL or ours.emails & theirs.emails:
            return True
        has_two_addresses = bool(ours.emails and theirs.emails)
        known = (self.identities[n] for n in theirs.members)
        sources = {(each.listed, each.system) for each in known if each.name or each is b}
        # Two sources of one kind spell a name alike, and two addresses need the name to agree.
        if (a.listed, a.system) in sources or has_two_addresses:
            is_unopposed = not (pairs or (are_listed and has_two_addresses))
            return is_unopposed or any(within(*pair) for pair in pairs)
        if are_listed and pairs and number not in self._directory.sheet:
            return any(are_forms_of_one(*pair) for pair in pairs)  # A surname may be a sibling's.
        return self.are_alike(number, other)

    def _may_be_a_group(self, sender: int, other: int) -> bool:
        """Whether a sender's name may be a group's, which Canvas puts beside a member's number."""
        if is_like_a_groups(self.identities[sender].name):
            return True
        ours, theirs = (
            [(each, self.identities[n].listed) for each in self._directory.lists[n]]
            for n in (sender, other)
        )
        return any(self._has_group_names(*pair) for pair in product(ours, theirs))

    def _has_group_names(self, first: _List, second: _List) -> bool:
        """Whether two lists give several of an LMS's numbers other names, and fewer the same."""
        if (first, second) not in self._group_names:
            ours = self._names_by_number(first)
            theirs = self._names_by_number(second)
            agree = [may_be_spelt(theirs[key], ours[key]) for key in ours.keys() & theirs.keys()]
            self._group_names[first, second] = agree.count(False) > max(agree.count(True), 1)
        return self._group_names[first, second]

    def _names_by_number(self, which: _List) -> dict[tuple[str, int, str], str]:
        return {
            id_key(row, system, value): row.name
            for row in self._on(which)
            for system, value in row.ids
            if system in LMS_SYSTEMS
        }

    def _keys(self, person: Joined) -> set[tuple[str, int, str]]:
        return {key for number in person.members for key in _keys(self.identities[number])}

    def are_alike(self, number: int, other: int) -> bool:
        """Whether two people's names may be one person's, or one of them has no name."""
        ours = self.person_of[number]
        theirs = self.person_of[other]
        keys, other_keys = (
            {k for name in p.names for k in name_keys(name)} for p in (ours, theirs)
        )
        if not (keys and other_keys) or keys & other_keys:
            return True
        # Ann Lee is not Sam Lee, if a roster has both.
        if any(
            self.differ(self.person_of[n], theirs)
            for key in keys
            for n in self._listed.get(key, ())
        ):
            return False
        return any(share_a_word(a, b) for a, b in product(ours.names, theirs.names))


def id_key(identity: Identity, system: str, value: str) -> tuple[str, int, str]:
    """What two ids must have in common to be the same. A roster's headings play no part."""
    if system in LMS_SYSTEMS:
        return system, identity.assignment, value
    return (EMAIL, 0, value.casefold()) if "@" in value else ("", 0, value)


def _keys(identity: Identity) -> set[tuple[str, int, str]]:
    """A file's name is no id of any system."""
    return {id_key(identity, *pair) for pair in identity.ids if identity.system != FILE}


def plain_ids(identity: Identity) -> list[tuple[str, str]]:
    return [(s, value) for s, value in identity.ids if s not in (*LMS_SYSTEMS, EMAIL)]
