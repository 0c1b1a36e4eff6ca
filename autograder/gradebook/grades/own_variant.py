"""Which variant a student's work is graded on, and what they and staff are told of that."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...result import Result
from ...text import count
from ..people.students import Student, rows_of
from ..people.teams import people_behind
from ..store.assignments import Setup
from ..store.attempts import Attempt
from ..store.database import Book
from ..store.stored_files import variant_named_by
from ..store.variants import (
    chosen_for_person,
    chosen_for_team,
    draw_of,
    held_by,
    held_by_team,
    holders_of,
)

FIRST = 1
_MOST_NAMED = 4


@dataclass(frozen=True)
class OwnVariant:
    """The variant of one attempt. Its number is 0 if the assignment has no variants."""

    number: int = 0
    is_in_doubt: bool = False  # whether that number is only a guess, which staff must settle
    flag: str = ""  # for staff
    note: str = ""  # for the student


def variant_of(book: Book, setup: Setup, student: Student, attempt: Attempt | None) -> OwnVariant:
    """Work out an attempt's variant. With no attempt, it is the student's, if they have one."""
    if not setup.variants:
        return OwnVariant()
    own = held_by(book, setup.name, student.person)
    teams = held_by_team(book, setup.name, student.team or 0) if student.is_seated else 0
    if attempt is None:
        return OwnVariant(teams or (own[0] if len(own) == 1 else 0))
    named = variant_named_by(book, attempt.work)
    named = named if named <= len(setup.variants) else 0
    people = people_behind(book, attempt.sender)
    if student.is_seated:
        chosen = chosen_for_team(book, setup.name, attempt.sender)
        # A member's own work may be from before they were in the team.
        senders = held_by(book, setup.name, attempt.holder) if attempt.holder else []
        held = sorted({teams, *senders} - {0})
    elif people == [student.person]:
        chosen = chosen_for_person(book, setup.name, student.person)
        held = own
    else:
        chosen = chosen_for_team(book, setup.name, attempt.sender)
        held = sorted({number for each in people for number in held_by(book, setup.name, each)})
    if chosen:
        return _settled(chosen, named, own, is_team=len(people) > 1)
    return _as_given(book, setup, held, named, own, is_team=len(people) > 1)


def _as_given(
    book: Book, setup: Setup, held: list[int], named: int, own: list[int], is_team: bool
) -> OwnVariant:
    """Choose among the variants that the work's senders have `held`."""
    draw = draw_of(book, setup.name)
    for_all = bool(draw and draw.for_all)
    if named in held:
        return _settled(named, named, own, is_team)
    if for_all and held and named == FIRST:
        why = "The work began as the one handout that all had at first"
        return _in_doubt(FIRST, f"{why}, and they have since been given {_variants(held)}.")
    if len(held) == 1:
        return _settled(held[0], named, own, is_team)
    if held:
        who = "The team's members" if is_team else "Their ids"
        return _in_doubt(held[0], f"{who} have {_variants(held)}, and the work names none of them.")
    if not (draw and draw.is_given_out) and (for_all or named in (0, FIRST)):
        return _settled(FIRST, named, [FIRST], is_team)
    names = f"variant {named}" if named else "none"
    return _in_doubt(named or FIRST, f"They were given no variant, and the work names {names}.")


def _in_doubt(number: int, why: str) -> OwnVariant:
    return OwnVariant(number, is_in_doubt=True, flag=f"{why} It has variant {number} for now.")


def _settled(number: int, named: int, own: list[int], is_team: bool) -> OwnVariant:
    flag = ""
    notes = []
    if is_team and own != [number]:
        notes.append(f"A team has one variant. Yours has variant {number}, so use its values.")
    elif own[1:]:
        notes.append(f"You were given {_variants(own)}. This work is graded on variant {number}.")
    if named not in (0, number):
        flag = f"The work names variant {named}, and is graded on their own, variant {number}."
        notes.append(
            f"This work began as the handout of variant {named}, but is graded with the values of "
            f"yours, variant {number}."
        )
    return OwnVariant(number=number, flag=flag, note=" ".join(notes))


def _variants(numbers: list[int] | tuple[int, ...]) -> str:
    *others, last = map(str, numbers)
    return f"variants {', '.join(others)} and {last}" if others else f"variant {last}"


def fit_flags(
    book: Book, setup: Setup, student: Student, result: Result, with_names: bool
) -> Iterator[str]:
    """Tell staff of each wrong answer that is right for another variant, and who has that."""
    team = {student.person, *(mate.person for mate in student.mates)}
    for exercise in (each for each in result.exercises if each.fits):
        people = {p for number in exercise.fits for p in holders_of(book, setup.name, number)}
        ids = rows_of(book, setup.name, people - team)
        who = f"{count(len(ids), 'other student')} {'has' if len(ids) == 1 else 'have'}"
        if not ids:
            who = "no other student has"
        elif with_names:
            more = f" and {len(ids) - _MOST_NAMED} more" if ids[_MOST_NAMED:] else ""
            who += f": {', '.join(ids[:_MOST_NAMED])}{more}"
        fits = _variants(exercise.fits)
        yield f"{exercise.name} is wrong for their variant, and right for {fits}, which {who}."
