"""Derive, check and solve maximum-entropy problems, with every step verified.

Names load on first use, so that checking a document never imports SymPy or SciPy.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from maxent_sym import plots as plots
    from maxent_sym.checking.api import check as check
    from maxent_sym.checking.api import check_file as check_file
    from maxent_sym.checking.prove import chain as chain
    from maxent_sym.checking.prove import prove as prove
    from maxent_sym.checking.reports.report import Report as Report
    from maxent_sym.deriving.derivation import derive as derive
    from maxent_sym.deriving.general.api import derive_general as derive_general
    from maxent_sym.errors import InputError as InputError
    from maxent_sym.estimator import MaxEntClassifier as MaxEntClassifier
    from maxent_sym.logic import symbols as symbols
    from maxent_sym.logic.step import Verdict as Verdict
    from maxent_sym.problem.bundled import example as example
    from maxent_sym.problem.features import Feature as Feature
    from maxent_sym.problem.problem import Problem as Problem
    from maxent_sym.solving.names import Method as Method
    from maxent_sym.solving.names import Status as Status
    from maxent_sym.solving.solution import Solution as Solution
    from maxent_sym.solving.solve import solve as solve

_HOMES = {
    "Feature": "problem.features",
    "InputError": "errors",
    "MaxEntClassifier": "estimator",
    "Method": "solving.names",
    "Problem": "problem.problem",
    "Report": "checking.reports.report",
    "Solution": "solving.solution",
    "Status": "solving.names",
    "Verdict": "logic.step",
    "chain": "checking.prove",
    "check": "checking.api",
    "check_file": "checking.api",
    "derive": "deriving.derivation",
    "derive_general": "deriving.general.api",
    "example": "problem.bundled",
    "load_ipython_extension": "magic",
    "prove": "checking.prove",
    "solve": "solving.solve",
}
_MODULES = {"plots": "plots", "symbols": "logic.symbols"}
_EXTRAS = {
    "MaxEntClassifier": "sklearn",
    "load_ipython_extension": "IPython",
    "plots": "matplotlib",
}

if not TYPE_CHECKING:  # a type checker reads the imports above
    __all__ = sorted((_HOMES | _MODULES).keys() - _EXTRAS.keys())


def __getattr__(name: str) -> object:
    if name in _MODULES:
        return import_module(f"{__name__}.{_MODULES[name]}")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    """Without the names whose extra is missing, since `help` fetches every one."""
    missing = {name for name, library in _EXTRAS.items() if find_spec(library) is None}
    return sorted((_HOMES | _MODULES).keys() - missing)
