import pytest
import sympy

import maxent_sym as ms

GIBBS = r"\sum_i p_i \log \frac{p_i}{q_i} \ge 0"
BOTH = ["p_i > 0", "q_i > 0", r"\sum_i p_i = 1", r"\sum_i q_i = 1"]


def test_a_proof_lists_the_hypotheses_that_it_used():
    step = ms.prove(GIBBS, assuming=[*BOTH, "c > 0"])
    assert step.verdict == "proved"
    assert r"$\sum_i q_i = 1$" in step.assumes
    assert "$c > 0$" not in step.assumes


def test_nothing_goes_without_saying():
    assert ms.prove(r"\sum_y P(y|x) g(x) = g(x)").verdict == "false"
    assert ms.prove(r"\sum_y P(y|x) g(x) = g(x)", r"\sum_y P(y|x) = 1").verdict == "proved"


def test_an_assumption_may_define():
    claim = r"\frac{\partial \log Z}{\partial a_j} = \frac{e^{a_j}}{Z}"
    assert ms.prove(claim, assuming=[r"Z = \sum_i e^{a_i}"]).verdict == "proved"


def test_an_assumption_that_cannot_be_read_stops_any_verdict():
    step = ms.prove("a = 1", assuming=[r"\int a \, dx = 1"])
    assert step.verdict == "unchecked"
    assert "integrals" in step.message


def test_sympy_and_latex_may_be_mixed():
    a, b = sympy.symbols("a b")
    assert ms.prove(sympy.Eq(a * b, b, evaluate=False), assuming=["a = 1"]).verdict == "proved"
    assert ms.prove("a b = b", assuming=[sympy.Eq(a, 2)]).verdict == "false"


def test_a_chain_judges_each_link_against_the_last():
    sides = (r"\log(a b)", r"\log a - \log b", r"\log \frac{a}{b}", "<=", "a / b - 1")
    steps = ms.chain(*sides, assuming=["a > 0", "b > 0"]).steps
    assert [step.verdict for step in steps] == ["false", "proved", "proved"]


def test_a_chain_of_sympy_expressions_shows_itself():
    t = sympy.Symbol("t", positive=True)
    chain = ms.chain(sympy.log(t**2), 2 * sympy.log(t), "<=", 2 * t - 2)
    assert chain.verdict == "proved"
    assert "2 proved" in str(chain)


@pytest.mark.parametrize("claim", ["a + b", "$a = a$ and $b = b$"])
def test_what_is_not_one_relation_is_refused(claim):
    with pytest.raises(ms.InputError):
        ms.prove(claim)
