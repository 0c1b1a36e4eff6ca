"""Draw the pictures in docs/images: each assignment's figure, and four of the demo's pages.

Usage, while `ltgrade demo --serve` runs: make_images.py demo MARKERS_LINK STUDENTS_LINK
"""

import contextlib
import shutil
import sys
from pathlib import Path

import matplotlib
from playwright.sync_api import Page, sync_playwright

from autograder.course import find_course

IMAGES = Path(__file__).resolve().parent / "images"
PAGES = {"feedback": "feedback/kai.html#exercise-hoeffding_tail", "class": "report.html"}
ANSWER = """def hoeffding_tail(n, t, a=0.0, b=1.0):
    width = b - a
    exponent = 2 * n * t**2 * width**2
    return 2 * math.exp(-exponent)"""


def draw_figures() -> None:
    matplotlib.use("agg")
    course = find_course(None)
    for name in course.source_names():
        script, answers = course.assignment(name).scripts[0], {"__name__": name}
        with contextlib.chdir(script.path.parent):
            exec(script.source, answers)
            if "figure" in answers:
                answers["figure"]().savefig(IMAGES / f"{name}.png", dpi=72)


def photograph_pages(demo: Path, link: str, students_link: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page(viewport={"width": 860, "height": 1480})
        for name, path in PAGES.items():
            page.goto(f"{(demo / 'grades/concentration').resolve().as_uri()}/{path}")
            page.screenshot(path=IMAGES / f"{name}.png")
        page.set_viewport_size({"width": 1280, "height": 1020})
        page.goto(link)
        for words in ("Concentration inequalities", "From the lemma", "Cy Reed"):
            page.get_by_text(words).first.click()
            page.wait_for_load_state()
        page.keyboard.type("1235cWhy is this $s$ the best?")
        page.screenshot(path=IMAGES / "marking.png")
        photograph_workspace(
            browser.new_page(viewport={"width": 1280, "height": 1090}), students_link
        )


def photograph_workspace(page: Page, link: str) -> None:
    page.goto(link)
    page.get_by_text("Week 1").first.click()
    cell = page.locator('[data-key="code:hoeffding_tail"]')
    cell.get_by_role("textbox").fill(ANSWER)
    page.keyboard.press("Control+Enter")
    cell.get_by_text("A change here makes").wait_for()
    page.get_by_text("Saved", exact=True).wait_for()
    heading = page.get_by_role("heading", name="4. Hoeffding's inequality")
    heading.evaluate("element => scrollTo(0, element.getBoundingClientRect().top + scrollY - 70)")
    page.screenshot(path=IMAGES / "workspace.png")


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    photograph_pages(Path(sys.argv[1]), *sys.argv[2:])
    draw_figures()
