"""Each spelling means what its plain form does, and a near miss does not."""

from random import Random

import pytest

import maxent_sym as ms
from maxent_sym.reading.notation.cursor import MAX_NESTING
from tests.checking.rewriting import damaged

SPELLINGS = [
    (r"\sum_ip_ilogp_i", r"\sum_{i} p_i \log(p_i)"),
    (r"{\sum }_{x}{f}_i(x{)}^{2}", r"\sum_x f_i(x) f_i(x)"),
    (r"{a \over b}", r"\cfrac{a}{b}"),
    (r"\frac12 a", "a / 2"),
    (r"e^{-E/kT}", r"\exp\left(-\frac{E}{k T}\right)"),
    (r"\underbrace{a + b}_{\text{both}} c", "a c + b c"),
    (r"\color{red}{(a − b)} × 2", "2a - 2b"),
    (r"\log_2 a", r"\frac{\ln a}{\ln 2}"),
    (r"\exp \sum_i a_i \exp \sum_i b_i", r"e^{\sum_i (a_i + b_i)}"),
    (r"\prod_i a_i \prod_i b_i", r"\prod_i (a_i b_i)"),
    (r"w^T x", r"\sum_j w_j x_j"),
    (r"\langle w, x \rangle + \|w\|^2", r"\sum_j w_j (x_j + w_j)"),
    (r"\frac{\part}{\part a} a^3", "3 a^2"),
    (r"\partial_a (a \ln a)", r"(a \ln a)'"),
    (r"\sum_{j \ne i} a_j", r"\sum_j a_j - a_i"),
    (r"\sum_k \mathbb{1}[k = j] a_k", r"\sum_k \delta_{jk} a_k"),
    (r"x p(x) / x!", r"\frac{p(x)}{x!} x"),
    (r"\sum_{k=1}^{3} k", "6"),
    (r"\sum_{y \in \{0, 1\}} e^{a y}", "1 + e^a"),
    (r"\mathbb{E}_{y \sim \pi}[r(y)]", r"\sum_y \pi(y) r(y)"),
    (r"\langle E^2 \rangle", r"\sum_i p_i E_i^2"),
    (r"\overline{E^2}", r"\sum_i p_i E_i^2"),
    (r"\mathrm{Cov}_p(f, g)", r"\sum_x p(x) f(x) g(x) - \sum_x p(x) f(x) \sum_x p(x) g(x)"),
    (r"D_{\mathrm{KL}}(p \| q)", r"\sum_x p(x) \log \frac{p(x)}{q(x)}"),
    (r"H(X, Y)", r"-\sum_{x,y} p(x,y) \log p(y,x)"),
    (r"\sigma(a + b)", r"\frac{e^a}{e^a + e^{-b}}"),
    (r"\mathrm{softmax}(z)_j", r"e^{z_j} / \sum_k e^{z_k}"),
]


@pytest.mark.parametrize(("spelling", "plain"), SPELLINGS)
def test_a_spelling(spelling, plain):
    assert ms.prove(f"{spelling} = {plain}").verdict == "proved"
    assert ms.prove(f"{spelling} = 1 + {plain}").verdict == "false"


def test_a_proof_names_the_reading_that_it_needed():
    step = ms.prove(r"\sum_i a_i + b_i = \sum_i (b_i + a_i)")
    assert step.verdict == "proved"
    assert any("sum reaches over" in note for note in step.assumes)


def test_nesting_past_the_limit_is_refused():
    deep = "(" * 50 * MAX_NESTING + "a" + ")" * 50 * MAX_NESTING
    step = ms.prove(f"{deep} = a")
    assert (step.verdict, step.message) == ("unchecked", f"nested more than {MAX_NESTING} deep")


def test_damaged_text_still_gets_a_report():
    random = Random(0)
    for _ in range(40):
        text = damaged(random)
        lines = text.split("\n")
        for step in ms.check(text).steps:
            assert 1 <= step.column <= len(lines[step.line - 1])
            assert step.message
