"""Optimisation problems: a Lagrangian, its constraints, and derivatives that are set to zero."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from maxent_sym.checking.link import Chain, Link, parsed
from maxent_sym.checking.roles.binding import definitions_of, end_problem
from maxent_sym.logic.substitution import subterms
from maxent_sym.logic.terms import Index, Log
from maxent_sym.reading.elaboration.relations import read_term
from maxent_sym.reading.elaboration.site import ANY, Bound, Unknown
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.scope import defaults
from maxent_sym.reading.scope.letters import root, value_of
from maxent_sym.reading.scope.scope import (
    Definition,
    Kind,
    Names,
    Premise,
    Scope,
    Standing,
    family,
    letters_in,
)
from maxent_sym.reading.script import phrases
from maxent_sym.reading.script.phrases import Cue

ZERO = parsed("0", Names())


def penalties(body: s.Node) -> Iterator[tuple[s.Name, s.Node]]:
    """Each term that is a multiplier times a bracket or a sum, perhaps summed over the multipliers."""
    body = s.bare(body)
    for term in [each.body for each in body.terms] if isinstance(body, s.Terms) else ():
        while isinstance(term := s.bare(term), s.Iterated):
            term = term.body
        if isinstance(term, s.Factors):
            first = (
                term.factors[0].body
                if isinstance(term.factors[0], s.Transposed)
                else term.factors[0]
            )
            last = s.bare(term.factors[-1])
            if isinstance(first, s.Name) and isinstance(last, s.Terms | s.Iterated):
                yield first, last


def is_lagrangian(link: Link, body: s.Node, names: Names) -> bool:
    """It is called one, or has a multiplier on a sum minus its target."""
    found = [pair for pair in penalties(body) if not names.is_law(pair[0])]
    if phrases.LAGRANGIAN.search(link.chain.statement.setting.lead + link.chain.sentence):
        return bool(found)
    sums = [inner for _, inner in found if isinstance(inner, s.Terms) and len(inner.terms) == 2]
    return any(
        isinstance(term.body, s.Iterated)
        and any(isinstance(t.body, s.Numeral) for t in inner.terms)
        for inner in sums
        for term in inner.terms
    )


def open_problem(scope: Scope, definition: Definition) -> tuple[Scope, Definition]:
    """A new Lagrangian frees its variable, and brings its constraints and its stationarity."""
    pairs = [pair for pair in penalties(definition.body) if not scope.names.is_law(pair[0])]
    multipliers = frozenset(family(name.base) for name, _ in pairs)
    letter = _variable_letter(definition, pairs, scope.names)
    scope = end_problem(scope)
    freed = {letter, *multipliers}
    kept = [
        d
        for d in scope.names.definitions
        if not _is_variable(d, freed, scope.names) and not _is_target(d, pairs, letter, scope.names)
    ]
    targets = [d for d in scope.names.definitions if _is_target(d, pairs, letter, scope.names)]
    scope = scope.with_names(definitions=tuple(kept)).without(
        lambda p: p.kind is Kind.VALUE and not freed.isdisjoint(p.mentions)
    )
    name = family(definition.head.base)
    own = [replace(p, objective=name) if p.kind is Kind.CONSTRAINT else p for p in scope.premises]

    def premise(left: s.Node, right: s.Node, kind: Kind, standing: Standing) -> Premise:
        return Premise(
            left,
            "=",
            right,
            f"{left.text} = {right.text}",
            kind,
            standing,
            scope.section,
            objective=name,
        )

    own += [premise(each.head, each.body, Kind.CONSTRAINT, Standing.STATED) for each in targets]
    has_bounds = any(p.sign != "=" and not multipliers.isdisjoint(p.mentions) for p in own)
    has_bounds |= any(
        p.sign != "=" and any(isinstance(n, s.Iterated) for n in p.left.walk()) for p in own
    )
    for _, inner in () if has_bounds else pairs:
        if isinstance(inner, s.Terms) and letter in scope.names.reach(letters_in(inner)):
            own.append(premise(inner, ZERO, Kind.CONSTRAINT, Standing.STATED))
    if letter and (variable := _variable(definition, letter, scope.names)):
        slope = parsed(
            rf"\frac{{\partial {definition.head.text}}}{{\partial {variable.text}}}", scope.names
        )
        slope = s.Differentiated(slope.tokens, definition.head, (variable,))
        own += (
            []
            if _is_unknown(slope, scope.with_names(definitions=(*kept, definition)).names)
            else [
                replace(
                    premise(slope, ZERO, Kind.STATIONARITY, Standing.USUAL),
                    variables=frozenset({letter}),
                )
            ]
        )
    variables = frozenset(filter(None, freed))
    return replace(scope, premises=tuple(own), unknowns=variables), replace(
        definition, variables=variables
    )


def _is_variable(definition: Definition, letters: set[str], names: Names) -> bool:
    head = definition.head
    return family(head.base) in letters and all(
        names.letters.is_index(n.text) or n.text.isdigit() for n in head.sub
    )


def _is_target(
    definition: Definition, pairs: list[tuple[s.Name, s.Node]], letter: str, names: Names
) -> bool:
    """`U` was defined as the very sum that it is subtracted from, and is meant as a constant."""
    for _, inner in pairs:
        terms = [term.body for term in inner.terms] if isinstance(inner, s.Terms) else []
        moving = [term for term in terms if letter in names.reach(letters_in(term))]
        plain = [
            term
            for term in moving
            if isinstance(term, s.Name) and definition in definitions_of(term, names)
        ]
        if (
            len(moving) == len(terms) == 2
            and plain
            and any(isinstance(term, s.Iterated) for term in moving)
        ):
            return True
    return False


def _variable_letter(
    definition: Definition, pairs: list[tuple[s.Name, s.Node]], names: Names
) -> str:
    """The array that the constraints are about."""
    counts = Counter(
        letter
        for _, inner in pairs
        for letter in sorted(
            {family(n.base) for n in inner.names() if n.sub or n.args}
            | (names.reach(letters_in(inner)) & {"p"})
        )
        if not letter.startswith(defaults.EMPIRICAL_ACCENTS)
    )
    objective = (
        definition.body.terms[0] if isinstance(definition.body, s.Terms) else definition.body
    )
    inside = names.reach(letters_in(objective))
    listed = letters_in(*definition.head.args[:1])
    return max(counts, key=lambda x: (x in listed, x in inside, counts[x], x == "p"), default="")


def _variable(definition: Definition, letter: str, names: Names) -> s.Name | None:
    """Any one entry of that array."""
    term = read_term(definition.body, names)
    logs = [part for part in subterms(term) if isinstance(part, Log)] if term else []
    symbols = (
        sorted(term.symbols, key=lambda x: (not any(x in log.symbols for log in logs), x.template))
        if term
        else []
    )
    for name in (symbol.name for symbol in symbols if isinstance(symbol, Unknown) and symbol.sorts):
        if name and family(name.base) == letter and not any(isinstance(n, Bound) for n in name.sub):

            def general(node: s.Node) -> s.Node:
                value = value_of(node)
                is_fixed = isinstance(value, s.Numeral) or (
                    isinstance(value, s.Name) and any(isinstance(n, s.Numeral) for n in value.sub)
                )
                return _Any(node.tokens, Index("i", ANY)) if is_fixed else node

            return replace(
                name, sub=tuple(map(general, name.sub)), args=tuple(map(general, name.args))
            )
    return None


_Any = Bound


def derivative_in(chain: Chain) -> tuple[s.Node, str, frozenset[str]] | None:
    """The derivative that the chain works out, the name of its objective, and its variable."""
    head = next((node for node in map(s.bare, chain.nodes) if node.text != "0"), None)
    if isinstance(head, s.Differentiated) and len(head.by) <= 1:
        body = s.bare(head.body)
        by = head.by or (body.args if isinstance(body, s.Name) else ())
        name = family(body.base) if isinstance(body, s.Name) else body.text
        return (
            head,
            name,
            frozenset(family(n.base) for n in map(s.bare, by) if isinstance(n, s.Name)),
        )
    if isinstance(head, s.Name) and head.primes == 1 and len(head.args) == 1:
        return head, family(head.base), frozenset(family(root(x)) for x in letters_in(head.args[0]))
    return None


def is_objective(head: s.Node, names: Names) -> bool:
    """Only one number can be optimised: what carries an index, as `p_i` does, cannot."""
    body = s.bare(head.body) if isinstance(head, s.Differentiated) else head
    if isinstance(body, s.Name):
        return not (
            names.is_law(body) or any(names.letters.is_index(node.text) for node in body.sub)
        )
    term = read_term(body, names)
    return term is None or not term.free


def sets_to_zero(link: Link, scope: Scope) -> bool:
    """Whether `… = 0` is the equation of an optimum, and no claim that a derivative vanishes."""
    found, chain = derivative_in(link.chain), link.chain
    if found is None or link.sign not in "=≔" or "0" not in (link.left.text, link.right.text):
        return False
    if link.left.text == "0" and not link.is_first:
        return False
    if link.cue in (Cue.SETS, Cue.ASSUMES, Cue.IF) or link.sign == "≔":
        return True
    setting = chain.statement.setting
    around = setting.lead + chain.sentence + " " + setting.following * (len(chain.nodes) > 2)
    is_problem = any(d.variables for d in scope.names.by_family.get(found[1], ()))
    is_said = phrases.SET_TO_ZERO.search(around) or phrases.AT_OPTIMUM.search(around)
    return is_objective(found[0], scope.names) and bool(is_problem or is_said)


def set_to_zero(scope: Scope, slope: Premise) -> Scope:
    """`slope` says that a derivative equals the form that the author worked it out to."""
    name, by = slope.objective, slope.variables
    if any(
        p.kind is Kind.STATIONARITY and p.objective != name and not by.isdisjoint(p.variables)
        for p in scope.premises
    ):
        scope = scope.without(
            lambda p: (
                p.kind in (Kind.STATIONARITY, Kind.RESULT)
                and (p.standing is not Standing.USUAL or p.kind is Kind.STATIONARITY)
            )
        )

    def zero(side: s.Node, standing: Standing) -> Premise:
        text = f"{side.text} = 0"
        return replace(
            slope, left=side, right=ZERO, text=text, kind=Kind.STATIONARITY, standing=standing
        )

    is_right = slope.standing is Standing.STATED
    own = [zero(slope.right, slope.standing)] if slope.right.text != "0" else []
    if not own or not (is_right or _is_unknown(slope.left, scope.names)):
        own.insert(0, zero(slope.left, Standing.STATED))
    texts = {premise.text for premise in scope.premises}
    scope = scope.without(
        lambda p: (
            p.kind is Kind.STATIONARITY
            and p.standing is Standing.USUAL
            and p.objective == name
            and _same_variable(p, slope)
        )
    )
    scope = scope.assuming(*(premise for premise in own if premise.text not in texts))
    waiting = tuple(each for each in scope.derivatives if each is not slope)
    return replace(scope, unknowns=scope.unknowns | by, derivatives=waiting)


def _is_unknown(derivative: s.Node, names: Names) -> bool:
    term = read_term(derivative, names)
    return term is None or any(
        isinstance(symbol, Unknown) and symbol.opaque for symbol in term.symbols
    )


def _same_variable(usual: Premise, slope: Premise) -> bool:
    if not (isinstance(usual.left, s.Differentiated) and isinstance(slope.left, s.Differentiated)):
        return False
    is_general = not any(isinstance(node, s.Numeral) for by in slope.left.by for node in by.walk())
    return is_general and any(
        family(n.base) in slope.variables for n in usual.left.by if isinstance(n, s.Name)
    )


def set_in_prose(scope: Scope, chain: Chain) -> Scope:
    """ "Setting this to zero" speaks of the latest objective's derivatives, worked out or not."""
    setting = chain.statement.setting
    if not phrases.SET_TO_ZERO.search(setting.lead):
        return scope
    if derivative_in(chain):
        return scope
    for slope in scope.derivatives:
        if slope.objective == scope.derivatives[-1].objective if scope.derivatives else False:
            scope = set_to_zero(scope, slope)
    head = chain.head
    if isinstance(head, s.Name) and (letter := family(root(head.base))) not in scope.unknowns:
        for each in reversed(scope.names.definitions):
            if letter in letters_in(*each.head.args) and is_objective(each.head, scope.names):
                variable = parsed(root(head.base) + head.key.removeprefix(head.base), scope.names)
                slope_node = parsed(
                    rf"\frac{{\partial {each.head.text}}}{{\partial {variable.text}}}", scope.names
                )
                name = family(each.head.base)
                return set_to_zero(
                    scope,
                    Premise(
                        slope_node,
                        "=",
                        ZERO,
                        "",
                        section=scope.section,
                        objective=name,
                        variables=frozenset({letter}),
                    ),
                )
    return scope
