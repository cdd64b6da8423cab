"""Text that stays text in LaTeX."""

import re
import unicodedata

_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        """alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
        tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega
        """.split(),  # noqa: SIM905
        strict=True,
    )
)
# Characters that text fonts lack, as math.
_SYMBOLS = {
    **{letter: f"\\{name}" for letter, name in _GREEK.items()},
    **{small: f"_{digit}" for digit, small in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{small: f"^{digit}" for digit, small in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{"≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "∞": r"\infty", "−": "-"},
    **{"→": r"\to", "∈": r"\in", "∂": r"\partial", "∇": r"\nabla", "‖": r"\Vert", "√": r"\surd"},
    **{"✓": r"\checkmark", "∧": r"\wedge", "∨": r"\vee", "ᵢ": "_i", "⁻": "^-"},
}
_IN_TEXT = {
    **{character: f"\\{character}" for character in "%&_$#{}"},
    **{character: rf"\ensuremath{{{math}}}" for character, math in _SYMBOLS.items()},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"},
    **{"[": "{[}", "]": "{]}", "`": r"\textasciigrave{}"},
}


def one_line(text: str) -> str:
    """The text with line ends and control characters as spaces."""
    return "".join(" " if unicodedata.category(c) in ("Cc", "Zl", "Zp") else c for c in text)


def in_text(text: str) -> str:
    """LaTeX for a sentence that prints exactly this text."""
    composed = unicodedata.normalize("NFC", one_line(text))
    escaped = re.sub("-(?=-)", "-{}", "".join(_IN_TEXT.get(c, c) for c in composed))
    return re.sub("([A-Za-z])\u0303", r"\\~{\1}", escaped)
