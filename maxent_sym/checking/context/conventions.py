"""The facts that authors lean on and never state, or state only in words."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum

from maxent_sym.checking.context.claims import Reader
from maxent_sym.checking.context.premises import Premise, Standing, unstated
from maxent_sym.logic.terms import Entry, Index, Point, Relation, Sign, Sort, Symbol, Term, as_term
from maxent_sym.reading.meaning.glossary import root_of
from maxent_sym.reading.meaning.laws import summed
from maxent_sym.reading.meaning.points import Scope
from maxent_sym.reading.notation.syntax import Name, Unreadable
from maxent_sym.reading.script.statements import FORMULA, Script, first_sentence
from maxent_sym.reading.survey.alphabet import Use
from maxent_sym.reading.survey.vocabulary import Vocabulary

ZERO, ONE = as_term(0), as_term(1)


class Trait(Enum):
    """What prose can say of a symbol, just before or after naming it."""

    NON_NEGATIVE = r"non-?negative|never negative|\bcounts?\b|非负|不小于 ?[0零]|次数|频数"
    POSITIVE = (
        r"(?<![a-z-])positive(?! class| label| example)|为正(?!类|例)|正[的数实常]|大于 ?[0零]|恒正"
    )
    BINARY = r"binary|0 or 1|0/1|zero or one|0 ?[或和与] ?1|二值"
    NORMALISED = (
        r"one-hot|sums? to (one|1)|adds? up to|distribution|\blaw\b|独热|和为 ?[1一]|分布|加起来"
    )
    UNNORMALISED = r"un-?normali[sz]ed|not (be )?normali[sz]ed|未归一|不必归一|不要求归一"


_USUALLY_POSITIVE = re.compile(r"\\(beta|tau|sigma|alpha)|[TkNMZ]|k_\{.*B.*\}")
_USUALLY_WEIGHTS = "hmgnN"  # as arrays: a base measure, a degeneracy or a count
_CLASSES = re.compile(r"(?i)softmax|cross[- ]entropy|one-hot|交叉熵|独热")
_ONE_HOT = re.compile(r"(?i)one[- ]?hot|独热")
_NORMALISERS = re.compile(r"Z|A|C|\\[pP]si|\\Xi")


def traits_of(script: Script, vocabulary: Vocabulary) -> dict[str, set[Trait]]:
    found: dict[str, set[Trait]] = {}
    traits: set[Trait] = set()
    for statement in script.statements:
        node = vocabulary.try_parse(statement.sides[0].text)
        if statement.display or not isinstance(node, Name):
            continue
        before = re.split(rf"[{FORMULA},，;；]", statement.before)[-1][-30:]
        after = re.sub(
            rf"^(\W*(and|or|和|与|及)?\W*{FORMULA})+", "", first_sentence(statement.after)
        )
        near = f"{before} {after.split(FORMULA)[0][:60]}"
        listed = re.search(rf"{FORMULA}\s*(and|和|与|、)\s*$", statement.before)  # "laws a and b"
        own = {trait for trait in Trait if re.search(trait.value, near, re.IGNORECASE)}
        traits = own | traits if listed else own
        found.setdefault(vocabulary.alphabet.use(node).family, set()).update(traits)
    return found


@dataclass
class Conventions:
    traits: dict[str, set[Trait]]
    has_classes: bool
    is_one_hot: bool
    stated_sums: frozenset[Symbol] = frozenset()
    _known: dict[Symbol, list[Premise]] = field(default_factory=dict)

    @classmethod
    def of(cls, script: Script, vocabulary: Vocabulary) -> "Conventions":
        return cls(
            traits_of(script, vocabulary),
            bool(_CLASSES.search(script.prose)),
            bool(_ONE_HOT.search(script.prose)),
        )

    def forget(self, stated_sums: set[Symbol]) -> None:
        self.stated_sums = frozenset(stated_sums)
        self._known.clear()

    def about(self, symbols: frozenset[Symbol], reader: Reader) -> list[Premise]:
        """The conventions on these symbols, and on those that the conventions bring in."""
        found: dict[Symbol, list[Premise]] = {}
        waiting = sorted(symbols, key=lambda symbol: symbol.template, reverse=True)
        while waiting:
            symbol = waiting.pop()
            if symbol in found or symbol not in reader.glossary.unknowns:
                continue
            if symbol not in self._known:
                self._known[symbol] = list(self._premises(symbol, reader))
            found[symbol] = self._known[symbol]
            brought = {other for premise in found[symbol] for other in premise.symbols}
            waiting += sorted(brought, key=lambda symbol: symbol.template)
        ordered = sorted(found, key=lambda symbol: (-len(symbol.sorts), symbol.template))
        return [premise for symbol in ordered for premise in found[symbol]]

    def _premises(self, symbol: Symbol, reader: Reader) -> Iterator[Premise]:
        use = reader.glossary.unknowns[symbol].use
        traits = self.traits.get(use.family, set())
        entry = symbol(*_indices(use, symbol.sorts))

        def fact(left: Term, sign: Sign, right: Term, standing: Standing) -> Premise:
            return Premise(unstated(Relation(left, sign, right)), standing)

        if is_distribution(use, reader.vocabulary):
            counted = "{" in use.base and len(symbol.sorts) > 1  # P̃(x,y) is often 0
            yield fact(entry, "≥" if counted else ">", ZERO, Standing.STATED)
            if Trait.UNNORMALISED not in traits:
                yield from self._laws(use, entry, reader)
            return
        if Trait.NON_NEGATIVE in traits or Trait.BINARY in traits:
            yield fact(entry, "≥", ZERO, Standing.STATED)
        elif Trait.POSITIVE in traits:
            yield fact(entry, ">", ZERO, Standing.STATED)
        elif (
            use.base in _USUALLY_WEIGHTS
            if use.spots and use.base != r"\sigma"
            else _USUALLY_POSITIVE.fullmatch(use.family)
        ):
            yield fact(entry, ">", ZERO, Standing.LIKELY)
        elif use.args and (use.base == "f" or (use.scripts and use.base in ("F", r"\phi"))):
            yield fact(entry, "≥", ZERO, Standing.LIKELY)
        if Trait.BINARY in traits:
            yield fact(entry * entry, "=", entry, Standing.LIKELY)
        target = self.has_classes and use.base in ("y", "t") and Trait.BINARY not in traits
        if entry.points and (
            (target and not use.args) or (Trait.NORMALISED in traits and len(use.args) < 2)
        ):
            yield fact(entry, "≥", ZERO, Standing.LIKELY)
            if symbol not in self.stated_sums:
                yield fact(summed(_last(use, entry), entry), "=", ONE, Standing.LIKELY)
        if _NORMALISERS.fullmatch(use.base):
            yield from self._normalising(symbol, reader)

    def _laws(self, use: Use, entry: Entry, reader: Reader) -> Iterator[Premise]:
        """A marginal or a conditional of the family's joint, or else a sum of 1."""
        indices = [point for point in entry.points if isinstance(point, Index)]
        spots = list(zip(indices, use.spots, strict=False))
        drawn = [i for i, spot in spots if not spot.given and (not spot.scripted or not use.args)]
        drawn = drawn or [index for index, spot in spots if not spot.given]
        given = [index for index, spot in spots if spot.given]
        if joint := _joint(use, indices, reader):
            whole, others = joint
            value = summed(others, whole)
            value = value / summed([*drawn, *others], whole) if given else value
            yield Premise(unstated(Relation(entry, "=", value), entry.symbol), Standing.STATED)
        elif not drawn or (not use.args and not _is_whole(use, entry, reader)):
            yield Premise(unstated(Relation(entry, "<", ONE)), Standing.STATED)
        elif entry.symbol not in self.stated_sums:
            doubtful = not use.args and len(drawn) > 1  # p_ij may be a joint, or rows
            standing = Standing.LIKELY if doubtful else Standing.STATED
            yield Premise(unstated(Relation(summed(drawn, entry), "=", ONE)), standing)

    @staticmethod
    def _normalising(symbol: Symbol, reader: Reader) -> Iterator[Premise]:
        """A `Z` that is never defined is whatever makes the distribution above it sum to 1."""
        meaning = reader.meaning()
        for use in meaning.distributions():
            indices = _indices(use, [meaning.sort_at(use, at) for at in range(len(use.spots))])
            with suppress(Unreadable):
                value = meaning.at(use, dict(enumerate(indices)), Scope())
                if symbol in value.symbols:
                    drawn = [
                        i for i, spot in zip(indices, use.spots, strict=True) if not spot.given
                    ]
                    relation = Relation(summed(drawn, value), "=", ONE)
                    yield Premise(unstated(relation, symbol), Standing.STATED)
                    return


def is_distribution(use: Use, vocabulary: Vocabulary) -> bool:
    if root_of(use.base) == "Q":  # more often a value function, or a heat
        return (bool(use.spots) and len(use.args) == 1) or "|" in use.name.separators
    return vocabulary.alphabet.is_probability(use.base) and bool(
        use.spots or use.args or use.base == "p"
    )


def _indices(use: Use, sorts: Sequence[Sort]) -> list[Index]:
    names = [spot.letter or spot.kind or "i" for spot in use.spots]
    return [Index(name, sort) for name, sort in zip([*names, *"jkl"], sorts, strict=False)]


def _last(use: Use, entry: Entry) -> list[Index]:
    point = entry.points[0 if use.name.sup and not use.args else -1]
    return [point] if isinstance(point, Index) else []


def _is_whole(use: Use, entry: Entry, reader: Reader) -> bool:
    """Whether `p_i` runs over all outcomes, and not over samples or part of a range."""
    sort = entry.symbol.sorts[0]
    usual = reader.meaning().sort_at(use, 0) if use.spots else sort
    return (sort == usual or bool(sort.size)) and use.family not in reader.vocabulary.complemented


def _joint(use: Use, indices: list[Index], reader: Reader) -> tuple[Term, list[Index]] | None:
    """The family's widest joint at these indices, and the indices that it has besides."""
    meaning, sorts = reader.meaning(), [index.sort for index in indices]
    conditional = any(spot.given for spot in use.spots)
    if not use.args or len(set(sorts)) < len(sorts):
        return None
    for example in meaning.examples(use):
        theirs = [meaning.sort_at(example, at) for at in range(len(example.spots))]
        wider = len(theirs) > len(sorts) or (conditional and len(theirs) == len(sorts))
        alike = [i.skeleton for i in example.parameters] == [i.skeleton for i in use.parameters]
        if "|" in example.name.separators or not (wider and alike and set(sorts) <= set(theirs)):
            continue
        kinds = dict(zip((spot.kind for spot in example.spots), theirs, strict=True))
        if any(
            kinds.get(spot.kind, sort) != sort for spot, sort in zip(use.spots, sorts, strict=False)
        ):
            continue
        own = dict(zip(sorts, indices, strict=True))
        every = [own.get(new.sort, new) for new in _indices(example, theirs)]
        points: dict[int, Point] = dict(enumerate(every))
        with suppress(Unreadable):
            whole = meaning.at(example, points, Scope())
            uses = (
                reader.glossary.unknowns[x].use
                for x in meaning.known(whole)
                if x.sorts == tuple(sorts)
            )
            circular = any(each.template == use.template for each in uses)
            if not circular:
                return whole, [index for index in every if index not in indices]
    return None
