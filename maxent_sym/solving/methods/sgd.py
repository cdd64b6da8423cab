"""Stochastic gradient ascent on small batches of contexts. An iterate is one pass over them.

Each batch's gradient is measured against its value at the start of the pass (Johnson and
Zhang's variance reduction), so the noise dies away without the rate having to.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from maxent_sym.problem.arrays import Arrays, Floats, Indices
from maxent_sym.solving.dual import Dual, Point, model
from maxent_sym.solving.hessian.curvature import Curvature
from maxent_sym.solving.methods.steps import direction_at

_BATCHES = 16


def sgd(dual: Dual, point: Point, *, seed: int = 0) -> Iterator[Point]:
    arrays, random = dual.arrays, np.random.default_rng(seed)
    metric, rate = Curvature(dual).affordable(point), 0.25
    contexts = len(arrays.weights)
    batches = min(_BATCHES, contexts)
    while rate > 1e-300:
        current = point
        for batch in random.choice(contexts, (batches, contexts // batches), p=arrays.weights):
            means = point.means + _drift(arrays, batch, point, current.multipliers)
            gradient = dual.targets(current.multipliers, means) - means
            gradient -= arrays.penalty * current.multipliers
            current = replace(current, gradient=gradient)
            step = rate * direction_at(dual, current, metric)
            current = replace(current, multipliers=dual.moved(current, step))
        trial = dual.at(current.multipliers)
        point, rate = (trial, 1.25 * rate) if trial.value > point.value else (point, rate / 2)
        yield point


def _drift(arrays: Arrays, batch: Indices, start: Point, multipliers: Floats) -> Floats:
    """How much E f has changed since the start of the pass, as far as the batch can tell."""
    weights = np.full(len(batch), 1 / len(batch))
    part = replace(arrays.at(batch), weights=weights)
    before = start.mass[:, batch] * (weights / arrays.weights[batch])
    return model(part, multipliers)[1] - part.features.totals(before)
