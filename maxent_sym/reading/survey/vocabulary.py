"""What a whole document declares about its notation, gathered before any step is read."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from maxent_sym.logic.terms import Sort
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.notation.grammar import parse
from maxent_sym.reading.notation.scripted import function_key
from maxent_sym.reading.notation.tokens import spell, tokenize
from maxent_sym.reading.notation.twists import Reading
from maxent_sym.reading.script.statements import Script, Statement
from maxent_sym.reading.survey.alphabet import Alphabet, Use, is_hole, stem, survey_alphabet
from maxent_sym.reading.survey.ranges import Ranges, survey_ranges
from maxent_sym.reading.survey.vectors import Vectors, survey_vectors

_BASE_TWO = re.compile(r"(?i)base[- ](2|two)|binary log|以 ?(2|二) ?为底|底数?[为是取] ?2")
_BITS = re.compile(r"(?i)\bbits?\b(?! of)|base §|比特|以 ?§ ?为底")
_NATURAL = re.compile(r"(?i)natural|base[- ]e\b|\bnats?\b|自然对数|以 ?e ?为底|奈特")


@dataclass(frozen=True)
class Vocabulary:
    functions: frozenset[str]
    alphabet: Alphabet
    ranges: Ranges
    vectors: Vectors
    examples: dict[str, list[Use]]  # for each family, one full use of each form it is written in
    complemented: frozenset[str]  # `p` where `1 - p_i` is written: the chance of an event
    homonyms: frozenset[str]  # `N` where `N(x) / N` is written: not short for `N(x)`
    in_bits: bool
    base_is_open: bool  # the prose speaks of both bits and nats, or only hints at bits
    base_is_declared: bool

    def parse(self, text: str, reading: Reading | None = None) -> s.Node:
        return parse(text, self.functions, reading)

    def try_parse(self, text: str) -> s.Node | None:
        try:
            return self.parse(text)
        except s.Unreadable:
            return None


def survey(script: Script) -> Vocabulary:
    ranges = Ranges()
    declared = dict(_declarations(script.statements, ranges))
    first = [node for node, _ in _sides(script.statements, frozenset())]
    functions = _functions(first, survey_alphabet(first, declared), script.statements)
    sides = list(_sides(script.statements, functions))
    nodes = [node for node, _ in sides]
    draft = survey_alphabet(nodes, ())
    used = {stem(node.text) for root in nodes for n in root.names() for node in n.sub + n.args}
    declared = {
        letter: sort
        for letter, sort in declared.items()
        if letter in draft.bound or (letter in used and letter not in draft.values)
    }
    alphabet = survey_alphabet(nodes, declared)
    survey_ranges(ranges, sides, alphabet, declared)
    alphabet.listed |= {member for members in ranges.members.values() for member in members}
    alphabet = replace(alphabet)  # what was divided before the lists were known is forgotten
    two, bits, natural = (bool(each.search(script.prose)) for each in (_BASE_TWO, _BITS, _NATURAL))
    return Vocabulary(
        functions,
        alphabet,
        ranges,
        survey_vectors(nodes, alphabet),
        _examples(nodes, alphabet),
        frozenset(_complemented(nodes)),
        frozenset(base for node in nodes for base in _homonyms(node)),
        in_bits=two or (bits and not natural),
        base_is_open=(bits and not two) or (two and natural),
        base_is_declared=two or natural,
    )


def declared_range(statement: Statement) -> tuple[str, list[str]] | None:
    """The letter and the values of `i = 1, …, n`, `1 ≤ i ≤ n` or `y ∈ {0, 1}`."""
    texts = [spell(tokenize(side.text)) for side in statement.sides + statement.listed]
    signs = "".join(link.sign for link in statement.links)
    if signs == "≤≤" and texts[0] == "1" and re.fullmatch("[i-n]", texts[1]):
        return texts[1], ["1", "…", texts[2]]
    if not re.fullmatch(r"[a-z]'?|\\[a-z]+", texts[0]):
        return None
    if signs == "=" and (statement.listed or "…" in texts[1]):
        return texts[0], re.split(r",+|(?=…)|(?<=…)", ",".join(texts[1:]))
    if signs == "∈" and (listed := re.search(r"^\\\{(.*)\\\}$", texts[1])):
        return texts[0], listed[1].split(",")
    return None


def _declarations(statements: Sequence[Statement], ranges: Ranges) -> Iterator[tuple[str, Sort]]:
    for statement in reversed(statements):  # so that a letter's first declaration wins
        if found := declared_range(statement):
            letter, values = found[0], [value.strip() for value in found[1] if value.strip()]
            with suppress(s.Unreadable):
                if values:
                    sort = ranges.within(rf"\{{{','.join(values)}\}}")
                    for side in (*statement.subjects, None):
                        yield stem(side.text if side else letter), sort


def _sides(
    statements: Sequence[Statement], functions: frozenset[str]
) -> Iterator[tuple[s.Node, int]]:
    for statement in statements:
        for side in statement.sides:
            with suppress(s.Unreadable):
                yield parse(side.text, functions), statement.section


def _functions(
    nodes: Sequence[s.Node], alphabet: Alphabet, statements: Sequence[Statement]
) -> frozenset[str]:
    """Names seen with one plain argument that is a number: `σ(z)` tells that `σ(a + b)` calls."""
    found = {
        function_key(name.base, bool(name.sub))
        for root in nodes
        for name in root.names()
        if len(name.args) == 1 and (letter := s.letter_of(name.args[0]))
        if name is root or stem(letter) not in alphabet.arguments
        if stem(letter) not in alphabet.arguments or letter in alphabet.values
    }
    rows = (tokenize(side.text + " .") for each in statements for side in each.sides)
    after_sigma = {b.text for row in rows for a, b in pairwise(row) if a.text == r"\sigma"}
    return frozenset(found | ({r"\sigma"} if after_sigma <= {"(", "'", "."} else set()))


def _examples(nodes: Sequence[s.Node], alphabet: Alphabet) -> dict[str, list[Use]]:
    found: dict[str, dict[object, Use]] = defaultdict(dict)
    for name in (name for root in nodes for name in root.names()):
        use = alphabet.use(name)
        letters = [spot.letter for spot in use.spots if not spot.sample]
        whole = not any(item.spots or is_hole(item.node) for item in use.parameters)
        if letters and whole and len(set(letters)) == len(use.spots):
            kinds = tuple(spot.kind for spot in use.spots if not spot.scripted)
            found[use.family].setdefault((use.template, kinds), use)
    return {family: list(uses.values()) for family, uses in found.items()}


def _complemented(nodes: Sequence[s.Node]) -> Iterator[str]:
    """Unless it is a softmax's p_i (1 - p_i), which also has a sum of p."""
    every = [node for root in nodes for node in root.walk()]
    summed = {s.bare(node.body).text for node in every if isinstance(node, s.Iterated)}
    for node in every:
        if isinstance(node, s.Applied) and isinstance(inner := s.bare(node.argument), s.Terms):
            one, *rest = inner.terms
            for term in rest if one.text == "1" else ():
                if isinstance(term.body, s.Name) and term.body.text not in summed:
                    yield term.body.base


def _homonyms(root: s.Node) -> set[str]:
    passed = {arg for name in root.names() for arg in (*name.args, *name.sub)}
    plain = {name.base for name in root.names() if name.letter and name not in passed}
    return plain & {name.base for name in root.names() if name.args}
