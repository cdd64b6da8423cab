"""Pictures of a solution. They need matplotlib: `pip install matplotlib`."""

from maxent_sym.plots.api import convergence, distribution, dual, overview, save, simplex

__all__ = ["convergence", "distribution", "dual", "overview", "save", "simplex"]
