"""Binding a name. What was known of its old meaning goes with that meaning."""

from dataclasses import replace

from maxent_sym.reading.elaboration.relations import site_for
from maxent_sym.reading.elaboration.resolution import matches
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.scope.letters import shape
from maxent_sym.reading.scope.scope import (
    Definition,
    Kind,
    Names,
    Premise,
    Scope,
    Standing,
    family,
    letters_in,
)

_OF_PROBLEM = (Kind.STATIONARITY, Kind.RESULT)


def definitions_of(name: s.Name, names: Names) -> list[Definition]:
    """Those that say what this very name is, and not one of its relatives."""
    found = (match for match in matches(name, site_for(names)) if match.component is None)
    return [match.definition for match in found]


def _replaced_by(head: s.Name, names: Names) -> list[Definition]:
    """A general head replaces its own forms; `E_P(f)` leaves `E_{P̃}(f)` alone."""

    def scripts(name: s.Name) -> list[str]:
        return [
            "" if names.letters.is_index(n.text) else family(n.text) for n in (*name.sub, *name.sup)
        ]

    own = definitions_of(head, names)
    return [
        d
        for d in own
        if scripts(d.head) == scripts(head)
        or (
            shape(d.head)[1] != shape(head)[1]
            and not names.is_law(head)
            and not (d.head.sub and head.sub)
        )
    ]


def mentions(premise: Premise, name: s.Name) -> bool:
    """Whether it speaks of that name itself: `P(y|x)` is not `P_w(y|x)`."""
    uses = (use for side in (premise.left, premise.right) for use in side.names())
    same = (use for use in uses if family(use.base) == family(name.base))
    return any(
        (not (use.sub and name.sub) and not (use.args and name.args)) or len(use.sub) == len(name.sub)
        for use in same
    )


def bind(scope: Scope, definition: Definition, *, is_new_form: bool = False) -> Scope:
    """`is_new_form` says that it equals the old definition, so nothing that rests on that lapses."""
    names, head = scope.names, definition.head
    old, names_premises = _replaced_by(head, names), scope.premises
    old = [each for each in old if each.is_optimiser or not definition.is_optimiser]
    kept = [each for each in names.definitions if each not in old]
    if not is_new_form:
        is_changed = any(not (each.note or each.is_optimiser) for each in old)
        if is_changed:
            generic = names.definitions[: names.definitions.index(old[-1])]
            later = [each for each in kept if each not in generic]
            kept = [each for each in kept if each in generic]
            kept += _without_dependants(later, head, scope.section)
        scope = scope.without(
            lambda p: (
                mentions(p, head)
                and (
                    is_changed
                    or (
                        p.section != scope.section
                        and p.kind is not Kind.ASSUMPTION
                        and names.is_law(head)
                    )
                )
            )
        )
        is_objective = is_changed and any(
            p.objective == family(head.base) for p in (*names_premises, *scope.derivatives)
        )
        if is_objective or (
            names.is_law(head)
            and family(head.base) in scope.unknowns
            and not (head.sub and head.args)
        ):
            scope = end_problem(scope)
    return scope.with_names(definitions=(*kept, definition))


def _without_dependants(
    definitions: list[Definition], name: s.Name, section: int
) -> list[Definition]:
    """An earlier section's definition that used the old meaning would be nonsense with the new."""
    letter = family(name.base)
    return [
        d
        for d in definitions
        if d.section == section
        or (letter in d.mentions) == (letter in letters_in(*d.head.args, *d.head.sub))
    ]


def released(scope: Scope, name: s.Name, *, everywhere: bool) -> Scope:
    """The scope with the name a free variable again: for this section too, or only for earlier ones."""
    letter = family(name.base)

    def lapses(premise: Premise) -> bool:
        if not (everywhere or premise.section != scope.section):
            return False
        if premise.kind in _OF_PROBLEM:
            return letter in scope.unknowns or bool(
                premise.subject and family(premise.subject.base) == letter
            )
        return (
            premise.mentions - {"i", "j", "k"} == {letter}
            and premise.sentence != scope.sentence
            and (premise.kind is not Kind.CONSTRAINT)
        )

    own = [
        d
        for d in scope.names.by_family.get(letter, ())
        if d.head.key == name.key or all(scope.names.letters.is_index(n.text) for n in d.head.sub)
    ]
    old = [
        d
        for d in own
        if d.section != scope.section or (everywhere and not d.head.args and not d.head.sub)
    ]
    if name.sub and not all(scope.names.letters.is_index(node.text) for node in name.sub):
        return scope
    scope = scope.without(lapses)
    if everywhere and letter in scope.unknowns:
        scope = replace(scope, unknowns=frozenset())
    return (
        scope.with_names(definitions=tuple(d for d in scope.names.definitions if d not in old))
        if old
        else scope
    )


def doubted(scope: Scope, name: s.Name) -> Scope:
    """A letter that is introduced afresh may no longer have the value that an earlier section gave it."""

    def is_stale(premise: Premise) -> bool:
        is_own = premise.kind is Kind.VALUE and premise.left.text == name.text
        return is_own and premise.section != scope.section

    premises = (replace(p, standing=Standing.POSSIBLE) if is_stale(p) else p for p in scope.premises)
    return replace(scope, premises=tuple(premises))


def end_problem(scope: Scope) -> Scope:
    """Its stationarity, its constraints and its results go."""
    scope = scope.without(lambda premise: premise.kind in _OF_PROBLEM or bool(premise.objective))
    return replace(scope, unknowns=frozenset(), derivatives=())
