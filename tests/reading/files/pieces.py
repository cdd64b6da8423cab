"""Short ways to look at what a reader found."""

from maxent_sym.reading.document import Document, Formula, Prose
from maxent_sym.reading.files.load import read_text


def formulas(source, kind="markdown"):
    document = source if isinstance(source, Document) else read_text(source, kind=kind)
    return [piece for piece in document.pieces if isinstance(piece, Formula)]


def texts(source, kind="markdown"):
    """Each formula with its spaces evened out, after a `!` if it has a fault."""
    return ["!" * bool(f.fault) + " ".join(f.text.split()) for f in formulas(source, kind)]


def prose(source, kind="markdown"):
    pieces = read_text(source, kind=kind).pieces
    return "".join(p.text if isinstance(p, Prose) else "@" for p in pieces).strip()


def place_of(sign, source, kind="markdown"):
    (formula,) = (f for f in formulas(source, kind) if sign in f.text)
    return formula.places[formula.text.index(sign)]
