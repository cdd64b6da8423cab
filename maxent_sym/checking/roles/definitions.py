"""Which names are new, and what defining one brings with it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto

from maxent_sym.checking.link import EQUALS, Chain, Claim, Link, parsed
from maxent_sym.checking.roles import problems
from maxent_sym.checking.roles.binding import bind, definitions_of
from maxent_sym.checking.roles.prose import stated
from maxent_sym.checking.verdicts.malformed import strays
from maxent_sym.checking.verdicts.trial import Trial
from maxent_sym.reading.elaboration import laws, textbook
from maxent_sym.reading.elaboration.points import lowered, script_point
from maxent_sym.reading.elaboration.relations import read_term, site_for
from maxent_sym.reading.elaboration.site import Unknown, key_of
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.notation.alternatives import Alternative, Reading
from maxent_sym.reading.notation.grammar import parse
from maxent_sym.reading.scope.letters import operands, root, shape, value_of
from maxent_sym.reading.scope.scope import (
    Definition,
    Kind,
    Names,
    Premise,
    Scope,
    Standing,
    family,
    letters_in,
    trait_key,
)
from maxent_sym.reading.script import phrases
from maxent_sym.reading.script.descriptions import Trait
from maxent_sym.reading.script.phrases import Cue
from maxent_sym.words import Words

_NEXT = (r"\mathrm{new}", "t+1")  # the marks of an iteration's next value
_NORMALISES = Words("${name}$ makes ${law}$ sum to 1", "${name}$ 使 ${law}$ 的总和为 1")


class Status(Enum):
    """What is known of a name that opens an equation."""

    NEW = auto()
    DEFINED = auto()
    TEXTBOOK = auto()
    SOUGHT = auto()  # the text is solving for it
    TIED = auto()  # the other side depends on it, so the equation cannot define it


def as_head(node: s.Node, names: Names) -> s.Name | None:
    node = lowered(node, names.letters)
    return (
        node if isinstance(node, s.Name) and node.key != "e" and node.base != s.FACTORIAL else None
    )


def is_opaque(node: s.Node, names: Names) -> bool:
    term = read_term(node, names)
    return term is None or any(
        isinstance(symbol, Unknown) and symbol.opaque for symbol in term.symbols
    )


def plain_form(head: s.Name, scope: Scope) -> str | None:
    """The unknown that `P_w(y|x)`, `p_i^*` or `θ̂` is a solution for, if it is being solved for."""
    letter = family(root(head.base))
    if letter not in scope.unknowns or head.base.startswith(r"\tilde") or head.primes:
        return None
    site = site_for(scope.names)
    points = [n for n in head.sub if script_point(n, head, site) or n.text == "0"]
    is_label = any(
        n.text.startswith(r"\mathrm") and n.text.lower()[8:-1] not in ("opt", "mle", "ml", "map")
        for n in head.sub
    )
    is_next = all(n.text in _NEXT for n in head.sup)
    if is_label or not is_next or (head.base.startswith(r"\hat") and _is_data(head, scope)):
        return None
    marks = ("", *head.separators)
    inner = "".join(mark + argument.text for mark, argument in zip(marks, head.args, strict=False))
    return (
        root(head.base)
        + f"_{{{','.join(n.text for n in points)}}}" * bool(points)
        + f"({inner})" * bool(inner)
    )


def _is_data(head: s.Name, scope: Scope) -> bool:
    """A hat marks the empirical distribution if the problem is stated with it."""
    return any(
        head.base in scope.names.reach(d.mentions) for d in scope.names.definitions if d.variables
    )


def status_of(head: s.Name, body: s.Node, scope: Scope) -> Status:
    names = scope.names
    own = [
        each
        for each in definitions_of(head, names)
        if not isinstance(s.bare(each.body), s.Optimum | s.Unread)
    ]
    if own:
        return Status.DEFINED
    terms = [term.body.text for term in body.terms] if isinstance(body, s.Terms) else []
    is_variant = head.text.replace("^'", "").replace("'", "") in terms  # J'(θ) = J(θ) + a penalty
    if head.primes and len(head.args) == 1 and not (names.is_law(head) or is_variant):
        return Status.TIED
    try:
        meaning = textbook.meaning(head, site_for(names, [head]))
    except s.Unreadable:
        meaning = None
    if meaning is not None and not any(
        isinstance(x, Unknown) and x.opaque for x in meaning.symbols
    ):
        return Status.TEXTBOOK
    if meaning is not None and not all(isinstance(a, s.Name | s.Comparison) for a in head.args):
        return Status.TIED  # nobody defines `E[p / q]`
    if all(
        isinstance(side, s.Name) and side.letter and side.base in names.letters.uses
        for side in (head, body)
    ):
        return Status.TIED  # two arrays, as in `p = q`
    if plain_form(head, scope):
        return Status.SOUGHT
    return (
        Status.TIED
        if _depends_on(body, head, names) or not _is_general(head, body, names)
        else Status.NEW
    )


def _depends_on(body: s.Node, head: s.Name, names: Names) -> bool:
    """Whether the body uses the head, or another table of the head's own law."""
    if isinstance(body, s.Unread) and head.letter:
        return any(token.text == head.letter for token in body.tokens) and not any(
            t.text in ("_", r"\int") for t in body.tokens
        )
    site = site_for(names, [body])
    try:
        term = site.read(body)
    except s.Unreadable:
        return any(key_of(name) == key_of(head) for name in body.names())
    if names.is_law(head) and head.args:
        law = laws.law_of(head, site)
        others = [
            each
            for each in site.trace.laws
            if (each.head, each.parameters) == (law.head, law.parameters) and each.outcomes
        ]
        return any(
            not definitions_of(site.trace.laws[each], names) or each != law for each in others
        ) and not _has_literal(head)
    used = (symbol.name for symbol in term.symbols if isinstance(symbol, Unknown) and symbol.name)

    def scripts(name: s.Name) -> list[str]:
        return [
            "" if script_point(n, name, site) and not isinstance(n, s.Terms) else n.text
            for n in (*name.sub, *name.sup)
        ]

    return any(
        u.base == head.base
        and u.primes == head.primes
        and scripts(u) == scripts(head)
        and len(u.args) == len(head.args)
        for u in used
    )


def _is_general(head: s.Name, body: s.Node, names: Names) -> bool:
    """`f(a + b) = …` defines f only if `a + b` is all that the body uses of a and b."""
    inside = {key_of(node) for node in body.walk()}
    arguments = (lowered(value_of(argument), names.letters) for argument in head.args)
    return all(
        not isinstance(a, s.Terms | s.Factors | s.Quotient)
        or key_of(a) in inside
        or names.is_law(head)
        for a in arguments
    )


def _has_literal(head: s.Name) -> bool:
    """`p_1`, `Z(x_2)` and `P(Y = 1 | x)` name single entries."""
    slots = [value_of(node) for node in (*head.sub, *head.args)]
    slots += [script for slot in slots if isinstance(slot, s.Name) for script in slot.sub]
    return any(
        isinstance(slot, s.Numeral) and (slot.value or slot not in head.sub) for slot in slots
    )


def is_value(body: s.Node) -> bool:
    """Plain arithmetic, with no letter and no function."""
    return not any(
        token.kind in ("letter", "function", "begin") for token in body.tokens
    ) and not isinstance(body, s.Unread | s.Listed)


def natural(head: s.Name, node: s.Node, text: str, names: Names) -> s.Node:
    """The body, with a sum read as reaching on if that leaves fewer indices loose."""
    if isinstance(node, s.Unread) or not (loose := strays(head, node, names)):
        return node
    try:
        wide = parse(text, names.letters.functions, Reading(frozenset({Alternative.WIDE_SUM})))
    except s.Unreadable:
        return node
    return wide if len(strays(head, wide, names)) < len(loose) else node


def define(scope: Scope, link: Link, head: s.Name, at: int, note: Words | None = None) -> Scope:
    """The scope with the head standing for the chain's side `at`."""
    names, text = scope.names, link.chain.statement.sides[at].text
    body = natural(head, link.chain.nodes[at], text, names)
    whole = s.bare(body.body if isinstance(body, s.Transposed) else body)
    if isinstance(whole, s.Listed):
        return _listed(scope, head, whole)
    has_cases = any(token.kind == "begin" for token in whole.tokens) and whole.tokens[0].text in (
        r"\{",
        "cases",
    )
    if (
        has_cases
        and head.args
        and is_opaque(whole, names)
        and (len(head.args) > 1 or not _has_numeric_parameter(head, names))
        and not names.is_law(head)
    ):
        is_binary = isinstance(whole, s.Cases) and {value.text for value in whole.values} == {
            "0",
            "1",
        }
        return scope.assuming(*[stated((head.text, "≥", "0"), scope, Kind.ASSUMPTION)] * is_binary)
    if isinstance(whole, s.Optimum) and whole.operator.startswith("arg"):
        return bind(
            scope, Definition(head, body, scope.section, link, is_optimiser=True), is_new_form=True
        )
    is_entry = (
        _has_literal(head)
        or any(n.text.startswith(r"\mathrm") for n in head.args)
        or any(
            n.text.isupper() and n.text not in "XYZ" and names.is_law(head) and len(head.args) == 1
            for n in head.args
        )
    )
    is_numeric = is_value(whole) and not any(
        s.letter_of(a) and a.text in names.letters.numbers for a in head.args
    )
    if is_numeric or (
        is_entry and not _has_numeric_parameter(head, names) and _is_array(head, names)
    ):
        scope = scope.without(lambda p: p.subject is not None and p.subject.text == head.text)
        if old := [
            d for d in definitions_of(head, names) if shape(d.head) == shape(head) and not is_entry
        ]:
            scope = scope.with_names(
                definitions=tuple(d for d in names.definitions if d not in old)
            )
        premise = Premise(
            head,
            "=",
            body,
            f"{head.text} = {text}",
            Kind.VALUE if is_numeric else Kind.ASSUMPTION,
            section=scope.section,
            sentence=scope.sentence,
            line=link.line,
            subject=head,
        )
        return scope.assuming(premise)
    if names.is_law(head) and _is_count(whole, names):
        return (
            scope.assuming(link.premise(scope, Kind.RESULT, subject=head))
            if link.left is head
            else scope
        )
    definition = Definition(
        head,
        body,
        scope.section,
        link,
        note,
        is_example=link.cue in (Cue.IF, Cue.TAKES, Cue.ASSUMES),
    )
    multipliers = {family(name.base) for name, _ in problems.penalties(body)}
    is_solved = multipliers <= scope.unknowns and any(
        p.kind is Kind.RESULT
        and p.subject
        and p.section == scope.section
        and names.is_law(p.subject)
        for p in scope.premises
    )
    if problems.is_lagrangian(link, body, names) and not (
        is_solved
        and link.cue is not Cue.DEFINES
        and not phrases.LAGRANGIAN.search(link.chain.statement.setting.introduction[-12:])
    ):
        scope, definition = problems.open_problem(scope, definition)
        return bind(scope, definition, is_new_form=True)
    scope = bind(with_normaliser(scope, head, body, text), definition)
    return _with_model(_with_law(scope, link, head, body), head)


def _with_law(scope: Scope, link: Link, head: s.Name, body: s.Node) -> Scope:
    """A name is a distribution if its formula is seen to sum to 1, whatever its letter."""
    outcome = head.args[0] if head.args else head.sub[-1] if len(head.sub) == 1 else None
    divides = any(isinstance(node, s.Quotient) for node in body.walk())
    if not (outcome and s.letter_of(outcome) and divides) or scope.names.is_law(head):
        return scope
    trial = Trial(link, Claim(rf"\sum_{{{outcome.text}}} {head.text}", "=", "1"), scope)
    with suppress(s.Unreadable):
        if trial.proof([[]]):
            traits = {
                **scope.names.traits,
                trait_key(head): scope.names.said_of(head) | {Trait.DISTRIBUTION},
            }
            return scope.with_names(traits=traits)
    return scope


def _is_count(body: s.Node, names: Names) -> bool:
    """A count over a total, as `ν(x, y) / N`, only says that the law is one of frequencies."""
    if isinstance(body, s.Factors):
        return (
            any(name.base.startswith(r"\mathrm") for name in body.names())
            and len(list(body.names())) <= 4
        )
    if not (
        isinstance(body, s.Quotient)
        and isinstance(top := s.bare(body.top), s.Name)
        and isinstance(body.bottom, s.Name)
    ):
        return False
    return bool(top.args) and not (
        body.bottom.args
        or names.has(body.bottom, Trait.NORMALISER)
        or names.is_law(top)
        or definitions_of(top, names)
    )


def _is_array(head: s.Name, names: Names) -> bool:
    """Whether the section also writes it with a general index, as `p_i` beside `p_1`."""
    forms = (
        use
        for use in laws.forms_of(head, names.letters)
        if shape(use)[1] == shape(head)[1] and len(use.args) == len(head.args)
    )
    return (names.is_law(head) and bool(head.args)) or not all(map(_has_literal, forms))


def _has_numeric_parameter(head: s.Name, names: Names) -> bool:
    letters = names.letters
    values = (lowered(value_of(argument), letters) for argument in head.args)
    return any(
        isinstance(v, s.Name) and (v.base in letters.numbers or shape(v) in letters.vectors)
        for v in values
    )


def _listed(scope: Scope, head: s.Name, listed: s.Listed) -> Scope:
    """`p = (1/2, 1/4, 1/4)` gives each entry, and the number of them."""
    if (
        listed.opener not in "(["
        or any(isinstance(item, s.Label) for item in listed.items)
        or head.sub
    ):
        is_data = listed.opener == r"\{" and any(
            isinstance(item, s.Listed) or "_" in item.text for item in listed.items
        )
        traits = {**scope.names.traits, head.base: frozenset({Trait.SUBSET})}
        return scope.with_names(traits=traits) if is_data and "mathcal" not in head.base else scope
    forms = [
        use for use in laws.forms_of(head, scope.names.letters) if len(use.sub) + len(use.args) == 1
    ]
    form = "{}({})" if forms and any(use.args for use in forms[:1]) else "{}_{{{}}}"
    texts = [
        (form.format(head.base, at), "=", item.text) for at, item in enumerate(listed.items, 1)
    ]
    if any(token.text == head.base for item in listed.items for token in item.tokens):
        return replace(scope, size=len(texts))
    scope = scope.without(
        lambda p: p.subject is not None and p.subject.base == head.base and p.kind is Kind.VALUE
    )
    entries = [replace(stated(text, scope, Kind.VALUE), size=len(texts)) for text in texts]
    return scope.assuming(*entries)


def with_normaliser(scope: Scope, head: s.Name, body: s.Node, text: str) -> Scope:
    """A new constant that scales a distribution is the one that makes it sum to 1."""
    names = scope.names
    outcomes = laws.split_arguments(head, names.letters).outcomes if head.args else head.sub[-1:]
    values = [value_of(node) for node in outcomes]
    if not (
        names.by_convention
        and names.is_law(head)
        and values
        and all(isinstance(v, s.Name) for v in values)
    ):
        return scope
    if (
        any(v.text in names.letters.numbers and not names.letters.is_index(v.text) for v in values)
        or head.base in names.letters.events
    ):
        return scope
    drawn = {token.text for value in values for token in value.tokens}
    found = [
        (name, form)
        for name, form in _scalings(s.bare(body))
        if drawn.isdisjoint(token.text for token in name.tokens)
        and not definitions_of(name, names)
        and not names.is_law(name)
        and (
            names.has(name, Trait.NORMALISER)
            or (
                name.key not in scope.used
                and name.base not in scope.unknowns
                and names.said_of(name) <= {Trait.CONSTANT, Trait.POSITIVE, Trait.SOMETHING_ELSE}
                and (form != _LOG or name.args or name.base.isupper())
            )
        )
    ]
    called = [pair for pair in found if names.has(pair[0], Trait.NORMALISER)]
    if len(called or found) != 1:
        return scope
    ((name, form),) = called or found
    rest = f"{text[: name.start]}{{{'0' if form == _LOG else '1'}}}{text[name.end :]}"
    total = parsed(
        form.format(rf"\sum_{{{','.join(value.text for value in values)}}} \left({rest}\right)"),
        names,
    )
    note = _NORMALISES.fill(name=name.text, law=head.text)
    return (
        scope
        if isinstance(total, s.Unread)
        else bind(scope, Definition(name, total, scope.section, note=note))
    )


_SUM, _INVERSE, _LOG = "{}", r"\frac{{1}}{{{}}}", r"\log\left({}\right)"


def _scalings(node: s.Node, form: str = _INVERSE) -> Iterator[tuple[s.Name, str]]:
    """Each name that only scales the node, with the form that it has as a normaliser."""
    node = s.bare(node)
    if isinstance(node, s.Name) and node.key != "e":
        yield node, form
    elif isinstance(node, s.Factors):
        yield from (pair for factor in node.factors for pair in _scalings(factor, form))
    elif isinstance(node, s.Quotient) and form == _INVERSE:
        yield from _scalings(node.top)
        yield from _scalings(node.bottom, _SUM) if isinstance(s.bare(node.bottom), s.Name) else ()
    elif form == _INVERSE and (exponent := _exponent(node)) and isinstance(exponent, s.Terms):
        yield from (
            (t.body, _LOG)
            for t in exponent.terms
            if t.negative and isinstance(t.body, s.Name) and len(exponent.terms) > 1
        )


def _exponent(node: s.Node) -> s.Node | None:
    if isinstance(node, s.Applied) and node.function == r"\exp":
        return s.bare(node.argument)
    return s.bare(node.exponent) if isinstance(node, s.Power) and node.base.text == "e" else None


def _with_model(scope: Scope, head: s.Name) -> Scope:
    """Once `P_w` is defined, a `P` that the text never sets against it is short for it."""
    names = scope.names
    is_decorated = bool(head.sub) and not any(
        names.letters.is_index(n.text) or n.text.startswith(r"\mathrm") or n.text.isdigit()
        for n in head.sub
    )
    if not (
        names.by_convention and names.is_law(head) and head.args and is_decorated
    ) or head.base != root(head.base):
        return scope
    plain = parsed(head.base + head.text[head.text.index("(", len(head.base) + 2) :], names)
    if (
        not isinstance(plain, s.Name)
        or definitions_of(plain, names)
        or Trait.ARBITRARY in names.said_of(plain)
        or family(head.base) in names.letters.contrasted
    ):
        return scope
    scope = scope.without(
        lambda p: (
            p.standing is Standing.USUAL and p.kind is Kind.RESULT and p.left.text == plain.text
        )
    )
    text = f"{plain.text} = {head.text}"
    return scope.assuming(
        Premise(plain, "=", head, text, Kind.RESULT, Standing.USUAL, scope.section, subject=plain)
    )


def define_ahead(scope: Scope, chains: Sequence[Chain]) -> Scope:
    """Define what `chains[0]` uses and the text explains after it.

    "Where" reaches back one formula. A plain definition reaches further back, to a derivative
    that needs a name which is still unbound.
    """
    first = chains[0]
    wanted = set(scope.names.reach(letters_in(*first.nodes)))
    sentence, piece = first.statement.setting.sentence, first.statement.piece
    differentiates = any(
        isinstance(node, s.Differentiated) for side in first.nodes for node in side.walk()
    )
    is_near = True
    for chain in (chain for chain in chains[1:] if chain.statement.signs):
        link, names = chain.links[0], scope.names
        is_same = chain.statement.setting.sentence == sentence and (
            chain.statement.piece == piece or chain.cue is not Cue.CONCLUDES
        )
        is_near &= (
            is_same
            or chain.cue is Cue.WHERE
            or (chain.cue is Cue.DEFINES and chain.statement.setting.sentence == sentence + 1)
        )
        if not (is_near or differentiates):
            break
        head = as_head(link.left, names)
        is_cued = (
            chain.cue is Cue.WHERE
            or (is_near and chain.statement.piece == piece and is_same)
            or chain.cue is Cue.DEFINES
        )
        is_cued |= bool(
            head
            and differentiates
            and chain.cue is Cue.NONE
            and (
                names.has(head, Trait.NORMALISER)
                or (chain.statement.setting.sentence == sentence + 1 and head.key not in scope.used)
                or phrases.NAMES_IT.search(chain.statement.setting.before)
            )
        )
        if (
            not (head and is_cued and link.sign in EQUALS and family(head.base) in wanted)
            or is_value(link.right)
            or chain.statement.directive == "skip"
        ):
            continue
        if (
            family(head.base) in letters_in(first.head)
            and as_head(first.head, names)
            and family(first.head.base) == family(head.base)
        ):  # type: ignore[attr-defined]
            continue
        if any(by == head.base for _, by in names.letters.dependent) and not is_near:
            continue
        old = definitions_of(head, names)
        is_stale = (
            bool(old)
            and all(d.section != scope.section or d.note for d in old)
            and is_near
            and not any(d.origin == link for d in old)
        )
        is_unbound = not old and status_of(head, link.right, scope) is Status.NEW
        if (is_unbound or is_stale) and not any(
            isinstance(n, s.Name) and first.head.text == n.text for n in operands(link.right)
        ):
            scope = define(scope, link, head, body_of(link, scope))
            wanted |= letters_in(link.right)
    return scope


def body_of(link: Link, scope: Scope) -> int:
    """The side that a name is defined as: the first along its equations that says something."""
    chain, fallback = link.chain, None
    if isinstance(link.right, s.Optimum) and link.right.operator.startswith("arg"):
        return link.at + 1
    for later in chain.links[link.at :]:
        if later.sign not in EQUALS:
            break
        name = as_head(later.right, scope.names)
        is_new = (
            name is not None
            and not later.is_last
            and status_of(name, chain.nodes[later.at + 2], scope) is Status.NEW
        )
        if not is_new and not is_opaque(later.right, scope.names):
            return later.at + 1
        fallback = fallback or (None if is_new else later.at + 1)
    return fallback or link.at + 1
