"""What needs the instructor today, for the top of their first page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from functools import partial

from flask import url_for

from ..gradebook.grades import unsettled
from ..gradebook.people.class_list import members
from ..gradebook.people.decisions import open_questions
from ..gradebook.people.rosters import FROM_THE_LMS, waiting_place
from ..gradebook.site import jobs, runs
from ..gradebook.store.states import OPEN, WITHDRAWN
from ..text import count
from ..workflows.site.life.daily import backup_problem
from ..workflows.site.life.erase import erasure_problem
from ..workflows.site.lti.status import assignment_problem, course_problem
from ..workflows.site.mail.status import needs_attention
from ..workflows.site.sections import unstaffed
from .listed import Listed
from .site import book, site

_AHEAD = timedelta(days=7)
_JOBS = {jobs.RELEASE: "Releasing", jobs.OPEN: "Opening", jobs.GRADE: "Grading"}
# Time or the site settles these, or they have a line of their own.
_NOT_TO_SETTLE = (
    unsettled.OPEN,
    unsettled.DRAFT,
    unsettled.PENDING,
    unsettled.WHO,
    unsettled.TO_MARK,
)


@dataclass(frozen=True)
class Need:
    """A sentence, and the words and the address of the link that deals with it."""

    text: str
    action: str = ""
    address: str = ""
    about: str = ""  # an assignment's title
    is_urgent: bool = False


def needs(listed: Sequence[Listed]) -> list[Need]:
    found = [*_of_the_course(listed)]
    for each in listed:
        found += [*_to_open(each), *_to_grade(each)]
    return sorted(found, key=lambda need: not need.is_urgent)


def _of_the_course(listed: Sequence[Listed]) -> Iterator[Need]:
    for problem in runs.problems(book()):
        yield Need(f"Uploads are kept, but the tests cannot run. {problem}", is_urgent=True)
    if problem := backup_problem(site().out):
        yield Need(problem, "Look at the backups", url_for("life.backups"), is_urgent=True)
    if problem := erasure_problem(book()):
        yield Need(problem, "Finish it", url_for("life.erasure"), is_urgent=True)
    if problem := unstaffed(book()):
        yield Need(problem, "Choose their markers", url_for("people.people"))
    if problem := needs_attention(book()):
        yield Need(problem, "Look at the mail", url_for("mail.settings"))
    if problem := course_problem(book()):
        yield Need(problem, "Look at the LMS", url_for("lms.settings"))
    if waiting_place(book()) == FROM_THE_LMS:
        address = url_for("people.people", _anchor="proposed")
        yield Need("The LMS's roster differs from the one here.", "Review", address)
    elif not members(book()):
        yield Need("The course has no students yet.", "Upload the roster", url_for("people.people"))
    if not listed:
        yield Need("The course has no assignment yet.", "Add the first", url_for("adding.page"))
    if questions := len(open_questions(book())):
        text = f"{count(questions, 'question')} on who is who. The grades in doubt are held back."
        yield Need(text, "Answer", url_for("people.people", _anchor="questions"))


def _to_open(each: Listed) -> Iterator[Need]:
    need = partial(Need, about=each.title, address=url_for("course.assignment", name=each.name))
    now = datetime.now(timezone.utc)
    last = next((job for job in each.jobs if job.kind in _JOBS), None)
    if last and last.state == jobs.FAILED and _is_still_news(each, last, now):
        yield need(f"{_JOBS[last.kind]} it failed.", "Read why", is_urgent=True)
    elif each.wants_release and each.schedule.opens and each.schedule.opens < now + _AHEAD:
        yield need(each.next, "Release it", is_urgent=each.schedule.opens <= now)
    if each.state == OPEN and each.deadline and each.deadline < now and not each.schedule.closes:
        yield need("Its deadline has passed, and it is open until you close it.", "Manage")


def _is_still_news(each: Listed, job: jobs.Job, now: datetime) -> bool:
    return not each.schedule.given or now - datetime.fromisoformat(job.at) < timedelta(days=1)


def _to_grade(each: Listed) -> Iterator[Need]:
    need = partial(Need, about=each.title)
    if each.requests:
        address = url_for("regrades.requests", name=each.name)
        yield need(f"{count(each.requests, 'regrade request')} to answer.", "Answer", address)
    if problem := assignment_problem(book(), each.name):
        yield need(problem, "See why", url_for("lms.delivery", name=each.name))
    if not each.has_begun or each.state == OPEN:
        return
    found = each.unpublished
    publish = url_for("publishing.changes", name=each.name)
    if unmarked := len(found.unsettled.get(unsettled.TO_MARK, ())):
        address = url_for("marking.assignment", name=each.name)
        yield need(f"The answers of {count(unmarked, 'student')} are not marked.", "Mark", address)
    held = (lines for kind, lines in found.unsettled.items() if kind not in _NOT_TO_SETTLE)
    if stuck := len({line.person for lines in held for line in lines}):
        yield need(f"{count(stuck, 'grade')} to settle.", "Settle", f"{publish}#unsettled")
    # A course that only grades downloads, or has withdrawn its grades, is not pressed to publish.
    if found.ready and (each.state or each.is_outside) and each.state != WITHDRAWN:
        what = count(len(found.ready), "unpublished change" if each.is_published else "grade")
        yield need(f"{what} to publish.", "Review", publish)
