"""LaTeX as MathML, which a browser sets with no script and no network."""

from functools import cache
from html import escape

from math_core import LatexError, LatexToMathML


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


def converted(latex: str, *, display: bool = False) -> str | None:
    """The `<math>` element, or None for LaTeX that cannot be set."""
    try:
        return _converter().convert_with_local_state(latex, displaystyle=display)
    except LatexError:
        return None


def mathml(latex: str, *, display: bool = False) -> str:
    """HTML that is safe whatever the LaTeX; what cannot be set is shown as its source."""
    return converted(latex, display=display) or f"<code>{escape(latex)}</code>"
