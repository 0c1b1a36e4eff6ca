"""The manual matches the product: its links, its course page and its benchmark commands."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.course import find_course

ROOT = Path(__file__).parents[2]
MANUAL = sorted(ROOT.glob("docs/*.md"))
COURSE_PAGE = ROOT / "solutions/README.md"
BESIDE_THE_COURSE = [
    COURSE_PAGE,
    ROOT / "solutions/CORRECTIONS.md",
    ROOT / "lt_reference/README.md",
]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL, *BESIDE_THE_COURSE]


def path_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", PAGES, ids=path_of)
def test_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    targets = re.findall(r'(?:\]\(|src=")((?!https?:)[\w./-]+)[#)"]', text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))
    headings = re.findall(r"(?m)^#+ (.+)", prose)
    shown = (re.sub(r"\]\(.*?\)", "", heading) for heading in headings)
    return {re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in shown}


@pytest.mark.parametrize("page", PAGES, ids=path_of)
def test_links_to_a_section_find_its_heading(page):
    links = re.findall(r"\]\(([\w./-]*)#([^)]+)\)", page.read_text(encoding="utf-8"))
    dead = [
        f"{file}#{section}"
        for file, section in links
        if section not in anchors(page.parent / (file or page.name))
    ]
    assert dead == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    paths = map(path_of, [*MANUAL, *BESIDE_THE_COURSE])
    assert [path for path in paths if f"({path})" not in readme] == []


def test_each_stop_of_an_upload_is_in_the_file_that_the_architecture_page_names():
    text = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    stops = re.findall(r"`([\w/]+\.py)`[^`]*? in\s+`(\w+)`", text)
    assert len(stops) >= 17
    for path, name in stops:
        assert re.search(rf"(?m)^(def|class) {name}\b", (ROOT / "autograder" / path).read_text())


def test_the_course_page_counts_the_exercises_of_every_assignment():
    course = find_course(ROOT)
    text = COURSE_PAGE.read_text(encoding="utf-8")
    counts = {name: len(course.assignment(name).spec.exercises) for name in course.source_names()}
    rows = re.findall(r"(?m)^\| \[`(\w+)`\]\S+ \| (\d+) \|", text)
    assert {name: int(count) for name, count in rows} == counts
    assert f"{len(counts)} assignments that hold {sum(counts.values())} exercises" in text


@pytest.mark.full
@pytest.mark.parametrize(
    ("command", "row"),
    [
        ("reliability.py bayes --seeds 2 --alternatives 1", r"\| `bayes` \| [1-9]\d* \| 0 \|"),
        ("full_points.py --only week7 --secrets 1", r"\| `week7` \| [1-9]\d* \| \d+ \| 0 \|"),
        ("explanations.py tuning_4 --only surrogates", r"\| The right line \| [1-9]"),
        ("course_site.py --students 8 --seconds 6 --megabytes 1", r"middle \| 8 of 8 kept"),
        ("speed.py floors --runs 1 --only networks", r"\| `networks` against its floor \|"),
    ],
)
def test_the_benchmarks_run(command, row):
    run = [sys.executable, *f"benchmarks/{command}".split()]
    assert re.search(row, subprocess.check_output(run, cwd=ROOT, text=True))
