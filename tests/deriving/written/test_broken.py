"""Derivations broken on purpose: the verdicts and the certificate must both notice."""

from functools import cached_property

import pytest
import sympy
from sympy import Add, Symbol, exp, log, sin

from maxent_sym.deriving.derivation import Derivation
from maxent_sym.deriving.written.algebra import verdict_on
from maxent_sym.deriving.written.notation import Notation
from maxent_sym.deriving.written.working import Working
from maxent_sym.problem.bundled import example


class OneMultiplier(Notation):
    @cached_property
    def mu(self):
        return (Symbol("mu", real=True),) * len(self.rows)


class FlippedSign(Working):
    @cached_property
    def lagrangian(self):
        return super().lagrangian.xreplace({k: -k for k in self.notation.lam})


class UnweightedGradient(Working):
    @cached_property
    def pulls(self):
        n = self.notation
        return {n.score[cell]: -p for cell, p in self.model.items()}


class UnweightedEntropy(Working):
    @cached_property
    def information(self):
        return Add(*(p * log(p) for p in self.notation.p.values()))


@pytest.mark.parametrize(
    ("working", "notation", "first"),
    [
        (Working, OneMultiplier, "normaliser"),
        (FlippedSign, Notation, "stationarity"),
        (UnweightedGradient, Notation, "gradient"),
        (UnweightedEntropy, Notation, "stationarity"),
    ],
)
@pytest.mark.parametrize("name", ["two-contexts", "chuxing"])
def test_a_broken_derivation_is_caught(working, notation, first, name):
    derivation = Derivation(working(notation(example(name))))
    false = [step.key for step in derivation.steps if step.verdict == "false"]
    assert false[0] == first
    assert "gradient" in false
    assert not derivation.holds
    solution = derivation.solve()
    assert solution.status == "not_converged"
    assert not solution.certificate.holds


def test_a_verdict_is_false_only_on_evidence():
    t = Symbol("t", positive=True)
    assert verdict_on([((t + 1) ** 2 / (t + 1), t + 1), (log(6 * t), log(t) + log(6))]) == "proved"
    assert verdict_on([(exp(t), exp(t) + t / 10**40)]) == "false"
    assert verdict_on([(sin(t) ** 2 + sin(t + sympy.pi / 2) ** 2, 1)]) == "unchecked"
