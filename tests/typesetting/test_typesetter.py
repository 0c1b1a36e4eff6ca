"""Formulas, their macros, and what is said of one that cannot be read."""

import html
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from autograder.errors import UserError
from autograder.typesetting.built import read_built
from autograder.typesetting.macros import Expansion, macros_in
from autograder.typesetting.markdown import markdown
from autograder.typesetting.style import with_formulas_style
from autograder.typesetting.typesetter import Typesetter

TYPICAL = Path(__file__).with_name("students_formulas.txt").read_text("utf-8").splitlines()


def reasons_in(page):
    return [html.unescape(each) for each in re.findall(r"Not typeset\. (.*?)\.\)<", page)]


def test_the_formulas_that_students_typically_write_are_all_typeset():
    page = markdown("\n\n".join(f"$${latex}$$" for latex in TYPICAL))
    assert reasons_in(page) == []
    assert page.count("<math") == len(TYPICAL)


@pytest.mark.parametrize(
    ("latex", "expanded"),
    [
        (r"\newcommand{\E}{\mathbb{E}}\E[X]", r"\mathbb{E}[X]"),
        (r"\newcommand\p[2]{#1^#2}\p{a+b} c", "a+b^c"),
        (r"\newcommand{\s}[2][n]{#2_#1}\s{a}\s[m]{b}", "a_nb_m"),
        (r"\def\a#1#2{#2#1}\a x\beta", r"\beta x"),
        (r"\DeclareMathOperator{\Var}{Var}\Var", r"\operatorname{Var}"),
        (r"\DeclareMathOperator*{\am}{arg\,min}\am", r"\operatorname*{arg\,min}"),
        (r"\DeclarePairedDelimiter\abs||\abs*{x}", r"\left|x\right|"),
        (r"\let\old=\phi\renewcommand{\phi}{\old_0}\phi", r"\phi _0"),
        (r"\def\a{1}\providecommand{\a}{2}\a", "1"),
        (r"\def\R{1}\Re\R", r"\Re1"),
        ("a % \\def\\b{\nb", "a b"),
    ],
)
def test_a_macro_is_expanded_as_in_latex(latex, expanded):
    assert Expansion(latex, {}).result() == expanded


def test_a_definition_holds_from_where_it_stands_and_shows_nothing():
    typesetter = Typesetter(r"\def\a{1}")
    texts = ["$\\a$", "$\\def\\a{2}$", "$\\a$"]
    assert [markdown(text, typesetter=typesetter) for text in texts] == [
        markdown("$1$"),
        "",
        markdown("$2$"),
    ]


def test_a_definition_reaches_no_other_document():
    markdown(r"$\gdef\leak{1}$")
    assert reasons_in(markdown(r"$\leak$")) == [r"\leak is not a known command"]


def test_a_definition_on_a_line_of_its_own_holds_and_is_shown():
    page = markdown("\\newcommand{\\a}{1}\n\n$\\a$")
    assert page == "<p><code>\\newcommand{\\a}{1}</code></p>\n" + str(markdown("$1$"))


def test_only_the_sound_definitions_of_formulas_are_gathered():
    texts = [r"$\def\a{1} x \newcommand{b}{2}$ `$\def\c{3}$`", r"$$\newcommand{\d}[1]{#1}$$"]
    assert macros_in(texts) == "\\def\\a{1}\n\\newcommand{\\d}[1]{#1}"


@pytest.mark.parametrize(
    ("latex", "reason"),
    [
        (r"\alpah", r"\alpah is not a known command"),
        (r"\frac{a}", "A } or an argument is missing"),
        (r"\left( a", r"A \left has no \right"),
        ("a &= b", "An & belongs inside an environment such as align*"),
        ("x^a^b", "There are two superscripts in a row, so one needs braces"),
        (r"\def\a{\a}\a", r"\a is used too often, or is defined by itself"),
        (r"\def\a#1{\a{#1#1}}\a x", r"\a grows too long, or is defined by itself"),
        (r"\let\d\def", r"\let cannot take \def"),
        (r"\begin{alignat}{99999999}", "alignat needs the number of its columns, in braces"),
        pytest.param("{" * 3000 + "}" * 3000, "It is too tangled", id="deep"),
    ],
)
def test_a_formula_that_cannot_be_read_is_shown_as_typed_with_the_reason(latex, reason):
    page = markdown(f"${latex}$")
    assert f"<code>${html.escape(latex)}$</code>" in page
    assert reasons_in(page) == [reason]


def test_macros_cannot_make_a_short_document_large():
    # Each use stands for 50 characters and costs 10 more, so the fourth finds no room.
    typesetter = Typesetter("\\def\\a{" + "x" * 50 + "}", room=150)
    page = markdown("$\\a$ " * 5, typesetter=typesetter)
    assert reasons_in(page) == ["There are too many formulas before it"] * 2


@pytest.mark.parametrize(
    "latex", [r"\href{javascript:go()}{x}", r"\includegraphics{a.png}", r"\htmlStyle{top:0}{x}"]
)
def test_a_formula_links_and_loads_nothing(latex):
    assert not re.search("<a |<img|href=|top:0;", markdown(f"${latex}$"))


def test_threads_that_typeset_at_once_get_their_own_formulas():
    with ThreadPoolExecutor(4) as threads:
        pages = threads.map(markdown, [f"$t_{{{number}}}$" for number in range(20)])
    assert [re.findall(r"<mn>(\d+)", page) for page in pages] == [[str(n)] for n in range(20)]


def test_a_saved_page_with_no_formula_gets_no_style():
    page = f"<style></style>{markdown('Words.')}"
    assert with_formulas_style(page) == page


def test_a_saved_page_gets_only_the_fonts_that_it_uses():
    page = with_formulas_style("<style></style>" + str(markdown(r"$x \in \mathbb{R}$")))
    assert re.findall(r"@font-face\{font-family:KaTeX_(\w+)", page) == ["AMS", "Main", "Math"]
    assert len(page) < 10_000  # The three whole fonts would take 110 kB.


def test_a_package_that_was_not_built_says_what_to_do():
    with pytest.raises(UserError, match="make browser"):
        read_built("absent.js")
