"""An instructor's folder with the miniature course, driven through the public commands."""

import contextlib
import csv
import io
import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path
from unittest import mock

from autograder.cli import main

MINICOURSE = Path(__file__).parent / "minicourse"
BIN = Path(sys.executable).parent

AREA = b"def area(width, height):\n    return width * height\n"
DICE = b"def dice_mean(n, rng):\n    return rng.integers(1, 7, size=n).mean()\n"
PERIMETER = b"def area(width, height):\n    return 2 * (width + height)\n"
# Two gradings of it are equal only if the second did not run it.
TELLS_THE_TIME = b"import time\ndef area(width, height):\n    return time.time_ns() % 999_983\n"
WORK = {"ada": AREA + DICE, "ben": PERIMETER + DICE, "cy": AREA}
SCORES = {"ada": "10", "ben": "6", "cy": "4"}

QUESTION = '\n[[questions]]\nname = "why"\ntitle = "Why it works"\npoints = 2\n'
POLICY = """version = 1
[defaults]
timezone = "Europe/London"
grace_minutes = 10
penalties = [{ after_hours = 0, percent = 10 }, { after_hours = 24, percent = 50 }]
[assignments.mini]
"""


class Office:
    def __init__(self, root):
        self.root = root
        self.out = root / "grades"
        self.folder = self.out / "mini"
        self.inbox = root / "inbox"
        self.solution = root / "solutions" / "mini"

    def run(self, *arguments, status=0, cwd=None):
        """Run a command in this process, and check its exit status. None allows 0 and 1."""
        text = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
        with (
            contextlib.chdir(cwd or self.root),
            contextlib.redirect_stdout(text),
            contextlib.redirect_stderr(text),
            mock.patch.object(sys, "argv", ["ltgrade", *map(str, arguments)]),
        ):
            try:
                main()
            except SystemExit as stop:
                code = stop.code
        text.seek(0)
        said = text.read()
        assert code == status or (status is None and code in (0, 1)), said
        return said

    def grade(self, path="inbox", *options, status=0):
        return self.run("grade", "mini", path, "--jobs", 1, *options, status=status)

    def start(self, *options, **popen):
        """Start `grade` as a process of its own."""
        command = [BIN / "ltgrade", "grade", "mini", "inbox", "--jobs", "1", *options]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=self.root, start_new_session=True, **pipes | popen)

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def edit(self, name, old, new):
        path = self.solution / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def append(self, name, text):
        with (self.solution / name).open("a") as file:
            file.write(text)

    def deadline(self, when, more=""):
        self.write("policy.toml", f"{POLICY}deadline = {when}\n{more}")

    def forget_class(self):
        """Keep only the results, so that a new class with the same work starts no worker."""
        kept = ("blobs", "chunks", "works", "bundles", "results", "assignments", "settings")
        tables = self.sql("SELECT name FROM sqlite_master WHERE type = 'table'")
        self.sql(*(f"DELETE FROM {name}" for (name,) in tables if name not in kept))
        self.sql("UPDATE assignments SET basis = '', touch_seen = 0, written = '', report = ''")
        for page in self.folder.rglob("*.html"):
            page.unlink()

    def sql(self, *statements):
        with contextlib.closing(sqlite3.connect(self.out / "gradebook.sqlite")) as book, book:
            return [book.execute(statement).fetchall() for statement in statements][-1]

    def rows(self, name="mini"):
        with (self.out / name / "grades.csv").open(encoding="utf-8", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def totals(self):
        self.run("export", "--to", "totals")
        with (self.out / "totals.csv").open(encoding="utf-8", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def column(self, name):
        return {student: row[name] for student, row in self.rows().items()}

    def page(self, student):
        return (self.folder / "feedback" / f"{student}.html").read_text()

    def stamps(self):
        return {path.name: path.stat().st_mtime_ns for path in self.folder.rglob("*.html")}


def as_class(work=WORK):
    return {student: {"mini.py": source} for student, source in work.items()}


def table(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def descendants(pid):
    """The processes below `pid`, each as (pid, start time) so that a reused pid is told apart."""
    found = set()
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            for child in map(int, listing.read_text().split()):
                found |= {(child, started(child)), *descendants(child)}
    return {each for each in found if each[1]}


def started(pid):
    """When a live process started; None once it has ended."""
    with contextlib.suppress(OSError):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return None if fields[0] == "Z" else fields[19]


def environment():
    return {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}


def copy_assignment(office, name):
    """Add `mini` to the course again, as `name`."""
    folder = shutil.copytree(office.solution, office.solution.with_name(name))
    (folder / "mini.py").rename(folder / f"{name}.py")
