"""The methods and the statuses by name. This module loads no NumPy, so `--help` can list them."""

from enum import StrEnum


class Method(StrEnum):
    NEWTON = "newton"
    LBFGS = "lbfgs"
    GRADIENT = "gradient"
    SGD = "sgd"
    GIS = "gis"
    IIS = "iis"


class Status(StrEnum):
    OPTIMAL = "optimal"  # a finite optimum exists, and this is it to the tolerance
    BOUNDARY = "boundary"  # no finite λ: the distribution is the limit, with exact zeros
    INFEASIBLE = "infeasible"  # no distribution meets the constraints
    NOT_CONVERGED = "not_converged"  # none of the above was shown; this is the last iterate


class TooHard(Exception):
    """An exact computation would pass its budget, or would take rounding errors literally."""
