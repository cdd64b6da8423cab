r"""The grammar of one side of a relation.

It is written by hand because the reach of `\log`, `\sum` and `/` depends on the reading, and
whether `w(…)` is a call depends on the document.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from maxent_sym.reading import syntax as s
from maxent_sym.reading.cursor import MATRICES, Cursor, Tokens, require_readable, split
from maxent_sym.reading.reading import Reading, Twist
from maxent_sym.reading.spellings import BOUNDS, FUNCTIONS, SIGNS
from maxent_sym.reading.tokens import Token, spell, tokenize
from maxent_sym.words import Words

MAX_TOKENS = 20_000

EXPECTATIONS = ("E", r"\mathbb{E}", r"\mathcal{E}")
_OPERATOR = re.compile(r"\\mathbb\{[EI1V]\}|\\mathrm\{(?i:var|cov|kl|softmax|sigmoid|logit)\}")
_TIMES = (r"\cdot", r"\times", "*")
_LOGS = (r"\log", r"\ln", r"\sum")
_OPENERS = ("(", "[", r"\{", "{")
_SEPARATORS = (",", "|", ";", r"\|")
_DIFFERENTIALS = (r"\partial", "d", r"\delta")
_MARKS = ("*", r"\#", r"\dagger", "+", "-", "**")
_TOO_LONG = Words("longer than {limit} tokens", "超过 {limit} 个记号").fill(limit=MAX_TOKENS)
_RANGE = Words("cannot read the range `{text}`", "读不懂求和范围 `{text}`")


def parse(text: str, functions: frozenset[str], reading: Reading | None = None) -> s.Node:
    """`functions` are the names whose brackets hold an argument even when it is a sum."""
    reading = reading or Reading()
    node, consulted = _parse(text, functions, reading.twists)
    reading.open |= consulted
    return node


@lru_cache(maxsize=4096)
def _parse(
    text: str, functions: frozenset[str], twists: frozenset[Twist]
) -> tuple[s.Node, frozenset[Twist]]:
    tokens = tokenize(text)
    if len(tokens) > MAX_TOKENS:
        raise s.Unreadable(_TOO_LONG)
    require_readable(tokens)
    reading = Reading(twists)
    return _Parser(tokens, functions, reading).whole(), frozenset(reading.open)


def function_key(base: str, subscripted: bool) -> str:
    return base + "_" * subscripted


def _is_tag(script: Tokens) -> bool:
    """A superscript of words, such as `old` or `SC-GIS`."""
    worded = any(token.text.startswith(r"\mathrm") or token.kind == "prose" for token in script)
    return worded and all(
        token.kind in ("letter", "prose") or token.text == "-" for token in script
    )


def _has_second_product(body: s.Node, letters: set[str]) -> bool:
    """`Π_t a_t Π_t b_t` is two products side by side."""
    last = body.factors[-1] if isinstance(body, s.Factors) else None
    if not (isinstance(last, s.Iterated) and last.operator == r"\prod"):
        return False
    free = {name.text for name in last.names()} - {binder.letter for binder in last.binders}
    return letters.isdisjoint(free)


class _Parser(Cursor):
    def __init__(
        self, tokens: Tokens, functions: frozenset[str], reading: Reading, depth: int = 0
    ) -> None:
        super().__init__(tokens, depth)
        self.functions = functions
        self.reading = reading
        self.stops: tuple[str, ...] = ()  # functions that end the product being read

    def part(self, tokens: Tokens) -> s.Node:
        with self.nested():
            return _Parser(tokens, self.functions, self.reading, self.depth).whole()

    def whole(self) -> s.Node:
        node = self.expression()
        if self.peek().text in SIGNS:
            sign = self.next().text
            right = self.expression()
            node = s.Comparison(self.tokens, node, sign, right)
        elif self.take(r"\over"):
            node = s.Quotient(self.tokens, node, self.expression())
        if not self.done:
            raise self.unexpected()
        return node

    def item(self, tokens: Tokens) -> s.Node:
        """A subscript or an argument, which need only name something."""
        if not tokens:
            raise self.unexpected()
        if len(tokens) == 1 and tokens[0].kind not in ("letter", "number"):
            return s.Label(tokens)
        return self.part(tokens)

    # Sums and products.

    def expression(self) -> s.Node:
        start = self.at
        terms = [self.signed()]
        while self.peek().text in ("+", "-"):
            terms.append(self.signed())
        if len(terms) == 1 and not terms[0].negative:
            return terms[0].body
        return s.Terms(self.since(start), tuple(terms))

    def signed(self) -> s.Signed:
        start, negative = self.at, False
        while self.peek().text in ("+", "-"):
            negative ^= self.next().text == "-"
        body = self.product()
        return s.Signed(self.since(start), negative, body)

    def product(self) -> s.Node:
        start = self.at
        factors = [self.factor()]
        while True:
            if self.take("/"):
                top = self.joined(factors)
                bottom = self.divisor(top)
                factors = [s.Quotient(self.since(start), top, bottom)]
            elif self.peek(int(self.peek().text in _TIMES)).text in self.stops:
                break
            elif self.take(*_TIMES):
                factors.append(self.signed_factor())
            elif self.at_factor():
                factors.append(self.factor())
            else:
                break
        return factors[0] if len(factors) == 1 else s.Factors(self.since(start), tuple(factors))

    def joined(self, factors: list[s.Node]) -> s.Node:
        tokens = tuple(token for factor in factors for token in factor.tokens)
        return factors[0] if len(factors) == 1 else s.Factors(tokens, tuple(factors))

    def divisor(self, top: s.Node) -> s.Node:
        """`E/kT` divides by both letters, `1/Z exp(…)` and `1/2 x` by one factor."""
        factors = [self.signed_factor()]
        if not self.at_factor():
            return factors[0]
        first = factors[0]
        light = isinstance(first, s.Name) and not first.args
        light |= isinstance(first, s.Numeral) and not isinstance(top, s.Numeral)
        usual = light and self.peek().kind == "letter" and self.peek().text != "e"
        if usual != self.reading.takes(Twist.OTHER_SLASH):
            while self.at_factor() and (not usual or self.peek().kind == "letter"):
                factors.append(self.factor())
        return self.joined(factors)

    def at_factor(self) -> bool:
        token = self.peek()
        if token.text in ("|", r"\|"):
            return any(later.text == token.text for later in self.tokens[self.at + 1 :])
        return token.kind in ("letter", "number", "function", "begin") or token.text in (
            *_OPENERS,
            *(r"\frac", r"\sum", r"\prod", r"\partial", r"\nabla", r"\langle"),
            *(r"\underbrace", r"\overbrace"),
        )

    def signed_factor(self) -> s.Node:
        start = self.at
        if not self.take("-"):
            return self.factor()
        body = self.factor()
        return s.Terms(self.since(start), (s.Signed(self.since(start), True, body),))

    def factor(self) -> s.Node:
        with self.nested():
            start, token = self.at, self.peek()
            if token.text in (r"\sum", r"\prod") or (
                token.text in (r"\Sigma", r"\Pi") and self.at_range()
            ):
                return self.iterated()
            if token.kind == "function":
                return self.applied() if token.text[1:] in FUNCTIONS else self.optimum()
            if token.text in (r"\nabla", r"\partial"):
                return self.operator_derivative()
            return self.powers(self.primary(), start)

    def powers(self, node: s.Node, start: int) -> s.Node:
        while self.peek().text in ("^", "_", "'", "!"):
            if self.take("!"):  # some positive number that depends on its argument
                node = s.Name(self.since(start), s.FACTORIAL, args=(node,))
                continue
            if self.take("'"):
                node = s.Differentiated(self.since(start), node, ())
                continue
            raised, script = self.next().text == "^", self.argument()
            if raised and spell(script) in ("T", r"\top"):
                node = s.Transposed(self.since(start), node)
            elif raised:
                node = s.Power(self.since(start), node, self.part(script))
            else:
                node = s.Component(self.since(start), node, self.item(script))
        return node

    def primary(self) -> s.Node:
        start, token = self.at, self.peek()
        if token.kind == "letter":
            return self.name(self.next(), start)
        if token.kind == "number":
            self.next()
            scale = 100 if self.take(r"\%") else 1
            return s.Numeral(self.since(start), Fraction(token.text) / scale)
        if token.kind == "begin" or (token.text == r"\{" and self.peek(1).kind == "begin"):
            return self.cases()
        if self.take(r"\frac"):
            return self.fraction(start)
        if self.take(r"\underbrace", r"\overbrace"):
            body = self.part(self.argument())
            if self.take("_", "^"):
                self.argument()
            return s.Bracketed(self.since(start), "{", body)
        if token.text in ("|", r"\|"):
            return self.bars()
        if token.text not in (*_OPENERS, r"\langle"):
            raise self.unexpected()
        inner = self.inside()
        if token.text == "{" and self.is_head(inner):  # `{f_i}(x,y)`, as editors export it
            rest = self.tokens[self.at + len(inner) + 2 :]
            inner = (replace(inner[0], start=token.start), *inner[1:-1], inner[-1])
            closer = self.tokens[self.closes[self.at]]
            inner = (*inner[:-1], replace(inner[-1], end=closer.end))
            Cursor.__init__(self, self.tokens[: self.at] + inner + rest, self.depth)
            self.at = start
            return self.primary()
        self.bracket()
        if token.text == r"\langle" and len(pair := split(inner, [","])[0]) == 2:
            left = s.Transposed(pair[0], self.part(pair[0]))
            return s.Factors(self.since(start), (left, self.part(pair[1])))
        if token.text == r"\langle":
            sub = self.subscripts(self.argument()) if self.take("_") else ()
            return s.Name(self.since(start), s.ANGLES, sub, args=(self.part(inner),))
        return s.Bracketed(self.since(start), token.text, self.part(inner))

    def is_head(self, inner: Tokens) -> bool:
        """Whether these tokens are one letter with its scripts, and no power."""
        if len(inner) < 3 or inner[0].kind != "letter" or inner[1].text != "_":
            return False
        cursor = Cursor(inner[2:])
        cursor.argument()
        return cursor.done and self.peek(len(inner) + 2).text in ("(", "^")

    def bars(self) -> s.Node:
        start, bar = self.at, self.next().text
        parts, found = split(self.tokens[self.at :], [bar])
        if not found:
            raise self.unexpected()
        self.at += len(parts[0]) + 1
        if bar == r"\|" and self.peek().text == "_" and self.peek(1).text == "2":
            self.at += 2
        return s.Bracketed(self.since(start), bar, self.part(parts[0]))

    def cases(self) -> s.Node:
        start = self.at
        braced = self.take(r"\{")
        if not (braced or "cases" in self.peek().text):
            raise s.Unreadable(MATRICES)
        self.next()
        first = self.at
        while self.peek().kind != "end":
            self.next()
        rows = [row for row in split(self.since(first), ["\\\\"])[0] if row]
        self.next()
        self.take(r"\right.")
        values, conditions = [], []
        for row in rows:
            words = [token.text for token in row if token.kind == "prose"]
            cells = [cell for cell in split(row, ["&", ",", r"\quad", ".", *words])[0] if cell]
            if not 1 <= len(cells) <= 2:
                raise s.Unreadable(MATRICES)
            values.append(self.part(cells[0]))
            conditions.append(s.bare(self.part(cells[1])) if cells[1:] else s.Label(row))
        return s.Cases(self.since(start), tuple(values), tuple(conditions))

    # Names.

    def name(self, head: Token, start: int) -> s.Node:
        base, primes = head.text, 0
        sub: tuple[s.Node, ...] = ()
        sup: tuple[s.Node, ...] = ()
        power: Tokens = ()
        if self.peek().kind == "number" and self.peek().start == head.end and base != "e":
            sub = (self.part((self.next(),)),)  # `w0`, typed without its underscore
        while self.peek().text in ("_", "^", "'"):
            before, mark = self.at, self.next().text
            script = () if mark == "'" else self.argument()
            text = spell(script)
            if mark == "_":
                sub += self.subscripts(script)
            elif not text.strip("'"):
                primes += len(text) or 1
            elif re.fullmatch(r"'+\(\w\)", text):
                primes, sup = text.count("'"), (self.part(script[-2:-1]),)
            elif text in _MARKS or (base != "e" and _is_tag(script)):
                base += f"^{{{text}}}"
            elif base != "e" and re.fullmatch(r"\((\w|[a-z][-+]1)\)", text):
                sup = (self.part(script[1:-1]),)
            elif self.peek().text == "_" or (text == "2" and self.at_arguments(base, sub)):
                power = script
            else:
                self.at = before
                break
        args, separators = self.arguments(base, sub)
        node = s.Name(self.since(start), base, sub, sup, primes, args, separators, head.bold)
        if spell(power) in ("T", r"\top"):
            return s.Transposed(node.tokens, node)
        return s.Power(node.tokens, node, self.part(power)) if power else node

    def subscripts(self, script: Tokens) -> tuple[s.Node, ...]:
        try:
            items = [self.item(part) for part in split(script, [","])[0]]
        except s.Unreadable:
            if not script:
                raise
            return (s.Label(script),)
        glued = (item.factors if isinstance(item, s.Factors) else (item,) for item in items)
        return tuple(node for nodes in glued for node in nodes)

    def at_arguments(self, base: str, sub: tuple[s.Node, ...]) -> bool:
        """`Z_w(x)` is a call and `w_0(1 - p)` a product."""
        opener = self.peek().text
        if opener not in ("(", "[", r"\{") or self.at not in self.closes:
            return False
        inner = self.inside()
        if _OPERATOR.fullmatch(base) or (base in EXPECTATIONS and self.averages(sub, opener)):
            return True
        if len(split(inner, (*_SEPARATORS, *SIGNS))[0]) > 1:
            return True
        if function_key(base, bool(sub)) in self.functions and opener == "(":
            itself = [at for at, token in enumerate(inner) if token.text == base]
            return all(spell(inner[at + 1 : at + 2]) == "(" for at in itself)
        return self.is_atom(inner) and (opener == "(" or inner[0].kind == "letter")

    def is_atom(self, tokens: Tokens) -> bool:
        cursor = Cursor(tokens)
        if cursor.done or cursor.next().kind == "function":
            return False
        while not cursor.done:
            mark = cursor.next().text
            if mark not in ("'", "_", "^") or (mark != "'" and cursor.done):
                return False
            if mark != "'" and cursor.argument()[:1] and mark == "^" and tokens[0].text == "e":
                return False
        return True

    @staticmethod
    def averages(sub: tuple[s.Node, ...], opener: str) -> bool:
        """Whether an `E` is an expectation, and not an energy `E_i`."""
        if not sub:
            return opener != ""
        return any(re.search(r"[pPqQ]|\\pi|\\sim", node.text) for node in sub)

    def arguments(
        self, base: str, sub: tuple[s.Node, ...]
    ) -> tuple[tuple[s.Node, ...], tuple[str, ...]]:
        if self.peek().text == "{" and self.peek(1).text == "(":
            inner = Cursor(self.inside())
            if inner.closes.get(0) == len(inner.tokens) - 1:  # `P{(y|x)}`
                rest = self.tokens[self.closes[self.at] + 1 :]
                at = self.at
                Cursor.__init__(self, self.tokens[:at] + inner.tokens + rest, self.depth)
                self.at = at
        if self.at_arguments(base, sub):
            parts, separators = split(self.bracket(), _SEPARATORS)
            return tuple(map(self.item, parts)), tuple(separators)
        expects = base == r"\mathbb{E}" or (base == "E" and self.averages(sub, ""))
        return ((self.product(),) if expects and self.at_factor() else ()), ()

    # Operators that reach to the right.

    def at_range(self) -> bool:
        r"""Whether the capital at the cursor is typed for `\sum` or `\prod`."""
        script = [token.text for token in self.tokens[self.at + 1 : self.at + 5]]
        return script[:1] == ["_"] and bool(
            re.match(r"\{?[a-z]($|[^a-z])", " ".join(script[1:]).replace("{ ", "{"))
        )

    def scripts(self) -> tuple[Tokens, Tokens]:
        found: dict[str, Tokens] = {}
        while self.peek().text in ("_", "^"):
            mark = self.next().text
            found[mark] = self.argument()
        return found.get("_", ()), found.get("^", ())

    def applied(self) -> s.Node:
        start, function = self.at, self.next().text
        below, above = self.scripts()
        if function == r"\sqrt":
            argument = self.part(self.argument())
            return self.powers(s.Applied(self.since(start), function, argument), start)
        if function == r"\exp" and above and not self.at_factor():
            return s.Applied(self.since(start), function, self.part(above))
        base = self.part(below) if below else None
        first = self.at
        if bracketed := self.peek().text in _OPENERS:
            argument = self.primary()
            outer = function == r"\exp" or not isinstance(argument, s.Bracketed)
            if self.peek().text == "^" and (outer or self.reading.takes(Twist.OUTER_POWER)):
                return self.powers(s.Applied(self.since(start), function, argument, base), start)
            argument = self.powers(argument, first)
        else:
            with self.stopping_at(
                *[function] * (function == r"\exp")
            ):  # in `exp Σ a exp Σ b` the first sum ends early
                argument = self.signed_factor()
        more = self.at_factor() or self.peek().text in ("/", *_TIMES)
        if more and self.peek(int(self.peek().text in _TIMES)).text not in (function, *_LOGS):
            usual = not bracketed and isinstance(argument, s.Numeral | s.Transposed | s.Terms)
            usual &= self.peek().kind == "letter"
            may = function != r"\exp" or not bracketed
            if may and usual != self.reading.takes(Twist.WIDE_FUNCTION):
                self.at = first
                with self.stopping_at(*_LOGS):
                    argument = self.negated_product()
        node = s.Applied(self.since(start), function, argument, base)
        return s.Power(node.tokens, node, self.part(above)) if above else node

    @contextmanager
    def stopping_at(self, *functions: str) -> Iterator[None]:
        outer, self.stops = self.stops, functions
        yield
        self.stops = outer

    def negated_product(self) -> s.Node:
        start, negative = self.at, self.take("-")
        body = self.product()
        tokens = self.since(start)
        return s.Terms(tokens, (s.Signed(tokens, True, body),)) if negative else body

    def optimum(self) -> s.Node:
        start, operator = self.at, ""
        while self.peek().kind == "function" and self.peek().text[1:] not in FUNCTIONS:
            word = self.next().text[1:]
            operator += dict(zip(BOUNDS, ("max", "min"), strict=True)).get(word, word)
            if operator != "arg":
                break
        over = self.subscripts(below) if (below := self.scripts()[0]) else ()
        body = self.expression()
        return s.Optimum(self.since(start), re.sub("imi[sz]e", "", operator), over, body)

    def iterated(self) -> s.Node:
        start = self.at
        operator = r"\sum" if self.next().text in (r"\sum", r"\Sigma") else r"\prod"
        binders = self.binders(*self.scripts())
        first = self.at
        terms = [self.signed()]
        letters = {binder.letter for binder in binders}
        if operator == r"\prod" and _has_second_product(terms[0].body, letters):
            self.at = first
            with self.stopping_at(operator):
                terms = [self.signed()]
        while operator == r"\sum" and (later := self.later_term(letters)):
            terms.append(later)
        plain = len(terms) == 1 and not terms[0].negative
        body = terms[0].body if plain else s.Terms(self.since(first), tuple(terms))
        return s.Iterated(self.since(start), operator, binders, body)

    def later_term(self, letters: set[str]) -> s.Signed | None:
        """The next term, if it uses the sum's index, does not sum over it, and is read as inside."""
        if self.peek().text not in ("+", "-"):
            return None
        ahead = split(self.tokens[self.at + 1 :], ("+", "-"))[0][0]
        uses = any(token.text in letters for token in ahead)
        bound = {
            token.text
            for at, operator in enumerate(ahead)
            if operator.text in (r"\sum", r"\prod")
            for token in ahead[at + 2 : at + 7]
        }
        if uses and not bound & letters and self.reading.takes(Twist.WIDE_SUM):
            return self.signed()
        return None

    def binders(self, below: Tokens, above: Tokens) -> tuple[s.Binder, ...]:
        if below and below[0].text == "(" and len(Cursor(below).inside()) + 2 == len(below):
            below = below[1:-1]
        high = self.part(above) if above else None
        found: dict[str, s.Binder] = {}
        for part in filter(None, split(below, (",", "\\\\", ";"))[0]):
            for binder in self.binder(part, high):
                if binder.letter in found and binder.excluded:
                    binder = replace(found[binder.letter], excluded=binder.excluded)
                found[binder.letter] = binder
        return tuple(found.values())

    def binder(self, tokens: Tokens, high: s.Node | None) -> list[s.Binder]:
        parts, signs = split(tokens, tuple(SIGNS))
        head = self.part(parts[1] if signs == ["≤", "≤"] else parts[0])
        nodes = head.factors if isinstance(head, s.Factors) else (head,)
        if isinstance(head, s.Name) and len(head.sub) == 1 and not signs:  # Σ_{x_i}
            nodes = head.sub
        letters = [letter for node in nodes if (letter := s.letter_of(node))]
        if len(letters) == len(nodes):
            plain = s.Binder(tokens, letters[0], high=high)
            match signs:
                case []:
                    return [replace(plain, letter=letter) for letter in letters]
                case ["="] if high:
                    return [replace(plain, low=self.part(parts[1]))]
                case ["="] if spell(parts[1]) == "1":
                    return [plain]
                case ["∈"]:
                    return [replace(plain, within=spell(parts[1]), high=None)]
                case ["≤"] | ["<"]:
                    last = spell(parts[1]) + "-1" * (signs == ["<"])
                    return [replace(plain, high=self.part(tokenize(last)))]
                case ["≠"]:
                    return [replace(plain, excluded=self.part(parts[1]))]
                case ["≤", "≤"]:
                    return [replace(plain, low=self.part(parts[0]), high=self.part(parts[2]))]
        raise s.Unreadable(_RANGE.fill(text=spell(tokens)))

    # Derivatives.

    def fraction(self, start: int) -> s.Node:
        top, bottom = self.argument(), self.argument()
        mark = top[0].text if top else ""
        if mark not in _DIFFERENTIALS or len(bottom) < 2 or bottom[0].text != mark:
            return s.Quotient(self.since(start), self.part(top), self.part(bottom))
        if bottom[1].text in ("_", "+", "-") or (len(top) > 1 and top[1].text == "_"):
            return s.Quotient(self.since(start), self.part(top), self.part(bottom))
        above = Cursor(top[1:])
        order = spell(above.argument()) if above.take("^") else "1"
        by = self.variables(bottom, mark)
        if order != str(len(by)):
            raise s.Unreadable(_RANGE.fill(text=spell(bottom)))
        body = self.operand(whole=True) if above.done else self.part(above.tokens[above.at :])
        return s.Differentiated(self.since(start), body, by)

    def variables(self, bottom: Tokens, mark: str) -> tuple[s.Node, ...]:
        by: list[s.Node] = []
        for part in split(bottom, [mark])[0][1:]:
            twice = spell(part[:2]) == "^2"
            node = s.bare(self.part(part[2:] if twice else part))
            if isinstance(node, s.Power) and node.exponent.text == "2":
                node, twice = s.bare(node.base), True
            by += [node] * (1 + twice)
        return tuple(by)

    def operator_derivative(self) -> s.Node:
        r"""`∇_w L`, `∂_β Z` and `∂L/∂w`."""
        start, operator = self.at, self.next().text
        below, above = self.scripts()
        if above and operator == r"\nabla":
            raise s.Unreadable(MATRICES)
        if below or operator == r"\nabla":
            by = (self.part(below),) * (2 if above else 1) if below else ()
            body = self.operand(whole=False)
            return s.Differentiated(self.since(start), body, by)
        body = self.factor()
        if not self.take("/") or self.peek().text != r"\partial":
            raise self.unexpected()
        first = self.at
        while self.take(r"\partial"):
            self.factor()
        by = self.variables(self.since(first), r"\partial")
        return s.Differentiated(self.since(start), body, by)

    def operand(self, *, whole: bool) -> s.Node:
        start = self.at
        whole &= self.peek().text not in _OPENERS
        body = self.signed_factor()
        more = self.at_factor() or self.peek().text in ("/", *_TIMES)
        if more and whole != self.reading.takes(Twist.OTHER_OPERAND):
            self.at = start
            return self.negated_product()
        return body
