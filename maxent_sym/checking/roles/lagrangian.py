"""Recognising a Lagrangian: its variable, its multipliers and what each enforces."""

import re
from collections.abc import Iterator
from contextlib import suppress

from maxent_sym.checking.context.claims import Claim
from maxent_sym.checking.context.matter import Matter
from maxent_sym.checking.context.premises import Premise, Standing, cited
from maxent_sym.checking.context.state import Context, Lagrangian, Slope, is_unweighted
from maxent_sym.logic.decide import screen
from maxent_sym.logic.latex import latex
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import (
    Add,
    Derivative,
    Entry,
    Index,
    Log,
    Mul,
    Named,
    Relation,
    Sum,
    Symbol,
    Term,
    as_term,
)
from maxent_sym.reading.meaning.glossary import root_of
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.survey.alphabet import is_accented

ZERO = as_term(0)
_NAMED = re.compile(r"(?i)lagrang|multiplier|拉格朗日|拉氏|乘子|乘数")


def hold_targets(matter: Matter) -> None:
    """In β(Σ p E − U), a U defined as that very sum is a constant that the sum must meet."""
    context = matter.context
    for node in matter.right.walk() if matter.right else ():
        pair = node.body if isinstance(node, s.Bracketed) else None
        if not (isinstance(pair, s.Terms) and len(pair.terms) == 2):
            continue
        target, total = sorted((term.body for term in pair.terms), key=lambda n: len(n.tokens))
        if not (isinstance(total, s.Iterated) and isinstance(target, s.Name)):
            continue
        claim = Claim(total.text, "=", target.text)
        with suppress(s.Unreadable):
            relation = context.reader.read(claim).relation
            if relation.right.symbols == relation.left.symbols and screen(relation):
                context.glossary.hold_constant(context.vocabulary.alphabet.use(target))
                relation = context.reader.read(claim).relation
                context.assume(claim, relation, matter.line, Standing.STATED)


def free_the_variable(matter: Matter) -> None:
    """A text may state the model first and derive it after: in a Lagrangian, P is any P again."""
    context, node = matter.context, matter.right
    if not (node and isinstance(node, s.Terms) and _is_announced(matter)):
        return
    names = list(node.names())
    if any(root_of(name.base) in context.lagrangians for name in names):
        return
    bodies = (each.body for each in node.walk() if isinstance(each, s.Iterated))
    for name in (body for body in bodies if isinstance(body, s.Name)):  # the Σ P of "Σ P = 1"
        use = context.vocabulary.alphabet.use(name)
        if context.vocabulary.alphabet.is_probability(use.base) and not use.parameters:
            rows = context.glossary.definitions.get(use.base, [])
            for head in [each.head for each in rows if each.head.family == use.family]:
                context.glossary.withdraw(head)
            context.glossary.variables.add(use.family)


def _is_announced(matter: Matter) -> bool:
    return bool(_NAMED.search(matter.statement.lead + matter.statement.after[:80]))


def recognise(matter: Matter, head: s.Name, value: Term) -> None:
    """If the name just defined is a Lagrangian, its stationary point is now being sought."""
    context = matter.context
    context.lagrangians.pop(root_of(head.base), None)
    if matter.right and any(root_of(n.base) in context.lagrangians for n in matter.right.names()):
        return  # a dual function, or another value of the Lagrangian that we have
    logged = {
        x for part in subterms(value) if isinstance(part, Log) for x in _direct(part.argument)
    }
    candidates = {x for x in logged if _is_weight(x, value, context)}
    terms = list(_multiplier_terms(value, candidates, context))
    spoken = _is_announced(matter)
    enforced = {m: residual for m, residual in terms if spoken or _is_constraint(residual, context)}
    variables = {x for x in candidates if any(x in r.symbols for r in enforced.values())}
    if not variables:
        return
    context.lagrangians = {
        root_of(head.base): Lagrangian(
            head.base,
            frozenset(variables),
            {multiplier: residual.symbols for multiplier, residual in enforced.items()},
            frozenset(
                m
                for m, residual in enforced.items()
                if residual.symbols <= variables and is_unweighted(residual)
            ),
        )
    }
    context.premises = [p for p in context.premises if not _is_of_an_earlier_problem(p, context)]
    context.glossary.forget_restatements()
    context.solved_in = context.section + 1
    context.slopes = [_stationary(matter, head, value, x) for x in sorted(variables, key=repr)]
    for multiplier, residual in enforced.items():
        if not isinstance(residual, Sum | Named) and not _is_settled(residual, context):
            relation = Relation(residual, "=", ZERO)
            fact = cited(relation, latex(relation), matter.line)
            context.hold(Premise(fact, Standing.STATED, multiplier.template))


def _is_of_an_earlier_problem(premise: Premise, context: Context) -> bool:
    """A new Lagrangian states its own constraints, and has a solution of its own."""
    constrains = premise.is_equation and any(map(context.is_model, premise.symbols))
    stale = constrains and len(premise.symbols) > 1 and premise.section < context.solved_in
    return premise.standing == Standing.DERIVED or stale


def _direct(term: Term) -> Iterator[Symbol]:
    """The entries that a logarithm is taken of, alone or in a ratio."""
    if not any(isinstance(part, Sum | Add) for part in subterms(term)):
        yield from term.symbols


def _is_weight(symbol: Symbol, value: Term, context: Context) -> bool:
    """In Σ p log(p/q) the variable is p, which also stands outside the log."""
    products = (part.factors for part in subterms(value) if isinstance(part, Mul))
    outside = any(isinstance(f, Entry) and f.symbol == symbol for fs in products for f in fs)
    use = context.use_of(symbol)
    return outside and use is not None and not is_accented(use.base)


def _multiplier_terms(
    value: Term, variables: set[Symbol], context: Context
) -> Iterator[tuple[Symbol, Term]]:
    """Each product of something free of the variable and something linear in it."""
    for part in subterms(value):
        if isinstance(part, Mul) and len(part.factors) > 1:
            *front, residual = part.factors
            symbols = Mul(tuple(front)).symbols
            multipliers = {symbol for symbol in symbols if not context.is_distribution(symbol)}
            linear = not any(isinstance(x, Log) for x in subterms(residual))
            if linear and residual.symbols & variables and not isinstance(residual, Entry):
                if len(multipliers) == 1 and not symbols & variables:
                    yield next(iter(multipliers)), residual


def _facts(residual: Term, context: Context) -> list[Premise]:
    premises = context.in_force(Relation(residual, "=", ZERO), solving=False)
    return [premise for premise in premises if premise.standing == Standing.STATED]


def _is_constraint(residual: Term, context: Context) -> bool:
    return screen(Relation(residual, "=", ZERO), [p.fact for p in _facts(residual, context)])


def _is_settled(residual: Term, context: Context) -> bool:
    """Whether the document already holds it at zero, or on one side of zero."""
    bounds = (p for p in context.premises if not p.is_equation and p.symbols >= residual.symbols)
    return any(len(p.symbols) > 1 for p in bounds) or _is_constraint(residual, context)


def _stationary(matter: Matter, head: s.Name, value: Term, variable: Symbol) -> Slope:
    use = matter.context.use_of(variable)
    letters = [spot.letter or "i" for spot in use.spots] if use else []
    entry = variable(
        *(Index(letter, sort) for letter, sort in zip(letters, variable.sorts, strict=True))
    )
    relation = Relation(Derivative(value, entry), "=", ZERO)
    text = rf"\partial {head.base} / \partial {latex(entry)} = 0"
    fact = cited(relation, text, matter.line, variable)
    return Slope(root_of(head.base), fact, armed=True)
