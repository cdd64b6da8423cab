"""The cross-check of an answer, computed from its probabilities on the problem as stated."""

from dataclasses import dataclass

import numpy as np

from maxent_sym.problem.arrays import Arrays, Floats
from maxent_sym.solving.coordinates import Coordinates
from maxent_sym.solving.dual import EPSILON, Dual, Objective
from maxent_sym.solving.interior import CLOSE
from maxent_sym.solving.names import Status
from maxent_sym.solving.optimum import Fit, Optimum


@dataclass(frozen=True)
class FunctionCheck:
    """The largest errors in a supplied Ψ and gradient; a gradient's in units of its feature."""

    finite_differences: float  # its gradient against differences of its own Ψ
    value: float  # its Ψ against one summed from the table
    gradient: float
    holds: bool


@dataclass(frozen=True, eq=False)
class Certificate:
    dual: float  # Ψ(λ), as the method has it
    entropy: float
    primal: float  # Σ P̃(x) P log(P/q) + R, which is -H with no prior
    penalty: float  # R = ‖λ‖² / (2Nσ²)
    log_likelihood: float | None  # the mean over the data
    likelihood_gap: float | None  # |LL - E log q - R - Ψ|, if the targets are the data's
    means: Floats  # E f under the model
    residuals: Floats  # target - E f - λ/(Nσ²); 0 inside a slack bound
    shortfall: float | None  # a proved bound on max Ψ - Ψ(λ); None if existence was not shown
    newton_step: float | None  # a bound on |r| in the Newton-step test, which must be below 1
    functions: FunctionCheck | None
    holds: bool

    @property
    def gap(self) -> float:
        return abs(self.primal - self.dual)

    @property
    def residual(self) -> float:
        return float(np.abs(self.residuals).max(initial=0))


def certify(
    arrays: Arrays, fit: Fit, optimum: Optimum, tolerance: float, objective: Objective | None = None
) -> Certificate:
    multipliers, mass, largest = fit.multipliers, fit.mass, arrays.features.largest
    logs = np.maximum(mass, 1e-320)
    np.log(logs, out=logs)
    context_entropy = -float(arrays.weights @ np.log(arrays.weights))
    entropy = max(0.0, -float(np.vdot(mass, logs)) - context_entropy)
    shrinkage = arrays.penalty * multipliers
    penalty = float(shrinkage @ multipliers) / 2
    primal = penalty - entropy - _mean_log_prior(arrays, mass)
    means = arrays.features.totals(mass)
    residuals = Dual(arrays).targets(multipliers, means) - means - shrinkage
    rounding = CLOSE + 1e-13 * np.abs(multipliers) @ largest
    allowed = max(tolerance, 2 * CLOSE)
    checks = [
        # Off the optimum the two values differ by just this, and the residuals are bounded so.
        abs(primal - fit.value + multipliers @ residuals) <= rounding,
        (
            np.abs(residuals) <= np.sqrt(2 * allowed) * np.hypot(largest, np.sqrt(arrays.penalty))
        ).all(),
    ]
    log_likelihood = likelihood_gap = shortfall = None
    if arrays.observed is not None:
        log_likelihood = _log_likelihood(arrays, fit, optimum, logs, context_entropy)
    if arrays.from_data and arrays.observed is not None and log_likelihood is not None:
        relative = log_likelihood - _mean_log_prior(arrays, arrays.observed)
        likelihood_gap = abs(relative - penalty - fit.value)
        checks.append(likelihood_gap <= rounding)
    if optimum.status in (Status.OPTIMAL, Status.BOUNDARY):
        shortfall = max(0.0, optimum.fit.value + optimum.evidence.shortfall - fit.value)
    functions = None if objective is None else check_functions(arrays, objective, multipliers)
    checks += [shortfall is not None and shortfall <= allowed, not functions or functions.holds]
    tested = shortfall is not None and not optimum.is_exact
    return Certificate(
        fit.value,
        entropy,
        primal,
        penalty,
        log_likelihood,
        likelihood_gap,
        means,
        residuals,
        shortfall,
        optimum.evidence.change if tested else None,
        functions,
        all(checks),
    )


def check_functions(arrays: Arrays, objective: Objective, answer: Floats) -> FunctionCheck:
    """At the answer, and at a generic λ, where no error can hide behind a zero gradient."""
    coordinates = Coordinates.of(arrays, contrasts=False)
    spread = np.hypot(coordinates.arrays.features.largest, np.sqrt(coordinates.arrays.penalty))
    units = np.abs(coordinates.multipliers(1 / np.where(spread > 0, spread, 1)))
    side = np.where(arrays.lower > -np.inf, 1, -1)
    probe = side * units * np.random.default_rng(0).uniform(0.2, 0.8, len(units))
    ours, theirs = Dual(arrays), Dual(arrays, objective)
    errors, holds = np.zeros(3), True
    for multipliers in (probe, answer):
        right, given = ours.at(multipliers), theirs.at(multipliers)
        found = [
            0,
            abs(given.value - right.value),
            _worst((given.gradient - right.gradient) * units),
        ]
        if multipliers is probe:
            steps = np.diag(1e-4 * units)
            rises = [objective.value(probe + h) - objective.value(probe - h) for h in steps]
            found[0] = _worst(np.array(rises) / 2e-4 - given.gradient * units)
        size = 1 + (np.abs(multipliers) + units) @ arrays.features.largest
        limits = np.array([1e-6, 1e-9, 1e-9]) + EPSILON * size * np.array([1e5, 1e2, 1e2 * size])
        errors, holds = np.maximum(errors, found), holds and bool((found <= limits).all())
    return FunctionCheck(float(errors[0]), float(errors[1]), float(errors[2]), holds)


def _log_likelihood(
    arrays: Arrays, fit: Fit, optimum: Optimum, logs: Floats, context_entropy: float
) -> float | None:
    """None if the model rules out something that was observed."""
    observed = arrays.observed
    assert observed is not None
    if fit.mass.min() < 1e-300 and (faint := (observed > 0) & (fit.mass < 1e-300)).any():
        support = arrays.allowed if optimum.support is None else optimum.support
        if not support[faint].all():
            return None
        # Too small for a float, but not 0: its logarithm follows from the likeliest outcome's.
        scores = arrays.features.scores(fit.multipliers)
        scores += 0 if arrays.log_prior is None else arrays.log_prior
        likeliest = fit.mass.argmax(axis=0)[None]
        logs = np.where(faint, scores + np.take_along_axis(logs - scores, likeliest, 0), logs)
    return min(0.0, float(np.vdot(observed, logs)) + context_entropy)


def _mean_log_prior(arrays: Arrays, mass: Floats) -> float:
    if arrays.log_prior is None:
        return 0.0
    return float(np.vdot(mass, np.where(arrays.allowed, arrays.log_prior, 0)))


def _worst(errors: Floats) -> float:
    return float(np.abs(errors).max(initial=0))
