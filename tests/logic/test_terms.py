"""Substitution, evaluation and printing."""

import pickle
from fractions import Fraction
from random import Random

import pytest

from maxent_sym.logic.budget import UndefinedError
from maxent_sym.logic.decide import prove, refute, simplified
from maxent_sym.logic.evaluation import Instance, evaluate
from maxent_sym.logic.latex import latex
from maxent_sym.logic.substitution import reindex, subterms
from maxent_sym.logic.terms import Derivative, Named
from tests.logic.claims import P, Z, a, b, p, s, t, w
from tests.logic.notation import N, S, d, exp, half, i, j, log, put, rel, x, y
from tests.logic.random_terms import Generator


def test_reindexing_does_not_capture():
    moved = reindex(S(i, a(i) * b(j)), {j: i})
    assert moved.free == {i}
    assert latex(moved) == r"\sum_{i'=1}^{n} a_{i'} b_{i}"


def test_substituting_does_not_capture():
    assert put(S(i, a(i) * t), t, b(i)).free == {i}


def test_a_name_survives_reindexing_but_not_a_change_of_value():
    assert isinstance(put(Z(x), t, s), Named)
    assert not isinstance(put(Z(x), w(i), 2 * w(i)), Named)


def test_a_derivative_is_taken_before_its_variable_is_replaced():
    assert prove(rel(put(d(t**3, t), t, 2 * t), "=", 12 * t**2))
    assert prove(rel(put(d(s * t, t), s, t), "=", t))
    assert isinstance(put(d(s * t, t), s, a(i)), Derivative)


def test_shared_parts_are_visited_once():
    term = t
    for _ in range(60):
        term = term + term
    assert len(list(subterms(term))) == 61
    assert prove(rel(put(term, t, s), "=", 2**60 * s))


def test_a_term_survives_pickling():
    assert pickle.loads(pickle.dumps(exp(t) + s)) == exp(t) + s


def test_evaluation_is_exact_where_it_can_be():
    instance = Instance({N: 2}, {p: {(1,): 0, (2,): half}})
    assert evaluate(d(S(i, p(i) ** 3), p(j), p(j)), instance, {j: 2}) == Fraction(3)
    assert float(evaluate(S(i, p(i) * log(p(i))), instance)) == pytest.approx(-0.34657359)
    for undefined in (S(i, log(p(i))), S(i, p(i) * (log(p(i)) + 1 / p(i)))):
        with pytest.raises(UndefinedError):
            evaluate(undefined, instance)


def test_tidying_keeps_the_value():
    for seed in range(60):
        term = Generator(Random(seed)).aimed(Random(seed).choice(["nested sums", "sigmoid"]))
        assert refute(rel(term, "=", simplified(term))) is None, latex(term)


@pytest.mark.parametrize(
    ("term", "text"),
    [
        (s - 2 * t / 3, r"s - \frac{2 t}{3}"),
        (s * (t / 2), r"s \frac{t}{2}"),
        (s - (t - 1), "s - (t - 1)"),
        (-S(x, y, P(x, y) * log(P(x, y))), r"-\sum_{x,y} P(y|x) \log P(y|x)"),
        (S(i, a(i)) * S(i, b(i)), r"\left(\sum_{i=1}^{n} a_{i}\right) \sum_{i=1}^{n} b_{i}"),
        (S(i, a(i) + 1), r"\sum_{i=1}^{n} (a_{i} + 1)"),
        (log(s) * log(s * t), r"(\log s) \log(s t)"),
        (exp(-t) ** 2, "(e^{-t})^{2}"),
        (t / (s / t), r"\frac{t}{\frac{s}{t}}"),
        (d(Z(x), w(i), w(j)), r"\frac{\partial^{2} Z_w(x)}{\partial w_{j} \partial w_{i}}"),
    ],
)
def test_latex(term, text):
    assert latex(term) == text
