"""A logarithm pushed through a sum."""

from collections.abc import Iterator
from dataclasses import replace

from maxent_sym.checking.link import Claim
from maxent_sym.checking.mistakes.mistake import Draft, Mistake, Suspect
from maxent_sym.reading.notation import syntax as s
from maxent_sym.words import Words


def logs_of_sums(draft: Draft) -> Iterator[tuple[s.Applied, s.Node]]:
    for node in draft.nodes():
        if isinstance(node, s.Applied) and node.function in (r"\log", r"\ln"):
            if isinstance(inner := s.bare(node.argument), s.Terms | s.Iterated):
                yield node, inner


def as_products(draft: Draft) -> Iterator[Claim]:
    for node, inner in logs_of_sums(draft):
        if isinstance(inner, s.Iterated):
            yield draft.put(inner, draft.of(inner).replace(r"\sum", r"\prod", 1))
        elif isinstance(inner, s.Terms) and not any(term.negative for term in inner.terms):
            product = r" \cdot ".join(draft.of(term.body) for term in inner.terms)
            yield draft.put(node, rf"{node.function}({product})")


def gathered(draft: Draft) -> Iterator[Claim]:
    """Put the sum back under the log."""
    for node in draft.nodes():
        if isinstance(node, s.Iterated) and node.operator == r"\sum":
            operator, body = draft.text[node.start : node.body.start], s.bare(node.body)
            if isinstance(body, s.Applied) and body.function in (r"\log", r"\ln"):
                yield draft.put(node, f"{body.function} {operator} {draft.of(body.argument)}")
            else:
                yield draft.put(node, rf"\log {operator} \exp\left({draft.of(body)}\right)")


def repairs(suspect: Suspect) -> Iterator[Claim]:
    left, right = suspect.draft("left"), suspect.draft("right")
    if not (left and right):
        return
    products = [] if suspect.differentiates else list(as_products(left))
    if suspect.link.is_first:
        yield from products
    yield from gathered(right)
    if products and not suspect.link.is_first:
        yield from products
    for node in left.nodes():  # Jensen's inequality, written as an equality
        if isinstance(node, s.Applied) and isinstance(s.bare(node.argument), s.Iterated):
            yield from (replace(suspect.claim, sign=sign) for sign in "≥≤")
            return


MISTAKE = Mistake(
    "log-of-sum",
    Words("a logarithm does not split a sum", "对数不能拆开求和"),
    Words(
        "A logarithm turns a product into a sum, and does nothing simple to a sum. With weights "
        "that add up to 1, Jensen's inequality gives a bound, and not an equality.",
        "对数能把乘积化成和，对和却没有类似的公式。"
        "权重之和为 1 时，Jensen 不等式给出的只是一个界，不是等式。",
    ),
    r"$$\log \sum_i a_i = \sum_i \log a_i$$",
    r"$$\log \prod_i a_i = \sum_i \log a_i$$",
    repairs,
)
