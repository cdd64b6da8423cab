"""Mathematics for a terminal that lacks the characters: λ₁ ≤ 0 becomes lambda_1 <= 0."""

import codecs
import unicodedata

_SIGNS = {
    **{"Σ": "sum", "∑": "sum", "Π": "prod", "∏": "prod", "∂": "d", "∇": "grad ", "√": "sqrt"},
    **{"≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "→": "->", "←": "<-", "⇒": "=>", "∞": "inf"},
    **{"∀": "for all ", "∈": "in", "∝": "propto", "−": "-", "×": "x", "·": "*", "‖": "||"},
    **{"′": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "─": "-", "✓": "ok", "✗": "NO"},
    **{"\u0303": "~", "\u0302": "^", "\u0304": "_bar", "λ": "lambda", "Λ": "Lambda"},
}
_SCRIPTS = {"<sub>": "_", "<super>": "^"}


def error_handler() -> str:
    """The name to give a text stream as its `errors`."""
    codecs.register_error(__name__, _replaced)
    return __name__


def _replaced(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    text, at = error.object, error.start
    script = _script(text[at])
    if at and _script(text[at - 1]) == script:
        script = ""
    plain = "".join(map(_spelt, unicodedata.normalize("NFKC", text[at])))
    return script + plain.encode("ascii", "backslashreplace").decode(), at + 1


def _script(character: str) -> str:
    return _SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0], "")


def _spelt(character: str) -> str:
    if character in _SIGNS:
        return _SIGNS[character]
    match unicodedata.name(character, "").split():
        case ["GREEK", size, "LETTER", name]:
            return name.lower() if size == "SMALL" else name.title()
    return character
