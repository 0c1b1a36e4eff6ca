"""Giving students their variants, evenly and so that nobody can foresee who gets which."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...gradebook.grades.own_variant import variant_of
from ...gradebook.people.class_list import enrolled_members
from ...gradebook.people.students import Student, read_students
from ...gradebook.store import variants
from ...gradebook.store.assignments import Setup, get_setup, numbers_by_name
from ...gradebook.store.attempts import has_work
from ...gradebook.store.database import Book, transaction
from ...gradebook.store.touches import touch, touch_everyone

_CHANCE = random.SystemRandom()


class Recipient(NamedTuple):
    """Somebody who gets a handout."""

    person: int
    identity: int
    id: str


def on_the_roster(book: Book, name: str) -> list[Recipient]:
    """List the students of the course's roster, and any whom only the assignment's own lists."""
    found = {m.person: Recipient(m.person, m.identity, m.id) for m in enrolled_members(book)}
    ids = {each.id for each in found.values()}
    for student in _students(book, name):
        if student.enrolled and student.person not in found:
            unique = f"{student.id}~{student.person}" if student.id in ids else student.id
            found[student.person] = Recipient(student.person, student.identity, unique)
    return list(found.values())


def _students(book: Book, name: str, person: int | None = None) -> list[Student]:
    number = numbers_by_name(book).get(name)
    return read_students(book, number, person) if number else []


def give_out(book: Book, name: str, recipients: Sequence[Recipient], count: int) -> dict[int, int]:
    """Return the variant of each person's handout. One who has none gets one of the first `count`.

    Nobody is moved. One who has handed in work with none is left for staff to settle.
    """
    with transaction(book):
        draw = variants.draw_of(book, name)
        assert draw
        number = numbers_by_name(book).get(name)
        setup = get_setup(book, name) if number else None
        is_under_way = bool(number and has_work(book, number))
        if setup and is_under_way and not draw.is_given_out:
            _keep_the_first_handout(book, setup, draw.id)
        found = {
            each.person: present_variant(book, name, setup, each.person) for each in recipients
        }
        if lacking := [each for each in recipients if not found[each.person]]:
            given = _deal(book, draw.id, lacking, count)
            variants.put_holders(book, draw.id, given)
            found |= {
                each.person: _of_team(book, name, each.person) or given[each.identity]
                for each in lacking
            }
            if number and is_under_way:  # A flag may name them, or say that work has no variant.
                touch_everyone(book, number)
            elif number:
                touch(book, number, given)
    return found


def _of_team(book: Book, name: str, person: int) -> int:
    teams = (each.team for each in _students(book, name, person) if each.is_seated)
    return next((variants.held_by_team(book, name, team) for team in teams if team), 0)


def _keep_the_first_handout(book: Book, setup: Setup, draw: int) -> None:
    """Those who have handed in the handout that everybody had keep its variant."""
    kept = {}
    for student in _students(book, setup.name):
        if student.attempts and not variants.held_by(book, setup.name, student.person):
            own = variant_of(book, setup, student, student.attempts[-1])
            if own.number and not own.is_in_doubt:
                kept[student.identity] = own.number
    if kept:
        variants.put_for_all(book, draw)
        variants.put_holders(book, draw, kept)


def present_variant(book: Book, name: str, setup: Setup | None, person: int) -> int:
    """Return the variant that somebody's handout has as things stand, or 0 if they need one."""
    held = variants.held_by(book, name, person)
    for student in _students(book, name, person):
        if student.team and student.is_seated:
            return variants.held_by_team(book, name, student.team)
        if setup and student.attempts and (student.team or len(held) != 1):
            return variant_of(book, setup, student, student.attempts[-1]).number or 1
    return held[0] if held else 0


def _deal(book: Book, draw: int, recipients: Sequence[Recipient], count: int) -> dict[int, int]:
    given = {
        each.identity: variants.held_under_lost_id(book, draw, each.identity) for each in recipients
    }
    used = variants.count_holders(book, draw) + Counter(given.values())
    for identity in _CHANCE.sample(list(given), len(given)):
        if not given[identity]:
            given[identity] = _rarest(used, count)
            used[given[identity]] += 1
    return given


def _rarest(used: Mapping[int, int], count: int) -> int:
    numbers = range(1, count + 1)
    fewest = min(used[number] for number in numbers)
    return _CHANCE.choice([number for number in numbers if used[number] == fewest])
