"""The commands that the reference pages show in their running text."""

import re
from pathlib import Path

from office import WORK

DOCS = Path(__file__).parents[2] / "docs"
PAGES = ("students", "tas", "instructors", "gradebook", "loading", "people")
COMMAND = re.compile(r"`(?:ltgrade ([^`]+)|((?:history|undo) NAME[^`]*))`")
WORDS = {"NAME": "mini", "SUBMISSIONS": "inbox", "STUDENT": "ada", "CHANGE": "1", "FILE": "ada.py"}
ONLY_NAMED = {"rename", "remove"}
ENDLESS = {
    "serve",
    "demo --serve",
}  # These run until they are stopped, and have tests of their own.
SHOWN = {
    "".join(found)
    for page in PAGES
    for found in COMMAND.findall((DOCS / f"{page}.md").read_text(encoding="utf-8"))
}


def test_each_command_runs(office):
    assert len(SHOWN) >= 9
    office.write("ada.py", WORK["ada"])
    office.run("mark", "mini", "ada", "why", "1")
    # In reverse, so that `release` comes before `release --check`.
    for command in sorted(SHOWN - ONLY_NAMED - ENDLESS, reverse=True):
        office.run(*(WORDS.get(word.strip("[]"), word) for word in command.split()))
