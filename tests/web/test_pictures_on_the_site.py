"""Photographs and PDFs in a draft, on a receipt and on the marking page."""

import io
import random
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pypdf
import pytest
from accessibility import violations
from browser import opened
from handing_in import Student, enrol
from office import AREA, Office
from picturing import (
    CORNERS,
    NAME,
    code_cell,
    lie,
    notebook,
    photographed,
    saved,
    shade_of,
    shades_in,
    sheet,
    text_cell,
)
from serving import pdf
from still_site import still_site

from autograder.web.workspace import pages as routes
from autograder.workflows.site.workspace import arranging

BASE = "/work/mini/draft/"
JSON = {"Accept": "application/json"}
OUTDATED = "New work since the mark"
PHOTO = photographed()
HEIC = photographed("HEIF")
SCAN = saved(sheet(), "PDF")
full = pytest.mark.full


@pytest.fixture(scope="module")
def course(mid_term, tmp_path_factory):
    """The site, marked without names, and the ids of students who have done nothing."""
    office = Office(shutil.copytree(mid_term.root, tmp_path_factory.mktemp("pictures") / "course"))
    office.links = dict(mid_term.links)
    settings = (office.root / "course.toml").read_text()
    office.write("course.toml", f"anonymous_marking = true\n{settings}")
    ids = enrol(office, 40)
    with still_site(office) as still:
        office.as_ = lambda who: still.staff if who == "instructor" else still.as_(who)
        yield office, ids


class Drafter(Student):
    """A student who arranges the files of their answer, as the workspace's page does."""

    def __init__(self, site, id):
        super().__init__(site, id)
        self.browser.page(self.home)
        self.token = self.state()["token"]

    def state(self):
        return self.browser.get(BASE, headers=JSON).json()

    def pages(self):
        return self.state()["pages"]["why"]

    def names(self):
        return [page["name"] for page in self.pages()]

    def send(self, path, **body):
        headers = {**JSON, "X-CSRFToken": self.token}
        address = self.browser.address + BASE + path
        return self.browser.session.post(address, headers=headers, timeout=60, **body)

    def offer(self, name, content):
        return self.send("pages/why", files={"file": (name, content)})

    def add(self, name, content):
        response = self.offer(name, content)
        assert response.status_code == 200, response.text
        return response.json()["pages"]["why"][-1]

    def add_sheets(self, *shades):
        return [self.add(f"{shade}.png", saved(sheet(shade=shade), "PNG")) for shade in shades]

    def ask(self, do, page, **more):
        return self.send(f"pages/why/{page['id']}", json={"do": do, **more})

    def do(self, do, page, **more):
        response = self.ask(do, page, **more)
        assert response.status_code == 200, response.text
        return response.json()["pages"]["why"]

    def original(self, page):
        return self.browser.get(page["url"] + "&original").content

    def hand_in(self):
        body = {"revision": self.state()["revision"]}
        reply = self.send("hand-in", json=body).json()
        if "agree" in reply:
            reply = self.send("hand-in", json=body | {"agreed": reply["agree"]}).json()
        assert "receipt" in reply, reply

    def shown_to_marker(self):
        addresses = re.findall(r'<img [^>]*src="(/[^"]+)"', self.marking_page().text)
        return [self.marker.get(address).content for address in addresses]


@pytest.fixture
def student(course):
    site, ids = course
    return Drafter(site, next(ids))


def test_a_marker_sees_an_uploaded_heic_upright_and_without_its_tags(student):
    student.upload({"IMG_1.HEIC": HEIC}, answering="why")
    [shown] = student.shown_to_marker()
    assert lie(shown) == ((96, 128), "top left")
    assert (NAME.encode() in HEIC, NAME.encode() in shown) == (True, False)
    assert student.answer() == [HEIC]


@full
def test_a_cut_heic_is_refused_and_the_earlier_answer_stands(student):
    student.upload({"why.jfif": PHOTO})
    assert "why.heic is damaged, cut short" in student.refused({"why.heic": HEIC[:-200]})
    assert student.answer() == [PHOTO]


@full
def test_eleven_pages_reach_the_marker_in_their_order(student):
    student.upload({f"why-{n}.png": saved(sheet(shade=200 + n), "PNG") for n in range(11, 0, -1)})
    assert list(map(shade_of, student.shown_to_marker())) == list(range(201, 212))


def drawing(shade):
    heading = text_cell("### Your answer: Why it works")
    return {"mini.ipynb": notebook(code_cell(AREA.decode()), heading, code_cell("plot()", shade))}


@full
def test_a_plot_is_on_the_receipt_and_on_the_marking_page(student):
    receipt = student.upload(drawing(100))
    assert shades_in(receipt.text) == shades_in(student.marking_page().text) == [100]


@full
def test_a_mark_stands_when_the_notebook_is_run_again(student):
    student.upload(drawing(100))
    student.marker.mark(student.marking_page(), "linear")
    student.upload(drawing(101))
    page = student.marking_page().text
    assert shades_in(page) == [101]
    assert "Saved by" in page and OUTDATED not in page


def test_the_order_and_the_turn_of_a_draft_reach_the_marker(student):
    _, second, third = student.add_sheets(100, 150, 200)
    student.do("up", third)
    student.do("turn", second)
    student.hand_in()
    shown = student.shown_to_marker()
    assert list(map(shade_of, shown)) == [100, 200, 150]
    assert [lie(each)[1] for each in shown] == ["top left", "top left", "top right"]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.heic", HEIC[:-200], "a.heic is damaged, cut short, or no HEIC file. Save it again"),
        pytest.param("a.pdf", SCAN[:-200], "a.pdf is damaged", marks=full),
        pytest.param("a.jpg", b"", "a.jpg is empty", marks=full),
        pytest.param("a.docx", b"PK\3\4", "a.docx is neither a photograph nor a PDF", marks=full),
        pytest.param("a.svg", b"<svg/>", "a.svg is neither a photograph nor a PDF", marks=full),
    ],
    ids=["cut", "cut PDF", "empty", "Word", "SVG"],
)
def test_a_file_that_cannot_be_shown_is_refused_with_the_reason(student, name, content, reason):
    student.add("good.jpg", PHOTO)
    response = student.offer(name, content)
    assert (response.status_code, student.names()) == (422, ["good.jpg"])
    assert reason in response.json()["error"]


@full
def test_a_file_whose_name_has_no_suffix_is_handed_in_too(student):
    student.add("scan 1.1.2027", SCAN)
    student.add("image", PHOTO)
    student.hand_in()
    assert student.answer() == [SCAN, PHOTO]


@full
def test_the_same_file_twice_is_one_page_even_once_it_is_turned(student):
    student.do("turn", student.add("a.jpg", PHOTO))
    student.add("b.jpg", PHOTO)
    assert student.names() == ["a.jpg"]


@full
def test_four_turns_go_round_and_give_the_original_back(student):
    page = student.add("a.heic", HEIC)
    corners = []
    for _ in range(4):
        corners.append(lie(student.browser.get(page["url"]).content)[1])
        [page] = student.do("turn", page)
    assert tuple(corners) == CORNERS
    assert (page["name"], student.original(page)) == ("a.heic", HEIC)


@full
def test_a_pdf_is_turned(student):
    [page] = student.do("turn", student.add("a.pdf", SCAN))
    turned = pypdf.PdfReader(io.BytesIO(student.original(page)))
    assert [each.rotation for each in turned.pages] == [90]


@full
@pytest.mark.parametrize(("password", "status"), [("secret", 422), ("", 200)])
def test_a_locked_pdf_is_refused_if_its_marker_could_not_open_it(student, password, status):
    locked = pypdf.PdfWriter(clone_from=io.BytesIO(SCAN))
    locked.encrypt(password, "the owner's")
    locked.write(file := io.BytesIO())
    assert student.offer("a.pdf", file.getvalue()).status_code == status


@full
def test_a_pdf_that_cannot_be_turned_says_so_and_stays(student):
    page = student.add("a.pdf", pdf("This has no table of its objects."))
    assert "a.pdf cannot be turned here" in student.ask("turn", page).json()["error"]
    assert student.pages() == [page]


@full
@pytest.mark.parametrize("action", ["up", "down", "turn", "remove"])
def test_a_request_that_comes_twice_is_done_once(student, action):
    before = student.add_sheets(100, 120, 140, 160, 180)
    once = student.do(action, before[2], place=2)
    assert student.do(action, before[2], place=2) == once != before


@full
def test_a_page_that_another_tab_has_turned_can_be_removed(student):
    page = student.add("a.jpg", PHOTO)
    student.do("turn", page)
    assert student.do("remove", page) == []


@full
def test_a_page_that_another_tab_has_removed_is_not_brought_back(student):
    page = student.add("a.jpg", PHOTO)
    student.do("remove", page)
    assert "removed from this answer" in student.ask("turn", page).json()["error"]
    assert student.pages() == []


@full
def test_two_tabs_that_add_at_once_lose_nothing(student):
    tabs = [student, Drafter(student.site, student.id)]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda tab, start: tab.add_sheets(*range(start, 110, 2)), tabs, (100, 101)))
    assert sorted(student.names()) == [f"{shade}.png" for shade in range(100, 110)]


@full
def test_any_moves_and_removals_leave_the_list_that_they_should(student):
    pages = student.add_sheets(*range(100, 106))
    chance = random.Random(26)
    for _ in range(30):
        place = chance.randrange(len(pages))
        action = chance.choice(["up", "down"] * 6 + ["remove"] * (len(pages) > 2))
        page = pages.pop(place)
        if action != "remove":
            pages.insert(max(0, place + (1 if action == "down" else -1)), page)
        assert student.do(action, page, place=place) == pages


def test_only_its_owner_can_fetch_a_page(student):
    url = student.add("a.jpg", PHOTO)["url"]
    visitors = (student.browser, student.site.as_("ada"), student.marker)
    assert [each.get(url).status_code for each in visitors] == [200, 404, 404]


@full
@pytest.mark.parametrize(
    ("limit", "value", "reason"),
    [
        ("_MOST_PAGES", 1, "An answer may have 1 files"),
        ("ATTACHMENT_BYTES", len(PHOTO) + len(HEIC) - 1, "The files of all your answers may take"),
        ("LARGEST_PAGE", len(HEIC) - 1, "A file may take up to"),
    ],
)
def test_a_file_past_a_limit_is_refused(student, monkeypatch, limit, value, reason):
    student.add("a.jpg", PHOTO)
    monkeypatch.setattr(arranging, limit, value)
    assert reason in student.offer("b.heic", HEIC).json()["error"]
    assert student.names() == ["a.jpg"]


@full
def test_files_cannot_be_added_without_end(student, monkeypatch):
    monkeypatch.setattr(routes, "_READINGS", "2/day")
    assert [student.offer("a.jpg", PHOTO).status_code for _ in range(3)] == [200, 200, 429]


@full
def test_pages_that_came_from_an_upload_keep_their_mark(student):
    files = {f"why-{n}.png": saved(sheet(shade=200 + n), "PNG") for n in (1, 2, 10)}
    student.upload(files | {"why-11.heic": HEIC, "why-12.heic": HEIC, "why-13.txt": b"So."})
    student.marker.mark(student.marking_page(), "linear")
    attempt = student.attempts()[0].rstrip("/").rpartition("/")[2]
    student.browser.do(f"{BASE}history/attempts/{attempt}", "restore")
    student.send("", json={"edits": [{"key": "own:1:", "base": None, "text": "x = 1"}]})
    student.hand_in()
    page = student.marking_page().text
    assert len(student.attempts()) == 2
    assert "Saved by" in page and OUTDATED not in page


@full
def test_a_marker_zooms_and_turns_a_photograph_by_keys_alone(student):
    student.upload({"why.jpg": photographed(size=(1200, 1600))})
    cookies = [
        {"name": each.name, "value": each.value, "url": student.marker.address}
        for each in student.marker.session.cookies
    ]
    with opened(width=1100) as page:
        page.context.add_cookies(cookies)
        page.goto(student.marking_page().url)
        picture = page.locator(".viewer img")
        fitted = picture.bounding_box()
        page.keyboard.press("t")
        turned = picture.bounding_box()
        assert turned["width"] == pytest.approx(fitted["width"], abs=1)
        assert turned["height"] == pytest.approx(turned["width"] * 3 / 4, abs=1)
        page.keyboard.press("+")
        assert picture.bounding_box()["width"] == pytest.approx(1.5 * fitted["width"], abs=1)
        page.keyboard.press("ArrowRight")
        page.wait_for_function("() => document.querySelector('.viewer .frame').scrollLeft > 160")
        assert violations(page) == []
        page.keyboard.press("-")
        assert picture.bounding_box()["width"] == pytest.approx(fitted["width"], abs=1)
