"""The command line. Each command imports what it needs when it runs, so `--help` is instant."""

import atexit
import gc

import click

from maxent_sym.cli.check import check
from maxent_sym.cli.derive import derive
from maxent_sym.cli.examples import examples
from maxent_sym.cli.explain import explain
from maxent_sym.cli.output import Program
from maxent_sym.cli.solve import solve


@click.group(
    cls=Program,
    commands=[derive, solve, check, explain, examples],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="maxent-sym")
def main() -> None:
    """Derive, check and solve maximum-entropy problems, with every step verified.

    Exit status: 0 all is well, 1 a finding, 2 input that cannot be used.
    """
    # A run is short and makes little garbage. Searching SymPy's and SciPy's objects for some, as
    # they load and again as Python exits, would take a quarter of its time.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
