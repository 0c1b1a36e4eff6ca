"""What counts as a formula in Markdown, and what stays text."""

import html
import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.typesetting.finding import find_formulas
from autograder.typesetting.markdown import markdown

ALIGN = "\\begin{align*}a &= b \\\\ &= c\\end{align*}"


def typeset_in(page):
    return [html.unescape(each).strip() for each in re.findall(r'(?s)x-tex">(.*?)<', page)]


@pytest.mark.parametrize("by_staff", [False, True])
@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("Hence\n$$\na\n+ b\n$$", ["a\n+ b"]),
        ("Hence\r\n$$\r\na\r\n=\r\nb\r\n$$\r\nand so on", ["a\n=\nb"]),
        ("$$\na\n>\nb\n$$", ["a\n>\nb"]),
        ("So $a\n- b$ is $ c $ or$d$2", ["a\n- b", "c", "d"]),
        ("$a$$b$ and $$c$$", ["a", "b", "c"]),
        ("1. First\n   $$\n   a * b * c\n   $$\n2. $x_1 + y_1$", ["a * b * c", "x_1 + y_1"]),
        ("> Quoted\n> $$\n> a\n> $$", ["a"]),
        ("| $|x|$ | b |\n|---|---|\n| $a|b$ | c |", ["|x|", "a|b"]),
        ("# On $n$\n\n**$a$** [$b$](https://example.org)", ["n", "a", "b"]),
        (r"\(a\), \\(b\\), \[c\] and \\[d\\]", ["a", "b", "c", "d"]),
        (r"$\text{if $x$ is \$5}$", [r"\text{if $x$ is \$5}"]),
        ("$a <b and c> d$", ["a <b and c> d"]),
        (f"Then\n{ALIGN}\nas claimed", [ALIGN]),
        (f"\\begin{{align*}} never ends\n\n{ALIGN}", [ALIGN]),
        (ALIGN.replace(" \\\\ ", " \\\\\n\n"), [ALIGN.replace(" \\\\ ", " \\\\\n\n")]),
        ("\\begin{proof}\nLet $x$ be.\n\\end{proof}", ["x"]),
        ("$$\n~~~ a\n$$ and $b$", ["~~~ a", "b"]),
        ("One $ here.\n\nThen $a$.", ["a"]),
        ("`$HOME` and `$PATH` and $a$", ["a"]),
        ("```\n$$\n```\n$$a$$", ["a"]),
    ],
)
def test_a_formula_is_found_wherever_it_stands(text, formulas, by_staff):
    assert typeset_in(markdown(text, by_staff=by_staff)) == formulas


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"\$5 or \$6", "<p>$5 or $6</p>"),
        (r"\\$5 or \\$6", "<p>$5 or $6</p>"),
        ("$$a\n\nb$$", "<p>$$a</p>\n<p>b$$</p>"),
        ("`$a<b$`", "<p><code>$a&lt;b$</code></p>"),
        ("    $a<b$", "<pre><code>$a&lt;b$\n</code></pre>"),
        ("[a](/$x$)", '<p><a href="/$x$">a</a></p>'),
        ("<b>bold</b>", "<p>&lt;b&gt;bold&lt;/b&gt;</p>"),
    ],
)
def test_what_is_no_formula_is_shown_as_text(text, shown):
    assert markdown(text).strip() == shown


def test_a_slip_in_one_formula_spoils_no_other():
    assert typeset_in(markdown(r"$\frac{a}{b$ and $c$")) == ["c"]


PIECES = st.sampled_from(
    [
        *("$", "$$", "\\(", "\\)", "\\[", "\\]", "\\begin{align}", "\\end{align}", "\\", "{", "}"),
        *("`", "```", "\n", "\n\n", "> ", "    ", "a", "%", "#1", "\\def\\a", "\\a", "\\let"),
        *("<script>", '"', "![", "](", ")", "\\text", '\\char"D800', "\\newcommand", "[1]"),
    ]
)


@given(st.lists(PIECES, max_size=40).map("".join), st.booleans())
def test_any_text_gives_a_page_that_runs_nothing_and_has_no_gap_left(text, by_staff):
    page = markdown(text, by_staff=by_staff).encode().decode()
    assert "<script" not in re.sub('="[^"]*"', "", page)
    assert "0x" not in page


@given(st.lists(PIECES, max_size=40).map("".join))
def test_formulas_never_overlap(text):
    places = [place for each in find_formulas(text) for place in (each.start, each.end)]
    assert places == sorted(places)


def steps_to_render(text):
    steps = 0

    def count(*_):
        nonlocal steps
        steps += 1

    sys.setprofile(count)
    try:
        markdown(text)
    finally:
        sys.setprofile(None)
    return steps


@pytest.mark.full
@pytest.mark.parametrize(
    "unit",
    [
        *("$$ a\n\n", "- $$ a\n", "# a\n$$ b\n", "\\[ a\n\n", "\\begin{align}\n\n", "$$a \\$ "),
        *("\\( ", "${ ", "`` ` "),
    ],
)
def test_formulas_that_are_never_closed_take_linear_time(unit):
    # Twice the text would take four times the steps if each opening searched all the rest.
    assert steps_to_render(unit * 2000) < 2.5 * steps_to_render(unit * 1000)
