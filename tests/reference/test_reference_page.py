import doctest
import re
from pathlib import Path

import lt_reference

LIBRARY = Path(__file__).parents[2] / "lt_reference"
PAGE = LIBRARY / "README.md"


def citations(path):
    """The last author and the year of each work that a file cites, as in "Bach (2020)"."""
    found = re.findall(r"([A-Z][\w-]+|al\.)\s+(\(\d{4}\))", path.read_text(encoding="utf-8"))
    return {f"{author} {year}" for author, year in found}


def test_the_example_on_the_page_gives_what_it_shows():
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert attempted and not failed


def test_the_page_lists_the_works_that_the_library_cites():
    cited = {work for path in LIBRARY.rglob("*.py") for work in citations(path)}
    assert cited == citations(PAGE)


def test_the_page_lists_every_module():
    table = PAGE.read_text(encoding="utf-8").split("## Modules")[1].split("\n\n")[1]
    assert sorted(re.findall(r"`(\w+)`", table)) == sorted(lt_reference.__all__)
