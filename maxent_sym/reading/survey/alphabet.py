"""Which letters of a document are indices, and how a name divides into indices and the rest."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from maxent_sym.reading.notation import syntax as s

_ARGUMENT_LETTERS = frozenset("abcdhijklmnorstuvxyz")  # what a probability can be taken of
_SCRIPT_LETTERS = frozenset("ijk")
_PROBABILITY = re.compile(r"(\\(tilde|hat|bar|mathbb)\{)?([pPq]|Q|\\pi)\}?(\^.*)?")


def stem(letter: str) -> str:
    """`y'`, `y_w` and `ŷ` all run over what `y` does."""
    return re.sub(r"^\\\w+\{(.*)\}$", r"\1", re.split(r"['_^]", letter)[0])


def is_accented(name: str) -> bool:
    """A tilde, a hat or a bar, which on a distribution says that it was counted from data."""
    return name.startswith((r"\tilde", r"\hat", r"\bar"))


def _unmarked(base: str) -> str:
    return re.sub(r"^\\(tilde|hat|bar)\{(.*)\}$", r"\2", base.split("^")[0])


def is_hole(node: s.Node) -> bool:
    return isinstance(node, s.Label) and node.text == r"\cdot"


@dataclass(frozen=True)
class Spot:
    """Where a name holds an index."""

    node: s.Node
    letter: str | None  # None for a listed element, such as the 1 of `p_1`
    kind: str  # the letter that tells its set: `x` in `x_i`
    scripted: bool  # as a subscript or superscript, and not directly as an argument
    given: bool = False  # after the bar
    sample: s.Node | None = None  # the `n` of the label `y_n`


@dataclass(frozen=True)
class Item:
    """One subscript or argument."""

    node: s.Node
    skeleton: str  # its LaTeX with a # for each index
    spots: tuple[Spot, ...]
    is_point: bool


@dataclass(frozen=True)
class Use:
    """A name divided: `f_i(x,y)` is the template `f_{#1}(#2,#3)` at three spots."""

    name: s.Name
    base: str
    scripts: tuple[Item, ...]
    args: tuple[Item, ...]
    template: str
    family: str  # the base with its labels: \pi_{ref}
    spots: tuple[Spot, ...]
    parameters: tuple[Item, ...]

    @property
    def items(self) -> tuple[Item, ...]:
        return self.scripts + self.args

    @property
    def shape(self) -> tuple[object, ...]:
        return len(self.name.sub), len(self.name.sup), len(self.args), self.name.separators

    @property
    def script_count(self) -> int:
        return sum(len(item.spots) for item in self.scripts)

    def slot(self, at: int) -> tuple[str, int]:
        """The place that a spot fills; a subscript is one place whatever the arguments."""
        count = self.script_count
        return (f"{self.family}/{count}", at) if at < count else (self.template, at)


@dataclass
class Alphabet:
    bound: set[str] = field(default_factory=set)  # letters that some sum runs over
    scripts: set[str] = field(default_factory=set)  # indices when they are subscripts
    arguments: set[str] = field(default_factory=set)  # indices when they are arguments
    enumerated: set[str] = field(default_factory=set)  # `x` if `x_i` is the i-th value of x
    values: set[str] = field(default_factory=set)  # bases that stand for numbers somewhere
    listed: set[str] = field(default_factory=set)  # named outcomes: the A of y ∈ {A, B}
    twins: dict[str, str] = field(default_factory=dict)  # `p` where only `P` is ever used
    distributions: set[str] = field(default_factory=set)  # under other letters than p, q and π
    _uses: dict[object, Use] = field(default_factory=dict, init=False)

    def is_probability(self, base: str) -> bool:
        return bool(_PROBABILITY.fullmatch(base)) or _unmarked(base) in self.distributions

    def use(
        self,
        name: s.Name,
        *,
        literals: bool = False,
        random: frozenset[str] = frozenset(),
        numeric: frozenset[str] = frozenset(),
    ) -> Use:
        """`literals` takes `1` as an index; `random` letters are indices and `numeric` are not."""
        key = (name, literals, random, numeric)
        if key not in self._uses:
            self._uses[key] = _Divider(self, literals, random, numeric).use(name)
        return self._uses[key]


@dataclass(frozen=True)
class _Divider:
    alphabet: Alphabet
    literals: bool
    random: frozenset[str]
    numeric: frozenset[str]

    def use(self, name: s.Name) -> Use:
        base = self.alphabet.twins.get(name.base, name.base)
        capitals = {
            a.text
            for a in name.args
            if a.text.isupper() and a.text.lower() in self.alphabet.arguments
        }
        if not capitals <= self.random and (
            base == "Z" or self.alphabet.is_probability(base)
        ):  # P(Y|X) is P(y|x)
            return replace(self, random=self.random | capitals).use(name)
        sub = [self.item(node, scripted=True) for node in name.sub]
        sup = [self.item(node, scripted=True) for node in name.sup]
        bar = name.separators.index("|") if "|" in name.separators else len(name.args)
        args = [self.item(node, given=at > bar) for at, node in enumerate(name.args)]
        text = f"{{{base}}}" if "^" in base and (sup or name.primes) else base
        text += "'" * name.primes + _script("_{%s}", sub) + _script("^{(%s)}", sup)
        if base == s.ANGLES:
            text = rf"\langle {args[0].skeleton} \rangle" + text.removeprefix(base)
        elif args:
            parts = zip(("(", *name.separators), args, strict=True)
            text += "".join(f"{mark} "[: 1 + (mark == r"\|") * 2] + i.skeleton for mark, i in parts)
            text += ")"
        items = (*sub, *sup, *args)
        count = iter(range(1, 1000))
        return Use(
            name,
            base,
            (*sub, *sup),
            tuple(args),
            re.sub(r"(?<!\\)#", lambda _: f"#{next(count, 0)}", text),
            base + "'" * name.primes + _script("_{%s}", [i for i in sub + sup if not i.is_point]),
            tuple(spot for item in items for spot in item.spots),
            tuple(item for item in items if not item.is_point),
        )

    def item(self, node: s.Node, *, scripted: bool = False, given: bool = False) -> Item:
        inner = s.bare(node)
        if isinstance(inner, s.Comparison) and inner.sign == "=" and s.letter_of(inner.left):
            value = self.item(inner.right, given=given)  # P(Y = k | x) is P(k | x)
            if value.is_point:
                return value
        if spot := self.spot(inner, scripted, given):
            return Item(node, "#", (spot,), True)
        if isinstance(inner, s.Name):
            use = self.use(inner)
            element = not scripted and not inner.args and len(use.spots) == len(use.items) == 1
            element &= use.base not in self.alphabet.values and use.base in _ARGUMENT_LETTERS
            spots = tuple(
                Spot(p.node, p.letter, use.base if element else p.kind, p.scripted, given, p.sample)
                for p in use.spots
            )
            return Item(node, re.sub(r"#\d+", "#", use.template), spots, element)
        return self.compound(inner, given)

    def compound(self, node: s.Node, given: bool) -> Item:
        skeleton, text = "", node.text
        spots: list[Spot] = []
        for child in node.children:
            part = self.item(child, given=given)
            before, found, rest = text.partition(child.text)
            if found and part.spots and not isinstance(child, s.Numeral):
                skeleton, text = skeleton + before + part.skeleton, rest
                spots += part.spots
        return Item(node, skeleton + text, tuple(spots), False)

    def spot(self, node: s.Node, scripted: bool, given: bool) -> Spot | None:
        alphabet = self.alphabet
        if isinstance(node, s.Numeral) or node.text in alphabet.listed:
            return Spot(node, None, "", scripted, given) if self.literals else None
        if not isinstance(node, s.Name) or node.args or node.base in self.numeric:
            return None
        if node.letter in self.random:
            return Spot(node, node.base.lower(), node.base.lower(), scripted, given)
        kind = stem(node.base)
        if node.letter:
            known = kind in (alphabet.scripts if scripted else alphabet.arguments)
            return Spot(node, node.letter, kind, scripted, given) if known else None
        if kind not in alphabet.arguments | alphabet.bound or len(node.sub + node.sup) != 1:
            return None
        script = (node.sub + node.sup)[0]
        inner = self.spot(script, True, given)
        if inner and kind in alphabet.enumerated:
            return Spot(script, inner.letter, kind, False, given)
        if inner and inner.letter:
            return Spot(node, node.text, kind, scripted, given, script)
        return Spot(node, node.text, kind, scripted, given)


def _script(form: str, items: Sequence[Item]) -> str:
    glue = "" if all(item.is_point for item in items) else ","
    return form % glue.join(item.skeleton for item in items) if items else ""


def survey_alphabet(nodes: Sequence[s.Node], ranged: Iterable[str]) -> Alphabet:
    """`ranged` are the letters that a statement such as `i = 1, …, n` declares."""
    every = [node for root in nodes for node in root.walk()]
    names = [node for node in every if isinstance(node, s.Name)]
    bound = {stem(node.letter) for node in every if isinstance(node, s.Binder)} | set(ranged)
    for node in every:
        if isinstance(node, s.Comparison) and node.sign == "∼":
            bound |= {name.base.lower() for name in node.left.names()}
    values = {name.base for root in nodes for name in _as_numbers(root)}
    passed = {stem(a) for name in names for arg in name.args if (a := s.letter_of(_value(arg)))}
    arguments = bound | (passed & _ARGUMENT_LETTERS) - values
    varied = (by for node in every if isinstance(node, s.Differentiated) for by in node.by)
    entries = {x.text for by in varied if isinstance(by, s.Name) for x in by.sub + by.sup}
    entries = (entries & _ARGUMENT_LETTERS) - values
    scripts = _script_letters(names, arguments | entries | _SCRIPT_LETTERS, values)
    arguments |= passed & _SCRIPT_LETTERS
    called = {name.base for name in names if name.args or name.sub}
    twins = {
        name.base: twin
        for name in names
        if name.base not in called and _PROBABILITY.fullmatch(name.base)
        if (twin := re.sub("[pP]", lambda m: m[0].swapcase(), name.base)) in called
    }
    alphabet = Alphabet(bound, scripts, arguments, values=values, twins=twins)
    alphabet.distributions = set(_distributions(every, arguments))
    alphabet.enumerated = _enumerated(every, alphabet)
    return alphabet


def _distributions(nodes: Sequence[s.Node], indices: set[str]) -> Iterator[str]:
    """Whatever its letter, `r(y|x)` is a distribution, and so is the `w_i` of `w_i log w_i`."""
    accented = {
        (n.base, len(n.args)) for n in nodes if isinstance(n, s.Name) and is_accented(n.base)
    }
    for node in nodes:
        if isinstance(node, s.Name) and "|" in node.separators and not node.base.startswith("E"):
            if all(s.letter_of(arg) and stem(arg.text) in indices for arg in node.args[:2]):
                yield _unmarked(node.base)
        if isinstance(node, s.Name) and {(node.base, 1), (node.base, 2)} <= accented:
            yield _unmarked(node.base)  # an empirical joint, beside its marginal
        if isinstance(node, s.Comparison) and node.sign == "∼" and isinstance(node.right, s.Name):
            yield _unmarked(node.right.base)
        if isinstance(node, s.Name) and r"\|" in node.separators:
            yield from (_unmarked(arg.base) for arg in node.args if isinstance(arg, s.Name))
        if isinstance(node, s.Name) and node.base == "H" and node.separators == (",",):
            if _PROBABILITY.fullmatch(node.args[0].text):  # a cross-entropy
                yield node.args[1].text
        for left, right in pairwise(node.factors) if isinstance(node, s.Factors) else ():
            if (
                isinstance(left, s.Name)
                and isinstance(right, s.Applied)
                and (left.sub or left.args)
            ):
                logged = s.bare(right.argument)
                logged = s.bare(logged.top) if isinstance(logged, s.Quotient) else logged
                counts = left.base in "nNabxg"  # as in Stirling's formula, or the log-sum bound
                if right.function != r"\exp" and logged.text == left.text and not counts:
                    yield _unmarked(left.base)


def _value(node: s.Node) -> s.Node:
    return node.right if isinstance(node, s.Comparison) else node


def _as_numbers(node: s.Node, *, top: bool = True) -> Iterator[s.Name]:
    """The names that take part in arithmetic: not lone mentions, subscripts or arguments."""
    if isinstance(node, s.Name):
        yield from () if top else (node,)
        for arg in node.args:
            yield from _as_numbers(arg)
    elif not isinstance(node, s.Binder):
        for child in node.children:
            yield from _as_numbers(child, top=isinstance(node, s.Comparison | s.Optimum))


def _script_letters(names: Sequence[s.Name], known: set[str], values: set[str]) -> set[str]:
    """A small letter is an index if it stands where a known index does elsewhere."""
    places: dict[tuple[str, int, int], set[str]] = {}
    for name in names:
        for at, node in enumerate(scripts := name.sub + name.sup):
            if (letter := s.letter_of(node)) and re.fullmatch(r"[a-z]'*|\\ell", letter):
                places.setdefault((name.base, len(scripts), at), set()).add(stem(letter))
    arrays = {name.base for name in names if name.sub} & values
    beside = {letter for letters in places.values() if letters & known for letter in letters}
    beside |= {stem(n.text) for name in names if name.base == r"\delta" for n in name.sub[1:]}
    beside |= {n.text for name in names for n in name.sup if s.letter_of(n)}
    return known | {letter for letter in beside - arrays - set("pq") if not letter[0].isdigit()}


def _enumerated(nodes: Sequence[s.Node], alphabet: Alphabet) -> set[str]:
    """In `Σ_i p(x_i) …` the x_i list the values of x; elsewhere they are samples."""
    found = set()
    for node in nodes:
        if isinstance(node, s.Iterated) and node.operator == r"\sum":
            body = s.bare(node.body)
            for factor in body.factors if isinstance(body, s.Factors) else (body,):
                if isinstance(factor, s.Name) and alphabet.is_probability(factor.base):
                    parts = factor.separators.index("|") + 1 if "|" in factor.separators else None
                    elements = (_value(arg) for arg in factor.args[:parts])
                    found |= {e.base for e in elements if isinstance(e, s.Name) and e.sub}
    return found
