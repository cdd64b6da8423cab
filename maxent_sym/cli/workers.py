"""One job for each file, on all cores. A job that hangs or dies costs only its own result."""

import _thread
import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from enum import Enum, auto
from threading import Timer
from typing import NoReturn, TypeVar

Result = TypeVar("Result")

_MOST_ON_WINDOWS = 61
_ALARM = signal.SIGABRT  # only ever simulated; Windows has no SIGALRM


class Lost(Enum):
    KILLED = auto()
    TOO_SLOW = auto()


class _Late(BaseException):
    """Not an `Exception`, so that the job cannot catch it."""


def in_parallel(
    job: Callable[[str], Result], paths: Sequence[str], *, timeout: float
) -> Iterator[tuple[str, Result | Lost]]:
    """The results as they finish."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    workers, suspects = min(cores, len(paths), _MOST_ON_WINDOWS), []
    pool = ProcessPoolExecutor(workers, initializer=_prepare, initargs=(gc.get_threshold(),))
    try:
        futures = {pool.submit(_within, timeout, job, path): path for path in paths}
        for future in as_completed(futures):
            try:
                yield futures[future], future.result()
            except BrokenProcessPool:
                suspects.append(futures[future])
    finally:
        pool.shutdown(cancel_futures=True)
    # A worker that dies takes the whole pool with it: halve the suspects until one is left.
    if len(paths) == 1 and suspects:
        yield suspects[0], Lost.KILLED
    else:
        for half in filter(None, (suspects[::2], suspects[1::2])):
            yield from in_parallel(job, half, timeout=timeout)


def _prepare(thresholds: tuple[int, int, int]) -> None:
    gc.set_threshold(*thresholds)
    # Ctrl-C reaches the workers too, and must end them at once, without a traceback each.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(_ALARM, _give_up)


def _give_up(*_: object) -> NoReturn:
    raise _Late


def _within(seconds: float, job: Callable[[str], Result], path: str) -> Result | Lost:
    timer = Timer(seconds, _thread.interrupt_main, [_ALARM])
    try:
        try:
            timer.start()
            return job(path)
        finally:
            timer.cancel()
            timer.join()  # an alarm that is already on its way lands here, not in the next job
    except _Late:
        return Lost.TOO_SLOW
