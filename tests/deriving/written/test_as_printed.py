"""What is printed means what was derived, when it is read by the usual rules of notation."""

import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Derivative, Eq

from maxent_sym.deriving.derivation import derive
from maxent_sym.deriving.written.textbook import textbook
from maxent_sym.problem.features import Feature
from maxent_sym.problem.problem import Problem

NAME = r"(?:\\tilde\{P\}|\\lambda|\\mu|\\Psi|[A-Zbr])(?:_\d)?(?:\([xy\d_|,]+\))?"
TOKEN = re.compile(NAME + r"|\\big[lr][()]|\\left\(|\\right\)|\\[a-z]+|\d+|\S")
CLOSING = ("+", "-", "}", r"\bigr)", r"\right)", "")
FUNCTIONS = {r"\exp": math.exp, r"\sqrt": math.sqrt, r"\log": math.log}


class Reader:
    def __init__(self, latex, values):
        self.tokens, self.values = ["", *reversed(TOKEN.findall(latex))], values

    def sum(self):
        total = 0 if self.tokens[-1] == "-" else self.product()
        while self.tokens[-1] in ("+", "-"):
            total += (1 if self.tokens.pop() == "+" else -1) * self.product()
        return total

    def product(self):
        value = self.power()
        while self.tokens[-1] not in CLOSING:
            assert not self.tokens[-1].isdigit(), "two numbers would run together"
            value *= self.power()
        return value

    def power(self):
        value = self.atom()
        if self.tokens[-1] == "^":
            self.tokens.pop()
            value **= self.atom()
        return value

    def atom(self):
        token = self.tokens.pop()
        if token in ("{", r"\bigl(", r"\left("):
            return (self.sum(), self.tokens.pop())[0]
        if token in FUNCTIONS:
            bare = token == r"\log" and self.tokens[-1] != r"\bigl("
            value = FUNCTIONS[token](self.atom())
            assert not bare or self.tokens[-1] in (*CLOSING, r"\log"), "what does the log take in?"
            return value
        if token == r"\frac":
            return self.atom() / self.atom()
        if token == r"\cdot":
            return self.power()
        return int(token) if token.isdigit() else self.values[token]


def printed(expression):
    return textbook(Eq(expression, 0, evaluate=False)).removesuffix(" = 0")


VALUES = [
    "y",
    "-y",
    "y / 3",
    "x * y",
    "y == x",
    "log(y)",
    "sqrt(y) - 2",
    "exp(-y)",
    "1 / (1 + log(y))",
]
BOUNDS = [{}, {"equals": -0.5}, {"at_least": 1}, {"at_least": 0, "at_most": 2}]
PRIORS = [None, "y", "1 / y", "2 * y / 3", "sqrt(y)", "exp(-y)", "1 + log(y)", "y + x > 1"]


@settings(max_examples=8, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(VALUES), st.sampled_from(BOUNDS)), min_size=1, max_size=4),
    st.sampled_from(PRIORS),
    st.sampled_from([None, 2]),
    st.sampled_from([{0: {2: 1, 3: 2}}, {0: {2: 1}, 1: {1: 3, 3: 1}}]),
)
def test_each_side_reads_back_as_its_value(features, prior, sigma, counts):
    features = [Feature(value, **bounds) for value, bounds in features]
    problem = Problem.from_counts(counts, features, outcomes=[1, 2, 3], prior=prior, sigma=sigma)
    derivation = derive(problem)
    assert derivation.holds
    relations = [relation for step in derivation.steps for relation in step.relations]
    for side in (s for relation in relations for s in relation.args if not s.has(Derivative)):
        point = {s: 0.3 + k / 17 for k, s in enumerate(sorted(side.free_symbols, key=str))}
        values = {printed(symbol): value for symbol, value in point.items()} | {"e": math.e}
        read = Reader(printed(side), values).sum()
        assert read == pytest.approx(float(side.xreplace(point))), printed(side)
