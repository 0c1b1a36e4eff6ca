"""The site's pages on loopback, in this process. Its queues move only when a test says so."""

import logging
import threading
from contextlib import contextmanager

from serving import Visitor
from werkzeug.serving import make_server

from autograder.course import find_course
from autograder.gradebook.opening import open_book
from autograder.gradebook.site import jobs
from autograder.web.app import create_app
from autograder.web.site import Site
from autograder.workflows.grading.grade import Options
from autograder.workflows.site.job_runner import JobRunner
from autograder.workflows.site.starting import start_site


class StillSite:
    """`staff` is the instructor, signed in."""

    def __init__(self, office, address, link):
        self.office = office
        self.address = address
        self._link = link
        self.sign_in()

    def sign_in(self):
        """A session does not outlast a leap of the clock."""
        self.staff = self._enter(self._link)

    def as_(self, student):
        return self._enter(self.office.links[student])

    def _enter(self, link):
        visitor = Visitor(self.address)
        visitor.page("/enter/" + link.rpartition("/")[2])
        return visitor

    def run_jobs(self):
        """Do the jobs that wait, and return what the last one said."""
        runner = JobRunner(self.office.root, self.office.out, Options(jobs=1))
        with open_book(self.office.out) as book:
            for job in jobs.unfinished(book):
                runner._run(book, job)
        return self.office.sql("SELECT said FROM jobs ORDER BY id DESC")[0][0]


@contextmanager
def still_site(office):
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    course = find_course(office.root)
    server = make_server("127.0.0.1", 0, app=None, threaded=True)
    address = f"http://127.0.0.1:{server.port}"
    with open_book(office.out) as book:
        started = start_site(book, address)
    (scratch := office.root / "scratch").mkdir(exist_ok=True)
    served = Site(
        course=course,
        out=office.out,
        address=address,
        hosts=["127.0.0.1"],
        key=started.key,
        isolation=course.isolation(None, office.out),
        scheduler=None,
        scratch=scratch,
    )
    server.app = create_app(served)
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()
    try:
        yield StillSite(office, address, started.link)
    finally:
        server.shutdown()
        thread.join()
