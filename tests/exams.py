"""A course with a roster and no work, for tests of outside scores and of a student's standing."""

import html
import re
import shutil

from office import MINICOURSE, Office
from serving import ROSTER, links_in

EXAM = "student,score\nada,40\nben,25\ncy,EX\ndot,0\n"


def enrolled(office, roster=ROSTER):
    office.links = links_in(office.run("invite", "--roster", office.write("roster.csv", roster)))
    return office


def new_course(folder, roster=ROSTER):
    return enrolled(Office(shutil.copytree(MINICOURSE, folder / "course")), roster)


def copy_of(original, folder):
    office = Office(shutil.copytree(original.root, folder / "course"))
    office.links = original.links
    return office


def give(office, sheet, *options, name="exam", out_of=50, status=0):
    office.write("sheet.csv", sheet)
    return office.run("scores", name, "sheet.csv", "--out-of", out_of, *options, status=status)


def scores(office, name="exam"):
    return {student: row["points"] for student, row in office.rows(name).items()}


def words(page):
    """What a page, or the page of a response, has to read."""
    main = getattr(page, "text", page).partition("<main")[2].partition(">")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", main)).split())


def confirm(staff, preview):
    """Press the button of a sheet's preview."""
    hidden = dict(re.findall(r'type="hidden" name="(seen|column)" value="([^"]*)"', preview.text))
    return staff.post(staff.path_of(preview), "confirm", **hidden)
