"""Terms as a textbook would print them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from maxent_sym.logic.terms import (
    Add,
    Apply,
    Delta,
    Derivative,
    Entry,
    Exp,
    Index,
    Log,
    Member,
    Mul,
    Named,
    Number,
    Point,
    Position,
    Pow,
    Product,
    Relation,
    Size,
    Sum,
    Term,
)

SIGNS = {"=": "=", "≠": r"\neq", "<": "<", "≤": r"\le", ">": ">", "≥": r"\ge"}
LONGEST_SUPERSCRIPT = 28


def latex(item: Term | Relation) -> str:
    """The LaTeX of a term or relation. No sum is printed over a name that is already in use."""
    sides = (item.left, item.right) if isinstance(item, Relation) else (item,)
    printer = _Printer({})
    for index in sorted({i for side in sides for i in side.free}, key=lambda i: i.name):
        printer = printer.binding(index)
    between = f" {SIGNS[item.sign]} " if isinstance(item, Relation) else ""
    return between.join(printer.term(side) for side in sides)


def filled(template: str, names: Sequence[str]) -> str:
    """The template with its #1, #2, … replaced."""

    def name(hole: re.Match[str]) -> str:
        text = names[int(hole[2]) - 1]
        return f"{hole[1]}{{{text}}}" if hole[1] and len(text) > 1 else hole[1] + text

    return re.sub(r"([_^]?)#(\d)", name, template)


def _bracketed(text: str) -> str:
    tall = any(command in text for command in (r"\sum", r"\prod", r"\frac", r"\left"))
    return rf"\left({text}\right)" if tall else f"({text})"


def _split(term: Term) -> tuple[Fraction, list[Term], list[Term]]:
    """A product as its sign, and the factors above and below the line."""
    match term:
        case Number(value):
            above: list[Term] = [Number(Fraction(abs(value.numerator)))]
            below: list[Term] = [Number(Fraction(value.denominator))]
            sign = Fraction(-1 if value < 0 else 1)
            return sign, above[: abs(value.numerator) != 1], below[: value.denominator != 1]
        case Pow(base, Number(value)) if value < 0:
            return Fraction(1), [], [base if value == -1 else Pow(base, Number(-value))]
        case Mul(factors):
            sign, above, below = Fraction(1), [], []
            for factor in factors:
                factor_sign, over, under = _split(factor)
                if isinstance(factor, Mul) and under and factor_sign > 0 and len(factors) > 1:
                    over, under = [factor], []  # a fraction that was built as one factor stays one
                sign, above, below = sign * factor_sign, above + over, below + under
            return sign, above, below
    return Fraction(1), [term], []


def _reach(factor: Term) -> int:
    """How far a factor's notation reaches to its right: those that reach furthest go last."""
    return {Number: 0, Log: 2, Sum: 3, Product: 3}.get(type(factor), 1)


@dataclass(frozen=True)
class _Printer:
    names: Mapping[Index, str]

    def binding(self, index: Index) -> "_Printer":
        name = index.name
        while name in self.names.values():
            name += "'"
        return _Printer({**self.names, index: name})

    def point(self, point: Point) -> str:
        if isinstance(point, Index):
            return self.names[point]
        if isinstance(point, Member):
            return point.name or str(point.position)
        return self.applied(point.template, point.points)

    def applied(self, template: str, points: Sequence[Point]) -> str:
        return filled(template, [self.point(p) for p in points]) if points else template

    def term(self, term: Term) -> str:
        if not isinstance(term, Add):
            return self.product(term)
        first, *rest = [self.term(part) for part in term.terms] or ["0"]
        return first + "".join(f" - {t[1:]}" if t.startswith("-") else f" + {t}" for t in rest)

    def product(self, term: Term) -> str:
        sign, above, below = _split(term)
        minus = "-" if sign < 0 else ""
        if not below:
            lone = len(above) == 1 and isinstance(above[0], Mul)
            return minus + (self.product(above[0]) if lone else self.row(above))
        beside = []
        if len(above) > 1 or all(isinstance(factor, Number) for factor in below):
            beside = [factor for factor in above if _reach(factor) > 1]
        if any(isinstance(factor, Sum) for factor in below):
            beside = []
        over = [factor for factor in above if factor not in beside]
        fraction = rf"{minus}\frac{{{self.alone(over)}}}{{{self.alone(below)}}}"
        return f"{fraction} {self.row(beside)}" if beside else fraction

    def alone(self, factors: list[Term]) -> str:
        return self.term(factors[0]) if len(factors) == 1 else self.row(factors)

    def row(self, factors: list[Term]) -> str:
        ordered = sorted(factors, key=_reach)
        text = ""
        for k, factor in enumerate(ordered, 1):
            piece = self.factor(factor)
            if _reach(factor) > 1 and k < len(ordered):
                piece = _bracketed(piece)
            text += (r" \cdot " if piece[0].isdigit() else " ") + piece if text else piece
        return text or "1"

    def factor(self, term: Term) -> str:
        match term:
            case Number(value):
                return str(value)
            case Entry(symbol, points):
                return self.applied(symbol.template, points)
            case Named(template, points):
                return self.applied(template, points)
            case Apply(function, arguments, orders):
                marks = "'" * orders[0] if len(orders) == 1 else f"^{{{orders}}}" * any(orders)
                return (
                    self.term(function) + marks + _bracketed(", ".join(map(self.term, arguments)))
                )
            case Size(sort):
                return sort.name
            case Position(point):
                return self.point(point)
            case Delta(left, right):
                return rf"\delta_{{{self.point(left)},{self.point(right)}}}"
            case Pow(base, exponent):
                return self.power(base, exponent)
            case Exp(argument):
                return self.exponential(self.term(argument))
            case Log(argument):
                return r"\log" + self.operand(argument)
            case Sum() | Product():
                return self.big(term)
            case Derivative():
                return self.derivative(term)
            case Mul() if all(_reach(factor) < 2 for factor in _split(term)[1]):
                return self.product(term)
        return _bracketed(self.term(term))

    def power(self, base: Term, exponent: Term) -> str:
        text = self.term(base)
        if exponent == Number(Fraction(1, 2)):
            return rf"\sqrt{{{text}}}"
        plain = isinstance(base, Apply | Entry | Named | Size | Position) or text.isdigit()
        if not plain or "^" in text or text.endswith("'"):
            text = _bracketed(text)
        return f"{text}^{{{self.term(exponent)}}}"

    def exponential(self, text: str) -> str:
        if len(text) > LONGEST_SUPERSCRIPT or any(c in text for c in (r"\sum", r"\frac", "e^")):
            return r"\exp" + _bracketed(text)
        return "e" if text == "1" else f"e^{{{text}}}"

    def operand(self, term: Term) -> str:
        text = self.term(term)
        sign, above, below = _split(term)
        one_fraction = sign > 0 and below and all(_reach(factor) < 2 for factor in above)
        if (
            isinstance(term, Apply | Entry | Named | Size | Position)
            or text.isdigit()
            or one_fraction
        ):
            return " " + text
        return _bracketed(text)

    def big(self, term: Sum | Product) -> str:
        operator = r"\sum" if isinstance(term, Sum) else r"\prod"
        inner, body = self.binding(term.index), term.body
        below = inner.names[term.index]
        if "|" in term.index.sort.name:
            while isinstance(body, type(term)) and "|" in body.index.sort.name:
                inner = inner.binding(body.index)
                below, body = f"{below},{inner.names[body.index]}", body.body
            head = f"{operator}_{{{below}}}"
        else:
            head = f"{operator}_{{{below}=1}}^{{{term.index.sort.name}}}"
        text = inner.term(body)
        loose = isinstance(body, Add) or text.startswith("-")
        return f"{head} {_bracketed(text) if loose else text}"

    def derivative(self, term: Derivative) -> str:
        body: Term = term
        variables: list[str] = []
        while isinstance(body, Derivative):
            variables.append(rf"\partial {self.term(body.by)}")
            body = body.body
        top = r"\partial" if len(variables) == 1 else rf"\partial^{{{len(variables)}}}"
        bottom = " ".join(variables)
        if isinstance(body.argument if isinstance(body, Log) else body, Entry | Named):
            return rf"\frac{{{top} {self.term(body)}}}{{{bottom}}}"
        return rf"\frac{{{top}}}{{{bottom}}} {_bracketed(self.term(body))}"
