import shutil

import pytest
from office import MINICOURSE, WORK, Office
from serving import MODEL_ANSWER, ROSTER, RUBRIC, Server, links_in, wait_until_settled, with_answer
from still_site import still_site


class Site(Office):
    """A course folder with its site running. `links` has everyone's, by id or name."""

    def serve(self, *options, **more):
        self.server = Server(self.root, "--jobs", "1", *options, **more)
        return self.server

    def copied(self, folder):
        copy = Site(shutil.copytree(self.root, folder / "course"))
        copy.links = dict(self.links)
        return copy

    def as_(self, who):
        return self.server.visitor(self.links.get(who) or self.server.link)

    def settle(self):
        wait_until_settled(self)

    def exported(self, column):
        self.run("export", "mini", "--to", "csv", status=None)
        return self.column(column)


def empty_course(folder):
    site = Site(shutil.copytree(MINICOURSE, folder / "course"))
    site.append("assignment.toml", RUBRIC)
    site.append("mini.py", MODEL_ANSWER)
    site.write("roster.csv", ROSTER)
    return site


@pytest.fixture
def empty(tmp_path):
    return empty_course(tmp_path)


@pytest.fixture(scope="session")
def mid_term(tmp_path_factory):
    """`mini` is open. Ada, Ben and Cy have uploaded attempts 1, 2 and 3, and Dot nothing."""
    site = empty_course(tmp_path_factory.mktemp("site"))
    site.links = links_in(site.run("invite", "--roster", "roster.csv"))
    for name in ("Tam", "Uma"):
        site.links |= links_in(site.run("invite", "--staff", name))
    with site.serve():
        site.as_("instructor").do("/course/mini/", "open")
        site.settle()
        for student, code in WORK.items():
            site.as_(student).upload({f"{student}.py": with_answer(code, f"Said {student}.")})
        site.settle()
    return site


@pytest.fixture
def stopped(mid_term, tmp_path):
    return mid_term.copied(tmp_path)


@pytest.fixture
def still(stopped):
    with still_site(stopped) as site:
        yield site


@pytest.fixture(scope="module")
def shared(mid_term, tmp_path_factory):
    """One running site for a file's tests, each of which keeps to its own part of it."""
    site = mid_term.copied(tmp_path_factory.mktemp("shared"))
    with site.serve():
        yield site
    assert "Traceback" not in site.server.errors


@pytest.fixture
def site(stopped):
    with stopped.serve():
        yield stopped
    assert "Traceback" not in stopped.server.errors
