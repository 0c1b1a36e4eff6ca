"""A class that sits `mini` as a timed quiz, under a clock that the test moves."""

import html
import re
from contextlib import contextmanager
from datetime import datetime, timedelta, timezone

import time_machine
from drafting import Tab
from office import POLICY
from still_site import still_site

from autograder.course import find_course
from autograder.gradebook.opening import open_book
from autograder.workflows.grading.opened import opened_on_site
from autograder.workflows.grading.standings import lines_of, unsettled_lines

PAGE = "/work/mini/"
STAFF_PAGE = "/course/mini/quiz"
MORE_TIME = "/people/more-time"
# It is after all that the fixtures have stored, and London is then on UTC.
NINE = datetime(datetime.now(timezone.utc).year + 1, 1, 15, 9, tzinfo=timezone.utc)


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", page)).split())


@contextmanager
def room_in(office):
    with time_machine.travel(NINE, tick=False) as traveller, still_site(office) as site:
        yield Room(site, traveller)


class Room:
    """Times are in minutes from nine o'clock."""

    def __init__(self, site, traveller):
        self.site = site
        self.office = site.office
        self.staff = site.staff
        self._traveller = traveller

    def at(self, minutes, seconds=0):
        self._traveller.move_to(NINE + timedelta(minutes=minutes, seconds=seconds))

    def day(self, later_by):
        return (NINE + timedelta(days=later_by)).date()

    def rules(self, more="", term="", **times):
        lines = (
            f"{key} = {NINE + timedelta(minutes=minutes):%Y-%m-%dT%H:%M:%S}\n"
            for key, minutes in times.items()
        )
        self.office.write("policy.toml", f"{POLICY}{''.join(lines)}{more}\n[term]\n{term}\n")

    def reads(self, student, path=PAGE):
        return words(self.site.as_(student).page(path))

    def press_start(self, student, **fields):
        return self.site.as_(student).post(PAGE, "start", **fields)

    def start(self, student):
        response = self.press_start(student)
        assert response.status_code == 200, response.text
        return Tab(self.site.as_(student))

    def attempts(self, student):
        """Give the origin and the time of day of each attempt, once due drafts are handed in."""
        self.site.as_(student).page(PAGE)
        with open_book(self.office.out) as book:
            found = self._grades(book).find(student).attempts
        return [(each.origin, each.submitted_at[11:19]) for each in found]

    def counted(self, student):
        """Give the number of the attempt that counts, and the percentage that it loses."""
        with open_book(self.office.out) as book:
            grades = self._grades(book)
            scored = grades.counted(grades.find(student))
            return scored.place + 1, scored.lateness.percent

    def held(self, reason, once_closed=False):
        with open_book(self.office.out) as book:
            grades = self._grades(book)
            found = unsettled_lines(grades, lines_of(grades), once_closed)
        return [line.student for line in found.get(reason, [])]

    def _grades(self, book):
        return opened_on_site(book, self.office.out, "mini", find_course(self.office.root))
