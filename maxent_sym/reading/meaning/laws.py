"""Which distribution an expectation is taken under, and the sum that it stands for."""

import re
from abc import ABC
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from maxent_sym.logic.terms import (
    Choice,
    Index,
    Mul,
    Size,
    Sort,
    Sum,
    Term,
)
from maxent_sym.reading.meaning.glossary import root_of
from maxent_sym.reading.meaning.names import Names
from maxent_sym.reading.meaning.points import Scope
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.notation.cursor import split
from maxent_sym.reading.notation.tokens import spell
from maxent_sym.reading.notation.twists import Twist
from maxent_sym.reading.survey.alphabet import Use, is_hole, stem
from maxent_sym.words import Words

WHICH = Words(
    "cannot tell which distribution `{text}` is taken under", "无法确定 `{text}` 是对哪个分布取的"
)


def summed(indices: Sequence[Index], body: Term) -> Term:
    return reduce(lambda inner, index: Sum(index, inner), reversed(indices), body)


@dataclass(frozen=True)
class Law:
    """A distribution, opened up over fresh indices."""

    indices: tuple[Index, ...]
    density: Term
    weight: Term  # the density times P̃(x), where a conditional is averaged over its contexts
    scope: Scope  # in which a random quantity is read

    def mean(self, body: Term) -> Term:
        return summed(self.indices, self.weight * body)


@dataclass
class Laws(Names, ABC):
    def average(self, name: s.Name, scope: Scope, body: Callable[[Scope], Term]) -> Term:
        laws = self.laws(name, scope)
        return reduce(lambda inner, law: law.mean(inner), reversed(laws), body(laws[-1].scope))

    def laws(self, name: s.Name, scope: Scope) -> list[Law]:
        """The subscript of an expectation: nothing, `p`, `y`, or `x ∼ p, y ∼ π(·|x)`."""
        found: list[Law] = []
        letters: list[str] = []
        for node in name.sub:
            if data := self.sample(node, letters, found[-1].scope if found else scope):
                found.append(data)
                letters = []
                continue
            drawn = node.left if isinstance(node, s.Comparison) and node.sign == "∼" else None
            letter = (s.letter_of(drawn or node) or "").lower()
            if stem(letter) in self.vocabulary.alphabet.arguments and letter not in "pq":
                letters.append(letter)
                if drawn is None:
                    continue
            written = node.right if isinstance(node, s.Comparison) else node
            if not isinstance(written, s.Name) or (drawn and not self.is_law(written, scope)):
                raise s.Unreadable(WHICH.fill(text=name.text))
            found.append(self.law(written, letters, name, found[-1].scope if found else scope))
            letters = []
        if letters or not found:
            found.append(self.law(None, letters, name, found[-1].scope if found else scope))
        return found

    def sample(self, node: s.Node, earlier: Sequence[str], scope: Scope) -> Law | None:
        """`(x, y) ∼ D` is the plain mean over a data set, whose rows give those letters."""
        parts, signs = split(node.tokens, ["∼"])
        source = spell(parts[-1])
        if not (signs and re.fullmatch(r"D|\\mathcal\{D\}|S|\\mathcal\{S\}", source)):
            return None
        row = Index("n", Sort("|D|"))
        drawn = split(tuple(t for t in parts[0] if t.text not in "()"), [","])[0]
        ranges, indices = self.vocabulary.ranges, self.vocabulary.alphabet.arguments
        letters = [x for x in (*earlier, *map(spell, drawn)) if stem(x) in indices]
        if not letters:
            return None
        rows = {x: Choice(f"{{{x}}}^{{(#1)}}", ranges.of_letter(x), (row,)) for x in letters}
        return Law((row,), 1 / Size(row.sort), 1 / Size(row.sort), scope.binding(rows))

    def is_law(self, name: s.Name, scope: Scope) -> bool:
        use = self.use(name, scope)
        defined = any(use.family == each.family for each in self.distributions())
        return defined or self.is_probability(use.base)

    def law(self, written: s.Node | None, letters: Sequence[str], of: s.Node, scope: Scope) -> Law:
        """`written` is the distribution as far as it is spelt out, `letters` what it draws."""
        stated = self.use(written, scope) if isinstance(written, s.Name) else None
        if isinstance(written, s.Name) and not self.is_law(written, scope):
            stated = None  # E_θ: the subscript only names a parameter
        example = self.example_of(stated, letters, of)
        drawn = [at for at, spot in enumerate(example.spots) if not spot.given]
        if example.args and example.script_count and len(drawn) > example.script_count:
            drawn = drawn[example.script_count :]
        names = [*letters] or [str(example.spots[at].letter) for at in drawn]
        if stated and not letters and len(stated.spots) == len(example.spots):
            names = [str(stated.spots[at].letter) for at in drawn]
        pairs = zip(names, drawn, strict=False)
        indices = [Index(name, self.sort_at(example, at)) for name, at in pairs]
        weights: list[Term] = []
        contexts = [at for at, spot in enumerate(example.spots) if spot.given]
        if contexts and not (stated and stated.spots) and (prior := self.prior(example, of, scope)):
            indices.insert(0, Index(str(prior.spots[0].letter), self.sort_at(prior, 0)))
            weights.append(self.at(prior, {0: indices[0]}, scope))
        inner = self.drawing(indices, scope)
        density = self.term(written, inner) if stated and written else self.at(example, {}, inner)
        if not set(indices) <= (density * Mul(tuple(weights))).free:
            raise s.Unreadable(WHICH.fill(text=of.text))
        return Law(tuple(indices), density, Mul((*weights, density)), inner)

    def drawing(self, indices: Sequence[Index], scope: Scope) -> Scope:
        return replace(
            scope.binding({index.name: index for index in indices}),
            implicit={**scope.implicit, **{index.sort: index for index in indices}},
            random=scope.random | {index.name.upper() for index in indices},
        )

    def example_of(self, stated: Use | None, letters: Sequence[str], of: s.Node) -> Use:
        if stated and stated.spots and not any(is_hole(item.node) for item in stated.args):
            if any(not spot.given for spot in stated.spots):
                return stated
        pool = self.examples(stated) if stated else list(self.distributions())
        ranges = self.vocabulary.ranges
        for example in pool:
            drawn = [self.sort_at(example, at) for at, x in enumerate(example.spots) if not x.given]
            if letters and drawn[-len(letters) :] != [ranges.of_letter(x) for x in letters]:
                continue
            if letters and not example.script_count and len(drawn) != len(letters):
                continue
            if drawn and not (stated and stated.args and len(stated.args) != len(example.args)):
                return example
        raise s.Unreadable(WHICH.fill(text=of.text))

    def prior(self, conditional: Use, of: s.Node, scope: Scope) -> Use | None:
        """P̃(x), if the context is not one that the formula holds fixed."""
        context = next(spot for spot in conditional.spots if spot.given)
        if context.letter in scope.bound:
            return None
        written = any(token.text == context.letter for token in of.tokens)
        if (written and context.letter in scope.free) != self.reading.takes(Twist.OTHER_CONTEXT):
            return None
        marginals = (u for u in self.distributions() if [x.kind for x in u.spots] == [context.kind])
        return min(marginals, key=lambda use: "{" not in use.base, default=None)

    def distributions(self) -> Iterator[Use]:
        """The document's distributions: the defined ones, latest first, then the others."""
        examples = [use for uses in self.vocabulary.examples.values() for use in uses]
        heads = [each for row in self.glossary.definitions.values() for each in row]
        heads.sort(key=lambda each: -each.line)
        defined = [each.head for each in heads if not each.restated and each.head.spots]
        plain = sorted(examples, key=lambda use: (root_of(use.base) not in "pP", -len(use.spots)))
        yield from (use for use in defined + plain if self.is_probability(use.base))
        softmax = re.compile(r"(?=.*(exp|e\^))(?=.*(frac|/))")
        yield from (
            each.head for each in heads if each.head in defined and softmax.match(each.body)
        )
