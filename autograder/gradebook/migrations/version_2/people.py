"""Joining the rosters' rows and the senders of version 1 into the people of one course."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations, product

from ..common import LMS_SYSTEMS, Book, Groups, add, spellings

_IdKey = tuple[str, int, str]


@dataclass(frozen=True)
class Identity:
    """What one roster's row, or one sender, is called."""

    ids: tuple[tuple[str, str], ...]  # each is a system and a value
    name: str
    listed: bool  # whether it is a roster's
    scope: int  # the assignment in which alone the first id holds, or 0

    @property
    def email(self) -> str:
        return dict(self.ids).get("email", "").casefold()

    @property
    def is_a_file(self) -> bool:
        return "file" in dict(self.ids)

    def id_keys(self) -> set[_IdKey]:
        """Return what it must have in common with another to be the same person's."""
        return {
            (system, self.scope, value) if system in LMS_SYSTEMS else ("", 0, value.casefold())
            for system, value in self.ids
        }


class People:
    """The identities of the whole course, and the people that they make."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._numbers: dict[Identity, int] = {}
        self.identities: dict[int, Identity] = {}
        self.rosters: dict[int, set[int]] = defaultdict(set)
        self._assignments: dict[int, set[int]] = defaultdict(set)
        self._groups = Groups()
        self._by_id: dict[tuple[int, int], None] = {}
        self._by_name: dict[tuple[int, int], None] = {}

    def put(self, identity: Identity, assignment: int) -> int:
        if identity not in self._numbers:
            fields = (identity.ids, identity.name, identity.listed, identity.scope, "")
            number = add(self._book, "identities", identity=json.dumps(fields))
            self._numbers[identity] = number
            self.identities[number] = identity
        self._assignments[self._numbers[identity]].add(assignment)
        return self._numbers[identity]

    def were_one(self, first: int, second: int, by_id: bool) -> None:
        """Note that version 1 gave two identities one row."""
        (self._by_id if by_id else self._by_name)[first, second] = None

    def person(self, number: int) -> int:
        return min(self._groups.of(number))

    def join_all(self) -> None:
        """Join by ids first, so that they can show a join by name to have been wrong."""
        for first, second in (*self._by_id, *self._with_an_id_in_common()):
            if not self._id_has_changed_hands(first, second):
                self._join(first, second)
        for first, second in self._by_name:
            self._join_by_name(first, second)
        for numbers in self._namesakes():
            firsts = list({self.person(number): number for number in numbers}.values())
            if not any(self._disagree(*pair) for pair in combinations(firsts, 2)):
                for other in firsts[1:]:
                    self._join_by_name(firsts[0], other)

    def _own(self, number: int) -> list[Identity]:
        return [self.identities[each] for each in self._groups.of(number)]

    def _join(self, first: int, second: int) -> bool:
        """Join two people, unless a roster or an LMS tells them apart."""
        for a, b in product(self._groups.of(first), self._groups.of(second)):
            keys = product(self.identities[a].id_keys(), self.identities[b].id_keys())
            if self.rosters[a] & self.rosters[b] or any(
                ours[0] and ours[:2] == theirs[:2] and ours != theirs for ours, theirs in keys
            ):
                return False
        return self._groups.join(first, second)

    def _join_by_name(self, first: int, second: int) -> None:
        have_two_addresses = all(
            any(each.email for each in self._own(number)) for number in (first, second)
        )
        if not have_two_addresses and self._join(first, second):
            add(self._book, "joins", kind="name", first=first, second=second, at="", author="")

    def _with_an_id_in_common(self) -> list[tuple[int, int]]:
        """Two files of one assignment are left out, since `Ada.py` is not `ada.py`."""
        holders = defaultdict(list)
        for number, identity in self.identities.items():
            for key in sorted(identity.id_keys()):
                holders[key].append(number)
        pairs = []
        for numbers in holders.values():
            for first, second in combinations(numbers, 2):
                has_a_file = self.identities[first].is_a_file or self.identities[second].is_a_file
                are_listed = self.identities[first].listed or self.identities[second].listed
                if are_listed or not has_a_file or not self._share_an_assignment(first, second):
                    pairs.append((first, second))
        return pairs

    def _id_has_changed_hands(self, first: int, second: int) -> bool:
        """Tell whether their names clearly differ, and no address or LMS says that they are one."""
        for a, b in product(self._own(first), self._own(second)):
            has_lms_number = any(system for system, _, _ in a.id_keys() & b.id_keys())
            if has_lms_number or (a.email and a.email == b.email):
                return False
        ours = [each.name for each in self._own(first) if each.name]
        theirs = [each.name for each in self._own(second) if each.name]
        return bool(ours and theirs) and not any(_are_alike(*p) for p in product(ours, theirs))

    def _namesakes(self) -> list[list[int]]:
        namesakes = defaultdict(list)
        for number, identity in self.identities.items():
            if identity.name:
                namesakes[min(spellings(identity.name), default="")].append(number)
        for number, identity in self.identities.items():  # Canvas runs a name's words together.
            for spelling in spellings(identity.name) & namesakes.keys():
                namesakes[spelling].append(number)
        return list(namesakes.values())

    def _share_an_assignment(self, first: int, second: int) -> bool:
        pairs = product(self._groups.of(first), self._groups.of(second))
        return any(self._assignments[a] & self._assignments[b] for a, b in pairs)

    def _disagree(self, first: int, second: int) -> bool:
        """Tell whether two people are in one assignment, or both have ids of the university's."""
        systems = ({s for each in self._own(n) for s, _ in each.ids} for n in (first, second))
        have_ids = all(each - {*LMS_SYSTEMS, "file"} for each in systems)
        return have_ids or self._share_an_assignment(first, second)


def _are_alike(first: str, second: str) -> bool:
    """Tell whether two names have a word in common. Canvas runs a name's words together."""
    for name, other in ((first, second), (second, first)):
        words = {spelling for word in re.split(r"[\s,]+", name) for spelling in spellings(word)}
        if any(len(word) > 1 and word in whole for word in words for whole in spellings(other)):
            return True
    return bool(spellings(first) & spellings(second))
