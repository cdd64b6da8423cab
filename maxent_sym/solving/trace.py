"""The record of a run."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from maxent_sym.problem.arrays import Floats
from maxent_sym.solving.coordinates import Coordinates
from maxent_sym.solving.dual import Point

_KEPT_MULTIPLIERS = 200


@dataclass(frozen=True, eq=False, slots=True)
class Iterate:
    iteration: int  # 0 is the start
    dual: float
    residual: float  # the largest |∂Ψ/∂λ_i|, in the method's own coordinates
    multipliers: Floats | None  # kept for up to 200 features


Progress = Callable[[Iterate], object]


@dataclass
class Recorder:
    progress: Progress | None = None
    iterates: list[Iterate] = field(default_factory=list)

    def add(self, coordinates: Coordinates, point: Point) -> None:
        few = len(coordinates.across) * len(coordinates.within) <= _KEPT_MULTIPLIERS
        multipliers = coordinates.multipliers(point.multipliers) if few else None
        residual = float(np.abs(point.gradient).max(initial=0))
        self.iterates.append(Iterate(len(self.iterates), point.value, residual, multipliers))
        if self.progress:
            self.progress(self.iterates[-1])
