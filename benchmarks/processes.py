"""Timing a fresh Python process."""

import os
import subprocess
import sys
from contextlib import contextmanager
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float  # of CPU, with its workers'
    megabytes: float  # at its peak
    output: bytes


def run(*arguments, statuses=(0,)):
    with TemporaryFile() as errors:
        child = subprocess.Popen(
            [sys.executable, *arguments], stdout=subprocess.PIPE, stderr=errors
        )
        with child.stdout:
            output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in statuses:
            errors.seek(0)
            raise SystemExit(f"{arguments} ended with {child.returncode}\n{errors.read().decode()}")
    return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


@contextmanager
def as_installed():
    """Processes run from cached bytecode, as an installed package does, and on one thread."""
    with TemporaryDirectory() as cache:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(PYTHONPYCACHEPREFIX=cache, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
        yield
