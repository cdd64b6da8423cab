"""Giving a name its meaning, and finding the definitions that cannot be right as written."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from maxent_sym.checking import lagrangian
from maxent_sym.checking.claims import Claim
from maxent_sym.checking.context import Context
from maxent_sym.checking.matter import Matter
from maxent_sym.checking.mistakes import free_index
from maxent_sym.checking.mistakes.mistake import Draft
from maxent_sym.logic.latex import latex
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.logic.substitution import Rule
from maxent_sym.logic.terms import Entry, Index, Named, Relation, Term
from maxent_sym.reading import syntax as s
from maxent_sym.reading.alphabet import Use, stem
from maxent_sym.reading.glossary import Definition, root_of
from maxent_sym.reading.meaning import axes
from maxent_sym.reading.points import Scope
from maxent_sym.reading.reading import Twist
from maxent_sym.reading.tokens import tokenize
from maxent_sym.words import Words

DEFINES = Words("defines ${name}$", "定义了 ${name}$")
_OPAQUE = Words("defines ${name}$, which is then taken as unknown: {why}", "定义了 ${name}$，但只能把它当作未知量：{why}")
_FREE = Words("{title}: ${letters}$ is free on the right", "{title}：${letters}$ 在右边是自由的")


def head_of(context: Context, node: s.Node | None) -> Use | None:
    """The name, if it is general enough to be defined: `Z_w(x)`, but not `p_1` or `L(w + δ)`."""
    name = node and s.bare(node)
    if not isinstance(name, s.Name):
        return None
    use = context.reader.meaning().use(name, Scope())
    computed = any(isinstance(item.node, s.Terms | s.Factors | s.Quotient) for item in use.args)
    listed = any(spot.letter is None for spot in use.spots)
    index = name.letter is not None and stem(name.letter) in context.vocabulary.alphabet.bound
    return None if computed or listed or (index and name.base not in context.vocabulary.alphabet.values) else use


def install(context: Context, head: Use, body: str, line: int, *, restated: bool = False) -> None:
    """Define it, and let the premises that spoke of it as an unknown follow."""
    before = context.reader.try_term(head.name.text)
    numeric = _numeric_arguments(context, head, body)
    formal = context.vocabulary.alphabet.use(head.name, numeric=numeric) if numeric else head
    context.glossary.define(Definition(formal, body, line, context.section, numeric, restated))
    if restated:
        return
    context.rethink()
    after = context.reader.try_term(head.name.text)
    if isinstance(before, Entry) and after and before.symbol not in after.symbols:
        indices = tuple(point for point in before.points if isinstance(point, Index))
        if len(indices) == len(before.points):
            rules = {before.symbol: Rule(indices, after)}
            context.premises = [premise.after(rules) for premise in context.premises]


def _numeric_arguments(context: Context, head: Use, body: str) -> frozenset[str]:
    """The x of σ(x) = 1/(1 + e^{-x}) is a number, even if x is an index elsewhere."""
    node, alphabet = context.vocabulary.try_parse(body), context.vocabulary.alphabet
    if node is None or context.vocabulary.alphabet.is_probability(head.base):
        return frozenset()
    indexing = {spot.letter for name in node.names() for spot in alphabet.use(name).spots}
    letters = {item.node.text for item in head.args if item.is_point}
    return frozenset(letters - indexing) & {name.text for name in node.names()}


def define(matter: Matter, head: Use, body: str) -> Step:
    context = matter.context
    step = Step(verdict=Verdict.GIVEN, message=DEFINES.fill(name=head.name.text))
    lagrangian.hold_targets(matter)
    try:
        value = _value(context, head, body)
    except s.Unreadable as error:
        return _opaque(matter, head, body, error)
    if _is_counted(context, head, value):
        return step
    install(context, head, body, matter.line)
    named = context.reader.try_term(head.name.text)
    if named is None:
        return step
    context.notice(named)
    lagrangian.recognise(matter, head.name, named)
    shown = named.value if isinstance(named, Named) else value
    step = replace(step, read_as=latex(Relation(named, "=", shown)))
    return _malformed(matter, head, body, step) or step


def _value(context: Context, head: Use, body: str) -> Term:
    numeric = _numeric_arguments(context, head, body)
    return context.reader.meaning().read(body, Scope(numeric=numeric))


def _is_counted(context: Context, head: Use, value: Term) -> bool:
    """P̃(x,y) = count/N only says where it comes from: it stays any distribution."""
    empirical = context.vocabulary.alphabet.is_probability(head.base) and re.match(r"\\(tilde|hat|bar)", head.base)
    return bool(empirical and head.args) and not any(map(context.is_distribution, value.symbols)) and "Exp" not in repr(value)


def _opaque(matter: Matter, head: Use, body: str, error: s.Unreadable) -> Step:
    context = matter.context
    context.glossary.withdraw(head)
    empirical = context.vocabulary.alphabet.is_probability(head.base) and "{" in head.base
    if not (empirical or r"\begin" in body):  # a feature given by cases is any feature
        letters = frozenset(token.text for token in tokenize(body) if token.kind == "letter")
        context.glossary.unread[head.family] = letters
    message = _OPAQUE.fill(name=head.name.text, why=error.reason)
    return Step(verdict=Verdict.GIVEN, message=message)


def _strays(context: Context, head: Use, body: str) -> list[str]:
    """The indices left free on the right under every reading."""
    own = {spot.letter for spot in head.spots}
    found = []
    for twists in (frozenset[Twist](), frozenset({Twist.WIDE_SUM})):
        with suppress(s.Unreadable):
            value = context.reader.term(body, twists)
            found.append(sorted({i.name for i in value.free - set(axes(value))} - own))
    return min(found, key=len, default=[])


def _malformed(matter: Matter, head: Use, body: str, step: Step) -> Step | None:
    context, node = matter.context, matter.context.vocabulary.try_parse(body)
    strays = _strays(context, head, body)
    written = {spot.letter for n in node.names() for spot in context.vocabulary.alphabet.use(n).spots} if node else set()
    strays = [letter for letter in strays if letter in written]
    if not (strays and node and _must_be_closed(matter, head, node, strays)):
        return None
    draft = Draft(Claim(matter.claim.left, "=", body), "right", node)
    is_lagrangian = root_of(head.base) in context.lagrangians
    repairs = ((m, c) for m, c in _closings(context, draft, head, strays, is_lagrangian) if not _strays(context, head, c.right))
    mistake, repair = next(repairs, (free_index.MISTAKE, None))
    context.glossary.faulty[head.base] = matter.line
    context.slopes = [slope for slope in context.slopes if slope.of != root_of(head.base)]
    return replace(
        step,
        verdict=Verdict.MALFORMED,
        code=mistake.code,
        message=_FREE.fill(title=mistake.title, letters=", ".join(strays)),
        repair=repair and str(repair),
    )


def _must_be_closed(matter: Matter, head: Use, node: s.Node, strays: list[str]) -> bool:
    """An abbreviation may leave an index implicit; these names cannot."""
    context = matter.context
    value = context.reader.try_term(matter.claim.right)
    from maxent_sym.logic.substitution import subterms
    from maxent_sym.logic.terms import Sum

    summed = {part.index.name for part in subterms(value) if isinstance(part, Sum)} if value else set()
    if root_of(head.base) in context.lagrangians:
        return bool(summed & set(strays)) or any(letter in "ijk" for letter in strays)
    own = {spot.letter for spot in head.spots}
    if value and own - {index.name for index in value.free} and not head.args:
        return len(strays) == 1 and len(own) == 1 and strays[0] in "ijkl"
    outcome = [x for x in strays if stem(x) in context.vocabulary.alphabet.bound and x != "x"]
    return head.base == "Z" and bool(outcome) and not any(stem(x) in map(stem, summed) for x in outcome) and "exp" in node.text + "exp" * ("e^" in node.text)


def _closings(
    context: Context, draft: Draft, head: Use, strays: list[str], is_lagrangian: bool
) -> Iterator[tuple[free_index.Mistake, Claim]]:
    letters, alphabet = ",".join(strays), context.vocabulary.alphabet
    root = draft.root
    terms = [term.body for term in root.terms] if isinstance(root, s.Terms) else [root]
    if len(head.spots) == len(strays) == 1 and not head.args:
        spots = [x for n in root.names() for x in alphabet.use(n).spots if x.letter == strays[0]]
        for spot in spots:
            yield free_index.MISTAKE, draft.put(spot.node, str(head.spots[0].letter))
    for term in terms:
        if not set(strays) <= {index.name for index in context.reader.term(draft.of(term)).free}:
            continue
        first = term.factors[0] if isinstance(term, s.Factors) else None
        if is_lagrangian and isinstance(first, s.Name) and not alphabet.use(first).spots:
            each = rf"\sum_{{{letters}}} {draft.of(first)}({letters})"
            yield free_index.ONE_MULTIPLIER, draft.put(first, each)
        yield free_index.MISTAKE, draft.put(term, rf"\sum_{{{letters}}} {draft.of(term)}")
