"""How a saved page's formulas look, with no script and no network."""

import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from browser import opened
from firefox import opened_in_firefox

from autograder.course.handout.page import Block, page
from autograder.typesetting.markdown import markdown
from autograder.typesetting.style import with_formulas_style
from autograder.web.assets import BUILT

pytestmark = pytest.mark.full

TYPICAL = Path(__file__).with_name("students_formulas.txt").read_text("utf-8").splitlines()
SUM = " + ".join(f"x_{{{number}}}" for number in range(30))
PROOF = rf"""# A proof

\begin{{align*}} a + b + c &= d_k \\ e &= f \end{{align*}}

$${SUM} \tag{{7}}$$

Inside a line, $\left( {SUM} \right)$ cannot break.

| A table that is wide | $\left( {SUM} \right)$ |
|---|---|
| a | b |
"""
MEASURES = """(() => {
    const all = (text) => [...document.querySelectorAll(".katex-html span")]
        .filter((each) => each.textContent === text && !each.children.length);
    const size = (text) => parseFloat(getComputedStyle(all(text)[0]).fontSize);
    const [upper, lower] = all("=").map((each) => each.getBoundingClientRect().left);
    return {
        misalignment: Math.round(upper - lower),
        script: Math.round(100 * size("k") / size("d")),
        fonts: [...new Set([...document.fonts].map((each) => each.status))],
    };
})()"""
AS_IN_TEX = {"misalignment": 0, "script": 70, "fonts": ["loaded"]}


@pytest.fixture
def saved(tmp_path):
    (tmp_path / "proof.html").write_text(page("A proof", [Block(PROOF)], {}), encoding="utf-8")
    return tmp_path / "proof.html"


def test_rows_line_up_and_scripts_are_small_in_chromium(saved):
    with opened(saved) as shown:
        shown.evaluate("document.fonts.ready")
        assert shown.evaluate(MEASURES) == AS_IN_TEX


def test_rows_line_up_and_scripts_are_small_in_firefox(saved):
    with opened_in_firefox() as firefox:
        firefox.driver.get(saved.as_uri())
        script = f"return document.fonts.ready.then(() => {MEASURES})"
        assert firefox.driver.execute_script(script) == AS_IN_TEX


def test_on_a_phone_a_wide_formula_scrolls_by_itself_and_axe_is_clean(saved):
    with opened(saved, width=320) as shown:
        assert shown.evaluate("document.documentElement.scrollWidth") == 320
        last = shown.locator(".tagged .katex-base").last.bounding_box()
        assert shown.locator(".katex-tag").last.bounding_box()["x"] >= last["x"] + last["width"]
        assert Axe().run(shown).response["violations"] == []


def test_a_comma_stays_on_the_line_of_its_formula(tmp_path):
    text = page("A comma", [Block("Some words, then $a = b + c^2$, and more.")], {})
    (tmp_path / "comma.html").write_text(text, encoding="utf-8")
    is_parted = """(formula, width) => {
        formula.parentElement.style.width = `${width}px`;
        const comma = document.createRange();
        comma.setStart(formula.nextSibling, 0);
        comma.setEnd(formula.nextSibling, 1);
        return comma.getClientRects()[0].left < [...formula.getClientRects()].at(-1).right - 2;
    }"""
    with opened(tmp_path / "comma.html", width=800) as shown:
        widths = f"(each, widths) => widths.filter((width) => ({is_parted})(each, width))"
        assert shown.locator(".formula").evaluate(widths, list(range(120, 400, 2))) == []


def test_the_parts_of_the_fonts_and_rules_look_just_like_the_whole(tmp_path):
    body = markdown("\n\n".join(f"$${latex}$$ ${latex}$" for latex in TYPICAL))
    bare = f"<!doctype html><meta charset=utf-8><style></style>{body}"
    # Hints move a letter's edges by a pixel, and the parts have none.
    bare += "<style>.katex * { text-rendering: geometricPrecision; }</style>"
    shutil.copytree(BUILT, tmp_path, dirs_exist_ok=True)
    pages = {
        "parts.html": with_formulas_style(bare),
        "whole.html": bare + '<link rel="stylesheet" href="formulas.css">',
    }
    boxes = """document.fonts.ready.then(() => [...document.querySelectorAll(".katex-html *")]
        .map((each) => each.getBoundingClientRect()).map((box) => [box.x, box.y, box.width]))"""
    found = []
    with opened(width=800) as shown:
        for name, text in pages.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
            shown.goto((tmp_path / name).as_uri())
            found.append(shown.evaluate(boxes))
    parts, whole = found
    assert len(whole) > len(TYPICAL)
    assert parts == whole
