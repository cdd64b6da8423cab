"""The outcomes of links that are not judged as claims, and the scope that each link leaves."""

from dataclasses import dataclass

from maxent_sym.checking.verdicts.claims import Outcome
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.scope.scope import Scope
from maxent_sym.words import Words

ASSUMED = Words("a stated condition", "文中给出的条件")
UPDATE = Words("a step of an algorithm", "算法中的一步")
_DEFINES = Words("defines ${name}$", "定义 ${name}$")


@dataclass(frozen=True)
class Judged:
    outcome: Outcome
    scope: Scope  # after it


def given(why: Words) -> Outcome:
    return Outcome(Step(verdict=Verdict.GIVEN, message=why))


def defines(name: s.Name) -> Outcome:
    return given(_DEFINES.fill(name=name.text))
