"""The Newton-step test: proof that a finite optimum exists, and of how near it a point is.

Let d be the Newton step at λ and r = (f - E[f|x])·d. Then P' = P_λ (1 + r) is normalised and meets
the constraints exactly. If r > -1 it is also positive, and a positive feasible distribution is
what makes λ* finite. Its primal value bounds Ψ from above, and exceeds Ψ(λ) by at most ∇Ψ·d.

P' need differ from P_λ only on enough cells to span the features. A penalised constraint may
also be left unmet, at the price of its squared residual.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from maxent_sym.problem.arrays import Cellwise, Features, Floats, Mask, reach
from maxent_sym.solving.coordinates import Coordinates
from maxent_sym.solving.dual import EPSILON, Dual, Point, centred
from maxent_sym.solving.hessian.covariance import covariance
from maxent_sym.solving.hessian.curvature import MATRIX_LIMIT, Curvature

CLOSE = 1e-9  # the largest proved shortfall in Ψ that counts as the optimum
_BLURRED = 1e-7  # the largest effect on Ψ that rounding in the features may have


@dataclass(frozen=True)
class Evidence:
    change: float = np.inf  # a bound on |r|, rounding included
    shortfall: float = np.inf  # a bound on max Ψ - Ψ(λ)
    whole: bool = False  # every multiplier took part, so `change` is the error in log P

    def holds(self, within: float) -> bool:
        return self.change < 0.5 and self.shortfall <= within


def tight(dual: Dual, point: Point) -> Mask:
    """The constraints that hold with equality, or so nearly that rounding cannot tell."""
    arrays = dual.arrays
    if not dual.has_bounds:
        return ~dual.bounded
    slack = np.minimum(point.means - arrays.lower, arrays.upper - point.means)
    return np.asarray((point.multipliers != 0) | (slack <= 1e-10 * arrays.features.largest))


def examine(
    coordinates: Coordinates, point: Point, within: float, implied: Mask | None = None
) -> Evidence:
    """The cheapest form of the test that succeeds. `implied` constraints follow from the rest."""
    dual = Dual(coordinates.arrays)
    curvature, binding = Curvature(dual), tight(dual, point)
    implied = np.zeros(len(binding), bool) if implied is None else implied
    binding = binding & ~implied
    hard = binding & (dual.arrays.penalty == 0)
    attempts = [binding] if curvature.matrix_price < 4e-4 or (hard == binding).all() else []
    if (hard != binding).any():
        attempts = [*attempts, hard] if attempts else [hard, binding]
    evidence = Evidence()
    for met in attempts:
        if met.sum() > MATRIX_LIMIT:
            continue
        whole = dual.arrays.features, point.mass
        for part in filter(None, [_part(*whole, int(met.sum())), whole]):
            evidence = _test(coordinates, point, met, implied, *part)
            if evidence.holds(within):
                return Evidence(evidence.change, evidence.shortfall, whole=met is binding)
    return evidence


def _part(features: Features, mass: Floats, unknowns: int) -> tuple[Features, Floats] | None:
    """A part of a tall table that should still span the features."""
    size, (outcomes, contexts) = max(2000, 10 * unknowns), mass.shape
    if contexts >= 2 * size and contexts * unknowns >= 100_000:
        rows = np.arange(0, contexts, contexts // size)
        return features.at(rows), mass[:, rows]
    if contexts == 1 and outcomes >= 2 * size and isinstance(features, Cellwise):
        rows = np.argpartition(mass[:, 0], -size)[-size:]
        return features.among(rows), mass[rows]
    return None


def _test(
    coordinates: Coordinates,
    point: Point,
    met: Mask,
    implied: Mask,
    features: Features,
    mass: Floats,
) -> Evidence:
    """The test in which P' meets the constraints `met`, by changing only this part of the table."""
    arrays, gradient = coordinates.arrays, point.gradient[met]
    sizes = arrays.features.largest
    if isinstance(features, Cellwise) and not (live := mass > 1e-18 * mass.sum(axis=0)).all():
        mass, sizes = mass * live, reach(features.matrix[live.ravel()])
    if not np.abs(point.multipliers) @ (EPSILON * sizes / 8 + coordinates.blur) <= _BLURRED:
        return Evidence()
    change, shortfall, means = 0.0, 0.0, point.means
    unmet = ~met & ~implied
    if met.any():
        part = features.only(met)
        inverse = _inverse(part, mass, arrays.penalty[met])
        if inverse is None:
            return Evidence()
        step = inverse @ gradient
        ratio = centred(part.scores(step), mass)
        ratio[mass == 0] = 0
        rounding = EPSILON * (4 + np.sqrt(point.mass.size)) * sizes + coordinates.blur
        error = np.abs(inverse) @ rounding[met]
        if (
            doubt := 2 * sizes[met] @ error
        ) > 0.1:  # no one cell may have every feature at its largest
            doubt = 2 * part.mapped(abs).scores(error).max(where=mass > 0, initial=0)
        change, shortfall = float(max(ratio.max(), -ratio.min()) + doubt), float(gradient @ step)
        if unmet.any():
            ratio *= mass
            means = means + features.totals(ratio)
    if unmet.any():
        misses = Dual(arrays).targets(point.multipliers, means) - means
        misses -= arrays.penalty * point.multipliers
        owed = unmet & (misses != 0)
        shortfall += float((misses[owed] ** 2 / (2 * arrays.penalty[owed])).sum())
    return Evidence(change, abs(shortfall))


def _inverse(features: Features, mass: Floats, penalty: Floats) -> Floats | None:
    hessian = covariance(features, mass)
    hessian.flat[:: len(hessian) + 1] += penalty
    factor, failed = lapack.dpotrf(hessian.T, lower=1, overwrite_a=1)
    if failed:
        return None
    root = lapack.dtrtri(factor, lower=1, overwrite_c=1)[0]
    return np.asarray(root.T @ root)
