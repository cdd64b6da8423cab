"""From one side of a relation to a term."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from maxent_sym.logic import terms as t
from maxent_sym.logic.substitution import reindex, substitute
from maxent_sym.reading.meaning.points import AXIS, Scope
from maxent_sym.reading.meaning.textbook import Textbook
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.notation.cursor import MATRICES
from maxent_sym.reading.notation.twists import Twist
from maxent_sym.reading.survey.alphabet import stem
from maxent_sym.words import Words

_OPTIMUM = Words("a maximum or minimum is not computed", "不计算最大值或最小值")
_CANNOT = Words("cannot give `{text}` a value", "无法确定 `{text}` 的值")
_PART = Words("`{text}` runs over part of a range", "`{text}` 只取遍范围的一部分")
_CONSTANT = Words(
    "the document does not say how `{text}` depends on `{by}`",
    "文中没有给出 `{text}` 与 `{by}` 的关系",
)


def axes(term: t.Term) -> list[t.Index]:
    """The unwritten components of a vector-valued term."""
    return [index for index in term.free if index.name == AXIS]


@dataclass
class Meaning(Textbook):
    def read(self, text: str, scope: Scope) -> t.Term:
        return self.term(self.vocabulary.parse(text, self.reading), scope)

    def meet_indices(self, texts: Sequence[str], scope: Scope) -> None:
        """In `x p(x)` the first x is the index as a number, although it is read before p's."""
        nodes = [node for text in texts for node in self.vocabulary.parse(text).walk()]
        bound = {node.letter for node in nodes if isinstance(node, s.Binder)}
        for use in (self.use(node, scope) for node in nodes if isinstance(node, s.Name)):
            for at, spot in enumerate(use.spots):
                numeric = spot.letter in self.vocabulary.alphabet.values and not spot.sample
                if numeric and spot.letter not in bound:
                    self.point(spot, self.sort_at(use, at), scope)

    def term(self, node: s.Node, scope: Scope) -> t.Term:
        match node:
            case s.Numeral():
                return t.Number(node.value)
            case s.Name():
                return self.number(node, scope) or self.name(node, scope)
            case s.Terms():
                return t.Add(tuple(self.term(term, scope) for term in node.terms))
            case s.Signed():
                return (
                    -self.term(node.body, scope) if node.negative else self.term(node.body, scope)
                )
            case s.Factors():
                return self.product(node, scope)
            case s.Quotient():
                return self.term(node.top, scope) / self.term(node.bottom, scope)
            case s.Power():
                return self.power(node, scope)
            case s.Transposed():
                return self.transposed(node, scope)
            case s.Component():
                return self.component(node, scope)
            case s.Bracketed():
                return self.bracketed(node, scope)
            case s.Applied():
                return self.function(node, scope)
            case s.Iterated():
                return self.iterated(node, scope)
            case s.Differentiated():
                return self.derivative(node, scope)
            case s.Cases():
                return self.cases(node, scope)
            case s.Comparison():
                return self.event(node, scope)
        raise s.Unreadable(
            _OPTIMUM if isinstance(node, s.Optimum) else _CANNOT.fill(text=node.text)
        )

    def number(self, name: s.Name, scope: Scope) -> t.Term | None:
        """A letter that is `e`, the size of a range, or an index used as a number."""
        ranges, letter = self.vocabulary.ranges, name.letter
        if letter is None or name.base in scope.numeric | scope.frozen:
            return None
        if letter in scope.random and letter not in self.vocabulary.examples:
            letter = letter.lower()
        if point := scope.bound.get(letter) or scope.free.get(letter):
            return self.value_of(point)
        if letter == "e":
            return t.Exp(t.as_term(1))
        for sort, first in ranges.first.items():
            if sort.size is None and sort.name in (letter, f"({letter})", f"{letter}+1"):
                return t.Size(sort) if sort.name != f"{letter}+1" else t.Size(sort) - 1 + first
        for sort in ranges.first:
            if sort.name == f"{letter}-1":
                return t.Size(sort) + 1
        return None

    def value_of(self, point: t.Point) -> t.Term:
        ranges, sort = self.vocabulary.ranges, point.sort
        if sort in ranges.first:
            offset = ranges.first[sort] - 1
            return t.Position(point) + offset if offset else t.Position(point)
        members = ranges.members.get(sort, ("",))
        if all(re.fullmatch(r"[-+]?\d+(\.\d+)?", member) for member in members):
            cells = (
                Fraction(text) * t.Delta(point, t.Member(sort, at, text))
                for at, text in enumerate(members, 1)
            )
            return t.Add(tuple(cells))
        return t.Symbol("#1", (sort,))(point)

    def product(self, node: s.Factors, scope: Scope) -> t.Term:
        """Two vectors in a row, the first transposed or with a dot after it, contract."""
        done: list[t.Term] = []
        row: int | None = None  # where a vector waits for its partner
        at = 0
        for position, factor in enumerate(node.factors):
            value = self.term(factor, scope)
            if axes(value) and row is not None:
                if axes(value) != axes(done[row]) or not _is_inner(node, node.factors[at], factor):
                    raise s.Unreadable(MATRICES)
                done[row], row = self.contracted(done[row] * value), None
                continue
            if axes(value):
                row, at = len(done), position
            done.append(value)
        return t.Mul(tuple(done))

    @staticmethod
    def contracted(term: t.Term) -> t.Term:
        if len(found := axes(term)) != 1:
            raise s.Unreadable(MATRICES)
        index = t.Index("j", found[0].sort)
        return t.Sum(index, reindex(term, {found[0]: index}))

    def transposed(self, node: s.Transposed, scope: Scope) -> t.Term:
        value = self.term(node.body, scope)
        if not axes(value) and not scope.implicit:
            raise s.Unreadable(MATRICES)
        return value

    def power(self, node: s.Power, scope: Scope) -> t.Term:
        exponent = self.term(node.exponent, scope)
        if s.letter_of(node.base) == "e":
            return t.Exp(exponent)
        if isinstance(node.base, s.Bracketed) and node.base.opener in ("|", r"\|"):
            if node.exponent.text == "2" and not self.size(node.base):
                square = self.term(node.base.body, scope) ** 2
                return self.contracted(square) if axes(square) else square
        return self.term(node.base, scope) ** exponent

    def component(self, node: s.Component, scope: Scope) -> t.Term:
        body = s.bare(node.body)
        if isinstance(body, s.Name) and not body.sub:
            return self.name(replace(body, tokens=node.tokens, sub=(node.index,)), scope)
        value, letter = self.term(body, scope), s.letter_of(node.index)
        if len(found := axes(value)) != 1 or letter is None:
            raise s.Unreadable(_CANNOT.fill(text=node.text))
        point = self.lettered(letter, found[0].sort, scope)
        if point.sort != found[0].sort:
            raise s.Unreadable(_CANNOT.fill(text=node.text))
        return reindex(value, {found[0]: point})

    def size(self, node: s.Bracketed) -> t.Term | None:
        text, ranges = re.sub(r"\\mathcal\{(\w)\}", r"\1", node.body.text), self.vocabulary.ranges
        if node.opener != "|" or not re.fullmatch(r"[A-Z]|\\Omega", text):
            return None
        named = t.Sort(f"|{text}|")
        return t.Size(named if named in ranges.letters.values() else ranges.of_letter(text.lower()))

    def bracketed(self, node: s.Bracketed, scope: Scope) -> t.Term:
        if node.opener not in ("|", r"\|"):
            return self.term(node.body, scope)
        if size := self.size(node):
            return size
        if node.opener == "|" and not axes(value := self.term(node.body, scope)):
            return (value**2) ** Fraction(1, 2)
        raise s.Unreadable(_CANNOT.fill(text=node.text))

    def function(self, node: s.Applied, scope: Scope) -> t.Term:
        value = self.term(node.argument, scope)
        match node.function:
            case r"\log" | r"\ln" if node.base is not None:
                natural = node.base.text == "e"
                return (
                    t.Log(value) / t.Log(self.term(node.base, scope))
                    if not natural
                    else t.Log(value)
                )
            case r"\log":
                return self.log(value)
            case r"\ln":
                return t.Log(value)
            case r"\exp":
                return t.Exp(value)
            case r"\sqrt":
                return value ** Fraction(1, 2)
            case r"\cosh":
                return (t.Exp(value) + t.Exp(-value)) / 2
            case r"\sinh":
                return (t.Exp(value) - t.Exp(-value)) / 2
            case r"\tanh":
                return (t.Exp(value) - t.Exp(-value)) / (t.Exp(value) + t.Exp(-value))
        raise s.Unreadable(_CANNOT.fill(text=node.text))

    def cases(self, node: s.Cases, scope: Scope) -> t.Term:
        values = [self.term(value, scope) for value in node.values]
        if len(values) != 2:
            raise s.Unreadable(_CANNOT.fill(text=node.text))
        first, last = node.conditions
        holds = self.event(first, scope)
        other = 1 - holds if isinstance(last, s.Label) else self.event(last, scope)
        return holds * values[0] + other * values[1]

    # Sums and products.

    def iterated(self, node: s.Iterated, scope: Scope, done: int = 0) -> t.Term:
        binders = node.binders or self.unwritten_binders(node, scope)
        if done == len(binders):
            return self.term(node.body, scope)
        binder, adds = binders[done], node.operator == r"\sum"
        node = replace(node, binders=binders)
        usual = self.sort_in(binder.letter, node.body, scope)
        sort = self.vocabulary.ranges.stated(binder) or usual
        if binder.high and any(n.text in {*scope.bound, *scope.free} for n in binder.high.names()):
            raise s.Unreadable(_PART.fill(text=binder.text))
        counts = binder.letter not in {name.text for name in node.body.names()}
        if binder.high and not binder.low and counts:  # in Σ_a^b 1, a is a limit and no index
            raise s.Unreadable(_PART.fill(text=binder.text))
        if sort != usual and (members := self.part_of(sort, usual, binder)):
            parts = (
                self.iterated(node, scope.binding({binder.letter: m}), done + 1) for m in members
            )
            return t.Add(tuple(parts)) if adds else t.Mul(tuple(parts))
        index = t.Index(binder.letter, sort)
        inner = scope.binding({binder.letter: index})
        body = self.iterated(node, inner, done + 1)
        if binder.excluded:
            letter = s.Name(binder.tokens[:1], *_split(binder.letter))
            condition = s.Comparison(binder.tokens, letter, "≠", binder.excluded)
            body = (
                self.event(condition, inner) * body
                if adds
                else body ** self.event(condition, inner)
            )
        return t.Sum(index, body) if adds else t.Product(index, body)

    def part_of(self, part: t.Sort, whole: t.Sort, binder: s.Binder) -> list[t.Member]:
        """The members, if the sum takes only some values of a listed range."""
        members = self.vocabulary.ranges.members
        if part in members and whole in members:
            found = [self.element(whole, text) for text in members[part]]
            return [member for member in found if member] if all(found) else []
        subset = binder.within and part.size is None and whole.name.startswith("|")
        if subset and whole in self.vocabulary.ranges.letters.values():
            raise s.Unreadable(_PART.fill(text=binder.text))
        return []

    def unwritten_binders(self, node: s.Iterated, scope: Scope) -> tuple[s.Binder, ...]:
        """A bare Σ runs over the subscript in its terms, or else over their one argument."""
        inner = {b.letter for n in node.body.walk() if isinstance(n, s.Iterated) for b in n.binders}
        spots = [
            spot
            for name in node.body.names()
            for spot in self.use(name, scope).spots
            if spot.letter and spot.letter not in {*scope.bound, *inner}
        ]
        scripts = {spot.letter for spot in spots if spot.scripted}
        letters = scripts or {spot.letter for spot in spots if not spot.given}
        if not letters or len(scripts) > 1:
            raise s.Unreadable(_CANNOT.fill(text=node.text))
        return tuple(s.Binder(node.tokens, str(letter)) for letter in sorted(map(str, letters)))

    # Derivatives.

    def derivative(self, node: s.Differentiated, scope: Scope) -> t.Term:
        """The variable is held as an unknown even where it has a definition, then put back."""
        variables = [s.bare(by) for by in node.by or self.unwritten_variable(node)]
        families = {self.family(by) for by in variables}
        held = replace(scope, frozen=scope.frozen | families)
        for by in variables:
            if isinstance(by, s.Name):
                self.points(self.use(by, held), held)
        value = body = self.term(node.body, held)
        entries = [self.variable(by, body, node, held) for by in variables]
        if sum(len(axes(entry)) for entry in entries) + len(axes(body)) > 1:
            raise s.Unreadable(MATRICES)
        for entry in reversed(entries):
            value = t.Derivative(value, entry)
        rules = {}
        for symbol in self.known(value):
            if self.glossary.unknowns[symbol].use.family in families - scope.frozen:
                rule = self.restored(symbol, scope)
                if rule.body != symbol(*rule.indices):
                    self.require_unmixed(rule.body, body, node)
                    rules[symbol] = rule
        return substitute(value, rules)

    def require_unmixed(self, definition: t.Term, body: t.Term, node: s.Differentiated) -> None:
        """With T = 1/kβ, a body that holds both T and β cannot move one and keep the other."""
        if any(not symbol.sorts for symbol in definition.symbols & body.symbols):
            if not self.reading.twists & {Twist.LATEST}:
                raise s.Unreadable(_CONSTANT.fill(text=node.body.text, by=node.by[0].text))

    def unwritten_variable(self, node: s.Differentiated) -> tuple[s.Node, ...]:
        for name in node.body.names():
            for item in self.vocabulary.alphabet.use(name).parameters:
                if s.letter_of(item.node) in self.vocabulary.alphabet.values:
                    return (item.node,)
        letters = {name.text: name for name in node.body.names() if name.text != "e"}
        if len(letters) == 1:  # (x ln x)'
            return tuple(letters.values())
        raise s.Unreadable(_CANNOT.fill(text=node.text))

    def variable(self, by: s.Node, body: t.Term, node: s.Differentiated, scope: Scope) -> t.Entry:
        if not isinstance(by, s.Name):
            raise s.Unreadable(_CANNOT.fill(text=node.text))
        family = self.family(by)
        self.require_explicit(body, family)
        entry = self.name(by, scope)
        if isinstance(entry, t.Entry) and (entry.symbol in body.symbols or not body.symbols):
            return entry
        arrays = [x for x in self.known(body) if self.glossary.unknowns[x].use.family == family]
        if by.letter and len(arrays) == 1 and len(arrays[0].sorts) == 1:
            return arrays[0](self.axis(arrays[0].sorts[0], scope))
        raise s.Unreadable(_CONSTANT.fill(text=node.body.text, by=by.text))


def _is_inner(product: s.Factors, left: s.Node, right: s.Node) -> bool:
    """`wᵀx`, `w · x` and `w x` are inner products; `x wᵀ` and `σ(1 - σ)` are not."""
    dotted = any(left.end <= token.start < right.start for token in product.tokens)
    named = isinstance(left, s.Name) and isinstance(right, s.Name)
    transposed = [isinstance(s.bare(node), s.Transposed) for node in (left, right)]
    return not transposed[1] and (transposed[0] or dotted or named)


def _split(letter: str) -> tuple[str, tuple[()], tuple[()], int]:
    return stem(letter), (), (), letter.count("'")
