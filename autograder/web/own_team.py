"""The student's page for their team. It names nobody but those who are or were in that team."""

from dataclasses import dataclass

from flask import Blueprint, abort

from ..gradebook.grades.own_variant import variant_of
from ..gradebook.people.seats import FormedTeam, FormerMember, formed_team, former_members
from ..gradebook.store.entries import Seat
from ..gradebook.store.variants import held_by
from ..workflows.site.teams import own_team
from ..workflows.site.teams.seating import wrote_it_alone
from .own_assignment import StudentAssignment, own_assignment
from .pages import Page, act, hidden_number, render, templates, typed
from .site import book, site, user

routes = Blueprint("own_team", __name__, url_prefix="/work")

_TRIES = "10/minute; 60/day"


@dataclass(frozen=True)
class TeamStanding:
    """What a student is told of their team."""

    team: FormedTeam | None
    has_room: bool
    former: list[FormerMember]
    why_fixed: str  # "" while they may start, join or leave one
    was_removed: bool  # whether staff have taken them out of one
    variant: int  # the team's, if that is not the one that they were given


def standing_of(own: StudentAssignment) -> TeamStanding:
    student = own.student
    grades = own.grades
    last = student.last(Seat)
    team = formed_team(book(), student.team)
    variant = variant_of(book(), grades.setup, student, None).number if team else 0
    is_another = variant and held_by(book(), own.name, student.person) != [variant]
    return TeamStanding(
        team=team,
        has_room=bool(team and own_team.has_room(grades, team.identity)),
        former=former_members(book(), grades.number, team.identity) if team else [],
        why_fixed=own_team.why_fixed(grades, student, own.time),
        was_removed=bool(last and last.by_staff and not student.team),
        variant=variant if is_another else 0,
    )


@routes.record_once
def _offer_to_templates(_: object) -> None:
    templates().globals["team_standing"] = standing_of


@routes.route("/<name>/team", methods=["GET", "POST"])
def team(name: str) -> Page:
    own = own_assignment(name)
    standing = standing_of(own)
    person = user().person

    def limited() -> None:
        if not site().allows(_TRIES, "team", person):
            abort(429, "Nothing has changed: you may try 10 times a minute, and 60 times a day.")

    def start() -> str:
        limited()
        return own_team.start(own.grades, person, own.time)

    def join() -> str:
        limited()
        return own_team.join(own.grades, person, typed("code"), own.time)

    def leave() -> str:
        return own_team.leave(own.grades, person, hidden_number("team"), own.time)

    return act(start=start, join=join, leave=leave) or render(
        "teams/own.html",
        own=own,
        standing=standing,
        keeps_draft=wrote_it_alone(own.grades, own.student),
    )
