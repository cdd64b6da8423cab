from dataclasses import replace
from fractions import Fraction

import pytest
import sympy

from maxent_sym.deriving.derivation import derive
from maxent_sym.deriving.general.agreement import Comparison
from maxent_sym.deriving.handout import handout
from maxent_sym.logic.step import Verdict
from maxent_sym.problem.bundled import example
from maxent_sym.problem.features import Feature
from maxent_sym.problem.problem import Problem

COUNTS = {("sun", "a"): 3, ("sun", "b"): 1, ("rain", "a"): 1, ("rain", "b"): 2, ("rain", "c"): 2}
MEAN, COUNT = sympy.Symbol("m"), sympy.Symbol("n", positive=True)


def die(*features, **settings):
    return Problem.from_moments({"face": range(1, 7)}, list(features), **settings)


def is_a(x, y):
    return (y == "a") * (1 + (x == "sun"))


KINDS = {
    "no features": lambda: die(),
    "an interval": lambda: die(
        Feature("face", at_least=4, at_most=5), Feature("face == 6", at_most=Fraction(1, 5))
    ),
    "a forbidden outcome": lambda: die(Feature("face", equals=4), prior="face - 1"),
    "a Gaussian prior with no data": lambda: die(Feature("face", equals=7), sigma=2),
    "large values": lambda: die(Feature("1000000000 + face", equals=1000000004)),
    "irrational values": lambda: die(Feature("log(face)", equals=1)),
    "a symbol for a target": lambda: die(Feature("face", equals=MEAN)),
    "a symbol for a count": lambda: Problem.from_counts(COUNTS | {("sun", "a"): COUNT}, [is_a]),
    "a sample with no context": lambda: Problem.from_counts({"a": 1, "b": 2, "c": 4}),
    "stated targets beside data": lambda: Problem.from_counts(
        COUNTS, [Feature(is_a, at_least=1)], sigma=3
    ),
    "a conditional prior": lambda: Problem.from_counts(
        COUNTS, [is_a], prior=lambda x, y: 0 if (x, y) == ("sun", "c") else 1 + (y == "b")
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_general_and_the_written_out_steps_agree(kind):
    document = derive(KINDS[kind]()).handout()
    assert len(document.agreement) >= 10
    assert set(document.agreement.values()) == {Verdict.TESTED}
    assert document.holds
    assert "(5a)" in document.markdown()


@pytest.mark.parametrize("name", ["two-contexts", "die-with-prior"])
def test_any_changed_formula_disagrees(name):
    document = derive(example(name)).handout()
    comparison = Comparison(document._notation, document.derivation.working)
    for key in document.agreement:
        step = document.derivation.step(key)

        def changed(k, step=step):
            left, right = step.relation(k).args
            return sympy.Eq(left * 1.001, right * 1.001, evaluate=False)

        wrong = replace(step, relation=changed)
        assert comparison.verdict(document.general.step(key), wrong) == Verdict.FALSE, key


def test_a_disagreement_is_printed_and_fails_the_handout():
    derivation = derive(example("two-contexts"))
    derivation.working.dual += derivation.multipliers[0]
    document = derivation.handout()
    assert not document.holds
    assert "does not agree with (11)" in document.markdown()
    assert "random point, and agree" not in document.markdown()


def test_it_has_the_problem_each_pair_of_steps_and_the_answers_in_order():
    text = derive(example("two-contexts")).markdown()
    landmarks = ["## The problem", "$x_{2}$: rain", "(5)}", "(5a)}", "(14)}", "(14a)}"]
    landmarks += ["## The answer", "0.75", "## The exact answer", r"\frac{3}{4}", "duality gap"]
    places = [text.index(landmark) for landmark in landmarks]
    assert places == sorted(places)


def test_one_step_can_be_pasted():
    fragment = derive(example("brandeis-die")).handout().step("dual").latex(fragment=True)
    assert r"L(P_{\lambda},\lambda,\mu)" in fragment
    assert r"\Psi = \tfrac{9}{2} \lambda_1 - \log Z" in fragment
    assert "documentclass" not in fragment


def test_the_letter_changes_everywhere_but_in_labels():
    problem = die(Feature("face", name="λ", equals=4.5))
    text = derive(problem).handout(multiplier="w").markdown()
    assert r"\lambda" not in text
    assert "| λ |" in text


def test_an_infeasible_problem_is_derived_and_then_said_to_have_no_answer():
    text = derive(die(Feature("face", equals=7))).markdown()
    assert "(14a)" in text
    assert "Infeasible" in text
    assert "Cross-check" not in text


def test_pictures_go_into_the_web_page_when_asked_for():
    pytest.importorskip("matplotlib")
    derivation = derive(example("two-contexts"))
    assert "<img" not in derivation.html()
    assert '<img src="data:image/svg+xml' in handout(derivation, plots=True).html()
