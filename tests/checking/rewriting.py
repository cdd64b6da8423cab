"""Seeded changes to a document: other letters, other spellings, one planted fault, or damage."""

import re
from itertools import pairwise

from maxent_sym.reading.document import Formula
from maxent_sym.reading.files.load import read_text
from maxent_sym.reading.notation.tokens import tokenize
from tests.checking.labels import LABELS, steps_of, text_of

_LETTER = re.compile(
    r"\\(?:text\w*|mathrm|operatorname|mbox|label|tag|color|begin|end)\*?\{[^{}]*\}(?:\{[lcr]+\})?"
    r"|s\.t\.|\\[A-Za-z]+|Loss|LL|old|log|exp|ln|max|min|[A-Za-z]"
)

# Letters of one kind, each of which an author might well have chosen instead.
_KINDS = [
    [r"\lambda", r"\theta", r"\omega", r"\xi"],
    [r"\mu", r"\nu", r"\gamma", r"\kappa"],
    [r"\beta", r"\zeta"],
    [r"\delta", r"\chi"],
    [r"\Psi", r"\Gamma"],
    ["i", "j", "k", "l"],
    ["x", "u", "s"],
    ["y", "c", "v"],
    ["f", "g", r"\phi"],
    ["Z", "W", r"\Omega"],
    ["L", "J", "F"],
    ["n", "m"],
]
_SPELLINGS = [
    (r"\\mid\b|\\vert\b|(?<![\\|])\|(?=\s*[a-z])", [r"\mid ", r"\vert ", "|"]),
    (r"\\sum(?![a-z]|\\limits)", [r"\sum\limits", r"\displaystyle\sum", r"\sum"]),
    (r"\\frac\b", [r"\dfrac", r"\cfrac", r"\frac"]),
    (r"\\tilde\b", [r"\widetilde", r"\tilde"]),
    (r"\\partial\b", [r"\part", r"\partial"]),
    (r"\\log\b", [r"\operatorname{log}", r"\mathrm{log}", r"\text{log}", r"\log"]),
    (r"\\exp\b", [r"\mathrm{exp}", " exp", r"\exp"]),
    (r"\\le(?:q|qslant)?\b", [r"\le", r"\leq", r"\leqslant", "≤"]),
    (r"\\ge(?:q|qslant)?\b", [r"\ge", r"\geq", r"\geqslant", "≥"]),
    (r"(?<=[)}] )-(?= )", ["-", "−"]),
]


def _in_formulas(text, change):
    """Apply the change to each line's share of each formula of a Markdown text."""
    lines, spans = text.split("\n"), {}
    for piece in read_text(text).pieces:
        if isinstance(piece, Formula):
            for place in piece.places:
                spans.setdefault((place.line, id(piece)), []).append(place.column)
    for (line, _), columns in sorted(spans.items(), key=lambda item: -min(item[1])):
        old, start, end = lines[line - 1], min(columns) - 1, max(columns)
        lines[line - 1] = old[:start] + change(old[start:end]) + old[end:]
    return "\n".join(lines)


def renamed(text, random):
    """Some letters replaced by others of their kind that the document does not use."""
    used = set()
    _in_formulas(text, lambda part: used.update(_LETTER.findall(part)) or part)
    names = {}
    for kind in _KINDS:
        spare = [letter for letter in kind if letter not in used and letter.upper() not in used]
        for letter in kind:
            paired = letter.islower() and len(letter) == 1 and letter.upper() in used
            kronecker = letter == r"\delta" and re.search(r"\\delta_\{\w,?\w\}", text)
            if letter in used and spare and not (paired or kronecker) and random.random() < 0.6:
                names[letter] = spare.pop(random.randrange(len(spare)))

    def rename(match):
        new = names.get(match[0])
        return match[0] if new is None else f"{{{new}}}"

    return _in_formulas(text, lambda part: _LETTER.sub(rename, part))


def respelt(text, random):
    def respell(part):
        for pattern, options in _SPELLINGS:
            part = re.sub(pattern, lambda _, options=options: random.choice(options), part)
        return part

    return _in_formulas(text, respell)


_FAULTS = [
    (r"(?<=[\w)}] )\+(?= )|(?<=[)}])\+", "-"),
    (r"(?<=[\w)}] )-(?= )|(?<=[)}])-", "+"),
    (r"\\(?:log|ln)\b(?!_)", ""),
    (r"\\le(?:q|qslant)?\b", r"\ge"),
    (r"\\ge(?:q|qslant)?\b", r"\le"),
]


def planted(text, line, random):
    """The text with one slip on the right of that line's relation sign; None if none fits."""
    lines = text.split("\n")
    old = lines[line - 1]
    sign = [
        *re.finditer(
            r"(?<![a-z])=|\\[lg]e(?:q|qslant)?\b",
            re.sub(r"_\{[^{}]*\}", lambda m: " " * len(m[0]), old),
        )
    ]
    if len(sign) != 1 or old.count("$") > 4:
        return None
    end = old.find("$", sign[0].end()) % (len(old) + 1)
    slips = [
        (match, new)
        for pattern, new in _FAULTS
        for match in re.finditer(pattern, old)
        if sign[0].start() <= match.start() < end
    ]
    if not slips:
        return None
    match, new = random.choice(slips)
    lines[line - 1] = old[: match.start()] + new + old[match.end() :]
    return "\n".join(lines)


_IDLE = [
    "Many readers will have seen this before.",
    "The coffee machine was broken that week.",
    "这部分内容在课堂上讲过。",
    "欢迎在评论区留言。",
]


def with_idle_prose(text, random):
    """A remark as its own paragraph after some of those that end a sentence."""
    paragraphs = text.split("\n\n")
    for at, (paragraph, following) in enumerate(pairwise(paragraphs)):
        is_open = following.lstrip().startswith(("$", "\\[", "where", "其中"))
        if paragraph.endswith((".", "。")) and not is_open and random.random() < 0.7:
            paragraphs[at] += "\n\n" + random.choice(_IDLE)
    return "\n\n".join(paragraphs)


def joined(texts):
    """The notes as the chapters of one document."""
    return "\n\n".join(f"# Note {number}\n\n{text}" for number, text in enumerate(texts, 1))


def plus_one(text, step):
    """The text with 1 added to the right side of that equation; None for any other step."""
    lines = text.split("\n")
    line, at = lines[step.line - 1], step.column
    if line[at - 1 : at] != "=" or step.cell or step.place.path or "max" in step.source:
        return None
    lines[step.line - 1] = f"{line[:at]} 1 + {line[at:]}"
    return "\n".join(lines)


def corrupted(name, text, random, count):
    """The verdicts on some proved equations of a document, once 1 is added to each."""
    steps = steps_of(name, text)
    proved = [at for at, step in enumerate(steps) if step.verdict == "proved"]
    slips = [(at, new) for at in proved if (new := plus_one(text, steps[at]))]
    for at, new in random.sample(slips, min(count, len(slips))):
        place = steps[at].line, steps[at].column
        yield next(s for s in steps_of(name, new) if (s.line, s.column) == place)


def damaged(random):
    """A few lines of a labelled document, with some of their tokens dropped, moved or doubled."""
    lines = text_of(random.choice(sorted(LABELS))).split("\n")
    start = random.randrange(len(lines))
    text = "\n".join(lines[max(start - 14, 0) : start + 6])
    pieces = [text[token.start : token.end] for token in tokenize(text)] or ["="]
    for _ in range(random.randint(1, 6)):
        at, piece = random.randrange(len(text) + 1), random.choice(pieces)
        text = text[:at] + random.choice(["", piece]) + text[at + random.randint(0, 3) :]
    return text
