"""The numbers that a worked example reports, against the solution of its stated problem."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from maxent_sym.checking.link import Link
from maxent_sym.checking.mistakes import wrong_number
from maxent_sym.checking.verdicts.numbers import half_unit, lone_number
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.problem.problem import Problem
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.script.phrases import Cue
from maxent_sym.solving.names import Status
from maxent_sym.solving.solution import Solution
from maxent_sym.solving.solve import solve
from maxent_sym.words import Words

_AGREES = Words("agrees with the solution of the problem", "与该问题的解一致")
_SOLUTION = Words("the problem's certified solution", "该问题经过验证的解")
_CONVENTION = Words(
    "the problem's multiplier is {value}; the document may define its own differently",
    "该问题的乘子为 {value}；文中的乘子可能采用了别的定义",
)
_MULTIPLIERS = re.compile(r"(\\hat\{)?(\\lambda|w|\\theta|\\beta)\}?(\^\{\*\})?")
_ACCURACY = 1e-9  # far above the solver's error, and far below any printed digit


@dataclass(frozen=True)
class WorkedExample:
    problem: Problem

    @cached_property
    def solution(self) -> Solution:
        return solve(self.problem)

    def review(self, link: Link, step: Step) -> Step:
        """The verdict on a link `quantity = number`, which the document alone could not give."""
        name, reported = link.chain.head, lone_number(link.right)
        open_ = step.verdict in (Verdict.GIVEN, Verdict.UNCHECKED, Verdict.TESTED)
        stated = link.cue not in (Cue.IF, Cue.TAKES, Cue.UPDATES) and link.sign in "=≈"
        if not (open_ and stated and reported and isinstance(name, s.Name)):
            return step
        values = list(self.values(name))
        if not values:
            return step
        number, is_exact = float(reported[0]), reported[1].text.isdigit() and link.sign == "="
        slack = 0 if is_exact else float(half_unit(reported[1]))
        if any(abs(value - number) <= slack + _ACCURACY for value in values):
            return replace(step, verdict=Verdict.PROVED, message=_AGREES, assumes=(_SOLUTION,))
        if _MULTIPLIERS.fullmatch(name.base):
            message = _CONVENTION.fill(value=f"{values[0]:.6g}")
            return replace(step, verdict=Verdict.UNCHECKED, message=message)
        step, text = replace(step, assumes=(_SOLUTION,)), link.chain.statement.sides[0].text
        return wrong_number.reported(step, text, values[0], number, digits=4)

    def values(self, name: s.Name) -> Iterator[float]:
        """What the name may stand for in the solution, the usual meaning first."""
        solution = self.solution
        if solution.status not in (Status.OPTIMAL, Status.BOUNDARY) or not solution.certificate:
            return
        if name.base in ("p", "P", "p^{*}", "P^{*}"):
            yield from self.probability(name)
        elif name.base in ("H", "S") and not re.search(r"tilde|hat|q|u|X", name.text):
            yield from (solution.certificate.entropy / unit for unit in (1, math.log(2)))
        elif name.base == r"\Psi" and not any(isinstance(arg, s.Numeral) for arg in name.args):
            yield solution.certificate.dual
        elif _MULTIPLIERS.fullmatch(name.base) and solution.status == Status.OPTIMAL:
            multipliers = list(solution.multipliers.values())
            texts = [str(at + 1) for at in range(len(multipliers))]
            wanted = name.sub[0].text if name.sub else "1" * (len(multipliers) == 1)
            if wanted in texts:  # half the books write exp(-λf)
                yield from (sign * multipliers[texts.index(wanted)] for sign in (1, -1))

    def probability(self, name: s.Name) -> Iterator[float]:
        """`p_3`, `P(y_3)`, `P(\\text{dans})`, `P(yes|sun)`."""
        problem, probabilities = self.problem, self.solution.probabilities
        labels = name.args or name.sub
        if probabilities is None or len(labels) != 1 + problem.is_conditional:
            return
        outcomes = [problem.outcomes.label(at) for at in range(len(problem.outcomes))]
        contexts = [problem.contexts.label(at) for at in range(len(problem.contexts))]
        y = _position(labels[0], outcomes)
        x = _position(labels[1], contexts) if problem.is_conditional else 0
        if x is not None and y is not None:
            yield float(probabilities[x][y])


def _position(node: s.Node, labels: list[str]) -> int | None:
    """By its label if it has one of them, or else by its number from 1."""
    node = node.right if isinstance(node, s.Comparison) else node
    word = re.sub(r"\\mathrm\{|[{}\s]", "", node.text)
    squeezed = [label.replace(" ", "") for label in labels]
    if word in squeezed:
        return squeezed.index(word)
    numbered = re.fullmatch(r"(?:[xy]_)?(\d{1,6})", word)
    return int(numbered[1]) - 1 if numbered and 1 <= int(numbered[1]) <= len(labels) else None
