"""The model on new contexts, where the data determines it."""

from dataclasses import dataclass, replace

import numpy as np

from maxent_sym.display.blocks import Block, Paragraph
from maxent_sym.display.shown import Shown
from maxent_sym.errors import InputError
from maxent_sym.problem.arrays import Arrays, Floats, Mask
from maxent_sym.problem.problem import Problem
from maxent_sym.problem.rows import Rows
from maxent_sym.solving.dual import centred, model
from maxent_sym.solving.names import Status
from maxent_sym.solving.optimum import Optimum
from maxent_sym.solving.tables import probability_table
from maxent_sym.words import Words

_UNDETERMINED = Words(
    "The data does not determine {count} of these: equally good multipliers disagree on them. "
    "A Gaussian prior (sigma) would choose among those.",
    "其中 {count} 个无法由数据确定：同样好的几组乘子对它们给出不同的结果。"
    "加上高斯先验（sigma）即可唯一确定。",
)
_UNKNOWN = Words(
    "the data does not fix the multipliers, and there are too many features to tell which "
    "predictions it fixes; give the problem a Gaussian prior (sigma)",
    "数据不足以确定乘子，而特征太多，无法判断哪些预测是确定的；请给问题加上高斯先验（sigma）",
)


@dataclass(frozen=True, eq=False, repr=False)
class Prediction(Shown):
    contexts: Rows
    outcomes: Rows
    probabilities: Floats  # (contexts, outcomes); a row of NaN where not determined
    determined: Mask

    def blocks(self) -> list[Block]:
        blocks = probability_table(self.contexts, self.outcomes, self.probabilities)
        if not self.determined.all():
            blocks.append(Paragraph(_UNDETERMINED.fill(count=int((~self.determined).sum()))))
        return blocks


def predict(
    problem: Problem, optimum: Optimum, multipliers: Floats, contexts: object
) -> Prediction:
    rows, features, prior = problem.on(contexts)
    new = Arrays.of(features, prior=prior)
    if optimum.flat is None and optimum.status is not Status.NOT_CONVERGED:
        raise InputError(_UNKNOWN)
    determined = np.ones(len(rows), bool)
    free = np.zeros((0, features.count)) if optimum.flat is None else optimum.flat
    kept = new.allowed
    if optimum.direction is not None:
        free = np.vstack([free, optimum.direction])
        scores = np.where(kept, features.scores(optimum.direction), -np.inf)
        kept = scores >= scores.max(axis=0) - _noise(problem.arrays, new, optimum.direction)
    for direction in free:
        spread = np.abs(centred(features.scores(direction), kept.astype(float))) * kept
        determined &= spread.max(axis=0) <= _noise(problem.arrays, new, direction)
    if optimum.support is not None:
        lost = new.allowed & ~kept & determined
        sizes = np.abs(free) @ problem.arrays.features.largest
        free = free / np.where(sizes > 0, sizes, 1)[:, None]
        known = _falls(
            problem.arrays, optimum.support, problem.arrays.allowed & ~optimum.support, free
        )
        lost[lost] = ~_in_cone(known, _falls(new, kept, lost, free))
        determined &= ~lost.any(axis=0)
    probabilities = model(replace(new.on(kept), weights=np.ones(len(rows))), multipliers)[0].T
    probabilities[~determined] = np.nan
    return Prediction(rows, problem.outcomes, probabilities, determined)


def _noise(known: Arrays, new: Arrays, direction: Floats) -> Floats:
    """How far rounding may move a score along the direction, in each new context."""
    own = new.features.mapped(abs).scores(np.abs(direction)).max(axis=0)
    return np.asarray(1e-12 * (own + np.abs(direction) @ known.features.largest))


def _falls(arrays: Arrays, kept: Mask, lost: Mask, free: Floats) -> Floats:
    """For each lost cell, how its score changes against the kept ones along each free direction."""
    return np.array([centred(arrays.features.scores(d), kept.astype(float))[lost] for d in free]).T


def _in_cone(known: Floats, asked: Floats) -> Mask:
    """A cell vanishes in every limit just if its fall is a positive sum of the data's falls."""
    from scipy.optimize import nnls

    # The cone can be a sliver in the coordinates given, so open it out first.
    _, sizes, axes = np.linalg.svd(
        np.vstack([known, np.zeros(2 * known.shape[1:])]), full_matrices=False
    )
    opened = axes.T / np.maximum(sizes, 1e-6 * sizes[0])
    known, asked = _unit(known @ opened), _unit(asked @ opened)
    inside, used = np.zeros(len(asked), bool), np.arange(len(known)) == 0
    for k, fall in enumerate(asked):
        while True:  # only the few falls that turn out to be edges of the cone are ever fitted
            shares, distance = nnls(known[used].T, fall, maxiter=50 * len(fall) + 10 * used.sum())
            inside[k] = distance < 1e-7
            if inside[k]:
                break
            pulls = np.where(used, 0, known @ (fall - shares @ known[used]))
            if pulls.max() <= 1e-10 * distance:
                break
            used[pulls.argmax()] = True
    return inside


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))
