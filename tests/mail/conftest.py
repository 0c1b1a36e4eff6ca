import shutil
from datetime import datetime, timezone

import pytest
import time_machine
from office import MINICOURSE, Office
from serving import ROSTER, links_in
from smtp_server import SmtpServer
from still_site import still_site


@pytest.fixture
def clock():
    with time_machine.travel(datetime.now(timezone.utc), tick=False) as clock:
        yield clock


@pytest.fixture
def smtp():
    with SmtpServer() as server:
        yield server


@pytest.fixture(scope="session")
def invited_once(tmp_path_factory):
    office = Office(shutil.copytree(MINICOURSE, tmp_path_factory.mktemp("invited") / "course"))
    office.write("roster.csv", ROSTER)
    office.links = links_in(office.run("invite", "--roster", "roster.csv"))
    return office


@pytest.fixture
def unset(invited_once, tmp_path):
    """Ada, Ben, Cy and Dot have links and addresses, and no mail server is set."""
    office = Office(shutil.copytree(invited_once.root, tmp_path / "course"))
    office.links = dict(invited_once.links)
    return office


@pytest.fixture
def office(unset, smtp):
    unset.run("mail", *smtp.options)
    return unset


@pytest.fixture
def site(office):
    with still_site(office) as site:
        yield site
