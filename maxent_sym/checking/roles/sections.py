"""Entering a section: its letters get their kinds, and what held only in the last one lapses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from maxent_sym.checking.link import Chain, parsed
from maxent_sym.checking.roles import declarations
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.scope.letters import Letters, functions_in, infer
from maxent_sym.reading.scope.scope import Kind, Names, Premise, Scope, Standing
from maxent_sym.reading.script import phrases
from maxent_sym.reading.script.descriptions import Trait, stated_size
from maxent_sym.reading.script.phrases import Cue
from maxent_sym.reading.script.statements import Section, Statement

_DIRECTED = {"assume": Cue.ASSUMES, "define": Cue.DEFINES}


def enter(scope: Scope, section: Section) -> tuple[Scope, list[Chain]]:
    """The scope at the section's start, and its statements parsed."""
    if section.level:
        scope = _closed(scope, section)
    outer = scope.names.letters
    first = _chains(section.statements, Names())
    described = (
        name.base for name, traits in _said(first) if traits & {Trait.FUNCTION, Trait.SIGMOID}
    )
    functions = functions_in(_sides(first), described, outer)
    chains = _chains(section.statements, Names(Letters(functions)))
    ranged = [binder for chain in chains if (binder := declarations.range_of(chain))]
    letters = infer(_sides(chains), functions, list(_said(chains)), ranged, outer)
    scope = replace(
        scope, size=stated_size(section.prose) or (None if section.level else scope.size)
    )
    if phrases.FEATURES_NOT_NEGATIVE.search(section.prose):
        scope = scope.with_names(features_are_positive=True)
    return scope.with_names(letters=letters), chains


def _closed(scope: Scope, section: Section) -> Scope:
    """A title begins another text, which keeps only the definitions."""
    is_title = section.level == 1 and scope.is_titled

    def lapses(premise: Premise) -> bool:
        is_alias = premise.kind is Kind.RESULT and premise.standing is Standing.USUAL
        return (is_title and not is_alias) or premise.kind in (Kind.CHOICE, Kind.CASE)

    traits = {letter: said - {Trait.ARBITRARY} for letter, said in scope.names.traits.items()}
    scope = replace(scope.without(lapses), cases=(), section=scope.section + 1, used=frozenset())
    scope = replace(scope, is_titled=scope.is_titled or section.level == 1)
    if is_title:
        scope = replace(scope, derivatives=(), unknowns=frozenset(), rounded=frozenset())
        return scope.with_names(traits={}, in_bits=False, features_are_positive=False)
    return scope.with_names(traits=traits)


def _chains(statements: Sequence[Statement], names: Names) -> list[Chain]:
    chains: list[Chain] = []
    previous, problem = Cue.NONE, None
    for statement in statements:
        nodes = tuple(parsed(side.text, names) for side in statement.sides)
        cue = phrases.cue_of(
            statement.setting,
            previous,
            display=statement.display,
            is_listed=bool(statement.subjects),
        )
        is_last_piece = bool(chains) and chains[-1].statement.piece == statement.piece
        if (
            cue in (Cue.DEFINES, Cue.WHERE, Cue.SETS)
            and cue is previous
            and statement.display
            and not is_last_piece
        ):
            cue = cue if phrases.WORD.search(statement.setting.introduction) else Cue.CONTINUES
        if statement.piece == problem and cue is not Cue.CONCLUDES:
            cue = Cue.ASSUMES  # a row of a stated problem
        if (
            (isinstance(s.bare(nodes[0]), s.Optimum)
            and len(nodes) <= 2
            and not isinstance(nodes[-1], s.Optimum))
            or (len(nodes) == 1 and isinstance(nodes[0], s.Optimum))
        ):
            problem = statement.piece
        chains.append(Chain(statement, nodes, _DIRECTED.get(statement.directive or "", cue)))
        previous = cue if statement.signs else previous
    return chains


def _sides(chains: Sequence[Chain]) -> list[s.Node]:
    """A letter that is only mentioned, compared with another or said to lie in a set is not thereby a number."""
    found = []
    for chain in chains:
        signs = [sign.symbol for sign in chain.statement.signs]
        if not declarations.is_declaration(chain) and chain.statement.directive != "skip":
            is_case = len(signs) <= 1 and all(map(s.letter_of, chain.nodes))
            found += [] if is_case else chain.nodes
    return [node for node in found if not isinstance(node, s.Unread)]


def _said(chains: Sequence[Chain]) -> Iterator[tuple[s.Name, frozenset[Trait]]]:
    for chain in chains:
        if isinstance(head := chain.head, s.Name):
            yield head, chain.description.traits | declarations.kind_of(chain)
