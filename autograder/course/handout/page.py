"""The handout as one web page, which stands alone and prints well."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ...files import Files
from ...formulas import plain
from ...handed_in.written import PROMPT
from ...typesetting.macros import macros_in
from ...typesetting.style import with_formulas_style
from ...typesetting.typesetter import Typesetter
from .markdown import as_html

PAGE = "handout.html"

_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'"
)
_LONGEST_UNBROKEN = 25  # lines of code that print on one sheet


@dataclass(frozen=True)
class Block:
    """A piece of the page, of Markdown or of code."""

    text: str
    code: bool = False
    worth: str = ""  # the points of the exercises or the question in it
    pasted: Files = field(default_factory=dict)  # the pictures that are its own, by their links


def page(title: str, blocks: Sequence[Block], files: Files) -> str:
    """Write the page. Its pictures come from `files`, which are the handout's."""
    typesetter = Typesetter(macros_in(block.text for block in blocks if not block.code))
    body = "\n".join(_section(block, files, typesetter) for block in blocks)
    body = re.sub(r"<(pre|table)>", r'<\1 tabindex="0">', body)  # They may scroll sideways.
    return with_formulas_style(f"""\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{html.escape(plain(title))}</title>
<style>
{_style()}</style>
</head>
<body>
<main>
{body}
</main>
</body>
</html>
""")


def _section(block: Block, files: Files, typesetter: Typesetter) -> str:
    worth = f'<p class="worth">{html.escape(block.worth)}</p>\n' if block.worth else ""
    if block.code:
        kind = "code" if block.text.count("\n") > _LONGEST_UNBROKEN else "code whole"
        code = f"<pre><code>{html.escape(block.text, quote=False)}</code></pre>"
        return f'<div class="{kind}">\n{worth}{code}\n</div>'
    # Nobody can type on this page.
    text = as_html(block.text.replace(PROMPT, ""), files | block.pasted, typesetter)
    return f'<div class="question">\n{worth}{text}</div>' if worth else text


@cache
def _style() -> str:
    return Path(__file__).with_name("page.css").read_text(encoding="utf-8")
