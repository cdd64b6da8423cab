import pytest

from maxent_sym.errors import InputError
from maxent_sym.reading.document import Directive, Heading, Place
from maxent_sym.reading.files import limits
from maxent_sym.reading.files.load import read_file, read_text
from tests.reading.files.pieces import formulas, place_of, prose, texts


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$a % =b\n=c$ 5\\% $d$ \\$", ["a =c", "d"]),
        ("$a\n% a whole line\n=c$", ["a =c"]),
        ("a\\\\% $b$\n$c$ \\\\[2pt] d", ["c"]),
        (r"\verb|$a$| \url{a%b$} $c$", ["c"]),
        (r"\begin{verbatim}$a$ %\end{verbatim} \iffalse $b$ \fi $c$", ["c"]),
        (r"\title{T} $a$ \begin{document} $b$ \end{document} $c$", ["b"]),
        (r"\begin{align} a \intertext{so $b$} c \end{align}", None),
        (r"\newcommand{\p}[2][x]{P(#2|#1)} $\p{y} = \p[z]y$", ["P(y|x) = P(y|z)"]),
        (r"\newcommand*\a{1}\renewcommand{\a}{2}\providecommand{\a}{3} $\a\ab$", [r"2\ab"]),
        (r"\def\d#1#2{\frac{#1}{#2}} \def\e{\d} $\e{\d ab}{c}$", [r"\frac{\frac{a}{b}}{c}"]),
        (r"\newcommand{\l}[1]{\log#1} $\l{x}$", [r"\log x"]),
        (r"\DeclareMathOperator*{\KL}{KL} $\KL(p)$", [r"\operatorname{KL}(p)"]),
        (r"\let\old=\sum \renewcommand{\sum}{\old\limits} $\sum_i$", [r"\sum\limits_i"]),
        (r"\newcommand{\Z}{\ensuremath{Z_w}\xspace} so \Z is $\Z=1$", ["Z_w", "Z_w =1"]),
        (r"\def\be{\[}\def\ee{\]} \be a=b \ee", ["a=b"]),
        (r"\newenvironment{eq}{\[}{\]} \begin{eq}a\end{eq}", ["a"]),
        (r"\DeclarePairedDelimiter\abs{|}{|} $\abs*{x}$", [r"\left| x\right|"]),
        (r"\def\a{1} $\a$ \def\a{2} $\a$", ["1", "2"]),
        (r"\newcommand{\unused}{$a=b$}", []),
        (r"\def\p(#1){P} $\p(x)=1$ $b$", [r"!\p(x)=1", "b"]),
        (r"\def\p#1{P} $a=\p$ $b$", [r"!a=\p", "b"]),
        (r"\def\a{\a} $\a=1$ $b$ $\a$", [r"!\a=1", "b", r"!\a"]),
        (r"\def\a#1{\a{#1#1}} $\a x$ $b$", [r"!\a x", "b"]),
        (r"\def\a{x\a\a} $\a$ $b$", [r"!\a", "b"]),
        (r"\input{other} $b$", [r"!\input{other}", "b"]),
        ("\\begin{equation} a=b\n\ntext \\[c\\]", ["!a=b", "c"]),
    ],
)
def test_formulas(text, expected):
    assert texts(text, "latex") == ([text] if expected is None else expected)


def test_a_body_stands_where_it_is_used_and_an_argument_where_it_was_written():
    text = "\\newcommand{\\eq}[1]{a = #1}\n  $\\eq{b < c}$"
    assert place_of("=", text, "latex") == Place(2, 4)
    assert place_of("<", text, "latex") == Place(2, 10)


def test_prose():
    text = r"It is \emph{not} true~that\label{x} $a$\,, 5\%. \begin{proof}b\item c\end{proof}"
    assert prose(text, "latex") == "It is not true that @ , 5%.\n\nProof. b\n\nc"


def test_a_reference_leaves_a_mark_but_not_its_label():
    text = r"By \eqref{a} and \ref{b}."
    assert prose(text, "latex") == "By (·) and ·."


def test_headings():
    pieces = read_text(r"\section*{A \emph{b}}\subsection[s]{If $n=2$}", kind="latex").pieces
    assert [p for p in pieces if isinstance(p, Heading)] == [
        Heading("A b", 2),
        Heading("If", 3, continues=True),
    ]


def test_directives_see_macros_and_leave_their_formula_whole():
    text = "\\def\\b{\\beta}\n % maxent-sym: assume \\b > 0\n\\[a % maxent-sym: skip\n=b\\]"
    found = [p for p in read_text(text, kind="latex").pieces if isinstance(p, Directive)]
    assert [(p.kind, p.formula.text) for p in found] == [("assume", r"\beta > 0"), ("skip", "")]
    assert texts(text, "latex") == ["a =b"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "paper" / "parts").mkdir(parents=True)
    return tmp_path / "paper"


def test_included_files_keep_their_own_places(folder):
    (folder / "ours.sty").write_text(r"\newcommand{\Z}{Z_w}")
    (folder / "parts" / "one.tex").write_text("text\n $\\Z=1$")
    (folder / "main.tex").write_text(r"\usepackage{amsmath, ours}\input{parts/one} $a<b$")
    document = read_file(folder / "main.tex")
    assert texts(document) == ["Z_w=1", "a<b"]
    place = place_of("=", document)
    assert place == Place(2, 5, path=str(folder / "parts" / "one.tex"))
    assert document.line_at(place) == r" $\Z=1$"
    assert place_of("<", document).path is None


@pytest.mark.parametrize("name", ["../outside", "{outside}", "link", "main", "absent", "a" * 999])
def test_only_other_files_of_the_folder_are_included(folder, name):
    outside = folder.parent / "outside.tex"
    outside.write_text("$x=y$")
    (folder / "link.tex").symlink_to(outside)
    (folder / "main.tex").write_text(rf"\input{{{name.format(outside=outside)}}} $a$")
    unread, rest = formulas(read_file(folder / "main.tex"))
    assert "was not read" in unread.fault
    assert rest.text == "a"


def test_inputs_that_multiply_are_refused(folder):
    for level in range(12):
        (folder / f"{level}.tex").write_text(rf"\input{{{level + 1}}}" * 5)
    with pytest.raises(InputError, match="limit of 1,000 files"):
        read_file(folder / "0.tex")


@pytest.mark.parametrize("definition", [r"\def\a{x}", r"\DeclareMathOperator\a{x}"])
def test_the_expansions_of_a_whole_document_are_limited(monkeypatch, definition):
    monkeypatch.setattr(limits, "EXPANSIONS", 50)
    with pytest.raises(InputError, match="limit of 50 expansions"):
        read_text(definition + r"$\a$ " * 51, kind="latex")
