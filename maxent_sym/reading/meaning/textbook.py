"""The usual meaning of notation that a document uses without defining it."""

import re
from abc import ABC
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from maxent_sym.logic.substitution import reindex
from maxent_sym.logic.terms import (
    Delta,
    Exp,
    Index,
    Log,
    Mul,
    Point,
    Sum,
    Term,
    as_term,
)
from maxent_sym.reading.meaning.glossary import root_of
from maxent_sym.reading.meaning.laws import WHICH, Law, Laws, summed
from maxent_sym.reading.meaning.points import Scope
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.notation.twists import Twist
from maxent_sym.reading.survey.alphabet import Use
from maxent_sym.words import Words

_USUAL = Words("${name}$ has its textbook meaning", "${name}$ 取教科书中的通常含义")
_EVENT = Words("cannot read the condition `{text}`", "读不懂条件 `{text}`")


@dataclass
class Textbook(Laws, ABC):
    supplied: list[Words] = field(default_factory=list)

    def textbook(self, use: Use, scope: Scope) -> Term | None:
        word = re.sub(r"\\mathrm\{|\}", "", root_of(use.base))
        meaning = self.meaning_of(word if len(word) == 1 else word.lower(), use)
        value = meaning(use, scope) if meaning else None
        if value is not None and word != r"\delta":
            self.supplied.append(_USUAL.fill(name=use.name.text))
        return value

    def meaning_of(self, word: str, use: Use) -> Callable[[Use, Scope], Term | None] | None:
        name = use.name
        if word == r"\delta":
            return self.kronecker
        if use.base.endswith(r"^{\#}") and not use.scripts:
            return self.feature_count
        if not name.args or (name.primes and word not in (r"\sigma", "sigmoid")):
            return None
        if len(name.args) == 1 and isinstance(s.bare(name.args[0]), s.Comparison):
            return self.indicator if word in ("1", "I") else None
        if word == "E" and (use.base != "E" or name.sub or not use.args[0].is_point):
            return None if use.base == "E" and use.script_count else self.expectation
        if word == "kl" or (word == "D" and (r"\|" in name.separators or "KL" in use.family)):
            return self.divergence
        return {
            s.ANGLES: self.expectation,
            "var": self.covariance,
            "cov": self.covariance,
            "V": self.covariance if use.base != "V" else None,
            "H": self.entropy,
            "I": self.information,
            r"\sigma": self.sigmoid,
            "sigmoid": self.sigmoid,
            "softmax": self.softmax,
        }.get(word)

    def log(self, argument: Term) -> Term:
        """The document's plain `log`."""
        if self.vocabulary.base_is_open:
            self.reading.takes(Twist.OTHER_BASE)
        if self.vocabulary.in_bits != (Twist.OTHER_BASE in self.reading.twists):
            return Log(argument) / Log(as_term(2))
        return Log(argument)

    def sigmoid(self, use: Use, scope: Scope) -> Term | None:
        if len(use.items) != 1 or use.name.primes > 1:
            return None
        value = 1 / (1 + Exp(-self.term(use.name.args[0], scope)))
        return value * (1 - value) if use.name.primes else value

    def softmax(self, use: Use, scope: Scope) -> Term | None:
        if len(use.scripts) != 1 or not use.scripts[0].is_point:
            return None
        point = self.points(use, scope)[0]
        index = Index("k", point.sort)
        score = self.term(use.name.args[0], replace(scope, implicit={point.sort: index}))
        if index not in score.free:
            return None
        return Exp(reindex(score, {index: point})) / Sum(index, Exp(score))

    def feature_count(self, use: Use, scope: Scope) -> Term | None:
        """f#(x, y) = Σ_i f_i(x, y), as in iterative scaling."""
        for example in self.vocabulary.examples.get(root_of(use.base), []):
            if example.script_count == 1 and use.spots and len(example.spots) == len(use.spots) + 1:
                index = Index("i", self.sort_at(example, 0))
                return Sum(
                    index,
                    self.at(example, dict(enumerate((index, *self.points(use, scope)))), scope),
                )
        return None

    def kronecker(self, use: Use, scope: Scope) -> Term | None:
        nodes = use.name.sub or use.name.args
        pair = (
            self.compared(nodes[0], nodes[1], scope) if len(use.items) == 2 == len(nodes) else None
        )
        return Delta(*pair) if pair else None

    def indicator(self, use: Use, scope: Scope) -> Term:
        return self.event(use.name.args[0], scope)

    def event(self, node: s.Node, scope: Scope) -> Term:
        """1 where the condition holds, else 0."""
        node = s.bare(node)
        pair = None
        if isinstance(node, s.Comparison) and node.sign in "=≠":
            pair = self.compared(node.left, node.right, scope)
        if pair is None or not isinstance(node, s.Comparison):
            raise s.Unreadable(_EVENT.fill(text=node.text))
        return Delta(*pair) if node.sign == "=" else 1 - Delta(*pair)

    def expectation(self, use: Use, scope: Scope) -> Term | None:
        name = use.name
        for given in name.args[1:]:
            if name.separators != ("|",) or not (letter := s.letter_of(given)):
                raise s.Unreadable(WHICH.fill(text=name.text))
            self.lettered(letter.lower(), self.vocabulary.ranges.of_letter(letter.lower()), scope)
        return self.average(name, scope, lambda inner: self.term(name.args[0], inner))

    def covariance(self, use: Use, scope: Scope) -> Term | None:
        name = use.name
        if name.separators not in ((), (",",)):
            raise s.Unreadable(WHICH.fill(text=name.text))

        def mean(*nodes: s.Node) -> Term:
            return self.average(name, scope, lambda at: Mul(tuple(self.term(n, at) for n in nodes)))

        left, right = name.args[0], name.args[-1]
        return mean(left, right) - mean(left) * mean(right)

    def two_laws(self, use: Use, scope: Scope) -> tuple[Law, Term]:
        """Bars inside `D(p(y|x) ‖ q(y|x))` are nested in their own brackets, so there are two."""
        if len(use.args) != 2:
            raise s.Unreadable(WHICH.fill(text=use.name.text))
        law = self.law(use.name.args[0], (), use.name, scope)
        other = self.term(use.name.args[1], law.scope)
        if law.indices[-1] not in other.free:
            raise s.Unreadable(WHICH.fill(text=use.name.text))
        return law, other

    def divergence(self, use: Use, scope: Scope) -> Term:
        law, other = self.two_laws(use, scope)
        return law.mean(self.log(law.density / other))

    def entropy(self, use: Use, scope: Scope) -> Term | None:
        first = use.name.args[0]
        if use.scripts:
            return None
        if isinstance(first, s.Name) and self.is_probability(first.base):
            if use.name.separators == (",",):
                law, other = self.two_laws(use, scope)
                return -law.mean(self.log(other))
            law = self.law(first, (), use.name, scope)
            return None if use.name.separators else -law.mean(self.log(law.density))
        groups = self.variables(use.name, "|")
        if not groups:
            return None
        return self.joint_entropy([*groups[0], *groups[1]], use, scope) - self.joint_entropy(
            groups[1], use, scope
        )

    def information(self, use: Use, scope: Scope) -> Term | None:
        groups = self.variables(use.name, "|")
        if not groups or len(groups[0]) != 2 or use.scripts:
            return None
        (a, b), given = groups
        parts = ([a, *given], [b, *given], [a, b, *given], given)
        ha, hb, both, rest = (self.joint_entropy(part, use, scope) for part in parts)
        return ha + hb - both - rest

    @staticmethod
    def variables(name: s.Name, bar: str) -> tuple[list[str], list[str]] | None:
        """The random variables before and after the bar, as small letters."""
        if not all(re.fullmatch("[A-Z]", arg.text) for arg in name.args):
            return None
        cut = name.separators.index(bar) + 1 if bar in name.separators else len(name.args)
        letters = [arg.text.lower() for arg in name.args]
        return letters[:cut], letters[cut:]

    def joint_entropy(self, letters: Sequence[str], use: Use, scope: Scope) -> Term:
        if not letters:
            return as_term(0)
        for example in self.joints(set(letters)):
            indices = [
                Index(str(x.letter), self.sort_at(example, at))
                for at, x in enumerate(example.spots)
            ]
            kinds = [spot.kind if example.args else letters[0] for spot in example.spots]
            kept = [index for index, kind in zip(indices, kinds, strict=True) if kind in letters]
            points: dict[int, Point] = dict(enumerate(indices))
            density = summed([i for i in indices if i not in kept], self.at(example, points, scope))
            return -summed(kept, density * self.log(density))
        raise s.Unreadable(WHICH.fill(text=use.name.text))

    def joints(self, letters: set[str]) -> list[Use]:
        """The distributions that cover these variables, the smallest first."""
        plain = [u for u in self.distributions() if not any(spot.given for spot in u.spots)]
        covering = [use for use in plain if letters <= {spot.kind for spot in use.spots}]
        if not covering and len(letters) == 1 and letters == {"x"}:
            covering = [use for use in plain if len(use.spots) == 1 and not use.args]
        return sorted(covering, key=lambda use: (root_of(use.base) not in "pP", len(use.spots)))
