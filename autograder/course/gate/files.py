"""The gate's search for files that students would expect, and would not get."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from markdown_it import MarkdownIt

from ...bundle import DATA, HIDDEN_DATA
from ...typesetting.finding import find_formulas, with_gaps
from .. import Assignment
from ..config import MANIFEST
from ..handout.contents import cells, handout_files
from ..handout.page import PAGE
from ..raw_assignment import data_folders, is_litter

_HTML_LINK = re.compile(r"""<(?:img|a)\s[^>]*?(?:src|href)=["']([^"']+)""", re.IGNORECASE)
_FOR_STAFF = (".md", ".ipynb")  # notes, and the notebooks that jupytext pairs with scripts


def stray_files(assignment: Assignment) -> Iterator[str]:
    folders = data_folders(assignment.is_imported)
    for path in sorted(assignment.folder.iterdir()):
        name = path.name + "/" * path.is_dir()
        known = name in (MANIFEST, *(f"{each}/" for each in folders)) or path.suffix == ".py"
        aside = path.suffix in _FOR_STAFF or name.startswith("_")
        if not (known or is_litter(name) or aside):
            yield (
                f"{path} would reach neither students nor the tests. Move it into {DATA}/ or "
                f"{HIDDEN_DATA}/, or start its name with _ to keep it for staff."
            )


def dead_links(assignment: Assignment) -> Iterator[str]:
    assignment = assignment.for_variant(1)
    files = [PAGE, *handout_files(assignment)]
    shipped = {path for file in files for path in (file, posixpath.dirname(file))}
    for script in assignment.scripts:
        texts = (cell.source for cell in cells(assignment, script) if not cell.code)
        for link in dict.fromkeys(link for text in texts for link in links(text)):
            if is_local(link) and posixpath.normpath(re.split("[#?]", link)[0]) not in shipped:
                line = script.source.count("\n", 0, max(script.source.find(link), 0)) + 1
                yield (
                    f"{assignment.place(script.name, line)}: the handout has no {link}. Put the "
                    f"file in {DATA}/, and link to it as {DATA}/{posixpath.basename(link)}."
                )


def links(markdown: str) -> Iterator[str]:
    text = with_gaps(markdown, find_formulas(markdown), lambda number: "formula")
    for token in MarkdownIt().parse(text):
        for part in token.children or [token]:
            yield from (
                unquote(str(part.attrs[key])) for key in ("href", "src") if key in part.attrs
            )
            yield from _HTML_LINK.findall(part.content) if part.type.startswith("html") else ()


def is_local(link: str) -> bool:
    return not re.match(r"$|#|//|[A-Za-z][\w+.-]+:", link)
