"""Putting a definition to use: matching its head, then filling its indices and parameters."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from maxent_sym.logic.substitution import Rule, reindex, substitute
from maxent_sym.logic.terms import Derivative, Entry, Index, Named, Point, Symbol, Term
from maxent_sym.reading.meaning.glossary import Definition, Expansion, root_of
from maxent_sym.reading.meaning.points import AXIS, Scope
from maxent_sym.reading.meaning.unknowns import HIDDEN, Unknowns
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.notation.cursor import MATRICES
from maxent_sym.reading.notation.twists import Twist
from maxent_sym.reading.survey.alphabet import Item, Use, stem
from maxent_sym.words import Words

MAX_DEFINITION_DEPTH = 24
_TOO_DEEP = Words("definitions are nested too deeply", "定义嵌套得太深")


@dataclass(frozen=True)
class Match:
    """A definition, with what this use puts for its index letters and for its parameters."""

    definition: Definition
    letters: dict[str, Point]
    arguments: dict[str, Item]
    exact: bool


@dataclass
class Calls(Unknowns, ABC):
    leaned_on: set[str] = field(default_factory=set)  # the roots of every name looked up

    @abstractmethod
    def term(self, node: s.Node, scope: Scope) -> Term: ...

    def candidates(self, use: Use, scope: Scope, *, loose: bool) -> Iterator[Definition]:
        root = root_of(use.base)
        twins = [base for base in self.glossary.definitions if root_of(base) == root]
        for base in sorted(twins, key=lambda base: base != use.base):
            spelt_alike = "^" not in base + use.base and use.family not in self.glossary.variables
            if loose or base == use.base or spelt_alike:
                for definition in reversed(self.glossary.definitions[base]):
                    if (
                        definition in scope.expanding
                        or definition.head.name.primes != use.name.primes
                    ):
                        continue
                    if not definition.restated or self.reading.takes(Twist.LATEST):
                        yield definition

    def defined(self, use: Use, scope: Scope, order: int = 0) -> Term | None:
        found = (self.match(each, use, scope) for each in self.candidates(use, scope, loose=False))
        for match in sorted(filter(None, found), key=lambda match: not match.exact):
            if value := self.applied(match, use, scope, order):
                return value
        return None

    def primed(self, use: Use, scope: Scope) -> Term | None:
        """`A''(η)`, where `A` is a defined function."""
        name = use.name
        if not name.primes or (name.letter and name.base in self.vocabulary.alphabet.arguments):
            return None
        plain = self.use(replace(name, primes=0), scope)
        value = self.defined(plain, scope, name.primes)
        return value or self.loosely_defined(plain, scope, name.primes)

    def loosely_defined(self, use: Use, scope: Scope, order: int = 0) -> Term | None:
        """`L` for `L(P, w)`, `P(y|x, λ)` for `P_λ(y|x)`, and `P` once it has come to mean `P_λ`."""
        written = {item.skeleton for item in use.parameters}
        if use.family in scope.general and not written:
            return None
        spots = [spot for item in use.items if item.is_point for spot in item.spots]
        for definition in self.candidates(use, scope, loose=True):
            head = definition.head
            formal = [spot for item in head.items if item.is_point for spot in item.spots]
            labels = {item.skeleton for item in head.parameters}
            bare = not use.items
            if not written <= labels or (len(formal) != len(spots) and not bare):
                continue
            if [spot.given for spot in formal] != [spot.given for spot in spots] and not bare:
                continue
            if not self.may_stand_for(use, definition, written):
                continue
            points = [
                p for p, x in zip(self.points(use, scope), use.spots, strict=True) if x in spots
            ]
            letters = {x.letter or "": p for x, p in zip(formal, points, strict=False)}
            if value := self.applied(Match(definition, letters, {}, True), use, scope, order):
                return value
        return None

    def may_stand_for(self, use: Use, definition: Definition, written: set[str]) -> bool:
        head, values = definition.head, self.vocabulary.alphabet.values
        labels = [item.node for item in head.scripts if not item.is_point]
        if any(n.text not in written and n.text not in values for n in labels):
            return False  # `π` is not `π_ref`, nor `λ` `λ_0`
        if not use.items and head.script_count:
            return False
        if "^" in use.base and use.base != head.base:
            return False
        if use.base == head.base and (written or use.family not in self.glossary.variables):
            return True
        if self.is_probability(use.base):
            return self.reading.takes(Twist.MODEL)
        return "^" not in head.base and use.family not in self.glossary.variables

    def match(self, definition: Definition, use: Use, scope: Scope) -> Match | None:
        head = definition.head
        if head.shape != use.shape:
            return None
        points = iter(self.points(use, scope))
        letters: dict[str, Point] = {}
        arguments: dict[str, Item] = {}
        exact = True
        for formal, actual in zip(head.items, use.items, strict=True):
            taken = [next(points) for _ in actual.spots]
            if formal.skeleton == actual.skeleton:
                letters |= {s.letter or "": p for s, p in zip(formal.spots, taken, strict=True)}
            elif (
                formal.is_point
                or not isinstance(formal.node, s.Name)
                or (actual in use.scripts and self.is_label(actual, use))
            ):
                return None
            else:
                exact = False
            if not formal.is_point and isinstance(formal.node, s.Name):
                arguments[self.use(formal.node, Scope()).family] = actual
        return Match(definition, letters, arguments, exact)

    def is_label(self, script: Item, use: Use) -> bool:
        """The subscripts of `q_0` and `π_ref` name other arrays; they are no values for θ."""
        node = script.node
        if isinstance(node, s.Name):
            values = self.vocabulary.alphabet.values
            known = stem(root_of(node.base)) in values or self.is_probability(node.base)
            return not (known or (node.letter and node.base in self.glossary.definitions))
        return isinstance(node, s.Label) or (
            isinstance(node, s.Numeral) and self.is_probability(use.base)
        )

    def applied(self, match: Match, use: Use, scope: Scope, order: int = 0) -> Term | None:
        """The definition's value at this use; None if the use does not fit it after all."""
        expansion = self.expansion(match.definition, scope)
        value = expansion.value
        formal = {
            expansion.indices[k]: p for k, p in match.letters.items() if k in expansion.indices
        }
        if any(index.sort != point.sort for index, point in formal.items()):
            return None
        for _ in range(order):
            value = Derivative(value, self.first_parameter(match.definition, value, scope))
        captured = {index: self.captured(index, scope) for index in value.free - formal.keys()}
        value = reindex(value, {k: v for k, v in (captured | formal).items() if k is not v})
        rules = self.rules(match, value, scope)
        if rules is None:
            return None
        template = use.template.replace(use.base, use.base + "'" * order, 1)
        return Named(template, self.points(use, scope), substitute(value, rules))

    def captured(self, index: Index, scope: Scope) -> Point:
        """An index that a definition leaves free means whatever its letter means at the use."""
        if index.name == AXIS:
            return self.axis(index.sort, scope)
        point = scope.bound.get(index.name) or scope.implicit.get(index.sort)
        point = point or scope.free.setdefault(index.name, index)
        return point if point.sort == index.sort else index

    def parameters(self, definition: Definition) -> dict[str, Item]:
        named = (item for item in definition.head.parameters if isinstance(item.node, s.Name))
        return {self.family(item.node): item for item in named}

    def first_parameter(self, definition: Definition, value: Term, scope: Scope) -> Entry:
        present = {self.glossary.unknowns[each].use.family: each for each in self.known(value)}
        for item in sorted(definition.head.parameters, key=lambda i: i not in definition.head.args):
            if symbol := present.get(self.family(item.node)):
                self.require_explicit(value, self.family(item.node))
                return symbol(*(self.axis(sort, scope) for sort in symbol.sorts))
        raise s.Unreadable(HIDDEN.fill(text=definition.head.name.text, on="?"))

    def expansion(self, definition: Definition, scope: Scope) -> Expansion:
        frozen = scope.frozen.union(self.parameters(definition))
        key = (definition, frozen, self.reading.twists, self.restating(scope))
        if key not in self.glossary.expansions:
            if len(scope.expanding) > MAX_DEFINITION_DEPTH:
                raise s.Unreadable(_TOO_DEEP)
            inner = Scope(
                frozen=frozen, numeric=definition.numeric, expanding=scope.expanding | {definition}
            )
            reader = replace(self, section=definition.section, leaned_on=set())
            reader.reading = replace(self.reading, open=set())
            reader.points(definition.head, inner)
            value = reader.term(self.vocabulary.parse(definition.body, reader.reading), inner)
            self.glossary.expansions[key] = Expansion(
                inner.free, value, frozenset(reader.reading.open), frozenset(reader.leaned_on)
            )
        expansion = self.glossary.expansions[key]
        self.reading.open |= expansion.open
        self.leaned_on |= expansion.leaned_on
        return expansion

    @staticmethod
    def restating(scope: Scope) -> frozenset[Definition]:
        return frozenset(definition for definition in scope.expanding if definition.restated)

    def rules(self, match: Match, value: Term, scope: Scope) -> dict[Symbol, Rule] | None:
        rules: dict[Symbol, Rule] = {}
        for family, formal in self.parameters(match.definition).items():
            actual = match.arguments.get(family, formal)
            same = actual.skeleton == formal.skeleton
            symbols = [
                x for x in self.known(value) if self.glossary.unknowns[x].use.family == family
            ]
            if not same:
                if family in self.vocabulary.alphabet.values:
                    self.require_explicit(value, family)
                if not (symbols and all(self.is_like(actual, x, scope) for x in symbols)):
                    return None
            for symbol in symbols:
                rule = self.restored(symbol, scope) if same else self.passed(symbol, actual, scope)
                if rule.body != symbol(*rule.indices):
                    rules[symbol] = rule
        return rules

    def is_like(self, actual: Item, symbol: Symbol, scope: Scope) -> bool:
        """A joint P̃ cannot be put for a conditional P, although both are arrays over x and y."""
        node = actual.node
        if not (isinstance(node, s.Name) and self.is_probability(node.base)) or node.args:
            return True
        bars = sum(spot.given for spot in self.glossary.unknowns[symbol].use.spots)
        examples = self.examples(self.use(node, scope))
        fitting = [e for e in examples if len(e.spots) == len(symbol.sorts)]
        return not fitting or any(sum(x.given for x in e.spots) == bars for e in fitting)

    def restored(self, symbol: Symbol, scope: Scope) -> Rule:
        """What a symbol that was held as an unknown means here."""
        use = self.glossary.unknowns[symbol].use
        indices = tuple(Index("k", sort) for sort in symbol.sorts)
        letters = [spot.letter for spot in use.spots]
        plain = None not in letters and len(set(letters)) == len(letters)
        if not plain or root_of(use.base) not in map(root_of, self.glossary.definitions):
            self.leaned_on.add(root_of(use.base))
            return Rule(indices, symbol(*indices))
        extra = {index.sort: index for index in indices[len(letters) :]}
        inner = replace(scope, free={}, implicit=extra, random=frozenset())
        bound = dict(zip(map(str, letters), indices, strict=False))
        return Rule(indices, self.name(use.name, inner.binding(bound)))

    def passed(self, symbol: Symbol, actual: Item, scope: Scope) -> Rule:
        indices = tuple(Index("k", sort) for sort in symbol.sorts)
        implicit = {**scope.implicit, **{index.sort: index for index in indices}}
        node = s.bare(actual.node)
        value = self.term(node, replace(scope, implicit=implicit))
        arrays = not actual.spots and not isinstance(node, s.Numeral)
        if arrays and indices and value.free.isdisjoint(indices):
            if not isinstance(node, s.Name) or not isinstance(value, Entry):
                raise s.Unreadable(MATRICES)
            value = self.spread(self.use(node, scope), (), indices)
        return Rule(indices, value)
