"""The command line. Each command imports what it needs when it runs, so `--help` is instant."""

import click

from maxent_sym.cli.output import Program


@click.group(cls=Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="maxent-sym")
def main() -> None:
    """Derive, check and solve maximum-entropy problems, with every step verified.

    Exit status: 0 all is well, 1 a finding, 2 input that cannot be used.
    """
