"""What a name means: a definition put to use, an array with indices left out, or an unknown."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from maxent_sym.logic.substitution import Rule, reindex, substitute
from maxent_sym.logic.terms import Derivative, Entry, Index, Named, Point, Sort, Symbol, Term
from maxent_sym.reading import syntax as s
from maxent_sym.reading.alphabet import Item, Use, is_hole, stem
from maxent_sym.reading.cursor import MATRICES
from maxent_sym.reading.glossary import Definition, Expansion, Unknown, root_of
from maxent_sym.reading.points import AXIS, Points, Scope
from maxent_sym.reading.reading import Twist
from maxent_sym.words import Words

MAX_DEFINITION_DEPTH = 24

_SHIFTED = Words("`{text}` has a shifted or computed index", "`{text}` 的下标经过了运算")
_HIDDEN = Words(
    "`{text}` depends on `{on}` in a way that the document does not spell out",
    "文中没有写明 `{text}` 怎样依赖于 `{on}`",
)
_RANGES = Words("cannot tell what the indices of `{text}` run over", "无法确定 `{text}` 的下标范围")
_TOO_DEEP = Words("definitions are nested too deeply", "定义嵌套得太深")
_UNFILLED = Words(
    "cannot tell what the dot in `{text}` runs over", "无法确定 `{text}` 中的点指什么"
)


@dataclass(frozen=True)
class Match:
    """A definition, with what this use puts for its index letters and for its parameters."""

    definition: Definition
    letters: dict[str, Point]
    arguments: dict[str, Item]
    exact: bool


@dataclass
class Names(Points, ABC):
    leaned_on: set[str] = field(default_factory=set)  # the roots of every name looked up

    @abstractmethod
    def term(self, node: s.Node, scope: Scope) -> Term: ...

    @abstractmethod
    def textbook(self, use: Use, scope: Scope) -> Term | None: ...

    def name(self, name: s.Name, scope: Scope) -> Term:
        use = self.use(name, scope)
        self.leaned_on.add(root_of(use.base))
        key = use.family, use.script_count
        if key in self.vocabulary.vectors.matrices and not use.args:
            raise s.Unreadable(MATRICES)
        held = use.family in scope.frozen or use.template in self.glossary.constants
        return (
            (None if held else self.defined(use, scope))
            or (None if held else self.primed(use, scope))
            or (None if held else self.textbook(use, scope))
            or self.completed(use, scope)
            or (None if held else self.loosely_defined(use, scope))
            or self.unknown(use, scope)
        )

    # Definitions.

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

    def family(self, node: s.Node) -> str:
        return self.use(node, Scope()).family if isinstance(node, s.Name) else node.text

    def first_parameter(self, definition: Definition, value: Term, scope: Scope) -> Entry:
        present = {self.glossary.unknowns[each].use.family: each for each in self.known(value)}
        for item in sorted(definition.head.parameters, key=lambda i: i not in definition.head.args):
            if symbol := present.get(self.family(item.node)):
                self.require_explicit(value, self.family(item.node))
                return symbol(*(self.axis(sort, scope) for sort in symbol.sorts))
        raise s.Unreadable(_HIDDEN.fill(text=definition.head.name.text, on="?"))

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

    def known(self, term: Term) -> list[Symbol]:
        found = (symbol for symbol in term.symbols if symbol in self.glossary.unknowns)
        return sorted(found, key=lambda symbol: symbol.template)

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

    def require_explicit(self, term: Term, family: str) -> None:
        for symbol in self.known(term):
            unknown = self.glossary.unknowns[symbol]
            depends = unknown.depends | self.glossary.unread.get(unknown.use.family, frozenset())
            if family in depends and unknown.use.family != family:
                raise s.Unreadable(_HIDDEN.fill(text=unknown.use.name.text, on=family))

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

    # Indices left unwritten.

    def completed(self, use: Use, scope: Scope) -> Term | None:
        """`f_i` for `f_i(x, y)`, `π(·|x)`, and the vector `w` for its component `w_j`."""
        holes = any(is_hole(item.node) for item in use.args)
        points = self.points(use, scope)
        for example in self.examples(use):
            sorts = [self.sort_at(example, at) for at in range(len(example.spots))]
            for kept in combinations(range(len(sorts)), len(points)):
                missing = [at for at in range(len(sorts)) if at not in kept]
                fits = all(
                    sorts[at] == point.sort and example.spots[at].given == spot.given
                    for at, point, spot in zip(kept, points, use.spots, strict=True)
                )
                if fits and self.may_omit(use, example, missing, sorts, scope):
                    given = dict(zip(kept, points, strict=True))
                    return self.at(example, given, scope)
        if holes:
            raise s.Unreadable(_UNFILLED.fill(text=use.name.text))
        if (use.family, use.script_count) in self.vocabulary.vectors.vectors:
            if use.family not in scope.frozen and (value := self.loosely_defined(use, scope)):
                return value
            if any(each.script_count == use.script_count + 1 for each in self.examples(use)):
                if (use.family, use.script_count + 1) not in self.vocabulary.vectors.vectors:
                    raise s.Unreadable(_RANGES.fill(text=use.name.text))
            return self.spread(use, points, (self.axis(self.dimension(), scope),))
        return None

    def examples(self, use: Use) -> list[Use]:
        examples = self.vocabulary.examples
        own = examples.get(use.family, [])
        decorated = self.is_probability(use.base) and not own and not use.args
        if decorated and (use.parameters or "^" in use.base):  # `P_w`, for "the P just found"
            own = examples.get(root_of(use.base), [])
        return sorted(own, key=lambda example: -len(example.spots))

    def may_omit(
        self, use: Use, example: Use, missing: list[int], sorts: list[Sort], scope: Scope
    ) -> bool:
        vectors = self.vocabulary.vectors.vectors
        scripts = [at for at in missing if at < example.script_count]
        if not missing or example.script_count - len(scripts) != use.script_count:
            return False
        if len(missing) > len(scripts) and use.args:
            holes = sum(is_hole(item.node) for item in use.args)
            return holes == len(missing) and len(use.args) == len(example.args)
        if use.args and [i.is_point for i in use.args] != [i.is_point for i in example.args]:
            return False
        if (use.family, use.script_count) in vectors:
            return len(scripts) == 1 and (example.family, example.script_count) not in vectors
        if scripts:
            return all(sorts[at] in scope.implicit for at in scripts)
        if use.base in self.vocabulary.alphabet.arguments:
            return False
        averaged = all(sorts[at] in scope.implicit for at in missing)
        return averaged or use.family not in self.vocabulary.homonyms

    def at(self, example: Use, given: dict[int, Point], scope: Scope) -> Term:
        """The example's array at these points; the others are whatever is in sight."""
        letters = {}
        for at, spot in enumerate(example.spots):
            sort = self.sort_at(example, at)
            point = given.get(at) or scope.implicit.get(sort)
            if point is None and at < example.script_count:
                point = self.axis(sort, scope)
            letters[spot.letter or ""] = point or self.point(spot, sort, scope)
        return self.name(example.name, replace(scope.binding(letters), implicit={}))

    def dimension(self) -> Sort:
        """The set that components run over, where no component is ever written."""
        vectors = self.vocabulary.vectors.vectors
        for family, count in sorted(vectors):
            for example in self.vocabulary.examples.get(family, []):
                if example.script_count == count + 1 and (family, count + 1) not in vectors:
                    return self.sort_at(example, 0 if example.name.sup else count)
        return Sort("d")

    # Unknowns.

    def spread(self, use: Use, points: Sequence[Point], axes: Sequence[Point]) -> Entry:
        marks = ",".join(f"#{len(points) + at + 1}" for at in range(len(axes)))
        head = f"({use.template})" if use.items else use.template
        return self.entry(use, f"{head}_{{{marks}}}", (*points, *axes))

    def unknown(self, use: Use, scope: Scope) -> Term:
        for item in use.scripts:
            computed = not isinstance(item.node, s.Name | s.Label | s.Comparison)
            if computed and any(
                n.base in self.vocabulary.alphabet.bound for n in item.node.names()
            ):
                raise s.Unreadable(_SHIFTED.fill(text=use.name.text))
        points = self.points(use, scope)
        if variable := self.variable_behind(use, scope):
            return self.at(variable, dict(enumerate(points)), scope)
        order = self.usual_order(use, points)
        return self.entry(use, use.template, tuple(points[at] for at in order), order)

    def variable_behind(self, use: Use, scope: Scope) -> Use | None:
        """`p*` with no definition may be the `p` that was solved for."""
        root = root_of(use.base)
        decorated = "^" in use.base or any(
            item.node.text in self.vocabulary.alphabet.values for item in use.parameters
        )
        if not (self.is_probability(root) and decorated) or use.family in scope.frozen:
            return None
        for example in self.vocabulary.examples.get(root, []):
            fits = not example.parameters and len(example.spots) == len(use.spots)
            if fits and root in self.glossary.variables and self.reading.takes(Twist.MODEL):
                return example
        return None

    def usual_order(self, use: Use, points: Sequence[Point]) -> list[int]:
        """`p(y, x)` is `p(x, y)`."""
        mine = [(p.sort, x.given, x.scripted) for p, x in zip(points, use.spots, strict=True)]
        for example in self.vocabulary.examples.get(use.family, []):
            spots = enumerate(example.spots)
            theirs = [(self.sort_at(example, at), x.given, x.scripted) for at, x in spots]
            distinct = len(set(mine)) == len(mine) and not any(x.scripted for x in use.spots)
            if example.template == use.template and distinct and set(mine) == set(theirs):
                return [mine.index(place) for place in theirs]
        return list(range(len(points)))

    def entry(
        self, use: Use, template: str, points: tuple[Point, ...], order: Sequence[int] = ()
    ) -> Entry:
        symbol = Symbol(template, tuple(point.sort for point in points))
        known = self.glossary.unknowns.get(symbol)
        in_order = list(order) == sorted(order)
        if known is None or (in_order and not _is_generic(known.use) and _is_generic(use)):
            names = (name for item in use.parameters for name in item.node.names())
            depends = frozenset(self.family(name) for name in names)
            self.glossary.unknowns[symbol] = Unknown(use, depends)
        return symbol(*points)


def _is_generic(use: Use) -> bool:
    letters = {spot.letter for spot in use.spots if spot.letter and not spot.sample}
    return len(letters) == len(use.spots)
