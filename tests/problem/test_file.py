import subprocess
import sys
from fractions import Fraction

import pytest

from maxent_sym import examples
from maxent_sym.errors import InputError
from maxent_sym.problem.bundled import example
from maxent_sym.problem.problem import Problem

DIE = """[outcomes]
face = [1, 2, 3, 4, 5, 6]

[[features]]
name = "mean"
value = "face"
equals = 4.5
"""
PLAY = """data = "d.csv"
count = "n"
[outcomes]
play = ["yes", "no"]
[[features]]
value = "sky == 'sunny' and play == 'yes'"
"""
TABLE = "sky,play,n\nsunny,yes,3\nsunny,no,1\nrain,yes,1\nrain,no,2\n"


@pytest.fixture
def load(tmp_path):
    def load(text, table=TABLE, encoding="utf-8"):
        (tmp_path / "d.csv").write_text(table, encoding="utf-8")
        (tmp_path / "p.toml").write_bytes(text.encode(encoding))
        return Problem.load(tmp_path / "p.toml")

    return load


def test_targets_are_exact_to_any_length(load):
    assert load(DIE.replace("4.5", '"9/2"')).exact.lower == (Fraction(9, 2),)
    long = "5." + "9" * 30
    assert load(DIE.replace("4.5", long)).exact.upper == (Fraction(long),)


def test_data_gives_weights_and_targets(load):
    problem = load(PLAY)
    assert [path.name for path in problem.files] == ["p.toml", "d.csv"]
    assert problem.names == ("f1",)
    assert problem.exact.weights == (Fraction(4, 7), Fraction(3, 7))
    assert problem.exact.lower == problem.exact.upper == (Fraction(3, 7),)
    assert problem.arrays.lower == pytest.approx([3 / 7])


def test_the_data_is_read_in_the_spelling_of_the_problem(load):
    problem = load(PLAY, TABLE.upper())
    assert problem.contexts.row(0) == {"sky": "sunny"}
    assert problem.exact.counts == ((3, 1), (1, 2))


def test_labels_that_the_problem_tells_apart_stay_apart(load):
    text = PLAY.replace("== 'sunny'", "in ('Aa', 'aa')")
    assert len(load(text, "sky,play,n\nAa,yes,1\naa,no,1\nAA,no,1\n").contexts) == 3


def test_truth_values_follow_the_expression(load):
    table = "sky,play,n\nTRUE,yes,1\nFALSE,no,1\n"
    for test in ("sky", "sky == True", "sky == 'true'"):
        problem = load(PLAY.replace("sky == 'sunny'", test), table)
        assert problem.exact.features == ({(0, 0): 1},)


def test_a_column_of_numbers_and_words(load):
    problem = load(
        PLAY.replace("== 'sunny'", "in (2, 'more')"),
        TABLE.replace("sunny", "2").replace("rain", "more"),
    )
    assert problem.exact.features == ({(0, 0): 1, (1, 0): 1},)


def test_a_context_that_the_data_lacks_is_no_mistake(load):
    assert load(PLAY.replace("'sunny'", "'snow'")).exact.features == ({},)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_files_from_windows(load, encoding):
    text = examples.problems()["touzi"].read_text(encoding="utf-8").replace("\n", "\r\n")
    assert load(text, encoding=encoding).names == ("均值",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            DIE.replace("equals", "equal"),
            "feature \"mean\": unknown key 'equal'; did you mean 'equals'",
        ),
        (DIE.replace("outcomes", "outcome"), "did you mean 'outcomes'"),
        (DIE.replace('"face"', '"fase"'), "no column 'fase'; did you mean 'face'"),
        (DIE.replace("[[features]]", "[features]"), "two brackets"),
        (DIE.replace("4.5", "nan"), "equals is nan"),
        (DIE.replace("4.5", "true"), "equals is True"),
        (DIE.replace("4.5", '"1/0"'), "equals is '1/0'"),
        (DIE.replace("4.5", "9/2"), "line 7.*\n    equals = 9/2"),
        (DIE.replace("equals = 4.5", ""), "needs equals, at_least or at_most"),
        (DIE.replace("equals", "at_most = 3\nat_least"), "at_least = 4.5 is above at_most = 3"),
        (DIE + "at_most = 5", "not both"),
        (DIE + "sigma = 2", "top of the file"),
        (DIE + DIE[DIE.index("[[") :], 'two features are named "mean"'),
        (DIE.replace("2, 3", "2, 2.0"), "listed twice"),
        (DIE.replace("2, 3", "[2], 3"), "text or a finite number"),
        (DIE.replace("[1, 2, 3, 4, 5, 6]", "[]"), "no outcomes"),
        (DIE.replace("[1, 2, 3, 4, 5, 6]", "6"), "must be a list"),
        ("sigma = 0\n" + DIE, "sigma is 0"),
        ('prior = "face - 2"\n' + DIE, "prior: it is negative at face = 1"),
        ('prior = "exp(-200 * face)"\n' + DIE, "too small for floating point at face = 4"),
        ("prior = 0\n" + DIE, "forbids every outcome"),
        ("prior = [1, 2]\n" + DIE, "6 outcomes"),
        ('count = "n"\n' + DIE, "no data file"),
        ("[outcomes]\n" + "".join(f"s{k} = [0, 1]\n" for k in range(70)), "limit"),
        ("", "outcomes is missing"),
        (PLAY.replace("'sunny'", "'suny'"), "sky is never 'suny'; did you mean 'sunny'"),
        (PLAY.replace("'yes'", "'ja'"), "play is never 'ja'; the choices are yes, no"),
        (PLAY.replace("'sunny'", "True"), "sky is never True"),
        (PLAY.replace("sky == 'sunny'", "sky"), "'sunny' is text, not a condition"),
        (PLAY.replace("'yes'", "yes"), "write 'yes' in quotes"),
        (
            "prior = \"play == 'yes'\"\n" + PLAY,
            "0 at sky = 'sunny', play = 'no', which is in the data",
        ),
    ],
    ids=lambda text: text[-12:],
)
def test_bad_files_name_the_place_and_the_value(load, text, message):
    with pytest.raises(InputError, match=r"p\.toml: .*" + message) as caught:
        load(text)
    assert "p.toml：" in caught.value.args[0].zh


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("rain,yess,1", "play is 'yess', which is not a listed outcome; did you mean 'yes'"),
        ("rain,no,-1", "the count -1 is negative"),
        ("rain,no,NaN", "n is 'NaN'"),
        ("rain,no,", "n is empty"),
        (",no,1", "sky is empty"),
    ],
)
def test_bad_rows_name_their_line(load, row, message):
    with pytest.raises(InputError, match=r"d\.csv: line 7: " + message):
        load(PLAY, f"{TABLE}\n{row}\n")


def test_examples_have_titles_and_are_suggested():
    assert all(example(name).title for name in examples.problems())
    with pytest.raises(InputError, match="did you mean 'kangaroo'"):
        example("kangeroo")


def test_loading_needs_no_sympy():
    code = (
        "import sys; from maxent_sym.problem.bundled import example;"
        "p = example('die-with-prior'); p.arrays, p.exact; sys.exit('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
