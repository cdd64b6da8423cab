"""Links with a max or a min: stated problems, and objectives with the same optimiser."""

from dataclasses import replace

from maxent_sym.checking import definitions
from maxent_sym.checking.claims import Claim
from maxent_sym.checking.matter import Matter
from maxent_sym.checking.roles import given
from maxent_sym.checking.trial import Trial, proof_of
from maxent_sym.checking.verdicts import proved
from maxent_sym.logic.step import Step
from maxent_sym.logic.terms import Entry, Named
from maxent_sym.reading import syntax as s
from maxent_sym.reading.alphabet import Use
from maxent_sym.words import Words

_PROBLEM = Words("states a problem or names its solution", "陈述一个优化问题，或给它的解命名")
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
            return definitions.define(inner, head, right)
    if meant and value and (other or not matter.is_first or _is_formula(inner.right)):
        return _same_optimiser(inner, flipped=bool(other) and one[-3:] != other[-3:], equal=one == other == one[-3:] or not other) or given(_PROBLEM)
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


def _same_optimiser(matter: Matter, *, flipped: bool, equal: bool) -> Step | None:
    """Equal objectives; or opposite ones, or ones apart by a positive factor, under arg or a flip."""
    claim, context = matter.claim, matter.context
    sign = "-" if flipped else ""
    scales = [""]
    if not equal:
        terms = [context.reader.term(side) for side in (claim.left, claim.right)]
        scalars = {x.template for term in terms for x in term.symbols if not x.sorts}
        positive = sorted(scalars & {r"\beta", r"\tau", r"\alpha", "T", "N"})
        scales += [form % name for name in positive for form in ("%s", r"\frac{1}{%s}")]
    for scale in scales:
        right = rf"{sign}{scale}\left({claim.right}\right)" if sign or scale else claim.right
        trial = Trial(matter, replace(claim, sign="=", right=right))
        if success := next(filter(None, map(proof_of, trial.attempts())), None):
            step = proved(trial, success)
            return step if equal else replace(step, message=_SAME)
    return None
