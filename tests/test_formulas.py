import re

import pytest
from hypothesis import example, given, seed
from hypothesis import strategies as st

from autograder.course.course import builtin_root, find_course
from autograder.course.handout.contents import web_page
from autograder.formulas import MARKUP, plain
from autograder.typesetting.typesetter import Typed, Typesetter

COURSE = find_course(builtin_root())
PIECES = st.sampled_from([*"{}^_\\ ([`n2", r"\frac", r"\sqrt", r"\hat", r"\binom", r"\eta"])


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("Like $1/n$, not $n^{-1/2}$.", "Like 1/n, not n^(-1/2)."),
        (r"$\sqrt{\log M}$", "sqrt(log M)"),
        (r"$$a$$, \(b\), \[c\] and $d$$e$", "a, b, c and de"),
        (r"$t\sqrt a$", "t sqrt(a)"),
        (r"$\log{n}$", "log n"),
        (r"$10^{15}$", "10^15"),
        (r"$R(f) - R^*$", "R(f) - R^*"),
        (r"$x_{ij}^{a+b}$", "x_ij^(a+b)"),
        (r"$\Phi^\top\Phi$", "Phi^T Phi"),
        (r"$\eta(x) \le \varepsilon_1$", "eta(x) <= epsilon_1"),
        (r"$\frac{1}{2n}$", "1/(2n)"),
        (r"$\tfrac12 x$", "1/2 x"),
        (r"$\frac{\delta}{\sqrt{n}}$", "delta/sqrt(n)"),
        (r"$\frac{f(a) + f(b)}{2}$", "(f(a) + f(b))/2"),
        (r"$P(Y = 1 \mid X = x)$", "P(Y = 1 | X = x)"),
        (r"$\mathbb{E}\,\|\hat\theta - \bar{Z}\|^2$", "E ||theta_hat - Z_bar||^2"),
        (r"$\mathcal{H} = \left\{1, \dots, k\right\}$", "H = {1, ..., k}"),
        (r"$\binom{n}{k}$", "binom(n, k)"),
        (r"`$\eta$` is $\eta$", r"`$\eta$` is eta"),
    ],
)
def test_a_formula_is_written_for_a_terminal(text, written):
    assert plain(text) == written


@pytest.mark.parametrize("text", ["$5 or $6", "$5-$6", "$ n $", r"`$\sqrt{n}$`", r"\eta^{2}"])
def test_what_is_no_formula_stays_as_it_is(text):
    assert plain(text) == text


@seed(0)
@given(st.text() | st.lists(PIECES).map("".join))
@example("{" * 2000 + "}" * 2000)
def test_any_text_is_written_and_only_dollars_change_it(text):
    assert isinstance(plain(f"${text}$"), str)
    without_dollars = text.replace("$", "")
    assert plain(without_dollars) == without_dollars


@pytest.mark.parametrize("name", COURSE.names())
def test_every_formula_of_the_built_in_course_typesets(name):
    assignment = COURSE.assignment(name)
    spec = assignment.spec
    texts = [each.title for each in (spec, *spec.exercises, *assignment.questions)]
    texts += [hint for exercise in spec.exercises for hint in exercise.hints]
    texts += [mistake.sentence for mistake in assignment.mistakes]
    for text in texts:
        # A backslash that Python or TOML took for an escape leaves a control character.
        assert text.isprintable()
        assert "$" not in MARKUP.sub("", text)
    found = (each for text in texts for each in MARKUP.finditer(text) if each["math"])
    shown = Typesetter().typeset([Typed(each["math"], False, each[0]) for each in found])
    assert shown
    assert [each for each in shown if "<math" not in each] == []


@pytest.mark.full
@pytest.mark.parametrize("name", COURSE.names())
def test_every_formula_of_a_built_in_handout_and_its_model_answers_typesets(name):
    page = web_page(COURSE.assignment(name).for_variant(1), solved=True)
    assert "formula unread" not in page
    assert "$" not in re.sub(r"(?s)<code>.*?</code>", "", page)
