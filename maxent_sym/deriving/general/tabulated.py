"""A general term's value on a whole table at once, in floating point."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from maxent_sym.deriving.general.notation import i, x, y
from maxent_sym.logic.terms import Add, Entry, Exp, Log, Mul, Named, Number, Pow, Sum, Symbol, Term
from maxent_sym.problem.arrays import Floats

_AXES = (x, y, i)


@dataclass(frozen=True)
class Tabulated:
    """Each array has an axis for x, y and i, of length 1 where it does not depend on that index."""

    arrays: Mapping[Symbol, Floats]
    allowed: NDArray[np.bool_]  # sums over outcomes leave out the cells that the prior forbids
    features: int

    def value(self, term: Term) -> Floats:
        with np.errstate(all="ignore"):  # a forbidden cell has log 0, and is then left out
            return np.asarray(self._value(term) * np.ones((1, 1, 1)))

    def _value(self, term: Term) -> Floats | float:
        match term:
            case Number(value):
                return float(value)
            case Entry(symbol):
                return self.arrays[symbol]
            case Named(_, _, value):
                return self._value(value)
            case Add(terms):
                return sum(map(self._value, terms))
            case Mul(factors):
                return math.prod(map(self.value, factors))
            case Pow(base, exponent):
                return np.power(self.value(base), self.value(exponent))
            case Exp(argument):
                return np.exp(self.value(argument))
            case Log(argument):
                return np.log(self.value(argument))
            case Sum(index, body):
                contexts = len(self.allowed)
                whole = {x: np.ones((contexts, 1, 1), bool), y: self.allowed}
                counted = whole.get(index, np.ones((1, 1, self.features), bool))
                summands = np.where(counted, self._value(body), 0)
                return np.asarray(summands.sum(axis=_AXES.index(index), keepdims=True))
        raise TypeError(f"{type(term).__name__} cannot be tabulated")
