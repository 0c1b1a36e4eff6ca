"""One random term: a real server, everyone's browser, and the model that they are held to."""

import html
import itertools
import os
import re
import time
from collections import Counter
from datetime import datetime, timedelta, timezone

from serving import Server, links_in, wait_until_settled
from term_course import (
    NAME,
    NUMBERS_EACH,
    STRICTER_ENGINE,
    WHY,
    Code,
    Work,
    first_class,
    page,
    policy,
)
from term_model import NOT_GRADED, Change, Model

WORK = f"/work/{NAME}/"
FEEDBACK = f"/work/{NAME}/feedback"
COURSE = f"/course/{NAME}/"
HISTORY = f"/grades/{NAME}/history"
REQUESTS = f"/grades/{NAME}/regrades"
ANSWERS = f"/mark/{NAME}/questions/{WHY}/"
REFUSED = 422
# The site takes ten a minute, and an action makes up to three. So speed plays no part in a term.
_UPLOADS_BETWEEN_RESTARTS = 8


def now():
    return datetime.now(timezone.utc)


def next_week():
    return now().replace(microsecond=0) + timedelta(days=7)


def a_second_to_itself():
    """Return a whole second that lies after all that has happened, once it is over."""
    second = now().replace(microsecond=0) + timedelta(seconds=1)
    while now() < second + timedelta(seconds=1):
        time.sleep(0.02)
    return second


def forms(text, action):
    """List the hidden fields of each of a page's forms for `action`."""
    hidden = r'<input type="hidden" name="(\w+)" value="([^"]*)"'
    found = (dict(re.findall(hidden, form)) for form in text.split("<form")[1:])
    return [fields for fields in found if fields.get("action") == action]


def answer_on(text, visitor):
    """Return the parts of the written answer on a page: typed text, and the bytes of each file."""
    parts = []
    for figure in re.findall(r'<figure class="answer">(.*?)</figure>', text, re.DOTALL):
        if typed := re.search(r"<pre>(.*?)</pre>", figure, re.DOTALL):
            parts.append(html.unescape(typed[1]).strip())
        else:
            response = visitor.get(re.findall(r'(?:src|href)="(/[^"#]+)', figure)[-1])
            assert response.status_code == 200, response.text
            parts.append(response.content)
    return tuple(parts)


class Term:
    """`office` is a course whose assignment is open to the first class, with no work yet."""

    def __init__(self, office, stricter_engine, random):
        self.office = office
        self.random = random
        self.stricter_engine = stricter_engine
        people = first_class()
        self.model = Model(
            known=people,
            enrolled=list(people),
            deadline=next_week(),
            percent_off=50,
            pair=frozenset(people[:2]),
        )
        self.serials = itertools.count(1)
        self.uploads = Counter()
        self.archives = []  # each zip that was uploaded: its sender and its work
        self.last_change = 0
        self.browsers = {}
        self.set_policy(self.model.deadline, self.model.percent_off)
        self.environment = dict(os.environ)
        self.server = Server(office.root, "--jobs", "1", environment=self.environment)

    def sign_everyone_in(self):
        links = links_in(self.office.run("invite"))
        links |= links_in(self.office.run("invite", "--staff", "Tam"))
        self.browsers = {each: self.server.visitor(links[each.id]) for each in self.model.known}
        self.marker = self.server.visitor(links["Tam"])
        self.instructor = self.server.visitor(self.server.link)
        self.new_changes()

    def restart(self, stop):
        """Start the site again on its port. The students and the marker stay signed in."""
        stop()
        is_stricter = self.model.engine == STRICTER_ENGINE
        path = str(self.stricter_engine) if is_stricter else os.environ.get("PYTHONPATH", "")
        self.environment["PYTHONPATH"] = path
        self.server.start()
        self.instructor = self.server.visitor(self.server.link)
        self.uploads.clear()

    def settle(self):
        wait_until_settled(self.office, seconds=120)
        self.model.run_the_tests(map(self.model.counted, self.model.known))

    def set_policy(self, deadline, percent_off):
        self.model.deadline = deadline
        self.model.percent_off = percent_off
        self.model.is_policy_broken = False
        self.write_policy(policy(deadline, percent_off))

    def write_policy(self, text):
        self.office.write("policy.new", text).replace(self.office.root / "policy.toml")

    def new_changes(self):
        """List the numbers that the history has gained. An undo needs them."""
        numbers = map(int, re.findall(r"<h3>Change (\d+)", self.instructor.page(HISTORY)))
        new = sorted(number for number in numbers if number > self.last_change)
        self.last_change = max([self.last_change, *new])
        return new

    def record(self, **entry):
        (number,) = self.new_changes()
        self.model.changes.append(change := Change(number, **entry))
        return change

    def uses_a_command(self):
        """Choose between a command and the site. Only the site gets by on a broken policy."""
        return self.random.random() < 0.4 and not self.model.is_policy_broken

    def has_uploads_left(self, person):
        return self.uploads[person] < _UPLOADS_BETWEEN_RESTARTS

    def new_work(self, person, code=False, typed=False, pages=0):
        serial = next(self.serials)
        number = 1 + NUMBERS_EACH * person.index + serial % NUMBERS_EACH
        texts = [f"{person.name} wrote page {n} of version {serial}." for n in range(pages)]
        return Work(
            code=Code(number if code else 0, serial) if code or typed else None,
            typed=f"{person.name} typed version {serial}." if typed else "",
            pages=tuple(page(text, self.random.random() < 0.5) for text in texts),
        )

    def new_points(self):
        return next(self.serials) % 1000 / 10

    def marking_pages(self):
        """Give the address of each answer in the marker's list, by its student."""
        row = rf'href="({ANSWERS}\w+)"><bdi>([^<,]+?)(?: \(|[<,])'
        rows = re.findall(row, self.marker.page(ANSWERS))
        people = {name: person for person in self.model.known for name in person.names}
        pages = {people[name]: address for address, name in rows}
        assert len(pages) == len(rows), f"Somebody has two rows: {rows}"
        return pages

    def check_what_students_see(self):
        published = self.model.published()
        for person, browser in self.browsers.items():
            response = browser.get(FEEDBACK)
            if not (grade := published.get(person)):
                assert response.status_code == 404, f"{person} sees a grade, and was given none."
                continue
            assert response.status_code == 200, f"{person} cannot see their grade."
            total = re.search(r'<p class="total[^>]*>([^<]+)', response.text)[1].strip()
            seen = total if total == NOT_GRADED else float(total)
            assert seen == grade.total, f"{person} sees {seen}, and was given {grade.total}."
            name = re.search(r'<p class="soft"><bdi>([^<]*)', response.text)[1]
            assert name in (*person.names, person.id), f"{person} has the page of {name}."
            answer = answer_on(response.text, browser)
            assert answer == grade.answer, f"{person} sees another answer than was published."

    def check_what_the_marker_sees(self):
        pages = self.marking_pages()
        with_work = {person for person in self.model.known if self.model.counted(person)}
        assert pages.keys() == with_work, f"The marker has {[*pages]}, and not {with_work}."
        for person, address in pages.items():
            attempt = self.model.counted(person)
            expected = attempt.on_the_receipt if attempt.receipt else attempt.work.answer
            answer = answer_on(self.marker.page(address), self.marker)
            assert answer == expected, f"The marker sees another answer than {person} handed in."
