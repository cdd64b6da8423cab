"""The kind of each letter in a section, inferred from all its uses there.

A letter that a section does not settle keeps the kind that it had before.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations, pairwise

from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.notation.scripted import function_key
from maxent_sym.reading.scope import defaults
from maxent_sym.reading.script.descriptions import Trait

Shape = tuple[str, int]  # a letter, and how many scripts it carries
LOGS = (r"\log", r"\ln")


def stem(letter: str) -> str:
    return letter.rstrip("'")


@cache
def root(base: str) -> str:
    r"""The letter under its accents and marks: `\hat{p}^{*}` is a `p`."""
    return re.sub(r"\\(?:tilde|hat|bar)\{(.*)\}", r"\1", base.split("^")[0])


def shape(name: s.Name) -> Shape:
    return name.base, len(name.sub) + len(name.sup)


def value_of(argument: s.Node) -> s.Node:
    """The `k` of `Y = k`; any other argument itself."""
    is_event = isinstance(argument, s.Comparison) and argument.sign == "="
    return s.bare(argument.right if is_event else argument)  # type: ignore[attr-defined]


def variable_of(argument: s.Node) -> str | None:
    """The random variable that an argument is a value of: `x` for `x`, `X`, `x'`, `x_i` and `X = 1`."""
    node = s.bare(argument.left if isinstance(argument, s.Comparison) else argument)
    if not isinstance(node, s.Name) or node.args:
        return None
    return node.base.lower() if len(node.base) == 1 else node.base


def operands(node: s.Node) -> Iterator[s.Node]:
    """The parts that stand for numbers: not scripts, ranges or arguments that are mere names."""
    yield node
    children: Iterable[s.Node] = node.children
    if isinstance(node, s.Name):
        children = [arg for arg in node.args if not _is_label(arg)]
    elif isinstance(node, s.Iterated | s.Optimum | s.Component):
        children = [node.body]
    elif isinstance(node, s.Cases):
        children = node.values
    for child in children:
        yield from operands(child)


def _is_label(argument: s.Node) -> bool:
    return isinstance(argument, s.Comparison) or (
        isinstance(argument, s.Name) and not argument.args
    )


@dataclass(frozen=True, eq=False)
class Letters:
    functions: frozenset[str] = frozenset()  # whose brackets hold arguments, by `function_key`
    indices: frozenset[str] = frozenset()  # summed over, or given a range
    numbers: frozenset[str] = frozenset()  # calculated with, as they stand
    vectors: frozenset[Shape] = frozenset()
    flat: frozenset[Shape] = frozenset()  # vectors elsewhere in the section, and numbers for now
    matrices: frozenset[str] = frozenset()
    enumerated: frozenset[str] = frozenset()  # `x_i` is the i-th value of x, and not a sample
    sampled: frozenset[tuple[str, str]] = frozenset()  # `(x, n)` if there are n samples `x_i`
    raised: frozenset[str] = frozenset()  # indices that are written as exponents: `y^i`
    laws: frozenset[str] = frozenset()  # used as distributions: under an 𝔼, or in a divergence
    events: frozenset[str] = frozenset()  # used as the chance of an event: `log(1 - p_i)`
    contrasted: frozenset[str] = frozenset()  # a `p` that is set against `p_θ`, so is another
    dependent: frozenset[tuple[str, str]] = frozenset()  # `(y, z)` if `∂y/∂z` is written
    ranges: Mapping[str, s.Binder] = field(default_factory=dict)  # of an index, or an array's
    uses: Mapping[str, tuple[s.Name, ...]] = field(default_factory=dict)  # one of each form
    variables: Mapping[str, str] = field(default_factory=dict)  # a dummy, and whose values it takes
    joint: frozenset[str] = frozenset()  # the variables that occur together with another

    def is_index(self, letter: str) -> bool:
        return stem(letter) in self.indices or stem(letter) in defaults.INDICES

    def at(self, sides: Sequence[s.Node]) -> Letters:
        """A letter may be a vector in one formula and a number in the next: its latest use decides."""
        nodes = [node for side in sides for node in side.walk()]
        rows = _vectors(nodes, (), set(), frozenset())
        flat = ((self.flat | set(scalars_in(sides))) - rows) & (self.vectors | self.flat)
        return (
            self
            if flat == self.flat
            else replace(self, vectors=(self.vectors | self.flat) - flat, flat=flat)
        )

    def variable(self, argument: s.Node) -> str | None:
        letter = variable_of(argument)
        return self.variables.get(letter, letter) if letter else None


def functions_in(
    sides: Sequence[s.Node], described: Iterable[str], outer: Letters
) -> frozenset[str]:
    """The names whose brackets hold an argument even when it is a sum.

    The sides were parsed with no such names. `u(a + b)` is a product only if `u` is also used as
    a number, or is a letter for a coefficient.
    """
    called, bracketed, plain = set(), set(), set()
    for side in sides:
        following = {first.end: second for first, second in pairwise(side.tokens)}
        brackets = {node.start: node for node in side.walk() if isinstance(node, s.Bracketed)}
        highs = (node.high for node in side.walk() if isinstance(node, s.Binder) and node.high)
        plain |= {name.base for high in highs for name in high.names()}
        for name in side.names():
            if name.args:
                called.add(function_key(name.base, name.sub))
        for name in (node for node in operands(side) if isinstance(node, s.Name) and not node.args):
            key, after = function_key(name.base, name.sub), following.get(name.end)
            bracket = brackets.get(after.start) if after and after.text == "(" else None
            if bracket is None and name is not side:
                plain.add(key)
            elif bracket and (
                name.base in defaults.FUNCTIONS or not _is_coefficient(name, bracket)
            ):
                bracketed.add(key)
    said = {base + script for base in described for script in ("", "_")}
    unsettled = (bracketed - outer.numbers) | outer.functions
    return frozenset(called | said | (unsettled - plain))


def _is_coefficient(name: s.Name, bracket: s.Node) -> bool:
    is_small_greek = name.base.startswith("\\") and name.base[1].islower()
    indexed = any(len(node.text) == 1 for node in (*name.sub, *name.sup))
    return is_small_greek or indexed or any(isinstance(n, s.Iterated) for n in bracket.walk())


def infer(
    sides: Sequence[s.Node],
    functions: frozenset[str],
    said: Sequence[tuple[s.Name, frozenset[Trait]]],
    ranged: Sequence[s.Binder],
    outer: Letters,
) -> Letters:
    """`said` is what the section's prose calls its letters; `ranged` is each `i = 1, …, n`."""
    nodes = [node for side in sides for node in side.walk()]
    names = [node for node in nodes if isinstance(node, s.Name)]
    plain = [n for side in sides for n in operands(side) if isinstance(n, s.Name) and not n.args]
    binders = [*ranged, *(node for node in nodes if isinstance(node, s.Binder))]
    seen = {name.base for name in names}

    def kept(letters: frozenset[str]) -> frozenset[str]:
        return letters - seen

    numbers = frozenset(name.key for name in plain if name.letter)
    summed = frozenset(stem(binder.letter) for binder in binders)
    indices = summed | (outer.indices - numbers)
    samples = {name.base for name, traits in said if Trait.SAMPLE in traits}
    enumerated = (
        frozenset(_enumerated(nodes)) | (outer.enumerated - set(_sampled(nodes)))
    ) - samples
    sampled = outer.sampled | {
        (x, b.high.text)
        for n in nodes
        if isinstance(n, s.Iterated)
        for x in _sampled([n])
        for b in n.binders
        if b.high
    }
    highs = {binder.high.text for binder in binders if binder.high}
    enumerated -= {letter for letter, high in sampled if {high} == highs}
    scalars = {shape(name) for name, traits in said if Trait.NUMBER in traits} | set(
        scalars_in(sides)
    )
    vectors = {shape(name) for name, traits in said if Trait.VECTOR in traits}
    matrices = {name.base for name, traits in said if Trait.MATRIX in traits}
    matrices |= {n.base for n in plain if n.bold and n.base.isupper() and not n.sub}
    matrices |= set(_matrices(nodes))
    uses = _uses(names, outer)
    variables, joint = _variables(uses)
    return Letters(
        functions,
        indices,
        numbers | kept(outer.numbers),
        _vectors(nodes, plain, vectors | (outer.vectors - scalars), indices),
        frozenset(),
        frozenset(matrices) | kept(outer.matrices),
        enumerated,
        sampled,
        frozenset(_raised(nodes, indices)) | (outer.raised & indices),
        frozenset(_laws(nodes)) | outer.laws,
        frozenset(_events(nodes)) | kept(outer.events),
        frozenset(_contrasted(nodes)),
        frozenset(_dependences(nodes)),
        {**outer.ranges, **_ranges(nodes, binders)},
        uses,
        variables,
        joint,
    )


def _uses(names: Sequence[s.Name], outer: Letters) -> dict[str, tuple[s.Name, ...]]:
    """The section's own forms come first."""
    forms: dict[str, dict[str, s.Name]] = {}
    for name in (name for name in names if name.sub or name.sup or name.args):
        forms.setdefault(name.base, {}).setdefault(name.text, name)
    return {**outer.uses, **{base: tuple(found.values()) for base, found in forms.items()}}


def _ranges(nodes: Sequence[s.Node], binders: Sequence[s.Binder]) -> dict[str, s.Binder]:
    """An array's range is filed under its letter and an underscore."""
    ranges = {stem(b.letter): b for b in reversed(binders) if b.high or b.within}
    for node in reversed([node for node in nodes if isinstance(node, s.Iterated)]):
        for binder in (binder for binder in node.binders if binder.high):
            for name in node.body.names():
                if [slot.text for slot in name.sub] == [binder.letter]:
                    ranges[name.base + "_"] = binder
    return ranges


def _summands(nodes: Sequence[s.Node], operator: str) -> Iterator[tuple[set[str], s.Node]]:
    for node in nodes:
        if isinstance(node, s.Iterated) and node.operator == operator:
            yield (
                {b.letter for b in node.binders}
                | {t.text for b in node.binders for t in b.name.sub},
                s.bare(node.body),
            )


def _indexed_arguments(name: s.Node, letters: set[str]) -> Iterator[str]:
    """The `x` of `p(x_i)` and of `p(x_i | y)`."""
    if isinstance(name, s.Name) and defaults.USUAL.get(root(name.base)) is Trait.DISTRIBUTION:
        outcomes = name.args[: (*name.separators, "|").index("|") + 1]
        for value in map(value_of, outcomes):
            if isinstance(value, s.Name) and len(value.sub) == 1 and value.sub[0].text in letters:
                yield value.base


def _enumerated(nodes: Sequence[s.Node]) -> Iterator[str]:
    """A sum over i that is weighted by `p(x_i)` runs over the values of x."""
    latent = {n.name.base for n in nodes if isinstance(n, s.Binder) and _is_latent(n, nodes)}
    for letters, body in _summands(nodes, r"\sum"):
        for factor in body.factors if isinstance(body, s.Factors) else (body,):
            yield from set(_indexed_arguments(factor, letters)) - latent
    for node in nodes:  # `P(X = x_i)`
        if isinstance(node, s.Comparison) and node.sign == "=" and isinstance(node.right, s.Name):
            if node.right.sub and variable_of(node) == node.right.base and s.letter_of(node.left):
                yield node.right.base


def _is_latent(binder: s.Binder, nodes: Sequence[s.Node]) -> bool:
    """Whether `Σ_{z_i}` is a sum for one sample i, as something else also belongs to that sample."""
    scripts = {node.text for node in (*binder.name.sub, *binder.name.sup)}
    for node in nodes:
        if scripts and isinstance(node, s.Name) and len(node.args) > 1:
            owners = [
                a
                for a in node.args
                if isinstance(a, s.Name) and scripts & {n.text for n in (*a.sub, *a.sup)}
            ]
            if len(owners) > 1:
                return True
    return bool(binder.name.sup)


def _sampled(nodes: Sequence[s.Node]) -> Iterator[str]:
    """A likelihood multiplies `p(x_i)` over its samples, or adds their logarithms."""
    for letters, body in _summands(nodes, r"\prod"):
        yield from _indexed_arguments(body, letters)
    for letters, body in _summands(nodes, r"\sum"):
        if isinstance(body, s.Applied):
            yield from _indexed_arguments(s.bare(body.argument), letters)


def scalars_in(sides: Sequence[s.Node]) -> Iterator[Shape]:
    """What stands alone in a logarithm or an exponent is a number."""
    for node in (node for side in sides for node in operands(side)):
        inner = node.argument if isinstance(node, s.Applied) else None
        inner = node.exponent if isinstance(node, s.Power) else inner
        inner = inner and s.bare(inner)
        for part in [term.body for term in inner.terms] if isinstance(inner, s.Terms) else [inner]:
            if isinstance(part, s.Name):
                yield shape(part)


def _matrices(nodes: Sequence[s.Node]) -> Iterator[str]:
    """A capital between a row and a column, as in `xᵀ Q x`, or one that is transposed."""
    for node in nodes:
        parts = node.factors if isinstance(node, s.Factors) else ()
        between = [
            b
            for a, b, _ in zip(parts, parts[1:], parts[2:], strict=False)
            if isinstance(a, s.Transposed)
        ]
        for each in [*between, node.body] if isinstance(node, s.Transposed) else between:
            name = each.base if isinstance(each, s.Power) else each
            if isinstance(name, s.Name) and name.base.lstrip("\\")[0].isupper() and not name.args:
                yield name.base


def _vector_names(node: s.Node) -> Iterator[s.Name]:
    """The names that are vectors if this is one: in each term, the last factor."""
    node = s.bare(node)
    if isinstance(node, s.Name):
        yield node
    elif isinstance(node, s.Terms):
        yield from (name for term in node.terms for name in _vector_names(term.body))
    elif isinstance(node, s.Factors):
        yield from _vector_names(node.factors[-1])
    elif isinstance(node, s.Transposed | s.Iterated):
        yield from _vector_names(node.body)


def _vectors(
    nodes: Sequence[s.Node], plain: Sequence[s.Name], known: set[Shape], indices: frozenset[str]
) -> frozenset[Shape]:
    """What is bold, transposed or normed is a vector, and so is its partner in a dot product."""
    found = set(known)
    bold = {shape(name) for name in plain if name.bold}
    found |= {(base, n) for base, n in bold if (base, n - 1) not in bold}
    pairs: list[tuple[s.Node, s.Node]] = []
    for node in nodes:
        if isinstance(node, s.Transposed) or (
            isinstance(node, s.Bracketed) and node.opener == r"\|"
        ):
            found.update(map(shape, _vector_names(node.body)))
        for at, (first, second) in enumerate(
            pairwise(node.factors) if isinstance(node, s.Factors) else (), 1
        ):
            if isinstance(first, s.Transposed):
                found.update(map(shape, _vector_names(second)))
            elif isinstance(node, s.Factors) and node.is_dotted(at):
                pairs.append((first, second))
    indexed = {
        (name.base, shape(name)[1] - 1)
        for name in nodes
        if isinstance(name, s.Name)
        and any(stem(n.text) in indices | defaults.INDICES for n in (*name.sub, *name.sup))
    }
    for pair in pairs:
        left, right = ({shape(name) for name in _vector_names(node)} for node in pair)
        is_whole = any(key in found or (key in indexed and key[1] == 0) for key in left | right)
        if (
            left
            and right
            and is_whole
            and all(isinstance(node, s.Name) or node is pair[0] for node in pair)
        ):
            if left & (found | indexed) or not left - _letters_only(pair[0]):
                found |= left | right
    return frozenset(found)


def _letters_only(node: s.Node) -> set[Shape]:
    return {shape(node)} if isinstance(node, s.Name) and node.sub else set()


def _raised(nodes: Sequence[s.Node], indices: frozenset[str]) -> Iterator[str]:
    """An exponent is an index if it is on a bold letter, or on one that is itself an exponent."""

    def exponent(node: s.Node) -> Iterator[str]:
        node = s.bare(node)
        if isinstance(node, s.Power) and isinstance(node.base, s.Name) and node.base.base != "e":
            if node.exponent.text in indices | defaults.INDICES and not node.base.args:
                yield node.exponent.text

    for node in nodes:
        if isinstance(node, s.Power):
            yield from exponent(node.exponent)
            yield from exponent(node) if isinstance(node.base, s.Name) and node.base.bold else ()
        elif isinstance(node, s.Name) and node.base not in defaults.FUNCTIONS - {"h"}:
            if defaults.USUAL.get(node.base) in (None, Trait.DISTRIBUTION):
                yield from (letter for arg in node.args for letter in exponent(arg))


def _laws(nodes: Sequence[s.Node]) -> Iterator[str]:
    called = {node.base for node in nodes if isinstance(node, s.Name) and node.args}
    for node in nodes:
        if isinstance(node, s.Name) and r"\|" in node.separators:
            yield from (arg.base for arg in node.args if isinstance(arg, s.Name) and arg.args)
            if len(node.args) == 2:
                yield from (arg.base for arg in node.args if isinstance(arg, s.Name))
        elif isinstance(node, s.Name) and node.base in ("E", r"\mathbb{E}") and node.args:
            for script in node.sub:
                law = script.right if isinstance(script, s.Comparison) else script
                if isinstance(law, s.Name) and (law.args or law.base == "Q" or (law is not script and law.base in called)):
                    yield law.base


def _events(nodes: Sequence[s.Node]) -> Iterator[str]:
    for node in nodes:
        inner = (
            s.bare(node.argument) if isinstance(node, s.Applied) and node.function in LOGS else None
        )
        inner = (
            s.bare(node.base)
            if isinstance(node, s.Power) and not isinstance(node.exponent, s.Numeral)
            else inner
        )
        if isinstance(inner, s.Terms) and len(inner.terms) == 2 and inner.terms[0].text == "1":
            if isinstance(name := inner.terms[1].body, s.Name) and inner.terms[1].negative:
                yield name.base


def _contrasted(nodes: Sequence[s.Node]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, s.Quotient | s.Factors) or (
            isinstance(node, s.Name) and node.separators
        ):
            parts = (
                part
                for child in node.children
                if not isinstance(child, s.Iterated)
                for part in child.names()
            )
            names = [name for name in parts if name.args or isinstance(node, s.Name)]
            plain = {name.base.replace("P", "p") for name in names if not name.sub}
            yield from plain & {name.base.replace("P", "p") for name in names if name.sub}


def _dependences(nodes: Sequence[s.Node]) -> Iterator[tuple[str, str]]:
    for node in (node for node in nodes if isinstance(node, s.Differentiated)):
        body = s.bare(node.body)
        body = (
            s.bare(body.argument) if isinstance(body, s.Applied) and body.function in LOGS else body
        )
        if isinstance(body, s.Name):
            yield from ((body.base, by.base) for by in node.by if isinstance(by, s.Name))


def _variables(uses: Mapping[str, tuple[s.Name, ...]]) -> tuple[dict[str, str], frozenset[str]]:
    """Two letters in the same place of a name are dummies for one variable, unless they ever meet."""
    apart: set[frozenset[str]] = set()
    capitals: set[str] = set()
    places: dict[tuple[str, tuple[str, ...], int], list[str]] = {}
    for name in (name for forms in uses.values() for name in forms):
        letters = [variable_of(argument) for argument in name.args]
        apart |= {frozenset(pair) for pair in combinations(filter(None, letters), 2)}
        for at, (letter, argument) in enumerate(zip(letters, name.args, strict=True)):
            if letter and (isinstance(argument, s.Comparison) or argument.text[0] in "XYZ"):
                capitals.add(letter)
            if letter and defaults.USUAL.get(root(name.base)) in (None, Trait.DISTRIBUTION):
                places.setdefault((root(name.base).lower(), name.separators, at), []).append(letter)
    joint = frozenset(letter for pair in apart if len(pair) == 2 for letter in pair)
    apart |= {frozenset(pair) for pair in combinations(capitals, 2)}
    classes: dict[str, list[str]] = {}
    for letters in places.values():
        for first, other in combinations(dict.fromkeys(letters), 2):
            ours, theirs = classes.setdefault(first, [first]), classes.setdefault(other, [other])
            if ours is not theirs and not any(
                frozenset((a, b)) in apart for a in ours for b in theirs
            ):
                ours += theirs
                classes.update(dict.fromkeys(theirs, ours))
    return {letter: members[0] for letter, members in classes.items()}, joint
