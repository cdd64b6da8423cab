"""The dual function Ψ, as every method sees it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from maxent_sym.problem.arrays import Arrays, Floats, Mask

EPSILON = float(np.finfo(float).eps)
_TINY = 1e-300


class Objective(Protocol):
    """Ψ, prior and penalty included, and its gradient, as functions of one vector λ."""

    def value(self, multipliers: Floats, /) -> float: ...

    def gradient(self, multipliers: Floats, /) -> Floats: ...


class Lambdified(NamedTuple):
    """An `Objective` made of two plain functions."""

    value: Callable[[Floats], float]
    gradient: Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Point:
    """Ψ at one λ."""

    multipliers: Floats
    value: float
    gradient: Floats  # where a bound puts a kink in Ψ, the direction of steepest ascent
    means: Floats  # E f under the model
    mass: Floats  # P̃(x) P_λ(y|x)
    rounding: float  # how far rounding may have moved the value


@dataclass(frozen=True, eq=False)
class Dual:
    """Ψ(λ) = λ·target - Σ_x P̃(x) log Z(x) - Σ_i penalty_i λ_i² / 2.

    With an `objective`, Ψ and its gradient are that objective's. `fixed` multipliers stay put.
    """

    arrays: Arrays
    objective: Objective | None = None
    fixed: Mask | None = None

    @cached_property
    def bounded(self) -> Mask:
        return np.asarray(self.arrays.lower != self.arrays.upper)

    @cached_property
    def has_bounds(self) -> bool:
        return bool(self.bounded.any())

    def start(self) -> Point:
        return self.at(np.zeros(self.arrays.features.count))

    def at(self, multipliers: Floats) -> Point:
        mass, means, log_partition = model(self.arrays, multipliers)
        shrinkage = self.arrays.penalty * multipliers
        if self.objective is None:
            targets = self.targets(multipliers, means)
            value = float(multipliers @ targets - multipliers @ shrinkage / 2 - log_partition)
        else:
            value, means = self._asked(self.objective, multipliers)
            targets = self.targets(multipliers, means)
        gradient = targets - means
        gradient -= shrinkage
        if self.fixed is not None:
            gradient[self.fixed] = 0
        rounding = 8 * EPSILON * (1 + np.abs(multipliers * targets).sum() + abs(log_partition))
        return Point(multipliers, value, gradient, means, mass, float(rounding))

    def targets(self, multipliers: Floats, means: Floats) -> Floats:
        """The bound that each multiplier's sign selects; at 0, the nearest allowed mean."""
        lower, upper = self.arrays.lower, self.arrays.upper
        if not self.has_bounds:
            return lower
        nearest = np.clip(means, lower, upper)
        return np.where(multipliers > 0, lower, np.where(multipliers < 0, upper, nearest))

    def free(self, point: Point) -> Mask:
        """The multipliers that may move: all but those resting at 0 on a slack bound."""
        free = ~self.bounded
        if self.has_bounds:
            free |= (point.multipliers != 0) | (point.gradient != 0)
        return free if self.fixed is None else free & ~self.fixed

    def moved(self, point: Point, step: Floats) -> Floats:
        """λ + step, where the multiplier of a bound stops at 0 instead of changing sign."""
        multipliers = point.multipliers + step
        if self.has_bounds:
            side = np.sign(np.where(point.multipliers != 0, point.multipliers, point.gradient))
            crossed = multipliers * side <= 4 * EPSILON * np.abs(step)
            multipliers[self.bounded & crossed] = 0
        return multipliers

    def _asked(self, objective: Objective, multipliers: Floats) -> tuple[float, Floats]:
        """The objective's Ψ, and the model's means as its gradient implies them."""
        beside_kink = np.where(self.arrays.lower > -np.inf, _TINY, -_TINY)
        multipliers = np.where(self.bounded & (multipliers == 0), beside_kink, multipliers)
        targets = np.where(multipliers < 0, self.arrays.upper, self.arrays.lower)
        gradient = np.asarray(objective.gradient(multipliers), dtype=float)
        means = targets - gradient - self.arrays.penalty * multipliers
        return float(objective.value(multipliers)), means


def model(arrays: Arrays, multipliers: Floats) -> tuple[Floats, Floats, float]:
    """P̃(x) P_λ(y|x) on every cell, E f under it, and Σ_x P̃(x) log Z(x)."""
    logs = []

    def normalise(scores: Floats, run: slice) -> None:
        weights = arrays.weights[run]
        if arrays.log_prior is not None:
            scores += arrays.log_prior[:, run]
        top = scores.max(axis=0)
        scores -= top
        np.exp(scores, out=scores)
        partition = scores.sum(axis=0)
        top += np.log(partition)
        scores *= np.divide(weights, partition, out=partition)
        logs.append(weights @ top)

    if multipliers.any():
        return *arrays.features.through(multipliers, normalise), float(sum(logs))
    normalise(mass := np.zeros(arrays.shape), slice(None))
    return mass, arrays.features.totals(mass), float(logs[0])


def centred(scores: Floats, mass: Floats) -> Floats:
    """The scores less their mean under `mass` in each context, written over `scores`."""
    scores -= np.einsum("yx,yx->x", mass, scores) / np.maximum(mass.sum(axis=0), _TINY)
    return scores
