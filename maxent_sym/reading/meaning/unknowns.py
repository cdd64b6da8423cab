"""Names with no definition, each of which stands for any array."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

from maxent_sym.logic.terms import Entry, Point, Symbol, Term
from maxent_sym.reading.meaning.glossary import Unknown, root_of
from maxent_sym.reading.meaning.points import Points, Scope
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.notation.twists import Twist
from maxent_sym.reading.survey.alphabet import Use
from maxent_sym.words import Words

_SHIFTED = Words("`{text}` has a shifted or computed index", "`{text}` 的下标经过了运算")
HIDDEN = Words(
    "`{text}` depends on `{on}` in a way that the document does not spell out",
    "文中没有写明 `{text}` 怎样依赖于 `{on}`",
)


@dataclass
class Unknowns(Points, ABC):
    @abstractmethod
    def name(self, name: s.Name, scope: Scope) -> Term: ...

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
        if (
            not (self.is_probability(root) and decorated)
            or use.family in scope.frozen
            or root in scope.general
        ):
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

    def spread(self, use: Use, points: Sequence[Point], axes: Sequence[Point]) -> Entry:
        marks = ",".join(f"#{len(points) + at + 1}" for at in range(len(axes)))
        head = f"({use.template})" if use.items else use.template
        return self.entry(use, f"{head}_{{{marks}}}", (*points, *axes))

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

    def examples(self, use: Use) -> list[Use]:
        examples = self.vocabulary.examples
        own = examples.get(use.family, [])
        decorated = self.is_probability(use.base) and not own and not use.args
        if decorated and (use.parameters or "^" in use.base):  # `P_w`, for "the P just found"
            own = examples.get(root_of(use.base), [])
        return sorted(own, key=lambda example: -len(example.spots))

    def family(self, node: s.Node) -> str:
        return self.use(node, Scope()).family if isinstance(node, s.Name) else node.text

    def known(self, term: Term) -> list[Symbol]:
        found = (symbol for symbol in term.symbols if symbol in self.glossary.unknowns)
        return sorted(found, key=lambda symbol: symbol.template)

    def require_explicit(self, term: Term, family: str) -> None:
        for symbol in self.known(term):
            unknown = self.glossary.unknowns[symbol]
            depends = unknown.depends | self.glossary.unread.get(unknown.use.family, frozenset())
            if family in depends and unknown.use.family != family:
                raise s.Unreadable(HIDDEN.fill(text=unknown.use.name.text, on=family))


def _is_generic(use: Use) -> bool:
    letters = {spot.letter for spot in use.spots if spot.letter and not spot.sample}
    return len(letters) == len(use.spots)
