"""An instance on which a claim fails, as plain text."""

from dataclasses import dataclass

from maxent_sym.words import Words, joined

Pairs = tuple[tuple[str, str], ...]

AT = Words(
    "at {where} the left side is {left} and the right is {right}",
    "取 {where}，左边为 {left}，右边为 {right}",
)
EVERYWHERE = Words(
    "the left side is {left} and the right is {right}", "左边为 {left}，右边为 {right}"
)


@dataclass(frozen=True, kw_only=True)
class Counterexample:
    """Names are LaTeX. A number is a fraction, or a rounded decimal after `≈`."""

    sizes: tuple[tuple[str, int], ...]
    values: Pairs  # each entry that the claim reads
    indices: tuple[tuple[str, int], ...]  # free indices and choices, counted from 1
    left: str
    right: str
    closed_forms: tuple[str, ...] = ("", "")  # the LaTeX of each side, where it is short

    def describe(self) -> Words:
        """One line from which both sides can be worked out again."""
        settings = [
            rf"${name} \approx {str(value)[1:]}$" if "≈" in str(value) else f"${name} = {value}$"
            for name, value in (*self.sizes, *self.values, *self.indices)
        ]
        left, right = (
            f"${form}$ ({number})" if form else number
            for form, number in zip(self.closed_forms, (self.left, self.right), strict=True)
        )
        return (AT if settings else EVERYWHERE).fill(where=joined(settings), left=left, right=right)

    def json(self) -> dict[str, object]:
        return {
            "sizes": dict(self.sizes),
            "values": dict(self.values),
            "indices": dict(self.indices),
            "left": self.left,
            "right": self.right,
        }
