"""What becomes of a student's upload, and what the student is told before the grades are out."""

import io
import re
import zipfile
from datetime import datetime, timedelta, timezone

import pytest
from downloads import zip_bytes
from handing_in import text_of
from hypothesis import given
from hypothesis import strategies as st
from office import AREA, DICE, PERIMETER, WORK
from scheduling import ScheduleTab
from serving import PDF, photograph, with_answer

from autograder.handed_in.packing import checksum, pack
from autograder.handed_in.written import documents
from autograder.intake.listing import plain_name
from autograder.reading.uploads import named
from autograder.spec import Question

# It passes the public test, whose sides are whole numbers, and fails the hidden one.
ROUNDED = b"def area(width, height):\n    return round(width) * round(height)\n"


def main_of(page):
    return page[page.index("<main") :]


def files_on(receipt):
    return re.findall(r'/attempts/\d+/\d+"><bdi>([^<]+)', receipt.text)


def test_a_receipt_has_the_time_and_the_checksum_that_submit_printed(shared):
    files, before = {"mini.py": WORK["ada"]}, datetime.now(timezone.utc).replace(microsecond=0)
    receipt = shared.as_("ada").upload({"mini-submission.zip": pack("mini", "mini.py", files)})
    time = datetime.fromisoformat(re.search(r"Received</dt><dd>(.*?) UTC", receipt.text)[1] + "Z")
    assert checksum(files) in receipt.text
    assert before <= time <= datetime.now(timezone.utc)


def test_a_client_cannot_choose_its_time(shared):
    ada = shared.as_("ada")
    ada.session.headers["Ltgrade-Arrived"] = "2020-01-01T00:00:00+00:00"
    assert "2020" not in re.search(r"Received</dt><dd>(.*?)<", ada.upload({"a.py": AREA}).text)[1]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"work.zip": b"PK\x03\x04 cut short"}, "work.zip"),
        ({"work.zip": pack("other", "other.py", {"other.py": AREA})}, "packed for"),
        ({"work.zip": zip_bytes({"../mini.py": AREA})}, "../mini.py"),
        ({"mini.py": b" \n"}, "nothing in mini.py"),
        ({"scan.pdf": PDF}, "choose the question"),
        ({"work.zip": b"PK\x03\x04 cut short", "why.pdf": PDF}, "work.zip"),
        ({"": b""}, "No file was chosen"),
    ],
)
def test_an_upload_with_nothing_to_grade_displaces_nothing(shared, files, cause):
    ben = shared.as_("ben")
    response = ben.upload(files)
    assert (response.status_code, cause in response.text) == (422, True)
    assert "Attempt 2" not in ben.page("/work/mini/")


def test_a_pdf_joins_the_code_and_outlives_new_code(shared):
    cy = shared.as_("cy")
    cy.upload({"mini.py": AREA})
    assert files_on(cy.upload({"scan.pdf": PDF}, answering="why")) == ["mini.py", "why.pdf"]
    assert files_on(cy.upload({"better.py": AREA + DICE})) == ["better.py", "why.pdf"]
    photos = [("files", ("image.jpg", page)) for page in (photograph(1), photograph(2))]
    receipt = cy.do("/work/mini/", "upload", photos, answering="why")
    assert files_on(receipt) == ["01 why.jpg", "02 why.jpg", "better.py"]
    assert "Replaced by this upload: the earlier why.pdf" in receipt.text
    receipt = cy.upload({"typed.py": with_answer(AREA, "See my photographs.")})
    assert files_on(receipt) == ["01 why.jpg", "02 why.jpg", "typed.py"]


def test_only_documents_that_nothing_names_take_the_questions_name(shared):
    code = with_answer(AREA + b"open('k.csv')", "![](sketch.png)")
    files = {"mini.py": code, "k.csv": b"1", "sketch.png": b"x", "scan.pdf": PDF}
    receipt = shared.as_("ada").upload(files, answering="why")
    assert files_on(receipt) == ["k.csv", "mini.py", "sketch.png", "why.pdf"]


def test_pages_answer_each_chosen_question_and_no_other():
    questions = [Question(name, name, 1) for name in ("bound", "union_bound", "bound_2")]
    files = named([("image.jpg", b"one"), ("image.jpg", b"two")], ["bound", "union_bound"])
    found = documents(questions, list(files))
    pages = {name: [files[path] for path in paths] for name, paths in found.items()}
    assert pages == {"bound": [b"one", b"two"], "union_bound": [b"one", b"two"], "bound_2": []}


def test_a_page_is_not_lost_under_the_name_that_another_is_given():
    files = named([("new.jpg", b"one"), ("01 why.jpg", b"two")], ["why"])
    assert files == {"01 why.jpg": b"one", "02 why.jpg": b"two"}


def test_a_page_that_the_text_only_points_at_answers_the_question():
    code = with_answer(AREA, "See scan.jpg, and ![this](attachment:image.png).")
    files = named([("mini.py", code), ("scan.jpg", b"one"), ("image.png", b"two")], ["why"])
    assert list(files) == ["mini.py", "01 why.jpg", "02 why.png"]


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("why.svg", b"<svg onload='alert(1)'/>", "application/octet-stream"),
        ("why.txt", b"<script>alert(1)</script>", "application/octet-stream"),
        ("why.pdf", PDF, "application/pdf"),
    ],
)
def test_only_a_pdf_is_served_as_what_it_is(shared, name, content, kind):
    dot = shared.as_("dot")
    receipt = dot.upload({name: content})
    response = dot.get(dot.path_of(receipt) + str(files_on(receipt).index(name)))
    assert (response.content, response.headers["Content-Type"]) == (content, kind)
    assert ("attachment" in response.headers["Content-Disposition"]) == (content != PDF)


@given(st.text())
def test_any_name_becomes_a_plain_one(given_name):
    name = plain_name(given_name)
    assert not re.search(r"[/\\\x00-\x1f]|^[. ]|[. ]$|^$", name)
    assert len(name.encode()) < 255


def test_nothing_hidden_shows_before_publication(site):
    """Two answers that differ only under the hidden tests look the same on every page."""
    site.run("mark", "mini", "dot", "final", "1", "--comment", "Not yet")
    dot, pages = site.as_("dot"), []
    for code in (AREA, ROUNDED):
        receipt = dot.upload({"mini.py": code + DICE})
        site.settle()
        pages.append(re.sub(r'(?s)^.*id="results"', "", dot.checked(receipt)))
    assert pages[0] == pages[1] and "Passed" in pages[0]
    assert site.exported("area")["dot"] == "1"
    assert dot.get("/work/mini/feedback").status_code == 404
    site.as_("instructor").do("/course/mini/", "close")
    assert dot.get("/work/mini/feedback").status_code == 404
    assert dot.post("/work/mini/feedback", "regrade", item="area").status_code == 404
    page = main_of(dot.page("/work/mini/"))
    below_the_handout = page[page.index('class="closing-part"') :]
    assert "Not yet" not in page and "points" not in below_the_handout
    # The one that counts is the latest, although the hidden tests give it less.
    assert re.findall(r"Attempt (\d)</a> <span[^>]*>Counts<", below_the_handout) == ["2"]
    site.run("mark", "mini", "dot", "final", "9")
    assert text_of(dot.page("/work/mini/").partition('id="given"')[0]) == text_of(
        page.partition('id="given"')[0]
    )
    handout = zipfile.ZipFile(io.BytesIO(dot.get("/work/mini/handout.zip").content))
    assert [name for name in handout.namelist() if "hidden" in name] == []


def test_an_extension_keeps_the_assignment_open_and_its_results_hidden(site):
    site.deadline(f"{datetime.now(timezone.utc) - timedelta(hours=30):%Y-%m-%d %H:%M:%S}")
    site.run("extend", "mini", "ben", "5d")
    site.run("mark", "mini", "ada", "why", "3")
    site.run("publish", "mini", status=None)
    ada, ben = site.as_("ada"), site.as_("ben")
    assert "is closed" in ada.upload({"mini.py": PERIMETER}).text
    assert "50% off" in ada.page("/work/mini/feedback")
    assert "On time for the extended deadline" in ben.upload({"mini.py": AREA}).text
    assert ben.get("/work/mini/feedback").status_code == 404


def test_a_broken_policy_stops_no_upload_and_only_staff_hear_of_it(site):
    policy = site.write("policy.toml", "version = 1\ndeadline = soon")
    assert "Receipt" in site.as_("dot").upload({"mini.py": AREA}).text
    assert policy.name in site.as_("instructor").get("/course/mini/").text
    assert policy.name not in site.as_("dot").page("/work/")


@pytest.mark.full
def test_too_many_uploads(site):
    dot = site.as_("dot")
    statuses = [dot.upload({"mini.py": AREA}).status_code for _ in range(11)]
    assert statuses == [200] * 10 + [429]
    assert site.as_("cy").upload({"mini.py": AREA}).status_code == 200


@pytest.mark.full
def test_a_student_who_joins_late_and_a_namesake(site):
    """An upload is its link's, though the roster now has two people of that name."""
    site.write("later.csv", "student,name\nada,Ada Quill\nada2,Ada Quill\n")
    link = site.run("invite", "ada2", "--roster", "later.csv").split(",")[-1].strip()
    site.server.visitor(link).upload({"ada.py": AREA})
    site.settle()
    assert site.exported("score") == {"ada": "10", "ada2": "4", "ben": "6", "cy": "4"}
    assert "Not on the roster" in site.as_("instructor").page("/people")


@pytest.mark.full
def test_a_student_who_joins_after_the_close_can_get_an_extension(site):
    instructor = site.as_("instructor")
    site.write("policy.toml", "version = 1\nassignments = {}\n")
    yesterday = f"{datetime.now(timezone.utc) - timedelta(days=1):%Y-%m-%dT%H:%M}"
    ScheduleTab(instructor).save({"mini.deadline": yesterday, "mini.timezone": "Asia/Tokyo"})
    instructor.do("/course/mini/", "close")
    site.write("later.csv", "student,email\neve,eve@example.edu\n")
    eve = site.server.visitor(site.run("invite", "--roster", "later.csv").split(",")[-1].strip())
    assert eve.upload({"mini.py": AREA}).status_code == 422
    instructor.do("/course/mini/", "extend", student="eve@example.edu", until="5d")
    assert "On time" in eve.upload({"mini.py": AREA}).text


def test_a_download_with_no_times_displaces_no_upload(stopped):
    stopped.write("inbox/ada.py", AREA)
    stopped.grade(status=None)
    assert stopped.column("score")["ada"] == "10"
    assert "after an upload on the site" in stopped.column("flags")["ada"]


def test_missing_work_counts_only_once_an_assignment_with_no_deadline_closes(stopped):
    assert stopped.totals()["dot"]["percent"] == ""
    stopped.run("close", "mini")
    assert stopped.totals()["dot"]["percent"] == "0"
