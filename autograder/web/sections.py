"""Limiting a page, or a marker's queue, to some sections."""

from dataclasses import dataclass

from flask import g, request, session

from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.to_mark import MARKED
from ..gradebook.people.sections import marked_in, people_by_section, sections_of_markers
from ..gradebook.site.links import MARKER
from ..gradebook.store import marking
from ..gradebook.store.marking import ToMark
from ..spec import Question
from ..workflows.marking import to_read
from ..workflows.site.sections import markers_by_section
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
    people: dict[str, set[int]]  # of every section
    sections: list[str] | None  # None for all
    remark: str = ""

    def has(self, person: int) -> bool:
        return self.sections is None or any(person in self.people[s] for s in self.sections)

    @property
    def persons(self) -> set[int] | None:
        if self.sections is None:
            return None
        return {person for section in self.sections for person in self.people[section]}


def _each_section(people: dict[str, set[int]]) -> dict[str, str]:
    return {_ONE + each: each or "No section" for each in people} if len(people) > 1 else {}


def page_limit() -> Limit:
    """Read the section that the page's address asks for."""
    people = people_by_section(book())
    choices = {_ALL: "All sections", **_each_section(people)}
    chosen = request.args.get(_CHOICE, _ALL)
    if chosen not in choices or chosen == _ALL:
        remark = "" if chosen == _ALL else "Nobody is in that section now."
        return Limit(choices=choices, chosen=_ALL, people=people, sections=None, remark=remark)
    return Limit(choices=choices, chosen=chosen, people=people, sections=[chosen[len(_ONE) :]])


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
    return Limit(choices=choices, chosen=chosen, people=people, sections=sections, remark=remark)


def _queued(grades: AssignmentGrades) -> set[int] | None:
    """List the people whose work is in the marker's queue, or return None for everyone."""
    limit = queue_limit()
    if limit.sections is None:
        return None
    known: dict[int, set[int]] = g.setdefault("queued", {})
    if grades.number not in known:
        marked = marked_in(book(), grades.number, limit.people, markers_by_section(book()))
        known[grades.number] = {person for section in limit.sections for person in marked[section]}
    return known[grades.number]


def is_queued(grades: AssignmentGrades, person: int) -> bool:
    people = _queued(grades)
    return people is None or person in people


def answers_to(grades: AssignmentGrades, question: str) -> list[ToMark]:
    answers = to_read.answers_to(grades, question)
    return [each for each in answers if is_queued(grades, each.person)]


def count_marked(grades: AssignmentGrades) -> dict[Question, tuple[int, int]]:
    """Count, for each question, the answers in the queue that are marked, and all of them."""
    if _queued(grades) is None:
        return to_read.count_marked(grades)
    answers = {question: answers_to(grades, question.name) for question in grades.setup.questions}
    return {
        question: (sum(each.state == MARKED for each in own), len(own))
        for question, own in answers.items()
    }


def _round_from(grades: AssignmentGrades, question: str, key: str) -> list[ToMark]:
    others = (each for each in answers_to(grades, question) if each.key != key)
    return sorted(others, key=lambda each: (each.key < key, each.key))


def next_to_mark(grades: AssignmentGrades, question: str, after: str) -> list[ToMark]:
    if _queued(grades) is None:
        return to_read.next_to_mark(grades, question, after)
    return [each for each in _round_from(grades, question, after) if each.state != MARKED]


def neighbours(grades: AssignmentGrades, question: str, key: str) -> tuple[str, str]:
    """Return the keys of the queue's answers before and after one."""
    if _queued(grades) is None:
        return marking.neighbours(book(), grades.number, question, key)
    keys = [each.key for each in _round_from(grades, question, key)] or [key]
    return keys[-1], keys[0]
