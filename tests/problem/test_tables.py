from fractions import Fraction

import pytest

from maxent_sym.errors import InputError
from maxent_sym.problem.problem import Problem

CLEAN = "sky,dose,play,n\nsun,0.5,yes,3\nsun,1.25,no,1\nrain,-2,yes,1\nrain,1200.5,no,2\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(text, *, saved_as="utf-8", target="play", count="n", **options):
        (tmp_path / "t.csv").write_bytes(text.encode(saved_as))
        return Problem.load(tmp_path / "t.csv", target=target, count=count, **options)

    return read


def content(problem):
    rows = [problem.contexts.row(x) for x in range(len(problem.contexts))]
    return rows, problem.names, problem.exact.counts


def test_each_outcome_gets_a_constant_each_label_and_each_number(read):
    problem = read(CLEAN)
    assert problem.names[:4] == (
        "play=no",
        "sky=sun, play=no",
        "sky=rain, play=no",
        "dose, play=no",
    )
    assert problem.exact.lower[:4] == tuple(Fraction(n) / 7 for n in ("3", "1", "2", "2402.25"))
    assert problem.arrays.lower == pytest.approx([float(t) for t in problem.exact.lower])


def test_the_shown_formulas_are_the_features(read):
    problem = read(CLEAN)
    stated = Problem.from_table(
        problem.files[0], problem.features.formulas, target="play", count="n"
    )
    assert stated.exact.features == problem.exact.features


VARIANTS = {
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("1200.5", '"1,200.5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "full-width commas": CLEAN.replace(",", "，"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title": "Who would play, and when,,,\nplay\n\n" + CLEAN,
    "separator hint": "sep=;\n" + EUROPEAN,
    "empty rows": CLEAN.replace("\nrain", "\n\n,,,\nrain"),
    "comments": CLEAN + "# collected in May\n",
    "spaces": CLEAN.replace(",", " ,\xa0"),
    "letter case": CLEAN.replace("sun,1", "SUN,1").replace("no,2", "No,2"),
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "an empty column": CLEAN.replace("n\nsun,0", "n,notes\nsun,0"),
    "joined files": CLEAN.replace("rain,-2", "sky,dose,play,n\nrain,-2"),
    "row numbers": "".join(f"{k or ''},{row}\n" for k, row in enumerate(CLEAN.split())),
    "typeset numbers": CLEAN.replace("-2", "−2").replace("0.5,y", "50%,y").replace("1.25", "5/4"),
    "units": CLEAN.replace(",yes", " kg,yes").replace(",no", " kg,no"),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_reads_as_the_clean_file(read, name):
    assert content(read(VARIANTS[name])) == content(read(CLEAN))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_encodings(read, encoding):
    text = "天气,出行,n\n晴天,步行,3\n晴天,骑车,6\n下雨,步行,2\n下雨,公交,5\n"
    assert content(read(text, saved_as=encoding, target="出行")) == content(
        read(text, target="出行")
    )


def test_a_named_encoding_wins(read):
    text = CLEAN.replace("sun", "été")
    assert read(text, saved_as="cp850", encoding="cp850").contexts.row(0)["sky"] == "été"
    with pytest.raises(InputError, match="byte 17 is not utf-8"):
        read(text, saved_as="cp850", encoding="utf-8")
    with pytest.raises(InputError, match="no text encoding called 'utf-9'"):
        read(text, encoding="utf-9")


def test_another_column_settles_the_decimal_mark(read):
    assert read(EUROPEAN.replace("yes;3", "yes;1.500")).exact.total == 1504
    assert read(CLEAN.replace("yes,3", 'yes,"1,500"')).exact.total == 1504


def test_fractional_counts_add_exactly(read):
    assert read("play,n\nyes,0.1\nyes,0.2\nno,0.7\n").exact.joint == (
        (Fraction(7, 10), Fraction(3, 10)),
    )


def test_codes_that_differ_in_case_are_not_merged_silently(read):
    text = "gene,play,n\nAA,yes,1\nAa,no,1\naa,no,1\n"
    with pytest.raises(InputError, match=r"line 3: gene is 'Aa' here and 'AA'.*--match-case"):
        read(text)
    assert len(read(text, match_case=True).contexts) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "dose;play;n\n1.250;yes;1\n3;no;1\n",
            "line 2: dose is '1.250', which could be 1.25 or 1250",
        ),
        (CLEAN.replace("1.25", ""), "line 3: dose is empty"),
        (CLEAN.replace("no,1", "no"), "line 3: n is empty"),
        (CLEAN.replace("1.25", "#DIV/0!"), "line 3: dose is '#DIV/0!', which marks a missing"),
        (CLEAN.replace("1.25", "l.25"), "line 3: dose is 'l.25', but it is a number in other rows"),
        (CLEAN.replace("1.25", "1,25"), "line 3: column 5 holds '1' but has no name"),
        (CLEAN.replace("dose", "sky"), "line 1: two columns are named 'sky'"),
        (CLEAN.replace("play", "plays"), "there is no column 'play'; did you mean 'plays'"),
        ("play,n\nyes,3\nno,4\nTotal,7\n", "line 4: play is 'Total', so the last row seems"),
        ("sky,play,n\n", "there are no observations"),
        ("sky,play,n\nsun,yes,0\n", "there are no observations"),
        ("\n", "the file is empty"),
    ],
    ids=range(12),
)
def test_refusals(read, text, message):
    with pytest.raises(InputError, match=r"t\.csv: " + message):
        read(text)


def test_an_open_quote_does_not_swallow_rows(read):
    with pytest.raises(InputError, match=r"line 2: .*quote"):
        read('sky,play\nsun,"yes\nrain,no\nsun,no\n', count=None)
