"""Choosing the sections to which a page, or a marker's queue, is limited."""

from dataclasses import dataclass

from flask import g, request, session

from ..gradebook.people.sections import people_by_section, sections_of_markers
from ..gradebook.site.links import MARKER
from .site import book, site, user

_ALL = "all"
_MINE = "mine"
_ONE = "only:"
_CHOICE = "section"


@dataclass(frozen=True)
class Limit:
    """The sections that a page shows, and the choices that it offers."""

    choices: dict[str, str]  # the words for each
    chosen: str
    by_section: dict[str, set[int]]  # the people of every section
    sections: list[str] | None  # None for all
    remark: str = ""

    def has(self, person: int) -> bool:
        return self.sections is None or any(person in self.by_section[s] for s in self.sections)

    @property
    def people(self) -> set[int] | None:
        """Those in its sections, or None for everyone."""
        if self.sections is None:
            return None
        return {person for section in self.sections for person in self.by_section[section]}


def _each_section(people: dict[str, set[int]]) -> dict[str, str]:
    return {_ONE + each: each or "No section" for each in people} if len(people) > 1 else {}


def page_limit() -> Limit:
    """Read the section that the page's address asks for."""
    people = people_by_section(book())
    choices = {_ALL: "All sections", **_each_section(people)}
    chosen = request.args.get(_CHOICE, _ALL)
    if chosen not in choices or chosen == _ALL:
        remark = "" if chosen == _ALL else "Nobody is in that section now."
        return Limit(choices=choices, chosen=_ALL, by_section=people, sections=None, remark=remark)
    return Limit(choices=choices, chosen=chosen, by_section=people, sections=[chosen[len(_ONE) :]])


def queue_limit() -> Limit:
    """Give the marker's own sections, unless they have chosen otherwise since they signed in."""
    if "queue_limit" not in g:
        g.queue_limit = _queue_limit()
    limit: Limit = g.queue_limit
    return limit


def _queue_limit() -> Limit:
    people = people_by_section(book())
    given = sections_of_markers(book()).get(user().person, [])
    mine = [section for section in given if section in people]
    remark = f"Nobody is in {', '.join(given)} now." if given and not mine else ""
    # By going through the sections, a marker could learn that of every answer.
    is_hidden = site().course.anonymous_marking and user().role == MARKER
    inside = {person for section in mine for person in people[section]}
    if is_hidden and mine and 1 in (len(inside), len(set().union(*people.values()) - inside)):
        mine = []
        remark = "Marking is anonymous, and a limit to your sections would give a name away."
    choices = {_MINE: f"Yours: {', '.join(mine)}"} if mine else {}
    choices |= {_ALL: "All sections", **({} if is_hidden else _each_section(people))}
    # A choice lasts only while the marker is given the same sections.
    basis = [user().person, given]
    if request.args.get(_CHOICE) in choices:
        session[_CHOICE] = [basis, request.args[_CHOICE]]
    made_on, chosen = session.get(_CHOICE, (None, ""))
    chosen = chosen if made_on == basis and chosen in choices else next(iter(choices))
    sections = {_ALL: None, _MINE: mine}.get(chosen, [chosen[len(_ONE) :]])
    return Limit(
        choices=choices, chosen=chosen, by_section=people, sections=sections, remark=remark
    )
