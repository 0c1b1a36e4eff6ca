"""A course whose site is a tool of a stand-in LMS, and visitors who come from that."""

import html
import re
from urllib.parse import parse_qsl, urlsplit

from serving import Visitor, hidden_fields
from stand_in_lms import CONTEXT, INSTRUCTOR

from autograder.course import find_course
from autograder.gradebook.opening import open_book
from autograder.workflows.site.lti import roster
from autograder.workflows.site.lti.sender import Sender

CLASS = {"ada": "Ada Quill", "ben": "Ben Moss", "cy": "Cy Reed", "dot": "Dot Hazel"}


class Campus:
    """The site's queues move only when a test says so."""

    def __init__(self, site, lms):
        self.site = site
        self.office = site.office
        self.lms = lms
        self.restart()

    def restart(self):
        self.sender = Sender(find_course(self.office.root), self.office.out, reply_seconds=10)

    def register(self, context=CONTEXT):
        self.office.run("lms", "add", *self.lms.options, "--context", context)
        self.office.run("lms", "host", 1, self.lms.school.address)

    def enrol_class(self):
        """Each has the id `u-ada` or the like in the LMS, and the roster's id as their number."""
        self.lms.enrol("prof", "Pat Ford", roles=(INSTRUCTOR,))
        for who, name in CLASS.items():
            self.lms.enrol(f"u-{who}", name, email=f"{who}@example.edu", number=who, username=who)

    def begin(self, claims, visitor=None, **login):
        """Return a visitor, and the claims and the state that the LMS would send them back with."""
        visitor = visitor or Visitor(self.site.address)
        fields = self.lms.login_fields(claims) | login
        address = f"{self.site.address}/lti/login"
        response = visitor.session.post(address, fields, allow_redirects=False)
        assert response.status_code == 302, response.text
        assert response.headers["Location"].startswith(f"{self.lms.central.address}/auth?")
        query = dict(parse_qsl(urlsplit(response.headers["Location"]).query))
        return visitor, self.lms.answer(query), query["state"]

    def finish(self, visitor, token, state, **options):
        form = {"id_token": token, "state": state}
        visitor.landed = visitor.session.post(f"{self.site.address}/lti/launch", form, **options)
        visitor._noting_the_token(visitor.landed)
        return visitor

    def launch(self, sub, visitor=None, changed=None, **link):
        visitor, claims, state = self.begin(self.lms.claims(sub, **link), visitor)
        return self.finish(visitor, self.lms.sign(claims | (changed or {})), state)

    def choose(self, sub, *names, **link):
        """Return the page that takes an instructor's choice back, once it has done so."""
        visitor = self.launch(sub, choosing=True, **link)
        form = [*hidden_fields(visitor.landed), *(("names", name) for name in names)]
        page = visitor.session.post(f"{self.site.address}/lti/choose", form)
        if found := re.search(r'action="([^"]+)" data-goes-at-once', page.text):
            visitor.session.post(found[1], hidden_fields(page)).raise_for_status()
        return page

    def send(self):
        with open_book(self.office.out) as book:
            self.sender.send_due(book)

    def follow(self):
        """Do what the site does by itself about the LMS's roster."""
        with open_book(self.office.out) as book:
            roster.read_if_due(book, self.office.out)

    def enrolled(self):
        rows = self.office.sql(
            "SELECT value FROM people p JOIN identities i ON (i.id, person) = (p.identity, p.id) "
            "JOIN ids USING (identity) WHERE enrolled AND position = 0"
        )
        return sorted(each for (each,) in rows)

    def today(self):
        self.site.sign_in()
        return self.site.staff.page("/course/")


def who(visitor):
    """The name under which a visitor is signed in, or None."""
    found = re.search(r'<div class="who"><bdi>(.*?)</bdi>', visitor.get("/").text)
    return found and html.unescape(found[1])
