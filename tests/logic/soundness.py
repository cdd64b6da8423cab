"""Checks of the trusted core against plain evaluation. Each returns how many cases it compared."""

from contextlib import suppress
from itertools import islice, product
from math import prod

from flint import arb, ctx, fmpq

from maxent_sym.logic import arithmetic
from maxent_sym.logic.arithmetic import BITS, exact, sign
from maxent_sym.logic.budget import Budget, ExhaustedError, UndefinedError
from maxent_sym.logic.decide import unchecked_proof
from maxent_sym.logic.domain import conditions
from maxent_sym.logic.factoring import Factored, factored
from maxent_sym.logic.forms import (
    Bracket,
    Exponential,
    Leaf,
    Logarithm,
    Total,
    Variable,
    atoms_in,
    constant,
    free_in,
)
from maxent_sym.logic.latex import latex
from maxent_sym.logic.lemmas import Multiple, Square, Tangent, exceeds_its_terms
from maxent_sym.logic.normal import normal_form, rigid
from maxent_sym.logic.recipe import recipe_for
from maxent_sym.logic.refuter import Refuter
from maxent_sym.logic.relevance import connected
from maxent_sym.logic.sampling import sample
from maxent_sym.logic.terms import ALLOWED, Choice, Sort, Symbol
from maxent_sym.logic.theory import theory_of
from tests.logic.notation import D, N, fact, i, j, k, m

SKIPPED = (ExhaustedError, UndefinedError)


def instances(facts, random, count=4):
    for _ in range(count):
        sizes = ((D, random.choice([1, 2])), (N, random.choice([2, 2, 3])))
        if drawn := sample(recipe_for(facts), sizes, random.randrange(20))[0]:
            yield drawn.evaluator(Budget(100_000))


def value_of(polynomial, evaluator, at):
    """A normal form, read as `forms.py` says and with none of the prover's code."""
    return sum(
        (exact(c) * _product(m.powers, evaluator, at) for m, c in polynomial.items()), fmpq(0)
    )


def _product(powers, evaluator, at):
    return prod((_power(atom, k, evaluator, at) for atom, k in powers.items()), start=fmpq(1))


def _power(atom, k, evaluator, at):
    if isinstance(atom, Exponential):
        return arithmetic.exp(exact(k) * _product(atom.argument.powers, evaluator, at))
    assert k == int(k)
    return arithmetic.power(_atom(atom, evaluator, at), int(k))


def _atom(atom, evaluator, at):
    if isinstance(atom, Bracket):
        return value_of(atom.terms, evaluator, at)
    if isinstance(atom, Logarithm):
        size = abs(_atom(atom.argument, evaluator, at))
        return fmpq(0) if size == 0 else arithmetic.log(size)
    if isinstance(atom, Leaf):
        positions = tuple(_position(place, evaluator, at) for place in atom.points)
        match atom.head:
            case Symbol():
                return evaluator.entry(atom.head, positions)
            case Sort():
                return fmpq(evaluator.size(atom.head))
            case "delta":
                return fmpq(positions[0] == positions[1])
        return fmpq(positions[0] if atom.head == "position" else atom.head)
    places = _places(atom.variables, evaluator)
    values = [_product(atom.body.powers, evaluator, at | inner) for inner in places]
    return sum(values) if isinstance(atom, Total) else prod(values)


def _position(place, evaluator, at):
    if isinstance(place, Variable):
        return at[place]
    if isinstance(place.label, int):
        return place.label
    positions = tuple(_position(point, evaluator, at) for point in place.points)
    return evaluator.choice(Choice(place.label, place.sort), positions)


def _places(variables, evaluator):
    variables = sorted(variables)
    ranges = [range(1, evaluator.size(variable.sort) + 1) for variable in variables]
    return [dict(zip(variables, positions, strict=True)) for positions in product(*ranges)]


def _may_be(value, signs):
    return sign(value) is None or sign(value) in signs


def check_normal_form(term, facts, random):
    """Within its conditions, a term has the value of its normal form and one of its signs."""
    compared, fixed = 0, rigid(term)
    try:
        algebra = theory_of(facts).algebra(Budget(5000))
        for condition in conditions(term):
            value = normal_form(condition.difference, algebra, fixed)
            algebra.signs.learn(value, ALLOWED[condition.sign], frozenset())
        form = normal_form(term, algebra, fixed)
        signs, factors = algebra.signs.of(form), factored(form)
    except SKIPPED:
        return 0
    with ctx.workprec(BITS), suppress(ExhaustedError):
        for evaluator in instances(facts, random):
            at = {index: random.randint(1, evaluator.size(index.sort)) for index in fixed}
            if not all(evaluator.holds(condition, at) for condition in conditions(term)):
                continue
            with suppress(UndefinedError):
                expected, places = evaluator.value(term, at), {fixed[n]: at[n] for n in fixed}
                found = value_of(form, evaluator, places)
                again = exact(factors.coefficient) * _product(factors.powers, evaluator, places)
                assert arb(found).overlaps(arb(expected)), (latex(term), facts)
                assert arb(again).overlaps(arb(expected)), (latex(term), facts)
                assert _may_be(expected, signs), (latex(term), facts)
                compared += 1
    return compared


def check_conditions(term, random):
    """A term that has no value breaks one of its conditions."""
    compared = 0
    with ctx.workprec(BITS), suppress(ExhaustedError):
        for evaluator in instances((), random):
            at = {index: random.randint(1, evaluator.size(index.sort)) for index in rigid(term)}
            try:
                evaluator.value(term, at)
            except UndefinedError:
                compared += 1
                assert not all(_surely(c, evaluator, at) for c in conditions(term)), latex(term)
    return compared


def _surely(condition, evaluator, at):
    """A ball around zero decides nothing: the evaluator gives up there, rightly or not."""
    term = condition.difference
    places = evaluator.assignments([index for index in term.free if index not in at])
    signs = (sign(evaluator.value(term, at | place)) for place in places)
    return evaluator.holds(condition, at) and None not in signs


def check_theory(facts, random):
    """Whatever is drawn from the facts holds on their instances, also on those found blindly."""
    compared = 0
    with ctx.workprec(BITS), suppress(*SKIPPED):
        theory = theory_of(facts)
        domain = [c for given in facts for c in conditions(given.relation.difference)]
        for trial in (9, 19, 29, 39, 49, 59, 69, 79, 89, random.randrange(9)):
            drawn = sample(recipe_for(facts), ((D, 1), (N, 2)), trial)[0]
            evaluator = drawn and drawn.evaluator(Budget(100_000))
            if drawn and all(map(evaluator.holds, domain)):
                compared += 1
                _compare_theory(theory, evaluator, [latex(given.relation) for given in facts])
    return compared


def _compare_theory(theory, evaluator, facts):
    for rewrite in theory.rewrites:
        for at in _places(rewrite.pattern.free, evaluator):
            try:
                gap = _atom(rewrite.pattern, evaluator, at) - value_of(rewrite.value, evaluator, at)
            except UndefinedError:
                raise AssertionError(facts) from None
            assert arb(gap).contains(0), facts
    for known in theory.known:
        for at in _places(known.pattern.free, evaluator):
            assert _may_be(_power(known.pattern, 1, evaluator, at), known.signs), facts
    for premise in theory.premises:
        for at in _places(free_in(premise.value), evaluator):
            assert _may_be(value_of(premise.value, evaluator, at), premise.signs), facts


def random_facts(generator):
    return tuple(
        fact(generator.term(generator.pick([1, 1, 2])), generator.pick("====≥>"), generator.term(0))
        for _ in range(generator.pick([1, 1, 2]))
    )


def check_lemmas(generator, facts):
    """A lemma with random parts is either refused, or has the sign that it says."""
    compared, pick = 0, generator.pick
    scope = {index: Variable(index.sort, f"v{n}") for n, index in enumerate((i, j, k, m))}
    with ctx.workprec(BITS), suppress(*SKIPPED):
        theory = theory_of(facts)
        algebra = theory.algebra(Budget(5000))
        u, v, w = (normal_form(generator.leaf(), algebra, scope) for _ in range(3))
        u, v, w = (factored(form or constant(1)) for form in (u, v, w))
        over, one = pick([[], [scope[i]], [scope[i], scope[j]]]), Factored()
        lemmas = [
            Tangent(over, pick([u, u * v, one]), pick([v, w / u, v / w])),
            Square(over, pick([u, u / v, one]), algebra.expanded(pick([w, w / v]))),
            *(Multiple(over, pick([u, u / v]), premise, {}) for premise in theory.premises),
        ]
        bounds = list(filter(None, (lemma.bound(algebra) for lemma in lemmas)))
        total = algebra.sum([scope[i]], algebra.expanded(u * v))
        for atom in [atom for atom in atoms_in(total) if isinstance(atom, Total)]:
            if premise := exceeds_its_terms(atom, algebra):
                bounds.append((premise.value, premise.signs))
        for evaluator, (value, signs) in product(instances(facts, generator.random), bounds):
            for at in islice(_places(free_in(value), evaluator), 6):
                try:
                    found = value_of(value, evaluator, at)
                except UndefinedError:
                    raise AssertionError(value) from None
                assert _may_be(found, signs), value
                compared += 1
    return compared


def check_claim(relation, facts):
    """Whether the claim was proved. If so, it fails on no instance of what the proof lists."""
    proof = None
    with suppress(ExhaustedError):
        proof = unchecked_proof(relation, connected(relation, facts))
    if proof is None:
        return False
    refuter = Refuter(relation, connected(relation, proof.facts))
    if failure := refuter.failure(refuter.quick()) or refuter.failure(refuter.thorough()[:60]):
        drawn, at = failure
        with ctx.workprec(BITS):
            evaluator = drawn.evaluator(Budget(100_000))
            assert not all(evaluator.holds(c, at) for c in proof.conditions), latex(relation)
        return "outside its conditions"
    return True
