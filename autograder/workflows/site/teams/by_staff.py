"""Staff change teams, at any time. What a change would do can be seen before it is made."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count as numbers
from typing import NamedTuple

from ....errors import UserError
from ....gradebook.grades.assignment_grades import AssignmentGrades
from ....gradebook.grades.own_variant import variant_of
from ....gradebook.people.seats import formed_teams
from ....gradebook.people.students import Student
from ....gradebook.store.database import transaction
from ....gradebook.store.entries import QuizStart
from ....gradebook.store.published import last_published
from ....text import count
from ...grading.due_drafts import drafts_of
from .listing import Team, everyone, teams_of
from .seating import Move, found_team, own_drafts, seat, take_draft_along, wrote_it_alone
from .wishes import Wishes


@dataclass(frozen=True)
class Outcome:
    """What a change of teams does."""

    moves: list[str]
    effects: list[str]  # on attempts, grades, drafts, deadlines and variants
    change: int = 0  # its number in the history, once it is made

    @property
    def token(self) -> str:
        """Tell, without naming anybody, whether two outcomes are the same."""
        return hashlib.sha256("\n".join([*self.moves, *self.effects]).encode()).hexdigest()

    @property
    def said(self) -> str:
        if not self.moves:
            return "Everybody is in their team already, so nothing has changed."
        return f"Change {self.change} has moved {count(len(self.moves), 'student')}."


def preview(grades: AssignmentGrades, wishes: Wishes) -> Outcome:
    """Make the change and take it back, so that the preview cannot differ from the deed."""
    with transaction(grades.book, durable=False):
        grades.book.execute("SAVEPOINT preview")
        try:
            return _change(grades, wishes, "")
        finally:
            grades.book.execute("ROLLBACK TO preview")


def apply(grades: AssignmentGrades, wishes: Wishes, origin: str, seen: str = "") -> Outcome:
    """Make the change. With the token of a preview that was `seen`, it must do just that."""
    with transaction(grades.book):
        outcome = _change(grades, wishes, wishes.source or origin)
        if seen and outcome.moves and outcome.token != seen:
            raise UserError("The teams or their work have changed meanwhile. Read this again.")
        return outcome


def _change(grades: AssignmentGrades, wishes: Wishes, origin: str) -> Outcome:
    before = everyone(grades)
    if not wishes.teams.keys() <= before.keys():
        raise UserError("The course's people have changed meanwhile. Start again.")
    teams = teams_of(grades, before)
    moves = list(_moves(grades, wishes, before, teams))
    if not moves:
        return Outcome([], [])
    published = last_published(grades.book, grades.number)
    variants = {person: _variant(grades, each) for person, each in before.items()}
    for student, team in moves:
        if team is None and wrote_it_alone(grades, student):
            take_draft_along(grades, student)
    change = seat(grades, moves, origin, by_staff=True)
    after = everyone(grades)
    hidden = published.keys() - last_published(grades.book, grades.number).keys()
    names = {team.identity: team.name for team in (*teams, *teams_of(grades, after))}
    effects = []
    for person, old in before.items():
        new = after.get(person, old)
        found = list(_effects(grades, old, new, variants[person]))
        found += ["no longer sees their published grade"] if person in hidden else []
        effects += [f"{old} {', and '.join(found)}."] if found else []
    return Outcome([_worded(each, after[each.person], names) for each, _ in moves], effects, change)


def _moves(
    grades: AssignmentGrades, wishes: Wishes, students: dict[int, Student], teams: list[Team]
) -> Iterator[Move]:
    """Yield those whose team changes. A team that is new is stored."""
    groups: dict[str, list[Student]] = defaultdict(list)
    for person, name in wishes.teams.items():
        groups[name.casefold()].append(students[person])
    _refuse_parting_a_download(wishes, teams)
    yield from ((student, None) for student in groups.pop("", []) if student.team)
    continued = _continued(wishes, groups, [team for team in teams if team.is_formed])
    for key, group in groups.items():
        group.sort(key=lambda each: _claim_to_lead(grades, each), reverse=True)
        name = wishes.teams[group[0].person]
        team = continued.get(key) or found_team(grades, group[0], _unused(grades, name))
        yield from ((student, team) for student in group if student.team != team)


def _refuse_parting_a_download(wishes: Wishes, teams: list[Team]) -> None:
    for team in (each for each in teams if not each.is_formed):
        wished = {wishes.teams.get(member.person) for member in team.members}
        if len({name and name.casefold() for name in wished}) > 1 or "" in wished:
            raise UserError(
                f"A download has {' and '.join(map(str, team.members))} as one group, so their "
                "work cannot be parted here, and nothing has changed. Take that download back, "
                "change the group in the LMS, and grade a new one."
            )


class _Match(NamedTuple):
    """A team that a group could go on as."""

    has_stayers: bool  # whether the wishes leave somebody in it
    shared: int  # how many of its members are in the group
    has_its_name: bool
    team: int
    group: str

    def rank(self) -> tuple[bool, int, bool, int, str]:
        """Return a key by which the best is the largest. Of two alike, that is the older team."""
        return self.has_stayers, self.shared, self.has_its_name, -self.team, self.group


def _continued(
    wishes: Wishes, groups: dict[str, list[Student]], teams: list[Team]
) -> dict[str, int]:
    """Find the team that each group is, so that it keeps its draft and its work.

    That is the one of its name, unless all of its members go elsewhere. Failing that, it is the
    one that most of the group come from, if nobody stays behind in that.
    """
    matches = []
    for team in teams:
        goals = [wishes.teams.get(member.person) for member in team.members]
        keys = [goal.casefold() for goal in goals if goal]
        has_stayers = None in goals
        match = partial(_Match, has_stayers=has_stayers, team=team.identity)
        name = team.name.casefold()
        if name in groups and (has_stayers or name in keys):
            matches.append(match(shared=keys.count(name), has_its_name=True, group=name))
        if not has_stayers and wishes.source:
            matches += [match(shared=keys.count(k), has_its_name=False, group=k) for k in keys]
    found: dict[str, int] = {}
    for each in sorted(matches, key=_Match.rank, reverse=True):
        if each.group not in found and each.team not in found.values():
            found[each.group] = each.team
    return found


def _claim_to_lead(grades: AssignmentGrades, student: Student) -> tuple[bool, int]:
    """A new team has the draft and the variant of whoever has handed in, or else wrote last."""
    has_own = any(each.holder in (0, student.person) for each in student.attempts)
    return has_own and not student.team, own_drafts(grades, student).revision()


def _unused(grades: AssignmentGrades, name: str) -> str:
    formed = formed_teams(grades.book, grades.number).values()
    taken = {each.name.casefold() for each in formed if each.has_members}
    choices = (f"{name} ({number})" if number > 1 else name for number in numbers(1))
    return next(each for each in choices if each.casefold() not in taken)


def _variant(grades: AssignmentGrades, student: Student) -> int:
    return variant_of(grades.book, grades.setup, student, None).number


def _worded(old: Student, new: Student, names: dict[int, str]) -> str:
    if not new.team:
        return f"{old} leaves {names[old.team or 0]}."
    mates = f", with {', '.join(mate.id for mate in new.mates)}" if new.mates else ", alone"
    verb = f"moves from {names[old.team]} to" if old.team else "joins"
    return f"{old} {verb} {names[new.team]}{mates}."


def _effects(grades: AssignmentGrades, old: Student, new: Student, variant: int) -> Iterator[str]:
    had = {each.id for each in old.attempts}
    has = {each.id for each in new.attempts}
    if lost := len(had - has):
        yield f"loses {count(lost, 'attempt')} with any marks"
    if gained := len(has - had):
        yield f"gains {count(gained, 'attempt')} with any marks"
    draft = drafts_of(grades, old).read() if old.team != new.team else {}
    if draft and draft != drafts_of(grades, new).read():
        yield "gets another draft, while what they wrote stays under Earlier drafts"
    if old.mates != new.mates:
        if (deadline := grades.deadline_of(new)) and deadline != grades.deadline_of(old):
            yield f"is now due on {grades.policy.show(deadline)}"
        if any(mate.started for mate in new.mates) and not new.last(QuizStart):
            yield "has the team's time in the quiz, which has started"
    if old.team != new.team and variant not in (0, now := _variant(grades, new)) and now:
        yield f"has variant {now} in place of {variant}"
