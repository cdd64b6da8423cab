"""Giving a name its meaning."""

from dataclasses import replace

from maxent_sym.checking.context.matter import Matter
from maxent_sym.checking.context.state import Context
from maxent_sym.checking.mistakes import free_index
from maxent_sym.checking.roles import lagrangian
from maxent_sym.logic.latex import latex
from maxent_sym.logic.step import Step, Verdict
from maxent_sym.logic.substitution import Rule, subterms
from maxent_sym.logic.terms import Entry, Exp, Index, Named, Relation, Term
from maxent_sym.reading.meaning.glossary import Definition, root_of
from maxent_sym.reading.meaning.points import Scope
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.notation.tokens import tokenize
from maxent_sym.reading.survey.alphabet import Use, is_accented, stem
from maxent_sym.words import Words

_DEFINES = Words("defines ${name}$", "定义了 ${name}$")
_OPAQUE = Words(
    "defines ${name}$, which is then taken as unknown: {why}",
    "定义了 ${name}$，但只能把它当作未知量：{why}",
)


def head_of(context: Context, node: s.Node | None) -> Use | None:
    """The name, if it is general enough to be defined: `Z_w(x)`, but not `p_1` or `L(w + δ)`."""
    name, alphabet = node and s.bare(node), context.vocabulary.alphabet
    if not isinstance(name, s.Name):
        return None
    use = context.reader.meaning().use(name, Scope())
    computed = any(isinstance(item.node, s.Terms | s.Factors | s.Quotient) for item in use.args)
    listed = any(spot.letter is None for spot in use.spots)
    index = name.letter and stem(name.letter) in alphabet.bound and name.base not in alphabet.values
    return None if computed or listed or index else use


def define(matter: Matter, head: Use) -> Step:
    context, body = matter.context, matter.claim.right
    step = Step(verdict=Verdict.GIVEN, message=_DEFINES.fill(name=head.name.text))
    lagrangian.free_the_variable(matter)
    lagrangian.hold_targets(matter)
    try:
        numeric = _numeric_arguments(context, head, body)
        value = context.reader.meaning().read(body, Scope(numeric=numeric))
    except s.Unreadable as error:
        _leave_unknown(context, head, body)
        return replace(step, message=_OPAQUE.fill(name=head.name.text, why=error.reason))
    if _is_counted(context, head, value):
        return step
    if context.vocabulary.alphabet.is_probability(head.base) and not matter.is_algebraic:
        context.begin_model()
    install(context, head, body, matter.line)
    named = context.reader.try_term(head.name.text)
    if not isinstance(named, Named):
        return step
    context.notice(named)
    lagrangian.recognise(matter, head.name, named)
    step = replace(step, read_as=latex(Relation(named, "=", named.value)))
    if fault := free_index.in_definition(matter, head, step):
        context.glossary.faulty[head.base] = matter.line
        context.slopes = [slope for slope in context.slopes if slope.of != root_of(head.base)]
    return fault or step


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
        if len(set(indices)) == len(before.points):
            rules = {before.symbol: Rule(indices, after)}
            context.premises = [premise.after(rules) for premise in context.premises]


def _numeric_arguments(context: Context, head: Use, body: str) -> frozenset[str]:
    """The x of σ(x) = 1/(1 + e^{-x}) is a number, even if x is an index elsewhere."""
    node, alphabet = context.vocabulary.try_parse(body), context.vocabulary.alphabet
    if node is None or alphabet.is_probability(head.base):
        return frozenset()
    indexing = {spot.letter for name in node.names() for spot in alphabet.use(name).spots}
    letters = {item.node.text for item in head.args if item.is_point}
    return frozenset(letters - indexing) & {name.text for name in node.names()}


def _is_empirical(context: Context, head: Use) -> bool:
    return is_accented(head.base) and context.vocabulary.alphabet.is_probability(head.base)


def _is_counted(context: Context, head: Use, value: Term) -> bool:
    """P̃(x,y) = count/N only says where it comes from: it stays any distribution."""
    modelled = any(isinstance(part, Exp) for part in subterms(value))
    derived = any(map(context.is_distribution, value.symbols))
    return _is_empirical(context, head) and bool(head.args) and not (modelled or derived)


def _leave_unknown(context: Context, head: Use, body: str) -> None:
    """A feature given by cases is any feature; of other names we know only what they involve."""
    context.glossary.withdraw(head)
    if not (_is_empirical(context, head) or r"\begin" in body):
        letters = frozenset(token.text for token in tokenize(body) if token.kind == "letter")
        context.glossary.unread[head.family] = letters
