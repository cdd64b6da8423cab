"""Links with a max or a min: stated problems, and objectives with the same optimiser."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from maxent_sym.checking.context.claims import Claim
from maxent_sym.checking.context.matter import Matter
from maxent_sym.checking.context.premises import Premise
from maxent_sym.checking.context.trial import Trial
from maxent_sym.checking.roles import definitions
from maxent_sym.checking.verdicts.rulings import given, proved
from maxent_sym.logic.decide import prove
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.logic.substitution import Rule, reindex, substitute, subterms
from maxent_sym.logic.terms import (
    Entry,
    Fact,
    Index,
    Log,
    Named,
    Relation,
    Size,
    Sum,
    Symbol,
    Term,
    as_term,
)
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.survey.alphabet import Use
from maxent_sym.words import Words

_PROBLEM = Words("states a problem or names its solution", "陈述一个优化问题，或给它的解命名")
MAX_SCALES = 8

_NOT_SHOWN = Words(
    "could not show that both sides have the same optimiser", "未能证明两边的最优解相同"
)
_SAME = Words("both sides have the same optimiser", "两边的最优解相同")


def has_optimum(matter: Matter) -> bool:
    """Whether a side is a max or a min, perhaps with a sign before it."""
    sides = [s.bare(side) for side in (matter.left, matter.right) if side]
    sides += [side.terms[0].body for side in sides if isinstance(side, s.Terms)]
    return any(isinstance(side, s.Optimum) for side in sides)


def _body(text: str, node: s.Node | None) -> tuple[str, str]:
    """The operator, if the side opens with one, and the objective's text."""
    if isinstance(node, s.Optimum):
        return node.operator, text[node.body.start : node.body.end]
    return "", text


def judge_optimum(matter: Matter) -> Step:
    context, claim = matter.context, matter.claim
    (one, left), (other, right) = _body(claim.left, matter.left), _body(claim.right, matter.right)
    inner = replace(matter, claim=Claim(left, claim.sign, right))
    if (one and has_optimum(inner)) or claim.sign not in "=≔≡":
        return given(_PROBLEM)
    head, meant = definitions.head_of(context, inner.left), context.reader.try_term(left)
    if not one:
        if head and matter.is_first and isinstance(meant, Entry):
            _name_optimum(matter, head)
        return given(_PROBLEM)
    value = context.reader.try_term(right)
    if head and value and matter.is_first and not isinstance(meant, Named) and other in ("", one):
        over = {name.base for node in getattr(matter.left, "over", ()) for name in node.names()}
        spelt = {name.base for name in inner.right.names()} if inner.right else set()
        if spelt & (over | {item.node.text for item in head.args}) and _is_formula(inner.right):
            return definitions.define(inner, head)
    if other and meant and value:
        return _same_optimiser(inner, _variables(matter), flipped=one[-3:] != other[-3:])
    if (
        meant
        and value
        and _is_formula(inner.right)
        and (success := Trial(inner, inner.claim).proved())
    ):
        return proved(Trial(inner, inner.claim), success)
    return given(_PROBLEM)


def _name_optimum(matter: Matter, head: Use) -> None:
    """`Ψ(λ) = min L = L(P_λ, λ)`: the name takes the first value that is spelt out, if any."""
    context, statement = matter.context, matter.statement
    for link, side in zip(statement.links[1:], statement.sides[2:], strict=True):
        value = context.reader.try_term(side.text)
        if link.sign == "=" and value and not isinstance(value, Entry):
            definitions.install(context, head, side.text, matter.line)
            return
    context.clouded.add(head.family)


def _is_formula(node: s.Node | None) -> bool:
    return node is not None and not isinstance(s.bare(node), s.Name)


def _variables(matter: Matter) -> set[str]:
    optima = (node for node in (matter.left, matter.right) if isinstance(node, s.Optimum))
    over = (
        node.left if isinstance(node, s.Comparison) else node for o in optima for node in o.over
    )
    meaning = matter.context.reader.meaning()
    return {meaning.family(node) for node in over}


def _same_optimiser(matter: Matter, variables: set[str], *, flipped: bool) -> Step:
    """The objectives differ by a positive factor and a constant, perhaps after a log of one."""
    trial = Trial(matter, replace(matter.claim, sign="="))
    for attempt in islice(trial.attempts(), 2):
        left, right = attempt.read.relation.left, attempt.read.relation.right
        right = -right if flipped else right
        copy = _Copy.of(matter, left - right, variables)
        premises = (*attempt.premises, *copy.premises(attempt.premises))
        for a, b in ((left, right), (Log(left), right), (left, Log(right))):
            for scale in _scales(left - right, copy, attempt.explicit):
                gap = a - scale * b
                read = replace(
                    attempt.read,
                    relation=Relation(gap, "=", copy.term(gap) if copy else as_term(0)),
                )
                if success := trial.proof_of(
                    replace(attempt, read=read, premises=premises), thorough=False
                ):
                    return Step(verdict=Verdict.PROVED, message=_SAME, assumes=success.assumes)
    return Step(verdict=Verdict.UNCHECKED, message=_NOT_SHOWN)


def _scales(term: Term, copy: "_Copy", facts: Sequence[Fact]) -> Iterator[Term]:
    yield as_term(1)
    constants = (x for x in subterms(term) if isinstance(x, Entry | Named | Size) and not x.free)
    sizes = (Size(x.index.sort) for x in subterms(term) if isinstance(x, Sum))
    for scale in islice(dict.fromkeys([*constants, *sizes, as_term(2)]), MAX_SCALES):
        if copy.term(scale) == scale and prove(Relation(scale, ">", as_term(0)), facts):
            yield from (scale, 1 / scale)


@dataclass(frozen=True)
class _Copy:
    """The variable of an optimisation at a second value: a constant is the same at both."""

    rules: dict[Symbol, Rule]
    indices: dict[Index, Index]

    @classmethod
    def of(cls, matter: Matter, term: Term, variables: set[str]) -> "_Copy":
        rules = {}
        for symbol in term.symbols:
            use = matter.context.use_of(symbol)
            if use and not variables.isdisjoint(
                {use.family, *(item.node.text for item in use.parameters)}
            ):
                indices = tuple(Index("k", sort) for sort in symbol.sorts)
                rules[symbol] = Rule(
                    indices, Symbol(f"{{{symbol.template}}}'", symbol.sorts)(*indices)
                )
        return cls(
            rules, {x: Index(x.name + "'", x.sort) for x in term.free if x.name in variables}
        )

    def __bool__(self) -> bool:
        return bool(self.rules or self.indices)

    def term(self, term: Term) -> Term:
        return reindex(substitute(term, self.rules), self.indices)

    def premises(self, premises: Sequence[Premise]) -> list[Premise]:
        return [p.after(self.rules) for p in premises if not p.symbols.isdisjoint(self.rules)]
