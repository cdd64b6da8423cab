"""Seeded random problems of every kind, small enough to be judged by other means."""

import random
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from maxent_sym.problem.features import Feature
from maxent_sym.problem.problem import Problem


@dataclass(frozen=True)
class Case:
    values: np.ndarray  # (features, contexts, outcomes), of exact numbers
    counts: np.ndarray | None
    prior: np.ndarray
    bounds: list  # (lower, upper) for each feature, or None for its mean in the data
    sigma: Fraction | None

    @property
    def weights(self):
        totals = [1] if self.counts is None else self.counts.sum(axis=1).tolist()
        return [Fraction(total, sum(totals)) for total in totals]

    def limits(self, i):
        if self.bounds[i] is not None:
            return self.bounds[i]
        return (Fraction((self.values[i] * self.counts).sum()) / int(self.counts.sum()),) * 2

    def problem(self):
        features = [
            Feature(self._function(values), **_keywords(bounds))
            for values, bounds in zip(self.values, self.bounds, strict=True)
        ]
        outcomes = list(range(self.prior.shape[1]))
        prior = None if (self.prior == 1).all() else self._function(self.prior.astype(object))
        if self.counts is None:
            return Problem.from_moments(outcomes, features, prior=prior, sigma=self.sigma)
        counts = {cell: int(n) for cell, n in np.ndenumerate(self.counts)}
        return Problem.from_counts(
            counts, features, outcomes=outcomes, prior=prior, sigma=self.sigma
        )

    def transformed(self, scales, offsets):
        """The same constraints in other units, so the same distribution if there is no sigma."""
        changes = list(zip(scales, offsets, strict=True))
        values = [v * a + b for v, (a, b) in zip(self.values, changes, strict=True)]
        bounds = [
            pair and tuple(None if end is None else end * a + b for end in pair)
            for pair, (a, b) in zip(self.bounds, changes, strict=True)
        ]
        return replace(self, values=np.array(values).reshape(self.values.shape), bounds=bounds)

    def _function(self, table):
        return (lambda y: table[0, y]) if self.counts is None else (lambda x, y: table[x, y])


def random_case(seed, most=4):
    rng = random.Random(seed)
    has_data = rng.random() < 0.5
    shape = (rng.randint(1, most) if has_data else 1, rng.randint(1, most + 2 * (not has_data)))

    def table(choices):
        return np.array([rng.choices(choices, k=shape[1]) for _ in range(shape[0])])

    prior = table(rng.choice([[1], [1], [1, 2, 5], [0, 1, 1, 3]]))
    mass = table(rng.choice([[0, 0, 1, 2], [1, 2, 3], [0, 1, 4, 9]])) * (prior > 0)
    for x in np.flatnonzero(~mass.any(axis=1)):
        y = rng.randrange(shape[1])
        prior[x, y], mass[x, y] = 1, 1
    values = []
    for _ in range(rng.randint(0, most)):
        fresh = table(rng.choice([[0, 1], [0, 0, 1], range(-3, 6), range(7), [2]]))
        combined = values and rng.choice(values) + rng.randint(0, 2) * rng.choice(values)
        values.append(combined if values and rng.random() < 0.2 else fresh)
    stated = not has_data or rng.random() < 0.3
    means = [Fraction(int((v * mass).sum()), int(mass.sum())) for v in values]
    return Case(
        np.array(values, dtype=int).astype(object).reshape(len(values), *shape),
        mass if has_data else None,
        prior,
        [_random_bounds(rng, mean) if stated else None for mean in means],
        rng.choice([None, None, None, None, Fraction(1, 2), Fraction(10)]),
    )


def _random_bounds(rng, mean):
    mean += rng.choice([0] * 8 + [Fraction(1, 3), -1])
    width = rng.choice([0, 0, Fraction(1, 4), 2])
    intervals = [(mean - width, None), (None, mean + width), (mean - width, mean + Fraction(1, 8))]
    return rng.choice([(mean, mean)] * 4 + intervals)


def _keywords(bounds):
    return {} if bounds is None else {"at_least": bounds[0], "at_most": bounds[1]}


def die(sides=6, *, prior=None, sigma=None, **target):
    outcomes = {"face": list(range(1, sides + 1))}
    features = {"mean": Feature("face", **target)}
    return Problem.from_moments(outcomes, features, prior=prior, sigma=sigma)


def moments(outcomes, **features):
    """Each feature as (expression in y, target), or as a `Feature`."""
    stated = {
        name: f if isinstance(f, Feature) else Feature(f[0], equals=f[1])
        for name, f in features.items()
    }
    return Problem.from_moments({"y": list(outcomes)}, stated)


def softmax_data(rows, width, classes, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, width))
    scores = X @ rng.normal(size=(width, classes)) / np.sqrt(width)
    return X, (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
