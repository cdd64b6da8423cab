from dataclasses import dataclass
from itertools import combinations

import pytest

from maxent_sym.deriving.general.api import DUALITY, build, derive_general
from maxent_sym.deriving.general.notation import Notation, entry, i, y
from maxent_sym.errors import InputError
from maxent_sym.logic.latex import latex
from maxent_sym.logic.step import Verdict
from maxent_sym.logic.terms import Named, Sum

CHANGES = ("unconditional", "prior", "gaussian", "inequalities")
EVERY = [
    *(chosen for size in range(5) for chosen in combinations(CHANGES, size)),
    *((topic, *more) for topic in ("gis", "iis") for more in ((), ("unconditional", "prior"))),
    ("logistic",),
    ("softmax",),
]


@pytest.mark.parametrize("variants", EVERY, ids="+".join)
def test_every_claim_is_proved(variants):
    derivation = derive_general(*variants)
    links = [(step.key, link.verdict) for step in derivation.steps for link in step.links]
    assert len(links) >= 2
    assert [link for link in links if link[1] != Verdict.PROVED] == []
    assert derivation.holds


def test_it_covers_the_theory_from_the_lagrangian_to_duality():
    proved = {step.key for step in derive_general().steps if step.verdict == Verdict.PROVED}
    assert proved == {
        *("stationarity", "exponential", "normaliser", "stationary", "dual", "minimum"),
        *("likelihood", "gradient", "hessian", "concavity", "weak_duality", "gap"),
    }


def test_what_is_argued_in_words_is_marked_so():
    step = derive_general().step("strong_duality")
    assert step.verdict == Verdict.UNCHECKED
    assert "Argued in words" in step.markdown()
    assert "文字论证" in step.markdown(lang="zh")


def test_what_is_printed_is_what_was_proved():
    for step in derive_general().steps:
        for link, left, right in zip(step.links, step.sides, step.sides[1:], strict=False):
            assert link.read_as.startswith(latex(left)[:12])
            assert latex(right) in step.formula


def test_the_stationarity_step_does_not_lean_on_the_constraints():
    assert not any("=" in fact for fact in derive_general().step("stationarity").assumes)


@dataclass(frozen=True, kw_only=True)
class FlippedSign(Notation):
    def residual(self, p, slack):
        return -super().residual(p, slack)


@dataclass(frozen=True, kw_only=True)
class OneMultiplier(Notation):
    @property
    def mu(self):
        return entry(r"\mu")

    def lagrangian(self, p, slack):
        matching = Sum(i, self.multiplier() * self.residual(p, slack))
        return Named(
            "L", (), self.objective(p, slack) + self.mu * (1 - self.expected(p)) + matching
        )


@dataclass(frozen=True, kw_only=True)
class Unweighted(Notation):
    def mean(self, p):
        return Named("E[f_#1]", (i,), self.over_contexts(Sum(y, p * self.feature())))


@pytest.mark.parametrize(
    ("notation", "key"),
    [(FlippedSign, "stationarity"), (OneMultiplier, "stationarity"), (Unweighted, "gradient")],
)
def test_a_derivation_broken_on_purpose_is_refuted(notation, key):
    derivation = build(notation(), "broken", DUALITY)
    assert derivation.step(key).verdict == Verdict.FALSE
    assert not derivation.holds
    assert "false (" in derivation.step(key).text()


@pytest.mark.parametrize("variants", [("gaussian", "inequalities"), ("iis",), ("softmax",)])
def test_the_multipliers_letter_follows_the_readers_book(variants):
    derivation = derive_general(*variants, multiplier="w")
    for lang in ("en", "zh"):
        assert r"\lambda" not in derivation.latex(lang=lang)
        assert "w_" in derivation.latex(lang=lang)


def test_chinese_uses_the_standard_terms():
    text = derive_general().markdown(lang="zh")
    assert all(term in text for term in ("拉格朗日函数", "对偶函数", "规范化因子"))
    assert " the " not in text


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: derive_general("gauss"), "'gauss'.*gaussian"),
        (lambda: derive_general("gis", "gaussian"), "does not go with 'gaussian'"),
        (lambda: derive_general("gis", "iis"), "does not go with 'iis'"),
        (lambda: derive_general(multiplier="x"), "'x'.*lambda, w"),
        (lambda: derive_general("softmax").step("dual"), "'dual'.*features"),
    ],
)
def test_a_wrong_name_is_refused(ask, message):
    with pytest.raises(InputError, match=message):
        ask()
