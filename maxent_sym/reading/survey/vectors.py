"""Which names of a document are vectors, and which are matrices."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.survey.alphabet import Alphabet

Key = tuple[str, int]  # a family, and how many indices it carries as scripts

_WEIGHTS = ("w", r"\theta", r"\omega", r"\lambda", r"\beta", r"\eta", r"\delta", "W")
_INPUTS = ("x", "f", r"\phi", r"\Phi", "T", "F", "h")


@dataclass
class Vectors:
    alphabet: Alphabet
    vectors: set[Key] = field(default_factory=set)
    matrices: set[Key] = field(default_factory=set)
    written: set[Key] = field(default_factory=set)

    def key(self, name: s.Name) -> Key:
        use = self.alphabet.use(name)
        return use.family, use.script_count

    def has_components(self, name: s.Name, depth: int = 1) -> bool:
        family, count = self.key(name)
        return (family, count + depth) in self.written

    def mark(self, name: s.Name) -> None:
        family, count = self.key(name)
        capital = re.fullmatch(r"[A-Z]|\\Sigma", name.base) and not (name.args or count)
        square = self.has_components(name, 2) or not self.has_components(name)
        (self.matrices if capital and square else self.vectors).add((family, count))

    def is_dot(self, left: s.Name, right: s.Name, dotted: bool) -> bool:
        """Whether `w · x`, or plain `w x`, is an inner product."""
        known = [self.key(name) in self.vectors for name in (left, right)]
        parts = [self.has_components(name) for name in (left, right)]
        if left.base in _INPUTS:
            left, right, known, parts = right, left, known[::-1], parts[::-1]
        if left.base not in _WEIGHTS or right.base not in _INPUTS:
            return dotted and all(parts)
        usual = dotted and left.base in ("w", r"\theta", r"\omega") and not left.sub
        return usual or known[0] or ((dotted or not left.sub) and parts[0] and (dotted or parts[1]))


def survey_vectors(nodes: Sequence[s.Node], alphabet: Alphabet) -> Vectors:
    found = Vectors(alphabet)
    every = [node for root in nodes for node in root.walk()]
    found.written = {found.key(node) for node in every if isinstance(node, s.Name)}
    for name in (name for node in every for name in _evident(node)):
        found.mark(name)
    for node in every:
        if not isinstance(node, s.Factors):
            continue
        for left, right in pairwise(node.factors):
            dotted = any(left.end <= token.start < right.start for token in node.tokens)
            for a, b in ((a, b) for a in _summands(left) for b in _summands(right)):
                if found.is_dot(a, b, dotted):
                    found.mark(a)
                    found.mark(b)
                elif a.letter and a.base.isupper() and found.has_components(a, 2) and b.letter:
                    found.matrices.add(found.key(a))
    found.vectors |= set(_samples(every, found))
    return found


def _samples(nodes: Sequence[s.Node], found: Vectors) -> Iterator[Key]:
    """With a vector `x`, the `x_i` of `h(x_i)` or of `x_{ij}` is a sample, and no component."""
    arguments = {arg for node in nodes if isinstance(node, s.Name) for arg in node.args}
    for name in (node for node in nodes if isinstance(node, s.Name) and node.base == "x"):
        family, count = found.key(name)
        if count == 1 and (family, 0) in found.vectors:
            if name in arguments or found.has_components(name):
                yield family, count


def _evident(node: s.Node) -> Iterator[s.Name]:
    if isinstance(node, s.Transposed) or (isinstance(node, s.Bracketed) and node.opener == r"\|"):
        yield from _summands(node.body)
    elif isinstance(node, s.Name) and node.bold and not (node.sub and node.base in _WEIGHTS):
        yield node
    elif isinstance(node, s.Factors):
        for left, right in pairwise(node.factors):
            if isinstance(left, s.Transposed):
                yield from _summands(right)


def _summands(node: s.Node) -> Iterator[s.Name]:
    node = s.bare(node)
    if isinstance(node, s.Name):
        yield node
    elif isinstance(node, s.Terms):
        for term in node.terms:
            yield from _summands(term.body)
