import re

import pytest

from maxent_sym.display.layout import LINE, extent, laid_out
from maxent_sym.display.unicode import unicode


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"H := -\sum_{x,y} \tilde{P}(x) \log P(y \mid x)", "H := -Σ_{x,y} P̃(x) log P(y|x)"),
        (r"\frac{a+b}{c d}", "(a + b)/(c d)"),
        (r"\frac{\frac{a}{b}}{c}", "(a/b)/c"),
        (r"\log\frac{p}{q}", "log(p/q)"),
        (r"\frac{\log p}{q}", "(log p)/q"),
        (r"e^{\lambda_1 + \lambda_2} x^2", "e^(λ₁ + λ₂) x²"),
        (r"\frac{\partial L}{\partial P(y|x)} \le 0", "∂L/∂P(y|x) ≤ 0"),
        (r"a = -\log\left(b\right) - \log c", "a = -log(b) - log c"),
        (r"\sqrt{1 + x}", "√(1 + x)"),
        (r"\text{a}{\_}\text{b}{<}\text{c 50}{\%}", "a_b<c 50%"),
        (r"\unknown{x}", r"\unknown{x}"),
    ],
)
def test_a_formula_reads_rightly_in_a_terminal(latex, text):
    assert unicode(latex) == text


def test_a_short_chain_stays_on_one_line():
    assert laid_out(r"a &= b \\ &\le c") == r"a = b \le c"


def test_separate_equations_keep_their_rows():
    assert unicode(laid_out(r"a &= b \\ c + d &= e")) == "    a = b\nc + d = e"


def test_a_long_sum_is_broken_between_its_terms_and_loses_none():
    formula = "L = " + " - ".join(rf"\lambda_{{{k}}} \left(a + b\right)" for k in range(30))
    rows = laid_out(formula).splitlines()[1:-1]
    assert len(rows) > 3
    assert all(extent(row) <= LINE + 2 for row in rows)
    assert all(row.startswith(r"& \qquad -") for row in rows[1:])
    assert re.sub(r"\\\\|\\qquad|[& ]", "", "".join(rows)) == formula.replace(" ", "")
