"""The course's assignments as staff's pages list them. The gradebook may not have them yet."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from ..course.config import MANIFEST, read_manifest
from ..course.course import SOLUTIONS
from ..errors import UserError
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.late_policy import Policy, due
from ..gradebook.grades.schedule import Schedule
from ..gradebook.site import jobs
from ..gradebook.store.assignments import numbers_by_name
from ..gradebook.store.states import is_published
from ..reports.student_line import StudentLine
from ..workflows.grading.standings import lines_of
from ..workflows.grading.term import counts
from ..workflows.site.publish import Preview, preview
from ..workflows.site.released import planned_policy
from ..workflows.site.state_wording import what_comes_next, what_students_can_do
from .site import book, grades_of, site


@dataclass(frozen=True)
class Listed:
    """One assignment. Whatever takes the whole class to work out is read only when asked for."""

    name: str

    @cached_property
    def grades(self) -> AssignmentGrades | None:
        return grades_of(self.name) if self.name in numbers_by_name(book()) else None

    @cached_property
    def title(self) -> str:
        if self.grades:
            return self.grades.setup.spec.title
        with suppress(UserError):
            return read_manifest(site().course.root / SOLUTIONS / self.name / MANIFEST).title
        return self.name

    @cached_property
    def policy(self) -> Policy:
        return self.grades.policy if self.grades else planned_policy(site().course, self.name)

    @property
    def schedule(self) -> Schedule:
        return self.grades.schedule if self.grades else Schedule(self.policy, ())

    @property
    def state(self) -> str:
        return self.grades.state if self.grades else ""

    @property
    def deadline(self) -> datetime | None:
        return due(self.policy, "")

    @property
    def is_outside(self) -> bool:
        return bool(self.grades and self.grades.setup.is_outside)

    @property
    def has_begun(self) -> bool:
        return bool(self.grades and counts(self.grades))

    @cached_property
    def is_published(self) -> bool:
        return bool(self.grades and is_published(book(), self.grades.number))

    @cached_property
    def jobs(self) -> list[jobs.Job]:
        return jobs.recent(book(), self.name)

    @property
    def is_being_released(self) -> bool:
        return any(job.kind in (jobs.RELEASE, jobs.OPEN) and not job.finished for job in self.jobs)

    @property
    def wants_release(self) -> bool:
        """Tell whether it has an opening time that it will miss as things stand."""
        is_waiting = self.schedule.opens and not self.schedule.given
        return bool(is_waiting) and not (self.is_outside or self.is_being_released)

    @property
    def now(self) -> str:
        return what_students_can_do(self.schedule, self.state)

    @property
    def next(self) -> str:
        if self.is_being_released and not self.schedule.given:
            return "It is being released."
        return "" if self.is_outside else what_comes_next(self.schedule, self.state)

    @cached_property
    def lines(self) -> list[StudentLine]:
        return lines_of(self.grades) if self.grades else []

    @property
    def handed_in(self) -> int:
        return sum(line.handed_in for line in self.lines)

    @property
    def requests(self) -> int:
        return sum(line.requests for line in self.lines)

    @cached_property
    def unpublished(self) -> Preview:
        return preview(self.grades) if self.grades else Preview([], {})


def everything_listed() -> list[Listed]:
    """List the course's assignments, and then any that only the gradebook has."""
    return list(map(Listed, dict.fromkeys([*site().course.names(), *numbers_by_name(book())])))
