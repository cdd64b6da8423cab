"""One index written for another."""

from collections.abc import Iterator

from maxent_sym.checking.context.claims import Claim
from maxent_sym.checking.mistakes.mistake import Draft, Mistake, Suspect
from maxent_sym.reading.notation import syntax as s
from maxent_sym.reading.survey.alphabet import stem
from maxent_sym.words import Words


def swaps(suspect: Suspect, draft: Draft, letters: set[str]) -> Iterator[Claim]:
    spots = list(suspect.spots(draft.root))
    for spot in spots:
        node = spot.node.sub[0] if _is_element(spot.node, spot.letter) else spot.node  # type: ignore[attr-defined]
        for other in sorted(letters - {spot.letter}):
            if spot.scripted or stem(other) == spot.kind or len(other) == 1:
                yield draft.put(node, other)
    for letter, kind in sorted({(str(spot.letter), spot.kind) for spot in spots}):
        places = [spot.node for spot in spots if (spot.letter, spot.kind) == (letter, kind)]
        for other in sorted(letters - {letter}) if len(places) > 1 else ():
            yield draft.spliced(*((node.start, node.end, f"{{{other}}}") for node in places))
    examples = suspect.trial.matter.context.vocabulary.examples
    for node in draft.nodes():
        if isinstance(node, s.Name) and node.letter in examples:
            yield from (draft.put(node, f"{node.text}_{{{letter}}}") for letter in sorted(letters))
        for binder in node.binders if isinstance(node, s.Iterated) else ():
            start, end = binder.tokens[0].start, binder.tokens[0].end
            if len(binder.letter) == end - start:
                yield from (
                    draft.spliced((start, end, x)) for x in sorted(letters - {binder.letter})
                )
        if isinstance(node, s.Name) and len(pair := node.sub or node.args) == 2:
            a, b = pair
            yield draft.spliced((a.start, a.end, draft.of(b)), (b.start, b.end, draft.of(a)))


def _is_element(node: s.Node, letter: str | None) -> bool:
    return isinstance(node, s.Name) and node.text != letter and bool(node.sub)


def repairs(suspect: Suspect) -> Iterator[Claim]:
    sides = suspect.roots
    letters = {letter for side in sides for letter in suspect.letters(side)}
    letters |= {n.letter for side in sides for n in side.walk() if isinstance(n, s.Binder)}
    for draft in suspect.drafts:
        yield from swaps(suspect, draft, letters)


MISTAKE = Mistake(
    "wrong-index",
    Words("one index is written for another", "下标写错了"),
    Words(
        "When a formula has several indices, it is easy to copy the summed one where the fixed "
        "one belongs, or the other way round.",
        "式子里有好几个下标时，很容易把求和的下标和固定的下标写混。",
    ),
    r"$$\frac{\partial}{\partial z_j} \log \sum_k e^{z_k} = \frac{e^{z_k}}{\sum_k e^{z_k}}$$",
    r"$$\frac{\partial}{\partial z_j} \log \sum_k e^{z_k} = \frac{e^{z_j}}{\sum_k e^{z_k}}$$",
    repairs,
)
