"""Backups, erasing a student and the next term, on the site and while it runs."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
import tomllib
from drafting import AREA, Tab
from holding import holders
from office import WORK, Office
from serving import links_in, pdf, photograph, wait_for, with_answer
from still_site import still_site

from autograder.course import find_course
from autograder.workflows.site.life import daily

ADAS = ("Ada Quill", "ada@example.edu", "Said ada", "marzipan")
BACKUPS = ["grades/site-backups/"]
MOST_UPLOADS = 3  # for each student, which is within the site's limit for a minute


@contextmanager
def rush(site, students):
    """Have students upload again and again. Yield the list of receipts, which grows meanwhile."""
    receipts = []
    over = threading.Event()

    def upload(student):
        visitor = site.as_(student)
        for number in range(MOST_UPLOADS):
            work = with_answer(WORK[student], f"Try {number} of {student}.")
            receipt = visitor.upload({"mini.py": work, "why.pdf": pdf(f"{student} {number}")})
            assert receipt.status_code == 200, receipt.text
            receipts.append((student, visitor.path_of(receipt), number))
            if over.is_set():
                break

    with ThreadPoolExecutor() as pool:
        uploads = [pool.submit(upload, student) for student in students]
        wait_for(lambda: len(receipts) >= len(students) or any(each.done() for each in uploads))
        yield receipts
        over.set()
    for each in uploads:
        each.result()  # This raises whatever failed in its thread.


def attempts(office):
    return office.sql("SELECT id, source, submitted_at, checksum, work FROM attempts ORDER BY id")


@pytest.mark.full
def test_a_backup_taken_in_a_rush_restores_to_the_same_grades_and_receipts(site):
    for student in WORK:
        site.run("mark", "mini", student, "why", "end")
    with rush(site, list(WORK)) as receipts:
        given = list(receipts)
        site.run("backup", "../rush.zip")
    site.settle()
    site.run("restore", "../rush.zip", "../again")
    again = type(site)(site.root.parent / "again")
    again.links = links_in(again.run("invite"))
    assert len(attempts(again)) >= len(WORK) + len(given) > len(WORK)
    assert attempts(again) == attempts(site)[: len(attempts(again))]
    with again.serve():
        again.settle()
        assert again.exported("final") == site.exported("final")
        assert again.column("final") == {"ada": "11", "ben": "7", "cy": "5", "dot": ""}
        for student, path, number in given:
            assert f"Try {number} of {student}." in again.as_(student).page(path)
            pages = [each.as_(student).get(f"{path}1").content for each in (site, again)]
            assert pages == [pdf(f"{student} {number}")] * 2
        assert "NotImplementedError" in again.as_("dot").page("/work/mini/")
        old_link = "/enter/" + site.links["ada"].rpartition("/")[2]
        assert again.server.visitor().get(old_link).status_code == 401
    assert "Traceback" not in again.server.errors


@pytest.mark.full
def test_a_student_is_erased_while_the_others_hand_in(site):
    instructor = site.as_("instructor")
    ada = Tab(site.as_("ada"))
    ada.save({"code:area": f"{AREA}  # Marzipan"})
    ada.ask("checks", {"exercises": ["area"], "cells": {}})
    added = ada.visitor.post(f"{ada.base}pages/why", files={"file": ("a.pdf", pdf("Marzipan"))})
    assert added.status_code == 200
    ada.visitor.upload({"ada_quill.py": WORK["ada"] + b"# Marzipan", "why.jpg": photograph()})
    wait_for(lambda: site.sql("SELECT 1 FROM verdicts"))
    site.settle()
    for student in WORK:
        site.run("mark", "mini", student, "why", "end")
    site.run("publish", "mini", status=None)
    ada.visitor.do("/work/mini/feedback", "regrade", item="why", reason="Marzipan!")
    instructor.do("/course/mini/", "export", target="csv")
    instructor.do("/course/mini/", "export", target="submissions")
    for student in ("ben", "cy"):
        site.run("extend", "mini", student, "2999-01-01")
    site.run("open", "mini", "--again", "--jobs", 1)
    site.settle()
    published = "SELECT * FROM published_grades WHERE attempt IN (2, 3)"
    before = site.sql(published)
    found = holders(site.root, *ADAS)
    assert {"grades/mini/submissions.zip", "grades/mini/feedback/ada.html"} <= set(found)
    assert any(name.startswith("grades/.scratch/") for name in found)
    assert holders(site.root, photograph()[-200:])
    with rush(site, ["ben", "cy"]):
        site.run("erase", "ada", "--yes")
    site.settle()
    assert holders(site.root, *ADAS, photograph()[-200:], but=BACKUPS) == ["roster.csv"]
    assert site.sql("SELECT * FROM changes WHERE author = 'ada'") == []
    assert site.sql(published) == before
    assert site.exported("final") == {"ben": "7", "cy": "5", "dot": ""}
    assert ada.visitor.get("/work/").status_code == 401
    for page in ("/course/mini/", "/grades/mini/", "/grades/mini/history", "/people"):
        assert "Ada" not in instructor.page(page)


@pytest.fixture
def staff(stopped):
    shutil.rmtree(stopped.root / BACKUPS[0], ignore_errors=True)  # On a slow machine, it made one.
    with still_site(stopped) as still:
        yield still.staff


def test_a_backup_is_made_outside_the_request_and_can_be_downloaded(stopped, staff):
    assert "Being made" in staff.do("/settings/backups", "back_up").text
    assert daily.kept_backups(stopped.out) == []
    daily.back_up_if_due(find_course(stopped.root), stopped.out)
    (kept,) = daily.kept_backups(stopped.out)
    assert kept.path.name in staff.page("/settings/backups")
    assert staff.get(f"/settings/backups/{kept.path.name}").content == kept.path.read_bytes()
    assert staff.get("/settings/backups/.state").status_code == 404
    assert (
        "There is none yet" in staff.do("/settings/backups", "delete", backup=kept.path.name).text
    )


def test_erasing_needs_the_id_typed_and_then_lists_what_is_left(stopped, staff):
    page = staff.path_of(staff.do("/settings/erase", "find", student="ada@example.edu"))
    assert staff.post(page, "erase", id="ben").status_code == 422
    assert "ada" in stopped.rows()
    done = staff.do(page, "erase", id="ada")
    assert "is erased" in done.text and "<code>roster.csv</code>" in done.text
    assert holders(stopped.root, *ADAS) == ["roster.csv"]
    assert "does not have that student" in staff.do(page, "erase", id="ada").text


@pytest.mark.full
def test_the_next_term_is_a_download_that_restore_takes(stopped, staff):
    stopped.deadline("2026-03-06 17:00:00")
    assert staff.post("/settings/next-term", "look", weeks="many").status_code == 422
    plan = staff.do("/settings/next-term", "look", first_day="2026-09-07", weeks="")
    assert "Friday 11 September 2026" in plan.text
    stopped.write("../next.zip", staff.get(f"{staff.path_of(plan)}&download=yes").content)
    assert "with no students" in stopped.run("restore", "../next.zip", "../next")
    new = Office(stopped.root.parent / "next")
    policy = tomllib.loads((new.root / "policy.toml").read_text())
    assert str(policy["assignments"]["mini"]["deadline"]) == "2026-09-11 17:00:00"
    assert holders(new.root, *ADAS, find_course(stopped.root).secret()) == []
