"""What a sentence puts in force before its formulas are judged, and what lapses with the last one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from maxent_sym.checking.link import Chain, parsed
from maxent_sym.checking.roles import declarations
from maxent_sym.checking.roles.binding import bind, doubted, released
from maxent_sym.reading.elaboration.laws import forms_of
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.scope import defaults
from maxent_sym.reading.scope.letters import root
from maxent_sym.reading.scope.scope import (
    Definition,
    Kind,
    Names,
    Premise,
    Scope,
    Standing,
    trait_key,
)
from maxent_sym.reading.script import phrases
from maxent_sym.reading.script.descriptions import Trait
from maxent_sym.reading.script.phrases import Cue
from maxent_sym.words import Words

LINGERING = 2  # sentences after its own, in which a case may still be meant
_AS_DESCRIBED = Words(
    "${definition}$, as the text says in words", "${definition}$（文中以文字说明）"
)


def open_sentence(scope: Scope, chains: Sequence[Chain], at: int) -> Scope:
    """The scope for `chains[at]`, which is the first formula of its sentence."""
    setting = chains[at].statement.setting
    scope = replace(_after_cases(scope, chains[at:]), sentence=setting.sentence)
    for place in range(at, len(chains)):
        own = chains[place].statement.setting
        is_where = own.sentence == setting.sentence + 1 and phrases.opens_with_where(own.before)
        if own.sentence != setting.sentence and not is_where:
            break
        scope = _described(scope, chains, place)
    return scope


def with_base(scope: Scope, prose: str) -> Scope:
    """The base of `log`, from where the prose names it."""
    named = [
        (m.start(), base)
        for base, p in ((2, phrases.BASE_TWO), (0, phrases.BASE_E))
        for m in p.finditer(prose)
    ]
    bases = {base for _, base in named}
    return (
        scope.with_names(in_bits=bases == {2})
        if len(bases) == 1 and (bases == {2}) != scope.names.in_bits
        else scope
    )


def _after_cases(scope: Scope, chains: Sequence[Chain]) -> Scope:
    """A case holds for its sentence, and for one that draws a conclusion from it."""
    setting = chains[0].statement.setting
    first = next((c for c in chains if c.statement.signs), chains[0])
    is_general = phrases.IN_GENERAL.search(setting.lead)
    if is_general:
        scope = replace(scope, cases=()).without_examples()
    goes_on = first.statement.setting.sentence == setting.sentence and first.cue in (
        Cue.CONCLUDES,
        Cue.CONTINUES,
    )
    goes_on |= not phrases.WORD.search(setting.lead)
    kept = []
    for premise in scope.premises:
        age = setting.sentence - premise.sentence
        if premise.kind is not Kind.CASE:
            kept.append(premise)
        elif is_general or phrases.OTHERWISE.search(setting.lead):
            continue
        elif goes_on and age == 1 and premise.standing is not Standing.POSSIBLE:
            kept.append(replace(premise, sentence=setting.sentence))
        elif age <= LINGERING:
            kept.append(replace(premise, standing=Standing.POSSIBLE))
    return replace(scope, premises=tuple(kept)).without(lambda _: False)


def _described(scope: Scope, chains: Sequence[Chain], at: int) -> Scope:
    chain = chains[at]
    if at and _names_last_mention(chain, chains[at - 1]):
        return scope.assuming(
            stated((chains[at - 1].nodes[0].text, "=", chain.head.text), scope, Kind.CONSTRAINT)
        )
    if not isinstance(name := chain.head, s.Name) or chain.statement.directive == "skip":
        return scope
    said = chain.description
    traits, names = said.traits | declarations.kind_of(chain), scope.names
    is_point = names.letters.is_index(name.key) and name.base not in names.letters.uses
    if is_point:
        traits &= {Trait.LABEL, Trait.BINARY}
    if not (traits or said.denied):
        return scope
    if not chain.links:
        scope = doubted(scope, name)
    if Trait.ARBITRARY in traits or (chain.cue is Cue.DEFINES and not chain.statement.signs):
        scope = released(scope, name, everywhere=Trait.ARBITRARY in traits)
    general_ = {Trait.ARBITRARY} if said.denied else set()
    known = names.traits.get(trait_key(name), frozenset())
    if traits & {Trait.DISTRIBUTION, Trait.PROBABILITY, Trait.NUMBER} and chain.cue is Cue.DEFINES:
        known = frozenset()
    scope = scope.with_names(
        traits={**names.traits, trait_key(name): (known | traits | general_) - said.denied}
    )
    general = _general(name, scope.names)
    denied = {
        text for each in said.denied for text in _consequences(each, general, chains, scope.names)
    }
    scope = scope.without(lambda premise: tuple(premise.text.split("  ")) in denied)
    kind = (
        Kind.CASE if phrases.CONDITIONAL.search(chain.statement.setting.before) else Kind.ASSUMPTION
    )
    for trait in sorted(traits, key=lambda each: each.value):
        lasting = Kind.CASE if trait is Trait.UNIFORM and chain.cue is not Cue.DEFINES else kind
        scope = scope.assuming(
            *(
                stated(text, scope, lasting)
                for text in _consequences(trait, general, chains, scope.names)
            )
        )
    argument = chains[at + 1].head if said.names_next and at + 1 < len(chains) else None
    if text := _formula(traits, general, argument, scope.names):
        head, body = (parsed(side, scope.names) for side in text)
        if isinstance(head, s.Name) and not _is_defined_in(chains, head):
            note = _AS_DESCRIBED.fill(definition=" = ".join(text))
            scope = bind(scope, Definition(head, body, scope.section, note=note))
    return scope


def _names_last_mention(chain: Chain, before: Chain) -> bool:
    """ "`a + b` is a constant, call it `c`." """
    are_mentions = not (chain.links or before.links) and isinstance(chain.head, s.Name)
    is_formula = isinstance(before.head, s.Terms | s.Factors | s.Quotient | s.Iterated)
    return (
        are_mentions and is_formula and bool(phrases.CALL_IT.search(chain.statement.setting.before))
    )


def stated(text: tuple[str, str, str], scope: Scope, kind: Kind) -> Premise:
    left, right = parsed(text[0], scope.names), parsed(text[2], scope.names)
    subject = left if isinstance(left, s.Name) and text[1] == "=" else None
    return Premise(
        left,
        text[1],
        right,
        "  ".join(text),
        kind,
        section=scope.section,
        sentence=scope.sentence,
        subject=subject,
    )


def _is_defined_in(chains: Sequence[Chain], head: s.Name) -> bool:
    heads = (
        chain.head
        for chain in chains
        if chain.statement.signs and chain.statement.signs[0].symbol in "=≔≡"
    )
    return any(isinstance(other, s.Name) and other.base == head.base for other in heads)


def _general(name: s.Name, names: Names) -> s.Name:
    """A bare letter that the section always indexes stands for each of its entries."""
    if name.sub or name.sup or name.args:
        return name
    forms = [
        u
        for u in forms_of(name, names.letters)
        if u.base == name.base and all(map(s.letter_of, (*u.sub, *u.sup, *u.args)))
    ]
    plain = [
        use
        for use in forms
        if all(names.letters.is_index(node.text) for node in (*use.sub, *use.sup))
    ]
    return plain[0] if plain and name.base not in names.letters.numbers else name


def _consequences(
    trait: Trait, name: s.Name, chains: Sequence[Chain], names: Names
) -> Iterator[tuple[str, str, str]]:
    text = name.text
    index = name.sub[-1].text if name.sub else name.args[0].text if name.args else None
    if trait in (Trait.POSITIVE, Trait.COUNT):
        yield text, ">", "0"
    elif trait is Trait.NONNEGATIVE:
        yield text, "≥", "0"
    elif trait is Trait.BINARY:
        yield from declarations.bounds(text, parsed(r"\{0,1\}", names))
    elif trait is Trait.ONE_HOT and index and len(name.sub) + len(name.sup) + len(name.args) == 1:
        said = ((c.head, c.description) for c in chains)
        label = next(
            (head.text for head, each in said if Trait.LABEL in each.traits), defaults.TRUE_CLASS
        )
        own = next(letter for letter in "ijk" if letter != label)
        entry = f"{name.base}_{own}" if name.sub else f"{name.base}({own})"
        yield entry, "=", rf"\delta_{{{own},{label}}}"
    elif trait is Trait.ONE_HOT and index:
        yield from _consequences(Trait.BINARY, name, chains, names)
        yield rf"\sum_{{{index}}} {text}", "=", "1"
    elif trait is Trait.UNIFORM and index and names.is_law(name):
        yield text, "=", rf"\frac{{1}}{{\sum_{{{index}}} ({text} - {text} + 1)}}"


def _formula(
    traits: frozenset[Trait], name: s.Name, argument: s.Node | None, names: Names
) -> tuple[str, str] | None:
    """The definition that a description gives in words."""
    if (
        Trait.SOFTMAX in traits
        and isinstance(argument, s.Name)
        and not argument.args
        and len(name.sub) <= 1
    ):
        return (
            f"{name.base}_i",
            rf"\frac{{e^{{{argument.base}_i}}}}{{\sum_k e^{{{argument.base}_k}}}}",
        )
    if Trait.SIGMOID in traits and argument is not None:
        return name.text, rf"\frac{{1}}{{1 + e^{{-({argument.text})}}}}"
    has_law = any(names.is_law(use) for uses in names.letters.uses.values() for use in uses)
    if Trait.SAMPLE_MEAN in traits or (Trait.MEAN in traits and not has_law):
        is_barred = name.base != root(name.base)
        letter = argument.base if isinstance(argument, s.Name) and not is_barred else root(name.base)
        for use in names.letters.uses.get(letter, ()):
            if (
                len(use.sub) == 1
                and not use.args
                and names.letters.is_index(index := use.sub[0].text)
            ):
                return (
                    name.text,
                    rf"\frac{{\sum_{{{index}}} {use.text}}}{{\sum_{{{index}}} ({use.text} - {use.text} + 1)}}",
                )
    return None
